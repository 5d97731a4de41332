//! Which release does this program start from, and what is wrong in it?

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::NewerThanHeld;
use crate::check::program::{self, ProgramReport};
use crate::check::{Advice, fix};
use crate::diff::Rule;
use crate::query::Query;
use crate::query::release::Reason;
use crate::schema::{ReleaseId, Requirement, Token, Version};
use crate::sdk::{Language, members_named};
use crate::source::{FileId, SourceFile};
use crate::store::Release;

/// One project's files in one language.
#[derive(Clone, Debug)]
pub struct Program {
    /// The project's folder, relative to the working folder.
    pub folder: String,
    pub language: Language,
    pub files: Vec<SourceFile>,
    /// For each file, its path from the working folder.
    pub shown_paths: Vec<String>,
    /// For each file, whether the check is about it. The others are read only to follow values.
    pub asked: Vec<bool>,
    /// The release or the range that the project uses.
    pub requirement: Option<Requirement>,
    /// Where that is written: `pinned in requirements.txt`.
    pub evidence: String,
}

/// A program with what was found in it.
pub struct CheckedProgram {
    pub program: Program,
    pub start: Start,
    pub report: ProgramReport,
}

/// Why a program is checked from the release that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Start {
    /// The user named it.
    Named,
    /// The project names that very release.
    Own,
    NewestInRange,
    /// The project's release is not held. This is the nearest of its major version.
    Nearest,
    /// No release of the project's major version is held.
    OtherMajor,
    /// The project names none, so it is the newest stable one.
    Newest,
    /// The project allows several major versions, and the program has names that only an earlier one has. This is the
    /// last release with those names.
    ByNames,
    /// The project may be on the release that it is upgraded to, or on an earlier one. It is checked
    /// against the new release, which shows what no longer compiles but not what gets replaced.
    Unknown,
}

/// A file or folder that was not read.
#[derive(Clone, Debug, PartialEq)]
pub struct Unread {
    /// Relative to the working folder.
    pub path: String,
    pub cause: UnreadCause,
    /// If so, the check fails.
    pub may_use_sdk: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum UnreadCause {
    #[error("it cannot be read: {0}")]
    Unreadable(String),
    #[error("it is not UTF-8, or UTF-16 with a byte order mark")]
    NotText,
    #[error("it is larger than {most_megabytes} MB")]
    TooLarge { most_megabytes: u64 },
    #[error("its project has more than {most} source files")]
    TooManyFiles { most: usize },
}

impl Program {
    pub fn shown_path(&self, file: FileId) -> &str {
        &self.shown_paths[file.0]
    }

    pub fn is_asked(&self, file: FileId) -> bool {
        self.asked[file.0]
    }
}

impl Start {
    /// Whether findings may be missing or false for want of the right release.
    pub fn is_unreliable(self) -> bool {
        matches!(self, Self::OtherMajor | Self::Unknown)
    }
}

impl CheckedProgram {
    pub fn fails(&self) -> bool {
        self.report.fails() || self.start.is_unreliable()
    }

