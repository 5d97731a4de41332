//! Turns the state into lines, for a given width.

mod chrome;
mod diff;
mod namespace;
mod properties;
pub mod search;
mod snippet;
mod timeline;

use std::ops::Range;

pub use chrome::{footer, header, paged, tab_at};

use super::app::App;
use super::cursor::Cursor;
use super::keys::View;
use crate::render::{Line, Span, layout, style};
use crate::schema::text;

/// What the main pane and the detail pane show.
pub trait Presenter {
    fn title(&self) -> Line<'static>;
    /// Lines that stay above the rows.
    fn head(&self, width: usize) -> Vec<Line<'static>>;
    fn head_height(&self, width: usize) -> usize {
        self.head(width).len()
    }
    fn row_count(&self) -> usize;
    fn cursor(&self) -> Option<Cursor>;
    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line<'static>>;
    fn detail(&self, width: usize, scroll: usize, height: usize) -> Detail;
}

#[derive(Default)]
pub struct Detail {
    pub title: Line<'static>,
    /// From the scroll position on.
    pub lines: Vec<Line<'static>>,
    pub max_scroll: usize,
}

impl Detail {
    fn of(title: impl Into<Line<'static>>, lines: Vec<Line<'static>>, scroll: usize, height: usize) -> Self {
        Self {
            title: title.into(),
            max_scroll: lines.len().saturating_sub(height),
            lines: lines.into_iter().skip(scroll).take(height).collect(),
        }
    }
}

pub fn view(app: &App) -> Box<dyn Presenter + '_> {
    match (app.view, &app.page, &app.comparison) {
        (View::Diff, _, Some(comparison)) => Box::new(diff::DiffView::new(app, comparison)),
        (_, None, _) => Box::new(namespace::NamespaceView::new(app)),
        (View::Diff, Some(_), None) => Box::new(Notice("Diff", "Comparing…".to_owned())),
        (View::Properties, Some(page), _) => Box::new(properties::PropertiesView { app, page }),
        (View::Snippet, Some(page), _) => Box::new(snippet::SnippetView { app, page }),
        (View::Timeline, Some(page), _) => timeline::view(page),
    }
}

/// A view with a title and nothing but a message.
struct Notice(&'static str, String);

impl Presenter for Notice {
    fn title(&self) -> Line<'static> {
        self.0.into()
    }

    fn head(&self, width: usize) -> Vec<Line<'static>> {
        paragraph(&self.1, width)
    }

    fn row_count(&self) -> usize {
        0
    }

    fn cursor(&self) -> Option<Cursor> {
        None
    }

    fn rows(&self, _: Range<usize>, _: usize) -> Vec<Line<'static>> {
        Vec::new()
    }

    fn detail(&self, _: usize, _: usize, _: usize) -> Detail {
        Detail::default()
    }
}

fn paragraph(message: &str, width: usize) -> Vec<Line<'static>> {
    message.lines().flat_map(|line| layout::wrap(&text::clean_line(line).into_owned().into(), width, 0)).collect()
}

/// A title and, fainter, whatever qualifies it.
fn title(name: String, remarks: impl IntoIterator<Item = String>) -> Line<'static> {
    let plain = style::PLAIN.remove_modifier(ratatui::style::Modifier::BOLD);
    Line::from_iter(
        [Span::raw(name)]
            .into_iter()
            .chain(remarks.into_iter().map(|remark| Span::styled(format!(" · {remark}"), plain))),
    )
}

/// `F fetches them`, with the key standing out.
fn key_hint(key: &'static str, meaning: impl std::fmt::Display) -> [Span<'static>; 2] {
    [Span::styled(key, style::HEADING), Span::raw(format!(" {meaning}"))]
}
