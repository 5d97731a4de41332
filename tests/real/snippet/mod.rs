//! Snippets against the real SDKs and each language's own tools.
//!
//! Every starter and a seeded sample run. `AZX_SNIPPETS=members` checks every resource and function, and
//! `AZX_SNIPPETS=all` every input type and enum value too. `--nocapture` shows the counts.

mod azure;
mod batch;
mod cases;
mod compiled;
mod converted;
mod fixed;
mod read;
mod schemas;
mod scripted;
mod starters;
mod templates;
mod versions;
