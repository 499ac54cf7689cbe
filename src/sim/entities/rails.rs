//! How a minecart follows its track.

use glam::DVec3;

use super::Mover;
use super::movement::level_squared;
use crate::block::prop::POWERED;
use crate::block::{Behaviour, BlockState};
use crate::entity::{Impulse, Push};
use crate::geom::{Axis, BlockPos, Direction, cell_of};
use crate::sim::Context;
use crate::sim::redstone::{self, RailShape};

/// What a slope adds to a cart's speed in a tick, and what a powered rail does.
const SLOPE_PULL: f64 = 1.0 / 128.0;
const BOOST: f64 = 0.06;
/// The speed with which a powered rail sends a standing cart away from a block.
const KICK: f64 = 0.02;
/// How high above its cell's floor a cart rides.
const RAIL_HEIGHT: f64 = 1.0 / 16.0;

pub(super) fn is_rail(state: &BlockState) -> bool {
    redstone::is_rail(state.block.behaviour)
}

/// The line that a rail draws through its cell.
#[derive(Clone, Copy)]
pub(super) struct Track {
    pub pos: BlockPos,
    /// The sides that it joins, each with a height of -1 at the foot of a slope.
    exits: [BlockPos; 2],
    rise: Option<Direction>,
}

impl Track {
    /// The rail under a point, or else the one that it is in.
    pub fn at(world: &Context, point: DVec3) -> Option<Self> {
        let cell = cell_of(point);
        let pos = [cell + Direction::Down, cell].into_iter().find(|&pos| is_rail(world.state(pos)))?;
        let RailShape { mut ends, rise, .. } = RailShape::of(world.state(pos));
        // The game runs a curve from its north or south end, which decides where a cart goes that meets it square on.
        ends.sort_by_key(|end| end.axis() == Axis::X);
        let exit = |end: Direction| end.offset() - BlockPos::Y * i32::from(rise.is_some_and(|rise| rise != end));
        Some(Self { pos, exits: ends.map(exit), rise })
    }

    /// The point of the line that is nearest to `point`, seen from above, at the height at which a cart rides there.
    fn nearest(self, point: DVec3) -> DVec3 {
        let [start, end] =
            self.exits.map(|exit| self.pos.as_dvec3() + DVec3::new(0.5, RAIL_HEIGHT, 0.5) + exit.as_dvec3() * 0.5);
        let way = (end - start) * DVec3::new(1.0, 2.0, 1.0);
        let share = if way.x == 0.0 {
            point.z - f64::from(self.pos.z)
        } else if way.z == 0.0 {
            point.x - f64::from(self.pos.x)
        } else {
            ((point.x - start.x) * way.x + (point.z - start.z) * way.z) * 2.0
        };
        let lift = if way.y < 0.0 { 1.0 } else { way.y / 2.0 };
        start + way * share + DVec3::Y * lift
    }
}

fn riding_height(world: &Context, point: DVec3) -> Option<f64> {
    Some(Track::at(world, point)?.nearest(point).y)
}

impl Mover<'_> {
    pub(super) fn follow(&mut self, track: Track) {
        let state = self.world.state(track.pos);
        let power = (state.block.behaviour == Behaviour::PoweredRail).then(|| state.value(POWERED));
        self.entity.progress.fallen = 0.0;
        let start = track.nearest(self.entity.pos);
        self.steer(track);
        if power == Some(false) {
            let motion = self.entity.motion;
            self.entity.motion =
                if level_squared(motion).sqrt() < 0.03 { DVec3::ZERO } else { motion.with_y(0.0) * 0.5 };
        }

        // On a slope it moves along the level of the upper end, clear of the block that it climbs to.
        self.entity.pos = start.with_y(f64::from(track.pos.y + i32::from(track.rise.is_some())));
        let (share, limit) = (if self.entity.riders.is_empty() { 1.0 } else { 0.75 }, DVec3::splat(self.top_speed()));
        self.roll((self.entity.motion * share).clamp(-limit, limit).with_y(0.0));
        let left_by = (self.entity.cell() - track.pos).with_y(0);
        if track.exits.contains(&left_by.with_y(-1)) {
            self.entity.pos.y -= 1.0;
        }
        self.slow_down();

        if let Some(height) = riding_height(self.world, self.entity.pos) {
            let (gain, speed) = ((start.y - height) * 0.05, level_squared(self.entity.motion).sqrt());
            if speed > 0.0 {
                self.entity.motion *= DVec3::splat((speed + gain) / speed).with_y(1.0);
            }
            self.entity.pos.y = height;
        }
        if left_by != BlockPos::ZERO {
            let motion = self.entity.motion;
            self.entity.motion = (left_by.as_dvec3() * level_squared(motion).sqrt()).with_y(motion.y);
        }
        if power == Some(true) {
            self.boost(track);
        }
    }

    /// Takes the pull of a slope, and turns all its speed along the track.
    fn steer(&mut self, track: Track) {
        let pull = if self.entity.progress.in_water { SLOPE_PULL * 0.2 } else { SLOPE_PULL };
        let motion = self.entity.motion - track.rise.map_or(DVec3::ZERO, |rise| rise.offset().as_dvec3() * pull);
        let way = (track.exits[1] - track.exits[0]).with_y(0).as_dvec3();
        let way = if motion.dot(way) < 0.0 { -way } else { way };
        self.entity.motion = (way * level_squared(motion).sqrt().min(2.0) / way.length()).with_y(motion.y);
    }

    fn boost(&mut self, track: Track) {
        let motion = self.entity.motion;
        let speed = level_squared(motion).sqrt();
        let is_new = |last: Impulse| (last.push, last.pos) != (Push::Launched, track.pos);
        if speed > 0.01 {
            self.entity.motion += motion.with_y(0.0) / speed * BOOST;
            if self.entity.progress.impulse.is_none_or(|last| speed < 0.1 && is_new(last)) {
                self.impel(Push::Launched, track.pos, self.world.get(track.pos));
            }
        } else if let Some(wall) = track.exits.into_iter().find(|&exit| self.world.conducts(track.pos + exit))
            && track.rise.is_none()
        {
            self.entity.motion = (wall.as_dvec3() * -KICK).with_y(motion.y);
            self.impel(Push::Launched, track.pos, self.world.get(track.pos));
        }
    }
}
