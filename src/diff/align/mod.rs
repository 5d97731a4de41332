//! Two members' property trees, row against row, for side-by-side views.
//!
//! At first the tree is open just far enough to show every change at its shortest path. Anything
//! else is expanded when asked, so recursive types cost nothing.

mod expand;

use itertools::Itertools;

use super::comparer::{Comparer, PairId};
use super::pair::CompareRules;
use super::{Change, Options};
use crate::schema::tree::Node;
use crate::schema::{Member, Side, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Unchanged,
    Added,
    Removed,
    Changed,
    /// Only something further down has changed.
    ChangedInside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    /// "Inputs" or "Outputs", at depth 0.
    Heading,
    Node,
    /// Stands for a run of rows. `repeats` of them are variants whose changes are all shown elsewhere.
    Fold {
        rows: usize,
        repeats: usize,
    },
}

#[derive(Clone)]
pub struct Row<'a> {
    pub kind: RowKind,
    pub side: Side,
    pub depth: usize,
    pub path: String,
    pub old: Option<Node<'a>>,
    pub new: Option<Node<'a>>,
    pub status: Status,
    /// The changes to this row itself. The children of an added or removed row have none.
    pub changes: Vec<Change>,
    /// Whether a change here or further down is breaking.
    pub breaks: bool,
    pub has_children: bool,
    pub is_open: bool,
}

/// Which rows are listed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// List unchanged rows one by one, instead of folding each run of them.
    pub unfold: bool,
    pub breaking_only: bool,
    /// List only paths that contain this, in any letter case, among the rows expanded so far.
    pub filter: String,
}

struct Slot<'a> {
    row: Row<'a>,
    parent: Option<usize>,
    types: (Option<Type<'a>>, Option<Type<'a>>),
    rules: Option<CompareRules>,
    pair: Option<PairId>,
    children: Option<Vec<usize>>,
    /// Whether it is, or leads to, the first row to show some change.
    is_essential: bool,
    /// Whether the user took it out of a fold.
    is_revealed: bool,
}

enum Listed<'a> {
    Slot(usize),
    Fold(Box<Row<'a>>, Vec<usize>),
}

pub struct Alignment<'a> {
    comparer: Comparer<'a>,
    /// The two headings come first.
    slots: Vec<Slot<'a>>,
    view: View,
    listed: Vec<Listed<'a>>,
}

/// Either member may be missing, for one that was added or removed.
pub fn align<'a>(old: Option<Member<'a>>, new: Option<Member<'a>>, options: Options) -> Alignment<'a> {
    let mut alignment =
        Alignment { comparer: Comparer::default(), slots: Vec::new(), view: View::default(), listed: Vec::new() };
    for side in Side::BOTH {
        let rules = old.zip(new).map(|(old, new)| CompareRules::new(old, new, side, options));
        let types = (old.map(|member| member.side(side)), new.map(|member| member.side(side)));
        let row = Row { kind: RowKind::Heading, is_open: true, ..Row::blank(side, 0) };
        alignment.add(row, None, types, rules);
    }
    (0..Side::BOTH.len()).for_each(|heading| alignment.open_changes(heading));
    alignment.list();
    alignment
}

impl Row<'_> {
    fn blank(side: Side, depth: usize) -> Self {
        Self {
            kind: RowKind::Node,
            side,
            depth,
            path: String::new(),
            old: None,
            new: None,
            status: Status::Unchanged,
            changes: Vec::new(),
            breaks: false,
            has_children: false,
            is_open: false,
        }
    }

    fn is_variant(&self) -> bool {
        matches!(self.new.or(self.old), Some(Node::Variant(_)))
    }
}

