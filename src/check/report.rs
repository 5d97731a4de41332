//! What a check found.

use std::ops::Not;
use std::sync::Arc;

use serde::Serialize;

use super::{Advice, Resource, Risk};
use crate::diff::{Change, Rule};
use crate::schema::{ReleaseId, Token};
use crate::sdk::Language;

/// Serializes as the JSON of a check.
pub struct Report<'s> {
    /// Oldest first. A stack can use several releases.
    pub from: Vec<ReleaseId>,
    pub to: ReleaseId,
    /// The language to write code in.
    pub language: Option<Language>,
    /// The numbers of `azure-native` resources, and of other providers'.
    pub checked: usize,
    pub skipped: usize,
    /// By [`Severity`], and otherwise in the order of the state.
    pub affected: Vec<Affected<'s>>,
}

/// One resource about which there is something to say.
pub struct Affected<'s> {
    pub resource: &'s Resource,
    pub from: ReleaseId,
    /// Those about the resource as a whole first, then by severity.
    pub findings: Vec<Finding>,
    /// Never breaking, since state cannot show whether the program reads them.
    pub gone_outputs: Arc<[Finding]>,
    pub unchecked: Vec<Unchecked>,
}

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    AtRisk(Risk),
    Breaking,
    Note,
}

/// A change of the diff, judged for one resource. Its old and new values are the schema's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    #[serde(flatten)]
    pub change: Change,
    /// The resource's new token, if it moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Token>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub risk: Option<Risk>,
    /// The risk may be none: the new release's replacement flags are not held.
    #[serde(skip_serializing_if = "Not::not")]
    pub replacement_unknown: bool,
    /// The former token to list under `aliases`, where that prevents the replacement.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub state_carries_over: bool,
    #[serde(skip)]
    pub advice: Vec<Advice>,
}

impl Finding {
    pub(super) fn new(change: Change, to: Option<Token>) -> Self {
        let advice = Vec::new();
        Self { change, to, risk: None, replacement_unknown: false, alias: None, state_carries_over: false, advice }
    }

    pub(super) fn advising(mut self, advice: impl Into<Option<Advice>>) -> Self {
        self.advice.extend(advice.into());
        self
    }

    /// A certain replacement counts as breaking too.
    pub(super) fn at_risk(mut self, risk: Risk) -> Self {
        self.change.breaking |= risk == Risk::Replace;
        Self { risk: Some(risk), ..self }
    }

    pub(super) fn needing_alias(self, resource: &Resource) -> Self {
        let alias = resource.type_token.clone();
        Self { alias: Some(alias.clone()), ..self }.at_risk(Risk::Replace).advising(Advice::AddAlias(alias))
    }

    pub(super) fn is_worse_than(&self, other: &Self) -> bool {
        (self.severity(), !self.change.breaking) < (other.severity(), !other.change.breaking)
    }

    /// Staying on the old API version is worth the trouble only if the new one breaks an input.
    pub(super) fn drop_way_to_stay(&mut self) {
        if self.change.rule == Rule::ApiVersionChanged {
            self.advice.retain(|advice| *advice == Advice::MayBeAnother);
        }
    }

    /// Whether it makes a check fail.
    pub fn fails(&self) -> bool {
        self.severity() < Severity::Note
    }

    pub fn severity(&self) -> Severity {
        self.risk.map_or(if self.change.breaking { Severity::Breaking } else { Severity::Note }, Severity::AtRisk)
    }
}

/// Something that may be affected, though the state cannot tell. It makes a check fail.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Unchecked {
    /// Empty for the resource as a whole.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub path: String,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Why {
    /// The value is secret or unknown, and a change to its type may break it or replace the resource.
    HiddenValue,
    /// The resource does not fit the release that it is checked from.
    WrongRelease,
    /// The resource is of an added package, and no release held has its shape.
    UnknownShape,
}

impl Affected<'_> {
    pub fn severity(&self) -> Severity {
        self.findings.iter().map(Finding::severity).min().unwrap_or(Severity::Note)
    }

    /// The items of a list can meet one change many times. The worst of those counts.
    pub(super) fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            let is_same =
                |known: &Finding| known.to == finding.to && known.change.identity() == finding.change.identity();
            match self.findings.iter().position(is_same) {
                Some(known) if finding.is_worse_than(&self.findings[known]) => self.findings[known] = finding,
                Some(_) => {}
                None => self.findings.push(finding),
            }
        }
    }

    pub(super) fn tidy(&mut self) {
        self.findings.sort_by_key(|finding| (finding.change.side.is_some(), finding.severity()));
        if !self.findings.iter().any(|finding| finding.fails() && finding.change.side.is_some()) {
            self.findings.iter_mut().for_each(Finding::drop_way_to_stay);
        }
    }
}

impl Report<'_> {
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.affected.iter().flat_map(|affected| &affected.findings)
    }

    pub fn gone_output_count(&self) -> usize {
        self.affected.iter().map(|affected| affected.gone_outputs.len()).sum()
    }

    /// The verdict of a gate: whether anything breaks, is at risk, or may hide either.
    pub fn fails(&self) -> bool {
        self.findings().any(Finding::fails) || self.affected.iter().any(|affected| !affected.unchecked.is_empty())
    }
}
