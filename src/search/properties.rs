//! Property search. Words at either end of the query may name the resource, as in `aks oidc`.

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::judge::CONVINCING;
use super::members::Ranker;
use super::needles::{MOST_TERMS, Needles, Terms, first_terms};
use super::paths::{Found, Walker};
use super::query::Query;
use super::shortlist::Shortlist;
use super::{Cost, Hit, PropertyHit, Reason, Results, Searcher, versions};
use crate::schema::{Kind, Member, Token};
use crate::sdk::words::resource_read_by;
use crate::store::Release;

/// A word that names the resource beats one that happens to be in a path.
const NAMES_THE_RESOURCE: Cost = -6;
const RESOURCE_COMES_LAST: Cost = 2;
/// A resource that is named outright is no more meant than one that is named well.
const BEST_NAMING: Cost = -20;
/// How much worse than the best a resource may match and still count as named, or as named as well.
const NAMED_SLACK: Cost = 45;
const BEST_NAMED_SLACK: Cost = 8;
const MOST_BEST_NAMED: usize = 8;
/// Few queries name a resource in more words, and each one costs a search.
const MOST_NAMING_WORDS: usize = 5;
const FUNCTION: Cost = 12;

/// A way to read the query for one member: the terms left for the path, and what the rest cost.
#[derive(Clone)]
pub(super) struct Reading {
    pub wanted: Terms,
    pub cost: Cost,
    pub reason: Option<Reason>,
    is_best: bool,
}

pub(super) struct PropertyQuery<'a> {
    pub release: &'a Release,
    pub needles: Needles,
    query: Query,
    ranker: Ranker<'a>,
    /// By namespace and name, for the members that some of the words name.
    named: HashMap<&'a str, HashMap<&'a str, Vec<Reading>>>,
}

pub(super) struct InDefaultVersions<'n> {
    pub shortlist: Shortlist,
    /// The namespaces that do not even mention the query.
    pub silent: Vec<&'n str>,
    has_best_named: bool,
}

pub(super) fn search(Searcher { store, release }: Searcher, text: &str, limit: usize) -> Result<Results> {
    let Some(mut query) = PropertyQuery::new(release, text)? else { return Ok(Results::default()) };
    let namespaces = release.namespaces()?;
    let InDefaultVersions { mut shortlist, has_best_named, .. } =
        query.in_default_versions(release, &namespaces, limit)?;
    if shortlist.is_empty() || (!has_best_named && query.best_named().next().is_some()) {
        versions::search(store, &query, shortlist.is_empty(), &mut shortlist)?;
    }
    if !shortlist.is_empty() || !query.needles.allow_typos() {
        return Ok(shortlist.finish());
    }
    let guesses = query.in_default_versions(release, &namespaces, limit)?.shortlist.finish();
    Ok(Results { is_loose: guesses.total > 0, ..guesses })
}

