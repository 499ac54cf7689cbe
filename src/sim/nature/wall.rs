//! A wall joins as a fence does. Its sides rise to meet what covers them, and it keeps its post unless it runs straight.

use glam::DVec2;

use super::{CONNECT, fence};
use crate::block::prop::{UP, WallSide, wall_side};
use crate::block::{Behaviour, BlockState, StateId, Tag};
use crate::geom::{BlockPos, Direction};
use crate::sim::component::{Component, Hooks};
use crate::sim::{Context, Reason};

pub const COMPONENT: Component = Component::new(&[Behaviour::Wall], &[CONNECT], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks { shape: Some(shape), ..Hooks::default() }
}

fn shape(world: &mut Context, pos: BlockPos, id: StateId, toward: Direction, _: StateId) -> Option<(StateId, Reason)> {
    let (is_joined, reason) = match toward {
        Direction::Down => return None,
        Direction::Up => {
            (false, world.citing(pos + toward, CONNECT.because("fitted itself under the {block} at {pos}")))
        }
        _ => fence::joins(world, pos, id, toward),
    };
    let above = world.state(pos + Direction::Up);
    let centre = DVec2::splat(0.5);
    let heights = Direction::HORIZONTAL.map(|side| {
        let is_joined = if side == toward { is_joined } else { world.value(id, wall_side(side)) != WallSide::None };
        let edge = centre + DVec2::new(side.offset().x.into(), side.offset().z.into()) * 0.49;
        match (is_joined, covers(above, centre) && covers(above, edge)) {
            (false, _) => WallSide::None,
            (true, false) => WallSide::Low,
            (true, true) => WallSide::Tall,
        }
    });
    let [north, east, south, west] = heights;
    let [has_north, has_east, has_south, has_west] = heights.map(|height| height != WallSide::None);
    let runs_through = has_north == has_south && has_east == has_west && (has_north || has_east);
    let runs_tall = [north, south] == [WallSide::Tall; 2] || [east, west] == [WallSide::Tall; 2];
    let under_post = above.block.behaviour == Behaviour::Wall && above.value(UP);
    let post = under_post || !runs_through || (!runs_tall && (above.block.has(Tag::WallPost) || covers(above, centre)));
    let sides = Direction::HORIZONTAL.into_iter().zip(heights);
    Some((sides.fold(world.with(id, UP, post), |id, (side, height)| world.with(id, wall_side(side), height)), reason))
}

/// Whether the block's underside is solid at that point.
fn covers(above: &BlockState, point: DVec2) -> bool {
    let mut lowest = above.shape.colliders.iter().filter(|collider| collider.min.y <= 0.0);
    lowest.any(|c| (c.min.x..=c.max.x).contains(&point.x) && (c.min.z..=c.max.z).contains(&point.y))
}
