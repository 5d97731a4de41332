//! Keeps the best few of very many hits, and builds only those.

use super::{Cost, Hit, Results};

/// The best hits so far, and a count of all.
pub(super) struct Shortlist {
    limit: usize,
    hits: Vec<(Cost, Box<Hit>)>,
    /// Nothing that costs more can make the list.
    worst: Cost,
    total: usize,
}

impl Shortlist {
    pub fn new(limit: usize) -> Self {
        Self { limit, hits: Vec::new(), worst: Cost::MAX, total: 0 }
    }

    pub fn offer(&mut self, cost: Cost, hit: impl FnOnce() -> Hit) {
        self.total += 1;
        if cost < self.worst {
            self.hits.push((cost, Box::new(hit())));
            if self.hits.len() > self.limit.saturating_mul(2) {
                self.trim();
                self.worst = self.hits.last().map_or(Cost::MIN, |(cost, _)| *cost);
            }
        }
    }

    /// Equal costs stay in the order in which they came.
    fn trim(&mut self) {
        self.hits.sort_by_key(|(cost, _)| *cost);
        self.hits.truncate(self.limit);
    }

    pub fn is_empty(&self) -> bool {
        self.total == 0
    }

    pub fn merge(mut self, later: Self) -> Self {
        self.total += later.total;
        self.hits.extend(later.hits);
        if self.hits.len() > self.limit.saturating_mul(2) {
            self.trim();
        }
        self
    }

    pub fn finish(mut self) -> Results {
        self.trim();
        Results { hits: self.hits.into_iter().map(|(_, hit)| *hit).collect(), total: self.total, is_loose: false }
    }
}
