//! A click selects, a second click opens, and the wheel moves whatever is under the pointer.

use ratatui::layout::{Position, Rect};

use crate::tui::app::{App, Focus};
use crate::tui::cursor::step;
use crate::tui::geometry::{self, Geometry};
use crate::tui::keys::{Action, Motion, View};
use crate::tui::present;
use crate::tui::state::Overlay;

const ROWS_PER_NOTCH: usize = 3;

fn line_in(area: Rect, position: Position) -> Option<usize> {
    area.contains(position).then(|| usize::from(position.y - area.y))
}

impl App {
    pub(super) fn click(&mut self, position: Position) {
        if self.overlay.is_some() {
            return self.click_overlay(position);
        }
        let panes = Geometry::of(self);
        let has_view = self.page.is_some() || self.comparison.is_some();
        if let Some(view) =
            line_in(panes.header, position).and_then(|_| present::tab_at(position.x.into(), panes.header.width.into()))
        {
            self.focus = if has_view { Focus::View } else { Focus::Search };
            self.show(view);
        } else if panes.search.contains(position) {
            let was_there = std::mem::replace(&mut self.focus, Focus::Search) == Focus::Search;
            match line_in(panes.results, position).map(|line| self.search.cursor.click(line, self.search.row_count())) {
                Some(true) if was_there => self.open_selected(),
                Some(false) => self.preview(),
                _ => {}
            }
        } else if has_view && panes.main.union(panes.detail).contains(position) {
            let was_there = std::mem::replace(&mut self.focus, Focus::View) == Focus::View;
            let length = present::view(self).row_count();
            if line_in(panes.rows, position)
                .zip(self.view_cursor())
                .is_some_and(|(line, cursor)| cursor.click(line, length))
                && was_there
            {
                self.act_on_view(if matches!(self.view, View::Diff | View::Timeline) {
                    Action::Accept
                } else {
                    Action::Toggle
                });
            }
        }
    }

    fn click_overlay(&mut self, position: Position) {
        let Some(Overlay::Picker(picker)) = &self.overlay else { return };
        let [frame, _, rows] = geometry::picker(self, picker);
        let Some(Overlay::Picker(picker)) = &mut self.overlay else { return };
        if line_in(rows, position).is_some_and(|line| picker.cursor.click(line, picker.shown.len())) {
            self.act_on_overlay(Action::Accept);
        } else if !frame.contains(position) {
            self.act_on_overlay(Action::Back);
        }
    }

    pub(super) fn wheel(&mut self, position: Position, motion: Motion) {
        let panes = Geometry::of(self);
        for _ in 0..ROWS_PER_NOTCH {
            if self.overlay.is_some() {
                self.act_on_overlay(Action::Move(motion));
            } else if panes.search.contains(position) {
                self.focus = Focus::Search;
                self.act_on_search(Action::Move(motion));
            } else if panes.detail.contains(position) {
                self.detail_scroll = step(self.detail_scroll, motion, 1);
            } else {
                self.act_on_view(Action::Move(motion));
            }
        }
    }
}
