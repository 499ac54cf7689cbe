//! One entity while it is being moved, and what becomes of it afterwards.

use glam::DVec3;
use smallvec::SmallVec;

use super::fluids::Depths;
use super::{RULE, any_heading};
use crate::block::StateId;
use crate::entity::{Behaviour, Entity, Groups, Impulse, Push};
use crate::geom::{Aabb, BlockPos, WORLD_LIMIT, cell_of};
use crate::item::Stack;
use crate::sim::{Context, EventId, Reason, Rule, nature};
use crate::world::EntityKey;

/// Less motion than this is none. The game lets it dwindle for ever, which would keep everything awake.
const STILL: f64 = 1e-9;
/// How far below its chunk an entity is lost.
const VOID_DEPTH: i32 = 64;

/// A working copy of an entity. The world keeps the old one until [`finish`](Self::finish).
pub(in crate::sim) struct Mover<'a> {
    pub world: &'a mut Context,
    pub key: EntityKey,
    pub entity: Entity,
    pub(super) depths: Depths,
    /// Its last move was stopped sideways.
    pub(super) hit_wall: bool,
    /// For a boat on top of a bubble column, whether that drags things down.
    pub(super) bubbles_drag: Option<bool>,
    /// The block that its last move left it standing on.
    pub(super) support: Option<BlockPos>,
    /// The corners of the way that it has come since it last met the blocks there.
    pub(super) path: SmallVec<[DVec3; 4]>,
    /// The cells to tell of it, once the world has it in its new place.
    pub(super) entered: SmallVec<[BlockPos; 8]>,
    pub(super) trodden: Option<BlockPos>,
    /// Whether it may sleep, for one that is not simply settled when its turn changes nothing.
    pub(super) is_settled: Option<bool>,
    is_gone: bool,
}

impl<'a> Mover<'a> {
    pub fn new(world: &'a mut Context, key: EntityKey) -> Option<Self> {
        world.entity(key).cloned().map(|entity| Self::of(world, key, entity))
    }

    /// For an entity that may be asleep.
    pub fn waking(world: &'a mut Context, key: EntityKey) -> Option<Self> {
        let key = world.edit_entity(key, |_| {})?;
        Self::new(world, key)
    }

    pub(super) fn of(world: &'a mut Context, key: EntityKey, entity: Entity) -> Self {
        Self {
            world,
            key,
            entity,
            depths: Depths::default(),
            hit_wall: false,
            bubbles_drag: None,
            support: None,
            path: SmallVec::new(),
            entered: SmallVec::new(),
            trodden: None,
            is_settled: None,
            is_gone: false,
        }
    }

    pub(super) fn gravity(&self) -> f64 {
        if self.entity.no_gravity { 0.0 } else { self.entity.kind.gravity }
    }

    pub(super) fn drag(&self) -> f64 {
        self.entity.kind.drag.into()
    }

    pub(super) fn is_gone(&self) -> bool {
        self.is_gone
    }

    /// The keys of the entities in `area`, but for itself and those that it rides with.
    pub(super) fn others_in(&self, area: Aabb, groups: Groups) -> Vec<EntityKey> {
        let mut others = self.world.entity_keys_in(area, groups);
        others.retain(|other| other.root != self.key.root);
        others
    }

    /// Records that the block at `pos` set it moving, which is what all it goes on to do is put down to.
    pub fn impel(&mut self, push: Push, pos: BlockPos, block: StateId) {
        let words = match push {
            Push::Launched => "the {block} launched the {entity}",
            Push::Shoved => "the {block} pushed the {entity}",
            Push::Flung => "the {block} flung the {entity}",
            Push::Blasted => "the blast threw the {entity}",
        };
        let event = self.world.note(pos, RULE.because(words).block(block).entity(&self.entity.kind));
        self.entity.for_each_mut(&mut |entity| {
            (entity.progress.cause, entity.progress.woken_by) = (Some(event.0), None);
            entity.progress.impulse = Some(Impulse { push, pos, block });
        });
    }

    /// Tells the user, once for each entity, of something that the `{entity}` would have done or suffered in the game.
    pub(super) fn not_simulated(&mut self, pos: BlockPos, would_have: &'static str) {
        if !std::mem::replace(&mut self.entity.progress.has_warned, true) {
            let words = Rule::NOT_SIMULATED.because(would_have).entity(&self.entity.kind);
            self.world.refuse(pos, self.world.citing(pos, words));
        }
    }

    /// Takes it out of the world at once. Its riders stay behind.
    pub(super) fn discard(&mut self) {
        if !std::mem::replace(&mut self.is_gone, true) {
            self.world.take_entity(self.key);
            for rider in std::mem::take(&mut self.entity.riders) {
                self.world.spawn(rider);
            }
        }
    }

