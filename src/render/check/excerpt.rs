//! A line of source without its secrets.
//!
//! Any string may be a password, and any comment an old one. So each string becomes `"…"`, whatever its
//! length, and each comment goes. `"sku": "hunter2",  # was swordfish` is shown as `"sku": "…",`.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::query::check::CheckedProgram;
use crate::schema::text::{clean_line, fold_name};
use crate::source::{FileId, Location, Outline};

/// How much of a line is looked at on each side of the place, and of the place itself, in bytes.
const REACH: usize = 400;
pub(super) const QUOTES: [char; 3] = ['"', '\'', '`'];
const TAB: &str = "    ";

/// The first line of a place, in three parts. It has no control characters, and may be cut at either end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

/// Makes excerpts of one program's files.
pub struct Masker<'c> {
    checked: &'c CheckedProgram,
    /// Only for files that parsed. In any other, nobody knows where a string ends.
    outlines: HashMap<FileId, &'c Outline>,
    /// The places of the property paths in resource options.
    option_paths: HashSet<Location>,
}

impl<'c> Masker<'c> {
    pub fn new(checked: &'c CheckedProgram) -> Self {
        let uses = &checked.report.uses;
        let mut outlines: HashMap<_, _> = uses.outlines.iter().map(|outline| (outline.file, outline)).collect();
        for unparsed in &uses.unparsed {
            outlines.remove(&unparsed.at.file);
        }
        let options = uses.calls.iter().map(|call| &call.options);
        let paths = options.flat_map(|options| options.ignore_changes.iter().chain(&options.replace_on_changes));
        Self { checked, outlines, option_paths: paths.map(|word| word.at).collect() }
    }

    /// `path` is the property that the finding is about. If the place spells that, it is shown even in a string.
    pub fn excerpt(&self, at: Location, path: &str) -> Option<Excerpt> {
        let outline = self.outlines.get(&at.file)?;
        let text = &self.checked.program.files[at.file.0].text;
        let (line, is_cut) = line_around(text, at.start);
        let marked = at.start..text.floor_char_boundary(at.end.min(at.start + REACH / 2)).clamp(at.start, line.end);
        let is_name = self.option_paths.contains(&at) || spells_property(&text[at.range()], path);

        let mut writer = Writer { text, marked: marked.clone(), done: line.start, excerpt: Excerpt::default() };
        let strings = overlapping(&outline.strings, &line).map(|string| (string, Hidden::String));
        let comments = overlapping(&outline.comments, &line).map(|comment| (comment, Hidden::Comment));
        for (whole, hidden) in
            itertools::merge_join_by(strings, comments, |a, b| a.0.start <= b.0.start).map(|next| next.into_inner())
        {
            // What lies inside the last string is already hidden with it.
            let part = whole.start.max(writer.done)..whole.end.min(line.end);
            if part.is_empty() {
                continue;
            }
            writer.code_until(part.start)?;
            let is_marked = whole.start < marked.end && marked.start < whole.end;
            match hidden {
                Hidden::Comment => {}
                Hidden::String if is_key(text, &whole) || (is_marked && is_sdk_path(&text[whole.clone()])) => {
                    writer.copy(part.clone())
                }
                Hidden::String => writer.mask(&whole, &part, (is_marked && is_name).then(|| marked.clone())),
            }
            writer.done = part.end;
        }
        writer.code_until(line.end)?;

        let mut excerpt = writer.excerpt;
        excerpt.after.truncate(excerpt.after.trim_end().len());
        excerpt.before.insert_str(0, if is_cut[0] { "…" } else { "" });
        excerpt.after.push_str(if is_cut[1] { "…" } else { "" });
        Some(excerpt)
    }
}

enum Hidden {
    String,
    Comment,
}

/// Copies the pieces of a line, each to the part of the excerpt that it falls in.
struct Writer<'t> {
    text: &'t str,
    marked: Range<usize>,
    /// Where the last piece ended.
    done: usize,
    excerpt: Excerpt,
}

