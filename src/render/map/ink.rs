//! The colour of a column in each palette, and its shading by the columns beside it.

use glam::{IVec2, Vec3};
use jiff::Timestamp;

use super::layer::Layer;
use super::sheet::Spot;
use crate::block::{Registry, StateId, Tint};
use crate::picture::Rgb;
use crate::world::Biome;
use crate::world::summary::{Column, Cover, TopBlocks, TopView};

/// The game's three shades, over 255.
const DARK: u16 = 180;
const EVEN: u16 = 220;
const BRIGHT: u16 = 255;

/// The shade of rock that the ceiling cuts through.
const CUT: u16 = 84;

/// Greater rises are shaded alike.
const STEEPEST: i32 = 127;

/// A damaged chunk is chequered in these.
pub const DAMAGE: [Rgb; 2] = [Rgb::hex(0xff_00_ff), Rgb::hex(0x40_00_40)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Its `top_blocks` are the palette.
    pub top_view: TopView,
    pub layer: Layer,
    /// Whether to darken the rock that the ceiling cuts through, which leaves the caves standing out.
    pub dims_cut: bool,
    /// What the ages of chunks are counted back from, in seconds since 1970.
    pub now: u32,
}

/// A column's colour, before it is shaded by its neighbours.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    color: Rgb,
    y: i16,
    /// Water has its shade already, from its depth.
    is_shaded: bool,
}

impl Dot {
    pub fn repainted(self, color: Option<Rgb>) -> Self {
        Self { color: color.unwrap_or(self.color), ..self }
    }
}

impl Style {
    pub fn new(top_view: TopView) -> Self {
        Self { top_view, layer: Layer::Terrain, dims_cut: top_view.top_blocks == TopBlocks::Natural, now: 0 }
    }

    pub fn with_layer(top_view: TopView, layer: Layer) -> Self {
        // By the minute, so that a picture stays the same from frame to frame.
        let now = if layer == Layer::Saved { Timestamp::now().as_second() as u32 / 60 * 60 } else { 0 };
        Self { layer, now, ..Self::new(top_view) }
    }

    /// Whether the ceiling cuts through the top of this column.
    fn is_cut(&self, column: Column) -> bool {
        column.cover == Cover::Ground && self.top_view.ceiling == Some(column.y.into())
    }

    /// The palette's plain colour for the top of a column.
    pub(super) fn color(&self, column: Column, registry: &Registry) -> Rgb {
        match self.top_view.top_blocks {
            TopBlocks::Material => registry[column.top].colors.material.rgb,
            TopBlocks::Game => registry[column.top].colors.game.rgb,
            TopBlocks::Natural => Rgb::from_vec3(tinted(column.top, column, registry)),
        }
    }
}

/// Gives places their colours, and remembers those that it has mixed.
pub struct Pen<'a> {
    style: Style,
    /// The width of a cell of the map, in blocks.
    scale: i32,
    registry: &'a Registry,
    /// The last colour mixed for each of a few hashes. Most of a map is a handful of kinds of column.
    mixed: [(Look, Rgb); 256],
}

/// What the colour of a column follows from: its top, its biome and, for water, its floor and depth.
type Look = (StateId, Biome, StateId, u8);

impl<'a> Pen<'a> {
    pub fn new(style: Style, scale: i32, registry: &'a Registry) -> Self {
        Self { style, scale, registry, mixed: [Default::default(); _] }
    }

    #[inline]
    pub fn dot(&mut self, spot: Spot) -> Dot {
        let Spot { block, column, .. } = spot;
        if spot.is_damaged() {
            return Dot { color: DAMAGE[usize::from(self.is_odd(block))], y: column.y, is_shaded: true };
        }
        let is_water = column.cover == Cover::Water;
        let mut color = self.mix(column);
        if is_water && self.style.top_view.top_blocks != TopBlocks::Natural {
            color = shade(color, water_shade(column.depth, self.is_odd(block)));
        }
        if self.style.layer != Layer::Terrain {
            color = self.style.layer.over(color, spot, self.style.now);
        }
        if self.style.dims_cut && self.style.is_cut(column) {
            color = shade(color, CUT);
        }
        Dot { color, y: column.y, is_shaded: is_water }
    }

    #[inline]
    fn mix(&mut self, column: Column) -> Rgb {
        let (floor, depth) =
            if column.cover == Cover::Water { (column.under, column.depth) } else { (StateId::AIR, 0) };
        let look = (column.top, column.biome, floor, depth);
        let slot = &mut self.mixed[(column.top.index() + 97 * floor.index() + usize::from(depth)) % 256];
        if slot.0 != look {
            let is_natural = self.style.top_view.top_blocks == TopBlocks::Natural;
            *slot = (
                look,
                if is_natural { natural(column, self.registry) } else { self.style.color(column, self.registry) },
            );
        }
        slot.1
    }

