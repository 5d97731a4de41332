//! What does this resource or function look like?
