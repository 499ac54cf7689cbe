//! Placing a block as a player does: into a replaceable cell, on a sound foundation, clear of bodies.

use std::sync::Arc;

use glam::DVec3;

use super::{PLACING, orient};
use crate::block::{Behaviour, BlockState, Question, Registry, RuleSet, StateId, Support};
use crate::geom::{BlockPos, Direction, Pose};
use crate::model::Faces;
use crate::sim::nature::{Verdict, support};
use crate::sim::{Flags, Reason, Refusal, Simulation, bodies};
use crate::world::World;

#[derive(Clone, Debug)]
pub struct Placement {
    pub pos: BlockPos,
    pub state: StateId,
    /// The face that was clicked: `Up` puts the block on a floor. `None` takes the first that holds it.
    pub face: Option<Direction>,
    /// Whether the click was on the upper half of that face.
    pub upper: bool,
    /// From the middle of the cell to the click.
    pub off_centre: DVec3,
    pub look: Pose,
    /// The properties that keep the value they have in `state`.
    pub fixed: Vec<String>,
    /// The player whose inventory gives up the item, in survival mode.
    pub payer: Option<Arc<str>>,
}

impl Placement {
    pub fn new(pos: BlockPos, state: StateId, look: Pose) -> Self {
        Self { pos, state, face: None, upper: false, off_centre: DVec3::ZERO, look, fixed: Vec::new(), payer: None }
    }

    /// For a click at `point` on a face of the block at `aimed`: in that cell if it gives way, else in front of it.
    pub fn against(
        world: &World,
        registry: &Registry,
        aimed: BlockPos,
        face: Direction,
        point: DVec3,
        state: StateId,
        look: Pose,
    ) -> Self {
        let there = &registry[world.block(aimed).unwrap_or(StateId::AIR)];
        let open_side = if there.get("type") == Some("top") { Direction::Down } else { Direction::Up };
        let adds = face == open_side && stacked(registry, there, &registry[state]).is_some();
        let gives_way = there.material.replaceable && there.name() != registry[state].name();
        let pos = if adds || gives_way { aimed } else { aimed + face };
        let face = if gives_way { Direction::Up } else { face };
        let off_centre = point - pos.as_dvec3() - 0.5;
        Self { face: Some(face), upper: off_centre.y > 0.0, off_centre, ..Self::new(pos, state, look) }
    }
}

/// Whether a placed or falling block may take the cell from this one.
pub fn replaceable(pos: BlockPos, state: &BlockState, rules: RuleSet) -> Verdict {
    let holds = state.material.replaceable;
    let words = if holds {
        "the {block} at {pos} gives way: {material} is replaceable"
    } else {
        "the {block} at {pos} is in the way: {material} is not replaceable"
    };
    let java = ["the {block} at {pos} is in the way in today's game", "the {block} at {pos} gives way in today's game"];
    Verdict::new(holds, "replaceable", PLACING.because(words), pos, state).under(
        rules,
        Question::Replaceable,
        state,
        java,
    )
}

/// Whether a player may fix a torch, a rail, a door or the like to this block.
pub fn foundation(pos: BlockPos, state: &BlockState, rules: RuleSet) -> Verdict {
    let (holds, flag, words) = if state.material.never_buildable {
        (false, "never_buildable", "the {block} at {pos} is no foundation: {material} is never buildable")
    } else if state.material.solid_blocking() {
        (true, "solid_blocking", "the {block} at {pos} is a foundation: {material} is solid-blocking")
    } else {
        (false, "solid_blocking", "the {block} at {pos} is no foundation: {material} is not solid-blocking")
    };
    if state.shape.sturdy_centre == Faces::NONE && !holds {
        return Verdict::new(holds, flag, PLACING.because(words), pos, state);
    }
    let java =
        ["the {block} at {pos} is no foundation in today's game", "any firm face of the {block} at {pos} will do"];
    Verdict::new(holds, flag, PLACING.because(words), pos, state).under(rules, Question::Foundation, state, java)
}

/// The block that an item places: its own, or the dust, wire or crop that drops it.
pub fn block_for_item(registry: &Registry, item: &str) -> Option<StateId> {
    let is_sown = |behaviour| matches!(behaviour, Behaviour::Dust | Behaviour::Tripwire | Behaviour::Crop);
    let is_item = |dropped: &str| dropped == item || dropped.strip_prefix("minecraft:") == Some(item);
    let sown = || {
        registry
            .blocks()
            .find(|block| is_sown(block.behaviour) && dropped_item(&registry[block.default_state]).is_some_and(is_item))
    };
    registry.block(item).or_else(sown).map(|block| block.default_state)
}

fn dropped_item(state: &BlockState) -> Option<&str> {
    state.drops.certain()?.item.as_deref()
}

