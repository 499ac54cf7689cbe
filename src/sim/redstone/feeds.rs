//! What could drive each component, whether it is on or off. The debugger follows these.

use super::wire::Wire;
use super::{diode, wiring};
use crate::geom::{BlockPos, Direction};
use crate::sim::Context;
use crate::sim::rulebook::StateFlags;
use crate::sim::updates::SIDES;

/// One way in which the block at `source` can act on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feed {
    pub source: BlockPos,
    /// The conductor that it acts through.
    pub via: Option<BlockPos>,
    pub kind: FeedKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeedKind {
    Power,
    /// Power at the side of a repeater or comparator.
    Control,
    /// A comparator reads it, or an observer watches it.
    Watched,
    /// It hands over items.
    Items,
    /// It is a piston that moves the block, or something that the block answers to.
    Motion,
}

impl Feed {
    pub fn direct(source: BlockPos, kind: FeedKind) -> Self {
        Self { source, via: None, kind }
    }
}

impl Context {
    /// The components that are placed so that they can power the cell, and the cells that it watches.
    pub fn feeds(&self, pos: BlockPos) -> Vec<Feed> {
        let (state, info) = (self.get(pos), self.info_at(pos));
        if info.is_wire() {
            let feed = |(source, via)| Feed { source, via, kind: FeedKind::Power };
            return wiring::feeders(self, pos).map(feed).collect();
        }
        let (input, mut feeds) = (self.input(state), Vec::new());
        for (cell, side) in input.places(pos) {
            let beside = cell + side;
            if self.can_power(beside, side.opposite()) {
                feeds.push(Feed::direct(beside, FeedKind::Power));
            }
            if self.conducts(beside) {
                let sources = self.strong_sources(beside).filter(|&source| source != pos);
                feeds.extend(sources.map(|source| Feed { source, via: Some(beside), kind: FeedKind::Power }));
            }
            if info.is(StateFlags::READS_BLOCKS) {
                let cells =
                    [(beside, None)].into_iter().chain(self.conducts(beside).then_some((beside + side, Some(beside))));
                let mut readable = cells.filter(|(cell, _)| self.info_at(*cell).is(StateFlags::READABLE));
                feeds.extend(readable.next().map(|(source, via)| Feed { source, via, kind: FeedKind::Watched }));
            }
        }
        for side in input.control_sides.iter() {
            let other = self.info_at(pos + side);
            let counts = info.is(StateFlags::READS_BLOCKS) || diode::is_diode(other);
            if counts && (other.is_wire() || other.powers(side.opposite())) {
                feeds.push(Feed::direct(pos + side, FeedKind::Control));
            }
        }
        let watched = self.rules_of(state).layers.iter().filter_map(|hooks| hooks.watches);
        let watched = watched.flat_map(|watches| watches(self, pos, state));
        feeds.extend(watched.map(|source| Feed::direct(source, FeedKind::Watched)));
        feeds
    }

    /// The components that could power the cell if it were a conductor.
    pub fn strong_sources(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> {
        let is_source = move |&side: &Direction| {
            self.info_at(pos + side).powers_strongly(side.opposite()) && self.can_power(pos + side, side.opposite())
        };
        SIDES.into_iter().filter(is_source).map(move |side| pos + side)
    }

    /// The cells from which a block of redstone would power the cell.
    pub fn input_cells(&self, pos: BlockPos) -> impl Iterator<Item = BlockPos> + use<> {
        self.input(self.get(pos)).places(pos).map(|(cell, side)| cell + side)
    }

    /// Whether the block gives or carries power, be it on or off.
    pub fn is_source(&self, pos: BlockPos) -> bool {
        self.info_at(pos).is_source()
    }

    /// Whether hoppers can reach into the cell.
    pub fn holds_items(&self, pos: BlockPos) -> bool {
        self.info_at(pos).is(StateFlags::HOLDS_ITEMS)
    }

    fn can_power(&self, pos: BlockPos, toward: Direction) -> bool {
        let info = self.info_at(pos);
        let points = || toward == Direction::Down || self.read::<Wire>(self.get(pos)).settled(self, pos).joins(toward);
        info.powers(toward) && (!info.is_wire() || points())
    }
}
