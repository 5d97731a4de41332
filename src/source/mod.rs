//! Reads a program without running it, and lists its [`Uses`] of the SDK.
//!
//! A module of `lower` parses each file and turns its tree into one small [`syntax`], and
//! `evaluate` follows the values through that.

mod evaluate;
mod file;
mod lower;
mod modules;
mod path;
mod syntax;
mod tree;
mod uses;

use std::sync::LazyLock;

use itertools::Itertools;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use file::{FileId, Location, Position, SourceFile};
pub use path::mentions_sdk;
pub use uses::*;

use crate::sdk::Language;
use lower::Lowered;
use syntax::Unit;

/// How deep a file's syntax tree may be. Real programs reach about 100, and each call of a chain adds two.
pub const MAX_NESTING: usize = 1000;

/// Lowering and evaluation recurse as deep as a file nests, for which a usual stack is too small.
static DEEP_STACKS: LazyLock<ThreadPool> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(64 << 20).build().expect("threads can be started"));

/// Tells what a bare name means where a file has opened modules of the SDK, as C#'s `using` does: the
/// position of the one that declares the name, if any does.
pub type Declaring<'d> = &'d (dyn Fn(&[&SdkPath], &str) -> Option<usize> + Sync);

/// `files` are those of one project.
pub fn read(language: Language, files: &[SourceFile], declaring: Declaring) -> Uses {
    DEEP_STACKS.install(|| {
        let parsed = files.par_iter().with_max_len(1).enumerate().map(|(id, file)| parse(language, FileId(id), file));
        let (units, outlines, troubles): (Vec<_>, Vec<_>, Vec<_>) = parsed.collect::<Vec<_>>().into_iter().multiunzip();
        let mut uses = evaluate::run(language, files, &units, declaring);
        let opens_everywhere = units.iter().flat_map(|unit| &unit.imports).any(|import| import.is_global);
        let unparsed = troubles.into_iter().flatten().map(|unparsed: Unparsed| {
            let file = unparsed.at.file;
            let has_uses = || uses.references.iter().any(|reference| reference.at.file == file);
            Unparsed { may_use_sdk: opens_everywhere || mentions_sdk(&files[file.0].text) || has_uses(), ..unparsed }
        });
        uses.unparsed = unparsed.collect();
        uses.outlines = outlines.into_iter().flatten().collect();
        uses
    })
}

fn parse(language: Language, id: FileId, file: &SourceFile) -> (Unit<'_>, Option<Outline>, Option<Unparsed>) {
    match lower::lower(language, id, file) {
        Ok(Lowered { unit, outline, syntax_error }) => (unit, Some(outline), syntax_error),
        Err(unparsed) => (Unit::default(), None, Some(unparsed)),
    }
}
