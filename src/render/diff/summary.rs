//! Counts, and the one-line titles of namespaces, members and modules.

use itertools::Itertools;

use super::wording::{Spans, alarm, mark, phrase};
use crate::arm::Dialect;
use crate::diff::{Counts, Diff, Effect, Entry, Fate, ModuleDiff, NamespaceDiff, Rule};
use crate::render::layout::{count, thousands};
use crate::render::{Line, Span, style};
use crate::schema::Kind;

/// `2 breaking, 14 added, 2 removed, 5 changed`, without the zeros.
fn counts_in_words(counts: Counts) -> Spans {
    let parts = [
        (counts.breaking + counts.breaking_names, "breaking", style::BREAKING),
        (counts.added, "added", style::ADDED),
        (counts.removed, "removed", style::REMOVED),
        (counts.changed, "changed", style::CHANGED),
    ];
    let spans = parts.into_iter().filter(|&(number, ..)| number > 0);
    let spans = spans.map(|(number, what, roles)| Span::styled(format!("{} {what}", thousands(number)), roles));
    Itertools::intersperse(spans, Span::faint(", ")).collect()
}

fn enumerate<const N: usize>(parts: [(usize, &str); N]) -> String {
    parts.iter().filter(|part| part.0 > 0).map(|(number, what)| format!("{} {what}", thousands(*number))).join(", ")
}

fn count_changes<'d>(entries: impl IntoIterator<Item = &'d Entry<'d>>) -> Counts {
    Counts::of(entries.into_iter().flat_map(|entry| entry.changes.iter()))
}

/// A member whose move is open has several entries, but counts once.
fn count_members<'d>(entries: impl IntoIterator<Item = &'d Entry<'d>>, kind: Kind, fate: Fate) -> usize {
    let members = entries.into_iter().filter(|entry| entry.fate() == fate && entry.kind() == kind);
    if fate == Fate::Moved { members.unique_by(|entry| &entry.token).count() } else { members.count() }
}

/// `3 added, 1 moved`
fn tally<'d>(entries: impl Iterator<Item = &'d Entry<'d>> + Clone, kind: Kind) -> String {
    let fates =
        [(Fate::Added, "added"), (Fate::Removed, "removed"), (Fate::Moved, "moved"), (Fate::Changed, "changed")];
    enumerate(fates.map(|(fate, verb)| (count_members(entries.clone(), kind, fate), verb)))
}

/// The first sentence of a summary, and whether it warns.
pub(super) fn verdict(diff: &Diff) -> (String, bool) {
    let counts = count_changes(diff.entries());
    let explicit = count_changes(diff.explicit_entries());
    let total = count(counts.total(), "change");
    let names = counts.breaking_names + explicit.breaking_names;
    let mut verdict = match (counts.total(), counts.breaking) {
        (_, 0) if diff.is_breaking_only && names > 0 => "No breaking changes of shape".to_owned(),
        (0, _) if diff.is_breaking_only && explicit.total() == 0 => "No breaking changes".to_owned(),
        (_, breaking) if diff.is_breaking_only => count(breaking, "breaking change"),
        (0, _) if explicit.total() == 0 => "No changes".to_owned(),
        (0, _) => "No changes to default API versions".to_owned(),
        _ if diff.dialect == Dialect::Arm => total,
        (_, 0) if names > 0 => format!("{total}, no breaking change of shape"),
        (_, 0) => format!("{total}, none breaking"),
        (_, breaking) => format!("{total}, {} breaking", thousands(breaking)),
    };
    if explicit.total() > 0 {
        let (total, breaking) = (thousands(explicit.total()), thousands(explicit.breaking));
        verdict += &format!("; {total} in explicit-version modules, {breaking} breaking");
    }
    let mut verdict = verdict + ".";
    if names > 0 {
        verdict += &format!(" {} of input types or constants can break code too.", count(names, "rename"));
    }
    (verdict, counts.breaking + explicit.breaking + names > 0)
}

/// Each kind of thing that changed, with its numbers.
pub(super) fn breakdown(diff: &Diff) -> Vec<(&'static str, String)> {
    let within = diff.entries().flat_map(|entry| entry.changes.iter()).filter(|change| change.side.is_some());
    let Counts { added, removed, changed, informational, .. } = Counts::of(within);
    let members = |kind| if diff.entries().nth(1).is_some() { tally(diff.entries(), kind) } else { String::new() };
    let rows = [
        ("Resources", members(Kind::Resource)),
        ("Functions", members(Kind::Function)),
        ("Properties and values", enumerate([(added, "added"), (removed, "removed"), (changed, "changed")])),
        ("Types", enumerate([(informational, "renamed")])),
        ("Explicit-version resources", tally(diff.explicit_entries(), Kind::Resource)),
        ("Explicit-version functions", tally(diff.explicit_entries(), Kind::Function)),
    ];
    rows.into_iter().filter(|(_, numbers)| !numbers.is_empty()).collect()
}

