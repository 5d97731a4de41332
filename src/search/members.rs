//! Ranks a release's resources and functions: by their words, then allowing for typos, then by
//! scattered letters, and last with a word left out. A convincing hit ends the search early.

use anyhow::Result;
use itertools::Itertools;

use super::cover::{Cover, Coverer};
use super::facts::{self, Entry, Section};
use super::query::Query;
use super::related::belongs_to;
use super::resolve::{holders, look_up, moves};
use super::service::Service;
use super::spelling::{Spelling, is_same_name};
use super::subsequence::Subsequence;
use super::words::noun_of;
use super::{Cost, Hit, Reason, Results, Searcher};
use crate::schema::{Kind, Member};
use crate::store::{Name, Release};

const EVERYDAY: Cost = -13;
const COMMON: Cost = -7;
const IN_A_COMMON_SERVICE: Cost = 0;
const OBSCURE: Cost = 4;
const EXPLICIT_VERSION_ONLY: Cost = 6;
const FUNCTION: Cost = 2;

const SPELLED_IN_FULL: Cost = -100;
const NAMED_BY_ANOTHER_TOOL: Cost = -60;
const TERRAFORM_FAMILY: Cost = -40;
const TERRAFORM_PARENT: Cost = 36;
const WHOLE_NAME: Cost = -2;
const PRODUCT_NAME: Cost = 1;
const TERRAFORM_WORDS: Cost = 4;
const ARM_WORDS: Cost = 12;

/// No later pass can beat a hit that costs this little.
const CONVINCING: Cost = 6;
/// A hit that costs more than this shares little with the query.
const DISTANT: Cost = 45;

#[derive(Clone)]
pub(super) struct Match {
    pub cost: Cost,
    pub reason: Option<Reason>,
    pub is_loose: bool,
}

pub(super) type Candidate<'a> = (Name<'a>, Match);

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Words,
    Typos,
    WordLeftOut,
}

pub(super) fn search(searcher: Searcher, text: &str, limit: usize) -> Result<Results> {
    let (query, ranker) = (Query::parse(text), Ranker::new(searcher.release));
    let mut candidates = ranker.by_words(&query)?;
    let pinned = pinned(searcher, &query)?;
    if pinned.is_empty() && !query.terms.is_empty() && !query.is_too_long() {
        candidates = ranker.guess(&query, candidates)?;
    }
    let order =
        |(name, found): &Candidate| (found.cost, if query.terms.is_empty() { 0 } else { name.name.len() }, name.index);
    candidates.retain(|(name, _)| {
        !pinned.iter().any(|hit| (hit.token.namespace.as_str(), hit.token.name.as_str()) == (name.namespace, name.name))
    });
    let total = pinned.len() + candidates.len();
    let is_loose = pinned.is_empty() && candidates.iter().min_by_key(|it| order(it)).is_some_and(|it| it.1.is_loose);
    let best = candidates.into_iter().k_smallest_by_key(limit.min(total), order);
    let hits =
        best.map(|(name, found)| Hit { token: name.token(), kind: name.kind, reason: found.reason, property: None });
    Ok(Results { hits: pinned.into_iter().chain(hits).take(limit).collect(), total, is_loose })
}

/// The members that a token or an ARM type names outright, wherever they have moved.
fn pinned(Searcher { store, release }: Searcher, query: &Query) -> Result<Vec<Hit>> {
    let hit = |member: Member, reason| Hit { token: member.token(), kind: member.kind(), reason, property: None };
    let Some(spelling @ Spelling { namespace: Some(_), .. }) = &query.spelling else { return Ok(Vec::new()) };
    if spelling.is_arm() && !release.is_catalog() {
        return Ok(Vec::new());
    }
    let unversioned = Spelling { version: None, ..spelling.clone() };
    let is_here = release.names()?.any(|name| spelling.matches(name.namespace, name.name));
    if is_here && spelling.version.is_none() {
        return Ok(Vec::new());
    }
    let twins = if is_here { look_up(release, spelling)? } else { Vec::new() };
    if !twins.is_empty() || release.is_catalog() {
        return Ok(twins.into_iter().map(|twin| hit(twin, None)).collect());
    }
    for spelling in [spelling, &unversioned].into_iter().dedup().take(if is_here { 1 } else { 2 }) {
        if let Some(holder) = holders(store, release, spelling).next() {
            let reason =
                |old| Some(if holder.id() < release.id() { Reason::MovedFrom(old) } else { Reason::MovesTo(old) });
            return Ok(moves(holder, release, spelling)?.into_iter().map(|(old, new)| hit(new, reason(old))).collect());
        }
    }
    Ok(Vec::new())
}

/// An entry of the table, with how well the query matches any of its names.
struct Fact {
    entry: Entry,
    found: Match,
}

pub(super) struct Ranker<'a> {
    release: &'a Release,
    sections: Vec<Section>,
}

impl<'a> Ranker<'a> {
    pub fn new(release: &'a Release) -> Self {
        Self { release, sections: facts::sections() }
    }

