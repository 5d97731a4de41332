//! Ranks a release's resources and functions: by their words, then allowing for typos, then by
//! scattered letters, and last with a word left out. A convincing hit ends the search early.

use anyhow::Result;
use itertools::Itertools;

use super::member_name::{MemberName, is_same_member_name};
use super::parse::{NOISE, ParsedQuery};
use super::scorer::{self, CONVINCING, DISTANT, Match, NAMED_OUTRIGHT, ONLY_THE_SERVICE, Pass};
use super::service::Service;
use super::table::{self, Section, TableEntry};
use super::{Cost, Hit, Reason, Results, Searcher, Subject, arm_type, namespace, pinned, subsequence};
use crate::schema::{Dialect, Kind, Token};
use crate::sdk::words::{is_named_after, noun_of};
use crate::store::{Name, Release};

// What is added to a member's cost for how often it is the one meant.
const EVERYDAY: Cost = -13;
const COMMON: Cost = -7;
const IN_A_COMMON_SERVICE: Cost = 0;
const OBSCURE: Cost = 4;
const EXPLICIT_VERSION_ONLY: Cost = 6;
const FUNCTION: Cost = 2;
const SPELLED_IN_FULL: Cost = 2 * NAMED_OUTRIGHT;

pub(super) type Candidate<'a> = (Name<'a>, Match);

/// The members alone.
pub(super) fn search(searcher: Searcher, text: &str, limit: usize) -> Result<Results> {
    let mut ranking = Ranking::by_words(searcher, text)?;
    ranking.complete()?;
    Ok(ranking.results(limit))
}

/// The members that a query matches, as far as they have been looked for.
pub(super) struct Ranking<'a> {
    searcher: Searcher<'a>,
    text: &'a str,
    pub query: ParsedQuery,
    /// Those that the query names outright, but not by their present name.
    pinned: Vec<Hit>,
    candidates: Vec<Candidate<'a>>,
    /// Whether the query names a member that this release lacks, so that every candidate is a guess.
    pub is_gone: bool,
    subject: Option<Subject>,
}

impl<'a> Ranking<'a> {
    /// The quick part: the query's words, and any SDK's spelling.
    pub fn by_words(searcher: Searcher<'a>, text: &'a str) -> Result<Self> {
        let release = searcher.release;
        let query = ParsedQuery::parse(text);
        let candidates = by_words(release, &query, Pass::Words, release.names()?);
        let bare_name = query.spelling.as_ref().filter(|spelling| spelling.namespace.is_none());
        let subject = bare_name.map(|spelling| namespace::named(release, &spelling.name)).transpose()?.flatten();
        let mut ranking = Self { searcher, text, query, pinned: Vec::new(), candidates, is_gone: false, subject };
        if ranking.query.is_code && !ranking.is_named_in_full() {
            ranking.pinned = pinned::by_sdk_name(release, text)?;
            if ranking.pinned.is_empty() {
                let mut imported = pinned::by_imported_name(searcher, text)?;
                // `appservice.Plan` is the member that its words plainly mean, and no other that is called `Plan`.
                let best = ranking.candidates.iter().min_by_key(|(_, found)| found.cost);
                if let Some((best, _)) = best.filter(|_| ranking.is_convincing()) {
                    imported.retain(|hit| hit.token == best.token());
                }
                ranking.pinned = imported;
            }
        }
        Ok(ranking)
    }

    fn best(&self) -> Option<&Match> {
        self.candidates.iter().map(|(_, found)| found).min_by_key(|found| found.cost)
    }

    /// Whether the query is a namespace, or a member's present name with its namespace or without.
    pub fn is_named_in_full(&self) -> bool {
        let is_spelled = |(name, _): &Candidate| {
            self.query.spelling.as_ref().is_some_and(|spelling| spelling.matches(name.namespace, name.name))
        };
        self.subject.is_some() || self.candidates.iter().any(is_spelled)
    }

    /// Whether the query is a token that some member has among its aliases.
    pub fn is_former_token(&self) -> Result<bool> {
        let Some(spelling) = self.query.spelling.as_ref().filter(|spelling| spelling.namespace.is_some()) else {
            return Ok(false);
        };
        pinned::is_alias(self.searcher.release, spelling)
    }

    pub fn has_pinned(&self) -> bool {
        !self.pinned.is_empty()
    }

