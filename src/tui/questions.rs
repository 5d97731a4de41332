//! The explorer's questions that `Query` has no method for.
//!
//! This is the only file of the explorer that names an engine or holds a rule. It knows nothing of
//! views or keys, so each function can move to `query` as it is.

use anyhow::{Context, Result, bail};
use foldhash::HashSet;
use itertools::Itertools;

pub use crate::diff::{Entry, ModuleDiff, NamespaceDiff, View as DiffFilters};
use crate::lineage::{Access, ShapePair};
use crate::query::Query;
use crate::query::check::Stack;
use crate::query::diff::{Diff, Options, Scope};
use crate::query::member::Description;
use crate::query::search::{Hit, Resolved, Results, SearchAnswer};
use crate::query::snippet::{Draft, Selection, Subject};
use crate::query::timeline::UnknownPath;
use crate::schema::tree::{self, Node};
use crate::schema::{ApiVersion, Kind, Member, ReleaseId, Shape, Side, Token, Type, TypeKey, Version, join_path};
pub use crate::sdk::Language;
use crate::store::Release;
pub use crate::timeline::{Axis, Timeline};
use crate::timeline::{Step, Trace};
use crate::{arm, diff, lineage, search};

// Releases

pub struct Namespace {
    pub name: String,
    pub resources: usize,
}

pub fn namespaces(release: &Release) -> Result<Vec<Namespace>> {
    let by_namespace = release.names()?.chunk_by(|name| name.namespace);
    let counted = by_namespace.into_iter().map(|(name, members)| Namespace {
        name: name.to_owned(),
        resources: members.filter(|member| member.kind == Kind::Resource).count(),
    });
    Ok(counted.collect())
}

/// A namespace's members as hits, resources first.
pub fn members_of(release: &Release, namespace: &str) -> Result<SearchAnswer> {
    let names = release.names()?.filter(|name| name.namespace == namespace).sorted_by_key(|name| name.kind);
    let hits =
        names.map(|name| Hit { token: name.token(), kind: name.kind, reason: None, property: None }).collect_vec();
    Ok(SearchAnswer { results: Results { total: hits.len(), hits, ..Results::default() }, elsewhere: None })
}

// Members

/// A member of `release`, at its own API version or at `api`.
pub fn describe<'a>(
    query: Query<'a>,
    release: &'a Release,
    member: Member<'a>,
    api: Option<ApiVersion>,
) -> Result<Description<'a>> {
    query.describe(release, Resolved { release, member }, api)
}

/// The API version of a description, unless that is its member's own.
pub fn other_version(at: &Description) -> Option<ApiVersion> {
    at.shape.api_version().filter(|_| at.shape != at.member)
}

pub fn member<'a>(release: &'a Release, token: &Token) -> Result<Member<'a>> {
    release.member(token)?.with_context(|| format!("release {release} has no {token}"))
}

/// A hit's member, at the API version in which its property was found.
pub fn describe_hit<'a>(query: Query<'a>, release: &'a Release, hit: &Hit) -> Result<Description<'a>> {
    let found = member(release, &hit.token)?;
    let Some(other) = hit.other_version() else { return describe(query, release, found, None) };
    let source = query.store().get(&other.source)?;
    let origin = if source.is_catalog() { "Azure's catalog".to_owned() } else { format!("release {source}") };
    let mut at = query.describe(release, Resolved { release: source, member: member(source, &other.token)? }, None)?;
    at.member = found;
    at.shape_note = Some(format!("Not in the default API version. Shape from {origin}."));
    Ok(at)
}

/// What a member of `from` is in `to`. Either may be the catalog.
pub fn same_member_in<'a>(
    query: Query<'a>,
    from: &'a Release,
    member: Member<'a>,
    to: &'a Release,
) -> Result<Option<Description<'a>>> {
    let found = if from.is_catalog() || to.is_catalog() {
        let link = arm::arm_type(query.store(), from, member)?;
        link.map_or(Ok(Vec::new()), |link| arm::resources_of(query.store(), to, &link.arm_type))?
    } else {
        query.counterparts(member, from, to)?
    };
    found.first().map(|&member| describe(query, to, member, None)).transpose()
}