    /// It may not, where a file only has the SDK's name in a comment.
    pub fn may_use_sdk(&self) -> bool {
        self.report.coverage.files > 0 || self.report.fails() || !self.report.uses.references.is_empty()
    }
}

impl<'a> Query<'a> {
    /// `from` overrides the project's release. Without `to`, the program is checked against that release.
    pub fn check_program(
        self,
        program: Program,
        from: Option<&'a Release>,
        to: Option<&'a Release>,
    ) -> Result<CheckedProgram> {
        if let Some(requirement) = program.requirement.clone().filter(|own| self.is_newer_than_held(own)) {
            return Err(NewerThanHeld { requirement, evidence: program.evidence }.into());
        }
        let (from, mut start) = match from {
            Some(from) => (from, Start::Named),
            None => self.start_of(program.requirement.as_ref(), to)?,
        };
        // A diff of a release with itself is empty, whatever is wrong in the program.
        let to = to.filter(|to| to.id() != from.id());
        let mut report = program::run(self.store, program.language, &program.files, from, to)?;
        if start == Start::Unknown
            && let Some(earlier) = start_by_names(&report, program.requirement.as_ref())
        {
            report = program::run(self.store, program.language, &program.files, self.store.get(&earlier)?, Some(from))?;
            start = Start::ByNames;
        }
        let concerns_asked = |subject: &program::Subject| {
            [subject.at].into_iter().chain(subject.used_at).any(|place| program.is_asked(place.file))
        };
        report.findings.retain(|found| concerns_asked(&found.subject));
        report.unchecked.retain(|(subject, _)| concerns_asked(subject));
        // The lines of a file that did not parse are never shown, so one that has a finding stays listed.
        let has_finding = |file| {
            let subjects = report.findings.iter().map(|found| &found.subject);
            let mut subjects = subjects.chain(report.unchecked.iter().map(|(subject, _)| subject));
            subjects.any(|subject| subject.at.file == file || subject.used_at.is_some_and(|used| used.file == file))
        };
        report.uses.unparsed.retain(|unparsed| program.is_asked(unparsed.at.file) || has_finding(unparsed.at.file));
        fix::keep_writable(&mut report, &program.files);
        Ok(CheckedProgram { program, start, report })
    }

    /// The resources and functions that a program calls, each once, in the order of the source.
    pub fn members_in(self, CheckedProgram { report, .. }: &CheckedProgram) -> Result<Vec<Token>> {
        let release = self.store.get(&report.from)?;
        let calls = report.uses.calls.iter().sorted_by_key(|call| call.at);
        let names = calls.filter_map(|call| {
            let path = &report.uses[call.callee].path;
            // Java has its functions in one class, and the other languages put a method after the name.
            let name = path.names.iter().find(|name| !name.text.ends_with("Functions"))?;
            Some(format!("{}.{}", path.namespace.as_ref()?.text, name.text))
        });
        let members = names.unique().map(|name| members_named(release, &name));
        Ok(members.flatten_ok().collect::<Result<Vec<_>>>()?.into_iter().unique().collect())
    }

    /// On the way to 3.20.0, `>=2,<3` starts from 2.92.3 and `^3.20.0` from 3.20.0. `^3.0.0` leaves the
    /// start unknown, since its newest release would make the upgrade look like nothing, or a downgrade.
    fn start_of(self, requirement: Option<&Requirement>, to: Option<&'a Release>) -> Result<(&'a Release, Start)> {
        if let Some(to) = to {
            let target = to.id().version();
            let Some(requirement) = requirement else { return Ok((to, Start::Unknown)) };
            let held = self.store.releases().iter().filter_map(|release| release.id().version());
            let allowed: Vec<_> = held.filter(|&version| version.is_stable() && requirement.allows(version)).collect();
            let reaches_target = allowed.iter().any(|&version| Some(version) >= target);
            if reaches_target && allowed.iter().any(|&version| Some(version) < target) {
                return Ok((to, Start::Unknown));
            }
            if allowed.iter().any(|&version| Some(version) == target) {
                return Ok((to, Start::Own));
            }
        }
        let chosen = self.default_release(requirement)?;
        let start = match chosen.reason {
            Reason::Newest => Start::Newest,
            Reason::Exact => Start::Own,
            Reason::NewestInRange => Start::NewestInRange,
            Reason::Nearest => Start::Nearest,
            Reason::MajorNotHeld(_) => Start::OtherMajor,
        };
        Ok((chosen.release, start))
    }
}

/// The last release with the names that a report misses, if it is of an earlier major version that the project allows.
fn start_by_names(report: &ProgramReport, requirement: Option<&Requirement>) -> Option<ReleaseId> {
    let target = report.from.version()?;
    let findings = report.findings.iter().map(|found| &found.finding);
    let missed = findings.filter(|finding| finding.change.rule == Rule::UndeclaredName && finding.change.breaking);
    let last_releases = missed.flat_map(|finding| &finding.advice).filter_map(|advice| match advice {
        Advice::LastIn(release) => release.version(),
        _ => None,
    });
    let is_possible = |&last: &Version| last.major < target.major && requirement.is_none_or(|own| own.allows(last));
    last_releases.filter(is_possible).min().map(ReleaseId::Provider)
}
