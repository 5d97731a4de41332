//! Checks of check.
