//! Arrows, thrown things, fireballs and rockets fly until they strike a block or an entity.

use fastnbt::Value;
use glam::DVec3;

use super::minecart::Fuse;
use super::movement::{FURTHEST_MOVE, is_clear, level_squared, normalized};
use super::rays::{BlockHit, contains, entry, first_block};
use super::{Mover, RULE, blast, colliders};
use crate::block::Tag;
use crate::entity::{Arrow, Behaviour, Entity, EntityData, Fireball, Groups, Impact};
use crate::geom::{Aabb, BlockPos};
use crate::item::Stack;
use crate::item::tags::compound;
use crate::sim::component::Hit;
use crate::sim::{Context, UpdateFlags, hands, nature};
use crate::world::EntityKey;

/// How long an arrow stays in a block.
const ARROW_LIFETIME: i16 = 1200;

enum Strike {
    Block(BlockHit),
    Entity(EntityKey),
}

/// How many more turns until a stuck arrow vanishes.
pub(super) fn ticks_left(entity: &Entity) -> Option<u64> {
    let EntityData::Arrow(Arrow { in_ground: true, life }) = entity.data else { return None };
    Some((i64::from(ARROW_LIFETIME) - i64::from(life)).max(1) as u64)
}

pub(super) fn catch_up(entity: &mut Entity, missed: u64) {
    if let EntityData::Arrow(Arrow { in_ground: true, life }) = &mut entity.data {
        *life = life.saturating_add(missed.try_into().unwrap_or(i16::MAX));
    }
}

/// For how many ticks a rocket from this stack flies, if it is lit at `pos`.
pub(in crate::sim) fn rocket_lifetime(world: &Context, pos: BlockPos, stack: &Stack) -> i32 {
    let gunpowder = stack.component("fireworks").and_then(|it| compound(it)?.get("flight_duration"));
    let gunpowder = gunpowder.and_then(Value::as_i64).map_or(1, |count| count.clamp(0, 255) as i32);
    let mut chance = world.chance(pos, "rocket");
    10 * (1 + gunpowder) + (chance.below(6) + chance.below(7)) as i32
}

