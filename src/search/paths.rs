//! Finds the property paths that hold a query's words, by walking the graph of types.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::Cost;
use super::terms::{TermFinder, TermSet};
use crate::schema::{Member, Object, Property, Side, Type};

const PARENT: Cost = 2;
const OUTPUT: Cost = 3;

/// An object that the walk has entered, and the way there.
struct Visit<'a> {
    object: Object<'a>,
    /// The visit before, and the property of its object that leads here.
    from: Option<(usize, &'a str)>,
    path_hash: u64,
    terms: TermSet,
    cost: Cost,
}

/// A path that ends in a match. It is spelled out only if someone asks.
pub(super) struct PathMatch<'w, 'a> {
    pub side: Side,
    pub cost: Cost,
    /// The last name of the path.
    pub name: &'a str,
    /// Equal for equal paths within one graph.
    pub hash: u64,
    visit: usize,
    visits: &'w [Visit<'a>],
}

impl PathMatch<'_, '_> {
    pub fn path(&self) -> String {
        let parents = std::iter::successors(self.visits[self.visit].from, |&(visit, _)| self.visits[visit].from);
        let mut names: Vec<&str> = std::iter::once(self.name).chain(parents.map(|(_, name)| name)).collect();
        names.reverse();
        names.join(".")
    }
}

/// Walks members of one graph, and remembers what lies below each of its types.
pub(super) struct PathFinder<'n, 'a> {
    finder: &'n TermFinder,
    /// The terms in each property name, by [`Property::name_index`].
    by_name: Vec<Option<(TermSet, Cost)>>,
    /// For each object that has been explored, the terms in any name at or below it.
    below: Vec<Option<TermSet>>,
    visits: Vec<Visit<'a>>,
    entered: HashSet<(usize, TermSet)>,
    reported: HashSet<u64>,
}

impl<'n, 'a> PathFinder<'n, 'a> {
    /// Every member that is walked later must be among `members`.
    pub fn new(finder: &'n TermFinder, members: impl IntoIterator<Item = Member<'a>>) -> Self {
        let (entered, reported) = Default::default();
        let mut walker = Self { finder, by_name: Vec::new(), below: Vec::new(), visits: Vec::new(), entered, reported };
        walker.explore(members);
        walker
    }

    fn terms_of(&mut self, property: Property) -> (TermSet, Cost) {
        let index = property.name_index();
        if index >= self.by_name.len() {
            self.by_name.resize(index + 1, None);
        }
        *self.by_name[index].get_or_insert_with(|| self.finder.in_name(property.name()))
    }

    /// Fills `below`: first with the terms in each object's own names, which then spread to its parents
    /// until nothing changes. Types have cycles, so one pass from the leaves up would not do.
    fn explore(&mut self, members: impl IntoIterator<Item = Member<'a>>) {
        let mut pending = Vec::new();
        // Pairs of a type and one that holds it, by their indices.
        let mut parents = Vec::<(u32, u32)>::new();
        for member in members {
            self.below.resize(self.below.len().max(member.graph().type_count()), None);
            pending.extend(member.sides().into_iter().flat_map(Type::objects));
        }
        let mut grown = Vec::new();
        while let Some(object) = pending.pop() {
            let index = object.ty().index();
            if self.below[index].is_some() {
                continue;
            }
            let mut terms = 0;
            for property in object.properties() {
                terms |= self.terms_of(property).0;
                property.ty().for_each_object(|child| {
                    parents.push((child.ty().index() as u32, index as u32));
                    pending.push(child);
                });
            }
            self.below[index] = Some(terms);
            grown.extend((terms != 0).then_some(index as u32));
        }
        if !grown.is_empty() {
            parents.sort_unstable();
        }
        while let Some(child) = grown.pop() {
            let terms = self.below[child as usize].unwrap_or(0);
            let first = parents.partition_point(|&(other, _)| other < child);
            for &(_, parent) in parents[first..].iter().take_while(|&&(other, _)| other == child) {
                let known = self.below[parent as usize].get_or_insert(0);
                if terms & !*known != 0 {
                    *known |= terms;
                    grown.push(parent);
                }
            }
        }
    }

    /// Calls `found` with the shortest path to each property that completes the `wanted` terms. A path
    /// that is both an input and an output is found once, as an input.
    pub fn walk(&mut self, member: Member<'a>, wanted: TermSet, mut found: impl FnMut(PathMatch<'_, 'a>)) {
        self.reported.clear();
        for side in Side::BOTH {
            self.visits.clear();
            self.entered.clear();
            let cost = if side == Side::Output { OUTPUT } else { 0 };
            member.side(side).for_each_object(|object| {
                self.enter(Visit { object, from: None, path_hash: 0, terms: 0, cost }, wanted);
            });
            let mut next = 0;
            while let Some(&Visit { object, path_hash, terms: above, cost, .. }) = self.visits.get(next) {
                for property in object.properties() {
                    let (own, own_cost) = self.terms_of(property);
                    let own = own & wanted;
                    let terms = above | own;
                    let hash = FixedState::default().hash_one((path_hash, property.name_index()));
                    let name = property.name();
                    if own != 0 && terms == wanted && self.reported.insert(hash) {
                        found(PathMatch { side, cost: cost + own_cost, name, hash, visit: next, visits: &self.visits });
                    }
                    let cost = cost + PARENT + if terms != above { own_cost } else { 0 };
                    // Below a whole match, the words are looked for afresh.
                    let terms = if terms == wanted { 0 } else { terms };
                    property.ty().for_each_object(|object| {
                        self.enter(Visit { object, from: Some((next, name)), path_hash: hash, terms, cost }, wanted);
                    });
                }
                next += 1;
            }
        }
    }

    fn enter(&mut self, visit: Visit<'a>, wanted: TermSet) {
        let index = visit.object.ty().index();
        let below = self.below[index].unwrap_or(0) & wanted;
        if below != 0 && below | visit.terms == wanted && self.entered.insert((index, visit.terms)) {
            self.visits.push(visit);
        }
    }
}
