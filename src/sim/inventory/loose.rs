//! Items that leave a block for the open air.

use glam::DVec3;

use crate::geom::{BlockPos, Direction};
use crate::item::Stack;
use crate::sim::Context;

/// Throws a stack out of a block's front, as a dropper does.
pub fn throw(world: &mut Context, pos: BlockPos, facing: Direction, stack: &Stack) {
    const SPREAD: f64 = 0.103_365;
    let mut chance = world.chance(pos, "throw");
    let ahead = facing.offset().as_dvec3();
    let speed = 0.2 + 0.1 * chance.unit();
    let scatter = DVec3::from_array([(); 3].map(|()| SPREAD * (chance.unit() - chance.unit())));
    let lowered = if facing.offset().y == 0 { 0.156_25 } else { 0.125 };
    let at = pos.as_dvec3() + DVec3::new(0.5, 0.5 - lowered, 0.5) + 0.7 * ahead;
    world.drop_item(at, (ahead * speed).with_y(0.2) + scatter, stack.clone());
}

/// Lets stacks fall from anywhere in a cell, as those of a broken chest do.
pub fn scatter(world: &mut Context, pos: BlockPos, stacks: impl IntoIterator<Item = Stack>) {
    const SPREAD: f64 = 0.114_85;
    let mut chance = world.chance(pos, "scatter");
    for stack in stacks {
        let within = DVec3::from_array([(); 3].map(|()| 0.75 * chance.unit())) + DVec3::new(0.125, 0.0, 0.125);
        let motion = DVec3::from_array([(); 3].map(|()| SPREAD * (chance.unit() - chance.unit())));
        world.drop_item(pos.as_dvec3() + within, motion + 0.2 * DVec3::Y, stack);
    }
}

/// Pops a stack out of a block's top, as a jukebox does its disc.
pub fn pop(world: &mut Context, pos: BlockPos, stack: &Stack) {
    let mut chance = world.chance(pos, "pop");
    let mut aside = |reach: f64| reach * DVec3::new(chance.unit() - 0.5, 0.0, chance.unit() - 0.5);
    let (at, motion) = (pos.as_dvec3() + DVec3::new(0.5, 1.01, 0.5) + aside(0.7), aside(0.2).with_y(0.2));
    world.drop_item(at, motion, stack.clone());
}
