//! The meshes round each viewer: shared between viewers, made in the background, and gone when none is near.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use glam::DVec2;
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::appearance::Appearances;
use super::mesh::{ChunkMesh, Neighborhood};
use super::{Hidden, Scene};
use crate::background;
use crate::geom::ChunkPos;
use crate::world::{Chunk, World};

/// Edits this near are meshed within the frame, so that a block and its moving picture never show together.
const URGENT_DISTANCE: f64 = 40.0;
const URGENT_TIME: Duration = Duration::from_millis(2);
/// How far past its radius a viewer keeps meshes, so that pacing to and fro makes none again.
const KEPT_MARGIN: f64 = 24.0;

/// The meshes of one world, for all its viewers. It holds only those that a viewer is near.
#[derive(Default)]
pub struct Meshes {
    cache: Mutex<Option<Arc<MeshCache>>>,
}

impl Meshes {
    pub fn new() -> Self {
        Self::default()
    }

    /// Meshes a chunk on this thread and keeps nothing: for benchmarks.
    pub fn count_faces(&self, scene: &Scene, pos: ChunkPos) -> usize {
        let chunk = ChunkMesh::build(&Neighborhood::of(scene.world, pos), &self.cache(scene).appearances, None, None);
        chunk.sections.iter().map(|section| section.mesh.faces.len()).sum()
    }

    /// How many chunks have meshes or are waiting for them.
    #[cfg(test)]
    pub(super) fn held(&self) -> usize {
        let held = |cache: &Arc<MeshCache>| cache.slots.lock().values().filter(|slot| slot.strong_count() > 0).count();
        self.cache.lock().as_ref().map_or(0, held)
    }

    /// Starts afresh when the definitions were read again or the dimension is another.
    fn cache(&self, scene: &Scene) -> Arc<MeshCache> {
        let mut current = self.cache.lock();
        current.take_if(|cache| {
            !Arc::ptr_eq(&cache.appearances.registry, scene.registry) || cache.dimension != scene.dimension.name
        });
        Arc::clone(current.get_or_insert_with(|| {
            let appearances = Arc::new(Appearances::new(Arc::clone(scene.registry)));
            Arc::new(MeshCache {
                appearances,
                dimension: scene.dimension.name.clone(),
                hidden: None,
                slots: Mutex::default(),
            })
        }))
    }
}

/// One way of meshing a world.
struct MeshCache {
    appearances: Arc<Appearances>,
    dimension: String,
    hidden: Option<Arc<Hidden>>,
    slots: Mutex<FxHashMap<ChunkPos, Weak<Slot>>>,
}

impl MeshCache {
    fn slot(&self, pos: ChunkPos) -> Arc<Slot> {
        let mut slots = self.slots.lock();
        slots.get(&pos).and_then(Weak::upgrade).unwrap_or_else(|| {
            if slots.len() == slots.capacity() {
                slots.retain(|_, slot| slot.strong_count() > 0);
            }
            let slot = Arc::default();
            slots.insert(pos, Arc::downgrade(&slot));
            slot
        })
    }

    fn serves(&self, appearances: &Arc<Appearances>, hidden: Option<&Arc<Hidden>>) -> bool {
        Arc::ptr_eq(&self.appearances, appearances)
            && self.hidden.as_ref().zip(hidden).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// Does the work that is waiting in `slot`, if any is.
    fn serve(&self, slot: &Slot) {
        let (around, order, old) = {
            let mut state = slot.lock();
            let Some(around) = state.waiting.take() else { return };
            (around, state.ordered, state.mesh.clone())
        };
        let mesh = Arc::new(ChunkMesh::build(&around, &self.appearances, self.hidden.as_deref(), old.as_deref()));
        let mut state = slot.lock();
        if order > state.delivered {
            (state.mesh, state.delivered) = (Some(mesh), order);
        }
    }
}

type Slot = Mutex<SlotState>;

#[derive(Default)]
struct SlotState {
    mesh: Option<Arc<ChunkMesh>>,
    /// The chunks as last seen, with their stamps. Writing to a chunk that is pointed at moves it, so while its address
    /// stays the same its stamp need not be worked out again.
    sources: [(Weak<Chunk>, u64); 9],
    /// An order that no thread has begun. A later one replaces it.
    waiting: Option<Neighborhood>,
    ordered: u64,
    delivered: u64,
}

impl SlotState {
    /// Orders a mesh unless the last was for the same blocks and light, and says whether that needs a new job.
    fn order(&mut self, world: &World, pos: ChunkPos) -> bool {
        let mut is_changed = false;
        for (pos, source) in pos.square(1).zip(&mut self.sources) {
            let chunk = world.chunk(pos);
            if source.0.as_ptr() != chunk.map_or(Weak::new().as_ptr(), Arc::as_ptr) {
                let seen = chunk.map(|chunk| (Arc::downgrade(chunk), chunk.stamp())).unwrap_or_default();
                is_changed |= seen.1 != source.1;
                *source = seen;
            }
        }
        self.ordered += u64::from(is_changed);
        is_changed && self.waiting.replace(Neighborhood::of(world, pos)).is_none()
    }
}

/// The chunks that one viewer draws in full.
pub struct Nearby {
    shared: Arc<Meshes>,
    cache: Option<Arc<MeshCache>>,
    slots: FxHashMap<ChunkPos, Arc<Slot>>,
    /// Nearest first.
    pub chunks: Vec<(ChunkPos, Arc<ChunkMesh>)>,
    pub is_complete: bool,
    /// What `chunks` were chosen from. Turning on the spot changes neither.
    source: Option<(World, Disc)>,
}

/// The chunks whose middles lie within `radius` blocks of `centre`.
#[derive(Clone, Copy, PartialEq)]
pub struct Disc {
    pub centre: DVec2,
    pub radius: f64,
}

impl Disc {
    fn distance(self, pos: ChunkPos) -> f64 {
        (DVec2::new(pos.x.into(), pos.z.into()) * 16.0 + 8.0).distance(self.centre)
    }

