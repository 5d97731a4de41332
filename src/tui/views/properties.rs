//! The property tree, and the details of its selected row.

use std::ops::Range;

use crate::query::member::Replaces;
use crate::query::search::Hit;
use crate::render::property::Marked;
use crate::render::{self, markdown, member, property};
use crate::schema::tree::{self, Node};
use crate::schema::{Side, text};
use crate::tui::prelude::*;

/// Narrower than this, types have no column of their own.
const MIN_TABLE_WIDTH: usize = 60;
/// Descriptions are in the table only where they and the types each get this many columns.
const MIN_CELL_WIDTH: usize = 24;

/// The keys of the tree, here and in the Snippet view.
pub fn act(tree: &mut Tree, action: Action, cx: &mut Context) {
    match action {
        Action::Toggle => tree.toggle(),
        Action::Unfold => tree.unfold_or_descend(),
        Action::Fold => tree.fold_or_ascend(),
        Action::UnfoldAll => tree.unfold_all(),
        Action::FoldAll => tree.fold_all(),
        Action::RequiredOnly => tree.toggle_required_only(),
        Action::Filter => cx.overlay = Some(Overlay::Filter(Field::new(tree.filter()))),
        Action::Seek(direction) => match tree.cursor.seek(direction, |row| tree.row(row).is_match) {
            Some(row) => tree.cursor.row = row,
            None => cx.say(format!("No match is in sight; {} sets the filter.", key_for(Action::Filter))),
        },
        Action::Back if !tree.filter().is_empty() => tree.set_filter(""),
        Action::Back if tree.is_required_only() => tree.toggle_required_only(),
        Action::Back if cx.ui.view == View::Snippet => cx.ui.show(View::Properties),
        Action::Back => cx.ui.focus = Focus::Search,
        _ => {}
    }
}

/// The Snippet view shows the same tree, with ticks and values.
pub struct TreePane<'v, 'a> {
    pub page: &'v Page<'a>,
    /// The selected search result, which may be what led here.
    pub hit: Option<&'v Hit>,
    pub cx: &'v Context<'a>,
}

impl Pane for TreePane<'_, '_> {
    /// The token, the API version, and whatever narrows the tree.
    fn title(&self) -> Line {
        let Page { at, tree, .. } = self.page;
        let matches = || layout::count((0..tree.len()).filter(|&row| tree.row(row).is_match).count(), "match");
        let remarks = [
            (!tree.filter().is_empty()).then(|| format!("\"{}\": {}", tree.filter(), matches())),
            tree.is_required_only().then(|| "required only".to_owned()),
            tree.member().api_version().map(|version| format!("API {version}")),
        ];
        title(at.member.token().short(), remarks.into_iter().flatten())
    }

    fn head(&self, width: usize) -> Vec<Line> {
        let at = &self.page.at;
        let mut lines = styled_paragraph(at.shape_note.as_deref().unwrap_or_default(), style::CHANGED, width);
        lines.extend(at.package_to_add().map(|line| hint(Action::CopyPackageAdd, format_args!("copies: {line}"))));
        lines
    }

    fn row_count(&self) -> usize {
        self.page.tree.len()
    }

