//! What changed between two releases, or between two shapes of one resource.

mod align;
mod change;
mod comparer;
mod member;
mod pair;
mod paths;
mod release;
mod report;
mod rules;
mod successor;
mod types;

pub use align::{Alignment, PairedRow, Status, align};
pub use change::{Change, Counts, Detail, Effect};
pub(crate) use comparer::Comparer;
pub(crate) use member::api_version_change;
pub use member::{properties, shapes};
pub(crate) use pair::CompareRules;
pub use release::Scope;
pub use report::{Diff, DiffFilters, Entry, Fate, ModuleDiff, NamespaceDiff};
#[cfg(feature = "internals")]
pub use rules::Breaks;
pub use rules::{ChangeKind, Rule};
pub use successor::likely_successor;
pub(crate) use types::{VariantPair, pair_variants};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Report changed descriptions, where both sides have descriptions.
    pub docs: bool,
    /// The two sides are API versions of one resource. Their shapes may come from different
    /// releases, so the output that the provider itself added to everything is no change.
    pub across_api_versions: bool,
}
