//! A beacon counts the layers of its pyramid every four seconds, as long as its beam reaches the sky.

use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Rule};
use crate::world::Beacon;

const RULE: Rule = Rule("beacon");

const PERIOD: u64 = 80;
const MOST_LAYERS: i32 = 4;

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("beacon")], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { block_entity_tick: Some(tick), ..Hooks::default() }
}

fn tick(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    if world.tick().is_multiple_of(PERIOD) && has_beam(world, pos) {
        let beacon =
            Beacon { levels: (1..=MOST_LAYERS).take_while(|&depth| is_whole(world, pos, depth)).count() as i32 };
        if world.data::<Beacon>(pos) != beacon {
            world.note(pos, RULE.because("its pyramid has {number} layers").number(beacon.levels));
            world.set_data(pos, beacon);
        }
    }
    true
}

fn has_beam(world: &Context, pos: BlockPos) -> bool {
    let column = std::iter::successors(Some(pos + Direction::Up), |&cell| Some(cell + Direction::Up));
    let mut above = column.map_while(|cell| world.try_get(cell)).map(|id| &world.registry()[id]);
    above.all(|state| state.opacity < 15 || !state.shape.is_full() || state.block.has(Tag::PassesBeam))
}

fn is_whole(world: &Context, pos: BlockPos, depth: i32) -> bool {
    let layer = BlockBox::new(pos - depth, pos + BlockPos::new(depth, -depth, depth));
    layer.cells().all(|cell| world.state(cell).block.has(Tag::BeaconBase))
}
