//! What a resource or function is in another release, and its shape at any API version.

mod access;
mod history;
mod moves;
mod shapes;
mod upgrade;

pub use access::{Access, AddedPackage, way_to_api_version};
pub use moves::Moves;
pub(crate) use shapes::Shapes;
pub use shapes::{Known, Origin, ShapeAt, ShapePair, ShapeUnknown, Unknown, read_ahead, shape_at, shape_pair};
pub use upgrade::may_be_another;
pub(crate) use upgrade::prefer;
