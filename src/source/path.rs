//! How the words of an import or a dotted name make an [`SdkPath`].

use itertools::Itertools;
use memchr::memmem;

use super::syntax::{Import, Name};
use super::{SdkPath, Section, Word};
use crate::schema::{ApiVersion, PACKAGE, added_package_version};
use crate::sdk::Language;

/// Whether a file has the SDK's name, in any language's spelling.
pub fn mentions_sdk(text: &str) -> bool {
    let spellings = ["azure_native", "azure-native", "AzureNative", "azurenative"];
    spellings.iter().any(|spelling| memmem::find(text.as_bytes(), spelling.as_bytes()).is_some())
}

impl From<Name<'_>> for Word {
    fn from(name: Name) -> Self {
        Self { text: name.text.into(), at: name.at }
    }
}

impl SdkPath {
    /// The path of a module or a token, if it lies in the SDK.
    pub(super) fn of_module(language: Language, module: &[Name]) -> Option<Self> {
        let texts = module.iter().map(|name| name.text).collect_vec();
        let (package, plain, below) = match (language, &texts[..]) {
            (Language::Python, [package, ..]) => (*package, "pulumi_azure_native", 1),
            (Language::TypeScript, ["@pulumi", package, ..]) => (*package, PACKAGE, 2),
            (Language::CSharp, ["Pulumi", package, ..]) => (*package, "AzureNative", 2),
            (Language::CSharp, [package, ..]) => (*package, "AzureNative", 1),
            (Language::Java, ["com", "pulumi", package, ..]) => (*package, "azurenative", 3),
            (Language::Yaml, [package, ..]) => (*package, PACKAGE, 1),
            (Language::Go, _) => return Self::of_go_package(module, &texts),
            _ => return None,
        };
        let added_package = if package == plain { None } else { Some(added_package_version(package)?) };
        let mut path = Self { added_package, ..Self::default() };
        module[below..].iter().filter(|name| !name.text.is_empty()).for_each(|&name| path.push(language, name));
        if matches!(language, Language::Python | Language::TypeScript) {
            // Each member has a file of its own, which exports what its module does.
            path.names.clear();
        }
        Some(path)
    }

    pub(super) fn of_import(language: Language, import: &Import) -> Option<Self> {
        let mut path = Self::of_module(language, &import.module)?;
        // The default export of the SDK's modules is the module.
        import.member.filter(|name| name.text != "default").into_iter().for_each(|name| path.push(language, name));
        Some(path)
    }

    fn of_go_package(module: &[Name], texts: &[&str]) -> Option<Self> {
        let below = match texts {
            // Until 1.80.0 the SDK was one module, in the provider's own repository.
            ["github.com", "pulumi", "pulumi-azure-native", "sdk", "go", "azure", ..] => 6,
            ["github.com", "pulumi", "pulumi-azure-native-sdk", ..] => 3,
            _ => return None,
        };
        let mut path = Self::default();
        for &name in &module[below..] {
            if matches!(name.text.as_bytes(), [b'v', b'2'..=b'9']) {
                path.major = Some(name.into());
            } else {
                path.push(Language::Go, name);
            }
        }
        Some(path)
    }

    /// Goes one word further.
    pub(super) fn push(&mut self, language: Language, name: Name) {
        let is_module = self.names.is_empty();
        if is_module && let Some(section) = self.section_named(language, name.text) {
            self.section = Some(section);
        } else if is_module && self.namespace.is_none() && may_be_namespace(language, name.text) {
            self.namespace = Some(name.into());
        } else if is_module && self.version.is_none() && ApiVersion::parse(name.text).is_some() {
            self.version = Some(name.into());
        } else {
            self.names.push(name.into());
        }
    }

    fn section_named(&self, language: Language, word: &str) -> Option<Section> {
        use Language::{CSharp, Java, Python, TypeScript};
        let is_in_types = self.section == Some(Section::Types);
        match (language, word) {
            (TypeScript, "types") if self.namespace.is_none() => Some(Section::Types),
            (TypeScript, "input") if is_in_types => Some(Section::Inputs),
            (TypeScript, "output") if is_in_types => Some(Section::Outputs),
            (TypeScript, "enums") if is_in_types => Some(Section::Enums),
            (Python, "_inputs") | (CSharp, "Inputs") | (Java, "inputs") => Some(Section::Inputs),
            (Python | Java, "outputs") | (CSharp, "Outputs") => Some(Section::Outputs),
            (Python, "_enums") | (Java, "enums") => Some(Section::Enums),
            _ => None,
        }
    }

    /// Whether nothing of the SDK can follow. Go joins an enum and its value in one name.
    pub(super) fn is_whole(&self, language: Language) -> bool {
        self.names.len() >= if language == Language::Go { 1 } else { 2 }
    }

    /// Whether a call of it takes a name before its inputs, as a resource's constructor does.
    pub(super) fn is_constructor(&self, language: Language) -> bool {
        match (language, &self.names[..]) {
            (Language::Go, [name]) => name.text.starts_with("New"),
            (_, [name]) => name.text.starts_with(char::is_uppercase),
            _ => false,
        }
    }
}

/// The top of the SDK also has `Provider` and its kin, and Python's `__version__`.
fn may_be_namespace(language: Language, word: &str) -> bool {
    match language {
        Language::CSharp => !matches!(word, "Provider" | "ProviderArgs" | "Config" | "Utilities"),
        Language::Go => word.starts_with(char::is_lowercase),
        _ => !matches!(word, "Provider" | "ProviderArgs" | "Config" | "Utilities") && !word.starts_with('_'),
    }
}
