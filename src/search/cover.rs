//! The cheapest way to spell a query out of the words of one name and of its service.
//!
//! Letters are covered from left to right by whole words, their beginnings, their initials and their
//! abbreviations, in any order. So spaces, underscores and capitals in the query hardly matter.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::Cost;
use super::query::{MEANINGFUL_WORD, Query};
use super::service::Service;
use super::words::{MOST_WORDS, Words};
use crate::sdk::words::is_plural;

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

/// A way to cover the query up to some position.
#[derive(Clone, Copy, Default)]
pub(super) struct Cover {
    pub cost: Cost,
    /// The part of the cost that is due to words of the name that the query lacks.
    pub untyped: Cost,
    pub has_typo: bool,
    pub uses_service: bool,
    /// The position in the query's terms of a meaningful word that was left out.
    pub omitted: Option<u8>,
    /// A position in the query's expansions.
    pub expansion: Option<u16>,
    /// A position in the service's edges.
    pub service_name: Option<u16>,
    used_words: u32,
    next_word: u8,
}

impl Cover {
    pub fn uses_name(&self) -> bool {
        self.used_words != 0
    }
}

/// A step from some position of the query to `end`.
pub(super) struct Step {
    pub end: usize,
    pub cost: Cost,
    pub is_typo: bool,
}

/// Calls `found` with each way in which `word` can stand at `start` of the query.
pub(super) fn steps(query: &Query, start: usize, word: &[u8], allow_typos: bool, mut found: impl FnMut(Step)) {
    let (rest, term) = (&query.bytes()[start..], query.rest_of_term(start));
    let shared = rest.iter().zip(word).take_while(|(a, b)| a == b).count();
    let mut exact = |length: usize, cost| found(Step { end: start + length, cost, is_typo: false });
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
    if allow_typos && word.len() >= 3 && shared < word.len() + usize::from(term.len() == word.len() + 1) {
        typos(term, word, shared.min(term.len()), |length, edits| {
            found(Step { end: start + length, cost: TYPO * edits, is_typo: true });
        });
    }
}

/// Whether the first letter alone may be what is wrong with `term`.
pub(super) fn may_be_mistyped(term: &[u8], word: &[u8]) -> bool {
    matches!((term, word), ([a, b, ..], [c, d, ..]) if a == d || b == c || b == d)
}

/// Calls `found` with the lengths of `term` that are `word` but for an edit or two, and their number.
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
    (a.len().abs_diff(b.len()) <= 2).then_some(())?;
    let mut surplus = [0i16; 32];
    a.iter().for_each(|letter| surplus[usize::from(letter & 31)] += 1);
    b.iter().for_each(|letter| surplus[usize::from(letter & 31)] -= 1);
    // Each edit changes at most two counts of letters, and counting is far cheaper than measuring.
    (surplus.iter().map(|count| u32::from(count.unsigned_abs())).sum::<u32>() <= 4).then_some(())?;
    Some(strsim::osa_distance(str::from_utf8(a).ok()?, str::from_utf8(b).ok()?) as Cost).filter(|&edits| edits <= 2)
}

pub(super) struct Coverer<'a> {
    query: &'a Query,
    allow_typos: bool,
    /// The best cover up to each position.
    best: Vec<Option<Cover>>,
}

impl<'a> Coverer<'a> {
    pub fn new(query: &'a Query, allow_typos: bool) -> Self {
        Self { query, allow_typos, best: vec![None; query.letters.len() + 1] }
    }

    pub fn cover(&mut self, name: &str, is_own_name: bool, service: &Service) -> Option<Cover> {
        let (query, words) = (self.query, Words::of(name));
        if !self.can_start(&words, service) {
            return self.misspelled(&words);
        }
        let worths: ArrayVec<Cost, MOST_WORDS> =
            (0..words.count()).map(|word| worth(&words, word, is_own_name.then_some(service))).collect();
        self.best.fill(None);
        let untyped = worths.iter().sum();
        self.best[0] = Some(Cover { cost: untyped, untyped, ..Cover::default() });
        for start in 0..query.letters.len() {
            if let Some(from) = self.best[start] {
                if start >= query.provider_length {
                    self.step_by_name(start, from, &words, &worths);
                }
                self.step_without_name(start, from, service);
            }
        }
        self.best[query.letters.len()].into_iter().chain(self.misspelled(&words)).min_by_key(|cover| cover.cost)
    }

