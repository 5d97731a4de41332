//! What every kind of question needs: the releases around this one, and the text's language.

use anyhow::Result;

use super::read::Reading;
use crate::lineage::Moves;
use crate::schema::{ApiVersion, Member, ReleaseId, Token};
use crate::sdk::{Language, Module, SdkNames};
use crate::search::{self, Hit};
use crate::store::{Release, Store};

/// Answers the questions of one text in one release.
#[derive(Clone, Copy)]
pub(super) struct Inquiry<'a> {
    pub store: &'a Store,
    pub release: &'a Release,
    pub reading: &'a Reading,
}

/// The nearest release that has what this one lacks.
#[derive(Clone, Copy)]
pub(super) enum Transition<'a> {
    Comes(&'a Release),
    Gone { last: &'a Release, first_without: &'a Release },
}

impl<'a> Transition<'a> {
    pub fn holder(self) -> &'a Release {
        let (Self::Comes(holder) | Self::Gone { last: holder, .. }) = self;
        holder
    }
}

impl<'a> Inquiry<'a> {
    /// The releases before this one and those after it, each oldest first.
    pub fn around(self) -> (&'a [Release], &'a [Release]) {
        let (all, own) = (self.store.releases(), self.release.id().version());
        let before = all.partition_point(|other| other.id().version() < own);
        (&all[..before], &all[all.partition_point(|other| other.id().version() <= own)..])
    }

    /// A later release counts first, since an upgrade is the way to it.
    pub fn transition(self, has: impl Fn(&'a Release) -> bool) -> Option<Transition<'a>> {
        let (earlier, later) = self.around();
        if let Some(first) = later.iter().find(|other| has(other)) {
            return Some(Transition::Comes(first));
        }
        let last = earlier.iter().rposition(has)?;
        Some(Transition::Gone { last: &earlier[last], first_without: earlier.get(last + 1).unwrap_or(self.release) })
    }

    /// The release from which something that this one has was there without a break, if that is known.
    pub fn since(self, has: impl Fn(&'a Release) -> bool) -> Option<ReleaseId> {
        let (earlier, _) = self.around();
        let last_without = earlier.iter().rposition(|other| !has(other))?;
        Some(earlier.get(last_without + 1).unwrap_or(self.release).id().clone())
    }

    /// What members of another release are in this one.
    pub fn counterparts(self, holder: &'a Release, members: &[Member]) -> Result<Vec<Member<'a>>> {
        let moves = Moves::between(self.store, holder, self.release);
        let mut found = Vec::new();
        for &member in members {
            found.extend(moves.counterparts(member)?);
        }
        Ok(found)
    }

    /// The names of the text's language, if it has one. `version` is that of the module.
    pub fn sdk(self, member: Member<'a>, version: Option<ApiVersion>) -> Option<SdkNames<'a>> {
        let siblings = Module::members_beside(self.release, member).ok()?;
        Some(SdkNames::new(self.reading.language?, self.release.id().version()?, member, version, siblings))
    }

    /// The line that imports a member's module.
    pub fn import(self, member: Member<'a>, version: Option<ApiVersion>) -> Option<String> {
        let sdk = self.sdk(member, version.or(member.explicit_version()))?;
        let (path, alias) = (sdk.import_path(&sdk.module), sdk.alias(&sdk.module));
        Some(match sdk.language {
            Language::Python => format!("import {path} as {alias}"),
            Language::TypeScript => format!("import * as {alias} from \"{path}\";"),
            Language::Go => format!("import {alias} \"{path}\""),
            Language::CSharp => format!("using {path};"),
            Language::Java => format!("import {path}.*;"),
            _ => format!("{}: {path}:{}", if sdk.is_function() { "function" } else { "type" }, member.name()),
        })
    }
}

/// A release that cannot be read has nothing.
pub(super) fn has_member(release: &Release, token: &Token) -> bool {
    matches!(release.member(token), Ok(Some(_)))
}

/// As [`Release::find_namespace`]. A damaged release has none.
pub(super) fn namespace_in<'r>(release: &'r Release, typed: &str) -> Option<&'r str> {
    release.find_namespace(typed).ok()?
}

/// Sorts the commonest members first.
pub(super) fn rarity(release: &Release, member: Member) -> impl Ord + use<> {
    search::rarity(release, &Hit::of(member, None))
}
