//! Boats float, slide over land and ice, and pick up the mobs that they touch.

use glam::DVec3;

use super::fluids::{is_hot, surface};
use super::movement::{for_each_block, is_clear};
use super::{Mover, RULE};
use crate::entity::{Behaviour, Entity, Groups};
use crate::geom::{Aabb, BlockPos};

/// The ticks for which a boat withstands a bubble column, and keeps its riders under water.
const PATIENCE: u8 = 60;

/// What a boat is resting in or on.
#[derive(Clone, Copy)]
enum Footing {
    /// With the height of the surface.
    Afloat(f64),
    UnderStillWater,
    UnderFlowingWater,
    /// With the ground's slipperiness.
    Land(f32),
    Air,
}

/// A boat pushes only what is not above it.
pub(super) fn pushes(boat: &Entity, other: &Entity) -> bool {
    if other.kind.behaviour == Behaviour::Boat { other.pos.y < boat.bounds().max.y } else { other.pos.y <= boat.pos.y }
}

impl Mover<'_> {
    pub(super) fn tick_boat(&mut self) {
        let footing = self.footing();
        let was_in_air = std::mem::replace(&mut self.entity.progress.in_air, matches!(footing, Footing::Air));
        let is_submerged = matches!(footing, Footing::UnderStillWater | Footing::UnderFlowingWater);
        let submerged = &mut self.entity.progress.submerged;
        *submerged = if is_submerged { submerged.saturating_add(1).min(PATIENCE) } else { 0 };
        if *submerged == PATIENCE {
            self.spill_riders();
        }
        self.mend();
        self.feel_fluids();
        if was_in_air && !matches!(footing, Footing::Air | Footing::Land(_)) {
            self.splash_down();
        } else {
            self.float(footing);
        }
        self.travel();
        // The game does this twice for a boat.
        self.meet_blocks();
        self.meet_blocks();
        if !self.is_gone() {
            self.rock();
            self.meet_entities();
        }
    }

    /// A bubble column rocks a boat for a while, and then sinks it or tosses it up.
    fn rock(&mut self) {
        let rocking = &mut self.entity.progress.rocking;
        *rocking = if self.bubbles_drag.is_some() { rocking.saturating_add(1) } else { 0 };
        if *rocking < PATIENCE {
            return;
        }
        *rocking = 0;
        if self.bubbles_drag == Some(true) {
            self.entity.motion.y -= 0.7;
            self.spill_riders();
        } else {
            self.entity.motion.y = 0.6;
        }
    }

    fn spill_riders(&mut self) {
        for mut rider in std::mem::take(&mut self.entity.riders) {
            rider.pos.y = self.entity.bounds().max.y;
            rider.progress.dismounted_at = Some(self.world.tick());
            let words = RULE.because("the {entity} fell out of a boat that sank").entity(&rider.kind);
            let event = self.world.note(self.entity.cell(), words);
            self.world.caused_by(Some(event), |world| world.spawn(rider));
        }
    }

    /// A vehicle forgets a little of its harm in each tick.
    pub(super) fn mend(&mut self) {
        self.entity.health = (self.entity.health + 0.1).min(self.entity.kind.health);
    }

    /// The height of the surface in each cell of water at one height under the boat, and whether it is a source.
    fn water_at(&self, y: f64) -> impl Iterator<Item = (f64, bool)> {
        let bounds = self.entity.bounds();
        let layer = Aabb { min: bounds.min.with_y(y), max: bounds.max.with_y(y + 0.001) };
        layer.cells().cells().filter_map(|pos: BlockPos| {
            let water = self.world.state(pos).fluid.filter(|&fluid| !is_hot(self.world, fluid))?;
            Some((surface(self.world, pos, water), water.level == 0))
        })
    }

    fn footing(&self) -> Footing {
        let bounds = self.entity.bounds();
        let above = self.water_at(bounds.max.y).filter(|&(top, _)| bounds.max.y + 0.001 < top);
        match above.map(|(_, is_source)| is_source).min() {
            Some(true) => return Footing::UnderStillWater,
            Some(false) => return Footing::UnderFlowingWater,
            None => {}
        }
        let top = self.water_at(bounds.min.y).map(|(top, _)| f64::from(top as f32)).reduce(f64::max);
        if let Some(top) = top.filter(|&top| bounds.min.y < top) {
            return Footing::Afloat(top);
        }
        let keel = Aabb { min: bounds.min - DVec3::Y * 0.001, max: bounds.max.with_y(bounds.min.y) };
        let (mut slip, mut cells) = (0.0, Vec::new());
        for_each_block(self.world, keel, |obstacle, pos| {
            if obstacle.overlaps(keel) && !cells.contains(&pos) {
                cells.push(pos);
                slip += self.world.state(pos).block.slipperiness;
            }
        });
        if slip > 0.0 { Footing::Land(slip / cells.len() as f32) } else { Footing::Air }
    }

    /// A boat that falls into water is put straight on its surface.
    fn splash_down(&mut self) {
        let deck = self.entity.bounds().max.y.floor();
        let depth_at = |y: f64| self.water_at(y).map(|(top, _)| top - y).fold(0.0, f64::max);
        let levels = (0..4).map(|above| deck + f64::from(above));
        let level =
            levels.map(|y| (y, depth_at(y))).find(|&(_, depth)| depth < 1.0).map_or(deck + 4.0, |(y, depth)| y + depth);
        let rise = DVec3::Y * (level - f64::from(self.entity.size()[1]) + 0.101 - self.entity.pos.y);
        if is_clear(self.world, self.entity.bounds().moved(rise)) {
            self.entity.pos += rise;
            self.entity.motion.y = 0.0;
        }
    }

    fn float(&mut self, footing: Footing) {
        let height = f64::from(self.entity.size()[1]);
        let (drag, sinking, buoyancy) = match footing {
            Footing::Afloat(top) => (self.entity.kind.drag, self.gravity(), (top - self.entity.pos.y) / height),
            Footing::UnderStillWater => (0.45, self.gravity(), 0.01_f32.into()),
            Footing::UnderFlowingWater => (self.entity.kind.drag, 7e-4, 0.0),
            Footing::Land(slip) => (slip, self.gravity(), 0.0),
            Footing::Air => (self.entity.kind.drag, self.gravity(), 0.0),
        };
        let motion = &mut self.entity.motion;
        *motion = (*motion * f64::from(drag)).with_y(motion.y - sinking);
        if buoyancy > 0.0 {
            motion.y = (motion.y + buoyancy * (self.entity.kind.gravity / 0.65)) * 0.75;
        }
    }

    fn meet_entities(&mut self) {
        let (bounds, reach) = (self.entity.bounds(), glam::vec3(0.2, -0.01, 0.2).as_dvec3());
        for key in self.others_in(Aabb { min: bounds.min - reach, max: bounds.max + reach }, Groups::PUSHABLE) {
            let Some(other) = self.world.entity(key) else { continue };
            let fits =
                other.kind.behaviour == Behaviour::Mob && !other.kind.swims && other.size()[0] < self.entity.size()[0];
            let is_sunk = self.entity.progress.submerged > 0;
            if fits && !is_sunk && !key.is_rider() && self.entity.riders.len() < self.entity.kind.seats {
                self.pick_up(key);
            } else if pushes(&self.entity, other) {
                self.push_apart(key);
            }
        }
    }
}