impl Mover<'_> {
    pub(super) fn tick_rocket(&mut self) {
        let EntityData::Rocket(rocket) = &mut self.entity.data else { return };
        rocket.life = rocket.life.saturating_add(1);
        let is_spent = rocket.life > rocket.lifetime;
        if !rocket.is_shot {
            let faster = self.entity.motion * DVec3::new(1.15, 1.0, 1.15) + DVec3::Y * 0.04;
            self.entity.motion = faster.clamp_length_max(FURTHEST_MOVE);
        }
        let strike = self.fly(self.entity.motion);
        if is_spent || strike.is_some() {
            self.discard();
        }
        if let Some(strike) = strike {
            self.tell_struck(&strike, 0.0);
        }
    }

    pub(super) fn tick_projectile(&mut self) {
        let drag = self.projectile_drag();
        let Fireball { thrust, power } = match self.entity.data {
            EntityData::Fireball(fireball) => fireball,
            _ => Fireball { thrust: 0.0, power: 0.0 },
        };
        self.entity.motion.y -= self.gravity();
        self.entity.motion = (self.entity.motion + normalized(self.entity.motion) * thrust) * drag;
        let strike = self.fly(self.entity.motion);
        self.feel_fluids();
        let Some(strike) = strike else { return };
        self.discard();
        self.tell_struck(&strike, 0.0);
        let (pos, cell) = (self.entity.pos, self.entity.cell());
        match (self.entity.kind.impact, strike) {
            (Some(Impact::Blast), _) => {
                nature::explode(self.world, pos, power);
                if self.entity.kind.fiery {
                    self.not_simulated(cell, "the blast of the {entity} might have lit fires around {pos}");
                }
            }
            (Some(Impact::Gust), Strike::Block(hit)) => {
                blast::gust(self.world, pos + hit.face.offset().as_dvec3() * 0.25);
            }
            (Some(Impact::Gust), Strike::Entity(_)) => blast::gust(self.world, pos),
            (Some(Impact::Fire), Strike::Block(hit)) if self.world.state(hit.pos + hit.face).is_air() => {
                let fire = self.world.registry().named("fire");
                let fire = self.world.fit(hit.pos + hit.face, fire);
                let words = RULE.because("set alight by the {entity}").entity(&self.entity.kind);
                self.world.set(hit.pos + hit.face, fire, UpdateFlags::ALL, words);
            }
            (Some(Impact::Unsimulated), _) => {
                self.not_simulated(cell, "the {entity} broke at {pos}, and would have left something or moved someone");
            }
            _ => {}
        }
    }

    fn projectile_drag(&self) -> f64 {
        if self.entity.progress.in_water { self.entity.kind.water_drag.into() } else { self.drag() }
    }

    pub(super) fn tick_arrow(&mut self) {
        let EntityData::Arrow(mut arrow) = self.entity.data else { return };
        self.smoulder();
        let (pos, cell) = (self.entity.pos, self.entity.cell());
        if colliders(self.world.state(cell)).iter().any(|collider| contains(collider.moved(cell.as_dvec3()), pos)) {
            (self.entity.motion, arrow.in_ground) = (DVec3::ZERO, true);
        }
        if !arrow.in_ground {
            arrow.in_ground = self.fly_as_arrow();
        } else if is_clear(self.world, Aabb::new(pos, pos).grown(0.06)) {
            (self.entity.motion, arrow) = (DVec3::ZERO, Arrow::default());
        } else {
            arrow.life = arrow.life.saturating_add(1);
            self.meet_blocks();
            self.is_settled = Some(self.entity.progress.burning == 0);
        }
        self.entity.data = EntityData::Arrow(arrow);
        if arrow.life >= ARROW_LIFETIME {
            self.discard();
        }
    }

    /// True if it sticks in a block.
    fn fly_as_arrow(&mut self) -> bool {
        let motion = self.entity.motion;
        let strike = self.fly(motion);
        if let Some(strike) = &strike {
            self.tell_struck(strike, (motion.length() * 2.0).ceil() as f32);
        }
        match strike {
            Some(Strike::Block(_)) => {
                let back = DVec3::select(motion.cmpeq(DVec3::ZERO), DVec3::ZERO, motion.signum());
                self.entity.pos -= back * f64::from(0.05_f32);
                self.entity.motion = DVec3::ZERO;
                return true;
            }
            Some(Strike::Entity(_)) => self.discard(),
            None => {
                self.entity.motion = motion * self.projectile_drag() - DVec3::Y * self.gravity();
                self.feel_fluids();
            }
        }
        false
    }

    /// Goes along `way` as far as the first thing that it strikes.
    fn fly(&mut self, way: DVec3) -> Option<Strike> {
        let (from, way) = (self.entity.pos, way.clamp_length_max(FURTHEST_MOVE));
        let block = first_block(self.world, from, from + way);
        let end = block.map_or(from + way, |hit| hit.point);
        let entity = (way != DVec3::ZERO).then(|| self.first_entity(from, end - from)).flatten();
        if way != DVec3::ZERO {
            self.entity.progress.ticks = self.entity.progress.ticks.saturating_add(1);
            self.entity.yaw = way.x.atan2(way.z).to_degrees() as f32;
            self.entity.pitch = way.y.atan2(level_squared(way).sqrt()).to_degrees() as f32;
        }
        self.entity.pos = entity.map_or(end, |(share, _)| from.lerp(end, share));
        // A long diagonal is met in short steps, since each step meets the whole box round it.
        let steps = from.distance(self.entity.pos).ceil().max(1.0) * 2.0;
        self.path.extend((0..steps as u32).map(|step| from.lerp(self.entity.pos, f64::from(step) / steps)));
        self.meet_blocks();
        entity.map(|(_, key)| Strike::Entity(key)).or(block.map(Strike::Block))
    }

    fn first_entity(&self, from: DVec3, way: DVec3) -> Option<(f64, EntityKey)> {
        let margin = (f64::from(self.entity.progress.ticks) - 1.0).clamp(0.0, 6.0) / 20.0;
        let near = self.world.entities_in(Aabb::new(from, from + way).grown(1.0), Groups::TANGIBLE);
        let is_target = |entity: &Entity| {
            use Behaviour::{Arrow, Fireball, Inert, Item, Orb, Rocket, Thrown};
            !matches!(entity.kind.behaviour, Item | Orb | Arrow | Thrown | Fireball | Rocket | Inert)
        };
        let targets = near.into_iter().filter(|(key, entity)| key.root != self.key.root && is_target(entity));
        let hits = targets.filter_map(|(key, entity)| Some((entry(entity.bounds().grown(margin), from, way)?.0, key)));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn tell_struck(&mut self, strike: &Strike, harm: f32) {
        let is_burning = self.entity.progress.burning > 0 || self.entity.kind.fiery;
        match *strike {
            Strike::Block(BlockHit { point, pos, face }) => {
                let words = RULE.because("the {entity} struck the {block}").block(self.world.get(pos));
                let event = self.world.note(pos, words.entity(&self.entity.kind));
                let is_arrow = self.entity.kind.behaviour == Behaviour::Arrow;
                let hit = Hit { point, face, is_arrow, is_burning };
                self.world.caused_by(Some(event), |world| {
                    if is_burning && world.state(pos).block.has(Tag::Lightable) {
                        hands::ignite(world, pos, RULE.because("lit by a burning projectile"));
                    }
                    world.projectile_hit(pos, hit);
                });
            }
            Strike::Entity(key) => {
                let Some(mut target) = Mover::waking(self.world, key) else { return };
                if is_burning && target.entity.kind.behaviour == Behaviour::TntMinecart {
                    target.light_cart(Fuse::None);
                } else {
                    target.take_blow(normalized(self.entity.motion.with_y(0.0)), harm);
                }
                target.finish();
            }
        }
    }

    /// A blow knocks a mob back and the item out of a frame, and wears down a vehicle.
    fn take_blow(&mut self, heading: DVec3, harm: f32) {
        let motion = self.entity.motion;
        if self.entity.kind.behaviour == Behaviour::Mob {
            let hop = if self.entity.on_ground { (motion.y / 2.0 + 0.4).min(0.4) } else { motion.y };
            self.entity.motion = (motion / 2.0 + heading * 0.4).with_y(hop);
        }
        if !self.knock_item_out() {
            let harm = if matches!(self.entity.data, EntityData::Hanging(_)) { 1.0 } else { harm };
            self.hurt(harm, RULE.because("a projectile destroyed the {entity}"));
        }
    }
}
