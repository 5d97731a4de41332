//! Turns the corrections of a check into edits of the source.

use super::program::{ProgramReport, Safety};
use crate::source::{Location, SourceFile};

/// Puts `text` in the place of what is `at`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub at: Location,
    pub text: String,
}

/// Takes its fix from each finding that has one which cannot be written where the finding is.
pub fn keep_writable(report: &mut ProgramReport, files: &[SourceFile]) {
    let _ = (report, files);
    unimplemented!()
}

/// The edits for every fix up to `most`, with those that no finding stands for, such as Go's major
/// version in each import. They are in order, and none overlaps another.
pub fn edits(report: &ProgramReport, files: &[SourceFile], most: Safety) -> Vec<Edit> {
    let _ = (report, files, most);
    unimplemented!()
}
