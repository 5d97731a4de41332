//! Holds the explorer's parts, and passes events and commands between them.

mod draw;
mod input;
mod navigate;

use std::collections::VecDeque;
use std::sync::Arc;

use super::Fetched;
use super::context::{Checkable, Unexported};
use super::fetch::Fetcher;
use super::outbox::Outbox;
use super::page::{Bookmark, Visited};
use super::prelude::*;
use super::project::{self, ProjectCheck};
use super::search::Search;
use super::stack::StackFile;
use super::views::diff::{self, Comparison, DiffState};
use super::views::findings::{FindingsView, Peek};
use super::views::snippet::SnippetView;
use crate::query::check::Stack;
use crate::query::editor::Work;
use crate::query::pair::{Pair, PairName};
use crate::schema::ReleaseId;

/// The explorer's whole state, which borrows one store.
pub struct App<'a> {
    cx: Context<'a>,
    /// The resource or function in sight, with its tree and timeline.
    page: Option<Page<'a>>,
    diff: Load<Comparison<'a>>,
    snippet: SnippetView<'a>,
    peek: Peek<'a>,
    session: Session,
}

/// The parts that borrow nothing, and so carry over to another store as they are.
#[derive(Default)]
struct Session {
    search: Search,
    visited: Visited,
    stack: StackFile,
    project: ProjectCheck,
    /// Whose findings were listed last, and whether they still stand in the Diff view's place.
    listed: Checkable,
    is_listing: bool,
    outbox: Outbox,
    fetcher: Fetcher,
    /// Input that needs a result which is still being worked out.
    type_ahead: VecDeque<Event>,
    /// Set while quitting waits for the clipboard.
    exit: Option<(Exit, Unexported)>,
}

/// An explorer that has let go of its store.
pub struct Closed {
    release: ReleaseId,
    setup: Setup,
    ui: Ui,
    page: Option<Bookmark>,
    diff: Option<(PairName, DiffState)>,
    work: Work,
    session: Session,
}

impl<'a> App<'a> {
    /// Opens at a search for `text`, which may be empty.
    pub fn new(query: Query<'a>, release: &'a Release, setup: Setup, text: &str) -> Self {
        let mut cx = Context::new(query, release, setup, Ui::default());
        let mut search = Search::new(text);
        search.run(&mut cx);
        releases::report_start(&mut cx);
        let snippet = SnippetView::new(Work::default(), &cx);
        let mut session = Session { search, ..Session::default() };
        session.project.check(&mut cx);
        Self { cx, page: None, diff: Load::NotStarted, snippet, peek: Peek::default(), session }
    }

    /// Opens at a stack's findings. `from` overrides the release that the stack names.
    pub fn with_stack(mut self, stack: Stack, from: Option<&'a Release>, to: &'a Release) -> Self {
        self.cx.send(Command::OpenStack { stack: Arc::new(stack), from, to });
        self
    }

