//! The rows of the diff around the selected finding, to stand beside its line of source.

use super::{FindingsView, Target};
use crate::query::diff::Options;
use crate::query::pair::Pair;
use crate::render::diff::{self as render, FoldedTrees};
use crate::tui::prelude::*;

#[derive(Default)]
pub struct Peek<'a> {
    target: Option<Target>,
    compared: Load<Compared<'a>>,
}

struct Compared<'a> {
    /// What became of the member as a whole.
    title: Option<Line>,
    trees: FoldedTrees<'a>,
    /// The position of the finding's row, if it is about one.
    position: Option<usize>,
}

impl<'a> Peek<'a> {
    pub fn is_busy(&self) -> bool {
        self.compared.is_running()
    }

    /// Follows the selection of the findings in sight.
    pub fn settle(&mut self, view: Option<&FindingsView>, cx: &mut Context<'a>) {
        self.compared.poll();
        let selected = view.and_then(|view| view.selected()?.target.as_ref()).filter(|target| target.to.is_some());
        if selected == self.target.as_ref() {
            return;
        }
        self.target = selected.cloned();
        self.compared = match selected.cloned() {
            Some(target) => Load::Running(cx.ask(Lane::Diff, move |query| compare(query, target))),
            None => Load::NotStarted,
        };
    }

    /// At most `height` lines, and none for a finding that has no diff.
    pub fn lines(&self, width: usize, height: usize) -> Vec<Line> {
        let (Some(Target { from, to: Some(to), .. }), Some(compared)) = (&self.target, self.compared.ready()) else {
            return Vec::new();
        };
        let Compared { title, trees, position } = compared;
        let mut lines =
            Vec::from_iter(title.iter().filter(|_| height > 4).map(|title| layout::truncate(title.clone(), width)));
        lines.push(render::column_heads(&from.to_string(), &to.to_string(), width));
        let room = height.saturating_sub(lines.len());
        // The rows above lead down to the finding's, so a few of them are kept in sight.
        let first = position.map_or(0, |position| position.saturating_sub(room / 3));
        lines.extend((first..trees.positions().end).take(room).flat_map(|row| {
            if Some(row) != *position {
                return vec![trees.line(row, width)];
            }
            let strong = |line: Line| line.spans.into_iter().map(|span| span.also(style::STRONG)).collect();
            trees.lines(row, width).into_iter().map(strong).collect()
        }));
        lines.truncate(height);
        lines
    }
}

fn compare<'a>(query: Query<'a>, target: Target) -> Result<Compared<'a>> {
    let store = query.store();
    let pair = Pair::Releases(store.get(&target.from)?, store.get(target.to.as_ref().unwrap_or(&target.from))?);
    let member = query.member_diff(&pair, target.token, target.in_new, Options::default())?;
    let mut trees = FoldedTrees::new(member.alignment);
    let position = target.row.map(|(side, path)| trees.reveal(side, &path));
    Ok(Compared { title: member.diff.entries().next().map(render::entry_title), trees, position })
}
