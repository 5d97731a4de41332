//! A selected row and the window around it.

use std::ops::Range;

use crate::tui::{Direction, Motion};

/// Rows kept in sight beyond the selected one.
const MARGIN: usize = 2;

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub row: usize,
    top: usize,
}

/// Where a motion leads from `position`, before clamping to the last row.
pub fn step(position: usize, motion: Motion, page: usize) -> usize {
    let page = page.max(2);
    match motion {
        Motion::Up => position.saturating_sub(1),
        Motion::Down => position.saturating_add(1),
        Motion::HalfPageUp => position.saturating_sub(page / 2),
        Motion::HalfPageDown => position.saturating_add(page / 2),
        Motion::PageUp => position.saturating_sub(page),
        Motion::PageDown => position.saturating_add(page),
        Motion::First => 0,
        Motion::Last => usize::MAX,
    }
}

impl Cursor {
    pub fn at(row: usize) -> Self {
        Self { row, top: 0 }
    }

    pub fn go(&mut self, motion: Motion, length: usize, height: usize) {
        self.row = step(self.row, motion, height).min(length.saturating_sub(1));
    }

    /// The nearest wanted row in one direction, wrapping around.
    pub fn seek(self, direction: Direction, length: usize, is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let row_at = |distance| match direction {
            Direction::Forward => (self.row + distance) % length,
            Direction::Backward => (self.row + length - distance) % length,
        };
        (1..=length).map(row_at).find(|&row| is_wanted(row))
    }

    /// The line of the window that the selected row is on.
    pub fn line(self) -> usize {
        self.row.saturating_sub(self.top)
    }

    /// Scrolls as little as keeps the selected row in sight.
    pub fn scroll_into_sight(&mut self, length: usize, height: usize) {
        self.row = self.row.min(length.saturating_sub(1));
        let margin = MARGIN.min(height.saturating_sub(1) / 2);
        let lowest_top = (self.row + margin + 1).saturating_sub(height.max(1));
        self.top = self.top.max(lowest_top).min(self.row.saturating_sub(margin)).min(length.saturating_sub(height));
    }

    pub fn window(&self, length: usize, height: usize) -> Range<usize> {
        self.top.min(length)..(self.top + height).min(length)
    }

    /// Selects the row on a line of the window. True if it was selected already.
    pub fn click(&mut self, line: usize, length: usize) -> bool {
        let row = self.top + line;
        row < length && std::mem::replace(&mut self.row, row) == row
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_selected_row_is_always_in_the_window() {
        for (length, height) in itertools::iproduct!(1..12, 1..8) {
            let mut cursor = Cursor::default();
            for motion in [Motion::Last, Motion::Up, Motion::PageUp, Motion::Down, Motion::First, Motion::HalfPageDown]
            {
                cursor.go(motion, length, height);
                cursor.scroll_into_sight(length, height);
                let window = cursor.window(length, height);
                assert!(
                    window.contains(&cursor.row) && window.len() == height.min(length),
                    "{length} rows in {height}"
                );
            }
        }
    }
}
