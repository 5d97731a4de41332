//! Which release is meant?

#[path = "../schema/requirement.rs"]
mod requirement;

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use anyhow::Context;

use super::Query;
use crate::schema::{ReleaseId, Version};
use crate::store::Release;
pub use requirement::{MissingNumber, Requirement, VersionRange};

/// A release as a user names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReleaseSpec {
    /// The newest stable release held.
    Latest,
    Id(ReleaseId),
}

/// The store lacks what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", match .0 {
    ReleaseSpec::Latest => "no release is held".to_owned(),
    ReleaseSpec::Id(ReleaseId::Arm) => "Azure's type catalog is not held".to_owned(),
    ReleaseSpec::Id(id @ ReleaseId::Supplement(..)) => format!("{id} is not held"),
    ReleaseSpec::Id(id) => format!("release {id} is not held"),
})]
pub struct NotHeld(pub ReleaseSpec);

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

impl<'a> Query<'a> {
    pub fn release(self, spec: &ReleaseSpec) -> Result<&'a Release, NotHeld> {
        let release = match spec {
            ReleaseSpec::Latest => self.store.newest().ok(),
            ReleaseSpec::Id(id) => self.store.find(id),
        };
        release.ok_or_else(|| NotHeld(spec.clone()))
    }

    /// The held release that suits a project's requirement best.
    ///
    /// With 2.92.3, 3.8.0 and 3.10.1 held, `^3.0.0` gives 3.10.1. 3.9.0 gives 3.8.0, because an earlier
    /// release offers little that the project's SDK lacks. 2.50.0 has no earlier one, and gives 2.92.3.
    pub fn default_release(self, requirement: Option<&Requirement>) -> Result<DefaultRelease<'a>, NotHeld> {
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
        let (version, release) =
            held.max_by_key(|(version, _)| closeness(*version)).ok_or(NotHeld(ReleaseSpec::Latest))?;
        let reason = if version.major == wanted.major { Reason::Nearest } else { Reason::MajorNotHeld(wanted.major) };
        Ok(DefaultRelease { release, reason })
    }
}

impl From<ReleaseId> for ReleaseSpec {
    fn from(id: ReleaseId) -> Self {
        Self::Id(id)
    }
}

impl FromStr for ReleaseSpec {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        if text.eq_ignore_ascii_case("latest") {
            return Ok(Self::Latest);
        }
        ReleaseId::parse(text).map(Self::Id).with_context(|| {
            format!("{text:?} is not a release; write it like 3.29.0, 3.6.0a1749688449, latest or arm")
        })
    }
}

impl fmt::Display for ReleaseSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Latest => formatter.pad("latest"),
            Self::Id(id) => id.fmt(formatter),
        }
    }
}
