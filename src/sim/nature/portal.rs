//! A fire in an upright frame fills it with portal. The portal goes out when its frame or any part of it is broken.

use crate::block::prop::AXIS;
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::Direction::{Down, East, South, Up};
use crate::geom::{Axis, BlockBox, BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

const PORTAL: Behaviour = Behaviour::Named("portal");
const RULE: Rule = Rule("portal");
const LARGEST: i32 = 21;

pub const COMPONENT: Component = Component::new(&[Behaviour::Fire, PORTAL], &[RULE], hooks);

fn hooks(state: &BlockState) -> Hooks {
    if state.block.behaviour == PORTAL {
        let entered = |world: &mut Context, pos, _| {
            world.not_simulated(pos, "the portal at {pos} would have carried an entity away");
        };
        return Hooks { shape: Some(shape), entity_inside: Some(entered), ..Hooks::default() };
    }
    Hooks { placed: Some(|world, pos, _, _| _ = light(world, pos)), ..Hooks::default() }
}

fn is_open(world: &Context, cell: BlockPos) -> bool {
    world.is_air(cell) || [Behaviour::Fire, PORTAL].contains(&world.behaviour_at(cell))
}

/// The inside of the whole frame that `pos` lies in, along that axis. Its corners do not matter.
fn opening(world: &Context, pos: BlockPos, axis: Axis) -> Option<BlockBox> {
    let across = if axis == Axis::X { East } else { South };
    let end = |start: BlockPos, toward: Direction| {
        (0..LARGEST).map(|steps| start + toward.offset() * steps).take_while(|&cell| is_open(world, cell)).last()
    };
    let foot = end(end(pos, Down)?, across.opposite())?;
    let (far, top) = (end(foot, across)?, end(foot, Up)?);
    let inside = BlockBox::new(foot, far.with_y(top.y));
    let is_bounded = |cell: BlockPos| {
        let mut around = [Up, Down, across, across.opposite()].into_iter().map(|side| cell + side);
        is_open(world, cell)
            && around.all(|next| inside.contains(next) || world.state(next).block.has(Tag::PortalFrame))
    };
    (far != foot && top.y - foot.y >= 2 && inside.cells().all(is_bounded)).then_some(inside)
}

/// The unlit frame that a fire at `pos` would light. The end has no portals of this kind.
pub(super) fn frame_around(world: &Context, pos: BlockPos) -> Option<(BlockBox, Axis)> {
    let has_frame = || Direction::ALL.into_iter().any(|side| world.state(pos + side).block.has(Tag::PortalFrame));
    let is_unlit = |inside: &BlockBox| inside.cells().all(|cell| world.behaviour_at(cell) != PORTAL);
    ((world.has_sky() || world.is_ultrawarm()) && has_frame()).then_some(())?;
    [Axis::X, Axis::Z].into_iter().find_map(|axis| Some((opening(world, pos, axis).filter(is_unlit)?, axis)))
}

fn light(world: &mut Context, fire: BlockPos) -> Option<()> {
    let (inside, axis) = frame_around(world, fire)?;
    let portal = world.with(world.registry().named("nether_portal"), AXIS, axis);
    for cell in inside.cells() {
        world.set(cell, portal, UpdateFlags::QUIET, RULE.because("lit by the fire at {pos}").at(fire));
    }
    Some(())
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    id: StateId,
    toward: Direction,
    other: StateId,
) -> Option<(StateId, Reason)> {
    let axis = world.value(id, AXIS);
    let is_whole = || {
        opening(world, pos, axis).is_some_and(|inside| inside.cells().all(|cell| world.behaviour_at(cell) == PORTAL))
    };
    let is_in_plane = toward.axis() == axis || !toward.is_horizontal();
    (is_in_plane && !world.same_block(id, other) && !is_whole())
        .then(|| (StateId::AIR, world.citing(pos + toward, RULE.because("went out beside the {block} at {pos}"))))
}
