//! The shape of dust: which neighbours it runs to, and where it climbs.

use super::{dust, is_floor, wiring};
use crate::block::prop::{DUST_EAST, DUST_NORTH, DUST_SOUTH, DUST_WEST, DustSide};
use crate::block::{Behaviour, BlockState, Key, Properties, Registry, StateId};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::sim::{Context, Reason};

const KEYS: [Key<DustSide>; 4] = [DUST_NORTH, DUST_EAST, DUST_SOUTH, DUST_WEST];

/// The shape of a piece of dust: how it runs on each side, in the order of [`Direction::HORIZONTAL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire([DustSide; 4]);

impl Properties for Wire {
    #[inline]
    fn read(state: &BlockState) -> Self {
        let [north, east, south, west] = KEYS;
        Self([state.value(north), state.value(east), state.value(south), state.value(west)])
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
        self.settled_among(wiring::known_drawn(world, pos).unwrap_or_else(|| Self::drawn(world, pos)))
    }

    /// The sides on which the neighbours of `pos` draw dust, before any link is run straight through.
    pub(super) fn drawn(world: &Context, pos: BlockPos) -> Self {
        let can_climb = can_climb(world, pos);
        let mut drawn = Self::DOT;
        for side in Direction::HORIZONTAL {
            drawn.0[index(side)] = link(world, pos, side, can_climb);
        }
        drawn
    }

    #[inline]
    fn settled_among(self, found: Self) -> Self {
        if self == Self::DOT && found == Self::DOT {
            return found;
        }
        let mut settled = found;
        for side in Direction::HORIZONTAL {
            if !(found.joins(side) || found.joins(side.clockwise()) || found.joins(side.counter_clockwise())) {
                settled.0[index(side)] = DustSide::Side;
            }
        }
        settled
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
            // Other dust sends these each time that its power changes, so the answer is worth keeping.
            let is_from_dust = world.info(neighbor).is_wire() || world.reshaped_by() != pos + side;
            let link = if is_from_dust {
                wiring::drawn(world, pos).0[index(side)]
            } else {
                link(world, pos, side, can_climb(world, pos))
            };
            if (link != DustSide::None) == old.joins(side) && !old.is_cross() {
                let mut new = old;
                new.0[index(side)] = link;
                new
            } else {
                Wire::CROSS.settled(world, pos)
            }
        }
    };
    (new != old).then(|| {
        let changed = world.reshaped_by();
        let words = if world.info_at(changed).is_wire() {
            "reshaped when the dust at {pos} changed"
        } else {
            "reshaped when {pos} became {block}"
        };
        (world.write(state, new), dust::RULE.because(words).at(changed).block(world.get(changed)))
    })
}

/// Dust also sends shape updates to the dust a step up or down from it.
pub(super) fn reshape_diagonals(world: &mut Context, pos: BlockPos, state: StateId) {
    for (side, step) in wiring::diagonals(world, pos) {
        if world.read::<Wire>(state).joins(side) {
            world.update_shape(pos + side + step, side.opposite(), step.opposite());
        }
    }
}
