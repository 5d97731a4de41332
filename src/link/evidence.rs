//! How well a type of the catalog fits a resource.

use itertools::{EitherOrBoth, Itertools};

use super::property_names;
use super::words::{Words, stem};
use crate::schema::{ApiVersion, Member, Object, Property};

/// Properties that nearly everything has, and so tell nothing apart.
const COMMON: [&str; 8] = ["azureApiVersion", "eTag", "etag", "id", "name", "provisioningState", "systemData", "type"];
/// Path parameters that stand before the provider in a resource ID.
const SCOPES: [&str; 9] = [
    "managementGroupId",
    "managementGroupName",
    "resourceGroup",
    "resourceGroupName",
    "resourceId",
    "resourceUri",
    "scope",
    "scopeId",
    "subscriptionId",
];
/// What a parameter earns for standing where a segment needs one, whatever its name.
const PLACE_ALONE: f32 = 0.45;

/// What is known of a Pulumi resource.
pub(super) struct Subject<'a> {
    member: Member<'a>,
    name: Words,
    other_names: Vec<Words>,
    /// The parameters of its URL, if it has a function that reads it.
    parameters: Option<Vec<Words>>,
    properties: Vec<&'a str>,
    versions: Vec<ApiVersion>,
}

impl<'a> Subject<'a> {
    pub fn new(member: Member<'a>, getter: Option<Member<'a>>) -> Self {
        let arguments = getter.map(|getter| getter.inputs().objects().into_iter().flat_map(Object::properties));
        let in_url = |argument: &Property| !member.inputs().find(argument.name()).is_empty() && argument.is_required();
        let parameters = arguments.map(|arguments| arguments.filter(in_url).map(Property::name).collect_vec());
        let is_body =
            |name: &&str| !parameters.iter().flatten().contains(name) || !member.outputs().find(name).is_empty();
        let properties = property_names(member).into_iter().filter(is_body).collect();
        let words = |name: &str| Words::of(name).without_last(&["name", "id"]);
        Self {
            member,
            name: Words::of(member.name()),
            other_names: member.other_names().map(|(_, name)| name).unique().map(Words::of).collect(),
            parameters: parameters
                .map(|names| names.into_iter().filter(|it| !SCOPES.contains(it)).map(words).collect()),
            properties,
            versions: member.api_versions(),
        }
    }

    pub fn is_named_like(&self, last_segment: &str) -> bool {
        self.name.ends(last_segment) && self.name.share_of(last_segment) > 0.99
    }
}

/// A type of the catalog, at its default version.
pub(super) struct Candidate<'a> {
    pub member: Member<'a>,
    provider: String,
    /// Stemmed, each with whether its name is fixed, so that a URL may have no parameter for it.
    segments: Vec<(String, bool)>,
}

impl<'a> Candidate<'a> {
    /// `types` are all of its provider's, by name.
    pub fn new(member: Member<'a>, types: &[Member]) -> Self {
        let name = member.name();
        let ends = name.match_indices('/').map(|(end, _)| end).chain([name.len()]);
        let segment = |end: usize| {
            let owner = types.binary_search_by_key(&&name[..end], |it| it.name()).ok().map(|position| types[position]);
            (stem(name[..end].rsplit('/').next().unwrap_or_default()), owner.is_none_or(has_fixed_name))
        };
        Self { member, provider: member.namespace().to_ascii_lowercase(), segments: ends.map(segment).collect() }
    }

    fn last_segment(&self) -> &str {
        self.segments.last().map_or("", |(segment, _)| segment)
    }
}

fn has_fixed_name(member: Member) -> bool {
    member.inputs().find("name").iter().any(|name| name.constant().is_some() || !name.ty().enums().is_empty())
}

/// Each signal runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    pub name: f32,
    pub parameters: f32,
    pub properties: f32,
    pub versions: f32,
    pub has_default_version: f32,
    pub is_writable: f32,
    pub provider: f32,
}

