//! A whole map as rows of pixels. It is made a band at a time, so memory follows its width and not its area.

use std::io::{self, Write};
use std::ops::Range;

use glam::{IVec2, UVec2};
use itertools::Itertools;
use rayon::prelude::*;

use super::ink::{Dot, Pen, Shading, Style};
use super::sheet::{Grid, Sheet, Spot};
use super::values::ChunkValues;
use crate::survey::Survey;
use crate::world::summary::TileKey;

/// Few programs open a picture with a longer side than this, or with more pixels than 1,024 whole regions have.
const MAX_SIDE: u32 = 1 << 15;
const MAX_PIXELS: u64 = 1 << 28;

/// At least this many areas are made at once, to keep the cores busy on a narrow map.
const AREAS_AT_ONCE: usize = 16;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}; `--scale {fitting_scale}` would fit, or choose a smaller `--area`", self.without_advice())]
pub struct TooLarge {
    size: UVec2,
    fitting_scale: i32,
}

impl TooLarge {
    pub fn without_advice(&self) -> String {
        let UVec2 { x, y } = self.size;
        format!("the picture would be {x}x{y} pixels, and the limit is {MAX_SIDE} a side and {MAX_PIXELS} in all")
    }
}

pub struct Export<'a> {
    survey: &'a Survey,
    grid: Grid,
    style: Style,
    /// For an overlay that needs them.
    pub values: Option<ChunkValues>,
}

impl<'a> Export<'a> {
    /// The blocks from `min` to `max`, both included, at `scale` blocks to a pixel.
    pub fn new(survey: &'a Survey, min: IVec2, max: IVec2, scale: i32, style: Style) -> Result<Self, TooLarge> {
        let fits = |scale: &i32| {
            let size = Grid::covering(min, max, *scale).size;
            size.max_element() <= MAX_SIDE && size.as_u64vec2().element_product() <= MAX_PIXELS
        };
        let grid = Grid::covering(min, max, scale);
        match (scale..i32::MAX).find(fits) {
            Some(fitting_scale) if fitting_scale > scale => Err(TooLarge { size: grid.size, fitting_scale }),
            _ => Ok(Self { survey, grid, style, values: None }),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.grid.size
    }

    /// How many times [`rows`](Self::rows) will report progress.
    pub fn steps(&self) -> u64 {
        let (first, last) = self.corners();
        (last - first + 1).as_u64vec2().element_product()
    }

    pub fn write_png(&self, out: impl Write, progress: impl Fn() + Sync) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.grid.size.x, self.grid.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        self.rows(progress, |row| stream.write_all(row.as_flattened()))?;
        stream.finish()?;
        Ok(writer.finish()?)
    }

    /// Gives `take` each row from the north, as RGBA that is clear where nothing exists.
    pub fn rows<E>(
        &self,
        progress: impl Fn() + Sync,
        mut take: impl FnMut(&[[u8; 4]]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (first, last) = self.corners();
        let level = self.area_level();
        let across = (last.x - first.x + 1) as usize;
        let mut rows = Rows::new(self);
        for bands in &(first.y..=last.y).chunks(AREAS_AT_ONCE.div_ceil(across)) {
            let areas = bands.cartesian_product(first.x..=last.x).map(|(z, x)| TileKey { level, x, z }).collect_vec();
            let sheets: Vec<_> = areas.par_iter().map(|area| self.sheets(*area)).inspect(|_| progress()).collect();
            for (areas, sheets) in areas.chunks(across).zip(sheets.chunks(across)) {
                rows.band(areas[0], &sheets.iter().flatten().collect_vec(), &mut take)?;
            }
        }
        Ok(())
    }

    fn area_level(&self) -> u8 {
        self.survey.batch_level(self.grid.level())
    }

    /// The first and last of the areas that are made in one go.
    fn corners(&self) -> (IVec2, IVec2) {
        let area = |block| TileKey::containing(self.area_level(), block);
        let (first, last) = (area(self.grid.with_margin().sample(IVec2::ZERO)), area(self.grid.last()));
        (IVec2::new(first.x, first.z), IVec2::new(last.x, last.z))
    }

    /// A sheet for each tile of the area that holds anything.
    fn sheets(&self, area: TileKey) -> Vec<Sheet<Dot>> {
        let tiles = self.survey.tiles_now(self.style.top_view, self.grid.level(), area);
        let mut pen = Pen::new(self.style, self.grid.scale, self.survey.registry());
        let sheets = tiles.iter().filter(|tile| !tile.is_blank()).map(|tile| {
            let mut sheet = Sheet::new(self.grid.with_margin().part_in(tile.key()));
            match &self.values {
                Some(values) => sheet.lay(tile, tile.key(), |spot| {
                    pen.dot(Spot { value: values.at(spot.block, self.grid.scale), ..spot })
                }),
                None => sheet.lay(tile, tile.key(), |spot| pen.dot(spot)),
            }
            sheet
        });
        sheets.collect()
    }
}

/// Puts rows together from sheets, and shades each by the one before.
struct Rows {
    shading: Shading,
    /// It has a margin, as the two rows of dots do.
    grid: Grid,
    north: Row,
    row: Row,
    pixels: Vec<[u8; 4]>,
}

#[derive(Clone)]
struct Row {
    dots: Vec<Option<Dot>>,
    /// The stretches that may hold dots. Only they are touched, since most of a large world is empty.
    spans: Vec<Range<usize>>,
}

impl Rows {
    fn new(export: &Export) -> Self {
        let grid = export.grid.with_margin();
        let row = Row { dots: vec![None; grid.size.x as usize], spans: Vec::new() };
        let pixels = vec![[0; 4]; export.grid.size.x as usize];
        Self { shading: Shading::new(export.style, grid.scale), grid, north: row.clone(), row, pixels }
    }

    /// The rows that cross `area`, from all the sheets that lie level with it.
    fn band<E>(
        &mut self,
        area: TileKey,
        sheets: &[&Sheet<Dot>],
        mut take: impl FnMut(&[[u8; 4]]) -> Result<(), E>,
    ) -> Result<(), E> {
        let placed = sheets.iter().map(|sheet| (self.grid.cell_of(sheet.grid.origin).as_uvec2(), sheet)).collect_vec();
        let (first, end) = self.grid.cells_in(area);
        for z in first.y as u32..end.y as u32 {
            let crossed = placed.iter().filter(|(at, sheet)| (at.y..at.y + sheet.grid.size.y).contains(&z));
            let pieces = crossed.map(|(at, sheet)| (at.x as usize, sheet.row(z - at.y))).collect_vec();
            self.advance(&pieces);
            if z > 0 {
                take(&self.pixels)?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, pieces: &[(usize, &[Option<Dot>])]) {
        let Self { north, row, pixels, .. } = self;
        std::mem::swap(north, row);
        row.spans.drain(..).for_each(|span| row.dots[span].fill(None));
        for (x, dots) in pieces.iter().filter(|(_, dots)| !dots.is_empty()) {
            row.spans.push(*x..x + dots.len());
            row.dots[*x..][..dots.len()].copy_from_slice(dots);
        }
        pixels.fill([0; 4]);
        for span in row.spans.iter().map(|span| span.start.saturating_sub(1)..span.end) {
            let colors = self.shading.row(&north.dots[span.clone()], &row.dots[span.clone()]);
            for (pixel, color) in pixels[span.start..].iter_mut().zip(colors) {
                *pixel = color.map_or([0; 4], |color| [color.r, color.g, color.b, u8::MAX]);
            }
        }
    }
}
