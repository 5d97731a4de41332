//! The diff view. This file chooses what is compared, `comparison` drills down into it, and `pane`
//! draws it.

mod comparison;
mod pane;

use anyhow::Result;

pub use comparison::{Comparison, Level};
pub use pane::DiffPane;

use crate::query::Query;
use crate::query::diff::Scope as DiffScope;
use crate::query::pair::{Pair, PairName};
use crate::schema::ReleaseId;
use crate::tui::{Action, Choice, Command, Context, Cursor, Focus, Lane, Page, Pending, Picker, View, releases};
use comparison::Position;

/// The open diff, and the choices that outlast it.
pub struct DiffView<'a> {
    /// What release diffs cover: everything, or an open stack's resources.
    scope: DiffScope,
    /// The release that the user last chose to compare with.
    pub baseline: Option<ReleaseId>,
    stage: Stage<'a>,
}

enum Stage<'a> {
    Closed,
    /// Finding what to compare the page's member with.
    Choosing(Pending<Result<Pair<'a>>>),
    Open(Box<Comparison<'a>>),
}

impl Default for DiffView<'_> {
    fn default() -> Self {
        Self { scope: DiffScope::All, baseline: None, stage: Stage::Closed }
    }
}

impl<'a> DiffView<'a> {
    pub fn comparison(&self) -> Option<&Comparison<'a>> {
        if let Stage::Open(comparison) = &self.stage { Some(comparison) } else { None }
    }

    pub fn cursor_mut(&mut self) -> Option<&mut Cursor> {
        if let Stage::Open(comparison) = &mut self.stage { Some(&mut comparison.position.cursor) } else { None }
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.stage, Stage::Choosing(_)) || self.comparison().is_some_and(Comparison::is_busy)
    }

    /// Compares a pair, and brings this view to the front.
    pub fn open(&mut self, pair: Pair<'a>, level: Level, cx: &mut Context) {
        self.start(pair, Position::at(level));
        cx.ui.view = View::Diff;
        cx.ui.focus = Focus::View;
        cx.ui.detail_scroll = 0;
    }

    fn start(&mut self, pair: Pair<'a>, position: Position) {
        self.stage = Stage::Open(Box::new(Comparison::new(pair, self.scope.clone(), position)));
    }

    pub fn close(&mut self) {
        self.stage = Stage::Closed;
    }

    pub fn set_scope(&mut self, scope: DiffScope) {
        self.scope = scope;
        if let Some(comparison) = self.comparison() {
            self.start(comparison.pair.clone(), comparison.position.clone());
        }
    }

    pub fn set_filter(&mut self, filter: String) {
        if let Stage::Open(comparison) = &mut self.stage {
            comparison.change_filters(|filters| filters.filter = filter);
        }
    }

    pub fn act(&mut self, action: Action, page: Option<&Page<'a>>, cx: &mut Context<'a>) {
        let Stage::Open(comparison) = &mut self.stage else { return };
        match action {
            Action::PickOld => pick_old(comparison, page, cx),
            Action::Back if comparison.is_where_it_began() => match page {
                Some(_) => cx.send(Command::Show(View::Properties)),
                None => cx.ui.focus = Focus::Search,
            },
            _ => comparison.act(action, cx),
        }
    }

    pub fn settle(&mut self, page: Option<&Page<'a>>, cx: &mut Context<'a>) {
        match (&self.stage, page.map(|page| &page.at)) {
            (Stage::Open(_), _) => {}
            (_, None) => cx.ui.view = View::Properties,
            (Stage::Closed, Some(at)) => {
                let at = at.clone();
                let baseline = self.baseline.clone();
                self.stage = Stage::Choosing(cx.ask(Lane::Diff, move |query| query.first_pair(&at, baseline)));
            }
            (Stage::Choosing(pending), Some(at)) => match pending.poll() {
                Some(Ok(pair)) => self.start(pair, Position::at(Level::member(at.member.token()))),
                Some(Err(error)) => {
                    self.close();
                    cx.fail(&error);
                    cx.ui.view = View::Properties;
                }
                None => {}
            },
        }
        if let Stage::Open(comparison) = &mut self.stage {
            comparison.settle(cx);
        }
    }

    pub fn into_bookmark(self) -> Bookmark {
        let open = self.comparison().map(|comparison| (comparison.pair.name(), comparison.position.clone()));
        Bookmark { scope: self.scope, baseline: self.baseline, open }
    }
}

/// Offers every other release and, for one member, each of its API versions whose shape is known.
fn pick_old<'a>(comparison: &Comparison<'a>, page: Option<&Page<'a>>, cx: &mut Context<'a>) {
    let page = page.filter(|_| comparison.is_at_member());
    let (new, level) = match (&comparison.pair, page) {
        (&Pair::Releases(_, new), _) if new != cx.release || !comparison.is_at_member() => {
            (new, comparison.position.level.clone())
        }
        (_, Some(page)) => (cx.release, Level::member(page.at.member.token())),
        (_, None) => (cx.release, Level::Namespaces),
    };
    let mut releases = releases::choices(cx, |old| Command::CompareReleases([old, new], level.clone()));
    releases.retain(|choice| !new.is_catalog() && choice.name != new.to_string());
    let mut versions = Vec::new();
    if let Some(timeline) = page.and_then(|page| page.timeline.gathered()) {
        versions.extend(cx.query.other_versions(timeline).map(|(version, shapes)| {
            let remark = format!("API version, from {}", shapes.old_origin).into();
            let level = Level::member(timeline.member().token());
            Choice::new(version, remark, Command::Compare(Pair::Shapes(shapes), level))
        }));
    }
    let choices = match comparison.pair {
        Pair::Releases(..) => releases.into_iter().chain(versions),
        Pair::Shapes(_) => versions.into_iter().chain(releases),
    };
    let [old, _] = comparison.pair.labels();
    Picker::new("Compare with", choices).at(&old).open(cx);
}

/// What the view keeps when the store is replaced.
pub struct Bookmark {
    scope: DiffScope,
    baseline: Option<ReleaseId>,
    open: Option<(PairName, Position)>,
}

impl Bookmark {
    /// The comparison stays closed if the new store lacks one of its sides.
    pub fn reopen<'a>(self, page: Option<&Page<'a>>, query: Query<'a>) -> DiffView<'a> {
        let mut view = DiffView { scope: self.scope, baseline: self.baseline, stage: Stage::Closed };
        if let Some((name, position)) = self.open
            && let Some(pair) = name.find(query, page.map(|page| &page.at))
        {
            view.start(pair, position);
        }
        view
    }
}
