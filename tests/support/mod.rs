//! What both test suites share.

// Each suite uses its own part of this.
#![allow(dead_code)]

pub mod command;
pub mod fixture;
pub mod pty;

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2027);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
