//! Runs one property search on release after release, without reading the same text twice.

use anyhow::Result;
use foldhash::HashSet;

use super::Hit;
use super::properties::PropertyQuery;
use crate::store::{Release, Store};

/// Releases that are stored together share their text, so a namespace that never mentions the query
/// in one need not be read for the next. That makes a search of the built-in releases ten times faster.
pub(super) struct Scan<'a> {
    store: &'a Store,
    /// Each namespace without a mention, under the newest of the releases that are stored together.
    ruled_out: HashSet<(usize, &'a str)>,
}

impl<'a> Scan<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, ruled_out: HashSet::default() }
    }

    pub fn search(&mut self, query: &PropertyQuery, release: &'a Release, limit: usize) -> Result<Vec<Hit>> {
        let releases = self.store.releases();
        let mut namespaces = release.namespaces()?;
        let newest = releases.iter().rposition(|other| other.shares_pack_with(release));
        // The newest of a group has text of its own. What is decoded for it alone is freed at once.
        let Some(group) = newest.filter(|&newest| releases[newest] != *release) else {
            return Ok(query.in_default_versions(&release.detached()?, &namespaces, limit)?.shortlist.finish().hits);
        };
        namespaces.retain(|&namespace| !self.ruled_out.contains(&(group, namespace)) || query.names_any_of(namespace));
        let found = query.in_default_versions(release, &namespaces, limit)?;
        self.ruled_out.extend(found.without_mention.into_iter().map(|namespace| (group, namespace)));
        Ok(found.shortlist.finish().hits)
    }
}