    /// Whether the best member has all the words of the query, and about no others.
    pub fn is_convincing(&self) -> bool {
        !self.is_gone && self.best().is_some_and(|found| !found.is_loose && found.cost <= CONVINCING)
    }

    pub fn is_close(&self) -> bool {
        self.candidates.iter().any(|(_, found)| found.is_close())
    }

    /// The slow part: the names of other releases, ARM's types, and guesses.
    pub fn complete(&mut self) -> Result<()> {
        let Self { searcher, text, query, pinned, candidates, .. } = self;
        if let Some(spelling) = query.spelling.as_ref().filter(|_| pinned.is_empty()) {
            let successors = pinned::by_token(*searcher, text, spelling, candidates)?;
            self.is_gone = successors.as_ref().is_some_and(Vec::is_empty);
            let of_type = pinned::by_arm_type(*searcher, spelling, candidates)?;
            *pinned = successors.into_iter().flatten().chain(of_type).unique_by(|hit| hit.token.clone()).collect();
        }
        if !pinned.is_empty() && query.arm_type().is_some() && searcher.dialect() == Dialect::Pulumi {
            // Beside the real thing, only its child types are worth listing.
            candidates.retain(|(_, found)| matches!(found.reason, Some(Reason::ArmType(_))));
        }
        if !pinned.is_empty() || query.terms.is_empty() || query.is_too_long() {
            return Ok(());
        }
        if let Some(typed) = query.arm_type().filter(|_| searcher.dialect() == Dialect::Pulumi) {
            self.subject = arm_type::keep_plausible(*searcher, typed, candidates)?;
        } else if let Some(Subject::Namespace { name, resources: None, .. }) = &self.subject {
            add_moved(searcher.release, name, candidates)?;
        } else {
            *candidates = guess(searcher.release, query, std::mem::take(candidates))?;
            self.pinned.extend(self.serving_another()?);
        }
        Ok(())
    }

    /// The resource that the query names beside another which it is to serve, where a look-alike would come first.
    /// `private endpoint vault` is `network:PrivateEndpoint`, though `keyvault:PrivateEndpointConnection` has every word.
    fn serving_another(&self) -> Result<Option<Hit>> {
        let release = self.searcher.release;
        let Some((best, _)) = self.candidates.iter().min_by_key(|(_, found)| found.cost) else { return Ok(None) };
        let is_common = KnownMembers::of(release, best.namespace).rarity(best.name, best.kind) <= COMMON;
        if is_common || self.is_convincing() || !self.is_close() || !self.query.filters.is_empty() {
            return Ok(None);
        }
        let needed = self.query.terms.iter().filter(|term| term.omission.is_none_or(|cost| cost > NOISE));
        let words = needed.map(|term| self.query.word(term)).join(" ");
        for (section, entry) in table::entries_where(|_, entry| entry.beside_another.is_some()) {
            let other = entry.beside_another.and_then(|own| beside(&words, own));
            let Some(other) = other else { continue };
            let served = Ranking::by_words(self.searcher, other)?;
            if served.is_convincing() || served.subject.is_some() {
                let mut names = release.names()?;
                let own = names.find(|name| entry.is_named(name.name) && section.covers(release.id(), name.namespace));
                return Ok(own.map(|own| Hit::of_name(&own, Some(Reason::Without(other.to_owned())))));
            }
        }
        Ok(None)
    }

    /// The pinned members alone, which are then no longer among the results.
    pub fn take_pinned(&mut self, limit: usize) -> Results {
        let mut hits = std::mem::take(&mut self.pinned);
        let is_same = |hit: &Hit, name: &Name| hit.token.namespace == name.namespace && hit.token.name == name.name;
        self.candidates.retain(|(name, _)| !hits.iter().any(|hit| is_same(hit, name)));
        let total = hits.len();
        hits.truncate(limit);
        Results { hits, total, ..Results::default() }
    }

    pub fn results(mut self, limit: usize) -> Results {
        let pinned = self.take_pinned(limit);
        let has_words = !self.query.terms.is_empty();
        let order = |(name, found): &&Candidate| (found.cost, if has_words { name.name.len() } else { 0 }, name.index);
        let total = self.candidates.len();
        let is_loose =
            self.candidates.iter().min_by_key(order).is_some_and(|(_, found)| self.is_gone || found.is_loose);
        let best = self.candidates.iter().k_smallest_by_key(limit.min(total), order);
        let hits = best.map(|(name, found)| Hit::of_name(name, found.reason.clone())).collect();
        pinned.followed_by(Results { hits, total, is_loose, subject: self.subject }, limit)
    }
}

