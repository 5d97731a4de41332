//! One resource or function, with what each view knows about it.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::Tree;
use crate::schema::tree::{self, Node};
use crate::schema::{ApiVersion, Member, ReleaseId, Side, Token};
use crate::snippet::{Draft, Selection, Subject};
use crate::store::Release;
use crate::timeline::{Axis, Step, Timeline, Trace};
use crate::tui::cursor::Cursor;

pub struct Page {
    pub release: &'static Release,
    pub member: Member<'static>,
    /// Set while the tree shows an API version other than the default.
    pub api: Option<ApiVersion>,
    /// `member`, or its like at that version.
    pub shape: Member<'static>,
    /// What the shape is from, and a sentence that says so if that is not `release`.
    pub shape_release: &'static Release,
    pub shape_note: Option<String>,
    pub tree: Tree,

    /// Gathered in the background, once the user has entered the page.
    pub timeline: Option<Result<Arc<Timeline<'static>>>>,
    pub axis: Axis,
    /// The property that the timeline follows, which may be empty.
    pub followed_path: String,
    pub chart: Option<Chart>,
    /// `None` until the axis has been seen.
    pub point: Option<Cursor>,
    pub mark: Option<usize>,

    pub selection: Selection,
    pub shows_examples: bool,
    /// `None` when it has to be written again.
    pub code: Option<Result<Code>>,
}

/// What the timeline view shows along one axis, for one path.
pub struct Chart {
    pub steps: Vec<Option<Step>>,
    pub trace: Option<Trace>,
}

impl Chart {
    /// Whether a point changed the followed property or, without one, anything.
    pub fn has_change(&self, axis: Axis, position: usize) -> bool {
        match &self.trace {
            Some(trace) => trace.along(axis)[position].event.is_some(),
            None => self.steps[position].as_ref().is_some_and(|step| !step.changes.is_empty()),
        }
    }
}

self_cell::self_cell!(
    pub struct Drafted {
        owner: Subject<'static>,
        #[covariant]
        dependent: Draft,
    }
);

pub struct Code {
    /// What is copied: the snippet, or upstream's examples.
    pub text: String,
    /// Upstream's examples, while `text` is the snippet.
    pub examples: Option<String>,
    pub drafted: Drafted,
}

impl Page {
    pub fn new(release: &'static Release, member: Member<'static>) -> Self {
        Self {
            release,
            member,
            api: None,
            shape: member,
            shape_release: release,
            shape_note: None,
            tree: Tree::new(member),
            timeline: None,
            axis: Axis::ApiVersions,
            followed_path: String::new(),
            chart: None,
            point: None,
            mark: None,
            selection: Selection::default(),
            shows_examples: false,
            code: None,
        }
    }

    /// Shows the tree at another API version.
    pub fn set_shape(
        &mut self,
        version: ApiVersion,
        shape: Member<'static>,
        from: &'static Release,
        note: Option<String>,
    ) {
        (self.api, self.shape, self.shape_release, self.shape_note) = (Some(version), shape, from, note);
        self.tree = Tree::new(shape);
    }

    pub fn follow(&mut self, path: String) {
        if self.followed_path != path {
            (self.followed_path, self.chart) = (path, None);
        }
    }

    pub fn code(&self) -> Result<&Code> {
        self.code.as_ref().context("there is no snippet yet")?.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    /// Whether the snippet has the row at the end of this trail.
    pub fn includes(&self, trail: &[Node]) -> bool {
        let Some(Ok(code)) = &self.code else { return false };
        let draft = code.drafted.borrow_dependent();
        tree::paths_along(trail).all(|(path, node)| match node {
            Node::Property(_) => draft.includes(&path),
            Node::Variant(variant) => draft.includes_variant(&path, variant.object),
        })
    }

    pub fn timeline(&self) -> Option<&Arc<Timeline<'static>>> {
        self.timeline.as_ref()?.as_ref().ok()
    }

    pub fn place(&self) -> Place {
        Place {
            release: self.release.id().clone(),
            token: self.member.token(),
            api: self.api,
            side: self.tree.selected().side,
            path: self.tree.selected_path(),
        }
    }
}

/// Where the user was, in terms that outlast a reload of the store.
#[derive(Clone)]
pub struct Place {
    pub release: ReleaseId,
    pub token: Token,
    pub api: Option<ApiVersion>,
    pub side: Side,
    pub path: String,
}

/// The pages that the user entered, like a browser's.
#[derive(Default)]
pub struct History {
    places: Vec<Place>,
    /// How many of them lie at or before the current one.
    position: usize,
}

impl History {
    /// Notes where the user is: a new entry for another page, and otherwise just the row.
    pub fn visit(&mut self, place: Place) {
        let current = self.position.checked_sub(1).map(|current| &mut self.places[current]);
        match current.filter(|it| (&it.release, &it.token, it.api) == (&place.release, &place.token, place.api)) {
            Some(current) => *current = place,
            None => {
                self.places.truncate(self.position);
                self.places.push(place);
                self.position += 1;
            }
        }
    }

    pub fn step(&mut self, forward: bool) -> Option<Place> {
        let position = if forward { self.position + 1 } else { self.position.checked_sub(1)? };
        let place = self.places.get(position.checked_sub(1)?)?.clone();
        self.position = position;
        Some(place)
    }
}
