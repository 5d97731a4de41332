//! Checks against real wheels, compilers and servers. `.ci/setup` installs what they need.

mod inputs;
#[path = "../support/mod.rs"]
mod support;

mod arm;
mod check;
mod clipboard;
mod complete;
mod convert;
mod diff;
mod packaging;
mod paste;
mod project;
mod sdk;
mod snippet;
mod sources;
mod store;
mod timeline;
