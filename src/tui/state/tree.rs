//! The property tree: which rows are unfolded, filtered and selected.
//!
//! Entries are created only when their parent is first unfolded, since types can recurse.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashSet;

use crate::schema::text::holds;
use crate::schema::tree::{self, Node};
use crate::schema::{Member, Side};
use crate::tui::cursor::Cursor;

/// When the whole tree is wanted, every path is followed until this many entries exist. After
/// that a type is entered only at the first place it is met.
const EXHAUSTIVE_ENTRIES: usize = 3000;

pub struct Entry {
    /// `None` for the heading of a side.
    pub node: Option<Node<'static>>,
    pub side: Side,
    pub depth: usize,
    pub has_children: bool,
    pub is_unfolded: bool,
    /// Its type is already open above it.
    pub is_cycle: bool,
    parent: Option<usize>,
    children: Option<Range<usize>>,
}

pub struct Tree {
    pub member: Member<'static>,
    entries: Vec<Entry>,
    /// The entries in sight, top to bottom.
    pub rows: Vec<usize>,
    pub cursor: Cursor,
    pub required_only: bool,
    inputs_only: bool,
    filter: String,
    /// By entry, while there is a filter.
    matches: Vec<bool>,
    leads_to_match: Vec<bool>,
    /// The entries that make up the whole tree, once that has been needed.
    whole: Option<Vec<usize>>,
}

impl Tree {
    pub fn new(member: Member<'static>) -> Self {
        let heading = |side| Entry {
            node: None,
            side,
            depth: 0,
            has_children: true,
            is_unfolded: false,
            is_cycle: false,
            parent: None,
            children: None,
        };
        let mut tree = Self {
            member,
            entries: Side::BOTH.map(heading).into(),
            rows: Vec::new(),
            cursor: Cursor::default(),
            required_only: false,
            inputs_only: false,
            filter: String::new(),
            matches: Vec::new(),
            leads_to_match: Vec::new(),
            whole: None,
        };
        tree.fold_all();
        tree
    }

    pub fn entry(&self, row: usize) -> &Entry {
        &self.entries[self.rows[row]]
    }

    pub fn selected(&self) -> &Entry {
        self.entry(self.cursor.row)
    }

    pub fn filter(&self) -> &str {
        &self.filter
    }

    pub fn is_match(&self, row: usize) -> bool {
        self.matches.get(self.rows[row]) == Some(&true)
    }

    pub fn match_count(&self) -> usize {
        (0..self.rows.len()).filter(|&row| self.is_match(row)).count()
    }

    /// How many children the entry on a row has, if it has been unfolded.
    pub fn child_count(&self, row: usize) -> Option<usize> {
        self.entry(row).children.as_ref().map(Range::len)
    }

