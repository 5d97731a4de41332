//! The property tree: which rows are unfolded, filtered and selected.
//!
//! Rows are created only when their parent is first unfolded, since types can recurse. A row's id is
//! its place among all that were created, and its position is its place among those that are listed.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashSet;

use crate::query::editor::{Layout, Subscript, TreeStep};
use crate::query::member::{ImplicitOutput, implicit_outputs};
use crate::schema::text::{fold_name, holds, is_same_name};
use crate::schema::tree::{self, Node, OpenObjects};
use crate::schema::{Member, PathSearch, PropertyPath, Side, Spelling};
use crate::tui::prelude::*;

/// When the whole tree is wanted, every path is followed until this many rows exist. After that a
/// type is entered only at the first place it is met.
const EXHAUSTIVE_ROWS: usize = 3000;

/// A property, a variant, an item of a snippet's list or map, or the heading of a side.
#[derive(Default)]
pub struct TreeRow<'a> {
    /// `None` for a heading or an implicit output. An item has the node of its collection.
    pub node: Option<Node<'a>>,
    pub subscript: Option<Subscript>,
    pub implicit: Option<ImplicitOutput>,
    pub depth: usize,
    pub has_children: bool,
    pub is_unfolded: bool,
    /// Its type is already open above it.
    pub is_cycle: bool,
    pub is_match: bool,
    leads_to_match: bool,
    /// Whether unfolding everything unfolds this row. Set by `grow_whole`.
    is_in_whole: bool,
    parent: Option<usize>,
    children: Option<Range<usize>>,
}

impl<'a> TreeRow<'a> {
    fn step(&self) -> Option<TreeStep<'a>> {
        Some(TreeStep { node: self.node?, subscript: self.subscript.clone() })
    }
}

pub struct Tree<'a> {
    member: Member<'a>,
    layout: Layout,
    /// By id. The two headings come first, and a child always comes after its parent.
    rows: Vec<TreeRow<'a>>,
    /// The ids at each position.
    listed: Vec<usize>,
    pub cursor: Cursor,
    /// Those that are listed.
    sides: &'static [Side],
    is_required_only: bool,
    filter: String,
}

impl<'a> Tree<'a> {
    pub fn new(member: Member<'a>) -> Self {
        Self::laid_out(member, Layout::default())
    }

    fn laid_out(member: Member<'a>, layout: Layout) -> Self {
        let mut tree = Self {
            member,
            layout,
            rows: Side::BOTH.map(|_| TreeRow { has_children: true, ..TreeRow::default() }).into(),
            listed: Vec::new(),
            cursor: Cursor::default(),
            sides: &Side::BOTH,
            is_required_only: false,
            filter: String::new(),
        };
        tree.fold_all();
        tree
    }

