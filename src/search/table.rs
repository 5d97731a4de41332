//! The tables in `assets`: what Azure's resources are called outside Pulumi. Each file's first lines
//! give its format.

use std::sync::LazyLock;

use foldhash::HashMap;
use itertools::Itertools;
use memchr::{memchr, memmem};

use crate::schema::ReleaseId;

const RESOURCES: &str = include_str!("../../assets/search-resources.txt");
const MOST_USED: &str = include_str!("../../assets/search-most-used.txt");
const WORDS: &str = include_str!("../../assets/search-words.txt");

/// The entries of one namespace that belong to one of Azure's providers.
#[derive(Debug)]
pub struct Section {
    pub namespace: &'static str,
    /// The namespace that held these entries before 3.0.0, or nothing.
    pub former_namespace: &'static str,
    pub provider: &'static str,
    /// What the service is called.
    pub names: Vec<&'static str>,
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
    /// Without the section's provider.
    pub arm_types: Vec<&'static str>,
    /// Whether other resources have its ARM type too.
    pub shares_arm_type: bool,
    /// Without `azurerm_`.
    pub terraform_names: Vec<&'static str>,
    pub known_as: Vec<&'static str>,
    /// What it is called beside the name of whatever it serves, as `private endpoint` is beside `vault`.
    pub beside_another: Option<&'static str>,
}

fn cut(text: &'static str, separator: u8) -> (&'static str, &'static str) {
    // Every search reads the table anew, and `split_once` takes three times as long.
    let (before, after) = memchr(separator, text.as_bytes()).map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    (before.trim_ascii(), after.trim_ascii())
}

/// The items between commas.
pub(super) fn list(text: &'static str) -> Vec<&'static str> {
    pieces(text, b',').collect()
}

fn pieces(mut text: &'static str, separator: u8) -> impl Iterator<Item = &'static str> {
    std::iter::from_fn(move || {
        let (piece, rest) = (!text.is_empty()).then(|| cut(text, separator))?;
        text = rest;
        Some(piece)
    })
}

fn lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    pieces(text, b'\n').filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub fn sections() -> &'static [Section] {
    static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
        let starts = memmem::find_iter(RESOURCES.as_bytes(), "\n[").chain([RESOURCES.len()]);
        starts.tuple_windows().map(|(start, end)| Section::parse(&RESOURCES[start + "\n[".len()..end])).collect()
    });
    &SECTIONS
}

/// The sections whose resources `release` keeps in that namespace.
pub(super) fn sections_of(release: &ReleaseId, namespace: &str) -> Vec<&'static Section> {
    static BY_NAMESPACE: LazyLock<HashMap<String, Vec<&Section>>> = LazyLock::new(|| {
        let mut index = HashMap::<_, Vec<_>>::default();
        for section in sections() {
            for namespace in [section.namespace, section.former_namespace, section.provider] {
                index.entry(namespace.to_ascii_lowercase()).or_default().push(section);
            }
        }
        index
    });
    let listed = BY_NAMESPACE.get(&namespace.to_ascii_lowercase()).into_iter().flatten().copied();
    listed.filter(|section| section.covers(release, namespace)).collect()
}

/// An entry with its section.
pub type Listed = (&'static Section, &'static TableEntry);

pub(super) fn entries_where(test: impl Fn(&Section, &TableEntry) -> bool) -> Vec<Listed> {
    let all = sections().iter().flat_map(|section| section.entries.iter().map(move |entry| (section, entry)));
    all.filter(|(section, entry)| test(section, entry)).collect()
}

/// The resources that programs use most, roughly in that order.
pub fn most_used() -> &'static [Listed] {
    static LISTED: LazyLock<Vec<Listed>> = LazyLock::new(|| {
        let find = |(namespace, name)| {
            let mut sections = sections().iter().filter(|section| section.namespace == namespace);
            sections.find_map(|section| Some((section, section.entries.iter().find(|entry| entry.name == name)?)))
        };
        lines(MOST_USED).map(|token| find(cut(token, b':')).expect("each is in the table of resources")).collect()
    });
    &LISTED
}

