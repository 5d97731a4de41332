//! Code that creates a resource or calls a function.
