//! Projects as real package managers write them.
