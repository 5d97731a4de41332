//! Ends a download that trickles. A time-out on silence alone lets a byte every few seconds go on for ever.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::FETCH_ELSEWHERE;

const LEAST_BYTES_PER_SECOND: u64 = 1000;

#[derive(Default)]
pub struct Pace {
    /// How much waiting the speed is averaged over.
    window: Duration,
    waited: Duration,
    received_before: u64,
}

impl Pace {
    pub fn new(window: Duration) -> Self {
        Self { window, ..Self::default() }
    }

    /// Takes the time just spent waiting, and the bytes received in all. Time spent on importing does not count.
    pub fn check(&mut self, waited: Duration, received: u64) -> Result<()> {
        self.waited += waited;
        if self.waited >= self.window {
            let seconds = self.window.as_secs();
            let is_fast_enough = received.abs_diff(self.received_before) >= seconds * LEAST_BYTES_PER_SECOND;
            ensure!(
                is_fast_enough,
                "the download stayed under 1 KB a second for {seconds} seconds; try again later, or {FETCH_ELSEWHERE}"
            );
            *self = Self { received_before: received, ..Self::new(self.window) };
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trickle_ends_even_after_a_fast_start_and_a_slow_line_does_not() {
        let end = |received: fn(u64) -> u64| {
            let mut pace = Pace::new(Duration::from_secs(30));
            (1..1000).find(|&second| pace.check(Duration::from_secs(1), received(second)).is_err())
        };
        assert_eq!(end(|second| second / 5), Some(30));
        assert_eq!(end(|second| 50_000_000 + second), Some(60));
        assert_eq!(end(|second| second * 1500), None);
    }
}
