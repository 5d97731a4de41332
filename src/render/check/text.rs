//! A check as styled lines. Findings in source look like rustc's.

use itertools::Itertools;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::diagnostic::{self, Diagnostic, Level, Place, fix_flags, plain};
use super::excerpt::Excerpt;
use super::outline::Outputs;
use super::wording::Sentence;
use super::{stack, summary};
use crate::diff::ChangeKind;
use crate::query::check::{CheckedProgram, Checkup};
use crate::render::{Line, Roles, Span, layout, style};
use crate::schema::text::clean_line;

/// A longer line of source is cut, even in a pipe.
const MAX_SOURCE_WIDTH: usize = 140;
/// A major upgrade changes the API version of nearly every resource, which would bury all else.
const FEWEST_LISTED_VERSIONS: usize = 3;
const GUTTER: Roles = style::ACCENT;

/// Wrapped to `width`, if there is one.
pub fn text(checkup: &Checkup, width: Option<usize>, outputs: Outputs) -> Vec<Line> {
    let mut paragraphs = Vec::new();
    for checked in &checkup.programs {
        let mut entries = diagnostic::folded(diagnostic::of_program(checked));
        if entries.iter().filter(|entry| is_only_a_version(&entry[0])).count() >= FEWEST_LISTED_VERSIONS {
            let versions = entries.extract_if(.., |entry| is_only_a_version(&entry[0])).flatten().collect_vec();
            paragraphs.push(version_lines(&versions, width));
        }
        paragraphs.extend(entries.iter().map(|entry| entry_lines(entry, width)));
    }
    paragraphs.extend(checkup.unread.iter().map(|unread| entry_lines(&[diagnostic::of_unread(unread)], width)));
    // The end of the output is what stays in sight.
    paragraphs.extend(
        checkup.programs.iter().sorted_by_key(|checked| checked.fails()).map(|checked| summary_lines(checked, width)),
    );
    let overall = summary::overall(checkup);
    for checked in &checkup.stacks {
        let name = checked.file.as_deref().unwrap_or("Standard input");
        let heading = overall.is_some().then(|| Line::styled(clean_line(name), style::HEADING));
        paragraphs.push(heading.into_iter().chain(stack::text(&checked.report, width, outputs)).collect());
    }
    let overall = overall.map(|words| Span::styled(words, verdict_roles(checkup.fails())));
    let closing = summary::fixable(checkup).map(Span::raw).into_iter().chain(overall);
    paragraphs.push(closing.flat_map(|sentence| layout::wrap_if(sentence.into(), width, 0)).collect());
    paragraphs.retain(|lines| !lines.is_empty());
    paragraphs.join(&Line::default())
}

pub fn verdict_roles(fails: bool) -> Roles {
    if fails { style::BREAKING } else { style::PLAIN }
}

fn summary_lines(checked: &CheckedProgram, width: Option<usize>) -> Vec<Line> {
    let title = Span::styled(clean_line(&summary::title(checked)).into_owned(), style::HEADING);
    let verdict = Span::styled(summary::verdict(checked), verdict_roles(checked.fails()));
    let remarks = summary::remarks(checked).into_iter().map(|remark| Line::raw(format!("  {}", clean_line(&remark))));
    let lines = [vec![title, layout::blank(2), verdict].into()].into_iter().chain(remarks);
    lines.flat_map(|line| layout::wrap_if(line, width, 4)).collect()
}

pub fn level_roles(level: Level) -> Roles {
    match level {
        Level::Error => style::ERROR,
        Level::Warning => style::WARNING,
    }
}

fn is_only_a_version(diagnostic: &Diagnostic) -> bool {
    diagnostic.level == Level::Warning
        && diagnostic.help.is_empty()
        && diagnostic.kind == ChangeKind::ApiVersionChanged.to_string()
}

/// One entry for all changes of API version that ask nothing of the program, with a line for each kind of resource.
fn version_lines(changes: &[Diagnostic], width: Option<usize>) -> Vec<Line> {
    let Some(first) = changes.first() else { return Vec::new() };
    let message = vec![Span::raw("these get another default API version")];
    let heading = Diagnostic { message, file: None, place: None, used_at: None, ..first.clone() };
    let rows = changes.iter().unique_by(|change| plain(&change.message)).flat_map(|change| {
        let place =
            change.place.as_ref().map(|place| Span::styled(format!("  {}", clean_line(&place.to_string())), GUTTER));
        layout::wrap_if(Line::from(layout::blank(2)).and(change.message.iter().cloned()).and(place), width, 6)
    });
    Frame::around(&heading, width).finding(&heading).into_iter().chain(rows).collect()
}

/// One finding, or the findings of one move: the first in full, and the places of the others.
fn entry_lines(entry: &[Diagnostic], width: Option<usize>) -> Vec<Line> {
    let Some((first, others)) = entry.split_first() else { return Vec::new() };
    let frame = Frame::around(first, width);
    let mut lines = frame.finding(first);
    if let Some((safety, action)) = &first.fix {
        lines.extend(frame.fix(Span::styled(fix_flags(*safety), style::VALUE), action));
    }
    for (position, place) in others.iter().filter_map(|other| other.place.as_ref()).enumerate() {
        let lead = if position == 0 { frame.label("also") } else { layout::blank(frame.label("also").width()).into() };
        lines.push(lead.and([Span::raw(place.to_string())]));
    }
    lines
}