    /// Names on the left, and types beside them.
    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        let tree = &self.page.tree;
        let hidden_levels = hidden_levels(tree, window.clone(), width);
        let name = |row| name_of_row(tree, row, hidden_levels, Span::default());
        if width < MIN_TABLE_WIDTH {
            return window.map(|row| with_type_at_edge(name(row), tree.row(row).node, width)).collect();
        }
        // The column follows the rows around the window, so that it rarely moves while scrolling.
        let around = window.start.saturating_sub(window.len())..(window.end + window.len()).min(tree.len());
        let column = (around.map(|row| name(row).width()).max().unwrap_or(0) + 2).min(width * 11 / 20);
        let line = |row| match marked(self.page, row) {
            Some(marked) => table_row(name(row), marked, column, width),
            None if tree.row(row).implicit.is_some() => {
                layout::fit(name(row), column).and([Span::styled("string", style::TYPE)])
            }
            None => name(row),
        };
        window.map(line).collect()
    }

    fn detail(&self, viewport: Viewport) -> Details {
        if let Some(output) = self.page.tree.selected().implicit {
            return viewport.show(output.name.to_owned(), paragraph(output.description, viewport.width));
        }
        let (title, mut lines) = match marked(self.page, self.page.tree.cursor.row) {
            None => self.about_member(viewport.width),
            Some(marked) => self.about_node(marked, viewport.width),
        };
        lines.extend(self.missing_descriptions());
        viewport.show(title, lines)
    }
}

impl TreePane<'_, '_> {
    fn about_member(&self, width: usize) -> (String, Vec<Line>) {
        let member = self.page.at.member;
        let why = self.hit.filter(|hit| hit.token == member.token()).map(render::search::remark);
        let why = why.filter(|why| !why.is_empty()).map(|why| Line::styled(why, style::KEYWORD));
        let link = self.page.timeline.gathered().and_then(|timeline| timeline.link());
        (member.name().to_owned(), [wrap_all(why, width, 0), member::overview(member, link, width)].concat())
    }

    fn about_node(&self, marked: Marked, width: usize) -> (String, Vec<Line>) {
        let path = self.page.tree.selected_path();
        let since = self.page.timeline.since.as_ref().map(|since| Line::styled(since, style::KEYWORD));
        let mut lines = layout::wrap(&property::facts(marked), width, 2);
        lines.extend(wrap_all(since, width, 2));
        lines.extend(property::explanation(&marked.node, width));
        // Without descriptions, their own line tells of the flags too.
        if marked.replaces == Replaces::Unknown && self.page.at.shape_release.has_descriptions() {
            let place = if self.cx.ui.focus == Focus::Search { "in the view, " } else { "" };
            let advice = format!("{place}{} fetches the replacement flags", key_for(Action::Fetch));
            lines.extend(layout::wrap(&Line::styled(advice, style::FAINT), width, 2));
        }
        (if path.is_empty() { marked.node.label() } else { path.to_string() }, lines)
    }

    /// One line on how to get descriptions, where the release has none.
    pub fn missing_descriptions(&self) -> Option<Line> {
        let release = self.page.at.shape_release;
        let mut line = match self.cx.ui.focus {
            _ if release.has_descriptions() => return None,
            Focus::Search => format!("in the view, {} fetches descriptions", key_for(Action::Fetch)).into(),
            Focus::View if release.id().version().is_some_and(|version| self.cx.is_installed(version)) => {
                hint(Action::ImportInstalled, "imports descriptions from the project's virtual environment")
            }
            Focus::View => hint(Action::Fetch, "fetches descriptions, flags and Azure's catalog"),
        };
        line.spans.last_mut()?.roles = style::FAINT;
        Some(line)
    }
}

/// Whether it is unknown of the selected row, or of an input at the top, if it replaces the resource.
pub fn lacks_replacement_flags(page: &Page) -> bool {
    let mut inputs = page.at.shape.inputs().properties();
    inputs.any(|input| page.at.replaces(Side::Input, &[Node::Property(input)]) == Replaces::Unknown)
        || marked(page, page.tree.cursor.row).is_some_and(|row| row.replaces == Replaces::Unknown)
}

/// A row with whether it replaces the resource. `None` for a heading.
pub fn marked<'a>(Page { at, tree, .. }: &Page<'a>, position: usize) -> Option<Marked<'a>> {
    // A snippet's tree may be of another shape, such as the catalog's for Bicep.
    let replaces = (tree.member() == at.shape).then(|| at.replaces(tree.side(position), &tree.trail(position)));
    Some(Marked { node: tree.row(position).node?, replaces: replaces.unwrap_or(Replaces::NotApplicable) })
}

