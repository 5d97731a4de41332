//! A change in words.

use itertools::Itertools;
use similar::ChangeTag;

use super::words;
use crate::diff::{Change, ChangeKind, Detail, Effect, Rule};
use crate::render::layout::count;
use crate::render::{Roles, Span, style};
use crate::schema::Side;

pub(super) type Spans = Vec<Span<'static>>;

/// Longer lists of values or variants end with a count.
const MAX_LISTED: usize = 6;

pub fn sign(effect: Effect) -> (char, Roles) {
    match effect {
        Effect::Added => ('+', style::ADDED),
        Effect::Removed => ('-', style::REMOVED),
        Effect::Changed => ('~', style::CHANGED),
        Effect::Informational => ('·', style::FAINT),
    }
}

pub fn mark(effect: Effect) -> Span<'static> {
    let (sign, roles) = sign(effect);
    Span::styled(format!("{sign} "), roles)
}

pub fn alarm(is_breaking: bool) -> Span<'static> {
    if is_breaking { Span::styled("! ", style::BREAKING) } else { Span::raw("  ") }
}

/// Four columns: `!` if the change breaks, then `+`, `-` or `~`.
pub fn gutter(change: &Change) -> [Span<'static>; 2] {
    [alarm(change.breaking), mark(change.effect())]
}

fn detail(change: &Change, detail: &Option<Detail>) -> Span<'static> {
    use ChangeKind::*;
    match (detail, change.kind) {
        (None, _) => Span::default(),
        (Some(ty), PropertyAdded | PropertyRemoved | TypeChanged | TypeRenamed) => {
            Span::styled(ty.brief().to_owned(), style::TYPE)
        }
        (Some(value), _) => Span::styled(value.to_string(), style::VALUE),
    }
}

pub(super) fn list<T: ToString>(items: impl ExactSizeIterator<Item = T>, limit: usize) -> Spans {
    let more = items.len().saturating_sub(limit);
    let shown = items.take(limit).flat_map(|item| [Span::raw(", "), Span::styled(item.to_string(), style::VALUE)]);
    shown.skip(1).chain((more > 0).then(|| Span::raw(format!(" and {more} more")))).collect()
}

/// What happened, without the side or the path: `removed, was boolean`.
pub fn phrase(change: &Change) -> Vec<Span<'static>> {
    let (old, new, text) = (detail(change, &change.old), detail(change, &change.new), Span::raw);
    // `none` is a value of many enums, so a value that is missing gets other words.
    let replaced = |what: &'static str, gained: &'static str, lost: &'static str| match (&change.old, &change.new) {
        (None, _) => vec![text(gained), new.clone()],
        (_, None) => vec![text(lost), text(" (was "), old.clone(), text(")")],
        _ => vec![text(what), old.clone(), text(" → "), new.clone()],
    };
    let mut spans = match change.rule {
        Rule::ResourceAdded | Rule::FunctionAdded => vec![text("added")],
        Rule::ResourceRemoved | Rule::FunctionRemoved => vec![text("removed")],
        Rule::TypeRemoved | Rule::ModuleRemoved => vec![text("removed")],
        Rule::UndeclaredName | Rule::UnknownInput | Rule::UnknownValue | Rule::UnknownOutput | Rule::UnknownPath => {
            vec![text("unknown")]
        }
        Rule::MissingInput => vec![text("required, and not set")],
        Rule::ResourceMoved | Rule::FunctionMoved | Rule::TypeMoved => vec![text("moved")],
        Rule::ApiVersionChanged => vec![text("API version "), old, text(" → "), new],
        Rule::MayBeAnother => vec![text("may be another Azure resource: compare their resource IDs")],
        Rule::ApiVersionAdded => vec![text("now offers "), new],
        Rule::ApiVersionRemoved => vec![text("no longer offers "), old],
        Rule::PropertyRemoved => vec![text("removed, was "), old],
        Rule::RequiredAdded if change.side == Some(Side::Input) => vec![text("added, required "), new],
        Rule::OptionalAdded | Rule::RequiredAdded => vec![text("added, "), new],
        Rule::NowRequired => vec![text("now required")],
        Rule::NowRequiredWithDefault => vec![text("now required, with a default")],
        Rule::NowOptional => vec![text("now optional")],
        Rule::TypeReplaced | Rule::TypeWidened | Rule::TypeNarrowed | Rule::TypeRestated => {
            [vec![text("type "), old, text(" → "), new], enum_values(change)].concat()
        }
        Rule::TypeRenamed => replaced("type renamed ", "", "no longer has a named type"),
        Rule::EnumConstantRenamed => vec![text("constant renamed "), old, text(" → "), new],
        Rule::EnumValueRemoved => [vec![text("loses ")], the_values(change, old)].concat(),
        Rule::EnumValueRecased => [vec![text("changes the letter case of ")], the_values(change, old)].concat(),
        Rule::EnumValueAdded => [vec![text("gains ")], the_values(change, new)].concat(),
        Rule::VariantRemoved => vec![text("loses the variant "), old],
        Rule::VariantAdded => vec![text("gains the variant "), new],
        Rule::DefaultChanged | Rule::RequiredDefaultRemoved => {
            replaced("default ", "now defaults to ", "no longer has a default")
        }
        Rule::ConstantChanged | Rule::ConstantToggled => replaced("constant ", "now always ", "no longer a constant"),
        Rule::NowReplaces => vec![text("a change now forces a replacement")],
        Rule::NoLongerReplaces => vec![text("a change no longer forces a replacement")],
        Rule::ConstraintChanged => replaced("limits ", "now limited to ", "no longer has limits"),
        Rule::UnknownName => vec![text("no release has such a token")],
        Rule::DescriptionChanged => [description_lead(change), marked_words(change)].concat(),
    };
    if change.effect() == Effect::Removed {
        spans
            .iter_mut()
            .filter(|span| span.roles == style::VALUE)
            .for_each(|span| span.roles = style::VALUE | style::LOST);
    }
    spans.extend(whereabouts(change));
    spans.extend(change.likely_successor.iter().flat_map(|_| [vec![text("; ")], successor(change)].concat()));
    spans
}

