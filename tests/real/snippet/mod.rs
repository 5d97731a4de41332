//! Checks of snippet.
