//! Dropped items and experience orbs slide, float, merge and vanish.

use glam::DVec3;

use super::movement::{EPSILON, is_clear, level_squared};
use super::{Mover, RULE};
use crate::entity::{Behaviour, DroppedItem, Entity, EntityData, Groups};
use crate::geom::{Aabb, Direction, SectionPos, cell_of};
use crate::item::Stack;
use crate::sim::Context;
use crate::world::EntityKey;

/// A resting item moves only once in so many ticks.
const RESTING_PERIOD: u64 = 4;
/// When a section holds this many entities, its oldest dropped stack makes way for each new one.
const MOST_IN_SECTION: usize = 4096;

fn dropped(entity: &Entity) -> Option<&DroppedItem> {
    if let EntityData::Item(item) = &entity.data { Some(item) } else { None }
}

/// How many more turns until it vanishes.
pub(super) fn ticks_left(entity: &Entity) -> Option<u64> {
    let age = dropped(entity).filter(|item| item.age != DroppedItem::AGELESS)?.age;
    Some((i64::from(DroppedItem::LIFETIME) - i64::from(age)).max(1) as u64)
}

/// Makes up for the turns that it slept through. It fell asleep just after one of its moves.
pub(super) fn catch_up(entity: &mut Entity, missed: u64) {
    let EntityData::Item(item) = &mut entity.data else { return };
    if item.age != DroppedItem::AGELESS {
        item.age = item.age.saturating_add(missed.try_into().unwrap_or(i16::MAX));
    }
    if entity.on_ground && !entity.no_gravity && entity.kind.behaviour == Behaviour::Item {
        entity.motion.y -= entity.kind.gravity * (missed % RESTING_PERIOD) as f64;
    }
}

pub(in crate::sim) fn make_room_for_item(world: &mut Context, section: SectionPos) {
    let held = world.entities_of(section);
    let is_item = |entity: &&Entity| entity.kind.behaviour == Behaviour::Item;
    if held.len() >= MOST_IN_SECTION
        && let Some((key, cell)) = held.iter().map(|it| &**it).find(is_item).map(|it| (EntityKey::of(it), it.cell()))
    {
        let words = "a dropped stack vanished: its section of 16 by 16 by 16 cells held {number} entities";
        world.refuse(cell, RULE.because(words).number(MOST_IN_SECTION));
        world.remove_entity(key);
    }
}