/// The words before or after `name` or its plural.
fn beside<'w>(words: &'w str, name: &str) -> Option<&'w str> {
    let after = words.strip_prefix(name).and_then(|rest| rest.trim_start_matches('s').strip_prefix(' '));
    after.or_else(|| words.trim_end_matches('s').strip_suffix(name)?.strip_suffix(' '))
}

/// Adds the resources of a namespace that is gone, as if the query had named their service.
fn add_moved<'a>(release: &'a Release, namespace: &str, candidates: &mut Vec<Candidate<'a>>) -> Result<()> {
    for (name, former) in namespace::moved_out(release, namespace)? {
        let cost = ONLY_THE_SERVICE + KnownMembers::of(release, name.namespace).rarity(name.name, name.kind);
        candidates.push((name, Match::sure(cost, Some(Reason::MovedFrom(Token::new(namespace, former, None))))));
    }
    keep_cheapest(candidates);
    Ok(())
}

/// Leaves one match for each member.
fn keep_cheapest(candidates: &mut Vec<Candidate>) {
    candidates.sort_by_key(|(name, found)| (name.index, found.cost));
    candidates.dedup_by_key(|(name, _)| name.index);
}

fn guess<'a>(
    release: &'a Release,
    query: &ParsedQuery,
    mut candidates: Vec<Candidate<'a>>,
) -> Result<Vec<Candidate<'a>>> {
    let best = |candidates: &[Candidate]| candidates.iter().map(|(_, found)| found.cost).min().unwrap_or(Cost::MAX);
    if best(&candidates) > CONVINCING && query.terms.iter().any(|term| term.span.len() >= 3) && query.letters.len() >= 4
    {
        let with_typos = by_words(release, query, Pass::Typos, release.names()?);
        if best(&with_typos) < best(&candidates) {
            candidates = with_typos;
        }
    }
    if best(&candidates) <= DISTANT {
        return Ok(candidates);
    }
    // A guess must not displace a hit that has every word.
    let floor = candidates.iter().filter(|(_, found)| !found.is_loose).map(|(_, found)| found.cost).min().unwrap_or(0);
    let mut guesses = subsequence::search(release, query)?;
    if best(&guesses) > DISTANT
        && let Some(forgiving) = query.forgiving()
    {
        guesses.extend(by_words(release, &forgiving, Pass::WordLeftOut, release.names()?));
    }
    candidates.extend(guesses.into_iter().update(|(_, found)| found.cost += floor));
    keep_cheapest(&mut candidates);
    Ok(candidates)
}

/// Those of the release's `names` that the query's words match, in the same order.
pub(super) fn by_words<'a>(
    release: &'a Release,
    query: &ParsedQuery,
    pass: Pass,
    names: impl Iterator<Item = Name<'a>>,
) -> Vec<Candidate<'a>> {
    if query.is_too_long() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    let mut names = names.peekable();
    while let Some(&Name { namespace, .. }) = names.peek() {
        let known = KnownMembers::of(release, namespace);
        let (service, by_table) = known.service_and_entries(query, pass, namespace);
        let full_name = name_after(query, namespace);
        // A pack holds each namespace's name once, so its address tells it from the next.
        while let Some(name) = names.next_if(|name| std::ptr::eq(name.namespace, namespace)) {
            let mut best = if full_name.is_some_and(|typed| is_same_member_name(typed, name.name)) {
                Some(Match::sure(SPELLED_IN_FULL, None))
            } else {
                scorer::own_name(&service, name.name, name.kind)
            };
            for (entry, found) in &by_table {
                if known.describes(entry, name.name) && best.as_ref().is_none_or(|best| found.cost < best.cost) {
                    best = Some(found.clone());
                }
            }
            let Some(mut found) = best.filter(|_| query.admits(namespace, name.name)) else { continue };
            let rarity = known.rarity(name.name, name.kind);
            // The table has the ARM types of common resources, so any other type is not one of them.
            let is_ruled_out = query.arm_type().is_some() && known.dialect == Dialect::Pulumi && found.reason.is_none();
            found.cost += if is_ruled_out { rarity.abs() } else { rarity };
            found.cost += if name.explicit_version().is_some() { EXPLICIT_VERSION_ONLY } else { 0 };
            candidates.push((name, found));
        }
    }
    candidates
}

