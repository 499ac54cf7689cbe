//! Where two copies of a machine first behaved differently, and which of their differences made them.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::chain::title;
use super::trace::CIRCUIT;
use super::{Link, Section};
use crate::block::prop::{self, DUST_EAST, DUST_NORTH, DUST_SOUTH, DUST_WEST};
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::geom::{BlockPos, spaced};
use crate::text::printable;

/// How many of the other differences, and how many links of each chain, are told in words. JSON has them all.
const TOLD: usize = 5;

/// The properties that a block takes from its power and its neighbours. Where they differ, the cause lies elsewhere.
const FOLLOWERS: [&str; 11] = [
    prop::POWER.name(),
    prop::POWERED.name(),
    prop::LIT.name(),
    prop::LOCKED.name(),
    prop::ENABLED.name(),
    prop::TRIGGERED.name(),
    prop::EXTENDED.name(),
    DUST_NORTH.name(),
    DUST_EAST.name(),
    DUST_SOUTH.name(),
    DUST_WEST.name(),
];

/// The first tick in which a cell that was the same in two copies came to differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parting {
    pub tick: u64,
    pub other_name: Arc<str>,
    /// The first such cell, as it is now.
    pub first: Difference,
    pub cells_parted: usize,
    /// The cells that differed from the start, the likeliest cause first.
    pub differences: Vec<Difference>,
    /// How many more there were.
    pub left_out: usize,
    /// What led to the first cell's state in this copy and in the other, if anything had just happened to it there.
    pub causes: Vec<Link>,
    pub other_causes: Vec<Link>,
}

/// A cell that two copies hold differently.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    pub pos: BlockPos,
    pub block: String,
    pub other_block: String,
    pub effect: Effect,
    #[serde(skip)]
    words: String,
    /// They differ only in what follows from power.
    #[serde(skip)]
    pub follows_power: bool,
    /// Both are plain blocks that pistons and power treat alike.
    #[serde(skip)]
    pub is_cosmetic: bool,
}

/// How much of a parting one difference accounts for, as found by swapping it and playing both copies again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    None,
    Untried,
    Some,
    All,
}

impl Difference {
    pub(super) fn new(pos: BlockPos, states: [StateId; 2], registry: &Registry) -> Self {
        let [this, other] = states.map(|state| &registry[state]);
        let is_one_block = this.name() == other.name();
        let unlike = |one: &BlockState, other: &BlockState| {
            one.properties()
                .filter(|(key, value)| other.get(key) != Some(value))
                .map(|(key, value)| format!("{key}={value}"))
                .join(",")
        };
        let words = if this.id == other.id {
            format!("the {} holds different data in each", title(this))
        } else if is_one_block {
            format!("the {} has {} here, and {} there", title(this), unlike(this, other), unlike(other, this))
        } else {
            format!("{} here, and {} there", title(this), title(other))
        };
        let is_set_by_hand = matches!(this.block.behaviour, Behaviour::Lever | Behaviour::CopperBulb);
        let is_derived =
            this.properties().all(|(key, value)| other.get(key) == Some(value) || FOLLOWERS.contains(&key));
        let has_own_data = this.id == other.id && this.block.behaviour != Behaviour::Comparator;
        let is_arm = |one: &BlockState| one.block.behaviour == Behaviour::PistonHead;
        let acts_as =
            |state: &BlockState| (state.block.behaviour, state.conducts, state.push_reaction, state.shape.sturdy);
        Self {
            pos,
            block: this.to_string(),
            other_block: other.to_string(),
            effect: Effect::Untried,
            words: printable(&words).to_string(),
            follows_power: if is_one_block {
                is_derived && !is_set_by_hand && !has_own_data
            } else {
                is_arm(this) || is_arm(other)
            },
            is_cosmetic: !is_one_block && acts_as(this) == acts_as(other),
        }
    }
}

impl Parting {
    /// One sentence.
    pub fn summary(&self) -> String {
        let cause = self
            .differences
            .first()
            .map(|cause| format!("; the likeliest cause is at {}: {}", spaced(cause.pos), cause.words));
        let name = printable(&self.other_name);
        format!("parted from {name} in tick {}, at {}{}", self.tick, spaced(self.first.pos), cause.unwrap_or_default())
    }

    pub fn sections(&self) -> Vec<Section> {
        let link = |difference: &Difference| {
            let verdict = match difference.effect {
                Effect::All => "; this alone makes them part",
                Effect::Some => "; this has a share in it",
                Effect::None => "; this has no part in it",
                Effect::Untried => "",
            };
            Link::finding(self.tick, difference.pos, CIRCUIT, format!("{}{verdict}", difference.words))
        };
        let links = self.differences.iter().take(1 + TOLD).map(link).collect_vec();
        let (cause, others) = links.split_at(links.len().min(1));
        let more = |count: usize, what: &str| (count > 0).then(|| format!("and {count} {what}"));
        let chain = |heading: &str, links: &[Link]| Section {
            remark: more(links.len().saturating_sub(TOLD), "earlier links"),
            ..Section::new(heading, &links[..links.len().min(TOLD)])
        };
        let no_cause = "no cell differed at the start, so look to pending ticks, entities or the time of day";
        let heading = format!("Parted from {} in tick {}", printable(&self.other_name), self.tick);
        let sections = [
            Section {
                remark: more(self.cells_parted - 1, "more in that tick"),
                ..Section::new(heading, &[link(&self.first)])
            },
            Section { remark: cause.is_empty().then(|| no_cause.to_owned()), ..Section::new("Likeliest cause", cause) },
            chain("What happened here", &self.causes),
            chain("What happened there", &self.other_causes),
            Section {
                remark: more(self.differences.len() + self.left_out - links.len(), "more"),
                ..Section::new("Other differences from the start", others)
            },
        ];
        sections.into_iter().filter(|section| !section.is_empty()).collect()
    }
}

impl fmt::Display for Parting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Section::write_all(&self.sections(), f)
    }
}

impl Serialize for Parting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = json!({
            "tick": self.tick,
            "pos": self.first.pos,
            "block": self.first.block,
            "other_block": self.first.other_block,
            "cells_parted": self.cells_parted,
            "differences": self.differences.iter().map(|difference| difference.pos).collect_vec(),
            "details": self.differences,
            "left_out": self.left_out,
            "causes": self.causes,
            "other_causes": self.other_causes,
        });
        report.serialize(serializer)
    }
}
