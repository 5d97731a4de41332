//! The timeline view: the axis, a row per point with news, and what the selected point changed.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Context as _;

use super::Notice;
use crate::query::member::Description;
use crate::query::pair::Pair;
use crate::query::timeline::{Axis, Chart, Previews, Timeline};
use crate::render;
use crate::render::timeline::{Row, View as AxisView};
use crate::schema::ApiVersion;
use crate::schema::text::clean_line;
use crate::tui::prelude::*;

/// What the user has chosen to see.
#[derive(Clone, Default)]
pub struct Tracked {
    axis: Axis,
    /// The property that is followed, as `PATH` or `PATH=VALUE`, or nothing for the whole member.
    path: String,
    previews: Previews,
    is_unfolded: bool,
}

/// A member along one axis, with the selected and the marked point.
#[derive(Default)]
pub struct TimelineView<'a> {
    /// Gathered once the user has entered the page, since the other views quote it too.
    timeline: Load<Arc<Timeline<'a>>>,
    pub tracked: Tracked,
    /// Of `tracked`.
    chart: Load<Chart>,
    /// The points in sight, with the runs without change folded once the chart is known.
    rows: Vec<Row>,
    /// Among `rows`, and `None` until the axis has been seen.
    pub cursor: Option<Cursor>,
    mark: Option<usize>,
    /// The path last given to `date`.
    dated_path: String,
    /// Since when that property exists.
    pub since: Option<String>,
}

