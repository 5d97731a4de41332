//! Gives each part its place on the screen.

use super::{App, Session};
use crate::tui::prelude::*;
use crate::tui::views::diff::DiffPane;
use crate::tui::views::findings::FindingsPane;
use crate::tui::views::namespace::NamespacePane;
use crate::tui::views::properties::TreePane;
use crate::tui::views::snippet::SnippetPane;
use crate::tui::views::{self, Notice};

impl App<'_> {
    /// Draws the whole screen. It only reads.
    pub fn draw(&self, frame: &mut Frame) {
        let ui = &self.cx.ui;
        // The runtime follows such a frame with a resize and another frame.
        if frame.area().as_size() != ui.size {
            return;
        }
        let attention =
            |side| if ui.focus == side && self.cx.overlay.is_none() { Attention::Focused } else { Attention::Aside };
        paint::lines(frame, ui.panes.header, [chrome::header(&self.cx)]);
        if !ui.panes.search.is_empty() {
            self.session.search.draw(frame, &self.cx, attention(Focus::Search));
        }
        if !ui.panes.main.is_empty() {
            views::draw(&*self.pane(), frame, ui, attention(Focus::View));
        }
        paint::lines(frame, ui.panes.footer, self.footer());
        if let Some(overlay) = &self.cx.overlay {
            overlay.draw(frame, ui);
        }
        paint::adapt(frame.buffer_mut(), self.cx.setup.look);
    }

    /// Divides the screen, and scrolls every selection into sight.
    pub(super) fn lay_out(&mut self) {
        let pane = self.pane();
        let panes = Panes::of(&self.cx.ui, self.session.search.mode, self.footer().len(), &*pane);
        let length = pane.row_count();
        let detail_scroll = match self.cx.ui.detail_scroll {
            0 => 0,
            scroll => scroll.min(pane.detail(Viewport::of(&panes, 0)).max_scroll),
        };
        drop(pane);
        self.cx.ui.panes = panes;
        self.cx.ui.detail_scroll = detail_scroll;
        self.session.search.fit(panes.results);
        let mut fitted = self.view_cursor().copied();
        if let Some(cursor) = &mut fitted {
            cursor.fit(length, panes.rows);
            cursor.fit_wrapped(self.row_heights());
        }
        self.view_cursor().into_iter().zip(fitted).for_each(|(cursor, fitted)| *cursor = fitted);
        self.cx.ui.cursor = fitted;
        if let Some(overlay) = &mut self.cx.overlay {
            overlay.fit(self.cx.ui.size);
        }
    }

    /// The number of lines that each row of the main pane takes.
    pub(super) fn row_heights(&self) -> impl Fn(usize) -> usize {
        let pane = self.pane();
        let width = padded(self.cx.ui.panes.rows).width.into();
        move |row| pane.row_height(row, width)
    }

    /// What the main pane and the detail pane show.
    fn pane(&self) -> Box<dyn Pane + '_> {
        let Self { cx, session: Session { search, .. }, .. } = self;
        match (cx.ui.view, &self.page, self.diff.ready()) {
            _ if self.shows_findings() => {
                Box::new(FindingsPane { of: self.session.listed, view: self.session.findings(), peek: &self.peek })
            }
            (View::Diff, _, Some(comparison)) => Box::new(DiffPane { comparison, ui: &cx.ui }),
            (_, None, _) => Box::new(NamespacePane::new(cx.release, search.selected_namespace())),
            (View::Diff, Some(_), None) => Box::new(Notice { view: View::Diff, message: "Comparing…".to_owned() }),
            (View::Properties, Some(page), _) => Box::new(TreePane { page, hit: search.selected_hit(), cx }),
            (View::Snippet, Some(page), _) => {
                Box::new(SnippetPane { view: &self.snippet, tree: TreePane { page, hit: None, cx } })
            }
            (View::Timeline, Some(page), _) => page.timeline.pane(),
        }
    }

    pub(super) fn view_cursor(&mut self) -> Option<&mut Cursor> {
        match self.cx.ui.view {
            _ if self.shows_findings() => Some(&mut self.session.findings_mut().cursor),
            View::Properties | View::Snippet => Some(&mut self.page.as_mut()?.tree.cursor),
            View::Timeline => self.page.as_mut()?.timeline.cursor.as_mut(),
            View::Diff => Some(&mut self.diff.ready_mut()?.state.cursor),
        }
    }

    /// A fetch's progress, a match in another release, then the status or the keys.
    fn footer(&self) -> Vec<Line> {
        let ui = &self.cx.ui;
        let width = usize::from(ui.size.width).saturating_sub(2);
        let mut lines = Vec::from_iter(self.session.fetcher.progress_line(width));
        if let Some(line) = self.session.search.elsewhere_line().filter(|_| ui.focus == Focus::Search) {
            lines.extend(layout::wrap(&line, width, 0));
        }
        match (&self.cx.overlay, &ui.status) {
            (Some(Overlay::Prompt(Prompt { advice: None, .. }) | Overlay::Filter(_)), _) => lines.push(Line::default()),
            (Some(Overlay::Prompt(Prompt { advice: Some(advice), .. })), None) => {
                let cancel = key_hint(Scope::POPUP.key_for(Action::Back), "cancel  ");
                lines.push(cancel.and([Span::faint(*advice)]));
            }
            (_, Some(status)) => lines.extend(layout::wrap(status, width, 0)),
            (_, None) => lines.push(chrome::hints(self.scopes(), width)),
        }
        lines.into_iter().map(|line| line.after(layout::blank(1))).collect()
    }
}
