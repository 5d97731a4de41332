//! What the parts of a check note down, and how that becomes one finding for each place.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::hints::{self, Doubt};
use super::successors::Successor;
use super::{Correction, Coverage, Fix, Safety, SourceFinding, Subject};
use crate::check::{Advice, Finding, Unchecked};
use crate::diff::{Change, Rule};
use crate::schema::{PropertyPath, Side, Token};
use crate::source::{Location, Uses};
use crate::store::Store;

#[derive(Default)]
pub struct Notes<'a> {
    pub findings: Vec<SourceFinding>,
    /// The findings about a site's own name, with that site.
    pub names: Vec<(usize, SourceFinding)>,
    /// Findings that still lack their hints, and that another call may yet explain.
    pub doubts: Vec<Doubt<'a>>,
    pub unchecked: Vec<(Subject, Unchecked)>,
    /// The keys, attributes and paths that some member has, and whether one still has them as they are written.
    taken: HashMap<Location, bool>,
    /// By site: what its type or enum becomes at each place where its value is used.
    pub placed: HashMap<usize, Vec<Successor<'a>>>,
    /// The objects that have been checked against the type that they are given.
    pub checked: HashSet<Location>,
    /// Whether each was understood.
    calls: HashMap<Location, bool>,
    inputs: HashMap<Location, bool>,
}

impl<'a> Notes<'a> {
    pub fn joined(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.names.extend(other.names);
        self.doubts.extend(other.doubts);
        self.unchecked.extend(other.unchecked);
        self.checked.extend(other.checked);
        other.taken.into_iter().for_each(|(at, is_kept)| *self.taken.entry(at).or_default() |= is_kept);
        other.placed.into_iter().for_each(|(site, all)| self.placed.entry(site).or_default().extend(all));
        other.calls.into_iter().for_each(|(at, is_understood)| self.count_call(at, is_understood));
        other.inputs.into_iter().for_each(|(at, is_understood)| self.count_input(at, is_understood));
        self
    }

    /// Some member has the name here, and goes on having it.
    pub fn keep(&mut self, at: Location) {
        self.taken.insert(at, true);
    }

    /// Some member has the name here until the upgrade.
    pub fn take(&mut self, at: Location) {
        self.taken.entry(at).or_default();
    }

    pub fn count_call(&mut self, at: Location, is_understood: bool) {
        *self.calls.entry(at).or_insert(true) &= is_understood;
    }

    pub fn count_input(&mut self, at: Location, is_understood: bool) {
        *self.inputs.entry(at).or_insert(true) &= is_understood;
    }

    pub fn coverage(&self, uses: &Uses) -> Coverage {
        let places = uses.imports.iter().map(|import| import.item).chain(uses.references.iter().map(|one| one.at));
        let understood = |all: &HashMap<Location, bool>| all.values().filter(|&&is_understood| is_understood).count();
        Coverage {
            files: places.map(|at| at.file).unique().count(),
            calls: self.calls.len(),
            calls_understood: understood(&self.calls),
            inputs: self.inputs.len(),
            inputs_understood: understood(&self.inputs),
        }
    }

    /// Both are in the order of the source.
    pub fn settle(mut self, store: &'a Store) -> (Vec<SourceFinding>, Vec<(Subject, Unchecked)>) {
        self.doubts.retain(|doubt| doubt.is_refused || !self.taken.contains_key(&doubt.found.subject.at));
        let names = self.names.into_iter().map(|(_, found)| found);
        let mut findings = merged(names.chain(self.findings).chain(hints::resolve(store, self.doubts)));
        // Each edit of one place has to serve all that use it.
        let is_edit_of_key =
            |found: &&SourceFinding| found.edits_its_word() || found.finding.change.rule == Rule::PropertyRemoved;
        let edits =
            findings.iter().filter(is_edit_of_key).map(|found| (found.subject.at, found.corrections().to_vec()));
        let edits = edits.into_group_map();
        for found in findings.iter_mut().filter(|found| found.edits_its_word()) {
            if self.taken.get(&found.subject.at) == Some(&true) || !edits[&found.subject.at].iter().all_equal() {
                found.share();
            }
        }
        findings.sort_by_key(|found| (found.subject.at, found.finding.severity()));
        self.unchecked.sort_by_key(|(subject, _)| subject.at);
        self.unchecked.dedup_by_key(|(subject, _)| subject.at);
        (findings, self.unchecked)
    }
}

/// Of the findings that say the same of one place, the worst stands for all.
fn merged(findings: impl Iterator<Item = SourceFinding>) -> Vec<SourceFinding> {
    let mut kept: Vec<SourceFinding> = Vec::new();
    let mut positions = HashMap::default();
    for found in findings {
        let Finding { change, to, .. } = &found.finding;
        let name = change.path.names().next_back().map(str::to_owned);
        let destination = change.side.is_none().then(|| (to.clone(), found.new_spelling.clone()));
        let detail = change.old.clone().filter(|_| change.rule != Rule::PropertyRemoved);
        match positions.entry((found.subject.at, change.rule, name, detail, destination)) {
            Entry::Vacant(slot) => {
                slot.insert(kept.len());
                kept.push(found);
            }
            Entry::Occupied(known) => kept[*known.get()].absorb(found),
        }
    }
    kept
}

impl Subject {
    pub(super) fn new(at: Location, token: Option<Token>) -> Self {
        Self { at, token, name: None, used_at: None }
    }
}

impl SourceFinding {
    pub(super) fn new(subject: Subject, finding: Finding, spelling: String) -> Self {
        Self { subject, finding, spelling, new_spelling: None, fix: None }
    }

    pub(super) fn fixed(self, safety: Option<Safety>, corrections: Vec<Correction>) -> Self {
        Self { fix: safety.filter(|_| !corrections.is_empty()).map(|safety| Fix { safety, corrections }), ..self }
    }

    fn corrections(&self) -> &[Correction] {
        self.fix.as_ref().map_or(&[], |fix| &fix.corrections)
    }

    fn edits_its_word(&self) -> bool {
        matches!(self.corrections().first(), Some(Correction::Respell(..) | Correction::RemoveEntry(_)))
    }

    /// No one edit suits all that use the place.
    pub(super) fn share(&mut self) {
        self.fix = None;
        if !self.finding.advice.contains(&Advice::Shared) {
            self.finding.advice.push(Advice::Shared);
        }
    }

    fn absorb(&mut self, mut other: Self) {
        if other.finding.is_worse_than(&self.finding) {
            std::mem::swap(self, &mut other);
        }
        if self.subject.name != other.subject.name {
            self.subject.name = None;
        }
        match (&mut self.fix, other.fix) {
            (Some(own), Some(other)) if own.corrections == other.corrections => {
                own.safety = own.safety.max(other.safety)
            }
            (None, None) => {}
            _ => self.share(),
        }
    }
}

/// A finding that no diff gives.
pub fn finding(rule: Rule, side: Option<Side>, path: PropertyPath) -> Finding {
    Finding::new(Change { path, ..Change::new(rule, side, None, None) }, None)
}

/// A breaking one about a name, which belongs to neither side.
pub fn about_name(rule: Rule) -> Finding {
    let mut finding = finding(rule, None, PropertyPath::default());
    finding.change.breaking = true;
    finding
}
