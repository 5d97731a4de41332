//! Imports of real releases, in any order.
