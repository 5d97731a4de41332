//! Each language's syntax tree as a [`Unit`].
