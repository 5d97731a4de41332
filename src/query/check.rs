//! What does an upgrade do to this stack?
