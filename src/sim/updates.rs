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
/// How many updates of one chain run between two looks at whether to go on.
const BETWEEN_LOOKS: usize = 1 << 14;

const NEIGHBOR_ORDER: [Direction; 6] = [West, East, Down, Up, North, South];
const SHAPE_ORDER: [Direction; 6] = [West, East, North, South, Down, Up];
/// The order in which the game lists directions, and so the order of its plain loops over them.
pub(super) const SIDES: [Direction; 6] = [Down, Up, North, South, West, East];
const ALL_SIDES: u64 = 0b11_1111;

/// A chain of updates that did not end. The rest of it was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("runaway updates near {} at tick {tick}: stopped after {BUDGET} in one chain", spaced(*pos))]
pub struct Runaway {
    pub pos: BlockPos,
    pub tick: u64,
}

/// The neighbour updates that dust sends: to the six neighbours of its own cell, and of each cell beside it.
#[derive(Clone, Copy, Debug)]
pub(super) struct WideUpdate {
    /// The seven cells whose neighbours are told, in order, each as a step from the sender.
    centres: [Option<Direction>; 7],
    /// Which of the 42 updates reach a block that listens, as one bit each.
    listeners: u64,
}

impl WideUpdate {
    const ALL: u64 = (1 << 42) - 1;

    /// For each centre and side: the step from the sender, and one bit that stands for that cell.
    const TARGETS: &[[(BlockPos, u32); 6]; 7] = &{
        let (mut targets, mut index) = ([[(BlockPos::ZERO, 0); 6]; 7], 0);
        let (mut numbers, mut count) = ([0; 125], 0);
        while index < 42 {
            let centre = if index < 36 { Direction::ALL[index / 6].offset() } else { BlockPos::ZERO };
            let step = centre.wrapping_add(NEIGHBOR_ORDER[index % 6].offset());
            let number = &mut numbers[(62 + step.x + 5 * step.y + 25 * step.z) as usize];
            if *number == 0 {
                count += 1;
                *number = count;
            }
            targets[index / 6][index % 6] = (step, 1 << *number);
            index += 1;
        }
        targets
    };

    /// The step from the sender to the cell that one of the updates goes to, and the bit that stands for that cell.
    #[inline]
    fn target(&self, index: usize) -> (BlockPos, u32) {
        Self::TARGETS[self.centres[index / 6].map_or(6, |centre| centre as usize)][index % 6]
    }
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Neighbor,
    Shape,
    /// A shape update about the cell that lies one step further from `from`, in this direction.
    IndirectShape(Direction),
    /// With the layout for which its listeners were found.
    Wide(WideUpdate, u64),
}

fn bit(order: [Direction; 6], side: Direction) -> u64 {
    order.iter().position(|&listed| listed == side).map_or(0, |index| 1 << index)
}

/// Updates for some of the cells around `from`.
#[derive(Clone, Copy, Debug)]
struct Update {
    kind: Kind,
    from: BlockPos,
    source: StateId,
    /// The updates still to be delivered, as bits in the kind's order.
    pending: u64,
    cause: Option<EventId>,
}