    /// Whether anything can cover the first letter, which for most names nothing can.
    fn can_start(&self, words: &Words, service: &Service) -> bool {
        let Some(first) = self.query.terms.first() else { return true };
        let term = self.query.rest_of_term(0);
        let may_start = |index: usize| match words.get(index) {
            word if self.allow_typos => word[0] == term[0] || may_be_mistyped(term, word),
            // Past the first letter, either the word goes on as the term does or the term is initials.
            word => {
                word[0] == term[0]
                    && (word.get(1).zip(term.get(1)).is_none_or(|(a, b)| a == b) || index + term.len() <= words.count())
            }
        };
        first.omission.is_some()
            || (0..words.count()).any(may_start)
            || service.edges.iter().any(|edge| edge.start == 0)
            || self.query.expansions.iter().any(|expansion| expansion.span.start == 0)
    }

    /// The whole name with an edit or two, which may fall between its words.
    fn misspelled(&self, words: &Words) -> Option<Cover> {
        let typed = self.query.bytes();
        let edits = (self.allow_typos && typed.len() >= 6).then(|| edits(typed, words.letters()))??;
        let cover =
            Cover { cost: TYPO * edits + UNEVEN_BREAK, has_typo: true, used_words: u32::MAX, ..Cover::default() };
        (edits < 2 || typed.len() >= 10).then_some(cover)
    }

    fn offer(&mut self, end: usize, cover: Cover) {
        if self.best[end].is_none_or(|best| cover.cost < best.cost) {
            self.best[end] = Some(cover);
        }
    }

    fn step_by_name(&mut self, start: usize, from: Cover, words: &Words, worths: &[Cost]) {
        let (query, allow_typos) = (self.query, self.allow_typos);
        let term = query.rest_of_term(start);
        // A child type often repeats its parent's words.
        let repeated = if query.provider_length > 0 { 1 } else { REPEATED };
        let mut take = |from: Cover, run: Range<usize>, step: Step| {
            let mut cover = Cover { next_word: run.end as u8, has_typo: from.has_typo | step.is_typo, ..from };
            cover.cost += step.cost + if run.start < from.next_word.into() { OUT_OF_ORDER } else { 0 };
            for word in run {
                let is_repeated = from.used_words & 1 << word != 0;
                if is_repeated && (step.cost > ABBREVIATION || step.end - start < 3) {
                    return;
                }
                cover.cost += if is_repeated { repeated } else { -worths[word] };
                cover.untyped -= if is_repeated { 0 } else { worths[word] };
                cover.used_words |= 1 << word;
            }
            self.offer(step.end, cover);
        };
        for first in 0..words.count() {
            let word = words.get(first);
            if word[0] == term[0] || (allow_typos && may_be_mistyped(term, word)) {
                steps(query, start, word, allow_typos, |step| take(from, first..first + 1, step));
            }
            let run = first..first + term.len();
            let fits = term.len() > 1 && run.end <= words.count() && query.is_boundary(start);
            if fits && run.clone().zip(term).all(|(word, &initial)| words.get(word)[0] == initial) {
                take(from, run, Step { end: start + term.len(), cost: INITIALS, is_typo: false });
            }
            for (index, expansion) in query.expansions.iter().enumerate().filter(|(_, it)| it.span.start == start) {
                if let Some(run) = words.run(first, &expansion.letters) {
                    let step = Step { end: expansion.span.end, cost: ABBREVIATION, is_typo: false };
                    take(Cover { expansion: Some(index as u16), ..from }, run, step);
                }
            }
        }
    }

    fn step_without_name(&mut self, start: usize, from: Cover, service: &Service) {
        for (index, edge) in service.edges.iter().enumerate().filter(|(_, edge)| edge.start == start) {
            let service_name = from.service_name.or(edge.name.map(|_| index as u16));
            let (cost, has_typo) = (from.cost + edge.step.cost, from.has_typo | edge.step.is_typo);
            self.offer(edge.step.end, Cover { cost, has_typo, uses_service: true, service_name, ..from });
        }
        let query = self.query;
        if let Some((index, term)) = query.terms.iter().enumerate().find(|(_, term)| term.span.start == start)
            && let Some(cost) = term.omission
        {
            let omitted = from.omitted.or((cost >= MEANINGFUL_WORD).then_some(index as u8));
            self.offer(term.span.end, Cover { cost: from.cost + cost, omitted, ..from });
        }
    }
}

/// Whether it is a word that Pulumi's code generator puts into names, and that nobody types.
fn is_filler(word: &[u8]) -> bool {
    matches!(word, b"resource" | b"azure" | b"details" | b"by" | b"name" | b"at" | b"interface" | b"level" | b"id")
}

/// What it costs to leave one word of a name untyped.
fn worth(words: &Words, index: usize, service: Option<&Service>) -> Cost {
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
