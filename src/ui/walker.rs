//! The viewer's body and the camera that follows it.

use std::time::{Duration, Instant};

use glam::DVec3;

use super::held::HeldKeys;
use super::keys::Action;
use crate::engine::Snapshot;
use crate::geom::{BlockPos, Pose, WORLD_LIMIT, cell_of};
use crate::render::Camera;
use crate::sim::entities::{Intent, Player, Shoves, Space};
use crate::world::TICK;

/// After a stall, the body makes up no more time than this.
const MOST_LAG: Duration = Duration::from_millis(250);
/// In degrees a second, with a key held.
const TURN_SPEED: f64 = 130.0;
const PITCH_SPEED: f64 = 90.0;
const ZOOM_STEP: f64 = 1.25;
const DISTANCES: (f64, f64) = (2.0, 400.0);
const FLIGHT_SPEEDS: (f64, f64) = (2.0, 200.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum TopView {
    #[strum(to_string = "first person")]
    FirstPerson,
    Orbit,
    Isometric,
}

/// A camera that has left the body, to go round a point.
#[derive(Clone, Copy)]
struct Detached {
    /// The point, and the direction from which it is seen.
    target: Pose,
    distance: f64,
    is_isometric: bool,
}

pub struct Walker {
    body: Player,
    /// Where the last step began, since frames fall between steps.
    stepped_from: DVec3,
    stepped_at: Instant,
    advanced_at: Instant,
    pose: Pose,
    detached: Option<Detached>,
    /// The body was put somewhere, and flies if that turns out to be in the air.
    is_landing: bool,
    /// What pistons and blasts had done to the body when it last looked.
    shoves: Option<Shoves>,
    pub keys: HeldKeys,
    pub auto_walk: bool,
    pub sprint: bool,
}

impl Walker {
    pub fn new(pose: Pose, now: Instant) -> Self {
        Self {
            body: Player::new(pose.feet()),
            stepped_from: pose.feet(),
            stepped_at: now,
            advanced_at: now,
            pose,
            detached: None,
            is_landing: true,
            shoves: None,
            keys: HeldKeys::default(),
            auto_walk: false,
            sprint: false,
        }
    }

    pub fn pose(&self) -> Pose {
        self.pose
    }

    pub fn body(&self) -> &Player {
        &self.body
    }

    pub fn teleport(&mut self, pose: Pose) {
        (self.body.feet, self.body.velocity, self.stepped_from) = (pose.feet(), DVec3::ZERO, pose.feet());
        (self.pose, self.detached, self.is_landing, self.auto_walk) = (pose, None, true, false);
    }

    pub fn set_flying(&mut self, flying: bool) {
        (self.body.flying, self.is_landing) = (flying, false);
    }

    pub fn toggle_ghost(&mut self) {
        self.set_ghost(!(self.body.noclip && self.body.flying));
    }

    /// Flies, through blocks or not.
    pub fn set_ghost(&mut self, is_ghost: bool) {
        self.body.noclip = is_ghost;
        self.set_flying(true);
    }

    pub fn turn(&mut self, yaw: f64, pitch: f64) {
        let pose = self.detached.as_mut().map_or(&mut self.pose, |detached| &mut detached.target);
        *pose = pose.turned(yaw, pitch);
    }

    /// Points the camera at a cell, without moving the body.
    pub fn face(&mut self, pos: BlockPos) {
        let centre = pos.as_dvec3() + 0.5;
        match &mut self.detached {
            Some(detached) => detached.target.eye = centre,
            None => self.pose = Pose::looking_at(self.pose.eye, centre),
        }
    }

    pub fn top_view(&self) -> TopView {
        match self.detached {
            None => TopView::FirstPerson,
            Some(Detached { is_isometric: false, .. }) => TopView::Orbit,
            Some(_) => TopView::Isometric,
        }
    }

    /// An orbit goes round the `aimed` point, starting from the eye.
    pub fn next_top_view(&mut self, aimed: Option<DVec3>) {
        self.detached = match self.detached {
            None => {
                let target = aimed.unwrap_or(self.pose.eye + self.pose.forward() * 16.0);
                let distance = target.distance(self.pose.eye).max(8.0);
                Some(Detached { target: Pose { eye: target, ..self.pose }, distance, is_isometric: false })
            }
            Some(orbit @ Detached { is_isometric: false, target, .. }) => {
                let diagonal = (target.yaw / 90.0).floor() * 90.0 + 45.0;
                Some(Detached { target: Pose { yaw: diagonal, ..target }, is_isometric: true, ..orbit })
            }
            Some(_) => None,
        };
    }

    /// Moves a detached camera in or out. Through the eyes it sets the speed of flight instead, and returns that.
    pub fn zoom(&mut self, steps: i32) -> Option<f64> {
        let factor = ZOOM_STEP.powi(steps);
        if let Some(detached) = &mut self.detached {
            detached.distance = (detached.distance / factor).clamp(DISTANCES.0, DISTANCES.1);
            return None;
        }
        self.body.flight_speed = (self.body.flight_speed * factor).clamp(FLIGHT_SPEEDS.0, FLIGHT_SPEEDS.1);
        Some(self.body.flight_speed)
    }

    pub fn camera(&self) -> Camera {
        match self.detached {
            None => Camera::new(self.pose),
            Some(Detached { target, distance, is_isometric: true }) => {
                Camera::isometric(target.eye, target.yaw, distance)
            }
            Some(Detached { target, distance, .. }) => Camera::orbit(target.eye, target.yaw, target.pitch, distance),
        }
    }

    /// The line through the middle of the picture, and how much further than usual it must reach.
    pub fn line_of_sight(&self) -> (Pose, f64) {
        let pose = self.camera().pose;
        self.detached.map_or((pose, 0.0), |Detached { target, distance, .. }| {
            (Pose { eye: target.eye - pose.forward() * distance, ..pose }, distance)
        })
    }

    /// Whether the next frame will differ from this one even if no key is pressed.
    pub fn is_moving(&self, now: Instant) -> bool {
        self.auto_walk || self.keys.any(now) || self.pose.feet().distance(self.body.feet) > 1e-4
    }

    pub fn advance(&mut self, snapshot: &Snapshot, now: Instant) {
        // A key that has only just been pressed acts for one frame, not for the quiet before it.
        let most = if self.keys.any(self.advanced_at) { MOST_LAG } else { TICK / 2 };
        let seconds = (now - self.advanced_at).min(most).as_secs_f64();
        self.advanced_at = now;
        let yaw = self.keys.ramped_axis(Action::LookRight, Action::LookLeft, now) * TURN_SPEED;
        let pitch = self.keys.ramped_axis(Action::LookDown, Action::LookUp, now) * PITCH_SPEED;
        if yaw != 0.0 || pitch != 0.0 {
            self.turn(yaw * seconds, pitch * seconds);
        }
        let mut intent = self.intent(now);
        if let Some(Detached { target, distance, .. }) = &mut self.detached {
            let heading =
                target.level_forward() * intent.forward + target.right() * intent.right + DVec3::Y * intent.up;
            let limit = DVec3::splat(WORLD_LIMIT.into());
            target.eye = (target.eye + heading * *distance * 0.6 * seconds).clamp(-limit, limit);
            intent = Intent::default();
        }
        self.land(snapshot);
        self.step(snapshot, intent, now);
    }

    /// Moves the body as the simulation's pistons and blasts have moved the player called `name`.
    pub fn take_shoves(&mut self, snapshot: &Snapshot, name: &str) {
        let now = snapshot.sim.players().shoves(name);
        if let (Some(before), Some(now)) = (std::mem::replace(&mut self.shoves, now), now) {
            self.body.take_shoves(before, now);
        }
    }

    fn intent(&self, now: Instant) -> Intent {
        Intent {
            forward: if self.auto_walk { 1.0 } else { self.keys.axis(Action::Forward, Action::Back, now) },
            right: self.keys.axis(Action::Right, Action::Left, now),
            up: self.keys.axis(Action::Rise, Action::Sink, now),
            sprint: self.sprint,
            yaw: self.pose.yaw,
            pitch: self.pose.pitch,
        }
    }

    fn land(&mut self, snapshot: &Snapshot) {
        let feet = cell_of(self.body.feet);
        if self.is_landing && snapshot.world.block(feet).is_some() {
            let mut below = (0..=2).filter_map(|depth| snapshot.state(feet - BlockPos::Y * depth));
            self.set_flying(below.all(|state| state.shape.colliders.is_empty()));
        }
    }

    fn step(&mut self, snapshot: &Snapshot, intent: Intent, now: Instant) {
        if now - self.stepped_at > MOST_LAG + TICK {
            self.stepped_at = now.checked_sub(TICK).unwrap_or(now);
        }
        while now - self.stepped_at >= TICK {
            self.stepped_at += TICK;
            self.stepped_from = self.body.feet;
            let moving = snapshot.sim.moving_boxes(Player::bounds_at(self.body.feet).grown(2.0));
            self.body.step_in(Space { world: &snapshot.world, registry: snapshot.registry(), moving: &moving }, intent);
        }
        let share = (now - self.stepped_at).div_duration_f64(TICK);
        let feet = self.stepped_from + (self.body.feet - self.stepped_from) * share;
        self.pose = Pose::standing(feet, self.pose.yaw, self.pose.pitch);
    }
}
