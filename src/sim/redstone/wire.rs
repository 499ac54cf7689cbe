//! The shape of dust: which neighbours it runs to, and where it climbs.

use super::{dust, is_floor};
use crate::block::prop::{DUST_EAST, DUST_NORTH, DUST_SOUTH, DUST_WEST, DustSide};
use crate::block::{Behaviour, BlockState, Key, Properties, Registry, StateId};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::sim::{Context, Reason};

const KEYS: [Key<DustSide>; 4] = [DUST_NORTH, DUST_EAST, DUST_SOUTH, DUST_WEST];

/// The shape of a piece of dust: how it runs on each side, in the order of [`Direction::HORIZONTAL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Wire([DustSide; 4]);

impl Properties for Wire {
    #[inline]
    fn read(state: &BlockState) -> Self {
        Self(KEYS.map(|key| state.value(key)))
    }

    fn write(self, state: StateId, registry: &Registry) -> StateId {
        KEYS.into_iter().zip(self.0).fold(state, |state, (key, side)| registry.with_value(state, key, side))
    }
}

impl Wire {
    pub(super) const DOT: Self = Self([DustSide::None; 4]);
    pub(super) const CROSS: Self = Self([DustSide::Side; 4]);

    pub(super) fn joins(self, side: Direction) -> bool {
        self.0[index(side)] != DustSide::None
    }

    pub(super) fn is_cross(self) -> bool {
        !self.0.contains(&DustSide::None)
    }

    /// The shape that the neighbours give it. Alone, a dot stays a dot and anything else is a cross; a single link runs
    /// straight through.
    pub(super) fn settled(self, world: &Context, pos: BlockPos) -> Self {
        let can_climb = can_climb(world, pos);
        let found = Self(Direction::HORIZONTAL.map(|side| link(world, pos, side, can_climb)));
        if self == Self::DOT && found == Self::DOT {
            return found;
        }
        Self(Direction::HORIZONTAL.map(|side| match found.0[index(side)] {
            DustSide::None if !found.joins(side.clockwise()) && !found.joins(side.counter_clockwise()) => {
                DustSide::Side
            }
            link => link,
        }))
    }
}

fn index(side: Direction) -> usize {
    match side {
        Direction::North => 0,
        Direction::East => 1,
        Direction::South => 2,
        _ => 3,
    }
}

fn can_climb(world: &Context, pos: BlockPos) -> bool {
    !world.conducts(pos + Up)
}

fn link(world: &Context, pos: BlockPos, side: Direction, can_climb: bool) -> DustSide {
    let (beside, info) = (pos + side, world.info_at(pos + side));
    let is_dust = |pos| world.info_at(pos).is_wire();
    if can_climb
        && is_dust(beside + Up)
        && (is_floor(world, beside) || world.behaviour_at(beside) == Behaviour::Trapdoor)
    {
        let wall = &world.registry()[world.face(beside, side.opposite())];
        if wall.shape.sturdy.contains(side.opposite()) { DustSide::Up } else { DustSide::Side }
    } else if info.attracts_dust(side.opposite()) || !info.conducts() && is_dust(beside + Down) {
        DustSide::Side
    } else {
        DustSide::None
    }
}

pub(super) fn reshape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    neighbor: StateId,
) -> Option<(StateId, Reason)> {
    let old = world.read::<Wire>(state);
    let new = match toward {
        Down => return None,
        Up => old.settled(world, pos),
        side => {
            let link = link(world, pos, side, can_climb(world, pos));
            if (link != DustSide::None) == old.joins(side) && !old.is_cross() {
                let mut new = old;
                new.0[index(side)] = link;
                new
            } else {
                Wire::CROSS.settled(world, pos)
            }
        }
    };
    let reason = dust::RULE.because("reshaped when {pos} became {block}").at(pos + toward).block(neighbor);
    (new != old).then(|| (world.write(state, new), reason))
}

/// Dust also sends shape updates to the dust a step up or down from it.
pub(super) fn reshape_diagonals(world: &mut Context, pos: BlockPos, state: StateId) {
    let wire = world.read::<Wire>(state);
    for side in Direction::HORIZONTAL {
        if wire.joins(side) && !world.info_at(pos + side).is_wire() {
            for step in [Down, Up] {
                if world.info_at(pos + side + step).is_wire() {
                    world.update_shape(pos + side + step, side.opposite());
                }
            }
        }
    }
}
