//! Frames and bytes of the last second, for the status line.

use std::collections::VecDeque;
use std::fmt;
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub frames_per_second: usize,
    pub bytes_per_second: usize,
    /// From sending a frame to the terminal's answer, if it answers.
    pub delay: Option<Duration>,
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} fps {} kB/s", self.frames_per_second, self.bytes_per_second.div_ceil(1000))?;
        self.delay.map_or(Ok(()), |delay| write!(f, " {} ms", delay.as_millis()))
    }
}

#[derive(Default)]
pub struct Meter(VecDeque<(Instant, usize)>);

impl Meter {
    pub fn count(&mut self, bytes: usize, now: Instant) {
        self.0.retain(|&(sent, _)| now < sent + WINDOW);
        self.0.push_back((now, bytes));
    }

    pub fn stats(&self, delay: Option<Duration>) -> Stats {
        let recent = || self.0.iter().filter(|(sent, _)| sent.elapsed() < WINDOW);
        Stats { frames_per_second: recent().count(), bytes_per_second: recent().map(|(_, bytes)| bytes).sum(), delay }
    }
}
