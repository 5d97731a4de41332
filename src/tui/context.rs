//! What every part of the explorer is given, and what it can ask of the others.

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use super::jobs::Events;
use super::prelude::*;
use super::project::Fixes;
use super::views::diff::DiffState;
use super::views::snippet::Answer;
use crate::host::project::{Detection, Required};
use crate::query::check::Stack;
use crate::query::diff::Scope as DiffScope;
use crate::query::member::Description;
use crate::query::pair::Pair;
use crate::query::snippet::{Language, language_for};
use crate::render::Look;
use crate::schema::{ReleaseId, Token, Version, text};
use crate::store::Locations;

/// The explorer's surroundings.
pub struct Setup {
    pub locations: Locations,
    pub detection: Option<Detection>,
    /// Where Pulumi keeps its plugins and schemas.
    pub pulumi_home: Option<PathBuf>,
    pub look: Look,
    pub mouse: Mouse,
}

/// Which side of the screen has the keys, unless an overlay takes them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Search,
    View,
}

/// What can have findings.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Checkable {
    #[default]
    Stack,
    Project,
}

/// The state of the screen as a whole.
#[derive(Default)]
pub struct Ui {
    pub size: Size,
    pub focus: Focus,
    pub view: View,
    /// Whether the search pane is shown beside a view, once the user has said.
    pub wants_search_pane: Option<bool>,
    /// As of the last event, and so as the user sees them.
    pub panes: Panes,
    /// The main pane's, likewise.
    pub cursor: Option<Cursor>,
    pub detail_scroll: usize,
    /// The release that the user last chose to compare with.
    pub baseline: Option<ReleaseId>,
    /// The open stack's resources, to which release diffs are narrowed.
    pub stack_scope: Option<DiffScope>,
    /// The resources that the project's source has, once it is read.
    pub project_resources: Vec<Token>,
    /// The language that the user chose for snippets.
    pub language: Option<Language>,
    /// Shown in place of the key hints until the next key.
    pub status: Option<Line>,
    /// What the last message promised of the fetch key. It lapses with the next key that no overlay takes.
    pub offer: Option<Download>,
}

impl Ui {
    pub fn show(&mut self, view: View) {
        self.view = view;
        self.detail_scroll = 0;
    }
}

/// A request from one part to another, which `App` passes on once the sender has returned.
#[derive(Clone)]
pub enum Command<'a> {
    /// Show this beside the search results.
    Preview(Option<Destination<'a>>),
    /// Open this in the view, in its own release.
    Enter(Destination<'a>),
    /// Make the other views show this member of the current release, and leave the diff as it is.
    Accompany(Option<Description<'a>>),
    MoveInView(Motion),
    Filter(String),
    FollowPath(String),
    Answer(Answer),
    Compare(Pair<'a>, Level),
    /// As `Compare`, and later diffs of a member start from the same old release.
    CompareReleases(&'a Release, &'a Release, Level),
    /// As `Compare`, with all that the view keeps.
    OpenDiff(Pair<'a>, Box<DiffState>),
    /// Go back to the findings that were listed last.
    ListFindings,
    ListFindingsOf(Checkable),
    /// Ask for the release to upgrade the project to from this one.
    PickUpgrade(&'a Release),
    /// List the project's findings for the upgrade from one release to another.
    CheckProject(&'a Release, &'a Release),
    Fix(Fixes),
    SwitchRelease(&'a Release),
    /// Ask for the release to compare this old one with.
    PickNewRelease(&'a Release),
    Fetch(Download, Afterwards),
    ReadStack(String),
    OpenStack {
        stack: Arc<Stack>,
        from: Option<&'a Release>,
        to: &'a Release,
    },
    AskWhereToSave(Save),
    Save(Save),
    /// Asks first, if there is work that the user has not been given.
    Quit,
    QuitAnyway(Unexported),
}

/// What becomes of work that was neither copied nor saved, on quitting.
#[derive(Clone, Copy, PartialEq)]
pub enum Unexported {
    Printed,
    Discarded,
}

/// What the parts share.
pub struct Context<'a> {
    pub query: Query<'a>,
    /// The release in sight.
    pub release: &'a Release,
    pub setup: Setup,
    pub ui: Ui,
    pub overlay: Option<Overlay<'a>>,
    pub commands: VecDeque<Command<'a>>,
    pub effects: Vec<SideEffect<'a>>,
}

impl<'a> Context<'a> {
    pub fn new(query: Query<'a>, release: &'a Release, setup: Setup, ui: Ui) -> Self {
        Self { query, release, setup, ui, overlay: None, commands: VecDeque::new(), effects: Vec::new() }
    }

    pub fn say(&mut self, message: impl AsRef<str>) {
        self.ui.status = Some(text::clean_line(message.as_ref()).into_owned().into());
    }

    pub fn warn(&mut self, message: impl Display) {
        let message = text::clean_line(&message.to_string()).into_owned();
        self.ui.status = Some(vec![Span::styled("⚠ ", style::WARNING), Span::raw(message)].into());
    }

    /// Gives the value or else tells of the error, and of the next step.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        let tell = |error| {
            self.warn(remedy::explain(&error));
            self.ui.offer = remedy::download(&error);
        };
        result.map_err(tell).ok()
    }

    pub fn send(&mut self, command: Command<'a>) {
        self.commands.push_back(command);
    }

    /// Asks a slow question in the background.
    pub fn ask<T: Send + 'a>(&mut self, lane: Lane, question: impl FnOnce(Query<'a>) -> T + Send + 'a) -> Pending<T> {
        let query = self.query;
        let (job, pending) = Job::new(lane, move |_| question(query));
        self.effects.push(SideEffect::Ask(job));
        pending
    }

    /// Works on files, the clipboard or the network in the background.
    pub fn perform<T>(&mut self, lane: Lane, task: impl FnOnce(&Events) -> T + Send + 'static) -> Pending<T>
    where
        T: Send + 'static,
    {
        let (job, pending) = Job::new(lane, task);
        self.effects.push(SideEffect::Perform(job));
        pending
    }

    /// The release or the range that the project uses.
    pub fn required(&self) -> Option<&Required> {
        self.setup.detection.as_ref()?.required.as_ref()
    }

    /// The Python SDK in the project's virtual environment.
    pub fn installed_sdk(&self) -> Option<&PathBuf> {
        self.setup.detection.as_ref()?.project.python_sdk.as_ref()
    }

    pub fn is_installed(&self, version: Version) -> bool {
        self.installed_sdk().and(self.required()).is_some_and(|required| required.version.exact() == Some(version))
    }

    pub fn project_language(&self) -> Option<Language> {
        self.setup.detection.as_ref()?.project.language
    }

    /// The language that snippets are written in now.
    pub fn language(&self) -> Language {
        language_for(self.release, self.ui.language.or(self.project_language()))
    }
}
