//! How diff results look.
