//! A cauldron takes and gives buckets and bottles, washes the dye from things, and fills by rain and drips.

use fastnbt::Value;

use super::{Click, Mode, bottle, bucket};
use crate::block::prop::LEVEL;
use crate::block::{Behaviour, BlockState, Form, Registry, StateId};
use crate::geom::{BlockPos, Direction};
use crate::item::{ItemBehaviour, Stack};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::nature::liquid;
use crate::sim::{Context, Reason, UpdateFlags};

const FULL: u8 = 3;

pub const COMPONENT: Component = Component::new(&[Behaviour::Cauldron], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        used_with_item: Some(used),
        reading: Some(|world, _, id| contents(&world.registry()[id]).map_or(0, |(_, level)| level)),
        ..Hooks::default()
    }
}

/// What it holds, and how many thirds of that.
fn contents(state: &BlockState) -> Option<(StateId, u8)> {
    Some((state.block.form(Form::Contents)?, state.try_value(LEVEL).unwrap_or(FULL)))
}

fn fill(world: &mut Context, pos: BlockPos, with: StateId, level: u8, reason: Reason) -> bool {
    let filled =
        world.registry()[with].block.form(Form::InCauldron).map(|filled| world.with(filled, LEVEL, level.max(1)));
    let state = if level == 0 { world.state(pos).block.becomes } else { filled };
    state.map(|state| world.set(pos, state, UpdateFlags::ALL, reason)).is_some()
}

/// Adds a third, if the cell is a cauldron that is empty or has room for more of the same.
pub(in crate::sim) fn top_up(world: &mut Context, pos: BlockPos, with: StateId, reason: Reason) -> bool {
    let (held, level) = contents(world.state(pos)).unwrap_or((with, 0));
    world.behaviour_at(pos) == Behaviour::Cauldron
        && held == with
        && level < FULL
        && fill(world, pos, with, level + 1, reason)
}

/// A shulker box or leather armour without its colour, or a banner without its last pattern.
fn washed(registry: &Registry, stack: Stack) -> Option<Stack> {
    const PATTERNS: &str = "banner_patterns";
    const COLOR: &str = "dyed_color";
    let block = registry.block_of(&stack.item);
    if let Some(plain) = block.and_then(|block| registry[block].block.form(Form::Washed)) {
        return Some(stack.with_item(registry.item_of(plain)?));
    }
    match stack.component(PATTERNS).cloned() {
        Some(Value::List(mut patterns)) if block.is_some() => {
            patterns.pop()?;
            let rest = (!patterns.is_empty()).then_some(Value::List(patterns));
            Some(rest.into_iter().fold(stack.without_component(PATTERNS), |it, rest| it.with_component(PATTERNS, rest)))
        }
        _ => stack.component(COLOR).is_some().then(|| stack.without_component(COLOR)),
    }
}

fn used(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let Some(item) = click.held.clone() else { return false };
    let (water, held) = (world.water(), contents(&world.registry()[id]));
    let water_level = held.filter(|held| held.0 == water).map(|held| held.1);
    let (with, level, left) = match (click.behaviour(world), water_level) {
        (ItemBehaviour::FilledBucket, _) if world.registry().items().facts(&item.item).entity.is_none() => {
            let Some(poured) = bucket::contents(world, &item) else { return false };
            if poured != water && liquid::is_cool(world, pos + Direction::Up) {
                return true;
            }
            (poured, FULL, Stack::of("bucket", 1))
        }
        (ItemBehaviour::Bucket, _) => {
            let full = held.filter(|held| held.1 == FULL).and_then(|held| bucket::bucket_of(world, held.0));
            let Some(full) = full else { return false };
            (water, 0, full)
        }
        (ItemBehaviour::GlassBottle, Some(level)) => (water, level - 1, bottle::water_bottle()),
        (ItemBehaviour::Potion, level)
            if item.potion() == Some("water") && held.is_none_or(|_| level.is_some_and(|level| level < FULL)) =>
        {
            (water, level.unwrap_or(0) + 1, Stack::of("glass_bottle", 1))
        }
        (_, Some(level)) => {
            let Some(clean) = washed(world.registry(), item.with_count(1)) else { return false };
            (water, level - 1, clean)
        }
        _ => return false,
    };
    let is_done = fill(world, pos, with, level, USE.because("filled or drawn from by hand"));
    if is_done && (click.mode != Mode::Instant || level < FULL) {
        click.exchange(left);
    }
    is_done
}
