//! The two rule sets, and the answers in which today's Java Edition departs from the material table.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, EnumString, VariantNames};

use super::{BlockState, Tag};

/// Whose answer holds where the material table and today's Java Edition disagree.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, VariantNames, Serialize, Deserialize,
)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[serde(rename_all = "snake_case")]
pub enum RuleSet {
    #[default]
    Materials,
    Java,
}

impl RuleSet {
    pub fn other(self) -> Self {
        if self == Self::Java { Self::Materials } else { Self::Java }
    }
}

/// A question that a block's material answers. `java.NAME true|false` in a definition gives the game's own answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumCount, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Question {
    Solid,
    Replaceable,
    Flammable,
    AlwaysDestroyable,
    LetsWaterThrough,
    /// Whether a player may fix things to it, if it has a firm face for them.
    Foundation,
}

/// The answers that a definition gives, by [`Question`].
pub(super) type JavaAnswers = [Option<bool>; Question::COUNT];

impl BlockState {
    /// The answer under a rule set.
    pub fn answer(&self, question: Question, rules: RuleSet) -> bool {
        self.departure(question, rules).unwrap_or_else(|| self.material_answer(question))
    }

    /// The rule set's answer, if it is not the material's.
    pub fn departure(&self, question: Question, rules: RuleSet) -> Option<bool> {
        self.block.java[question as usize]
            .filter(|&answer| rules == RuleSet::Java && answer != self.material_answer(question))
    }

    /// Whether the game's own rules hold for it. A block that gives no `java` answer follows its material alone.
    pub fn follows_java(&self, rules: RuleSet) -> bool {
        rules == RuleSet::Java && self.block.java.iter().any(Option::is_some)
    }

    fn material_answer(&self, question: Question) -> bool {
        let material = &self.material;
        match question {
            Question::Solid => material.solid,
            Question::Replaceable => material.replaceable,
            Question::Flammable => material.flammable,
            Question::AlwaysDestroyable => material.always_destroyable,
            Question::LetsWaterThrough => {
                !self.block.has(Tag::HoldsLiquid) && (material.lets_water_through() || self.block.has(Tag::WashedAway))
            }
            Question::Foundation => material.solid_blocking(),
        }
    }
}
