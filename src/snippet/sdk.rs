//! Where a member lives in Pulumi's SDKs.

use std::collections::BTreeSet;

use crate::schema::{ApiVersion, Kind, Member, PACKAGE, Token, Version};

/// The name that a program gives the resource. Pulumi makes the Azure name from it, so it is short
/// and has only the characters that every Azure service accepts.
pub const LOGICAL_NAME: &str = "example";

/// Stands in for the path of a generated Go package, which differs between builds of the provider.
pub const LOCAL_GO_MODULE: &str = "example.com/generated-sdk";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Module {
    pub namespace: String,
    /// Set for an explicit-version module of 2.x.
    pub version: Option<ApiVersion>,
}

impl Module {
    /// `storage` or, with `separator` between them, `storage` and `v20230101`.
    pub fn path(&self, separator: &str) -> String {
        match self.version {
            Some(version) => format!("{}{separator}{}", self.namespace, version.module()),
            None => self.namespace.clone(),
        }
    }
}

pub struct Sdk<'a> {
    pub release: Version,
    /// The member as the release names it. Its shape may be from a release that names it otherwise.
    pub member: Member<'a>,
    pub shape: Member<'a>,
    /// The resources and functions of the module, whose names displace those of types.
    pub neighbours: Vec<Member<'a>>,
    pub module: Module,
    /// Set for a package that `pulumi package add` generates.
    pub local: Option<ApiVersion>,
}

impl Sdk<'_> {
    pub fn is_function(&self) -> bool {
        self.member.kind() == Kind::Function
    }

    /// The module that declares a type, given the type's foreign module.
    pub fn module_of(&self, foreign: Option<&str>) -> Module {
        match foreign.filter(|_| self.local.is_none()).and_then(|module| Token::parse(&format!("{module}:_"))) {
            Some(Token { namespace, version, .. }) => Module { namespace, version },
            None => self.module.clone(),
        }
    }

    /// `_storage_v20240101` for a local package, and otherwise nothing.
    pub fn package_suffix(&self) -> String {
        self.local.map_or_else(String::new, |version| format!("_{}_{}", self.module.namespace, version.module()))
    }

    /// The token that the SDK registers or invokes.
    pub fn token(&self) -> String {
        format!("{PACKAGE}{}:{}:{}", self.package_suffix(), self.module.path("/"), self.member.name())
    }
}

/// The modules that a snippet has used so far.
#[derive(Default)]
pub struct Imports(BTreeSet<Module>);

impl Imports {
    /// Notes and gives the module that declares a type.
    pub fn add(&mut self, sdk: &Sdk, foreign: Option<&str>) -> Module {
        let module = sdk.module_of(foreign);
        self.0.insert(module.clone());
        module
    }

    pub fn iter(&self) -> impl Iterator<Item = &Module> {
        self.0.iter()
    }
}
