//! The verdict on source, and how much of it was understood.

use itertools::Itertools;

use super::diagnostic::fix_flags;
use crate::check::program::Safety;
use crate::query::check::{CheckedProgram, Checkup, Start};
use crate::render::layout::{count, thousands};
use crate::schema::PACKAGE;
use crate::sdk::case::capitalized;

/// `infra (Python), 2.92.3 → 3.29.0`
pub fn title(checked: &CheckedProgram) -> String {
    match (checked.program.folder.as_str(), checked.program.language.title()) {
        (".", language) => format!("{language}, {}", releases(checked)),
        (folder, language) => format!("{folder} ({language}), {}", releases(checked)),
    }
}

pub fn releases(CheckedProgram { report, .. }: &CheckedProgram) -> String {
    report.to.as_ref().map_or_else(|| format!("at {}", report.from), |to| format!("{} → {to}", report.from))
}

/// `3 errors and 1 warning; 1 finding may replace a resource.`
pub fn verdict(checked @ CheckedProgram { report, .. }: &CheckedProgram) -> String {
    let failing = report.findings.iter().filter(|found| found.finding.fails()).count();
    let failing_files = report.uses.unparsed.iter().filter(|unparsed| unparsed.may_use_sdk).count();
    let errors = failing + failing_files + report.unchecked.len() + usize::from(checked.start.is_unreliable());
    let warnings = report.findings.len() - failing + report.uses.unparsed.len() - failing_files;
    let totals = [(errors, "error"), (warnings, "warning")];
    let totals =
        totals.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)).join(" and ");
    let risks = report.findings.iter().filter(|found| found.finding.risk.is_some()).count();
    match risks {
        0 if totals.is_empty() => "No findings.".to_owned(),
        0 => format!("{totals}."),
        _ => format!("{totals}; {} may replace or delete a resource.", count(risks, "finding")),
    }
}

/// What follows the verdict, a sentence each, but for what a fix can mend.
pub fn remarks(checked @ CheckedProgram { program, report, .. }: &CheckedProgram) -> Vec<String> {
    let coverage = report.coverage;
    let scope = if program.asked.contains(&false) { "the whole project's " } else { "" };
    let mut remarks = vec![format!(
        "Understood {} of {} and {} of {}, in {scope}{}.",
        thousands(coverage.calls_understood),
        count(coverage.calls, "call"),
        thousands(coverage.inputs_understood),
        count(coverage.inputs, "input"),
        count(coverage.files, "file"),
    )];
    let unparsed =
        report.uses.unparsed.iter().map(|unparsed| program.shown_path(unparsed.at.file)).unique().collect_vec();
    remarks.extend((!unparsed.is_empty()).then(|| format!("Not read in full: {}.", unparsed.join(", "))));
    remarks.extend((report.silenced > 0).then(|| format!("Comments silence {}.", count(report.silenced, "finding"))));
    // An unreliable start has a diagnostic of its own.
    let stand_in = stand_in(checked).filter(|_| !checked.start.is_unreliable());
    remarks.extend(stand_in.map(|words| capitalized(&words) + "."));
    remarks
}

/// Why the check starts from a release that the project does not name.
pub fn stand_in(CheckedProgram { program, start, report }: &CheckedProgram) -> Option<String> {
    let from = &report.from;
    let uses = program.requirement.as_ref().map_or("the project names no release".to_owned(), |requirement| {
        format!("the project uses {requirement} ({})", program.evidence)
    });
    Some(match start {
        Start::Named | Start::Own => return None,
        Start::NewestInRange => format!("{uses}, so {from} stands in, the newest such one held"),
        Start::Nearest => format!("{uses}, which is not held, so {from} stands in, the nearest that is"),
        Start::OtherMajor => format!("{uses}, and no release of that major version is held, so {from} stands in"),
        Start::Newest => format!("{uses}, so {from} stands in, the newest held"),
        Start::ByNames => format!("{uses}, so {from} stands in, the last release with names that the program uses"),
        Start::Unknown => {
            format!("{uses}, so what the upgrade changes or replaces is unknown; it is only checked against {from}")
        }
    })
}

/// The numbers of findings with a safe fix, and with an unsafe one.
pub fn fix_counts<'c>(programs: impl IntoIterator<Item = &'c CheckedProgram>) -> [usize; 2] {
    let findings = programs.into_iter().flat_map(|checked| &checked.report.findings);
    let safeties = findings.filter_map(|found| Some(found.fix.as_ref()?.safety)).counts();
    [Safety::Safe, Safety::Unsafe].map(|safety| safeties.get(&safety).copied().unwrap_or(0))
}

/// `--fix mends 3 findings, and --fix --unsafe-fixes 1 more.`
pub fn fixable(checkup: &Checkup) -> Option<String> {
    let [safely, unsafely] = [Safety::Safe, Safety::Unsafe].map(fix_flags);
    Some(match fix_counts(&checkup.programs) {
        [0, 0] => return None,
        [safe, 0] => format!("{safely} mends {}.", count(safe, "finding")),
        [0, others] => format!("{unsafely} mends {}.", count(others, "finding")),
        [safe, others] => {
            format!("{safely} mends {}, and {unsafely} {} more.", count(safe, "finding"), thousands(others))
        }
    })
}

/// The verdict on it all, unless that of the one program or stack says as much.
pub fn overall(checkup: &Checkup) -> Option<String> {
    let Checkup { programs, refused, unread, stacks, .. } = checkup;
    let unread = unread.iter().filter(|unread| unread.may_use_sdk).count();
    if programs.len() + stacks.len() == 1 && refused.is_empty() && unread == 0 {
        return None;
    }
    let failing_programs = programs.iter().filter(|checked| checked.fails()).count();
    let failing_stacks = stacks.iter().filter(|stack| stack.report.fails()).count();
    let all = [(failing_programs, programs.len(), "program"), (failing_stacks, stacks.len(), "stack")];
    let all = all.into_iter().filter(|&(_, total, _)| total > 0);
    if !checkup.fails() {
        let checked = all.map(|(_, total, noun)| count(total, noun)).join(" and ");
        return Some(if checked.is_empty() { nothing_found() } else { format!("The check passes, for {checked}.") });
    }
    let errors =
        all.map(|(failing, total, noun)| format!("{} of {}", thousands(failing), count(total, noun))).join(" and ");
    let left_out = [(refused.len(), "project"), (unread, "path")].into_iter().filter(|(number, _)| *number > 0);
    let left_out = left_out.map(|(number, noun)| count(number, noun)).join(" and ");
    let errors = (!errors.is_empty()).then(|| format!("errors in {errors}"));
    let left_out = (!left_out.is_empty()).then(|| format!("{left_out} could not be checked"));
    Some(format!("The check fails: {}.", errors.into_iter().chain(left_out).join("; ")))
}

pub fn nothing_found() -> String {
    format!("No source here uses {PACKAGE}. Ignored files, installed packages and build output are not read.")
}