/// The others among a resource and its functions.
pub fn related<'a>(release: &'a Release, member: Member<'a>) -> Result<Vec<Member<'a>>> {
    Ok(search::related(release, member)?.into_iter().filter(|&other| other != member).collect())
}

/// What a program needs in order to use an API version: a command in 3.x, and otherwise a token.
pub fn way_to_use(release: &Release, member: Member, version: ApiVersion) -> Result<String> {
    match lineage::way_to_api_version(release, member, version)? {
        Access::Package(package) => Ok(package.to_string()),
        Access::Module(explicit) => Ok(explicit.token().to_string()),
        Access::Default(_) => bail!("{version} is the default of release {release}, so no package has to be added"),
        Access::NotOffered(_) => bail!("release {release} does not offer API version {version}"),
    }
}

/// The package that a program must add for a description's API version, if any.
pub fn package_to_add(at: &Description) -> Option<String> {
    let access = lineage::way_to_api_version(at.release, at.member, other_version(at)?).ok()?;
    if let Access::Package(package) = access { Some(package.to_string()) } else { None }
}

// Timelines

/// What changed at each point of one axis: in the whole member, and in one property if one is followed.
pub struct Chart {
    axis: Axis,
    pub steps: Vec<Option<Step>>,
    pub trace: Option<Trace>,
    /// Why there is no trace of the path that was asked for.
    pub unknown_path: Option<UnknownPath>,
}

/// An empty `path` follows no property.
pub fn chart<'a>(query: Query<'a>, timeline: &Timeline<'a>, axis: Axis, path: &str) -> Chart {
    let chart = Chart { axis, steps: timeline.steps(axis), trace: None, unknown_path: None };
    match (!path.is_empty()).then(|| query.trace(timeline, path)).transpose() {
        Ok(trace) => Chart { trace, ..chart },
        Err(unknown) => Chart { unknown_path: Some(unknown), ..chart },
    }
}

impl Chart {
    /// Whether a point changed the followed property or, without one, anything.
    pub fn has_change(&self, position: usize) -> bool {
        match &self.trace {
            Some(trace) => trace.along(self.axis)[position].event.is_some(),
            None => self.steps[position].as_ref().is_some_and(|step| !step.changes.is_empty()),
        }
    }

    /// The nearest earlier point that this one can be compared with, or else just the one before.
    pub fn point_before(&self, position: usize) -> Option<usize> {
        let traced = self.trace.as_ref().and_then(|trace| trace.along(self.axis)[position].since);
        traced.or(self.steps[position].as_ref().map(|step| step.since)).or(position.checked_sub(1))
    }

    /// The side and the path that the followed property has at a point.
    pub fn spelling_at(&self, position: usize) -> Option<(Side, String)> {
        let state = &self.trace.as_ref()?.along(self.axis)[position];
        Some((*state.sides.first()?, state.spelling.clone()?))
    }
}

pub fn describe_point<'a>(
    query: Query<'a>,
    timeline: &Timeline<'a>,
    axis: Axis,
    position: usize,
) -> Result<Description<'a>> {
    if axis == Axis::ApiVersions {
        return describe(query, timeline.release(), timeline.member(), Some(timeline.versions[position].version));
    }
    let point = &timeline.releases[position];
    let missing = || format!("release {} does not have this {}", point.release, timeline.member().kind());
    describe(query, point.release, point.member.with_context(missing)?, None)
}

// Diffs

/// The old and the new side of a diff.
#[derive(Clone)]
pub enum Pair<'a> {
    Releases(&'a Release, &'a Release),
    /// Two API versions of one resource.
    Shapes(ShapePair<'a>),
}

