//! Descriptions, which are Markdown with some HTML, as wrapped lines.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{Line, Roles, Span, layout, style};
use crate::schema::text;

/// Tags that only lay text out. Any other, such as `<resourceName>`, is a placeholder and stays.
const BREAKING_TAGS: [&str; 5] = ["br", "p", "li", "ul", "ol"];
const SILENT_TAGS: [&str; 8] = ["a", "b", "i", "u", "em", "strong", "code", "span"];

#[derive(Default)]
struct Writer {
    /// Each with the indent of its continuation lines.
    lines: Vec<(Line, usize)>,
    current: Vec<Span<'static>>,
    /// Of each open tag.
    roles: Vec<Roles>,
    /// The next number of each open list, or `None` for bullets.
    lists: Vec<Option<u64>>,
    links: Vec<String>,
}

pub fn lines(markdown: &str, width: usize) -> Vec<Line> {
    parse(markdown).iter().flat_map(|(line, indent)| layout::wrap(line, width, *indent)).collect()
}

/// The first line of a description, as plain text.
pub fn first_line(markdown: &str) -> String {
    let first = markdown.lines().next().unwrap_or_default();
    if !first.contains(['<', '`', '*', '[', '&', '\\']) {
        return first.to_owned();
    }
    parse(first).first().map(|(line, _)| line.to_string()).unwrap_or_default()
}

fn parse(markdown: &str) -> Vec<(Line, usize)> {
    let mut writer = Writer::default();
    for event in Parser::new(markdown) {
        match event {
            Event::Start(tag) => writer.start(tag),
            Event::End(tag) => writer.end(tag),
            Event::Text(text) => writer.text(&text, style::PLAIN),
            Event::Code(code) => writer.text(&code, style::VALUE),
            Event::Html(html) | Event::InlineHtml(html) => writer.html(&html),
            // Upstream's line ends separate sentences; they do not wrap text.
            Event::SoftBreak | Event::HardBreak | Event::Rule => writer.end_line(),
            _ => {}
        }
    }
    writer.end_line();
    while writer.lines.pop_if(|(line, _)| line.spans.is_empty()).is_some() {}
    writer.lines
}

impl Writer {
    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } | Tag::Strong => self.roles.push(style::STRONG),
            Tag::Emphasis => self.roles.push(style::ITALIC),
            Tag::CodeBlock(_) => self.roles.push(style::VALUE),
            Tag::Link { dest_url, .. } => {
                self.roles.push(style::LINK);
                self.links.push(dest_url.into_string());
            }
            Tag::List(first) => {
                self.end_line();
                self.lists.push(first);
            }
            Tag::Item => {
                let marker = match self.lists.last_mut() {
                    Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
                    _ => "• ".to_owned(),
                };
                self.current.extend([layout::blank(2 * self.lists.len().saturating_sub(1)), Span::raw(marker)]);
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        if matches!(tag, TagEnd::Heading(_) | TagEnd::Strong | TagEnd::Emphasis | TagEnd::CodeBlock | TagEnd::Link) {
            self.roles.pop();
        }
        match tag {
            TagEnd::Link => {
                let address = self.links.pop().unwrap_or_default();
                if self.current.last().is_none_or(|label| label.content != address) {
                    self.text(&format!(" ({address})"), style::FAINT);
                }
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_paragraph();
            }
            TagEnd::Item => self.end_line(),
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::HtmlBlock => self.end_paragraph(),
            _ => {}
        }
    }

    fn html(&mut self, html: &str) {
        for piece in html.split_inclusive('>') {
            let (before, tag) = piece.split_at(piece.rfind('<').unwrap_or(piece.len()));
            self.text(before, style::PLAIN);
            let tag_start = tag.trim_start_matches(['<', '/']);
            let name = tag_start.split([' ', '/', '>']).next().unwrap_or_default().to_ascii_lowercase();
            if BREAKING_TAGS.contains(&name.as_str()) {
                self.end_line();
            } else if !SILENT_TAGS.contains(&name.as_str()) {
                self.text(tag, style::PLAIN);
            }
        }
    }

    fn text(&mut self, text: &str, own: Roles) {
        let roles = self.roles.iter().fold(own, |inner, &outer| inner | outer);
        for (position, part) in text.split('\n').enumerate() {
            if position > 0 {
                self.end_line();
            }
            let part = if self.current.is_empty() && self.roles.is_empty() { part.trim_start() } else { part };
            if !part.is_empty() {
                // An entity such as `&#27;` becomes a control character only here.
                self.current.push(Span::styled(text::clean_line(part).into_owned(), roles));
            }
        }
    }

    fn end_line(&mut self) {
        if !self.current.is_empty() {
            self.lines.push((std::mem::take(&mut self.current).into(), 2 * self.lists.len()));
        }
    }

    fn end_paragraph(&mut self) {
        self.end_line();
        if self.lists.is_empty() && self.lines.last().is_some_and(|(line, _)| !line.spans.is_empty()) {
            self.lines.push(Default::default());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(markdown: &str) -> Vec<String> {
        lines(markdown, 30).iter().map(|line| line.to_string().trim_end().to_owned()).collect()
    }

    #[test]
    fn markup_is_rendered_and_placeholders_stay() {
        assert_eq!(
            plain(
                "Use `<name>` or <kettle>.<br><br> **Never** [both](x.md).\n\n- one item that is long enough to wrap\n- two"
            ),
            [
                "Use <name> or <kettle>.",
                "Never both (x.md).",
                "",
                "• one item that is long enough",
                "  to wrap",
                "• two"
            ]
        );
    }

    #[test]
    fn an_entity_cannot_smuggle_in_an_escape() {
        assert_eq!(plain("a&#27;[31m"), ["a\u{fffd}[31m"]);
        assert_eq!(first_line("a&#27;[31m\nb"), "a\u{fffd}[31m");
    }
}
