//! Leaves that no log holds decay.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{DECAY, destroy};
use crate::block::prop::{DISTANCE, PERSISTENT};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::Context;
use crate::sim::component::{Component, Hooks};

/// Leaves this many steps from a log decay.
const TOO_FAR: u8 = 7;

pub const COMPONENT: Component = Component::new(&[Behaviour::Leaves], &[DECAY], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let may_decay = state.value(DISTANCE) == TOO_FAR && !state.value(PERSISTENT);
    Hooks {
        random_tick: may_decay.then_some(decay),
        placing: Some(|world, _, id| Ok(world.with(id, PERSISTENT, true))),
        ..Hooks::default()
    }
}

fn decay(world: &mut Context, pos: BlockPos, _: StateId) {
    // Saves from before leaves kept a distance give them all the furthest, so it is not taken on trust.
    if !may_reach_log(world, pos) {
        destroy(world, pos, DECAY.because("decayed: no log is within 6 steps through leaves"));
    }
}

/// An absent chunk may hold one.
fn may_reach_log(world: &Context, start: BlockPos) -> bool {
    let mut seen = IndexSet::<_, FxBuildHasher>::from_iter([start]);
    let mut searched = 0;
    for _ in 1..TOO_FAR {
        for index in std::mem::replace(&mut searched, seen.len())..searched {
            for next in Direction::ALL.map(|side| seen[index] + side) {
                match world.is_loaded(next).then(|| world.behaviour_at(next)) {
                    None | Some(Behaviour::Log) => return true,
                    Some(Behaviour::Leaves) => _ = seen.insert(next),
                    Some(_) => {}
                }
            }
        }
    }
    false
}
