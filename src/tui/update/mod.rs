//! Every change of state: an event comes in, and effects go out.

mod compare;
mod copy;
mod diff;
mod fetch;
mod mouse;
mod overlay;
mod page;
mod release;
mod search;
mod snippet;
mod stack;
mod timeline;
mod tree;

use ratatui::layout::Size;

use super::app::{App, Focus};
use super::cursor::{Cursor, step};
use super::event::{Effect, Event, Exit, Lane};
use super::geometry::{Geometry, text_area};
use super::keys::{self, Action, View};
use super::present;
use super::state::Paged;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED_EXIT_CODE: u8 = 130;

impl App {
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Resize(width, height) => self.size = Size::new(width, height),
            Event::FetchProgress(progress) => {
                self.fetching.iter_mut().for_each(|fetching| fetching.progress.clone_from(&progress))
            }
            Event::Finished { lane, ticket, apply } => {
                if self.redeem(lane, ticket) {
                    apply(self);
                }
            }
            Event::Key(ref key) if keys::action(&[keys::Scope::Anywhere], key).is_some() => self.input(event),
            input => self.type_ahead.push_back(input),
        }
        self.settle();
        while self.type_ahead.front().is_some_and(|input| !self.must_wait(input)) {
            let input = self.type_ahead.pop_front().expect("it was just seen");
            self.input(input);
            self.settle();
        }
        if !self.is_busy(Lane::Clipboard) {
            self.effects.extend(self.pending_exit.take().map(Effect::Quit));
        }
        std::mem::take(&mut self.effects)
    }

    /// Keys typed ahead of a result act on that result, as if the user had waited for it.
    fn must_wait(&self, input: &Event) -> bool {
        let Event::Key(key) = input else { return false };
        let Some(action) = keys::action(self.scopes(), key) else { return false };
        let leaves = matches!(action, Action::Quit | Action::Help | Action::FocusSearch | Action::Show(_));
        match (self.focus, self.view) {
            _ if self.overlay.is_some() => false,
            (Focus::Search, _) => {
                let may_go_elsewhere =
                    action == Action::GoElsewhere || (action == Action::Accept && self.search.row_count() == 0);
                self.is_busy(Lane::Search) || (may_go_elsewhere && self.is_busy(Lane::Elsewhere))
            }
            (_, View::Timeline) => !leaves && self.is_busy(Lane::Timeline),
            (_, View::Diff) => !leaves && self.is_busy(Lane::Diff),
            _ => false,
        }
    }

    fn input(&mut self, input: Event) {
        self.status = None;
        match input {
            Event::Key(key) => match keys::action(self.scopes(), &key) {
                Some(action) => self.act(action),
                None => self.edit(|field| field.edit(&key)),
            },
            Event::Paste(text) => {
                if self.overlay.is_none() {
                    self.start_new_search();
                }
                self.edit(|field| field.insert(&text));
            }
            Event::Click(position) => self.click(position),
            Event::Wheel(position, motion) => self.wheel(position, motion),
            Event::Resize(..) | Event::Finished { .. } | Event::FetchProgress(_) => {}
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Interrupt => {
                self.effects.push(Effect::Quit(Exit { code: INTERRUPTED_EXIT_CODE, ..Exit::default() }))
            }
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Redraw => self.effects.push(Effect::Redraw),
            Action::CancelFetch => _ = self.cancel_fetch(),
            _ if self.overlay.is_some() => self.act_on_overlay(action),

            Action::Quit => self.quit(None),
            Action::Help => self.open_pager(Paged::Help),
            Action::ToggleMouse => {
                self.setup.captures_mouse ^= true;
                self.say(if self.setup.captures_mouse {
                    "The mouse scrolls and clicks."
                } else {
                    "The mouse selects text."
                });
            }
            Action::PickRelease => self.pick_release(),
            Action::CopyToken => self.copy_token(),
            _ if self.focus == Focus::Search => self.act_on_search(action),

            Action::FocusSearch => self.start_new_search(),
            Action::SwitchPane => self.focus = Focus::Search,
            Action::Zoom => self.wants_search_pane = Some(Geometry::of(self).search.is_empty()),
            Action::Show(view) => self.show(view),
            Action::NextView => self.show(View::ALL[(self.view as usize + 1) % View::ALL.len()]),
            Action::PreviousView => self.show(View::ALL[(self.view as usize + View::ALL.len() - 1) % View::ALL.len()]),
            Action::ScrollDetail(motion) => {
                self.detail_scroll =
                    (0..self.detail_step()).fold(self.detail_scroll, |scroll, _| step(scroll, motion, 1));
            }
            Action::CopyPackageAdd => self.copy_package_add(),
            Action::GoBack => self.travel(false),
            Action::GoForward => self.travel(true),
            Action::PickRelated => self.pick_related(),
            Action::CompareReleases => self.pick_two_releases(),
            Action::Stack => self.stack_key(),
            Action::CloseStack => self.close_stack(),
            Action::Fetch => self.fetch_descriptions(),
            Action::ImportInstalled => self.import_installed(),
            Action::Copy | Action::CopyProperty | Action::ViewBare | Action::Save | Action::QuitAndPrint => {
                self.hand_over(action)
            }
            _ => self.act_on_view(action),
        }
    }

    fn act_on_view(&mut self, action: Action) {
        if self.view != View::Snippet {
            self.detail_scroll = 0;
        }
        match self.view {
            View::Properties => self.act_on_tree(action),
            View::Timeline => self.act_on_timeline(action),
            View::Diff => self.act_on_diff(action),
            View::Snippet => self.act_on_snippet(action),
        }
    }

    /// A copy that is under way finishes first, unless the user asks twice.
    fn quit(&mut self, text: Option<String>) {
        match self.pending_exit.take() {
            Some(exit) => self.effects.push(Effect::Quit(exit)),
            None => self.pending_exit = Some(Exit { text, ..Exit::default() }),
        }
    }

    /// The number of rows in the main pane.
    fn page_height(&self) -> usize {
        Geometry::of(self).rows.height.into()
    }

    fn detail_step(&self) -> usize {
        usize::from(text_area(Geometry::of(self).detail).height / 3).max(1)
    }

    /// Asks for whatever the screen now lacks, and keeps every selection in sight.
    fn settle(&mut self) {
        self.settle_page();
        self.settle_timeline();
        self.settle_diff();
        self.settle_overlay();
        let panes = Geometry::of(self);
        self.search.cursor.settle(self.search.row_count(), panes.results.height.into());
        let view = present::view(self);
        let (length, detail) = (view.row_count(), text_area(panes.detail));
        let max_scroll = if self.detail_scroll > 0 {
            view.detail(detail.width.into(), 0, detail.height.into()).max_scroll
        } else {
            0
        };
        drop(view);
        self.detail_scroll = self.detail_scroll.min(max_scroll);
        if let Some(cursor) = self.view_cursor().filter(|_| length > 0) {
            cursor.settle(length, panes.rows.height.into());
        }
    }

    fn view_cursor(&mut self) -> Option<&mut Cursor> {
        match self.view {
            View::Properties | View::Snippet => Some(&mut self.page.as_mut()?.tree.cursor),
            View::Timeline => self.page.as_mut()?.point.as_mut(),
            View::Diff => Some(&mut self.comparison.as_mut()?.cursor),
        }
    }
}
