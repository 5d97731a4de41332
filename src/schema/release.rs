//! Names for what azx holds: releases of the provider, and Azure's catalog.

use std::fmt;
use std::str::FromStr;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

use super::Dialect;

/// A version of the provider. A pre-release is ordered before its release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
    stage: Stage,
    /// The 1 of `3.0.0b1`.
    serial: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Stage {
    Dev,
    Alpha,
    Beta,
    Candidate,
    Stable,
}

/// Each stage of a pre-release, as Python and as semver spell it.
const STAGES: [(Stage, &str, &str); 4] = [
    (Stage::Dev, ".dev", "-dev"),
    (Stage::Alpha, "a", "-alpha"),
    (Stage::Beta, "b", "-beta"),
    (Stage::Candidate, "rc", "-rc"),
];

impl Version {
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self { major, minor, patch, stage: Stage::Stable, serial: 0 }
    }

    /// Whether the release's SDK has a module for each API version. From 3.0.0 on it does not.
    pub fn has_explicit_modules(&self) -> bool {
        self.major < 3
    }

    /// Reads `3.29.0`, `v3.29`, `3.6.0a1749688449` or `3.6.0-alpha.1749688449+abc123`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
        let text = text.split_once('+').map_or(text, |(version, _build)| version);
        let numbers_end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        let (numbers, rest) = text.split_at(text[..numbers_end].trim_end_matches('.').len());
        let mut parts = numbers.split('.').map(|part| part.parse().ok());
        let (major, minor) = (parts.next()??, parts.next()??);
        let patch = parts.next().unwrap_or(Some(0))?;
        if parts.next().is_some() {
            return None;
        }
        if rest.is_empty() {
            return Some(Self::new(major, minor, patch));
        }
        let (stage, serial) = STAGES.iter().find_map(|&(stage, python, semver)| {
            Some((stage, rest.strip_prefix(semver).or(rest.strip_prefix(python))?))
        })?;
        let serial = match serial.strip_prefix('.').unwrap_or(serial) {
            "" => 0,
            digits => digits.parse().ok()?,
        };
        Some(Self { major, minor, patch, stage, serial })
    }

    pub fn is_stable(&self) -> bool {
        self.stage == Stage::Stable
    }

    /// The highest possible stable version with lower numbers: for 3.2.0, the last of 3.1.x.
    pub(super) fn last_before(&self) -> Self {
        match (self.major, self.minor, self.patch) {
            (0, 0, 0) => Self::new(0, 0, 0),
            (major, 0, 0) => Self::new(major - 1, u32::MAX, u32::MAX),
            (major, minor, 0) => Self::new(major, minor - 1, u32::MAX),
            (major, minor, patch) => Self::new(major, minor, patch - 1),
        }
    }

    /// The spelling of git tags and npm: `3.6.0-alpha.1749688449`.
    pub fn semver(&self) -> String {
        self.spelled(STAGES.get(self.stage as usize).map(|(_, _, semver)| format!("{semver}.{}", self.serial)))
    }

    fn spelled(&self, suffix: Option<String>) -> String {
        format!("{}.{}.{}{}", self.major, self.minor, self.patch, suffix.unwrap_or_default())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let suffix = STAGES.get(self.stage as usize).map(|(_, python, _)| format!("{python}{}", self.serial));
        formatter.pad(&self.spelled(suffix))
    }
}

/// The name of something that a store can hold. Its spelling is safe as a file name and in a command line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum ReleaseId {
    /// Azure's own type catalog.
    Arm,
    /// Explicit-version shapes that add to a release and replace nothing, spelled
    /// `3.29.0_storage_v20240101`.
    Supplement(Version, String),
    Provider(Version),
}

impl ReleaseId {
    pub fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("arm") {
            return Some(Self::Arm);
        }
        let Some((version, label)) = text.split_once('_') else {
            return Version::parse(text).map(Self::Provider);
        };
        let is_label =
            (1..=100).contains(&label.len()) && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_label.then_some(Self::Supplement(Version::parse(version)?, label.to_ascii_lowercase()))
    }

    /// As a sentence has it: `release 3.29.0`, or `Azure's catalog`.
    pub fn title(&self) -> String {
        if *self == Self::Arm { "Azure's catalog".to_owned() } else { format!("release {self}") }
    }

    /// Whose names its members have.
    pub fn dialect(&self) -> Dialect {
        if *self == Self::Arm { Dialect::Arm } else { Dialect::Pulumi }
    }

    /// The provider's version, which the catalog lacks.
    pub fn version(&self) -> Option<Version> {
        match self {
            Self::Arm => None,
            Self::Supplement(version, _) | Self::Provider(version) => Some(*version),
        }
    }
}

impl fmt::Display for ReleaseId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Arm => formatter.pad("arm"),
            Self::Supplement(version, label) => formatter.pad(&format!("{version}_{label}")),
            Self::Provider(version) => version.fmt(formatter),
        }
    }
}

impl FromStr for ReleaseId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Self::parse(text)
            .ok_or_else(|| anyhow!("{text:?} is not a release; write it like 3.29.0, 3.6.0a1749688449 or arm"))
    }
}

impl TryFrom<String> for ReleaseId {
    type Error = anyhow::Error;

    fn try_from(text: String) -> anyhow::Result<Self> {
        text.parse()
    }
}

impl From<ReleaseId> for String {
    fn from(id: ReleaseId) -> Self {
        id.to_string()
    }
}

/// What a release was read from. It is shown to users and ranks two copies of one release; what
/// a source could not tell is marked on the properties themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
pub enum Source {
    #[strum(to_string = "Python SDK")]
    Sdk,
    #[strum(to_string = "schema.json")]
    SchemaJson,
    #[strum(to_string = "Azure's catalog")]
    Catalog,
}

/// What is known of a release without decoding it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReleaseInfo {
    pub id: ReleaseId,
    pub source: Source,
    /// The build date as `YYYY-MM-DD`, where the source has one.
    pub date: Option<String>,
    pub has_descriptions: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_prints_as_the_first() {
        for (text, expected) in [
            ("v3.29", "3.29.0"),
            ("3.6.0-alpha.1749688449+0a1b2c", "3.6.0a1749688449"),
            ("3.6.0a1749688449", "3.6.0a1749688449"),
            ("2.0.0-dev", "2.0.0.dev0"),
            ("2.0.0.dev0", "2.0.0.dev0"),
            ("3.0.0-beta.1", "3.0.0b1"),
            ("ARM", "arm"),
            ("3.29_storage_v20240101", "3.29.0_storage_v20240101"),
        ] {
            assert_eq!(ReleaseId::parse(text).unwrap().to_string(), expected);
        }
    }

    #[test]
    fn releases_order_by_number_with_prereleases_first() {
        let ordered = ["2.92.3", "3.6.0a9", "3.6.0a10", "3.6.0b1", "3.6.0", "3.10.1"];
        assert!(ordered.map(|text| Version::parse(text).unwrap()).is_sorted());
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "3", "3.", "3.1.2.3", "2024-01-01", "v20240101", "../3.1.0", "3.1.0_../x", "3.1.0x"] {
            assert_eq!(ReleaseId::parse(text), None, "{text}");
        }
    }
}
