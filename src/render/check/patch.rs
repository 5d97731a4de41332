//! A file's edits as a unified diff, without its secrets.
//!
//! An [excerpt](super::excerpt) hides every string, but a patch has to apply. So it hides only what looks
//! like a secret, and first tries to do without such a line, by showing less context.

use std::ops::Range;

use itertools::Itertools;
use similar::{Algorithm, ChangeTag, capture_diff_slices};

use super::excerpt::{QUOTES, inside_quotes};
use crate::query::check::{CheckedProgram, FileId};
use crate::snippet::secret::{SHORTEST_SOUGHT, has_secret_name, holds_secret, looks_random, stands_in_for_secret};

const CONTEXT: usize = 3;

#[derive(Debug, Default)]
pub struct Patch {
    pub text: String,
    /// How many lines have a `…` for a secret. If there are any, the patch does not apply.
    pub masked_lines: usize,
}

/// `source` is the file as a check read it. A manifest has none. `mark` goes before the first line.
pub fn patch(path: &str, mark: &str, before: &str, after: &str, source: Option<(&CheckedProgram, FileId)>) -> Patch {
    let secrets = secrets(before, source);
    let [before, after] = [before, after].map(|text| format!("{mark}{text}"));
    let [old, new] = [&before, &after].map(|text| text.split_inclusive('\n').collect_vec());
    let operations = capture_diff_slices(Algorithm::Patience, &old, &new);
    let lines = operations.iter().flat_map(|operation| operation.iter_changes(&old, &new)).collect_vec();
    let mask = |position: usize| {
        // An added line is an edit of those before it.
        let old_line = lines[..=position].iter().rev().find_map(|line| line.old_index()).unwrap_or(0);
        let is_near = |line: usize| line == old_line || lines[position].tag() == ChangeTag::Insert;
        let own = secrets.iter().filter(|(line, secret)| secret.len() >= SHORTEST_SOUGHT || is_near(*line));
        own.fold(lines[position].value().to_owned(), |text, (_, secret)| masked(&text, secret))
    };
    let is_plain = |position: &usize| mask(*position) == lines[*position].value();
    let hunks = lines.iter().positions(|line| line.tag() != ChangeTag::Equal).map(|changed| {
        let start = (changed.saturating_sub(CONTEXT)..changed).rev().take_while(is_plain).last().unwrap_or(changed);
        // git takes a hunk with no line after its changes for the end of the file.
        let shown_after = (changed + 1..lines.len()).take(CONTEXT).take_while(is_plain).count().max(1);
        start..lines.len().min(changed + 1 + shown_after)
    });
    let hunks = hunks.coalesce(|a, b| if b.start <= a.end { Ok(a.start..a.end.max(b.end)) } else { Err((a, b)) });
    let mut patch = Patch { text: format!("--- {}\n+++ {}\n", quoted("a", path), quoted("b", path)), masked_lines: 0 };
    for hunk in hunks {
        let span = |left_out| {
            let count = |range: Range<usize>| lines[range].iter().filter(|line| line.tag() != left_out).count();
            let length = count(hunk.clone());
            format!("{},{length}", count(0..hunk.start) + usize::from(length > 0))
        };
        patch.text += &format!("@@ -{} +{} @@\n", span(ChangeTag::Insert), span(ChangeTag::Delete));
        for position in hunk {
            let text = mask(position);
            let end = if text.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            patch.masked_lines += usize::from(text != lines[position].value());
            patch.text += &format!("{}{text}{end}", lines[position].tag());
        }
    }
    patch
}

