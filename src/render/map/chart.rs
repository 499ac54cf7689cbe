//! A map for the screen, drawn from whatever tiles are at hand while the rest are on their way.

use std::sync::Arc;

use glam::{DVec2, IVec2, UVec2};
use itertools::Itertools;

use super::ink::{DAMAGE, Pen, Shading, Style};
use super::layer::Layer;
use super::sheet::{Grid, Sheet, Spot};
use super::values::ChunkValues;
use crate::block::Registry;
use crate::picture::{Picture, Rgb};
use crate::survey::Survey;
use crate::world::summary::{Tile, TileKey, TopView};

/// Where nothing exists, or nothing is known yet.
pub const BACKDROP: Rgb = Rgb::hex(0x10_12_18);

/// How many levels coarser a tile may be to stand in for one that is missing.
const STAND_IN_LEVELS: usize = 5;

/// The ground that a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The x and z of the picture's top left corner.
    pub corner: DVec2,
    /// How many blocks a pixel is wide and high.
    pub pixel: DVec2,
    pub size: UVec2,
}

impl Viewport {
    /// The block in the middle of a pixel.
    pub fn block_at(&self, pixel: IVec2) -> IVec2 {
        (self.corner + (pixel.as_dvec2() + 0.5) * self.pixel).floor().as_ivec2()
    }

    /// Cells of `scale` blocks that cover it, aligned so that they stay the same as it moves.
    pub fn grid(&self, scale: i32) -> Grid {
        let first = self.block_at(IVec2::ZERO).div_euclid(IVec2::splat(scale)) * scale;
        Grid::covering(first, self.block_at(self.size.as_ivec2().max(IVec2::ONE) - 1), scale)
    }
}

/// One line of a legend.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub color: Rgb,
    pub label: String,
    /// Of all that the map shows, from 0 to 1.
    pub share: f32,
}

/// What is known of each cell of a grid.
pub struct Chart {
    style: Style,
    /// It has a margin.
    sheet: Sheet<Spot>,
    /// False while tiles are on their way.
    pub is_complete: bool,
}

impl Chart {
    /// Takes what the survey has, and asks it for the rest, from the middle outwards.
    pub fn gather(survey: &Survey, grid: Grid, style: Style) -> Self {
        let mut sheet = Sheet::new(grid.with_margin());
        let middle = grid.sample(grid.size.as_ivec2() / 2);
        let keys = TileKey::covering(grid.level(), sheet.grid.origin, grid.last());
        let mut is_complete = true;
        for key in keys.sorted_by_key(|key| (key.origin() + key.span() / 2 - middle).as_i64vec2().length_squared()) {
            let tile = survey.tile_through(style.top_view, key, middle);
            is_complete &= survey.is_complete(style.top_view, key);
            match tile {
                Some(tile) => sheet.lay(&tile, key, |spot| spot),
                None => {
                    stand_ins(survey, style.top_view, key).for_each(|(tile, area)| sheet.lay(&tile, area, |spot| spot));
                }
            }
        }
        Self { style, sheet, is_complete }
    }

    pub fn add_values(&mut self, values: &ChunkValues) {
        let scale = self.sheet.grid.scale;
        self.sheet.values_mut().for_each(|spot| spot.value = values.at(spot.block, scale));
    }

    /// What stands for this block.
    pub fn spot(&self, block: IVec2) -> Option<Spot> {
        let cell = UVec2::try_from(self.sheet.grid.cell_of(block))
            .ok()
            .filter(|cell| cell.cmplt(self.sheet.grid.size).all())?;
        self.sheet.row(cell.y)[cell.x as usize]
    }

