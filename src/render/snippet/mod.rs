//! Highlighted code.

mod locate;

pub use locate::line_of;

use super::{Line, Roles, Span, layout, style};
use crate::schema::text;
use crate::sdk::Language;

/// One line per line of `code`, with the same text but for tabs, which become four blanks.
pub fn highlight(code: &str, language: Language) -> Vec<Line> {
    let span =
        |(piece, roles): (&str, _)| Span::styled(text::clean_line(&piece.replace('\t', "    ")).into_owned(), roles);
    code.lines().map(|line| pieces(line, language).into_iter().map(span).collect()).collect()
}

/// A line as it is shown in a pane. Wrapped code would look invalid, so it is cut. A comment goes on as a comment.
pub fn fitted(line: &str, language: Language, width: usize) -> Vec<Line> {
    let marker = format!("{} ", language.comment_marker());
    let Some(comment) = line.strip_prefix(&marker) else { return highlight(&format!("{line}\n"), language) };
    let lines =
        layout::wrap(&Line::styled(text::clean_line(comment), style::FAINT), width.saturating_sub(marker.len()), 0);
    lines.into_iter().map(|line| line.after(Span::faint(marker.clone()))).collect()
}

/// A line cut into runs of one role. No generated literal or comment spans two lines.
pub fn pieces(line: &str, language: Language) -> Vec<(&str, Roles)> {
    let mut pieces: Vec<(&str, Roles)> = Vec::new();
    let mut start = 0;
    while start < line.len() {
        let (length, roles) = token(&line[..start], &line[start..], language);
        match pieces.last_mut() {
            Some((piece, last)) if *last == roles => *piece = &line[start - piece.len()..start + length],
            _ => pieces.push((&line[start..start + length], roles)),
        }
        start += length;
    }
    pieces
}

/// The length and roles of what `rest` starts with.
fn token(before: &str, rest: &str, language: Language) -> (usize, Roles) {
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    let first = rest.chars().next().unwrap_or_default();
    if rest.starts_with(language.comment_marker()) {
        return (rest.len(), style::FAINT);
    }
    if matches!(first, '"' | '\'') {
        let mut is_escaped = false;
        let end = rest[1..].find(|c| {
            let closes = c == first && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            closes
        });
        let length = end.map_or(rest.len(), |end| end + 2);
        let is_placeholder = rest[1..].starts_with('<');
        let is_key = rest[length..].starts_with(':');
        let roles = match (is_placeholder, is_key) {
            (true, _) => style::VALUE | style::STRONG,
            (false, true) => style::PLAIN,
            (false, false) => style::VALUE,
        };
        return (length, roles);
    }
    let follows_yaml_key = language == Language::Yaml && (before.ends_with(": ") || before.ends_with("- "));
    if follows_yaml_key && !rest.contains(": ") && !rest.ends_with(':') {
        return (rest.len(), style::VALUE);
    }
    if !is_word_part(first) {
        return (first.len_utf8(), style::PLAIN);
    }
    let (word, after) = rest.split_at(rest.find(|c| !is_word_part(c)).unwrap_or(rest.len()));
    let is_key = after.trim_start().starts_with([':', '=']);
    let roles = match word {
        _ if is_key => style::PLAIN,
        "true" | "false" | "True" | "False" => style::VALUE,
        _ if first.is_ascii_digit() => style::VALUE,
        _ if first.is_uppercase() => style::TYPE,
        _ if !before.ends_with('.') && language.is_keyword(word) => style::KEYWORD,
        _ => style::PLAIN,
    };
    (word.len(), roles)
}
