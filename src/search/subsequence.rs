//! Matches scattered letters, as fzf does: `strgacct` for `StorageAccount`.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::Cost;
use super::parse::ParsedQuery;

/// The matcher gives 16 for a letter and takes some away for each gap. Less than this is chance.
const LEAST_SCORE_PER_LETTER: i64 = 15;
const SCORE_PER_LETTER_OF_A_WHOLE_WORD: i64 = 22;
const BASE: Cost = 30;

pub(super) fn matcher() -> SkimMatcherV2 {
    SkimMatcherV2::default().ignore_case()
}

pub(super) struct Subsequence<'a> {
    matcher: SkimMatcherV2,
    words: Vec<&'a str>,
    text: String,
}

impl<'a> Subsequence<'a> {
    pub fn new(query: &'a ParsedQuery) -> Self {
        let words = query.terms.iter().filter(|term| term.omission.is_none()).map(|term| query.word(term)).collect();
        Self { matcher: matcher(), words, text: String::new() }
    }

    pub fn cost(&mut self, namespace: &str, name: &str) -> Option<Cost> {
        self.text.clear();
        self.text.extend([namespace, ":", name]);
        let is_scattered_in_text = |word: &&str| {
            let mut letters = self.text.bytes();
            word.bytes().all(|wanted| letters.any(|letter| letter.to_ascii_lowercase() == wanted))
        };
        // The matcher allocates even to say no.
        if self.words.is_empty() || !self.words.iter().all(is_scattered_in_text) {
            return None;
        }
        let mut cost = BASE + name.len() as Cost;
        for word in &self.words {
            let length = word.len() as i64;
            let score =
                self.matcher.fuzzy_match(&self.text, word).filter(|&score| score >= LEAST_SCORE_PER_LETTER * length)?;
            cost += ((SCORE_PER_LETTER_OF_A_WHOLE_WORD * length - score).max(0) / 2) as Cost;
        }
        Some(cost)
    }
}
