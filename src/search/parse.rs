//! What was typed, as lower-case letters with the places where its words end.

use std::ops::Range;

use itertools::Itertools;

use super::Cost;
use super::member_name::{MemberName, terraform_name};
use super::table;
use super::words::{LetterSet, Words};
use crate::schema::{ApiVersion, Dialect, Token};

/// Longer than any name with its namespace. A longer query matches nothing by its words.
const MOST_LETTERS: usize = 126;
const SDK_SUFFIXES: [&str; 3] = ["Args", "Output", "Result"];

// What it costs to leave out each kind of word.
pub(super) const NOISE: Cost = 1;
const PARENT_TYPE: Cost = 7;
const QUALIFIER: Cost = 22;
const FILTER_WORD: Cost = 25;
/// Leaving out a word at this cost or more makes a hit a guess.
pub(super) const MEANINGFUL_WORD: Cost = 30;

/// One word of the query.
#[derive(Clone)]
pub(super) struct Term {
    pub span: Range<usize>,
    /// What it costs to leave the term out, if it may be.
    pub omission: Option<Cost>,
}

/// Letters of the query that the table of words can spell in another way.
#[derive(Clone)]
pub(super) struct Expansion {
    pub span: Range<usize>,
    pub short: &'static str,
    pub long: &'static str,
    pub letters: Vec<u8>,
    pub letter_set: LetterSet,
}

/// `aks Node-Pool` has the letters `aksnodepool`, three terms, and `node pool` expanded to `agent pool`.
#[derive(Clone, Default)]
pub(super) struct ParsedQuery {
    /// ASCII only: a letter that no name can hold is `?`.
    pub letters: String,
    pub terms: Vec<Term>,
    pub expansions: Vec<Expansion>,
    pub filters: Vec<Filter>,
    /// The resource after `azurerm_`.
    pub terraform_name: Option<String>,
    /// The query as the name of one member, if it has that form.
    pub spelling: Option<MemberName>,
    /// How many of the letters spell an ARM type's provider.
    pub provider_length: usize,
    /// Whether it is written as a program would have it, rather than as words: `SkuName`, `vm_size`, `web.Foo`.
    pub is_code: bool,
    /// For each position in `letters`, where its term ends.
    term_ends: Vec<usize>,
}

impl ParsedQuery {
    pub fn parse(text: &str) -> Self {
        let text = text.trim().trim_matches(['"', '`']);
        let spelling = MemberName::parse(text);
        let mut query = Self { spelling, ..Self::default() };
        match query.spelling.clone() {
            Some(spelling) if spelling.dialect() == Dialect::Arm => {
                query.push_words(spelling.namespace.as_deref().unwrap_or_default(), None);
                query.provider_length = query.letters.len();
                let (parents, own) = spelling.name.rsplit_once('/').unwrap_or(("", &spelling.name));
                query.push_words(parents, Some(PARENT_TYPE));
                let own = Words::of(own);
                (0..own.count()).for_each(|word| query.push_words(&String::from_utf8_lossy(own.get(word)), None));
            }
            _ => text.split_whitespace().for_each(|piece| query.push_piece(piece)),
        }
        let is_from_a_tool = query.terraform_name.is_some() || query.arm_type().is_some();
        let name = text.trim_start_matches("new ");
        query.is_code = !is_from_a_tool
            && !query.is_too_long()
            && !name.contains(char::is_whitespace)
            && name.contains(|c: char| c.is_ascii_uppercase() || matches!(c, '_' | '.'));
        query.consult_table();
        query
    }

    /// Reads each piece between spaces on its own, so that the terms of a part are those of the whole.
    pub fn of_pieces(text: &str) -> Self {
        let mut query = Self::default();
        text.split_whitespace().for_each(|piece| query.push_piece(piece));
        query.consult_table();
        query
    }

    fn push_piece(&mut self, piece: &str) {
        if let Some(filter) = Filter::parse(piece) {
            if !filter.is_negated {
                self.push_words(&filter.text, Some(FILTER_WORD));
            }
            self.filters.push(filter);
            return;
        }
        if let Some(name) = terraform_name(piece) {
            self.push_words(&name, None);
            self.terraform_name = Some(name);
            return;
        }
        for part in piece.split(['@', ':', '/', '.']).filter(|part| ApiVersion::parse(part).is_none()) {
            // An SDK's prefix and suffix become terms of their own, so that the table of words can call them noise.
            let name = part.strip_prefix("New").filter(|name| name.starts_with(char::is_uppercase)).unwrap_or(part);
            let name = SDK_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
            let (before, after) = part.split_once(name).unwrap_or_default();
            [before, name, after].iter().for_each(|words| self.push_words(words, None));
        }
    }

    fn push_words(&mut self, text: &str, omission: Option<Cost>) {
        let words = text.split(|c: char| !c.is_alphanumeric());
        for word in words.filter(|word| !word.is_empty() && ApiVersion::parse(word).is_none()) {
            let start = self.letters.len();
            self.letters.extend(word.chars().map(|c| if c.is_ascii() { c.to_ascii_lowercase() } else { '?' }));
            self.term_ends.resize(self.letters.len(), self.letters.len());
            self.terms.push(Term { span: start..self.letters.len(), omission });
        }
    }

