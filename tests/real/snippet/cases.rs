//! Which snippets are checked.

use std::collections::HashSet;
use std::collections::VecDeque;

use azx::schema::join_path;
use azx::schema::{Kind, Member, Object, TypeKey};
use azx::snippet::Selection;
use azx::store::Release;
use itertools::Itertools;

use super::starters::Start;

const SEED: u64 = 5;
/// They hold the unions, keywords, assets, nested collections and colliding names.
const HARD_NAMESPACES: [&str; 6] = ["cdn", "costmanagement", "iotcentral", "resources", "storage", "streamanalytics"];
const SEEDED_NAMESPACES: usize = 8;
/// Too large for a sample, in any language.
const HUGE_NAMESPACES: [&str; 4] = ["awsconnector", "datafactory", "machinelearningservices", "network"];
/// Text that must come through every language's quoting unchanged.
pub const AWKWARD_TEXT: &str = "a \"b\" 'c' \\d\\u000a ${e} $${f} %{g} $h {i}\n\t\u{1b}[0m \u{202e}é😀 #j // k";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    Required,
    All,
    /// One object with all its own properties. Together these name every input type and enum value.
    EachType,
    AwkwardText,
    /// One starter, with placeholders for what it needs.
    Starter,
    WithNeeds,
    /// Several starters, with what they need.
    Several,
    /// Every input of a type of the catalog, as `resources:Resource`.
    Generic,
    /// Every input, worked out from the catalog as if Pulumi's shape of the version were not held.
    Rederived,
    /// An ARM template, converted.
    Converted,
}

#[derive(Clone)]
pub struct Case<'a> {
    pub member: Member<'a>,
    pub mode: Mode,
    pub selection: Selection,
    /// If there are any, the snippet is written from these instead of the selection.
    pub starts: Vec<Start<'a>>,
    /// The JSON of a converted one.
    pub template: &'a str,
}

impl<'a> Case<'a> {
    pub fn new(member: Member<'a>, mode: Mode, selection: Selection) -> Self {
        Self { member, mode, selection, starts: Vec::new(), template: "" }
    }
}

fn extent() -> String {
    std::env::var("AZX_SNIPPETS").unwrap_or_default()
}

pub fn is_whole() -> bool {
    ["members", "all"].contains(&&*extent())
}

pub fn namespaces(release: &Release) -> Vec<&str> {
    let mut all = release.namespaces().unwrap();
    if is_whole() {
        return all;
    }
    all.retain(|namespace| !HUGE_NAMESPACES.contains(namespace));
    fastrand::Rng::with_seed(SEED).shuffle(&mut all);
    let (hard, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|namespace| HARD_NAMESPACES.contains(namespace));
    hard.into_iter().chain(others.into_iter().take(SEEDED_NAMESPACES)).sorted().collect()
}

/// The default-version members and, of each resource's explicit versions, the oldest.
pub fn members(release: &Release) -> Vec<Member<'_>> {
    let of = |namespace| {
        let explicit = release.explicit_members(namespace).unwrap().into_iter();
        let oldest = explicit.filter(|member| member.kind() == Kind::Resource).unique_by(|member| member.name());
        release.members(namespace).unwrap().into_iter().chain(oldest).collect_vec()
    };
    namespaces(release).into_iter().flat_map(of).collect()
}

/// At most `limit` of them, unless whole releases are asked for.
pub fn sample<T>(mut items: Vec<T>, limit: usize) -> Vec<T> {
    if !is_whole() {
        fastrand::Rng::with_seed(SEED).shuffle(&mut items);
        items.truncate(limit);
    }
    items
}

pub fn of<'a>(members: &[Member<'a>]) -> Vec<Case<'a>> {
    let (mut cases, mut seen) = (Vec::new(), HashSet::new());
    for &member in members {
        let mut add = |mode, selection| cases.push(Case::new(member, mode, selection));
        add(Mode::Required, Selection::default());
        add(Mode::All, Selection::all());
        if extent() != "members" {
            each_type(member, &mut seen).into_iter().for_each(|selection| add(Mode::EachType, selection));
        }
    }
    let with_tags = members
        .iter()
        .filter(|member| member.inputs().find("tags").iter().any(|it| it.ty().to_string() == "map<string>"));
    cases.extend(with_tags.take(3).map(|&member| {
        let mut selection = Selection::default();
        selection.choose_value("tags", AWKWARD_TEXT);
        Case::new(member, Mode::AwkwardText, selection)
    }));
    cases
}

/// `seen` holds the types of each module that earlier members have covered.
fn each_type(member: Member, seen: &mut HashSet<(String, TypeKey)>) -> Vec<Selection> {
    let module = member.token().module();
    let mut selections = Vec::new();
    let mut pending = VecDeque::from([(member.inputs(), String::new(), Selection::default())]);
    while let Some((ty, path, outer)) = pending.pop_front() {
        for variant in ty.variants() {
            if !seen.insert((module.clone(), variant.object.ty().key())) {
                continue;
            }
            let mut selection = outer.clone();
            selection.choose_variant(&path, &variant.label());
            let properties = variant.object.properties();
            pending.extend(properties.map(|it| (it.ty(), join_path(&path, it.name()), selection.clone())));
            let is_new = |key| seen.insert((module.clone(), key));
            selections.extend(each_value(variant.object, &path, selection, is_new));
        }
    }
    selections
}

fn each_value(
    object: Object,
    path: &str,
    mut selection: Selection,
    mut is_new: impl FnMut(TypeKey) -> bool,
) -> Vec<Selection> {
    let mut enums = Vec::new();
    for property in object.properties() {
        let (path, values) = (join_path(path, property.name()), property.ty().enum_values());
        selection.tick(&path);
        if !values.is_empty() && is_new(property.ty().key()) {
            enums.push((path, values));
        }
    }
    // "All" has covered a member's own inputs.
    let longest = enums.iter().map(|(_, values)| values.len()).max().unwrap_or(usize::from(!path.is_empty()));
    let nth = |position: usize| {
        let mut selection = selection.clone();
        for (path, values) in &enums {
            selection.choose_value(path, &values[position % values.len()].value().to_string());
        }
        selection
    };
    (0..longest).map(nth).collect()
}
