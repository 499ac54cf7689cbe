//! A torch inverts the block that it stands on, and burns out if made to flicker.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Signal;
use crate::block::prop::{FACING, LIT};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::component::{Component, Hooks, Input, Output, Phase};
use crate::sim::saved_state::SavedState;
use crate::sim::settled::Reads;
use crate::sim::updates::SIDES;
use crate::sim::{Context, Rule, SortedPos, UpdateFlags};

pub(super) const RULE: Rule = Rule("torch");

const DELAY: u32 = 2;
/// It burns out on going out this many times within [`MEMORY`] ticks.
const TOO_OFTEN: usize = 8;
const MEMORY: u64 = 60;
const RELIGHT_DELAY: u32 = 160;

/// The ticks at which each torch lately went out. Older ones count for nothing, and are swept away now and then.
#[derive(Clone, Debug, Default)]
struct Burnouts(FxHashMap<BlockPos, SmallVec<[u64; TOO_OFTEN]>>);

fn is_recent(tick: u64, now: u64) -> bool {
    now.saturating_sub(tick) <= MEMORY
}

impl Burnouts {
    fn add(&mut self, pos: BlockPos, now: u64) {
        let ticks = self.0.entry(pos).or_default();
        ticks.retain(|tick| is_recent(*tick, now));
        ticks.push(now);
    }

    fn is_burnt_out(&self, pos: BlockPos, now: u64) -> bool {
        self.0.get(&pos).is_some_and(|ticks| ticks.iter().filter(|tick| is_recent(**tick, now)).count() >= TOO_OFTEN)
    }

    fn sweep(world: &mut Context) {
        let now = world.tick();
        if now.is_multiple_of(MEMORY) {
            world.saved_mut::<Self>().0.retain(|_, ticks| ticks.iter().any(|tick| is_recent(*tick, now)));
        }
    }
}

impl SavedState for Burnouts {
    const KEY: &'static str = "torches";
    type Saved = Vec<(BlockPos, Vec<u64>)>;

    fn save(&self, world: &Context) -> Self::Saved {
        let recent = |ticks: &[u64]| ticks.iter().copied().filter(|tick| is_recent(*tick, world.tick())).collect_vec();
        let torches = self.0.iter().map(|(pos, ticks)| (*pos, recent(ticks))).filter(|(_, ticks)| !ticks.is_empty());
        torches.sorted_by_key(|(pos, _)| SortedPos::of(*pos)).collect()
    }

    fn load(saved: Self::Saved, _: &mut Context) -> Self {
        Self(saved.into_iter().map(|(pos, ticks)| (pos, ticks.into())).collect())
    }
}

pub const COMPONENT: Component = Component::new(&[Behaviour::RedstoneTorch], &[RULE], hooks)
    .saving::<Burnouts>()
    .every_tick(Phase::BeforeClock, Burnouts::sweep);

fn hooks(state: &BlockState) -> Hooks {
    let base = state.value(FACING).opposite();
    let output = Output::all_sides(Output::full_if(state.value(LIT))).strong(Direction::Up);
    Hooks {
        placed: Some(|world, pos, state, _| update_two_deep(world, pos, state)),
        removed: Some(removed),
        neighbor: Some(neighbor),
        tick: Some(tick),
        output: Output { sides: Faces::ALL.without(base), ..output },
        input: Input::sides(Faces::only(base)),
        ..Hooks::default()
    }
}

fn removed(world: &mut Context, pos: BlockPos, state: StateId, moved: bool) {
    if !moved {
        update_two_deep(world, pos, state);
    }
}

fn update_two_deep(world: &mut Context, pos: BlockPos, state: StateId) {
    for side in SIDES {
        world.update_neighbors(pos + side, state);
    }
}

fn input(world: &Context, pos: BlockPos, state: StateId) -> Signal {
    world.signal_from(pos, world.value(state, FACING).opposite())
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    if world.value(state, LIT) != input(world, pos, state).is_on() {
        world.settle_on_input(pos, Reads::Power);
    } else if !world.is_due(pos, state) {
        world.schedule(pos, DELAY);
    }
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) {
    let (is_lit, input) = (world.value(state, LIT), input(world, pos, state));
    if is_lit != input.is_on() {
        return;
    }
    let now = world.tick();
    if is_lit {
        world.saved_mut::<Burnouts>().add(pos, now);
    }
    let is_burnt_out = world.saved::<Burnouts>().is_burnt_out(pos, now);
    let reason = if is_burnt_out {
        RULE.because("burnt out: it went out {number} times within 60 ticks").number(TOO_OFTEN)
    } else {
        input.worded(world, RULE, "put out by the {block} at {pos}", "lit, as its block is no longer powered")
    };
    if is_burnt_out && !is_lit {
        return world.refuse(pos, reason);
    }
    let change = world.set(pos, world.with(state, LIT, !is_lit), UpdateFlags::ALL, reason);
    if is_burnt_out && world.same_block(world.get(pos), state) {
        world.caused_by(change, |world| world.schedule(pos, RELIGHT_DELAY));
    }
}
