//! How timeline results look.
