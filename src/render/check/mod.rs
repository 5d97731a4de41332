//! What a check found: as styled lines, Markdown, JSON, SARIF or GitHub's annotations.

pub mod diagnostic;
mod excerpt;
mod github;
mod json;
mod markdown;
mod outline;
mod patch;
mod sarif;
mod stack;
pub mod summary;
mod text;
mod wording;

pub use github::annotations;
pub use markdown::markdown;
pub use outline::{Outputs, all_clear, sections, title};
pub use patch::patch;
pub use sarif::sarif;
pub use stack::{group_title, item_lines, markdown as stack_markdown, styled_verdict};
pub use summary::nothing_found;
pub use text::{Frame, level_roles, text, verdict_roles};
pub use wording::Item;
#[cfg(feature = "internals")]
pub use wording::source_item;
