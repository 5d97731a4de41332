//! A name as a tool prints it, taken apart.

use itertools::Itertools;

use crate::schema::{ApiVersion, Token, arm_type_in};
use crate::sdk::Language;

/// How each SDK names the package, in lower case. Then come the names that programs import it as, and those
/// of its forerunner, which old stacks still hold.
const PACKAGE_NAMES: [(&str, Option<Language>); 12] = [
    ("@pulumi/azure-native", Some(Language::TypeScript)),
    ("pulumi_azure_native", Some(Language::Python)),
    ("pulumi-azure-native-sdk", Some(Language::Go)),
    ("pulumi-azure-native/sdk/go/azure", Some(Language::Go)),
    ("pulumi-azure-native/sdk/v2/go/azure", Some(Language::Go)),
    ("com.pulumi.azurenative", Some(Language::Java)),
    ("pulumi.azurenative", Some(Language::CSharp)),
    ("azure-native", None),
    ("azure_native", None),
    ("azurenative", None),
    ("azure-nextgen", None),
    ("pulumi.azurenextgen", Some(Language::CSharp)),
];
/// Parts of a qualified name or a file's path that are neither a namespace nor a name.
const FILLERS: [&str; 13] = [
    "latest",
    "types",
    "input",
    "inputs",
    "output",
    "outputs",
    "enums",
    "index",
    "utilities",
    "builder",
    "d",
    "v2",
    "v3",
];
const EXTENSIONS: [&str; 5] = ["py", "pyi", "js", "ts", "go"];

/// What vouches for a name being the provider's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// Nothing: `SkuArgs`, `web.WebApp`.
    #[default]
    Bare,
    /// The package's name in an SDK or a token.
    Package,
    /// The name of a package that `pulumi package add` generates.
    AddedPackage,
    /// It is an ARM type or a Terraform resource, and all of it is the name.
    Template,
}

/// A module, or a name in one. Without either it is the package itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Reference {
    pub origin: Origin,
    /// The language that spells it so.
    pub language: Option<Language>,
    pub namespace: Option<String>,
    pub version: Option<ApiVersion>,
    pub name: Option<String>,
}

impl Reference {
    /// Reads a word that is surely about Azure: an import path, an SDK's file, a token, a URN, an ARM
    /// type or a Terraform resource.
    pub fn qualified(word: &str) -> Option<Self> {
        let word = match word.split_once("urn:pulumi:") {
            Some((_, urn)) => urn.split("::").nth(2)?.rsplit('$').next()?,
            None => word,
        };
        Self::in_package(word).or_else(|| Self::of_template(word))
    }

    /// Also reads a type as compilers print it: `*web.WebApp`, `Input<SkuArgs>`, `SkuArgs.__init__`.
    /// A name from another package gives `None`.
    pub fn any(word: &str) -> Option<Self> {
        let word = word
            .rsplit(['<', '[', '*'])
            .find(|part| part.contains(char::is_alphabetic))?
            .trim_end_matches(['>', ']', '?']);
        if let Some(qualified) = Self::qualified(word) {
            return Some(qualified);
        }
        if word.contains('/') || word.to_ascii_lowercase().contains("pulumi") {
            return None;
        }
        let (version, mut parts) = parts(word);
        let name = parts.pop().map(str::to_owned);
        Some(Self { version, namespace: parts.pop().map(str::to_owned), name, ..Self::default() })
    }

