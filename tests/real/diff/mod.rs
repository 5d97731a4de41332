//! Checks of diff.
