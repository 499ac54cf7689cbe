//! What each block needs beside it. One that loses it drops at the next shape update from that side.

use super::{destroy, liquid, noon_brightness};
use crate::block::{Behaviour, BlockState, StateId, Support, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Reason, Rule, Simulation, redstone};

pub(super) const SUPPORT: Rule = Rule("support");

/// Whether the block could stay at `pos`.
pub fn stands(sim: &mut Simulation, pos: BlockPos, id: StateId) -> bool {
    lacks(sim, pos, id).is_none()
}

/// What the block would lack at `pos`, if anything. An absent chunk is given the benefit of the doubt.
pub(in crate::sim) fn lacks(sim: &mut Simulation, pos: BlockPos, id: StateId) -> Option<Reason> {
    let side = side(&sim.registry[id])?;
    let base = pos + side;
    sim.world.block(base)?;
    let under = sim.face(base, side.opposite());
    if let Some(words) = unmet(&sim.registry[id], &sim.registry[under], side) {
        return Some(SUPPORT.because(words).at(base).block(under));
    }
    let block = &sim.registry[id].block;
    match (block.behaviour, block.support) {
        (Behaviour::Cactus, _) => crowded(sim, pos),
        (Behaviour::Cane, _) => parched(sim, base, id),
        (Behaviour::Crop, Support::Farmland) => {
            let light = noon_brightness(sim, pos);
            (light < 8).then(|| SUPPORT.because("needs light 8 or more, and has {number}").number(light))
        }
        (_, Support::Mushroom) if !sim.registry[under].block.has(Tag::Fungal) => {
            let light = noon_brightness(sim, pos);
            (light >= 13).then(|| SUPPORT.because("needs light below 13, and has {number}").number(light))
        }
        _ => None,
    }
}

/// The side on which a block is held.
pub(in crate::sim) fn side(state: &BlockState) -> Option<Direction> {
    match (state.block.behaviour, state.block.support) {
        _ if state.get("half") == Some("upper") => None,
        (Behaviour::Cactus | Behaviour::Cane, _) => Some(Direction::Down),
        (_, Support::None) => None,
        (_, Support::Above | Support::FullAbove | Support::CentreAbove) => Some(Direction::Up),
        (_, Support::AboveOrBelow) if state.is("hanging") => Some(Direction::Up),
        (_, Support::Attached) => match state.get("face") {
            Some("floor") => Some(Direction::Down),
            Some("ceiling") => Some(Direction::Up),
            _ => state.facing().map(Direction::opposite),
        },
        _ => Some(Direction::Down),
    }
}

/// The side on which the other half of a door, bed or tall plant lies.
pub(in crate::sim) fn other_half(state: &BlockState) -> Option<Direction> {
    match (state.get("half"), state.get("part")) {
        (Some("lower"), _) => Some(Direction::Up),
        (Some("upper"), _) => Some(Direction::Down),
        (_, Some("foot")) => state.facing(),
        (_, Some("head")) => state.facing().map(Direction::opposite),
        _ => None,
    }
}

/// Whether shape updates can break this block. Rails look for themselves, so that pistons can carry them.
pub(super) fn is_needed(state: &BlockState) -> bool {
    let looks_for_itself = redstone::is_rail(state.block.behaviour) || state.block.behaviour == Behaviour::PistonHead;
    !looks_for_itself && (side(state).is_some() || other_half(state).is_some())
}

/// Why a change on this side breaks the block, if it does.
pub(super) fn lost(sim: &mut Simulation, pos: BlockPos, id: StateId, toward: Direction) -> Option<Reason> {
    let state = &sim.registry[id];
    if state.is_air() || state.material.liquid || !is_needed(state) {
        return None;
    }
    let behaviour = state.block.behaviour;
    if matches!(behaviour, Behaviour::Bed | Behaviour::TallPlant) && other_half(state) == Some(toward) {
        let other = sim.state(pos + toward);
        if other.name() != state.name() || other_half(other) != Some(toward.opposite()) {
            return Some(SUPPORT.because("lost its other half at {pos}").at(pos + toward));
        }
    }
    if matches!(behaviour, Behaviour::Cactus | Behaviour::Cane) {
        return None;
    }
    let minds_light = matches!(state.block.support, Support::Farmland | Support::Mushroom);
    if minds_light || side(state) == Some(toward) { lacks(sim, pos, id) } else { None }
}

/// A cactus or cane breaks a tick after it loses its hold, so a stack comes down from the bottom.
pub(super) fn totter(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    if !stands(sim, pos, id) {
        sim.schedule(pos, 1);
    }
}

pub(super) fn topple(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    if let Some(reason) = lacks(sim, pos, id) {
        destroy(sim, pos, reason);
    }
}

