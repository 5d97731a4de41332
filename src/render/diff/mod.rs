//! A diff as styled lines or as Markdown.

mod aligned;
pub(super) mod markdown;
mod sections;
mod summary;
mod text;
mod wording;
mod words;

pub use aligned::{column_heads, row, row_lines};
pub use markdown::{entry_markdown, markdown};
pub use summary::{counts, entry_title, module_title, namespace_title, summary};
pub use text::{Layout, change_line, entry_lines, text};
pub(super) use wording::{alarm, mark};
pub use wording::{gutter, phrase};
