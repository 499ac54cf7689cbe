//! The shape of dust: which neighbours it runs to, and where it climbs.

use strum::{EnumString, IntoStaticStr};

use super::{dust, is_floor};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::sim::{Part, Reason, Simulation};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Link {
    #[default]
    None,
    Side,
    Up,
}

/// The links on the four sides, in the order of [`Direction::HORIZONTAL`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::sim) struct Wire([Link; 4]);

impl Wire {
    pub(super) const DOT: Self = Self([Link::None; 4]);
    pub(super) const CROSS: Self = Self([Link::Side; 4]);

    pub fn of(state: &BlockState) -> Self {
        if state.block.behaviour != Behaviour::Dust {
            return Self::DOT;
        }
        Self(
            Direction::HORIZONTAL
                .map(|side| state.get(side.name()).and_then(|link| link.parse().ok()).unwrap_or_default()),
        )
    }

    pub(super) fn joins(self, side: Direction) -> bool {
        self.0[index(side)] != Link::None
    }

    pub(super) fn is_cross(self) -> bool {
        !self.0.contains(&Link::None)
    }

    /// The shape that the neighbours give it. Alone, a dot stays a dot and anything else is a cross; a single link runs
    /// straight through.
    pub(super) fn settled(self, sim: &Simulation, pos: BlockPos) -> Self {
        let can_climb = can_climb(sim, pos);
        let found = Self(Direction::HORIZONTAL.map(|side| link(sim, pos, side, can_climb)));
        if self == Self::DOT && found == Self::DOT {
            return found;
        }
        Self(Direction::HORIZONTAL.map(|side| match found.0[index(side)] {
            Link::None if !found.joins(side.clockwise()) && !found.joins(side.counter_clockwise()) => Link::Side,
            link => link,
        }))
    }

    pub(super) fn onto(self, sim: &Simulation, state: StateId) -> StateId {
        let old = sim.part(state).wire;
        let changed = Direction::HORIZONTAL.into_iter().filter(|&side| old.0[index(side)] != self.0[index(side)]);
        changed.fold(state, |state, side| sim.registry.with(state, side.name(), self.0[index(side)].into()))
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

/// Whether dust powers that side. The game asks the neighbours afresh here, and does not trust the stored shape.
pub(super) fn points(sim: &Simulation, pos: BlockPos, wire: Wire, side: Direction) -> bool {
    wire.settled(sim, pos).joins(side)
}

fn can_climb(sim: &Simulation, pos: BlockPos) -> bool {
    !sim.part_at(pos + Up).conducts()
}

fn link(sim: &Simulation, pos: BlockPos, side: Direction, can_climb: bool) -> Link {
    let (beside, part) = (pos + side, sim.part_at(pos + side));
    let is_dust = |pos| sim.part_at(pos).behaviour == Behaviour::Dust;
    if can_climb && is_dust(beside + Up) && (part.behaviour == Behaviour::Trapdoor || is_floor(sim, beside)) {
        let wall = &sim.registry[sim.face(beside, side.opposite())];
        if wall.shape.sturdy.contains(side.opposite()) { Link::Up } else { Link::Side }
    } else if attracts(part, side) || !part.conducts() && is_dust(beside + Down) {
        Link::Side
    } else {
        Link::None
    }
}

fn attracts(part: Part, side: Direction) -> bool {
    match part.behaviour {
        Behaviour::Repeater => part.facing.axis() == side.axis(),
        Behaviour::Observer => part.facing == side,
        _ => part.output.is_source,
    }
}

pub(super) fn reshape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    neighbor: StateId,
) -> Option<(StateId, Reason)> {
    let old = sim.part(state).wire;
    let new = match toward {
        Down => return None,
        Up => old.settled(sim, pos),
        side => {
            let link = link(sim, pos, side, can_climb(sim, pos));
            if (link != Link::None) == old.joins(side) && !old.is_cross() {
                let mut new = old;
                new.0[index(side)] = link;
                new
            } else {
                Wire::CROSS.settled(sim, pos)
            }
        }
    };
    let reason = dust::RULE.because("reshaped when {pos} became {block}").at(pos + toward).block(neighbor);
    (new != old).then(|| (new.onto(sim, state), reason))
}

/// Dust also sends shape updates to the dust a step up or down from it.
#[inline]
pub(in crate::sim) fn reshape_diagonals(sim: &mut Simulation, pos: BlockPos, state: StateId) {
    let wire = sim.part(state).wire;
    if wire == Wire::DOT {
        return;
    }
    for side in Direction::HORIZONTAL {
        if wire.joins(side) && sim.part_at(pos + side).behaviour != Behaviour::Dust {
            for step in [Down, Up] {
                if sim.part_at(pos + side + step).behaviour == Behaviour::Dust {
                    sim.update_shape(pos + side + step, side.opposite());
                }
            }
        }
    }
}
