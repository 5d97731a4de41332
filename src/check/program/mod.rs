//! What is wrong in a program's source at its own release, or after an upgrade.

mod report;

use anyhow::Result;

pub use report::{Correction, Coverage, Fix, ProgramReport, Safety, SourceFinding, Subject, Target};

use crate::sdk::Language;
use crate::source::SourceFile;
use crate::store::{Release, Store};

/// `files` are those of one project, which uses the release `from`.
pub fn run(
    store: &Store,
    language: Language,
    files: &[SourceFile],
    from: &Release,
    to: Option<&Release>,
) -> Result<ProgramReport> {
    let _ = (store, language, files, from, to);
    unimplemented!()
}