/// A member's position in [`most_used`], or one past its end.
pub(super) fn position_among_most_used(release: &ReleaseId, namespace: &str, name: &str) -> usize {
    let is_it = |(section, entry): &Listed| entry.is_named(name) && section.covers(release, namespace);
    most_used().iter().position(is_it).unwrap_or(most_used().len())
}

/// The entries that list an azurerm resource, given without its prefix: by name or, failing that, by a `*`.
pub(super) fn by_terraform_name(resource: &str) -> Vec<Listed> {
    let exact = entries_where(|_, entry| entry.terraform_names.contains(&resource));
    if !exact.is_empty() {
        return exact;
    }
    let is_family = |name: &&str| name.strip_suffix('*').is_some_and(|stem| resource.starts_with(stem));
    entries_where(|_, entry| entry.terraform_names.iter().any(is_family))
}

/// The entries that are known by a product's name or an abbreviation, such as `aks`.
pub(super) fn by_product_name(name: &str) -> Vec<Listed> {
    entries_where(|_, entry| entry.known_as.iter().any(|own| own.eq_ignore_ascii_case(name)))
}

pub fn by_arm_type(arm_type: &str) -> Vec<Listed> {
    let (provider, name) = arm_type.split_once('/').unwrap_or_default();
    entries_where(|section, entry| section.provider.eq_ignore_ascii_case(provider) && entry.has_arm_type(name))
}

impl Section {
    fn parse(text: &'static str) -> Self {
        let (header, body) = cut(text, b'\n');
        let (namespaces, rest) = cut(header, b']');
        let (namespace, former_namespace) = cut(namespaces, b'<');
        let (provider, names) = cut(rest, b'|');
        let entries = lines(body).map(TableEntry::parse).collect();
        Self { namespace, former_namespace, provider, names: list(names), entries }
    }

    /// Whether `release` keeps this section's resources in that namespace.
    pub(super) fn covers(&self, release: &ReleaseId, namespace: &str) -> bool {
        match release.version() {
            Some(version) => self.namespace == namespace || (self.former_namespace == namespace && version.major < 3),
            None => self.provider.eq_ignore_ascii_case(namespace),
        }
    }
}

impl TableEntry {
    fn parse(line: &'static str) -> Self {
        let (names, rest) = cut(line, b'|');
        let (arm_types, rest) = cut(rest, b'|');
        let (terraform_names, known_as) = cut(rest, b'|');
        let (name, former_name) = cut(names.trim_start_matches('*'), b'<');
        let mut known_as = list(known_as);
        let beside_another = known_as.pop_if(|name| name.ends_with('*')).map(|name| name.trim_end_matches(['*', ' ']));
        Self {
            name,
            former_name,
            is_everyday: names.starts_with('*'),
            arm_types: list(arm_types.trim_end_matches('+')),
            shares_arm_type: arm_types.ends_with('+'),
            terraform_names: list(terraform_names),
            known_as,
            beside_another,
        }
    }

    /// Whether this is its name in some release.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name == name || self.former_name == name
    }

    pub(super) fn has_arm_type(&self, name: &str) -> bool {
        self.arm_types.iter().any(|arm_type| arm_type.eq_ignore_ascii_case(name))
    }
}

/// The lines of the table of words: a word or phrase, and the [list] of what else it may be written as.
/// `(noise)` and `(qualifiers)` list the words that a query may leave out.
pub(super) fn word_rules() -> &'static [(&'static str, &'static str)] {
    static RULES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| lines(WORDS).map(|line| cut(line, b'=')).collect());
    &RULES
}

/// Whether the table of resources uses this lower-case word anywhere.
pub(super) fn is_known_word(word: &str) -> bool {
    let is_edge =
        |at: Option<usize>| !at.and_then(|at| RESOURCES.as_bytes().get(at)).is_some_and(u8::is_ascii_alphanumeric);
    memmem::find_iter(RESOURCES.as_bytes(), word).any(|at| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len())))
}
