//! A check as JSON. It is here because it has the messages and the advice in words.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::diagnostic::{self, Diagnostic, Level, Place, plain};
use super::wording;
use crate::check::program::{Coverage, Safety};
use crate::check::{Affected, Finding, Report, Unchecked};
use crate::query::check::{CheckedProgram, Checkup, Start};
use crate::render::{Span, style};
use crate::schema::{ReleaseId, Token};

#[derive(Default, Serialize)]
struct Document<'c> {
    from: Option<&'c ReleaseId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'c ReleaseId>,
    releases: Vec<&'c ReleaseId>,
    checked: usize,
    skipped: usize,
    findings: Vec<Listed<'c, &'c Finding>>,
    unchecked: Vec<Listed<'c, NotChecked<'c>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    projects: Vec<Project<'c>>,
    /// Files that were not read, and do not use the SDK.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unread: Vec<Listed<'c, NotChecked<'c>>>,
}

#[derive(Serialize)]
struct Project<'c> {
    folder: &'c str,
    language: String,
    from: &'c ReleaseId,
    start: Start,
    coverage: Coverage,
    silenced: usize,
}

/// A finding or an unchecked part, with what it is about.
#[derive(Serialize)]
struct Listed<'c, T> {
    #[serde(flatten)]
    about: About<'c>,
    #[serde(flatten)]
    item: T,
    #[serde(skip_serializing_if = "String::is_empty")]
    advice: String,
}

#[derive(Serialize)]
#[serde(untagged)]
enum About<'c> {
    Resource { urn: &'c str, name: &'c str, token: &'c str, from: &'c ReleaseId },
    Source(Box<InSource<'c>>),
    Project { file: &'c str, message: &'c str },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct InSource<'c> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<Token>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'c ReleaseId>,
    file: Option<String>,
    #[serde(flatten)]
    region: Option<Region>,
    #[serde(skip_serializing_if = "Option::is_none")]
    used_at: Option<UsedAt>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Safety>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct UsedAt {
    file: String,
    #[serde(flatten)]
    region: Region,
}

#[derive(Serialize)]
#[serde(untagged)]
enum NotChecked<'c> {
    Part(&'c Unchecked),
    Whole { why: String },
}

impl Region {
    fn of(Place { start, end, .. }: &Place) -> Self {
        Self { line: start.line, column: start.column, end_line: end.line, end_column: end.column }
    }
}

impl<'c> About<'c> {
    fn of(diagnostic: &Diagnostic, from: Option<&'c ReleaseId>) -> Self {
        let subject = diagnostic.about.as_ref().map(|about| &about.subject);
        let used_at = |place: &Place| UsedAt { file: place.file.clone(), region: Region::of(place) };
        Self::Source(Box::new(InSource {
            name: subject.and_then(|subject| subject.name.clone()),
            token: subject.and_then(|subject| subject.token.clone()),
            from,
            file: diagnostic.file.clone(),
            region: diagnostic.place.as_ref().map(Region::of),
            used_at: diagnostic.used_at.as_ref().map(used_at),
            message: plain(&diagnostic.message),
            fix: diagnostic.safety(),
        }))
    }
}

impl<'c> Document<'c> {
    fn add_program(&mut self, checked @ CheckedProgram { program, start, report }: &'c CheckedProgram) {
        self.releases.push(&report.from);
        self.projects.push(Project {
            folder: &program.folder,
            language: program.language.to_string(),
            from: &report.from,
            start: *start,
            coverage: report.coverage,
            silenced: report.silenced,
        });
        for diagnostic in diagnostic::of_program(checked) {
            let position = diagnostic.about.as_ref().map(|about| about.position);
            let (about, advice) = (About::of(&diagnostic, Some(&report.from)), diagnostic.advice());
            match position {
                Some(diagnostic::Listed::Finding(position)) => {
                    self.findings.push(Listed { about, item: &report.findings[position].finding, advice })
                }
                Some(diagnostic::Listed::Unchecked(position)) => {
                    self.unchecked.push(Listed { about, item: NotChecked::Part(&report.unchecked[position].1), advice })
                }
                None => self.add_whole(diagnostic, Some(&report.from)),
            }
        }
    }

    /// A file or a project that was not checked, or not in full.
    fn add_whole(&mut self, diagnostic: Diagnostic, from: Option<&'c ReleaseId>) {
        let list = if diagnostic.level == Level::Error { &mut self.unchecked } else { &mut self.unread };
        let (about, advice) = (About::of(&diagnostic, from), diagnostic.advice());
        list.push(Listed { about, item: NotChecked::Whole { why: diagnostic.kind }, advice });
    }

    fn add_stack(&mut self, report: &'c Report) {
        self.releases.extend(&report.from);
        self.checked += report.checked;
        self.skipped += report.skipped;
        let about = |Affected { resource, from, .. }: &'c Affected| About::Resource {
            urn: &resource.urn,
            name: resource.name(),
            token: &resource.type_token,
            from,
        };
        let list = |select: fn(&'c Affected) -> &'c [Finding]| {
            report.affected.iter().flat_map(move |affected| {
                select(affected).iter().map(move |item| Listed { about: about(affected), item, advice: advice(item) })
            })
        };
        let by_risk =
            list(|affected| &affected.findings).sorted_by_key(|listed| (listed.item.risk.is_none(), listed.item.risk));
        self.findings.extend(by_risk.chain(list(|affected| &affected.gone_outputs)));
        for affected in &report.affected {
            let listed = |part| Listed { about: about(affected), item: NotChecked::Part(part), advice: String::new() };
            self.unchecked.extend(affected.unchecked.iter().map(listed));
        }
    }

    fn with_releases_in_order(self) -> Self {
        let releases = self.releases.iter().copied().sorted().dedup().collect_vec();
        Self { from: releases.first().copied(), releases, ..self }
    }
}

fn advice(finding: &Finding) -> String {
    let quote = |Span { content, roles }| if roles == style::VALUE { format!("`{content}`").into() } else { content };
    let sentences = finding.advice.iter().map(|advice| wording::advice(advice, None));
    sentences.map(|sentence| sentence.words.into_iter().chain(sentence.code).map(quote).join("")).join("; ")
}

impl Serialize for Checkup<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = Document { to: self.to.as_ref(), ..Document::default() };
        self.programs.iter().for_each(|checked| document.add_program(checked));
        self.unread.iter().for_each(|unread| document.add_whole(diagnostic::of_unread(unread), None));
        document.unchecked.extend(self.refused.iter().map(|refused| Listed {
            about: About::Project { file: &refused.folder, message: &refused.message },
            item: NotChecked::Whole { why: "refused".to_owned() },
            advice: String::new(),
        }));
        self.stacks.iter().for_each(|stack| document.add_stack(&stack.report));
        document.with_releases_in_order().serialize(serializer)
    }
}

/// As a check of this stack alone.
impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = Document { to: Some(&self.to), ..Document::default() };
        document.add_stack(self);
        document.with_releases_in_order().serialize(serializer)
    }
}
