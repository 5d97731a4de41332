//! Tests of clipboard.
