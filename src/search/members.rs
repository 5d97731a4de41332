//! Ranks a release's resources and functions: by their words, then allowing for typos, then by
//! scattered letters, and last with a word left out. A convincing hit ends the search early.

use anyhow::Result;
use itertools::Itertools;

use super::member_name::MemberName;
use super::parse::ParsedQuery;
use super::scorer::{CONVINCING, DISTANT, Match, NAMED_OUTRIGHT, NameScorer, Pass};
use super::subsequence::Subsequence;
use super::table::{self, Section, TableEntry};
use super::{Cost, Hit, Results, Searcher, pinned};
use crate::schema::{Kind, text};
use crate::sdk::words::{is_named_after, noun_of};
use crate::store::{Name, Release};

// What is added to a member's cost for how often it is the one meant.
const EVERYDAY: Cost = -13;
const COMMON: Cost = -7;
const IN_A_COMMON_SERVICE: Cost = 0;
const OBSCURE: Cost = 4;
const EXPLICIT_VERSION_ONLY: Cost = 6;
const FUNCTION: Cost = 2;
const SPELLED_IN_FULL: Cost = 2 * NAMED_OUTRIGHT;

pub(super) type Candidate<'a> = (Name<'a>, Match);

pub(super) fn search(searcher: Searcher, text: &str, limit: usize) -> Result<Results> {
    let query = ParsedQuery::parse(text);
    let ranker = Ranker::new(searcher.release);
    let mut candidates = ranker.by_words(&query)?;
    let mut first = Vec::new();
    let mut is_gone = false;
    if let Some(spelling) = &query.spelling {
        let successors = pinned::by_token(searcher, text, spelling, &candidates)?;
        is_gone = successors.as_ref().is_some_and(Vec::is_empty);
        let of_type = pinned::by_arm_type(searcher, spelling, &candidates)?;
        first = successors.into_iter().flatten().chain(of_type).unique_by(|hit| hit.token.clone()).collect();
    }
    if first.is_empty() && !query.terms.is_empty() && !query.is_too_long() {
        candidates = ranker.guess(&query, candidates)?;
    }
    let is_same = |hit: &Hit, name: &Name| hit.token.namespace == name.namespace && hit.token.name == name.name;
    candidates.retain(|(name, _)| !first.iter().any(|hit| is_same(hit, name)));
    let order =
        |(name, found): &&Candidate| (found.cost, if query.terms.is_empty() { 0 } else { name.name.len() }, name.index);
    let total = first.len() + candidates.len();
    let is_loose =
        first.is_empty() && candidates.iter().min_by_key(order).is_some_and(|(_, found)| is_gone || found.is_loose);
    let rest = candidates.iter().k_smallest_by_key(limit.min(total), order);
    let hits = first.into_iter().chain(rest.map(|(name, found)| found.clone().into_hit(name))).take(limit).collect();
    Ok(Results { hits, total, is_loose })
}

/// Scores the members of one release.
pub(super) struct Ranker<'a> {
    release: &'a Release,
}

impl<'a> Ranker<'a> {
    pub fn new(release: &'a Release) -> Self {
        Self { release }
    }

