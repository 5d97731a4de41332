//! What every command starts from: the store and the chosen release.

use anyhow::Result;

use super::output;
use crate::schema::{Member, ReleaseId};
use crate::store::{Cache, Locations, Release, Store};

pub struct Context {
    pub locations: Locations,
    pub store: Store,
    /// The value of `-r`.
    pub requested: Option<ReleaseId>,
}

impl Context {
    pub fn new(requested: Option<ReleaseId>) -> Self {
        let locations = Locations::from_env();
        Self { store: Store::open(&locations), locations, requested }
    }

    pub fn cache(&self) -> Result<Cache> {
        Cache::new(&self.locations)
    }

    /// The release named by `-r`, else the newest stable one.
    pub fn release(&self) -> Result<&Release> {
        match &self.requested {
            Some(id) => self.store.get(id),
            None => self.store.newest(),
        }
    }

    /// The member that NAME means in the chosen release.
    pub fn member(&self, name: &str) -> Result<(&Release, Member<'_>)> {
        let release = self.release()?;
        Ok((release, crate::search::resolve(&self.store, release, name)?))
    }

    /// Warns of damaged packs, except one that the command's own error names.
    pub fn report_problems(&self, error: Option<&anyhow::Error>) {
        let said = error.map(|error| format!("{error:#}")).unwrap_or_default();
        for problem in self.store.problems().iter().filter(|problem| !said.contains(*problem)) {
            output::warn(problem);
        }
    }
}