pub(super) fn place(sim: &mut Simulation, placement: &Placement) -> Result<(), Refusal> {
    let pos = placement.pos;
    let there = sim.existing(pos)?;
    let cells = match stacked(&sim.registry, &sim.registry[there], &sim.registry[placement.state]) {
        Some(fuller) => Ok(vec![(pos, fuller)]),
        None => plan(sim, placement),
    };
    let cells = cells.and_then(|cells| pay(sim, placement, &cells).map(|()| cells));
    let cells = cells.map_err(|reason| super::refused(sim, pos, reason))?;
    let reason = match &sim.registry[there] {
        there if there.is_air() || !there.material.replaceable => PLACING.because("placed by a player"),
        there => PLACING.because("placed by a player over the {block}: {material} is replaceable").block(there.id),
    };
    // The first half of a door would break if it heard of its neighbours before the second was there.
    if let [_, (second, state)] = cells[..] {
        sim.set(second, state, Flags::QUIET, reason);
    }
    let change = sim.set(pos, cells[0].1, Flags::ALL, reason);
    sim.caused_by(change, |sim| {
        for &(cell, state) in &cells[1..] {
            sim.update_neighbors(cell, StateId::AIR);
            sim.update_shapes(cell, state);
        }
        sim.update_cell(pos, StateId::AIR);
    });
    Ok(())
}

/// A slab on its own kind makes a double one, and snow on snow a deeper layer.
fn stacked(registry: &Registry, there: &BlockState, added: &BlockState) -> Option<StateId> {
    let fuller = match there.block.behaviour {
        Behaviour::Slab => registry.with(registry.with(there.id, "type", "double"), "waterlogged", "false"),
        Behaviour::SnowLayer => registry.with(there.id, "layers", &(there.number("layers")? + 1).min(8).to_string()),
        _ => return None,
    };
    (there.name() == added.name() && fuller != there.id).then_some(fuller)
}

/// The cells to write, the placement's own first.
fn plan(sim: &mut Simulation, placement: &Placement) -> Result<Vec<(BlockPos, StateId)>, Reason> {
    let pos = placement.pos;
    require(replaceable(pos, sim.state(pos), sim.rules.rule_set))?;
    let state = held_state(sim, placement)?;
    let Some(side) = support::other_half(&sim.registry[state]) else {
        let fitted = sim.fit(pos, state);
        let is_fitted = fitted != StateId::AIR && sim.registry[state].block.behaviour != Behaviour::Observer;
        return Ok(vec![(pos, orient::keep_fixed(sim, placement, if is_fitted { fitted } else { state }))]);
    };
    let other = pos + side;
    if sim.try_get(other).is_none() {
        return Err(PLACING.because("its other half, at {pos}, would be outside the world").at(other));
    }
    require(replaceable(other, sim.state(other), sim.rules.rule_set))?;
    let second = sim.registry.with(sim.registry.with(state, "half", "upper"), "part", "head");
    Ok(vec![(pos, state), (other, orient::soaked(sim, other, second))])
}

/// The block, turned for the first face that holds it. If none does, the most telling reason why not.
fn held_state(sim: &mut Simulation, placement: &Placement) -> Result<StateId, Reason> {
    let ahead = placement.look.facing();
    let walls = [ahead.opposite(), ahead.clockwise(), ahead.counter_clockwise(), ahead];
    let faces = placement.face.into_iter().chain([Direction::Up]).chain(walls).chain([Direction::Down]);
    let mut refusals = Vec::new();
    for face in faces {
        let state = orient::oriented(sim, placement, face);
        match check_hold(sim, placement.pos, state) {
            Ok(()) => return Ok(state),
            Err(reason) => refusals.push(reason),
        }
    }
    Err(*refusals.iter().find(|reason| !sim.registry[reason.fact.block].is_air()).unwrap_or(&refusals[0]))
}

fn check_hold(sim: &mut Simulation, pos: BlockPos, id: StateId) -> Result<(), Reason> {
    use Support::{AboveOrBelow, Attached, CentreBelow, FullBelow};
    let state = &sim.registry[id];
    let is_built = matches!(state.block.support, FullBelow | CentreBelow | Attached | AboveOrBelow);
    if let Some(base) = support::side(state).filter(|_| is_built).map(|side| pos + side)
        && !sim.state(base).is_air()
        && state.block.behaviour != Behaviour::SnowLayer
    {
        require(foundation(base, sim.state(base), sim.rules.rule_set))?;
    }
    support::lacks(sim, pos, id).map_or(Ok(()), Err)
}

/// Takes the item from the payer, unless somebody stands where the block would go.
fn pay(sim: &mut Simulation, placement: &Placement, cells: &[(BlockPos, StateId)]) -> Result<(), Reason> {
    for &(pos, id) in cells {
        let mut boxes = bodies::colliders(&sim.registry[id]).iter().map(|collider| collider.moved(pos.as_dvec3()));
        if boxes.any(|collider| sim.bodies.touching(collider.grown(-1e-4)).0 > 0) {
            return Err(PLACING.because("somebody stands at {pos}").at(pos));
        }
    }
    let Some(payer) = &placement.payer else { return Ok(()) };
    let block = &sim.registry[placement.state].block;
    let seed = dropped_item(&sim.registry[block.default_state])
        .filter(|item| block_for_item(&sim.registry, item) == Some(block.default_state));
    if sim.bodies.spend(payer, &block.name) || seed.is_some_and(|seed| sim.bodies.spend(payer, seed)) {
        Ok(())
    } else {
        Err(PLACING.because("you carry no {block}").block(placement.state))
    }
}

fn require(verdict: Verdict) -> Result<(), Reason> {
    if verdict.holds { Ok(()) } else { Err(verdict.reason) }
}
