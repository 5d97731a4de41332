//! The pane with the code, which follows the selected row.

use super::SnippetView;
use crate::query::snippet::Language;
use crate::render::snippet::{fitted, line_of};
use crate::tui::prelude::*;

impl<'a> SnippetView<'a> {
    /// Marks the selected row's line, and scrolls to it if that is another line than before.
    pub fn follow_selection(&mut self, page: &Page<'a>, ui: &mut Ui) {
        let Some((sheet, name)) = self.editor.sheet().ok().zip(self.editor.name()) else { return };
        let language = self.editor.language();
        let marked = line_of(&sheet.code, language, name, &page.tree.steps(page.tree.cursor.row));
        let marked = marked.filter(|_| !self.shows_examples);
        let before = std::mem::replace(&mut self.marked, marked);
        let Some(line) = marked.filter(|_| before != marked) else { return };
        let Viewport { scroll, width, height } = Viewport::of(&ui.panes, ui.detail_scroll);
        let lines = sheet.code.lines().collect_vec();
        let last_page = first_of_page(&lines, language, width, height);
        let end = (line + 2).min(lines.len());
        if line < scroll || scroll < first_of_page(&lines[..end], language, width, height) {
            ui.detail_scroll = first_of_page(&lines[..=line], language, width, height / 4 + 1).min(last_page);
        }
    }

    /// Only the lines in sight are highlighted: all of a large resource runs to thousands.
    pub(super) fn code_pane(&self, viewport: Viewport) -> Details {
        let Viewport { scroll, width, height } = viewport;
        let language = self.editor.language();
        let title = title(language.title().to_owned(), self.remarks());
        let code = match self.text() {
            Ok(code) => code.lines().collect_vec(),
            Err(error) => return viewport.show(title, paragraph(&format!("{error:#}"), width)),
        };
        let shown = |line: &str| fitted(line, language, width);
        let examples = self.examples.as_ref().ok().filter(|_| !self.shows_examples);
        let below = examples.into_iter().flat_map(|examples| {
            let rule = hint(Action::Examples, "shows them all").after(Span::faint("── upstream's examples · "));
            let examples = examples.lines().flat_map(shown).map(|line| Line { roles: style::FAINT, ..line });
            [Line::default(), rule].into_iter().chain(examples)
        });
        let lines = code.iter().skip(scroll).flat_map(|line| shown(line)).chain(below).take(height).collect_vec();
        let above_mark = self.marked.and_then(|line| code.get(scroll..line)).filter(|above| above.len() < height);
        let marked = above_mark.map(|above| above.iter().map(|line| shown(line).len()).sum());
        Details { title, lines, marked, max_scroll: first_of_page(&code, language, width, height) }
    }

    fn remarks(&self) -> Vec<String> {
        let sheet = match self.editor.sheet() {
            Ok(_) if self.shows_examples => return vec!["upstream's examples".to_owned()],
            Ok(sheet) => sheet,
            Err(_) => return Vec::new(),
        };
        let (size, open) = (sheet.names().count(), sheet.placeholders());
        let remarks = [
            (size > 1).then(|| format!("program of {size}")),
            (open > 0).then(|| format!("{open} to fill in")),
            self.editor.is_all().then(|| "all inputs".to_owned()),
        ];
        remarks.into_iter().flatten().collect()
    }
}

/// The first line of the page that ends with the last of these.
fn first_of_page(lines: &[&str], language: Language, width: usize, height: usize) -> usize {
    let mut used = 0;
    let page = lines.iter().rev().take_while(|line| {
        used += fitted(line, language, width).len();
        used <= height
    });
    lines.len().saturating_sub(page.count().max(1))
}
