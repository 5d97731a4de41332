//! Matches scattered letters, as fzf does: `strgacct` for `StorageAccount`.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::Cost;
use super::query::Query;
use super::words::Letters;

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
    letters: Letters,
    text: String,
}

impl<'a> Subsequence<'a> {
    pub fn new(query: &'a Query) -> Self {
        let words: Vec<_> = query.terms.iter().filter(|it| it.omission.is_none()).map(|it| query.word(it)).collect();
        let letters = Letters::of(words.iter().flat_map(|word| word.bytes()));
        Self { matcher: matcher(), words, letters, text: String::new() }
    }

    pub fn cost(&mut self, namespace: &str, name: &str) -> Option<Cost> {
        (!self.words.is_empty() && self.letters.is_within(Letters::of(namespace.bytes().chain(name.bytes()))))
            .then_some(())?;
        self.text.clear();
        self.text.extend([namespace, ":", name]);
        let is_scattered_in_text = |word: &&str| {
            let mut letters = self.text.bytes();
            word.bytes().all(|wanted| letters.any(|letter| letter.to_ascii_lowercase() == wanted))
        };
        self.words.iter().all(is_scattered_in_text).then_some(())?;
        let mut cost = BASE + name.len() as Cost;
        for word in &self.words {
            let (score, length) = (self.matcher.fuzzy_match(&self.text, word)?, word.len() as i64);
            (score >= LEAST_SCORE_PER_LETTER * length).then_some(())?;
            cost += ((SCORE_PER_LETTER_OF_A_WHOLE_WORD * length - score).max(0) / 2) as Cost;
        }
        Some(cost)
    }
}
