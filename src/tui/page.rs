//! One resource or function with its three views, and the history of those that the user entered.

use anyhow::Context as _;

use super::prelude::*;
use super::views::properties;
use super::views::timeline::{self, TimelineView};
use crate::query::editor::Layout;
use crate::query::member::Description;
use crate::query::snippet::Language;
use crate::schema::{ApiVersion, ReleaseId, Side, Token};

/// A member to open, and the side and path of the row to select there.
#[derive(Clone)]
pub struct Destination<'a> {
    pub at: Description<'a>,
    pub row: Option<(Side, String)>,
    /// The enum value of that row which a search found.
    pub value: Option<String>,
}

impl<'a> Destination<'a> {
    pub fn new(at: Description<'a>, row: Option<(Side, String)>) -> Self {
        Self { at, row, value: None }
    }
}

impl<'a> From<Description<'a>> for Destination<'a> {
    fn from(at: Description<'a>) -> Self {
        Self::new(at, None)
    }
}

/// A member at one API version, with what each view knows about it.
pub struct Page<'a> {
    pub at: Description<'a>,
    /// The Properties view's state. The Snippet view shares it, so that the selected row carries over.
    pub tree: Tree<'a>,
    pub timeline: TimelineView<'a>,
    /// Whether the Snippet view has brought this member into sight.
    pub has_snippet: bool,
    /// The path and the enum value that a search led to.
    found_value: Option<(String, String)>,
}

impl<'a> Page<'a> {
    pub fn new(Destination { at, row, value }: Destination<'a>) -> Self {
        let mut tree = Tree::new(at.shape);
        if let Some((side, path)) = &row {
            tree.reveal(*side, path);
        }
        let found_value = row.map(|(_, path)| path).zip(value);
        let mut page = Self { at, tree, timeline: TimelineView::default(), has_snippet: false, found_value };
        if page.found_value.is_some() {
            page.follow_selected_row();
        }
        page
    }

    /// Makes the timeline follow the selected property or, on the row of a value that was found, that value.
    pub fn follow_selected_row(&mut self) {
        let selected = self.tree.selected_path();
        match &self.found_value {
            Some((path, value)) if *path == *selected => self.timeline.follow(&format!("{path}={value}")),
            _ => self.timeline.follow(&selected),
        }
    }

    pub fn act(&mut self, action: Action, cx: &mut Context<'a>) -> Result<()> {
        match cx.ui.view {
            View::Timeline => self.timeline.act(action, cx)?,
            _ => properties::act(&mut self.tree, action, cx),
        }
        Ok(())
    }

    pub fn settle(&mut self, cx: &mut Context<'a>) {
        self.timeline.settle(&self.at, cx);
        if cx.ui.view == View::Snippet {
            return;
        }
        self.tree.adapt(self.at.shape, &Side::BOTH, &Layout::default());
        if cx.ui.view == View::Properties {
            self.timeline.date(&self.tree.selected_path());
        }
    }

    /// The selected property's path or, on a heading, the token.
    pub fn export_path(&self) -> Export {
        let path = self.tree.selected_path();
        Export::line(if path.is_empty() { self.at.member.token().to_string() } else { path.to_string() })
    }

    /// How a program gets the API version that a view has in sight.
    pub fn export_way_to_use(&self, view: View) -> Result<Export> {
        self.at.way_to_use(self.version_in_sight(view)?).map(Export::line)
    }

    pub fn version_in_sight(&self, view: View) -> Result<ApiVersion> {
        match view {
            View::Timeline => self.timeline.selected_version(),
            _ => self.at.shape.api_version().context("this has no API version"),
        }
    }

    /// Code of this member, with a file name for it.
    pub fn export_code(&self, code: &str, language: Language) -> Export {
        let name = self.at.member.name().rsplit('/').next().unwrap_or_default();
        Export::document(code.to_owned(), language.title(), format!("{name}.{}", language.extension()))
    }

    pub fn place(&self) -> Place {
        let api = self.at.other_version();
        Place { release: self.at.release.id().clone(), token: self.at.member.token(), api, row: self.tree.position() }
    }

    pub fn into_bookmark(self) -> Bookmark {
        Bookmark { place: self.place(), tracked: self.timeline.tracked }
    }
}

/// Where the user was, by names that mean the same in any store.
pub struct Place {
    release: ReleaseId,
    token: Token,
    api: Option<ApiVersion>,
    row: (Side, String),
}

impl Place {
    pub fn find<'a>(&self, query: Query<'a>) -> Result<Destination<'a>> {
        let release = query.store().get(&self.release)?;
        let at = query.describe_token(release, &self.token, self.api)?;
        Ok(Destination::new(at, Some(self.row.clone())))
    }

    fn is_same_page(&self, other: &Self) -> bool {
        self.release == other.release && self.token == other.token && self.api == other.api
    }
}

/// What a page keeps when the store is replaced.
pub struct Bookmark {
    place: Place,
    tracked: timeline::Tracked,
}

impl Bookmark {
    pub fn reopen(self, query: Query) -> Result<Page> {
        let mut page = Page::new(self.place.find(query)?);
        page.timeline.tracked = self.tracked;
        Ok(page)
    }
}

/// The pages that the user entered, like a browser's.
#[derive(Default)]
pub struct Visited {
    places: Vec<Place>,
    current: usize,
}

impl Visited {
    /// Notes where the user is: a new entry for another page, and otherwise just the row.
    pub fn visit(&mut self, place: Place) {
        match self.places.get_mut(self.current).filter(|current| current.is_same_page(&place)) {
            Some(current) => *current = place,
            None => {
                self.places.truncate(self.current + 1);
                self.current = self.places.len();
                self.places.push(place);
            }
        }
    }

    pub fn step(&mut self, direction: Direction) -> Option<&Place> {
        let next = match direction {
            Direction::Forward => self.current + 1,
            Direction::Backward => self.current.checked_sub(1)?,
        };
        self.places.get(next).inspect(|_| self.current = next)
    }
}
