//! A counter's rate through time, as a row of characters.

use crate::sim::Counter;

/// Bars, from the lowest to the highest.
pub const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// In ticks. A shorter stretch would show single items, not a rate.
const SHORTEST_STRETCH: u64 = 40;

pub struct RatePlot {
    /// One for each stretch of the time since the counter began, or a dot if nothing came in it.
    pub bars: String,
    /// The rate of the highest bar, in items an hour.
    pub peak: f64,
}

impl RatePlot {
    pub fn of(counter: &Counter, most_bars: usize, now: u64) -> Self {
        let stretches = (now.saturating_sub(counter.since) / SHORTEST_STRETCH) as usize;
        let rates = counter.rates(stretches.min(most_bars), now);
        let peak = rates.iter().copied().fold(0.0, f64::max);
        let bar = |rate: f64| if rate > 0.0 { LEVELS[(rate / peak * 7.0).round() as usize] } else { '·' };
        Self { bars: rates.into_iter().map(bar).collect(), peak }
    }
}
