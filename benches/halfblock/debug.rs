//! What history costs: recording beside not recording, and rewinding beside 100 ticks forward.

use divan::Bencher;
use halfblock::block::Registry;
use halfblock::debug::History;
use halfblock::geom::BlockPos;
use halfblock::sim::{Action, Simulation};
use halfblock::world::World;

const FIVE_MINUTES: u64 = 6000;

/// Sixteen clocks, each of two observers that drive a sticky piston with a block on it.
fn piston_clocks() -> Simulation {
    let mut sim = Simulation::new(World::void(-4..20), Registry::builtin(), 0);
    let parts = [
        (-1, 0, "sticky_piston[facing=up]"),
        (-1, 1, "stone"),
        (0, 0, "observer[facing=east]"),
        (1, 0, "observer[facing=west]"),
    ];
    for z in 0..16 {
        for (x, y, block) in parts {
            let (pos, state) = (BlockPos::new(x, y, 3 * z), sim.registry().parse(block).unwrap());
            sim.apply(Action::Set { pos, state, nbt: None, strict: false }).unwrap();
        }
    }
    sim
}

fn recorded(ticks: u64) -> History {
    let mut history = History::new(piston_clocks());
    (0..ticks).for_each(|_| history.step().unwrap());
    history
}

#[divan::bench]
fn hundred_ticks_unrecorded(bencher: Bencher) {
    let mut sim = piston_clocks();
    sim.set_recording(false);
    bencher.bench_local(|| (0..100).for_each(|_| sim.step().unwrap()));
}

#[divan::bench]
fn hundred_ticks_recorded(bencher: Bencher) {
    let mut history = recorded(0);
    bencher.bench_local(|| (0..100).for_each(|_| history.step().unwrap()));
}

/// Each lands just before a keyframe, which is the longest replay.
#[divan::bench(args = [1, 101, FIVE_MINUTES - 49])]
fn going_back(bencher: Bencher, ticks: u64) {
    let mut history = recorded(FIVE_MINUTES);
    bencher.bench_local(|| {
        history.back(ticks).unwrap();
        history.seek(FIVE_MINUTES).unwrap();
    });
}
