//! One tick of a walker's movement, in blocks per tick. Players and wandering creatures walk.

use glam::DVec3;

use super::space::{Immersion, Space};
use crate::block::{Behaviour, Block, Tag};
use crate::geom::{Aabb, Axis, cell_of};

const GRAVITY: f64 = 0.08;
const JUMP: f64 = 0.42;
const STEP_HEIGHT: f64 = 0.6;
const JUMP_HEIGHT: f64 = 1.24;
const LADDER_LIMIT: f64 = 0.15;
const IN_WEB: DVec3 = DVec3::new(0.25, 0.05, 0.25);
/// Many blasts at once throw nothing faster than this, which bounds the cells that a move must look at.
const FASTEST: f64 = 16.0;
/// Slower than this is standing still.
const CREEP: f64 = 0.003;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Size {
    pub width: f64,
    pub height: f64,
}

impl Size {
    pub fn at(self, feet: DVec3) -> Aabb {
        let half = DVec3::new(self.width / 2.0, 0.0, self.width / 2.0);
        Aabb { min: feet - half, max: feet + half + DVec3::Y * self.height }
    }
}

/// What a walker tries to do in a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Stride {
    /// Along the ground. A length of 1 is a player's walk.
    pub heading: DVec3,
    /// Jumps, climbs or swims up.
    pub jump: bool,
    /// Holds on to ladders and stops at edges.
    pub sneak: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Motion {
    pub feet: DVec3,
    pub velocity: DVec3,
    pub size: Size,
    pub on_ground: bool,
}

impl Motion {
    pub fn bounds(&self) -> Aabb {
        self.size.at(self.feet)
    }

    pub fn is_resting(&self) -> bool {
        self.on_ground && self.velocity.with_y(0.0) == DVec3::ZERO && self.velocity.y <= 0.0
    }

    pub fn walk(&mut self, space: Space, stride: Stride) {
        self.limit_speed();
        match space.immersion(self.bounds()) {
            Some(liquid) => self.swim(space, stride, liquid),
            None => self.run(space, stride),
        }
    }

    /// Whether a jump would get it onto something in its way that is too high for a step.
    pub fn faces_ledge(&self, space: Space, heading: DVec3) -> bool {
        let ahead = heading.normalize_or_zero() * 0.5;
        let reach = |lift: f64| {
            let lift = space.clip(self.bounds(), Axis::Y, lift);
            slide(space, self.bounds().moved(DVec3::Y * lift), ahead).length()
        };
        self.on_ground && reach(JUMP_HEIGHT) > reach(STEP_HEIGHT) + 0.1
    }

    /// Moves by its velocity as far as blocks let it, and says whether it met a wall.
    pub fn advance(&mut self, space: Space, step_height: f64) -> bool {
        let mut wanted = self.velocity;
        if space.overlapped(self.bounds()).any(|(_, state)| state.block.behaviour == Behaviour::Web) {
            wanted *= IN_WEB;
            self.velocity = DVec3::ZERO;
        }
        let mut moved = slide(space, self.bounds(), wanted);
        self.on_ground = moved.y > wanted.y;
        if self.on_ground && step_height > 0.0 && moved.with_y(0.0) != wanted.with_y(0.0) {
            let stepped = step_up(space, self.bounds(), wanted.with_y(0.0), step_height);
            if stepped.with_y(0.0).length_squared() > moved.with_y(0.0).length_squared() + 1e-9 {
                moved = stepped;
            }
        }
        // Block faces lie on this grid, so a body that lands rests exactly on one.
        self.feet += moved;
        if self.on_ground {
            self.feet.y = (self.feet.y * 4096.0).round() / 4096.0;
        }
        let stopped = moved.cmpne(wanted);
        self.velocity = DVec3::select(stopped, DVec3::ZERO, self.velocity);
        stopped.x || stopped.z
    }

    /// Shifts a body that is inside a block to free space within a block's width. False if it stays buried.
    pub fn work_loose(&mut self, space: Space) -> bool {
        let ways = [DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z];
        let shifts = (1..=16).flat_map(|sixteenths| ways.map(|way| way * f64::from(sixteenths) / 16.0));
        let free = std::iter::once(DVec3::ZERO).chain(shifts).find(|&shift| space.is_free(self.bounds().moved(shift)));
        self.feet += free.unwrap_or_default();
        free.is_some()
    }

