//! Conversion against Azure's catalog. Each language's checks of converted templates are among those of snippets.
//!
//! A seeded sample runs by default. `AZX_CONVERT=all` takes every resource, any other value those whose tokens it
//! lists, and `--nocapture` shows the counts.

mod round_trip;
