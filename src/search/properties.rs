//! Property search. Words at either end of the query may name the resource, as in `aks oidc`.

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::members::{self, Candidate, KnownMembers};
use super::parse::ParsedQuery;
use super::paths::{PathFinder, PathMatch};
use super::scorer::CONVINCING;
use super::shortlist::Shortlist;
use super::terms::{MOST_TERMS, TermFinder, TermSet, first_terms};
use super::{Cost, Hit, PropertyHit, Reason, Results, Searcher, versions};
use crate::schema::{Kind, Member, Token};
use crate::sdk::words::resource_read_by;
use crate::store::Release;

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

/// A query for properties, with the members that its words may name.
pub(super) struct PropertyQuery<'a> {
    pub release: &'a Release,
    pub finder: TermFinder,
    query: ParsedQuery,
    /// By namespace and name, for the members that some of the words name.
    named: HashMap<&'a str, HashMap<&'a str, Vec<Split>>>,
}

/// What the default API versions of some namespaces have.
pub(super) struct InDefaultVersions<'n> {
    pub shortlist: Shortlist,
    pub without_mention: Vec<&'n str>,
    has_best_named: bool,
}

pub(super) fn search(Searcher { store, release }: Searcher, text: &str, limit: usize) -> Result<Results> {
    let Some(mut query) = PropertyQuery::new(release, text)? else { return Ok(Results::default()) };
    let namespaces = release.namespaces()?;
    let InDefaultVersions { mut shortlist, has_best_named, .. } =
        query.in_default_versions(release, &namespaces, limit)?;
    if shortlist.is_empty() || (!has_best_named && query.best_named().next().is_some()) {
        versions::search(store, &query, &mut shortlist)?;
    }
    if !shortlist.is_empty() || !query.finder.allow_typos() {
        return Ok(shortlist.finish());
    }
    let guesses = query.in_default_versions(release, &namespaces, limit)?.shortlist.finish();
    Ok(Results { is_loose: guesses.total > 0, ..guesses })
}

