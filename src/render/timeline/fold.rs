//! Which points get a row of their own, and which share one.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Status, View};
use crate::schema::ApiVersion;
use crate::timeline::{Axis, Presence};

/// One point, or several in a row that are folded into one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Never empty, and oldest first.
    pub(super) positions: Vec<usize>,
}

impl Row {
    /// The point that the row stands for, which for a fold is its last.
    pub fn position(&self) -> usize {
        self.positions[self.positions.len() - 1]
    }

    pub fn is_fold(&self) -> bool {
        self.positions.len() > 1
    }
}

/// Why a point deserves a row, the weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum News {
    OfPreview,
    Change,
    /// The resource or the property came, went, moved or was renamed.
    Transition,
    /// The user is looking at it, or is on it.
    InUse,
}

impl View<'_, '_> {
    pub fn every_row(&self) -> Vec<Row> {
        self.fold_all_but(&self.positions())
    }

    /// A row for each point with news, and one for each run of points between them.
    pub fn folded_rows(&self) -> Vec<Row> {
        self.fold_all_but(&self.by_importance())
    }

    /// As [`Self::folded_rows`], with the lesser and older news folded too, until it is at most so long.
    pub fn rows_within(&self, height: usize) -> Vec<Row> {
        let mut kept = Vec::new();
        for position in self.by_importance() {
            kept.push(position);
            if kept.len() > 1 && self.fold_all_but(&kept).len() > height {
                kept.pop();
                break;
            }
        }
        self.fold_all_but(&kept)
    }

    fn fold_all_but(&self, kept: &[usize]) -> Vec<Row> {
        let positions = self.positions();
        let runs = positions.chunk_by(|a, b| !kept.contains(a) && !kept.contains(b));
        runs.map(|run| Row { positions: run.to_vec() }).collect()
    }

    /// The points with news, the most important first, and of equals the newest.
    fn by_importance(&self) -> Vec<usize> {
        let positions = self.positions();
        let advised = self.version_to_use();
        let news =
            (0..positions.len()).filter_map(|at| Some((self.news(positions[at], &positions[..at], advised)?, at)));
        news.sorted_by_key(|&news| Reverse(news)).map(|(_, at)| positions[at]).collect()
    }

    /// `earlier` are the points in sight before this one, and `advised` is the API version that the answer names.
    fn news(&self, position: usize, earlier: &[usize], advised: Option<ApiVersion>) -> Option<News> {
        if self.is_current(position) || [self.cursor, self.mark].contains(&Some(position)) {
            return Some(News::InUse);
        }
        let is_preview = self.timeline.is_preview(self.axis, position);
        let change = if is_preview { News::OfPreview } else { News::Change };
        if self.axis == Axis::Releases && self.release_remark(position).is_some() {
            return Some(News::Transition);
        }
        let status = self.status(position);
        if let Some(state) = self.state(position) {
            // A preview is set against the previews, and a stable version against the stable ones.
            let known = earlier.iter().rev().filter(|&&before| self.status(before) != Status::Unknown);
            let alike = known.clone().find(|&&before| self.timeline.is_preview(self.axis, before) == is_preview);
            let previous = known.clone().next();
            let differs = |before: Option<&usize>| {
                let before = before.and_then(|&before| self.state(before));
                before.map_or(Presence::Absent, |before| before.presence) != state.presence
            };
            let is_transition = differs(alike.or(previous)) && (state.event.is_some() || differs(previous));
            let is_renamed = self
                .other_name(position)
                .is_some_and(|name| !earlier.iter().any(|&before| self.other_name(before) == Some(name)));
            let is_advised =
                self.axis == Axis::ApiVersions && advised == Some(self.timeline.versions[position].version);
            return match status {
                Status::Unknown => None,
                _ if is_transition || is_renamed => Some(News::Transition),
                _ if is_advised || status == Status::Changed || state.contradicted_by.is_some() => Some(change),
                _ => None,
            };
        }
        let has_new_default = self.axis == Axis::Releases && {
            let version = |position: usize| self.timeline.releases[position].member.map(|member| member.api_version());
            earlier.last().is_some_and(|&before| version(before) != version(position))
        };
        match status {
            Status::Present | Status::Changed | Status::Breaking => Some(change),
            // What a user could move up to is worth naming, even if its shape is unknown.
            Status::Unknown => (self.timeline.current(self.axis) < Some(position)).then_some(change),
            Status::Unchanged | Status::Absent => has_new_default.then_some(change),
        }
    }
}
