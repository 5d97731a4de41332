//! Checks of sources.