/// The rest of a query that starts with exactly this namespace.
fn name_after<'q>(query: &'q ParsedQuery, namespace: &str) -> Option<&'q str> {
    match (&query.spelling, &query.terms[..]) {
        (Some(MemberName { namespace: Some(own), name, .. }), _) => own.eq_ignore_ascii_case(namespace).then_some(name),
        (_, [first, _, ..]) if query.word(first) == namespace && query.terraform_name.is_none() => {
            Some(&query.letters[first.span.end..])
        }
        _ => None,
    }
}

/// What the table says of one namespace.
pub(super) struct KnownMembers {
    sections: Vec<&'static Section>,
    dialect: Dialect,
}

impl KnownMembers {
    pub fn of(release: &Release, namespace: &str) -> Self {
        Self { sections: table::sections_of(release.id(), namespace), dialect: release.id().dialect() }
    }

    fn entries(&self) -> impl Iterator<Item = &'static TableEntry> {
        self.sections.iter().flat_map(|section| &section.entries)
    }

    fn describes(&self, entry: &TableEntry, name: &str) -> bool {
        match self.dialect {
            Dialect::Pulumi => entry.is_named(name),
            Dialect::Arm => entry.has_arm_type(name),
        }
    }

    /// Whether the table says which ARM type a member stands for.
    pub fn has_arm_type(&self, name: &str) -> bool {
        self.entries().any(|entry| self.describes(entry, name) && !entry.arm_types.is_empty())
    }

    /// The service that the members' own names are matched in, and the entries that match.
    fn service_and_entries<'q>(
        &self,
        query: &'q ParsedQuery,
        pass: Pass,
        namespace: &str,
    ) -> (Service<'q>, Vec<(&'static TableEntry, Match)>) {
        let mut own = None;
        let mut matched = Vec::new();
        for &section in &self.sections {
            let service = Service::new(query, pass, namespace, Some(section));
            for entry in &section.entries {
                matched.extend(scorer::table_entry(&service, namespace, section, entry).map(|found| (entry, found)));
            }
            // A namespace that several services share takes the names of none but its own.
            if self.sections.len() == 1 || section.namespace == namespace {
                own = Some(service);
            }
        }
        (own.unwrap_or_else(|| Service::new(query, pass, namespace, None)), matched)
    }

    /// How unlikely a member is to be the one meant.
    pub fn rarity(&self, name: &str, kind: Kind) -> Cost {
        let noun = if kind == Kind::Function { noun_of(name) } else { "" };
        let listed = self.entries().filter_map(|entry| {
            let cost = if entry.is_everyday { EVERYDAY } else { COMMON };
            let is_own = self.describes(entry, name) || noun == entry.name;
            if is_own { Some(cost) } else { is_named_after(noun, entry.name).then_some(cost / 3) }
        });
        listed.min().unwrap_or(if self.entries().next().is_none() { OBSCURE } else { IN_A_COMMON_SERVICE })
            + if kind == Kind::Function { FUNCTION } else { 0 }
    }
}

/// Orders hits by how common their members are, the commonest first.
pub(super) fn commonness(release: &Release, Hit { token, kind, .. }: &Hit) -> (Cost, usize) {
    let rarity = KnownMembers::of(release, &token.namespace).rarity(&token.name, *kind);
    (rarity, table::position_among_most_used(release.id(), &token.namespace, &token.name))
}

/// Orders members as [`commonness`] does, but with functions last and ties in the order of the table.
pub(crate) fn rarity(release: &Release, hit: &Hit) -> impl Ord + use<> {
    let known = KnownMembers::of(release, &hit.token.namespace);
    let position = known.entries().position(|entry| known.describes(entry, &hit.token.name));
    (hit.kind == Kind::Function, commonness(release, hit), position.unwrap_or(usize::MAX), hit.token.name.len())
}

/// Those of the most used resources that the release has.
pub(super) fn most_used(release: &Release) -> Result<Vec<Hit>> {
    let position = |name: &Name| table::position_among_most_used(release.id(), name.namespace, name.name);
    let resources = release.names()?.filter(|name| name.kind == Kind::Resource);
    let listed = resources.filter(|name| position(name) < table::most_used().len()).sorted_by_key(position);
    Ok(listed.map(|name| Hit::of_name(&name, None)).collect())
}
