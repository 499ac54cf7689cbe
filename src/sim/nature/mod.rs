//! The natural rules: liquids, fire, blasts, support, growth, weather and spawning.
//!
//! Each rule decides by a material's flags or a block's data. Where one flag settles the matter, the rule asks a pure
//! function for a [`Verdict`], and the inspector asks the same function for its predictions.

mod blast;
mod bubbles;
mod connect;
mod copper;
mod coral;
mod crops;
mod drops;
mod falling;
mod fire;
mod frost;
mod grass;
mod liquid;
mod mushroom;
mod ore;
mod scaffolding;
mod spawning;
mod sponge;
pub mod support;
#[cfg(test)]
pub(super) mod tests;
mod tnt;
mod trees;
mod weather;

pub(super) use blast::explode;
pub(super) use drops::{destroy, drop_block, drop_mined, emptied, is_second_half};
pub(super) use falling::land;
pub use fire::lava_ignites;
pub(super) use frost::meltwater;
pub use liquid::liquid_enters;
pub(super) use ore::tread;
pub(super) use spawning::SPAWNING;
pub use spawning::spawn_ok;
pub(super) use tnt::prime_tnt;
pub use weather::{Weather, WeatherKind, sky_darkening};

use super::{Chance, Hooks, Reason, Rule, Simulation, hands};
use crate::block::{Behaviour, BlockState, Question, RuleSet, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::world::Light;

pub const RULES: &[Rule] = &[
    liquid::LIQUID,
    liquid::MIXING,
    bubbles::BUBBLES,
    sponge::SPONGE,
    fire::FIRE,
    tnt::TNT,
    blast::BLAST,
    falling::FALLING,
    support::SUPPORT,
    connect::CONNECT,
    GROWTH,
    trees::DECAY,
    copper::WEATHERING,
    ore::ORE,
    frost::MELTING,
    frost::FREEZING,
    SPAWNING,
    hands::PLACING,
    hands::BREAKING,
];

const GROWTH: Rule = Rule("growth");

/// A rule's answer to a question about a cell.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub holds: bool,
    /// The material flag or block property that decides.
    pub flag: &'static str,
    pub reason: Reason,
}

impl Verdict {
    /// The words are about `state`, which stands at `pos`.
    pub(super) fn new(holds: bool, flag: &'static str, words: Reason, pos: BlockPos, state: &BlockState) -> Self {
        Self { holds, flag, reason: words.at(pos).block(state.id) }
    }