    /// The members that the query names without a guess, in the release's order.
    pub fn by_words(&self, query: &ParsedQuery) -> Result<Vec<Candidate<'a>>> {
        Ok(self.among(query, self.release.names()?))
    }

    /// As [`Self::by_words`], for some of the release's names.
    pub fn among(&self, query: &ParsedQuery, names: impl Iterator<Item = Name<'a>>) -> Vec<Candidate<'a>> {
        if query.is_too_long() { Vec::new() } else { self.run(query, Pass::Words, names) }
    }

    fn guess(&self, query: &ParsedQuery, mut candidates: Vec<Candidate<'a>>) -> Result<Vec<Candidate<'a>>> {
        let best = |candidates: &[Candidate]| candidates.iter().map(|(_, found)| found.cost).min().unwrap_or(Cost::MAX);
        if best(&candidates) > CONVINCING
            && query.terms.iter().any(|term| term.span.len() >= 3)
            && query.letters.len() >= 4
        {
            let with_typos = self.run(query, Pass::Typos, self.release.names()?);
            if best(&with_typos) < best(&candidates) {
                candidates = with_typos;
            }
        }
        if best(&candidates) <= DISTANT {
            return Ok(candidates);
        }
        // A guess must not displace a hit that has every word.
        let floor =
            candidates.iter().filter(|(_, found)| !found.is_loose).map(|(_, found)| found.cost).min().unwrap_or(0);
        let mut guesses = self.by_scattered_letters(query)?;
        if best(&guesses) > DISTANT
            && let Some(forgiving) = query.forgiving()
        {
            guesses.extend(self.run(&forgiving, Pass::WordLeftOut, self.release.names()?));
        }
        candidates.extend(guesses.into_iter().update(|(_, found)| found.cost += floor));
        candidates.sort_by_key(|(name, found)| (name.index, found.cost));
        candidates.dedup_by_key(|(name, _)| name.index);
        Ok(candidates)
    }

    fn sections_of(&self, namespace: &str) -> impl Iterator<Item = &'static Section> {
        table::sections().iter().filter(move |section| section.covers(self.release, namespace))
    }

    /// What the table says of a namespace.
    pub fn entries_of(&self, namespace: &str) -> KnownMembers {
        let entries = self.sections_of(namespace).flat_map(|section| &section.entries).collect();
        KnownMembers { entries, by_arm_type: self.release.is_catalog() }
    }

    fn run(&self, query: &ParsedQuery, pass: Pass, names: impl Iterator<Item = Name<'a>>) -> Vec<Candidate<'a>> {
        let mut scorer = NameScorer::new(query, pass);
        let mut candidates = Vec::new();
        for (namespace, names) in &names.chunk_by(|name| name.namespace) {
            let known = self.entries_of(namespace);
            let by_table = self.enter(namespace, &mut scorer);
            let is_spelled_in_full = full_spelling_test(query, namespace);
            for name in names {
                let mut best = if is_spelled_in_full(name.name) {
                    Some(Match::sure(SPELLED_IN_FULL, None))
                } else {
                    scorer.own_name(name.name, name.kind)
                };
                for (entry, found) in &by_table {
                    if known.describes(entry, name.name) && best.as_ref().is_none_or(|best| found.cost < best.cost) {
                        best = Some(found.clone());
                    }
                }
                let Some(mut found) = best.filter(|_| query.admits(namespace, name.name)) else { continue };
                let rarity = known.rarity(name.name, name.kind);
                // The table has the ARM types of common resources, so any other type is not one of them.
                let is_ruled_out = query.arm_type().is_some() && !known.by_arm_type && found.reason.is_none();
                found.cost += if is_ruled_out { rarity.abs() } else { rarity };
                found.cost += if name.explicit_version().is_some() { EXPLICIT_VERSION_ONLY } else { 0 };
                candidates.push((name, found));
            }
        }
        candidates
    }

    /// Readies the scorer for a namespace, and gives those of its entries that match.
    fn enter(&self, namespace: &str, scorer: &mut NameScorer) -> Vec<(&'static TableEntry, Match)> {
        let sections = self.sections_of(namespace).collect_vec();
        let mut matched = Vec::new();
        for section in &sections {
            scorer.service.enter(namespace, Some(section));
            matched.extend(
                section.entries.iter().filter_map(|entry| Some((entry, scorer.entry(namespace, section, entry)?))),
            );
        }
        // A namespace that several services share takes the names of none but its own.
        if sections.len() != 1 {
            scorer.service.enter(namespace, sections.into_iter().rfind(|section| section.namespace == namespace));
        }
        matched
    }

    fn by_scattered_letters(&self, query: &ParsedQuery) -> Result<Vec<Candidate<'a>>> {
        let mut subsequence = Subsequence::new(query);
        let scored =
            self.release.names()?.filter_map(|name| Some((name, subsequence.cost(name.namespace, name.name)?)));
        let mut candidates = Vec::new();
        for (namespace, scored) in &scored.chunk_by(|(name, _)| name.namespace) {
            let known = self.entries_of(namespace);
            candidates.extend(scored.filter(|(name, _)| query.admits(namespace, name.name)).map(|(name, cost)| {
                (name, Match { cost: cost + known.rarity(name.name, name.kind), reason: None, is_loose: true })
            }));
        }
        Ok(candidates)
    }
}

/// A test of whether the query is exactly this namespace and then a member's name.
fn full_spelling_test(query: &ParsedQuery, namespace: &str) -> impl Fn(&str) -> bool {
    move |name| match (&query.spelling, &query.terms[..]) {
        (Some(spelling @ MemberName { namespace: Some(_), .. }), _) => spelling.matches(namespace, name),
        (_, [first, _, ..]) if query.word(first) == namespace && query.terraform_name.is_none() => {
            text::is_same_name(&query.letters[first.span.end..], name)
        }
        _ => false,
    }
}

/// The table's entries for one namespace.
pub(super) struct KnownMembers {
    entries: Vec<&'static TableEntry>,
    /// Whether members go by their ARM types, as in Azure's catalog.
    by_arm_type: bool,
}

impl KnownMembers {
    fn describes(&self, entry: &TableEntry, name: &str) -> bool {
        if self.by_arm_type { entry.has_arm_type(name) } else { entry.is_named(name) }
    }

    /// How unlikely a member is to be the one meant.
    pub fn rarity(&self, name: &str, kind: Kind) -> Cost {
        let noun = if kind == Kind::Function { noun_of(name) } else { "" };
        let listed = self.entries.iter().filter_map(|entry| {
            let cost = if entry.is_everyday { EVERYDAY } else { COMMON };
            let is_own = self.describes(entry, name) || noun == entry.name;
            if is_own { Some(cost) } else { is_named_after(noun, entry.name).then_some(cost / 3) }
        });
        listed.min().unwrap_or(if self.entries.is_empty() { OBSCURE } else { IN_A_COMMON_SERVICE })
            + if kind == Kind::Function { FUNCTION } else { 0 }
    }
}
