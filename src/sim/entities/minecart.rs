//! Minecarts of every kind: on and off the rails, running into each other, and with what they carry.

use glam::DVec3;

use super::movement::{is_clear, level_squared, normalized};
use super::rails::Track;
use super::{Mover, RULE, colliders, floor_of};
use crate::block::{self, StateId, prop::POWERED};
use crate::entity::{Behaviour, Entity, EntityData, Groups, Minecart, Tnt};
use crate::geom::{Aabb, BlockPos, Direction, sin_cos};
use crate::sim::action::USE;
use crate::sim::hands::Click;
use crate::sim::{Context, inventory};
use crate::world::EntityKey;

/// The square of the speed from which a cart picks up mobs, and a TNT cart goes off against a wall.
const BRISK: f64 = 0.01;
/// The ticks for which one piece of fuel drives a furnace cart, and the most that it holds.
const FUEL_TICKS: i16 = 3600;
const MOST_FUEL: i16 = 32_000;

/// How soon a TNT cart goes off.
#[derive(Clone, Copy)]
pub(super) enum Fuse {
    Full,
    /// A random one of up to two seconds, which fire and blasts give.
    Short,
    None,
}

/// Fuels the furnace cart on the clicked rail, which then drives away from the player.
pub(super) fn fuel_by_hand(world: &mut Context, pos: BlockPos, _: StateId, click: &mut Click) -> bool {
    let Some(fuel) = click.held.as_ref().map(|stack| stack.with_count(1)) else { return false };
    let carts = world.entities_in(Aabb::UNIT.moved(pos.as_dvec3()), Groups::MINECART);
    let takes_fuel = |entity: &Entity| {
        entity.kind.fuels.iter().any(|name| fuel.item.is(name))
            && matches!(entity.data, EntityData::Minecart(cart) if cart.fuel <= MOST_FUEL - FUEL_TICKS)
    };
    let Some(key) = carts.into_iter().find(|(_, cart)| takes_fuel(cart)).map(|(key, _)| key) else { return false };
    click.take_one();
    let event = world.note(pos, USE.because("a player fuelled the minecart with {stack}").stack(&fuel, world.items()));
    world.edit_entity(key, |entity| {
        entity.progress.cause = Some(event.0);
        if let EntityData::Minecart(cart) = &mut entity.data {
            (cart.fuel, cart.push) = (cart.fuel + FUEL_TICKS, (entity.pos - click.look.eye).with_y(0.0));
        }
    });
    true
}

