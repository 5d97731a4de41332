//! A finished diff: changes grouped by namespace and member, breaking first.

use itertools::Itertools;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{Change, Counts, Effect, Options, shapes};
use crate::arm::Dialect;
use crate::schema::text::holds;
use crate::schema::{ApiVersion, Kind, Member, Side, Token};
use crate::sdk::words;

/// Serializes as the JSON of a diff.
#[derive(Clone)]
pub struct Diff<'a> {
    /// A release or an API version.
    pub old: String,
    pub new: String,
    /// Of Azure's own shapes, nothing is called breaking.
    pub dialect: Dialect,
    /// Whether changes that do not break were left out.
    pub is_breaking_only: bool,
    /// What it was made with, and what its members are to be aligned with.
    pub options: Options,
    /// Only those with a change.
    pub namespaces: Vec<NamespaceDiff<'a>>,
}

#[derive(Clone)]
pub struct NamespaceDiff<'a> {
    pub name: String,
    /// A moved member is listed where it came from.
    pub entries: Vec<Entry<'a>>,
    /// The explicit-version members, by API version.
    pub modules: Vec<ModuleDiff<'a>>,
}

/// One explicit-version module, such as `storage/v20230101`.
#[derive(Clone)]
pub struct ModuleDiff<'a> {
    pub version: ApiVersion,
    pub entries: Vec<Entry<'a>>,
}

/// One resource or function. An open move gives one entry for each member that it may have become.
#[derive(Clone)]
pub struct Entry<'a> {
    /// The old token, if there is an old member.
    pub token: Token,
    /// The new token of a member that moved.
    pub to: Option<Token>,
    pub old: Option<Member<'a>>,
    pub new: Option<Member<'a>>,
    /// Starts with the member's addition, removal or move.
    pub changes: Vec<Change>,
    /// Whether this is a `getX` whose shape changes just as the outputs of the resource `X` do.
    pub echoes_resource: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Removed,
    Moved,
    Changed,
    Added,
    /// Nothing but [`Effect::Informational`] changes.
    Kept,
}

impl<'a> Entry<'a> {
    pub(super) fn of(old: Member<'a>, mut changes: Vec<Change>) -> Self {
        changes.shrink_to_fit();
        Self { token: old.token(), to: None, old: Some(old), new: None, changes, echoes_resource: false }
    }

    pub fn kind(&self) -> Kind {
        self.old.or(self.new).map_or(Kind::Resource, Member::kind)
    }

    pub fn counts(&self) -> Counts {
        Counts::of(&self.changes)
    }

    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|change| change.breaking)
    }

    /// See [`Change::breaks_shape`].
    pub fn breaks_shape(&self) -> bool {
        self.changes.iter().any(Change::breaks_shape)
    }

    pub fn fate(&self) -> Fate {
        match (self.old, self.new) {
            (None, _) => Fate::Added,
            (_, None) => Fate::Removed,
            _ if self.to.is_some() => Fate::Moved,
            _ if self.changes.iter().all(|change| change.effect() == Effect::Informational) => Fate::Kept,
            _ => Fate::Changed,
        }
    }

    fn changes_to(&self, side: Side) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.side == Some(side))
    }
}

/// Which changes are wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DiffFilters {
    pub breaking_only: bool,
    /// Only those whose path contains this, in any letter case.
    pub filter: String,
}

/// Numbers of members by [`Fate`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub added: usize,
    pub removed: usize,
    pub moved: usize,
    pub changed: usize,
}

impl Tally {
    pub fn of<'e, 'a: 'e>(entries: impl IntoIterator<Item = &'e Entry<'a>>, kind: Kind) -> Self {
        let mut tally = Self::default();
        let mut moved = foldhash::HashSet::default();
        for entry in entries.into_iter().filter(|entry| entry.kind() == kind) {
            match entry.fate() {
                Fate::Added => tally.added += 1,
                Fate::Removed => tally.removed += 1,
                Fate::Moved => tally.moved += usize::from(moved.insert(&entry.token)),
                Fate::Changed => tally.changed += 1,
                Fate::Kept => {}
            }
        }
        tally
    }
}

impl<'a> NamespaceDiff<'a> {
    /// Of [`Self::entries`]: explicit-version modules are counted apart.
    pub fn counts(&self) -> Counts {
        self.entries.iter().map(Entry::counts).sum()
    }