/// Lays one finding out, behind a margin that fits its line numbers.
pub struct Frame {
    margin: usize,
    width: Option<usize>,
}

impl Frame {
    pub fn around(diagnostic: &Diagnostic, width: Option<usize>) -> Self {
        let last_line = diagnostic.place.iter().chain(&diagnostic.used_at).map(|place| place.start.line).max();
        Self { margin: last_line.unwrap_or(1).to_string().len(), width }
    }

    /// Its message, its places and its help.
    fn finding(&self, diagnostic: &Diagnostic) -> Vec<Line> {
        let roles = level_roles(diagnostic.level);
        let heading = Line::from(Span::styled(format!("{}[{}]", diagnostic.level, diagnostic.kind), roles));
        let message = [Span::raw(": ")].into_iter().chain(diagnostic.message.iter().cloned());
        let mut lines = layout::wrap_if(heading.and(message.map(|span| span.also(style::STRONG))), self.width, 2);
        let place = diagnostic.location();
        lines.extend(place.map(|place| self.arrow(&place)));
        lines.extend(diagnostic.place.iter().filter(|place| place.excerpt.is_some()).map(|_| self.gutter("")));
        lines.extend(self.brief(diagnostic));
        lines
    }

    /// What follows its message and its place: its line, where the value is used, and its help.
    pub fn brief(&self, diagnostic: &Diagnostic) -> Vec<Line> {
        let roles = level_roles(diagnostic.level);
        let mut lines =
            diagnostic.place.iter().flat_map(|place| self.source(place, '^', Span::styled("", roles))).collect_vec();
        if let Some(place) = &diagnostic.used_at {
            let source = self.source(place, '-', Span::styled(" used here", GUTTER));
            let is_same_file = diagnostic.file.as_ref() == Some(&place.file);
            if source.is_empty() {
                lines.push(self.arrow(&format!("{place} (used here)")));
            } else {
                lines.extend((!is_same_file).then(|| self.arrow(&place.to_string())).into_iter().chain(source));
            }
        }
        lines.extend(diagnostic.help.iter().flat_map(|sentence| self.note("help", sentence.clone())));
        lines
    }

    fn arrow(&self, place: &str) -> Line {
        vec![layout::blank(self.margin), Span::styled("--> ", GUTTER), Span::raw(clean_line(place).into_owned())].into()
    }

    fn gutter(&self, number: impl ToString) -> Line {
        Span::styled(format!("{:>1$} | ", number.to_string(), self.margin), GUTTER).into()
    }

    /// The underline takes the roles of the `remark` that follows it.
    fn source(&self, place: &Place, underline: char, remark: Span<'static>) -> Vec<Line> {
        let Some(excerpt) = &place.excerpt else { return Vec::new() };
        let room = self.width.unwrap_or(usize::MAX).min(MAX_SOURCE_WIDTH).saturating_sub(self.margin + 3);
        let Excerpt { before, marked, after } = fitted(excerpt, room.saturating_sub(remark.width()), room);
        let underline = Span::styled(underline.to_string().repeat(marked.width().max(1)), remark.roles);
        let pointer = self.gutter("").and([layout::blank(before.width()), underline, remark]);
        let source = self.gutter(place.start.line).and([before, marked, after].map(Span::raw));
        vec![source, pointer]
    }

    fn label(&self, label: &str) -> Line {
        let label = Span::styled(format!("{label}: "), style::STRONG);
        vec![layout::blank(self.margin), Span::styled(" = ", GUTTER), label].into()
    }

    /// `means` is the flag or the key that makes the fix.
    pub fn fix(&self, means: Span<'static>, action: &[Span<'static>]) -> Vec<Line> {
        self.note("fix", Sentence { words: [&[means, Span::raw(" ")], action].concat(), code: None })
    }

    fn note(&self, label: &str, sentence: Sentence) -> Vec<Line> {
        let lead = self.label(label);
        let indent = lead.width();
        stack::lay_out(lead, sentence, self.width, indent)
    }
}

/// Cuts a line to `room` columns, so that its marked part ends within `room_for_mark`.
fn fitted(Excerpt { before, marked, after }: &Excerpt, room_for_mark: usize, room: usize) -> Excerpt {
    let start_of = |text: &str, width| layout::truncate(Line::raw(text), width).to_string();
    let marked = start_of(marked, room_for_mark.saturating_sub(2).max(1));
    // Where something has to go, a few columns are kept to show what follows.
    let for_before = room_for_mark.min(room.saturating_sub(after.width().min(room / 4))).saturating_sub(marked.width());
    let before = end_of(before, for_before);
    let after = start_of(after, room.saturating_sub(before.width() + marked.width()));
    Excerpt { before, marked, after }
}

/// The last `width` columns of a text, starting with `…` if anything but blanks is lost.
fn end_of(text: &str, width: usize) -> String {
    let unindented = text.trim_start();
    if unindented.width() <= width {
        let indent = (text.width() - unindented.width()).min(width - unindented.width());
        return " ".repeat(indent) + unindented;
    }
    let mut used = 1;
    let first_lost = text.char_indices().rfind(|(_, c)| {
        used += c.width().unwrap_or(0);
        used > width
    });
    format!("…{}", &text[first_lost.map_or(0, |(start, c)| start + c.len_utf8())..])
}
