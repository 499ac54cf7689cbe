//! Everything in a world that is not fixed to the grid of blocks: mobs, dropped items, carts, item frames and the like.

mod data;
mod index;
mod kind;
mod look;
mod nbt;
mod old;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

pub use data::{
    Arrow, DroppedItem, EntityData, FallingBlock, Fireball, Hanging, Impulse, Living, Minecart, Progress, Push, Rocket,
    Snag, Tnt, Wander,
};
pub use index::{Entities, Groups};
pub use kind::{Behaviour, EntityKind, Impact, Population};
pub use look::{Look, ShapeBox};
pub use old::upgraded;

use crate::geom::{Aabb, BlockPos, SectionPos, cell_of};
use crate::item::{Inventory, Stack};
use crate::nbt::Compound;

/// An entity's number in its simulation. Entities take their turns in this order, oldest first, as in the game.
///
/// One that has not joined a simulation has [`EntityId::NONE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EntityId(pub u64);

impl EntityId {
    pub const NONE: Self = Self(0);
}

/// One mob, dropped stack, cart, frame or the like, with whatever rides it.
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub id: EntityId,
    pub kind: Arc<EntityKind>,
    /// The middle of the bottom of its box. For what hangs on a wall, the middle of the box.
    pub pos: DVec3,
    /// In blocks a tick.
    pub motion: DVec3,
    /// In degrees, as the game has them.
    pub yaw: f32,
    pub pitch: f32,
    pub on_ground: bool,
    pub no_gravity: bool,
    pub is_invulnerable: bool,
    /// How much more harm it can take.
    pub health: f32,
    pub data: EntityData,
    /// What a cart or a boat carries.
    pub inventory: Option<Inventory>,
    pub riders: Vec<Entity>,
    pub progress: Progress,
    name: Option<Arc<str>>,
    /// The tags that it was read from, but for its riders. Writing lays the fields that have changed over these, so that
    /// all the rest comes back as it was.
    tags: Arc<Compound>,
}

impl Entity {
    /// At rest, and otherwise as the game's `summon` would make it.
    pub fn new(kind: Arc<EntityKind>, pos: DVec3) -> Self {
        Self {
            id: EntityId::NONE,
            pos,
            motion: DVec3::ZERO,
            yaw: 0.0,
            pitch: 0.0,
            on_ground: false,
            no_gravity: false,
            is_invulnerable: false,
            health: kind.health,
            data: EntityData::of(&kind),
            inventory: (kind.slots > 0).then(|| Inventory::new(kind.slots)),
            riders: Vec::new(),
            progress: Progress::default(),
            name: None,
            tags: Arc::default(),
            kind,
        }
    }

    /// One of the kind with this name, such as `minecart`.
    pub fn of(kind: &str, pos: DVec3) -> Self {
        Self::new(EntityKind::named(kind), pos)
    }

    /// A stack that lies or flies about.
    pub fn item(stack: Stack, pos: DVec3) -> Self {
        let data = EntityData::Item(DroppedItem { stack: Some(stack), ..DroppedItem::default() });
        Self { data, ..Self::of("item", pos) }
    }

    pub fn with_motion(self, motion: DVec3) -> Self {
        Self { motion, ..self }
    }

    pub fn with_data(self, data: EntityData) -> Self {
        Self { data, ..self }
    }

    /// The name that a player gave it, without its styles. It is outside text.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn cell(&self) -> BlockPos {
        cell_of(self.pos)
    }

    pub fn section(&self) -> SectionPos {
        SectionPos::of(self.cell())
    }

    /// Itself, then each rider followed by the riders of that.
    pub fn with_riders(&self) -> impl Iterator<Item = &Self> {
        let mut waiting: SmallVec<[&Self; 4]> = smallvec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.riders.iter().rev());
            Some(next)
        })
    }

    /// Visits the same entities as [`with_riders`](Self::with_riders).
    pub fn for_each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for rider in &mut self.riders {
            rider.for_each_mut(visit);
        }
    }

    /// Itself or one of its riders.
    pub fn find_mut(&mut self, id: EntityId) -> Option<&mut Self> {
        if self.id == id { Some(self) } else { self.riders.iter_mut().find_map(|rider| rider.find_mut(id)) }
    }

    /// Moves it with its riders.
    pub fn translate(&mut self, by: DVec3) {
        self.for_each_mut(&mut |entity| entity.pos += by);
    }

    /// Width and height, in the game's single precision.
    pub fn size(&self) -> [f32; 2] {
        let adult = self.kind.size;
        match &self.data {
            EntityData::Living(living) if living.is_marker => [0.0; 2],
            EntityData::Living(living) if living.is_baby => self.kind.baby_size.unwrap_or(adult.map(|side| side * 0.5)),
            EntityData::Living(living) => adult.map(|side| side * f32::from(living.scale)),
            _ => adult,
        }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        if let EntityData::Hanging(hanging) = &self.data {
            return hanging.bounds(self.pos);
        }
        let [width, height] = self.size();
        let half = DVec3::new(f64::from(width / 2.0), 0.0, f64::from(width / 2.0));
        Aabb { min: self.pos - half, max: self.pos + half.with_y(height.into()) }
    }

    /// Above its feet.
    pub fn eye_height(&self) -> f32 {
        self.kind.eye_height.map_or(self.size()[1] * 0.85, |height| height * self.scale())
    }

    /// Its height, as a share of that of an adult of its kind.
    fn scale(&self) -> f32 {
        self.size()[1] / self.kind.size[1].max(f32::MIN_POSITIVE)
    }

    /// See [`Minecart::is_nan`].
    pub fn is_nan_cart(&self) -> bool {
        matches!(self.data, EntityData::Minecart(cart) if cart.is_nan)
    }

    /// Nothing moves it and no block feels it.
    pub fn is_marker(&self) -> bool {
        self.kind.behaviour == Behaviour::Marker || self.living().is_some_and(|living| living.is_marker)
    }

    pub fn living(&self) -> Option<&Living> {
        if let EntityData::Living(living) = &self.data { Some(living) } else { None }
    }

    /// The stack that it is, or that it shows in a frame.
    pub fn stack(&self) -> Option<&Stack> {
        match &self.data {
            EntityData::Item(item) => item.stack.as_ref(),
            EntityData::Hanging(frame) => frame.item.as_ref(),
            _ => None,
        }
    }

    /// Where the feet of its rider with this index belong.
    pub fn seat(&self, index: usize) -> DVec3 {
        let rider = &self.riders[index];
        let height = match self.kind.seat_height {
            _ if self.kind.behaviour.is_minecart() && rider.kind.lies_in_carts => 0.0,
            Some(height) => height * self.scale(),
            None => self.size()[1],
        };
        let ahead = match (self.kind.behaviour, self.riders.len(), index) {
            (Behaviour::Boat, 1, _) if self.inventory.is_some() => 0.15,
            (Behaviour::Boat, 2.., 0) => 0.2,
            (Behaviour::Boat, 2.., _) => -0.6,
            _ => 0.0,
        };
        let (sin, cos) = crate::geom::sin_cos(self.yaw.to_radians());
        let offset = DVec3::new(f64::from(-sin * ahead), height.into(), f64::from(cos * ahead));
        self.pos + offset - DVec3::Y * f64::from(rider.kind.seat_drop * rider.scale())
    }

    /// Puts every rider in its seat.
    pub fn seat_riders(&mut self) {
        for index in 0..self.riders.len() {
            self.riders[index].pos = self.seat(index);
            self.riders[index].seat_riders();
        }
    }
}
