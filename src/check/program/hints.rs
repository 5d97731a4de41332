//! Where an unknown input, output or value can be had: the nearest name, another release, another API version.

use std::cell::LazyCell;

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::SourceFinding;
use super::fate::Owner;
use crate::check::Advice;
use crate::check::value::RedactedValue;
use crate::diff::{Detail, Rule};
use crate::lineage::{self, Access, Known, Shapes};
use crate::schema::text::{distance, fold_name};
use crate::schema::{Member, PathSearch, PropertyPath, Side, Spelling, paths_ending_with};
use crate::store::{Release, Store};

/// A finding about something that a member lacks.
pub struct Doubt<'a> {
    pub found: SourceFinding,
    /// Whether the compiler or the SDK refuses it. Otherwise it may be there for another use.
    pub is_refused: bool,
    release: &'a Release,
    member: Member<'a>,
    /// The value that the property at the finding's path lacks, if the property itself is there.
    pub value: Option<serde_json::Value>,
    /// Whether it counts only if something shows that it is meant for this member.
    pub needs_evidence: bool,
    /// Whether evidence makes it breaking.
    pub may_break: bool,
}

impl<'a> Doubt<'a> {
    pub fn new(mut found: SourceFinding, owner: &Owner<'a>) -> Self {
        found.finding.change.breaking &= owner.is_sure;
        let (release, member) = (owner.release, owner.sdk.member);
        Self { found, is_refused: true, release, member, value: None, needs_evidence: false, may_break: false }
    }

    /// The path in the wire's spelling, if that member has what this one lacks.
    fn path_in(&self, other: Member, spelling: Spelling) -> Option<PropertyPath> {
        let change = &self.found.finding.change;
        let found = PathSearch::new(&[other.side(change.side?)], &change.path, spelling).found()?;
        let Some(value) = self.value.as_ref().map(RedactedValue::of_literal) else { return Some(found.path) };
        let values = found.properties.iter().flat_map(|property| {
            property.ty().enum_values().into_iter().map(|known| known.value()).chain(property.constant())
        });
        values.into_iter().any(|known| value.is(&known.to_json())).then_some(found.path)
    }
}

/// The nearest of the names that are a slip or two from `typed`, and so not some other word.
pub fn slips(typed: &str, names: &[impl AsRef<str>]) -> Vec<String> {
    let near = names.iter().map(AsRef::as_ref).filter(|name| typed.len().abs_diff(name.len()) < 8);
    let rated = near.map(|name| (distance(typed, name), name));
    let slips = rated.filter(|&(slips, name)| slips <= (fold_name(name).len() / 4).min(2));
    slips.min_set_by_key(|&(slips, _)| slips).into_iter().map(|(_, name)| name.to_owned()).collect()
}

pub fn sole_slip(typed: &str, names: &[impl AsRef<str>]) -> Option<String> {
    slips(typed, names).into_iter().exactly_one().ok()
}

/// The first later release that has something, or else the last earlier one.
pub fn nearest_holder<'a, T>(
    store: &'a Store,
    own: &Release,
    mut ask: impl FnMut(&'a Release) -> Option<T>,
) -> Option<(Advice, &'a Release, T)> {
    let is_stable = |release: &&Release| release.id().version().is_some_and(|version| version.is_stable());
    let others = store.releases().iter().filter(is_stable).filter(|other| other.id().version() != own.id().version());
    let (later, earlier): (Vec<_>, Vec<_>) = others.partition(|other| other.id().version() > own.id().version());
    let mut first = |releases: Vec<&'a Release>, advice: fn(_) -> Advice| {
        releases.into_iter().find_map(|other| ask(other).map(|answer| (advice(other.id().clone()), other, answer)))
    };
    first(later, Advice::ComesIn).or_else(|| first(earlier.into_iter().rev().collect(), Advice::LastIn))
}

pub fn resolve<'a>(store: &'a Store, doubts: Vec<Doubt<'a>>) -> Vec<SourceFinding> {
    let distinct = doubts.into_iter().unique_by(|doubt| {
        (
            doubt.found.subject.at,
            doubt.member,
            doubt.found.finding.change.path.clone(),
            doubt.found.subject.name.clone(),
        )
    });
    let by_member = distinct.into_group_map_by(|doubt| (doubt.member.token(), doubt.release.id()));
    let groups = by_member.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, doubts)| doubts).collect_vec();
    groups.into_par_iter().flat_map_iter(|doubts| resolve_for_member(store, doubts)).collect()
}

