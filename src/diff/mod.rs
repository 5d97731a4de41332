//! What changed between two releases, or between two shapes of one resource.

mod moves;

pub use moves::{Moves, counterparts};
