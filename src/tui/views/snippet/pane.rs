//! The inputs with their values, and what is known of the selected one.

use std::ops::Range;

use super::SnippetView;
use crate::query::editor::is_placeholder;
use crate::render::{member, property};
use crate::schema::text;
use crate::schema::tree::Node;
use crate::tui::prelude::*;
use crate::tui::views::properties::{self, TreePane};

/// More would crowd out the rows. The code's comments have every warning.
const MAX_WARNING_LINES: usize = 3;

pub struct SnippetPane<'v, 'a> {
    pub view: &'v SnippetView<'a>,
    pub tree: TreePane<'v, 'a>,
}

impl Pane for SnippetPane<'_, '_> {
    fn title(&self) -> Line {
        self.tree.title()
    }

    fn head(&self, width: usize) -> Vec<Line> {
        let warnings = self.view.editor.sheet().map_or(&[][..], |sheet| &sheet.warnings);
        let warnings = warnings.iter().take(MAX_WARNING_LINES + 1).map(|warning| {
            Line::styled(text::clean_line(warning), style::CHANGED).after(Span::styled("⚠ ", style::WARNING))
        });
        let mut lines = wrap_all(warnings, width, 2);
        if lines.len() > MAX_WARNING_LINES {
            lines.truncate(MAX_WARNING_LINES);
            lines.push(Line::styled("  … the comments above the code have the rest", style::FAINT));
        }
        self.program_line(width).into_iter().chain(lines).collect()
    }

    fn row_count(&self) -> usize {
        self.tree.row_count()
    }

    /// Each name is whole if it can be, and its value has the rest.
    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        let tree = &self.tree.page.tree;
        let hidden_levels = properties::hidden_levels(tree, window.clone(), width);
        let rows = window.map(|row| self.name_and_value(row, hidden_levels, width)).collect_vec();
        // It moves only for a name that would run into it.
        let widest = rows.iter().map(|(name, _)| name.width() + 2).filter(|&own| own <= width * 3 / 5).max();
        let column = widest.unwrap_or(0).max(width / 2);
        let line = |(name, value): (Line, Span<'static>)| {
            let gap = layout::blank(column.saturating_sub(name.width()).max(2));
            if name.width() + gap.width() + 2 <= width { name.and([gap, value]) } else { keep_end(name, width) }
        };
        rows.into_iter().map(line).collect()
    }

    fn detail(&self, viewport: Viewport) -> Details {
        self.view.code_pane(viewport)
    }

    fn about(&self, width: usize) -> (Line, Vec<Line>) {
        let page = self.tree.page;
        let Some(marked) = properties::marked(page, page.tree.cursor.row) else { return self.about_resource(width) };
        let mut lines = property::explanation(&marked.node, width);
        lines.extend(layout::wrap(&property::facts(marked), width, 2));
        lines.extend(wrap_all(self.tree.missing_descriptions(), width, 0));
        (marked.node.label().into(), lines)
    }
}

impl SnippetPane<'_, '_> {
    /// The program's resources around the current one.
    fn program_line(&self, width: usize) -> Option<Line> {
        let editor = &self.view.editor;
        let size = Some(editor.program_size()).filter(|&size| size > 0)?;
        if !editor.language().is_pulumi() {
            return Some(Line::styled(format!("The program of {size} needs a Pulumi language"), style::FAINT));
        }
        if !editor.is_in_program() {
            return Some(hint(Action::JoinProgram, format_args!("adds this to your program of {size}")));
        }
        let names = editor.sheet().ok()?.names().collect_vec();
        let own = names.iter().position(|&(id, _)| id == editor.id())?;
        let counter = Span::faint(format!("{}/{} ", own + 1, names.len()));
        let mut room = (width / 2).saturating_sub(counter.width());
        let before = names[..own]
            .iter()
            .rev()
            .take_while(|(_, name)| room.checked_sub(name.len() + 2).inspect(|&left| room = left).is_some());
        let shown = names[own - before.count()..].iter().map(|&(id, name)| {
            let roles = if id == editor.id() { style::HEADING } else { style::FAINT };
            Span::styled(format!(" {} ", text::clean_line(name)), roles)
        });
        Some(Line::from(counter).and(shown))
    }

    fn name_and_value(&self, position: usize, hidden_levels: usize, width: usize) -> (Line, Span<'static>) {
        let (editor, tree) = (&self.view.editor, &self.tree.page.tree);
        let row = tree.row(position);
        let Some(node) = row.node else {
            let name = Line::styled(text::clean_line(editor.name().unwrap_or("Inputs")), style::STRONG);
            let start = editor.starter().map(|starter| format!("starter: {}", starter.name));
            let start = start.or(editor.is_minimal().then(|| "minimal".to_owned()));
            let name = Line::from_iter(name.spans.into_iter().map(|span| span.also(style::STRONG)));
            return (name, Span::faint(start.unwrap_or_default()));
        };
        let input = editor.input(&tree.steps(position)).ok();
        let tick = if input.as_ref().is_some_and(|input| input.is_included) {
            Span::styled("✓ ", style::ADDED)
        } else {
            Span::faint("· ")
        };
        let value = match (input.and_then(|input| input.value).zip(editor.sheet().ok()), node) {
            (Some(_), _) if row.is_unfolded => Span::default(),
            (Some((value, sheet)), _) => {
                let roles = if is_placeholder(value) { style::CHANGED | style::STRONG } else { style::VALUE };
                let summary = sheet.summary(value, width);
                Span::styled(
                    if summary.is_empty() { "\"\"".to_owned() } else { text::clean_line(&summary).into_owned() },
                    roles,
                )
            }
            (None, Node::Property(property)) => Span::faint(property::brief_type(property.ty())),
            (None, Node::Variant(_)) => Span::default(),
        };
        (properties::name_of_row(tree, position, hidden_levels.max(1), tick), value)
    }

    /// The starter, and the keys that act on the whole resource.
    fn about_resource(&self, width: usize) -> (Line, Vec<Line>) {
        let starter = self.view.editor.starter();
        let mut lines = paragraph(starter.map_or("", |starter| starter.title), width);
        let keys = [
            (Action::PickStarter, "picks a starter"),
            (
                Action::JoinProgram,
                if self.view.editor.is_in_program() { "adds another" } else { "adds it to a program" },
            ),
            (Action::AddNeeds, "adds what it needs"),
            (Action::Accept, "renames it"),
        ];
        lines.extend(keys.map(|(action, meaning)| key_hint(Scope::SNIPPET.key_for(action), meaning)));
        let member = self.tree.page.at.member;
        lines.push(Line::default());
        match starter.map(|starter| starter.notes.join("\n")).filter(|notes| !notes.is_empty()) {
            Some(notes) => lines.extend(paragraph(&notes, width)),
            None => lines.extend(member::overview(member, None, width)),
        }
        (member.name().to_owned().into(), lines)
    }
}

/// Neighbours often differ only at their ends, so a name that is too long loses its middle.
fn keep_end(mut name: Line, width: usize) -> Line {
    let excess = name.width().saturating_sub(width);
    if let Some(longest) = name.spans.iter_mut().max_by_key(|span| span.content.trim().len()).filter(|_| excess > 0) {
        let letters = longest.content.chars().collect_vec();
        let kept = letters.len().saturating_sub(excess + 1);
        let (start, end) = (&letters[..kept / 3], &letters[letters.len() - (kept - kept / 3)..]);
        longest.content = start.iter().chain(&['…']).chain(end).collect::<String>().into();
    }
    name
}
