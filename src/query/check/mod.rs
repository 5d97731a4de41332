//! What is wrong in this program, and what does an upgrade do to it or to this stack?

mod fix;
mod program;
mod stack;

pub use fix::keeps_its_risk;
pub use program::{CheckedProgram, Program, Start, Unread, UnreadCause};
pub use stack::UnknownStackRelease;

pub use crate::check::fix::{Choice, Fixed};
pub use crate::check::program::Safety;
pub use crate::check::{Report, Stack};
use crate::schema::{ReleaseId, Requirement};
pub use crate::source::{FileId, SourceFile};

/// Everything that one check looked at, with one verdict. It serializes as the JSON of a check.
#[derive(Default)]
pub struct Checkup<'s> {
    /// `None` if each program is checked against its own release.
    pub to: Option<ReleaseId>,
    pub programs: Vec<CheckedProgram>,
    pub refused: Vec<Refused>,
    pub unread: Vec<Unread>,
    pub stacks: Vec<CheckedStack<'s>>,
}

/// A stack's report, with the file that it is about.
pub struct CheckedStack<'s> {
    /// Relative to the working folder. `None` for standard input.
    pub file: Option<String>,
    pub report: Report<'s>,
}

/// A project that could not be checked at all.
pub struct Refused {
    /// Relative to the working folder.
    pub folder: String,
    /// The cause and the next step, in the front end's words.
    pub message: String,
}

/// An older release would give wrong answers for one whose changes nobody here knows.
#[derive(Clone, Debug, thiserror::Error)]
#[error("it uses {requirement} ({evidence}), which is newer than any release held")]
pub struct NewerThanHeld {
    pub requirement: Requirement,
    pub evidence: String,
}

impl Checkup<'_> {
    /// The verdict of a gate: whether anything breaks, is at risk, or may hide either.
    pub fn fails(&self) -> bool {
        self.programs.iter().any(CheckedProgram::fails)
            || self.stacks.iter().any(|stack| stack.report.fails())
            || self.unread.iter().any(|unread| unread.may_use_sdk)
            || !self.refused.is_empty()
    }
}
