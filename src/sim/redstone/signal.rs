//! What each block gives out, and what a cell therefore receives.

use super::{comparator, lever, wire};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::updates::SIDES;
use crate::sim::{Part, Reason, Rule, Simulation};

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
    pub(in crate::sim) fn max(self, other: Self) -> Self {
        if other.strength > self.strength { other } else { self }
    }

    /// The fact that a block is powered by this, or is not powered.
    pub(in crate::sim) fn reason(self, sim: &Simulation, rule: Rule) -> Reason {
        self.worded(sim, rule, "powered by the {block} at {pos}", "no longer powered")
    }

    pub(in crate::sim) fn worded(self, sim: &Simulation, rule: Rule, on: &'static str, off: &'static str) -> Reason {
        if self.is_on() {
            rule.because(on).at(self.source).block(sim.get(self.source)).number(self.strength)
        } else {
            rule.because(off)
        }
    }
}

/// What a state gives out. Dust's sides and a comparator's strength are not in the state, and are looked up.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Output {
    /// Dust turns to face it, on or off.
    pub is_source: bool,
    pub strength: u8,
    /// One bit for each side that it powers.
    sides: u8,
    /// The side on which it also powers a conductor.
    strong: Option<Direction>,
}

impl Output {
    pub fn of(state: &BlockState, facing: Direction, on: bool) -> Self {
        let (all, back) = (0b11_1111, facing.opposite());
        let only_back = 1 << back as u8;
        let (sides, strong) = match state.block.behaviour {
            Behaviour::RedstoneTorch => (all ^ only_back, Some(Direction::Up)),
            Behaviour::Repeater | Behaviour::Comparator | Behaviour::Observer => (only_back, Some(back)),
            Behaviour::Lever | Behaviour::Button => (all, Some(lever::support(state))),
            Behaviour::TripwireHook => (all, Some(back)),
            Behaviour::Plate | Behaviour::WeightedPlate | Behaviour::DetectorRail => (all, Some(Direction::Down)),
            Behaviour::RedstoneBlock | Behaviour::Target | Behaviour::DaylightDetector => (all, None),
            Behaviour::Dust => (all ^ 1 << Direction::Up as u8, None),
            Behaviour::Jukebox => return Self { is_source: true, ..Self::default() },
            _ => return Self { is_source: state.block.has(Tag::SignalSource), ..Self::default() },
        };
        let is_on = on || state.block.behaviour == Behaviour::RedstoneBlock;
        Self {
            is_source: true,
            strength: state.number("power").unwrap_or(FULL * u8::from(is_on)).min(FULL),
            sides,
            strong,
        }
    }
}

/// Dust does not count other dust as a source, or a line of it would never lose power.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dust {
    Counted,
    Ignored,
}

impl Simulation {
    /// The strongest power that reaches the cell from any side.
    pub fn signal(&self, pos: BlockPos) -> Signal {
        self.signal_around(pos, Dust::Counted)
    }

    pub(in crate::sim) fn has_signal(&self, pos: BlockPos) -> bool {
        self.signal(pos).is_on()
    }

    /// The power that reaches the cell from one side.
    pub(in crate::sim) fn signal_from(&self, pos: BlockPos, side: Direction) -> Signal {
        self.received(pos, side, Dust::Counted)
    }

    pub(super) fn signal_around(&self, pos: BlockPos, dust: Dust) -> Signal {
        strongest(|side| self.received(pos, side, dust))
    }

    /// The power that the cell would pass on if it were a conductor.
    fn signal_into(&self, pos: BlockPos) -> Signal {
        strongest(|side| self.strong_from(pos, side, Dust::Counted))
    }

    #[inline]
    fn received(&self, pos: BlockPos, side: Direction, dust: Dust) -> Signal {
        let (source, part) = (pos + side, self.part_at(pos + side));
        let own = Signal { strength: self.emitted(source, part, side.opposite(), dust), source };
        if part.conducts() { own.max(strongest(|side| self.strong_from(source, side, dust))) } else { own }
    }

    /// The power from one side that is strong enough to pass through a conductor.
    #[inline]
    pub(super) fn strong_from(&self, pos: BlockPos, side: Direction, dust: Dust) -> Signal {
        let (source, part, toward) = (pos + side, self.part_at(pos + side), side.opposite());
        let is_strong = part.output.strong == Some(toward) || part.behaviour == Behaviour::Dust;
        Signal { strength: if is_strong { self.emitted(source, part, toward, dust) } else { 0 }, source }
    }

    #[inline]
    fn emitted(&self, pos: BlockPos, part: Part, toward: Direction, dust: Dust) -> u8 {
        let Output { strength, sides, .. } = part.output;
        if strength == 0 || sides >> toward as u8 & 1 == 0 {
            return 0;
        }
        match part.behaviour {
            Behaviour::Dust if dust == Dust::Ignored => 0,
            Behaviour::Dust if toward.is_horizontal() && !wire::points(self, pos, part.wire, toward) => 0,
            Behaviour::Comparator => comparator::output(self, pos),
            _ => strength,
        }
    }

    /// Whether the state gives, carries or answers to power.
    pub fn is_component(&self, state: StateId) -> bool {
        let part = self.part(state);
        part.output.is_source || is_consumer(part.behaviour)
    }

    /// The strength that the block gives out, or passes on if it is a conductor, or else receives if it can use it.
    pub fn power(&self, pos: BlockPos) -> u8 {
        let part = self.part_at(pos);
        let own = match part.behaviour {
            Behaviour::Comparator if part.on => comparator::output(self, pos),
            _ => part.output.strength,
        };
        match part.behaviour {
            Behaviour::Piston | Behaviour::StickyPiston => self.piston_power(pos),
            behaviour if is_consumer(behaviour) => self.signal(pos).strength,
            _ if part.conducts() => own.max(self.signal_into(pos).strength),
            _ => own,
        }
    }
}

fn is_consumer(behaviour: Behaviour) -> bool {
    use Behaviour as B;
    matches!(behaviour, B::Piston | B::StickyPiston | B::Lamp | B::CopperBulb | B::NoteBlock | B::Tnt)
        || matches!(behaviour, B::Door | B::Trapdoor | B::FenceGate | B::PoweredRail | B::ActivatorRail)
        || matches!(behaviour, B::Hopper | B::Dropper | B::Dispenser)
}

#[inline]
fn strongest(from: impl Fn(Direction) -> Signal) -> Signal {
    let mut best = Signal::default();
    for side in SIDES {
        best = best.max(from(side));
        if best.strength == FULL {
            break;
        }
    }
    best
}
