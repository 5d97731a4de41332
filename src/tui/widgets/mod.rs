//! Pieces that several parts of the explorer are built from.

mod cursor;
mod field;
pub mod paint;
pub mod tree;

use std::fmt::Display;

use ratatui::style::Modifier;

pub use cursor::{Cursor, step};
pub use field::{Edit, Field};

use super::{Action, key_for};
use crate::render::{Line, Span, layout, style};
use crate::schema::text;

/// `F fetches them`, with the key standing out.
pub fn key_hint(key: impl Into<Span<'static>>, meaning: impl Display) -> Line<'static> {
    vec![key.into().style(style::HEADING), format!(" {meaning}").into()].into()
}

/// A [`key_hint`] with the key that the table gives an action.
pub fn hint(action: Action, meaning: impl Display) -> Line<'static> {
    key_hint(key_for(action), meaning)
}

/// A title and, fainter, whatever qualifies it.
pub fn title(name: String, remarks: impl IntoIterator<Item = String>) -> Line<'static> {
    let plain = style::PLAIN.remove_modifier(Modifier::BOLD);
    let remarks = remarks.into_iter().map(|remark| Span::styled(format!(" · {remark}"), plain));
    [Span::raw(name)].into_iter().chain(remarks).collect()
}

pub fn wrap_all(lines: impl IntoIterator<Item = Line<'static>>, width: usize, indent: usize) -> Vec<Line<'static>> {
    lines.into_iter().flat_map(|line| layout::wrap(&line, width, indent)).collect()
}

pub fn paragraph(message: &str, width: usize) -> Vec<Line<'static>> {
    wrap_all(message.lines().map(|line| text::clean_line(line).into_owned().into()), width, 0)
}
