//! The tables in `assets`: what Azure's resources are called outside Pulumi. Each file's first lines
//! give its format.

use std::sync::LazyLock;

use memchr::memmem;

use super::words::LetterSet;
use crate::schema::ReleaseId;

const RESOURCES: &str = include_str!("../../assets/search-resources.txt");
const WORDS: &str = include_str!("../../assets/search-words.txt");

/// The entries of one namespace that belong to one of Azure's providers.
#[derive(Debug)]
pub struct Section {
    pub namespace: &'static str,
    /// The namespace that held these entries before 3.0.0, or nothing.
    pub former_namespace: &'static str,
    pub provider: &'static str,
    names: &'static str,
    pub entries: Vec<TableEntry>,
}

/// A commonly deployed resource, or a commonly called function.
#[derive(Debug)]
pub struct TableEntry {
    pub name: &'static str,
    /// Its name in older releases, or nothing.
    pub former_name: &'static str,
    /// Whether it is the usual meaning of its words, rather than merely common.
    pub is_everyday: bool,
    arm_types: &'static str,
    terraform_names: &'static str,
    known_as: &'static str,
}

fn cut(text: &'static str, separator: char) -> (&'static str, &'static str) {
    let (before, after) = text.split_once(separator).unwrap_or((text, ""));
    (before.trim_ascii(), after.trim_ascii())
}

/// The items between commas.
pub(super) fn list(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.split_terminator(',').map(str::trim_ascii)
}

fn lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub fn sections() -> &'static [Section] {
    static SECTIONS: LazyLock<Vec<Section>> =
        LazyLock::new(|| RESOURCES.split("\n[").skip(1).map(Section::parse).collect());
    &SECTIONS
}

/// An entry with its section.
pub(super) type Listed = (&'static Section, &'static TableEntry);

fn entries_where(test: impl Fn(&Section, &TableEntry) -> bool) -> Vec<Listed> {
    let all = sections().iter().flat_map(|section| section.entries.iter().map(move |entry| (section, entry)));
    all.filter(|(section, entry)| test(section, entry)).collect()
}

/// The entries that list an azurerm resource, given without its prefix: by name or, failing that, by a `*`.
pub(super) fn by_terraform_name(resource: &str) -> Vec<Listed> {
    let exact = entries_where(|_, entry| entry.terraform_names().any(|name| name == resource));
    if !exact.is_empty() {
        return exact;
    }
    let is_family = |name: &str| name.strip_suffix('*').is_some_and(|stem| resource.starts_with(stem));
    entries_where(|_, entry| entry.terraform_names().any(is_family))
}

pub(super) fn by_arm_type(arm_type: &str) -> Vec<Listed> {
    let (provider, name) = arm_type.split_once('/').unwrap_or_default();
    entries_where(|section, entry| section.provider.eq_ignore_ascii_case(provider) && entry.has_arm_type(name))
}

impl Section {
    fn parse(text: &'static str) -> Self {
        let (header, body) = cut(text, '\n');
        let (namespaces, rest) = cut(header, ']');
        let (namespace, former_namespace) = cut(namespaces, '<');
        let (provider, names) = cut(rest, '|');
        Self { namespace, former_namespace, provider, names, entries: lines(body).map(TableEntry::parse).collect() }
    }

    /// Whether `release` keeps this section's resources in that namespace.
    pub(super) fn covers(&self, release: &ReleaseId, namespace: &str) -> bool {
        match release.version() {
            Some(version) => self.namespace == namespace || (self.former_namespace == namespace && version.major < 3),
            None => self.provider.eq_ignore_ascii_case(namespace),
        }
    }

    /// What the service is called.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        list(self.names)
    }
}

impl TableEntry {
    fn parse(line: &'static str) -> Self {
        let (names, rest) = cut(line, '|');
        let (arm_types, rest) = cut(rest, '|');
        let (terraform_names, known_as) = cut(rest, '|');
        let (name, former_name) = cut(names.trim_start_matches('*'), '<');
        Self { name, former_name, is_everyday: names.starts_with('*'), arm_types, terraform_names, known_as }
    }

    /// Whether this is its name in some release.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name == name || self.former_name == name
    }

    pub(super) fn has_arm_type(&self, name: &str) -> bool {
        self.arm_types().any(|arm_type| arm_type.eq_ignore_ascii_case(name))
    }

    /// Without the section's provider.
    pub fn arm_types(&self) -> impl Iterator<Item = &'static str> + use<> {
        list(self.arm_types.trim_end_matches('+'))
    }

    /// Whether other resources have its ARM type too.
    pub(super) fn shares_arm_type(&self) -> bool {
        self.arm_types.ends_with('+')
    }

    /// Without `azurerm_`.
    pub fn terraform_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        list(self.terraform_names)
    }

    pub fn known_as(&self) -> impl Iterator<Item = &'static str> + use<> {
        list(self.known_as)
    }
}

/// A line of the table of words.
pub(super) enum WordRule {
    /// A word, its letters and, separated by commas, what else it may be written as.
    StandsFor(&'static str, LetterSet, &'static str),
    /// Words that say nothing about which resource is meant.
    Noise(Vec<&'static str>),
    /// Words for a kind of resource that Pulumi sets with a property.
    Qualifiers(Vec<&'static str>),
}

/// They are kept, since a query is parsed again for each row that is highlighted.
pub(super) fn word_rules() -> &'static [WordRule] {
    static RULES: LazyLock<Vec<WordRule>> = LazyLock::new(|| lines(WORDS).map(WordRule::parse).collect());
    &RULES
}

impl WordRule {
    fn parse(line: &'static str) -> Self {
        match cut(line, '=') {
            ("(noise)", words) => Self::Noise(list(words).collect()),
            ("(qualifiers)", words) => Self::Qualifiers(list(words).collect()),
            (word, others) => Self::StandsFor(word, LetterSet::of(word.bytes().filter(|&byte| byte != b' ')), others),
        }
    }
}

/// Whether the table of resources uses this lower-case word anywhere.
pub(super) fn is_known_word(word: &str) -> bool {
    let is_edge =
        |at: Option<usize>| !at.and_then(|at| RESOURCES.as_bytes().get(at)).is_some_and(u8::is_ascii_alphanumeric);
    memmem::find_iter(RESOURCES.as_bytes(), word).any(|at| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len())))
}
