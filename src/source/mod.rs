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

/// The files of one project.
pub struct Parsed<'t> {
    language: Language,
    files: &'t [SourceFile],
    units: Vec<Unit<'t>>,
    outlines: Vec<Outline>,
    pub unparsed: Vec<Unparsed>,
}

/// Making, using and dropping a [`Parsed`] all belong in here.
pub fn on_deep_stacks<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    DEEP_STACKS.install(work)
}

impl<'t> Parsed<'t> {
    pub fn new(language: Language, files: &'t [SourceFile]) -> Self {
        let parse = |(id, file)| match lower::lower(language, FileId(id), file) {
            Ok(Lowered { unit, outline, syntax_error }) => (unit, Some(outline), syntax_error),
            Err(unparsed) => (Unit::default(), None, Some(unparsed)),
        };
        let parsed: Vec<_> = files.par_iter().with_max_len(1).enumerate().map(parse).collect();
        let (units, outlines, unparsed): (_, Vec<_>, Vec<_>) = parsed.into_iter().multiunzip();
        let (outlines, unparsed) = (outlines.into_iter().flatten().collect(), unparsed.into_iter().flatten().collect());
        Self { language, files, units, outlines, unparsed }
    }

    fn imports(&self) -> impl Iterator<Item = &syntax::Import<'t>> {
        self.units.iter().flat_map(|unit| &unit.imports)
    }

    pub fn sdk_imports(&self) -> impl Iterator<Item = SdkPath> {
        self.imports().filter_map(|import| SdkPath::of_import(self.language, import))
    }

    pub fn uses(&self, declaring: Declaring) -> Uses {
        let uses = evaluate::run(self.language, self.files, &self.units, declaring);
        let opens_everywhere = self.imports().any(|import| import.is_global);
        let unparsed = self.unparsed.iter().map(|&unparsed| {
            let file = unparsed.at.file;
            let has_uses = || uses.references.iter().any(|reference| reference.at.file == file);
            Unparsed {
                may_use_sdk: opens_everywhere || mentions_sdk(&self.files[file.0].text) || has_uses(),
                ..unparsed
            }
        });
        Uses { unparsed: unparsed.collect(), outlines: self.outlines.clone(), ..uses }
    }
}
