//! Placing a block as a player does: into a replaceable cell, on a sound foundation, clear of entities.

use super::{PLACING, Placement, orient};
use crate::block::prop::{BedPart, DOUBLE_HALF, DoubleHalf, LAYERS, PART};
use crate::block::{Behaviour, BlockState, PlacedFacing, Question, RuleSet, StateId, Support, Tag};
use crate::entity::Groups;
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::nature::{Verdict, liquid, support, waterlogged};
use crate::sim::{Context, Reason, UpdateFlags, entities};
use crate::world::BlockEntity;

/// Whether a placed or falling block may take the cell from this one.
pub fn replaceable(pos: BlockPos, state: &BlockState, rules: RuleSet) -> Verdict {
    let holds = state.material.replaceable;
    let words = if holds {
        "the {block} at {pos} gives way: {material} is replaceable"
    } else {
        "the {block} at {pos} is in the way: {material} is not replaceable"
    };
    let java = ["the {block} at {pos} is in the way in today's game", "the {block} at {pos} gives way in today's game"];
    Verdict::new(holds, "replaceable", PLACING.because(words), pos, state).under(
        rules,
        Question::Replaceable,
        state,
        java,
    )
}

/// Whether a player may fix a torch, a rail, a door or the like to this block.
pub fn foundation(pos: BlockPos, state: &BlockState, rules: RuleSet) -> Verdict {
    let (holds, flag, words) = if state.material.never_buildable {
        (false, "never_buildable", "the {block} at {pos} is no foundation: {material} is never buildable")
    } else if state.material.solid_blocking() {
        (true, "solid_blocking", "the {block} at {pos} is a foundation: {material} is solid-blocking")
    } else {
        (false, "solid_blocking", "the {block} at {pos} is no foundation: {material} is not solid-blocking")
    };
    if state.shape.sturdy_centre == Faces::NONE && !holds {
        return Verdict::new(holds, flag, PLACING.because(words), pos, state);
    }
    let java =
        ["the {block} at {pos} is no foundation in today's game", "any firm face of the {block} at {pos} will do"];
    Verdict::new(holds, flag, PLACING.because(words), pos, state).under(rules, Question::Foundation, state, java)
}

/// The error is why it was refused.
pub(super) fn place(world: &mut Context, placement: &Placement) -> Result<(), Reason> {
    let pos = placement.pos;
    let there = world.try_get(pos).ok_or_else(|| PLACING.because("{pos} is outside the world").at(pos))?;
    let cells = match stacked(world, placement) {
        Some(fuller) => vec![(pos, fuller)],
        None => plan(world, placement)?,
    };
    check_clear(world, &cells)?;
    pay(world, placement)?;
    let reason = match &world.registry()[there] {
        there if there.is_air() || !there.material.replaceable => PLACING.because("placed by a player"),
        there => PLACING.because("placed by a player over the {block}: {material} is replaceable").block(there.id),
    };
    // The first half of a door would break if it heard of its neighbours before the second was there.
    if let [_, (second, state)] = cells[..] {
        world.set(second, state, UpdateFlags::QUIET, reason);
    }
    let change = world.set(pos, cells[0].1, UpdateFlags::ALL, reason);
    let placed = world.state(pos);
    if let Some(data) = placement.item.as_ref().and_then(|item| BlockEntity::from_stack(item, placed)) {
        world.put_block_entity(pos, data);
        world.caused_by(change, |world| world.update_comparators(pos));
    }
    world.caused_by(change, |world| {
        for &(cell, state) in &cells[1..] {
            world.update_neighbors(cell, StateId::AIR);
            world.update_shapes(cell, state);
        }
        world.update_cell(pos, StateId::AIR);
    });
    Ok(())
}

/// What the cell's block becomes if it takes one more of its kind, as a slab or a candle does.
pub(super) fn stacked(world: &Context, placement: &Placement) -> Option<StateId> {
    let there = Some(world.get(placement.pos)).filter(|&there| world.same_block(there, placement.state))?;
    world.hook(there, |hooks| hooks.stacked)?(world, placement, there)
}

/// Whether the cell's block gives way to this one. None gives way to its own kind, and deep snow gives way to none.
pub(super) fn has_room(world: &Context, placement: &Placement) -> Result<(), Reason> {
    let (pos, there) = (placement.pos, world.state(placement.pos));
    replaceable(pos, there, world.rule_set()).required()?;
    let stays = there.value(LAYERS) > 1 || world.same_block(there.id, placement.state) && !there.material.liquid;
    if stays && !there.is_air() {
        Err(world.citing(pos, PLACING.because("the {block} at {pos} is in the way")))
    } else {
        Ok(())
    }
}

