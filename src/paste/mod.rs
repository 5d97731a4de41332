//! Answers the question behind a pasted line: a tool's message, a URN, an import or a template's header.
//!
//! `read` turns the text into questions by the patterns in `forms`, and looks at no release. An
//! `Inquiry` then answers each with [`Finding`]s.

mod api_version;
mod finding;
mod forms;
mod inquiry;
mod module;
mod name;
mod owner;
mod part;
mod read;
mod reference;
mod types;
mod value;
mod words;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;

pub use finding::{Finding, Subject, Successor, Verdict, Way};
use inquiry::Inquiry;
use read::{Question, Reading};

use crate::arm;
use crate::schema::ReleaseId;
use crate::sdk::Language;
use crate::search::{Hit, Searcher};
use crate::store::{Release, Store};

pub const MAX_TEXT_BYTES: usize = 256 * 1024;
const MOST_QUESTIONS: usize = 8;

/// What a pasted text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TextKind {
    /// A message that azx knows.
    Error,
    /// An import, a header or a URN.
    Code,
    /// Anything else that names a resource. Only the names in it are answered.
    Other,
}

/// What there is to say about a pasted text.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub text: TextKind,
    /// The release that the findings are about.
    pub release: ReleaseId,
    #[serde(serialize_with = "language_name")]
    pub language: Option<Language>,
    pub findings: Vec<Finding>,
    /// How many questions were left out, because the text has too many.
    pub unanswered: usize,
    /// What the findings lead to in the release that was asked about, best first.
    #[serde(skip)]
    pub hits: Vec<Hit>,
}

fn language_name<S: serde::Serializer>(language: &Option<Language>, serializer: S) -> Result<S::Ok, S::Error> {
    language.map(|language| language.to_string()).serialize(serializer)
}

/// `None` for an ordinary query. The catalog has no Pulumi names, so the newest release answers for it.
pub fn diagnose(store: &Store, asked: &Release, text: &str) -> Result<Option<Diagnosis>> {
    ensure!(text.len() <= MAX_TEXT_BYTES, "the text is over {} KiB; paste only the message", MAX_TEXT_BYTES / 1024);
    let Some(mut reading) = read::read(text) else { return Ok(None) };
    let release = if asked.is_catalog() { store.newest()? } else { asked };
    let mut findings = answer(Inquiry { store, release, reading: &reading })?;
    // A sentence that azx knows may be about a class of Pulumi's core, or of the program itself.
    let is_foreign = |finding: &Finding| finding.hits.is_empty() && matches!(finding.verdict, Verdict::Unknown { .. });
    let is_about_parts = reading.questions.iter().all(|question| matches!(question, Question::Part { .. }));
    if is_about_parts && findings.iter().all(is_foreign) && !reading.mentions.is_empty() && !reading.fallback.is_empty()
    {
        reading = Reading { kind: TextKind::Other, questions: reading.fallback.clone(), ..reading };
        findings = answer(Inquiry { store, release, reading: &reading })?;
    }
    // That a resource exists does not explain a mismatch of types, as of `WebAppArgs` with `*WebAppArgs`.
    if reading.questions.iter().all(|question| matches!(question, Question::Mismatch(_)))
        && findings.iter().all(|finding| matches!(finding.verdict, Verdict::Exists { .. }))
    {
        reading.kind = TextKind::Other;
    }
    let inquiry = Inquiry { store, release, reading: &reading };
    let mut hits = hits_of(&findings);
    if asked.is_catalog() {
        hits = hits.iter().filter_map(|hit| in_catalog(inquiry, asked, hit)).collect();
    }
    let place = |hit: &Hit| (hit.token.clone(), hit.property.as_ref().map(|property| property.path.clone()));
    Ok(Some(Diagnosis {
        text: reading.kind,
        release: release.id().clone(),
        language: reading.language,
        findings,
        unanswered: reading.questions.len().saturating_sub(MOST_QUESTIONS),
        hits: hits.into_iter().unique_by(place).collect(),
    }))
}

fn answer(inquiry: Inquiry) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for question in inquiry.reading.questions.iter().take(MOST_QUESTIONS) {
        let answer = match question {
            Question::Name(reference) => inquiry.name(reference)?,
            Question::Mismatch(types) => inquiry.mismatch(types)?,
            Question::Failure { resource, suspects } => inquiry.failure(resource, suspects)?,
            Question::Part { owner: None, part, form } => vec![inquiry.without_owner(part, *form)?],
            Question::Part { owner: Some(owner), part, form } => inquiry.part(owner, part, *form)?,
            Question::Version { resource, arm_type, refused, supported } => {
                inquiry.refused_version(resource.as_ref(), arm_type.as_deref(), *refused, supported)?
            }
        };
        for finding in answer {
            if !findings.iter().any(|said: &Finding| said.about == finding.about && said.verdict == finding.verdict) {
                findings.push(finding);
            }
        }
    }
    Ok(findings)
}

/// A member gives its place to the first of its properties that any finding leads to.
fn hits_of(findings: &[Finding]) -> Vec<Hit> {
    let all = findings.iter().flat_map(|finding| &finding.hits);
    let properties = all.clone().filter(|hit| hit.property.is_some()).collect_vec();
    let inside = |hit: &Hit| properties.iter().copied().find(|own| hit.property.is_none() && own.token == hit.token);
    all.map(|hit| inside(hit).unwrap_or(hit).clone()).collect()
}

fn in_catalog(Inquiry { store, release, .. }: Inquiry, catalog: &Release, hit: &Hit) -> Option<Hit> {
    let link = arm::arm_type(store, release, release.member(&hit.token).ok()??).ok()??;
    Some(Hit::of(Searcher::new(store, catalog).resolve(&link.arm_type).ok()?.member, None))
}
