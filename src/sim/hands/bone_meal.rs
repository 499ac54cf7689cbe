//! Bone meal makes a plant grow by the plant's own rule, and sows seagrass under water.

use super::Click;
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::nature::support;
use crate::sim::{Context, UpdateFlags};

pub(super) fn use_on(world: &mut Context, click: &mut Click) -> bool {
    let is_used = feed(world, click.pos)
        || world.is_firm(click.pos + click.face, click.face.opposite()) && sow_sea(world, click.pos + click.face);
    if is_used {
        click.take_one();
    }
    is_used
}

/// Uses bone meal on a cell, as a dispenser does. True if that uses it up, even if by chance nothing grew.
pub(in crate::sim) fn fertilize(world: &mut Context, pos: BlockPos) -> bool {
    feed(world, pos) || sow_sea(world, pos)
}

fn feed(world: &mut Context, pos: BlockPos) -> bool {
    let id = world.get(pos);
    world.hook(id, |hooks| hooks.fertilized).is_some_and(|fertilize| fertilize(world, pos, id))
}

/// Makes 128 random walks through the water, and puts what the water `sprouts` where each ends.
fn sow_sea(world: &mut Context, start: BlockPos) -> bool {
    let water = world.water();
    let Some(&plant) = world.registry()[water].block.sprouts.first().filter(|_| world.get(start) == water) else {
        return false;
    };
    let mut chance = world.chance(start, "seagrass");
    for walk in 0..128 {
        let end = (0..walk / 16).try_fold(start, |cell, _| {
            let [x, y, z] = [(); 3].map(|()| chance.below(3) as i32 - 1);
            let next = cell + BlockPos::new(x, y * chance.below(3) as i32 / 2, z);
            (!world.state(next).shape.is_full()).then_some(next)
        });
        match end {
            Some(cell) if world.get(cell) == water && support::stands(world, cell, plant) => {
                let reason =
                    world.citing(cell + Direction::Down, USE.because("sown with bone meal on the {block} at {pos}"));
                world.set(cell, plant, UpdateFlags::ALL, reason);
            }
            Some(cell) if world.get(cell) == plant && chance.one_in(10) => _ = feed(world, cell),
            _ => {}
        }
    }
    true
}
