//! How well a type of the catalog fits a resource.

use itertools::{EitherOrBoth, Itertools};
use smallvec::SmallVec;

use super::stems::{Searchable, Stems, stem};
use super::url::SCOPES;
use crate::schema::text::compare_caseless;
use crate::schema::{ApiVersion, ENVELOPE, Member, Object, Property, Shape};

/// Properties that nearly everything has, and so tell nothing apart.
const COMMON: [&str; 8] = ["azureApiVersion", "eTag", "etag", "id", "name", "provisioningState", "systemData", "type"];
/// What a parameter earns for standing where a segment needs one, whatever its name.
const PLACE_ALONE: f32 = 0.45;

/// What is known of a Pulumi resource.
pub(super) struct ResourceProfile<'a> {
    member: Member<'a>,
    pub name: Stems,
    other_names: Vec<Stems>,
    /// The type of a resource whose name begins this one's, and the rest of this one's name.
    parent: Option<(String, Stems)>,
    /// The parameters of its URL.
    parameters: Vec<Stems>,
    properties: Vec<&'a str>,
    versions: Vec<ApiVersion>,
}

impl<'a> ResourceProfile<'a> {
    pub fn new(member: Member<'a>, parameters: &[Property<'a>], parent: Option<(String, Stems)>) -> Self {
        let parameters = parameters.iter().map(|parameter| parameter.name()).collect_vec();
        let is_body = |name: &&str| !parameters.contains(name) || !member.outputs().find(name).is_empty();
        let is_scope =
            |name: &str| SCOPES.contains(&name) || (name == "groupName" && member.find("resourceGroupName").is_none());
        let words = |name: &&str| Stems::of(name).without_last(&["name", "id"]);
        Self {
            member,
            name: Stems::of(member.name()).head_last(),
            other_names: member.other_names().map(|(_, name)| name).unique().map(Stems::of).collect(),
            parent,
            properties: property_names(member).into_iter().filter(is_body).collect(),
            parameters: parameters.iter().filter(|name| !is_scope(name)).map(words).collect(),
            versions: member.api_versions(),
        }
    }
}

/// A type of the catalog, at its default version.
pub(super) struct TypeProfile<'a> {
    pub member: Member<'a>,
    provider: Searchable,
    /// Stemmed, each with whether its name is fixed, so that a URL may have no parameter for it.
    segments: Vec<(String, bool)>,
    /// The stemmed segments, each after a slash.
    path: Searchable,
    /// The stemmed tags of a discriminated body, since each variant can be a resource in Pulumi.
    labels: Vec<String>,
}

impl<'a> TypeProfile<'a> {
    /// `types` are all of one provider's, by name.
    pub fn of_each(types: &[Member<'a>]) -> Vec<Self> {
        let segments = types.iter().map(|&ty| (last_segment(ty.name()), has_fixed_name(ty))).collect_vec();
        let segment = |name: &str| match types.binary_search_by_key(&name, |ty| ty.name()) {
            Ok(position) => segments[position].clone(),
            Err(_) => (last_segment(name), true),
        };
        types.iter().map(|&member| Self::new(member, segment)).collect()
    }

    fn new(member: Member<'a>, segment: impl Fn(&str) -> (String, bool)) -> Self {
        let name = member.name();
        let ends = name.match_indices('/').map(|(end, _)| end).chain([name.len()]);
        let is_union = matches!(member.inputs().shape(), Shape::Union(_));
        let variants = if is_union { member.inputs().variants() } else { Vec::new() };
        let segments = ends.map(|end| segment(&name[..end])).collect_vec();
        Self {
            member,
            provider: Searchable::new(member.namespace().to_ascii_lowercase()),
            path: Searchable::new(segments.iter().flat_map(|(segment, _)| ["/", segment]).collect()),
            segments,
            labels: variants.iter().map(|variant| stem(&variant.label())).collect(),
        }
    }
}

pub(super) fn last_segment(name: &str) -> String {
    stem(name.rsplit('/').next().unwrap_or_default())
}

fn has_fixed_name(member: Member) -> bool {
    let mut names = member.inputs().objects().into_iter().filter_map(|object| object.property("name"));
    names.any(|name| name.constant().is_some() || !name.ty().enums().is_empty())
}

/// How well a type fits a resource. Each signal runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TypeFit {
    name: f32,
    parameters: f32,
    properties: f32,
    pub versions: f32,
    has_default_version: f32,
    is_writable: f32,
    provider: f32,
}

