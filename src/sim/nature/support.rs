//! What each block needs beside it. One that loses it drops at the next shape update from that side.

use super::destroy;
use super::light::noon_brightness;
use crate::block::prop::{AttachFace, BedPart, DOUBLE_HALF, DoubleHalf, FACE, FACING, HANGING, LAYERS, PART};
use crate::block::{Behaviour, BlockState, Question, RuleSet, StateId, Support, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, Rule, redstone};

pub(in crate::sim) const SUPPORT: Rule = Rule("support");

pub(super) const COMPONENT: Component = Component::shared(&[SUPPORT], hooks);

/// Rails look for themselves, so that pistons can carry them. Cactus and cane come down a tick later.
fn hooks(state: &BlockState) -> Option<Hooks> {
    let behaviour = state.block.behaviour;
    let looks_for_itself = redstone::is_rail(behaviour)
        || matches!(behaviour, Behaviour::PistonHead | Behaviour::Cactus | Behaviour::Cane);
    let is_held = side(state).is_some() && !state.block.has(Tag::StaysUnsupported) || other_half(state).is_some();
    let shape_sides = (!minds_light(state)).then(|| side(state).into_iter().chain(other_half(state)).collect());
    (is_held && !looks_for_itself && !state.material.liquid).then(|| Hooks {
        shape: Some(shape),
        shape_sides,
        ..Hooks::default()
    })
}

fn minds_light(state: &BlockState) -> bool {
    matches!(state.block.support, Support::Farmland | Support::Mushroom)
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let state = &world.registry()[id];
    // The halves of a door do more than hold each other, and their own rule sees to it.
    if other_half(state) == Some(toward) && state.block.behaviour != Behaviour::Door {
        let other = world.state(pos + toward);
        if !world.same_block(other.id, id) || other_half(other) != Some(toward.opposite()) {
            return Some((StateId::AIR, SUPPORT.because("lost its other half at {pos}").at(pos + toward)));
        }
    }
    let reason = if minds_light(state) || side(state) == Some(toward) { lacks(world, pos, id) } else { None };
    Some((StateId::AIR, reason?))
}

/// Whether the block could stay at `pos`.
pub fn stands(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    lacks(world, pos, id).is_none()
}

/// What the block would lack at `pos`, if anything: by its `support`, and then by its own rule.
pub(in crate::sim) fn lacks(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    lacks_base(world, pos, id).or_else(|| world.hook(id, |hooks| hooks.lacks)?(world, pos, id))
}

/// An absent chunk is given the benefit of the doubt.
fn lacks_base(world: &mut Context, pos: BlockPos, id: StateId) -> Option<Reason> {
    let state = &world.registry()[id];
    let side = side(state).filter(|&side| world.is_loaded(pos + side))?;
    let base = &world.registry()[world.face(pos + side, side.opposite())];
    if let Some(words) = unmet(state, base, side, world.rule_set()) {
        return Some(SUPPORT.because(words).at(pos + side).block(base.id));
    }
    let light = (state.block.support == Support::Mushroom && !base.block.has(Tag::Fungal))
        .then(|| noon_brightness(world, pos))?;
    (light >= 13).then(|| SUPPORT.because("needs light below 13, and has {number}").number(light))
}

/// The side on which a block is held.
pub(in crate::sim) fn side(state: &BlockState) -> Option<Direction> {
    match state.block.support {
        _ if state.value(DOUBLE_HALF) == DoubleHalf::Upper => None,
        Support::None => None,
        Support::Above | Support::FullAbove | Support::CentreAbove => Some(Direction::Up),
        Support::AboveOrBelow if state.value(HANGING) => Some(Direction::Up),
        Support::Attached => match state.value(FACE) {
            AttachFace::Floor => Some(Direction::Down),
            AttachFace::Ceiling => Some(Direction::Up),
            AttachFace::Wall => state.try_value(FACING).map(Direction::opposite),
        },
        _ => Some(Direction::Down),
    }
}

/// The side on which the other half of a door, bed or tall plant lies.
pub(in crate::sim) fn other_half(state: &BlockState) -> Option<Direction> {
    match state.block.behaviour {
        Behaviour::Bed if state.value(PART) == BedPart::Foot => state.try_value(FACING),
        Behaviour::Bed => state.try_value(FACING).map(Direction::opposite),
        behaviour if matches!(behaviour, Behaviour::Door | Behaviour::TallPlant) || state.block.has(Tag::TwoHigh) => {
            Some(if state.try_value(DOUBLE_HALF)? == DoubleHalf::Lower { Direction::Up } else { Direction::Down })
        }
        _ => None,
    }
}

