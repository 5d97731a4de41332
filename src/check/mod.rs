//! What an upgrade does to one stack.
