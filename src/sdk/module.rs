//! What a program imports to reach a member.

use anyhow::Result;

use super::case::{identifier, pascal};
use super::{Language, SdkNames};
use crate::schema::{ApiVersion, Member, PACKAGE, Token};
use crate::store::Release;

/// Stands in for the path of an added Go package, which differs between builds of the provider.
pub const ADDED_GO_MODULE: &str = "example.com/generated-sdk";
pub const GO_REPOSITORY: &str = "github.com/pulumi/pulumi-azure-native-sdk";
/// A wheel does not have C#'s namespaces, so this lists those of more than one word.
const CSHARP_NAMESPACES: &str = include_str!("../../assets/sdk-csharp-namespaces.txt");

/// A namespace at its default API versions, or at one that is spelled out.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Module {
    pub namespace: String,
    /// Before 3.0.0 this names a sub-module, and from then on a package that `pulumi package add` generates.
    pub version: Option<ApiVersion>,
}

impl Module {
    /// The resources and functions that share a module with `member`, itself included, sorted by name.
    pub fn members_beside<'a>(release: &'a Release, member: Member) -> Result<Vec<Member<'a>>> {
        let Some(version) = member.explicit_version() else { return release.members(member.namespace()) };
        let mut members = release.explicit_members(member.namespace())?;
        members.retain(|other| other.explicit_version() == Some(version));
        Ok(members)
    }

    /// `storage` or, with `separator` between them, `storage` and `v20230101`.
    fn joined(&self, separator: &str) -> String {
        match self.version {
            Some(version) => format!("{}{separator}{}", self.namespace, version.module()),
            None => self.namespace.clone(),
        }
    }
}

impl SdkNames<'_> {
    /// Whether the member comes from a package that `pulumi package add` generates.
    pub fn is_added_package(&self) -> bool {
        self.module.version.is_some() && !self.release.has_explicit_modules()
    }

    /// The module that declares a type, given the type's foreign module. An added package has only one.
    pub fn module_of(&self, foreign: Option<&str>) -> Module {
        match foreign.filter(|_| !self.is_added_package()).and_then(|module| Token::parse(&format!("{module}:_"))) {
            Some(Token { namespace, version, .. }) => Module { namespace, version },
            None => self.module.clone(),
        }
    }

    /// What an import line names, such as `pulumi_azure_native.storage`. In YAML it is how a token starts.
    pub fn import_path(&self, module: &Module) -> String {
        let added = if self.is_added_package() { format!("_{}", module.joined("_")) } else { String::new() };
        let module = &Module { version: module.version.filter(|_| added.is_empty()), ..module.clone() };
        let namespace = identifier(&module.namespace);
        match self.language {
            Language::Python => {
                let version = module.version.map(|version| format!(".{}", identifier(&version.module())));
                format!("pulumi_azure_native{}.{namespace}{}", identifier(&added), version.unwrap_or_default())
            }
            Language::TypeScript if added.is_empty() => format!("@pulumi/{PACKAGE}/{}", module.joined("/")),
            Language::TypeScript => format!("@pulumi/{PACKAGE}{added}"),
            Language::Go if added.is_empty() => self.go_import_path(module),
            Language::Go => format!("{ADDED_GO_MODULE}/{}", module.namespace),
            Language::CSharp => {
                let version =
                    module.version.map(|own| format!(".{}", version_module(self.language, own))).unwrap_or_default();
                format!("Pulumi.AzureNative{}.{}{version}", identifier(&added), self.alias(module))
            }
            Language::Java => format!("com.pulumi.azurenative{}.{namespace}", identifier(&added)),
            Language::Yaml | Language::Bicep | Language::AzApi => format!("{PACKAGE}{added}:{}", module.joined("/")),
        }
    }

    /// The name that a program gives to what it imports.
    pub fn alias(&self, module: &Module) -> String {
        match self.language {
            Language::TypeScript => identifier(&module.joined("_")),
            Language::Python if !self.is_added_package() => identifier(&module.joined("_")),
            Language::CSharp => self.csharp_namespace(&module.namespace),
            _ => identifier(&module.namespace),
        }
    }

    /// What stands before the names of an imported module. TypeScript imports an added package whole.
    pub fn qualifier(&self, module: &Module) -> String {
        if self.language == Language::TypeScript && self.is_added_package() {
            return format!("{}.{}", self.alias(module), identifier(&module.namespace));
        }
        self.alias(module)
    }

    fn go_import_path(&self, Module { namespace, version }: &Module) -> String {
        let major = if self.release.major > 1 { format!("/v{}", self.release.major) } else { String::new() };
        let version = version.map(|version| format!("/{}", version.module())).unwrap_or_default();
        // Each namespace is a Go module, but 3.17.0's shared types are packages of the root module.
        if *namespace == self.module.namespace {
            format!("{GO_REPOSITORY}/{namespace}{major}{version}")
        } else {
            format!("{GO_REPOSITORY}{major}/{namespace}{version}")
        }
    }

    fn csharp_namespace(&self, namespace: &str) -> String {
        if let Some(stated) = self.member.extras().csharp_namespace.filter(|_| namespace == self.module.namespace) {
            return identifier(stated.split('.').next().unwrap_or_default());
        }
        let listed = CSHARP_NAMESPACES.lines().find(|name| name.eq_ignore_ascii_case(namespace));
        listed.map_or_else(|| pascal(namespace), str::to_owned)
    }
}

/// The name of an explicit-version module: `v20240902preview`, or in C# `V20240902Preview`.
pub fn version_module(language: Language, version: ApiVersion) -> String {
    if language != Language::CSharp {
        return version.module();
    }
    let suffix = version.as_str()[version.date().len()..].replace("privatepreview", "privatePreview");
    format!("V{}{}", version.date().replace('-', ""), pascal(&suffix))
}
