//! Checks of link.