/// A [`Pair`] by names that mean the same in any store.
pub enum PairName {
    Releases(ReleaseId, ReleaseId),
    Versions(Option<ApiVersion>, Option<ApiVersion>),
}

impl<'a> Pair<'a> {
    pub fn labels(&self) -> [String; 2] {
        match self {
            Self::Releases(old, new) => [old, new].map(ToString::to_string),
            Self::Shapes(pair) => [pair.old, pair.new].map(|member| member.api_version().iter().join("")),
        }
    }

    /// The releases that the two sides are read from.
    pub fn sources(&self) -> [&'a Release; 2] {
        match self {
            Self::Releases(old, new) => [old, new],
            Self::Shapes(pair) => [pair.old_origin.release(), pair.new_origin.release()],
        }
    }

    /// Where the shapes of two API versions are from.
    pub fn note(&self) -> Option<&str> {
        if let Self::Shapes(pair) = self { Some(&pair.note) } else { None }
    }

    pub fn can_tell_what_breaks(&self) -> bool {
        !self.sources()[1].is_catalog()
    }

    pub fn swapped(&self) -> Self {
        match self {
            Self::Releases(old, new) => Self::Releases(new, old),
            Self::Shapes(pair) => Self::Shapes(pair.swapped()),
        }
    }

    pub fn name(&self) -> PairName {
        match self {
            Self::Releases(old, new) => PairName::Releases(old.id().clone(), new.id().clone()),
            Self::Shapes(pair) => PairName::Versions(pair.old.api_version(), pair.new.api_version()),
        }
    }
}

impl PairName {
    /// API versions are taken for those of `owner`.
    pub fn find<'a>(&self, query: Query<'a>, owner: Option<&Description<'a>>) -> Option<Pair<'a>> {
        match self {
            Self::Releases(old, new) => Some(Pair::Releases(query.store().find(old)?, query.store().find(new)?)),
            &Self::Versions(old, new) => {
                query.shape_pair(owner?.release, owner?.member, old?, new?).ok().map(Pair::Shapes)
            }
        }
    }
}

/// The pair for two points of a timeline, and the member's token in it.
pub fn pair_of_points<'a>(timeline: &Timeline<'a>, axis: Axis, [old, new]: [usize; 2]) -> Result<(Pair<'a>, Token)> {
    if axis == Axis::ApiVersions {
        return Ok((Pair::Shapes(timeline.pair(axis, old, new)?), timeline.member().token()));
    }
    let [old, new] = [old, new].map(|position| &timeline.releases[position]);
    Ok((Pair::Releases(old.release, new.release), new.member.or(old.member).unwrap_or(timeline.member()).token()))
}

/// Each API version that the member's own can be compared with, newest first.
pub fn other_versions<'a>(timeline: &Timeline<'a>) -> impl Iterator<Item = (ApiVersion, ShapePair<'a>)> {
    let own = timeline.current(Axis::ApiVersions);
    timeline.versions.iter().enumerate().rev().filter_map(move |(old, point)| {
        Some((point.version, timeline.pair(Axis::ApiVersions, old, own.filter(|&own| own != old)?).ok()?))
    })
}

/// What to compare a member with when the user has not said: the API version in sight with its own,
/// else the baseline release, else the member as it was before it last changed.
pub fn first_pair<'a>(query: Query<'a>, at: &Description<'a>, baseline: Option<ReleaseId>) -> Result<Pair<'a>> {
    let Description { release, member, .. } = *at;
    if let Some((shown, own)) = other_version(at).zip(member.api_version()) {
        return query.shape_pair(release, member, shown.min(own), shown.max(own)).map(Pair::Shapes);
    }
    match baseline.and_then(|id| query.store().find(&id)).filter(|&old| old != release && !release.is_catalog()) {
        Some(old) => Ok(Pair::Releases(old, release)),
        None => latest_change(&query.timeline(release, member)?),
    }
}

