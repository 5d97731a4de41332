//! What does this text find, and which member does this name mean?

use anyhow::Result;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Query;
use super::paste::Diagnosis;
pub use crate::paste::MAX_TEXT_BYTES;
use crate::schema::{Kind, Token};
use crate::search::Searcher;
pub use crate::search::{Elsewhere, Hit, Mode, NameError, NameProblem, Reason, Resolved, Results, Subject};
use crate::store::{Name, Release};

/// What to search for, and where.
#[derive(Clone, Debug)]
pub struct SearchRequest<'a> {
    pub release: &'a Release,
    pub text: String,
    pub mode: Mode,
    /// The most hits to return. [`Results::total`] still counts every match.
    pub limit: usize,
}

/// The hits in one release, and the match in another where they are poor. Its JSON is the list of hits.
#[derive(Clone, Debug, Default)]
pub struct SearchAnswer {
    pub results: Results,
    pub elsewhere: Option<Elsewhere>,
    /// The answer to a pasted line, whose hits are then the results.
    pub diagnosis: Option<Diagnosis>,
}

impl SearchAnswer {
    /// Whether another release may answer better, so that [`Query::look_elsewhere`] is worth its time.
    pub fn is_doubtful(&self) -> bool {
        let Results { hits, total, is_loose, .. } = &self.results;
        self.diagnosis.is_none()
            && (*total == 0 || *is_loose || hits.first().is_some_and(|hit| hit.other_version().is_some()))
    }

    /// Adds what [`Query::look_elsewhere`] found, and says whether that displaced the hits.
    ///
    /// Guesses would mislead where another release plainly has what was meant. Hits that needed no
    /// guess always stay.
    pub fn add_elsewhere(&mut self, found: Option<Elsewhere>) -> bool {
        let displaces = self.results.is_loose && found.as_ref().is_some_and(|found| found.is_sure);
        if displaces {
            self.results = Results { subject: self.results.subject.take(), ..Results::default() };
        }
        self.elsewhere = found;
        displaces
    }
}

impl From<Vec<Hit>> for SearchAnswer {
    fn from(hits: Vec<Hit>) -> Self {
        Self { results: Results { total: hits.len(), hits, ..Results::default() }, ..Self::default() }
    }
}

/// A namespace with the number of its resources.
pub struct Namespace {
    pub name: String,
    pub resources: usize,
}

impl<'a> Query<'a> {
    /// The whole answer. A front end that searches at each key takes these steps one by one
    /// instead, so that it can show the hits before the slow look elsewhere ends.
    pub fn search(self, request: &SearchRequest) -> Result<SearchAnswer> {
        let mut answer = self.search_release(request)?;
        if answer.is_doubtful() {
            answer.add_elsewhere(self.look_elsewhere(request)?);
        }
        Ok(answer)
    }

    /// The hits in the requested release alone. Empty text lists every member, and no property.
    pub fn search_release(self, request: &SearchRequest) -> Result<SearchAnswer> {
        let SearchRequest { release, text, mode, limit } = request;
        if let Some(diagnosis) = self.diagnose(release, text)? {
            let mut answer = SearchAnswer::from(diagnosis.hits.clone());
            answer.results.hits.truncate(*limit);
            return Ok(SearchAnswer { diagnosis: Some(diagnosis), ..answer });
        }
        let results = Searcher::new(self.store, release).search(text, *mode, *limit)?;
        Ok(SearchAnswer { results, ..SearchAnswer::default() })
    }

    /// The nearest other release with a match that the requested one lacks. It may take a tenth of a second.
    pub fn look_elsewhere(self, request: &SearchRequest) -> Result<Option<Elsewhere>> {
        Searcher::new(self.store, request.release).elsewhere(&request.text, request.mode)
    }

    /// The one member that a name means in `release`: a token, any SDK's spelling, a Terraform name or
    /// an ARM type. It never guesses. A name that means none or several gives a [`NameError`].
    pub fn resolve(self, release: &'a Release, name: &str) -> Result<Resolved<'a>> {
        Searcher::new(self.store, release).resolve(name)
    }

    /// As [`Self::resolve`], but a name that `release` lacks is taken from the newest release that has it.
    pub fn resolve_anywhere(self, release: &'a Release, name: &str) -> Result<Resolved<'a>> {
        Searcher::new(self.store, release).resolve_anywhere(name)
    }

    pub fn namespaces(self, release: &Release) -> Result<Vec<Namespace>> {
        let by_namespace = release.names()?.chunk_by(|name| name.namespace);
        let counted = by_namespace.into_iter().map(|(name, members)| Namespace {
            name: name.to_owned(),
            resources: members.filter(|member| member.kind == Kind::Resource).count(),
        });
        Ok(counted.collect())
    }

    /// A namespace's members as hits, resources first.
    pub fn members_of(self, release: &Release, namespace: &str) -> Result<SearchAnswer> {
        let names = release.names()?.filter(|name| name.namespace == namespace).sorted_by_key(|name| name.kind);
        Ok(names.map(|name| Hit::of_name(&name, None)).collect_vec().into())
    }

    /// Where to start without a query: those of the `recent` members that the release has, in that order,
    /// and then the resources that programs use most.
    pub fn suggestions(self, release: &Release, in_project: &[Token], recent: &[Token]) -> Result<SearchAnswer> {
        let own = [in_project, recent].concat();
        let position =
            |name: &Name| own.iter().position(|token| token.name == name.name && token.namespace == name.namespace);
        let held = release.names()?.filter_map(|name| Some((position(&name)?, name)));
        let hits = held.sorted_by_key(|(position, _)| *position).map(|(position, name)| {
            Hit::of_name(&name, Some(if position < in_project.len() { Reason::InProject } else { Reason::Recent }))
        });
        let common = Searcher::new(self.store, release).most_used()?;
        Ok(hits.chain(common).unique_by(|hit| hit.token.clone()).collect_vec().into())
    }
}

impl Serialize for SearchAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut hits = self.results.hits.iter().map(hit_json).collect_vec();
        if let Some(diagnosis) = &self.diagnosis {
            // "It was removed" is an answer too, though it leads to no hit.
            if hits.is_empty() {
                hits.push(json!({ "token": null }));
            }
            hits[0]["diagnosis"] = json!(diagnosis);
        }
        hits.serialize(serializer)
    }
}

/// A field that does not apply is left out.
fn hit_json(hit: &Hit) -> Value {
    let mut json = json!({ "token": hit.token, "kind": hit.kind });
    if let Some(property) = &hit.property {
        json["path"] = json!(property.path);
        json["side"] = json!(property.side);
    }
    if let Some(other) = hit.other_version() {
        json["apiVersion"] = json!(other.version);
        json["source"] = json!(other.source);
    }
    match &hit.reason {
        Some(Reason::MovedFrom(token)) => json["movedFrom"] = json!(token),
        Some(Reason::Type(name) | Reason::Enum(name)) => json["type"] = json!(name),
        Some(Reason::Value { value, enumeration }) => {
            json["value"] = value.clone();
            if let Some(name) = enumeration {
                json["type"] = json!(name);
            }
        }
        _ => {}
    }
    if let Some(reason) = &hit.reason {
        json["why"] = json!(reason.to_string());
    }
    json
}
