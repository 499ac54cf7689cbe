//! Neighbour and shape updates, on an explicit stack.
//!
//! An update sent from outside any other runs at once, with all that follows from it. One sent from inside another
//! waits until that one returns, and then runs before any that were already waiting. This is the game's order.

use super::rulebook::StateFlags;
use super::{EventId, Reason, Simulation, UpdateFlags};
use crate::block::StateId;
use crate::geom::Direction::{self, Down, East, North, South, Up, West};
use crate::geom::{BlockPos, spaced};

/// The most updates in one chain, as in the game, and the most block events in one tick.
pub(super) const BUDGET: u32 = 1_000_000;

const NEIGHBOR_ORDER: [Direction; 6] = [West, East, Down, Up, North, South];
const SHAPE_ORDER: [Direction; 6] = [West, East, North, South, Down, Up];
/// The order in which the game lists directions, and so the order of its plain loops over them.
pub(super) const SIDES: [Direction; 6] = [Down, Up, North, South, West, East];
const ALL_SIDES: u8 = 0b11_1111;

/// A chain of updates that did not end. The rest of it was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("runaway updates near {} at tick {tick}: stopped after {BUDGET} in one chain", spaced(*pos))]
pub struct Runaway {
    pub pos: BlockPos,
    pub tick: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Neighbor,
    Shape,
}

impl Kind {
    fn order(self) -> &'static [Direction; 6] {
        match self {
            Self::Neighbor => &NEIGHBOR_ORDER,
            Self::Shape => &SHAPE_ORDER,
        }
    }

    fn bit(self, side: Direction) -> u8 {
        self.order().iter().position(|&listed| listed == side).map_or(0, |index| 1 << index)
    }
}

/// Updates for some of the cells around `from`.
#[derive(Clone, Copy, Debug)]
struct Update {
    kind: Kind,
    from: BlockPos,
    source: StateId,
    /// The sides still to be told, as bits in the kind's order.
    sides: u8,
    cause: Option<EventId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stack {
    waiting: Vec<Update>,
    running: bool,
    pub runaway: Option<Runaway>,
    /// Some of the cells lately asked about, each with the count of events at that time.
    asked: [Option<(BlockPos, u64)>; 32],
}

impl Stack {
    /// Ends an action or a step.
    pub fn finish(&mut self) -> Result<(), Runaway> {
        self.asked = [None; _];
        self.runaway.take().map_or(Ok(()), Err)
    }
}

impl Simulation {
    /// True only if this was asked of the same cell earlier in this action or step, with no event since.
    pub(super) fn is_repeat(&mut self, pos: BlockPos) -> bool {
        let now = (pos, self.log.count());
        let slot = pos.x.wrapping_add(pos.y.wrapping_mul(3)).wrapping_add(pos.z.wrapping_mul(9)) & 31;
        self.updates.asked[slot as usize].replace(now) == Some(now)
    }

    pub(super) fn update_neighbors(&mut self, pos: BlockPos, source: StateId) {
        self.send(Kind::Neighbor, pos, source, ALL_SIDES);
    }

    pub(super) fn update_neighbors_except(&mut self, pos: BlockPos, source: StateId, skipped: Direction) {
        self.send(Kind::Neighbor, pos, source, ALL_SIDES ^ Kind::Neighbor.bit(skipped));
    }

    /// Sends a neighbour update to this one cell.
    pub(super) fn update_cell(&mut self, pos: BlockPos, source: StateId) {
        self.send(Kind::Neighbor, pos - NEIGHBOR_ORDER[0], source, 1);
    }

    /// Tells the cells around `pos` that it took `state`.
    pub(super) fn update_shapes(&mut self, pos: BlockPos, state: StateId) {
        self.send(Kind::Shape, pos, state, ALL_SIDES);
    }

    /// Has the cell look again at its neighbour on one side.
    pub(super) fn update_shape(&mut self, pos: BlockPos, toward: Direction) {
        self.send(Kind::Shape, pos + toward, self.get(pos + toward), Kind::Shape.bit(toward.opposite()));
    }

    /// The state that `state` would settle into among the neighbours of `pos`: air, if it could not stay.
    pub(super) fn fit(&mut self, pos: BlockPos, mut state: StateId) -> StateId {
        for toward in SHAPE_ORDER {
            self.fitting = Some((pos, state));
            if let Some((fitted, _)) = self.reshaped(pos, state, toward, self.get(pos + toward)) {
                state = fitted;
            }
        }
        self.fitting = None;
        state
    }

    fn send(&mut self, kind: Kind, from: BlockPos, source: StateId, sides: u8) {
        self.updates.waiting.push(Update { kind, from, source, sides, cause: self.log.cause });
        if !self.updates.running {
            self.run_updates();
        }
    }

    fn run_updates(&mut self) {
        self.updates.running = true;
        let outer = self.log.cause;
        let mut sent = 1;
        while let Some(mut update) = self.updates.waiting.pop() {
            if sent > BUDGET as usize {
                self.updates.waiting.clear();
                self.run_away(update.from + update.kind.order()[update.sides.trailing_zeros() as usize]);
                break;
            }
            self.log.cause = update.cause;
            self.nearby.fetch(&self.world, update.from);
            let depth = self.updates.waiting.len();
            while update.sides != 0 && self.updates.waiting.len() == depth {
                let side = update.kind.order()[update.sides.trailing_zeros() as usize];
                update.sides &= update.sides - 1;
                match update.kind {
                    Kind::Neighbor => self.deliver_neighbor(update.from + side, update.source),
                    Kind::Shape => self.deliver_shape(update.from + side, side.opposite(), update.source),
                }
            }
            sent += self.updates.waiting.len() - depth;
            if update.sides != 0 {
                self.updates.waiting.push(update);
            }
            // The first one sent comes to the top, and what is left of this one goes under them all.
            self.updates.waiting[depth..].reverse();
        }
        self.log.cause = outer;
        self.updates.running = false;
    }

    pub(super) fn run_away(&mut self, pos: BlockPos) {
        self.updates.runaway.get_or_insert(Runaway { pos, tick: self.tick });
    }

    #[inline]
    fn deliver_neighbor(&mut self, pos: BlockPos, source: StateId) {
        let state = self.get(pos);
        if !self.info(state).is(StateFlags::HEARS_NEIGHBORS) {
            return;
        }
        let mut layer = 0;
        while let Some(hook) = self.next_hook(state, &mut layer, |hooks| hooks.neighbor)
            && self.get(pos) == state
        {
            hook(self, pos, state, source);
        }
    }

    #[inline]
    fn deliver_shape(&mut self, pos: BlockPos, toward: Direction, neighbor: StateId) {
        match self.reshaped(pos, self.get(pos), toward, neighbor) {
            Some((StateId::AIR, reason)) => self.destroy(pos, reason),
            Some((state, reason)) => _ = self.set(pos, state, UpdateFlags::SHAPES, reason),
            None => {}
        }
    }

    #[inline]
    fn reshaped(
        &mut self,
        pos: BlockPos,
        state: StateId,
        toward: Direction,
        neighbor: StateId,
    ) -> Option<(StateId, Reason)> {
        if !self.info(state).is(StateFlags::HEARS_SHAPES) {
            return None;
        }
        let mut layer = 0;
        loop {
            let hook = self.next_hook(state, &mut layer, |hooks| hooks.shape)?;
            if let Some(answer) = hook(self, pos, state, toward, neighbor).filter(|(answer, _)| *answer != state) {
                return Some(answer);
            }
        }
    }
}
