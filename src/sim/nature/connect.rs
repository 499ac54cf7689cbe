//! Fences, panes and walls join their neighbours, stairs turn corners, and chests pair up.

use glam::DVec2;

use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::{Reason, Rule, Simulation};

pub(super) const CONNECT: Rule = Rule("connect");

pub(super) fn reshape(sim: &Simulation, pos: BlockPos, id: StateId, toward: Direction) -> Option<(StateId, Reason)> {
    let (state, other) = (&sim.registry[id], sim.state(pos + toward));
    let face = &sim.registry[sim.face(pos + toward, toward.opposite())];
    let joined = toward.is_horizontal() && state.joins(toward, other, face);
    let shaped = match state.block.behaviour {
        Behaviour::Wall if toward != Direction::Down => wall(sim, pos, state, toward, joined),
        _ if !toward.is_horizontal() => return None,
        Behaviour::Stairs => sim.registry.with(id, "shape", state.stair_shape(|side| sim.state(pos + side))?),
        _ => sim.with_flag(id, toward.name(), joined),
    };
    let words = match state.block.behaviour {
        Behaviour::Stairs => "fitted itself to the {block} at {pos}",
        _ if toward == Direction::Up => "fitted itself under the {block} at {pos}",
        _ if joined => "joined the {block} at {pos}",
        _ => "does not join the {block} at {pos}",
    };
    Some((shaped, CONNECT.because(words).at(pos + toward).block(other.id)))
}

/// A single chest becomes the other half of one that points at it, and is single again when that goes.
pub(super) fn pair_chest(sim: &Simulation, pos: BlockPos, id: StateId, toward: Direction) -> Option<(StateId, Reason)> {
    let (chest, other) = (&sim.registry[id], sim.state(pos + toward));
    let is_alike = other.name() == chest.name();
    let is_asked = is_alike && other.facing() == chest.facing() && partner_side(other) == Some(toward.opposite());
    let (half, words) = match partner_side(chest) {
        None if is_asked => {
            (if other.get("type") == Some("left") { "right" } else { "left" }, "paired with the {block} at {pos}")
        }
        Some(side) if side == toward && !is_alike => ("single", "lost its other half at {pos}"),
        _ => return None,
    };
    Some((sim.registry.with(id, "type", half), CONNECT.because(words).at(pos + toward).block(other.id)))
}

fn partner_side(chest: &BlockState) -> Option<Direction> {
    match chest.get("type")? {
        "left" => chest.facing().map(Direction::clockwise),
        "right" => chest.facing().map(Direction::counter_clockwise),
        _ => None,
    }
}

/// A wall's sides rise to meet what covers them, and it keeps its post unless it runs straight through.
fn wall(sim: &Simulation, pos: BlockPos, state: &BlockState, toward: Direction, joined: bool) -> StateId {
    let above = sim.state(pos + Direction::Up);
    let covers = |point: DVec2| {
        let mut lowest = above.shape.colliders.iter().filter(|collider| collider.min.y <= 0.0);
        lowest.any(|c| (c.min.x..=c.max.x).contains(&point.x) && (c.min.z..=c.max.z).contains(&point.y))
    };
    let centre = DVec2::splat(0.5);
    let heights = Direction::HORIZONTAL.map(|side| {
        let is_joined =
            if side == toward { joined } else { state.get(side.name()).is_some_and(|height| height != "none") };
        let edge = centre + DVec2::new(side.offset().x.into(), side.offset().z.into()) * 0.49;
        match (is_joined, covers(centre) && covers(edge)) {
            (false, _) => "none",
            (true, false) => "low",
            (true, true) => "tall",
        }
    });
    let [north, east, south, west] = heights;
    let [has_north, has_east, has_south, has_west] = heights.map(|height| height != "none");
    let runs_through = has_north == has_south && has_east == has_west && (has_north || has_east);
    let runs_tall = [north, south] == ["tall"; 2] || [east, west] == ["tall"; 2];
    let under_post = above.block.behaviour == Behaviour::Wall && above.is("up");
    let post = under_post || !runs_through || (!runs_tall && (above.block.has(Tag::WallPost) || covers(centre)));
    let sides = Direction::HORIZONTAL.into_iter().zip(heights);
    sides.fold(sim.with_flag(state.id, "up", post), |id, (side, height)| sim.registry.with(id, side.name(), height))
}
