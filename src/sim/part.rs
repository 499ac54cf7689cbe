//! Runs the rules that still take a whole [`Simulation`] as components. It goes when the last of them does.

#![allow(dead_code, reason = "each piece falls out of use as its last caller is ported")]

use super::Simulation;
pub(super) use super::change::UpdateFlags as Flags;
use super::component::{self, Component};
use super::rulebook::{StateFlags, StateInfo};
use crate::block::prop::{EXTENDED, FACING, LIT, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};

pub(super) type Rank = super::SortedPos;

pub(super) const COMPONENTS: &[Component] = &[Component::shared(&[], contents)];

fn contents(state: &BlockState) -> Option<component::Hooks> {
    let reading: component::Query<u8> = |world, pos, _| super::redstone::measure(world.legacy_ref(), pos);
    super::redstone::is_measurable(state).then(|| component::Hooks { reading: Some(reading), ..Default::default() })
}

pub(super) struct Is;

impl Is {
    pub const AIR: StateFlags = StateFlags::AIR;
    pub const STORE: StateFlags = StateFlags::HOLDS_ITEMS;
    pub const MEASURABLE: StateFlags = StateFlags::READABLE;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub behaviour: Behaviour,
    pub block: StateId,
    pub facing: Direction,
    pub on: bool,
    info: StateInfo,
}

impl Part {
    pub fn is(self, flags: StateFlags) -> bool {
        self.info.is(flags)
    }

    pub fn conducts(self) -> bool {
        self.info.conducts()
    }
}

impl Simulation {
    pub(super) fn part(&self, state: StateId) -> Part {
        let (info, state) = (self.info(state), &self.registry[state]);
        let on = [LIT, EXTENDED, POWERED].into_iter().find_map(|key| state.try_value(key)) == Some(true);
        Part { behaviour: state.block.behaviour, block: info.block(), facing: state.value(FACING), on, info }
    }

    pub(super) fn part_at(&self, pos: BlockPos) -> Part {
        self.part(self.get(pos))
    }

    pub(super) fn with_flag(&self, state: StateId, key: &str, value: bool) -> StateId {
        self.registry.with(state, key, if value { "true" } else { "false" })
    }

    pub(super) fn with_number(&self, state: StateId, key: &str, value: u8) -> StateId {
        self.registry.with(state, key, &value.to_string())
    }
}