/// The cells to write, the placement's own first.
fn plan(world: &mut Context, placement: &Placement) -> Result<Vec<(BlockPos, StateId)>, Reason> {
    let pos = placement.pos;
    has_room(world, placement)?;
    let state = held_state(world, placement)?;
    check_water(world, pos, state)?;
    let Some(side) = support::other_half(&world.registry()[state]) else {
        let fitted = if world.behaviour(state) == Behaviour::Observer { state } else { world.fit(pos, state) };
        let fitted = if fitted == StateId::AIR { state } else { fitted };
        return Ok(vec![(pos, orient::keep_fixed(world, placement, fitted))]);
    };
    let other = pos + side;
    if world.try_get(other).is_none() {
        return Err(PLACING.because("its other half, at {pos}, would be outside the world").at(other));
    }
    replaceable(other, world.state(other), world.rule_set()).required()?;
    check_water(world, other, state)?;
    let second = world.with(world.with(state, DOUBLE_HALF, DoubleHalf::Upper), PART, BedPart::Head);
    Ok(vec![(pos, state), (other, waterlogged::as_placed(world, other, second))])
}

/// The block, turned for the first face that holds it. If none does, the most telling reason why not.
fn held_state(world: &mut Context, placement: &Placement) -> Result<StateId, Reason> {
    let block = &world.registry()[placement.state].block;
    let mut faces: Vec<_> = placement.sides().into_iter().map(Direction::opposite).collect();
    let seeks_hold = block.wall_form.is_some() || matches!(block.support, Support::Attached | Support::AboveOrBelow);
    if let Some(face) = placement.face.filter(|_| placement.is_aimed) {
        if !seeks_hold || block.placed_facing == Some(PlacedFacing::OutOfFace) {
            faces = vec![face];
        } else if block.support == Support::AboveOrBelow {
            faces.retain(|face| !face.is_horizontal());
        } else if block.wall_form.is_some() {
            // The standing form is tried when the turn comes for the side that holds it.
            let held_from = support::side(&world.registry()[placement.state]).unwrap_or(Direction::Down);
            faces.retain(|&face| face != held_from);
        }
    }
    let mut refusals = Vec::new();
    for face in faces {
        match fixed_to(world, placement, face) {
            Ok(state) => return Ok(state),
            Err(reason) => refusals.push(reason),
        }
    }
    Err(*refusals.iter().find(|reason| !world.registry()[reason.fact.block].is_air()).unwrap_or(&refusals[0]))
}

fn fixed_to(world: &mut Context, placement: &Placement, face: Direction) -> Result<StateId, Reason> {
    use Support::{AboveOrBelow, Attached, CentreBelow, FullBelow};
    let (pos, mut id) = (placement.pos, orient::oriented(world, placement, face));
    if let Some(placing) = world.hook(id, |hooks| hooks.placing) {
        let shaped = placing(world, placement, id)?;
        id = orient::keep_fixed(world, placement, shaped);
    }
    let state = &world.registry()[id];
    let is_built = matches!(state.block.support, FullBelow | CentreBelow | Attached | AboveOrBelow);
    if let Some(base) = support::side(state).filter(|_| is_built).map(|side| pos + side)
        && !world.state(base).is_air()
        && state.block.behaviour != Behaviour::SnowLayer
        && state.block.grows_on.is_empty()
    {
        foundation(base, world.state(base), world.rule_set()).required()?;
    }
    support::lacks(world, pos, id).map_or(Ok(id), Err)
}

/// Kelp and seagrass go only into a cell that is full of water.
fn check_water(world: &Context, pos: BlockPos, id: StateId) -> Result<(), Reason> {
    let state = &world.registry()[id];
    let is_full = liquid::is_cool(world, pos) && world.state(pos).fluid.is_some_and(|fluid| fluid.level % 8 == 0);
    let is_dry = state.block.has(Tag::Submerged) && !state.material.liquid && !is_full;
    if is_dry { Err(PLACING.because("the {block} needs water at {pos}").at(pos).block(id)) } else { Ok(()) }
}

fn check_clear(world: &Context, cells: &[(BlockPos, StateId)]) -> Result<(), Reason> {
    for &(pos, id) in cells {
        let mut boxes =
            entities::colliders(&world.registry()[id]).iter().map(|collider| collider.moved(pos.as_dvec3()));
        if boxes.any(|collider| world.count_entities(collider.grown(-1e-4), Groups::LIVING) > 0) {
            return Err(PLACING.because("somebody stands at {pos}").at(pos));
        }
    }
    Ok(())
}

/// Takes the item from the payer, if there is one.
fn pay(world: &mut Context, placement: &Placement) -> Result<(), Reason> {
    let Some(payer) = &placement.payer else { return Ok(()) };
    let block = world.registry()[placement.state].block.name.clone();
    let items = world.registry().items().made_of(&block);
    let mut names = [&*block].into_iter().chain(items.first().map(crate::item::Item::name));
    if names.any(|name| world.players_mut().spend(payer, &crate::item::Item::named(name)).is_some()) {
        Ok(())
    } else {
        Err(PLACING.because("you carry no {block}").block(placement.state))
    }
}
