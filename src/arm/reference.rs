//! The address of an ARM type's page in Microsoft's template reference.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::schema::ApiVersion;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The API version follows the provider, as in `microsoft.web/2024-04-01/sites`.
pub fn reference_page(arm_type: &str, version: ApiVersion) -> String {
    let page = arm_type.replacen('/', &format!("/{version}/"), 1).to_ascii_lowercase();
    format!("https://learn.microsoft.com/en-us/azure/templates/{}", utf8_percent_encode(&page, ESCAPED))
}
