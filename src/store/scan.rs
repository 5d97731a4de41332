//! Reads much of the store for one search, without reading the same text twice or keeping what it decodes.

use anyhow::Result;
use foldhash::HashSet;

use super::{Release, Store};
use crate::schema::Member;

/// Releases of one pack share their text, so a namespace that never mentions the query in one need not
/// be read for the next. That makes a search of the built-in releases ten times faster.
pub struct Scan<'a> {
    store: &'a Store,
    /// Each namespace without a mention, under the position of its pack's newest release.
    ruled_out: HashSet<(usize, &'a str)>,
}

impl<'a> Scan<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, ruled_out: HashSet::default() }
    }

    /// Calls `search` with the release and its namespaces, less those that are ruled out and not `is_needed`.
    /// Beside its answer, `search` gives the namespaces in which it found no [mention](Release::mentions).
    pub fn search<T>(
        &mut self,
        release: &'a Release,
        is_needed: impl Fn(&str) -> bool,
        search: impl FnOnce(&Release, &[&'a str]) -> Result<(T, Vec<&'a str>)>,
    ) -> Result<T> {
        let releases = self.store.releases();
        let mut namespaces = release.namespaces()?;
        let newest = releases.iter().rposition(|other| other.shares_pack_with(release));
        // The newest of a pack has text of its own. What is decoded for it alone is freed at once.
        let Some(pack) = newest.filter(|&newest| releases[newest] != *release) else {
            return Ok(search(&release.detached()?, &namespaces)?.0);
        };
        namespaces.retain(|&namespace| !self.ruled_out.contains(&(pack, namespace)) || is_needed(namespace));
        let (answer, without_mention) = search(release, &namespaces)?;
        self.ruled_out.extend(without_mention.into_iter().map(|namespace| (pack, namespace)));
        Ok(answer)
    }
}

impl Release {
    /// Lends [`Self::explicit_members`] to `work`, and then frees them, since they can take many megabytes.
    pub fn with_explicit_members<T>(&self, namespace: &str, work: impl FnOnce(Vec<Member>) -> T) -> Result<T> {
        Ok(work(self.detached()?.explicit_members(namespace)?))
    }
}
