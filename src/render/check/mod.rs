//! How check results look.
