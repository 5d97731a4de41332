//! What code creates this resource?

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Query;
use crate::schema::{ApiVersion, Member};
pub use crate::sdk::Language;
pub use crate::snippet::{Needs, SnippetError, SnippetRequest, Starter, Subject, Written};
use crate::store::Release;

/// One resource or function of a snippet.
pub struct SnippetPart<'a> {
    pub member: Member<'a>,
    /// Without one, it is the member's own.
    pub version: Option<ApiVersion>,
    pub request: SnippetRequest,
}

impl<'a> Query<'a> {
    /// One program for all the parts, which uses `release`.
    pub fn snippet(
        self,
        release: &'a Release,
        parts: &[SnippetPart<'a>],
        language: Language,
        needs: Needs,
    ) -> Result<Written> {
        let subject = |part: &SnippetPart<'a>| Subject::new(self.store, release, part.member, part.version, language);
        let requests: Vec<_> =
            parts.iter().map(|part| subject(part).map(|subject| (subject, &part.request))).try_collect()?;
        crate::snippet::write(&requests, needs)
    }

    /// The starters that hold for a part, the default first.
    pub fn starters(self, release: &'a Release, part: &SnippetPart<'a>, language: Language) -> Result<Vec<Starter>> {
        Subject::new(self.store, release, part.member, part.version, language)?.starters()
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

/// The preferred language, or else the first. A type of the catalog is at home in Bicep.
pub fn language_for(release: &Release, preferred: Option<Language>) -> Language {
    preferred.unwrap_or(if release.is_catalog() { Language::Bicep } else { Language::Python })
}

/// The next language, or the first again.
pub fn language_after(current: Language) -> Language {
    Language::ALL.into_iter().skip_while(|&language| language != current).nth(1).unwrap_or(Language::ALL[0])
}
