//! The machine around azx: the user's project, downloads and the clipboard.

pub mod clipboard;
pub mod fetch;
pub mod project;
