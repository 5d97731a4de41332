//! The one search: members first and, where no name answers, the properties, types and values that they hold.

use anyhow::Result;

use super::members::{Ranking, commonness};
use super::properties::{PropertyQuery, PropertySearch};
use super::{Hit, Reason, Results, Searcher, elsewhere};
use crate::schema::text::is_same_name;
use crate::store::Release;

/// Fewer letters are in the paths of nearly every resource.
const SHORTEST_INNER_QUERY: usize = 3;

/// Each step is taken only if those before it leave the question open, so a plain name costs no more than
/// a search of the names.
///
/// | Query | Answered by |
/// |---|---|
/// | `aks`, `storage.StorageAccount` | The names |
/// | `SiteConfigArgs`, `storage.SkuName` | The types of the default API versions |
/// | `virtual netwrok`, `cache:Redis` | The names, with guesses and other releases' tokens |
/// | `aks oidc`, `AzureLinux3` | The properties and values of the default API versions |
/// | `aks dockerBridgeCidr` | The other API versions |
/// | `AzureLin` | Guesses at types, values and properties |
pub(super) fn search(searcher: Searcher, text: &str, limit: usize) -> Result<Results> {
    let release = searcher.release;
    let mut names = Ranking::by_words(searcher, text)?;
    if is_plainly_a_member(&names, text)? {
        names.complete()?;
        return Ok(names.results(limit));
    }
    let start = |query: Option<_>| query.map(|query| PropertySearch::start(query, limit)).transpose();
    let search_types = || start(PropertyQuery::of_name(release, text)?);
    let is_code = names.query.is_code;
    let mut types = if is_code { search_types()? } else { None };
    if let Some(types) = types.take_if(|types| is_plainly_declared(types, text)) {
        return Ok(declared_first(release, text, types.finish(), names, limit));
    }

    names.complete()?;
    let is_close = names.is_close();
    let has_operator = !names.query.filters.is_empty();
    let is_settled = names.has_pinned() || names.is_gone || (names.is_convincing() && !is_code);
    let names = names.results(limit);
    let fills_the_list = is_close && !is_code && names.hits.len() == limit;
    if is_settled || fills_the_list || (has_operator && names.total > 0) {
        return Ok(names);
    }
    let types = if is_code { types } else { search_types()? };
    let inside = Inside { text, types, words: start(PropertyQuery::of_words(release, text)?)?, limit };
    if !is_close {
        inside.or_guesses(searcher, names)
    } else if is_code && inside.has_whole_name() {
        Ok(inside.finish().followed_by(names, limit))
    } else {
        Ok(names.followed_by(inside.finish(), limit))
    }
}

/// Whether nothing inside a member could be what the query means.
fn is_plainly_a_member(names: &Ranking, text: &str) -> Result<bool> {
    let query = &names.query;
    // The words of `app.ContainerArgs` match a member well, though it is a type.
    let may_be_a_type = query.is_code && (text.contains(['.', ':']) || text.trim_end().ends_with("Args"));
    Ok(query.letters.len() < SHORTEST_INNER_QUERY
        || query.arm_type().is_some()
        || query.terraform_name.is_some()
        || names.is_named_in_full()
        || (!may_be_a_type && (names.is_convincing() || names.has_pinned()))
        || names.is_former_token()?)
}

/// Whether the query is letter for letter a name that some SDK declares. A bare value is not, since
/// `HttpsOnly` is a property in C# and Go too.
fn is_plainly_declared(types: &PropertySearch, text: &str) -> bool {
    let is_type = |hit: &Hit| matches!(hit.reason, Some(Reason::Type(_) | Reason::Enum(_)));
    types.is_exact() && (text.contains('.') || types.best().is_some_and(is_type))
}

/// The users of a type, and the members that an SDK spells in the same way. `SubnetArgs` can be either.
fn declared_first(release: &Release, text: &str, types: Results, mut names: Ranking, limit: usize) -> Results {
    let members = names.take_pinned(limit);
    let rarity = |results: &Results| results.hits.first().map(|hit| commonness(release, hit).0);
    // Without a namespace the two are most likely of different services, and the commoner is meant.
    let both = if !text.contains('.') && rarity(&types) < rarity(&members) {
        types.followed_by(members, limit)
    } else {
        members.followed_by(types, limit)
    };
    if names.is_close() { both.followed_by(names.results(limit), limit) } else { both }
}

