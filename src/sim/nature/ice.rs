//! Ice melts in block light.

use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Rule, UpdateFlags};

pub(super) const MELTING: Rule = Rule("melting");

pub const COMPONENT: Component = Component::new(&[Behaviour::Ice], &[MELTING], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { random_tick: Some(|world, pos, id| melt(world, pos, id, meltwater(world))), ..Hooks::default() }
}

/// Turns the block into `left` if the light is bright enough.
pub(super) fn melt(world: &mut Context, pos: BlockPos, id: StateId, left: StateId) {
    let light = world.light(pos).block();
    if light + world.registry()[id].opacity > 11 && light > 0 {
        world.set(pos, left, UpdateFlags::ALL, MELTING.because("melted in block light {number}").number(light));
    }
}

/// Water, which boils away in the nether.
pub(in crate::sim) fn meltwater(world: &Context) -> StateId {
    if world.is_ultrawarm() { StateId::AIR } else { world.water() }
}