    /// The members that the query names without a guess, in the release's order.
    pub fn by_words(&self, query: &Query) -> Result<Vec<Candidate<'a>>> {
        if query.is_too_long() { Ok(Vec::new()) } else { self.run(query, Pass::Words) }
    }

    fn guess(&self, query: &Query, mut candidates: Vec<Candidate<'a>>) -> Result<Vec<Candidate<'a>>> {
        let best = |candidates: &[Candidate]| candidates.iter().map(|it| it.1.cost).min().unwrap_or(Cost::MAX);
        if best(&candidates) > CONVINCING && query.terms.iter().any(|term| term.span.len() >= 4) {
            let with_typos = self.run(query, Pass::Typos)?;
            if best(&with_typos) < best(&candidates) {
                candidates = with_typos;
            }
        }
        if best(&candidates) > DISTANT {
            candidates.extend(self.by_scattered_letters(query)?);
        }
        if best(&candidates) > DISTANT && query.terms.len() > 1 {
            let partial = self.run(&query.forgiving(), Pass::WordLeftOut)?;
            // These must not displace a hit that has every word.
            let floor = candidates.iter().filter(|it| !it.1.is_loose).map(|it| it.1.cost).min().unwrap_or(0);
            candidates.extend(partial.into_iter().update(|it| it.1.cost += floor));
        }
        candidates.sort_by_key(|(name, found)| (name.index, found.cost));
        candidates.dedup_by_key(|(name, _)| name.index);
        Ok(candidates)
    }

    fn sections_of(&self, namespace: &str) -> impl Iterator<Item = &Section> {
        let is_before_the_split = self.release.id().version().is_some_and(|version| version.major < 3);
        self.sections.iter().filter(move |section| match self.release.is_catalog() {
            true => section.provider.eq_ignore_ascii_case(namespace),
            false => section.namespace == namespace || (is_before_the_split && section.former_namespace == namespace),
        })
    }

    /// How unlikely each member of a namespace is to be the one meant.
    pub fn rarities(&self, namespace: &str) -> impl Fn(&str, Kind) -> Cost + use<> {
        let (entries, is_catalog) =
            (self.sections_of(namespace).flat_map(Section::entries).collect_vec(), self.release.is_catalog());
        move |name, kind| rarity(name, kind, &entries, is_catalog)
    }

    fn run(&self, query: &Query, pass: Pass) -> Result<Vec<Candidate<'a>>> {
        let allow_typos = pass == Pass::Typos;
        let mut judge =
            Judge { query, pass, coverer: Coverer::new(query, allow_typos), service: Service::new(query, allow_typos) };
        let is_catalog = self.release.is_catalog();
        let (mut candidates, mut facts, mut matched) = (Vec::new(), Vec::new(), Vec::new());
        let (mut namespace, mut spelled_name) = ("", None);
        for name in self.release.names()? {
            if name.namespace != namespace {
                namespace = name.namespace;
                spelled_name = spelled_name_in(query, namespace);
                facts.clear();
                matched.clear();
                let sections = self.sections_of(namespace).collect_vec();
                for section in &sections {
                    judge.service.enter(namespace, Some(section));
                    let is_renamed = section.namespace != namespace;
                    for entry in section.entries() {
                        matched.extend(judge.entry(section, &entry, is_renamed).map(|found| Fact { entry, found }));
                        facts.push(entry);
                    }
                }
                // A namespace that several services share takes the names of none of them.
                if sections.len() != 1 {
                    judge.service.enter(namespace, sections.into_iter().rfind(|it| it.namespace == namespace));
                }
            }
            let own = match spelled_name.is_some_and(|spelled| is_same_name(spelled, name.name)) {
                true => Some(Match { cost: SPELLED_IN_FULL, reason: None, is_loose: false }),
                false => judge.title(name.name, 0, None),
            };
            let known = matched.iter().filter(|fact| describes(&fact.entry, name.name, is_catalog));
            let best = own.into_iter().chain(known.map(|fact| fact.found.clone())).min_by_key(|it| it.cost);
            if let Some(mut found) = best.filter(|_| query.admits(name.namespace, name.name)) {
                found.cost += rarity(name.name, name.kind, &facts, is_catalog);
                found.cost += if name.explicit_version().is_some() { EXPLICIT_VERSION_ONLY } else { 0 };
                candidates.push((name, found));
            }
        }
        Ok(candidates)
    }

    fn by_scattered_letters(&self, query: &Query) -> Result<Vec<Candidate<'a>>> {
        let mut subsequence = Subsequence::new(query);
        let mut score = |name: Name<'a>| {
            let cost =
                subsequence.cost(name.namespace, name.name).filter(|_| query.admits(name.namespace, name.name))?;
            let cost = cost + self.rarities(name.namespace)(name.name, name.kind);
            Some((name, Match { cost, reason: None, is_loose: true }))
        };
        Ok(self.release.names()?.filter_map(&mut score).collect())
    }
}

/// The name that follows, if the query starts with exactly this namespace.
fn spelled_name_in<'q>(query: &'q Query, namespace: &str) -> Option<&'q str> {
    match (&query.spelling, &query.terms[..]) {
        (Some(Spelling { namespace: Some(spelled), name, .. }), _) => {
            spelled.eq_ignore_ascii_case(namespace).then_some(name)
        }
        (_, [first, _, ..]) if query.word(first) == namespace && query.terraform_name.is_none() => {
            Some(&query.letters[first.span.end..])
        }
        _ => None,
    }
}

