//! The cheapest way to spell a query out of the words of one name and of its service.
//!
//! The query's letters are matched from left to right by whole words, their beginnings, their initials
//! and their abbreviations, in any order. So spaces, underscores and capitals in the query hardly matter.
//!
//! This is a shortest-path search over the positions in the query. For `manag clus` and the name
//! `ManagedCluster`, in a service that has neither word:
//!
//! | Position | Reached by | Cost |
//! |---|---|---|
//! | 0 | Nothing, so both words are untyped | 20 + 24 = 44 |
//! | 5 | `manag`, the beginning of `Managed` | 44 - 20 + 9 = 33 |
//! | 9 | `clus`, the beginning of `Cluster` | 33 - 24 + 9 = 18 |

use std::ops::Range;

use arrayvec::ArrayVec;
use itertools::Itertools;

use super::Cost;
use super::parse::{MEANINGFUL_WORD, ParsedQuery};
use super::scorer::Pass;
use super::service::Service;
use super::words::{MOST_WORDS, Words};
use crate::sdk::words::{is_plural, starts_word};

/// A word of the name that the query lacks. It outweighs how common a resource is, so that an exact
/// name beats a longer one.
pub(super) const UNTYPED_WORD: Cost = 20;
const UNTYPED_LAST_WORD: Cost = 24;
const UNTYPED_PARENT: Cost = 5;
const UNTYPED_FILLER: Cost = 3;
const PLURAL: Cost = 2;
const OUT_OF_ORDER: Cost = 4;
const ABBREVIATION: Cost = 3;
const BEGINNING: Cost = 9;
const BEGINNING_INSIDE_TERM: Cost = 15;
const LETTER_OR_TWO: Cost = 4;
/// The query's spaces are not where the name's words end.
const UNEVEN_BREAK: Cost = 2;
const INITIALS: Cost = 13;
const REPEATED: Cost = 10;
const TYPO: Cost = 12;

/// A way to match the query up to some position.
#[derive(Clone, Copy, Default)]
pub(super) struct WordMatch {
    pub cost: Cost,
    /// The part of the cost that is due to words of the name that the query lacks.
    pub untyped: Cost,
    pub has_typo: bool,
    pub uses_service: bool,
    /// The position in the query's terms of a meaningful word that was left out.
    pub omitted: Option<u8>,
    /// A position in the query's expansions.
    pub expansion: Option<u16>,
    /// A position in the service's segments.
    pub service_name: Option<u16>,
    /// One bit for each word of the name.
    used_words: u32,
    next_word: u8,
}

impl WordMatch {
    pub fn uses_name(&self) -> bool {
        self.used_words != 0
    }
}

/// Letters of the query, from some position up to `end`, that one word accounts for.
pub(super) struct Segment {
    pub end: usize,
    pub cost: Cost,
    pub is_typo: bool,
}

/// Calls `found` with each way in which `word` can stand at `start` of the query.
pub(super) fn segments_of(query: &ParsedQuery, start: usize, word: &[u8], pass: Pass, mut found: impl FnMut(Segment)) {
    let rest = &query.bytes()[start..];
    let term = query.rest_of_term(start);
    let shared = rest.iter().zip(word).take_while(|(a, b)| a == b).count();
    let mut exact = |length: usize, cost| found(Segment { end: start + length, cost, is_typo: false });
    let starts_term = query.is_boundary(start);
    if shared == word.len() && (shared <= term.len() || (starts_term && query.is_boundary(start + shared))) {
        exact(shared, 0);
    }
    if shared >= 2 && shared < term.len().max(word.len()) && (is_plural(term, word) || is_plural(word, term)) {
        exact(term.len(), PLURAL);
    } else if shared < word.len() && shared >= term.len() {
        let shortness = if term.len() < 3 { LETTER_OR_TWO } else { 0 } + if starts_term { 0 } else { UNEVEN_BREAK };
        exact(term.len(), BEGINNING + shortness);
        if shared == rest.len() && starts_term {
            exact(shared, BEGINNING + UNEVEN_BREAK);
        }
    }
    for length in 3..=shared.min(word.len() - 1).min(term.len() - 1) {
        exact(length, BEGINNING_INSIDE_TERM);
    }
    if pass == Pass::Typos && word.len() >= 3 && shared < word.len() + usize::from(term.len() == word.len() + 1) {
        typos(term, word, shared.min(term.len()), |length, edits| {
            found(Segment { end: start + length, cost: TYPO * edits, is_typo: true });
        });
    }
}

