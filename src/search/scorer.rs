//! Scores one member's names against a query: its own, and those that the table gives it.

use super::parse::ParsedQuery;
use super::service::Service;
use super::table::{Section, TableEntry};
use super::word_match::{NameSource, UNTYPED_WORD, WordMatch, WordMatcher};
use super::{Cost, Hit, Reason};
use crate::schema::{Kind, text};
use crate::store::Name;

/// The whole of a Terraform name or an ARM type from the table.
pub(super) const NAMED_OUTRIGHT: Cost = -60;
const TERRAFORM_FAMILY: Cost = -40;
/// A Terraform name that only starts with a listed one. Pulumi often sets such a child on its parent.
const TERRAFORM_PARENT: Cost = 26;
const WORD_PAST_THE_PARENT: Cost = 7;
const WHOLE_NAME: Cost = -4;
const PRODUCT_NAME: Cost = 1;
/// A product's name is usually typed whole, so it costs more where the service supplies some of the words.
const PIECED_TOGETHER: Cost = 4;
/// Part of a name from the table says less than part of the member's own.
const PARTLY_TYPED: Cost = 8;
const ONLY_THE_SERVICE: Cost = 20;
const TERRAFORM_WORDS: Cost = 4;
const ARM_WORDS: Cost = 12;
/// No guess is likely to beat a hit that costs this little.
pub(super) const CONVINCING: Cost = 6;
/// A hit that costs more than this shares little with the query.
pub(super) const DISTANT: Cost = 45;
/// A slip in a name that is otherwise typed in full leaves no doubt.
const PLAIN_TYPO: Cost = 20;

/// How well a member matches.
#[derive(Clone)]
pub(super) struct Match {
    pub cost: Cost,
    pub reason: Option<Reason>,
    /// Whether it took a guess.
    pub is_loose: bool,
}

impl Match {
    pub fn sure(cost: Cost, reason: Option<Reason>) -> Self {
        Self { cost, reason, is_loose: false }
    }

    pub fn is_close(&self) -> bool {
        !self.is_loose && self.cost <= DISTANT
    }

    pub fn into_hit(self, name: &Name) -> Hit {
        Hit { token: name.token(), kind: name.kind, reason: self.reason, property: None }
    }
}

/// How much one pass over the names forgives.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Words,
    Typos,
    WordLeftOut,
}

/// Scores names within the namespace that its [`Service`] last entered.
pub(super) struct NameScorer<'a> {
    query: &'a ParsedQuery,
    pass: Pass,
    matcher: WordMatcher<'a>,
    pub service: Service<'a>,
}

impl<'a> NameScorer<'a> {
    pub fn new(query: &'a ParsedQuery, pass: Pass) -> Self {
        Self { query, pass, matcher: WordMatcher::new(query, pass), service: Service::new(query, pass) }
    }

    pub fn own_name(&mut self, name: &str, kind: Kind) -> Option<Match> {
        if self.query.terms.is_empty() {
            return Some(Match::sure(0, None));
        }
        let words = self.match_words(name, NameSource::Member)?;
        let base = if !words.uses_name() {
            if self.pass == Pass::WordLeftOut {
                return None;
            }
            // Only the service matched. Among its members, how common one is says more than how long its name is.
            ONLY_THE_SERVICE + words.untyped / 8 - words.untyped + if kind == Kind::Function { UNTYPED_WORD } else { 0 }
        } else if name.as_bytes().eq_ignore_ascii_case(self.query.bytes()) {
            WHOLE_NAME
        } else {
            0
        };
        Some(self.matched(&words, base, None))
    }

    fn other_name(&mut self, name: &str, base: Cost, reason: impl FnOnce() -> Reason) -> Option<Match> {
        // Part of an abbreviation means nothing.
        let longest_abbreviation = if self.pass == Pass::Typos { 4 } else { 5 };
        if name.len() <= longest_abbreviation && !text::holds(&self.query.letters, name) {
            return None;
        }
        let words = self.match_words(name, NameSource::Table).filter(WordMatch::uses_name)?;
        let pieced = if words.uses_service { PIECED_TOGETHER } else { 0 };
        let partial = if words.untyped >= UNTYPED_WORD { PARTLY_TYPED + base } else { 0 };
        Some(self.matched(&words, base + pieced + partial, Some(reason())))
    }

    fn match_words(&mut self, name: &str, source: NameSource) -> Option<WordMatch> {
        self.service.may_match(name).then(|| self.matcher.best_match(name, source, &self.service))?
    }

    fn matched(&self, words: &WordMatch, base: Cost, of_name: Option<Reason>) -> Match {
        let query = self.query;
        let omitted = words.omitted.map(|term| Reason::Without(query.word(&query.terms[usize::from(term)]).to_owned()));
        let abbreviation = words.expansion.map(|index| &query.expansions[usize::from(index)]);
        let service = words.service_name.and_then(|index| self.service.segments[usize::from(index)].name);
        let reason = omitted
            .or(of_name)
            .or(abbreviation.map(|used| Reason::Abbreviation { short: used.short, long: used.long }))
            .or(service.map(Reason::Service));
        let is_loose = words.omitted.is_some() || (words.has_typo && words.cost > PLAIN_TYPO);
        Match { cost: base + words.cost, reason, is_loose }
    }

    /// The best match among an entry's names. Its Pulumi name counts if the member may have another.
    pub fn entry(&mut self, namespace: &str, section: &Section, entry: &TableEntry) -> Option<Match> {
        let query = self.query;
        let arm_type = |name| Reason::ArmType(format!("{}/{name}", section.provider));
        if let Some(typed) = query.arm_type() {
            let begun =
                |name: &&str| name.get(..typed.name.len()).is_some_and(|start| typed.matches(section.provider, start));
            let name = entry.arm_types().filter(begun).min_by_key(|name| name.len())?;
            let cost = match name.len() - typed.name.len() {
                0 => NAMED_OUTRIGHT,
                untyped => ARM_WORDS + untyped as Cost,
            };
            return Some(Match::sure(cost, Some(arm_type(name))));
        }
        let mut best: Option<Match> = None;
        let mut consider = |found: Option<Match>| {
            if let Some(found) = found.filter(|found| best.as_ref().is_none_or(|best| found.cost < best.cost)) {
                best = Some(found);
            }
        };
        if section.namespace != namespace || !entry.former_name.is_empty() {
            consider(self.other_name(entry.name, PRODUCT_NAME, || Reason::PulumiName(entry.name)));
        }
        for name in entry.known_as() {
            consider(self.other_name(name, PRODUCT_NAME, || Reason::KnownAs(name)));
        }
        for name in entry.terraform_names() {
            let stem = name.trim_end_matches('*');
            let cost = match query.terraform_name.as_ref().and_then(|typed| typed.strip_prefix(stem)) {
                Some("") => Some(NAMED_OUTRIGHT),
                Some(_) if stem != name => Some(TERRAFORM_FAMILY),
                Some(rest) if rest.starts_with('_') => {
                    Some(TERRAFORM_PARENT + WORD_PAST_THE_PARENT * rest.matches('_').count() as Cost)
                }
                _ => None,
            };
            consider(cost.map(|cost| Match::sure(cost, Some(Reason::Terraform(name)))));
            consider(self.other_name(stem, TERRAFORM_WORDS, || Reason::Terraform(name)));
        }
        for name in entry.arm_types() {
            consider(self.other_name(name, ARM_WORDS, || arm_type(name)));
        }
        best
    }
}
