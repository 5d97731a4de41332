//! What code creates this resource?

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Query;
use crate::schema::{ApiVersion, Member};
use crate::sdk::Language;
pub use crate::snippet::{Draft, Selection, SnippetError, Subject};
use crate::store::Release;

/// What a snippet has beyond the required inputs. Each request is `PATH` or `PATH=VALUE`.
#[derive(Clone, Debug, Default)]
pub struct SnippetRequest {
    pub with: Vec<String>,
    /// Whether to add every input.
    pub all: bool,
    /// One property to write instead of a program.
    pub only: Option<String>,
}

impl<'a> Query<'a> {
    /// What the snippets of `member` are written from, for a program that uses `release`. A front
    /// end that changes the [`Selection`] key by key keeps this, and asks it for a [`Draft`] each time.
    pub fn snippet_subject(
        self,
        release: &'a Release,
        member: Member<'a>,
        version: Option<ApiVersion>,
        language: Language,
    ) -> Result<Subject<'a>> {
        Subject::new(self.store, release, member, version, language)
    }

    /// The code, which ends in a line feed.
    pub fn snippet(self, subject: &Subject, request: &SnippetRequest) -> Result<String> {
        let requests = request.with.iter().chain(&request.only).cloned().collect_vec();
        let start = if request.all { Selection::all() } else { Selection::default() };
        let selection = subject.select(start, &requests)?;
        match &request.only {
            Some(only) => subject.property(&selection, &subject.path_of(only)?),
            None => Ok(subject.draft(&selection)?.code()),
        }
    }

    /// Upstream's examples, each below its title as a comment.
    pub fn examples(self, release: &Release, member: Member, language: Language) -> Result<String> {
        ensure!(language.is_pulumi(), "upstream's examples are Pulumi programs, so none is in {}", language.title());
        let missing = || SnippetError::NoExample { release: release.id().clone(), member: member.token(), language };
        Ok(crate::snippet::examples_code(member, language).ok_or_else(missing)?)
    }

    /// The `pulumi import` line of a resource.
    pub fn import_line(self, release: &Release, member: Member) -> Result<String> {
        let missing = || SnippetError::NoImportId { release: release.id().clone(), member: member.token() };
        Ok(crate::snippet::import_line(member).ok_or_else(missing)?)
    }
}
