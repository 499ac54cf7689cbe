//! A carved pumpkin that is put on a body of snow, iron or copper brings a golem to life.

use itertools::iproduct;

use super::SPAWNING;
use crate::block::prop::FACING;
use crate::block::{Behaviour, BlockState, Form, StateId, Tag};
use crate::entity::Entity;
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::entities::floor_of;
use crate::sim::{Context, UpdateFlags};

/// A cell of a figure: so many steps from the head towards the feet, and so many to one side.
type Step = (i32, i32);

struct Figure {
    golem: &'static str,
    is_body: fn(&BlockState) -> bool,
    /// The feet come last.
    body: &'static [Step],
    air: &'static [Step],
}

const FIGURES: [Figure; 3] = [
    Figure {
        golem: "snow_golem",
        is_body: |state| state.block.has(Tag::SnowGolemBody),
        body: &[(1, 0), (2, 0)],
        air: &[],
    },
    Figure {
        golem: "iron_golem",
        is_body: |state| state.block.has(Tag::IronGolemBody),
        body: &[(1, -1), (1, 0), (1, 1), (2, 0)],
        air: &[(0, -1), (0, 1), (2, -1), (2, 1)],
    },
    Figure {
        golem: "copper_golem",
        is_body: |state| state.block.form(Form::Chest).is_some(),
        body: &[(1, 0)],
        air: &[],
    },
];

pub const COMPONENT: Component = Component::new(&[Behaviour::Named("golem_head")], &[SPAWNING], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { placed: Some(come_to_life), ..Hooks::default() }
}

/// The golem that a head at `pos` would finish, and the cells of its body. As in the game, it may lie any way up.
pub(in crate::sim) fn golem_under(world: &Context, pos: BlockPos) -> Option<(&'static str, Vec<BlockPos>)> {
    let ways = iproduct!(Direction::ALL, Direction::ALL).filter(|(down, side)| down.axis() != side.axis());
    iproduct!(&FIGURES, ways).find_map(|(figure, (down, side))| {
        let cell = |&(steps, aside): &Step| pos + down.offset() * steps + side.offset() * aside;
        let is_whole = figure.body.iter().all(|step| (figure.is_body)(world.state(cell(step))))
            && figure.air.iter().all(|step| world.is_air(cell(step)));
        is_whole.then(|| (figure.golem, figure.body.iter().map(cell).collect()))
    })
}

fn come_to_life(world: &mut Context, pos: BlockPos, id: StateId, old: StateId) {
    let Some((golem, body)) = golem_under(world, pos).filter(|_| !world.same_block(id, old)) else { return };
    let mut golem = Entity::of(golem, floor_of(pos));
    let reason = SPAWNING.because("became part of the {entity}").entity(&golem.kind);
    world.set(pos, StateId::AIR, UpdateFlags::ALL, reason);
    for cell in body {
        let chest =
            world.state(cell).block.form(Form::Chest).map(|chest| world.with(chest, FACING, world.value(id, FACING)));
        golem.pos = floor_of(if chest.is_some() { pos } else { cell });
        world.set(cell, chest.unwrap_or(StateId::AIR), UpdateFlags::ALL, reason);
    }
    world.spawn(golem);
}
