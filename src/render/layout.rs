//! Cutting, padding and wrapping styled text by display width.

use ratatui::style::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Line, Span, style};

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
pub fn truncate(mut line: Line<'_>, width: usize) -> Line<'_> {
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
    line.spans.extend((width > 0).then(|| Span::styled("…", style::FAINT)));
    line
}

/// Cuts or pads a line to exactly `width` columns.
pub fn fit(line: Line<'_>, width: usize) -> Line<'_> {
    let mut line = truncate(line, width);
    line.spans.push(blank(width.saturating_sub(line.width())));
    line
}

pub fn blank(width: usize) -> Span<'static> {
    Span::raw(" ".repeat(width))
}

/// The spans on one line, with dots between them.
pub fn separated<'a>(spans: impl IntoIterator<Item = Span<'a>>) -> Line<'a> {
    spans.into_iter().flat_map(|span| [Span::styled(" · ", style::FAINT), span]).skip(1).collect()
}

/// Wraps a line at spaces, indenting every line but the first by `hanging_indent`. A word that is
/// longer than a line is broken.
pub fn wrap(line: &Line, width: usize, hanging_indent: usize) -> Vec<Line<'static>> {
    let width = width.max(2);
    let mut wrapper = Wrapper { lines: vec![Line::default()], used: 0, width, indent: hanging_indent.min(width / 2) };
    let pieces = line
        .spans
        .iter()
        .flat_map(|span| span.content.split_inclusive(' ').map(|text| (text, line.style.patch(span.style))));
    // A word can change style halfway, as in `"name",`.
    for word in pieces.collect::<Vec<_>>().split_inclusive(|(text, _)| text.ends_with(' ')) {
        let needed: usize = word.iter().map(|(text, _)| text.trim_end().width()).sum();
        if wrapper.used + needed > width && needed > 0 && wrapper.indent + needed <= width {
            wrapper.break_line();
        }
        word.iter().for_each(|&(text, style)| wrapper.write(text, style));
    }
    wrapper.lines
}

struct Wrapper {
    lines: Vec<Line<'static>>,
    used: usize,
    width: usize,
    indent: usize,
}

impl Wrapper {
    fn write(&mut self, mut text: &str, style: Style) {
        while self.used + text.trim_end().width() > self.width && !text.trim_end().is_empty() {
            let part = match prefix(text, self.width.saturating_sub(self.used)) {
                "" if self.used <= self.indent => &text[..text.chars().next().map_or(0, char::len_utf8)],
                part => part,
            };
            self.push(part, style);
            self.break_line();
            text = &text[part.len()..];
        }
        self.push(if self.used + text.width() > self.width { text.trim_end() } else { text }, style);
    }

    fn push(&mut self, text: &str, style: Style) {
        let spans = &mut self.lines.last_mut().expect("there is always a line").spans;
        match spans.last_mut() {
            Some(last) if last.style == style => last.content.to_mut().push_str(text),
            _ => spans.push(Span::styled(text.to_owned(), style)),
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
        let lines = wrap(&Line::from("- one two three"), 9, 2);
        assert_eq!(lines.iter().map(|line| line.to_string()).collect::<Vec<_>>(), ["- one two", "  three"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn nothing_overflows_and_wrapping_loses_no_word(parts in prop::collection::vec("[a-c 界]{0,12}", 0..5), width in 4usize..20, indent in 0usize..6) {
            let line = Line::from(parts.iter().map(Span::raw).collect::<Vec<_>>());
            prop_assert_eq!(fit(line.clone(), width).width(), width);
            let wrapped = wrap(&line, width, indent);
            prop_assert!(wrapped.iter().all(|line| line.width() <= width));
            let text: String = wrapped.iter().map(Line::to_string).collect();
            prop_assert_eq!(text.replace(' ', ""), parts.concat().replace(' ', ""));
        }
    }
}