impl Mover<'_> {
    pub(super) fn tick_dropped(&mut self) {
        let is_item = self.entity.kind.behaviour == Behaviour::Item;
        let (from, health) = (self.entity.pos, self.entity.health);
        self.entity.progress.ticks = self.entity.progress.ticks.wrapping_add(1);
        self.feel_fluids();
        self.smoulder();
        self.float_or_fall();
        let is_buried = !is_clear(self.world, self.entity.bounds().grown(-EPSILON));
        if is_buried {
            self.seek_room();
        }
        let is_resting = self.entity.on_ground && level_squared(self.entity.motion) <= f64::from(1e-5_f32);
        let phase = (u64::from(self.entity.progress.ticks) + self.entity.id.0) % RESTING_PERIOD;
        let moves = !is_item || !is_resting || phase == 0;
        if moves {
            self.tumble(is_buried);
        } else {
            self.find_support(DVec3::ZERO);
            self.meet_blocks();
        }
        let period = if cell_of(from) == self.entity.cell() { 40 } else { 2 };
        if self.entity.progress.ticks.is_multiple_of(period) {
            self.merge();
        }
        let EntityData::Item(item) = &mut self.entity.data else { return };
        item.pickup_delay -= i16::from(item.pickup_delay > 0 && item.pickup_delay != DroppedItem::NEVER);
        item.age = item.age.saturating_add((item.age != DroppedItem::AGELESS).into());
        let is_counting = item.pickup_delay > 0 && item.pickup_delay != DroppedItem::NEVER;
        if item.age >= DroppedItem::LIFETIME || is_item && item.stack.is_none() {
            return self.discard();
        }
        if is_item {
            self.feel_fluids();
        }
        let is_wet = self.depths.water.or(self.depths.lava).is_some();
        let is_still = self.entity.pos == from && self.entity.motion.abs().max_element() < 1e-9;
        let is_unharmed = self.entity.health >= health && self.entity.progress.burning == 0;
        let is_quiet = moves && is_still && !is_wet && !is_counting && is_unharmed;
        self.is_settled = Some(is_quiet && self.partners().is_empty());
    }

    fn float_or_fall(&mut self) {
        let is_deep = |depth: Option<f64>| depth.is_some_and(|depth| depth > f64::from(0.1_f32));
        let drag: f32 = match (is_deep(self.depths.water), is_deep(self.depths.lava)) {
            (true, _) => 0.99,
            (false, true) => 0.95,
            (false, false) => {
                self.entity.motion.y -= self.gravity();
                return;
            }
        };
        let motion = self.entity.motion;
        let lift = if motion.y < f64::from(0.06_f32) { 5e-4_f32 } else { 0.0 };
        self.entity.motion = (motion * f64::from(drag)).with_y(motion.y + f64::from(lift));
    }

    /// Sets out for the nearest side of its cell that is open, or else upward.
    fn seek_room(&mut self) {
        use Direction::{East, North, South, Up, West};
        let middle = self.entity.bounds().center();
        let cell = cell_of(middle);
        let distance = |side: &Direction| 0.5 - (middle - cell.as_dvec3() - 0.5).dot(side.offset().as_dvec3());
        let open =
            [North, South, West, East, Up].into_iter().filter(|&side| !self.world.state(cell + side).shape.is_full());
        let side = open.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(Up);
        let speed = 0.1 + 0.2 * self.world.chance(cell, "buried").mixed(self.entity.id.0).unit();
        let axis = side.axis() as usize;
        self.entity.motion *= 0.75;
        self.entity.motion[axis] = speed * f64::from(side.offset()[axis]);
    }

    fn tumble(&mut self, is_buried: bool) {
        if is_buried {
            self.entity.pos += self.entity.motion.clamp_length_max(1.0);
        } else {
            self.travel();
            self.meet_blocks();
        }
        let slip = if self.entity.on_ground { self.ground().block.slipperiness } else { 1.0 };
        let (grip, drag) = (f64::from(slip * self.entity.kind.drag), self.drag());
        self.entity.motion *= DVec3::new(grip, drag, grip);
        if self.entity.on_ground && self.entity.motion.y < 0.0 {
            self.entity.motion.y *= -0.5;
        }
    }

    /// The stack of an item that may merge with others.
    fn mergeable<'e>(&self, entity: &'e Entity) -> Option<&'e Stack> {
        let item = dropped(entity)?;
        let is_free = item.pickup_delay != DroppedItem::NEVER && item.age != DroppedItem::AGELESS;
        item.stack.as_ref().filter(|stack| is_free && stack.count < self.world.registry().items().stack_size(stack))
    }

    fn merges_with(&self, other: &Entity) -> bool {
        self.mergeable(&self.entity).zip(self.mergeable(other)).is_some_and(|(own, theirs)| {
            own.stacks_with(theirs) && own.count + theirs.count <= self.world.registry().items().stack_size(own)
        })
    }

    /// The items near enough and alike enough to merge with.
    fn partners(&self) -> Vec<EntityKey> {
        if self.is_gone() || self.mergeable(&self.entity).is_none() {
            return Vec::new();
        }
        let (bounds, reach) = (self.entity.bounds(), DVec3::new(0.5, 0.0, 0.5));
        let near = self.world.entities_in(Aabb { min: bounds.min - reach, max: bounds.max + reach }, Groups::ITEM);
        let partners = near.into_iter().filter(|(key, other)| key.root != self.key.root && self.merges_with(other));
        partners.map(|(key, _)| key).collect()
    }

    /// The larger stack takes the smaller, or the other one does if they are equal.
    fn merge(&mut self) {
        for key in self.partners() {
            let Some(other) = self.world.entity(key).filter(|other| self.merges_with(other)) else { continue };
            let count = |entity: &Entity| entity.stack().map_or(0, |stack| stack.count);
            if count(other) >= count(&self.entity) {
                self.world.edit_entity(key, |other| absorb(other, &self.entity));
                return self.discard();
            }
            if let Some(other) = self.world.remove_entity(key) {
                absorb(&mut self.entity, &other);
            }
        }
    }
}

fn absorb(taker: &mut Entity, given: &Entity) {
    if let (EntityData::Item(taker), Some(given)) = (&mut taker.data, dropped(given))
        && let (Some(stack), Some(more)) = (&mut taker.stack, &given.stack)
    {
        stack.count += more.count;
        (taker.age, taker.pickup_delay) = (taker.age.min(given.age), taker.pickup_delay.max(given.pickup_delay));
    }
}