    pub fn member(&self) -> Member<'a> {
        self.member
    }

    pub fn len(&self) -> usize {
        self.listed.len()
    }

    pub fn row(&self, position: usize) -> &TreeRow<'a> {
        &self.rows[self.listed[position]]
    }

    pub fn selected(&self) -> &TreeRow<'a> {
        self.row(self.cursor.row)
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn is_required_only(&self) -> bool {
        self.is_required_only
    }

    pub fn side(&self, position: usize) -> Side {
        self.side_of(self.listed[position])
    }

    /// The nodes from the top down to a position.
    pub fn trail(&self, position: usize) -> Vec<Node<'a>> {
        self.steps(position).into_iter().filter(|step| step.subscript.is_none()).map(|step| step.node).collect()
    }

    /// As [`Self::trail`], with the items on the way.
    pub fn steps(&self, position: usize) -> Vec<TreeStep<'a>> {
        self.steps_to(self.listed[position])
    }

    fn steps_to(&self, id: usize) -> Vec<TreeStep<'a>> {
        let mut steps = self.ancestry(id).filter_map(|id| self.rows[id].step()).collect_vec();
        steps.reverse();
        steps
    }

    /// It is empty on a heading.
    pub fn selected_path(&self) -> PropertyPath {
        let name = |node| if let Node::Property(property) = node { Some(property.name()) } else { None };
        let implicit = self.selected().implicit.map(|output| output.name);
        self.trail(self.cursor.row).into_iter().filter_map(name).chain(implicit).collect()
    }

    /// What [`Self::reveal`] needs to find the selected row again, in this tree or another.
    pub fn position(&self) -> (Side, String) {
        (self.side(self.cursor.row), self.selected_path().to_string())
    }

    pub fn toggle(&mut self) {
        let id = self.selected_id();
        if !std::mem::take(&mut self.rows[id].is_unfolded) {
            self.unfold(id);
        }
        self.list(id);
    }

    pub fn unfold_or_descend(&mut self) {
        let next = self.listed.get(self.cursor.row + 1);
        if !self.selected().is_unfolded {
            self.toggle();
        } else if next.is_some_and(|&id| self.rows[id].depth > self.selected().depth) {
            self.cursor.row += 1;
        }
    }

    pub fn fold_or_ascend(&mut self) {
        if self.selected().is_unfolded {
            self.toggle();
        } else if let Some(parent) = self.selected().parent {
            self.list(parent);
        }
    }

    pub fn unfold_all(&mut self) {
        self.grow_whole();
        self.rows.iter_mut().for_each(|row| row.is_unfolded |= row.is_in_whole);
        self.list(self.selected_id());
    }

    pub fn fold_all(&mut self) {
        self.rows.iter_mut().for_each(|row| row.is_unfolded = false);
        Side::BOTH.into_iter().for_each(|side| self.unfold(heading(side)));
        self.list(self.selected_id());
    }

    pub fn toggle_required_only(&mut self) {
        self.is_required_only = !self.is_required_only;
        self.list(self.selected_id());
    }

    /// Shows another shape or other sides or other items, and stays on the same path as far as that exists.
    pub fn adapt(&mut self, member: Member<'a>, sides: &'static [Side], layout: &Layout) {
        if self.member != member {
            let (side, path) = self.position();
            *self = Self { is_required_only: self.is_required_only, ..Self::laid_out(member, layout.clone()) };
            self.reveal(side, &path);
        } else if self.layout != *layout {
            self.lay_out(layout.clone());
        }
        if std::mem::replace(&mut self.sides, sides) != sides {
            self.list(self.selected_id());
        }
    }

    /// Makes the rows anew, and keeps what is unfolded, filtered and selected.
    fn lay_out(&mut self, layout: Layout) {
        let labels = |id| (self.side_of(id), self.steps_to(id).iter().map(TreeStep::label).collect_vec());
        let unfolded = self.listed.iter().filter(|&&id| self.rows[id].is_unfolded).map(|&id| labels(id)).collect_vec();
        let (selected, cursor) = (labels(self.selected_id()), self.cursor);
        let Self { sides, is_required_only, .. } = *self;
        let before = std::mem::replace(self, Self { sides, is_required_only, ..Self::laid_out(self.member, layout) });
        if !before.filter.is_empty() {
            self.set_filter(&before.filter);
        }
        for (side, labels) in unfolded {
            let id = self.find(side, labels);
            self.ancestry(id).collect_vec().into_iter().for_each(|id| self.unfold(id));
        }
        self.cursor = cursor;
        let id = self.find(selected.0, selected.1);
        self.show(id);
    }

    /// Selects the input that these labels lead to.
    pub fn select_labels(&mut self, labels: impl IntoIterator<Item = String>) {
        let id = self.find(Side::Input, labels);
        self.show(id);
    }

    /// The row that these labels lead to, or the last one on the way. A list may have gained or lost its
    /// items: `subnets, name` finds `subnets, [0], name`, and the other way round.
    fn find(&mut self, side: Side, labels: impl IntoIterator<Item = String>) -> usize {
        let mut id = heading(side);
        for label in labels {
            let first_item = self.children(id).next().filter(|&child| self.rows[child].subscript.is_some());
            let found = [Some(id), first_item].into_iter().flatten().find_map(|parent| {
                self.children(parent).find(|&child| self.rows[child].step().is_some_and(|step| step.label() == label))
            });
            id = found.unwrap_or(id);
        }
        id
    }

    /// Keeps the rows whose name or enum values hold the last word, below names that hold the others.
    /// So `rules.default_a` finds `networkRuleSet.ipRules.defaultAction`.
    pub fn set_filter(&mut self, filter: &str) {
        let selected = self.selected_id();
        let words: Vec<_> = filter.split([' ', '.']).filter(|word| !word.is_empty()).map(Word::new).collect();
        self.filter = if words.is_empty() { String::new() } else { filter.to_owned() };
        for row in &mut self.rows {
            row.is_match = false;
            row.leads_to_match = false;
        }
        let Some((last, others)) = words.split_last() else {
            self.fold_all();
            return self.show(selected);
        };
        self.grow_whole();
        for id in (0..self.rows.len()).rev() {
            let is_match = self.matches(id, last, others);
            let row = &mut self.rows[id];
            row.is_match = is_match;
            row.is_unfolded = row.leads_to_match;
            if let Some(parent) = row.parent.filter(|_| row.is_match || row.leads_to_match) {
                self.rows[parent].leads_to_match = true;
            }
        }
        self.list(selected);
        let matches = (0..self.len()).filter(|&position| self.row(position).is_match);
        // `location` is meant rather than `extendedLocation`, which comes before it.
        let is_partial = |row: &TreeRow| row.step().is_none_or(|step| !is_same_name(&step.label(), last.typed));
        let nearest = matches
            .min_by_key(|&position| (self.side(position), self.row(position).depth, is_partial(self.row(position))));
        self.cursor = Cursor::at(nearest.unwrap_or(0));
    }

    fn matches(&self, id: usize, last: &Word, others: &[Word]) -> bool {
        let is_in_name = |word: &Word, id: usize| match self.rows[id].step() {
            Some(TreeStep { node: Node::Property(property), subscript: None }) => word.is_in(property.name()),
            Some(other) => word.is_in(&other.label()),
            None => self.rows[id].implicit.is_some_and(|output| word.is_in(output.name)),
        };
        let is_in_values = || {
            let enums = self.rows[id].node.map(|node| node.ty().enums()).unwrap_or_default();
            enums.into_iter().flat_map(|named| named.values()).any(|value| last.is_in(value.value().as_json()))
        };
        (is_in_name(last, id) || is_in_values())
            && others.iter().all(|word| self.ancestry(id).any(|id| is_in_name(word, id)))
    }

    /// Selects the row at `path`, or as much of the path as exists.
    pub fn reveal(&mut self, side: Side, path: &str) {
        let found = PathSearch::new(&[self.member.side(side)], path, Spelling::Exact).furthest();
        let mut id = heading(side);
        for wanted in found.iter().flat_map(|found| found.trail()) {
            let is_wanted = |node: Node| node.label() == wanted.label() && node.ty().key() == wanted.ty().key();
            id = self.children(id).next().filter(|&first| self.rows[first].subscript.is_some()).unwrap_or(id);
            id = self.children(id).find(|&child| self.rows[child].node.is_some_and(is_wanted)).unwrap_or(id);
        }
        self.show(id);
    }

    fn selected_id(&self) -> usize {
        self.listed.get(self.cursor.row).copied().unwrap_or(0)
    }

    /// A row and those above it, up to its heading.
    fn ancestry(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.rows[id].parent)
    }

    fn side_of(&self, id: usize) -> Side {
        Side::BOTH[self.ancestry(id).last().unwrap_or(id)]
    }

    /// Unfolds whatever hides a row, and selects it.
    fn show(&mut self, id: usize) {
        self.ancestry(id).skip(1).collect_vec().into_iter().for_each(|ancestor| self.unfold(ancestor));
        self.list(id);
    }

    fn unfold(&mut self, id: usize) {
        if self.rows[id].has_children {
            self.rows[id].is_unfolded = true;
            self.children(id);
        }
    }

    /// The ids of a row's children, which are created here if need be.
    fn children(&mut self, id: usize) -> Range<usize> {
        let TreeRow { node, depth, ref children, .. } = self.rows[id];
        if let Some(children) = children {
            return children.clone();
        }
        let steps = self.steps_to(id);
        let side = self.side_of(id);
        let open = OpenObjects::along(steps.iter().map(|step| step.node));
        // Only a snippet's inputs have items, and paths would slow the filter down for nothing.
        let is_laid_out = side == Side::Input && self.layout != Layout::default();
        let path = is_laid_out.then(|| steps.iter().fold(String::new(), |parent, step| step.path(&parent)));
        let subscripts = path.as_ref().map_or(&[][..], |path| self.layout.subscripts(path));
        let below = match node {
            Some(node @ Node::Property(_)) if !subscripts.is_empty() => {
                subscripts.iter().map(|subscript| TreeStep { node, subscript: Some(subscript.clone()) }).collect_vec()
            }
            _ if self.rows[id].implicit.is_some() => Vec::new(),
            _ => {
                let nodes = tree::children(node.map_or_else(|| self.member.side(side), |node| node.ty()));
                nodes.into_iter().map(|node| TreeStep { node, subscript: None }).collect()
            }
        };
        let child = || TreeRow { depth: depth + 1, parent: Some(id), ..TreeRow::default() };
        let rows = below.into_iter().map(|step| {
            let own = path.as_ref().map(|parent| step.path(parent));
            let has_items = own.as_ref().is_some_and(|own| !self.layout.subscripts(own).is_empty());
            let is_optional = matches!(step.node, Node::Property(property) if !property.is_required());
            let is_extra =
                is_optional && step.subscript.is_none() && !own.is_some_and(|own| self.layout.is_in_starter(&own));
            let row = TreeRow {
                node: Some(step.node),
                has_children: has_items || step.node.has_children(),
                is_cycle: step.subscript.is_none() && open.is_cycle(step.node),
                subscript: step.subscript,
                ..child()
            };
            (is_extra, row)
        });
        let rows = rows.sorted_by_key(|&(is_extra, _)| is_extra).map(|(_, row)| row);
        let implicit = (id == heading(Side::Output)).then(|| implicit_outputs(self.member)).into_iter().flatten();
        let first = self.rows.len();
        self.rows.extend(implicit.map(|output| TreeRow { implicit: Some(output), ..child() }).chain(rows));
        let children = first..self.rows.len();
        self.rows[id].children.insert(children).clone()
    }

    /// Creates and marks the rows to unfold so that every type is in sight at least once.
    fn grow_whole(&mut self) {
        let mut pending =
            VecDeque::from_iter(Side::BOTH.map(heading).into_iter().filter(|&id| !self.rows[id].is_in_whole));
        let mut entered = HashSet::default();
        let mut count = 0;
        while let Some(id) = pending.pop_front() {
            let TreeRow { node, has_children, is_cycle, .. } = self.rows[id];
            let is_new = node.is_none_or(|node| entered.insert((self.side_of(id), node.ty().key())));
            let is_new = is_new || self.rows[id].subscript.is_some();
            if has_children && !is_cycle && (is_new || count < EXHAUSTIVE_ROWS) {
                let children = self.children(id);
                count += children.len();
                pending.extend(children);
                self.rows[id].is_in_whole = true;
            }
        }
    }

    /// Lists the rows again and selects `wanted`, or its nearest ancestor that is listed.
    fn list(&mut self, wanted: usize) {
        self.listed.clear();
        let mut pending = self.sides.iter().rev().map(|&side| heading(side)).collect_vec();
        while let Some(id) = pending.pop() {
            self.listed.push(id);
            if let Some(children) = self.rows[id].children.clone().filter(|_| self.rows[id].is_unfolded) {
                pending.extend(children.rev().filter(|&child| self.is_shown(&self.rows[id], &self.rows[child])));
            }
        }
        let position = self.ancestry(wanted).find_map(|id| self.listed.iter().position(|&listed| listed == id));
        self.cursor.row = position.unwrap_or(0);
    }

    fn is_shown(&self, parent: &TreeRow, child: &TreeRow) -> bool {
        let is_optional = matches!(child.node, Some(Node::Property(property)) if !property.is_required());
        // Below a match that the user unfolds, everything shows.
        let is_narrowed = !self.filter.is_empty() && (parent.leads_to_match || parent.node.is_none());
        !(self.is_required_only && is_optional) && (!is_narrowed || child.is_match || child.leads_to_match)
    }
}

/// The id of a side's heading.
fn heading(side: Side) -> usize {
    side as usize
}

/// A word of the filter. It matches as typed, for `TLS1_2`, and without its punctuation, for `ip_rules`.
struct Word<'t> {
    typed: &'t str,
    folded: Option<String>,
}

impl<'t> Word<'t> {
    fn new(typed: &'t str) -> Self {
        Self { typed, folded: Some(fold_name(typed)).filter(|folded| (1..typed.len()).contains(&folded.len())) }
    }

    fn is_in(&self, text: &str) -> bool {
        holds(text, self.typed) || self.folded.as_ref().is_some_and(|folded| holds(text, folded))
    }
}
