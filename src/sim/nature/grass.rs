//! Grass spreads over lit dirt and dies when covered. Bone meal scatters plants over it.

use super::light::brightness;
use super::{GROWTH, pick, snowy, stray, support};
use crate::block::{Behaviour, BlockState, RuleSet, StateId};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Grass], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    let sprouts = !state.block.sprouts.is_empty();
    Hooks { random_tick: Some(random_tick), fertilized: sprouts.then_some(fertilize), ..Hooks::default() }
}

fn random_tick(world: &mut Context, pos: BlockPos, id: StateId) {
    let block = &world.registry()[id].block;
    let (grass, Some(dirt)) = (block.default_state, block.becomes) else { return };
    let above = pos + Direction::Up;
    // Today's game lets it live under a stream.
    let is_spared = world.rule_set() == RuleSet::Java
        && world.state(above).fluid.is_some_and(|fluid| (1..8).contains(&fluid.level));
    if smothers(world.state(above)) && !is_spared {
        let reason = GROWTH.because("died under the {block} at {pos}, which has opacity {number}");
        world.set(pos, dirt, UpdateFlags::ALL, world.citing(above, reason).number(world.state(above).opacity));
        return;
    }
    let mut chance = world.chance(pos, "grass");
    for _ in 0..4 {
        let next = pos + stray(&mut chance).with_y(chance.below(5) as i32 - 3);
        if world.get(next) != dirt || smothers(world.state(next + Direction::Up)) {
            continue;
        }
        let light = brightness(world, above);
        if light >= 9 {
            let reason = GROWTH.because("spread from the {block} at {pos}, in light {number}");
            world.set(
                next,
                snowy::whitened(world, next, grass),
                UpdateFlags::ALL,
                reason.at(pos).block(id).number(light),
            );
        }
    }
}

pub(super) fn smothers(above: &BlockState) -> bool {
    above.fluid.is_some() || (above.opacity == 15 && above.shape.sturdy.contains(Direction::Down))
}

/// Makes 128 random walks over blocks of its own kind, of up to seven steps, and puts a plant where each ends.
pub(super) fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    if !world.is_air(pos + Direction::Up) {
        return false;
    }
    let mut chance = world.chance(pos, "sprouts");
    let reason = GROWTH.because("sprouted from bone meal on the {block} at {pos}").at(pos).block(id);
    for walk in 0..128 {
        let end = (0..walk / 16).try_fold(pos + Direction::Up, |cell, _| {
            let climb = (chance.below(3) as i32 - 1) * chance.below(3) as i32 / 2;
            let next = cell + stray(&mut chance).with_y(climb);
            (world.same_block(world.get(next + Direction::Down), id) && !world.state(next).shape.is_full())
                .then_some(next)
        });
        if let Some(cell) = end.filter(|&cell| world.is_air(cell))
            && let Some(plant) = pick(&mut chance, &world.registry()[id].block.sprouts)
            && support::stands(world, cell, plant)
        {
            world.set(cell, plant, UpdateFlags::ALL, reason);
        }
    }
    true
}
