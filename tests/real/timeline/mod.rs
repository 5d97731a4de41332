//! Checks of timeline.
