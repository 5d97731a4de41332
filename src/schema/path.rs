//! The way from a member's inputs or outputs down to one property.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use itertools::Itertools;
use smallvec::SmallVec;

/// The object in which ARM keeps most of a resource, and which Pulumi often flattens away.
pub const ENVELOPE: &str = "properties";

/// Wire names from the top down, such as `networkRuleSet.ipRules.action`. Lists, maps and unions
/// add no name, and the default is the empty path of the top itself.
///
/// It reads, compares and serializes as its dotted text. Unlike that text, it knows where each
/// name ends, which matters because a name such as `odata.type` holds a dot.
#[derive(Clone, Default, derive_more::Debug, derive_more::Deref, derive_more::Display, serde::Serialize)]
#[debug("{dotted:?}")]
#[display("{dotted}")]
#[serde(transparent)]
pub struct PropertyPath {
    #[deref(forward)]
    dotted: String,
    #[serde(skip)]
    name_ends: SmallVec<[u32; 4]>,
}

impl PropertyPath {
    /// The path of a property of the object at this path.
    pub fn child(&self, name: &str) -> Self {
        // A diff makes thousands of paths, and growing each would be a tenth of its work.
        let mut dotted = String::with_capacity(self.dotted.len() + 1 + name.len());
        dotted.push_str(&self.dotted);
        let mut path = Self { dotted, name_ends: SmallVec::from_slice(&self.name_ends) };
        path.push(name);
        path
    }

    fn push(&mut self, name: &str) {
        if !self.name_ends.is_empty() {
            self.dotted.push('.');
        }
        self.dotted.push_str(name);
        self.name_ends.push(self.dotted.len() as u32);
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (0..self.name_ends.len()).map(|position| {
            let start = position.checked_sub(1).map_or(0, |previous| self.name_ends[previous] as usize + 1);
            &self.dotted[start..self.name_ends[position] as usize]
        })
    }

    /// The path of each property on the way down, ending with this one.
    pub fn prefixes(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.name_ends.iter().map(|&end| &self.dotted[..end as usize])
    }
}

/// The dotted path of a property below `parent`, which is empty at the top.
pub fn join_path(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

/// What a dotted path has below `ancestor`: nothing if it is that path, and `None` if it lies elsewhere.
pub fn path_below<'p>(path: &'p str, ancestor: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(ancestor)?;
    if rest.is_empty() || ancestor.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

/// A dotted path without its envelopes: `properties.subnets.properties.nat` is `subnets.nat`.
pub fn flatten_path(path: &str) -> String {
    let mut names = path.split('.');
    let last = names.next_back();
    names.filter(|&name| name != ENVELOPE).chain(last).join(".")
}

impl<'n> FromIterator<&'n str> for PropertyPath {
    fn from_iter<I: IntoIterator<Item = &'n str>>(names: I) -> Self {
        let names = SmallVec::<[_; 8]>::from_iter(names);
        let length = names.iter().map(|name| name.len() + 1).sum();
        let mut path = Self { dotted: String::with_capacity(length), name_ends: SmallVec::with_capacity(names.len()) };
        names.into_iter().for_each(|name| path.push(name));
        path
    }
}

impl Borrow<str> for PropertyPath {
    fn borrow(&self) -> &str {
        &self.dotted
    }
}

impl<T: Borrow<str>> PartialEq<T> for PropertyPath {
    fn eq(&self, other: &T) -> bool {
        self.dotted == other.borrow()
    }
}

impl Eq for PropertyPath {}

impl Hash for PropertyPath {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dotted.hash(state);
    }
}

impl Ord for PropertyPath {
    fn cmp(&self, other: &Self) -> Ordering {
        self.dotted.cmp(&other.dotted)
    }
}

impl PartialOrd for PropertyPath {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A dotted path without its indexes and keys: `rules[0].name` is `rules.name`.
pub fn without_subscripts(path: &str) -> String {
    path.split('.').filter_map(|name| name.split('[').next()).join(".")
}
