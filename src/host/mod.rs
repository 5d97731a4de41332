//! The machine around azx: the user's project and stacks, their Bicep compiler, downloads and the clipboard.

pub mod bicep;
pub mod clipboard;
pub mod fetch;
pub mod project;
pub mod sources;
pub mod stack;

/// An environment variable, unless it is empty.
fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
}