    /// The material's verdict, unless the rule set answers the question otherwise. `words` are then for no and for yes.
    pub(super) fn under(
        self,
        rules: RuleSet,
        question: Question,
        state: &BlockState,
        words: [&'static str; 2],
    ) -> Self {
        state.departure(question, rules).map_or(self, |holds| {
            let reason = self.reason.rule.because(words[usize::from(holds)]);
            Self::new(holds, "ruleSet", reason, self.reason.fact.pos.unwrap_or_default(), state)
        })
    }
}

pub(super) fn hooks(state: &BlockState) -> Hooks {
    let mut hooks = Hooks::default();
    match state.block.behaviour {
        Behaviour::Liquid => {
            hooks.neighbor = Some(|sim, pos, id, _| liquid::disturbed(sim, pos, id));
            if state.block.has(Tag::Hot) {
                hooks.random_tick = Some(fire::spark);
            } else {
                hooks.tick = Some(bubbles::tick);
            }
        }
        Behaviour::Fire => {
            hooks.placed = Some(fire::placed);
            hooks.tick = Some(fire::tick);
        }
        Behaviour::Tnt => {
            hooks.placed = Some(|sim, pos, _, _| tnt::check_power(sim, pos));
            hooks.neighbor = Some(|sim, pos, _, _| tnt::check_power(sim, pos));
            hooks.used = Some(tnt::used);
        }
        Behaviour::Falling | Behaviour::ConcretePowder => {
            hooks.placed = Some(|sim, pos, _, _| sim.schedule(pos, falling::DELAY));
            hooks.tick = Some(falling::tick);
        }
        Behaviour::Ice | Behaviour::SnowLayer => hooks.random_tick = Some(frost::melt),
        Behaviour::Grass => hooks.random_tick = Some(grass::random_tick),
        Behaviour::Soil => hooks.random_tick = Some(crops::water_soil),
        Behaviour::Crop => hooks.random_tick = Some(crops::ripen),
        Behaviour::Cactus | Behaviour::Cane => {
            hooks.random_tick = Some(crops::grow_taller);
            hooks.placed = Some(|sim, pos, id, _| support::totter(sim, pos, id));
            hooks.tick = Some(support::topple);
        }
        Behaviour::Sapling => hooks.random_tick = Some(trees::grow),
        Behaviour::Mushroom => hooks.random_tick = Some(mushroom::spread),
        _ if copper::may_weather(state) => hooks.random_tick = Some(copper::weather),
        Behaviour::Leaves if trees::may_decay(state) => hooks.random_tick = Some(trees::decay),
        _ => {}
    }
    if state.fluid.is_some() {
        hooks.placed = Some(|sim, pos, id, _| liquid::disturbed(sim, pos, id));
        hooks.fluid_tick = Some(liquid::tick);
    }
    if state.fluid.is_some() || support::is_needed(state) || state.get("snowy").is_some() || reshapes(state) {
        hooks.shape = Some(shape);
    }
    hooks
}

/// The rules that a block has besides those above, which it shares with whatever is waterlogged or needs support.
pub(super) fn own_hooks(state: &BlockState) -> Option<Hooks> {
    Some(match state.block.behaviour {
        Behaviour::BubbleColumn => bubbles::hooks(),
        Behaviour::Coral => coral::hooks(),
        Behaviour::RedstoneOre => ore::hooks(state),
        Behaviour::Scaffolding => scaffolding::hooks(),
        Behaviour::Soil | Behaviour::Path => crops::flat_ground_hooks(),
        Behaviour::Sponge => sponge::hooks(),
        Behaviour::WetSponge => sponge::wet_hooks(),
        _ => return None,
    })
}

fn reshapes(state: &BlockState) -> bool {
    use Behaviour::{Chest, ConcretePowder, Falling, Fence, Fire, Pane, Stairs, Wall};
    matches!(state.block.behaviour, Fire | Falling | ConcretePowder | Fence | Pane | Wall | Stairs | Chest)
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    neighbor: StateId,
) -> Option<(StateId, Reason)> {
    // A block that is only being fitted asks for its ticks once it is placed, so that they have that as their cause.
    if sim.fitting.is_none() {
        liquid::reshaped(sim, pos, id, neighbor);
        match sim.registry[id].block.behaviour {
            Behaviour::Falling | Behaviour::ConcretePowder => sim.schedule(pos, falling::DELAY),
            Behaviour::Cactus | Behaviour::Cane => support::totter(sim, pos, id),
            _ => {}
        }
    }
    if let Some(reason) = support::lost(sim, pos, id, toward) {
        return Some((StateId::AIR, reason));
    }
    let (state, reason) = match sim.registry[id].block.behaviour {
        Behaviour::Fire => fire::reshape(sim, pos, id, toward),
        Behaviour::ConcretePowder => falling::reshape(sim, pos, id),
        Behaviour::Fence | Behaviour::Pane | Behaviour::Wall | Behaviour::Stairs => {
            connect::reshape(sim, pos, id, toward)
        }
        Behaviour::Chest => connect::pair_chest(sim, pos, id, toward),
        _ => grass::whiten(sim, pos, id, toward),
    }?;
    (state != id).then_some((state, reason))
}

/// The phases of a tick that come before the clock moves.
pub(super) fn before_clock(sim: &mut Simulation) {
    weather::advance(sim);
    spawning::spawn(sim);
}

/// The phase that follows scheduled ticks.
pub(super) fn after_ticks(sim: &mut Simulation) {
    frost::precipitate(sim);
}

fn light_at(sim: &mut Simulation, pos: BlockPos) -> Light {
    sim.flush_light();
    sim.world.light(pos).unwrap_or(Light::DARK)
}

/// The light in a cell as it would be at noon.
fn noon_brightness(sim: &mut Simulation, pos: BlockPos) -> u8 {
    let light = light_at(sim, pos);
    light.sky().max(light.block())
}

/// The light in a cell at this hour and in this weather.
fn brightness(sim: &mut Simulation, pos: BlockPos) -> u8 {
    sunlight(sim, pos).max(light_at(sim, pos).block())
}

/// The sky's share of that.
pub(super) fn sunlight(sim: &mut Simulation, pos: BlockPos) -> u8 {
    light_at(sim, pos).sky().saturating_sub(sky_darkening(sim))
}

/// A step of -1, 0 or 1 along x and along z.
fn stray(chance: &mut Chance) -> BlockPos {
    BlockPos::new(chance.below(3) as i32 - 1, 0, chance.below(3) as i32 - 1)
}
