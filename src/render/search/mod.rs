//! How search results look.
