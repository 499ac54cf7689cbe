//! What bone meal does to the plants that never grow by themselves.

use super::{GROWTH, liquid, pick, pop_item, sapling, stray, support};
use crate::block::prop::{DOUBLE_HALF, DoubleHalf, FLOWER_AMOUNT, HANGING, PICKLES, WATERLOGGED};
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::geom::Direction::{Down, Up};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::item::Stack;
use crate::sim::component::{Component, Hook, Hooks};
use crate::sim::{Context, Reason, UpdateFlags};

const FED: Reason = GROWTH.because("grew from bone meal");

const ANSWERS: [(Behaviour, Hook<bool>); 10] = [
    (Behaviour::Named("low_grass"), grow_tall),
    (Behaviour::Named("bush"), sow_beside),
    (Behaviour::Named("flower_bed"), add_flower),
    (Behaviour::Named("moss"), spread_moss),
    (Behaviour::Named("azalea"), grow_azalea),
    (Behaviour::Named("fungus"), grow_fungus),
    (Behaviour::Named("sea_pickle"), spread_pickles),
    (Behaviour::Named("rooted_dirt"), put_out_below),
    (Behaviour::Leaves, put_out_below),
    (Behaviour::TallPlant, drop_copy),
];

pub const COMPONENT: Component = Component::shared(&[GROWTH], hooks);

fn hooks(state: &BlockState) -> Option<Hooks> {
    let behaviour = state.block.behaviour;
    let (_, answer) = ANSWERS.into_iter().find(|(known, _)| *known == behaviour)?;
    Some(Hooks { fertilized: Some(answer), ..Hooks::default() })
}

/// Into its `form.tall`, which may take two cells.
fn grow_tall(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let Some(tall) = world.form(id, Form::Tall) else { return false };
    if world.registry()[tall].has(DOUBLE_HALF) {
        let is_sunk = world.registry()[tall].block.has(Tag::Submerged);
        if if is_sunk { !world.same_block(world.get(pos + Up), world.water()) } else { !world.is_air(pos + Up) } {
            return false;
        }
        world.set(pos + Up, world.with(tall, DOUBLE_HALF, DoubleHalf::Upper), UpdateFlags::QUIET, FED);
    }
    world.set(pos, tall, UpdateFlags::ALL, FED).is_some()
}

/// Puts its `form.fruit`, or else another of itself, on a free side.
fn sow_beside(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let seedling = world.form(id, Form::Fruit).unwrap_or(id);
    let cells = Direction::HORIZONTAL.into_iter().map(|side| pos + side);
    let free: Vec<_> = cells.filter(|&cell| world.is_air(cell) && support::stands(world, cell, seedling)).collect();
    pick(&mut world.chance(pos, "bush"), &free)
        .and_then(|cell| world.set(cell, seedling, UpdateFlags::ALL, FED))
        .is_some()
}

fn add_flower(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    match world.value(id, FLOWER_AMOUNT) {
        amount @ ..4 => world.set(pos, world.with(id, FLOWER_AMOUNT, amount + 1), UpdateFlags::SHAPES, FED).is_some(),
        _ => drop_copy(world, pos, id),
    }
}

/// A tall flower or a full flower bed drops one of itself.
fn drop_copy(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let state = &world.registry()[id];
    let copy = state.block.has(Tag::Cloned).then(|| Stack::of(state.name(), 1));
    copy.map(|copy| pop_item(world, pos, copy)).is_some()
}

fn put_out_below(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let roots = world.registry()[id].block.form(Form::Fruit).filter(|_| world.is_air(pos + Down));
    roots.and_then(|roots| world.set(pos + Down, world.with(roots, HANGING, true), UpdateFlags::ALL, FED)).is_some()
}

