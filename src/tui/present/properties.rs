//! The property tree and the details of its selected row.

use std::ops::Range;

use super::{Detail, Presenter, key_hint, paragraph, title};
use crate::render::{self, Line, Span, layout, member, property, style};
use crate::schema::tree::Node;
use crate::snippet::package_add_line;
use crate::tui::app::{App, Focus};
use crate::tui::cursor::Cursor;
use crate::tui::keys::{Action, key_for};
use crate::tui::state::{Page, Tree};

const MIN_TABLE_WIDTH: usize = 60;

pub struct PropertiesView<'a> {
    pub app: &'a App,
    pub page: &'a Page,
}

/// The token, the API version, and whatever narrows the tree.
pub fn page_title(page: &Page) -> Line<'static> {
    let tree = &page.tree;
    let remarks = [
        (!tree.filter().is_empty())
            .then(|| format!("\"{}\": {}", tree.filter(), layout::count(tree.match_count(), "match"))),
        tree.required_only.then(|| "required only".to_owned()),
        tree.member.api_version().map(|version| format!("API {version}")),
    ];
    title(page.member.token().short(), remarks.into_iter().flatten())
}

/// Names on the left and types beside them. `lead` goes between a row's fold mark and its name.
pub fn tree_rows(
    tree: &Tree,
    window: Range<usize>,
    width: usize,
    lead: impl Fn(usize) -> Span<'static>,
) -> Vec<Line<'static>> {
    // Deep in a recursive type, the rows in sight move left rather than off the screen.
    let deepest = window.clone().map(|row| tree.entry(row).depth).max().unwrap_or(0);
    let hidden_levels = deepest.saturating_sub((width / 6).max(4));
    let name = |row: usize| {
        let entry = tree.entry(row);
        let mark = match (entry.has_children, entry.is_unfolded) {
            (false, _) => "  ",
            (true, true) => "▾ ",
            (true, false) => "▸ ",
        };
        let mut line = Line::from(vec![
            layout::blank(2 * entry.depth.saturating_sub(hidden_levels)),
            Span::styled(mark, style::FAINT),
        ]);
        let Some(node) = &entry.node else {
            let none = if tree.child_count(row) == Some(0) { "  none" } else { "" };
            line.extend([
                Span::styled(member::side_title(tree.member.kind(), entry.side), style::STRONG),
                Span::styled(none, style::FAINT),
            ]);
            return line;
        };
        let mut name = property::name(node);
        if tree.is_match(row) {
            name.iter_mut().filter(|span| span.content == node.label()).for_each(|span| span.style = style::MATCH);
        }
        line.extend(
            [lead(row)].into_iter().chain(name).chain(entry.is_cycle.then(|| Span::styled(" ↻", style::FAINT))),
        );
        line
    };
    if width < MIN_TABLE_WIDTH {
        return window.map(|row| with_type_at_edge(name(row), tree.entry(row).node, width)).collect();
    }
    // The column follows the rows around the window, so that it rarely moves while scrolling.
    let around = window.start.saturating_sub(window.len())..(window.end + window.len()).min(tree.rows.len());
    let column = (around.map(|row| name(row).width()).max().unwrap_or(0) + 2).min(width * 11 / 20);
    let row = |row: usize| match &tree.entry(row).node {
        Some(node) => property::row(name(row), node, column, Some(width)),
        None => name(row),
    };
    window.map(row).collect()
}

/// Where there is room for little more than names, a type is shown whole or not at all.
fn with_type_at_edge(mut name: Line<'static>, node: Option<Node>, width: usize) -> Line<'static> {
    if let Some(Node::Property(property)) = node {
        let ty = Span::styled(property::brief_type(property.ty()), style::TYPE);
        if let Some(gap @ 2..) = width.checked_sub(name.width() + ty.width()) {
            name.extend([layout::blank(gap), ty]);
        }
    }
    name
}

impl PropertiesView<'_> {
    /// One line on how to get descriptions, where the release has none.
    fn missing_descriptions(&self) -> Option<Line<'static>> {
        let release = self.page.shape_release;
        let project = self.app.setup.project.as_ref();
        let is_installed = project.is_some_and(|it| {
            it.python_sdk.is_some() && it.release.as_ref().map(|it| it.version) == release.id().version()
        });
        let hint = match self.app.focus {
            _ if release.has_descriptions() => return None,
            Focus::Search => return Some(Line::styled(format!("azx fetch {release} adds descriptions"), style::FAINT)),
            Focus::View if is_installed => key_hint(
                key_for(Action::ImportInstalled),
                "imports descriptions from the project's virtual environment",
            ),
            Focus::View => {
                key_hint(key_for(Action::Fetch), format_args!("fetches descriptions, as does: azx fetch {release}"))
            }
        };
        let [key, meaning] = hint;
        Some(vec![key, meaning.patch_style(style::FAINT)].into())
    }
}

impl Presenter for PropertiesView<'_> {
    fn title(&self) -> Line<'static> {
        page_title(self.page)
    }

    fn head(&self, width: usize) -> Vec<Line<'static>> {
        let Page { release, member, api, shape_note, .. } = self.page;
        let note = shape_note.iter().flat_map(|note| paragraph(note, width)).map(|line| line.style(style::CHANGED));
        let command = api.and_then(|version| package_add_line(release, *member, version));
        let hint = command
            .map(|line| Line::from_iter(key_hint(key_for(Action::CopyPackageAdd), format_args!("copies: {line}"))));
        note.chain(hint).collect()
    }

    fn row_count(&self) -> usize {
        self.page.tree.rows.len()
    }

    fn cursor(&self) -> Option<Cursor> {
        Some(self.page.tree.cursor)
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line<'static>> {
        tree_rows(&self.page.tree, window, width, |_| Span::default())
    }

    fn detail(&self, width: usize, scroll: usize, height: usize) -> Detail {
        let (page, tree) = (self.page, &self.page.tree);
        let (title, mut lines) = match &tree.selected().node {
            None => {
                let hit = self.app.search.selected_hit().filter(|hit| hit.token == page.member.token());
                let why = hit.map(render::search::remark).filter(|why| !why.is_empty());
                let mut lines = Vec::from_iter(
                    why.iter().flat_map(|why| layout::wrap(&Line::styled(why, style::KEYWORD), width, 0)),
                );
                lines.extend(member::overview(
                    page.member,
                    page.timeline().and_then(|timeline| timeline.link()),
                    width,
                ));
                (page.member.name().to_owned(), lines)
            }
            Some(node) => {
                let mut lines = layout::wrap(&property::facts(node), width, 2);
                lines.extend(
                    super::timeline::history_of(page, &tree.selected_path())
                        .iter()
                        .flat_map(|line| layout::wrap(line, width, 2)),
                );
                lines.extend(property::explanation(node, width));
                (Some(tree.selected_path()).filter(|path| !path.is_empty()).unwrap_or_else(|| node.label()), lines)
            }
        };
        lines.extend(self.missing_descriptions());
        Detail::of(title, lines, scroll, height)
    }
}
