//! The parts of the explorer's state.

mod comparison;
mod overlay;
mod page;
mod search;
mod tree;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use comparison::{Comparison, Item, Level, MemberDiff, Pair};
pub use overlay::{Choice, Overlay, Paged, Picker, Prompt};
pub use page::{Chart, Code, Drafted, History, Page, Place};
pub use search::{Listing, Search};
pub use tree::Tree;

/// A download or an import that runs in the background.
pub struct Fetching {
    pub progress: String,
    pub cancel: Arc<AtomicBool>,
}
