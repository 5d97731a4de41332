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
pub use jobs::{Job, Lane};
pub use runtime::run;
pub use terminal::Mouse;

// The words that most parts use.
use context::{Command, Context, Focus, Ui};
use event::Message;
use fetch::{Afterwards, Download};
use jobs::{Load, Pending};
use keys::{Action, Direction, Key, Motion, Scope, View, key_for, key_in};
use outbox::{Export, Save};
use overlay::{Choice, Overlay, Pager, Picker, Prompt};
use page::{Destination, Page};
use panes::{Panes, line_in, padded, text_area};
use views::diff::Level;
use views::{Details, Pane, Viewport};
use widgets::paint::{self, Attention};
use widgets::tree::Tree;
use widgets::{Cursor, Edit, Field, hint, key_hint, paragraph, title};

use crate::render::layout::wrap_all;