    fn in_package(word: &str) -> Option<Self> {
        let lower = word.to_ascii_lowercase();
        let mut known = PACKAGE_NAMES.into_iter();
        let (start, package, language) =
            known.find_map(|(package, language)| Some((lower.rfind(package)?, package, language)))?;
        let rest = &word[start + package.len()..];
        let (added, rest) = rest.split_at(rest.find(['.', '/', ':', '@', ')']).unwrap_or(rest.len()));
        let (version, mut parts) = parts(rest);
        let is_file = rest.split(['.', ':']).skip(1).any(|part| EXTENSIONS.contains(&part));
        let mut found = Self { origin: Origin::Package, version, language, ..Self::default() };
        if !added.is_empty() {
            let (namespace, version) = added.strip_prefix('_')?.split_once('_')?;
            found.origin = Origin::AddedPackage;
            found.version = Some(ApiVersion::parse(version)?);
            if parts.is_empty() {
                parts.push(namespace);
            }
        }
        // Anything else that is called azure-native is a folder, a project or a key of the configuration.
        if language.is_none() && (parts.len() < 2 || rest.starts_with('/')) {
            return None;
        }
        found.namespace = parts.first().map(|&part| part.to_owned());
        // A class may follow its file's name, as in `web.web_app.WebApp`.
        let names = parts.get(1..).unwrap_or_default();
        let class = names.iter().find(|name| name.starts_with(char::is_uppercase) && !name.ends_with("Functions"));
        found.name = class.or(names.last()).map(|&name| name.to_owned());
        found.language = language.filter(|_| !is_file);
        Some(found)
    }

    fn of_template(word: &str) -> Option<Self> {
        let template = |name, version| Self { origin: Origin::Template, name: Some(name), version, ..Self::default() };
        if word.starts_with("azurerm_") {
            return Some(template(word.split('.').next()?.to_owned(), None));
        }
        if word.contains("/providers/") {
            return Some(template(Token::parse(&arm_type_in(word)?)?.to_string(), None));
        }
        let token = Token::parse(word.rsplit('=').next()?).filter(Token::is_arm)?;
        // Azure's messages end in a user agent such as `Microsoft.Azure.Documents.Common/2.14.0`.
        if !token.name.starts_with(char::is_alphabetic) {
            return None;
        }
        let is_azures = token.version.is_some() || token.namespace.to_ascii_lowercase().starts_with("microsoft.");
        is_azures.then(|| template(token.unversioned().to_string(), token.version))
    }

    /// A name inside this module. Inside the package itself, it is a namespace.
    pub fn child(&self, name: &str) -> Self {
        let mut child = self.clone();
        match ApiVersion::parse(name) {
            Some(version) => child.version = Some(version),
            None if FILLERS.contains(&name) => {}
            None if self.namespace.is_none() && self.origin != Origin::Bare => child.namespace = Some(name.to_owned()),
            None if self.origin == Origin::AddedPackage && self.namespace.as_deref() == Some(name) => {}
            None => child.name = Some(name.to_owned()),
        }
        child
    }

    /// The same module without any name in it.
    pub fn module(&self) -> Self {
        Self { name: None, ..self.clone() }
    }

    /// What the resolvers take: `web.WebAppArgs`, without any API version.
    pub fn spelling(&self) -> String {
        // Python's name for a resource's arguments, where a type has the usual one.
        self.namespace.iter().chain(&self.name).join(".").replace("InitArgs", "Args")
    }
}

/// The API version among the parts of a qualified name, and the parts that may be names.
fn parts(qualified: &str) -> (Option<ApiVersion>, Vec<&str>) {
    let is_name = |part: &&str| {
        part.starts_with(|first: char| first.is_ascii_alphabetic())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && ApiVersion::parse(part).is_none()
    };
    let is_filler = |part: &str| FILLERS.iter().chain(&EXTENSIONS).any(|filler| filler.eq_ignore_ascii_case(part));
    let all = qualified.split(['.', '/', ':', '@', '(', ')', '$', '>', '[', ']']);
    let mut names = all.clone().filter(is_name).filter(|part| !is_filler(part)).collect_vec();
    // Stream Analytics has resources by the names of two fillers.
    if let Some(name) = qualified.rsplit([':', '.']).next().filter(|last| ["Input", "Output"].contains(last))
        && names.len() == 1
    {
        names.push(name);
    }
    (all.filter_map(ApiVersion::parse).next(), names)
}
