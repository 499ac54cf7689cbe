//! Chance without state, so that no roll depends on how many came before it.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Simulation;
use crate::geom::BlockPos;

/// A stream of numbers from the `SplitMix64` generator.
#[derive(Clone, Debug)]
pub(super) struct Chance(u64);

impl Chance {
    pub fn new(seed: u64, tick: u64, purpose: &str) -> Self {
        Self(xxh3_64_with_seed(purpose.as_bytes(), seed)).mixed(tick)
    }

    /// The stream for one cell.
    pub fn at(&self, pos: BlockPos) -> Self {
        self.mixed(u64::from(pos.x as u32) << 32 | u64::from(pos.z as u32)).mixed(pos.y as u64)
    }

    /// Another stream for each `value`.
    pub fn mixed(&self, value: u64) -> Self {
        Self(Self(self.0 ^ value).next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ bits >> 31
    }

    /// From 0 up to `limit`, which is left out.
    pub fn below(&mut self, limit: u32) -> u32 {
        (((self.next() >> 32) * u64::from(limit)) >> 32) as u32
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// What sets a roll apart from an earlier one that had the same tick, place and purpose.
///
/// Without it, a second bone meal on a sapling would do just what the first did for as long as time stands still.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Repeats {
    /// How many times the click or the random tick that is under way has been made before.
    current: u64,
    clicked_in: u64,
    clicks: u64,
}

impl Repeats {
    pub fn clicks_in(self, tick: u64) -> u64 {
        if self.clicked_in == tick { self.clicks } else { 0 }
    }

    pub fn count_click(&mut self, tick: u64) {
        (self.clicks, self.clicked_in) = (self.clicks_in(tick) + 1, tick);
    }
}

impl Simulation {
    /// Numbers that depend only on the seed, the tick, the place, what they are for, and any [`Repeats`].
    pub(super) fn chance(&self, pos: BlockPos, purpose: &str) -> Chance {
        let first = Chance::new(self.seed, self.tick, purpose).at(pos);
        if self.repeats.current == 0 { first } else { first.mixed(self.repeats.current) }
    }

    /// Does something that has been done `earlier` times in this tick, with rolls of its own.
    pub(super) fn repeating<T>(&mut self, earlier: u64, act: impl FnOnce(&mut Self) -> T) -> T {
        self.repeats.current = earlier;
        let outcome = act(self);
        self.repeats.current = 0;
        outcome
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_input_changes_the_roll() {
        let roll = |seed, tick, pos, purpose| Chance::new(seed, tick, purpose).at(pos).next();
        let rolls = [
            roll(0, 0, BlockPos::ZERO, "a"),
            roll(1, 0, BlockPos::ZERO, "a"),
            roll(0, 1, BlockPos::ZERO, "a"),
            roll(0, 0, BlockPos::X, "a"),
            roll(0, 0, BlockPos::Y, "a"),
            roll(0, 0, BlockPos::Z, "a"),
            roll(0, 0, BlockPos::ZERO, "b"),
        ];
        assert!(rolls.iter().all_unique());
    }

    #[test]
    fn successive_ticks_roll_evenly() {
        let counts = (0..6000).map(|tick| Chance::new(7, tick, "die").at(BlockPos::ONE).below(6)).counts();
        assert!((0..6).all(|side| (900..1100).contains(&counts[&side])), "{counts:?}");
    }
}
