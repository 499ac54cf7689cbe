//! The height fields round the eye: one for each level of detail, each reaching twice as far as the one before.

use std::sync::Arc;

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::Request;
use crate::block::{Registry, StateId, Tint};
use crate::picture::Rgb;
use crate::render::atlas::FRINGE;
use crate::render::atmosphere::{DEEP_WATER, SHALLOW_WATER, WATER_DEPTH, water_body};
use crate::render::mesh::{NO_GROUND, sky_brightness, tint_of};
use crate::render::paint::grey;
use crate::render::shadows::Shadows;
use crate::world::summary::{Column, Cover, TILE_SIDE, Tile, TileKey};

const TILE: usize = TILE_SIDE as usize;
/// The summaries do not say how far down a tree's leaves reach. Half-way is taken, up to this many blocks.
const DEEPEST_CROWN: u8 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coloring {
    #[default]
    Natural,
    MapColors,
    Grey,
}

/// How a column looks in white light.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub top: Rgb,
    /// The upper part of its sides.
    pub side: Rgb,
    pub cliff: Rgb,
    pub is_water: bool,
    /// How far the top of a canopy or a bridge stands above the ground, or 0.
    pub canopy: u8,
    /// How much of that is leaves or deck, and not air.
    pub thickness: u8,
    pub lamp: u8,
}

#[derive(Default)]
pub struct Relief {
    /// Finest first.
    pub levels: Vec<Level>,
    pub is_complete: bool,
    style: Option<(Arc<Registry>, Coloring)>,
    /// The lean and the slope that the shadows were cast with.
    light: (f32, f32),
    /// The eye, the focal length, the distance and the survey's revision that the levels were laid for.
    laid_for: Option<(DVec2, f32, f32, u64)>,
}

/// A square of whole tiles.
pub struct Level {
    /// The north-west tile.
    first: TileKey,
    /// In tiles.
    width: usize,
    /// What each tile was filled from: its own, or a coarser one while that is on its way.
    sources: Vec<Option<Arc<Tile>>>,
    /// Whether `summit` and `shadows` are behind `heights`.
    is_stale: bool,
    /// How far from the eye it is used, in blocks.
    pub reach: f32,
    /// Of the columns' upper faces, row by row.
    pub heights: Vec<i16>,
    pub spots: Vec<Spot>,
    /// The greatest of `heights`.
    pub summit: i16,
    pub shadows: Shadows,
}

impl Relief {
    /// Says whether anything changed.
    pub fn update(&mut self, request: &Request) -> bool {
        let (registry, coloring) = (request.scene.registry, request.coloring);
        if !self.style.as_ref().is_some_and(|style| Arc::ptr_eq(&style.0, registry) && style.1 == coloring) {
            *self = Self { style: Some((Arc::clone(registry), coloring)), ..Self::default() };
        }
        let wish = (request.view.eye.xz(), request.focal, request.distance, request.survey.revision());
        if self.laid_for.replace(wish) != Some(wish) || !self.is_complete {
            self.recentre(request);
            self.fill(request);
        }
        self.cast_shadows(request)
    }

    fn fill(&mut self, request: &Request) {
        let wanted = self.fetch(request);
        self.is_complete = wanted.iter().all(|(_, tile)| tile.is_some()) && (request.wait || request.survey.is_idle());
        let found = |key: TileKey| wanted.iter().find(|(other, _)| *other == key)?.1.as_ref();
        for (key, tile) in &wanted {
            let mut lineage = std::iter::successors(Some(*key), |key| Some(key.parent())).take(self.levels.len());
            if let Some(source) = tile.as_ref().or_else(|| lineage.find_map(found)) {
                self.levels[usize::from(key.level)].fill(*key, source, request);
            }
        }
    }

