//! Dry runs of the pistons' real rules, for the inspector. Nothing here changes anything.

use super::{Push, RULE, is_piston, power, push};
use crate::block::Behaviour;
use crate::geom::{BlockPos, Direction};
use crate::sim::{Reason, Simulation};

impl Simulation {
    /// What a piston behind `pos` would move and break by pushing it `toward` a side, or why it could not.
    pub fn would_push(&self, pos: BlockPos, toward: Direction) -> Result<Push, Reason> {
        push::plan(self, pos - toward, toward, true)
    }

    /// The same for the next stroke of the piston at `pos`, if there is one there.
    pub fn push(&self, pos: BlockPos) -> Option<Result<Push, Reason>> {
        let part = self.part_at(pos);
        is_piston(part.behaviour).then(|| match (part.on, part.behaviour) {
            (true, Behaviour::Piston) => Ok(Push::default()),
            (is_extended, _) => push::plan(self, pos, part.facing, !is_extended),
        })
    }

    /// The power that the piston at `pos` answers to.
    pub(in crate::sim) fn piston_power(&self, pos: BlockPos) -> u8 {
        power(self, pos, self.part_at(pos).facing).map_or(0, |(signal, _)| signal.strength)
    }

    /// Why the piston at `pos` rests with power beside it, if that is all the power it has.
    pub fn ignored_power(&self, pos: BlockPos) -> Option<Reason> {
        let part = self.part_at(pos);
        let is_idle = is_piston(part.behaviour) && !part.on && self.piston_power(pos) == 0;
        let signal = is_idle.then(|| self.signal_from(pos, part.facing)).filter(|signal| signal.is_on())?;
        Some(signal.worded(self, RULE, "the {block} at {pos} powers only its face, which does not count", ""))
    }

    /// Why the piston at `pos` is not following its power: it is blocked, or nothing has updated it.
    pub fn stuck(&self, pos: BlockPos) -> Option<Reason> {
        let part = self.part_at(pos);
        if !is_piston(part.behaviour) || self.pistons.orders.iter().any(|(order, _)| order.pos == pos) {
            return None;
        }
        match (part.on, power(self, pos, part.facing)) {
            (true, None) => Some(RULE.because("it has lost its power, but was never updated")),
            (false, Some((signal, is_above))) => push::plan(self, pos, part.facing, true).err().or_else(|| {
                let text = if is_above {
                    "it has power from the {block} at {pos}, by quasi-connectivity, but was never updated"
                } else {
                    "it has power from the {block} at {pos}, but was never updated"
                };
                Some(RULE.because(text).at(signal.source).block(self.get(signal.source)))
            }),
            _ => None,
        }
    }
}