/// The verdict, then a line for each kind of thing that changed.
pub fn summary(diff: &Diff) -> Vec<Line> {
    let (verdict, warns) = verdict(diff);
    let verdict = Span::styled(verdict, if warns { style::BREAKING } else { style::PLAIN });
    let rows = breakdown(diff);
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let rows =
        rows.into_iter().map(|(label, numbers)| vec![Span::faint(format!("  {label:width$}  ")), Span::raw(numbers)]);
    [vec![verdict]].into_iter().chain(rows).map(Line::from).collect()
}

pub(super) fn effect_of(fate: Fate) -> Effect {
    match fate {
        Fate::Added => Effect::Added,
        Fate::Removed => Effect::Removed,
        Fate::Moved | Fate::Changed => Effect::Changed,
        Fate::Kept => Effect::Informational,
    }
}

/// What follows a member's token in its title: its fate and its API version.
pub(super) fn entry_remarks(entry: &Entry) -> Spans {
    let mut remarks: Vec<Spans> = Vec::new();
    match (entry.fate(), &entry.to) {
        (Fate::Added | Fate::Removed, _) => remarks.push(entry.changes.iter().take(1).flat_map(phrase).collect()),
        (_, Some(to)) => remarks.push(vec![Span::raw("moved to "), Span::styled(to.short(), style::TYPE)]),
        _ => {}
    }
    let changes =
        entry.changes.iter().filter(|change| matches!(change.rule, Rule::ApiVersionChanged | Rule::MayBeAnother));
    remarks.extend(changes.map(phrase));
    remarks.join(&Span::raw(", "))
}

/// `! ~ web:WebApp  API version 2024-04-01 → 2024-11-01`
pub fn entry_title(entry: &Entry) -> Line {
    let name = Span::styled(entry.token.short(), style::STRONG);
    let lead = [alarm(entry.is_breaking()), mark(effect_of(entry.fate())), name, Span::raw("  ")];
    lead.into_iter().chain(entry_remarks(entry)).collect()
}

/// `4 resources removed, 5 functions removed`
pub(super) fn module_remarks(module: &ModuleDiff) -> (Effect, String) {
    let mut parts = Vec::new();
    for (fate, verb) in [
        (Fate::Removed, "removed"),
        (Fate::Changed, "changed"),
        (Fate::Added, "added"),
        (Fate::Kept, "with renamed types"),
    ] {
        let numbers = [Kind::Resource, Kind::Function].into_iter().filter_map(|kind| {
            let number = count_members(&module.entries, kind, fate);
            (number > 0).then(|| count(number, &kind.to_string()))
        });
        let numbers = numbers.collect_vec();
        parts.extend((!numbers.is_empty()).then(|| (effect_of(fate), format!("{} {verb}", numbers.join(" and ")))));
    }
    let effect = if let [(only, _)] = parts[..] { only } else { Effect::Changed };
    (effect, parts.into_iter().map(|(_, text)| text).join(", "))
}

pub(super) fn module_name(namespace: &NamespaceDiff, module: &ModuleDiff) -> String {
    format!("{}/{}", namespace.name, module.version.module())
}

/// The one line that an explicit-version module folds to.
pub fn module_title(namespace: &NamespaceDiff, module: &ModuleDiff) -> Line {
    let (effect, remarks) = module_remarks(module);
    let name = Span::styled(module_name(namespace, module), style::STRONG);
    let is_breaking = module.entries.iter().any(Entry::is_breaking);
    vec![alarm(is_breaking), mark(effect), name, Span::raw(format!("  {remarks}"))].into()
}

/// The name, padded to `name_width`, with its counts.
pub fn namespace_title(namespace: &NamespaceDiff, name_width: usize) -> Line {
    let totals = count_changes(&namespace.entries);
    let mut parts = vec![vec![Span::raw(format!("{:name_width$}", namespace.name))]];
    match counts_in_words(totals) {
        numbers if !numbers.is_empty() => parts.push(numbers),
        _ if totals.informational > 0 => parts.push(vec![Span::faint("type names or API versions only")]),
        _ => {}
    }
    if !namespace.modules.is_empty() {
        parts.push(vec![Span::faint(count(namespace.modules.len(), "explicit version"))]);
    }
    Line::from(parts.join(&Span::raw("  "))).after(alarm(totals.breaking + totals.breaking_names > 0))
}