    /// Lays the levels round the eye.
    fn recentre(&mut self, request: &Request) {
        // A column is used from where it is about 1.4 pixels wide to where it is half that.
        let width = ((request.focal * 1.45 / 32.0).round() as usize).clamp(2, 10) + 1;
        let radius = (width as i32 - 1) * TILE_SIDE / 2;
        let eye = request.view.eye.xz().floor().as_ivec2();
        let count = (request.distance / radius as f32).log2().ceil().max(0.0) as usize + 1;
        self.levels.truncate(count);
        for index in 0..count {
            let first = TileKey::containing(index as u8, eye - (radius << index));
            // One block short, for an eye that is rounded.
            let level = || Level::new(first, width, ((radius << index) - 1) as f32);
            match self.levels.get_mut(index) {
                Some(old) if (old.first, old.width) == (first, width) => {}
                Some(old) => *old = level().inherit(old),
                None => self.levels.push(level()),
            }
        }
    }

    /// Every tile in reach, if the survey has it: the coarsest level first, and nearest first within each.
    fn fetch(&self, request: &Request) -> Vec<(TileKey, Option<Arc<Tile>>)> {
        let eye = request.view.eye.xz();
        let distance =
            |key: &TileKey| eye.clamp(key.origin().as_dvec2(), (key.origin() + key.span()).as_dvec2()).distance(eye);
        let mut keys = Vec::new();
        for level in self.levels.iter().rev() {
            let start = keys.len();
            keys.extend(level.keys().filter(|key| distance(key) < f64::from(level.reach.min(request.distance))));
            keys[start..].sort_by_cached_key(|key| distance(key).to_bits());
        }
        if request.wait {
            return keys.into_par_iter().map(|key| (key, Some(request.survey.tile_now(key)))).collect();
        }
        keys.into_iter().map(|key| (key, request.survey.tile(key))).collect()
    }

    /// Says whether any level needed it.
    fn cast_shadows(&mut self, request: &Request) -> bool {
        let light = (request.atmosphere.lean, request.atmosphere.shadow_slope);
        let mut is_changed = std::mem::replace(&mut self.light, light) != light;
        let mut beyond = None;
        for level in self.levels.iter_mut().rev() {
            if std::mem::take(&mut level.is_stale) {
                level.summit = level.heights.iter().copied().fold(NO_GROUND, i16::max);
                is_changed = true;
            }
            if is_changed {
                level.shadows.cast(&level.heights, request.atmosphere, beyond.as_slice());
            }
            beyond = Some(&level.shadows);
        }
        is_changed
    }
}

impl Level {
    fn new(first: TileKey, width: usize, reach: f32) -> Self {
        let side = width * TILE;
        Self {
            first,
            width,
            sources: vec![None; width * width],
            is_stale: true,
            reach,
            heights: vec![NO_GROUND; side * side],
            spots: vec![Spot::default(); side * side],
            summit: NO_GROUND,
            shadows: Shadows::new(first.origin(), first.step(), side),
        }
    }

    /// In columns.
    pub fn side(&self) -> usize {
        self.width * TILE
    }

    /// How steeply the ground rises to the east and to the south at a column, over the columns on either side.
    pub fn gradient(&self, index: usize) -> Vec2 {
        let height = |index: usize| self.heights.get(index).copied().filter(|height| *height != NO_GROUND);
        let rise = |stride: usize| Some(f32::from(height(index + stride)? - height(index.wrapping_sub(stride))?));
        Vec2::new(rise(2).unwrap_or(0.0), rise(2 * self.side()).unwrap_or(0.0)) / (4 * self.step()) as f32
    }

    pub fn origin(&self) -> IVec2 {
        self.first.origin()
    }

    pub fn step(&self) -> i32 {
        self.first.step()
    }

    fn keys(&self) -> impl Iterator<Item = TileKey> + use<> {
        let (first, width) = (self.first, self.width as i32);
        (0..width * width).map(move |index| TileKey { x: first.x + index % width, z: first.z + index / width, ..first })
    }

    /// The index of a tile's source, and of its first column.
    fn place(&self, key: TileKey) -> Option<(usize, usize)> {
        let [x, z] = [key.x - self.first.x, key.z - self.first.z].map(|at| at as usize);
        (x < self.width && z < self.width).then(|| (z * self.width + x, (z * self.side() + x) * TILE))
    }

