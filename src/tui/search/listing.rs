//! What the search pane lists.

use std::cell::RefCell;
use std::ops::Range;

use crate::query::search::{Namespace, SearchAnswer, Subject};
use crate::render;
use crate::render::search::Rows;
use crate::schema::Token;
use crate::tui::prelude::*;

/// However long the answer to a paste is, this many of its hits stay in sight.
const FEWEST_ROWS: usize = 3;

/// A few lines of text, the hits, and then on the start screen the namespaces.
#[derive(Default)]
pub struct Listing {
    pub answer: SearchAnswer,
    pub namespaces: Vec<Namespace>,
    /// The answer to a paste, or a word on what the query names. It is not wrapped.
    text: Vec<Line>,
    /// The words to highlight.
    query: String,
    drawn: RefCell<DrawnRows>,
}

/// The last frame's rows. Highlighting them again would take a third of every frame.
#[derive(Default)]
struct DrawnRows {
    window: Range<usize>,
    width: usize,
    lines: Vec<Line>,
}

impl Listing {
    pub fn new(answer: SearchAnswer, query: &str) -> Self {
        let subject = answer.results.subject.iter().map(|subject| {
            let is_plain = matches!(subject, Subject::Namespace { moved_to, .. } if moved_to.is_empty());
            Line::styled(render::search::subject(subject), if is_plain { style::FAINT } else { style::CHANGED })
        });
        let text = answer.diagnosis.iter().flat_map(render::paste::lines).chain(subject).collect();
        let query = if answer.diagnosis.is_some() { "" } else { query };
        Self { answer, text, query: query.to_owned(), ..Self::default() }
    }

    /// The start screen: the project's resources, recent and common ones, and then every namespace.
    pub fn start(cx: &Context, recent: &[Token]) -> Result<Self> {
        let answer = cx.query.suggestions(cx.release, &cx.ui.project_resources, recent)?;
        let check = key_hint(Scope::SEARCH.key_for(Action::CheckProject), "checks this project");
        let text = Vec::from_iter(cx.setup.detection.as_ref().map(|_| check));
        Ok(Self { answer, namespaces: cx.query.namespaces(cx.release)?, text, ..Self::default() })
    }

    /// Whether it is too wide for a pane that is made for names.
    pub fn needs_room(&self) -> bool {
        self.answer.diagnosis.is_some() || self.answer.results.hits.first().is_some_and(|hit| hit.property.is_some())
    }

    /// The places of the text, with a blank line below it, and of the rows.
    pub fn split(&self, area: Rect) -> [Rect; 2] {
        let lines = wrap_all(self.text.clone(), padded(area).width.into(), 0).len();
        let room = usize::from(area.height).saturating_sub(self.answer.results.hits.len().min(FEWEST_ROWS));
        let height = if lines == 0 { 0 } else { room.min(lines + 1) };
        split_rows(area, [height as u16, u16::MAX])
    }

    /// The text, which says so if it does not fit.
    pub fn head(&self, width: usize, height: usize) -> Vec<Line> {
        let mut lines = wrap_all(self.text.clone(), width, 0);
        if lines.len() > height && height > 1 {
            let hidden = lines.split_off(height - 1).len();
            lines.push(Line::styled(format!("… {hidden} more lines; azx search prints all"), style::FAINT));
        }
        lines
    }

    pub fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        let mut drawn = self.drawn.borrow_mut();
        if drawn.window != window || drawn.width != width {
            *drawn = DrawnRows { lines: self.lay_out(window.clone(), width), window, width };
        }
        drawn.lines.clone()
    }

    fn lay_out(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        let all = &self.answer.results.hits;
        let hits = &all[window.start.min(all.len())..window.end.min(all.len())];
        let mut lines = Rows::new(hits, &self.query, Some(width)).lines(hits);
        let namespaces = window.filter_map(|row| self.namespaces.get(row.checked_sub(all.len())?));
        lines.extend(namespaces.map(|namespace| {
            let count = Span::faint(format!(" {}", namespace.resources));
            layout::fit(Line::raw(&namespace.name), width.saturating_sub(count.width())).and([count])
        }));
        lines
    }
}
