//! Text tagged by role.

use std::borrow::Cow;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::style::{FAINT, PLAIN, Roles, TYPE, VALUE};

/// A run of text that has the same roles throughout.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Span<'a> {
    pub content: Cow<'a, str>,
    pub roles: Roles,
}

/// Spans in a row. The line's roles add to those of each span, and of any padding.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub spans: Vec<Span<'static>>,
    pub roles: Roles,
}

impl<'a> Span<'a> {
    pub fn raw(content: impl Into<Cow<'a, str>>) -> Self {
        Self::styled(content, PLAIN)
    }

    pub fn styled(content: impl Into<Cow<'a, str>>, roles: Roles) -> Self {
        Self { content: content.into(), roles }
    }

    pub fn faint(content: impl Into<Cow<'a, str>>) -> Self {
        Self::styled(content, FAINT)
    }

    /// Whether it is a type or a value, which plain text and Markdown put in backticks.
    pub fn is_code(&self) -> bool {
        self.roles.has_any(TYPE | VALUE)
    }

    /// With these roles too.
    pub fn also(self, roles: Roles) -> Self {
        Self { roles: self.roles | roles, ..self }
    }

    pub fn width(&self) -> usize {
        self.content.width()
    }
}

impl Line {
    /// Line breaks in the text are dropped.
    pub fn styled(text: impl AsRef<str>, roles: Roles) -> Self {
        Self { spans: text.as_ref().lines().map(|part| Span::raw(part.to_owned())).collect(), roles }
    }

    pub fn raw(text: impl AsRef<str>) -> Self {
        Self::styled(text, PLAIN)
    }

    /// With these spans at its end.
    pub fn and(mut self, spans: impl IntoIterator<Item = Span<'static>>) -> Self {
        self.spans.extend(spans);
        self
    }

    /// With this span at its start.
    pub fn after(mut self, lead: Span<'static>) -> Self {
        self.spans.insert(0, lead);
        self
    }

    pub fn width(&self) -> usize {
        self.spans.iter().map(Span::width).sum()
    }
}

impl From<Vec<Span<'static>>> for Line {
    fn from(spans: Vec<Span<'static>>) -> Self {
        Self { spans, roles: PLAIN }
    }
}

impl From<Span<'static>> for Line {
    fn from(span: Span<'static>) -> Self {
        vec![span].into()
    }
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self::raw(text)
    }
}

impl FromIterator<Span<'static>> for Line {
    fn from_iter<Spans: IntoIterator<Item = Span<'static>>>(spans: Spans) -> Self {
        Self::default().and(spans)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.spans.iter().try_for_each(|span| formatter.write_str(&span.content))
    }
}