    /// Takes over the tiles that it shares with `old`.
    fn inherit(mut self, old: &mut Self) -> Self {
        for key in self.keys() {
            let (Some((to_source, to)), Some((from_source, from))) = (self.place(key), old.place(key)) else {
                continue;
            };
            self.sources[to_source] = old.sources[from_source].take();
            for row in 0..TILE {
                let (to, from) = (to + row * self.side(), from + row * old.side());
                self.heights[to..to + TILE].copy_from_slice(&old.heights[from..from + TILE]);
                self.spots[to..to + TILE].copy_from_slice(&old.spots[from..from + TILE]);
            }
        }
        self
    }

    fn fill(&mut self, key: TileKey, source: &Arc<Tile>, request: &Request) {
        let Some((slot, start)) = self.place(key) else { return };
        let is_as_good = |old: &Arc<Tile>| Arc::ptr_eq(old, source) || old.key().level < source.key().level;
        if self.sources[slot].as_ref().is_some_and(is_as_good) {
            return;
        }
        let registry = request.scene.registry;
        // A tile has only a few kinds of column, whatever their heights.
        let mut known = [(Column::default(), Spot::default(), 0); 64];
        for (z, x) in itertools::iproduct!(0..TILE, 0..TILE) {
            let column = source.column_at(key.sample(IVec2::new(x as i32, z as i32)));
            let kind = Column { y: 0, ..column };
            let known = &mut known[(kind.top.index() * 7 + kind.under.index() + usize::from(kind.depth) * 3) % 64];
            if known.0 != kind {
                *known = (kind, spot(kind, registry, request.coloring), rise(kind, registry));
            }
            let index = start + z * self.side() + x;
            self.heights[index] = if column.exists() { column.y + known.2 } else { NO_GROUND };
            self.spots[index] = known.1;
        }
        (self.sources[slot], self.is_stale) = (Some(Arc::clone(source)), true);
    }
}

/// A carpet or a layer of snow adds nothing to the ground that it lies on.
fn rise(column: Column, registry: &Registry) -> i16 {
    let outline = &registry[column.top].shape.outline;
    i16::from(outline.is_empty() || outline.iter().any(|part| part.max.y > 0.4))
}

fn spot(column: Column, registry: &Registry, coloring: Coloring) -> Spot {
    let top = |state: StateId| {
        registry[state].colors.natural.to_vec3() * tint_of(registry[state].tint, column.biome).to_vec3()
    };
    let side = |state: StateId| registry[state].colors.side.to_vec3();
    let mapped = |state: StateId| registry[state].colors.material.rgb.to_vec3();
    let emission = registry[column.top].emission;
    let is_water = column.cover == Cover::Water && emission == 0;
    let colors = match (coloring, column.cover) {
        (Coloring::MapColors, Cover::Ground) => [mapped(column.top), mapped(column.top), mapped(column.under)],
        (Coloring::MapColors, _) => [mapped(column.top); 3],
        _ if is_water => {
            let floor_light = sky_brightness(15_u8.saturating_sub(column.depth.saturating_mul(3))) * 0.8 + 0.2;
            let body = water_body(f32::from(column.depth).min(WATER_DEPTH));
            [(top(column.under) * floor_light).lerp(top(column.top) * SHALLOW_WATER.lerp(DEEP_WATER, body), body); 3]
        }
        (_, Cover::Ground) if column.depth > 0 => [top(column.top), side(column.top), top(column.under) * 0.7],
        // Between the trunks one sees shaded ground.
        (_, Cover::Canopy) => [top(column.top), top(column.top), top(column.under) * 0.7],
        _ if registry[column.top].tint == Tint::Grass => [
            top(column.top),
            side(column.top).lerp(top(column.top), FRINGE[0]),
            side(column.under).lerp(top(column.top), FRINGE[1]),
        ],
        _ => [top(column.top), side(column.top), side(column.under)],
    };
    let toned = |color: Vec3| if coloring == Coloring::Grey { Vec3::splat(grey(color.element_sum())) } else { color };
    let [top, side, cliff] = colors.map(|color| Rgb::from_vec3(toned(color)));
    Spot {
        top,
        side,
        cliff,
        is_water: is_water && coloring == Coloring::Natural,
        canopy: if column.cover == Cover::Water { 0 } else { column.depth },
        thickness: if column.cover == Cover::Canopy { (column.depth / 2 + 1).min(DEEPEST_CROWN) } else { 1 },
        lamp: column.light.max(emission),
    }
}
