//! What a check found.

use std::fmt;
use std::sync::Arc;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::Resource;
use crate::diff::{Change, Rule};
use crate::schema::{ApiVersion, ReleaseId, Token};

/// Serializes as the output of `azx check --json`.
pub struct Report<'s> {
    /// Oldest first. A stack can use several releases.
    pub from: Vec<ReleaseId>,
    pub to: ReleaseId,
    /// The numbers of `azure-native` resources, and of other providers'.
    pub checked: usize,
    pub skipped: usize,
    /// Those with a breaking finding first, and otherwise in the order of the state.
    pub affected: Vec<Affected<'s>>,
}

pub struct Affected<'s> {
    pub resource: &'s Resource,
    pub from: ReleaseId,
    /// Those about the resource as a whole first, then the breaking ones.
    pub findings: Vec<Finding>,
    /// Never breaking, since state cannot show whether the program reads them.
    pub gone_outputs: Arc<[Finding]>,
    pub unchecked: Vec<Unchecked>,
}

/// A change of the diff, judged for one resource. Its old and new values are the schema's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub change: Change,
    /// The resource's new token, if it moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Token>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Advice {
    /// The resource's explicit API version is the default of the new release.
    IsDefault(ApiVersion),
    /// The `pulumi package add` line that keeps the API version in use.
    AddPackage(ApiVersion, String),
    NoLongerOffered(ApiVersion),
    /// The state has the old default, which SDKs fill in, so the program may not set the input.
    AtDefault,
    /// The type has narrowed, but not past the value in use.
    StillFits,
    /// The new release has the input under this name, which differs only in letter case.
    Respelled(String),
}

impl fmt::Display for Advice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::IsDefault(version) => write!(formatter, "its default API version is {version}, the one in use"),
            Self::AddPackage(version, line) => write!(formatter, "to stay on {version}, run `{line}`"),
            Self::NoLongerOffered(version) => write!(formatter, "API version {version} is no longer offered"),
            Self::AtDefault => formatter.write_str("it is at its old default, which the SDK may have filled in"),
            Self::StillFits => formatter.write_str("the value in use still fits"),
            Self::Respelled(name) => write!(formatter, "it is now spelled `{name}`"),
        }
    }
}

impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Something that may be affected, though the state cannot tell.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Unchecked {
    /// Empty for the resource as a whole.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Why {
    /// The value is secret or unknown, and its type has a breaking change.
    HiddenValue,
    /// No release held has the shape that the resource has now.
    UnknownShape,
}

impl Affected<'_> {
    pub fn is_breaking(&self) -> bool {
        self.findings.iter().any(|finding| finding.change.breaking)
    }

    pub(super) fn tidy(&mut self) {
        self.findings.sort_by_key(|finding| (finding.change.side.is_some(), !finding.change.breaking));
        // Staying on the old API version is worth the trouble only if the new one breaks an input.
        if !self.findings.iter().any(|finding| finding.change.breaking && finding.change.side.is_some()) {
            let changes = self.findings.iter_mut().filter(|finding| finding.change.rule == Rule::ApiVersionChanged);
            changes.for_each(|finding| finding.advice = None);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.findings.is_empty() && self.gone_outputs.is_empty() && self.unchecked.is_empty()
    }
}

impl Report<'_> {
    pub fn is_breaking(&self) -> bool {
        self.affected.iter().any(Affected::is_breaking)
    }
}

#[derive(Serialize)]
struct Listed<'r, T> {
    urn: &'r str,
    name: &'r str,
    token: &'r str,
    from: &'r ReleaseId,
    #[serde(flatten)]
    item: &'r T,
}

impl Report<'_> {
    fn list<'r, T>(&'r self, items: impl Fn(&'r Affected) -> &'r [T]) -> Vec<Listed<'r, T>> {
        let listed = self.affected.iter().flat_map(|affected @ Affected { resource, from, .. }| {
            let (urn, name, token) = (&resource.urn, resource.name(), &resource.type_token);
            items(affected).iter().map(move |item| Listed { urn, name, token, from, item })
        });
        listed.collect()
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut findings = self.list(|affected| &affected.findings);
        findings.extend(self.list(|affected| &affected.gone_outputs));
        let mut fields = serializer.serialize_struct("Report", 7)?;
        fields.serialize_field("from", &self.from.first())?;
        fields.serialize_field("to", &self.to)?;
        fields.serialize_field("releases", &self.from)?;
        fields.serialize_field("checked", &self.checked)?;
        fields.serialize_field("skipped", &self.skipped)?;
        fields.serialize_field("findings", &findings)?;
        fields.serialize_field("unchecked", &self.list(|affected| &affected.unchecked))?;
        fields.end()
    }
}