/// `probably now network.subnetId (a guess)`
fn successor(change: &Change) -> Spans {
    let Some(path) = &change.likely_successor else { return Vec::new() };
    vec![Span::raw("probably now "), Span::styled(path.to_string(), style::VALUE), Span::faint(" (a guess)")]
}

/// As [`successor`], for a narrow column: the path has a span for each name, so that it wraps at its dots.
pub(super) fn successor_cell(change: &Change) -> Spans {
    let split = |span: Span| {
        span.content.split_inclusive('.').map(|part| Span::styled(part.to_owned(), span.roles)).collect_vec()
    };
    successor(change).into_iter().flat_map(split).collect()
}

/// A line that stands for several values has them all in `values`.
fn the_values(change: &Change, only: Span<'static>) -> Spans {
    match &change.values[..] {
        [] => vec![Span::raw("the value "), only],
        values => [vec![Span::raw("the values ")], list(values.iter(), usize::MAX)].concat(),
    }
}

fn enum_values(change: &Change) -> Spans {
    match &change.values[..] {
        [] => Vec::new(),
        values => [vec![Span::raw(" (")], list(values.iter(), MAX_LISTED), vec![Span::raw(")")]].concat(),
    }
}

pub(super) fn description_lead(change: &Change) -> Spans {
    [vec![Span::raw("description")], enum_values(change), vec![Span::raw(": ")]].concat()
}

/// The brackets of `git diff --word-diff`, which need no colour.
fn marked_words(change: &Change) -> Spans {
    let spans = words::compare(change).into_iter().map(|(run, text)| match run {
        ChangeTag::Equal => Span::raw(text),
        ChangeTag::Delete => Span::styled(format!("[-{text}-]"), style::REMOVED),
        ChangeTag::Insert => Span::styled(format!("{{+{text}+}}"), style::ADDED),
    });
    Itertools::intersperse(spans, Span::raw(" ")).collect()
}

/// The variants and the other places that have the change too.
pub(super) fn whereabouts(change: &Change) -> Spans {
    let mut remarks = Vec::new();
    match &change.variants[..] {
        [] => {}
        few if few.len() <= 3 => remarks.push(format!("in {}", few.join(", "))),
        many => remarks.push(format!("in {}, {} and {} more variants", many[0], many[1], many.len() - 2)),
    }
    if change.other_places > 0 {
        let places = count(usize::try_from(change.other_places).unwrap_or(usize::MAX), "other place");
        remarks.push(format!("also in {}{places}", if change.recursive { "at least " } else { "" }));
    }
    Vec::from_iter((!remarks.is_empty()).then(|| Span::faint(format!(" ({})", remarks.join("; ")))))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Column {
    Old,
    New,
}

/// What to write in one column, with what differs emphasised.
pub(super) fn cell(change: &Change, column: Column) -> Spans {
    let is_new = column == Column::New;
    let (own, role) = if is_new { (&change.new, style::ADDED) } else { (&change.old, style::REMOVED) };
    let stressed = |text: &str| Span::styled(text.to_owned(), role | style::DIFFERENCE);
    let value = stressed(&detail(change, own).content);
    let labelled = |label: &'static str| match own {
        Some(_) => vec![Span::faint(label), value.clone()],
        None => vec![stressed(&format!("no {}", label.trim_end()))],
    };
    match change.kind {
        ChangeKind::NowRequired | ChangeKind::NowOptional => {
            vec![stressed(if (change.kind == ChangeKind::NowRequired) == is_new { "required" } else { "optional" })]
        }
        ChangeKind::DefaultChanged if matches!(change.rule, Rule::ConstantChanged | Rule::ConstantToggled) => {
            labelled("constant ")
        }
        ChangeKind::DefaultChanged => labelled("default "),
        ChangeKind::ConstraintChanged => labelled("limits "),
        ChangeKind::ReplacementChanged => labelled("forces a replacement: "),
        ChangeKind::DescriptionChanged => {
            let own_run = if is_new { ChangeTag::Insert } else { ChangeTag::Delete };
            let runs = words::compare(change).into_iter().filter(|(run, _)| [ChangeTag::Equal, own_run].contains(run));
            let words = runs.map(|(run, text)| if run == ChangeTag::Equal { Span::raw(text) } else { stressed(&text) });
            description_lead(change).into_iter().chain(Itertools::intersperse(words, Span::raw(" "))).collect()
        }
        _ if own.is_none() => successor_cell(change),
        ChangeKind::EnumValueAdded | ChangeKind::EnumValueRemoved => {
            let values = if change.values.is_empty() { own.as_slice() } else { &change.values };
            let signed = |value| stressed(&format!("{}{value}", if is_new { '+' } else { '-' }));
            Itertools::intersperse(values.iter().map(signed), Span::faint(", ")).collect()
        }
        ChangeKind::VariantAdded | ChangeKind::VariantRemoved => labelled("variant "),
        ChangeKind::EnumConstantRenamed => vec![Span::faint("constant "), Span::faint(value.content)],
        ChangeKind::TypeRenamed => vec![Span::faint(value.content)],
        ChangeKind::TypeChanged if is_new => [vec![value], enum_values(change)].concat(),
        _ if change.rule == Rule::RequiredAdded => vec![value, Span::styled(" required", style::REQUIRED)],
        _ => vec![value],
    }
}
