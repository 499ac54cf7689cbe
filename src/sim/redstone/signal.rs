//! What each block gives out, and what a cell therefore receives.

use crate::block::StateId;
use crate::geom::{BlockPos, Direction};
use crate::sim::component::Input;
use crate::sim::rulebook::StateFlags;
use crate::sim::settled::Reads;
use crate::sim::updates::SIDES;
use crate::sim::{Context, Reason, Rule};

pub(super) const FULL: u8 = 15;

/// Power, and the component that it comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signal {
    pub strength: u8,
    /// The component itself, not the conductor that it acts through. It means nothing at strength 0.
    pub source: BlockPos,
}

impl Signal {
    pub fn is_on(self) -> bool {
        self.strength > 0
    }

    /// The stronger, or this one if they are equal.
    #[inline]
    pub(in crate::sim) fn max(self, other: Self) -> Self {
        if other.strength > self.strength { other } else { self }
    }

    /// The fact that a block is powered by this, or is not powered.
    pub(in crate::sim) fn reason(self, world: &Context, rule: Rule) -> Reason {
        self.worded(world, rule, "powered by the {block} at {pos}", "no longer powered")
    }

    pub(in crate::sim) fn worded(self, world: &Context, rule: Rule, on: &'static str, off: &'static str) -> Reason {
        if self.is_on() {
            rule.because(on).at(self.source).block(world.get(self.source)).number(self.strength)
        } else {
            rule.because(off)
        }
    }
}

impl Context {
    /// The strongest power that reaches the cell from any side.
    pub fn signal(&self, pos: BlockPos) -> Signal {
        let mut best = Signal::default();
        for side in SIDES {
            best = best.max(self.signal_from(pos, side));
            if best.strength == FULL {
                break;
            }
        }
        best
    }

    pub(in crate::sim) fn has_signal(&self, pos: BlockPos) -> bool {
        self.signal(pos).is_on()
    }

    /// The power that reaches the cell from one side.
    #[inline(always)]
    pub(in crate::sim) fn signal_from(&self, pos: BlockPos, side: Direction) -> Signal {
        let source = pos + side;
        let (state, toward) = (self.get(source), side.opposite());
        let info = self.info(state);
        let own =
            Signal { strength: if info.gives(toward) { self.strength_of(source, state, toward) } else { 0 }, source };
        if info.conducts() { own.max(self.signal_into(source)) } else { own }
    }

    /// The power that the cell would pass on if it were a conductor.
    fn signal_into(&self, pos: BlockPos) -> Signal {
        // Nearly always there is none, and this finds that out without a branch for each side.
        let gives = |side: Direction| self.info_at(pos + side).gives_strongly(side.opposite());
        let mut is_any = false;
        for side in SIDES {
            is_any |= gives(side);
        }
        if is_any { self.strongest_into(pos) } else { Signal::default() }
    }

    #[inline(never)]
    fn strongest_into(&self, pos: BlockPos) -> Signal {
        SIDES.into_iter().fold(Signal::default(), |best, side| best.max(self.strong_from(pos, side)))
    }

    /// The power from one side that is strong enough to pass through a conductor.
    #[inline(always)]
    pub(super) fn strong_from(&self, pos: BlockPos, side: Direction) -> Signal {
        let (source, state, toward) = (pos + side, self.get(pos + side), side.opposite());
        let is_strong = self.info(state).gives_strongly(toward);
        Signal { strength: if is_strong { self.strength_of(source, state, toward) } else { 0 }, source }
    }

    /// The strength that the block at `pos` gives toward one side.
    #[inline]
    pub(super) fn emitted(&self, pos: BlockPos, state: StateId, toward: Direction) -> u8 {
        if self.info(state).gives(toward) { self.strength_of(pos, state, toward) } else { 0 }
    }

    /// The same, for a side that it is known to give power toward.
    fn strength_of(&self, pos: BlockPos, state: StateId, toward: Direction) -> u8 {
        let info = self.info(state);
        match info.is(StateFlags::VARIES).then(|| self.rules_of(state).strength).flatten() {
            Some(strength) => strength(self, pos, state, toward),
            None => info.strength(),
        }
    }

    /// Says that the block will do nothing until the power at its [`Input`] changes.
    #[inline]
    pub(super) fn settle_on_input(&mut self, pos: BlockPos, reads: Reads) {
        self.settle(pos, reads, |world, pos| {
            let input = world.input(world.get(pos));
            let places = input.places(pos).map(|(cell, side)| cell + side);
            let beyond =
                |cell: BlockPos| SIDES.map(|side| cell + side).into_iter().filter(move |_| world.conducts(cell));
            let cells = places.flat_map(|cell| beyond(cell).chain([cell]));
            cells.chain(input.control_sides.iter().map(|side| pos + side)).collect()
        });
    }

    /// Whether the state gives, carries or answers to power.
    pub fn is_component(&self, state: StateId) -> bool {
        self.info(state).is_source() || self.input(state) != Input::default()
    }

    /// The strength that the block gives out, or passes on if it is a conductor, or else receives if it can use it.
    pub fn power(&self, pos: BlockPos) -> u8 {
        let (state, info) = (self.get(pos), self.info_at(pos));
        let own = SIDES.into_iter().map(|side| self.emitted(pos, state, side)).max().unwrap_or(0);
        if !info.is_source() && self.is_component(state) {
            let received = self.input(state).places(pos).map(|(cell, side)| self.signal_from(cell, side).strength);
            received.max().unwrap_or(0)
        } else if info.conducts() {
            own.max(self.signal_into(pos).strength)
        } else {
            own
        }
    }
}
