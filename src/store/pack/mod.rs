//! The pack, azx's one file format. `docs/pack-format.md` describes it.

mod blocks;
mod contents;
mod fingerprint;
mod layout;
mod merge;
mod names;
mod read;
mod write;

pub use blocks::is_pack;
pub use contents::{Contents, Members, is_explicit};
pub use names::Name;
pub use read::{Pack, Packed, Pool};
pub use write::{Descriptions, Effort, write};
