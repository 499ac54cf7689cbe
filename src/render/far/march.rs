//! One bearing of the panorama: a walk outwards that paints whatever rises above all that is nearer.

use std::ops::Range;

use glam::{BVec2, IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::Standpoint;
use super::relief::{Level, Relief};
use crate::geom::{ChunkPos, Direction};
use crate::picture::Rgb;
use crate::render::appearance::face_shade;
use crate::render::atmosphere::{LAMP_LIGHT, soften, water_mirror};
use crate::render::mesh::NO_GROUND;

/// What ambient occlusion leaves of a side and of a top, on average.
const SIDE_OCCLUSION: f32 = 0.86;
const TOP_OCCLUSION: f32 = 0.9;
/// Far off, the faces of single blocks no longer show a hill's shape, so its slopes are shaded as wholes. This is how
/// strongly, and over how many blocks past the meshes that sets in.
const HILL_SHADE: f32 = 0.42;
const HILL_SHADE_RAMP: f32 = 70.0;
/// A column that would add less than this share of a row is left for a later one to paint.
const LEAST_GAIN: f32 = 0.3;
/// Deeper than this, what shows through a cave's mouth at the end of the meshes is darkness.
const CRUST: f32 = 5.0;
const DARKNESS: Vec4 = Vec4::new(8.0, 8.0, 11.0, 255.0);

/// The cells that a ray on the ground passes through.
struct Walk {
    cell: IVec2,
    sign: IVec2,
    /// The distances at which it next crosses into another column and row, and between such crossings.
    next: Vec2,
    pace: Vec2,
}

impl Walk {
    /// Starts `from` blocks along the ray, on a grid of cells `step` wide.
    fn new(origin: Vec2, bearing: Vec2, from: f32, step: f32) -> Self {
        let (cell, sign) = (((origin + bearing * from) / step).floor(), bearing.signum());
        let ahead = (cell + sign.max(Vec2::ZERO)) * step;
        let (next, pace) = ((ahead - origin) / bearing, step / bearing.abs());
        Self { cell: cell.as_ivec2(), sign: sign.as_ivec2(), next, pace }
    }

    fn exit(&self) -> f32 {
        if self.next.x < self.next.y { self.next.x } else { self.next.y }
    }

    /// Says whether the step was along x.
    fn advance(&mut self) -> bool {
        let along_x = self.next.x < self.next.y;
        let mask = BVec2::new(along_x, !along_x);
        self.next += Vec2::select(mask, self.pace, Vec2::ZERO);
        self.cell += IVec2::select(mask, self.sign, IVec2::ZERO);
        along_x
    }
}

/// Fills a column from the bottom up. A row that several spans share gets their average, which smooths every edge.
struct Pen<'a> {
    column: &'a mut [u32],
    /// How far from the eye it began.
    start: f32,
    /// The steepest slope painted so far.
    slope: f32,
    /// In rows.
    height: f32,
    /// What the row at `height` has gathered.
    gathered: Vec4,
    /// The rows and colours of what has air under it, nearest first. Further ground shows below these, and never before.
    floating: Vec<(Range<f32>, Vec4)>,
    /// Rows that the last of those cover without a gap.
    covered: Range<f32>,
}

impl Pen<'_> {
    fn row(&self, slope: f32) -> f32 {
        let rows = self.column.len() as f32;
        ((slope / (1.0 + slope.abs()) + 1.0) * 0.5 * rows).min(rows - 0.01)
    }

    /// Notes something that floats between two slopes, as far as what is nearer leaves it in view.
    fn float(&mut self, slopes: Range<f32>, color: Vec4) {
        let (mut low, high) = (self.row(slopes.start).max(self.height), self.row(slopes.end));
        let covered = self.covered.clone();
        if high <= low || (low >= covered.start && high <= covered.end) {
            return;
        }
        let touches = low <= covered.end && high >= covered.start;
        self.covered = if touches { covered.start.min(low)..covered.end.max(high) } else { low..high };
        if covered.contains(&low) {
            // It reaches a row behind its neighbour, so that no light shows between them.
            low = low.max(covered.end - 1.0);
        }
        self.floating.push((low..high, color));
    }

    /// Paints up to `slope`, if that is higher.
    fn paint(&mut self, slope: f32, color: Vec4) {
        if slope <= self.slope {
            return;
        }
        let top = self.row(slope).max(self.height);
        let (first, last) = (self.height as u32, top as u32);
        if first < last {
            self.column[first as usize] = pack(self.gathered + color * ((first + 1) as f32 - self.height));
            self.column[first as usize + 1..last as usize].fill(pack(color));
            (self.gathered, self.height) = (Vec4::ZERO, last as f32);
        }
        self.gathered += color * (top - self.height);
        (self.slope, self.height) = (slope, top);
    }

    /// Returns how many rows are filled.
    fn finish(self) -> usize {
        self.column[self.height as usize] = pack(self.gathered);
        let ground = self.height as usize + 1;
        let filled = self.floating.iter().map(|(rows, _)| rows.end as usize + 1).fold(ground, usize::max);
        self.column[ground..filled].fill(0);
        for (rows, color) in self.floating.iter().rev() {
            let (first, whole) = (rows.start as usize, pack(*color));
            for (row, texel) in (first..).zip(&mut self.column[first..=rows.end as usize]) {
                let share = rows.end.min(row as f32 + 1.0) - rows.start.max(row as f32);
                *texel = if share >= 1.0 {
                    whole
                } else {
                    pack(Vec4::from(texel.to_le_bytes().map(f32::from)).lerp(*color, share))
                };
            }
        }
        filled
    }
}

