//! Turns the corrections of a check into edits of the source.
//!
//! Whether a correction can be written depends on the others: a variable that holds a module can be
//! pointed elsewhere only if all of its uses move. So a [`Draft`] is made of all the chosen fixes, and
//! made again without those that it declined, until it declines none.

mod alias;
mod draft;
mod entries;
mod imports;
mod literals;
mod page;
mod references;
mod statements;

use foldhash::HashSet;
use itertools::Itertools;

use super::program::{Correction, ProgramReport, Safety, SourceFinding};
use crate::source::{self, FileId, Location, SourceFile};
use crate::store::Release;
use draft::Draft;

/// Puts `text` in the place of what is `at`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub at: Location,
    pub text: String,
}

/// Which of a report's fixes to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// With the edits that no finding stands for, such as Go's major version in each import.
    UpTo(Safety),
    /// That of the finding at this position. Only the files that it touches are edited.
    One(usize),
}

/// A program after some of its fixes.
#[derive(Debug)]
pub struct Fixed {
    /// In order, and none overlaps another.
    pub edits: Vec<Edit>,
    /// The positions of the findings that the edits fix, in order.
    pub findings: Vec<usize>,
    /// All of the program's files, as they now read.
    pub files: Vec<SourceFile>,
}

/// Takes its fix from each finding that has one which cannot be written where the finding is.
pub fn keep_writable(report: &mut ProgramReport, files: &[SourceFile]) {
    let mut writable = chosen(report, Choice::UpTo(Safety::Unsafe));
    if writable.is_empty() {
        return;
    }
    settle(report, files, None, &mut writable);
    // A safe fix that can only be written together with an unsafe one is unsafe itself.
    let mut safe = chosen(report, Choice::UpTo(Safety::Safe));
    safe.retain(|position| writable.binary_search(position).is_ok());
    if safe.len() < writable.len() {
        settle(report, files, None, &mut safe);
    }
    for (position, found) in report.findings.iter_mut().enumerate() {
        found.fix.take_if(|_| writable.binary_search(&position).is_err());
        if let Some(fix) = found.fix.as_mut().filter(|_| safe.binary_search(&position).is_err()) {
            fix.safety = Safety::Unsafe;
        }
    }
}

/// Makes the chosen fixes. `release` is the one that the program has to fit. A file that would no
/// longer parse stays as it is, and so do the findings in it. A file that is not `asked` for gets only
/// the edits that some finding needs.
pub fn apply(report: &ProgramReport, files: &[SourceFile], asked: &[bool], release: &Release, choice: Choice) -> Fixed {
    let mut findings = chosen(report, choice);
    let mut spoiled = HashSet::default();
    loop {
        let mut edits = settle(report, files, Some(release), &mut findings);
        let touches = |position: usize, file| files_of(report, &report.findings[position]).contains(&file);
        let touched: HashSet<_> = findings.iter().flat_map(|&at| files_of(report, &report.findings[at])).collect();
        let is_wanted = |file: FileId| touched.contains(&file) || (asked[file.0] && matches!(choice, Choice::UpTo(_)));
        edits.retain(|edit| !spoiled.contains(&edit.at.file) && is_wanted(edit.at.file));
        let edited = files.iter().enumerate().map(|(id, file)| edited(file, FileId(id), &edits)).collect_vec();
        let broken = if edits.is_empty() { Vec::new() } else { newly_unparsed(report, &edited) };
        if broken.iter().all(|file| spoiled.contains(file)) {
            return Fixed { edits, findings, files: edited };
        }
        findings.retain(|&position| !broken.iter().any(|&file| touches(position, file)));
        spoiled.extend(broken);
    }
}

fn chosen(report: &ProgramReport, choice: Choice) -> Vec<usize> {
    let is_chosen = |&position: &usize| {
        report.findings[position].fix.as_ref().is_some_and(|fix| match choice {
            Choice::UpTo(most) => fix.safety <= most,
            Choice::One(only) => position == only,
        })
    };
    (0..report.findings.len()).filter(is_chosen).collect()
}

