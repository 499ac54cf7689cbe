//! Breaking blocks: how long it takes, and whether anything drops.

use strum::{Display, EnumString, VariantNames};

use super::{BREAKING, Held};
use crate::block::{Behaviour, BlockState, Question, RuleSet, Tier, Tool};
use crate::geom::{BlockPos, Direction};
use crate::sim::nature::{self, Verdict, support};
use crate::sim::{Context, Reason, UpdateFlags, inventory};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Mode {
    /// Anything breaks at once, and drops nothing.
    #[default]
    Instant,
    Survival,
    /// As survival, but a block breaks only by its own tool, unless its material is destroyed by hand.
    Adventure,
    /// Flies through everything and touches nothing.
    Spectator,
}

/// Whether breaking the block with this yields its drops.
pub fn harvests(pos: BlockPos, state: &BlockState, held: Held, rules: RuleSet) -> Verdict {
    let departure = state.departure(Question::AlwaysDestroyable, rules);
    let (holds, flag, words) = if state.block.hardness < 0.0 {
        (false, "hardness", "the {block} at {pos} is unbreakable")
    } else if departure == Some(true) {
        (true, "ruleSet", "anything harvests the {block} at {pos} under the java rule set")
    } else if departure == Some(false) && !held.suits(state) {
        (false, "ruleSet", "the {block} at {pos} drops only for its own tool under the java rule set")
    } else if state.material.always_destroyable {
        (true, "always_destroyable", "anything harvests the {block} at {pos}: {material} is always destroyable")
    } else if !held.suits(state) {
        (false, "always_destroyable", needs_tool(state.block.tool))
    } else if held.tier() < state.block.tier {
        (false, "tier", needs_tier(state.block.tier))
    } else {
        (true, "tool", "the right tool harvests the {block} at {pos}")
    };
    Verdict::new(holds, flag, BREAKING.because(words), pos, state)
}

fn needs_tool(tool: Option<Tool>) -> &'static str {
    match tool {
        Some(Tool::Pickaxe) => "the {block} at {pos} drops only for a pickaxe: {material} is not always destroyable",
        Some(Tool::Shovel) => "the {block} at {pos} drops only for a shovel: {material} is not always destroyable",
        _ => "the {block} at {pos} drops only for its own tool: {material} is not always destroyable",
    }
}

fn needs_tier(tier: Tier) -> &'static str {
    match tier {
        Tier::Wood | Tier::Stone => "the {block} at {pos} drops only for a tool of stone or better",
        Tier::Iron => "the {block} at {pos} drops only for a tool of iron or better",
        Tier::Diamond => "the {block} at {pos} drops only for a tool of diamond or better",
    }
}

/// Whether the block can be broken at all, with this and in this mode.
pub fn may_break(pos: BlockPos, state: &BlockState, held: Held, mode: Mode) -> Verdict {
    let (holds, flag, words) = if mode == Mode::Spectator {
        (false, "mode", "a spectator cannot break blocks")
    } else if state.is_air() {
        (false, "air", "there is nothing to mine at {pos}")
    } else if state.material.liquid {
        (false, "liquid", "the {block} at {pos} cannot be mined: {material} is liquid")
    } else if mode != Mode::Instant && state.block.hardness < 0.0 {
        (false, "hardness", "the {block} at {pos} is unbreakable")
    } else if mode != Mode::Adventure || held.suits(state) {
        (true, "hardness", "the {block} at {pos} can be mined")
    } else if state.material.destroyed_by_hand {
        (true, "destroyed_by_hand", "the {block} at {pos} needs no tool: {material} is destroyed by hand")
    } else {
        (false, "destroyed_by_hand", "the {block} at {pos} needs its own tool: {material} is not destroyed by hand")
    };
    Verdict::new(holds, flag, BREAKING.because(words), pos, state)
}

/// How long breaking takes outside instant mode, or `None` if the block is unbreakable.
pub fn ticks_to_break(state: &BlockState, held: Held, rules: RuleSet, underwater: bool, airborne: bool) -> Option<u32> {
    let effort = if harvests(BlockPos::ZERO, state, held, rules).holds { 30.0 } else { 100.0 };
    let handicap = 5f32.powi(i32::from(underwater) + i32::from(airborne));
    // Less a hair, since hardnesses such as 0.6 are not exact.
    let ticks = effort * state.block.hardness * handicap / held.speed(state) - 1e-3;
    (state.block.hardness >= 0.0).then(|| ticks.ceil() as u32)
}

pub(super) fn mine(world: &mut Context, pos: BlockPos, held: Held, mode: Mode) -> Result<(), Reason> {
    let id = world.get(pos);
    let state = &world.registry()[id];
    let (breaks, harvest) = (may_break(pos, state, held, mode), harvests(pos, state, held, world.rule_set()));
    breaks.required()?;
    if mode == Mode::Adventure && world.rule_set() == RuleSet::Java {
        return Err(BREAKING.because("nothing can be broken in adventure mode"));
    }
    let floor = &world.state(pos + Direction::Down).material;
    let melts = state.block.behaviour == Behaviour::Ice && (floor.blocks_motion || floor.liquid);
    let left = if melts && mode != Mode::Instant { nature::meltwater(world) } else { nature::emptied(state) };
    // Even in creative mode, what a shulker box holds is not lost.
    let is_packed = inventory::keeps_contents(world, id) && !world.block_entity(pos).items.is_empty();
    let drops = mode != Mode::Instant && harvest.holds || is_packed;
    let plainly = BREAKING.because("mined by a player");
    let blow = (mode != Mode::Instant).then(|| world.note(pos, plainly));
    world.caused_by(blow, |world| {
        if drops {
            nature::drop_mined(world, pos, id, held.tool());
        } else {
            remove_dropping_half(world, pos);
        }
        world.set(pos, left, UpdateFlags::ALL, if mode == Mode::Instant { plainly } else { harvest.reason });
    });
    Ok(())
}

/// A door's lower half or a bed's head would drop the item on finding itself alone.
fn remove_dropping_half(world: &mut Context, pos: BlockPos) {
    let state = world.state(pos);
    let Some(other) = support::other_half(state).map(|side| pos + side) else { return };
    if nature::drops_nothing_as_half(state) && world.same_block(world.get(other), state.id) {
        let reason = BREAKING.because("mined with its other half at {pos}").at(pos);
        world.set(other, nature::emptied(world.state(other)), UpdateFlags::ALL, reason);
    }
}