/// Whether the first letter alone may be what is wrong with `term`.
pub(super) fn may_be_mistyped(term: &[u8], word: &[u8]) -> bool {
    matches!((term, word), ([a, b, ..], [c, d, ..]) if a == d || b == c || b == d)
}

/// Calls `found` with each length of `term` that is `word` but for an edit or two, and the number of
/// edits. The two start with `shared` equal letters. `netwrokrule` and `network` give 7 letters and 1 edit.
pub(super) fn typos(term: &[u8], word: &[u8], shared: usize, mut found: impl FnMut(usize, Cost)) {
    let (typed, meant) = (&term[shared..], &word[shared..]);
    let is_swap = typed.len() >= 2 && meant.len() >= 2 && (typed[0], typed[1]) == (meant[1], meant[0]);
    // A wrong letter, a missing one, an extra one, and two swapped ones.
    for (skip_typed, skip_meant) in [(1, 1), (0, 1), (1, 0), (2, 2)] {
        let (Some(typed), Some(meant)) = (typed.get(skip_typed..), meant.get(skip_meant..)) else { continue };
        let length = shared + skip_typed + meant.len();
        let is_plausible = if skip_typed == 2 { is_swap } else { length >= 5 || (length == 4 && shared > 0) };
        if is_plausible && typed.starts_with(meant) {
            found(length, 1);
        }
    }
    if shared > 0 && term.len() >= 8 && edits(term, word) == Some(2) {
        found(term.len(), 2);
    }
}

/// The number of edits between two words, if it is at most two.
fn edits(a: &[u8], b: &[u8]) -> Option<Cost> {
    if a.len().abs_diff(b.len()) > 2 {
        return None;
    }
    Some(strsim::osa_distance(str::from_utf8(a).ok()?, str::from_utf8(b).ok()?) as Cost).filter(|&edits| edits <= 2)
}

/// Where a name comes from. Only in a member's own name is a word that repeats the namespace cheap to leave out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NameSource {
    Member,
    Table,
}

/// Matches one query against name after name.
pub(super) struct WordMatcher<'a> {
    query: &'a ParsedQuery,
    pass: Pass,
    /// The best match up to each position.
    best: Vec<Option<WordMatch>>,
}

impl<'a> WordMatcher<'a> {
    pub fn new(query: &'a ParsedQuery, pass: Pass) -> Self {
        Self { query, pass, best: vec![None; query.letters.len() + 1] }
    }

    pub fn best_match(&mut self, name: &str, source: NameSource, service: &Service) -> Option<WordMatch> {
        let query = self.query;
        if self.pass != Pass::Typos && !self.can_start(name.as_bytes(), service) {
            return None;
        }
        let words = Words::of(name);
        let untyped_costs: ArrayVec<Cost, MOST_WORDS> = (0..words.count())
            .map(|word| untyped_cost(&words, word, (source == NameSource::Member).then_some(service)))
            .collect();
        self.best.fill(None);
        let untyped = untyped_costs.iter().sum();
        self.best[0] = Some(WordMatch { cost: untyped, untyped, ..WordMatch::default() });
        for start in 0..query.letters.len() {
            if let Some(from) = self.best[start] {
                if start >= query.provider_length {
                    self.advance_by_name(start, from, &words, &untyped_costs);
                }
                self.advance_without_name(start, from, service);
            }
        }
        self.best[query.letters.len()].into_iter().chain(self.misspelled(&words)).min_by_key(|matched| matched.cost)
    }

    /// Whether anything can account for the query's first letter, which for most names nothing can.
    fn can_start(&self, name: &[u8], service: &Service) -> bool {
        let is_first_letter = |byte: &u8| byte.to_ascii_lowercase() == self.query.bytes()[0];
        self.query.terms.first().is_none_or(|first| first.omission.is_some())
            || name.iter().positions(is_first_letter).any(|at| starts_word(name, at))
            || service.segments.iter().any(|segment| segment.start == 0)
            || self.query.expansions.iter().any(|expansion| expansion.span.start == 0)
    }

