//! The ways in which people and SDKs write a member's name.

use crate::schema::text::is_same_name;
use crate::schema::{ApiVersion, Dialect, Token, added_package_version, arm_type_in};

/// What may stand before the namespace, without punctuation.
const PACKAGE_PARTS: [&str; 6] = ["com", "pulumi", "azurenative", "pulumiazurenative", "azure", "native"];

pub(super) fn is_package_part(part: &str) -> bool {
    PACKAGE_PARTS.iter().any(|known| is_same_name(known, part))
}

/// A name taken apart. Letter case and punctuation are as they were typed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct MemberName {
    pub namespace: Option<String>,
    pub name: String,
    pub version: Option<ApiVersion>,
}

impl MemberName {
    pub fn of(namespace: &str, name: &str) -> Self {
        Self { namespace: Some(namespace.to_owned()), name: name.to_owned(), version: None }
    }

    /// Reads a token, a short form, an SDK's qualified name, an ARM type, a resource ID or a bare name.
    pub fn parse(text: &str) -> Option<Self> {
        let type_of_id = arm_type_in(text.trim()).filter(|_| text.trim().starts_with('/'));
        let text = type_of_id.as_deref().unwrap_or(text.trim());
        if let Some(token) = Token::parse(text).filter(|token| token.is_arm() && !text.contains(':')) {
            return Some(token.into());
        }
        let mut version = None;
        let mut parts: Vec<&str> = Vec::new();
        for part in text.split([':', '.', '/']) {
            if let Some(found) = ApiVersion::parse(part).or_else(|| added_package_version(part)) {
                version = Some(found);
            } else if !parts.is_empty() || !is_package_part(part) {
                parts.push(part);
            }
        }
        let is_name =
            |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match parts[..] {
            _ if !parts.iter().all(is_name) => None,
            [name] => Some(Self { namespace: None, name: name.to_owned(), version }),
            [namespace, name] => Some(Self { version, ..Self::of(namespace, name) }),
            _ => None,
        }
    }

    pub fn dialect(&self) -> Dialect {
        self.namespace.as_deref().map_or(Dialect::Pulumi, Dialect::of_namespace)
    }

    /// `Microsoft.Web/sites`, if this is an ARM type.
    pub fn arm_type(&self) -> Option<String> {
        let provider = self.namespace.as_ref().filter(|_| self.dialect() == Dialect::Arm)?;
        Some(format!("{provider}/{}", self.name))
    }

    pub fn unversioned(&self) -> Self {
        Self { version: None, ..self.clone() }
    }

    pub fn matches(&self, namespace: &str, name: &str) -> bool {
        self.namespace.as_ref().is_none_or(|own| own.eq_ignore_ascii_case(namespace)) && self.has_name(name)
    }

    /// Whether this is the whole of that member's name, or how it begins.
    pub fn begins(&self, namespace: &str, name: &str) -> bool {
        name.get(..self.name.len()).is_some_and(|start| self.matches(namespace, start))
    }

    pub fn has_name(&self, name: &str) -> bool {
        is_same_member_name(&self.name, name)
    }
}

/// Letter case and punctuation do not count, but for the slashes of an ARM type.
pub(super) fn is_same_member_name(a: &str, b: &str) -> bool {
    is_same_name(a, b) && a.matches('/').count() == b.matches('/').count()
}

impl From<Token> for MemberName {
    fn from(Token { namespace, name, version }: Token) -> Self {
        Self { namespace: Some(namespace), name, version }
    }
}

/// The `service_plan` of `azurerm_service_plan`, or of an address such as `azurerm_service_plan.main`.
pub(super) fn terraform_name(text: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    lower.split_once("azurerm_")?.1.split(['.', '"']).next().map(str::to_owned)
}
