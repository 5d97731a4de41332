//! Snippets against the real SDKs and each language's own tools.
//!
//! A seeded sample runs by default, and `AZX_SNIPPETS=all` checks whole releases. `--nocapture` shows the counts.

mod azure;
mod batch;
mod cases;
mod compiled;
mod schemas;
mod scripted;
