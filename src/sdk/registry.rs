//! The address of a member's page in Pulumi's registry.

use crate::schema::{PACKAGE, Token};

/// The registry keeps no pages at a known address for earlier major versions.
const OLDEST_MAJOR_IN_REGISTRY: u32 = 2;

/// A member's page in Pulumi's registry, which has no explicit-version modules. `earlier_major` is
/// for a member of another major version than the newest.
pub fn registry_page(token: &Token, earlier_major: Option<u32>) -> Option<String> {
    let package = match earlier_major {
        None => PACKAGE.to_owned(),
        Some(major @ OLDEST_MAJOR_IN_REGISTRY..) => format!("{PACKAGE}@{major}.x"),
        Some(_) => return None,
    };
    // A token holds no character that an address would have to escape.
    let page = format!("{}/{}", token.namespace, token.name).to_ascii_lowercase();
    Some(format!("https://www.pulumi.com/registry/packages/{package}/api-docs/{page}/"))
}
