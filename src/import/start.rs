//! Where a viewer starts in a save: near its player or its spawn, on finished terrain, facing the best view there.

use glam::{DVec3, IVec3};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::chunk::Reader;
use super::source::SaveSource;
use crate::block::{Behaviour, BlockState, Registry, StateId};
use crate::geom::{BlockPos, ChunkPos, Pose, cell_of};
use crate::world::framing::frame;
use crate::world::summary::{LazyChunk, region_of};
use crate::world::{Chunk, ChunkSource, Sky, World};

/// How many chunks are decoded in search of finished terrain before any terrain will do.
const SEARCH_BUDGET: usize = 4096;
/// How far from the chosen chunk, in chunks, the view is judged.
const SIGHT: i32 = 4;
/// How far from the chosen place, in blocks, the viewer may be put.
const STROLL: i32 = 24;
const HEADINGS: usize = 16;
/// How high a viewer hovers where the ground has no view.
const HOVER: f64 = 12.0;

pub fn choose(source: &SaveSource, registry: &Registry) -> Pose {
    let host = source.save().level().player.as_ref().filter(|player| player.dimension == source.dimension().name);
    let wishes = host.map(|player| cell_of(player.pose.feet())).into_iter().chain(source.spawn()).collect_vec();
    let terrain = Terrain { source, registry };
    let granted = wishes.iter().find(|wish| terrain.is_finished(ChunkPos::of(**wish)) == Some(true)).copied();
    let origin = wishes.last().copied().unwrap_or(BlockPos::new(0, 64, 0));
    let found = || Some(terrain.inland(terrain.nearest(ChunkPos::of(origin))?).origin() + IVec3::new(8, origin.y, 8));
    let place = granted.or_else(found).unwrap_or(origin);
    let view = View::around(source, registry, place);
    view.lone_build()
        .or_else(|| view.best())
        .unwrap_or_else(|| Pose::standing(place.as_dvec3() + DVec3::new(0.5, 0.0, 0.5), 0.0, 20.0))
}

/// False for air, and for the barriers and lights that map makers put round a build.
fn is_visible(state: &BlockState) -> bool {
    state.shape.flags.cube || !state.look.quads().is_empty() || state.fluid.is_some()
}

struct Terrain<'a> {
    source: &'a SaveSource,
    registry: &'a Registry,
}

impl Terrain<'_> {
    /// `None` where there is nothing to see.
    fn is_finished(&self, pos: ChunkPos) -> Option<bool> {
        let mut translator = self.source.translator(self.registry);
        let read = self.source.read(&self.source.store.open(region_of(pos)), pos, |stored| {
            let mut reader = Reader::new(stored, &mut translator);
            let shows =
                reader.sections().any(|section| reader.may_hold(section, |state| is_visible(&self.registry[state])));
            Ok(shows.then(|| stored.is_finished()))
        });
        read.ok()??
    }

    fn nearest(&self, to: ChunkPos) -> Option<ChunkPos> {
        let store = &self.source.store;
        let regions = store
            .known_regions()
            .into_iter()
            .sorted_by_key(|region| to.distance_squared(ChunkPos::new(region.x * 32 + 16, region.y * 32 + 16)));
        let chunks = regions
            .flat_map(|region| store.known_chunks(region).into_iter().sorted_by_key(|pos| to.distance_squared(*pos)));
        let mut chunks = chunks.take(SEARCH_BUDGET).peekable();
        let void = chunks.peek().copied();
        let with_terrain = chunks.filter_map(|pos| Some((pos, self.is_finished(pos)?)));
        with_terrain.find_or_first(|(_, is_finished)| *is_finished).map(|(pos, _)| pos).or(void)
    }

    /// The nearest finished chunk is on an edge; this moves towards the middle of those around it.
    fn inland(&self, edge: ChunkPos) -> ChunkPos {
        let grid = ChunkPos::default().square(5).map(|step| edge.offset(2 * step.x, 2 * step.z));
        let finished = grid.filter(|pos| self.is_finished(*pos) == Some(true)).collect_vec();
        let spread = |pos: &&ChunkPos| finished.iter().map(|other| pos.distance_squared(*other)).sum::<i64>();
        finished.iter().min_by_key(spread).copied().unwrap_or(edge)
    }
}

struct View<'a> {
    world: World,
    registry: &'a Registry,
    place: BlockPos,
    has_roof: bool,
}

impl<'a> View<'a> {
    fn around(source: &SaveSource, registry: &'a Registry, place: BlockPos) -> Self {
        let load = |pos| Some((pos, source.load(pos, registry).ok()??));
        let chunks: Vec<_> = ChunkPos::of(place).square(SIGHT).collect_vec().into_par_iter().filter_map(load).collect();
        let any_finished = chunks.iter().any(|(_, chunk)| !chunk.is_unfinished);
        let mut world = World::default();
        for (pos, chunk) in chunks.into_iter().filter(|(_, chunk)| !(any_finished && chunk.is_unfinished)) {
            world.insert(pos, chunk);
        }
        Self { world, registry, place, has_roof: source.dimension().sky == Sky::Nether }
    }

    /// A world that is nearly all void holds a build, which is shown as a structure is.
    fn lone_build(&self) -> Option<Pose> {
        let is_void = |chunk: &Chunk| {
            chunk.sections().flat_map(|(_, section)| section.blocks.runs()).all(|(state, _)| !self.is_visible(state))
        };
        let voids = self.world.chunks().filter(|(_, chunk)| is_void(chunk)).count();
        if 4 * voids < 3 * self.world.chunks().len() {
            return None;
        }
        let sections = self
            .world
            .chunks()
            .flat_map(|(pos, chunk)| chunk.sections().map(move |(y, section)| (pos.section(y), &section.blocks)));
        frame(sections, |state| self.is_visible(state))
    }

