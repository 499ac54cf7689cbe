//! The pen that models draw with. Lengths are in sixteenths of a cell.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Affine3A, DVec3, Vec2, Vec3};

use super::{Flags, Geometry, Paint, Surface};
use crate::geom::{Aabb, Direction};

/// West, bottom and north, then east, top and south.
pub type Bounds = [i8; 6];

pub const FULL: Bounds = [0, 0, 0, 16, 16, 16];
/// How far a sheet floats off a wall or floor, so that the two never fight over a pixel.
pub const LIFT: f32 = 0.5;
pub const WHOLE_TEXTURE: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

/// A box of side `width` round the cell's upright axis.
pub const fn post(width: i8, bottom: i8, top: i8) -> Bounds {
    [8 - width / 2, bottom, 8 - width / 2, 8 + width / 2, top, 8 + width / 2]
}

/// A box with the cell's whole plan.
pub const fn layer(bottom: i8, top: i8) -> Bounds {
    post(16, bottom, top)
}

pub fn about(pivot: Vec3, turn: Affine3A) -> Affine3A {
    Affine3A::from_translation(pivot) * turn * Affine3A::from_translation(-pivot)
}

/// Clockwise from above, as the game's yaw is.
pub fn spin(degrees: f32) -> Affine3A {
    about(Vec3::splat(8.0), Affine3A::from_rotation_y(-degrees.to_radians()))
}

/// Leans the top towards the south, about a line from west to east through `y` and `z`.
pub fn lean(degrees: f32, y: f32, z: f32) -> Affine3A {
    about(Vec3::new(8.0, y, z), Affine3A::from_rotation_x(degrees.to_radians()))
}

