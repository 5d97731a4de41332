//! What does this text find, and which member does this name mean?
