//! What a namespace adds to each of its members: the parts of the query that name the service.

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

/// The query as seen from one namespace. What the namespace does not account for is left to a member's
/// name, and most names lack the letters for it, so [`Self::may_match`] saves splitting them into words.
pub(super) struct Service<'a> {
    pub query: &'a ParsedQuery,
    pub pass: Pass,
    /// In lower case, and without a provider's `Microsoft.`.
    namespace: Vec<u8>,
    /// The letters that name the service, each with the table's name for it unless the namespace itself matched.
    pub segments: Vec<(Segment, Option<&'static str>)>,
    /// The letters that only a member's name can account for.
    needed: LetterSet,
}

impl<'a> Service<'a> {
    pub fn new(query: &'a ParsedQuery, pass: Pass, namespace: &str, section: Option<&Section>) -> Self {
        let own = letters_of(namespace);
        let mut others = section.into_iter().flat_map(|section| [section.namespace, section.provider]).map(letters_of);
        let mut service = Self { query, pass, namespace: Vec::new(), segments: Vec::new(), needed: LetterSet::of([]) };
        if let Some(typed) = query.arm_type() {
            let provider = letters_of(typed.namespace.as_deref().unwrap_or_default());
            if own == provider || others.any(|name| name == provider) {
                service.segments.push((Segment::exact(0..query.provider_length, 0), None));
            }
        } else {
            service.add_namespace(&own, 0);
            others.filter(|other| *other != own).for_each(|other| service.add_namespace(&other, OTHER_NAMESPACE));
            section.into_iter().for_each(|section| service.add_names(section));
        }
        Self { needed: service.open_letters(), namespace: own, ..service }
    }

    fn add_names(&mut self, section: &Section) {
        for name in &section.names {
            name.as_bytes().split(|&byte| byte == b' ').for_each(|word| self.add_word(word, 0, Some(name)));
        }
        // `azurerm_network_manager_routing_rule` is a routing rule of the service that has `network_manager`.
        let query = self.query;
        let Some(typed) = query.terraform_name.as_ref().filter(|typed| query.letters == typed.replace('_', "")) else {
            return;
        };
        for parent in section.entries.iter().flat_map(|entry| &entry.terraform_names) {
            if typed.strip_prefix(parent).is_some_and(|rest| rest.starts_with('_')) {
                let letters = parent.len() - parent.matches('_').count();
                self.segments.push((Segment::exact(0..letters, TERRAFORM_PARENT), None));
            }
        }
    }

    fn add_namespace(&mut self, namespace: &[u8], extra: Cost) {
        self.add_word(namespace, extra, None);
        for term in self.query.terms.iter().filter(|term| term.span.len() >= 3) {
            let word = self.query.word(term).as_bytes();
            if namespace.windows(word.len()).skip(1).any(|part| part[0] == word[0] && part == word) {
                let cost = PART_OF_NAMESPACE + extra + if namespace.ends_with(word) { 0 } else { MIDDLE_OF_NAMESPACE };
                self.segments.push((Segment::exact(term.span.clone(), cost), None));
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
                let is_whole_term = query.is_boundary(start) && query.is_boundary(segment.span.end);
                // A letter or two are the beginning of too many of the table's words to mean anything.
                if segment.span.len() >= 3 || (is_whole_term && (segment.cost == 0 || name.is_none())) {
                    self.segments.push((Segment { cost: segment.cost + SERVICE_WORD + extra, ..segment }, name));
                }
            });
        }
        for expansion in query.expansions.iter().filter(|expansion| expansion.letters == word) {
            self.segments.push((Segment::exact(expansion.span.clone(), 2 * SERVICE_WORD), name));
        }
    }

    /// The letters of the query, less the service's, the words that may be left out and the endings of plurals.
    fn open_letters(&self) -> LetterSet {
        let query = self.query;
        let positions = query.terms.iter().filter(|term| term.omission.is_none()).flat_map(|term| {
            let word = query.word(term);
            let plural = PLURAL_ENDINGS.iter().find(|(ending, _)| word.len() > 3 && word.ends_with(ending));
            term.span.start..term.span.end - plural.map_or(0, |(ending, _)| ending.len())
        });
        let open = positions.filter(|position| !self.segments.iter().any(|(own, _)| own.span.contains(position)));
        LetterSet::of(open.map(|position| query.bytes()[position]))
    }

    /// Whether a name has the letters to cover the rest of the query. Most do not.
    pub fn may_match(&self, name: &str) -> bool {
        let own = LetterSet::of(name.bytes());
        let mut held = own;
        for expansion in &self.query.expansions {
            if expansion.letter_set.is_within(own) {
                held = held.union(LetterSet::of(self.query.letters[expansion.span.clone()].bytes()));
            }
        }
        if self.pass == Pass::Typos { self.needed.is_nearly_within(held) } else { self.needed.is_within(held) }
    }

    /// Whether a word merely repeats the namespace, as in `storage:StorageAccount`.
    pub fn is_named(&self, word: &[u8]) -> bool {
        word.len() >= 3 && self.namespace.starts_with(word)
    }
}

fn letters_of(namespace: &str) -> Vec<u8> {
    let mut letters = without_microsoft(namespace).as_bytes().to_ascii_lowercase();
    letters.retain(u8::is_ascii_alphanumeric);
    letters
}
