//! What the unit tests share.

use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Slips of the hand or the disk, as [`mistyped`] makes them.
pub fn slips() -> impl Strategy<Value = Vec<[Index; 2]>> {
    proptest::collection::vec(any::<[Index; 2]>(), 1..4)
}

/// `text` with some characters taken out, or replaced by awkward ones.
pub fn mistyped(text: &str, slips: &[[Index; 2]]) -> String {
    const PIECES: &[&str] = &[
        "", " ", "\n", "\r", "\"", "[", "]", "{", "}", "=", ",", "#", "-", "~", "^", ".", "0", "é", "語", "\x1b",
        "\u{9b}",
    ];
    let mut pieces: Vec<_> = text.split_inclusive(|_| true).collect();
    for [at, piece] in slips {
        *at.get_mut(&mut pieces) = *piece.get(PIECES);
    }
    pieces.concat()
}

pub fn has_control_codes(text: &str) -> bool {
    text.contains(|character: char| character.is_control() && character != '\n')
}

/// No one has a world of this seed in their data folder, where `Session::open` would find it.
pub const UNPLAYED_SEED: i64 = -987_654_321;