impl Writer<'_> {
    /// A quote here belongs to a string that the outline lacks, and then nothing can be shown.
    fn code_until(&mut self, end: usize) -> Option<()> {
        let code = self.done..end;
        let is_plain = !self.text[code.clone()].contains(QUOTES);
        is_plain.then(|| self.copy(code))
    }

    fn copy(&mut self, piece: Range<usize>) {
        let [start, end] = [self.marked.start, self.marked.end].map(|edge| edge.clamp(piece.start, piece.end));
        let shown = |range: Range<usize>| clean_line(&self.text[range].replace('\t', TAB)).into_owned();
        self.excerpt.before += &shown(piece.start..start);
        self.excerpt.marked += &shown(start..end);
        self.excerpt.after += &shown(end..piece.end);
    }

    /// `part` is what this line has of the string `whole`. Only its quotes and `kept` are copied.
    fn mask(&mut self, whole: &Range<usize>, part: &Range<usize>, kept: Option<Range<usize>>) {
        let inside = inside_quotes(self.text, whole);
        let [start, end] = [inside.start, inside.end].map(|edge| edge.clamp(part.start, part.end));
        self.copy(part.start..start);
        match kept.map(|kept| kept.start.clamp(start, end)..kept.end.clamp(start, end)) {
            Some(kept) => {
                self.elide(start..kept.start);
                self.copy(kept.clone());
                self.elide(kept.end..end);
            }
            None => self.elide(start..end),
        }
        self.copy(end..part.end);
    }

    fn elide(&mut self, piece: Range<usize>) {
        let side = if piece.end <= self.marked.start {
            &mut self.excerpt.before
        } else if piece.start < self.marked.end {
            &mut self.excerpt.marked
        } else {
            &mut self.excerpt.after
        };
        side.extend((!piece.is_empty()).then_some('…'));
    }
}

/// The line that `offset` is in, within [`REACH`] of it, and whether that cuts its start and its end.
fn line_around(text: &str, offset: usize) -> (Range<usize>, [bool; 2]) {
    let first = text.ceil_char_boundary(offset.saturating_sub(REACH));
    let last = text.floor_char_boundary(offset + REACH);
    let start = text[first..offset].rfind('\n').map(|end| first + end + 1);
    let end = text[offset..last].find(['\n', '\r']).map(|end| offset + end);
    (start.unwrap_or(first)..end.unwrap_or(last), [start.is_none() && first > 0, end.is_none() && last < text.len()])
}

/// `places` are in order, and none lies inside another.
fn overlapping(places: &[Location], line: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let unfinished = &places[places.partition_point(|place| place.end <= line.start)..];
    unfinished.iter().take_while(|place| place.start < line.end).map(|place| place.range())
}

/// A string without its quotes and a prefix such as `f` or `$@`. A scalar of YAML may have none.
pub(super) fn inside_quotes(text: &str, string: &Range<usize>) -> Range<usize> {
    let whole = &text[string.clone()];
    let unprefixed = whole.trim_start_matches(['f', 'r', 'b', 'u', 'F', 'R', 'B', 'U', '$', '@']);
    match unprefixed.chars().next().filter(|first| QUOTES.contains(first) && whole.len() - unprefixed.len() <= 2) {
        Some(quote) if unprefixed.len() > 1 && unprefixed.ends_with(quote) => {
            let inside = unprefixed.trim_start_matches(quote);
            let start = string.end - inside.len();
            start..start + inside.trim_end_matches(quote).len()
        }
        _ => string.clone(),
    }
}

/// Whether a string is a word of letters that stands as a key of a dictionary or an object: after `{` or `,`
/// and before `:`. The branches of a condition, and the labels of `case "a", "b":`, are values.
fn is_key(text: &str, string: &Range<usize>) -> bool {
    let word = &text[inside_quotes(text, string)];
    let before = &text[text.ceil_char_boundary(string.start.saturating_sub(REACH))..string.start];
    let is_label =
        || before.rsplit([':', '{']).next().is_some_and(|start| start.split_whitespace().any(|word| word == "case"));
    word.len() <= 64
        && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        && text[string.end..].trim_start_matches(' ').starts_with(':')
        && before.trim_end().ends_with(['{', ','])
        && !is_label()
}

/// Whether a string is an import path or a token, and nothing else.
fn is_sdk_path(string: &str) -> bool {
    let inside = string.trim_matches(QUOTES);
    ["azure-native", "azure_native"].iter().any(|name| inside.contains(name))
        && !inside.contains("://")
        && inside.chars().all(|c| c.is_ascii_alphanumeric() || "@/:._-".contains(c))
}

/// Whether `written` is the last name of a property path, in any language's spelling.
fn spells_property(written: &str, path: &str) -> bool {
    let written = fold_name(written);
    !written.is_empty() && path.rsplit('.').next().is_some_and(|last| fold_name(last) == written)
}
