//! Checks of sdk.