impl<'a> TimelineView<'a> {
    pub fn gathered(&self) -> Option<&Timeline<'a>> {
        self.timeline.ready().map(Arc::as_ref)
    }

    pub fn is_busy(&self) -> bool {
        self.timeline.is_running() || self.chart.is_running()
    }

    /// Works out since when a property exists, which is too slow for each frame.
    pub fn date(&mut self, path: &str) {
        if let Some(timeline) = self.gathered().filter(|_| self.dated_path != path) {
            self.since = (!path.is_empty()).then(|| render::timeline::since(&timeline.first_seen(path))).flatten();
            self.dated_path = path.to_owned();
        }
    }

    pub fn follow(&mut self, path: &str) {
        if self.tracked.path != path {
            self.tracked.path = path.to_owned();
            self.chart = Load::NotStarted;
        }
    }

    pub fn selected_version(&self) -> Result<ApiVersion> {
        let selected = self.gathered().zip(self.position()).filter(|_| self.tracked.axis == Axis::ApiVersions);
        let version = selected.map(|(timeline, position)| timeline.versions[position].version);
        version
            .with_context(|| format!("select an API version first; {} switches the axis", key_for(Action::SwitchAxis)))
    }

    fn selected(&self) -> Option<&Row> {
        self.rows.get(self.cursor?.row)
    }

    fn position(&self) -> Option<usize> {
        self.selected().map(Row::position)
    }

    fn axis_view(&self) -> Option<AxisView<'_, 'a>> {
        let chart = self.chart.ready();
        Some(AxisView {
            steps: chart.map_or(&[], |chart| &chart.steps),
            trace: chart.and_then(|chart| chart.trace.as_ref()),
            previews: self.tracked.previews,
            cursor: self.position(),
            mark: self.mark,
            ..AxisView::new(self.gathered()?, self.tracked.axis)
        })
    }

    /// Makes the rows anew, and selects a point on a row of its own, or the nearest that is in sight.
    fn lay_out(&mut self, selected: Option<usize>) {
        let Some(view) = self.axis_view().map(|view| AxisView { cursor: selected, ..view }) else { return };
        let is_folded = !self.tracked.is_unfolded && self.chart.ready().is_some();
        self.rows = if is_folded { view.folded_rows() } else { view.every_row() };
        let row = self.rows.partition_point(|row| Some(row.position()) < selected);
        self.cursor.get_or_insert_default().row = row.min(self.rows.len().saturating_sub(1));
    }

    /// Offers the values that any known shape lists for the followed property.
    fn pick_value(&self, timeline: &Timeline<'a>, cx: &mut Context<'a>) -> Result<()> {
        let Some(trace) = self.chart.ready().and_then(|chart| chart.trace.as_ref()) else {
            cx.say(format!("Follow a property first; {} asks for one.", Scope::TIMELINE.key_for(Action::AskPath)));
            return Ok(());
        };
        let path = &trace.path;
        let values = timeline.values_at(path)?;
        if values.is_empty() {
            cx.say(format!("{path} lists no values."));
            return Ok(());
        }
        let choice = |value: &String| {
            Choice::new(clean_line(value), Line::default(), Command::FollowPath(format!("{path}={value}")))
        };
        let picker = Picker::new(format!("Follow a value of {path}"), values.iter().map(choice));
        picker.at(trace.value.as_deref().unwrap_or_default()).open(cx);
        Ok(())
    }

    pub fn act(&mut self, action: Action, cx: &mut Context<'a>) -> Result<()> {
        let (Some(timeline), Some(cursor)) = (self.timeline.ready().cloned(), self.cursor) else {
            cx.ui.show(View::Properties);
            return Ok(());
        };
        let axis = self.tracked.axis;
        let here = self.position().unwrap_or(0);
        let other_mark = self.mark.filter(|&mark| mark != here);
        match action {
            Action::Back if self.mark.is_some() => self.mark = None,
            Action::Back if self.chart.ready().is_some_and(|chart| chart.trace.is_some()) => {
                let property = self.tracked.path.split_once('=').map(|(path, _)| path.to_owned());
                self.follow(&property.unwrap_or_default());
            }
            Action::Back => cx.ui.show(View::Properties),
            Action::SwitchAxis if timeline.releases.is_empty() => {
                cx.say("Azure's catalog has API versions, and no releases.")
            }
            Action::SwitchAxis => {
                self.tracked.axis = if axis == Axis::Releases { Axis::ApiVersions } else { Axis::Releases };
                *self = Self { timeline: Load::Ready(timeline), tracked: self.tracked.clone(), ..Self::default() };
            }
            Action::AskPath => Prompt::open("property path:", &self.tracked.path, Command::FollowPath, cx),
            Action::PickValue => self.pick_value(&timeline, cx)?,
            Action::StableOnly => {
                let was_shown = self.tracked.previews == Previews::Shown;
                self.tracked.previews = if was_shown { Previews::Hidden } else { Previews::Shown };
                cx.say(format!("Preview API versions are {}.", if was_shown { "hidden" } else { "shown" }));
                self.lay_out(Some(here));
            }
            Action::FoldUnchanged => {
                self.tracked.is_unfolded = !self.tracked.is_unfolded;
                self.lay_out(Some(here));
            }
            Action::Accept if other_mark.is_none() && self.selected().is_some_and(Row::is_fold) => {
                self.act(Action::FoldUnchanged, cx)?
            }
            _ if self.rows.is_empty() => {}
            Action::Seek(direction) => {
                let has_change = |index| {
                    let row: Option<&Row> = self.rows.get(index).filter(|row: &&Row| !row.is_fold());
                    self.chart.ready().zip(row).is_some_and(|(chart, row)| chart.has_change(row.position()))
                };
                match cursor.seek(direction, has_change) {
                    Some(row) => self.cursor.get_or_insert_default().row = row,
                    None => cx.say("No change is known along this axis."),
                }
            }
            Action::Toggle if self.mark == Some(here) => self.mark = None,
            Action::Toggle if self.mark.is_none() => {
                self.mark = Some(here);
                self.lay_out(Some(here));
                let key = Scope::TIMELINE.key_for(Action::Toggle);
                cx.say(format!("Marked. Move to another point and press {key} to diff the two."));
            }
            Action::Toggle | Action::Accept => match other_mark.or_else(|| self.chart.ready()?.point_before(here)) {
                Some(other) => {
                    let (pair, token) = Pair::of_points(&timeline, axis, [other.min(here), other.max(here)])?;
                    self.mark = None;
                    cx.send(Command::Compare(pair, Level::member(token)));
                }
                None => cx.say("This is the first point; mark it and move to another to diff them."),
            },
            Action::OpenVersion => {
                let row = self.chart.ready().and_then(|chart| chart.spelling_at(here));
                cx.send(Command::Enter(Destination::new(cx.query.describe_point(&timeline, axis, here)?, row)));
                cx.ui.show(View::Properties);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn settle(&mut self, at: &Description<'a>, cx: &mut Context<'a>) {
        self.timeline.poll();
        if let Some(chart) = self.chart.poll() {
            if let Some(unknown) = &chart.unknown_path {
                cx.warn(remedy::explain_path(unknown));
            }
            self.lay_out(self.position());
        }
        let Description { release, member, .. } = *at;
        match (&self.timeline, &self.chart) {
            _ if cx.ui.focus == Focus::Search => {}
            (Load::NotStarted, _) => {
                let gather = move |query: Query<'a>| query.timeline(release, member).map(Arc::new);
                self.timeline = Load::Running(cx.ask(Lane::Timeline, gather));
            }
            (Load::Ready(timeline), Load::NotStarted) if cx.ui.view == View::Timeline => {
                let Tracked { axis, path, .. } = self.tracked.clone();
                let shown = timeline.versions.iter().position(|point| Some(point.version) == at.other_version());
                let start = shown.filter(|_| axis == Axis::ApiVersions).or(timeline.current(axis));
                let timeline = Arc::clone(timeline);
                self.lay_out(self.position().or(start));
                self.chart =
                    Load::Running(cx.ask(Lane::Timeline, move |query| Ok(query.chart(&timeline, axis, &path))));
            }
            _ => {}
        }
    }

    pub fn pane(&self) -> Box<dyn Pane + '_> {
        match (self.axis_view(), &self.timeline) {
            (Some(view), _) => Box::new(TimelinePane { view, rows: &self.rows, selected: self.selected() }),
            (_, Load::Failed(error)) => Box::new(Notice { view: View::Timeline, message: remedy::explain(error) }),
            _ => Box::new(Notice { view: View::Timeline, message: "Gathering…".to_owned() }),
        }
    }
}

struct TimelinePane<'v, 'a> {
    view: AxisView<'v, 'a>,
    rows: &'v [Row],
    selected: Option<&'v Row>,
}

impl TimelinePane<'_, '_> {
    /// The keys that get the unknown shapes, that lead to a missing property, and that leave a followed one.
    fn next_steps(&self) -> impl Iterator<Item = Line> {
        let view = self.view;
        let fetch = view.needs_catalog().then(|| hint(Action::Fetch, "fetches Azure's catalog, for the unknown ones"));
        let way_to_use = view.version_to_use().filter(|_| view.axis == Axis::ApiVersions).map(|version| {
            let snippet = key_for(Action::Show(View::Snippet));
            hint(
                Action::OpenVersion,
                format!("on {version} opens a shape that has it, and {snippet} then shows its code"),
            )
        });
        let way_out = view.trace.map(|trace| match trace.value {
            Some(_) => hint(Action::Back, "follows the property instead of one value"),
            None => hint(Action::Back, "shows the whole resource instead of one property"),
        });
        [way_to_use, fetch, way_out].into_iter().flatten()
    }

    /// What a point changed, how it spells the followed property, and where its shape is from.
    fn about_point(&self, position: usize, width: usize) -> Vec<Line> {
        let view = self.view;
        let mut lines = wrap_all(view.changes(position), width, 4);
        let mut remarks = Vec::new();
        if let Some(state) = view.trace.map(|trace| &trace.along(view.axis)[position]) {
            remarks.extend(
                state.spelling.iter().map(|path| format!("{} {path}", state.sides.iter().join(" and ")).into()),
            );
        } else if lines.is_empty() && view.steps.get(position).is_some_and(Option::is_some) {
            remarks.push(Line::raw("No property changed."));
        }
        remarks.extend(view.source_note(Some(position)));
        lines.extend(wrap_all(remarks, width, 2));
        lines
    }
}

impl Pane for TimelinePane<'_, '_> {
    fn title(&self) -> Line {
        let AxisView { timeline, trace, .. } = self.view;
        let title = title(timeline.member().token().short(), trace.map(render::timeline::followed));
        let counterpart = trace.and_then(render::timeline::counterpart);
        title.and(
            counterpart.map(|Span { content, roles }| Span::styled(format!(" · {content}"), roles | style::REMARK)),
        )
    }

    fn head(&self, width: usize) -> Vec<Line> {
        let mut lines = self.view.answer(width);
        lines.push(Line::default());
        lines.extend(layout::wrap(&self.view.summary(), width, 2));
        lines.extend((!self.rows.is_empty()).then(|| self.view.axis(width)).into_iter().flatten());
        lines
    }

    fn row_count(&self) -> usize {
        self.rows.len()
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        self.view.lines(self.rows.get(window).unwrap_or_default(), width)
    }

    fn detail(&self, viewport: Viewport) -> Details {
        let Some(row) = self.selected else { return Details::default() };
        let label = |position| self.view.timeline.label(self.view.axis, position);
        let position = row.position();
        let (title, mut lines) = if row.is_fold() {
            let unfold = hint(Action::FoldUnchanged, "gives each of these a row");
            (title(format!("up to {}", label(position)), None::<String>), vec![unfold])
        } else {
            let since = self.view.compared_with(position).map(|since| format!("compared with {}", label(since)));
            (title(label(position), since), self.about_point(position, viewport.width))
        };
        lines.extend(wrap_all(self.next_steps(), viewport.width, 2));
        viewport.show(title, lines)
    }
}
