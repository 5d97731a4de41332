//! How does this program read after its fixes, and what is then left to do?

use anyhow::Result;

use super::{CheckedProgram, Program};
use crate::check::fix::{self, Choice, Fixed};
use crate::check::program::{Correction, Fix, ProgramReport, SourceFinding, Subject};
use crate::query::Query;

/// A program after its fixes, with what is left for a person at its new places.
pub struct Left {
    pub checked: CheckedProgram,
    /// How many of its findings only a check from the old release can see, such as a replacement, or can fix.
    pub of_the_upgrade: usize,
    /// How many of its errors not even that can see, since an edit has taken away the input or the API version at fault.
    pub lost: usize,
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
            return Ok(Left { checked, of_the_upgrade: 0, lost: 0 });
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
        let again =
            self.check_program(checked.program.clone(), Some(self.store.get(&old.from)?), Some(release))?.report;
        let report = &mut checked.report;
        let (repeated, unrepeated): (Vec<_>, Vec<_>) = carried.iter().partition(|old| is_among(&again, old));
        let lost = unrepeated.iter().filter(|old| old.finding.fails()).count();
        let needs_old_release =
            |old: &&&SourceFinding| old.fix.is_some() || (old.finding.fails() && !is_among(report, old));
        let of_the_upgrade = repeated.iter().filter(needs_old_release).count() + again.unchecked.len();
        report.findings.retain(|new| !carried.iter().any(|old| is_same(old, new)));
        report.findings.extend(carried);
        report.findings.sort_by_key(|found| found.subject.at);
        report.unchecked = old.unchecked.into_iter().map(|(subject, what)| (shifted(subject), what)).collect();
        (report.from, report.to, report.silenced) = (old.from, old.to, old.silenced);
        Ok(Left { checked, of_the_upgrade, lost })
    }
}

/// Whether `a` says at least what `b` does. Two checks may name one fault in different ways.
fn is_same(a: &SourceFinding, b: &SourceFinding) -> bool {
    let (here, there) = (a.subject.at, b.subject.at);
    let (one, other) = (&a.finding, &b.finding);
    let is_about_names = one.change.side.is_none() || other.change.side.is_none();
    let is_alike = one.change.path == other.change.path || (is_about_names && other.risk.is_none());
    is_alike && one.fails() >= other.fails() && (here.contains(there) || there.contains(here))
}

fn is_among(report: &ProgramReport, old: &SourceFinding) -> bool {
    report.findings.iter().any(|new| is_same(new, old) && new.finding.risk.is_some() >= old.finding.risk.is_some())
}

/// An alias prevents a replacement. Dropping an input that forces one does not.
pub fn keeps_its_risk(found: &SourceFinding) -> bool {
    let mut corrections = found.fix.iter().flat_map(|fix| &fix.corrections);
    found.finding.risk.is_some() && !corrections.any(|correction| matches!(correction, Correction::AddAlias(..)))
}