/// The hooks of a block that breaks a tick after it comes to lack something, so that a stack comes down from its foot.
pub(super) fn toppling() -> Hooks {
    Hooks {
        shape: Some(|world, pos, id, _, _| {
            totter(world, pos, id);
            None
        }),
        placed: Some(|world, pos, id, _| totter(world, pos, id)),
        tick: Some(topple),
        ..Hooks::default()
    }
}

pub(super) fn totter(world: &mut Context, pos: BlockPos, id: StateId) {
    if !world.is_fitting() && !stands(world, pos, id) {
        world.schedule(pos, 1);
    }
}

pub(super) fn topple(world: &mut Context, pos: BlockPos, id: StateId) {
    if let Some(reason) = lacks(world, pos, id) {
        destroy(world, pos, reason);
    }
}

/// Whether `base` is one of the blocks that `state` `grows_on`.
pub(super) fn grows_on(state: &BlockState, base: &BlockState) -> bool {
    state.block.grows_on.contains(&base.block.default_state)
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
fn unmet(state: &BlockState, base: &BlockState, side: Direction, rules: RuleSet) -> Option<&'static str> {
    let face = side.opposite();
    let is_firm = base.shape.sturdy.contains(face);
    let is_solid = base.answer(Question::Solid, rules);
    let is_soil = base.block.behaviour == Behaviour::Soil;
    let is_stem = base.block.default_state == state.block.default_state;
    let is_ground = base.block.has(Tag::Sand) || base.block.has(Tag::Dirt);
    let (met, words) = match (state.block.behaviour, state.block.support) {
        _ if grows_on(state, base) => return None,
        (Behaviour::Cactus, _) => {
            (is_stem || base.block.has(Tag::Sand), "needs sand or cactus, not the {block} at {pos}")
        }
        (Behaviour::Cane, _) => (is_stem || is_ground, "needs cane, dirt or sand, not the {block} at {pos}"),
        (Behaviour::SnowLayer, _) => {
            let is_bed = is_firm || base.shape.is_full() || is_stem && base.value(LAYERS) == 8;
            let sheds = base.block.behaviour == Behaviour::Ice || base.block.has(Tag::NoSnow);
            (is_bed && !sheds, "cannot lie on the {block} at {pos}")
        }
        (_, Support::None) => return None,
        (_, Support::FullBelow) => {
            (is_firm || rests_on_rim(state, base), "needs a full top, which the {block} at {pos} lacks")
        }
        (_, Support::FullAbove) => (is_firm, "needs a full underside, which the {block} at {pos} lacks"),
        (_, Support::CentreBelow | Support::CentreAbove | Support::AboveOrBelow) => {
            let swings = base.block.behaviour == Behaviour::FenceGate && face == Direction::Down;
            let is_sign = base.block.behaviour == Behaviour::HangingSign && face == Direction::Down;
            let is_held = is_sign || base.shape.sturdy_centre.contains(face) && !swings || rests_on_rim(state, base);
            (is_held, "needs a firm middle, which the {block} at {pos} lacks")
        }
        (_, Support::AnyBelow | Support::Above) => (!base.is_air(), "needs a block at {pos}"),
        (_, Support::SolidBelow) => (is_solid, "needs a solid block, not the {block} at {pos}"),
        (_, Support::Attached) => {
            // A block with no collider but a solid material, such as a sign, hangs on anything solid.
            let hangs = state.material.solid && state.shape.colliders.is_empty() && is_solid;
            (is_firm || hangs, "needs a firm face, which the {block} at {pos} lacks")
        }
        (_, Support::Dirt) => (base.block.has(Tag::Dirt) || is_soil, "needs dirt or soil, not the {block} at {pos}"),
        (_, Support::Sand) => {
            (is_ground || base.block.has(Tag::Terracotta), "needs sand or dirt, not the {block} at {pos}")
        }
        (_, Support::Farmland) => (is_soil, "needs soil, not the {block} at {pos}"),
        (_, Support::Listed) => (false, "cannot stand on the {block} at {pos}"),
        (_, Support::Mushroom) => (base.shape.is_opaque_cube(), "needs an opaque cube, not the {block} at {pos}"),
        (_, Support::Water) => {
            let floats = base.fluid.is_some_and(|fluid| fluid.level == 0) && !base.block.has(Tag::Hot);
            (floats || base.block.behaviour == Behaviour::Ice, "needs still water or ice, not the {block} at {pos}")
        }
    };
    (!met).then_some(words)
}
