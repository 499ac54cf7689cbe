//! Redstone: how power travels, and one file of rules for each component.

mod bulb;
mod button;
mod comparator;
mod daylight;
mod diode;
mod door;
mod dust;
mod gate;
mod lamp;
mod leaves;
mod lever;
mod measure;
mod note_block;
mod observer;
mod ornament;
mod plate;
mod powered_rail;
mod rail;
mod repeater;
mod signal;
mod target;
#[cfg(test)]
mod tests;
mod torch;
mod track;
mod trapdoor;
mod tripwire;
mod tripwire_hook;
mod wire;

pub(super) use comparator::update_comparators;
pub(super) use measure::{is_measurable, measure};
pub(super) use rail::is_rail;
pub(super) use signal::Output;
pub use signal::Signal;
pub(super) use torch::Burnouts;
pub(super) use wire::{Wire, reshape_diagonals};

use super::{Hooks, Rule, Simulation, nature};
use crate::block::{Behaviour, BlockState};
use crate::geom::{BlockPos, Direction};

pub(super) const RULES: &[Rule] = &[
    bulb::RULE,
    button::RULE,
    comparator::RULE,
    daylight::RULE,
    door::RULE,
    dust::RULE,
    gate::RULE,
    lamp::RULE,
    leaves::RULE,
    note_block::RULE,
    observer::RULE,
    ornament::RULE,
    plate::RULE,
    rail::RULE,
    repeater::RULE,
    target::RULE,
    torch::RULE,
    trapdoor::RULE,
    tripwire::RULE,
];

pub(super) fn hooks(state: &BlockState) -> Option<Hooks> {
    Some(match state.block.behaviour {
        Behaviour::Bell | Behaviour::Head => ornament::hooks(),
        Behaviour::Button => button::hooks(),
        Behaviour::Comparator => comparator::hooks(),
        Behaviour::CopperBulb => bulb::hooks(),
        Behaviour::DaylightDetector => daylight::hooks(),
        Behaviour::Door => door::hooks(),
        Behaviour::Dust => dust::hooks(),
        Behaviour::FenceGate => gate::hooks(),
        Behaviour::Lamp => lamp::hooks(),
        Behaviour::Leaves => leaves::hooks(),
        Behaviour::Lever => lever::hooks(),
        Behaviour::NoteBlock => note_block::hooks(),
        Behaviour::Observer => observer::hooks(),
        Behaviour::Plate | Behaviour::WeightedPlate => plate::hooks(),
        Behaviour::RedstoneTorch => torch::hooks(),
        Behaviour::Repeater => repeater::hooks(),
        Behaviour::Target => target::hooks(),
        Behaviour::Trapdoor => trapdoor::hooks(),
        Behaviour::Tripwire => tripwire::hooks(),
        Behaviour::TripwireHook => tripwire_hook::hooks(),
        behaviour if is_rail(behaviour) => rail::hooks(),
        _ => return None,
    })
}

/// Whether dust can lie on the block at `pos`.
fn is_floor(sim: &Simulation, pos: BlockPos) -> bool {
    let state = &sim.registry[sim.face(pos, Direction::Up)];
    state.shape.sturdy.contains(Direction::Up) || state.block.behaviour == Behaviour::Hopper
}

/// Breaks the dust, diode or rail at `pos` unless the cell `floor` can bear it, and says whether it did.
fn falls_without(sim: &mut Simulation, pos: BlockPos, floor: BlockPos) -> bool {
    if is_floor(sim, floor)
        || nature::support::rests_on_rim(sim.state(pos), sim.state(floor))
        || sim.world.block(floor).is_none()
    {
        return false;
    }
    let reason = Rule("support").because("needs a full top, which the {block} at {pos} lacks");
    nature::destroy(sim, pos, reason.at(floor).block(sim.get(floor)));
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
