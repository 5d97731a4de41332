//! Choosing what to compare, and working the diff out in the background.

use std::sync::Arc;

use anyhow::{Result, bail};

use crate::diff::{self, Diff, Options, Scope};
use crate::lineage;
use crate::render::{self, Line, style};
use crate::schema::{Member, Token};
use crate::store::Release;
use crate::timeline::{Axis, Timeline};
use crate::tui::app::{App, Focus};
use crate::tui::cursor::Cursor;
use crate::tui::event::Lane;
use crate::tui::keys::View;
use crate::tui::state::{Choice, Comparison, Level, MemberDiff, Page, Pair, Picker};

impl App {
    pub(super) fn compare(&mut self, mut comparison: Comparison) {
        comparison.scope = self.stack.as_ref().map_or(Scope::All, |(stack, _)| Scope::Members(stack.tokens()));
        self.comparison = Some(comparison);
        (self.view, self.focus, self.detail_scroll) = (View::Diff, Focus::View, 0);
        self.abandon(Lane::Diff);
    }

    pub(super) fn pick_two_releases(&mut self) {
        let current = self.setup.release.to_string();
        let pick_new = move |app: &mut Self, old: &'static Release| {
            let choices = app.release_choices(move |app, new| {
                app.baseline = Some(old.id().clone());
                app.compare(Comparison::new(Pair::Releases(old, new), Level::Namespaces));
            });
            app.open_picker(Picker::new(format!("Diff from {old} to"), choices, Some(&app.setup.release.to_string())));
        };
        let choices = self.release_choices(pick_new);
        let before_current =
            choices.iter().skip_while(|choice| choice.name != current).nth(1).map(|choice| choice.name.clone());
        self.open_picker(Picker::new("Diff from", choices, before_current.as_deref()));
    }

    /// Offers every release and, for one member, each of its API versions whose shape is known.
    pub(super) fn pick_old(&mut self) {
        let Some(comparison) = &self.comparison else { return };
        let timeline = self.page.as_ref().and_then(Page::timeline).filter(|_| comparison.is_at_member());
        let own_level = self.page.as_ref().map(|page| Level::Member(page.member.token(), None));
        let (new, level) = match comparison.pair {
            Pair::Releases(_, new) if new != self.setup.release || !comparison.is_at_member() => {
                (new, comparison.level.clone())
            }
            _ => (self.setup.release, own_level.unwrap_or(Level::Namespaces)),
        };
        let mut choices = match new.is_catalog() {
            true => Vec::new(),
            false => self.release_choices(move |app, old| {
                app.baseline = Some(old.id().clone());
                app.compare(Comparison::new(Pair::Releases(old, new), level.clone()));
            }),
        };
        choices.retain(|choice| choice.name != new.to_string());
        let release_count = choices.len();
        if let Some((timeline, new)) =
            timeline.and_then(|timeline| Some((timeline, timeline.current(Axis::ApiVersions)?)))
        {
            let pairs = (0..timeline.versions.len())
                .rev()
                .filter(|&old| old != new)
                .filter_map(|old| Some((old, timeline.pair(Axis::ApiVersions, old, new).ok()?)));
            choices.extend(pairs.map(|(old, pair)| {
                let (remark, level) =
                    (format!("API version, from {}", pair.old_origin), Level::Member(timeline.member().token(), None));
                Choice::new(timeline.versions[old].version, Line::styled(remark, style::FAINT), move |app| {
                    app.compare(Comparison::new(Pair::Shapes(pair.clone()), level.clone()))
                })
            }));
        }
        if matches!(comparison.pair, Pair::Shapes(_)) {
            choices.rotate_left(release_count);
        }
        let [old, _] = comparison.labels();
        self.open_picker(Picker::new("Compare with", choices, Some(&old)));
    }

    pub(super) fn settle_diff(&mut self) {
        if self.view != View::Diff || self.is_busy(Lane::Diff) {
            return;
        }
        let Some(comparison) = &mut self.comparison else { return self.choose_first_pair() };
        let (pair, options) = (comparison.pair.clone(), comparison.options);
        match comparison.level.clone() {
            _ if comparison.error.is_some() => {}
            Level::Member(token, to) if comparison.member.is_none() => {
                let view = comparison.member_view();
                self.work_on_diff(
                    move || member_diff(&pair, token, to, options, view),
                    |comparison, member| {
                        comparison.cursor = Cursor::at(member.alignment.next_change(0).unwrap_or(0));
                        comparison.member = Some(member);
                    },
                );
            }
            Level::Member(..) => {}
            _ if comparison.filtered.is_none() || comparison.is_filter_stale => {
                let ([old, new], scope, view, whole) =
                    (comparison.sources(), comparison.scope.clone(), comparison.view.clone(), comparison.whole.clone());
                comparison.is_filter_stale = false;
                let job = move || {
                    let whole = whole.map_or_else(|| diff::releases(old, new, &scope, options).map(Arc::new), Ok)?;
                    let filtered = filtered(&whole, &view);
                    Ok((render::diff::summary(&filtered), filtered, whole))
                };
                self.work_on_diff(job, |comparison, (summary, filtered, whole)| {
                    (comparison.summary, comparison.filtered, comparison.whole) = (summary, Some(filtered), Some(whole))
                });
            }
            _ => {
                if let Some(left) = comparison.came_from.take() {
                    comparison.cursor.row =
                        comparison.items().iter().position(|item| item.level() == left).unwrap_or(0);
                }
            }
        }
    }

    fn work_on_diff<T: Send + 'static>(
        &mut self,
        job: impl FnOnce() -> Result<T> + Send + 'static,
        apply: fn(&mut Comparison, T),
    ) {
        self.work(
            Lane::Diff,
            |_| job(),
            move |app, result| match (&mut app.comparison, result) {
                (Some(comparison), Ok(result)) => apply(comparison, result),
                (Some(comparison), Err(error)) => comparison.error = Some(error),
                (None, _) => {}
            },
        );
    }

    fn choose_first_pair(&mut self) {
        let Some(&Page { release, member, api, .. }) = self.page.as_ref() else { return self.view = View::Properties };
        let store = self.setup.store;
        let baseline =
            self.baseline.as_ref().and_then(|id| store.find(id)).filter(|&old| old != release && !release.is_catalog());
        let job = move |_: &_| match (api.zip(member.api_version()), baseline) {
            (Some((shown, own)), _) => {
                lineage::shape_pair(store, release, member, shown.min(own), shown.max(own)).map(Pair::Shapes)
            }
            (None, Some(old)) => Ok(Pair::Releases(old, release)),
            (None, None) => latest_change(&Timeline::new(store, release, member)?),
        };
        self.work(Lane::Diff, job, move |app, pair| match pair {
            Ok(pair) if app.view == View::Diff => {
                app.compare(Comparison::new(pair, Level::Member(member.token(), None)))
            }
            Ok(_) => {}
            Err(error) => {
                app.warn(error);
                app.view = View::Properties;
            }
        });
    }
}

