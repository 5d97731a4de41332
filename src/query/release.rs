//! Which release is meant?

use std::cmp::Reverse;
use std::str::FromStr;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;

use super::Query;
use crate::schema::{ReleaseId, Requirement, Version};
use crate::store::{PackOrigin, Release};

/// A release as a user names it.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display, derive_more::From)]
pub enum ReleaseSpec {
    /// The newest stable release held.
    #[display("latest")]
    Latest,
    #[from]
    Id(ReleaseId),
}

/// The release to show when the user names none.
#[derive(Clone, Copy)]
pub struct DefaultRelease<'a> {
    pub release: &'a Release,
    pub reason: Reason,
}

/// Why a release is the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Nothing is required, so it is the newest stable one.
    Newest,
    /// It is the one release that is required.
    Exact,
    NewestInRange,
    /// No release that is allowed is held. This is the nearest of the same major version.
    Nearest,
    /// No release of this, the required major version, is held. It is the nearest of another.
    MajorNotHeld(u32),
}

/// One thing that is held. It serializes as a row of `list`.
#[derive(Serialize)]
pub struct Held<'a> {
    pub release: &'a ReleaseId,
    pub origin: PackOrigin,
    pub source: String,
    pub date: Option<&'a str>,
    pub resources: u32,
    pub functions: u32,
    pub descriptions: bool,
}

impl<'a> Query<'a> {
    /// Whether all that a requirement accepts came after the newest stable release that is held.
    pub fn is_newer_than_held(self, requirement: &Requirement) -> bool {
        let newest = self.store.newest().ok().and_then(|newest| newest.id().version());
        let mut held = self.store.releases().iter().filter_map(|release| release.id().version());
        requirement.floor() >= newest && !held.any(|version| requirement.allows(version))
    }

    /// Everything held that opens. It compares every checksum, so that the store's problems are complete.
    pub fn list(self) -> Vec<Held<'a>> {
        self.store.held().par_iter().filter_map(|release| held(release).ok()).collect()
    }

    /// Where only a part of the release is held, it is that part. If nothing is, the error is a
    /// [`NotHeld`](crate::store::NotHeld).
    pub fn release(self, spec: &ReleaseSpec) -> Result<&'a Release> {
        let ReleaseSpec::Id(id) = spec else { return self.store.newest() };
        Ok(self.store.get(id).or_else(|error| self.store.find_part(id).ok_or(error))?)
    }

    /// Whether no held release meets a project's requirement.
    pub fn is_unmet(self, requirement: &Requirement) -> bool {
        let chosen = self.default_release(Some(requirement));
        chosen.is_ok_and(|chosen| matches!(chosen.reason, Reason::Nearest | Reason::MajorNotHeld(_)))
    }

    /// The held release that suits a project's requirement best.
    ///
    /// With 2.92.3, 3.8.0 and 3.10.1 held, `^3.0.0` gives 3.10.1. 3.9.0 gives 3.8.0, because an earlier
    /// release offers little that the project's SDK lacks. 2.50.0 has no earlier one, and gives 2.92.3.
    pub fn default_release(self, requirement: Option<&Requirement>) -> Result<DefaultRelease<'a>> {
        let newest = self.release(&ReleaseSpec::Latest)?;
        let Some(requirement) = requirement else {
            return Ok(DefaultRelease { release: newest, reason: Reason::Newest });
        };
        let held = self.store.releases().iter().filter_map(|release| Some((release.id().version()?, release)));
        let allowed = held.clone().filter(|(version, _)| requirement.allows(*version));
        if let Some((_, release)) = allowed.max_by_key(|(version, _)| (version.is_stable(), *version)) {
            let reason = if requirement.exact().is_some() { Reason::Exact } else { Reason::NewestInRange };
            return Ok(DefaultRelease { release, reason });
        }
        let wanted = requirement.ceiling().or(requirement.floor()).unwrap_or(Version::new(0, 0, 0));
        let closeness = |version: Version| {
            let if_earlier = (version <= wanted).then_some(version);
            (Reverse(version.major.abs_diff(wanted.major)), version.is_stable(), if_earlier, Reverse(version))
        };
        let (version, release) = held.max_by_key(|(version, _)| closeness(*version)).context("no release is held")?;
        let reason = if version.major == wanted.major { Reason::Nearest } else { Reason::MajorNotHeld(wanted.major) };
        Ok(DefaultRelease { release, reason })
    }
}

fn held(release: &Release) -> Result<Held<'_>> {
    let (info, origin, (resources, functions)) = (release.info()?, release.origin()?, release.counts()?);
    if origin != PackOrigin::BuiltIn {
        // Damage is reported with the store's other problems.
        let _ = release.verify();
    }
    Ok(Held {
        release: release.id(),
        origin,
        source: info.source.to_string(),
        date: release.date(),
        resources,
        functions,
        descriptions: info.has_descriptions,
    })
}

impl FromStr for ReleaseSpec {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("latest") {
            return Ok(Self::Latest);
        }
        ReleaseId::parse(text).map(Self::Id).with_context(|| {
            format!("{text:?} is not a release; write it like 3.29.0, 3.6.0a1749688449, latest or arm")
        })
    }
}