/// Whether `base` has a rim for a top, and that is enough for `state`.
pub(in crate::sim) fn rests_on_rim(state: &BlockState, base: &BlockState) -> bool {
    use Behaviour::{Cauldron, Comparator, Composter, Dust, Hopper, Plate, Repeater, WeightedPlate};
    match (state.block.behaviour, base.block.behaviour) {
        (Dust, base) => base == Hopper,
        (block, Hopper | Composter | Cauldron) => {
            matches!(block, Repeater | Comparator | Plate | WeightedPlate) || redstone::is_rail(block)
        }
        _ => false,
    }
}

/// The need of `state` that `base`, on that side of it, does not meet.
fn unmet(state: &BlockState, base: &BlockState, side: Direction) -> Option<&'static str> {
    let face = side.opposite();
    // A hopper's collider has a lid, but what stands on it meets only the rim.
    let is_bowl = base.block.behaviour == Behaviour::Hopper && face == Direction::Up;
    let is_firm = base.shape.sturdy.contains(face) && !is_bowl;
    let is_soil = base.block.behaviour == Behaviour::Soil;
    let is_stem = base.name() == state.name();
    let is_ground = base.block.has(Tag::Sand) || base.block.has(Tag::Dirt);
    let (met, words) = match (state.block.behaviour, state.block.support) {
        (Behaviour::Cactus, _) => {
            (is_stem || base.block.has(Tag::Sand), "needs sand or cactus, not the {block} at {pos}")
        }
        (Behaviour::Cane, _) => (is_stem || is_ground, "needs cane, dirt or sand, not the {block} at {pos}"),
        (Behaviour::SnowLayer, _) => {
            let is_bed = is_firm || base.shape.is_full() || base.number("layers") == Some(8);
            (is_bed && base.block.behaviour != Behaviour::Ice, "cannot lie on the {block} at {pos}")
        }
        (_, Support::None) => return None,
        (_, Support::FullBelow) => {
            (is_firm || rests_on_rim(state, base), "needs a full top, which the {block} at {pos} lacks")
        }
        (_, Support::CentreBelow | Support::AboveOrBelow) => {
            let is_held = base.shape.sturdy_centre.contains(face) && !is_bowl || rests_on_rim(state, base);
            (is_held, "needs a firm middle, which the {block} at {pos} lacks")
        }
        (_, Support::AnyBelow | Support::Above) => (!base.is_air(), "needs a block at {pos}"),
        (_, Support::SolidBelow) => (base.material.solid, "needs a solid block, not the {block} at {pos}"),
        (_, Support::FullAbove) => (is_firm, "needs a full underside, which the {block} at {pos} lacks"),
        (_, Support::CentreAbove) => {
            (base.shape.sturdy_centre.contains(face), "needs a firm middle, which the {block} at {pos} lacks")
        }
        (_, Support::Listed) => {
            (state.block.grows_on.contains(&base.block.default_state), "cannot grow on the {block} at {pos}")
        }
        (_, Support::Attached) => {
            // A block with no collider but a solid material, such as a sign, hangs on anything solid.
            let hangs = state.material.solid && state.shape.colliders.is_empty() && base.material.solid;
            (is_firm || hangs, "needs a firm face, which the {block} at {pos} lacks")
        }
        (_, Support::Dirt) => (base.block.has(Tag::Dirt) || is_soil, "needs dirt or soil, not the {block} at {pos}"),
        (_, Support::Sand) => (is_ground, "needs sand or dirt, not the {block} at {pos}"),
        (_, Support::Farmland) => (is_soil, "needs soil, not the {block} at {pos}"),
        (_, Support::Mushroom) => (base.shape.is_opaque_cube(), "needs an opaque cube, not the {block} at {pos}"),
        (_, Support::Water) => {
            let floats = base.fluid.is_some_and(|fluid| fluid.level == 0) && !base.block.has(Tag::Hot);
            (floats || base.block.behaviour == Behaviour::Ice, "needs still water or ice, not the {block} at {pos}")
        }
    };
    (!met).then_some(words)
}

fn crowded(sim: &Simulation, pos: BlockPos) -> Option<Reason> {
    let beside = Direction::HORIZONTAL.into_iter().map(|side| pos + side).find(|&next| {
        let state = sim.state(next);
        state.material.solid || state.block.has(Tag::Hot)
    })?;
    Some(SUPPORT.because("cannot stand beside the {block} at {pos}").at(beside).block(sim.get(beside)))
}

fn parched(sim: &Simulation, base: BlockPos, cane: StateId) -> Option<Reason> {
    let is_wet = |next| sim.try_get(next).is_none() || liquid::is_cool(sim, next);
    let drinks = sim.state(base).name() == sim.registry[cane].name()
        || Direction::HORIZONTAL.into_iter().any(|side| is_wet(base + side));
    (!drinks).then(|| SUPPORT.because("needs water beside the {block} at {pos}").at(base).block(sim.get(base)))
}
