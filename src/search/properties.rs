//! The search for properties, by their names or by their types and values. Words at either end of the
//! query may name the resource, as in `aks oidc` and `aks AzureLinux3`.

use std::sync::Mutex;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::declared::{self, ANOTHER_NAMESPACE, NameFinder, Reading};
use super::finder::Finder;
use super::members::{self, KnownMembers};
use super::parse::{Filter, ParsedQuery};
use super::paths::{PARENT, PathFinder};
use super::scorer::{CONVINCING, Pass};
use super::shortlist::{Place, Shortlist};
use super::terms::{MOST_TERMS, TermFinder, TermSet, first_terms};
use super::{Cost, Hit, PropertyHit, Reason, Results, Searcher, namespace, table, versions};
use crate::schema::{Kind, Member, Token, TypeKey};
use crate::sdk::words::resource_read_by;
use crate::store::{Modules, Release, Store};

/// A word that names the resource beats one that happens to be in a path.
const NAMES_THE_RESOURCE: Cost = -6;
const RESOURCE_COMES_LAST: Cost = 2;
/// The floor on the cost of naming a resource, so that an exact name does not outweigh a poor path.
const BEST_NAMING: Cost = -20;
/// How much worse than the best a resource may match and still be searched.
const NAMED_SLACK: Cost = 45;
/// Within this much of the best, its other API versions are searched too.
const BEST_NAMED_SLACK: Cost = 8;
const MOST_BEST_NAMED: usize = 8;
/// Few queries name a resource in more words, and each one costs a search.
const MOST_NAMING_WORDS: usize = 5;
const FUNCTION: Cost = 12;

/// A way to divide the query between a member and a path. For `ManagedCluster`, `aks oidc` splits into
/// the name `aks`, which has a cost and a reason, and the wanted term `oidc`.
#[derive(Clone)]
pub(super) struct Split {
    pub wanted: TermSet,
    pub cost: Cost,
    pub reason: Option<Reason>,
    is_best: bool,
}

impl Split {
    /// `reason` is the property's own, which says more than why the member matched.
    pub fn hit(&self, member: Member, property: PropertyHit, reason: Option<Reason>) -> Hit {
        Hit { property: Some(property), ..Hit::of(member, reason.or_else(|| self.reason.clone())) }
    }
}

/// A query for properties, with the members that its words may name.
pub(super) struct PropertyQuery<'a> {
    pub release: &'a Release,
    pub finder: Finder,
    filters: Vec<Filter>,
    /// By namespace, the members that some of the words name.
    named: HashMap<&'a str, Vec<(&'a str, Split)>>,
    /// The namespace that a qualified name most likely means. Its hits come before all others.
    home: Option<String>,
}

/// What a search has learned of one pack, and need not work out again for its next release.
#[derive(Default)]
pub(super) struct Progress {
    /// The terms that each namespace mentions.
    mentions: HashMap<String, TermSet>,
    /// The inputs and outputs of the members that were walked. Releases share most of them.
    walked: Mutex<HashSet<[TypeKey; 2]>>,
}

/// The hits of one query so far.
pub(super) struct PropertySearch<'a> {
    query: PropertyQuery<'a>,
    found: Shortlist,
    limit: usize,
    /// Whether the query names members that have no hit.
    misses_named: bool,
}

impl<'a> PropertySearch<'a> {
    /// Searches the default API versions.
    pub fn start(query: PropertyQuery<'a>, limit: usize) -> Result<Self> {
        let (found, has_best_named) = query.in_default_versions(query.release, &mut Progress::default(), limit)?;
        let misses_named = !has_best_named && query.best_named().next().is_some();
        Ok(Self { query, found, limit, misses_named })
    }

    pub fn is_empty(&self) -> bool {
        self.found.total == 0
    }

    /// Whether a member that the query names has a hit.
    pub fn has_named(&self) -> bool {
        !self.misses_named && self.query.best_named().next().is_some()
    }

    /// Whether the best hit is a type, an enum or a value that is spelled letter for letter as some SDK has it.
    pub fn is_exact(&self) -> bool {
        self.found.best_cost().is_some_and(declared::is_exact)
    }

    pub fn best(&self) -> Option<&Hit> {
        self.found.best()
    }

