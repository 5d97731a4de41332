//! The tables in `assets`: what Azure's resources are called outside Pulumi. Each file's first lines
//! give its format. They are read in place, because parsing them first would cost more than a search.

use std::sync::LazyLock;

use memchr::{memchr, memmem};

use crate::store::Release;

const RESOURCES: &str = include_str!("../../assets/search-resources.txt");
const WORDS: &str = include_str!("../../assets/search-words.txt");

/// The entries of one namespace that belong to one of Azure's providers.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    pub namespace: &'static str,
    /// The namespace that held these entries before 3.0.0, or nothing.
    pub former_namespace: &'static str,
    pub provider: &'static str,
    names: &'static str,
    body: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub name: &'static str,
    /// Its name in older releases, or nothing.
    pub former_name: &'static str,
    /// Whether it is the usual meaning of its words, rather than merely common.
    pub is_everyday: bool,
    arm_types: &'static str,
    terraform_names: &'static str,
    known_as: &'static str,
}

fn cut(text: &'static str, separator: u8) -> (&'static str, &'static str) {
    memchr(separator, text.as_bytes()).map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

fn items(mut list: &'static str, separator: u8) -> impl Iterator<Item = &'static str> {
    let next = move || {
        let (item, rest) = (!list.is_empty()).then(|| cut(list, separator))?;
        list = rest;
        Some(item.trim_ascii())
    };
    std::iter::from_fn(next).filter(|item| !item.is_empty())
}

pub fn sections() -> &'static [Section] {
    static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(read_headers);
    &SECTIONS
}

fn read_headers() -> Vec<Section> {
    let starts: Vec<usize> = memmem::find_iter(RESOURCES.as_bytes(), b"\n[").chain([RESOURCES.len()]).collect();
    let parse = |bounds: &[usize]| {
        let (header, body) = cut(&RESOURCES[bounds[0] + 2..bounds[1]], b'\n');
        let (namespaces, rest) = cut(header, b']');
        let ((namespace, former_namespace), (provider, names)) = (cut(namespaces, b'<'), cut(rest, b'|'));
        Section { namespace, former_namespace, provider: provider.trim_ascii(), names, body }
    };
    starts.windows(2).map(parse).collect()
}

fn entries_where(test: impl Fn(&Section, &Entry) -> bool) -> Vec<(&'static Section, Entry)> {
    let all = sections().iter().flat_map(|section| section.entries().map(move |entry| (section, entry)));
    all.filter(|(section, entry)| test(section, entry)).collect()
}

/// The entries that list an azurerm resource, given without its prefix: by name or, failing that, by a `*`.
pub(super) fn by_terraform_name(resource: &str) -> Vec<(&'static Section, Entry)> {
    let exact = entries_where(|_, entry| entry.terraform_names().any(|name| name == resource));
    if !exact.is_empty() {
        return exact;
    }
    let is_family = |name: &str| name.strip_suffix('*').is_some_and(|stem| resource.starts_with(stem));
    entries_where(|_, entry| entry.terraform_names().any(is_family))
}

pub(super) fn by_arm_type(arm_type: &str) -> Vec<(&'static Section, Entry)> {
    let (provider, name) = arm_type.split_once('/').unwrap_or_default();
    entries_where(|section, entry| section.provider.eq_ignore_ascii_case(provider) && entry.has_arm_type(name))
}

impl Section {
    /// Whether `release` keeps this section's resources in that namespace.
    pub(super) fn covers(&self, release: &Release, namespace: &str) -> bool {
        if release.is_catalog() {
            return self.provider.eq_ignore_ascii_case(namespace);
        }
        let is_before_the_split = || release.id().version().is_some_and(|version| version.major < 3);
        self.namespace == namespace || (self.former_namespace == namespace && is_before_the_split())
    }

    /// What the service is called.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        items(self.names, b',')
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> + use<> {
        items(self.body, b'\n').map(|line| {
            let (names, rest) = cut(line, b'|');
            let (arm_types, rest) = cut(rest, b'|');
            let (terraform_names, known_as) = cut(rest, b'|');
            let (name, former_name) = cut(names.trim_ascii().trim_start_matches('*'), b'<');
            Entry { name, former_name, is_everyday: names.starts_with('*'), arm_types, terraform_names, known_as }
        })
    }
}

impl Entry {
    /// Whether this is its name in some release.
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name == name || self.former_name == name
    }

    pub(super) fn has_arm_type(&self, name: &str) -> bool {
        self.arm_types().any(|arm_type| arm_type.eq_ignore_ascii_case(name))
    }

    /// Without the section's provider.
    pub fn arm_types(&self) -> impl Iterator<Item = &'static str> + use<> {
        items(self.arm_types.trim_ascii().trim_end_matches('+'), b',')
    }

    /// Whether other resources have its ARM type too.
    pub(super) fn shares_arm_type(&self) -> bool {
        self.arm_types.trim_ascii().ends_with('+')
    }

    /// Without `azurerm_`.
    pub fn terraform_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        items(self.terraform_names, b',')
    }

    pub fn known_as(&self) -> impl Iterator<Item = &'static str> + use<> {
        items(self.known_as, b',')
    }
}

/// A line of the table of words.
pub(super) enum Word {
    /// A word and, separated by commas, what else it may be written as.
    StandsFor(&'static str, &'static str),
    /// Words that say nothing about which resource is meant.
    Noise(&'static str),
    /// Words for a kind of resource that Pulumi sets with a property.
    Qualifiers(&'static str),
}

pub(super) fn words() -> impl Iterator<Item = Word> {
    items(WORDS, b'\n').filter(|line| !line.starts_with('#')).map(|line| {
        let (word, rest) = cut(line, b'=');
        match word.trim_ascii() {
            "(noise)" => Word::Noise(rest),
            "(qualifiers)" => Word::Qualifiers(rest),
            word => Word::StandsFor(word, rest),
        }
    })
}

pub(super) fn list(text: &'static str) -> impl Iterator<Item = &'static str> {
    items(text, b',')
}

/// Whether the table of resources uses this lower-case word anywhere.
pub(super) fn is_known_word(word: &str) -> bool {
    let is_edge =
        |at: Option<usize>| !at.and_then(|at| RESOURCES.as_bytes().get(at)).is_some_and(u8::is_ascii_alphanumeric);
    memmem::find_iter(RESOURCES.as_bytes(), word).any(|at| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len())))
}
