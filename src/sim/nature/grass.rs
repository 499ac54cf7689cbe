//! Grass spreads over lit dirt, dies when covered, and whitens under snow.

use super::{GROWTH, brightness, stray};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Flags, Reason, Simulation};

pub(super) fn random_tick(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let block = &sim.registry[id].block;
    let (grass, Some(dirt)) = (block.default_state, block.becomes) else { return };
    let above = pos + Direction::Up;
    if smothers(sim.state(above)) {
        let reason = GROWTH.because("died under the {block} at {pos}, which has opacity {number}");
        sim.set(pos, dirt, Flags::ALL, reason.at(above).block(sim.get(above)).number(sim.state(above).opacity));
        return;
    }
    let mut chance = sim.chance(pos, "grass");
    for _ in 0..4 {
        let next = pos + stray(&mut chance).with_y(chance.below(5) as i32 - 3);
        if sim.get(next) != dirt || smothers(sim.state(next + Direction::Up)) {
            continue;
        }
        let light = brightness(sim, above);
        if light >= 9 {
            let grown = sim.with_flag(grass, "snowy", is_snow(sim.state(next + Direction::Up)));
            let reason = GROWTH.because("spread from the {block} at {pos}, in light {number}");
            sim.set(next, grown, Flags::ALL, reason.at(pos).block(id).number(light));
        }
    }
}

pub(super) fn whiten(sim: &Simulation, pos: BlockPos, id: StateId, toward: Direction) -> Option<(StateId, Reason)> {
    let above = (toward == Direction::Up).then(|| sim.state(pos + toward))?;
    let reason = GROWTH.because("now lies under the {block} at {pos}").at(pos + toward).block(above.id);
    Some((sim.with_flag(id, "snowy", is_snow(above)), reason))
}

fn is_snow(state: &BlockState) -> bool {
    state.block.behaviour == Behaviour::SnowLayer || state.block.has(Tag::Snow)
}

fn smothers(above: &BlockState) -> bool {
    above.fluid.is_some() || (above.opacity == 15 && above.shape.sturdy.contains(Direction::Down))
}
