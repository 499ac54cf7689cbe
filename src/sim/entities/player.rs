//! A viewer's own body. It only reads the world, so each viewer moves its own on a snapshot.

use glam::DVec3;

use super::Shoves;
use super::space::Space;
use super::walking::{Motion, Size, Stride};
use crate::block::Registry;
use crate::geom::{Aabb, Pose, WORLD_LIMIT, cell_of};
use crate::world::World;

const SIZE: Size = Size { width: 0.6, height: 1.8 };
/// The share of the gap to the wanted velocity that flight closes in a tick.
const FLIGHT_RESPONSE: f64 = 0.45;
/// Looking further down than this while swimming forward dives.
const DIVING_PITCH: f64 = 30.0;

/// What the keys ask for during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// From -1 to 1, as are `right` and `up`.
    pub forward: f64,
    pub right: f64,
    /// Above 0 jumps, climbs, swims or flies up. Below 0 sneaks, dives or flies down.
    pub up: f64,
    pub sprint: bool,
    pub yaw: f64,
    pub pitch: f64,
}

impl Intent {
    fn heading(self) -> DVec3 {
        let look = Pose { yaw: self.yaw, ..Pose::default() };
        (look.level_forward() * self.forward + look.right() * self.right).clamp_length_max(1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct Player {
    pub feet: DVec3,
    /// In blocks a tick.
    pub velocity: DVec3,
    pub on_ground: bool,
    pub flying: bool,
    /// Whether flight passes through blocks.
    pub noclip: bool,
    /// Jumps onto ledges and stays afloat unasked, since a terminal cannot report two held keys.
    pub auto_jump: bool,
    /// In blocks a second. Sprinting doubles it.
    pub flight_speed: f64,
}

impl Player {
    /// On foot and at rest.
    pub fn new(feet: DVec3) -> Self {
        let velocity = DVec3::ZERO;
        Self { feet, velocity, on_ground: false, flying: false, noclip: false, auto_jump: true, flight_speed: 11.0 }
    }

    /// The box of a player who stands at `feet`.
    pub fn bounds_at(feet: DVec3) -> Aabb {
        SIZE.at(feet)
    }

    /// Moves for one twentieth of a second.
    pub fn step(&mut self, world: &World, registry: &Registry, intent: Intent) {
        self.step_in(Space { world, registry, moving: &[] }, intent);
    }

    /// Takes what pistons and blasts have done since the simulation's account of them was `before`.
    pub fn take_shoves(&mut self, before: Shoves, now: Shoves) {
        // An account that has started again, or gone back with a rewind, moves nobody.
        let moved = now.distance - before.distance;
        if self.noclip || now == Shoves::default() || now.throw.0 < before.throw.0 || moved.length() > 16.0 {
            return;
        }
        self.feet += moved;
        if now.throw != before.throw {
            self.velocity = DVec3::select(now.throw.1.cmpeq(DVec3::ZERO), self.velocity, now.throw.1);
            self.on_ground = false;
        }
    }

    /// As [`step`](Self::step), among moving blocks too.
    pub fn step_in(&mut self, space: Space, intent: Intent) {
        let mut motion = Motion { feet: self.feet, velocity: self.velocity, size: SIZE, on_ground: self.on_ground };
        // There is nothing further down to land on.
        self.flying |= space.is_below_world(cell_of(self.feet));
        if self.flying {
            self.fly(&mut motion, space, intent);
        } else {
            self.go_on_foot(&mut motion, space, intent);
        }
        let limit = DVec3::splat(f64::from(WORLD_LIMIT - 64));
        (self.feet, self.velocity, self.on_ground) =
            (motion.feet.clamp(-limit, limit), motion.velocity, motion.on_ground);
    }

    fn fly(&self, motion: &mut Motion, space: Space, intent: Intent) {
        let speed = self.flight_speed / 20.0 * if intent.sprint { 2.0 } else { 1.0 };
        let wanted = (intent.heading() + DVec3::Y * intent.up * 0.7) * speed;
        motion.velocity = motion.velocity.lerp(wanted, FLIGHT_RESPONSE);
        if motion.velocity.length() < 0.003 {
            motion.velocity = DVec3::ZERO;
        }
        if self.noclip || !space.is_free(motion.bounds()) {
            motion.feet += motion.velocity;
            motion.on_ground = false;
        } else {
            motion.advance(space, 0.0);
        }
    }

    fn go_on_foot(&self, motion: &mut Motion, space: Space, intent: Intent) {
        let start = *motion;
        if !space.is_loaded(start.bounds()) {
            motion.velocity = DVec3::ZERO;
        } else if motion.work_loose(space) {
            motion.walk(space, self.stride(motion, space, intent));
        } else {
            // Buried: dig through as a ghost, to wherever the keys lead.
            motion.feet += (intent.heading() + DVec3::Y * intent.up) * 0.2;
            motion.velocity = DVec3::ZERO;
        }
        // The edge of what is loaded is a wall.
        if !space.is_loaded(motion.bounds()) {
            motion.feet = start.feet.with_y(motion.feet.y);
            motion.velocity *= DVec3::Y;
        }
    }

    fn stride(&self, motion: &Motion, space: Space, intent: Intent) -> Stride {
        let sneak = intent.up < 0.0;
        let pace = match (sneak, intent.sprint) {
            (true, _) => 0.3,
            (false, true) => 1.3,
            (false, false) => 1.0,
        };
        let heading = intent.heading() * pace;
        let dives = intent.forward > 0.0 && intent.pitch > DIVING_PITCH;
        let floats = || !dives && space.immersion(motion.bounds()).is_some_and(|liquid| liquid.depth > 1.1);
        let jump = intent.up > 0.0 || (self.auto_jump && !sneak && (floats() || motion.faces_ledge(space, heading)));
        Stride { heading, jump, sneak }
    }
}

#[cfg(test)]
mod tests;