    /// The only way in which the state changes.
    pub fn update(&mut self, event: Event) -> Vec<SideEffect<'a>> {
        match event {
            Event::Resize(width, height) => {
                self.cx.ui.size = Size::new(width, height);
                self.settle();
            }
            Event::FetchProgress(progress) => self.session.fetcher.progress = progress,
            Event::JobDone => self.settle(),
            Event::Resume => self.cx.effects.push(SideEffect::Resume),
            Event::Terminate(code) => self.terminate(code),
            input if input::is_urgent(&input) => self.input(input),
            input => self.session.type_ahead.push_back(input),
        }
        while let Some(input) = self.next_input() {
            self.input(input);
        }
        // A picker's choices borrow the old store, so the new one waits until the picker is closed.
        if let Some(fetched) = self.session.fetcher.fetched.take_if(|_| self.cx.overlay.is_none()) {
            self.cx.effects.push(SideEffect::Reopen(fetched));
        }
        if let Some((exit, unexported)) = self.session.exit.take_if(|_| !self.session.outbox.is_copying()) {
            self.leave(exit, unexported);
        }
        std::mem::take(&mut self.cx.effects)
    }

    /// Whether a result that belongs in the next frame may arrive at any moment.
    pub(super) fn is_waiting(&self) -> bool {
        self.session.search.is_nearly_done()
            || self.peek.is_busy()
            || self.is_busy(View::Timeline)
            || self.is_busy(self.cx.ui.view)
    }

    /// Whether a view waits for a job.
    fn is_busy(&self, view: View) -> bool {
        match view {
            View::Timeline => self.page.as_ref().is_some_and(|page| page.timeline.is_busy()),
            View::Diff if self.session.is_listing => match self.session.listed {
                Checkable::Stack => self.session.stack.findings.report.is_running(),
                Checkable::Project => self.session.project.is_busy(),
            },
            View::Diff => self.diff.is_running() || self.diff.ready().is_some_and(Comparison::is_busy),
            View::Properties | View::Snippet => false,
        }
    }

    fn shows_findings(&self) -> bool {
        self.cx.ui.view == View::Diff && self.session.is_listing
    }

    fn shows_project(&self) -> bool {
        self.shows_findings() && self.session.listed == Checkable::Project
    }

    pub(super) fn size(&self) -> Size {
        self.cx.ui.size
    }

    /// Bare text is there to be selected with the mouse.
    pub(super) fn mouse(&self) -> Mouse {
        let is_bare = matches!(self.cx.overlay, Some(Overlay::Pager { pager: Pager::Bare(_), .. }));
        if is_bare { Mouse::Free } else { self.cx.setup.mouse }
    }

    /// Drops whatever borrows the store, and keeps the user's place by name.
    pub fn close(self) -> Closed {
        let Context { release, setup, ui, .. } = self.cx;
        let page = self.page.map(Page::into_bookmark);
        let diff = self.diff.ready().map(|comparison| (comparison.pair.name(), comparison.state.clone()));
        Closed {
            release: release.id().clone(),
            setup,
            ui,
            page,
            diff,
            work: self.snippet.editor.into_work(),
            session: self.session,
        }
    }

    /// Runs once after each event. Every part takes in its finished jobs and starts those that the
    /// screen now needs, and then the panes are laid out.
    fn settle(&mut self) {
        self.obey_commands();
        self.session.search.settle(&mut self.cx);
        self.session.outbox.settle(&mut self.cx);
        self.session.stack.settle(&mut self.cx);
        if self.session.project.settle(&mut self.cx) {
            self.session.search.refresh_start(&mut self.cx);
        }
        self.session.fetcher.settle(&mut self.cx);
        self.obey_commands();
        self.peek.settle(self.shows_project().then_some(&self.session.project.findings), &mut self.cx);
        if self.shows_findings() {
            self.session.stack.settle_findings(&mut self.cx);
        } else if self.cx.ui.view == View::Diff {
            diff::settle(&mut self.diff, self.page.as_ref(), &mut self.cx);
            self.obey_commands();
        }
        if let Some(page) = &mut self.page {
            page.settle(&mut self.cx);
            if self.cx.ui.view == View::Snippet {
                let search = &self.session.search;
                let is_found = search.selected_hit().is_some_and(|hit| hit.token == page.at.member.token());
                self.snippet.settle(page, if is_found { search.text() } else { "" }, &self.cx);
            }
            if self.cx.ui.focus == Focus::View {
                self.session.visited.visit(page.place());
            }
        }
        self.lay_out();
        if let Some(page) = self.page.as_ref().filter(|_| self.cx.ui.view == View::Snippet) {
            self.snippet.follow_selection(page, &mut self.cx.ui);
        }
    }

    fn obey_commands(&mut self) {
        while let Some(command) = self.cx.commands.pop_front() {
            self.obey(command);
        }
    }

    fn obey(&mut self, command: Command<'a>) {
        let Self { cx, page, diff, snippet, session, .. } = self;
        match command {
            Command::Preview(destination) => {
                cx.ui.view = View::Properties;
                self.set_page(destination.map(Page::new));
            }
            Command::Enter(destination) => self.enter(destination),
            Command::Accompany(at) => *page = at.map(|at| Page::new(at.into())),
            Command::MoveInView(motion) => self.move_in_view(motion),
            Command::Filter(text) => match (cx.ui.view, diff, page) {
                (View::Diff, Load::Ready(comparison), _) => comparison.change_filters(|filters| filters.filter = text),
                (View::Properties | View::Snippet, _, Some(page)) => page.tree.set_filter(&text),
                _ => {}
            },
            Command::FollowPath(path) => page.iter_mut().for_each(|page| page.timeline.follow(&path)),
            Command::Answer(answer) => {
                if let Some(page) = page {
                    let outcome = snippet.take(answer, page, cx);
                    cx.report(outcome);
                }
            }
            Command::Compare(pair, level) => cx.send(Command::OpenDiff(pair, Box::new(level.into()))),
            Command::OpenDiff(pair, state) => {
                *diff = Load::Ready(Comparison::new(pair, *state));
                session.is_listing = false;
                cx.ui.show(View::Diff);
                cx.ui.focus = Focus::View;
            }
            Command::PickUpgrade(own) => project::pick_new(own, cx),
            Command::CheckProject(old, new) => session.project.list(Some((old, new)), cx),
            Command::Fix(which) => session.project.fix(which, cx),
            Command::ListFindings => cx.send(Command::ListFindingsOf(session.listed)),
            Command::ListFindingsOf(listed) => {
                session.listed = listed;
                session.is_listing = true;
                cx.ui.show(View::Diff);
                cx.ui.focus = Focus::View;
            }
            Command::CompareReleases(old, new, level) => {
                cx.ui.baseline = Some(old.id().clone());
                cx.send(Command::Compare(Pair::Releases(old, new), level));
            }
            Command::SwitchRelease(release) => self.switch_release(release),
            Command::PickNewRelease(old) => releases::pick_new(old, cx),
            Command::Fetch(download, afterwards) => session.fetcher.fetch(download, afterwards, cx),
            Command::ReadStack(path) => session.stack.read(path, cx),
            Command::OpenStack { stack, from, to } => session.stack.open(stack, from, to, cx),
            Command::AskWhereToSave(save) => save.ask_where(cx),
            Command::Save(save) => session.outbox.save(save, cx),
            Command::Quit => self.ask_to_quit(),
            Command::QuitAnyway(unexported) => self.quit(None, unexported),
        }
    }

    fn terminate(&mut self, code: u8) {
        self.leave(Exit { code, ..Exit::default() }, Unexported::Printed);
    }

    fn ask_to_quit(&mut self) {
        let count = self.snippet.editor.count_unexported(|code| self.session.outbox.gives(code));
        if count == 0 {
            return self.quit(None, Unexported::Printed);
        }
        let choice = |name, unexported| Choice::new(name, Line::default(), Command::QuitAnyway(unexported));
        let choices =
            [choice("Print the code and quit", Unexported::Printed), choice("Discard it", Unexported::Discarded)];
        Picker::new(format!("Not copied: your work on {}", layout::count(count, "resource")), choices)
            .open(&mut self.cx);
    }

    /// A copy that is under way finishes first, unless the user asks twice.
    fn quit(&mut self, text: Option<String>, unexported: Unexported) {
        match self.session.exit.take() {
            Some((exit, unexported)) => self.leave(exit, unexported),
            None => self.session.exit = Some((Exit { text, ..Exit::default() }, unexported)),
        }
    }

    fn leave(&mut self, mut exit: Exit, unexported: Unexported) {
        if unexported == Unexported::Printed {
            let was_given = |code: &str| self.session.outbox.gives(code) || exit.text.as_deref() == Some(code);
            exit.unexported = self.snippet.editor.unexported_code(was_given);
        }
        self.cx.effects.push(SideEffect::Quit(exit));
    }
}

