//! The machine around azx: the user's project and stacks, downloads and the clipboard.

pub mod clipboard;
pub mod fetch;
pub mod project;
pub mod stack;