fn latest_change<'a>(timeline: &Timeline<'a>) -> Result<Pair<'a>> {
    let axis = if timeline.releases.is_empty() { Axis::ApiVersions } else { Axis::Releases };
    let here = timeline.current(axis).unwrap_or(0);
    let so_far = timeline.steps(axis).into_iter().take(here + 1).flatten().collect_vec();
    let points = match so_far.iter().rfind(|step| !step.changes.is_empty()).or(so_far.first()) {
        Some(step) => [step.since, here],
        None if here > 0 => [here - 1, here],
        None if timeline.point_count(axis) > 1 => [here, timeline.point_count(axis) - 1],
        None => bail!("there is only one version of this, so there is nothing to compare it with"),
    };
    Ok(pair_of_points(timeline, axis, points)?.0)
}

/// The member that an entry of a release diff is about, as `release` has it.
pub fn entry_in<'a>(
    query: Query<'a>,
    entry: &Entry<'a>,
    [old, new]: [&'a Release; 2],
    release: &'a Release,
) -> Option<Description<'a>> {
    let (member, home) = entry.new.map(|member| (member, new)).or(entry.old.map(|member| (member, old)))?;
    same_member_in(query, home, member, release).ok().flatten()
}

pub struct MemberDiff<'a> {
    /// Of this member alone, and empty if nothing changed.
    pub diff: Diff<'a>,
    pub alignment: diff::Alignment<'a>,
}

/// `to` picks one successor of a member that may have become either of two.
pub fn member_diff<'a>(
    query: Query<'a>,
    pair: &Pair<'a>,
    token: Token,
    to: Option<Token>,
    options: Options,
    filters: DiffFilters,
) -> Result<MemberDiff<'a>> {
    let (diff, [old, new]) = match pair {
        Pair::Shapes(pair) => {
            (Diff::of_shapes(token.unversioned(), pair.old, pair.new, options), [Some(pair.old), Some(pair.new)])
        }
        Pair::Releases(old, new) => {
            let mut diff = query.diff_releases(old, new, &Scope::member(token.clone()), options)?;
            for namespace in &mut diff.namespaces {
                namespace.entries.retain(|entry| to.is_none() || entry.to == to);
            }
            let members = match diff.entries().next() {
                Some(entry) => [entry.old, entry.new],
                None => [old.member(&token)?, new.member(&token)?],
            };
            (diff, members)
        }
    };
    let mut alignment = diff::align(old, new, diff.options);
    alignment.set_view(filters, 0);
    Ok(MemberDiff { diff, alignment })
}

// Stacks

/// The release that a stack starts from, as far as its file tells.
pub enum StackRelease<'a> {
    /// The oldest of those that it names.
    Held(&'a Release),
    NotHeld(Version),
    /// Some resource names none.
    Unnamed,
}

pub fn stack_release<'a>(query: Query<'a>, stack: &Stack) -> StackRelease<'a> {
    let find = |version| query.store().find(&ReleaseId::Provider(version)).ok_or(version);
    match stack.releases().into_iter().map(find).collect::<Result<Vec<_>, _>>().as_deref() {
        Err(&version) => StackRelease::NotHeld(version),
        Ok([oldest, ..]) if stack.resources().iter().all(|resource| resource.release.is_some()) => {
            StackRelease::Held(oldest)
        }
        Ok(_) => StackRelease::Unnamed,
    }
}

// Snippets

/// The catalog has no Pulumi names, and so only its own languages.
fn can_write(release: &Release, language: Language) -> bool {
    !(release.is_catalog() && language.is_pulumi())
}

/// The preferred language, or else the first that the release can be written in.
pub fn language_for(release: &Release, preferred: Option<Language>) -> Language {
    preferred.into_iter().chain(Language::ALL).find(|&language| can_write(release, language)).unwrap_or(Language::Bicep)
}