pub fn shift(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

/// Turns the front, which is drawn to the south, to `side`.
pub fn facing(side: Direction) -> Affine3A {
    match side {
        Direction::South => Affine3A::IDENTITY,
        Direction::West => spin(90.0),
        Direction::North => spin(180.0),
        Direction::East => spin(270.0),
        Direction::Up => about(Vec3::splat(8.0), Affine3A::from_rotation_x(-FRAC_PI_2)),
        Direction::Down => about(Vec3::splat(8.0), Affine3A::from_rotation_x(FRAC_PI_2)),
    }
}

/// Turns the top to `side`.
pub fn pointing(side: Direction) -> Affine3A {
    match side {
        Direction::Up => Affine3A::IDENTITY,
        Direction::Down => about(Vec3::splat(8.0), Affine3A::from_rotation_z(PI)),
        _ => facing(side) * facing(Direction::Down),
    }
}

fn ends(bounds: Bounds) -> (Vec3, Vec3) {
    let bounds = bounds.map(f32::from);
    (Vec3::from_slice(&bounds[..3]), Vec3::from_slice(&bounds[3..]))
}

/// A box's face from its top left, counter-clockwise from outside.
pub fn corners(side: Direction, (min, max): (Vec3, Vec3)) -> [Vec3; 4] {
    let picks: [[u8; 3]; 4] = match side {
        Direction::East => [[1, 1, 1], [1, 0, 1], [1, 0, 0], [1, 1, 0]],
        Direction::West => [[0, 1, 0], [0, 0, 0], [0, 0, 1], [0, 1, 1]],
        Direction::Up => [[0, 1, 0], [0, 1, 1], [1, 1, 1], [1, 1, 0]],
        Direction::Down => [[0, 0, 1], [0, 0, 0], [1, 0, 0], [1, 0, 1]],
        Direction::South => [[0, 1, 1], [0, 0, 1], [1, 0, 1], [1, 1, 1]],
        Direction::North => [[1, 1, 0], [1, 0, 0], [0, 0, 0], [0, 1, 0]],
    };
    picks.map(|pick| min + (max - min) * Vec3::from_array(pick.map(f32::from)))
}

/// Where a point of the cell falls on a texture that covers the whole of that side.
pub fn project(side: Direction, point: Vec3) -> Vec2 {
    let Vec3 { x, y, z } = point;
    let (u, v) = match side {
        Direction::East => (1.0 - z, 1.0 - y),
        Direction::West => (z, 1.0 - y),
        Direction::Up => (x, z),
        Direction::Down => (x, 1.0 - z),
        Direction::South => (x, 1.0 - y),
        Direction::North => (1.0 - x, 1.0 - y),
    };
    Vec2::new(u, v).clamp(Vec2::ZERO, Vec2::ONE)
}

pub struct Builder {
    geometry: Geometry,
    transform: Affine3A,
    is_aimed_at: bool,
}

impl Builder {
    pub fn new(flags: Flags) -> Self {
        Self { geometry: Geometry { flags, ..Geometry::default() }, transform: Affine3A::IDENTITY, is_aimed_at: true }
    }

    pub fn set_flags(&mut self, flags: Flags) {
        self.geometry.flags = flags;
    }

    /// Moves whatever is drawn from now on.
    pub fn turn(&mut self, by: Affine3A) {
        self.transform *= by;
    }

    /// Moves only what `draw` draws.
    pub fn turned(&mut self, by: Affine3A, draw: impl FnOnce(&mut Self)) {
        let before = self.transform;
        self.turn(by);
        draw(self);
        self.transform = before;
    }

    /// A box in the block's textures that bodies run into.
    pub fn solid(&mut self, bounds: Bounds) {
        self.draw(bounds);
        self.collide(bounds);
    }

    /// A box in the block's textures.
    pub fn draw(&mut self, bounds: Bounds) {
        self.stretch(bounds, bounds, Paint::Face);
    }

    /// A box in one texture.
    pub fn paint(&mut self, bounds: Bounds, paint: Paint) {
        self.stretch(bounds, bounds, |_| paint);
    }

    /// A box that shows the parts of its textures that a box at `source` would.
    pub fn stretch(&mut self, bounds: Bounds, source: Bounds, paint: impl Fn(Direction) -> Paint) {
        for side in Direction::ALL {
            self.face(side, bounds, source, paint(side));
        }
    }

    /// Some sides of a box in the block's textures.
    pub fn faces(&mut self, sides: &[Direction], bounds: Bounds) {
        for &side in sides {
            self.face(side, bounds, bounds, Paint::Face(side));
        }
    }

    pub fn face(&mut self, side: Direction, bounds: Bounds, source: Bounds, paint: Paint) {
        let uv = corners(side, ends(source)).map(|corner| project(side, corner / 16.0));
        self.surface(corners(side, ends(bounds)), uv, paint, false);
    }

    /// Sides of a box that each show one patch of a texture, given by its left, top, right and bottom. Resource packs
    /// keep the parts of small things in a corner.
    pub fn patch(&mut self, sides: &[Direction], bounds: Bounds, [left, top, right, bottom]: [i8; 4]) {
        let uv =
            [[left, top], [left, bottom], [right, bottom], [right, top]].map(|at| Vec2::from(at.map(f32::from)) / 16.0);
        for &side in sides {
            self.surface(corners(side, ends(bounds)), uv, Paint::Face(side), false);
        }
    }

    /// One side of a box, seen from both sides.
    pub fn sheet(&mut self, side: Direction, bounds: Bounds, paint: Paint) {
        let corners = corners(side, ends(bounds));
        self.surface(corners, corners.map(|corner| project(side, corner / 16.0)), paint, true);
    }

    /// A sheet that lies just off the floor.
    pub fn mat(&mut self, bounds: Bounds, paint: Paint) {
        self.turned(shift(0.0, LIFT, 0.0), |model| model.sheet(Direction::Up, bounds, paint));
    }

    /// A sheet that hangs just off the north wall.
    pub fn hanging(&mut self, bounds: Bounds, paint: Paint) {
        self.turned(shift(0.0, 0.0, LIFT), |model| model.sheet(Direction::South, bounds, paint));
    }

    /// Two upright sheets along the diagonals, each with a whole texture.
    pub fn cross(&mut self, width: i8, bottom: i8, top: i8, paint: Paint) {
        for degrees in [45.0, -45.0] {
            let corners = corners(Direction::South, ends([8 - width / 2, bottom, 8, 8 + width / 2, top, 8]));
            self.turned(spin(degrees), |model| model.surface(corners, WHOLE_TEXTURE, paint, true));
        }
    }

    /// Gives the fronts and backs of the sheets drawn so far the textures of these faces.
    pub fn paint_sheets(&mut self, faces: &[(Direction, Direction)]) {
        for (surface, &(front, back)) in self.geometry.surfaces.iter_mut().zip(faces) {
            (surface.paint, surface.back) = (Paint::Face(front), Some(Paint::Face(back)));
        }
    }

    pub fn surface(&mut self, corners: [Vec3; 4], uv: [Vec2; 4], paint: Paint, two_sided: bool) {
        let surface = Surface { corners: corners.map(|corner| self.place(corner)), uv, paint, back: None, two_sided };
        if surface.normal() != Vec3::ZERO {
            self.geometry.surfaces.push(surface);
        }
    }

    pub fn collide(&mut self, bounds: Bounds) {
        self.geometry.colliders.push(self.aabb(bounds));
    }

    /// For a box whose sides do not lie on whole sixteenths.
    pub fn collide_between(&mut self, min: [f32; 3], max: [f32; 3]) {
        let [min, max] = [min, max].map(|corner| self.place(corner.into()).as_dvec3());
        self.geometry.colliders.push(Aabb::new(min, max));
    }

    /// A box that holds up other blocks, though bodies pass it.
    pub fn frame(&mut self, bounds: Bounds) {
        self.geometry.frame = Some(self.aabb(bounds));
    }

    /// A box for the crosshair, in place of the colliders or the extent of what is drawn.
    pub fn outline(&mut self, bounds: Bounds) {
        self.geometry.outline.push(self.aabb(bounds));
    }

    pub fn let_the_crosshair_through(&mut self) {
        self.is_aimed_at = false;
    }

    /// Lays the textures of what has been drawn as a cube's lie, so that a stair's bricks line up with a wall's.
    pub fn align_textures(&mut self) {
        for surface in &mut self.geometry.surfaces {
            let side = surface.side();
            (surface.uv, surface.paint) = (surface.corners.map(|corner| project(side, corner)), Paint::Face(side));
        }
    }

    pub fn finish(mut self) -> Geometry {
        if self.geometry.flags.cube {
            self.order_as_a_cube();
        }
        if self.geometry.outline.is_empty() && self.is_aimed_at {
            let within_cell = |solid: &Aabb| Aabb::new(solid.min.max(DVec3::ZERO), solid.max.min(DVec3::ONE));
            let corners = self.geometry.surfaces.iter().flat_map(|surface| surface.corners);
            let extent = corners.map(|corner| Aabb::new(corner.as_dvec3(), corner.as_dvec3())).reduce(Aabb::union);
            let extent = extent.map(|extent| extent.grown(1.0 / 32.0));
            let boxes = if self.geometry.colliders.is_empty() { extent.as_slice() } else { &self.geometry.colliders };
            self.geometry.outline = boxes.iter().map(within_cell).collect();
        }
        self.geometry
    }

    /// Whatever its turn, a cube has its quads, and each quad its corners, in one order. Only the textures differ.
    fn order_as_a_cube(&mut self) {
        self.geometry.surfaces.sort_by_key(|surface| surface.side() as usize);
        for surface in &mut self.geometry.surfaces {
            let first = corners(surface.side(), (Vec3::ZERO, Vec3::ONE))[0];
            let distance = |index: &usize| surface.corners[*index].distance(first);
            let start = (0..4).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
            surface.corners.rotate_left(start);
            surface.uv.rotate_left(start);
        }
    }

    /// In cells, and rounded so that quarter turns are exact.
    fn place(&self, point: Vec3) -> Vec3 {
        (self.transform.transform_point3(point) * 256.0).round() / 4096.0 + 0.0
    }

    fn aabb(&self, bounds: Bounds) -> Aabb {
        let (min, max) = ends(bounds);
        Aabb::new(self.place(min).as_dvec3(), self.place(max).as_dvec3())
    }
}