    /// `repaint` may give any place another colour than the palette's.
    pub fn picture(
        &self,
        viewport: &Viewport,
        registry: &Registry,
        mut repaint: impl FnMut(Spot) -> Option<Rgb>,
    ) -> Picture {
        let grid = self.sheet.grid;
        let (mut pen, shading) = (Pen::new(self.style, grid.scale, registry), Shading::new(self.style, grid.scale));
        let mut dot = |spot: Spot| pen.dot(spot).repainted(repaint(spot));
        let rows = (0..grid.size.y).map(|z| self.sheet.row(z).iter().map(|spot| spot.map(&mut dot)).collect_vec());
        let colors =
            rows.collect_vec().array_windows().map(|[north, row]| shading.row(north, row).collect_vec()).collect_vec();
        Picture::from_fn(viewport.size, |pixel| {
            let cell = grid.cell_of(viewport.block_at(pixel.as_ivec2())) - 1;
            colors.get(cell.y as usize).and_then(|row| *row.get(cell.x as usize)?).unwrap_or(BACKDROP)
        })
    }

    /// The materials on show, the commonest first, or else the overlay's classes.
    pub fn legend(&self, registry: &Registry) -> Vec<Share> {
        let spots = (1..self.sheet.grid.size.y).flat_map(|z| self.sheet.row(z)[1..].iter().flatten().copied());
        let (damaged, spots): (Vec<_>, Vec<_>) = spots.partition(Spot::is_damaged);
        let total = (spots.len() + damaged.len()) as f32;
        let share = |color, label, count: usize| Share { color, label, share: count as f32 / total };
        let mut legend = if self.style.layer == Layer::Terrain {
            self.materials(&spots, registry).map(|(color, label, count)| share(color, label, count)).collect_vec()
        } else {
            let counts = spots.iter().filter_map(|spot| self.style.layer.class(*spot, self.style.now)).counts();
            let classes =
                counts.into_iter().sorted_by_key(|(class, count)| (class.rank(), usize::MAX - count, class.label()));
            classes.map(|(class, count)| share(class.color(), class.label(), count)).collect()
        };
        if !damaged.is_empty() {
            legend.insert(0, share(DAMAGE[0], "damaged".to_owned(), damaged.len()));
        }
        legend
    }

    /// Each material, in the colour of its commonest block.
    fn materials(&self, spots: &[Spot], registry: &Registry) -> impl Iterator<Item = (Rgb, String, usize)> {
        let mut tops = rustc_hash::FxHashMap::default();
        for spot in spots {
            tops.entry(spot.column.top).or_insert((0, spot.column)).0 += 1;
        }
        let by_material =
            tops.into_values().into_group_map_by(|(_, column)| Arc::clone(&registry[column.top].material.name));
        let lines = by_material.into_iter().filter_map(|(name, tops)| {
            let (_, commonest) = *tops.iter().max_by_key(|(count, column)| (*count, registry[column.top].name()))?;
            Some((self.style.color(commonest, registry), name.to_string(), tops.iter().map(|top| top.0).sum::<usize>()))
        });
        lines.sorted_by(|a, b| b.2.cmp(&a.2).then_with(|| a.1.cmp(&b.1)))
    }
}

/// Tiles at hand that show the same ground another way, each with the part of it to use: in another palette, under
/// another ceiling or coarser, and then finer.
fn stand_ins(survey: &Survey, top_view: TopView, key: TileKey) -> impl Iterator<Item = (Arc<Tile>, TileKey)> {
    let mut top_views = survey.recent_top_views();
    let height = |top_view: &TopView| top_view.ceiling.unwrap_or(i32::MAX);
    top_views.sort_by_key(|other| (height(other).abs_diff(height(&top_view)), other.top_blocks != top_view.top_blocks));
    let peek = move |key| top_views.iter().find_map(|top_view| survey.peek(*top_view, key));
    let mut coarser = std::iter::successors(Some(key), |key| (key.level < TileKey::MAX_LEVEL).then(|| key.parent()))
        .take(STAND_IN_LEVELS);
    let whole = coarser.find_map(&peek).map(|tile| (tile, key));
    let finer =
        key.level.checked_sub(1).into_iter().flat_map(move |level| TileKey::covering(level, key.origin(), key.last()));
    whole.into_iter().chain(finer.filter_map(move |part| Some((peek(part)?, part))))
}
