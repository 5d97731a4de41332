//! The timeline view: the axis, a row per point, and what the selected point changed.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use itertools::Itertools;

use super::Notice;
use crate::query::Query;
use crate::query::member::Description;
use crate::query::pair::Pair;
use crate::query::timeline::{Axis, Chart, Timeline};
use crate::render::{self, Line, Span, layout, style};
use crate::schema::ApiVersion;
use crate::tui::{
    Action, Command, Context, Cursor, Destination, Details, Focus, Lane, Level, Load, Pane, Prompt, Scope, View,
    Viewport, hint, key_for, key_in, remedy, title, wrap_all,
};

/// What the user has chosen to see.
#[derive(Clone, Default)]
pub struct Tracked {
    axis: Axis,
    /// The property that is followed, or nothing for the whole member.
    path: String,
}

/// A member along one axis, with the selected and the marked point.
#[derive(Default)]
pub struct TimelineView<'a> {
    /// Gathered once the user has entered the page, since the other views quote it too.
    timeline: Load<Arc<Timeline<'a>>>,
    pub tracked: Tracked,
    /// Of `tracked`.
    chart: Load<Chart>,
    /// `None` until the axis has been seen.
    pub cursor: Option<Cursor>,
    mark: Option<usize>,
    /// The path last given to `date`, and since when it exists.
    dated: (String, String),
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
        if let Some(timeline) = self.gathered().filter(|_| self.dated.0 != path) {
            self.dated = (path.to_owned(), if path.is_empty() { String::new() } else { timeline.since(path) });
        }
    }

    pub fn since(&self) -> Option<&String> {
        Some(&self.dated.1).filter(|since| !since.is_empty())
    }

    pub fn follow(&mut self, path: &str) {
        if self.tracked.path != path {
            self.tracked.path = path.to_owned();
            self.chart = Load::NotStarted;
        }
    }

    pub fn selected_version(&self) -> Result<ApiVersion> {
        let selected = self.gathered().zip(self.cursor).filter(|_| self.tracked.axis == Axis::ApiVersions);
        let version = selected.and_then(|(timeline, cursor)| Some(timeline.versions.get(cursor.row)?.version));
        version
            .with_context(|| format!("select an API version first; {} switches the axis", key_for(Action::SwitchAxis)))
    }

    pub fn act(&mut self, action: Action, cx: &mut Context<'a>) {
        let (Some(timeline), Some(cursor)) = (self.timeline.ready().cloned(), &mut self.cursor) else {
            return cx.send(Command::Show(View::Properties));
        };
        let length = timeline.point_count(self.tracked.axis);
        let here = cursor.row;
        let other_mark = self.mark.filter(|&mark| mark != here);
        match action {
            Action::Back if self.mark.is_some() => self.mark = None,
            Action::Back if self.chart.ready().is_some_and(|chart| chart.trace.is_some()) => self.follow(""),
            Action::Back => cx.send(Command::Show(View::Properties)),
            Action::SwitchAxis if timeline.releases.is_empty() => {
                cx.say("Azure's catalog has API versions, and no releases.")
            }
            Action::SwitchAxis => {
                self.tracked.axis =
                    if self.tracked.axis == Axis::Releases { Axis::ApiVersions } else { Axis::Releases };
                *self = Self { timeline: Load::Ready(timeline), tracked: self.tracked.clone(), ..Self::default() };
            }
            Action::AskPath => Prompt::PropertyPath.open(&self.tracked.path, cx),
            _ if length == 0 => {}
            Action::Move(motion) => cursor.go(motion, length, cx.ui.panes.rows.height.into()),
            Action::Seek(direction) => {
                let has_change = |row| self.chart.ready().is_some_and(|chart| chart.has_change(row));
                match cursor.seek(direction, length, has_change) {
                    Some(row) => cursor.row = row,
                    None => cx.say("No change is known along this axis."),
                }
            }
            Action::Toggle if self.mark == Some(here) => self.mark = None,
            Action::Toggle if self.mark.is_none() => {
                self.mark = Some(here);
                let key = key_in(Scope::Timeline, Action::Toggle);
                cx.say(format!("Marked. Move to another point and press {key} to diff the two."));
            }
            Action::Toggle | Action::Accept => match other_mark.or_else(|| self.chart.ready()?.point_before(here)) {
                Some(other) => self.compare(&timeline, [other.min(here), other.max(here)], cx),
                None => cx.say("This is the first point; mark it and move to another to diff them."),
            },
            Action::OpenVersion => self.open_point(&timeline, here, cx),
            _ => {}
        }
    }

    fn compare(&mut self, timeline: &Timeline<'a>, points: [usize; 2], cx: &mut Context<'a>) {
        match Pair::of_points(timeline, self.tracked.axis, points) {
            Ok((pair, token)) => {
                self.mark = None;
                cx.send(Command::Compare(pair, Level::member(token)));
            }
            Err(error) => cx.fail(&error),
        }
    }

    fn open_point(&self, timeline: &Timeline<'a>, position: usize, cx: &mut Context<'a>) {
        match cx.query.describe_point(timeline, self.tracked.axis, position) {
            Ok(at) => {
                let row = self.chart.ready().and_then(|chart| chart.spelling_at(position));
                cx.send(Command::Enter(Destination { at, row }));
                cx.send(Command::Show(View::Properties));
            }
            Err(error) => cx.fail(&error),
        }
    }

    pub fn settle(&mut self, at: &Description<'a>, cx: &mut Context<'a>) {
        self.timeline.poll();
        if let Some(unknown) = self.chart.poll().and_then(|chart| chart.unknown_path.as_ref()) {
            cx.warn(remedy::explain_path(unknown));
        }
        let Description { release, member, .. } = *at;
        match (&self.timeline, &self.chart) {
            _ if cx.ui.focus == Focus::Search => {}
            (Load::NotStarted, _) => {
                let gather = move |query: Query<'a>| query.timeline(release, member).map(Arc::new);
                self.timeline = Load::Running(cx.ask(Lane::Timeline, gather));
            }
            (Load::Ready(timeline), Load::NotStarted) if cx.ui.view == View::Timeline => {
                let Tracked { axis, path } = self.tracked.clone();
                let shown = timeline.versions.iter().position(|point| Some(point.version) == at.other_version());
                let start = shown.filter(|_| axis == Axis::ApiVersions).or(timeline.current(axis));
                self.cursor.get_or_insert(Cursor::at(start.unwrap_or(0)));
                let timeline = Arc::clone(timeline);

                self.chart =
                    Load::Running(cx.ask(Lane::Timeline, move |query| Ok(query.chart(&timeline, axis, &path))));
            }
            _ => {}
        }
    }

    pub fn pane(&self) -> Box<dyn Pane + '_> {
        let timeline = match &self.timeline {
            Load::Ready(timeline) => timeline,
            Load::Failed(error) => return Box::new(Notice { title: "Timeline", message: remedy::explain(error) }),
            _ => return Box::new(Notice { title: "Timeline", message: "Gathering…".to_owned() }),
        };
        let view = render::timeline::View {
            steps: self.chart.ready().map_or(&[], |chart| &chart.steps),
            trace: self.chart.ready().and_then(|chart| chart.trace.as_ref()),
            cursor: self.cursor.map(|cursor| cursor.row),
            marks: self.mark.as_slice(),
            ..render::timeline::View::new(timeline, self.tracked.axis)
        };
        Box::new(TimelinePane { view, cursor: self.cursor })
    }
}