impl<'a> Alignment<'a> {
    pub fn len(&self) -> usize {
        self.listed.len()
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn row(&self, position: usize) -> Option<&Row<'a>> {
        self.listed.get(position).map(|listed| self.row_of(listed))
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &Row<'a>> + ExactSizeIterator {
        self.listed.iter().map(|listed| self.row_of(listed))
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// Returns where the row at `selected` is now, or else the nearest row above it in the tree.
    pub fn set_view(&mut self, view: View, selected: usize) -> usize {
        let slot = self.slot_at(selected);
        if view.unfold != self.view.unfold {
            self.slots.iter_mut().for_each(|slot| slot.is_revealed = false);
        }
        self.view = view;
        self.list();
        self.locate(slot)
    }

    /// Opens or closes a row. Opening a fold lists its rows.
    pub fn set_open(&mut self, position: usize, is_open: bool) {
        match self.listed.get(position) {
            Some(&Listed::Slot(slot)) if self.slots[slot].row.has_children => {
                self.expand(slot);
                self.slots[slot].row.is_open = is_open;
            }
            Some(Listed::Fold(_, slots)) => slots.iter().for_each(|&slot| self.slots[slot].is_revealed = is_open),
            _ => return,
        }
        self.list();
    }

    pub fn parent(&self, position: usize) -> Option<usize> {
        let parent = self.slots[self.slot_at(position)?].parent?;
        Some(self.locate(Some(parent)))
    }

    /// The next row that has a change, or is closed over one.
    pub fn next_change(&self, after: usize) -> Option<usize> {
        (after + 1..self.len()).find(|&position| self.is_stop(position))
    }

    pub fn previous_change(&self, before: usize) -> Option<usize> {
        (0..before.min(self.len())).rfind(|&position| self.is_stop(position))
    }

    fn is_stop(&self, position: usize) -> bool {
        let Listed::Slot(slot) = self.listed[position] else { return false };
        let Slot { row, is_essential, .. } = &self.slots[slot];
        !row.changes.is_empty() || (*is_essential && !row.is_open)
    }

    fn row_of<'s>(&'s self, listed: &'s Listed<'a>) -> &'s Row<'a> {
        match listed {
            &Listed::Slot(slot) => &self.slots[slot].row,
            Listed::Fold(row, _) => row,
        }
    }

    fn slot_at(&self, position: usize) -> Option<usize> {
        self.listed.get(position).map(|listed| listed.slots()[0])
    }

    fn locate(&self, slot: Option<usize>) -> usize {
        let mut lineage = std::iter::successors(slot, |&slot| self.slots[slot].parent);
        lineage.find_map(|slot| self.listed.iter().position(|listed| listed.slots().contains(&slot))).unwrap_or(0)
    }

    fn list(&mut self) {
        let filter = &self.view.filter;
        let mut matches = vec![filter.is_empty(); self.slots.len()];
        // A child is always stored after its parent.
        for (position, slot) in self.slots.iter().enumerate().rev().filter(|_| !filter.is_empty()) {
            matches[position] |= crate::schema::text::holds(&slot.row.path, filter);
            if let Some(parent) = slot.parent {
                matches[parent] |= matches[position];
            }
        }
        let mut listed = Vec::new();
        let mut pending: Vec<Listed> = (0..Side::BOTH.len()).rev().map(Listed::Slot).collect();
        while let Some(next) = pending.pop() {
            if let Listed::Slot(slot) = next
                && let Slot { row: row @ Row { is_open: true, .. }, children: Some(children), .. } = &self.slots[slot]
            {
                let has_differences = matches!(row.status, Status::Changed | Status::ChangedInside);
                let may_fold = !self.view.unfold
                    && filter.is_empty()
                    && (row.kind == RowKind::Heading || (has_differences && self.slots[slot].pair.is_some()));
                let is_wanted = |&child: &usize| {
                    matches[child]
                        && (!self.view.breaking_only
                            || !has_differences && row.depth > 0
                            || self.slots[child].row.breaks)
                };
                let wanted = children.iter().copied().filter(is_wanted).collect_vec();
                pending.extend(self.fold(&wanted, may_fold).into_iter().rev());
            }
            listed.push(next);
        }
        self.listed = listed;
    }

    fn fold(&self, siblings: &[usize], may_fold: bool) -> Vec<Listed<'a>> {
        let is_dull = |&slot: &usize| {
            let Slot { row, is_essential, is_revealed, .. } = &self.slots[slot];
            let is_repeat = row.is_variant() && row.status == Status::ChangedInside && !is_essential;
            may_fold && !is_revealed && !row.is_open && (row.status == Status::Unchanged || is_repeat)
        };
        let list = |run: &[usize]| match *run {
            [only] => Listed::Slot(only),
            _ => {
                let first = &self.slots[run[0]].row;
                let repeats = run.iter().filter(|&&slot| self.slots[slot].row.status != Status::Unchanged).count();
                let kind = RowKind::Fold { rows: run.len(), repeats };
                Listed::Fold(
                    Box::new(Row { kind, has_children: true, ..Row::blank(first.side, first.depth) }),
                    run.to_vec(),
                )
            }
        };
        siblings.chunk_by(|a, b| is_dull(a) && is_dull(b)).map(list).collect()
    }
}

impl Listed<'_> {
    fn slots(&self) -> &[usize] {
        match self {
            Self::Slot(slot) => std::slice::from_ref(slot),
            Self::Fold(_, slots) => slots,
        }
    }
}
