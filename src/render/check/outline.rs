//! The verdict and the order of a report, which text and Markdown share.

use foldhash::HashMap;
use itertools::Itertools;

use super::wording::{self, Item, WayToFetch};
use crate::check::{Affected, Finding, Report, Risk, Severity};
use crate::render::layout::{count, thousands};
use crate::render::{Roles, style};
use crate::schema::PACKAGE;

/// Resources of one type about which there is the same to say.
pub struct Group<'r> {
    pub names: Vec<&'r str>,
    pub type_name: &'r str,
    pub items: Vec<Item>,
    /// For each item, its `kind` or its `why` in JSON.
    pub kinds: Vec<String>,
    /// The first of them.
    pub affected: &'r Affected<'r>,
}

/// Whether the outputs that are gone are listed, or only counted. Few programs read any of them.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Outputs {
    #[default]
    Counted,
    Listed,
}

/// `31 outputs of 8 resources are gone, …`, unless they are listed or there are none.
pub fn counted_outputs(report: &Report, outputs: Outputs) -> Option<String> {
    let losses = report.affected.iter().filter(|affected| !affected.gone_outputs.is_empty());
    let total = report.gone_output_count();
    (total > 0 && outputs == Outputs::Counted).then(|| {
        let (verb, pronoun) = if total == 1 { ("is", "it") } else { ("are", "them") };
        let resources = count(losses.count(), "resource");
        format!("{} of {resources} {verb} gone, in case the program reads {pronoun}", count(total, "output"))
    })
}

pub fn title(report: &Report) -> String {
    format!("{} → {}", report.from.iter().join(", "), report.to)
}

fn skipped(report: &Report) -> Option<String> {
    (report.skipped > 0).then(|| format!("{} of other providers skipped", count(report.skipped, "resource")))
}

/// The whole report, for a stack that needs nothing.
pub fn all_clear(report: &Report) -> Option<String> {
    let aside = skipped(report).map_or(String::new(), |skipped| format!(" ({skipped})"));
    let resources = count(report.checked, &format!("{PACKAGE} resource"));
    report.affected.is_empty().then(|| match report.checked {
        0 => format!("This stack has no {PACKAGE} resources{aside}."),
        _ => format!(
            "Going from {} to {} changes nothing for this stack's {resources}{aside}.",
            report.from.iter().join(" and "),
            report.to
        ),
    })
}

pub fn verdict(report: &Report) -> String {
    let resources_where = |test: &dyn Fn(&Affected) -> bool| report.affected.iter().filter(|one| test(one)).count();
    let at_risk = |risk| resources_where(&|affected| affected.severity() == Severity::AtRisk(risk));
    let unchecked = resources_where(&|affected| !affected.unchecked.is_empty());
    let breaking = report.findings().filter(|finding| finding.change.breaking).count();
    let broken = resources_where(&|affected| affected.findings.iter().any(|finding| finding.change.breaking));
    let all = count(report.checked, "resource");
    let mut parts = Vec::new();
    for (number, what) in [
        (at_risk(Risk::Replace), "will be replaced or deleted"),
        (at_risk(Risk::MayReplace), "may be replaced"),
        (unchecked, "could not be checked in full"),
    ] {
        let of_all = if parts.is_empty() { format!(" of {all}") } else { String::new() };
        parts.extend((number > 0).then(|| format!("{}{of_all} {what}", thousands(number))));
    }
    if breaking > 0 {
        parts.push(format!("{} in {} of {all}", count(breaking, "breaking finding"), thousands(broken)));
    } else if parts.is_empty() {
        parts.push(format!("No breaking findings in {all}"));
    }
    parts.into_iter().chain(skipped(report)).join("; ") + "."
}

/// The title, its roles and the groups of each section that is not empty. A resource's findings
/// stay together, under the worst of them.
pub fn sections<'r>(
    report: &'r Report,
    outputs: Outputs,
    way_to_fetch: WayToFetch,
) -> impl Iterator<Item = (&'static str, Roles, Vec<Group<'r>>)> {
    let word = |finding: &Finding, affected: &Affected| {
        (wording::finding(finding, affected, report.language), finding.change.kind.to_string())
    };
    let of = |severity| {
        group(report, |affected| if affected.severity() == severity { &affected.findings } else { &[] }, word)
    };
    let gone_outputs =
        group(report, |affected| if outputs == Outputs::Listed { &affected.gone_outputs } else { &[] }, word);
    let sections = [
        ("Will be replaced or deleted", style::BREAKING, of(Severity::AtRisk(Risk::Replace))),
        ("May be replaced", style::BREAKING, of(Severity::AtRisk(Risk::MayReplace))),
        ("Breaking", style::BREAKING, of(Severity::Breaking)),
        (
            "Not checked",
            style::BREAKING,
            group(
                report,
                |affected| &affected.unchecked,
                |unchecked, affected| {
                    (wording::unchecked(unchecked, affected, way_to_fetch), unchecked.why.to_string())
                },
            ),
        ),
        ("Worth a look", style::HEADING, of(Severity::Note)),
        ("Outputs that are gone, in case the program reads them", style::HEADING, gone_outputs),
    ];
    sections.into_iter().filter(|(.., groups)| !groups.is_empty())
}

fn group<'r, T: Eq + std::hash::Hash + 'r>(
    report: &'r Report,
    select: impl Fn(&'r Affected) -> &'r [T],
    word: impl Fn(&T, &Affected) -> (Item, String),
) -> Vec<Group<'r>> {
    let mut groups = Vec::new();
    let mut positions = HashMap::default();
    for affected in report.affected.iter().filter(|affected| !select(affected).is_empty()) {
        let token = &affected.resource.type_token;
        let position = *positions.entry((token, affected.resource.release, select(affected))).or_insert_with(|| {
            let type_name = token.strip_prefix(PACKAGE).and_then(|rest| rest.strip_prefix(':')).unwrap_or(token);
            let (items, kinds) = select(affected).iter().map(|item| word(item, affected)).unzip();
            groups.push(Group { names: Vec::new(), type_name, items, kinds, affected });
            groups.len() - 1
        });
        groups[position].names.push(affected.resource.name());
    }
    groups
}
