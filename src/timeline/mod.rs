//! A resource along API versions and along releases.

mod lineage;
mod shapes;

pub use shapes::{Known, Origin, ShapeAt, ShapePair, Unknown, shape_at, shape_pair};
