//! Styled lines that the command line prints and the TUI draws.
//!
//! Lines are written with colour and Unicode. [`Look`] takes either away on the way out.

pub mod check;
pub mod diff;
pub mod layout;
mod look;
pub mod markdown;
pub mod member;
pub mod property;
pub mod search;
pub mod show;
pub mod snippet;
pub mod style;
pub mod timeline;

pub use look::Look;
pub use ratatui::text::{Line, Span};