impl TypeFit {
    /// The signals that need no shapes.
    pub fn of_names(resource: &ResourceProfile, candidate: &TypeProfile, provider: f32) -> Self {
        let by_alias = resource.other_names.iter().map(|name| 0.9 * name_fit(name, candidate));
        let as_child = resource.parent.iter().filter(|(parent, _)| candidate.member.name().starts_with(parent));
        let as_child = as_child.map(|(_, rest)| name_fit(rest, candidate));
        let name = by_alias.chain(as_child).fold(name_fit(&resource.name, candidate), f32::max);
        Self { name, parameters: parameter_fit(&resource.parameters, candidate), provider, ..Self::default() }
    }

    pub fn with_shapes(mut self, resource: &ResourceProfile, candidate: &TypeProfile) -> Self {
        let (member, versions) = (candidate.member, candidate.member.api_versions());
        let variants = member.outputs().objects().into_iter().filter(|_| !candidate.labels.is_empty());
        let by_variant = variants.map(|variant| overlap(&resource.properties, &names_in([variant])));
        self.properties = by_variant.fold(overlap(&resource.properties, &property_names(member)), f32::max);
        let is_known = |version: &&ApiVersion| versions.binary_search(version).is_ok();
        self.versions =
            resource.versions.iter().filter(is_known).count() as f32 / resource.versions.len().max(1) as f32;
        self.has_default_version = f32::from(resource.member.api_version().iter().any(|version| is_known(&version)));
        self.is_writable = f32::from(!member.extras().is_read_only());
        self
    }

    pub fn score(&self) -> f32 {
        let weighted = [
            (3.0, self.parameters),
            (2.5, self.name),
            (2.5, self.properties),
            (1.0, self.provider),
            (1.0, self.versions),
            (0.75, self.has_default_version),
            (0.75, self.is_writable),
        ];
        weighted.iter().map(|(weight, signal)| weight * signal).sum::<f32>()
            / weighted.iter().map(|(weight, _)| weight).sum::<f32>()
    }

    /// Whether a candidate with a lower score could be the right one after all.
    pub fn is_doubted_by(&self, lower: &Self) -> bool {
        let leads @ [name, parameters, _] =
            [self.name - lower.name, self.parameters - lower.parameters, self.versions - lower.versions];
        // Siblings share one body, so a small lead counts if it is in these and none speaks against it.
        let is_plain = leads.iter().all(|lead| *lead > -0.03) && leads.iter().sum::<f32>() > 0.07;
        // `ProductApi` has the body of `service/apis`, and the URL of `service/products/apis`.
        let has_worse_url = lower.name >= 0.9 && name.max(parameters) < -0.1 && lower.versions >= self.versions;
        has_worse_url || (self.score() - lower.score() < 0.02 && !is_plain)
    }

    /// Whether it holds up by itself. Where the true type is missing from the catalog, its parent
    /// or a type of the same name in another provider is the best of the rest, and fails here.
    pub fn is_convincing(&self) -> bool {
        let has_same_body = self.properties >= if self.parameters < 0.5 { 0.6 } else { 0.25 };
        let is_own_provider = self.provider > 0.5 || (self.versions >= 0.5 && self.properties >= 0.6);
        let shares_a_version = self.versions > 0.0 || self.name.min(self.properties) >= 0.85;
        self.score() >= 0.6 && is_own_provider && shares_a_version && (has_same_body || self.name >= 0.9)
    }
}

