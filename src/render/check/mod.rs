//! What a check found, as styled lines or as Markdown.

mod markdown;
mod outline;
mod text;

pub use markdown::markdown;
pub use outline::verdict;
pub use text::{findings, text};
