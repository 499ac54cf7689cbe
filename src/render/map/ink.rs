//! The colour of a column in each palette, and its shading by the columns beside it.

use glam::{IVec2, Vec3};
use jiff::Timestamp;

use super::layer::Layer;
use super::sheet::Spot;
use crate::block::{Registry, StateId, Tint};
use crate::picture::Rgb;
use crate::world::summary::{Column, Cover, Lens, Sight};

/// The game's three shades, over 255.
const DARK: u16 = 180;
const EVEN: u16 = 220;
const BRIGHT: u16 = 255;

/// A damaged chunk is chequered in these.
pub const DAMAGE: [Rgb; 2] = [Rgb::hex(0xff_00_ff), Rgb::hex(0x40_00_40)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// Its sight is the palette.
    pub lens: Lens,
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
    pub fn new(lens: Lens) -> Self {
        Self { lens, layer: Layer::Terrain, dims_cut: lens.sight == Sight::Natural, now: 0 }
    }

    pub fn with_layer(lens: Lens, layer: Layer) -> Self {
        // By the minute, so that a picture stays the same from frame to frame.
        let now = if layer == Layer::Saved { Timestamp::now().as_second() as u32 / 60 * 60 } else { 0 };
        Self { layer, now, ..Self::new(lens) }
    }

    /// Whether the ceiling cuts through the top of this column.
    fn is_cut(&self, column: Column) -> bool {
        column.cover == Cover::Ground && self.lens.ceiling == Some(column.y.into())
    }

    /// `scale` is the width of a cell of the map, in blocks.
    pub(super) fn dot(&self, spot: Spot, scale: i32, registry: &Registry) -> Dot {
        let Spot { block, column, .. } = spot;
        let is_odd = || block.div_euclid(IVec2::splat(scale)).element_sum() & 1 == 1;
        if spot.is_damaged() {
            return Dot { color: DAMAGE[usize::from(is_odd())], y: column.y, is_shaded: true };
        }
        let is_water = column.cover == Cover::Water;
        let color = match self.lens.sight {
            Sight::Natural => natural(column, registry),
            _ if is_water => shade(self.color(column.top, column, registry), water_shade(column.depth, is_odd())),
            _ => self.color(column.top, column, registry),
        };
        let color = self.layer.over(color, spot, self.now);
        let color = if self.dims_cut && self.is_cut(column) { shade(color, 84) } else { color };
        Dot { color, y: column.y, is_shaded: is_water }
    }

    /// The palette's plain colour for a state in this column.
    pub(super) fn color(&self, state: StateId, column: Column, registry: &Registry) -> Rgb {
        match self.lens.sight {
            Sight::Material => registry[state].colors.material.rgb,
            Sight::Game => registry[state].colors.game.rgb,
            Sight::Natural => Rgb::from_vec3(tinted(state, column, registry)),
        }
    }

    /// The finished colours of a row that starts with its margin, given the row to its north.
    pub(super) fn shade_row(
        &self,
        north: &[Option<Dot>],
        row: &[Option<Dot>],
        scale: i32,
    ) -> impl Iterator<Item = Option<Rgb>> {
        let is_natural = self.lens.sight == Sight::Natural;
        // Slopes look gentler when sampled far apart, which this makes up for in part.
        let relief = 0.16 / (scale as f32).powf(0.72);
        row.array_windows().zip(&north[1..]).map(move |([west, dot], north)| {
            let dot = (*dot)?;
            let rise = |from: &Option<Dot>| from.map_or(0, |from| i32::from(dot.y) - i32::from(from.y));
            Some(match rise(north).signum() {
                _ if dot.is_shaded => dot.color,
                _ if is_natural => sunlit(dot.color, (rise(north) + rise(west)) as f32 * relief),
                1 => shade(dot.color, BRIGHT),
                0 => shade(dot.color, EVEN),
                _ => shade(dot.color, DARK),
            })
        })
    }
}

fn shade(color: Rgb, shade: u16) -> Rgb {
    let [r, g, b] = color.to_array().map(|channel| (u16::from(channel) * shade / 255) as u8);
    Rgb::new(r, g, b)
}

/// The game's rule, in tenths: shallows are bright and deeps dark, with a chequer between.
fn water_shade(depth: u8, is_odd: bool) -> u16 {
    match u16::from(depth) + 2 * u16::from(is_odd) {
        ..5 => BRIGHT,
        5..=9 => EVEN,
        _ => DARK,
    }
}

/// Lit from the north-west. `facing` is above 0 on a slope that faces the sun.
fn sunlit(color: Rgb, facing: f32) -> Rgb {
    let light = facing / (1.0 + facing.abs());
    let tone = if light > 0.0 { Vec3::new(0.42, 0.38, 0.28) } else { Vec3::new(0.68, 0.64, 0.48) };
    Rgb::from_vec3(color.to_vec3() * (0.96 + tone * light))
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