impl Session {
    fn findings(&self) -> &FindingsView {
        match self.listed {
            Checkable::Stack => &self.stack.findings,
            Checkable::Project => &self.project.findings,
        }
    }

    fn findings_mut(&mut self) -> &mut FindingsView {
        match self.listed {
            Checkable::Stack => &mut self.stack.findings,
            Checkable::Project => &mut self.project.findings,
        }
    }
}

impl Closed {
    /// The explorer as it was, on the store that a fetch has opened.
    pub fn reopen(mut self, Fetched { store, release_to_show, .. }: &Fetched) -> App<'_> {
        // Another process may have removed the release that was in sight.
        let release = store.find(&self.release).or(store.newest().ok()).expect("the fetch has found a newest release");
        let mut cx = Context::new(Query::new(store), release, self.setup, self.ui);
        let page = self.page.and_then(|page| cx.report(page.reopen(cx.query)));
        // The comparison stays closed if the new store lacks one of its sides.
        let at = page.as_ref().map(|page| &page.at);
        let diff = self.diff.and_then(|(pair, state)| Some(Comparison::new(pair.find(cx.query, at)?, state)));
        let diff = diff.map_or(Load::NotStarted, Load::Ready);
        let other = release_to_show.as_ref().and_then(|id| store.find(id)).filter(|&other| other != release);
        cx.commands.extend(other.map(Command::SwitchRelease));
        // What was fetched may settle a finding.
        self.session.stack.findings.report = Load::NotStarted;
        self.session.project.check(&mut cx);
        let snippet = SnippetView::new(self.work, &cx);
        App { cx, page, diff, snippet, peek: Peek::default(), session: self.session }
    }

    /// Stops any fetch and waits for every save. Returns why each text that is in no file is not.
    pub fn finish(self) -> Vec<String> {
        self.session.fetcher.stop();
        self.session.outbox.finish()
    }
}