/// A path in a header, quoted as git does it where that is needed.
fn quoted(side: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_control() || c == '"' || c == '\\';
    if !path.contains(needs_escape) {
        // A tab tells where a name with blanks ends.
        return format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let octal = |c: char| c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>();
    format!("\"{side}/{}\"", path.chars().map(|c| if needs_escape(c) { octal(c) } else { c.to_string() }).join(""))
}

fn masked(line: &str, secret: &str) -> String {
    let is_whole = |&start: &usize| {
        !line[..start].ends_with(char::is_alphanumeric)
            && !line[start + secret.len()..].starts_with(char::is_alphanumeric)
    };
    let starts = line.match_indices(secret).map(|(start, _)| start).filter(is_whole).collect_vec();
    starts.into_iter().rev().fold(line.to_owned(), |mut line, start| {
        line.replace_range(start..start + secret.len(), "…");
        line
    })
}

/// Each line of each string and comment that may be a secret, with the position of that line in the file.
fn secrets<'t>(text: &'t str, source: Option<(&CheckedProgram, FileId)>) -> Vec<(usize, &'t str)> {
    let uses = source.map(|(checked, _)| &checked.report.uses);
    let outline = source.and_then(|(checked, file)| {
        let uses = &checked.report.uses;
        let has_parsed = uses.has_parsed(file);
        uses.outlines.iter().find(|outline| outline.file == file && has_parsed)
    });
    let (strings, comments) = match outline {
        Some(outline) => {
            [&outline.strings, &outline.comments].map(|all| all.iter().map(|at| at.range()).collect_vec()).into()
        }
        None => (values(text), Vec::new()),
    };
    let is_resource_name =
        |inside: &str| uses.iter().flat_map(|uses| &uses.calls).any(|call| call.name.as_deref() == Some(inside));
    let strings = strings.into_iter().map(|string| inside_quotes(text, &string)).filter(|inside| {
        let value = &text[inside.clone()];
        holds_secret(value)
            || (!is_harmless(value) && (is_named_so(text, inside) || looks_random(value)) && !is_resource_name(value))
    });
    let comments = comments.into_iter().filter(|comment| {
        let comment = &text[comment.clone()];
        holds_secret(comment) || comment.split_whitespace().any(looks_random) || has_secret_name(comment)
    });
    let lines = strings.chain(comments).flat_map(|secret| {
        let first = text[..secret.start].matches('\n').count();
        (first..).zip(text[secret].lines().map(str::trim))
    });
    lines.filter(|(_, line)| !line.is_empty()).collect()
}

/// What may be values in a file that no parser has outlined: the pieces of its lines between marks.
fn values(text: &str) -> Vec<Range<usize>> {
    let range = |piece: &str| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        start..start + piece.len()
    };
    let pieces = text.lines().flat_map(|line| {
        let quoted = line.split(QUOTES).skip(1).step_by(2);
        let unquoted = line.split_once(['=', '>', ' ']).filter(|_| !line.contains(QUOTES));
        let rest = unquoted
            .and_then(|_| line.trim().split_once(['=', '>', ' ']))
            .map(|(_, rest)| rest.split('<').next().unwrap_or(rest));
        quoted
            .chain(rest.map(|rest| rest.trim_matches([' ', '='])))
            .chain(Some(line).filter(|line| !line.contains(QUOTES) && holds_secret(line)))
    });
    pieces.map(range).collect()
}

/// A reference to a secret, or a path of the SDK.
fn is_harmless(value: &str) -> bool {
    let is_expression = value.starts_with("${") && value.find('}') == Some(value.len() - 1);
    is_expression || stands_in_for_secret(value) || value.contains("azure-native")
}

/// Whether the key, variable or label that a string belongs to is a secret's, as in `password="…"`,
/// `get("dbPassword", "…")`, or `name: "API_KEY"` on the line beside `value: "…"`.
fn is_named_so(text: &str, inside: &Range<usize>) -> bool {
    let before = text[..inside.start].trim_end_matches(QUOTES).trim_end();
    let after = text[inside.end..].trim_start_matches(QUOTES);
    let mut lines = before.lines().rev();
    let mut parts = lines.next().unwrap_or_default().rsplit([',', ';']);
    let own = parts.next().unwrap_or_default();
    let callee =
        own.strip_suffix('(').and_then(|call| call.rsplit(['.', ' ']).next()).unwrap_or_default().to_lowercase();
    let is_setting_name = ["get", "require"].iter().any(|verb| callee.starts_with(verb));
    let is_key = after.starts_with(':') && (own.trim().is_empty() || own.ends_with('{'));
    if is_setting_name || is_key {
        return false;
    }
    let is_unnamed = own.trim().is_empty() || own.to_lowercase().contains("value") || own.contains("default");
    let neighbours = parts.chain(lines.take(2)).chain(after.lines().take(2));
    has_secret_name(own)
        || (is_unnamed && neighbours.take(if own.trim().is_empty() { 1 } else { usize::MAX }).any(has_secret_name))
}
