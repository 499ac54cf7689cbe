//! Redstone: how power travels, and one file of rules for each component.

mod diode;
mod feeds;
mod signal;
#[cfg(test)]
mod tests;
mod track;
mod wire;
mod wiring;

pub use feeds::{Feed, FeedKind};
pub(super) use lightning_rod::strike as strike_with_lightning;
pub(super) use rail::is_rail;
pub use signal::Signal;
pub(super) use track::Shape as RailShape;

use crate::block::Behaviour;
use crate::geom::{BlockPos, Direction};
use crate::sim::component::components;
use crate::sim::rulebook::StateFlags;
use crate::sim::{Context, Rule, nature};

components! {
    bulb,
    button,
    comparator,
    daylight,
    detector_rail,
    door,
    dust,
    gate,
    lamp,
    leaves,
    lever,
    lightning_rod,
    note_block,
    observer,
    ornament,
    plate,
    rail,
    // After `rail`, so that it has a floor before it looks for power.
    powered_rail,
    redstone_block,
    repeater,
    silent_source,
    target,
    torch,
    trapdoor,
    tripwire,
    tripwire_hook,
}

/// Whether dust can lie on the block at `pos`.
fn is_floor(world: &Context, pos: BlockPos) -> bool {
    if world.info_at(pos).is(StateFlags::STURDY_TOP) {
        return true;
    }
    let state = &world.registry()[world.face(pos, Direction::Up)];
    state.shape.sturdy.contains(Direction::Up) || state.block.behaviour == Behaviour::Hopper
}

/// Breaks the dust, diode or rail at `pos` unless the cell `floor` can bear it, and says whether it did.
#[inline]
fn falls_without(world: &mut Context, pos: BlockPos, floor: BlockPos) -> bool {
    !world.info_at(floor).is(StateFlags::STURDY_TOP) && falls_through(world, pos, floor)
}

/// The same, for a floor whose own top is not sturdy.
fn falls_through(world: &mut Context, pos: BlockPos, floor: BlockPos) -> bool {
    if is_floor(world, floor)
        || nature::support::rests_on_rim(world.state(pos), world.state(floor))
        || !world.is_loaded(floor)
    {
        return false;
    }
    let reason = Rule("support").because("needs a full top, which the {block} at {pos} lacks");
    world.destroy(pos, reason.at(floor).block(world.get(floor)));
    true
}

/// Sorts at most twelve cells into the order in which a Java `HashSet` gives their positions up.
pub(super) fn in_hash_order<T>(cells: &mut [T], pos: impl Fn(&T) -> BlockPos) {
    cells.sort_by_key(|cell| {
        let BlockPos { x, y, z } = pos(cell);
        let hash = z.wrapping_mul(31).wrapping_add(y).wrapping_mul(31).wrapping_add(x) as u32;
        (hash ^ hash >> 16) & 15
    });
}
