//! The pack, azx's one file format. `docs/pack-format.md` describes it.

mod fingerprint;
mod layout;
mod merge;
mod names;
mod read;
mod write;

pub use names::{Name, Names};
pub use read::{Pack, is_pack};
pub use write::{Contents, Effort, WriteOptions, write};