/// Turns the open ground within two or three blocks into moss, and scatters what it `sprouts` over that.
fn spread_moss(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    if !world.is_air(pos + Up) {
        return false;
    }
    let mut chance = world.chance(pos, "moss");
    let reach = BlockPos::new(2 + chance.below(2) as i32, 0, 2 + chance.below(2) as i32);
    for column in BlockBox::new(pos - reach, pos + reach).cells() {
        let edges = (column - pos).abs().cmpeq(reach).bitmask().count_ones() - 1;
        let mut heights = [0, -1, 1, -2, 2, -3, 3, -4, 4].into_iter().map(|up| column + BlockPos::Y * up);
        let ground = heights.find(|&cell| world.is_air(cell + Up) && !world.is_air(cell));
        let takes_moss =
            |&cell: &BlockPos| [Tag::MossReplaceable, Tag::Dirt].iter().any(|&tag| world.state(cell).block.has(tag));
        let Some(cell) = ground.filter(takes_moss).filter(|_| edges == 0 || edges == 1 && !chance.one_in(4)) else {
            continue;
        };
        world.set(cell, id, UpdateFlags::ALL, FED);
        if let Some(plant) = pick(&mut chance, &world.registry()[id].block.sprouts).filter(|_| chance.unit() < 0.6) {
            world.set(cell + Up, plant, UpdateFlags::ALL, FED);
        }
    }
    true
}

fn grow_azalea(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let is_dry = world.state(pos + Up).fluid.is_none();
    if is_dry && world.chance(pos, "bone meal").unit() < sapling::BONE_MEAL_ODDS {
        sapling::grow_tree(world, pos, id);
    }
    is_dry
}

/// It grows huge only on the nylium that `sprouts` it first of all fungi.
fn grow_fungus(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let fungus = &world.registry()[id].block;
    let (Some(stem), Some(cap)) = (fungus.form(Form::Trunk), fungus.form(Form::Crown)) else { return false };
    let mut fungi =
        world.state(pos + Down).block.sprouts.iter().filter(|&&plant| world.behaviour(plant) == fungus.behaviour);
    if fungi.next() != Some(&id) {
        return false;
    }
    let mut chance = world.chance(pos, "huge fungus");
    if chance.unit() < 0.4 {
        let height = 4 + chance.below(10) as i32;
        // Unlike a tree, it grows on past whatever is in its way.
        let free = (0..height).map(|up| BlockPos::Y * up).filter(|&up| up.y == 0 || world.is_replaceable(pos + up));
        let stem: Vec<_> = free.map(|up| (up, stem)).collect();
        let hat = BlockBox::new(BlockPos::new(-2, height - 3, -2), BlockPos::new(2, height, 2)).cells();
        let hat = hat.filter(|offset| offset.x.abs().max(offset.z.abs()) <= 1 + i32::from(offset.y < height));
        let light = world.registry().named("shroomlight");
        let hat: Vec<_> = hat.map(|offset| (offset, if chance.one_in(20) { light } else { cap })).collect();
        sapling::plant(world, pos, &stem, &hat);
    }
    true
}

/// Under water on coral it becomes four, and seeds the coral around it.
fn spread_pickles(world: &mut Context, pos: BlockPos, id: StateId) -> bool {
    let is_on_coral = |world: &Context, cell: BlockPos| {
        world.behaviour_at(cell + Down) == Behaviour::Coral && world.is_firm(cell, Down)
    };
    if !world.value(id, WATERLOGGED) || !is_on_coral(world, pos) {
        return false;
    }
    let mut chance = world.chance(pos, "pickles");
    for _ in 0..4 {
        let cell = pos + stray(&mut chance) + stray(&mut chance);
        if world.state(cell).material.liquid && liquid::is_still_water(world, cell) && is_on_coral(world, cell) {
            world.set(cell, world.with(id, PICKLES, 1 + chance.below(4) as u8), UpdateFlags::ALL, FED);
        }
    }
    world.set(pos, world.with(id, PICKLES, 4), UpdateFlags::SHAPES, FED);
    true
}
