//! Passes each key, paste and click to the part that it is meant for.

use anyhow::Context as _;

use super::App;
use crate::query::convert::looks_like_arm;
use crate::query::pair::Pair;
use crate::tui::context::{Checkable, Unexported};
use crate::tui::prelude::*;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED_EXIT_CODE: u8 = 130;
const ROWS_PER_NOTCH: usize = 3;

/// Whether it goes ahead of any input that waits.
pub fn is_urgent(input: &Event) -> bool {
    matches!(input, &Event::Key(key) if keys::action(&[Scope::ANYWHERE], key).is_some())
}

impl<'a> App<'a> {
    /// The scopes whose keys apply now, the most specific first.
    pub(super) fn scopes(&self) -> &'static [Scope] {
        match (&self.cx.overlay, self.cx.ui.focus) {
            (Some(Overlay::Pager { .. }), _) => &[Scope::PAGER, Scope::ANYWHERE],
            (Some(_), _) => &[Scope::POPUP, Scope::ANYWHERE],
            (None, Focus::Search) => &[Scope::SEARCH, Scope::ANYWHERE],
            (None, Focus::View) if self.shows_project() => Scope::OF_PROJECT,
            (None, Focus::View) if self.shows_findings() => Scope::OF_FINDINGS,
            (None, Focus::View) => self.cx.ui.view.scopes(),
        }
    }

    /// Keys typed ahead of a result act on that result, as if the user had waited for it.
    pub(super) fn next_input(&mut self) -> Option<Event> {
        if let &Event::Key(key) = self.session.type_ahead.front()?
            && keys::action(self.scopes(), key).is_some_and(|action| self.must_wait(action))
        {
            return None;
        }
        self.session.type_ahead.pop_front()
    }

    fn must_wait(&self, action: Action) -> bool {
        let leaves_view = matches!(action, Action::Quit | Action::Help | Action::FocusSearch | Action::Show(_));
        match self.cx.ui.focus {
            _ if self.cx.overlay.is_some() => false,
            Focus::Search => self.session.search.must_wait(action),
            Focus::View => !leaves_view && self.is_busy(self.cx.ui.view),
        }
    }

    pub(super) fn input(&mut self, input: Event) {
        self.cx.ui.status = None;
        let result = self.dispatch(input);
        self.cx.report(result);
        self.settle();
    }

    fn dispatch(&mut self, input: Event) -> Result<()> {
        let offer = self.cx.ui.offer.take_if(|_| self.cx.overlay.is_none());
        match input {
            Event::Key(key) => match keys::action(self.scopes(), key) {
                Some(Action::Fetch) => self.fetch(offer),
                Some(action) => self.act(action)?,
                None => self.edit(Edit::Key(key)),
            },
            // In a prompt it may be a value, such as a deployment's template.
            Event::Paste(text) if looks_like_arm(&text) && !matches!(self.cx.overlay, Some(Overlay::Prompt(_))) => {
                self.snippet.paste(&text, self.session.search.text(), &mut self.cx)?
            }
            Event::Paste(text) => {
                if self.cx.overlay.is_none() {
                    self.session.search.start_anew(&mut self.cx);
                }
                self.edit(Edit::Paste(&text));
            }
            Event::Click(position) => self.click(position)?,
            Event::Wheel(position, motion) => (0..ROWS_PER_NOTCH).for_each(|_| self.wheel(position, motion)),
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit) {
        if self.cx.overlay.is_some() {
            Overlay::edit(edit, &mut self.cx);
        } else if self.cx.ui.focus == Focus::Search {
            self.session.search.edit(edit, &mut self.cx);
        }
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let Self { cx, session, .. } = self;
        match action {
            Action::Interrupt => self.terminate(INTERRUPTED_EXIT_CODE),
            Action::Suspend => cx.effects.push(SideEffect::Suspend),
            Action::Redraw => cx.effects.push(SideEffect::Redraw),
            Action::CancelFetch => session.fetcher.cancel(),
            _ if cx.overlay.is_some() => Overlay::act(action, cx),

            Action::Help => Pager::Help(self.scopes()).open(&mut self.cx),
            Action::PickRelease => releases::pick(cx),
            Action::CopyToken => self.copy_token(),
            Action::CheckProject => self.check_project(),
            _ if cx.ui.focus == Focus::Search => self.act_on_search(action),

            Action::Quit => self.ask_to_quit(),
            Action::FocusSearch => session.search.start_anew(cx),
            Action::SwitchPane => cx.ui.focus = Focus::Search,
            Action::Zoom => cx.ui.wants_search_pane = Some(cx.ui.panes.search.is_empty()),
            Action::Move(motion) => self.move_in_view(motion),
            // One key scrolls the details by a third of their height.
            Action::ScrollDetail(motion) => {
                let lines = (text_area(cx.ui.panes.detail).height / 3).max(1);
                (0..lines).for_each(|_| cx.ui.detail_scroll = step(cx.ui.detail_scroll, motion, 1));
            }
            Action::ToggleMouse => {
                let (mouse, news) = match cx.setup.mouse {
                    Mouse::Free => (Mouse::Captured, "The mouse scrolls and clicks."),
                    Mouse::Captured => (Mouse::Free, "The mouse selects text."),
                };
                cx.setup.mouse = mouse;
                cx.say(news);
            }
            Action::Show(view) => self.show(view),
            Action::CycleView(direction) => self.show(self.cx.ui.view.neighbour(direction)),
            Action::Travel(direction) => self.travel(direction)?,
            Action::PickRelated => self.pick_related()?,
            Action::CompareReleases => releases::pick_two(cx),
            Action::Stack => match self.diff.ready().map(|comparison| &comparison.pair) {
                Some(&Pair::Releases(_, new)) if cx.ui.view == View::Diff => session.stack.ask_or_list(Some(new), cx),
                _ => session.stack.ask_or_list(None, cx),
            },
            Action::CloseStack => {
                if let (Some(_), Load::Ready(comparison)) = (&cx.ui.stack_scope, &mut self.diff) {
                    comparison.leave_stack();
                }
                session.stack.close(cx);
                session.is_listing &= session.listed == Checkable::Project;
            }
            Action::ImportInstalled => session.fetcher.import_installed(cx),

            Action::Copy => self.export().map(|export| self.copy(export))?,
            Action::CopyProperty => self.copy(self.snippet.export_property(self.page()?)?),
            Action::CopyPackageAdd => self.copy(self.page()?.export_way_to_use(self.cx.ui.view)?),
            Action::CopyRegistryLink => {
                self.copy(Export::line(self.cx.query.registry_link(&self.page_in_sight()?.at)?))
            }
            Action::CopyReferenceLink => {
                let page = self.page_in_sight()?;
                self.copy(Export::line(
                    self.cx.query.reference_link(&page.at, page.version_in_sight(self.cx.ui.view)?)?,
                ))
            }
            Action::ViewBare => Pager::Bare(self.export()?.text).open(&mut self.cx),
            Action::Save => Save::of(self.export()?).ask_where(&mut self.cx),
            Action::QuitAndPrint => self.export().map(|export| self.quit(Some(export.text), Unexported::Printed))?,
            _ => self.act_on_view(action)?,
        }
        Ok(())
    }

    /// A diff that a finding has led to is of the upgrade that was checked, so it leads back to the same list.
    fn check_project(&mut self) {
        let in_sight = self.diff.ready().filter(|_| self.cx.ui.view == View::Diff && !self.shows_findings());
        let is_of_project = self.session.listed == Checkable::Project;
        let upgrade = match in_sight.filter(|diff| !(diff.state.is_of_finding && is_of_project)).map(|diff| &diff.pair)
        {
            Some(&Pair::Releases(old, new)) if !new.is_catalog() => Some((old, new)),
            _ => None,
        };
        self.session.project.list(upgrade, &mut self.cx);
    }

    /// Fetches what the last message offered, or else what the view lacks.
    fn fetch(&mut self, offer: Option<Download>) {
        let offer = offer.or_else(|| self.session.findings().missing().filter(|_| self.shows_findings()));
        let Self { cx, page, diff, snippet, session, .. } = self;
        let compared = diff.ready().map(|comparison| &comparison.pair);
        match offer.or_else(|| remedy::missing(page.as_ref(), snippet, compared, cx)) {
            Some(download) => session.fetcher.fetch(download, Afterwards::Stay, cx),
            None => cx.say(format!(
                "The descriptions are already held; {} fetches other releases.",
                key_for(Action::PickRelease)
            )),
        }
    }

    fn act_on_search(&mut self, action: Action) {
        let is_untouched = self.session.search.keep_query();
        match action {
            Action::SwitchPane if self.has_view() => self.cx.ui.focus = Focus::View,
            Action::Back if is_untouched && self.page.is_some() => self.cx.ui.focus = Focus::View,
            _ => self.session.search.act(action, &mut self.cx),
        }
    }

    pub(super) fn move_in_view(&mut self, motion: Motion) {
        self.leave_row();
        if let Some(cursor) = self.view_cursor() {
            cursor.go(motion);
        }
    }

    /// The code is about the whole snippet, and any other detail about the selected row.
    fn leave_row(&mut self) {
        if self.cx.ui.view != View::Snippet {
            self.cx.ui.detail_scroll = 0;
        }
    }

    fn act_on_view(&mut self, action: Action) -> Result<()> {
        self.leave_row();
        if self.shows_project() {
            return self.session.project.act(action, &mut self.cx);
        } else if self.shows_findings() {
            return self.session.stack.act(action, &mut self.cx);
        }
        match (self.cx.ui.view, self.diff.ready_mut(), &mut self.page) {
            (View::Diff, Some(comparison), page) => comparison.act(action, page.as_ref(), &mut self.cx),
            (View::Diff, None, _) | (.., None) => {}
            (View::Snippet, _, Some(page)) => self.snippet.act(action, page, &mut self.cx)?,
            (.., Some(page)) => page.act(action, &mut self.cx)?,
        }
        Ok(())
    }

    fn has_view(&self) -> bool {
        self.page.is_some() || self.diff.ready().is_some() || self.shows_findings()
    }

    fn page(&self) -> Result<&Page<'a>> {
        self.page.as_ref().context("open a resource first")
    }

    /// Unlike [`Self::page`], never one that a list of other resources hides.
    fn page_in_sight(&self) -> Result<&Page<'a>> {
        let is_listing = self.shows_findings() || self.diff.ready().is_some_and(|diff| !diff.is_at_member());
        anyhow::ensure!(!(self.cx.ui.view == View::Diff && is_listing), "open a resource first");
        self.page()
    }

    /// What the view in sight is about, as text.
    fn export(&mut self) -> Result<Export> {
        match self.cx.ui.view {
            View::Properties => Ok(self.page()?.export_path()),
            View::Timeline => self.page()?.export_way_to_use(View::Timeline),
            View::Diff if self.shows_findings() => self.session.findings().export(),
            View::Diff => self.diff.ready().context("nothing is compared yet")?.export(),
            View::Snippet => self.snippet.export(self.page.as_ref().context("open a resource first")?),
        }
    }

    fn copy(&mut self, export: Export) {
        self.session.outbox.copy(export, &mut self.cx);
    }

    fn copy_token(&mut self) {
        let token = match self.cx.ui.focus {
            Focus::Search => self.session.search.selected_hit().map(|hit| hit.token.clone()),
            Focus::View => self.page.as_ref().map(|page| page.at.member.token()),
        };
        if let Some(token) = token {
            self.copy(Export::line(token.to_string()));
        }
    }

    /// A click selects, and a second one opens.
    fn click(&mut self, position: Position) -> Result<()> {
        let panes = self.cx.ui.panes;
        if self.cx.overlay.is_some() {
            Overlay::click(position, &mut self.cx);
        } else if let Some(view) = chrome::tab_at(panes.header, position) {
            self.cx.ui.focus = if self.has_view() { Focus::View } else { Focus::Search };
            self.show(view);
        } else if panes.search.contains(position) {
            self.session.search.click(position, &mut self.cx);
        } else if self.has_view() && panes.main.union(panes.detail).contains(position) {
            let had_focus = std::mem::replace(&mut self.cx.ui.focus, Focus::View) == Focus::View;
            let cursor = self.cx.ui.cursor.unwrap_or_default();
            let position = cursor.unwrapped(position, panes.rows, self.row_heights());
            if self.view_cursor().is_some_and(|cursor| cursor.click(position, panes.rows)) && had_focus {
                let is_tree = matches!(self.cx.ui.view, View::Properties | View::Snippet);
                self.act_on_view(if is_tree { Action::Toggle } else { Action::Accept })?;
            }
        }
        Ok(())
    }

    /// The wheel moves whatever is under the pointer.
    fn wheel(&mut self, position: Position, motion: Motion) {
        let ui = &mut self.cx.ui;
        if self.cx.overlay.is_some() {
            Overlay::act(Action::Move(motion), &mut self.cx);
        } else if ui.panes.search.contains(position) {
            ui.focus = Focus::Search;
            self.act_on_search(Action::Move(motion));
        } else if ui.panes.detail.contains(position) {
            ui.detail_scroll = step(ui.detail_scroll, motion, 1);
        } else {
            self.move_in_view(motion);
        }
    }
}
