//! What players do: place, mine, carry items and stand somewhere.

mod mine;
mod orient;
mod place;
#[cfg(test)]
mod tests;
mod tools;

use std::sync::Arc;

use glam::DVec3;

pub use mine::{Mode, harvests, may_break, ticks_to_break};
pub use place::{Placement, block_for_item, foundation, replaceable};
pub use tools::Held;

use super::bodies::{self, Species};
use super::{Reason, Refusal, Rule, Simulation, nature};
use crate::geom::{BlockPos, cell_of};

pub(super) const PLACING: Rule = Rule("placing");
pub(super) const BREAKING: Rule = Rule("breaking");

#[derive(Clone, Debug)]
pub enum Act {
    Place(Placement),
    /// Breaks a block at once. The viewer has waited out [`ticks_to_break`].
    Mine {
        pos: BlockPos,
        held: Held,
        mode: Mode,
    },
    /// The name and feet of every player.
    Players(Vec<(Arc<str>, DVec3)>),
    Summon {
        species: Species,
        feet: DVec3,
    },
    /// An item is named as a block is: `minecraft:stone`.
    Give {
        player: Arc<str>,
        item: Arc<str>,
        count: u32,
    },
}

pub(super) fn apply(sim: &mut Simulation, act: &Act) -> Result<(), Refusal> {
    match act {
        Act::Place(placement) => return place::place(sim, placement),
        Act::Mine { pos, held, mode } => return mine::mine(sim, *pos, *held, *mode),
        Act::Players(players) => sim.bodies.set_players(players.clone()),
        Act::Summon { species, feet } => {
            sim.existing(cell_of(*feet))?;
            let call = sim.note(cell_of(*feet), nature::SPAWNING.because("a creature was summoned"));
            sim.caused_by(Some(call), |sim| bodies::add_creature(sim, *species, *feet));
        }
        Act::Give { player, item, count } => sim.bodies.give(player, item, *count),
    }
    Ok(())
}

/// Records a refusal, and words it with the rule set, since the other one may allow the act.
fn refused(sim: &mut Simulation, pos: BlockPos, reason: Reason) -> Refusal {
    let refusal = sim.refused(pos, reason);
    Refusal::new(format!("{refusal} (rule set: {})", sim.rules.rule_set))
}
