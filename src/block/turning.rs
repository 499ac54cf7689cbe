//! What becomes of a state when its block is rotated or mirrored.
//!
//! It reads the words of the game's properties, so a pack's or a mod's block that uses the same words turns too.

use itertools::Itertools;

use super::prop::{AXIS, AttachFace, FACE, FACING, ORIENTATION, RAIL_SHAPE, ROTATION};
use super::{BlockState, Registry, StateId};
use crate::geom::{Axis, Direction, Turn};

/// A sign or a head has this many ways to stand.
const ROTATIONS: f32 = 16.0;

impl Registry {
    pub fn turned(&self, id: StateId, turn: Turn) -> StateId {
        let state = &self[id];
        state.properties().fold(id, |turned, (key, value)| {
            let key = key.parse().map_or(key, |side| turn.direction(side).name());
            self.with(turned, key, &turned_value(state, key, value, turn))
        })
    }

    /// The states that face the block every other way that it can face, in the order in which a key goes through them.
    /// A torch, a lever or a button also goes between the floor and the walls.
    pub fn other_ways(&self, id: StateId) -> Vec<StateId> {
        let mut ways = self.mountings(id).into_iter().flat_map(|mounted| self.facings(mounted)).collect_vec();
        let own = ways.iter().position(|way| *way == id).unwrap_or(0);
        ways.rotate_left(own);
        ways.retain(|way| *way != id);
        ways
    }

    /// The block on each kind of surface that it can be fixed to.
    fn mountings(&self, id: StateId) -> Vec<StateId> {
        let state = &self[id];
        if state.has(FACE) {
            let faces = [AttachFace::Floor, AttachFace::Wall, AttachFace::Ceiling];
            return faces.map(|face| self.with_value(id, FACE, face)).to_vec();
        }
        let mut forms = self.blocks().filter_map(|block| Some([block.default_state, block.wall_form?]));
        // A sign or a head would lose its data by becoming another block.
        let own = forms.find(|forms| forms.contains(&state.block.default_state) && !state.block.has_block_entity);
        let alike = |form| state.properties().fold(form, |form, (key, value)| self.with(form, key, value));
        own.map_or_else(|| vec![id], |forms| forms.map(alike).to_vec())
    }

    fn facings(&self, id: StateId) -> Vec<StateId> {
        const FACINGS: [&str; 6] = ["north", "east", "south", "west", "up", "down"];
        let state = &self[id];
        let keys = [FACING.name(), AXIS.name(), ROTATION.name(), ORIENTATION.name()];
        let mut keys = keys.into_iter().chain(state.has(RAIL_SHAPE).then_some(RAIL_SHAPE.name()));
        let Some(property) = keys.find_map(|key| state.block.property(key)) else { return vec![id] };
        let values =
            property.values.iter().sorted_by_key(|value| FACINGS.iter().position(|facing| facing == &&***value));
        values.map(|value| self.with(id, &property.name, value)).collect()
    }
}

fn turned_value(state: &BlockState, key: &str, value: &str, turn: Turn) -> String {
    match (key, value.parse::<u8>()) {
        ("rotation", Ok(steps)) => {
            ((turn.yaw(f32::from(steps) * 360.0 / ROTATIONS) * ROTATIONS / 360.0).round() as u8).to_string()
        }
        ("axis", _) => Axis::ALL
            .into_iter()
            .find(|axis| axis.to_string() == value)
            .map_or(value.to_owned(), |axis| turn.axis(axis).to_string()),
        _ => {
            let words = value.split('_').map(|word| match word {
                "left" if turn.is_mirror() => "right",
                "right" if turn.is_mirror() => "left",
                _ => word.parse::<Direction>().map_or(word, |side| turn.direction(side).name()),
            });
            // A rail's two ends are named in one order only.
            let (forward, backward) = (words.clone().join("_"), words.rev().join("_"));
            let is_declared = |value: &str| {
                state.block.property(key).is_some_and(|key| key.values.iter().any(|known| **known == *value))
            };
            if !is_declared(&forward) && is_declared(&backward) { backward } else { forward }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn states_turn_as_in_the_game() {
        let registry = Registry::builtin();
        for (turn, from, to) in [
            (Turn::Rotate(1), "repeater[facing=north]", "repeater[facing=east]"),
            (Turn::Rotate(1), "hopper[facing=down]", "hopper[facing=down]"),
            (Turn::Rotate(3), "oak_log[axis=x]", "oak_log[axis=z]"),
            (Turn::Rotate(1), "oak_sign[rotation=13]", "oak_sign[rotation=1]"),
            (Turn::MirrorX, "oak_sign[rotation=3]", "oak_sign[rotation=13]"),
            (Turn::MirrorZ, "oak_sign[rotation=1]", "oak_sign[rotation=7]"),
            (Turn::Rotate(1), "rail[shape=south_east]", "rail[shape=south_west]"),
            (Turn::Rotate(1), "rail[shape=east_west]", "rail[shape=north_south]"),
            (Turn::MirrorX, "rail[shape=ascending_east]", "rail[shape=ascending_west]"),
            (Turn::Rotate(1), "redstone_wire[north=up,east=side]", "redstone_wire[east=up,south=side]"),
            (Turn::MirrorX, "oak_stairs[facing=north,shape=inner_left]", "oak_stairs[facing=north,shape=inner_right]"),
            (Turn::MirrorZ, "oak_door[facing=north,hinge=left]", "oak_door[facing=south,hinge=right]"),
            (Turn::MirrorX, "chest[facing=east,type=left]", "chest[facing=west,type=right]"),
            (Turn::Rotate(1), "crafter[orientation=down_north]", "crafter[orientation=down_east]"),
        ] {
            let turned = registry.turned(registry.parse(from).unwrap(), turn);
            assert_eq!(registry[turned].to_string(), registry[registry.parse(to).unwrap()].to_string());
        }
    }

    #[test]
    fn every_block_comes_back_after_a_full_turn_or_two_mirrors() {
        let registry = Registry::builtin();
        for state in registry.blocks().map(|block| block.default_state) {
            for (turn, times) in [(Turn::Rotate(1), 4), (Turn::MirrorX, 2), (Turn::MirrorZ, 2)] {
                assert_eq!(
                    (0..times).fold(state, |state, _| registry.turned(state, turn)),
                    state,
                    "{}",
                    registry[state]
                );
            }
        }
    }
}
