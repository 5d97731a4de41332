//! What changed between two releases, or between two shapes of one resource.

mod align;
mod change;
mod comparer;
mod member;
mod moves;
mod outline;
mod pair;
mod paths;
mod release;
mod report;
mod rules;

pub use align::{Alignment, Row, RowKind, Status, View, align};
pub use change::{Change, Counts, Detail, Effect};
pub use member::{members, shapes};
pub use moves::{Moves, counterparts};
pub use release::{Scope, releases};
pub use report::{Diff, Entry, Fate, ModuleDiff, NamespaceDiff, Tally};
pub use rules::{Breaks, ChangeKind, Rule};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Report changed descriptions, where both sides have descriptions.
    pub docs: bool,
}
