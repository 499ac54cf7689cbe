//! An end portal frame takes an eye of ender. Twelve that have eyes and face inward open the portal between them.

use super::{Click, Mode};
use crate::block::prop::{EYE, FACING};
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::geom::{BlockBox, BlockPos, Direction};
use crate::item::ItemBehaviour;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, UpdateFlags};

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("end_portal_frame")], &[], hooks);

fn hooks(state: &BlockState) -> Hooks {
    Hooks {
        used_with_item: (!state.value(EYE)).then_some(insert_eye),
        reading: Some(|world, _, id| if world.value(id, EYE) { 15 } else { 0 }),
        ..Hooks::default()
    }
}

fn insert_eye(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    if click.behaviour(world) != ItemBehaviour::EnderEye || click.mode == Mode::Adventure {
        return false;
    }
    click.take_one();
    let filled = world.with(id, EYE, true);
    let change = world.set(pos, filled, UpdateFlags::SHAPES, USE.because("an eye of ender was put in"));
    world.caused_by(change, |world| {
        world.update_comparators(pos);
        if let Some((centre, portal)) = ring(world, pos, filled).zip(world.form(id, Form::Fruit)) {
            open(world, centre, portal, pos);
        }
    });
    true
}

/// The three frames that face `side`, in the ring around `centre`.
fn row(centre: BlockPos, side: Direction) -> [BlockPos; 3] {
    [-1, 0, 1].map(|along| centre - side.offset() * 2 + side.clockwise().offset() * along)
}

/// The middle of the whole ring that the frame belongs to.
fn ring(world: &Context, pos: BlockPos, filled: StateId) -> Option<BlockPos> {
    let is_row =
        |centre, side| row(centre, side).iter().all(|&cell| world.get(cell) == world.with(filled, FACING, side));
    let centres = row(pos, world.value(filled, FACING).opposite());
    centres.into_iter().find(|&centre| Direction::HORIZONTAL.into_iter().all(|side| is_row(centre, side)))
}

fn open(world: &mut Context, centre: BlockPos, portal: StateId, frame: BlockPos) {
    let (corner, reason) = (BlockPos::new(1, 0, 1), USE.because("opened by the last eye, at {pos}").at(frame));
    for cell in BlockBox::new(centre - corner, centre + corner).cells() {
        world.destroy(cell, reason);
        world.set(cell, portal, UpdateFlags::SHAPES, reason);
    }
}
