//! azx explores Pulumi's `azure-native` provider in a terminal.
//!
//! Data flows one way, and a module uses only those listed before it. `docs/architecture.md`
//! has the map.

#![forbid(unsafe_code)]

pub mod schema;

pub mod import;

pub mod store;

pub mod check;
pub mod diff;
pub mod link;
pub mod search;
pub mod snippet;
pub mod timeline;
pub mod tree;

pub mod clipboard;
pub mod fetch;
pub mod project;
pub mod render;

pub mod cli;
pub mod tui;
