//! A diff as styled lines or as Markdown.

mod aligned;
mod folding;
pub(super) mod markdown;
mod sections;
mod summary;
mod text;
mod wording;
mod words;

pub use aligned::column_heads;
pub use folding::FoldedTrees;
pub use markdown::{PULL_REQUEST_LIMIT, markdown};
pub use sections::Offers;
pub use summary::{entry_title, module_title, namespace_title, summary};
pub use text::{Layout, change_line, entry_lines, text};
pub(super) use wording::{alarm, mark, sign};
pub use wording::{gutter, phrase};
