//! What code creates this resource?
