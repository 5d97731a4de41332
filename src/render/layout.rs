//! Cutting, padding and wrapping styled text by display width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Line, Roles, Span};

/// The longest start of `text` that takes at most `width` columns.
fn prefix(text: &str, width: usize) -> &str {
    let mut used = 0;
    let end = text.char_indices().find(|(_, c)| {
        used += c.width().unwrap_or(0);
        used > width
    });
    &text[..end.map_or(text.len(), |(end, _)| end)]
}

/// Cuts a line to `width` columns, ending it with `…` if anything is lost.
pub fn truncate(mut line: Line, width: usize) -> Line {
    if line.width() <= width {
        return line;
    }
    let mut left = width.saturating_sub(1);
    let whole = line
        .spans
        .iter()
        .take_while(|span| left.checked_sub(span.width()).inspect(|rest| left = *rest).is_some())
        .count();
    line.spans.truncate(whole + 1);
    let last = &mut line.spans[whole];
    last.content = prefix(&last.content, left).to_owned().into();
    line.spans.extend((width > 0).then(|| Span::faint("…")));
    line
}

/// Cuts or pads a line to exactly `width` columns.
pub fn fit(line: Line, width: usize) -> Line {
    let line = truncate(line, width);
    let padding = blank(width.saturating_sub(line.width()));
    line.and([padding])
}

pub fn blank(width: usize) -> Span<'static> {
    Span::raw(" ".repeat(width))
}

/// The spans on one line, with dots between them.
pub fn separated(spans: impl IntoIterator<Item = Span<'static>>) -> Line {
    spans.into_iter().flat_map(|span| [Span::faint(" · "), span]).skip(1).collect()
}

/// Wraps a line at spaces, indenting every line but the first by `hanging_indent`. A word that is
/// longer than a line is broken.
pub fn wrap(line: &Line, width: usize, hanging_indent: usize) -> Vec<Line> {
    let width = width.max(2);
    let mut wrapper = Wrapper { lines: vec![Line::default()], used: 0, width, indent: hanging_indent.min(width / 2) };
    let pieces = line
        .spans
        .iter()
        .flat_map(|span| span.content.split_inclusive(' ').map(|text| (text, line.roles | span.roles)));
    // A word can change its roles halfway, as in `"name",`.
    for word in pieces.collect::<Vec<_>>().split_inclusive(|(text, _)| text.ends_with(' ')) {
        let needed: usize = word.iter().map(|(text, _)| text.trim_end().width()).sum();
        if wrapper.used + needed > width && needed > 0 && wrapper.indent + needed <= width {
            wrapper.break_line();
        }
        word.iter().for_each(|&(text, roles)| wrapper.write(text, roles));
    }
    wrapper.lines
}

/// Wraps a line only if there is a width.
pub fn wrap_if(line: Line, width: Option<usize>, hanging_indent: usize) -> Vec<Line> {
    if let Some(width) = width { wrap(&line, width, hanging_indent) } else { vec![line] }
}

pub fn wrap_all(lines: impl IntoIterator<Item = Line>, width: usize, hanging_indent: usize) -> Vec<Line> {
    lines.into_iter().flat_map(|line| wrap(&line, width, hanging_indent)).collect()
}

struct Wrapper {
    lines: Vec<Line>,
    used: usize,
    width: usize,
    indent: usize,
}

impl Wrapper {
    fn write(&mut self, mut text: &str, roles: Roles) {
        // A word that no line holds is broken between its spans, where it has several.
        let needed = text.trim_end().width();
        if needed > 0 && self.used + needed > self.width && self.indent + needed <= self.width {
            self.break_line();
        }
        while self.used + text.trim_end().width() > self.width && !text.trim_end().is_empty() {
            let part = match prefix(text, self.width.saturating_sub(self.used)) {
                "" if self.used <= self.indent => &text[..text.chars().next().map_or(0, char::len_utf8)],
                part => part,
            };
            self.push(part, roles);
            self.break_line();
            text = &text[part.len()..];
        }
        self.push(if self.used + text.width() > self.width { text.trim_end() } else { text }, roles);
    }

    fn push(&mut self, text: &str, roles: Roles) {
        let spans = &mut self.lines.last_mut().expect("there is always a line").spans;
        match spans.last_mut() {
            // Wrapped text is only ever shown, so what looks alike can share one escape sequence.
            Some(last) if last.roles == roles || last.roles.look() == roles.look() => {
                last.content.to_mut().push_str(text)
            }
            _ => spans.push(Span::styled(text.to_owned(), roles)),
        }
        self.used += text.width();
    }

    fn break_line(&mut self) {
        self.lines.push(Line::from(blank(self.indent)));
        self.used = self.indent;
    }
}

/// `1 resource`, `2,288 resources`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])) {
        _ if number == 1 => noun.to_owned(),
        Some(stem) => format!("{stem}ies"),
        None if noun.ends_with('s') || noun.ends_with("ch") => format!("{noun}es"),
        None => format!("{noun}s"),
    };
    format!("{} {plural}", thousands(number))
}

/// `2,288`.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn wrapping_breaks_at_spaces_and_indents() {
        let lines = wrap(&Line::raw("- one two three"), 9, 2);
        assert_eq!(lines.iter().map(|line| line.to_string()).collect::<Vec<_>>(), ["- one two", "  three"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn nothing_overflows_and_wrapping_loses_no_word(parts in prop::collection::vec("[a-c 界]{0,12}", 0..5), width in 4usize..20, indent in 0usize..6) {
            let line = Line::from_iter(parts.iter().cloned().map(Span::raw));
            prop_assert_eq!(fit(line.clone(), width).width(), width);
            let wrapped = wrap(&line, width, indent);
            prop_assert!(wrapped.iter().all(|line| line.width() <= width));
            let text: String = wrapped.iter().map(Line::to_string).collect();
            prop_assert_eq!(text.replace(' ', ""), parts.concat().replace(' ', ""));
        }
    }
}