impl Mover<'_> {
    pub(super) fn tick_minecart(&mut self) {
        let from = self.entity.pos;
        self.mend();
        let in_water = self.entity.progress.in_water && !self.entity.no_gravity;
        self.entity.motion.y -= if in_water { 0.005 } else { self.gravity() };
        match Track::at(self.world, from) {
            _ if self.entity.is_nan_cart() => {}
            Some(track) => {
                self.follow(track);
                let rail = self.world.state(track.pos);
                if rail.block.behaviour == block::Behaviour::ActivatorRail {
                    self.activate(track.pos, rail.value(POWERED));
                }
            }
            None => self.skid(),
        }
        self.meet_blocks();
        if self.is_gone() {
            return;
        }
        self.face_away_from(from);
        self.push_and_pick_up();
        self.feel_fluids();
        match self.entity.kind.behaviour {
            Behaviour::HopperMinecart => self.collect(),
            Behaviour::FurnaceMinecart => self.burn_fuel(),
            Behaviour::TntMinecart => self.burn_fuse(),
            _ => {}
        }
    }

    fn cart(&self) -> Minecart {
        if let EntityData::Minecart(cart) = self.entity.data { cart } else { Minecart::default() }
    }

    fn edit_cart(&mut self, change: impl FnOnce(&mut Minecart)) {
        if let EntityData::Minecart(cart) = &mut self.entity.data {
            change(cart);
        }
    }

    /// Along each axis, in blocks a tick.
    pub(super) fn top_speed(&self) -> f64 {
        match (self.entity.kind.behaviour == Behaviour::FurnaceMinecart, self.entity.progress.in_water) {
            (false, false) => 0.4,
            (true, false) | (false, true) => 0.2,
            (true, true) => 0.2 * 0.75,
        }
    }

    /// A cart meets the blocks where it stops, and not those on the way.
    pub(super) fn roll(&mut self, by: DVec3) {
        self.advance(by, None);
        self.path.clear();
        self.meet_blocks();
    }

    fn skid(&mut self) {
        let limit = DVec3::splat(self.top_speed()).with_y(f64::INFINITY);
        self.entity.motion = self.entity.motion.clamp(-limit, limit) * if self.entity.on_ground { 0.5 } else { 1.0 };
        self.roll(self.entity.motion);
        if !self.entity.on_ground {
            self.entity.motion *= self.drag();
        }
    }

    /// The friction of the rails. A full cart has more than an empty one, and one with a rider has next to none.
    pub(super) fn slow_down(&mut self) {
        if self.entity.kind.behaviour == Behaviour::FurnaceMinecart {
            self.drive();
        }
        let in_water = if self.entity.progress.in_water { 0.95_f32 } else { 1.0 };
        let kept = match &self.entity.inventory {
            Some(inventory) => {
                let room = 15_u8.saturating_sub(inventory.signal(self.world.registry().items()));
                f64::from((0.98 + f32::from(room) * 0.001) * in_water)
            }
            None if self.entity.riders.is_empty() => 0.96 * f64::from(in_water),
            None => 0.997 * f64::from(in_water),
        };
        self.entity.motion = self.entity.motion.with_y(0.0) * kept;
    }

    fn drive(&mut self) {
        let (mut push, motion) = (self.cart().push, self.entity.motion);
        if push.length_squared() <= 1e-7 {
            self.entity.motion *= 0.98;
            return;
        }
        if level_squared(push) > 1e-4 && level_squared(motion) > 0.001 {
            push = normalized(push.project_onto(motion)) * push.length();
        }
        self.edit_cart(|cart| cart.push = push);
        self.entity.motion = (motion * 0.8 + push) * if self.entity.progress.in_water { 0.1 } else { 1.0 };
    }

    fn burn_fuel(&mut self) {
        self.edit_cart(|cart| {
            cart.fuel = cart.fuel.max(1) - 1;
            if cart.fuel == 0 {
                cart.push = DVec3::ZERO;
            }
        });
    }

    pub(super) fn light_cart(&mut self, fuse: Fuse) {
        let mut chance = self.world.chance(self.entity.cell(), "cart fuse").mixed(self.entity.id.0);
        let fuse = match fuse {
            Fuse::Full => Tnt::FUSE.into(),
            Fuse::Short => (chance.below(20) + chance.below(20)) as i32,
            Fuse::None => 0,
        };
        if self.world.rules().tnt_explodes {
            self.edit_cart(|cart| cart.fuse = cart.fuse.filter(|_| fuse > 0).or(Some(fuse)));
        }
    }

    fn burn_fuse(&mut self) {
        let speed_squared = level_squared(self.entity.motion);
        let has_crashed = self.hit_wall && speed_squared >= BRISK && self.world.rules().tnt_explodes;
        if self.cart().fuse == Some(0) || has_crashed {
            let luck = self.world.chance(self.entity.cell(), "cart blast").unit();
            self.is_settled = Some(false);
            self.blow_up(self.entity.pos, f64::from(Tnt::POWER) + luck * 1.5 * speed_squared.sqrt().min(5.0));
        }
        self.edit_cart(|cart| cart.fuse = cart.fuse.map(|fuse| (fuse - 1).max(0)));
    }

    /// A hopper cart takes one item in a tick from the container above it, or else one dropped stack.
    fn collect(&mut self) {
        let (pos, bounds, is_locked) = (self.entity.pos, self.entity.bounds(), self.cart().is_locked);
        let Some(own) = self.entity.inventory.as_mut().filter(|_| !is_locked) else { return };
        let above = pos + DVec3::Y * 1.5;
        let took = inventory::pull_into(self.world, above, own, self.key);
        if took == Some(true) {
            return;
        }
        let mouth = Aabb { min: pos + DVec3::new(-0.5, 11.0 / 16.0, -0.5), max: pos + DVec3::new(0.5, 2.0, 0.5) };
        let around =
            Aabb { min: bounds.min - DVec3::new(0.25, 0.0, 0.25), max: bounds.max + DVec3::new(0.25, 0.0, 0.25) };
        let areas = took.is_none().then_some(mouth).into_iter().chain([around]);
        for key in areas.flat_map(|area| self.world.entity_keys_in(area, Groups::ITEM)).collect::<Vec<_>>() {
            let Some(stack) = self.world.entity(key).and_then(Entity::stack) else { continue };
            let (taken, count) = (own.add(stack, self.world.registry().items()), stack.count);
            self.world.shrink_dropped_stack(key, taken);
            if taken == count {
                return;
            }
        }
    }

    fn activate(&mut self, rail: BlockPos, is_powered: bool) {
        match self.entity.kind.behaviour {
            Behaviour::HopperMinecart => self.edit_cart(|cart| cart.is_locked = is_powered),
            Behaviour::TntMinecart if is_powered => self.light_cart(Fuse::Full),
            Behaviour::Minecart
                if is_powered && self.entity.kind.carries.is_some() && self.entity.inventory.is_none() =>
            {
                self.not_simulated(rail, "the {block} at {pos} might have set off the {entity}");
            }
            _ if is_powered && self.entity.kind.seats > 0 => {
                for mut rider in std::mem::take(&mut self.entity.riders) {
                    if rider.kind.behaviour.is_living() {
                        rider.pos = self.place_to_dismount(&rider);
                    }
                    rider.progress.dismounted_at = Some(self.world.tick());
                    let words = RULE.because("the {block} threw the {entity} out of its minecart");
                    let event = self.world.note(rail, words.block(self.world.get(rail)).entity(&rider.kind));
                    self.world.caused_by(Some(event), |world| world.spawn(rider));
                }
            }
            _ => {}
        }
    }

    /// The first cell round the cart that has a floor and room, starting on its right. Else the rider stands on top.
    fn place_to_dismount(&self, rider: &Entity) -> DVec3 {
        let (sin, cos) = sin_cos(self.entity.yaw.to_radians());
        let backward = DVec3::new(cos.into(), 0.0, sin.into());
        let forward = Direction::nearest(if self.cart().is_flipped { backward } else { -backward });
        let (ahead, right) = (forward.offset(), forward.clockwise().offset());
        let around = [right, -right, right - ahead, -right - ahead, right + ahead, ahead - right, -ahead, ahead];
        let top = |pos| colliders(self.world.state(pos)).iter().map(|collider| collider.max.y).reduce(f64::max);
        let stand_in = |(rise, offset): (i32, BlockPos)| {
            let pos = self.entity.cell() + offset + BlockPos::Y * rise;
            let floor = top(pos).or_else(|| Some(top(pos + Direction::Down).filter(|&top| top >= 1.0)? - 1.0))?;
            let feet = floor_of(pos) + DVec3::Y * floor;
            (floor < 1.0 && is_clear(self.world, rider.bounds().moved(feet - rider.pos))).then_some(feet)
        };
        let on_top = self.entity.pos.with_y(self.entity.bounds().max.y);
        itertools::iproduct!([0, 1, -1], around).find_map(stand_in).unwrap_or(on_top)
    }

    /// Turns to lie along the way that it has moved, whichever end is in front.
    fn face_away_from(&mut self, from: DVec3) {
        let (back, before) = (from - self.entity.pos, self.entity.yaw);
        if level_squared(back) > 0.001 {
            self.entity.yaw =
                back.z.atan2(back.x).to_degrees() as f32 + if self.cart().is_flipped { 180.0 } else { 0.0 };
        }
        if !(-170.0..170.0).contains(&((self.entity.yaw - before + 180.0).rem_euclid(360.0) - 180.0)) {
            self.entity.yaw += 180.0;
            self.edit_cart(|cart| cart.is_flipped = !cart.is_flipped);
        }
        (self.entity.yaw, self.entity.pitch) = (self.entity.yaw % 360.0, 0.0);
    }

    fn push_and_pick_up(&mut self) {
        let (bounds, reach) = (self.entity.bounds(), glam::vec3(0.2, 0.0, 0.2).as_dvec3());
        let is_brisk = self.entity.kind.seats > 0 && level_squared(self.entity.motion) >= BRISK;
        let groups = if is_brisk { Groups::PUSHABLE } else { Groups::MINECART };
        for key in self.others_in(Aabb { min: bounds.min - reach, max: bounds.max + reach }, groups) {
            let boards = |other: &Entity| other.kind.boards && !other.kind.behaviour.is_minecart();
            if self.entity.riders.is_empty() && !key.is_rider() && self.world.entity(key).is_some_and(boards) {
                self.pick_up(key);
            } else {
                self.be_pushed_by(key);
            }
        }
    }

    pub(super) fn be_pushed_by_cart(&mut self, key: EntityKey) {
        let Some(cart) = self.world.entity(key) else { return };
        let away = (self.entity.pos - cart.pos).with_y(0.0);
        if away.length_squared() < f64::from(1e-4_f32) {
            return;
        }
        let distance = away.length();
        let push = away / distance * distance.recip().min(1.0) * f64::from(0.1_f32) * 0.5;
        let [own, theirs] = [&self.entity, cart].map(|it| if it.is_nan_cart() { DVec3::NAN } else { it.motion });
        if !self.entity.kind.behaviour.is_minecart() {
            self.entity.motion += push / 4.0;
            return self.set_motion_of(key, theirs - push);
        }
        // A cart is only pushed along its length.
        let (sin, cos) = sin_cos(cart.yaw.to_radians());
        if normalized(away).dot(normalized(DVec3::new(cos.into(), 0.0, sin.into()))).abs() < f64::from(0.8_f32) {
            return;
        }
        // The game ignores a kick that is not a number, so such a cart only slows the one that it touches.
        let after = |motion: DVec3, share: f64, kick: DVec3| {
            motion * DVec3::new(share, 1.0, share) + if kick.is_finite() { kick } else { DVec3::ZERO }
        };
        let is_engine = |cart: &Entity| cart.kind.behaviour == Behaviour::FurnaceMinecart;
        let (own, theirs) = match (is_engine(&self.entity), is_engine(cart)) {
            (true, false) => (after(own, 0.95, DVec3::ZERO), after(theirs, 0.2, own.with_y(0.0) - push)),
            (false, true) => (after(own, 0.2, theirs.with_y(0.0) + push), after(theirs, 0.95, DVec3::ZERO)),
            _ => {
                let shared = ((own + theirs) / 2.0).with_y(0.0);
                (after(own, 0.2, shared + push), after(theirs, 0.2, shared - push))
            }
        };
        self.set_motion_of(key, theirs);
        if own.is_finite() {
            self.entity.motion = own;
        }
    }
}
