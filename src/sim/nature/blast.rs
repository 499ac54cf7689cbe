//! A blast sends out rays that weaken in the air and against each block's resistance.

use glam::DVec3;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{drop_block, tnt};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockBox, BlockPos, cell_of};
use crate::sim::component::Component;
use crate::sim::{Context, Rule, UpdateFlags, entities};

const BLAST: Rule = Rule("blast");

pub const COMPONENT: Component = Component::shared(&[BLAST], |_| None);

const RAY_STEP: f64 = 0.3;
const LOSS_PER_STEP: f64 = 0.225;

pub(in crate::sim) fn explode(world: &mut Context, centre: DVec3, power: f64) {
    let origin = cell_of(centre);
    let blast = world.note(origin, BLAST.because("the fuse ran out"));
    world.caused_by(Some(blast), |world| {
        let reached = reach(world, centre, power);
        entities::feel_blast(world, centre, power);
        for pos in reached {
            shatter(world, pos, origin, power);
        }
    });
}

/// The blocks that some ray reaches with strength left.
fn reach(world: &Context, centre: DVec3, power: f64) -> IndexSet<BlockPos, FxBuildHasher> {
    let mut chance = world.chance(cell_of(centre), "blast");
    let mut reached = IndexSet::default();
    let lattice = BlockBox::new(BlockPos::ZERO, BlockPos::splat(15)).cells();
    for point in lattice.filter(|point| point.min_element() == 0 || point.max_element() == 15) {
        let step = (point.as_dvec3() - 7.5).normalize() * RAY_STEP;
        let mut strength = power * (0.7 + 0.6 * chance.unit());
        let cells = std::iter::successors(Some(centre), |at| Some(at + step)).map(cell_of);
        for (steps, pos) in cells.dedup_with_count() {
            let Some(state) = world.try_get(pos).filter(|_| strength > 0.0).map(|id| &world.registry()[id]) else {
                break;
            };
            let loss = if state.is_air() { 0.0 } else { (resistance(world, state) + 0.3) * RAY_STEP };
            if loss > 0.0 && strength > loss {
                reached.insert(pos);
            }
            strength -= (loss + LOSS_PER_STEP) * steps as f64;
        }
    }
    reached
}

fn resistance(world: &Context, state: &BlockState) -> f64 {
    let soaked = state.fluid.map_or(0.0, |fluid| world.registry()[fluid.kind].block.resistance);
    f64::from(state.block.resistance.max(soaked))
}

fn shatter(world: &mut Context, pos: BlockPos, origin: BlockPos, power: f64) {
    let id = world.get(pos);
    if world.registry()[id].block.behaviour == Behaviour::Tnt {
        let fuse = 10 + world.chance(pos, "short fuse").below(20);
        tnt::light_with_fuse(world, pos, fuse, tnt::TNT.because("lit by the blast at {pos}").at(origin));
    } else {
        if !world.rules().tnt_explosion_drop_decay || world.chance(pos, "drop decay").unit() < 1.0 / power {
            drop_block(world, pos, id);
        }
        let reason = BLAST.because("blown up from {pos}: the {block} did not resist enough").at(origin).block(id);
        world.set(pos, StateId::AIR, UpdateFlags::ALL, reason);
    }
}
