//! azx explores Pulumi's `azure-native` provider in a terminal.
//!
//! `docs/architecture.md` has the map of its modules, and the order in which they may use each other.

pub mod schema;

pub mod import;
pub mod store;

pub mod arm;
pub mod check;
pub mod diff;
pub mod lineage;
pub mod sdk;
pub mod search;
pub mod snippet;
pub mod timeline;

pub mod query;

pub mod host;
pub mod render;

pub mod cli;
pub mod tui;