/// Deep in a recursive type, the rows in sight move left rather than off the screen.
pub fn hidden_levels(tree: &Tree, window: Range<usize>, width: usize) -> usize {
    let deepest = window.map(|row| tree.row(row).depth).max().unwrap_or(0);
    deepest.saturating_sub((width / 6).max(4))
}

pub fn name_of_row(tree: &Tree, position: usize, hidden_levels: usize, lead: Span<'static>) -> Line {
    let row = tree.row(position);
    let mark = match (row.has_children, row.is_unfolded) {
        (false, _) => "  ",
        (true, true) => "▾ ",
        (true, false) => "▸ ",
    };
    let indent = layout::blank(2 * row.depth.saturating_sub(hidden_levels));
    let line = Line::from(vec![indent, Span::faint(mark)]);
    let roles = if row.is_match { style::MATCH } else { style::PLAIN };
    if let Some(label) = row.subscript.as_ref().map(ToString::to_string).or(row.implicit.map(|own| own.name.to_owned()))
    {
        return line.and([lead, Span::styled(text::clean_line(&label).into_owned(), roles)]);
    }
    let Some(node) = &row.node else {
        let side = tree.side(position);
        let is_empty = row.is_unfolded && (position + 1 == tree.len() || tree.row(position + 1).depth == 0);
        let none = (is_empty && tree::children(tree.member().side(side)).is_empty()).then(|| Span::faint("  none"));
        return line.and([Span::styled(member::side_title(tree.member().kind(), side), style::STRONG)]).and(none);
    };
    let name = property::name(node, roles);
    line.and([lead]).and(name).and(row.is_cycle.then(|| Span::faint(" ↻")))
}

/// The name, the type from `column` on, and the description in a column that no type pushes aside.
fn table_row(name: Line, marked: Marked, column: usize, width: usize) -> Line {
    let padding = layout::blank(column.saturating_sub(name.width()).max(2));
    let line = name.and([padding]);
    let room = width.saturating_sub(column);
    let type_width = (room * 2 / 5).max(MIN_CELL_WIDTH);
    let description = match marked.node {
        // An enum's values say more than the start of its description.
        node if !node.ty().enums().is_empty() && property::summary(marked, room).width() > type_width => None,
        Node::Property(property) if type_width + 2 + MIN_CELL_WIDTH <= room => property.description(),
        _ => None,
    };
    let end = if description.is_some() { column + type_width } else { width };
    let line = with_summary(line, marked, end);
    let Some(description) = description else { return line };
    layout::fit(line, end).and([layout::blank(2), Span::faint(markdown::first_line(description))])
}

/// Adds the type and its marks, up to the column `end`. A list whose type is cut keeps its `[]`.
fn with_summary(line: Line, marked: Marked, end: usize) -> Line {
    const LIST: &str = "[]";
    let room = end.saturating_sub(line.width());
    let brief = property::brief_type(marked.node.ty());
    if !brief.ends_with(LIST) || brief.len() <= room {
        return line.and(property::summary(marked, room).spans);
    }
    let mut spans = property::summary(marked, room.saturating_sub(LIST.len())).spans;
    let after_cut = spans.iter().position(|span| span.content == "…").map_or(spans.len(), |cut| cut + 1);
    spans.insert(after_cut, Span::styled(LIST, style::TYPE));
    line.and(spans)
}

/// Where there is room for little more than names, a type is shown whole or not at all.
fn with_type_at_edge(mut name: Line, node: Option<Node>, width: usize) -> Line {
    if let Some(Node::Property(property)) = node {
        let ty = Span::styled(property::brief_type(property.ty()), style::TYPE);
        if let Some(gap @ 2..) = width.checked_sub(name.width() + ty.width()) {
            name.spans.extend([layout::blank(gap), ty]);
        }
    }
    name
}