    pub fn explicit_entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.modules.iter().flat_map(|module| &module.entries)
    }

    fn mark_echoes(&mut self) {
        let resources: foldhash::HashMap<_, _> = (self.entries.iter().filter(|entry| entry.kind() == Kind::Resource))
            .map(|entry| ((entry.token.name.as_str(), entry.token.version), entry))
            .collect();
        let is_echo = |function: &Entry| {
            let resource = words::resource_read_by(&function.token.name)
                .and_then(|name| resources.get(&(name, function.token.version)));
            function.changes_to(Side::Input).next().is_none()
                && function.changes_to(Side::Output).next().is_some()
                && resource.is_some_and(|entry| entry.changes_to(Side::Output).eq(function.changes_to(Side::Output)))
        };
        let echoes = self.entries.iter().map(is_echo).collect_vec();
        self.entries.iter_mut().zip(echoes).for_each(|(entry, is_echo)| entry.echoes_resource = is_echo);
    }

    /// Drops what is empty and puts breaking changes first.
    pub(super) fn tidy(&mut self) {
        self.entries.retain(|entry| !entry.changes.is_empty());
        self.entries.sort_by_cached_key(|entry| {
            (
                !entry.breaks_shape(),
                !entry.is_breaking(),
                entry.kind(),
                entry.fate(),
                entry.token.clone(),
                entry.to.clone(),
            )
        });
        self.mark_echoes();
        self.modules.iter_mut().for_each(|module| module.entries.retain(|entry| !entry.changes.is_empty()));
        self.modules.retain(|module| !module.entries.is_empty());
    }
}

impl<'a> Diff<'a> {
    /// Two API versions of the resource or function that `token` names.
    pub fn of_shapes(token: Token, old: Member<'a>, new: Member<'a>, options: Options) -> Self {
        let [old_label, new_label] = [old, new]
            .map(|member| member.api_version().map_or("unversioned".to_owned(), |version| version.to_string()));
        let (name, options) = (token.namespace.clone(), Options { across_api_versions: true, ..options });
        let entry = Entry { token, new: Some(new), ..Entry::of(old, shapes(old, new, options)) };
        let namespaces = vec![NamespaceDiff { name, entries: vec![entry], modules: Vec::new() }];
        let mut diff = Self {
            old: old_label,
            new: new_label,
            dialect: Dialect::of(old),
            is_breaking_only: false,
            options,
            namespaces,
        };
        diff.retain(|_, _| true);
        diff
    }

    pub fn keep_breaking(&mut self) {
        self.is_breaking_only = true;
        self.retain(|_, change| change.breaking);
    }

    /// The changes that the filters let through: by breaking, and by token or path.
    pub fn narrowed(&self, filters: &DiffFilters) -> Self {
        let mut diff = self.clone();
        if filters.breaking_only {
            diff.keep_breaking();
        }
        if !filters.filter.is_empty() {
            diff.retain(|token, change| holds(&change.path, &filters.filter) || holds(&token.short(), &filters.filter));
        }
        diff
    }

    /// Keeps the changes that pass the test, which gets each one's token too.
    pub fn retain(&mut self, keep: impl Fn(&Token, &Change) -> bool) {
        for namespace in &mut self.namespaces {
            let explicit = namespace.modules.iter_mut().flat_map(|module| &mut module.entries);
            for Entry { token, changes, .. } in namespace.entries.iter_mut().chain(explicit) {
                changes.retain(|change| keep(token, change));
            }
            namespace.tidy();
        }
        self.tidy();
    }

    pub(super) fn tidy(&mut self) {
        self.namespaces.retain(|namespace| !namespace.entries.is_empty() || !namespace.modules.is_empty());
        self.namespaces.sort_by_cached_key(|namespace| {
            let breaks = namespace.entries.iter().chain(namespace.explicit_entries()).any(Entry::is_breaking);
            (!namespace.entries.iter().any(Entry::breaks_shape), !breaks, namespace.name.clone())
        });
    }

    pub fn is_empty(&self) -> bool {
        self.namespaces.is_empty()
    }

    /// Those outside folded explicit-version modules.
    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> + Clone {
        self.namespaces.iter().flat_map(|namespace| &namespace.entries)
    }

    pub fn modules(&self) -> impl Iterator<Item = &ModuleDiff<'a>> + Clone {
        self.namespaces.iter().flat_map(|namespace| &namespace.modules)
    }

    /// Of [`Self::entries`].
    pub fn counts(&self) -> Counts {
        self.entries().map(Entry::counts).sum()
    }

    /// Every change with its entry, those of explicit-version modules included, breaking first.
    pub fn changes(&self) -> impl Iterator<Item = (&Entry<'a>, &Change)> {
        let entries = self.entries().chain(self.modules().flat_map(|module| &module.entries));
        let (breaking, rest): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.is_breaking());
        breaking.into_iter().chain(rest).flat_map(|entry| entry.changes.iter().map(move |change| (entry, change)))
    }
}

#[derive(Serialize)]
struct Listed<'d> {
    token: &'d Token,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'d Token>,
    #[serde(flatten)]
    change: &'d Change,
}

impl Serialize for Diff<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let changes =
            self.changes().map(|(entry, change)| Listed { token: &entry.token, to: entry.to.as_ref(), change });
        let mut fields = serializer.serialize_struct("Diff", 3)?;
        fields.serialize_field("old", &self.old)?;
        fields.serialize_field("new", &self.new)?;
        fields.serialize_field("changes", &changes.collect_vec())?;
        fields.end()
    }
}
