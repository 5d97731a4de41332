//! What changed between two releases, or two API versions?