/// The comparison that most likely shows something: with the member as it was before it last changed.
fn latest_change(timeline: &Timeline<'static>) -> Result<Pair> {
    let axis = if timeline.releases.is_empty() { Axis::ApiVersions } else { Axis::Releases };
    let (steps, count, here) = (timeline.steps(axis), timeline.point_count(axis), timeline.current(axis).unwrap_or(0));
    let changed = steps.iter().take(here + 1).flatten().rfind(|step| !step.changes.is_empty());
    let (old, new) = match changed.or_else(|| steps.iter().take(here + 1).flatten().next()) {
        Some(step) => (step.since, here),
        None if here > 0 => (here - 1, here),
        None if count > 1 => (here, count - 1),
        None => bail!("there is only one version of this, so there is nothing to compare it with"),
    };
    match axis {
        Axis::Releases => Ok(Pair::Releases(timeline.releases[old].release, timeline.releases[new].release)),
        Axis::ApiVersions => timeline.pair(axis, old, new).map(Pair::Shapes),
    }
}

fn member_diff(pair: &Pair, token: Token, to: Option<Token>, options: Options, view: diff::View) -> Result<MemberDiff> {
    let (diff, [old, new]): (_, [Option<Member>; 2]) = match pair {
        Pair::Shapes(pair) => {
            (Diff::of_shapes(token.unversioned(), pair.old, pair.new, options), [Some(pair.old), Some(pair.new)])
        }
        Pair::Releases(old, new) => {
            let mut diff = diff::releases(old, new, &Scope::member(token.clone()), options)?;
            // A member that may have become either of two has an entry for each.
            diff.namespaces
                .iter_mut()
                .for_each(|namespace| namespace.entries.retain(|entry| to.is_none() || entry.to == to));
            let members = match diff.entries().next() {
                Some(entry) => [entry.old, entry.new],
                None => [old.member(&token)?, new.member(&token)?],
            };
            (diff, members)
        }
    };
    let mut alignment = diff::align(old, new, diff.options);
    alignment.set_view(view, 0);
    Ok(MemberDiff { diff, alignment })
}

fn filtered(whole: &Arc<Diff<'static>>, view: &diff::View) -> Arc<Diff<'static>> {
    match view.filter.is_empty() && !view.breaking_only {
        true => Arc::clone(whole),
        false => Arc::new(whole.narrowed(view)),
    }
}
