//! A rule's answer to a question about a cell, with the reason for it.

use crate::block::{BlockState, Question, RuleSet};
use crate::geom::BlockPos;
use crate::sim::Reason;

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub holds: bool,
    /// The material flag, block property or game rule that decides.
    pub flag: &'static str,
    pub reason: Reason,
}

impl Verdict {
    /// The words are about `state`, which stands at `pos`.
    pub(in crate::sim) fn new(
        holds: bool,
        flag: &'static str,
        words: Reason,
        pos: BlockPos,
        state: &BlockState,
    ) -> Self {
        Self { holds, flag, reason: words.at(pos).block(state.id) }
    }

    /// The material's verdict, unless the rule set answers the question otherwise. `words` are then for no and for yes.
    pub(in crate::sim) fn under(
        self,
        rules: RuleSet,
        question: Question,
        state: &BlockState,
        words: [&'static str; 2],
    ) -> Self {
        state.departure(question, rules).map_or(self, |holds| {
            let reason = self.reason.rule.because(words[usize::from(holds)]);
            Self::new(holds, "ruleSet", reason, self.reason.fact.pos.unwrap_or_default(), state)
        })
    }

    /// The reason as an error, unless it holds.
    pub(in crate::sim) fn required(self) -> Result<(), Reason> {
        if self.holds { Ok(()) } else { Err(self.reason) }
    }
}
