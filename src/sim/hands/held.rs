//! What a player holds to break blocks with.

use std::fmt;
use std::str::FromStr;

use strum::{Display, EnumIter, IntoEnumIterator};

use crate::block::{Behaviour, BlockState, Tier, Tool, short};
use crate::item::{Item, Stack};
use crate::text::{nearest, printable};

/// A bare hand, which is the default, or a tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held(Option<(Tool, Grade)>);

/// What a tool is made of, by the game's word for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter)]
#[strum(serialize_all = "lowercase")]
enum Grade {
    Wooden,
    Golden,
    Stone,
    Copper,
    Iron,
    Diamond,
    Netherite,
}

impl Grade {
    fn tier_and_speed(self) -> (Tier, f32) {
        match self {
            Self::Wooden => (Tier::Wood, 2.0),
            Self::Golden => (Tier::Wood, 12.0),
            Self::Stone => (Tier::Stone, 4.0),
            Self::Copper => (Tier::Stone, 5.0),
            Self::Iron => (Tier::Iron, 6.0),
            Self::Diamond => (Tier::Diamond, 8.0),
            Self::Netherite => (Tier::Diamond, 9.0),
        }
    }
}

impl Held {
    /// The hand, then each kind of tool from its lowest tier up.
    pub fn all() -> impl Iterator<Item = Self> {
        let tools = Tool::iter().flat_map(|tool| Grade::iter().map(move |grade| (tool, grade)));
        let made = tools.filter(|&(tool, grade)| tool != Tool::Shears || grade == Grade::Iron);
        std::iter::once(None).chain(made.map(Some)).map(Self)
    }

    /// The tool that the item is, if it is one.
    pub fn of(item: &Item) -> Option<Self> {
        let kind = item.short().rsplit('_').next()?.parse().ok()?;
        Self::all().find(|held| held.tool() == Some(kind) && item.is(&held.to_string()))
    }

    /// `None` for a bare hand.
    pub fn stack(self) -> Option<Stack> {
        self.0.map(|_| Stack::of(&self.to_string(), 1))
    }

    /// Whether it is the kind of tool that the block asks for.
    pub(super) fn suits(self, state: &BlockState) -> bool {
        self.0.is_some_and(|(tool, _)| {
            let cuts = match state.block.behaviour {
                Behaviour::Web => matches!(tool, Tool::Shears | Tool::Sword),
                Behaviour::Leaves => tool == Tool::Shears,
                _ => false,
            };
            cuts || state.block.tool == Some(tool)
        })
    }

    pub(super) fn tool(self) -> Option<Tool> {
        self.0.map(|(tool, _)| tool)
    }

    pub(super) fn tier(self) -> Tier {
        self.0.map_or(Tier::Wood, |(_, grade)| grade.tier_and_speed().0)
    }

    /// How many times quicker than a hand it is on this block.
    pub(super) fn speed(self, state: &BlockState) -> f32 {
        match (self.0.filter(|_| self.suits(state)), state.block.behaviour) {
            (None, _) => 1.0,
            (Some((Tool::Shears | Tool::Sword, _)), Behaviour::Web | Behaviour::Leaves) => 15.0,
            (Some((Tool::Shears, _)), _) => 5.0,
            (Some((_, grade)), _) => grade.tier_and_speed().1,
        }
    }
}

/// `hand`, `shears` or `iron_pickaxe`.
impl fmt::Display for Held {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            None => f.write_str("hand"),
            Some((Tool::Shears, _)) => f.write_str("shears"),
            Some((tool, grade)) => write!(f, "{grade}_{tool}"),
        }
    }
}

impl FromStr for Held {
    type Err = String;

    /// Also takes `wood_` and `gold_`, as tiers are often called.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.to_ascii_lowercase();
        let name = short(&name).replace("wood_", "wooden_").replace("gold_", "golden_");
        Self::all().find(|held| held.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(|held| held.to_string()).collect();
            let example = nearest(&name, names.iter().map(String::as_str)).unwrap_or("iron_pickaxe");
            format!("there is no tool `{}`; try {example}", printable(text))
        })
    }
}