    fn consult_table(&mut self) {
        if self.is_too_long() {
            return;
        }
        let present = LetterSet::of(self.letters.bytes());
        let given = self.terms.clone();
        for &(word, others) in table::word_rules() {
            match word {
                "(noise)" => self.allow_omitting(&table::list(others), NOISE),
                "(qualifiers)" => self.allow_omitting(&table::list(others), QUALIFIER),
                _ if word.bytes().all(|letter| letter == b' ' || present.has(letter)) => self.expand(word, others),
                _ => {}
            }
        }
        // If every word is noise, none may be left out.
        if self.terms.iter().all(|term| term.omission.is_some()) {
            self.terms = given;
        }
    }

    fn allow_omitting(&mut self, words: &[&str], cost: Cost) {
        for term in self.terms.iter_mut().filter(|term| words.contains(&&self.letters[term.span.clone()])) {
            term.omission = Some(term.omission.map_or(cost, |other| other.min(cost)));
        }
    }

    fn expand(&mut self, short: &'static str, longs: &'static str) {
        let joined = short.replace(' ', "");
        for start in (0..self.letters.len()).filter(|&start| self.letters[start..].starts_with(&joined)) {
            let mut end = start + joined.len();
            end += usize::from(!self.is_boundary(end) && self.rest_of_term(end) == b"s");
            // Inside a longer word, two letters are more likely chance than an abbreviation.
            let boundaries = usize::from(self.is_boundary(start)) + usize::from(self.is_boundary(end));
            if boundaries + joined.len() < 3 || (boundaries < 2 && end > self.term_ends[start]) {
                continue;
            }
            for long in table::list(longs) {
                let letters = long.replace(' ', "").into_bytes();
                let letter_set = LetterSet::of(letters.iter().copied());
                self.expansions.push(Expansion { span: start..end, short, long, letters, letter_set });
            }
        }
    }

    /// The same query, where words that mean something may be left out. Nonsense may not, so that it
    /// still matches nothing.
    pub fn forgiving(&self) -> Option<Self> {
        let mut query = self.clone();
        let is_from_a_tool = self.terraform_name.is_some() || self.arm_type().is_some();
        let mut needed = query.terms.iter_mut().filter(|term| term.omission.is_none()).collect_vec();
        if needed.len() < 2 {
            return None;
        }
        for term in needed.iter_mut().filter(|term| term.span.start >= self.provider_length) {
            // The first word usually names the service, and matters most.
            let is_first = term.span.start == 0;
            let is_real = (is_from_a_tool && !is_first) || table::is_known_word(self.word(term));
            term.omission = is_real.then_some(MEANINGFUL_WORD * if is_first { 2 } else { 1 });
        }
        needed.iter().any(|term| term.omission.is_some()).then_some(query)
    }

    pub fn arm_type(&self) -> Option<&MemberName> {
        self.spelling.as_ref().filter(|_| self.provider_length > 0)
    }

    pub fn is_too_long(&self) -> bool {
        self.letters.len() > MOST_LETTERS
    }

    pub fn bytes(&self) -> &[u8] {
        self.letters.as_bytes()
    }

    pub fn word(&self, term: &Term) -> &str {
        &self.letters[term.span.clone()]
    }

    pub fn rest_of_term(&self, position: usize) -> &[u8] {
        &self.bytes()[position..self.term_ends[position]]
    }

    pub fn is_boundary(&self, position: usize) -> bool {
        position == 0 || self.term_ends[position - 1] == position
    }

    /// Whether a member passes every one of fzf's operators.
    pub fn admits(&self, namespace: &str, name: &str) -> bool {
        self.filters.iter().all(|filter| {
            let token = Token::new(namespace, name, None);
            // Every token holds the package's name, so only a filter that spells it out is tried on it.
            let whole = if filter.text.contains(':') { token.to_string() } else { String::new() };
            filter.admits(&[name, &token.short(), &whole])
        })
    }
}

/// One of fzf's operators: `'exact`, `^prefix`, `suffix$` or `!not`.
#[derive(Clone)]
pub(super) struct Filter {
    text: String,
    is_negated: bool,
    at_start: bool,
    at_end: bool,
}

impl Filter {
    fn parse(piece: &str) -> Option<Self> {
        let mut text = piece;
        let mut take = |mark| text.strip_prefix(mark).inspect(|rest| text = rest).is_some();
        let (is_negated, is_exact, at_start) = (take('!'), take('\''), take('^'));
        let at_end = text.ends_with('$');
        let text = text.trim_end_matches(['$', '\'']).to_ascii_lowercase();
        let has_operator = is_negated || is_exact || at_start || at_end;
        // An operator that is still being typed rules nothing out.
        (has_operator && !text.is_empty()).then_some(Self { text, is_negated, at_start, at_end })
    }

    /// Whether an item with these spellings passes.
    pub fn admits(&self, forms: &[&str]) -> bool {
        let is_found =
            forms.iter().map(|form| form.to_ascii_lowercase()).any(|form| match (self.at_start, self.at_end) {
                (true, true) => form == self.text,
                (true, false) => form.starts_with(&self.text),
                (false, true) => form.ends_with(&self.text),
                (false, false) => form.contains(&self.text),
            });
        is_found != self.is_negated
    }
}
