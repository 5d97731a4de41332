//! How snippet results look.
