//! Scores one member's names against a query: its own, and those that the table gives it.

use super::cover::{Cover, Coverer, UNTYPED_WORD};
use super::facts::{Entry, Section};
use super::query::Query;
use super::service::Service;
use super::{Cost, Hit, Reason};
use crate::schema::{Kind, text};
use crate::store::Name;

pub(super) const NAMED_OUTRIGHT: Cost = -60;
const TERRAFORM_FAMILY: Cost = -40;
/// Terraform splits off as resources much that Pulumi sets on the parent.
const TERRAFORM_PARENT: Cost = 26;
const WORD_PAST_THE_PARENT: Cost = 7;
const WHOLE_NAME: Cost = -4;
const PRODUCT_NAME: Cost = 1;
/// A product's name is usually complete, so "sql" and the service's "database" make a poor pair.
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

#[derive(Clone)]
pub(super) struct Match {
    pub cost: Cost,
    pub reason: Option<Reason>,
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    Words,
    Typos,
    WordLeftOut,
}

/// Works within the service last entered.
pub(super) struct Judge<'a> {
    query: &'a Query,
    pass: Pass,
    coverer: Coverer<'a>,
    pub service: Service<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(query: &'a Query, pass: Pass) -> Self {
        let allow_typos = pass == Pass::Typos;
        Self { query, pass, coverer: Coverer::new(query, allow_typos), service: Service::new(query, allow_typos) }
    }

    pub fn own_name(&mut self, name: &str, kind: Kind) -> Option<Match> {
        if self.query.terms.is_empty() {
            return Some(Match::sure(0, None));
        }
        let cover = self.cover(name, true).filter(|cover| cover.uses_name() || self.pass != Pass::WordLeftOut)?;
        let base = match cover.uses_name() {
            true if name.as_bytes().eq_ignore_ascii_case(self.query.bytes()) => WHOLE_NAME,
            true => 0,
            // Among a service's members, how common one is says more than how long its name is.
            false => ONLY_THE_SERVICE + cover.untyped / 8 - cover.untyped,
        };
        let is_function_in_passing = kind == Kind::Function && !cover.uses_name();
        Some(self.matched(&cover, base + if is_function_in_passing { UNTYPED_WORD } else { 0 }, None))
    }

    fn other_name(&mut self, name: &str, base: Cost, reason: impl FnOnce() -> Reason) -> Option<Match> {
        // Part of an abbreviation means nothing.
        let longest_abbreviation = if self.pass == Pass::Typos { 4 } else { 5 };
        let is_typed = || text::holds(&self.query.letters, name);
        (name.len() > longest_abbreviation || is_typed()).then_some(())?;
        let cover = self.cover(name, false).filter(Cover::uses_name)?;
        let pieced = if cover.uses_service { PIECED_TOGETHER } else { 0 };
        let partial = if cover.untyped >= UNTYPED_WORD { PARTLY_TYPED + base } else { 0 };
        Some(self.matched(&cover, base + pieced + partial, Some(reason())))
    }

    fn cover(&mut self, name: &str, is_own_name: bool) -> Option<Cover> {
        self.service.may_match(name).then(|| self.coverer.cover(name, is_own_name, &self.service))?
    }

    fn matched(&self, cover: &Cover, base: Cost, of_name: Option<Reason>) -> Match {
        let query = self.query;
        let omitted = cover.omitted.map(|term| Reason::Without(query.word(&query.terms[usize::from(term)]).to_owned()));
        let abbreviation = cover.expansion.map(|index| &query.expansions[usize::from(index)]);
        let service = cover.service_name.and_then(|edge| self.service.edges[usize::from(edge)].name);
        let reason = omitted
            .or(of_name)
            .or(abbreviation.map(|it| Reason::Abbreviation { short: it.short, long: it.long }))
            .or(service.map(Reason::Service));
        let is_loose = cover.omitted.is_some() || (cover.has_typo && cover.cost > PLAIN_TYPO);
        Match { cost: base + cover.cost, reason, is_loose }
    }

    /// The best match among an entry's names. Its Pulumi name counts if the member may have another.
    pub fn entry(&mut self, section: &Section, entry: &Entry, is_renamed: bool) -> Option<Match> {
        let query = self.query;
        let arm_type = |name| Reason::ArmType(format!("{}/{name}", section.provider));
        if let Some(typed) = query.arm_type() {
            let begun =
                |name: &&str| name.get(..typed.name.len()).is_some_and(|it| typed.matches(section.provider, it));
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
        if is_renamed || !entry.former_name.is_empty() {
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
