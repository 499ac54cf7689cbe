//! A copper golem's statue takes its next pose when it is clicked. An axe wakes the golem if the copper is bare and new.

use strum::VariantArray;

use super::Click;
use crate::block::prop::{COPPER_GOLEM_POSE, FACING, GolemPose};
use crate::block::{Behaviour, BlockState, Form, StateId};
use crate::entity::Entity;
use crate::geom::{BlockPos, Pose};
use crate::item::ItemBehaviour;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks};
use crate::sim::entities::floor_of;
use crate::sim::{Context, UpdateFlags, nature};

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("golem_statue")], &[], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        used_with_item: Some(used),
        reading: Some(|world, _, id| world.value(id, COPPER_GOLEM_POSE) as u8 + 1),
        ..Hooks::default()
    }
}

fn used(world: &mut Context, pos: BlockPos, id: StateId, click: &mut Click) -> bool {
    let has = |form| world.registry()[id].block.form(form).is_some();
    match click.behaviour(world) {
        ItemBehaviour::Axe if has(Form::Scraped) || has(Form::Unwaxed) => return false,
        ItemBehaviour::Honeycomb if has(Form::Waxed) => return false,
        ItemBehaviour::Axe => {
            wake(world, pos, id);
            click.use_up(world);
        }
        _ => {
            let next = (world.value(id, COPPER_GOLEM_POSE) as usize + 1) % GolemPose::VARIANTS.len();
            let posed = world.with(id, COPPER_GOLEM_POSE, GolemPose::VARIANTS[next]);
            let change = world.set(pos, posed, UpdateFlags::ALL, USE.because("took its next pose"));
            world.caused_by(change, |world| world.update_comparators(pos));
        }
    }
    true
}

fn wake(world: &mut Context, pos: BlockPos, id: StateId) {
    let mut golem = Entity::of("copper_golem", floor_of(pos));
    golem.yaw = Pose::looking_at(floor_of(pos), floor_of(pos + world.value(id, FACING))).yaw as f32;
    let left = nature::emptied(&world.registry()[id]);
    let change = world.set(pos, left, UpdateFlags::ALL, USE.because("an axe woke the golem"));
    world.caused_by(change, |world| world.spawn(golem));
}
