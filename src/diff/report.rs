//! A finished diff: changes grouped by namespace and member, breaking first.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{Change, Effect, Options, shapes};
use crate::arm::Dialect;
use crate::lineage::ShapePair;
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

/// The members of one namespace that changed.
#[derive(Clone)]
pub struct NamespaceDiff<'a> {
    pub name: String,
    /// A moved member is listed where it came from.
    pub entries: Vec<Entry<'a>>,
    /// The explicit-version members, by API version. A narrowed diff shares those that it keeps whole.
    pub modules: Vec<Arc<ModuleDiff<'a>>>,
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
    /// The new token of a member that moved. Few do, and a token is large.
    pub to: Option<Box<Token>>,
    pub old: Option<Member<'a>>,
    pub new: Option<Member<'a>>,
    /// Starts with the member's addition, removal or move. A major release removes tens of thousands
    /// of members, which all borrow that one change.
    pub changes: Cow<'static, [Change]>,
    /// Whether this is a `getX` whose shape changes just as the outputs of the resource `X` do.
    pub echoes_resource: bool,
}

/// What became of a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fate {
    Removed,
    Moved,
    Changed,
    Added,
    /// Nothing but [`Effect::Informational`] changes.
    Kept,
}

impl<'a> Entry<'a> {
    pub(super) fn new(
        token: Token,
        old: Option<Member<'a>>,
        new: Option<Member<'a>>,
        changes: Cow<'static, [Change]>,
    ) -> Self {
        Self { token, to: None, old, new, changes, echoes_resource: false }
    }

    pub fn kind(&self) -> Kind {
        self.old.or(self.new).map_or(Kind::Resource, Member::kind)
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

    /// With only the changes that pass the test, unless none does.
    fn filtered(&self, keep: impl Fn(&Token, &Change) -> bool) -> Option<Self> {
        let mut changes = self.changes.iter().filter(|change| keep(&self.token, change)).cloned().collect_vec();
        changes.shrink_to_fit();
        (!changes.is_empty()).then(|| Self {
            token: self.token.clone(),
            to: self.to.clone(),
            changes: changes.into(),
            ..*self
        })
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

impl NamespaceDiff<'_> {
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
    fn tidy(&mut self) {
        self.entries.retain(|entry| !entry.changes.is_empty());
        self.entries.sort_by_cached_key(|entry| {
            let harm = Reverse((entry.breaks_shape(), entry.is_breaking()));
            (harm, entry.kind(), entry.fate(), entry.token.clone(), entry.to.clone())
        });
        self.mark_echoes();
        self.modules.retain(|module| !module.entries.is_empty());
    }
}

impl<'a> Diff<'a> {
    /// Two API versions of one resource or function.
    pub fn of_shapes(pair: &ShapePair<'a>, options: Options) -> Self {
        let options = Options { across_api_versions: true, ..options };
        let token = pair.subject.token().unversioned();
        let entry = Entry::new(token, Some(pair.old), Some(pair.new), shapes(pair.old, pair.new, options).into());
        let namespace =
            NamespaceDiff { name: entry.token.namespace.clone(), entries: vec![entry], modules: Vec::new() };
        Self::new(pair.labels(), Dialect::of(pair.old), options, vec![namespace])
    }

    pub(super) fn new(
        labels: [String; 2],
        dialect: Dialect,
        options: Options,
        namespaces: Vec<NamespaceDiff<'a>>,
    ) -> Self {
        let [old, new] = labels;
        let mut diff = Self { old, new, dialect, is_breaking_only: false, options, namespaces };
        diff.tidy();
        diff
    }

    /// Adds the guess at each removed property's successor. It reads the descriptions, where they are held.
    pub fn with_guesses(mut self) -> Self {
        let guess = |entry: &mut Entry| {
            if let Some((old, new)) = entry.old.zip(entry.new) {
                entry.changes.to_mut().iter_mut().for_each(|change| change.guess_successor(old, new));
            }
        };
        self.namespaces.par_iter_mut().with_max_len(1).for_each(|namespace| {
            let explicit = namespace.modules.iter_mut().flat_map(|module| &mut Arc::make_mut(module).entries);
            namespace.entries.iter_mut().chain(explicit).for_each(guess);
        });
        self
    }

    /// The changes that the filters let through: by breaking, and by token or path.
    pub fn narrowed(&self, DiffFilters { breaking_only, filter }: &DiffFilters) -> Self {
        let diff = self.filtered(|token, change| {
            (change.breaking || !breaking_only)
                && (filter.is_empty() || holds(&change.path, filter) || holds(&token.short(), filter))
        });
        Self { is_breaking_only: self.is_breaking_only || *breaking_only, ..diff }
    }

    /// The changes that pass the test, which gets each one's token too. Nothing else is copied.
    pub fn filtered(&self, keep: impl Fn(&Token, &Change) -> bool) -> Self {
        let entries = |entries: &[Entry<'a>]| entries.iter().filter_map(|entry| entry.filtered(&keep)).collect();
        let is_whole = |entry: &Entry| entry.changes.iter().all(|change| keep(&entry.token, change));
        let module = |module: &Arc<ModuleDiff<'a>>| {
            if module.entries.iter().all(is_whole) {
                return Arc::clone(module);
            }
            Arc::new(ModuleDiff { version: module.version, entries: entries(&module.entries) })
        };
        let namespaces = self.namespaces.iter().map(|namespace| NamespaceDiff {
            name: namespace.name.clone(),
            entries: entries(&namespace.entries),
            modules: namespace.modules.iter().map(module).collect(),
        });
        let mut diff = Self { old: self.old.clone(), new: self.new.clone(), namespaces: namespaces.collect(), ..*self };
        diff.tidy();
        diff
    }

    fn tidy(&mut self) {
        self.namespaces.par_iter_mut().for_each(NamespaceDiff::tidy);
        self.namespaces.retain(|namespace| !namespace.entries.is_empty() || !namespace.modules.is_empty());
        self.namespaces.sort_by_cached_key(|namespace| {
            let explicit = namespace.modules.iter().flat_map(|module| &module.entries);
            let breaks = namespace.entries.iter().chain(explicit).any(Entry::is_breaking);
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

    /// Those in folded explicit-version modules.
    pub fn explicit_entries(&self) -> impl Iterator<Item = &Entry<'a>> + Clone {
        self.namespaces.iter().flat_map(|namespace| &namespace.modules).flat_map(|module| &module.entries)
    }

    /// Every change with its entry, those of explicit-version modules included, breaking first.
    pub fn changes(&self) -> impl Iterator<Item = (&Entry<'a>, &Change)> {
        let entries = self.entries().chain(self.explicit_entries());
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
            self.changes().map(|(entry, change)| Listed { token: &entry.token, to: entry.to.as_deref(), change });
        let mut fields = serializer.serialize_struct("Diff", 3)?;
        fields.serialize_field("old", &self.old)?;
        fields.serialize_field("new", &self.new)?;
        fields.serialize_field("changes", &changes.collect_vec())?;
        fields.end()
    }
}