    /// `words` say what destroyed the `{entity}`, if the harm does.
    pub(super) fn hurt(&mut self, amount: f32, words: Reason) {
        let is_frail = match self.entity.kind.behaviour {
            Behaviour::ItemFrame | Behaviour::Painting => !self.is_fixed(),
            Behaviour::Item | Behaviour::Orb | Behaviour::Boat | Behaviour::Mob => true,
            Behaviour::ArmorStand => self.entity.living().is_some_and(|stand| !stand.is_invisible && !stand.is_marker),
            behaviour => behaviour.is_minecart(),
        };
        if is_frail && !self.is_gone && !self.entity.is_invulnerable {
            self.entity.health -= amount;
            if self.entity.health <= 0.0 {
                self.destroy(words);
            }
        }
    }

    /// A vehicle, a frame or a stand leaves itself as an item, and all that it held. A dropped shulker box spills.
    pub(super) fn destroy(&mut self, words: Reason) {
        self.discard();
        let (entity, cell) = (&self.entity, self.entity.cell());
        let event = self.world.note(cell, words.entity(&entity.kind));
        self.world.caused_by(Some(event), |world| match entity.kind.behaviour {
            Behaviour::Item => {
                scatter(world, entity, entity.stack().into_iter().flat_map(Stack::contents).map(|(_, stack)| stack));
            }
            Behaviour::Mob => {
                let words = Rule::NOT_SIMULATED.because("the {entity} would have dropped its loot");
                world.refuse(cell, words.entity(&entity.kind));
            }
            _ if entity.kind.behaviour == Behaviour::Orb || !world.rules().do_entity_drops => {}
            _ => {
                let own = world.registry().parse_item(entity.kind.name()).ok().map(|item| Stack::new(item, 1));
                scatter(world, entity, entity.stacks().into_iter().chain(own));
            }
        });
    }

    /// Writes it back in the middle of a move, and tells the blocks that it has met so far.
    pub(super) fn tell_blocks_now(&mut self) {
        if self.entered.is_empty() || self.is_gone || self.world.entity(self.key).is_none() {
            return;
        }
        self.keep_in_world();
        let Some(key) = self.world.edit_entity(self.key, |held| held.clone_from(&self.entity)) else { return };
        let entered = std::mem::take(&mut self.entered);
        self.world.caused_by(self.entity.progress.cause.map(EventId), |world| {
            for pos in entered {
                world.entity_inside(pos);
            }
        });
        match self.world.entity(key) {
            Some(entity) => (self.key, self.entity) = (key, entity.clone()),
            None => self.is_gone = true,
        }
    }

    /// Writes it back, and tells the blocks that it has met. Gives its key and whether it may sleep, unless it is gone.
    pub fn finish(mut self) -> Option<(EntityKey, bool)> {
        if !self.is_gone {
            self.keep_in_world();
        }
        let cause = self.entity.progress.woken_by.or(self.entity.progress.cause).map(EventId);
        let Self { world, key, mut entity, entered, trodden, is_settled, is_gone, .. } = self;
        let old = world.entity(key).filter(|_| !is_gone)?;
        let has_moved = !entity.pos.abs_diff_eq(old.pos, STILL);
        let is_same = !has_moved
            && entity.motion.abs_diff_eq(old.motion, STILL)
            && (entity.yaw, entity.on_ground, entity.health) == (old.yaw, old.on_ground, old.health)
            && (&entity.data, &entity.inventory, entity.riders.len()) == (&old.data, &old.inventory, old.riders.len())
            && entity.progress == old.progress;
        if let Some(event) = entity.progress.woken_by.take().filter(|_| has_moved) {
            entity.progress.cause = Some(event);
        }
        let key = if is_same { key } else { world.edit_entity(key, |held| *held = entity)? };
        world.caused_by(cause, |world| {
            for pos in entered {
                world.entity_inside(pos);
            }
            if let Some(pos) = trodden {
                nature::tread(world, pos);
            }
        });
        // A hopper may have taken it.
        world.entity(key).map(|_| (key, is_settled.unwrap_or(is_same)))
    }

    /// The edge of what is loaded holds an entity up until the next chunk comes, and the void below swallows it.
    fn keep_in_world(&mut self) {
        let entity = &mut self.entity;
        let is_still = entity.motion.abs().cmplt(DVec3::splat(STILL)) | !entity.motion.is_finite_mask();
        let motion = if entity.is_nan_cart() { DVec3::ZERO } else { entity.motion };
        entity.motion = DVec3::select(is_still, DVec3::ZERO, motion);
        let is_within_limit = entity.pos.abs().cmplt(DVec3::splat((WORLD_LIMIT - 1024).into())).all();
        match self.world.floor_height(entity.section().chunk()) {
            _ if !is_within_limit => self.discard(),
            Some(floor) if entity.cell().y < floor - VOID_DEPTH => self.discard(),
            Some(_) => {}
            None => entity.pos = self.world.entity(self.key).map_or(entity.pos, |old| old.pos.with_y(entity.pos.y)),
        }
    }
}

/// Drops stacks where an entity was.
pub(in crate::sim) fn scatter(world: &mut Context, entity: &Entity, stacks: impl IntoIterator<Item = Stack>) {
    let at = entity.bounds().center();
    let mut chance = world.chance(cell_of(at), "scatter").mixed(entity.id.0);
    for stack in stacks {
        world.drop_item(at, any_heading(&mut chance) * 0.05 + DVec3::Y * 0.2, stack);
    }
}