fn corrections(found: &SourceFinding) -> &[Correction] {
    found.fix.as_ref().map_or(&[], |fix| &fix.corrections)
}

/// Narrows `findings` to those whose fixes can be written together, and gives their edits.
fn settle(
    report: &ProgramReport,
    files: &[SourceFile],
    release: Option<&Release>,
    findings: &mut Vec<usize>,
) -> Vec<Edit> {
    loop {
        let found = findings.iter().map(|&position| &report.findings[position]).collect_vec();
        let mut draft = Draft::new(report, files, found.iter().copied().flat_map(corrections));
        entries::write(&mut draft, &found);
        literals::write(&mut draft);
        references::write(&mut draft, release);
        alias::write(&mut draft);
        if draft.declined.is_empty() {
            return draft.finish();
        }
        let is_declined = |correction| draft.declined.contains(correction);
        findings.retain(|&position| !corrections(&report.findings[position]).iter().any(is_declined));
    }
}

/// The files that a finding's fix may edit.
fn files_of(report: &ProgramReport, found: &SourceFinding) -> Vec<FileId> {
    let uses = &report.uses;
    let of_correction = |correction: &Correction| match *correction {
        Correction::Reference(id, _) => {
            references::words(&uses[id].path).map(|word| word.at.file).chain([uses[id].at.file]).collect()
        }
        Correction::Literal(id, _) => vec![uses[id].at.file],
        Correction::UnusedImport(id, _) => vec![uses[id].statement.file],
        Correction::Respell(at, _) | Correction::RemoveEntry(at) => vec![at.file],
        Correction::AddAlias(call, _) => vec![uses.calls[call].at.file],
    };
    corrections(found).iter().flat_map(of_correction).collect()
}

fn newly_unparsed(report: &ProgramReport, edited: &[SourceFile]) -> Vec<FileId> {
    let unparsed = source::on_deep_stacks(|| source::Parsed::new(report.uses.language, edited).unparsed);
    let is_new = |file: &FileId| report.uses.has_parsed(*file);
    unparsed.iter().map(|unparsed| unparsed.at.file).filter(is_new).collect()
}

fn edited(file: &SourceFile, id: FileId, edits: &[Edit]) -> SourceFile {
    SourceFile::new(file.path.clone(), spliced(&file.text, 0, edits_in(edits, id)))
}

fn edits_in(edits: &[Edit], file: FileId) -> &[Edit] {
    let start = edits.partition_point(|edit| edit.at.file < file);
    &edits[start..edits.partition_point(|edit| edit.at.file <= file)]
}

/// `text`, which starts at `offset` in its file, after edits that are in order and inside it.
fn spliced<'e>(text: &str, offset: usize, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for edit in edits {
        result += &text[done..edit.at.start - offset];
        result += &edit.text;
        done = edit.at.end - offset;
    }
    result + &text[done..]
}

impl Fixed {
    /// Where something of the old text now is. It grows or shrinks with the edits inside it.
    pub fn shifted(&self, at: Location) -> Location {
        let edits = edits_in(&self.edits, at.file);
        let shift = |offset: usize, passed: usize| {
            let inside = edits.get(passed).map_or(0, |edit| offset.saturating_sub(edit.at.start));
            let added: usize = edits[..passed].iter().map(|edit| edit.text.len()).sum();
            let removed: usize = edits[..passed].iter().map(|edit| edit.at.range().len()).sum();
            offset + added - removed - inside
        };
        let start = shift(at.start, edits.partition_point(|edit| edit.at.end <= at.start));
        let end = shift(at.end, edits.partition_point(|edit| edit.at.end <= at.end && edit.at.start < at.end));
        Location { start, end: end.max(start), ..at }
    }
}
