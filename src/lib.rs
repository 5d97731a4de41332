//! azx explores Pulumi's `azure-native` provider in a terminal.
//!
//! `docs/architecture.md` has the map of its modules, and the order in which they may use each other.

pub mod cli;

// Only tests, benchmarks and fuzzers see the other modules, so that a plain build reports dead code.
// It is `cfg_if` because rustfmt does not follow modules inside `cfg_select`.
cfg_if::cfg_if! {
    if #[cfg(feature = "internals")] {
        pub mod schema;
        pub mod import;
        pub mod store;
        pub mod sdk;
        pub mod arm;
        pub mod lineage;
        pub mod diff;
        pub mod search;
        pub mod timeline;
        pub mod paste;
        pub mod snippet;
        pub mod convert;
        pub mod source;
        pub mod check;
        pub mod query;
        pub mod render;
        pub mod host;
        pub mod tui;
    } else {
        mod schema;
        mod import;
        mod store;
        mod sdk;
        mod arm;
        mod lineage;
        mod diff;
        mod search;
        mod timeline;
        mod paste;
        mod snippet;
        mod convert;
        mod source;
        mod check;
        mod query;
        mod render;
        mod host;
        mod tui;
    }
}
