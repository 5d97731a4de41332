//! The machine around azx: the user's project and stacks, their editor and Bicep compiler, downloads and the clipboard.

pub mod bicep;
pub mod clipboard;
pub mod editor;
pub mod fetch;
pub mod import_file;
pub mod project;
pub mod rewrite;
pub mod sources;
pub mod stack;

use std::path::Path;

use crate::store;

/// A file's text, from UTF-8 or from what its byte order mark says. Carriage returns alone become line
/// feeds, since every parser would take such a file for one line.
fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}

/// As [`store::variable`], as text.
fn variable(name: &str) -> Option<String> {
    Some(store::variable(name)?.to_string_lossy().into_owned())
}

/// The nearest folder, this one or one above it, that is the top of a git repository.
fn repository_top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}
