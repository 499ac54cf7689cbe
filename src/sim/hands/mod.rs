//! What players do: place, mine, use blocks and items, carry things and stand somewhere.

mod bone_meal;
mod bottle;
mod bucket;
mod click;
mod entity_items;
mod flint_and_steel;
mod held;
mod mine;
mod orient;
mod place;
mod placement;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::Arc;

pub(super) use beehive::shear;
pub(super) use bone_meal::fertilize;
pub(super) use bottle::{fill_bottle, moisten};
pub(super) use bucket::{empty_bucket, fill_bucket};
pub use click::Click;
pub use entity_items::is_thrown;
pub(super) use flint_and_steel::ignite;
use glam::DVec3;
pub use held::Held;
pub use mine::{Mode, harvests, may_break, ticks_to_break};
pub use place::{foundation, replaceable};
pub use placement::Placement;
pub(super) use respawn_anchor::charge;
pub(super) use tools::wax;

use super::component::components;
use super::nature::support::SUPPORT;
use super::{Reason, Refusal, Rule, Simulation, entities};
use crate::entity::{Entity, EntityId};
use crate::geom::BlockPos;
use crate::item::Stack;

// The blocks that do little but answer a hand.
components! {
    bed,
    beehive,
    bell,
    cake,
    campfire_flame,
    pub(super) cauldron,
    end_portal_frame,
    flower_pot,
    golem_statue,
    pumpkin,
    respawn_anchor,
    sign,
}

pub(super) const PLACING: Rule = Rule("placing");
pub(super) const BREAKING: Rule = Rule("breaking");
pub(super) const RULES: &[Rule] = &[PLACING, BREAKING];

#[derive(Clone, Debug)]
pub enum Act {
    Place(Placement),
    Use(Box<Click>),
    /// Breaks a block at once. The viewer has waited out [`ticks_to_break`].
    Mine {
        pos: BlockPos,
        held: Held,
        mode: Mode,
    },
    /// The name and feet of every player.
    Players(Vec<(Arc<str>, DVec3)>),
    Summon {
        entity: Arc<Entity>,
        /// As the creatures of a generated world do.
        wanders: bool,
    },
    Kill(Arc<[EntityId]>),
    Teleport {
        id: EntityId,
        feet: DVec3,
        yaw: f32,
        pitch: f32,
    },
    Give {
        player: Arc<str>,
        stack: Stack,
    },
}

pub(super) fn apply(sim: &mut Simulation, act: &Act) -> Result<(), Refusal> {
    match act {
        Act::Place(placement) => {
            sim.existing(placement.pos)?;
            place::place(sim, placement).map_err(|reason| refused(sim, placement.pos, reason))?;
        }
        Act::Use(click) => click_and_pay(sim, click)?,
        Act::Mine { pos, held, mode } => {
            sim.existing(*pos)?;
            mine::mine(sim, *pos, *held, *mode).map_err(|reason| refused(sim, *pos, reason))?;
        }
        Act::Players(players) => sim.players.place(players),
        Act::Summon { entity, wanders } => entities::commands::summon(sim, entity, *wanders)?,
        Act::Kill(doomed) => entities::commands::kill(sim, doomed),
        Act::Teleport { id, feet, yaw, pitch } => entities::commands::teleport(sim, *id, *feet, [*yaw, *pitch])?,
        Act::Give { player, stack } => sim.players.give(player, stack.clone()),
    }
    Ok(())
}

/// The payer gives up what was in the hand, and gets what is in it afterwards. Tools for breaking are everyone's.
fn click_and_pay(sim: &mut Simulation, before: &Click) -> Result<(), Refusal> {
    let mut after = before.clone();
    let Some(payer) = &before.payer else { return right_click(sim, &mut after) };
    let lacking = before.held.as_ref().filter(|held| !sim.players.carries(payer, held));
    if let Some(lacking) = lacking.filter(|lacking| Held::of(&lacking.item).is_none()) {
        return Err(Refusal::new(format!("you carry no {}", lacking.label())));
    }
    right_click(sim, &mut after)?;
    let is_same_tool = lacking.is_some_and(|tool| after.held.as_ref().is_some_and(|held| held.item == tool.item));
    if let Some(held) = &before.held {
        sim.players.take(payer, held);
    }
    for stack in after.held.filter(|_| !is_same_tool).into_iter().chain(after.gained) {
        sim.players.give(payer, stack);
    }
    Ok(())
}

pub(super) fn right_click(sim: &mut Simulation, click: &mut Click) -> Result<(), Refusal> {
    sim.existing(click.pos)?;
    let earlier = sim.repeats.clicks_in(sim.tick);
    sim.repeating(earlier, |sim| click::right_click(sim, click)).map_err(|reason| refused(sim, click.pos, reason))?;
    sim.repeats.count_click(sim.tick);
    Ok(())
}

impl Simulation {
    /// The click as it would be afterwards, with what the hand then holds and has gained. Nothing is changed.
    pub fn foresee(&self, mut click: Click) -> Click {
        _ = right_click(&mut self.clone(), &mut click);
        click
    }
}

/// Records a refusal. One to place or break names the rule set, since the other may allow it.
fn refused(sim: &mut Simulation, pos: BlockPos, reason: Reason) -> Refusal {
    match sim.refused(pos, reason) {
        refusal if [PLACING, BREAKING, SUPPORT].contains(&reason.rule) => {
            Refusal::new(format!("{refusal} (rule set: {})", sim.rules.rule_set))
        }
        refusal => refusal,
    }
}