fn pack(color: Vec4) -> u32 {
    // Adding 2^23 leaves the rounded number in the low bits.
    let bits = (color.min(Vec4::splat(255.0)) + 8_388_608.0).to_array().map(f32::to_bits);
    u32::from_le_bytes(bits.map(|bits| bits as u8))
}

/// The light on a face that is turned one way.
#[derive(Clone, Copy)]
struct Lighting {
    shadowed: Vec4,
    /// What the sun adds.
    direct: Vec4,
}

/// A ray's way across one column.
#[derive(Clone, Copy)]
struct Crossing {
    index: usize,
    /// The height of the column that it came from.
    before: i16,
    entry: f32,
    exit: f32,
    /// The side that it enters by.
    face: Direction,
}

pub struct March<'a> {
    relief: &'a Relief,
    standpoint: &'a Standpoint,
    /// By direction.
    lighting: [Lighting; 6],
    /// On a top with nothing to occlude it.
    open: Lighting,
    /// Along the ground, towards what lights the hills.
    hill_light: Vec2,
}

impl<'a> March<'a> {
    pub fn new(relief: &'a Relief, standpoint: &'a Standpoint) -> Self {
        let atmosphere = &standpoint.atmosphere;
        let light = |direction: Direction, occlusion: f32| {
            let (shade, exposure) =
                (soften(face_shade(direction) * occlusion, 1.0), atmosphere.exposure(direction.offset().x as f32));
            let [shadowed, lit] = [0.0, exposure].map(|exposure| atmosphere.daylight(exposure) * shade);
            Lighting { shadowed: shadowed.extend(1.0), direct: (lit - shadowed).extend(0.0) }
        };
        let lighting =
            Direction::ALL.map(|face| light(face, if face.is_horizontal() { SIDE_OCCLUSION } else { TOP_OCCLUSION }));
        let hill_light = Vec2::new(atmosphere.lean * 0.7 - 0.1, 0.7) * HILL_SHADE;
        Self { relief, standpoint, lighting, open: light(Direction::Up, 1.0), hill_light }
    }

    /// Returns how many rows of `column` it filled.
    pub fn draw(&self, bearing: Vec2, column: &mut [u32]) -> usize {
        let mut from = self.end_of_meshes(bearing);
        let mut pen = Pen {
            column,
            start: from,
            slope: -1e6,
            height: 0.0,
            gathered: Vec4::ZERO,
            floating: Vec::new(),
            covered: 0.0..0.0,
        };
        for level in &self.relief.levels {
            let to = level.reach.min(self.standpoint.distance);
            if from < to {
                self.cross(level, bearing, from..to, &mut pen);
                from = to;
            }
        }
        pen.finish()
    }

    fn end_of_meshes(&self, bearing: Vec2) -> f32 {
        let corner = (self.standpoint.eye.xz() / 16.0).floor();
        let mut walk = Walk::new((self.standpoint.eye.xz() - corner * 16.0).as_vec2(), bearing, 0.0, 16.0);
        walk.cell += corner.as_ivec2();
        let mut distance = 0.0;
        while self.standpoint.meshed.contains(&ChunkPos::new(walk.cell.x, walk.cell.y)) {
            distance = walk.exit();
            walk.advance();
        }
        distance + 0.02
    }

