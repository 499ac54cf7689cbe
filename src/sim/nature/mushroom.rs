//! Mushrooms spread through the dark until five stand close together.

use super::{GROWTH, sapling, stray, support};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

const REACH: BlockPos = BlockPos::new(4, 1, 4);
const CROWD: usize = 5;

pub const COMPONENT: Component = Component::new(&[Behaviour::Mushroom], &[GROWTH], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { random_tick: Some(spread), fertilized: Some(fertilize), ..Hooks::default() }
}

/// Four times in ten, it grows into a huge one.
fn fertilize(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let block = &world.registry()[id].block;
    let (Some(stem), Some(cap)) = (block.form(Form::Trunk), block.form(Form::Crown)) else { return false };
    let mut chance = world.chance(pos, "huge mushroom");
    let ground = &world.state(pos + Direction::Down).block;
    if chance.unit() < 0.4 && (ground.has(Tag::Dirt) || ground.has(Tag::Fungal)) {
        let height = 4 + chance.below(3) as i32;
        let stem = (0..height).map(|up| (BlockPos::Y * up, stem));
        let disc = BlockBox::new(BlockPos::new(-2, height, -2), BlockPos::new(2, height, 2)).cells();
        let cap = disc.filter(|offset| offset.x.abs() + offset.z.abs() < 4).map(|offset| (offset, cap));
        sapling::plant(world, pos, &stem.collect::<Vec<_>>(), &cap.collect::<Vec<_>>());
    }
    true
}

fn spread(world: &mut Context, pos: BlockPos, id: StateId) {
    let mut chance = world.chance(pos, "mushroom");
    let near = BlockBox::new(pos - REACH, pos + REACH).cells().filter(|&cell| world.get(cell) == id);
    if !chance.one_in(25) || near.count() >= CROWD {
        return;
    }
    // A spore takes four steps over ground that would bear it, and grows where a fifth ends.
    let mut spore = pos;
    for steps_left in (0..5).rev() {
        let next = spore + stray(&mut chance).with_y(chance.below(2) as i32 - chance.below(2) as i32);
        if world.state(next).is_air() && support::stands(world, next, id) {
            spore = next;
            if steps_left == 0 {
                world.set(
                    next,
                    id,
                    UpdateFlags::SHAPES,
                    GROWTH.because("spread from the {block} at {pos}").at(pos).block(id),
                );
            }
        }
    }
}