/// A resource is named after its last segment or its variant, and often after its parents too.
fn name_fit(name: &Stems, candidate: &TypeProfile) -> f32 {
    let strays = name.0.iter().filter(|word| !candidate.path.contains(word));
    let strays: SmallVec<[_; 8]> = strays.map(|word| (word, candidate.provider.contains(word))).collect();
    let share_without = |count: usize| (name.0.len() - count) as f32 / name.0.len().max(1) as f32;
    let fit = |last: &str, is_label: bool| {
        let strays = strays.iter().filter(|(word, _)| !(is_label && last.contains(*word)));
        let [missing, missing_in_provider] =
            strays.fold([0, 0], |[all, others], (_, is_provider)| [all + 1, others + usize::from(!is_provider)]);
        let explained = share_without(missing).midpoint(share_without(missing_in_provider));
        // Most candidates have none of the words.
        let has_a_word = missing < name.0.len();
        let [share, ends] = if has_a_word { [name.share_of(last), f32::from(name.ends(last))] } else { [0.0; 2] };
        0.45 * share + 0.4 * explained + 0.15 * ends
    };
    let last = candidate.segments.last().map_or("", |(segment, _)| segment);
    candidate.labels.iter().map(|label| 0.95 * fit(label, true)).fold(fit(last, false), f32::max)
}

/// Pairs parameters with segments, the most alike first. Whatever is left over counts against:
/// `accountName` and `shareName` fill `storageAccounts/fileServices/shares` but for its fixed middle
/// segment, which costs little, and leave one parameter over for `storageAccounts`, which costs much.
fn parameter_fit(parameters: &[Stems], candidate: &TypeProfile) -> f32 {
    let mut pairs = Vec::new();
    for (parameter, words) in parameters.iter().enumerate() {
        for (position, (segment, is_fixed)) in candidate.segments.iter().enumerate() {
            let likeness = if words.is_empty() { 0.3 } else { words.likeness(segment) };
            let fit = PLACE_ALONE + (1.0 - PLACE_ALONE) * likeness - if *is_fixed { 0.01 } else { 0.0 };
            pairs.push((fit, parameter, position));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut chosen: Vec<(f32, usize, usize)> = Vec::new();
    for pair in pairs {
        if chosen.iter().all(|other| other.1 != pair.1 && other.2 != pair.2) {
            chosen.push(pair);
        }
    }
    let unfilled =
        candidate.segments.iter().enumerate().filter(|(position, _)| chosen.iter().all(|pair| pair.2 != *position));
    let unfilled: f32 = unfilled.map(|(_, (_, is_fixed))| if *is_fixed { 0.15 } else { 1.0 }).sum();
    (chosen.iter().map(|(fit, ..)| fit).sum::<f32>() + 0.5) / (parameters.len() as f32 + unfilled + 0.5)
}

/// Of a member's inputs and outputs together. See [`names_in`].
pub(super) fn property_names(member: Member<'_>) -> Vec<&str> {
    names_in(member.inputs().objects().into_iter().chain(member.outputs().objects()))
}

/// The names in one graph's flattened objects, sorted and each once, less those that tell nothing apart.
pub(super) fn names_in<'a>(objects: impl IntoIterator<Item = Object<'a>>) -> Vec<&'a str> {
    // The hundred variants of a body repeat most of their names.
    let mut named = objects.into_iter().flat_map(Object::flattened).map(|own| (own.name_index(), own)).collect_vec();
    named.sort_unstable_by_key(|&(name, _)| name);
    named.dedup_by_key(|&mut (name, _)| name);
    let mut names = named.into_iter().map(|(_, property)| property.name()).collect_vec();
    names.retain(|name| !COMMON.contains(name) && *name != ENVELOPE);
    // Pulumi lowers a name's first letter.
    names.sort_unstable_by(|a, b| compare_caseless(a, b));
    names
}

/// Of two sorted lists. The catalog's default version is often the newer, so what it adds counts less.
pub(super) fn overlap(ours: &[&str], theirs: &[&str]) -> f32 {
    let shared =
        ours.iter().merge_join_by(theirs, |a, b| compare_caseless(a, b)).filter(EitherOrBoth::is_both).count() as f32;
    let share = |of: &[&str]| (shared + 0.25) / (of.len() as f32 + 0.5);
    0.65 * share(ours) + 0.35 * share(theirs)
}
