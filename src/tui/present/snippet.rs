//! The inputs to tick, beside the code that they give.

use std::ops::Range;

use super::properties::{page_title, tree_rows};
use super::{Detail, Presenter, key_hint, paragraph, title};
use crate::render::snippet::highlight;
use crate::render::{Line, Span, layout, style};
use crate::tui::app::App;
use crate::tui::cursor::Cursor;
use crate::tui::keys::{Action, key_for};
use crate::tui::state::Page;

pub struct SnippetView<'a> {
    pub app: &'a App,
    pub page: &'a Page,
}

impl Presenter for SnippetView<'_> {
    fn title(&self) -> Line<'static> {
        page_title(self.page)
    }

    fn head(&self, _: usize) -> Vec<Line<'static>> {
        Vec::new()
    }

    fn row_count(&self) -> usize {
        self.page.tree.rows.len()
    }

    fn cursor(&self) -> Option<Cursor> {
        Some(self.page.tree.cursor)
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line<'static>> {
        let tree = &self.page.tree;
        tree_rows(tree, window, width, |row| {
            if self.page.includes(&tree.trail(row)) {
                Span::styled("✓ ", style::ADDED)
            } else {
                Span::styled("· ", style::FAINT)
            }
        })
    }

    fn detail(&self, width: usize, scroll: usize, height: usize) -> Detail {
        let remarks = [
            self.page.shows_examples.then_some("upstream's examples"),
            self.page.selection.is_all().then_some("all inputs"),
        ];
        let title =
            title(self.app.language().title().to_owned(), remarks.into_iter().flatten().take(1).map(str::to_owned));
        let (code, examples) = match &self.page.code {
            Some(Ok(code)) => (&code.text, &code.examples),
            Some(Err(error)) => return Detail::of(title, paragraph(&format!("{error:#}"), width), scroll, height),
            None => return Detail { title, ..Detail::default() },
        };
        // Only the lines in sight are highlighted: all of a large resource runs to thousands.
        let wrapped = |line: &str| {
            let line = highlight(line, self.app.language()).pop().unwrap_or_default();
            let indent = line.to_string().bytes().take_while(|&byte| byte == b' ').count();
            layout::wrap(&line, width, indent + 4)
        };
        let mut room = height;
        let last_page = code
            .lines()
            .rev()
            .take_while(|line| room.checked_sub(wrapped(line).len()).inspect(|rest| room = *rest).is_some())
            .count();
        let below = examples.iter().flat_map(|examples| {
            let rule = [Span::styled("── upstream's examples · ", style::FAINT)]
                .into_iter()
                .chain(key_hint(key_for(Action::Examples), "shows them all"));
            [Line::default(), Line::from_iter(rule)]
                .into_iter()
                .chain(examples.lines().flat_map(wrapped).map(|line| line.style(style::FAINT)))
        });
        Detail {
            title,
            lines: code.lines().skip(scroll).flat_map(wrapped).chain(below).take(height).collect(),
            max_scroll: code.lines().count().saturating_sub(last_page.max(1)),
        }
    }
}