    /// The whole name with an edit or two, which may fall between its words.
    fn misspelled(&self, words: &Words) -> Option<WordMatch> {
        let typed = self.query.bytes();
        let edits = (self.pass == Pass::Typos && typed.len() >= 6).then(|| edits(typed, words.letters()))??;
        let cost = TYPO * edits + UNEVEN_BREAK;
        let matched = WordMatch { cost, has_typo: true, used_words: u32::MAX, ..WordMatch::default() };
        (edits < 2 || typed.len() >= 10).then_some(matched)
    }

    fn offer(&mut self, end: usize, matched: WordMatch) {
        if self.best[end].is_none_or(|best| matched.cost < best.cost) {
            self.best[end] = Some(matched);
        }
    }

    fn advance_by_name(&mut self, start: usize, from: WordMatch, words: &Words, untyped_costs: &[Cost]) {
        let Self { query, pass, .. } = *self;
        let term = query.rest_of_term(start);
        // A child type often repeats its parent's words.
        let repeated = if query.provider_length > 0 { 1 } else { REPEATED };
        let mut take = |from: WordMatch, run: Range<usize>, segment: Segment| {
            let mut matched = WordMatch { next_word: run.end as u8, has_typo: from.has_typo | segment.is_typo, ..from };
            matched.cost += segment.cost + if run.start < from.next_word.into() { OUT_OF_ORDER } else { 0 };
            for word in run {
                let is_repeated = from.used_words & 1 << word != 0;
                if is_repeated && (segment.cost > ABBREVIATION || segment.end - start < 3) {
                    return;
                }
                matched.cost += if is_repeated { repeated } else { -untyped_costs[word] };
                matched.untyped -= if is_repeated { 0 } else { untyped_costs[word] };
                matched.used_words |= 1 << word;
            }
            self.offer(segment.end, matched);
        };
        for first in 0..words.count() {
            let word = words.get(first);
            if word[0] == term[0] || (pass == Pass::Typos && may_be_mistyped(term, word)) {
                segments_of(query, start, word, pass, |segment| take(from, first..first + 1, segment));
            }
            let run = first..first + term.len();
            let fits = term.len() > 1 && run.end <= words.count() && query.is_boundary(start);
            if fits && run.clone().zip(term).all(|(word, &initial)| words.get(word)[0] == initial) {
                take(from, run, Segment { end: start + term.len(), cost: INITIALS, is_typo: false });
            }
            for (index, expansion) in query.expansions.iter().enumerate().filter(|(_, other)| other.span.start == start)
            {
                if let Some(run) = words.run(first, &expansion.letters) {
                    let segment = Segment { end: expansion.span.end, cost: ABBREVIATION, is_typo: false };
                    take(WordMatch { expansion: Some(index as u16), ..from }, run, segment);
                }
            }
        }
    }

    fn advance_without_name(&mut self, start: usize, from: WordMatch, service: &Service) {
        for (index, of_service) in
            service.segments.iter().enumerate().filter(|(_, of_service)| of_service.start == start)
        {
            let service_name = from.service_name.or(of_service.name.map(|_| index as u16));
            let (cost, has_typo) = (from.cost + of_service.segment.cost, from.has_typo | of_service.segment.is_typo);
            self.offer(of_service.segment.end, WordMatch { cost, has_typo, uses_service: true, service_name, ..from });
        }
        let query = self.query;
        if let Some((index, term)) = query.terms.iter().enumerate().find(|(_, term)| term.span.start == start)
            && let Some(cost) = term.omission
        {
            let omitted = from.omitted.or((cost >= MEANINGFUL_WORD).then_some(index as u8));
            self.offer(term.span.end, WordMatch { cost: from.cost + cost, omitted, ..from });
        }
    }
}

/// Whether it is a word that Pulumi's code generator puts into names, and that nobody types.
fn is_filler(word: &[u8]) -> bool {
    matches!(word, b"resource" | b"azure" | b"details" | b"by" | b"name" | b"at" | b"interface" | b"level" | b"id")
}

/// What it costs to leave one word of a name untyped.
fn untyped_cost(words: &Words, index: usize, service: Option<&Service>) -> Cost {
    let word = words.get(index);
    let is_last = index + 1 == words.count();
    if index < words.parents {
        UNTYPED_PARENT
    } else if is_last && (index == 0 || !is_filler(word)) {
        UNTYPED_LAST_WORD
    } else if is_filler(word)
        || service.is_some_and(|service| service.is_named(word))
        || (0..index).any(|earlier| words.get(earlier) == word)
    {
        UNTYPED_FILLER
    } else {
        UNTYPED_WORD
    }
}
