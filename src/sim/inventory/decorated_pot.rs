//! A decorated pot holds one stack, and shatters when it is shot.

use super::slots;
use crate::block::prop::CRACKED;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::sim::component::{Component, Hit, Hooks};
use crate::sim::{Context, Rule, UpdateFlags};

const RULE: Rule = Rule("pot");

pub const COMPONENT: Component = Component::new(&[Behaviour::DecoratedPot], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        used_with_item: Some(|world, pos, _, click| slots::fill_by_hand(world, pos, 0, click)),
        projectile_hit: Some(shatter),
        ..Hooks::default()
    }
}

fn shatter(world: &mut Context, pos: BlockPos, state: StateId, _: Hit) {
    let reason = RULE.because("shattered by a projectile");
    world.set(pos, world.with(state, CRACKED, true), UpdateFlags::QUIET, reason);
    world.destroy(pos, reason);
}