impl<'a> PropertyQuery<'a> {
    /// `None` for a query that cannot match.
    pub fn new(release: &'a Release, text: &str) -> Result<Option<Self>> {
        let query = Query::of_pieces(text);
        if query.terms.is_empty() || query.terms.len() > MOST_TERMS || query.is_too_long() {
            return Ok(None);
        }
        let (needles, ranker) = (Needles::new(&query), Ranker::new(release));
        let pieces: Vec<&str> = text.split_whitespace().filter(|it| !Query::of_pieces(it).terms.is_empty()).collect();
        let splits = (1..pieces.len()).flat_map(|cut| {
            let (first, second) = pieces.split_at(cut);
            let in_first = first_terms(Query::of_pieces(&first.join(" ")).terms.len());
            [(first, needles.all() & !in_first, 0), (second, in_first, RESOURCE_COMES_LAST)]
        });
        let splits = splits.filter(|(words, ..)| words.len() <= MOST_NAMING_WORDS).collect_vec();
        let name = |&(words, wanted, order): &(&[&str], Terms, Cost)| -> Result<Vec<_>> {
            let mut found = ranker.by_words(&Query::parse(&words.join(" ")))?;
            found.sort_by_key(|(_, found)| found.cost);
            let best = found.first().map_or(0, |(_, found)| found.cost.max(BEST_NAMING));
            let named = found.into_iter().take_while(|(_, found)| found.cost <= best + NAMED_SLACK).enumerate();
            Ok(named
                .map(|(rank, (name, found))| {
                    let is_best =
                        rank < MOST_BEST_NAMED && found.cost <= best + BEST_NAMED_SLACK && found.cost <= CONVINCING;
                    let cost = found.cost.max(BEST_NAMING) + NAMES_THE_RESOURCE + order;
                    (name, Reading { wanted, cost, reason: found.reason, is_best })
                })
                .collect())
        };
        let mut named: HashMap<&str, HashMap<&str, Vec<Reading>>> = HashMap::default();
        for (name, reading) in splits.par_iter().map(name).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            named.entry(name.namespace).or_default().entry(name.name).or_default().push(reading);
        }
        Ok(Some(Self { release, needles, query, ranker, named }))
    }

    pub fn names_any_of(&self, namespace: &str) -> bool {
        self.named.contains_key(namespace)
    }

    /// The members that some of the words most likely mean.
    pub fn best_named(&self) -> impl Iterator<Item = (Token, &Reading)> {
        self.named.iter().flat_map(|(namespace, names)| {
            let readings =
                names.iter().flat_map(|(name, readings)| readings.iter().map(move |reading| (name, reading)));
            readings.filter(|(_, it)| it.is_best).map(|(name, reading)| (Token::new(namespace, name, None), reading))
        })
    }

    /// The reading in which every word belongs to the path.
    pub fn whole_reading(&self, member: Member) -> Reading {
        self.whole_reading_at(self.ranker.rarities(member.namespace())(member.name(), member.kind()), member)
    }

    fn whole_reading_at(&self, rarity: Cost, member: Member) -> Reading {
        let cost = rarity + if member.kind() == Kind::Function { FUNCTION } else { 0 };
        Reading { wanted: self.needles.all(), cost, reason: None, is_best: false }
    }

    /// Whether a namespace's text holds any one of these sets of terms, which is far cheaper to learn
    /// than its shapes.
    pub fn is_worth_reading(
        &self,
        source: &Release,
        namespace: &str,
        explicit: bool,
        choices: impl Iterator<Item = Terms>,
    ) -> Result<bool> {
        let (choices, mut mentioned) = (choices.unique().collect_vec(), 0);
        let is_enough = |text: &str| {
            mentioned |= self.needles.mentioned_in(text);
            choices.iter().any(|wanted| wanted & !mentioned == 0)
        };
        Ok(!choices.is_empty() && source.mentions(namespace, explicit, is_enough)?)
    }

    /// `source` is the query's own release, or one whose members have much the same names.
    pub fn in_default_versions<'n>(
        &self,
        source: &Release,
        namespaces: &[&'n str],
        limit: usize,
    ) -> Result<InDefaultVersions<'n>> {
        let nothing =
            || InDefaultVersions { shortlist: Shortlist::new(limit), silent: Vec::new(), has_best_named: false };
        let add = |mut found: InDefaultVersions<'n>, &namespace: &&'n str| -> Result<_> {
            let named = self.named.get(namespace).into_iter().flat_map(HashMap::values).flatten();
            let choices = named.map(|reading| reading.wanted).chain([self.needles.all()]);
            match self.is_worth_reading(source, namespace, false, choices)? {
                true => self.walk_namespace(source, namespace, &mut found)?,
                false => found.silent.push(namespace),
            }
            Ok(found)
        };
        namespaces.par_iter().try_fold(nothing, add).try_reduce(nothing, |a, b| {
            Ok(InDefaultVersions {
                shortlist: a.shortlist.merge(b.shortlist),
                silent: [a.silent, b.silent].concat(),
                has_best_named: a.has_best_named || b.has_best_named,
            })
        })
    }

    fn walk_namespace(&self, source: &Release, namespace: &str, found: &mut InDefaultVersions) -> Result<()> {
        let all = source.members(namespace)?;
        // A resource's `get` function would only repeat it.
        let is_echo = |member: &Member| {
            let resource = resource_read_by(member.name()).filter(|_| member.kind() == Kind::Function);
            resource.is_some_and(|resource| all.binary_search_by_key(&resource, |it| it.name()).is_ok())
        };
        let members = all.iter().copied().filter(|member| !is_echo(member)).collect_vec();
        let (mut walker, rarity) =
            (Walker::new(&self.needles, members.iter().copied()), self.ranker.rarities(namespace));
        for member in members {
            let named =
                self.named.get(namespace).and_then(|names| names.get(member.name())).map_or(&[][..], Vec::as_slice);
            let whole = self.whole_reading_at(rarity(member.name(), member.kind()), member);
            let mut seen = HashSet::default();
            for reading in named.iter().chain([&whole]).sorted_by_key(|reading| reading.cost) {
                walker.walk(member, reading.wanted, |path| {
                    if self.admits(member, &path) && (named.is_empty() || seen.insert(path.hash)) {
                        found.has_best_named |= reading.is_best;
                        found.shortlist.offer(reading.cost + path.cost, || hit(member, reading, &path));
                    }
                });
            }
        }
        Ok(())
    }

    /// Whether a path passes fzf's operators, which see its member, itself and its last name.
    pub fn admits(&self, member: Member, found: &Found) -> bool {
        if self.query.filters.is_empty() {
            return true;
        }
        let forms = [&member.token().short(), member.name(), &found.path(), found.name].map(str::to_ascii_lowercase);
        self.query.filters.iter().all(|filter| filter.admits(&forms.each_ref().map(String::as_str)))
    }
}

fn hit(member: Member, reading: &Reading, found: &Found) -> Hit {
    let property = PropertyHit { side: found.side, path: found.path(), only_in: None };
    Hit { token: member.token(), kind: member.kind(), reason: reading.reason.clone(), property: Some(property) }
}