    /// Those that the world holds, nearest first.
    fn chunks(self, world: &World) -> Vec<ChunkPos> {
        let all = world.chunks().map(|(pos, _)| (self.distance(pos), pos));
        let within = all.filter(|(distance, _)| *distance <= self.radius);
        within.sorted_unstable_by_key(|(distance, pos)| (distance.to_bits(), *pos)).map(|(_, pos)| pos).collect()
    }
}

impl Nearby {
    pub fn new(shared: Arc<Meshes>) -> Self {
        Self { shared, cache: None, slots: FxHashMap::default(), chunks: Vec::new(), is_complete: false, source: None }
    }

    /// Brings `chunks` up to date as far as that is quick, or wholly if it may `wait`.
    pub fn update(&mut self, scene: &Scene, hidden: Option<&Arc<Hidden>>, disc: Disc, wait: bool) -> Arc<Appearances> {
        let cache = self.choose_workshop(scene, hidden);
        let before = self.source.replace((scene.world.clone(), disc));
        if self.is_complete && before.is_some_and(|(world, old)| world.is_same(scene.world) && old == disc) {
            return Arc::clone(&cache.appearances);
        }
        self.slots.retain(|pos, _| disc.distance(*pos) <= disc.radius + KEPT_MARGIN);
        let wanted = disc.chunks(scene.world);
        let started = Instant::now();
        for &pos in &wanted {
            let slot = self.slots.entry(pos).or_insert_with(|| cache.slot(pos));
            if !slot.lock().order(scene.world, pos) || wait {
                continue;
            }
            let is_edit = slot.lock().mesh.is_some() || scene.world.is_void() || hidden.is_some();
            if is_edit && disc.distance(pos) < URGENT_DISTANCE && started.elapsed() < URGENT_TIME {
                cache.serve(slot);
            } else {
                let (cache, slot) = (Arc::clone(&cache), Arc::downgrade(slot));
                background::spawn(move || slot.upgrade().map_or((), |slot| cache.serve(&slot)));
            }
        }
        if wait {
            wanted.par_iter().for_each(|pos| cache.serve(&self.slots[pos]));
        }
        self.is_complete = true;
        // After a change of what is hidden, the meshes from before stand in until the new ones come.
        let before = std::mem::take(&mut self.chunks);
        let stand_in = |pos| before.iter().find(|(old, _)| *old == pos).map(|(_, mesh)| Arc::clone(mesh));
        for pos in wanted {
            let state = self.slots[&pos].lock();
            self.is_complete &= state.delivered == state.ordered;
            self.chunks.extend(state.mesh.clone().or_else(|| stand_in(pos)).map(|mesh| (pos, mesh)));
        }
        Arc::clone(&cache.appearances)
    }

    /// A viewer that hides cells has meshes of its own.
    fn choose_workshop(&mut self, scene: &Scene, hidden: Option<&Arc<Hidden>>) -> Arc<MeshCache> {
        let shared = self.shared.cache(scene);
        let chosen = match &self.cache {
            _ if hidden.is_none() => shared,
            Some(own) if own.serves(&shared.appearances, hidden) => Arc::clone(own),
            _ => Arc::new(MeshCache {
                appearances: Arc::clone(&shared.appearances),
                dimension: shared.dimension.clone(),
                hidden: hidden.cloned(),
                slots: Mutex::default(),
            }),
        };
        if let Some(old) = self.cache.replace(Arc::clone(&chosen)).filter(|old| !Arc::ptr_eq(old, &chosen)) {
            self.slots.clear();
            self.is_complete = false;
            self.chunks.retain(|_| Arc::ptr_eq(&old.appearances, &chosen.appearances));
        }
        chosen
    }
}