    /// Goes on to the other API versions, unless the default ones have answered.
    pub fn add_other_versions(&mut self, store: &Store) -> Result<()> {
        if self.is_empty() || self.misses_named {
            versions::search(store, &self.query, &mut self.found)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Results {
        self.found.finish()
    }

    /// The hits or, if there are none, guesses.
    pub fn finish_or_guess(mut self) -> Result<Results> {
        if !self.is_empty() || !self.query.finder.allow_guesses() {
            return Ok(self.finish());
        }
        let guesses = Self::start(self.query, self.limit)?.finish();
        Ok(Results { is_loose: guesses.total > 0, ..guesses })
    }
}

/// Properties alone, by the words of their paths.
pub(super) fn search(Searcher { store, release }: Searcher, text: &str, limit: usize) -> Result<Results> {
    let Some(query) = PropertyQuery::of_words(release, text)? else { return Ok(Results::default()) };
    let mut search = PropertySearch::start(query, limit)?;
    search.add_other_versions(store)?;
    search.finish_or_guess()
}

impl<'a> PropertyQuery<'a> {
    fn new(release: &'a Release, finder: Finder) -> Self {
        Self { release, finder, filters: Vec::new(), named: HashMap::default(), home: None }
    }

    /// For words in a property's path. It is `None` for a query that cannot match.
    pub fn of_words(release: &'a Release, text: &str) -> Result<Option<Self>> {
        let query = ParsedQuery::of_pieces(text);
        if query.terms.is_empty() || query.terms.len() > MOST_TERMS || query.is_too_long() {
            return Ok(None);
        }
        let finder = Finder::Words(TermFinder::new(&query));
        let pieces: Vec<&str> =
            text.split_whitespace().filter(|piece| !ParsedQuery::of_pieces(piece).terms.is_empty()).collect();
        let mut query = Self { filters: query.filters, ..Self::new(release, finder) };
        for cut in 1..pieces.len() {
            let (first, last) = pieces.split_at(cut);
            let in_first = first_terms(ParsedQuery::of_pieces(&first.join(" ")).terms.len());
            query.add_named(first, query.finder.all() & !in_first, 0)?;
            query.add_named(last, in_first, RESOURCE_COMES_LAST)?;
        }
        Ok(Some(query))
    }

    /// For the name of a type, an enum or a value: the whole query, or else its last or its first piece.
    pub fn of_name(release: &'a Release, text: &str) -> Result<Option<Self>> {
        let text = text.trim().trim_start_matches("new ");
        let is_quoted = text.starts_with('\'') && text.ends_with('\'');
        let parsed = ParsedQuery::of_pieces(text);
        if parsed.is_too_long() || !(parsed.filters.is_empty() || is_quoted) {
            return Ok(None);
        }
        let namespaces = release.namespaces()?;
        let read = |text| Reading::new(text, |part| namespaces.iter().any(|own| own.eq_ignore_ascii_case(part)));
        let Some(whole) = read(text) else { return Ok(None) };
        let mut scope = Vec::from_iter(whole.namespace.clone());
        let home = match (&whole.namespace, &whole.qualifier) {
            (Some(given), _) => {
                scope.extend(namespace::successors(release, given)?);
                Some(given.clone())
            }
            (None, Some(alias)) => namespace::meant_by(release, alias)?,
            (None, None) => None,
        };
        let mut readings = vec![whole];
        let mut namings = Vec::new();
        let pieces = text.split_whitespace().collect_vec();
        if let [first, .., last] = pieces[..] {
            let ends = [(last, &pieces[..pieces.len() - 1], 0), (first, &pieces[1..], RESOURCE_COMES_LAST)];
            for (name, others, extra) in ends {
                let Some(reading) = read(name) else { continue };
                namings.push((others, 1 << readings.len(), extra));
                readings.push(reading);
            }
        }
        let mut query = Self { home, ..Self::new(release, Finder::Name(NameFinder::new(readings, scope))) };
        for (words, wanted, extra) in namings {
            query.add_named(words, wanted, extra)?;
        }
        Ok(Some(query))
    }

    /// Adds the members that `words` may name, in whose paths the other terms are `wanted`.
    fn add_named(&mut self, words: &[&str], wanted: TermSet, extra: Cost) -> Result<()> {
        if words.len() > MOST_NAMING_WORDS {
            return Ok(());
        }
        let naming = ParsedQuery::parse(&words.join(" "));
        let mut found = members::by_words(self.release, &naming, Pass::Words, self.release.names()?);
        found.sort_by_key(|(_, found)| found.cost);
        let best = found.first().map_or(0, |(_, found)| found.cost.max(BEST_NAMING));
        found.retain(|(_, found)| found.cost <= best + NAMED_SLACK);
        for (rank, (name, found)) in found.into_iter().enumerate() {
            let is_best = rank < MOST_BEST_NAMED && found.cost <= CONVINCING.min(best + BEST_NAMED_SLACK);
            let cost = found.cost.max(BEST_NAMING) + NAMES_THE_RESOURCE + extra;
            let split = Split { wanted, cost, reason: found.reason, is_best };
            self.named.entry(name.namespace).or_default().push((name.name, split));
        }
        Ok(())
    }

    /// The members that some of the words most likely mean.
    pub fn best_named(&self) -> impl Iterator<Item = (Token, &Split)> {
        self.named.iter().flat_map(|(namespace, splits)| {
            let best = splits.iter().filter(|(_, split)| split.is_best);
            best.map(|(name, split)| (Token::new(namespace, name, None), split))
        })
    }

    /// The split in which every word belongs to the path.
    pub fn unsplit(&self, member: Member) -> Split {
        let rarity = KnownMembers::of(self.release, member.namespace()).rarity(member.name(), member.kind());
        let cost = rarity + if member.kind() == Kind::Function { FUNCTION } else { 0 };
        let is_away = self.home.as_ref().is_some_and(|home| home != member.namespace());
        let cost = cost + if is_away { ANOTHER_NAMESPACE } else { 0 };
        Split { wanted: self.finder.all(), cost, reason: None, is_best: false }
    }

    /// Where a hit on `member` at this cost belongs in the list.
    pub fn place(&self, member: Member, cost: Cost) -> Place {
        let position = table::position_among_most_used(self.release.id(), member.namespace(), member.name());
        // A type is mostly written inside the cluster, though the child resource has it one level nearer the top.
        let goes_ahead = matches!(self.finder, Finder::Name(_)) && position < table::most_used().len();
        (cost - if goes_ahead { PARENT } else { 0 }, position)
    }

    /// The hits in the default API versions, and whether a [best named](Self::best_named) member has any.
    /// `source` is the query's own release, or one whose members have much the same names.
    pub fn in_default_versions(
        &self,
        source: &Release,
        Progress { mentions, walked }: &mut Progress,
        limit: usize,
    ) -> Result<(Shortlist, bool)> {
        let mut namespaces = source.namespaces()?;
        let unread = namespaces.iter().filter(|&&namespace| !mentions.contains_key(namespace)).collect_vec();
        let read = unread.par_iter().map(|&&namespace| {
            Ok(self
                .finder
                .mentioned_in(source, namespace, Modules::Default)?
                .map(|terms| (namespace.to_owned(), terms)))
        });
        mentions.extend(read.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        namespaces.retain(|&namespace| {
            let named = self.named.get(namespace).into_iter().flatten();
            let mut choices = named.map(|(_, split)| split.wanted).chain([self.finder.all()]);
            mentions.get(namespace).is_some_and(|mentioned| choices.any(|wanted| wanted & !mentioned == 0))
        });
        let nothing = || (Shortlist::new(limit), false);
        let walked = namespaces.par_iter().try_fold(nothing, |(mut shortlist, had_best_named), namespace| {
            let has_best_named = self.walk_namespace(&source.members(namespace)?, walked, &mut shortlist);
            Ok((shortlist, had_best_named || has_best_named))
        });
        walked.try_reduce(nothing, |first, second| Ok((first.0.merge(second.0), first.1 || second.1)))
    }

    /// Offers the hits in one namespace, and says whether a best named member has any.
    fn walk_namespace(&self, all: &[Member], walked: &Mutex<HashSet<[TypeKey; 2]>>, shortlist: &mut Shortlist) -> bool {
        let repeats_a_resource = |member: &Member| {
            let resource = resource_read_by(member.name()).filter(|_| member.kind() == Kind::Function);
            resource.is_some_and(|resource| all.binary_search_by_key(&resource, |other| other.name()).is_ok())
        };
        let shapes = |member: &Member| member.sides().map(|side| side.key());
        let mut walked = walked.lock().expect("nothing panics with the lock held");
        let unwalked = all.iter().copied().filter(|member| !walked.contains(&shapes(member))).collect_vec();
        walked.extend(unwalked.iter().map(shapes));
        drop(walked);
        let members = unwalked.into_iter().filter(|member| !repeats_a_resource(member)).collect_vec();
        let mut walker = PathFinder::new(&self.finder, all, &members);
        let mut has_best_named = false;
        for member in members {
            let named = self.named.get(member.namespace()).into_iter().flatten();
            let named = named.filter(|(name, _)| *name == member.name()).map(|(_, split)| split);
            let whole = self.unsplit(member);
            // A path is listed once: for its best split, and as an input if it is both.
            let mut seen = HashSet::default();
            for split in named.chain([&whole]).sorted_by_key(|split| split.cost) {
                let paths = walker.walk(member, split.wanted);
                if paths.is_empty() {
                    continue;
                }
                let (cost, position) = self.place(member, split.cost);
                for found in paths {
                    if seen.insert(found.path) && self.admits(member, || walker.spell(found.path)) {
                        has_best_named |= split.is_best;
                        shortlist.offer((cost + found.cost, position), || {
                            let path = walker.spell(found.path);
                            let property = PropertyHit { side: found.side, path, only_in: None };
                            split.hit(member, property, walker.reason(found.property))
                        });
                    }
                }
            }
        }
        has_best_named
    }

    /// Whether a path passes fzf's operators, which see its member, itself and its last name.
    pub fn admits(&self, member: Member, path: impl Fn() -> String) -> bool {
        self.filters.iter().all(|filter| {
            let path = path();
            filter.admits(&[&member.token().short(), member.name(), &path, path.rsplit('.').next().unwrap_or(&path)])
        })
    }
}
