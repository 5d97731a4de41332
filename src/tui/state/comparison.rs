//! The diff view: what is compared, and how far the user has drilled down.

use std::sync::Arc;

use crate::diff::{Alignment, Diff, Entry, ModuleDiff, NamespaceDiff, Options, Scope, View};
use crate::lineage::ShapePair;
use crate::render::Line;
use crate::schema::text::holds;
use crate::schema::{ApiVersion, Token};
use crate::store::Release;
use crate::tui::cursor::Cursor;

#[derive(Clone)]
pub enum Pair {
    Releases(&'static Release, &'static Release),
    /// Two API versions of one resource.
    Shapes(ShapePair<'static>),
}

#[derive(Clone, PartialEq)]
pub enum Level {
    Namespaces,
    Namespace(String),
    Module(String, ApiVersion),
    /// By its token in either release and, for a move, the token that it moved to.
    Member(Token, Option<Token>),
}

pub struct MemberDiff {
    /// Of this member alone, and empty if nothing changed.
    pub diff: Diff<'static>,
    pub alignment: Alignment<'static>,
}

pub struct Comparison {
    pub pair: Pair,
    /// What the levels above a member cover.
    pub scope: Scope,
    pub level: Level,
    /// The level that was left by going up, until its row has been selected.
    pub came_from: Option<Level>,
    pub options: Options,
    pub view: View,
    pub cursor: Cursor,
    /// All of `scope`, and that as the view's filters leave it. Each is `None` until worked out.
    pub whole: Option<Arc<Diff<'static>>>,
    pub filtered: Option<Arc<Diff<'static>>>,
    /// Of `filtered`. It counts every change, which is too slow for each frame.
    pub summary: Vec<Line<'static>>,
    pub is_filter_stale: bool,
    pub member: Option<MemberDiff>,
    pub error: Option<anyhow::Error>,
}

/// A row of a level above the member.
#[derive(Clone, Copy)]
pub enum Item<'d> {
    Namespace(&'d NamespaceDiff<'static>),
    Module(&'d NamespaceDiff<'static>, &'d ModuleDiff<'static>),
    Entry(&'d Entry<'static>),
}

impl Item<'_> {
    /// The level that it opens.
    pub fn level(self) -> Level {
        match self {
            Self::Namespace(namespace) => Level::Namespace(namespace.name.clone()),
            Self::Module(namespace, module) => Level::Module(namespace.name.clone(), module.version),
            Self::Entry(entry) => Level::Member(entry.token.clone(), entry.to.clone()),
        }
    }
}

impl Comparison {
    pub fn new(pair: Pair, level: Level) -> Self {
        Self {
            pair,
            scope: Scope::All,
            level,
            came_from: None,
            options: Options::default(),
            view: View::default(),
            cursor: Cursor::default(),
            whole: None,
            filtered: None,
            summary: Vec::new(),
            is_filter_stale: false,
            member: None,
            error: None,
        }
    }

    pub fn labels(&self) -> [String; 2] {
        match &self.pair {
            Pair::Releases(old, new) => [old, new].map(ToString::to_string),
            Pair::Shapes(pair) => {
                [pair.old, pair.new].map(|member| member.api_version().map(|it| it.to_string()).unwrap_or_default())
            }
        }
    }

    /// The releases that the two sides are read from.
    pub fn sources(&self) -> [&'static Release; 2] {
        match &self.pair {
            Pair::Releases(old, new) => [old, new],
            Pair::Shapes(pair) => [pair.old_origin.release(), pair.new_origin.release()],
        }
    }

    pub fn is_at_member(&self) -> bool {
        matches!(self.level, Level::Member(..))
    }

    pub fn items(&self) -> Vec<Item<'_>> {
        let namespaces = self.filtered.iter().flat_map(|diff| &diff.namespaces);
        let named = |name: &str| namespaces.clone().find(|namespace| namespace.name == name);
        match &self.level {
            Level::Namespaces => namespaces.clone().map(Item::Namespace).collect(),
            Level::Namespace(name) => named(name).map_or(Vec::new(), |namespace| {
                let modules = namespace.modules.iter().map(|module| Item::Module(namespace, module));
                namespace.entries.iter().map(Item::Entry).chain(modules).collect()
            }),
            Level::Module(name, version) => {
                let modules = named(name).into_iter().flat_map(|namespace| &namespace.modules);
                modules
                    .filter(|module| module.version == *version)
                    .flat_map(|module| &module.entries)
                    .map(Item::Entry)
                    .collect()
            }
            Level::Member(..) => Vec::new(),
        }
    }

    pub fn row_count(&self) -> usize {
        self.member.as_ref().map_or_else(|| self.items().len(), |member| member.alignment.len())
    }

    /// Where the shapes of two API versions are from.
    pub fn note(&self) -> Option<&str> {
        match &self.pair {
            Pair::Releases(..) => None,
            Pair::Shapes(pair) => Some(&pair.note),
        }
    }

    /// A filter that found the member by its name must not then hide its rows.
    pub fn member_view(&self) -> View {
        let is_for_name = matches!(&self.level, Level::Member(token, _) if self.whole.is_some() && holds(&token.short(), &self.view.filter));
        View { filter: if is_for_name { String::new() } else { self.view.filter.clone() }, ..self.view.clone() }
    }

    /// The part of the diff that the current level and filters show.
    pub fn in_sight(&self) -> Option<Diff<'static>> {
        let mut diff = match &self.member {
            Some(member) => member.diff.narrowed(&self.member_view()),
            None => Diff::clone(self.filtered.as_ref()?),
        };
        match &self.level {
            Level::Namespace(name) => diff.retain(|token, _| token.namespace == *name),
            Level::Module(name, version) => {
                diff.retain(|token, _| token.namespace == *name && token.version == Some(*version))
            }
            Level::Namespaces | Level::Member(..) => {}
        }
        Some(diff)
    }

    pub fn swap(&mut self) {
        match &mut self.pair {
            Pair::Releases(old, new) => std::mem::swap(old, new),
            Pair::Shapes(pair) => *pair = pair.swapped(),
        }
        if let Level::Member(token, Some(to)) = &mut self.level {
            std::mem::swap(token, to);
        }
        self.invalidate();
    }

    /// Drops every result, after a change to what is compared or how.
    pub fn invalidate(&mut self) {
        (self.whole, self.filtered, self.member, self.error) = (None, None, None, None);
    }
}
