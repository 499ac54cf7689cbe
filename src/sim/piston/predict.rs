//! Dry runs of the pistons' real rules, for the inspector. Nothing here changes anything.

use super::base::power;
use super::{Piston, Push, RULE, push};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Context, Reason};

impl Context {
    /// What a piston behind `pos` would move and break by pushing it `toward` a side, or why it could not.
    pub fn would_push(&self, pos: BlockPos, toward: Direction) -> Result<Push, Reason> {
        push::plan(self, pos - toward, toward, true)
    }

    /// The same for the next stroke of the piston at `pos`, if there is one there.
    pub fn push(&self, pos: BlockPos) -> Option<Result<Push, Reason>> {
        let piston = Piston::of(self.state(pos))?;
        let leaves_its_load = piston.extended && !piston.is_sticky();
        Some(if leaves_its_load { Ok(Push::default()) } else { push::plan(self, pos, piston.facing, !piston.extended) })
    }

    /// Why the piston at `pos` rests with power beside it, if that is all the power it has.
    pub fn ignored_power(&self, pos: BlockPos) -> Option<Reason> {
        let piston = Piston::of(self.state(pos))?;
        let is_idle = !piston.extended && power(self, pos, piston.facing).is_none();
        let signal = is_idle.then(|| self.signal_from(pos, piston.facing)).filter(|signal| signal.is_on())?;
        Some(signal.worded(self, RULE, "the {block} at {pos} powers only its face, which does not count", ""))
    }

    /// Why the piston at `pos` is not following its power: it is blocked, or nothing has updated it.
    pub fn stuck(&self, pos: BlockPos) -> Option<Reason> {
        let piston = Piston::of(self.state(pos)).filter(|_| !self.has_block_event(pos))?;
        match (piston.extended, power(self, pos, piston.facing)) {
            (true, None) => Some(RULE.because("it has lost its power, but was never updated")),
            (false, Some((signal, is_above))) => push::plan(self, pos, piston.facing, true).err().or_else(|| {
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