    fn best(&self) -> Option<Pose> {
        let grid = |step| (-STROLL..=STROLL).step_by(step).cartesian_product((-STROLL..=STROLL).step_by(step));
        let floors = |step| grid(step).flat_map(|(x, z)| self.floors(self.place.x + x, self.place.z + z)).collect_vec();
        // A lone build in the void can slip through a coarse grid.
        let floors = Some(floors(8))
            .filter(|floors| !floors.is_empty())
            .or_else(|| Some(floors(1)).filter(|floors| !floors.is_empty()))?;
        let floors = floors.iter().step_by(floors.len().div_ceil(100)).collect_vec();
        let poses = floors.into_par_iter().flat_map_iter(|&(floor, is_firm)| {
            let feet = floor.as_dvec3() + DVec3::new(0.5, 1.0, 0.5);
            let standing = is_firm.then(|| self.judge(feet, 10.0, 1.0));
            let is_clear = (1..HOVER as i32 + 3)
                .all(|up| self.world.block(floor + IVec3::Y * up).is_some_and(|state| self.is_open(state)));
            standing.into_iter().chain(is_clear.then(|| self.judge(feet + DVec3::Y * HOVER, 22.0, 0.6)))
        });
        poses.max_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(pose, _)| pose)
    }

    /// The cells of a column that have room above them, and whether each is fit to stand on.
    fn floors(&self, x: i32, z: i32) -> Vec<(BlockPos, bool)> {
        let at = |y| BlockPos::new(x, y, z);
        let Some(chunk) = self.world.chunk(ChunkPos::of(at(0))) else { return Vec::new() };
        let Some(top) = chunk.highest(x, z, |state| self.stops_sight(state)) else { return Vec::new() };
        let has_room = |y: &i32| (1..=2).all(|up| self.is_open(chunk.block(at(y + up))));
        let is_floor = |y: &i32| self.stops_sight(chunk.block(at(*y))) && has_room(y);
        let under_roof =
            (chunk.height_range().start..top).filter(|_| self.has_roof && top >= 120).filter(is_floor).collect_vec();
        let heights = if self.has_roof && top >= 120 { under_roof } else { vec![top] };
        let is_firm = |state: &BlockState| state.shape.is_full() && state.block.behaviour != Behaviour::Leaves;
        heights.into_iter().filter(has_room).map(|y| (at(y), is_firm(&self.registry[chunk.block(at(y))]))).collect()
    }

    fn is_visible(&self, state: StateId) -> bool {
        is_visible(&self.registry[state])
    }

    fn stops_sight(&self, state: StateId) -> bool {
        !self.is_open(state) && self.is_visible(state)
    }

    /// Whether one can stand in it.
    fn is_open(&self, state: StateId) -> bool {
        state == StateId::AIR
            || (self.registry[state].shape.colliders.is_empty() && self.registry[state].fluid.is_none())
    }

    /// The best way to face from here, and its worth: much ground at a fair distance, of many kinds of block, under some sky.
    fn judge(&self, feet: DVec3, pitch: f64, preference: f64) -> (Pose, f64) {
        let pose = |heading: usize, pitch| {
            Pose::standing(feet, 0.0, 0.0).turned(360.0 * heading as f64 / HEADINGS as f64, pitch)
        };
        let fans: [_; HEADINGS] = std::array::from_fn(|heading| {
            [-14.0, -7.0, 0.0, 7.0, 16.0].map(|down| self.hit(pose(heading, pitch + down)))
        });
        // A cliff ahead has much ground at a fair distance too, but hides the sky.
        let hides_sky: [_; HEADINGS] =
            std::array::from_fn(|heading| !self.has_roof && self.hit(pose(heading, -12.0)).is_some());
        let worth = |heading: usize| {
            let hidden = (HEADINGS - 1..=HEADINGS + 1).filter(|turn| hides_sky[(heading + turn) % HEADINGS]).count();
            let hits = (HEADINGS - 2..=HEADINGS + 2).flat_map(|turn| fans[(heading + turn) % HEADINGS]).flatten();
            let kinds: FxHashSet<&str> = hits.clone().map(|(state, _)| self.registry[state].name()).collect();
            hits.map(|(_, distance)| distance.min(40.0) - 4.0).sum::<f64>()
                * (kinds.len() as f64).sqrt()
                * [1.0, 1.0, 0.7, 0.3][hidden]
        };
        let (heading, worth) = (0..HEADINGS)
            .map(|heading| (heading, worth(heading)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        (pose(heading, pitch), worth * preference)
    }

    /// What a line of sight meets, and how far away.
    fn hit(&self, pose: Pose) -> Option<(StateId, f64)> {
        let forward = pose.forward();
        let distances = std::iter::successors(Some(1.0), |distance| Some(distance * 1.03 + 0.8))
            .take_while(|distance| *distance < 100.0);
        let mut cells =
            distances.map_while(|distance| Some((self.world.block(cell_of(pose.eye + forward * distance))?, distance)));
        // Tall grass in one's face is no view either.
        cells.find(|&(state, distance)| self.stops_sight(state) || (distance < 3.0 && self.is_visible(state)))
    }
}
