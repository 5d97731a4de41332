//! How does this program read after its fixes, and what is then left to do?

use anyhow::Result;

use super::{CheckedProgram, Program};
use crate::check::fix::{self, Choice, Fixed};
use crate::check::program::{Correction, Fix, SourceFinding, Subject};
use crate::query::Query;

/// A program after its fixes, with what is left for a person at its new places.
pub struct Left {
    pub checked: CheckedProgram,
    /// How many of its errors only a check from the old release can see, such as a replacement.
    pub of_the_upgrade: usize,
}

impl Query<'_> {
    pub fn fix_program(self, CheckedProgram { program, report, .. }: &CheckedProgram, choice: Choice) -> Result<Fixed> {
        let release = self.store.get(report.to.as_ref().unwrap_or(&report.from))?;
        Ok(fix::apply(report, &program.files, &program.asked, release, choice))
    }

    /// The fixed program is checked against the release that it now has to fit. That cannot show what
    /// the upgrade replaces, so the findings that were not fixed are carried over too.
    pub fn left_after(self, before: CheckedProgram, fixed: &Fixed) -> Result<Left> {
        let CheckedProgram { program, start, report: old } = before;
        let release = self.store.get(old.to.as_ref().unwrap_or(&old.from))?;
        let mut checked = self.check_program(Program { files: fixed.files.clone(), ..program }, Some(release), None)?;
        checked.start = start;
        if old.to.is_none() {
            return Ok(Left { checked, of_the_upgrade: 0 });
        }
        let shifted = |subject: Subject| Subject {
            at: fixed.shifted(subject.at),
            used_at: subject.used_at.map(|at| fixed.shifted(at)),
            ..subject
        };
        let carried = old.findings.into_iter().enumerate().filter_map(|(position, found)| {
            let is_fixed = fixed.findings.binary_search(&position).is_ok();
            // The corrections are about the old text, so only the fix's safety is kept.
            let fix =
                found.fix.as_ref().filter(|_| !is_fixed).map(|fix| Fix { safety: fix.safety, corrections: Vec::new() });
            (!is_fixed || keeps_its_risk(&found)).then(|| SourceFinding {
                subject: shifted(found.subject),
                fix,
                ..found
            })
        });
        let carried: Vec<_> = carried.collect();
        let report = &mut checked.report;
        let is_same = |a: &SourceFinding, b: &SourceFinding| {
            let (here, there) = (a.subject.at, b.subject.at);
            let is_about_same = a.finding.change.path == b.finding.change.path
                || a.finding.change.side.is_none() == b.finding.change.side.is_none();
            a.finding.fails() >= b.finding.fails() && is_about_same && (here.contains(there) || there.contains(here))
        };
        let is_seen_later =
            |old: &SourceFinding| old.finding.risk.is_none() && report.findings.iter().any(|new| is_same(new, old));
        let hidden = carried.iter().filter(|old| old.finding.fails() && !is_seen_later(old)).count();
        let of_the_upgrade = hidden + old.unchecked.len();
        report.findings.retain(|new| !carried.iter().any(|old| is_same(old, new)));
        report.findings.extend(carried);
        report.findings.sort_by_key(|found| found.subject.at);
        report.unchecked = old.unchecked.into_iter().map(|(subject, what)| (shifted(subject), what)).collect();
        (report.from, report.to, report.silenced) = (old.from, old.to, old.silenced);
        Ok(Left { checked, of_the_upgrade })
    }
}

/// An alias prevents a replacement. Dropping an input that forces one does not.
pub fn keeps_its_risk(found: &SourceFinding) -> bool {
    let mut corrections = found.fix.iter().flat_map(|fix| &fix.corrections);
    found.finding.risk.is_some() && !corrections.any(|correction| matches!(correction, Correction::AddAlias(..)))
}
