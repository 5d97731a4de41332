//! Looks through the other releases for what the current one lacks.

use anyhow::Result;

use super::{Hit, Mode, Searcher};
use crate::schema::ReleaseId;

#[derive(Clone, Debug)]
pub struct Elsewhere {
    /// The first later release that has a match, or else the last earlier one.
    pub release: ReleaseId,
    /// Its best hit.
    pub hit: Hit,
}

pub(super) fn find(Searcher { store, release }: Searcher, text: &str, mode: Mode) -> Result<Option<Elsewhere>> {
    let (earlier, later) = store.releases().split_at(store.releases().partition_point(|it| it.id() <= release.id()));
    for other in later.iter().chain(earlier.iter().rev()).filter(|other| *other != release) {
        let results = Searcher::new(store, other).search(text, mode, 1)?;
        if let Some(hit) = results.hits.first().filter(|_| !results.is_loose) {
            return Ok(Some(Elsewhere { release: other.id().clone(), hit: hit.clone() }));
        }
    }
    Ok(None)
}
