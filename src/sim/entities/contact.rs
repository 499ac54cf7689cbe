//! What the blocks that an entity passes through or stands on do to it.

use glam::DVec3;
use itertools::Itertools;
use smallvec::SmallVec;

use super::fluids::{is_hot, surface};
use super::minecart::Fuse;
use super::{Mover, POWDER_SNOW, RULE, colliders};
use crate::block::prop::DRAG;
use crate::block::{Behaviour, Form, StateId, Support, Tag};
use crate::entity::{self, Snag};
use crate::geom::{Aabb, BlockPos, Direction};

/// A box must reach this far into a cell to be in it.
const INSET: f64 = 1e-5_f32 as f64;
const HARMED: &str = "the {block} at {pos} would have harmed the {entity}";

impl Mover<'_> {
    /// Meets each block along the way that it has come, once.
    pub(super) fn meet_blocks(&mut self) {
        let mut path = std::mem::take(&mut self.path);
        if self.entity.is_marker() {
            return;
        }
        self.step_on_ground();
        let pos = self.entity.pos;
        if path.last() != Some(&pos) {
            path.push(pos);
        }
        if path.len() == 1 {
            path.push(pos);
        }
        let own = self.entity.bounds().moved(-pos).grown(-INSET);
        let mut met: SmallVec<[BlockPos; 8]> = SmallVec::new();
        for (&from, &to) in path.iter().tuple_windows() {
            let is_long = from.distance_squared(to) > 0.999_98;
            for cell in own.moved(from).union(own.moved(to)).cells().cells() {
                let state = self.world.get(cell);
                // Only the cells of the last few steps can come up again.
                if state == StateId::AIR || met.iter().rev().take(256).contains(&cell) {
                    self.note_air(cell, state);
                    continue;
                }
                met.push(cell);
                self.meet(cell, state, is_long || own.moved(to).overlaps(Aabb::UNIT.moved(cell.as_dvec3())));
            }
        }
        self.entered.extend(met);
    }

    /// An item in the air above a hopper is in its reach.
    fn note_air(&mut self, cell: BlockPos, state: StateId) {
        if state == StateId::AIR && self.entity.kind.behaviour == entity::Behaviour::Item {
            self.world.wake(cell + Direction::Down);
        }
    }

    fn step_on_ground(&mut self) {
        if !self.entity.on_ground {
            return;
        }
        let ground = *self.trodden.insert(self.below(0.2));
        let bounce = self.entity.motion.y.abs();
        if bounce < 0.1 && self.world.behaviour_at(ground) == Behaviour::Slime {
            let grip = 0.4 + bounce * 0.2;
            self.entity.motion *= DVec3::new(grip, 1.0, grip);
        }
    }

    /// `is_inside` is false for a cell that it only started in.
    fn meet(&mut self, cell: BlockPos, id: StateId, is_inside: bool) {
        let state = &self.world.registry()[id];
        let in_lava = state.fluid.is_some_and(|fluid| {
            is_hot(self.world, fluid) && surface(self.world, cell, fluid) > self.entity.bounds().min.y
        });
        let in_lava_cauldron = || {
            let holds_lava =
                state.block.form(Form::Contents).is_some_and(|it| self.world.registry()[it].block.has(Tag::Hot));
            holds_lava && self.entity.cell() == cell && self.entity.pos.y < f64::from(cell.y) + 15.0 / 16.0
        };
        let behaviour = self.entity.kind.behaviour;
        let is_living = behaviour.is_living();
        match state.block.behaviour {
            Behaviour::Web => self.entity.progress.snag = Some(Snag::Web),
            POWDER_SNOW if !is_living || self.entity.cell() == cell => {
                self.entity.progress.snag = Some(Snag::PowderSnow);
                if std::mem::take(&mut self.entity.progress.burning) > 0 {
                    self.world.destroy(cell, RULE.because("melted by the burning {entity}").entity(&self.entity.kind));
                }
            }
            Behaviour::BubbleColumn if is_inside => self.ride_bubbles(cell, state.value(DRAG)),
            Behaviour::Honey => self.slide_down_honey(cell),
            Behaviour::Cactus if !is_living => {
                self.hurt(1.0, RULE.because("the {entity} broke on the {block} at {pos}").at(cell).block(id));
            }
            Behaviour::Cactus => self.spare(cell, HARMED),
            Behaviour::Cauldron if in_lava_cauldron() => self.burn(4.0, 300, cell, id),
            Behaviour::Fire => self.burn(1.0, 160, cell, id),
            _ if in_lava => self.burn(4.0, 300, cell, id),
            _ if behaviour == entity::Behaviour::Boat
                && state.block.support == Support::Water
                && !colliders(state).is_empty() =>
            {
                self.world.destroy(cell, RULE.because("broken by a boat"));
            }
            _ if is_living && state.block.has(Tag::Thorny) => self.entity.progress.snag = Some(Snag::Bush),
            _ => {}
        }
    }

    /// Blocks do not harm a mob, since it cannot step out of harm's way. The user is told instead.
    pub(super) fn spare(&mut self, cell: BlockPos, would_have: &'static str) {
        if self.entity.kind.behaviour == entity::Behaviour::Mob && !self.entity.is_invulnerable {
            self.not_simulated(cell, would_have);
        }
    }

    fn burn(&mut self, amount: f32, ticks: u16, cell: BlockPos, block: StateId) {
        let items = self.world.registry().items();
        let is_fireproof = self.entity.stack().is_some_and(|stack| items.facts(&stack.item).fireproof);
        let behaviour = self.entity.kind.behaviour;
        if is_fireproof || self.entity.kind.fireproof {
            return;
        }
        if behaviour == entity::Behaviour::TntMinecart {
            self.light_cart(Fuse::Short);
        } else if behaviour == entity::Behaviour::Mob {
            self.spare(cell, HARMED);
        } else {
            if matches!(behaviour, entity::Behaviour::Item | entity::Behaviour::Arrow) {
                self.entity.progress.burning = self.entity.progress.burning.max(ticks);
            }
            self.hurt(amount, RULE.because("the {entity} burnt in the {block} at {pos}").at(cell).block(block));
        }
    }

    /// What has caught fire is harmed once a second, until the fire goes out or water puts it out.
    pub(super) fn smoulder(&mut self) {
        let left = if self.entity.progress.in_water { 0 } else { self.entity.progress.burning };
        self.entity.progress.burning = left.saturating_sub(1);
        if left > 0 && left.is_multiple_of(20) && self.depths.lava.is_none() {
            self.hurt(1.0, RULE.because("the {entity} burnt up"));
        }
    }

    fn ride_bubbles(&mut self, cell: BlockPos, drags_down: bool) {
        let above = self.world.state(cell + Direction::Up);
        let is_top = above.fluid.is_none() && colliders(above).is_empty();
        let (push, limits) = match (drags_down, is_top) {
            (true, true) => (-0.03, (-0.9, f64::INFINITY)),
            (true, false) => (-0.03, (-0.3, f64::INFINITY)),
            (false, true) => (0.1, (f64::NEG_INFINITY, 1.8)),
            (false, false) => (0.06, (f64::NEG_INFINITY, 0.7)),
        };
        let rise = &mut self.entity.motion.y;
        match self.entity.kind.behaviour {
            entity::Behaviour::Boat if is_top => self.bubbles_drag = Some(drags_down),
            entity::Behaviour::Arrow | entity::Behaviour::Thrown | entity::Behaviour::Fireball => *rise += push,
            _ => *rise = (*rise + push).clamp(limits.0, limits.1),
        }
    }

    /// The side of a honey block slows whatever falls along it. The game undoes a mob's gravity and drag to judge this.
    fn slide_down_honey(&mut self, cell: BlockPos) {
        let entity = &mut self.entity;
        let (drag, from_middle) = (f64::from(0.98_f32), (cell.as_dvec3() + 0.5 - entity.pos).with_y(0.0).abs());
        let fall = entity.motion.y / drag + 0.08;
        let is_beside = from_middle.max_element() + 1e-7 > 0.4375 + f64::from(entity.size()[0] / 2.0);
        if !entity.on_ground && entity.pos.y <= f64::from(cell.y) + 0.9375 - 1e-7 && fall < -0.08 && is_beside {
            let share = if fall < -0.13 { -0.05 / fall } else { 1.0 };
            entity.motion = (entity.motion * share).with_y((-0.05 - 0.08) * drag);
        }
    }
}
