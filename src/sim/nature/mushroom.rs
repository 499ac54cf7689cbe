//! Mushrooms spread through the dark until five stand close together.

use super::{GROWTH, stray, support};
use crate::block::StateId;
use crate::geom::{BlockBox, BlockPos};
use crate::sim::{Flags, Simulation};

const REACH: BlockPos = BlockPos::new(4, 1, 4);
const CROWD: usize = 5;

pub(super) fn spread(sim: &mut Simulation, pos: BlockPos, id: StateId) {
    let mut chance = sim.chance(pos, "mushroom");
    let near = BlockBox::new(pos - REACH, pos + REACH).cells().filter(|&cell| sim.get(cell) == id);
    if !chance.one_in(25) || near.count() >= CROWD {
        return;
    }
    // A spore takes four steps over ground that would bear it, and grows where a fifth ends.
    let mut spore = pos;
    for steps_left in (0..5).rev() {
        let next = spore + stray(&mut chance).with_y(chance.below(2) as i32 - chance.below(2) as i32);
        if sim.state(next).is_air() && support::stands(sim, next, id) {
            spore = next;
            if steps_left == 0 {
                sim.set(next, id, Flags::SHAPES, GROWTH.because("spread from the {block} at {pos}").at(pos).block(id));
            }
        }
    }
}
