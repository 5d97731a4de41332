//! Which API versions and releases have this?
