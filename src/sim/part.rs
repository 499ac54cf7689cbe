//! Runs the rules that still take a whole [`Simulation`] as components. It goes when the last of them does.

#![allow(dead_code, reason = "each piece falls out of use as its last caller is ported")]

pub(super) use super::change::UpdateFlags as Flags;
use super::component::{self, Component, Input, Output};
use super::rulebook::{StateFlags, StateInfo};
use super::{Reason, Simulation, inventory};
use crate::block::prop::{EXTENDED, FACING, LIT, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};

pub(super) type Rank = super::SortedPos;

pub(super) const COMPONENTS: &[Component] =
    &[Component::shared(inventory::RULES, adapted::<2>), Component::shared(&[], contents)];

type Act = fn(&mut Simulation, BlockPos, StateId);
type React = fn(&mut Simulation, BlockPos, StateId, StateId);
type Reshape = fn(&mut Simulation, BlockPos, StateId, Direction, StateId) -> Option<(StateId, Reason)>;
type Answer = fn(&mut Simulation, BlockPos, StateId) -> bool;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hooks {
    pub placed: Option<React>,
    pub removed: Option<fn(&mut Simulation, BlockPos, StateId, bool)>,
    pub neighbor: Option<React>,
    pub shape: Option<Reshape>,
    pub tick: Option<Act>,
    pub fluid_tick: Option<Act>,
    pub random_tick: Option<Act>,
    pub entity_inside: Option<Act>,
    pub used: Option<Answer>,
    pub machine: Option<Answer>,
}

fn table(index: usize, state: &BlockState) -> Option<Hooks> {
    match index {
        2 => inventory::hooks(state),
        _ => None,
    }
}

fn adapted<const TABLE: usize>(state: &BlockState) -> Option<component::Hooks> {
    let old = table(TABLE, state)?;
    let mut new = component::Hooks::default();
    macro_rules! forward {
        ($($old:ident => $new:ident($($argument:ident),*);)+) => {$(
            if old.$old.is_some() {
                new.$new = Some(|world, pos, state, $($argument),*| {
                    let hook = table(TABLE, &world.registry()[state]).and_then(|hooks| hooks.$old).expect("it was there");
                    hook(world.legacy(), pos, state, $($argument),*)
                });
            }
        )+};
    }
    forward! {
        placed => placed(old);
        removed => removed(moved);
        neighbor => neighbor(source);
        shape => shape(toward, other);
        tick => tick();
        fluid_tick => fluid_tick();
        random_tick => random_tick();
        entity_inside => entity_inside();
        used => used();
        machine => block_entity_tick();
    }
    match state.block.behaviour {
        Behaviour::Hopper => new.input = Input::ALL_SIDES,
        Behaviour::Dropper | Behaviour::Dispenser => new.input = Input::ALL_SIDES.or_at(Direction::Up),
        _ => {}
    }
    Some(new)
}

fn contents(state: &BlockState) -> Option<component::Hooks> {
    let mut hooks = component::Hooks { holds_items: inventory::is_store(state), ..component::Hooks::default() };
    if super::redstone::is_measurable(state) {
        hooks.reading = Some(|world, pos, _| super::redstone::measure(world.legacy_ref(), pos));
    }
    if state.block.behaviour == Behaviour::Jukebox {
        hooks.output = Output::all_sides(0);
    }
    if state.block.behaviour == Behaviour::Hopper {
        hooks.forget = Some(|world, pos| world.legacy().hoppers.forget(pos));
        hooks.loaded = Some(|world, pos, _| inventory::adopt(world.legacy(), pos));
    }
    (hooks.holds_items || hooks.reading.is_some()).then_some(hooks)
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
