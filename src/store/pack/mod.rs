//! The pack, azx's one file format. `docs/pack-format.md` describes it.

mod blocks;
mod contents;
mod fingerprint;
mod layout;
mod merge;
mod names;
mod read;
mod write;

pub(super) use blocks::NewerFormat;
pub use blocks::is_pack;
pub use contents::Contents;
#[cfg(feature = "internals")]
pub use contents::Members;
pub use layout::Modules;
pub use names::Name;
pub use read::{Letters, Pack, Packed, Pool};
pub use write::{Descriptions, Effort, write};