    /// The nodes from the top down to a row.
    pub fn trail(&self, row: usize) -> Vec<Node<'static>> {
        let mut trail: Vec<_> = self.ancestry(self.rows[row]).filter_map(|id| self.entries[id].node).collect();
        trail.reverse();
        trail
    }

    /// A row's dotted path, which is empty for a heading.
    pub fn path(&self, row: usize) -> String {
        tree::paths_along(&self.trail(row)).last().map(|(path, _)| path).unwrap_or_default()
    }

    pub fn selected_path(&self) -> String {
        self.path(self.cursor.row)
    }

    pub fn toggle(&mut self) {
        let id = self.rows[self.cursor.row];
        self.set_unfolded(id, !self.entries[id].is_unfolded);
        self.refresh(id);
    }

    pub fn unfold_or_descend(&mut self) {
        let next = self.rows.get(self.cursor.row + 1);
        match self.selected().is_unfolded {
            false => self.toggle(),
            true => {
                self.cursor.row += usize::from(next.is_some_and(|&id| self.entries[id].depth > self.selected().depth))
            }
        }
    }

    pub fn fold_or_ascend(&mut self) {
        match (self.selected().is_unfolded, self.selected().parent) {
            (true, _) => self.toggle(),
            (false, Some(parent)) => self.refresh(parent),
            (false, None) => {}
        }
    }

    pub fn unfold_all(&mut self) {
        for id in self.whole() {
            self.set_unfolded(id, true);
        }
        self.refresh(self.selected_id());
    }

    pub fn fold_all(&mut self) {
        for id in 0..self.entries.len() {
            self.set_unfolded(id, self.entries[id].node.is_none());
        }
        self.refresh(self.selected_id());
    }

    pub fn set_required_only(&mut self, required_only: bool) {
        self.required_only = required_only;
        self.refresh(self.selected_id());
    }

    /// Shows another shape, or only the inputs, and stays on the same path as far as that exists.
    pub fn adapt(&mut self, member: Member<'static>, inputs_only: bool) {
        if self.member != member {
            let (side, path) = (self.selected().side, self.selected_path());
            *self = Self { required_only: self.required_only, ..Self::new(member) };
            self.reveal(side, &path);
        }
        if std::mem::replace(&mut self.inputs_only, inputs_only) != inputs_only {
            self.refresh(self.selected_id());
        }
    }

    /// Keeps the rows whose name or enum values hold the last word, below names that hold the others.
    pub fn set_filter(&mut self, filter: &str) {
        filter.trim().clone_into(&mut self.filter);
        let selected = self.selected_id();
        let plain = self.filter.replace('_', "");
        let words: Vec<&str> = plain.split([' ', '.']).filter(|word| !word.is_empty()).collect();
        (self.matches, self.leads_to_match) = (Vec::new(), Vec::new());
        if words.is_empty() {
            self.filter.clear();
            self.fold_all_but(selected);
            return;
        }
        self.whole();
        self.matches = (0..self.entries.len()).map(|id| self.holds_words(id, &words)).collect();
        self.leads_to_match = vec![false; self.entries.len()];
        // A child always comes after its parent.
        for id in (0..self.entries.len()).rev() {
            self.entries[id].is_unfolded = self.leads_to_match[id];
            if let Some(parent) = self.entries[id].parent.filter(|_| self.matches[id] || self.leads_to_match[id]) {
                self.leads_to_match[parent] = true;
            }
        }
        self.refresh(selected);
        let nearest = (0..self.rows.len())
            .filter(|&row| self.is_match(row))
            .min_by_key(|&row| (self.entry(row).side, self.entry(row).depth));
        self.cursor = Cursor::at(nearest.unwrap_or(0));
    }

    /// Selects the row at `path`, or as much of the path as exists. True if all of it does.
    pub fn reveal(&mut self, side: Side, path: &str) -> bool {
        let mut pending = VecDeque::from([(side as usize, path)]);
        let mut seen = HashSet::default();
        let mut best = (side as usize, path.len());
        while let Some((id, rest)) = pending.pop_front().filter(|_| best.1 > 0) {
            for child in self.children(id) {
                let Some(node) = self.entries[child].node else { continue };
                let rest = match node {
                    Node::Variant(_) => Some(rest),
                    Node::Property(property) => rest
                        .strip_prefix(property.name())
                        .and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }),
                };
                if let Some(rest) = rest.filter(|rest| seen.insert((node.ty().key(), rest.len()))) {
                    best = if rest.len() < best.1 { (child, rest.len()) } else { best };
                    pending.push_back((child, rest));
                }
            }
        }
        self.unfold_above(best.0);
        self.refresh(best.0);
        best.1 == 0
    }

    fn selected_id(&self) -> usize {
        self.rows.get(self.cursor.row).copied().unwrap_or(0)
    }

    fn ancestry(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&id| self.entries[id].parent)
    }

    fn holds_words(&self, id: usize, words: &[&str]) -> bool {
        let name_holds = |id: usize, word: &str| match self.entries[id].node {
            Some(Node::Property(property)) => holds(property.name(), word),
            Some(variant) => holds(&variant.label(), word),
            None => false,
        };
        let value_holds = |word: &str| {
            let enums = self.entries[id].node.map(|node| node.ty().enums()).unwrap_or_default();
            enums
                .into_iter()
                .flat_map(|enumeration| enumeration.values())
                .any(|value| holds(value.value().as_json(), word))
        };
        words.split_last().is_some_and(|(last, others)| {
            (name_holds(id, last) || value_holds(last))
                && others.iter().all(|word| self.ancestry(id).any(|id| name_holds(id, word)))
        })
    }

    fn fold_all_but(&mut self, id: usize) {
        self.fold_all();
        self.unfold_above(id);
        self.refresh(id);
    }

    fn unfold_above(&mut self, id: usize) {
        for ancestor in self.ancestry(id).skip(1).collect::<Vec<_>>() {
            self.set_unfolded(ancestor, true);
        }
    }

    fn set_unfolded(&mut self, id: usize, is_unfolded: bool) {
        self.entries[id].is_unfolded = is_unfolded && self.entries[id].has_children;
        if self.entries[id].is_unfolded {
            self.children(id);
        }
    }

    fn children(&mut self, id: usize) -> Range<usize> {
        let Entry { node, side, depth, ref children, .. } = self.entries[id];
        if let Some(children) = children {
            return children.clone();
        }
        let open: Vec<_> =
            self.ancestry(id).filter_map(|id| Some(self.entries[id].node?.enters()?.ty().key())).collect();
        let first = self.entries.len();
        self.entries.extend(tree::children(node.map_or(self.member.side(side), |node| node.ty())).into_iter().map(
            |node| Entry {
                node: Some(node),
                side,
                depth: depth + 1,
                has_children: node.has_children(),
                is_unfolded: false,
                is_cycle: node.enters().is_some_and(|object| open.contains(&object.ty().key())),
                parent: Some(id),
                children: None,
            },
        ));
        let children = first..self.entries.len();
        self.entries[id].children.insert(children).clone()
    }

    /// The entries to unfold so that every type is in sight at least once.
    fn whole(&mut self) -> Vec<usize> {
        if let Some(whole) = &self.whole {
            return whole.clone();
        }
        let (mut pending, mut entered, mut whole, mut count) =
            (VecDeque::from([0, 1]), HashSet::default(), Vec::new(), 0);
        while let Some(id) = pending.pop_front() {
            let Entry { node, side, has_children, is_cycle, .. } = self.entries[id];
            let is_new = node.is_none_or(|node| entered.insert((side, node.ty().key())));
            if has_children && !is_cycle && (is_new || count < EXHAUSTIVE_ENTRIES) {
                let children = self.children(id);
                count += children.len();
                pending.extend(children);
                whole.push(id);
            }
        }
        self.whole.insert(whole).clone()
    }

    /// Lists the rows again and selects `wanted`, or its nearest ancestor in sight.
    fn refresh(&mut self, wanted: usize) {
        self.rows.clear();
        let mut pending = if self.inputs_only { vec![0] } else { vec![1, 0] };
        while let Some(id) = pending.pop() {
            self.rows.push(id);
            if let Some(children) = self.entries[id].children.clone().filter(|_| self.entries[id].is_unfolded) {
                pending.extend(children.rev().filter(|&child| self.is_shown(id, child)));
            }
        }
        let row = self.ancestry(wanted).find_map(|id| self.rows.iter().position(|&row| row == id));
        self.cursor.row = row.unwrap_or(0);
    }

    fn is_shown(&self, parent: usize, child: usize) -> bool {
        let is = |flags: &[bool], id: usize| flags.get(id) == Some(&true);
        let is_optional = matches!(self.entries[child].node, Some(Node::Property(property)) if !property.is_required());
        // Below a match that the user unfolds, everything shows.
        let is_narrowed =
            !self.filter.is_empty() && (is(&self.leads_to_match, parent) || self.entries[parent].node.is_none());
        !(self.required_only && is_optional)
            && (!is_narrowed || is(&self.matches, child) || is(&self.leads_to_match, child))
    }
}