fn describes(entry: &Entry, name: &str, is_catalog: bool) -> bool {
    match is_catalog {
        true => entry.arm_types().any(|arm_type| arm_type.eq_ignore_ascii_case(name)),
        false => entry.name == name || entry.former_name == name,
    }
}

/// How unlikely a member is to be the one meant. `entries` are those of its namespace.
fn rarity(name: &str, kind: Kind, entries: &[Entry], is_catalog: bool) -> Cost {
    let of_entry = |entry: &Entry| if entry.is_everyday { EVERYDAY } else { COMMON };
    let listed = entries.iter().filter_map(|entry| match kind {
        _ if describes(entry, name, is_catalog) => Some(of_entry(entry)),
        Kind::Function if noun_of(name) == entry.name => Some(of_entry(entry)),
        Kind::Function if belongs_to(name, entry.name) => Some(of_entry(entry) / 3),
        _ => None,
    });
    listed.min().unwrap_or(if entries.is_empty() { OBSCURE } else { IN_A_COMMON_SERVICE })
        + if kind == Kind::Function { FUNCTION } else { 0 }
}

/// Scores names against one query, within the service last entered.
struct Judge<'a> {
    query: &'a Query,
    pass: Pass,
    coverer: Coverer<'a>,
    service: Service<'a>,
}

impl Judge<'_> {
    fn title(&mut self, title: &str, base: Cost, reason: Option<&dyn Fn() -> Reason>) -> Option<Match> {
        if self.query.terms.is_empty() {
            return reason.is_none().then_some(Match { cost: 0, reason: None, is_loose: false });
        }
        let cover = self.service.may_match(title).then(|| self.coverer.cover(title, &self.service))??;
        if !cover.uses_name() && (reason.is_some() || self.pass == Pass::WordLeftOut) {
            return None;
        }
        let is_whole = reason.is_none() && title.as_bytes().eq_ignore_ascii_case(self.query.bytes());
        Some(Match {
            cost: base + cover.cost + if is_whole { WHOLE_NAME } else { 0 },
            reason: self.reason(&cover, reason),
            is_loose: cover.has_typo || cover.omitted.is_some(),
        })
    }

    fn reason(&self, cover: &Cover, of_title: Option<&dyn Fn() -> Reason>) -> Option<Reason> {
        let query = self.query;
        let omitted = cover.omitted.map(|term| Reason::Without(query.word(&query.terms[usize::from(term)]).to_owned()));
        let abbreviation = cover.expansion.map(|index| &query.expansions[usize::from(index)]);
        let service = cover.service_name.and_then(|edge| self.service.edges[usize::from(edge)].name);
        omitted
            .or_else(|| of_title.map(|reason| reason()))
            .or(abbreviation.map(|it| Reason::Abbreviation { short: it.short, long: it.long }))
            .or(service.map(Reason::Service))
    }

    /// The best match among the names that the table gives an entry.
    fn entry(&mut self, section: &Section, entry: &Entry, is_renamed: bool) -> Option<Match> {
        let query = self.query;
        let outright = |reason| Some(Match { cost: NAMED_BY_ANOTHER_TOOL, reason: Some(reason), is_loose: false });
        let mut best: Option<Match> = None;
        let mut consider = |found: Option<Match>| {
            if let Some(found) = found.filter(|found| best.as_ref().is_none_or(|best| found.cost < best.cost)) {
                best = Some(found);
            }
        };
        if is_renamed || !entry.former_name.is_empty() {
            consider(self.title(entry.name, PRODUCT_NAME, Some(&|| Reason::PulumiName(entry.name))));
        }
        for name in entry.known_as() {
            consider(self.title(name, PRODUCT_NAME, Some(&|| Reason::KnownAs(name))));
        }
        for name in entry.terraform_names() {
            let stem = name.trim_end_matches('*');
            let cost = match query.terraform_name.as_ref().and_then(|typed| typed.strip_prefix(stem)) {
                Some("") => return outright(Reason::Terraform(name)),
                Some(_) if stem != name => Some(TERRAFORM_FAMILY),
                // Terraform splits off as resources much that Pulumi sets on the parent.
                Some(rest) if rest.starts_with('_') => Some(TERRAFORM_PARENT + rest.len() as Cost / 4),
                _ => None,
            };
            consider(cost.map(|cost| Match { cost, reason: Some(Reason::Terraform(name)), is_loose: false }));
            consider(self.title(stem, TERRAFORM_WORDS, Some(&|| Reason::Terraform(name))));
        }
        for name in entry.arm_types() {
            let reason = || Reason::ArmType(format!("{}/{name}", section.provider));
            if query.spelling.as_ref().is_some_and(|it| it.is_arm() && it.matches(section.provider, name)) {
                return outright(reason());
            }
            consider(self.title(name, ARM_WORDS, Some(&reason)));
        }
        best
    }
}
