//! Which release is meant?
