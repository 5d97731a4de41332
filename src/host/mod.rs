//! The machine around azx: the user's project and stacks, their editor and Bicep compiler, downloads and the clipboard.

pub mod bicep;
pub mod clipboard;
pub mod editor;
pub mod fetch;
pub mod project;
pub mod rewrite;
pub mod sources;
pub mod stack;

/// A file's text, from UTF-8 or from what its byte order mark says. Carriage returns alone become line
/// feeds, since every parser would take such a file for one line.
fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") }
}

/// An environment variable, unless it is empty.
fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
}
