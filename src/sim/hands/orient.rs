//! Turns a block for the face that it is fixed to and the way that the player looks.

use super::Placement;
use crate::block::prop::{
    AXIS, AttachFace, BedPart, DOUBLE_HALF, DUST_EAST, DUST_NORTH, DUST_SOUTH, DUST_WEST, DoubleHalf, DustSide, FACE,
    FACING, HALF, HANGING, HINGE, Half, Hinge, OPEN, ORIENTATION, PART, POWERED, RAIL_SHAPE, ROTATION, RailShape,
};
use crate::block::{Behaviour, BlockState, PlacedFacing, StateId, Support};
use crate::geom::{Axis, Direction};
use crate::sim::Context;
use crate::sim::nature::waterlogged;

/// The block as it would be if it were fixed to this face of a neighbour. A property that it lacks is passed over.
pub(super) fn oriented(world: &Context, placement: &Placement, face: Direction) -> StateId {
    let on_wall = world.registry()[placement.state].block.wall_form.filter(|_| face.is_horizontal());
    let state = &world.registry()[on_wall.unwrap_or(placement.state)];
    let look = placement.look;
    let facing = if on_wall.is_some() { face } else { facing(world, state, placement, face) };
    let mut id = if can_face(state, facing) { world.with(state.id, FACING, facing) } else { state.id };
    if state.block.property(AXIS.name()).is_some_and(|axes| axes.values.len() == Axis::ALL.len()) {
        id = world.with(id, AXIS, face.axis());
    }
    let attachment = match face {
        Direction::Up => AttachFace::Floor,
        Direction::Down => AttachFace::Ceiling,
        _ => AttachFace::Wall,
    };
    id = world.with(id, FACE, attachment);
    id = world.with(id, HANGING, face == Direction::Down && state.block.support == Support::AboveOrBelow);
    // A head looks at the player, which by its model is half a turn from a sign that does.
    let yaw = look.yaw + if state.block.behaviour == Behaviour::Head { 0.0 } else { 180.0 };
    id = world.with(id, ROTATION, ((yaw / 22.5).round() as i32).rem_euclid(16) as u8);
    // A block of two cells starts from its first, whichever half was named.
    let whole = |id| world.with(world.with(id, DOUBLE_HALF, DoubleHalf::Lower), PART, BedPart::Foot);
    let id = wired(world, placement, face, keep_fixed(world, placement, id));
    whole(keep_fixed(world, placement, waterlogged::as_placed(world, placement.pos, id)))
}

pub(super) fn keep_fixed(world: &Context, placement: &Placement, id: StateId) -> StateId {
    let fixed = world.registry()[placement.state]
        .properties()
        .filter(|(key, _)| placement.fixed.iter().any(|kept| kept == key));
    fixed.fold(id, |id, (key, value)| world.registry().with(id, key, value))
}

fn can_face(state: &BlockState, side: Direction) -> bool {
    state.block.property(FACING.name()).is_some_and(|facing| facing.values.iter().any(|value| **value == *side.name()))
}

fn facing(world: &Context, state: &BlockState, placement: &Placement, face: Direction) -> Direction {
    let points_up = can_face(state, Direction::Up);
    let ahead = placement.look.facing();
    let aim = if points_up { Direction::nearest(placement.look.forward()) } else { ahead };
    match state.block.placed_facing {
        _ if state.has(FACE) && !face.is_horizontal() => ahead,
        _ if state.has(FACE) || state.block.support == Support::Attached => face,
        Some(PlacedFacing::AwayFromPlayer) => aim,
        Some(PlacedFacing::Across) => ahead.clockwise(),
        Some(PlacedFacing::TipToTip) if world.get(placement.pos - face) == world.with(state.id, FACING, face) => {
            face.opposite()
        }
        Some(PlacedFacing::OutOfFace | PlacedFacing::TipToTip) => face,
        Some(PlacedFacing::IntoFace) if face == Direction::Down => Direction::Down,
        Some(PlacedFacing::IntoFace) => face.opposite(),
        // A pack's rod or crystal stands out from the face.
        None if points_up && !state.shape.is_full() => face,
        Some(PlacedFacing::TowardsPlayer) | None => aim.opposite(),
    }
}

/// What placing decides for doors, rails, dust and crafters.
fn wired(world: &Context, placement: &Placement, face: Direction, id: StateId) -> StateId {
    let (pos, ahead) = (placement.pos, placement.look.facing());
    let opened = |id, is_powered| world.with(world.with(id, OPEN, is_powered), POWERED, is_powered);
    match world.behaviour(id) {
        Behaviour::Door => {
            let hinged = world.with(id, HINGE, hinge(world, placement, world.value(id, FACING)));
            opened(hinged, world.has_signal(pos) || world.has_signal(pos + Direction::Up))
        }
        Behaviour::Trapdoor => {
            let is_on_wall = face.is_horizontal() && !placement.is_in_clicked_cell;
            let (facing, is_high) =
                if is_on_wall { (face, placement.upper) } else { (ahead.opposite(), face != Direction::Up) };
            let hung = world.with(world.with(id, FACING, facing), HALF, if is_high { Half::Top } else { Half::Bottom });
            opened(hung, world.has_signal(pos))
        }
        Behaviour::FenceGate => opened(id, world.has_signal(pos)),
        // Dust starts as a cross, since a lone dot stays a dot.
        Behaviour::Dust => [DUST_NORTH, DUST_EAST, DUST_SOUTH, DUST_WEST]
            .into_iter()
            .fold(id, |id, side| world.with(id, side, DustSide::Side)),
        _ => {
            let track = if ahead.axis() == Axis::X { RailShape::EastWest } else { RailShape::NorthSouth };
            let front = Direction::nearest(placement.look.forward()).opposite();
            let top = match front {
                Direction::Up => ahead,
                Direction::Down => ahead.opposite(),
                _ => Direction::Up,
            };
            let id = world.with(id, RAIL_SHAPE, track);
            format!("{front}_{top}").parse().map_or(id, |orientation| world.with(id, ORIENTATION, orientation))
        }
    }
}

/// Away from a door beside it, so that the two make a pair; else towards a wall; else on the side of the click.
fn hinge(world: &Context, placement: &Placement, facing: Direction) -> Hinge {
    let (pos, right) = (placement.pos, facing.clockwise());
    let [(left_door, left_wall), (right_door, right_wall)] = [pos - right, pos + right].map(|cell| {
        let beside = world.state(cell);
        let wall = [cell, cell + Direction::Up].into_iter().filter(|&cell| world.state(cell).shape.is_full());
        (beside.block.behaviour == Behaviour::Door && beside.value(DOUBLE_HALF) == DoubleHalf::Lower, wall.count())
    });
    let is_free = left_door == right_door && left_wall == right_wall;
    let is_clicked_right = placement.off_centre.dot(right.offset().as_dvec3()) > 0.0;
    if left_door && !right_door || right_wall > left_wall || is_free && is_clicked_right {
        Hinge::Right
    } else {
        Hinge::Left
    }
}
