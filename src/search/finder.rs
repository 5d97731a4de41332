//! What a walk of the types looks for.

use anyhow::Result;

use super::declared::NameFinder;
use super::terms::{TermFinder, TermSet};
use crate::store::{Modules, Release};

/// Either kind is found at a property, so both share the walk, and the search of other API versions and releases.
pub(super) enum Finder {
    /// Words in the names of properties.
    Words(TermFinder),
    /// The name of a type, an enum or a value.
    Name(NameFinder),
}

impl Finder {
    /// The terms that a path must have where no word of the query names its member.
    pub fn all(&self) -> TermSet {
        match self {
            Self::Words(finder) => finder.all(),
            Self::Name(_) => 1,
        }
    }

    /// See [`TermFinder::mentioned_in`].
    pub fn mentioned_in(&self, release: &Release, namespace: &str, modules: Modules) -> Result<Option<TermSet>> {
        match self {
            Self::Words(finder) => finder.mentioned_in(release, namespace, modules),
            Self::Name(finder) => finder.mentioned_in(release, namespace, modules),
        }
    }

    /// From now on a word may have a typo, and a name may be unfinished. Returns whether that can find more.
    pub fn allow_guesses(&mut self) -> bool {
        match self {
            Self::Words(finder) => finder.allow_typos(),
            Self::Name(finder) => finder.accept_beginnings(),
        }
    }
}
