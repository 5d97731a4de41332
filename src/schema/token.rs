//! The name of a resource or function.

use std::fmt;

use itertools::Itertools;

use super::text::is_same_name;
use super::{ApiVersion, Member};

pub const PACKAGE: &str = "azure-native";

/// Whose names a member has. Shapes of different dialects are never compared with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Dialect {
    #[serde(rename = "release")]
    Pulumi,
    #[serde(rename = "arm")]
    Arm,
}

impl Dialect {
    pub const BOTH: [Self; 2] = [Self::Pulumi, Self::Arm];

    pub fn of(member: Member) -> Self {
        Self::of_namespace(member.namespace())
    }

    /// Only Azure's providers have a dot in their name.
    pub fn of_namespace(namespace: &str) -> Self {
        if namespace.contains('.') { Self::Arm } else { Self::Pulumi }
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// Prints as `azure-native:storage/v20230101:StorageAccount` or, for a type of Azure's catalog,
/// as `Microsoft.Storage/storageAccounts@2023-01-01`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Token {
    pub namespace: String,
    pub name: String,
    /// Set for a member of an explicit-version module.
    pub version: Option<ApiVersion>,
}

impl Token {
    pub fn new(namespace: &str, name: &str, version: Option<ApiVersion>) -> Self {
        Self { namespace: namespace.to_owned(), name: name.to_owned(), version }
    }

    /// Reads a token, with or without its package, or an ARM type.
    pub fn parse(text: &str) -> Option<Self> {
        let (namespace, name, version) = match text.rsplit_once(':') {
            Some((module, name)) => {
                let module = match module.split_once(':') {
                    Some((package, module)) => package.eq_ignore_ascii_case(PACKAGE).then_some(module)?,
                    None => module,
                };
                let (namespace, version) = split_version(module, '/')?;
                (namespace, name, version)
            }
            None => {
                let (arm_type, version) = split_version(text, '@')?;
                let (provider, name) = arm_type.split_once('/')?;
                ((Dialect::of_namespace(provider) == Dialect::Arm).then_some(provider)?, name, version)
            }
        };
        (is_token_part(namespace) && is_token_part(name)).then(|| Self::new(namespace, name, version))
    }

    pub fn is_arm(&self) -> bool {
        Dialect::of_namespace(&self.namespace) == Dialect::Arm
    }

    /// The same name in the default module.
    pub fn unversioned(&self) -> Self {
        Self { version: None, ..self.clone() }
    }

    /// `storage` or `storage/v20230101`.
    pub fn module(&self) -> String {
        match self.version {
            Some(version) => format!("{}/{}", self.namespace, version.module()),
            None => self.namespace.clone(),
        }
    }

    /// The token without its package: `storage:StorageAccount`.
    pub fn short(&self) -> String {
        let Self { namespace, name, version } = self;
        match version {
            _ if !self.is_arm() => format!("{}:{name}", self.module()),
            Some(version) => format!("{namespace}/{name}@{version}"),
            None => format!("{namespace}/{name}"),
        }
    }
}

fn split_version(text: &str, separator: char) -> Option<(&str, Option<ApiVersion>)> {
    match text.split_once(separator) {
        Some((name, version)) => Some((name, Some(ApiVersion::parse(version)?))),
        None => Some((text, None)),
    }
}

/// Namespaces and member names end up in shell commands and import lines, so they hold no
/// character that means anything there.
pub(crate) fn is_token_part(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'_' | b'.' | b'-' | b'/');
    // No early exit, so that a whole index of names is checked with vector instructions.
    text.bytes().fold(!text.is_empty(), |all, byte| all & is_allowed(byte))
}

/// `Storage` for `Microsoft.Storage`, in any letter case. Any other namespace stays whole.
pub fn without_microsoft(namespace: &str) -> &str {
    let split = namespace.split_once('.').filter(|(vendor, _)| vendor.eq_ignore_ascii_case("microsoft"));
    split.map_or(namespace, |(_, service)| service)
}

/// The API version in the name of an added package, `azure-native_storage_v20240101`, however an SDK spells it.
pub fn added_package_version(package: &str) -> Option<ApiVersion> {
    let (start, version) = package.rsplit_once('_')?;
    let (base, _namespace) = start.rsplit_once('_')?;
    ApiVersion::parse(version).filter(|_| is_same_name(base.strip_prefix("pulumi_").unwrap_or(base), PACKAGE))
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&if self.is_arm() { self.short() } else { format!("{PACKAGE}:{}", self.short()) })
    }
}

impl serde::Serialize for Token {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The `Microsoft.Web/sites` of an ID or a URL that ends in `/providers/Microsoft.Web/sites/shop`.
pub fn arm_type_in(id: &str) -> Option<String> {
    let (_scope, resource) = id.rsplit_once("/providers/")?;
    let (provider, path) = resource.split('?').next()?.split_once('/')?;
    Some(format!("{provider}/{}", path.split_terminator('/').step_by(2).join("/")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_survive_a_round_trip() {
        for text in [
            "azure-native:storage:StorageAccount",
            "azure-native:storage/v20230101preview:getBlob",
            "Microsoft.Web/sites/config",
            "Microsoft.Web/sites@2024-04-01",
        ] {
            assert_eq!(Token::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn other_packages_and_shell_text_are_refused() {
        for text in ["aws:s3:Bucket", "storage", "storage/latest:Blob", "storage:$(x)", "a/b", ":"] {
            assert_eq!(Token::parse(text), None, "{text}");
        }
    }
}
