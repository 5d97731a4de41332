//! A query's words as they are looked for in the names of properties.

use std::ops::Range;

use anyhow::Result;

use super::Cost;
use super::parse::{ParsedQuery, Term};
use super::word_match::typos;
use crate::sdk::words::starts_word;
use crate::store::{Modules, Release};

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

/// Finds each of a query's terms in a text.
pub(super) struct TermFinder {
    /// The ways in which each term may be written, the typed one first.
    spellings: Vec<Vec<Vec<u8>>>,
    /// The terms that may have one typo.
    mistyped: TermSet,
}

impl TermFinder {
    pub fn new(query: &ParsedQuery) -> Self {
        let letters = query.bytes();
        let spellings = query.terms.iter().map(|Term { span, .. }| {
            let inside =
                query.expansions.iter().filter(|short| span.start <= short.span.start && short.span.end <= span.end);
            let respelled = inside.map(|short| {
                [&letters[span.start..short.span.start], &short.letters, &letters[short.span.end..span.end]].concat()
            });
            [letters[span.clone()].to_vec()].into_iter().chain(respelled).collect()
        });
        Self { spellings: spellings.collect(), mistyped: 0 }
    }

    /// Each term as a set of one, with its spellings.
    fn terms(&self) -> impl Iterator<Item = (TermSet, &Vec<Vec<u8>>)> {
        (0..).map(|position| 1 << position).zip(&self.spellings)
    }

    /// From now on a long term may have one typo. Returns whether there is such a term.
    pub fn allow_typos(&mut self) -> bool {
        let long = self.terms().filter(|(_, spellings)| spellings[0].len() >= SHORTEST_MISTYPED);
        self.mistyped = long.map(|(term, _)| term).sum();
        self.mistyped != 0
    }

    pub fn all(&self) -> TermSet {
        first_terms(self.spellings.len())
    }

    /// The terms that may occur in a namespace, which is far cheaper to learn than its shapes. It is `None`
    /// where the release has no such members.
    pub fn mentioned_in(&self, release: &Release, namespace: &str, modules: Modules) -> Result<Option<TermSet>> {
        let Some(letters) = release.letters(namespace, modules)? else { return Ok(None) };
        let holds = |part: &[u8]| letters.may_hold(part);
        // One edit leaves at least one half of a word whole.
        let holds_half = |typed: &[u8]| holds(&typed[..typed.len() / 2]) || holds(&typed[typed.len() / 2 + 1..]);
        let found = self.terms().filter(|(term, spellings)| {
            spellings.iter().any(|letters| holds(letters)) || (self.mistyped & term != 0 && holds_half(&spellings[0]))
        });
        Ok(Some(found.map(|(term, _)| term).sum()))
    }

    /// The terms in one property's name, and how far the name is from being just those terms.
    pub fn in_name(&self, name: &str) -> (TermSet, Cost) {
        let name = name.as_bytes();
        let mut terms = 0;
        let mut cost = 0;
        let mut spans = Vec::new();
        for (term, spellings) in self.terms() {
            let mistyped = || if self.mistyped & term == 0 { None } else { mistyped_place(&spellings[0], name) };
            if let Some((fit, span)) = best_place(spellings, name).or_else(mistyped) {
                terms |= term;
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

fn best_place(spellings: &[Vec<u8>], name: &[u8]) -> Option<(Cost, Range<usize>)> {
    let mut best: Option<(Cost, Range<usize>)> = None;
    for (spelling, letters) in spellings.iter().enumerate() {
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

fn mistyped_place(typed: &[u8], name: &[u8]) -> Option<(Cost, Range<usize>)> {
    let lower = name.to_ascii_lowercase();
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