fn resolve_for_member<'a>(store: &'a Store, doubts: Vec<Doubt<'a>>) -> Vec<SourceFinding> {
    let (release, member) = (doubts[0].release, doubts[0].member);
    // A hint is not worth an error, so a damaged pack only gives none.
    let shapes = LazyCell::new(|| Shapes::gather(store, release, member).ok());
    let mut known = HashMap::default();
    let mut findings = Vec::new();
    for doubt in doubts {
        let change = &doubt.found.finding.change;
        let key = (change.side, change.path.clone(), doubt.value.clone());
        let (path, hints) = known.entry(key).or_insert_with(|| elsewhere(store, &doubt, &shapes)).clone();
        let Doubt { mut found, is_refused, needs_evidence, may_break, .. } = doubt;
        let finding = &mut found.finding;
        let is_misspelled = found.new_spelling.is_some();
        let is_evident = is_misspelled || path.is_some();
        if finding.change.rule == Rule::UnknownValue && !hints.is_empty() {
            // An enum that has the value shows that it is no secret.
            finding.change.old = doubt.value.as_ref().map(Detail::of_json);
        }
        finding.change.breaking |= may_break && is_evident;
        finding.change.path = path.unwrap_or_else(|| finding.change.path.clone());
        finding.advice.extend(hints);
        if finding.change.rule == Rule::UnknownInput && !is_refused {
            finding.advice.push(Advice::Dropped);
        }
        findings.extend((is_evident || !needs_evidence).then_some(found));
    }
    findings
}

/// The path as another release spells it, and the advice on where to find it.
fn elsewhere<'a>(
    store: &'a Store,
    doubt: &Doubt<'a>,
    shapes: &LazyCell<Option<Shapes<'a>>, impl FnOnce() -> Option<Shapes<'a>>>,
) -> (Option<PropertyPath>, Vec<Advice>) {
    let (release, member) = (doubt.release, doubt.member);
    let change = &doubt.found.finding.change;
    // What is only misspelled is here.
    if doubt.path_in(member, Spelling::AnySdk).is_some() {
        return (None, Vec::new());
    }
    let token = member.token();
    let mut last = member;
    let in_release = nearest_holder(store, release, |other| {
        // Most releases leave a member as it is.
        let same = other.member(&token).ok()?.filter(|&same| std::mem::replace(&mut last, same) != same)?;
        doubt.path_in(same, Spelling::AnySdk)
    });
    let (advice, path) = in_release.map(|(advice, _, path)| (advice, path)).unzip();
    let mut hints = Vec::from_iter(advice);
    if let Some(shapes) = &**shapes {
        let has_it = |version| {
            let Known { member: shape, origin } = shapes.at(version).ok()?;
            doubt.path_in(shape, if origin.is_catalog() { Spelling::Any } else { Spelling::AnySdk })
        };
        let versions = shapes.pulumi.iter().chain(&shapes.catalog).map(|&(version, _)| version).unique();
        let having = versions.filter(|&version| Some(version) != member.api_version() && has_it(version).is_some());
        let best_first = having.sorted_by_key(|&version| std::cmp::Reverse((version.is_stable(), version)));
        hints.extend(best_first.into_iter().find_map(|version| {
            match lineage::way_to_api_version(release, member, version).ok()? {
                Access::Module(other) | Access::Default(other) => Some(Advice::InModule(other.token())),
                Access::Package(package) => Some(Advice::InPackage(package)),
                Access::NotOffered(_) => None,
            }
        }));
    }
    let other_side = change.side.map(Side::other).filter(|_| doubt.value.is_none());
    let is_on = |side: &Side| PathSearch::new(&[member.side(*side)], &change.path, Spelling::AnySdk).found().is_some();
    hints.extend(other_side.filter(is_on).map(Advice::OnlyOn));
    if let (Some(side), Some(name), None) = (change.side, change.path.names().next_back(), &doubt.value) {
        // Mostly it belongs under `properties`, or no longer does.
        let paths = paths_ending_with(&[member.side(side)], name);
        hints.extend(paths.into_iter().exactly_one().ok().map(Advice::AtPath));
    }
    (path, hints)
}