    #[inline]
    fn is_odd(&self, block: IVec2) -> bool {
        let cell = if self.scale == 1 { block } else { block.div_euclid(IVec2::splat(self.scale)) };
        cell.element_sum() & 1 == 1
    }
}

/// Shades land by how it rises from its neighbours.
pub struct Shading {
    /// Whether the western neighbour counts too. The game looks only north.
    looks_west: bool,
    /// A shade for each channel, by the rise from `-STEEPEST` up.
    shades: [[u16; 3]; 2 * STEEPEST as usize + 1],
}

impl Shading {
    pub fn new(style: Style, scale: i32) -> Self {
        let looks_west = style.top_view.top_blocks == TopBlocks::Natural;
        // Slopes look gentler when sampled far apart, which this makes up for in part.
        let relief = 0.16 / (scale as f32).powf(0.72);
        let shades = std::array::from_fn(|index| match index as i32 - STEEPEST {
            rise if looks_west => sunlight(rise as f32 * relief),
            ..0 => [DARK; 3],
            0 => [EVEN; 3],
            _ => [BRIGHT; 3],
        });
        Self { looks_west, shades }
    }

    /// The finished colours of a row that starts with its margin, given the row to its north.
    pub fn row(&self, north: &[Option<Dot>], row: &[Option<Dot>]) -> impl Iterator<Item = Option<Rgb>> {
        row.array_windows().zip(&north[1..]).map(|([west, dot], north)| {
            let dot = (*dot)?;
            if dot.is_shaded {
                return Some(dot.color);
            }
            let rise = |from: &Option<Dot>| from.map_or(0, |from| i32::from(dot.y) - i32::from(from.y));
            let rise = rise(north) + if self.looks_west { rise(west) } else { 0 };
            Some(shade_each(dot.color, self.shades[(rise.clamp(-STEEPEST, STEEPEST) + STEEPEST) as usize]))
        })
    }
}

#[inline]
fn shade(color: Rgb, shade: u16) -> Rgb {
    shade_each(color, [shade; 3])
}

#[inline]
fn shade_each(color: Rgb, [r, g, b]: [u16; 3]) -> Rgb {
    let channel = |value: u8, shade: u16| (u32::from(value) * u32::from(shade) / 255).min(255) as u8;
    Rgb::new(channel(color.r, r), channel(color.g, g), channel(color.b, b))
}

/// Shallows are bright and deeps dark, with a chequer between. This is in floating point, as in the game, where an odd
/// column 7 deep comes to a hair over 0.9.
fn water_shade(depth: u8, is_odd: bool) -> u16 {
    match 0.1 * f64::from(depth) + 0.2 * f64::from(is_odd) {
        ..0.5 => BRIGHT,
        ..=0.9 => EVEN,
        _ => DARK,
    }
}

/// Lit from the north-west. `facing` is above 0 on a slope that faces the sun.
fn sunlight(facing: f32) -> [u16; 3] {
    let light = facing / (1.0 + facing.abs());
    let tone = if light > 0.0 { Vec3::new(0.42, 0.38, 0.28) } else { Vec3::new(0.68, 0.64, 0.48) };
    (255.0 * (0.96 + tone * light)).as_u16vec3().to_array()
}

fn tinted(state: StateId, column: Column, registry: &Registry) -> Vec3 {
    let state = &registry[state];
    let tint = match state.tint {
        Tint::None => Rgb::WHITE,
        Tint::Grass => column.biome.grass_tint(),
        Tint::Foliage => column.biome.foliage_tint(),
        Tint::Water => column.biome.water_tint(),
    };
    state.colors.natural.to_vec3() * tint.to_vec3()
}

/// Shallow water lets its floor show, and deep water darkens.
fn natural(column: Column, registry: &Registry) -> Rgb {
    let top = tinted(column.top, column, registry);
    if column.cover != Cover::Water {
        return Rgb::from_vec3(top);
    }
    let depth = f32::from(column.depth);
    let floor = tinted(column.under, column, registry) * Vec3::new(0.62, 0.95, 1.0);
    let deep = top * (0.5 + 0.55 * 16.0 / (16.0 + depth));
    Rgb::from_vec3(deep.lerp(floor, 0.62 / (1.0 + depth * depth / 9.0)))
}
