//! The order in which text and Markdown tell a diff.

use std::borrow::Cow;

use itertools::Itertools;

use super::wording::{Spans, list};
use crate::diff::{Change, ChangeKind, Detail, Diff, Effect, Entry, Fate, ModuleDiff, NamespaceDiff, Rule};
use crate::render::Span;
use crate::render::layout::count;
use crate::sdk::words::resource_read_by;

/// Whether each member lists the API versions that it newly offers.
#[derive(Clone, Copy, PartialEq)]
pub enum Offers {
    Listed,
    /// A line for each namespace instead.
    Folded,
}

impl Offers {
    /// Folded, unless so few members have any that their lines crowd out nothing.
    pub fn suiting(diff: &Diff) -> Self {
        const MOST_LISTED: usize = 10;
        let mut offering = diff.entries().filter(|entry| entry.changes.iter().any(is_offer));
        if offering.nth(MOST_LISTED).is_some() { Self::Folded } else { Self::Listed }
    }

    fn hides(self, change: &Change) -> bool {
        self == Self::Folded && is_offer(change)
    }
}

pub const OFFERS_TITLE: &str = "Newly offered API versions";

fn is_offer(change: &Change) -> bool {
    change.rule == Rule::ApiVersionAdded
}

/// Each namespace whose offers are folded, with `2025-05-01, for 12 resources and 14 functions`.
pub fn folded_offers<'d>(diff: &'d Diff, offers: Offers) -> Vec<(&'d str, Spans)> {
    let line = |namespace: &'d NamespaceDiff| {
        let hidden = |entry: &'d Entry| entry.changes.iter().filter(move |change| offers.hides(change));
        let versions = namespace.entries.iter().flat_map(hidden).flat_map(|change| &change.new).sorted().dedup();
        let versions = versions.collect_vec();
        let offering = namespace.entries.iter().filter(|entry| hidden(entry).next().is_some());
        let kinds = offering.map(Entry::kind).sorted().dedup_with_count();
        let members = kinds.map(|(number, kind)| count(number, &kind.to_string())).join(" and ");
        let words = [list(versions.iter(), usize::MAX), vec![Span::faint(format!(", for {members}"))]].concat();
        (!versions.is_empty()).then_some((namespace.name.as_str(), words))
    };
    diff.namespaces.iter().sorted_by_key(|namespace| &namespace.name).filter_map(line).collect()
}

pub struct Section<'d, 'a> {
    pub title: &'static str,
    pub is_breaking: bool,
    pub entries: Vec<&'d Entry<'a>>,
    pub modules: Vec<(&'d NamespaceDiff<'a>, &'d ModuleDiff<'a>)>,
}

/// Those that are not empty. A member's changes all stay together, in its first section.
pub fn sections<'d, 'a>(diff: &'d Diff<'a>, offers: Offers) -> Vec<Section<'d, 'a>> {
    const OTHER: usize = 2;
    let place = |entry: &Entry| match entry.fate() {
        _ if entry.breaks_shape() => 0,
        _ if entry.is_breaking() => 1,
        Fate::Kept => 3,
        _ => OTHER,
    };
    let titles = [
        ("Breaking changes", true),
        ("Breaking only for code that names an input's type or constant", true),
        ("Other changes", false),
        ("Only type names or the API versions on offer", false),
    ];
    let mut sections =
        titles.map(|(title, is_breaking)| Section { title, is_breaking, entries: Vec::new(), modules: Vec::new() });
    let is_empty = |section: &Section| section.entries.is_empty() && section.modules.is_empty();
    for namespace in diff.namespaces.iter().sorted_by_key(|namespace| &namespace.name) {
        for entry in namespace.entries.iter().filter(|entry| !entry.changes.iter().all(|change| offers.hides(change))) {
            sections[place(entry)].entries.push(entry);
        }
        for module in &namespace.modules {
            sections[module.entries.iter().map(place).min().unwrap_or(OTHER)].modules.push((namespace, &**module));
        }
    }
    if sections[..OTHER].iter().all(is_empty) {
        sections[OTHER].title = "Changes";
    }
    sections.into_iter().filter(|section| !is_empty(section)).collect()
}

/// The changes that get a line each: breaking ones first, and renamed types apart at the end.
/// An enum's added values share a line, as do its removed ones.
pub fn listed<'d>(entry: &'d Entry) -> Vec<Cow<'d, Change>> {
    let has_line = |change: &&Change| match change.side {
        Some(_) => !entry.echoes_resource,
        None => change.rule == Rule::DescriptionChanged,
    };
    let mut changes: Vec<_> = entry.changes.iter().filter(has_line).collect();
    changes.sort_by_key(|change| (!change.breaking, change.effect() == Effect::Informational));
    let share_a_line = |a: &&Change, b: &&Change| {
        matches!(a.kind, ChangeKind::EnumValueAdded | ChangeKind::EnumValueRemoved)
            && (a.rule, a.side, &a.path, &a.variants, a.other_places)
                == (b.rule, b.side, &b.path, &b.variants, b.other_places)
    };
    let join = |run: &[&'d Change]| match run {
        &[only] => Cow::Borrowed(only),
        _ => {
            let values = run.iter().flat_map(|change| change.old.iter().chain(&change.new)).cloned().collect();
            Cow::Owned(Change { values, ..run[0].clone() })
        }
    };
    changes.chunk_by(share_a_line).map(join).collect()
}

/// The lines that stand for several changes each.
pub fn remarks(entry: &Entry, offers: Offers) -> Vec<Spans> {
    let mut lines = Vec::new();
    if entry.echoes_resource {
        let resource = resource_read_by(&entry.token.name).unwrap_or(&entry.token.name);
        lines.push(vec![Span::faint(format!("its result changes as the outputs of {resource} do"))]);
    }
    for (rule, lead) in [(Rule::ApiVersionAdded, "now offers "), (Rule::ApiVersionRemoved, "no longer offers ")] {
        let changes = entry.changes.iter().filter(|change| change.rule == rule && !offers.hides(change));
        let versions: Vec<&Detail> = changes.flat_map(|change| change.old.iter().chain(&change.new)).collect();
        if !versions.is_empty() {
            lines.push([vec![Span::raw(lead)], list(versions.into_iter(), usize::MAX)].concat());
        }
    }
    lines
}