struct TimelinePane<'v, 'a> {
    view: render::timeline::View<'v, 'a>,
    cursor: Option<Cursor>,
}

impl TimelinePane<'_, '_> {
    fn above_table(&self, width: usize) -> Vec<Line> {
        let mut lines = layout::wrap(&self.view.summary(), width, 2);
        if self.row_count() > 0 {
            lines.extend(self.view.axis(width).into_iter().chain(self.view.legend(width)));
        }
        lines
    }
}

impl Pane for TimelinePane<'_, '_> {
    fn title(&self) -> Line {
        let title = title(self.view.timeline.member().token().short(), self.view.trace.map(|trace| trace.path.clone()));
        let counterpart = self.view.trace.and_then(render::timeline::counterpart);
        title.and(
            counterpart.map(|Span { content, roles }| Span::styled(format!(" · {content}"), roles | style::REMARK)),
        )
    }

    fn head(&self, width: usize) -> Vec<Line> {
        let mut lines = self.above_table(width);
        lines.extend((self.row_count() > 0).then(|| self.view.table(width, 0..0).0));
        lines
    }

    /// Making the table's heading measures every row, which only drawing needs.
    fn head_height(&self, width: usize) -> usize {
        self.above_table(width).len() + self.row_count().min(1)
    }

    fn row_count(&self) -> usize {
        self.view.timeline.point_count(self.view.axis)
    }

    fn cursor(&self) -> Option<Cursor> {
        self.cursor
    }

    fn rows(&self, window: Range<usize>, width: usize) -> Vec<Line> {
        self.view.table(width, window).1
    }

    fn detail(&self, viewport: Viewport) -> Details {
        let render::timeline::View { timeline, axis, trace, steps, cursor, .. } = self.view;
        let Some(position) = cursor.filter(|&position| position < self.row_count()) else { return Details::default() };
        let mut lines = wrap_all(self.view.changes(position), viewport.width, 4);

        if let Some(state) = trace.map(|trace| &trace.along(axis)[position]) {
            let spelling = state.spelling.iter().map(|path| format!("{} {path}", state.sides.iter().join(" and ")));
            let way_out = hint(Action::Back, "shows the whole resource instead of one property");
            lines.extend(wrap_all(spelling.map(Line::from).chain([way_out]), viewport.width, 2));
        } else if lines.is_empty() && steps.get(position).is_some_and(Option::is_some) {
            lines.push(Line::raw("No property changed."));
        }
        lines.extend(self.view.notes(viewport.width));
        let since =
            self.view.compared_with(position).map(|since| format!("compared with {}", timeline.label(axis, since)));
        viewport.show(title(timeline.label(axis, position), since), lines)
    }
}