impl<'a> PropertyQuery<'a> {
    /// `None` for a query that cannot match.
    pub fn new(release: &'a Release, text: &str) -> Result<Option<Self>> {
        let query = ParsedQuery::of_pieces(text);
        if query.terms.is_empty() || query.terms.len() > MOST_TERMS || query.is_too_long() {
            return Ok(None);
        }
        let finder = TermFinder::new(&query);
        let pieces: Vec<&str> =
            text.split_whitespace().filter(|piece| !ParsedQuery::of_pieces(piece).terms.is_empty()).collect();
        let splits = (1..pieces.len()).flat_map(|cut| {
            let (first, second) = pieces.split_at(cut);
            let in_first = first_terms(ParsedQuery::of_pieces(&first.join(" ")).terms.len());
            [(first, finder.all() & !in_first, 0), (second, in_first, RESOURCE_COMES_LAST)]
        });
        let splits = splits.filter(|(words, ..)| words.len() <= MOST_NAMING_WORDS).collect_vec();
        let name = |&(words, wanted, order): &(&[&str], TermSet, Cost)| -> Result<Vec<_>> {
            let mut found = members::by_words(release, &ParsedQuery::parse(&words.join(" ")))?;
            found.sort_by_key(|(_, found)| found.cost);
            let best = found.first().map_or(0, |(_, found)| found.cost.max(BEST_NAMING));
            let named = found.into_iter().take_while(|(_, found)| found.cost <= best + NAMED_SLACK).enumerate();
            let split = |(rank, (name, found)): (usize, Candidate<'a>)| {
                let is_best = rank < MOST_BEST_NAMED && found.cost <= CONVINCING.min(best + BEST_NAMED_SLACK);
                let cost = found.cost.max(BEST_NAMING) + NAMES_THE_RESOURCE + order;
                (name, Split { wanted, cost, reason: found.reason, is_best })
            };
            Ok(named.map(split).collect())
        };
        let mut named: HashMap<&str, HashMap<&str, Vec<Split>>> = HashMap::default();
        for (name, split) in splits.par_iter().map(name).collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            named.entry(name.namespace).or_default().entry(name.name).or_default().push(split);
        }
        Ok(Some(Self { release, finder, query, named }))
    }

    pub fn names_any_of(&self, namespace: &str) -> bool {
        self.named.contains_key(namespace)
    }

    /// The members that some of the words most likely mean.
    pub fn best_named(&self) -> impl Iterator<Item = (Token, &Split)> {
        self.named.iter().flat_map(|(namespace, names)| {
            let splits = names.iter().flat_map(|(name, splits)| splits.iter().map(move |split| (name, split)));
            splits.filter(|(_, split)| split.is_best).map(|(name, split)| (Token::new(namespace, name, None), split))
        })
    }

    /// The split in which every word belongs to the path.
    pub fn unsplit(&self, member: Member) -> Split {
        self.unsplit_among(&KnownMembers::of(self.release, member.namespace()), member)
    }

    fn unsplit_among(&self, known: &KnownMembers, member: Member) -> Split {
        let cost =
            known.rarity(member.name(), member.kind()) + if member.kind() == Kind::Function { FUNCTION } else { 0 };
        Split { wanted: self.finder.all(), cost, reason: None, is_best: false }
    }

    /// A test for [`Release::mentions`]: whether the text so far has all of any one of these sets of terms.
    /// That is far cheaper to learn than a namespace's shapes.
    pub fn mention_test(&self, choices: impl Iterator<Item = TermSet>) -> impl FnMut(&str) -> bool {
        let choices = choices.unique().collect_vec();
        let mut mentioned = 0;
        move |text| {
            mentioned |= self.finder.mentioned_in(text);
            choices.iter().any(|wanted| wanted & !mentioned == 0)
        }
    }

    /// `source` is the query's own release, or one whose members have much the same names.
    pub fn in_default_versions<'n>(
        &self,
        source: &Release,
        namespaces: &[&'n str],
        limit: usize,
    ) -> Result<InDefaultVersions<'n>> {
        let nothing = || InDefaultVersions {
            shortlist: Shortlist::new(limit),
            without_mention: Vec::new(),
            has_best_named: false,
        };
        let add = |mut found: InDefaultVersions<'n>, &namespace: &&'n str| -> Result<_> {
            let named = self.named.get(namespace).into_iter().flat_map(HashMap::values).flatten();
            let choices = named.map(|split| split.wanted).chain([self.finder.all()]);
            if source.mentions(namespace, false, self.mention_test(choices))? {
                self.walk_namespace(source, namespace, &mut found)?;
            } else {
                found.without_mention.push(namespace);
            }
            Ok(found)
        };
        namespaces.par_iter().try_fold(nothing, add).try_reduce(nothing, |a, b| {
            Ok(InDefaultVersions {
                shortlist: a.shortlist.merge(b.shortlist),
                without_mention: [a.without_mention, b.without_mention].concat(),
                has_best_named: a.has_best_named || b.has_best_named,
            })
        })
    }

    fn walk_namespace(&self, source: &Release, namespace: &str, found: &mut InDefaultVersions) -> Result<()> {
        let all = source.members(namespace)?;
        let repeats_a_resource = |member: &Member| {
            let resource = resource_read_by(member.name()).filter(|_| member.kind() == Kind::Function);
            resource.is_some_and(|resource| all.binary_search_by_key(&resource, |other| other.name()).is_ok())
        };
        let members = all.iter().copied().filter(|member| !repeats_a_resource(member)).collect_vec();
        let mut walker = PathFinder::new(&self.finder, members.iter().copied());
        let known = KnownMembers::of(self.release, namespace);
        for member in members {
            let named =
                self.named.get(namespace).and_then(|names| names.get(member.name())).map_or(&[][..], Vec::as_slice);
            let whole = self.unsplit_among(&known, member);
            let mut seen = HashSet::default();
            for split in named.iter().chain([&whole]).sorted_by_key(|split| split.cost) {
                walker.walk(member, split.wanted, |path| {
                    if self.admits(member, &path) && (named.is_empty() || seen.insert(path.hash)) {
                        found.has_best_named |= split.is_best;
                        found.shortlist.offer(split.cost + path.cost, || hit(member, split, &path));
                    }
                });
            }
        }
        Ok(())
    }

    /// Whether a path passes fzf's operators, which see its member, itself and its last name.
    pub fn admits(&self, member: Member, found: &PathMatch) -> bool {
        if self.query.filters.is_empty() {
            return true;
        }
        let forms = [&member.token().short(), member.name(), &found.path(), found.name].map(str::to_ascii_lowercase);
        self.query.filters.iter().all(|filter| filter.admits(&forms.each_ref().map(String::as_str)))
    }
}

fn hit(member: Member, split: &Split, found: &PathMatch) -> Hit {
    let property = PropertyHit { side: found.side, path: found.path(), only_in: None };
    Hit { property: Some(property), ..Hit::of(member, split.reason.clone()) }
}
