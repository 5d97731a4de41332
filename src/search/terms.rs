//! A query's words as they are looked for in the names of properties.

use std::ops::Range;

use arrayvec::ArrayVec;
use memchr::memmem::Finder;

use super::Cost;
use super::parse::ParsedQuery;
use super::word_match::typos;
use crate::sdk::words::starts_word;

/// More words than anyone types. A walk's work can double with each.
pub(super) const MOST_TERMS: usize = 10;
/// Shorter words are within one edit of too many others.
const SHORTEST_MISTYPED: usize = 6;

const SYNONYM: Cost = 4;
const PART_OF_A_WORD: Cost = 4;
const INSIDE_A_WORD: Cost = 14;
const TYPO: Cost = 12;
const NOT_AT_THE_START: Cost = 2;
const UNTYPED_WORD: Cost = 3;

/// One bit for each term of the query.
pub(super) type TermSet = u16;

pub(super) fn first_terms(count: usize) -> TermSet {
    (1 << count) - 1
}

/// The ways in which one term may be written.
struct TermSpellings {
    /// The typed one first.
    spellings: Vec<Finder<'static>>,
    /// With typos allowed: the two halves, of which one edit leaves at least one whole.
    halves: Vec<Finder<'static>>,
}

/// Finds each of a query's terms in a text.
pub(super) struct TermFinder(Vec<TermSpellings>);

fn finder(letters: &[u8]) -> Finder<'static> {
    Finder::new(letters).into_owned()
}

impl TermFinder {
    pub fn new(query: &ParsedQuery) -> Self {
        let terms = query.terms.iter().map(|term| {
            let span = &term.span;
            let letters = query.bytes();
            let inside =
                query.expansions.iter().filter(|short| span.start <= short.span.start && short.span.end <= span.end);
            let respelled = inside.map(|short| {
                let (before, after) = (&letters[span.start..short.span.start], &letters[short.span.end..span.end]);
                finder(&[before, &short.letters, after].concat())
            });
            let spellings = [finder(&letters[span.clone()])].into_iter().chain(respelled).collect();
            TermSpellings { spellings, halves: Vec::new() }
        });
        Self(terms.collect())
    }

    /// From now on a long term may have one typo. Returns whether there is such a term.
    pub fn allow_typos(&mut self) -> bool {
        for spelled in &mut self.0 {
            let typed = spelled.spellings[0].needle();
            if typed.len() >= SHORTEST_MISTYPED {
                spelled.halves = vec![finder(&typed[..typed.len() / 2]), finder(&typed[typed.len() / 2 + 1..])];
            }
        }
        self.0.iter().any(|spelled| !spelled.halves.is_empty())
    }

    pub fn all(&self) -> TermSet {
        first_terms(self.0.len())
    }

    /// The terms that may occur somewhere in a long text.
    pub fn mentioned_in(&self, text: &str) -> TermSet {
        let lower = text.as_bytes().to_ascii_lowercase();
        let is_found = |spelled: &TermSpellings| {
            spelled.spellings.iter().chain(&spelled.halves).any(|finder| finder.find(&lower).is_some())
        };
        self.0.iter().enumerate().fold(0, |terms, (term, spelled)| terms | TermSet::from(is_found(spelled)) << term)
    }

    /// The terms in one property's name, and how far the name is from being just those terms.
    pub fn in_name(&self, name: &str) -> (TermSet, Cost) {
        let name = name.as_bytes();
        let mut terms = 0;
        let mut cost = 0;
        let mut spans = ArrayVec::<_, MOST_TERMS>::new();
        for (term, spelled) in self.0.iter().enumerate() {
            if let Some((fit, span)) = spelled.best_place(name).or_else(|| spelled.mistyped_place(name)) {
                terms |= 1 << term;
                cost += fit;
                spans.push(span);
            }
        }
        if terms != 0 {
            let is_untyped = |at: &usize| starts_word(name, *at) && !spans.iter().any(|span| span.contains(at));
            cost += UNTYPED_WORD * (0..name.len()).filter(is_untyped).count() as Cost;
            cost += if is_untyped(&0) { NOT_AT_THE_START } else { 0 };
        }
        (terms, cost)
    }
}

fn is_edge(name: &[u8], at: usize) -> bool {
    at == name.len() || !name[at].is_ascii_alphanumeric() || starts_word(name, at)
}

impl TermSpellings {
    fn best_place(&self, name: &[u8]) -> Option<(Cost, Range<usize>)> {
        let mut best: Option<(Cost, Range<usize>)> = None;
        for (spelling, letters) in self.spellings.iter().map(Finder::needle).enumerate() {
            for (start, part) in name.windows(letters.len()).enumerate() {
                if part[0].to_ascii_lowercase() != letters[0] || !part.eq_ignore_ascii_case(letters) {
                    continue;
                }
                let span = start..start + letters.len();
                let cost = match (spelling, is_edge(name, span.start), is_edge(name, span.end)) {
                    (0, true, true) => 0,
                    (0, true, false) => PART_OF_A_WORD,
                    (0, false, _) if letters.len() > 3 => INSIDE_A_WORD,
                    (1.., true, true) => SYNONYM,
                    _ => continue,
                };
                best = best.filter(|(best, _)| *best <= cost).or(Some((cost, span)));
            }
        }
        best
    }

    fn mistyped_place(&self, name: &[u8]) -> Option<(Cost, Range<usize>)> {
        let lower = (!self.halves.is_empty()).then(|| name.to_ascii_lowercase())?;
        let typed = self.spellings[0].needle();
        (0..name.len()).filter(|&start| starts_word(name, start)).find_map(|start| {
            let rest = &lower[start..];
            let mut found = None;
            let shared = rest.iter().zip(typed).take_while(|(a, b)| a == b).count();
            typos(rest, typed, shared, |length, edits| {
                if edits == 1 && is_edge(name, start + length) {
                    found = Some((TYPO, start..start + length));
                }
            });
            found
        })
    }
}
