//! What a namespace adds to each of its members: the parts of the query that name the service.

use arrayvec::ArrayVec;

use super::Cost;
use super::parse::ParsedQuery;
use super::scorer::Pass;
use super::table::Section;
use super::word_match::{Segment, may_be_mistyped, segments_of};
use super::words::LetterSet;
use crate::schema::without_microsoft;
use crate::sdk::words::PLURAL_ENDINGS;

const SERVICE_WORD: Cost = 3;
/// Part of the namespace, such as `insights` for `operationalinsights`.
const PART_OF_NAMESPACE: Cost = 10;
const MIDDLE_OF_NAMESPACE: Cost = 8;
/// Another name of the namespace, such as its provider's `network` for `trafficmanager`.
const OTHER_NAMESPACE: Cost = 12;
const TERRAFORM_PARENT: Cost = 8;

/// Letters of the query that name the service.
pub(super) struct ServiceSegment {
    pub start: usize,
    pub segment: Segment,
    /// The table's name for the service, unless the namespace itself matched.
    pub name: Option<&'static str>,
}

/// In lower case, and without a provider's `Microsoft.`.
type Namespace = ArrayVec<u8, 64>;

/// The query as seen from one namespace. What the namespace does not account for is left to a member's
/// name, and most names lack the letters for it, so [`Self::may_match`] saves splitting them into words.
pub(super) struct Service<'a> {
    query: &'a ParsedQuery,
    pass: Pass,
    namespace: Namespace,
    pub segments: Vec<ServiceSegment>,
    /// One bit for each position of the query that a member's own name has to cover.
    open: u128,
    /// The letters at those positions.
    needed: LetterSet,
    /// As `needed`, less the letters that an abbreviation may stand for.
    always_needed: LetterSet,
}

/// A query has at most 126 letters, so its positions fit.
fn bits(start: usize, end: usize) -> u128 {
    (1 << end) - (1 << start)
}

impl<'a> Service<'a> {
    pub fn new(query: &'a ParsedQuery, pass: Pass) -> Self {
        let none = LetterSet::default();
        Self {
            query,
            pass,
            namespace: Namespace::new(),
            segments: Vec::new(),
            open: 0,
            needed: none,
            always_needed: none,
        }
    }

    /// Makes this the service of another namespace.
    pub fn enter(&mut self, namespace: &str, section: Option<&Section>) {
        self.segments.clear();
        self.namespace = letters_of(namespace);
        let others = section.into_iter().flat_map(|section| [section.namespace, section.provider]).map(letters_of);
        let own = self.namespace.clone();
        match self.query.arm_type() {
            Some(typed) => {
                let provider = letters_of(typed.namespace.as_deref().unwrap_or_default());
                if others.chain([own]).any(|name| name == provider) {
                    self.add_beginning(self.query.provider_length, 0);
                }
            }
            None => {
                self.add_namespace(&own, 0);
                others.filter(|other| *other != own).for_each(|other| self.add_namespace(&other, OTHER_NAMESPACE));
                section.into_iter().for_each(|section| self.add_names(section));
            }
        }
        self.find_open_letters();
    }

    fn add_beginning(&mut self, end: usize, cost: Cost) {
        self.segments.push(ServiceSegment { start: 0, segment: Segment { end, cost, is_typo: false }, name: None });
    }

    fn add_names(&mut self, section: &Section) {
        for name in section.names() {
            name.as_bytes().split(|&byte| byte == b' ').for_each(|word| self.add_word(word, 0, Some(name)));
        }
        // `azurerm_network_manager_routing_rule` is a routing rule of the service that has `network_manager`.
        let query = self.query;
        let Some(typed) = query.terraform_name.as_ref().filter(|typed| query.letters == typed.replace('_', "")) else {
            return;
        };
        for parent in section.entries.iter().flat_map(|entry| entry.terraform_names()) {
            if typed.strip_prefix(parent).is_some_and(|rest| rest.starts_with('_')) {
                self.add_beginning(parent.len() - parent.matches('_').count(), TERRAFORM_PARENT);
            }
        }
    }

