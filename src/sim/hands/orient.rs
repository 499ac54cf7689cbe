//! Turns a block for the face that was clicked and the way that the player looks, by its behaviour and properties.

use super::Placement;
use crate::block::{Behaviour, BlockState, StateId, Support, Tag};
use crate::geom::{Axis, BlockPos, Direction};
use crate::sim::Simulation;

pub(super) fn oriented(sim: &Simulation, placement: &Placement, face: Direction) -> StateId {
    let on_wall = sim.registry[placement.state].block.wall_form.filter(|_| face.is_horizontal());
    let state = &sim.registry[on_wall.unwrap_or(placement.state)];
    let click = Click { sim, placement, state, face, is_wall_form: on_wall.is_some() };
    let turned = state.block.properties.iter().fold(state.id, |id, property| {
        let value =
            click.value(&property.name).and_then(|wanted| property.values.iter().find(|value| ***value == *wanted));
        value.map_or(id, |value| sim.registry.with(id, &property.name, value))
    });
    let whole = keep_fixed(sim, placement, soaked(sim, placement.pos, turned));
    // A block of two cells starts from its first, whichever half was named.
    let lower = if sim.registry[whole].get("half") == Some("upper") {
        sim.registry.with(whole, "half", "lower")
    } else {
        whole
    };
    sim.registry.with(lower, "part", "foot")
}

pub(super) fn keep_fixed(sim: &Simulation, placement: &Placement, id: StateId) -> StateId {
    let fixed =
        sim.registry[placement.state].properties().filter(|(key, _)| placement.fixed.iter().any(|kept| kept == key));
    fixed.fold(id, |id, (key, value)| sim.registry.with(id, key, value))
}

/// Waterlogged if it goes into a water source.
pub(super) fn soaked(sim: &Simulation, pos: BlockPos, id: StateId) -> StateId {
    let wet = sim.with_flag(id, "waterlogged", true);
    let is_wet = sim.registry[wet].fluid == sim.state(pos).fluid && sim.registry[id].get("type") != Some("double");
    sim.with_flag(id, "waterlogged", is_wet)
}

struct Click<'a> {
    sim: &'a Simulation,
    placement: &'a Placement,
    state: &'a BlockState,
    face: Direction,
    is_wall_form: bool,
}

impl Click<'_> {
    /// The value that placing gives a property. One that the block lacks is passed over.
    fn value(&self, key: &str) -> Option<String> {
        let (face, look, behaviour) = (self.face, self.placement.look, self.state.block.behaviour);
        let is_high = face == Direction::Down || (face != Direction::Up && self.placement.upper);
        let is_door = matches!(behaviour, Behaviour::Door | Behaviour::Trapdoor | Behaviour::FenceGate);
        let word = |word: &str| Some(word.to_owned());
        match key {
            "axis" => Some(face.axis().to_string()),
            "facing" => word(self.facing().name()),
            "face" | "attachment" if face == Direction::Up => word("floor"),
            "face" | "attachment" if face == Direction::Down => word("ceiling"),
            "face" => word("wall"),
            "attachment" => word("single_wall"),
            "type" if behaviour == Behaviour::Chest => word(self.chest_half()),
            "half" | "type" if self.state.get(key) != Some("double") => word(if is_high { "top" } else { "bottom" }),
            "hanging" => Some((face == Direction::Down).to_string()),
            "hinge" => word(self.hinge()),
            "rotation" => Some((((look.yaw + 180.0) / 22.5).round() as i32).rem_euclid(16).to_string()),
            "shape" => word(if look.facing().axis() == Axis::X { "east_west" } else { "north_south" }),
            "persistent" => word("true"),
            "open" | "powered" if is_door => Some(self.has_signal().to_string()),
            // Dust starts as a cross, since a lone dot stays a dot.
            _ if behaviour == Behaviour::Dust => word("side"),
            // Vines and lichen have a switch for each side that they can cover.
            _ if self.state.shape.colliders.is_empty() && behaviour != Behaviour::Fire => {
                (key == self.clinging_side()?.name()).then(|| "true".to_owned())
            }
            _ => None,
        }
    }

    fn facing(&self) -> Direction {
        let is_fixed = self.placement.fixed.iter().any(|key| key == "facing");
        self.sim.registry[self.placement.state].facing().filter(|_| is_fixed).unwrap_or_else(|| self.natural_facing())
    }

    fn natural_facing(&self) -> Direction {
        let (face, ahead, block) = (self.face, self.placement.look.facing(), &self.state.block);
        let aim = Direction::nearest(self.placement.look.forward());
        let can_point_up = block.property("facing").is_some_and(|facing| facing.values.len() == 6);
        let off_wall = |otherwise| if face.is_horizontal() { face } else { otherwise };
        match block.behaviour {
            _ if self.is_wall_form => face,
            _ if block.property("face").is_some() => off_wall(ahead),
            _ if block.support == Support::Attached => face,
            Behaviour::Stairs | Behaviour::Door | Behaviour::Bed | Behaviour::FenceGate => ahead,
            Behaviour::Trapdoor => off_wall(ahead.opposite()),
            Behaviour::Observer => aim,
            Behaviour::Hopper => off_wall(Direction::Up).opposite(),
            Behaviour::Falling => ahead.clockwise(),
            // Rods, crystals and shulker boxes stand out from the face.
            _ if can_point_up && (!self.state.shape.is_full() || block.has(Tag::NoConnect)) => face,
            _ if can_point_up => aim.opposite(),
            _ => ahead.opposite(),
        }
    }

    /// Away from a door beside it, so that the two make a pair; else towards a wall; else on the side of the click.
    fn hinge(&self) -> &'static str {
        let (pos, right) = (self.placement.pos, self.facing().clockwise());
        let [(left_door, left_wall), (right_door, right_wall)] = [pos - right, pos + right].map(|cell| {
            let beside = self.sim.state(cell);
            let wall = [cell, cell + Direction::Up].into_iter().filter(|&cell| self.sim.state(cell).shape.is_full());
            (beside.block.behaviour == Behaviour::Door && beside.get("half") == Some("lower"), wall.count())
        });
        let is_free = left_door == right_door && left_wall == right_wall;
        let is_clicked_right = self.placement.off_centre.dot(right.offset().as_dvec3()) > 0.0;
        if left_door && !right_door || right_wall > left_wall || is_free && is_clicked_right { "right" } else { "left" }
    }

    /// A door has power if either of its cells has.
    fn has_signal(&self) -> bool {
        let pos = self.placement.pos;
        self.sim.has_signal(pos)
            || self.state.block.behaviour == Behaviour::Door && self.sim.has_signal(pos + Direction::Up)
    }

    /// A chest pairs with a single one beside it that faces the same way.
    fn chest_half(&self) -> &'static str {
        let front = self.facing();
        let pairs = |side: Direction| {
            let other = self.sim.state(self.placement.pos + side);
            other.name() == self.state.name() && other.get("type") == Some("single") && other.facing() == Some(front)
        };
        let halves = [(front.clockwise(), "left"), (front.counter_clockwise(), "right")];
        halves.into_iter().find(|(side, _)| pairs(*side)).map_or("single", |(_, half)| half)
    }

    fn clinging_side(&self) -> Option<Direction> {
        let holds = |side: &Direction| {
            self.state.get(side.name()).is_some() && self.sim.state(self.placement.pos + *side).shape.is_full()
        };
        [self.face.opposite(), self.placement.look.facing()].into_iter().chain(Direction::ALL).find(holds)
    }
}
