//! How rails turn and slope to meet each other.

use smallvec::SmallVec;

use super::rail::{RULE, is_rail};
use crate::block::prop::{RAIL_SHAPE, RailShape};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, East, North, South, Up, West};
use crate::sim::{Context, Reason, UpdateFlags};

/// The way that a rail runs through its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    value: RailShape,
    pub ends: [Direction; 2],
    /// The end that is a block higher.
    pub rise: Option<Direction>,
}

const fn shape(value: RailShape, ends: [Direction; 2], rise: Option<Direction>) -> Shape {
    Shape { value, ends, rise }
}

const STRAIGHTS: [Shape; 2] =
    [shape(RailShape::NorthSouth, [North, South], None), shape(RailShape::EastWest, [West, East], None)];
/// A junction takes the first that it can, or the last if it is powered.
const CURVES: [Shape; 4] = [
    shape(RailShape::SouthEast, [East, South], None),
    shape(RailShape::SouthWest, [West, South], None),
    shape(RailShape::NorthEast, [East, North], None),
    shape(RailShape::NorthWest, [West, North], None),
];
/// A rail in a dip takes the first that it can.
const SLOPES: [Shape; 4] = [
    shape(RailShape::AscendingSouth, [North, South], Some(South)),
    shape(RailShape::AscendingNorth, [North, South], Some(North)),
    shape(RailShape::AscendingWest, [West, East], Some(West)),
    shape(RailShape::AscendingEast, [West, East], Some(East)),
];

impl Shape {
    pub fn of(state: &BlockState) -> Self {
        let value = state.value(RAIL_SHAPE);
        STRAIGHTS
            .iter()
            .chain(&CURVES)
            .chain(&SLOPES)
            .copied()
            .find(|shape| shape.value == value)
            .unwrap_or(STRAIGHTS[0])
    }

    pub fn reaches(self, pos: BlockPos) -> [BlockPos; 2] {
        self.ends.map(|end| if self.rise == Some(end) { pos + end + Up } else { pos + end })
    }

    /// A straight rail climbs to a rail above either end.
    fn sloped(self, world: &Context, pos: BlockPos) -> Self {
        let climbs = |slope: &Self| slope.rise.is_some_and(|side| is_rail(world.behaviour_at(pos + side + Up)));
        SLOPES.into_iter().find(|slope| self.rise.is_none() && slope.ends == self.ends && climbs(slope)).unwrap_or(self)
    }
}

struct Rail {
    pos: BlockPos,
    state: StateId,
    shape: Shape,
    can_curve: bool,
}

impl Rail {
    /// The rail in this cell, or else above or below it.
    fn near(world: &Context, pos: BlockPos) -> Option<Self> {
        let pos = [pos, pos + Up, pos + Down].into_iter().find(|&cell| is_rail(world.behaviour_at(cell)))?;
        let state = world.state(pos);
        Some(Self {
            pos,
            state: state.id,
            shape: Shape::of(state),
            can_curve: state.block.behaviour == Behaviour::Rail,
        })
    }

    /// The sides on which it meets a rail that also runs to it.
    fn joints(&self, world: &Context) -> SmallVec<[Direction; 3]> {
        let is_mutual = |&(end, cell): &(Direction, BlockPos)| {
            Self::near(world, cell).is_some_and(|other| other.shape.ends.contains(&end.opposite()))
        };
        self.shape.ends.into_iter().zip(self.shape.reaches(self.pos)).filter(is_mutual).map(|(end, _)| end).collect()
    }

    /// Its joints with one more on `side`, unless both its ends are taken by others.
    fn joints_with(&self, world: &Context, side: Direction) -> Option<SmallVec<[Direction; 3]>> {
        let mut joints = self.joints(world);
        let is_free = joints.len() < 2 || joints.contains(&side);
        joints.push(side);
        is_free.then_some(joints)
    }

    fn curves(&self, sides: &[Direction]) -> impl DoubleEndedIterator<Item = Shape> {
        CURVES.into_iter().filter(move |curve| self.can_curve && curve.ends.iter().all(|end| sides.contains(end)))
    }

    fn take(&self, world: &mut Context, shape: Shape, reason: Reason) -> bool {
        world.set(self.pos, world.with(self.state, RAIL_SHAPE, shape.value), UpdateFlags::ALL, reason).is_some()
    }
}

fn straights(sides: &[Direction]) -> impl DoubleEndedIterator<Item = Shape> {
    STRAIGHTS.into_iter().filter(|straight| straight.ends.iter().any(|end| sides.contains(end)))
}

pub fn is_junction(world: &Context, pos: BlockPos) -> bool {
    Direction::HORIZONTAL.into_iter().filter(|&side| Rail::near(world, pos + side).is_some()).count() == 3
}

/// Turns the rail at `pos` to the free rails around it, and those to it.
pub fn lay(world: &mut Context, pos: BlockPos, is_new: bool) {
    let Some(rail) = Rail::near(world, pos).filter(|rail| rail.pos == pos) else { return };
    let is_free = |side: &Direction| {
        Rail::near(world, pos + *side).is_some_and(|other| other.joints_with(world, side.opposite()).is_some())
    };
    let sides: SmallVec<[Direction; 4]> = Direction::HORIZONTAL.into_iter().filter(is_free).collect();
    let signal = world.signal(pos);
    let curve = if signal.is_on() { rail.curves(&sides).next_back() } else { rail.curves(&sides).next() };
    let lines: SmallVec<[Shape; 2]> = straights(&sides).collect();
    let shape = match (curve, &lines[..]) {
        (Some(curve), _) => curve,
        (None, [only]) => only.sloped(world, pos),
        (None, []) => rail.shape,
        (None, _) => rail.shape.sloped(world, pos),
    };
    let reason = signal.worded(world, RULE, "switched by the {block} at {pos}", "turned to the rails beside it");
    if rail.take(world, shape, reason) || is_new {
        for (end, cell) in shape.ends.into_iter().zip(shape.reaches(pos)) {
            join(world, cell, end.opposite(), pos);
        }
    }
}

/// Turns the rail near `cell` to the rail at `to`, on its `side`, if it has an end to spare.
fn join(world: &mut Context, cell: BlockPos, side: Direction, to: BlockPos) {
    let Some(rail) = Rail::near(world, cell) else { return };
    let Some(sides) = rail.joints_with(world, side) else { return };
    if let Some(shape) = rail.curves(&sides).next().or_else(|| straights(&sides).next_back()) {
        rail.take(world, shape.sloped(world, rail.pos), RULE.because("turned to the rail at {pos}").at(to));
    }
}