    fn add_namespace(&mut self, lower: &[u8], extra: Cost) {
        self.add_word(lower, extra, None);
        for term in self.query.terms.iter().filter(|term| term.span.len() >= 3) {
            let word = self.query.word(term).as_bytes();
            if lower.windows(word.len()).skip(1).any(|part| part[0] == word[0] && part == word) {
                let cost = PART_OF_NAMESPACE + extra + if lower.ends_with(word) { 0 } else { MIDDLE_OF_NAMESPACE };
                let segment = Segment { end: term.span.end, cost, is_typo: false };
                self.segments.push(ServiceSegment { start: term.span.start, segment, name: None });
            }
        }
    }

    fn add_word(&mut self, word: &[u8], extra: Cost, name: Option<&'static str>) {
        let (query, Some(&initial)) = (self.query, word.first()) else { return };
        for (start, &letter) in query.bytes().iter().enumerate() {
            let pass = if query.is_boundary(start) { self.pass } else { Pass::Words };
            if letter != initial && !(pass == Pass::Typos && may_be_mistyped(query.rest_of_term(start), word)) {
                continue;
            }
            segments_of(query, start, word, pass, |segment| {
                let is_whole_term = query.is_boundary(start) && query.is_boundary(segment.end);
                // A letter or two are the beginning of too many of the table's words to mean anything.
                if segment.end - start >= 3 || (is_whole_term && (segment.cost == 0 || name.is_none())) {
                    let segment = Segment { cost: segment.cost + SERVICE_WORD + extra, ..segment };
                    self.segments.push(ServiceSegment { start, segment, name });
                }
            });
        }
        for expansion in query.expansions.iter().filter(|expansion| expansion.letters == word) {
            let segment = Segment { end: expansion.span.end, cost: 2 * SERVICE_WORD, is_typo: false };
            self.segments.push(ServiceSegment { start: expansion.span.start, segment, name });
        }
    }

    fn find_open_letters(&mut self) {
        let query = self.query;
        self.open = bits(0, query.letters.len());
        for own in &self.segments {
            self.open &= !bits(own.start, own.segment.end);
        }
        for term in &query.terms {
            let word = query.word(term);
            let plural = PLURAL_ENDINGS.into_iter().find(|(ending, _)| word.len() > 3 && word.ends_with(ending));
            let closed =
                if term.omission.is_some() { word.len() } else { plural.map_or(0, |(ending, _)| ending.len()) };
            self.open &= !bits(term.span.end - closed, term.span.end);
        }
        self.needed = self.letters_at(self.open);
        self.always_needed = self.letters_at(self.left_open(|_| true));
    }

    /// The open positions, less the abbreviations whose long form a name can spell.
    fn left_open(&self, can_spell: impl Fn(LetterSet) -> bool) -> u128 {
        let usable = self.query.expansions.iter().filter(|expansion| can_spell(expansion.letter_set));
        usable.fold(self.open, |open, expansion| open & !bits(expansion.span.start, expansion.span.end))
    }

    fn letters_at(&self, positions: u128) -> LetterSet {
        let chosen = self.query.letters.bytes().enumerate().filter(|(position, _)| positions >> position & 1 == 1);
        LetterSet::of(chosen.map(|(_, letter)| letter))
    }

    /// Whether a name has the letters to cover the rest of the query. Most do not.
    pub fn may_match(&self, name: &str) -> bool {
        let held = LetterSet::of(name.bytes());
        let slack = u32::from(self.pass == Pass::Typos);
        let is_enough = |needed: LetterSet| needed.missing_from(held) <= slack;
        is_enough(self.always_needed)
            && (is_enough(self.needed) || is_enough(self.letters_at(self.left_open(|long| long.is_within(held)))))
    }

    /// Whether a word merely repeats the namespace, as in `storage:StorageAccount`.
    pub fn is_named(&self, word: &[u8]) -> bool {
        word.len() >= 3 && self.namespace.starts_with(word)
    }
}

fn letters_of(namespace: &str) -> Namespace {
    let letters = without_microsoft(namespace).bytes().filter(u8::is_ascii_alphanumeric);
    letters.map(|letter| letter.to_ascii_lowercase()).take(Namespace::new().capacity()).collect()
}
