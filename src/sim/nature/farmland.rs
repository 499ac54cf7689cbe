//! Farmland is wet near water and dries without it. It and paths turn to dirt a tick after something solid covers them.

use super::{GROWTH, liquid, weather};
use crate::block::prop::MOISTURE;
use crate::block::{Behaviour, BlockState, StateId, Support, Tag};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const WET: u8 = 7;

pub const COMPONENT: Component = Component::new(&[Behaviour::Soil, Behaviour::Path], &[GROWTH], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        random_tick: (state.block.behaviour == Behaviour::Soil).then_some(water),
        shape: Some(|world, pos, _, toward, _| {
            if toward == Direction::Up && is_pressed(world, pos) {
                world.schedule(pos, 1);
            }
            None
        }),
        tick: Some(|world, pos, _| {
            if is_pressed(world, pos) {
                let reason = GROWTH.because("pressed flat by the {block} at {pos}: {material} is solid");
                turn_to_dirt(world, pos, world.citing(pos + Direction::Up, reason));
            }
        }),
        placing: Some(|world, placement, id| {
            Ok(world.successor(id).filter(|_| is_pressed(world, placement.pos)).unwrap_or(id))
        }),
        ..Hooks::default()
    }
}

fn water(world: &mut Context, pos: BlockPos, id: StateId) {
    let moisture = world.value(id, MOISTURE);
    let near = BlockBox::new(pos - BlockPos::new(4, 0, 4), pos + BlockPos::new(4, 1, 4));
    let above = pos + Direction::Up;
    let (moisture, reason) = if let Some(water) = near.cells().find(|&cell| liquid::is_cool(world, cell)) {
        (WET, world.citing(water, GROWTH.because("watered by the {block} at {pos}")))
    } else if weather::rains_at(world, above) {
        (WET, GROWTH.because("watered by rain"))
    } else if moisture > 0 {
        (moisture - 1, GROWTH.because("dried: there is no water within 4 blocks"))
    } else {
        if !keeps_farmland(world.state(above)) {
            turn_to_dirt(world, pos, GROWTH.because("dried out, with nothing planted"));
        }
        return;
    };
    world.set(pos, world.with(id, MOISTURE, moisture), UpdateFlags::SHAPES, reason);
}

fn keeps_farmland(above: &BlockState) -> bool {
    above.block.support == Support::Farmland || above.block.has(Tag::KeepsFarmland)
}

fn is_pressed(world: &Context, pos: BlockPos) -> bool {
    let above = pos + Direction::Up;
    world.is_solid(above) && !matches!(world.behaviour_at(above), Behaviour::FenceGate | Behaviour::MovingPiston)
}

fn turn_to_dirt(world: &mut Context, pos: BlockPos, reason: Reason) {
    if let Some(dirt) = world.successor(world.get(pos)) {
        world.set(pos, dirt, UpdateFlags::ALL, reason);
    }
}