/// The two searches inside members. Either is `None` for a query that it cannot match.
struct Inside<'a> {
    text: &'a str,
    types: Option<PropertySearch<'a>>,
    words: Option<PropertySearch<'a>>,
    limit: usize,
}

impl Inside<'_> {
    fn has_types(&self) -> bool {
        self.types.as_ref().is_some_and(|types| !types.is_empty())
    }

    fn has_words(&self) -> bool {
        self.words.as_ref().is_some_and(|words| !words.is_empty())
    }

    /// Whether the query, or its end, is the whole name of the best property.
    fn names_a_property(&self) -> bool {
        let best = self.words.as_ref().and_then(|words| words.best()?.property.as_ref());
        let Some(name) = best.and_then(|property| property.path.rsplit('.').next()) else { return false };
        let ends = self.text.match_indices([' ', '.']).map(|(at, _)| &self.text[at..]);
        ends.chain([self.text]).any(|end| is_same_name(end, name))
    }

    fn has_whole_name(&self) -> bool {
        self.has_types() || self.names_a_property()
    }

    /// Whether some word is spelled as only a program would have it.
    fn has_code(&self) -> bool {
        self.text.contains(|c: char| c.is_uppercase() || c == '_')
    }

    fn is_prose(&self) -> bool {
        !self.has_code() && self.text.trim().contains(' ')
    }

    fn finish(self) -> Results {
        let are_words_first = self.is_prose() || self.names_a_property();
        let [types, words] =
            [self.types, self.words].map(|search| search.map(PropertySearch::finish).unwrap_or_default());
        if are_words_first { words.followed_by(types, self.limit) } else { types.followed_by(words, self.limit) }
    }

    /// The answer where the members' names gave only `guesses`, or nothing.
    fn or_guesses(mut self, searcher: Searcher, guesses: Results) -> Result<Results> {
        let limit = self.limit;
        // The other API versions take far longer, and scattered letters or a word left out never need them.
        if !self.has_types() && (guesses.total == 0 || self.has_code()) {
            let has_words = self.has_words();
            for search in self.types.iter_mut().filter(|_| !has_words).chain(&mut self.words) {
                search.add_other_versions(searcher.store)?;
            }
        }
        if !self.has_types() && !self.has_words() {
            return self.guess(guesses);
        }
        let is_vague = !self.names_a_property() && (self.is_prose() || !self.has_types());
        let has_named = self.words.as_ref().is_some_and(PropertySearch::has_named);
        // Paths that happen to hold `media service` must not hide that an older release has that resource.
        if is_vague && !has_named && elsewhere::has_member(searcher, self.text)? {
            return Ok(Results { is_loose: true, ..guesses.followed_by(self.finish(), limit) });
        }
        // In `aks oidc`, the word that the best guess leaves out is found inside that very member.
        let holder = self.words.as_ref().and_then(|words| Some(&words.best()?.token));
        let leaves_a_word_out =
            |hit: &Hit| matches!(hit.reason, Some(Reason::Without(_))) && Some(&hit.token) != holder;
        let left_a_word_out = guesses.hits.first().is_some_and(leaves_a_word_out);
        // Any other guess is noise beside a real match.
        Ok(if is_vague && left_a_word_out { guesses.followed_by(self.finish(), limit) } else { self.finish() })
    }

    /// Unfinished names, or else properties with a typo, together with the guesses at members.
    fn guess(self, members: Results) -> Result<Results> {
        let has_code = self.has_code();
        let mut own = Results::default();
        for search in self.types.into_iter().chain(self.words) {
            if own.total == 0 {
                own = search.finish_or_guess()?;
            }
        }
        Ok(if has_code { own.followed_by(members, self.limit) } else { members.followed_by(own, self.limit) })
    }
}