impl Update {
    /// The cell that is told next.
    fn next_cell(&self) -> BlockPos {
        let index = self.pending.trailing_zeros() as usize;
        match self.kind {
            Kind::Neighbor => self.from + NEIGHBOR_ORDER[index],
            Kind::Shape | Kind::IndirectShape(_) => self.from + SHAPE_ORDER[index],
            Kind::Wide(wide, _) => self.from + wide.target(index).0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct UpdateStack {
    waiting: Vec<Update>,
    running: bool,
    pub runaway: Option<Runaway>,
    /// The cell whose change the latest shape update was about.
    pub reshaped_by: BlockPos,
    /// Some of the cells lately asked about, each with the count of events and finishes at that time.
    asked: [(BlockPos, u64); 32],
    finishes: u64,
}

impl UpdateStack {
    /// Ends an action or a step.
    pub fn finish(&mut self) -> Result<(), Runaway> {
        self.finishes += 1;
        self.runaway.take().map_or(Ok(()), Err)
    }
}

impl Simulation {
    /// True only if this was asked of the same cell earlier in this action or step, with no event since.
    #[inline]
    pub(super) fn is_repeat(&mut self, pos: BlockPos) -> bool {
        let now = (pos, self.log.count() + self.updates.finishes);
        let slot = pos.x.wrapping_add(pos.y.wrapping_mul(3)).wrapping_add(pos.z.wrapping_mul(9)) & 31;
        std::mem::replace(&mut self.updates.asked[slot as usize], now) == now
    }

    pub(super) fn update_neighbors(&mut self, pos: BlockPos, source: StateId) {
        self.send(Kind::Neighbor, pos, source, ALL_SIDES);
    }

    pub(super) fn update_neighbors_except(&mut self, pos: BlockPos, source: StateId, skipped: Direction) {
        self.send(Kind::Neighbor, pos, source, ALL_SIDES ^ bit(NEIGHBOR_ORDER, skipped));
    }

    /// Sends a neighbour update to this one cell.
    pub(super) fn update_cell(&mut self, pos: BlockPos, source: StateId) {
        self.send(Kind::Neighbor, pos - NEIGHBOR_ORDER[0], source, 1);
    }

    /// Tells the cells around `pos` that it took `state`.
    pub(super) fn update_shapes(&mut self, pos: BlockPos, state: StateId) {
        self.send(Kind::Shape, pos, state, ALL_SIDES);
    }

    /// Has the cell look again at its neighbour on one side, because the cell a `step` from that neighbour has changed.
    pub(super) fn update_shape(&mut self, pos: BlockPos, toward: Direction, step: Direction) {
        self.send(Kind::IndirectShape(step), pos + toward, self.get(pos + toward), bit(SHAPE_ORDER, toward.opposite()));
    }

    /// Finds who listens to the neighbour updates around each of `centres`. That holds as long as the layout does.
    pub(super) fn plan_wide_update(&self, pos: BlockPos, centres: [Option<Direction>; 7]) -> WideUpdate {
        let mut wide = WideUpdate { centres, listeners: 0 };
        for index in 0..42 {
            wide.listeners |=
                u64::from(self.info_at(pos + wide.target(index).0).is(StateFlags::HEARS_NEIGHBORS)) << index;
        }
        wide
    }

    pub(super) fn update_widely(&mut self, pos: BlockPos, source: StateId, wide: WideUpdate) {
        self.send(Kind::Wide(wide, self.settled.layout()), pos, source, WideUpdate::ALL);
    }

    /// The state that `state` would settle into among the neighbours of `pos`: air, if it could not stay.
    pub(super) fn fit(&mut self, pos: BlockPos, mut state: StateId) -> StateId {
        if !self.info(state).hears_any_shape() {
            return state;
        }
        for toward in SHAPE_ORDER {
            (self.fitting, self.updates.reshaped_by) = (Some((pos, state)), pos + toward);
            if let Some((fitted, _)) = self.reshaped(pos, state, toward, self.get(pos + toward)) {
                state = fitted;
            }
        }
        self.fitting = None;
        state
    }

    #[inline]
    fn send(&mut self, kind: Kind, from: BlockPos, source: StateId, pending: u64) {
        let update = Update { kind, from, source, pending, cause: self.log.cause };
        if self.updates.running { self.updates.waiting.push(update) } else { self.run_updates(update) }
    }

    fn run_updates(&mut self, mut update: Update) {
        self.updates.running = true;
        let outer = self.log.cause;
        let (mut sent, mut next_look) = (1, BETWEEN_LOOKS);
        loop {
            self.log.cause = update.cause;
            let depth = self.updates.waiting.len();
            match update.kind {
                Kind::Neighbor => self.deliver_neighbors(&mut update),
                Kind::Shape => self.deliver_shapes(&mut update, BlockPos::ZERO),
                Kind::IndirectShape(step) => self.deliver_shapes(&mut update, step.offset()),
                Kind::Wide(wide, layout) => {
                    // The game counts one update for each centre.
                    sent += if update.pending == WideUpdate::ALL { wide.centres.len() - 1 } else { 0 };
                    self.deliver_widely(&mut update, wide, layout);
                }
            }
            let waiting = &mut self.updates.waiting;
            if waiting.len() == depth {
                if update.pending == 0 {
                    let Some(next) = waiting.pop() else { break };
                    update = next;
                }
            } else {
                sent += waiting.len() - depth;
                // The first one sent runs next, and what is left of this one goes under the others.
                std::mem::swap(&mut update, &mut waiting[depth]);
                waiting[depth + 1..].reverse();
                if waiting[depth].pending == 0 {
                    waiting.remove(depth);
                }
            }
            if sent > next_look {
                // Interrupted work is thrown away, so nobody sees the runaway that ends it.
                if sent > BUDGET as usize || crate::task::check_time().is_err() {
                    waiting.clear();
                    self.run_away(update.next_cell());
                    break;
                }
                next_look = (sent + BETWEEN_LOOKS).min(BUDGET as usize);
            }
        }
        self.log.cause = outer;
        self.updates.running = false;
    }

    /// Like the two below, this stops as soon as a block that was told has sent an update of its own.
    fn deliver_neighbors(&mut self, update: &mut Update) {
        let (depth, from, pending) = (self.updates.waiting.len(), update.from, update.pending);
        update.pending = 0;
        for (index, side) in NEIGHBOR_ORDER.into_iter().enumerate().filter(|(index, _)| pending >> index & 1 == 1) {
            let state = self.nearby.fetch(&self.world, from + side);
            if self.info(state).is(StateFlags::HEARS_NEIGHBORS) && !self.is_settled(from + side) {
                self.deliver_neighbor(from + side, state, update.source);
                if self.updates.waiting.len() > depth {
                    update.pending = pending & !1 << index;
                    return;
                }
            }
        }
    }

    fn deliver_shapes(&mut self, update: &mut Update, to_changed: BlockPos) {
        let (depth, from, pending) = (self.updates.waiting.len(), update.from, update.pending);
        (update.pending, self.updates.reshaped_by) = (0, from + to_changed);
        for (index, side) in SHAPE_ORDER.into_iter().enumerate().filter(|(index, _)| pending >> index & 1 == 1) {
            let state = self.nearby.fetch(&self.world, from + side);
            if self.info(state).hears_shape(side.opposite()) {
                self.deliver_shape(from + side, state, side.opposite(), update.source);
                if self.updates.waiting.len() > depth {
                    update.pending = pending & !1 << index;
                    return;
                }
            }
        }
    }

    fn deliver_widely(&mut self, update: &mut Update, wide: WideUpdate, layout: u64) {
        let depth = self.updates.waiting.len();
        let listeners = if layout == self.settled.layout() { wide.listeners } else { WideUpdate::ALL };
        // Most cells are told twice, and a second update does nothing unless something has happened since the first.
        let (mut told, events) = (0_u32, self.log.count());
        let mut left = update.pending & listeners;
        while left != 0 {
            let index = left.trailing_zeros() as usize;
            left &= left - 1;
            let (step, cell) = wide.target(index);
            if told & cell != 0 {
                continue;
            }
            told |= cell;
            if self.is_settled(update.from + step) {
                continue;
            }
            let state = self.nearby.fetch(&self.world, update.from + step);
            self.deliver_neighbor(update.from + step, state, update.source);
            if self.updates.waiting.len() > depth || self.log.count() != events {
                update.pending &= !1 << index;
                return;
            }
        }
        update.pending = 0;
    }

    pub(super) fn run_away(&mut self, pos: BlockPos) {
        self.updates.runaway.get_or_insert(Runaway { pos, tick: self.tick });
    }

    #[inline(never)]
    fn deliver_neighbor(&mut self, pos: BlockPos, state: StateId, source: StateId) {
        match self.rules_of(state).neighbor[..] {
            [only] => only(self, pos, state, source),
            _ => self.deliver_to_each_layer(pos, state, source),
        }
    }

    fn deliver_to_each_layer(&mut self, pos: BlockPos, state: StateId, source: StateId) {
        let mut layer = 0;
        while let Some(hook) = self.next_hook(state, &mut layer, |hooks| hooks.neighbor)
            && self.get(pos) == state
        {
            hook(self, pos, state, source);
        }
    }

    #[inline(never)]
    fn deliver_shape(&mut self, pos: BlockPos, state: StateId, toward: Direction, neighbor: StateId) {
        match self.reshaped(pos, state, toward, neighbor) {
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
        if !self.info(state).hears_shape(toward) {
            return None;
        }
        let mut index = 0;
        loop {
            let &(sides, hook) = self.rules_of(state).shape.get(index)?;
            index += 1;
            if sides.contains(toward)
                && let Some(answer) = hook(self, pos, state, toward, neighbor).filter(|(answer, _)| *answer != state)
            {
                return Some(answer);
            }
        }
    }
}
