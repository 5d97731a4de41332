//! Reads much of the store for one search, without reading the same text twice or keeping what it decodes.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use super::{Release, Store};
use crate::schema::Member;

/// Releases of one pack share their text, so what a search has learned of that text, its `Notes`, holds for
/// the next. That makes a search of the built-in releases ten times faster.
pub struct Scan<'a, Notes> {
    store: &'a Store,
    /// A fetched release has a pack of its own, but the same names and shapes as its built-in copy.
    built_in: Store,
    /// By the position of a pack's newest release.
    notes: HashMap<usize, Notes>,
}

impl<'a, Notes: Default> Scan<'a, Notes> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, built_in: store.detached_atlas(), notes: HashMap::default() }
    }

    /// Lends `work` the copy of `release` that is cheapest to read, and the notes on that copy's text.
    pub fn read<T>(&mut self, release: &Release, work: impl FnOnce(&Release, &mut Notes) -> Result<T>) -> Result<T> {
        let is_same = |built_in: &&Release| built_in.counts().ok() == release.counts().ok();
        let source = self.built_in.find(release.id()).filter(is_same).unwrap_or(release);
        let mut newest_first = self.built_in.releases().iter().rev().chain(self.store.releases().iter().rev());
        match newest_first.find_position(|other| other.shares_pack_with(source)) {
            Some((position, newest)) if newest != source => work(source, self.notes.entry(position).or_default()),
            // The newest of a pack has text of its own. What is decoded for it alone is freed at once.
            _ => work(&source.detached()?, &mut Notes::default()),
        }
    }
}

impl Release {
    /// Lends [`Self::explicit_members`] to `work`, and then frees them, since they can take many megabytes.
    pub fn with_explicit_members<T>(&self, namespace: &str, work: impl FnOnce(Vec<Member>) -> T) -> Result<T> {
        Ok(work(self.detached()?.explicit_members(namespace)?))
    }
}
