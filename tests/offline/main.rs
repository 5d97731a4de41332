//! Tests that need no network and no other program.

#[path = "../support/mod.rs"]
mod support;

mod arm;
mod check;
mod clipboard;
mod complete;
mod convert;
mod diff;
mod manual;
mod packs;
mod paste;
mod project;
mod sdk;
mod search;
mod show;
mod snippet;
mod source;
mod sources;
mod starters;
mod timeline;
mod tui;