    fn cross(&self, level: &Level, bearing: Vec2, range: Range<f32>, pen: &mut Pen) {
        let (eye, side) = (self.standpoint.eye, level.side() as i32);
        let origin = (eye.xz() - level.origin().as_dvec2()).as_vec2();
        let mut walk = Walk::new(origin, bearing, range.start, level.step() as f32);
        let faces = [
            if bearing.y > 0.0 { Direction::North } else { Direction::South },
            if bearing.x > 0.0 { Direction::West } else { Direction::East },
        ];
        let (eye_y, summit) = (eye.y as f32, f32::from(level.summit) - eye.y as f32);
        let behind = Walk::new(origin, bearing, range.start - 0.04, level.step() as f32).cell;
        let behind = (behind.y * side + behind.x) as usize;
        let mut before = level.heights.get(behind).map_or(NO_GROUND, |height| height - self.gap(level, behind));
        let (mut entry, mut along_x) = (range.start, bearing.x.abs() > bearing.y.abs());
        let gain = LEAST_GAIN * 2.0 / pen.column.len() as f32;
        let mut hidden = pen.slope + gain;
        while entry < range.end && (summit > hidden * entry || summit > hidden * range.end) {
            let (index, exit) = ((walk.cell.y * side + walk.cell.x) as usize, walk.exit().max(entry));
            let Some(&height) = level.heights.get(index) else { return };
            let rise = f32::from(height) - eye_y;
            if (rise > hidden * entry || rise > hidden * exit) && height != NO_GROUND {
                self.paint(level, &Crossing { index, before, entry, exit, face: faces[usize::from(along_x)] }, pen);
                hidden = pen.slope + gain;
            }
            (entry, before, along_x) = (exit, height - self.gap(level, index), walk.advance());
        }
    }

    /// How far below a column's top its ground is drawn, where there is air between them.
    fn gap(&self, level: &Level, index: usize) -> i16 {
        if self.standpoint.has_gaps && level.step() <= 2 { level.spots[index].canopy.into() } else { 0 }
    }

    fn paint(&self, level: &Level, crossing: &Crossing, pen: &mut Pen) {
        let Crossing { index, before, entry, exit, face } = *crossing;
        let (spot, step, atmosphere) = (&level.spots[index], level.step() as f32, &self.standpoint.atmosphere);
        let (height, eye_y, nearness) = (f32::from(level.heights[index]), self.standpoint.eye.y as f32, entry.recip());
        let slope = |y: f32| (y - eye_y) * nearness;
        let clear = 1.0 - atmosphere.haze.at(entry);
        let gradient = if spot.is_water { Vec2::ZERO } else { level.gradient(index) };
        let sunward = -gradient.dot(self.hill_light) / (0.6 + gradient.abs().element_sum());
        let hill = 1.0 + sunward * ((entry - pen.start) / HILL_SHADE_RAMP).min(1.0);
        let shadow = level.shadows.heights.get(index).copied().unwrap_or(height);
        let sunlit =
            1.0 - atmosphere.lean.abs() * ((shadow - height) / step - atmosphere.shadow_slope * 0.5).clamp(0.0, 1.0);
        let lit = |color: Rgb, lighting: Lighting| {
            let mut light =
                (lighting.shadowed + lighting.direct * sunlit) * Vec4::new(hill, hill, hill.midpoint(1.0), 1.0);
            if spot.lamp > 0 {
                light += (LAMP_LIGHT * (f32::from(spot.lamp) / 15.0).powi(2) * (1.0 - light.y).max(0.0)).extend(0.0);
            }
            Vec3::from(color.to_array().map(f32::from)).extend(255.0) * light * clear
        };
        let top = if spot.is_water {
            lit(spot.top, self.open) * (1.0 - water_mirror((slope(height).powi(-2) + 1.0).sqrt().recip()))
        } else {
            lit(spot.top, if gradient == Vec2::ZERO { self.open } else { self.lighting[Direction::Up as usize] })
        };
        let gap = f32::from(self.gap(level, index));
        let (mut height, mut top, mut side) = (height, top, spot.side);
        if gap > 0.0 {
            let (bottom, beyond) = (height - f32::from(spot.thickness), |y: f32| (y - eye_y) / exit);
            let low = slope(bottom).min(beyond(bottom));
            pen.float(low..slope(height), lit(spot.side, self.lighting[face as usize]));
            pen.float(slope(height)..beyond(height), top);
            (height, top, side) = (height - gap, lit(spot.cliff, self.lighting[Direction::Up as usize]), spot.cliff);
        }
        let foot = f32::from(before).min(height);
        if before == NO_GROUND {
            pen.paint(slope(self.standpoint.floor), Vec4::ZERO);
        } else {
            if pen.height == 0.0 {
                // Seen from high up, the crust is foreshortened, and must still be thicker than a pixel.
                let crust = f32::from(spot.canopy) + CRUST + (eye_y - foot).max(0.0).powi(2) * nearness * 0.2;
                pen.paint(slope(foot - crust), DARKNESS);
            }
            if foot < height || height >= eye_y {
                pen.paint(slope(foot), top);
            }
        }
        if foot < height {
            // On a coarse level, a step as high as it is wide stands for a stair of single blocks.
            let upper = if spot.canopy > 0 { f32::from(spot.canopy) * 0.6 } else { step * 2.0 - 1.0 };
            if slope(height - upper) > pen.slope {
                pen.paint(slope(height - upper), lit(spot.cliff, self.lighting[face as usize]));
            }
            pen.paint(slope(height), lit(side, self.lighting[face as usize]));
        }
        if height < eye_y {
            pen.paint((height - eye_y) / exit, top);
        }
    }
}
