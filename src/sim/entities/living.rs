//! Mobs that do not think, and armour stands: they fall, drift and push each other apart.

use glam::DVec3;

use super::Mover;
use super::movement::is_clear;
use crate::block::Tag;
use crate::entity::{Behaviour, Entity, Groups};
use crate::geom::cell_of;
use crate::world::EntityKey;

/// A mob that is slower than this along an axis stops.
const CREEP: f64 = 0.003;
const LADDER_LIMIT: f64 = 0.15_f32 as f64;
/// A mob pushes no more than this many others in a tick. The game kills those that are crammed any tighter.
const MOST_PUSHED: usize = 24;

/// What `pusher` adds to the motion of `target` when their boxes overlap. It takes the opposite itself.
pub(super) fn repulsion(pusher: &Entity, target: &Entity) -> Option<DVec3> {
    let away = (target.pos - pusher.pos).with_y(0.0);
    let distance = away.abs().max_element();
    let root = distance.sqrt();
    (distance >= f64::from(0.01_f32)).then(|| away / root * root.recip().min(1.0) * f64::from(0.05_f32))
}

/// Whether a mob's push moves it.
fn gives_way(entity: &Entity) -> bool {
    entity.riders.is_empty() && entity.groups().contains(Groups::PUSHABLE)
}

