//! Property search. Words at either end of the query may name the resource, as in `aks oidc`.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::members::Ranker;
use super::paths::{Found, MOST_TERMS, Needles, Terms, Walker};
use super::query::Query;
use super::{Cost, Hit, PropertyHit, Reason, Results, Searcher};
use crate::schema::{Kind, Member};
use crate::store::Release;

/// A word that names the resource beats one that happens to be in a path.
const NAMES_THE_RESOURCE: Cost = -6;
/// How much worse than the best a resource may match and still count as named.
const SCOPE_SLACK: Cost = 45;
const FUNCTION: Cost = 12;

/// A reading of the query for one member: the terms left for the path, and what the rest cost.
#[derive(Clone)]
pub(super) struct Reading {
    pub wanted: Terms,
    pub cost: Cost,
    pub reason: Option<Reason>,
}

pub(super) struct PropertyQuery<'a> {
    pub release: &'a Release,
    query: Query,
    pub needles: Needles,
    ranker: Ranker<'a>,
    /// By namespace and name, for the members that some of the words name.
    pub scoped: HashMap<&'a str, HashMap<&'a str, Vec<Reading>>>,
}

/// The best hits so far, and a count of all.
pub(super) struct Shortlist {
    limit: usize,
    hits: Vec<(Cost, Hit)>,
    /// Nothing that costs more can make the list.
    worst: Cost,
    total: usize,
}

impl Shortlist {
    pub fn new(limit: usize) -> Self {
        Self { limit, hits: Vec::new(), worst: Cost::MAX, total: 0 }
    }

    pub fn offer(&mut self, cost: Cost, hit: impl FnOnce() -> Hit) {
        self.total += 1;
        if cost < self.worst {
            self.hits.push((cost, hit()));
            if self.hits.len() > self.limit.saturating_mul(2) {
                self.trim();
                self.worst = self.hits.last().map_or(Cost::MIN, |(cost, _)| *cost);
            }
        }
    }

    /// Equal costs stay in the order in which they came.
    fn trim(&mut self) {
        self.hits.sort_by_key(|(cost, _)| *cost);
        self.hits.truncate(self.limit);
    }

    pub fn merge(mut self, later: Self) -> Self {
        self.total += later.total;
        self.hits.extend(later.hits);
        if self.hits.len() > self.limit.saturating_mul(2) {
            self.trim();
        }
        self
    }

    pub fn finish(mut self) -> Results {
        self.trim();
        Results { hits: self.hits.into_iter().map(|(_, hit)| hit).collect(), total: self.total, is_loose: false }
    }
}

pub(super) fn search(searcher: Searcher, text: &str, limit: usize) -> Result<Results> {
    let Some(query) = PropertyQuery::new(searcher.release, text)? else { return Ok(Results::default()) };
    Ok(query.in_default_versions(limit)?.finish())
}

impl<'a> PropertyQuery<'a> {
    /// `None` for a query that cannot match.
    pub fn new(release: &'a Release, text: &str) -> Result<Option<Self>> {
        let query = Query::of_pieces(text);
        if query.terms.is_empty() || query.terms.len() > MOST_TERMS || query.is_too_long() {
            return Ok(None);
        }
        let (needles, ranker) = (Needles::new(&query), Ranker::new(release));
        let mut scoped: HashMap<&str, HashMap<&str, Vec<Reading>>> = HashMap::default();
        let pieces: Vec<&str> = text.split_whitespace().filter(|piece| !piece.starts_with('!')).collect();
        for cut in 1..pieces.len() {
            let (first, second) = (pieces[..cut].join(" "), pieces[cut..].join(" "));
            let in_first: Terms = ((1u32 << Query::of_pieces(&first).terms.len()) - 1) as Terms;
            for (words, wanted, order) in [(first, needles.all() & !in_first, 0), (second, in_first, 2)] {
                let scope = Query::parse(&words);
                if wanted == 0 || scope.terms.is_empty() {
                    continue;
                }
                let named = ranker.by_words(&scope)?;
                let best = named.iter().map(|(_, found)| found.cost).min().unwrap_or(0);
                for (name, found) in named.into_iter().filter(|(_, found)| found.cost <= best + SCOPE_SLACK) {
                    let cost = found.cost.max(-20) + NAMES_THE_RESOURCE + order;
                    let reading = Reading { wanted, cost, reason: found.reason };
                    scoped.entry(name.namespace).or_default().entry(name.name).or_default().push(reading);
                }
            }
        }
        Ok(Some(Self { release, query, needles, ranker, scoped }))
    }

    pub fn in_default_versions(&self, limit: usize) -> Result<Shortlist> {
        let search = |namespace: &&str| -> Result<Shortlist> {
            let mut shortlist = Shortlist::new(limit);
            let members = self.release.members(namespace)?;
            let is_echo = |member: &Member| {
                let resource = member.name().strip_prefix("get").filter(|_| member.kind() == Kind::Function);
                resource.is_some_and(|resource| members.binary_search_by_key(&resource, |it| it.name()).is_ok())
            };
            let members = members.iter().copied().filter(|member| !is_echo(member)).collect_vec();
            let mut walker = Walker::new(&self.needles, members.iter().copied());
            let rarity = self.ranker.rarities(namespace);
            for &member in &members {
                let mut seen = foldhash::HashSet::default();
                let readings = self.readings(member, || rarity(member.name(), member.kind()));
                for reading in &readings {
                    walker.walk(member, reading.wanted, |found| {
                        if self.admits(member, &found) && (readings.len() == 1 || seen.insert(found.path())) {
                            shortlist.offer(reading.cost + found.cost, || hit(member, reading, &found));
                        }
                    });
                }
            }
            Ok(shortlist)
        };
        let namespaces = self.release.namespaces()?;
        namespaces.par_iter().map(search).try_reduce(|| Shortlist::new(limit), |a, b| Ok(a.merge(b)))
    }

    /// The ways to read the query for one member, cheapest first.
    pub fn readings(&self, member: Member, rarity: impl FnOnce() -> Cost) -> Vec<Reading> {
        let scoped = self.scoped.get(member.namespace()).and_then(|names| names.get(member.name()));
        let cost = rarity() + if member.kind() == Kind::Function { FUNCTION } else { 0 };
        let whole = Reading { wanted: self.needles.all(), cost, reason: None };
        scoped.into_iter().flatten().cloned().chain([whole]).sorted_by_key(|reading| reading.cost).collect()
    }

    /// Whether a path passes fzf's operators, which see its member, itself and its last name.
    pub fn admits(&self, member: Member, found: &Found) -> bool {
        if self.query.filters.is_empty() {
            return true;
        }
        let (token, path) = (member.token().short().to_ascii_lowercase(), found.path().to_ascii_lowercase());
        let forms =
            [&token, &token[token.rfind(':').map_or(0, |at| at + 1)..], &path, path.rsplit('.').next().unwrap_or("")];
        self.query.filters.iter().all(|filter| filter.admits(&forms))
    }
}

pub(super) fn hit(member: Member, reading: &Reading, found: &Found) -> Hit {
    let property = PropertyHit { side: found.side, path: found.path(), only_in: None };
    Hit { token: member.token(), kind: member.kind(), reason: reading.reason.clone(), property: Some(property) }
}
