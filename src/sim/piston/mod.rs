//! Pistons: they notice power when updated, and act on it later in the tick, as block events.

mod head;
mod moving;
mod predict;
mod push;
mod stroke;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use moving::MovingBlock;
pub(super) use moving::{adopt, advance};
pub use push::Push;

use super::in_flight::Named;
use super::updates::{BUDGET, SIDES};
use super::{EventId, Flags, Hooks, Reason, Rule, Signal, Simulation};
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::geom::{BlockPos, Direction};

const RULE: Rule = Rule("piston");
pub(super) const RULES: &[Rule] = &[RULE];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stroke {
    Extend,
    Retract,
    /// Retracts before the push has ended, and so pulls nothing back.
    Abandon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Order {
    pos: BlockPos,
    block: StateId,
    stroke: Stroke,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Pistons {
    orders: VecDeque<(Order, Option<EventId>)>,
    ordered: FxHashSet<Order>,
    moving: moving::Blocks,
    /// From the start of a tick to the end of its block events.
    pub before_events: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPistons {
    events: Vec<(BlockPos, Named, Stroke)>,
    moving: Vec<moving::Saved>,
}

impl Pistons {
    fn order(&mut self, order: Order, cause: Option<EventId>) {
        if self.ordered.insert(order) {
            self.orders.push_back((order, cause));
        }
    }

    pub fn forget(&mut self, pos: BlockPos) {
        self.moving.remove(pos);
    }

    pub fn save(&self, registry: &Registry) -> SavedPistons {
        let events = self.orders.iter().map(|(order, _)| (order.pos, Named::of(order.block, registry), order.stroke));
        SavedPistons { events: events.collect(), moving: self.moving.save(registry) }
    }

    pub fn load(saved: SavedPistons, registry: &Registry) -> Self {
        let mut pistons = Self { moving: moving::Blocks::load(saved.moving, registry), ..Self::default() };
        for (pos, block, stroke) in saved.events {
            pistons.order(Order { pos, block: block.state(registry), stroke }, None);
        }
        pistons
    }
}

pub(super) fn hooks(state: &BlockState) -> Option<Hooks> {
    match state.block.behaviour {
        Behaviour::Piston | Behaviour::StickyPiston => Some(Hooks {
            placed: Some(|sim, pos, state, old| {
                if sim.part(old).block != sim.part(state).block {
                    check(sim, pos, state, old);
                }
            }),
            neighbor: Some(check),
            ..Hooks::default()
        }),
        Behaviour::PistonHead => Some(head::hooks()),
        _ => None,
    }
}

fn is_piston(behaviour: Behaviour) -> bool {
    matches!(behaviour, Behaviour::Piston | Behaviour::StickyPiston)
}

/// The power at any side but its face, or else at the cell above it, and whether it is the latter.
fn power(sim: &Simulation, pos: BlockPos, facing: Direction) -> Option<(Signal, bool)> {
    let first = |pos, skipped| {
        let sides = SIDES.into_iter().filter(|&side| side != skipped);
        sides.map(|side| sim.signal_from(pos, side)).find(|signal| signal.is_on())
    };
    let direct = first(pos, facing).map(|signal| (signal, false));
    direct.or_else(|| first(pos + Direction::Up, Direction::Down).map(|signal| (signal, true)))
}

fn power_reason(sim: &Simulation, power: Option<(Signal, bool)>) -> Reason {
    match power {
        Some((signal, true)) => {
            signal.worded(sim, RULE, "powered by the {block} at {pos}, through the cell above (quasi-connectivity)", "")
        }
        _ => power.unwrap_or_default().0.reason(sim, RULE),
    }
}

fn check(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let part = sim.part(state);
    let stroke = match (part.on, power(sim, pos, part.facing)) {
        (false, Some(_)) => match push::plan(sim, pos, part.facing, true) {
            Ok(_) => Stroke::Extend,
            // It is extending already: its own state changes last.
            Err(_) if sim.moving_block(pos + part.facing).is_some_and(|head| head.is_piston && head.piston == pos) => {
                return;
            }
            Err(reason) => return sim.refuse(pos, reason),
        },
        (true, None) if moving::has_only_set_out(sim, pos + part.facing + part.facing, part.facing) => Stroke::Abandon,
        (true, None) => Stroke::Retract,
        _ => return,
    };
    sim.pistons.order(Order { pos, block: part.block, stroke }, sim.cause());
}

/// Runs every block event, those that the first ones give rise to included.
pub(super) fn run_events(sim: &mut Simulation) {
    let (mut waiting, mut count) = (Vec::new(), 0);
    while sim.updates.runaway.is_none()
        && let Some((order, cause)) = sim.pistons.orders.pop_front()
    {
        sim.pistons.ordered.remove(&order);
        if !sim.is_ticking(order.pos) {
            waiting.push((order, cause));
        } else if sim.part_at(order.pos).block == order.block {
            sim.caused_by(cause, |sim| obey(sim, order));
        }
        count += 1;
        if count > BUDGET {
            sim.run_away(order.pos);
        }
    }
    for (order, cause) in waiting {
        sim.pistons.order(order, cause);
    }
}

fn obey(sim: &mut Simulation, Order { pos, stroke, .. }: Order) {
    let state = sim.get(pos);
    let power = power(sim, pos, sim.part(state).facing);
    let reason = power_reason(sim, power);
    match (stroke, power) {
        (Stroke::Extend, Some(_)) => stroke::extend(sim, pos, state, reason),
        (Stroke::Extend, None) => sim.refuse(pos, RULE.because("its power was gone before it could move")),
        (_, Some(_)) => _ = sim.set(pos, sim.with_flag(state, "extended", true), Flags::SHAPES, reason),
        (_, None) => stroke::retract(sim, pos, state, stroke == Stroke::Retract, reason),
    }
}