impl Mover<'_> {
    pub(super) fn tick_living(&mut self) {
        let Some(&living) = self.entity.living() else { return };
        let is_stand = self.entity.kind.behaviour == Behaviour::ArmorStand;
        // A mob with no AI keeps whatever motion it is given, and never moves by it.
        let is_frozen = living.no_ai || is_stand && (living.is_marker || self.entity.no_gravity);
        if !is_frozen {
            self.feel_fluids();
        }
        let motion = self.entity.motion;
        self.entity.motion = DVec3::select(motion.abs().cmplt(DVec3::splat(CREEP)), DVec3::ZERO, motion);
        self.find_support(DVec3::ZERO);
        match (self.depths.water, self.depths.lava) {
            _ if is_frozen => {}
            (None, None) => self.fall(),
            (Some(_), _) => self.swim(0.8_f32.into(), None),
            (None, Some(depth)) => self.swim(0.5, Some(depth)),
        }
        self.meet_blocks();
        let head = cell_of(self.entity.pos + DVec3::Y * f64::from(self.entity.eye_height()));
        let around_head = &self.world.state(head).shape;
        if around_head.is_opaque_cube() && around_head.is_full() {
            self.spare(head, "the {block} at {pos} would have suffocated the {entity}");
        }
        if is_frozen {
            self.is_settled = Some(true);
        }
        self.push_neighbors(is_stand);
    }

    fn is_climbing(&self) -> bool {
        self.world.state(self.entity.cell()).block.has(Tag::Climbable)
    }

    fn fall(&mut self) {
        let slip = if self.entity.on_ground { self.ground().block.slipperiness } else { 1.0 };
        if self.is_climbing() {
            let fastest = DVec3::new(LADDER_LIMIT, f64::INFINITY, LADDER_LIMIT);
            self.entity.motion = self.entity.motion.clamp(DVec3::splat(-LADDER_LIMIT), fastest);
            self.entity.progress.fallen = 0.0;
        }
        self.travel();
        if self.hit_wall && self.is_climbing() {
            self.entity.motion.y = 0.2;
        }
        let grip = f64::from(slip * 0.91);
        let drag = if self.entity.kind.gravity == 0.0 { grip } else { self.drag() };
        self.entity.motion = (self.entity.motion - DVec3::Y * self.gravity()) * DVec3::new(grip, drag, grip);
        if self.entity.kind.flutters && !self.entity.on_ground && self.entity.motion.y < 0.0 {
            self.entity.motion.y *= 0.6;
        }
    }

    fn swim(&mut self, drag: f64, lava_depth: Option<f64>) {
        let from = self.entity.pos;
        self.travel();
        let gravity = if self.entity.kind.swims && lava_depth.is_none() { 0.0 } else { self.gravity() };
        let motion = &mut self.entity.motion;
        if lava_depth.is_some_and(|depth| depth > 0.4) {
            *motion *= drag;
        } else {
            *motion *= DVec3::new(drag, 0.8_f32.into(), drag);
            motion.y -= gravity / 16.0;
        }
        motion.y -= if lava_depth.is_some() { gravity / 4.0 } else { 0.0 };
        let lift = *motion + DVec3::Y * (f64::from(0.6_f32) - self.entity.pos.y + from.y);
        let over_bank = self.entity.bounds().moved(lift.clamp_length_max(4.0));
        let is_dry = || over_bank.cells().cells().all(|pos| self.world.state(pos).fluid.is_none());
        if self.hit_wall && is_clear(self.world, over_bank) && is_dry() {
            self.entity.motion.y = 0.3_f32.into();
        }
    }

    /// An armour stand pushes only the plain minecarts that are right under it.
    pub(super) fn push_neighbors(&mut self, is_stand: bool) {
        for key in self.others_in(self.entity.bounds(), Groups::PUSHABLE).into_iter().take(MOST_PUSHED) {
            let Some(other) = self.world.entity(key) else { continue };
            let is_under = other.kind.behaviour == Behaviour::Minecart
                && other.kind.seats > 0
                && other.pos.distance_squared(self.entity.pos) <= 0.2;
            if !is_stand || is_under {
                self.be_pushed_by(key);
            }
        }
    }

    /// Lets another entity push this one, and itself, as the other's kind does.
    pub(super) fn be_pushed_by(&mut self, key: EntityKey) {
        let Some(other) = self.world.entity(key) else { return };
        if other.kind.behaviour.is_minecart() {
            self.be_pushed_by_cart(key);
        } else if other.kind.behaviour != Behaviour::Boat || super::boat::pushes(other, &self.entity) {
            self.push_apart(key);
        }
    }

    pub(super) fn push_apart(&mut self, key: EntityKey) {
        let Some(other) = self.world.entity(key) else { return };
        let Some(push) = repulsion(&self.entity, other) else { return };
        let [own, theirs] = [(&self.entity, -push), (other, push)].map(|(it, push)| gives_way(it).then_some(push));
        self.entity.motion += own.unwrap_or_default();
        if let Some(push) = theirs {
            self.set_motion_of(key, other.motion + push);
        }
    }

    /// Changes the motion of an entity that this one has run into.
    pub(super) fn set_motion_of(&mut self, key: EntityKey, motion: DVec3) {
        let Some(other) = self.world.entity(key) else { return };
        // Two that cannot move would otherwise keep each other awake for ever.
        if other.is_nan_cart() || other.living().is_some_and(|living| living.no_ai) {
            return;
        }
        let own = self.entity.progress;
        let sets_going = other.motion.with_y(0.0) == DVec3::ZERO && self.entity.motion.with_y(0.0) != DVec3::ZERO;
        self.is_settled = Some(false);
        self.world.edit_entity(key, |other| {
            other.motion = motion;
            if sets_going {
                (other.progress.cause, other.progress.woken_by) = (own.cause.or(other.progress.cause), None);
            }
        });
    }

    /// Takes a mob aboard, unless it has only just got off something.
    pub(super) fn pick_up(&mut self, key: EntityKey) {
        const BOARDING_DELAY: u64 = 60;
        let now = self.world.tick();
        let is_ready =
            |it: &Entity| it.progress.dismounted_at.is_none_or(|tick| now.saturating_sub(tick) >= BOARDING_DELAY);
        self.is_settled = Some(false);
        if self.world.entity(key).is_some_and(is_ready) {
            self.entity.riders.extend(self.world.take_entity(key));
        }
    }
}
