//! The explorer.
//!
//! `runtime` owns the terminal and feeds [`Event`]s to [`App::update`], the only place where state
//! changes. `update` has a file per view, `present` turns state into lines, and `draw` places them.

mod app;
mod cursor;
mod draw;
mod event;
mod field;
mod geometry;
pub mod keys;
mod listen;
mod present;
mod runtime;
mod state;
mod terminal;
mod update;
mod worker;

pub use app::{App, Setup};
pub use draw::draw;
pub use event::{Effect, Event, Exit, Message};
pub use runtime::run;
