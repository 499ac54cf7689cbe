//! Copper weathers stage by stage, sooner beside older copper and never beside younger.

use crate::block::prop::{CHEST_TYPE, ChestType, DOUBLE_HALF, DoubleHalf};
use crate::block::{BlockState, StateId, Tag};
use crate::geom::{BlockBox, BlockPos};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Rule};

const WEATHERING: Rule = Rule("weathering");

const STAGES: usize = 4;
const REACH: i32 = 4;
const ODDS: f64 = 64.0 / 1125.0;

pub const COMPONENT: Component = Component::shared(&[WEATHERING], hooks);

/// The second half of a door or a double chest follows the first.
fn hooks(state: &BlockState) -> Option<Hooks> {
    let follows = state.value(DOUBLE_HALF) == DoubleHalf::Upper || state.value(CHEST_TYPE) == ChestType::Right;
    let weathers = state.block.has(Tag::Weathers) && state.block.becomes.is_some() && !follows;
    weathers.then(|| Hooks { random_tick: Some(weather), ..Hooks::default() })
}

/// Its own stage included.
fn stages_left(world: &Context, id: StateId) -> usize {
    std::iter::successors(Some(id), |&id| world.registry()[id].block.becomes).take(STAGES).count()
}

fn weather(world: &mut Context, pos: BlockPos, id: StateId) {
    let mut chance = world.chance(pos, "copper");
    let Some(next) = world.successor(id).filter(|_| chance.unit() < ODDS) else { return };
    let is_near = |cell: &BlockPos| (1..=REACH).contains(&(*cell - pos).abs().element_sum());
    let near = BlockBox::cell(pos).grown(REACH).cells().filter(is_near).map(|cell| world.state(cell));
    let others: Vec<_> =
        near.filter(|other| other.block.has(Tag::Weathers)).map(|other| stages_left(world, other.id)).collect();
    let own = stages_left(world, id);
    let older = others.iter().filter(|&&other| other < own).count();
    let share = (older + 1) as f64 / (others.len() + 1) as f64;
    if others.iter().all(|&other| other <= own)
        && chance.unit() < share * share * if own == STAGES { 0.75 } else { 1.0 }
    {
        world.transmute(pos, next, WEATHERING.because("weathered by a random tick"));
    }
}
