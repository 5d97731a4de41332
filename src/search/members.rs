//! Ranks a release's resources and functions: by their words, then allowing for typos, then by
//! scattered letters, and last with a word left out. A convincing hit ends the search early.

use anyhow::Result;
use itertools::Itertools;

use super::facts::{self, Entry, Section};
use super::judge::{CONVINCING, DISTANT, Judge, Match, NAMED_OUTRIGHT, Pass};
use super::query::Query;
use super::spelling::{Spelling, is_same_name};
use super::subsequence::Subsequence;
use super::{Cost, Hit, Results, Searcher, pinned};
use crate::schema::Kind;
use crate::sdk::words::{is_named_after, noun_of};
use crate::store::{Name, Release};

const EVERYDAY: Cost = -13;
const COMMON: Cost = -7;
const IN_A_COMMON_SERVICE: Cost = 0;
const OBSCURE: Cost = 4;
const EXPLICIT_VERSION_ONLY: Cost = 6;
const FUNCTION: Cost = 2;
const SPELLED_IN_FULL: Cost = 2 * NAMED_OUTRIGHT;

pub(super) type Candidate<'a> = (Name<'a>, Match);

pub(super) fn search(searcher: Searcher, text: &str, limit: usize) -> Result<Results> {
    let (query, ranker) = (Query::parse(text), Ranker::new(searcher.release));
    let mut candidates = ranker.by_words(&query)?;
    let (mut first, mut is_gone) = (Vec::new(), false);
    if let Some(spelling) = &query.spelling {
        let successors = pinned::by_token(searcher, text, spelling, &candidates)?;
        is_gone = successors.as_ref().is_some_and(Vec::is_empty);
        first = successors.unwrap_or_default();
        // The table knows which of a type's resources is the usual one.
        let listed = candidates.iter().filter(|(_, found)| spelling.is_arm() && found.cost <= NAMED_OUTRIGHT / 2);
        let listed = listed.map(|(name, found)| found.clone().into_hit(name)).collect_vec();
        let linked = pinned::by_arm_type(searcher, spelling, !listed.is_empty())?;
        first = first.into_iter().chain(listed).chain(linked).unique_by(|hit| hit.token.clone()).collect();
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

pub(super) struct Ranker<'a> {
    release: &'a Release,
    sections: &'static [Section],
}

impl<'a> Ranker<'a> {
    pub fn new(release: &'a Release) -> Self {
        Self { release, sections: facts::sections() }
    }

    /// The members that the query names without a guess, in the release's order.
    pub fn by_words(&self, query: &Query) -> Result<Vec<Candidate<'a>>> {
        Ok(self.among(query, self.release.names()?))
    }

    /// As [`Self::by_words`], for some of the release's names.
    pub fn among(&self, query: &Query, names: impl Iterator<Item = Name<'a>>) -> Vec<Candidate<'a>> {
        if query.is_too_long() { Vec::new() } else { self.run(query, Pass::Words, names) }
    }

    fn guess(&self, query: &Query, mut candidates: Vec<Candidate<'a>>) -> Result<Vec<Candidate<'a>>> {
        let best = |candidates: &[Candidate]| candidates.iter().map(|it| it.1.cost).min().unwrap_or(Cost::MAX);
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
        let floor = candidates.iter().filter(|it| !it.1.is_loose).map(|it| it.1.cost).min().unwrap_or(0);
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
        self.sections.iter().filter(move |section| section.covers(self.release, namespace))
    }

    /// How unlikely each member of a namespace is to be the one meant.
    pub fn rarities(&self, namespace: &str) -> impl Fn(&str, Kind) -> Cost + use<> {
        let entries = self.sections_of(namespace).flat_map(Section::entries).collect_vec();
        let is_catalog = self.release.is_catalog();
        move |name, kind| rarity(name, kind, &entries, is_catalog)
    }

    fn run(&self, query: &Query, pass: Pass, names: impl Iterator<Item = Name<'a>>) -> Vec<Candidate<'a>> {
        let (mut judge, is_catalog) = (Judge::new(query, pass), self.release.is_catalog());
        let (mut candidates, mut entries, mut matched) = (Vec::new(), Vec::new(), Vec::new());
        let (mut namespace, mut spelled_name) = ("", None);
        for name in names {
            if !std::ptr::eq(name.namespace, namespace) {
                namespace = name.namespace;
                spelled_name = spelled_name_in(query, namespace);
                self.enter(namespace, &mut judge, &mut entries, &mut matched);
            }
            let mut best = match spelled_name.is_some_and(|spelled| is_same_name(spelled, name.name)) {
                true => Some(Match::sure(SPELLED_IN_FULL, None)),
                false => judge.own_name(name.name, name.kind),
            };
            for (entry, found) in &matched {
                if describes(entry, name.name, is_catalog) && best.as_ref().is_none_or(|best| found.cost < best.cost) {
                    best = Some(found.clone());
                }
            }
            if let Some(mut found) = best.filter(|_| query.admits(name.namespace, name.name)) {
                let rarity = rarity(name.name, name.kind, &entries, is_catalog);
                // The table has the ARM types of common resources, so any other type is not one of them.
                let is_ruled_out = query.arm_type().is_some() && !is_catalog && found.reason.is_none();
                found.cost += if is_ruled_out { rarity.abs() } else { rarity };
                found.cost += if name.explicit_version().is_some() { EXPLICIT_VERSION_ONLY } else { 0 };
                candidates.push((name, found));
            }
        }
        candidates
    }

    /// Readies the judge for a namespace, and lists its entries and those of them that match.
    fn enter(&self, namespace: &str, judge: &mut Judge, entries: &mut Vec<Entry>, matched: &mut Vec<(Entry, Match)>) {
        entries.clear();
        matched.clear();
        let (mut count, mut own) = (0, None);
        for section in self.sections_of(namespace) {
            judge.service.enter(namespace, Some(section));
            let is_renamed = section.namespace != namespace;
            for entry in section.entries() {
                matched.extend(judge.entry(section, &entry, is_renamed).map(|found| (entry, found)));
                entries.push(entry);
            }
            (count, own) = (count + 1, if is_renamed { own } else { Some(section) });
        }
        // A namespace that several services share takes the names of none but its own.
        if count != 1 {
            judge.service.enter(namespace, own);
        }
    }

    fn by_scattered_letters(&self, query: &Query) -> Result<Vec<Candidate<'a>>> {
        let mut subsequence = Subsequence::new(query);
        let scored =
            self.release.names()?.filter_map(|name| Some((name, subsequence.cost(name.namespace, name.name)?)));
        let mut candidates = Vec::new();
        for (namespace, scored) in &scored.chunk_by(|(name, _)| name.namespace) {
            let rarity = self.rarities(namespace);
            candidates.extend(scored.filter(|(name, _)| query.admits(namespace, name.name)).map(|(name, cost)| {
                (name, Match { cost: cost + rarity(name.name, name.kind), reason: None, is_loose: true })
            }));
        }
        Ok(candidates)
    }
}

/// The name that follows, if the query starts with exactly this namespace.
fn spelled_name_in<'q>(query: &'q Query, namespace: &str) -> Option<&'q str> {
    match (&query.spelling, &query.terms[..]) {
        (Some(Spelling { namespace: Some(spelled), name, .. }), _) => {
            spelled.eq_ignore_ascii_case(namespace).then_some(name)
        }
        (_, [first, _, ..]) if query.word(first) == namespace && query.terraform_name.is_none() => {
            Some(&query.letters[first.span.end..])
        }
        _ => None,
    }
}

fn describes(entry: &Entry, name: &str, is_catalog: bool) -> bool {
    if is_catalog { entry.has_arm_type(name) } else { entry.is_named(name) }
}

/// How unlikely a member is to be the one meant. `entries` are those of its namespace.
fn rarity(name: &str, kind: Kind, entries: &[Entry], is_catalog: bool) -> Cost {
    let noun = if kind == Kind::Function { noun_of(name) } else { "" };
    let listed = entries.iter().filter_map(|entry| {
        let cost = if entry.is_everyday { EVERYDAY } else { COMMON };
        match describes(entry, name, is_catalog) || noun == entry.name {
            true => Some(cost),
            false => is_named_after(noun, entry.name).then_some(cost / 3),
        }
    });
    listed.min().unwrap_or(if entries.is_empty() { OBSCURE } else { IN_A_COMMON_SERVICE })
        + if kind == Kind::Function { FUNCTION } else { 0 }
}
