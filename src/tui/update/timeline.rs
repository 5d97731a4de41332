//! Moving along a timeline, and marking points to diff.

use std::sync::Arc;

use crate::timeline::{Axis, ReleasePoint, Timeline};
use crate::tui::app::{App, Focus};
use crate::tui::cursor::Cursor;
use crate::tui::event::Lane;
use crate::tui::keys::{Action, View, key_for};
use crate::tui::state::{Chart, Comparison, Level, Page, Pair};

impl App {
    pub(super) fn act_on_timeline(&mut self, action: Action) {
        let height = self.page_height();
        let Some(page) = &mut self.page else { return };
        let (Some(timeline), Some(point)) = (page.timeline().cloned(), &mut page.point) else {
            return self.show(View::Properties);
        };
        let (length, here) = (timeline.point_count(page.axis), point.row);
        match action {
            Action::Back if page.mark.is_some() => page.mark = None,
            Action::Back if !page.followed_path.is_empty() => page.follow(String::new()),
            Action::Back => self.show(View::Properties),
            Action::SwitchAxis if timeline.releases.is_empty() => {
                self.say("Azure's catalog has API versions, and no releases.")
            }
            Action::SwitchAxis => {
                page.axis = if page.axis == Axis::Releases { Axis::ApiVersions } else { Axis::Releases };
                (page.point, page.mark, page.chart) = (None, None, None);
            }
            Action::AskPath => {
                let path = page.followed_path.clone();
                self.open_prompt("property path:", &path, false, |app, path| {
                    app.page.iter_mut().for_each(|page| page.follow(path.trim().to_owned()))
                });
            }
            _ if length == 0 => {}
            Action::Move(motion) => point.go(motion, length, height),
            Action::Next | Action::Previous => {
                let has_change = |row| page.chart.as_ref().is_some_and(|chart| chart.has_change(page.axis, row));
                if !point.seek(action == Action::Next, length, has_change) {
                    self.say("No change is known along this axis.");
                }
            }
            Action::Toggle | Action::Accept => match page.mark.filter(|&mark| mark != here) {
                Some(mark) => self.diff_points(&timeline, mark.min(here), mark.max(here)),
                None if action == Action::Toggle => {
                    page.mark = page.mark.xor(Some(here));
                    if page.mark.is_some() {
                        self.say(format!(
                            "Marked. Move to another point and press {} to diff the two.",
                            key_for(Action::Toggle)
                        ));
                    }
                }
                None => {
                    let step = page.chart.as_ref().and_then(|chart| chart.steps.get(here)?.as_ref());
                    match step.map(|step| step.since).or(here.checked_sub(1)) {
                        Some(before) => self.diff_points(&timeline, before, here),
                        None => self.say("This is the first point; mark it and move to another to diff them."),
                    }
                }
            },
            Action::OpenVersion => self.open_point(&timeline, here),
            _ => {}
        }
    }

    fn diff_points(&mut self, timeline: &Timeline<'static>, old: usize, new: usize) {
        let Some(page) = &mut self.page else { return };
        let compared = match page.axis {
            Axis::ApiVersions => {
                timeline.pair(page.axis, old, new).map(|pair| (Pair::Shapes(pair), page.member.token()))
            }
            Axis::Releases => {
                let [old, new] = [old, new].map(|position| &timeline.releases[position]);
                let token = new.member.or(old.member).unwrap_or(page.member).token();
                Ok((Pair::Releases(old.release, new.release), token))
            }
        };
        match compared {
            Ok((pair, token)) => {
                page.mark = None;
                self.compare(Comparison::new(pair, Level::Member(token, None)));
            }
            Err(error) => self.warn(error),
        }
    }

    fn open_point(&mut self, timeline: &Timeline<'static>, position: usize) {
        let Some(page) = &self.page else { return };
        let opened = match page.axis {
            Axis::ApiVersions => self.page_at(page.member, page.release, Some(timeline.versions[position].version)),
            Axis::Releases => match &timeline.releases[position] {
                &ReleasePoint { release, member: Some(member), .. } => Ok(Page::new(release, member)),
                point => Err(anyhow::anyhow!("release {} does not have this {}", point.release, page.member.kind())),
            },
        };
        let sighting =
            page.chart.as_ref().and_then(|chart| chart.trace.as_ref()).map(|trace| &trace.along(page.axis)[position]);
        match opened {
            Ok(mut opened) => {
                if let Some((&side, path)) = sighting.and_then(|it| it.sides.first().zip(it.spelling.as_ref())) {
                    opened.tree.reveal(side, path);
                }
                self.go_to(opened);
                self.view = View::Properties;
            }
            Err(error) => self.warn(error),
        }
    }

    pub(super) fn settle_timeline(&mut self) {
        let (store, is_busy) = (self.setup.store, self.is_busy(Lane::Timeline));
        let Some(page) = self.page.as_mut().filter(|_| self.focus == Focus::View && !is_busy) else { return };
        let (release, member, axis) = (page.release, page.member, page.axis);
        match &page.timeline {
            None => self.work(
                Lane::Timeline,
                move |_| Timeline::new(store, release, member).map(Arc::new),
                |app, timeline| {
                    if let Some(page) = &mut app.page {
                        page.timeline = Some(timeline);
                    }
                },
            ),
            Some(Ok(timeline)) if self.view == View::Timeline && page.chart.is_none() => {
                let shown = timeline
                    .versions
                    .iter()
                    .position(|point| axis == Axis::ApiVersions && Some(point.version) == page.api);
                page.point.get_or_insert(Cursor::at(shown.or(timeline.current(axis)).unwrap_or(0)));
                let (timeline, path) = (Arc::clone(timeline), page.followed_path.clone());
                let job = move |_: &_| {
                    let trace = (!path.is_empty()).then(|| timeline.trace(&path));
                    let hint = trace
                        .as_ref()
                        .filter(|trace| !trace.is_ever_present())
                        .map(|_| timeline.paths_like(&path).join(", "));
                    (Chart { steps: timeline.steps(axis), trace }, hint.filter(|hint| !hint.is_empty()))
                };
                self.work(Lane::Timeline, job, |app, (chart, hint)| {
                    if let Some(page) = &mut app.page {
                        page.chart = Some(chart);
                    }
                    hint.into_iter()
                        .for_each(|hint| app.say(format!("No known shape has that path. Did you mean {hint}?")));
                });
            }
            Some(_) => {}
        }
    }
}
