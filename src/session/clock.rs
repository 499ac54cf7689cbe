//! Whether time runs, and how fast. The engine does the waiting.

use std::ops::RangeInclusive;
use std::time::Duration;

/// The pace of one dimension's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub frozen: bool,
    /// In ticks a second.
    pub rate: f64,
    /// The steps of a long `tick step` that are still to run.
    pub owed: u64,
}

impl Clock {
    pub const NORMAL_RATE: f64 = 20.0;
    pub const RATES: RangeInclusive<f64> = 0.1..=10_000.0;

    pub(super) fn new(frozen: bool, rate: f64) -> Self {
        Self { frozen, rate: if Self::RATES.contains(&rate) { rate } else { Self::NORMAL_RATE }, owed: 0 }
    }

    /// The time from one step to the next, or `None` while frozen.
    pub fn interval(self) -> Option<Duration> {
        if self.owed > 0 {
            Some(Duration::ZERO)
        } else {
            (!self.frozen).then(|| Duration::from_secs_f64(1.0 / self.rate))
        }
    }

    pub fn stop(&mut self) {
        (self.frozen, self.owed) = (true, 0);
    }
}