pub fn language_after(release: &Release, current: Language) -> Language {
    let mut later = Language::ALL.into_iter().skip_while(|&language| language != current).skip(1);
    language_for(release, later.find(|&language| can_write(release, language)))
}

/// A written snippet, and which inputs are in it.
pub struct Snippet<'a> {
    pub code: String,
    /// Upstream's, in the same language.
    pub examples: Result<String>,
    pub subject: Subject<'a>,
    /// The path of each property, and of each union together with its chosen variant.
    included: HashSet<(String, Option<TypeKey>)>,
}

pub fn snippet<'a>(
    query: Query<'a>,
    at: &Description<'a>,
    language: Language,
    selection: &Selection,
) -> Result<Snippet<'a>> {
    let subject = query.snippet_subject(at.release, at.member, other_version(at), language)?;
    let draft = subject.draft(selection)?;
    let mut included = HashSet::default();
    gather_included(&draft, subject.shape().side(Side::Input), "", &mut included);
    let code = draft.code();
    Ok(Snippet { code, examples: query.examples(at.release, at.member, language), subject, included })
}

fn gather_included(draft: &Draft, ty: Type, parent: &str, found: &mut HashSet<(String, Option<TypeKey>)>) {
    for node in tree::children(ty) {
        let path = match node {
            Node::Property(property) => Some(join_path(parent, property.name())).filter(|path| draft.includes(path)),
            Node::Variant(variant) => draft.includes_variant(parent, variant.object).then(|| parent.to_owned()),
        };
        if let Some(path) = path {
            gather_included(draft, node.ty(), &path, found);
            found.insert((path, variant_of(&node)));
        }
    }
}

fn variant_of(node: &Node) -> Option<TypeKey> {
    matches!(node, Node::Variant(_)).then(|| node.ty().key())
}

impl Snippet<'_> {
    /// Whether the node at the end of this way down is in the code.
    pub fn includes(&self, trail: &[Node]) -> bool {
        tree::paths_along(trail).all(|(path, node)| self.included.contains(&(path, variant_of(node))))
    }
}

/// The selection with the end of `trail` ticked, and each variant on the way to it chosen.
pub fn with_ticked(selection: &Selection, trail: &[Node]) -> Selection {
    let mut selection = selection.clone();
    for (path, node) in tree::paths_along(trail) {
        match node {
            Node::Property(_) => selection.tick(&path),
            Node::Variant(variant) => selection.choose_variant(&path, &variant.label()),
        }
    }
    selection
}

/// An enum value, a variant or a boolean, with the selection that results from choosing it.
pub struct ValueToChoose<'a> {
    pub name: String,
    pub description: Option<&'a str>,
    pub selection: Selection,
}

/// What the property at the end of `trail` can be set to, where that is a list.
pub fn values_to_choose<'a>(selection: &Selection, trail: &[Node<'a>]) -> Vec<ValueToChoose<'a>> {
    let Some((path, Node::Property(property))) = tree::paths_along(trail).last() else { return Vec::new() };
    if property.constant().is_some() {
        return Vec::new();
    }
    let ticked = with_ticked(selection, trail);
    let offer = |name: String, description, choose: fn(&mut Selection, &str, &str)| {
        let mut selection = ticked.clone();
        choose(&mut selection, &path, &name);
        ValueToChoose { name, description, selection }
    };
    let ty = property.ty();
    let values = ty.enum_values().into_iter();
    let mut offers = values
        .map(|value| offer(value.value().to_string(), value.description(), Selection::choose_value))
        .collect_vec();
    if ty.objects().len() > 1 {
        let variants = ty.variants().into_iter();
        offers.extend(
            variants.map(|variant| offer(variant.label(), variant.object.description(), Selection::choose_variant)),
        );
    } else if matches!(ty.shape(), Shape::Boolean) {
        offers.extend([true, false].map(|value| offer(value.to_string(), None, Selection::choose_value)));
    }
    offers
}