impl Evidence {
    /// The signals that need no shapes.
    pub(super) fn of_names(subject: &Subject, candidate: &Candidate, provider: f32) -> Self {
        let by_alias = subject.other_names.iter().map(|name| 0.9 * name_fit(name, candidate));
        let name = by_alias.fold(name_fit(&subject.name, candidate), f32::max);
        let parameters =
            subject.parameters.as_ref().map_or(name * 0.8, |parameters| parameter_fit(parameters, candidate));
        Self { name, parameters, provider, ..Self::default() }
    }

    pub(super) fn with_shapes(mut self, subject: &Subject, candidate: &Candidate) -> Self {
        let (member, versions) = (candidate.member, candidate.member.api_versions());
        let whole = overlap(&subject.properties, &property_names(member));
        let variants = member.outputs().variants();
        let variants = variants.iter().filter(|_| variants.len() > 1);
        self.properties =
            variants.clone().map(|it| overlap(&subject.properties, &names_in([it.object]))).fold(whole, f32::max);
        for variant in variants {
            let label = stem(&variant.label());
            let texts = candidate.segments.iter().map(|(segment, _)| &**segment).chain([&*label, &*candidate.provider]);
            self.name = self.name.max(0.9 * subject.name.share_of(&label).midpoint(subject.name.share_in(texts)));
        }
        let is_known = |version: &ApiVersion| versions.binary_search(version).is_ok();
        self.versions =
            subject.versions.iter().filter(|it| is_known(it)).count() as f32 / subject.versions.len().max(1) as f32;
        self.has_default_version = f32::from(subject.member.api_version().as_ref().is_some_and(is_known));
        self.is_writable = f32::from(member.extras().writable_scopes != Some(0));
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
            (0.5, self.is_writable),
        ];
        weighted.iter().map(|(weight, signal)| weight * signal).sum::<f32>()
            / weighted.iter().map(|it| it.0).sum::<f32>()
    }
}

/// A resource is named after its last segment, and often after its parents too.
fn name_fit(name: &Words, candidate: &Candidate) -> f32 {
    let texts = candidate.segments.iter().map(|(segment, _)| &**segment).chain([&*candidate.provider]);
    let last = candidate.last_segment();
    0.45 * name.share_of(last) + 0.4 * name.share_in(texts) + 0.15 * f32::from(name.ends(last))
}

/// Pairs parameters with segments, the most alike first. Whatever is left over counts against.
fn parameter_fit(parameters: &[Words], candidate: &Candidate) -> f32 {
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
        candidate.segments.iter().enumerate().filter(|(position, _)| chosen.iter().all(|it| it.2 != *position));
    let unfilled: f32 = unfilled.map(|(_, (_, is_fixed))| if *is_fixed { 0.1 } else { 1.0 }).sum();
    (chosen.iter().map(|it| it.0).sum::<f32>() + 0.5) / (parameters.len() as f32 + unfilled + 0.5)
}

/// Sorted, each once, with the properties of a bag in its place.
pub(super) fn names_in<'a>(objects: impl IntoIterator<Item = Object<'a>>) -> Vec<&'a str> {
    let mut names = Vec::new();
    for property in objects.into_iter().flat_map(Object::properties) {
        match property.name() {
            "properties" => {
                names.extend(property.ty().objects().into_iter().flat_map(Object::properties).map(Property::name))
            }
            name => names.push(name),
        }
    }
    names.retain(|name| !COMMON.contains(name));
    names.sort_unstable();
    names.dedup();
    names
}

/// Of two sorted lists. The catalog's default version is often the newer, so what it adds counts less.
pub(super) fn overlap(ours: &[&str], theirs: &[&str]) -> f32 {
    let shared = ours.iter().merge_join_by(theirs, |a, b| a.cmp(b)).filter(EitherOrBoth::is_both).count() as f32;
    let share = |of: &[&str]| (shared + 0.25) / (of.len() as f32 + 0.5);
    0.65 * share(ours) + 0.35 * share(theirs)
}