    fn limit_speed(&mut self) {
        self.velocity = self.velocity.clamp_length_max(FASTEST);
        self.velocity = DVec3::select(self.velocity.abs().cmplt(DVec3::splat(CREEP)), DVec3::ZERO, self.velocity);
    }

    fn ground<'a>(&self, space: Space<'a>) -> Option<&'a Block> {
        self.on_ground.then(|| &*space.state(cell_of(self.feet - DVec3::Y * 0.5001)).block)
    }

    fn run(&mut self, space: Space, stride: Stride) {
        let (acceleration, drag) = self.ground(space).map_or((0.0196, 0.91), |ground| {
            let slip = f64::from(ground.slipperiness).max(0.1);
            (0.098 * (0.6 / slip).powi(3), 0.91 * slip * f64::from(ground.speed))
        });
        let climbing = space.state(cell_of(self.feet)).block.has(Tag::Climbable);
        if stride.jump && self.on_ground && !climbing {
            self.velocity.y = JUMP;
        }
        self.velocity += stride.heading * acceleration;
        if climbing {
            let lowest = DVec3::new(-LADDER_LIMIT, if stride.sneak { 0.0 } else { -LADDER_LIMIT }, -LADDER_LIMIT);
            self.velocity = self.velocity.clamp(lowest, DVec3::new(LADDER_LIMIT, JUMP, LADDER_LIMIT));
        }
        if stride.sneak && self.on_ground && self.velocity.y <= 0.0 {
            self.keep_from_edges(space);
        }
        let at_wall = self.advance(space, STEP_HEIGHT);
        if climbing && (at_wall || stride.jump) {
            self.velocity.y = 0.2;
        }
        self.velocity = (self.velocity - DVec3::Y * GRAVITY) * DVec3::new(drag, 0.98, drag);
    }

    fn swim(&mut self, space: Space, stride: Stride, liquid: Immersion) {
        let wading = self.on_ground && liquid.depth < 0.4;
        if stride.jump {
            self.velocity.y = if wading { JUMP } else { self.velocity.y + 0.04 };
        }
        self.velocity += stride.heading * 0.02 + liquid.push;
        let at_wall = self.advance(space, STEP_HEIGHT);
        self.velocity = self.velocity * if liquid.hot { 0.5 } else { 0.8 } - DVec3::Y * 0.02;
        let over_bank = self.bounds().moved(DVec3::Y * STEP_HEIGHT + stride.heading.normalize_or_zero() * 0.05);
        if at_wall && liquid.depth < 1.5 && space.is_free(over_bank.moved(DVec3::Y * liquid.depth)) {
            self.velocity.y = 0.3;
        }
    }

    fn keep_from_edges(&mut self, space: Space) {
        let over_drop = |shift: DVec3| space.is_free(self.bounds().moved(shift - DVec3::Y * STEP_HEIGHT));
        let (x, z) = (DVec3::X * self.velocity.x, DVec3::Z * self.velocity.z);
        let safe = [x + z, x, z].into_iter().find(|&shift| !over_drop(shift)).unwrap_or_default();
        self.velocity = safe.with_y(self.velocity.y);
    }
}

/// How far the box gets: up or down first, then along the faster level axis, then the other.
fn slide(space: Space, bounds: Aabb, wanted: DVec3) -> DVec3 {
    let order = if wanted.x.abs() < wanted.z.abs() { [Axis::Y, Axis::Z, Axis::X] } else { [Axis::Y, Axis::X, Axis::Z] };
    let mut moved = DVec3::ZERO;
    for axis in order {
        moved[axis as usize] = space.clip(bounds.moved(moved), axis, wanted[axis as usize]);
    }
    moved
}

fn step_up(space: Space, bounds: Aabb, level: DVec3, height: f64) -> DVec3 {
    // The ceiling ahead counts too, so that a low step under a low roof can be taken.
    let lift = DVec3::Y * space.clip(bounds.union(bounds.moved(level)), Axis::Y, height);
    let moved = lift + slide(space, bounds.moved(lift), level);
    moved + DVec3::Y * space.clip(bounds.moved(moved), Axis::Y, -lift.y)
}
