//! Reads a program without running it, and lists its [`Uses`] of the SDK.
//!
//! tree-sitter parses each file, a module of `lower` turns the tree into one small [`syntax`], and
//! `evaluate` follows the values through that.

mod file;
mod lower;
mod syntax;
mod tree;
mod uses;

pub use file::{FileId, Location, Position, SourceFile};
pub use uses::*;

use crate::sdk::Language;

/// How deep a file's syntax tree may be. Real programs reach about 100, and each call of a chain adds two.
pub const MAX_NESTING: usize = 1000;

/// Tells what a bare name means where a file has opened modules of the SDK, as C#'s `using` does: the
/// position of the one that declares the name, if any does.
pub type Declaring<'d> = &'d (dyn Fn(&[&SdkPath], &str) -> Option<usize> + Sync);

/// `files` are those of one project.
pub fn read(language: Language, files: &[SourceFile], declaring: Declaring) -> Uses {
    let _ = (language, files, declaring);
    unimplemented!()
}
