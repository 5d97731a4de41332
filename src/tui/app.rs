//! The explorer's whole state.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use ratatui::layout::Size;

use super::event::{Effect, Event, Exit, Lane, Message};
use super::keys::{Scope, View};
use super::state::{Comparison, Fetching, History, Overlay, Page, Paged, Search};
use crate::check::Stack;
use crate::host::project::Project;
use crate::render::{Line, Look, Span, style};
use crate::schema::{ReleaseId, text};
use crate::search::Mode;
use crate::snippet::Language;
use crate::store::{Locations, Release, Store};

/// What the explorer starts from. The store lives as long as the process, so that views and
/// workers can hold its members freely.
pub struct Setup {
    pub store: &'static Store,
    pub release: &'static Release,
    pub locations: Locations,
    pub project: Option<Project>,
    pub look: Look,
    pub captures_mouse: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Focus {
    Search,
    View,
}

pub struct App {
    pub(super) setup: Setup,
    pub(super) size: Size,
    pub(super) focus: Focus,
    pub(super) view: View,
    /// Whether the search pane is shown beside a view, once the user has said.
    pub(super) wants_search_pane: Option<bool>,
    pub(super) search: Search,
    /// The resource or function in sight.
    pub(super) page: Option<Page>,
    pub(super) comparison: Option<Comparison>,
    /// The stack that release diffs are narrowed to, and the release to take it for instead of its own.
    pub(super) stack: Option<(Arc<Stack>, Option<&'static Release>)>,
    /// The release that the user last chose to compare with.
    pub(super) baseline: Option<ReleaseId>,
    pub(super) language: Language,
    pub(super) detail_scroll: usize,
    pub(super) history: History,
    pub(super) overlay: Option<Overlay>,
    /// Shown in place of the footer until the next key.
    pub(super) status: Option<Line<'static>>,
    pub(super) fetching: Option<Fetching>,
    /// Input that needs a result which is still being worked out.
    pub(super) type_ahead: VecDeque<Event>,
    pub(super) pending_exit: Option<Exit>,
    pub(super) effects: Vec<Effect>,
    /// Each text that could not be saved, and why.
    pub(super) unsaved: Vec<(String, String)>,
    /// The newest unfinished job of each lane.
    tickets: HashMap<Lane, u64>,
    next_ticket: u64,
}

impl App {
    pub fn new(setup: Setup, query: &str) -> Self {
        let mut app = Self {
            language: setup.project.as_ref().and_then(|project| project.language).unwrap_or(Language::Python),
            setup,
            size: Size::default(),
            focus: Focus::Search,
            view: View::Properties,
            wants_search_pane: None,
            search: Search::new(query),
            page: None,
            comparison: None,
            stack: None,
            baseline: None,
            detail_scroll: 0,
            history: History::default(),
            overlay: None,
            status: None,
            fetching: None,
            type_ahead: VecDeque::new(),
            pending_exit: None,
            effects: Vec::new(),
            unsaved: Vec::new(),
            tickets: HashMap::new(),
            next_ticket: 0,
        };
        app.run_search();
        app.report_start();
        app
    }

    /// Capture is off while bare text is shown, since that is for selecting with the mouse.
    pub fn captures_mouse(&self) -> bool {
        self.setup.captures_mouse && !matches!(self.overlay, Some(Overlay::Pager { text: Paged::Bare(_), .. }))
    }

    /// Whether a result that belongs in the next frame may arrive at any moment. A property search
    /// takes longer than a frame can wait, and every core.
    pub fn is_waiting(&self) -> bool {
        let is_searching_names = self.is_busy(Lane::Search) && self.search.mode == Mode::Members;
        is_searching_names || self.is_busy(Lane::Timeline) || self.is_busy(Lane::Diff)
    }

    /// The scopes whose keys apply now, the most specific first.
    pub(super) fn scopes(&self) -> &'static [Scope] {
        use Scope::*;
        match &self.overlay {
            Some(Overlay::Picker(_) | Overlay::Prompt(_)) => &[Popup, Anywhere],
            Some(_) => &[Pager, Anywhere],
            None => self.scopes_beneath(),
        }
    }

    /// The scopes that apply once any overlay is closed.
    pub(super) fn scopes_beneath(&self) -> &'static [Scope] {
        use Scope::*;
        match (self.focus, self.view) {
            (Focus::Search, _) => &[Search, Anywhere],
            (_, View::Properties) => &[Properties, Tree, Views, Anywhere],
            (_, View::Timeline) => &[Timeline, Views, Anywhere],
            (_, View::Diff) => &[Diff, Views, Anywhere],
            (_, View::Snippet) => &[Snippet, Tree, Views, Anywhere],
        }
    }

    /// The chosen language, unless the catalog is in sight, which has only its own two.
    pub(super) fn language(&self) -> Language {
        if self.setup.release.is_catalog() && self.language.is_pulumi() { Language::Bicep } else { self.language }
    }

    pub(super) fn say(&mut self, message: impl AsRef<str>) {
        self.status = Some(text::clean_line(message.as_ref()).into_owned().into());
    }

    pub(super) fn warn(&mut self, message: impl std::fmt::Display) {
        let message = text::clean_line(&format!("{message:#}")).into_owned();
        self.status = Some(vec![Span::styled("⚠ ", style::WARNING), Span::raw(message)].into());
    }

    /// Runs `job` on the lane's thread, then `apply` within `update`, unless a newer job has taken its place.
    pub(super) fn work<T: Send + 'static>(
        &mut self,
        lane: Lane,
        job: impl FnOnce(&Sender<Message>) -> T + Send + 'static,
        apply: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        self.next_ticket += 1;
        let ticket = self.next_ticket;
        self.tickets.insert(lane, ticket);
        let job = move |messages: &Sender<Message>| {
            let result = job(messages);
            let apply = Box::new(move |app: &mut Self| apply(app, result));
            // Sending fails only once the explorer has quit.
            let _ = messages.send(Message::Event(Event::Finished { lane, ticket, apply }));
        };
        self.effects.push(Effect::Work(lane, Box::new(job)));
    }

    pub(super) fn is_busy(&self, lane: Lane) -> bool {
        self.tickets.contains_key(&lane)
    }

    /// Makes the lane ignore the result of its current job.
    pub(super) fn abandon(&mut self, lane: Lane) {
        self.tickets.remove(&lane);
    }

    /// Whether a finished job is still wanted.
    pub(super) fn redeem(&mut self, lane: Lane, ticket: u64) -> bool {
        let is_newest = self.tickets.get(&lane) == Some(&ticket) && self.tickets.remove(&lane).is_some();
        is_newest || lane == Lane::Save
    }
}
