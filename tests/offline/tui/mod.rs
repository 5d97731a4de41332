//! The explorer: its state and screens without a terminal, and then the real binary in one.

mod agreement;
mod editing;
pub mod harness;
mod jobs;
mod keys;
mod project;
mod screens;
#[cfg(unix)]
mod terminal;
mod upgrade;
