//! Text from a schema or a user: matching it, and keeping it from acting on a terminal.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use itertools::Itertools;

/// How many names or paths a "did you mean" offers.
pub const MOST_SUGGESTED: usize = 3;

/// A name's letters and digits, in lower case.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

/// A name without its letter case and punctuation: `ip_rules`, `IPRules` and `ip-rules` are all `iprules`.
pub fn fold_name(name: &str) -> String {
    letters(name).collect()
}

/// As [`fold_name`] for ASCII, and without anything else. A search does this to megabytes.
pub fn ascii_letters(text: &[u8]) -> Vec<u8> {
    const STRIDE: usize = 8;
    // The first pass has no branch and is vectorised. In the second, most strides have no gap to close.
    let lower_or_zero = |byte: &u8| if byte.is_ascii_alphanumeric() { byte | 0x20 } else { 0 };
    let mut letters: Vec<u8> = text.iter().map(lower_or_zero).collect();
    letters.resize(letters.len().next_multiple_of(STRIDE), 0);
    let mut end = 0;
    for start in (0..letters.len()).step_by(STRIDE) {
        let stride: [u8; STRIDE] = *letters[start..].first_chunk().expect("it is padded");
        let room = &mut letters[end..][..STRIDE];
        // Every lower-case letter and digit has this bit.
        if u64::from_ne_bytes(stride) & 0x2020_2020_2020_2020 == 0x2020_2020_2020_2020 {
            room.copy_from_slice(&stride);
            end += STRIDE;
            continue;
        }
        let mut kept = 0;
        for letter in stride {
            room[kept] = letter;
            kept += usize::from(letter != 0);
        }
        end += kept;
    }
    letters.truncate(end);
    letters
}

/// Whether two names are equal but for letter case and punctuation.
pub fn is_same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// The number of slips between two names, letter case and punctuation aside.
pub fn distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&fold_name(a), &fold_name(b))
}

/// The few candidates that may have been meant, best first: those a slip or two away, then those
/// that hold what was typed or are most of it. Ties keep their order.
pub fn nearest<T>(typed: &str, candidates: impl IntoIterator<Item = T>, name_of: impl Fn(&T) -> &str) -> Vec<T> {
    let typed = fold_name(typed);
    let allowed = (typed.len() / 4).clamp(1, 3);
    let rate = |name: String| {
        let gap = name.len().abs_diff(typed.len());
        let slips = (gap <= allowed).then(|| strsim::osa_distance(&name, &typed)).filter(|&slips| slips <= allowed);
        let is_part = (typed.len() > 2 && name.contains(&typed)) || (name.len() > gap && typed.contains(&name));
        slips.or(is_part.then_some(allowed + gap))
    };
    let rated = candidates.into_iter().filter_map(|candidate| Some((rate(fold_name(name_of(&candidate)))?, candidate)));
    rated.sorted_by_key(|(rating, _)| *rating).take(MOST_SUGGESTED).map(|(_, candidate)| candidate).collect()
}

/// `a, b or c`, with this word before the last.
pub fn series(names: &[impl Display], conjunction: &str) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.iter().join(", ")),
        _ => names.iter().join(""),
    }
}

/// `a, b and 3 more`
pub fn some_of(names: &[String], most: usize) -> String {
    let listed = names.iter().take(most).join(", ");
    if names.len() > most { format!("{listed} and {} more", names.len() - most) } else { listed }
}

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
    // One curly quote in a megabyte of prose must not send all of it the slow way.
    let mut rest = text;
    while !rest.is_empty() {
        let (chunk, after) = rest.split_at(rest.ceil_char_boundary(256));
        if !is_plain(chunk.as_bytes()) && chunk.chars().any(|c| c != char::from(allowed) && is_unsafe(c)) {
            return false;
        }
        rest = after;
    }
    true
}

/// Text whose line ends, of any style, are line feeds.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Text fit for one line: white space becomes a blank, and anything else unsafe becomes U+FFFD.
pub fn clean_line(text: &str) -> Cow<'_, str> {
    if is_clean(text, false) { text.into() } else { text.chars().map(defuse).collect() }
}

/// As [`clean_line`], but line ends of any style become line feeds.
pub(super) fn clean_prose(text: &str) -> Cow<'_, str> {
    if is_clean(text, true) {
        return text.into();
    }
    // Every example in Go has tabs, which is tens of megabytes in a schema.json. This is far quicker for them.
    let text = text.replace('\t', " ");
    if is_clean(&text, true) {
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
        if is_unsafe(c) && c != '\n' {
            write!(escaped, "\\u{:04x}", u32::from(c)).expect("a String takes any write");
        } else {
            escaped.push(c);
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
        assert_eq!(clean_prose("a\r\nb\rc\u{9b}\t"), "a\nb\nc\u{fffd} ");
        assert_eq!(clean_prose("\té\n"), " é\n");
    }

    #[test]
    fn ascii_letters_are_those_of_the_folded_name_at_any_offset() {
        let text = "\"Standard_LRS\"@[`{/:networkRuleSetOfAStorageAccount09 - TLS1_2";
        for start in 0..=text.len() {
            assert_eq!(ascii_letters(&text.as_bytes()[start..]), fold_name(&text[start..]).as_bytes());
        }
    }

    #[test]
    fn an_unsafe_character_is_found_at_any_offset() {
        for length in 0..600 {
            let clean = "a".repeat(length) + "’é";
            assert!(is_clean(&clean, false) && !is_clean(&(clean + "\u{202e}"), false), "{length}");
        }
    }

    #[test]
    fn json_keeps_its_meaning() {
        let original = serde_json::json!("a\u{9b}\u{202e}\x7f\n");
        let escaped = escape_json(original.to_string());
        assert!(escaped.is_ascii() && is_clean(&escaped, false));
        assert_eq!(serde_json::from_str::<serde_json::Value>(&escaped).unwrap(), original);
    }
}
