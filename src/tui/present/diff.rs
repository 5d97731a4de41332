//! The diff view: namespaces, a namespace's members, or one member's trees side by side.

use std::ops::Range;

use super::{Detail, Presenter, key_hint, paragraph, title};
use crate::diff::{Diff, Entry};
use crate::render::diff::{self as render, Layout};
use crate::render::{Line, layout, property, style};
use crate::tui::app::App;
use crate::tui::cursor::Cursor;
use crate::tui::keys::{Action, key_for};
use crate::tui::state::{Comparison, Item, Level, MemberDiff};

/// On a lower screen the namespaces need the room, so only the verdict is shown.
const WHOLE_SUMMARY_FROM: u16 = 30;

pub struct DiffView<'a> {
    app: &'a App,
    comparison: &'a Comparison,
    items: Vec<Item<'a>>,
}

impl<'a> DiffView<'a> {
    pub fn new(app: &'a App, comparison: &'a Comparison) -> Self {
        Self { app, comparison, items: comparison.items() }
    }

    fn member_head(&self, member: &MemberDiff, width: usize) -> Vec<Line<'static>> {
        let mut lines = match member.diff.entries().next() {
            Some(entry) => layout::wrap(&render::entry_title(entry), width, 4),
            None => {
                let hint = key_hint(key_for(Action::PickOld), "compares with something else");
                layout::wrap(&Line::from_iter(["No changes. ".into()].into_iter().chain(hint)), width, 0)
            }
        };
        lines.extend(
            self.comparison.note().iter().flat_map(|note| paragraph(note, width)).map(|line| line.style(style::FAINT)),
        );
        let [old, new] = self.comparison.labels();
        lines.push(render::column_heads(&old, &new, width));
        lines
    }

    fn list_head(&self, width: usize) -> Vec<Line<'static>> {
        let view = &self.comparison.view;
        let mut lines = match self.comparison.level {
            Level::Namespaces => {
                let mut summary = self.comparison.summary.clone();
                if self.app.size.height < WHOLE_SUMMARY_FROM {
                    summary.truncate(1);
                }
                // The pane's title already names the two releases.
                summary[0].spans.retain(|span| span.style != style::HEADING && !span.content.trim().is_empty());
                summary.iter().flat_map(|line| layout::wrap(line, width, 2)).collect()
            }
            _ => Vec::new(),
        };
        if self.app.stack.is_some() && !lines.is_empty() {
            let check = key_hint(key_for(Action::Stack), "lists what breaks for this stack  ");
            lines.push(check.into_iter().chain(key_hint(key_for(Action::CloseStack), "closes it")).collect());
        }
        if self.items.is_empty() {
            lines.push(Line::from_iter(match (view.filter.is_empty(), view.breaking_only) {
                (false, _) => key_hint("esc", "clears the filter, which matches nothing here"),
                (true, true) => key_hint(key_for(Action::BreakingOnly), "shows every change; none here breaks"),
                (true, false) => {
                    key_hint(key_for(Action::PickOld), "compares with another release; nothing here changed")
                }
            }));
        } else if !lines.is_empty() {
            lines.push(Line::styled("─".repeat(width), style::FAINT));
        }
        lines
    }

    fn entry_lines(&self, diff: &Diff, entry: &Entry, width: usize) -> Vec<Line<'static>> {
        let title_height = layout::wrap(&render::entry_title(entry), width, 8).len();
        render::entry_lines(diff, entry, Layout::Unified(Some(width))).split_off(title_height)
    }

    fn member_detail(&self, member: &MemberDiff, width: usize) -> (String, Vec<Line<'static>>) {
        let row = member.alignment.row(self.comparison.cursor.row);
        let Some((row, node)) = row.and_then(|row| Some((row, row.new.or(row.old)?))) else {
            let lines = member.diff.entries().flat_map(|entry| self.entry_lines(&member.diff, entry, width));
            return ("All changes".to_owned(), lines.collect());
        };
        let changes = row
            .changes
            .iter()
            .map(|change| Line::from_iter(render::gutter(change).into_iter().chain(render::phrase(change))));
        let mut lines: Vec<_> =
            changes.chain([property::facts(&node)]).flat_map(|line| layout::wrap(&line, width, 4)).collect();
        lines.extend(property::explanation(&node, width));
        (row.path.clone(), lines)
    }
}

fn item_line(item: Item, name_width: usize) -> Line<'static> {
    match item {
        Item::Namespace(namespace) => render::namespace_title(namespace, name_width),
        Item::Module(namespace, module) => render::module_title(namespace, module),
        Item::Entry(entry) => render::entry_title(entry),
    }
}

impl Presenter for DiffView<'_> {
    fn title(&self) -> Line<'static> {
        let Comparison { level, view, options, .. } = self.comparison;
        let [old, new] = self.comparison.labels();
        let place = match level {
            Level::Namespaces => self.app.stack.as_ref().map(|_| "this stack's resources".to_owned()),
            Level::Namespace(name) => Some(name.clone()),
            Level::Module(name, version) => Some(format!("{name}/{}", version.module())),
            Level::Member(token, _) => Some(token.short()),
        };
        let filter = (!view.filter.is_empty()).then(|| format!("\"{}\"", view.filter));
        let modes = [view.breaking_only.then_some("breaking only"), options.docs.then_some("with descriptions")];
        title(
            format!("{old} → {new}"),
            filter.into_iter().chain(modes.into_iter().flatten().map(str::to_owned)).chain(place),
        )
    }

    fn head(&self, width: usize) -> Vec<Line<'static>> {
        let Comparison { error, member, filtered, .. } = self.comparison;
        match (error, member, filtered) {
            (Some(error), ..) => paragraph(&format!("{error:#}"), width),
            (_, Some(member), _) => self.member_head(member, width),
            (_, _, Some(_)) if !self.comparison.is_at_member() => self.list_head(width),
            _ => paragraph("Comparing…", width),
        }
    }

    fn row_count(&self) -> usize {
        self.comparison.row_count()
    }

    fn cursor(&self) -> Option<Cursor> {
        Some(self.comparison.cursor)
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line<'static>> {
        if let Some(member) = &self.comparison.member {
            return window.filter_map(|row| member.alignment.row(row)).map(|row| render::row(row, width)).collect();
        }
        let name_width = self
            .items
            .iter()
            .map(|item| if let Item::Namespace(it) = item { it.name.len() } else { 0 })
            .max()
            .unwrap_or(0);
        self.items[window].iter().map(|&item| item_line(item, name_width)).collect()
    }

    fn detail(&self, width: usize, scroll: usize, height: usize) -> Detail {
        let Comparison { member, filtered, cursor, .. } = self.comparison;
        let titles = |entries: &[Entry]| {
            let lines = entries.iter().skip(scroll).take(height).map(render::entry_title).collect();
            (lines, entries.len().saturating_sub(height))
        };
        let (title, (lines, max_scroll)) = match (member, filtered, self.items.get(cursor.row)) {
            (Some(member), ..) => {
                let (title, lines) = self.member_detail(member, width);
                return Detail::of(title, lines, scroll, height);
            }
            (_, Some(diff), Some(Item::Entry(entry))) => {
                return Detail::of(entry.token.short(), self.entry_lines(diff, entry, width), scroll, height);
            }
            (_, _, Some(Item::Namespace(namespace))) => (namespace.name.clone(), titles(&namespace.entries)),
            (_, _, Some(Item::Module(_, module))) => (module.version.to_string(), titles(&module.entries)),
            _ => return Detail::default(),
        };
        Detail { title: title.into(), lines, max_scroll }
    }
}
