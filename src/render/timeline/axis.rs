//! The drawn axis. It wraps into bands, so that every point keeps a column of its own.

use std::ops::Range;

use super::View;
use crate::render::{Line, Span, layout, style};
use crate::timeline::Axis;

const MAX_PITCH: usize = 6;

impl View<'_, '_> {
    /// Three lines per band: labels, points, and what is known of each.
    pub fn axis(&self, width: usize) -> Vec<Line> {
        let (count, width) = (self.timeline.point_count(self.axis), width.max(1));
        let per_band = count.div_ceil(count.div_ceil(width).max(1)).max(1);
        let pitch = (width / per_band).clamp(1, MAX_PITCH);
        let bands = (0..count).step_by(per_band).map(|first| first..count.min(first + per_band));
        bands
            .flat_map(|band| [self.labels(&band, pitch, width), self.points(&band, pitch), self.statuses(band, pitch)])
            .collect()
    }

    /// The first point of each year, or every release that there is room for.
    fn labels(&self, band: &Range<usize>, pitch: usize, width: usize) -> Line {
        let label = |position: usize| match self.axis {
            Axis::ApiVersions => self.timeline.versions[position].version.date()[..4].to_owned(),
            Axis::Releases => {
                let version = self.timeline.releases[position].release.id().version();
                version.map(|version| format!("{}.{}", version.major, version.minor)).unwrap_or_default()
            }
        };
        let mut text = String::new();
        for position in
            band.clone().filter(|&position| position == band.start || label(position) != label(position - 1))
        {
            let (column, label) = ((position - band.start) * pitch, label(position));
            if (column == 0 || column > text.len()) && column + label.len() <= width {
                text = format!("{text:column$}{label}");
            }
        }
        Line::styled(text, style::FAINT)
    }

    fn points(&self, band: &Range<usize>, pitch: usize) -> Line {
        let spans = band.clone().flat_map(|position| {
            let cursor = if self.cursor == Some(position) { style::SELECTED } else { style::PLAIN };
            [Span::styled("─".repeat(pitch - 1), style::FAINT), self.glyph(position).also(cursor)]
        });
        spans.skip(1).collect()
    }

    fn statuses(&self, band: Range<usize>, pitch: usize) -> Line {
        let status = |position| self.status(position).map_or(layout::blank(1), |symbol| symbol.span());
        band.flat_map(|position| [layout::blank(pitch - 1), status(position)]).skip(1).collect()
    }
}
