//! Text from a schema or a user: matching it, and keeping it from acting on a terminal.

use std::borrow::Cow;
use std::fmt::Write;

/// Orders two names as their ASCII lower case would be ordered.
pub fn compare_caseless(a: &str, b: &str) -> std::cmp::Ordering {
    a.bytes().map(|byte| byte.to_ascii_lowercase()).cmp(b.bytes().map(|byte| byte.to_ascii_lowercase()))
}

/// Control characters, and the invisible ones that reorder or break a line.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `text` holds nothing unsafe, line feeds aside if they are allowed.
pub fn is_clean(text: &str, allow_line_feeds: bool) -> bool {
    let allowed = if allow_line_feeds { b'\n' } else { b' ' };
    // No early exit, so that the common all-ASCII case is vectorised.
    let is_plain = |chunk: &[u8]| {
        chunk.iter().fold(true, |plain, &byte| plain & ((b' '..=b'~').contains(&byte) | (byte == allowed)))
    };
    is_plain(text.as_bytes()) || text.chars().all(|c| c == char::from(allowed) || !is_unsafe(c))
}

/// Text fit for one line: white space becomes a blank, and anything else unsafe becomes U+FFFD.
pub fn clean_line(text: &str) -> Cow<'_, str> {
    match is_clean(text, false) {
        true => text.into(),
        false => text.chars().map(defuse).collect(),
    }
}

/// As [`clean_line`], but line ends of any style become line feeds.
pub fn clean_prose(text: &str) -> Cow<'_, str> {
    if is_clean(text, true) {
        return text.into();
    }
    let keep_line_end = |c| if matches!(c, '\n' | '\r') { '\n' } else { defuse(c) };
    text.replace("\r\n", "\n").chars().map(keep_line_end).collect()
}

fn defuse(c: char) -> char {
    match c {
        _ if !is_unsafe(c) => c,
        _ if c.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    }
}

/// Whether `part` is in `text`, in any letter case.
pub fn holds(text: &str, part: &str) -> bool {
    part.is_empty() || text.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

/// The same JSON, with the unsafe characters that JSON allows in a string written as escapes.
pub fn escape_json(json: String) -> String {
    if is_clean(&json, true) {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        match is_unsafe(c) && c != '\n' {
            true => write!(escaped, "\\u{:04x}", u32::from(c)).expect("a String takes any write"),
            false => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_overrides_are_defused() {
        assert_eq!(clean_line("a\x1b[31m\tb\n\u{202e}é"), "a\u{fffd}[31m b \u{fffd}é");
        assert_eq!(clean_prose("a\r\nb\rc\u{9b}"), "a\nb\nc\u{fffd}");
    }

    #[test]
    fn json_keeps_its_meaning() {
        let original = serde_json::json!("a\u{9b}\u{202e}\x7f\n");
        let escaped = escape_json(original.to_string());
        assert!(escaped.is_ascii() && is_clean(&escaped, false));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped).unwrap(), original);
    }
}
