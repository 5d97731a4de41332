//! Checks of clipboard.
