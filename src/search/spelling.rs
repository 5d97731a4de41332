//! The ways in which people and SDKs write a member's name.

use crate::schema::{ApiVersion, PACKAGE, Token, is_arm_provider};

/// What may stand before the namespace, without punctuation.
const PACKAGE_PARTS: [&str; 6] = ["com", "pulumi", "azurenative", "pulumiazurenative", "azure", "native"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Spelling {
    pub namespace: Option<String>,
    pub name: String,
    pub version: Option<ApiVersion>,
}

impl Spelling {
    /// Reads a token, a short form, an SDK's qualified name, an ARM type or a bare name.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some(token) = Token::parse(text).filter(|token| token.is_arm() && !text.contains(':')) {
            return Some(Self { namespace: Some(token.namespace), name: token.name, version: token.version });
        }
        let mut version = None;
        let mut parts: Vec<&str> = Vec::new();
        for part in text.split([':', '.', '/']) {
            if let Some(found) = ApiVersion::parse(part).or_else(|| version_of_package(part)) {
                version = Some(found);
            } else if !parts.is_empty() || !PACKAGE_PARTS.iter().any(|known| is_same_name(known, part)) {
                parts.push(part);
            }
        }
        let is_name = |part: &&str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        parts.iter().all(is_name).then_some(())?;
        match parts[..] {
            [name] => Some(Self { namespace: None, name: name.to_owned(), version }),
            [namespace, name] => Some(Self { namespace: Some(namespace.to_owned()), name: name.to_owned(), version }),
            _ => None,
        }
    }

    pub fn is_arm(&self) -> bool {
        self.namespace.as_ref().is_some_and(|namespace| is_arm_provider(namespace))
    }

    pub fn matches(&self, namespace: &str, name: &str) -> bool {
        self.namespace.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(namespace)) && is_same_name(&self.name, name)
    }
}

/// The API version in the name of an added package, such as `azure-native_storage_v20240101`.
fn version_of_package(package: &str) -> Option<ApiVersion> {
    let (start, version) = package.rsplit_once('_')?;
    let (base, _namespace) = start.rsplit_once('_')?;
    is_same_name(base.strip_prefix("pulumi_").unwrap_or(base), PACKAGE).then(|| ApiVersion::parse(version))?
}

/// Equal but for letter case and the punctuation of `snake_case` and `kebab-case`.
pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b'@' | b' ')).map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}
