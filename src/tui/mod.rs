//! The explorer.
//!
//! `runtime` owns the terminal and feeds [`Event`]s to [`App::update`], which passes each key to the
//! part that has the focus: `search`, one of the `views`, or an `overlay`. A part owns its state, its
//! keys and its drawing. It reaches the rest only through a `Context`, with which it starts `jobs`
//! and sends `Command`s. Every fact that it shows comes from `Query`.

mod app;
mod chrome;
mod context;
mod event;
mod fetch;
mod jobs;
pub mod keys;
mod listen;
mod outbox;
mod overlay;
mod page;
mod panes;
mod project;
mod releases;
mod remedy;
mod runtime;
mod search;
mod stack;
mod terminal;
mod views;
mod widgets;

pub use app::App;
pub use context::Setup;
pub use event::{Event, Exit, SideEffect};
pub use fetch::Fetched;
pub use jobs::Job;
#[cfg(feature = "internals")]
pub use jobs::Lane;
pub use runtime::run;
pub use terminal::Mouse;

/// The words that most parts use: the explorer's own, and those of lines and rectangles.
mod prelude {
    pub use anyhow::Result;
    pub use itertools::Itertools;
    pub use ratatui::Frame;
    pub use ratatui::layout::{Position, Rect, Size};

    pub use super::context::{Command, Context, Focus, Setup, Ui};
    pub use super::event::{Event, Exit, SideEffect};
    pub use super::fetch::{Afterwards, Download};
    pub use super::jobs::{Job, Lane, Load, Pending};
    pub use super::keys::{Action, Direction, Key, Motion, Scope, View, key_for};
    pub use super::outbox::{Export, Save};
    pub use super::overlay::{Choice, Overlay, Pager, Picker, Prompt};
    pub use super::page::{Destination, Page};
    pub use super::panes::{Panes, inside, padded, split_rows, text_area};
    pub use super::terminal::Mouse;
    pub use super::views::diff::Level;
    pub use super::views::{Details, Pane, Viewport};
    pub use super::widgets::paint::{self, Attention};
    pub use super::widgets::tree::Tree;
    pub use super::widgets::{Cursor, Edit, Field, hint, key_hint, paragraph, step, styled_paragraph, title};
    pub(super) use super::{chrome, keys, releases, remedy};
    pub use crate::query::Query;
    pub use crate::render::layout::{self, wrap_all};
    pub use crate::render::{Line, Span, style};
    pub use crate::store::Release;
}
