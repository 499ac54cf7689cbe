//! Turns a model's elements into faces and boxes within a cell.

use glam::{Affine3A, DVec3, EulerRot, Quat, Vec2, Vec3};

use super::Placement;
use super::file::{Element, Face, Rotation};
use crate::geom::{Aabb, Direction};
use crate::model::builder::{about, corners, project};

/// Elements may reach one cell beyond their own, and further once turned.
const REACH: f32 = 3.0;

/// One side of an element, in cells.
#[derive(Clone, Debug, PartialEq)]
pub struct BakedFace<'a> {
    /// Counter-clockwise from outside.
    pub corners: [Vec3; 4],
    pub uv: [Vec2; 4],
    /// The variable that names its texture, without the `#`.
    pub texture: &'a str,
    /// The side on which a neighbour can hide it.
    pub cull: Option<Direction>,
    pub is_shaded: bool,
    pub is_tinted: bool,
}

/// The faces that have an area.
pub fn bake<'a>(elements: &'a [Element], placement: &Placement) -> Vec<BakedFace<'a>> {
    let turn = placement.turn();
    let sides = elements.iter().flat_map(|element| element.faces.iter().map(move |face| (element, face)));
    let baked = sides.map(|(element, (side, face))| {
        let (unturned, place) = (corners(*side, (element.from, element.to)), element.place(turn));
        let uv = face.uv(*side, unturned);
        BakedFace {
            corners: unturned.map(|corner| settled(place.transform_point3(corner))),
            uv: if placement.uvlock { uv.map(|at| locked(at, *side, turn)) } else { uv },
            texture: face.texture.trim_start_matches('#'),
            cull: face.cullface.as_ref().and_then(|side| side.parse().ok()).map(|side| turned(side, turn)),
            is_shaded: element.shade.unwrap_or(true),
            is_tinted: face.tintindex.is_some_and(|index| index >= 0.0),
        }
    });
    let has_area = |[first, second, _, last]: [Vec3; 4]| (second - first).cross(last - first).length() > 0.0;
    baked.filter(|face| has_area(face.corners) && face.uv.iter().all(|at| at.is_finite())).collect()
}

/// The box round each element that has a volume, cut to the cell.
pub fn solids(elements: &[Element], placement: &Placement) -> Vec<Aabb> {
    let turn = placement.turn();
    let bounds = |element: &Element| {
        let ends = [Direction::Up, Direction::Down].map(|side| corners(side, (element.from, element.to)));
        let place = element.place(turn);
        let points = ends.as_flattened().iter().map(|corner| settled(place.transform_point3(*corner)).as_dvec3());
        points.map(|point| point.clamp(DVec3::ZERO, DVec3::ONE)).map(|at| Aabb::new(at, at)).reduce(Aabb::union)
    };
    // A sheet is often given a hundredth of a pixel, so that its two faces do not fight.
    let thick = elements.iter().filter(|element| (element.to - element.from).abs().min_element() > 0.2);
    thick.filter_map(bounds).filter(|solid| solid.max.cmpgt(solid.min).all()).collect()
}

/// In cells, and rounded so that quarter turns are exact.
fn settled(point: Vec3) -> Vec3 {
    ((point * 256.0).round() / 4096.0 + 0.0).max(Vec3::splat(-REACH)).min(Vec3::splat(1.0 + REACH))
}

fn turned(side: Direction, turn: Quat) -> Direction {
    Direction::nearest((turn * side.offset().as_vec3()).as_dvec3())
}

/// Where a point of the texture on one side of a cell comes to lie on the side that it is turned to.
fn locked(uv: Vec2, side: Direction, turn: Quat) -> Vec2 {
    let [top_left, bottom_left, _, top_right] = corners(side, (Vec3::splat(-0.5), Vec3::splat(0.5)));
    let point = top_left + (top_right - top_left) * uv.x + (bottom_left - top_left) * uv.y;
    (project(turned(side, turn), turn * point + 0.5) * 4096.0).round() / 4096.0
}

fn rotation([x, y, z]: [f32; 3]) -> Quat {
    Quat::from_euler(EulerRot::ZYX, z.to_radians(), y.to_radians(), x.to_radians())
}

impl Placement {
    fn turn(&self) -> Quat {
        rotation([self.x, self.y, self.z].map(|degrees| -(degrees % 360.0)))
    }
}

impl Element {
    fn place(&self, turn: Quat) -> Affine3A {
        let own = self.rotation.as_ref().map_or(Affine3A::IDENTITY, Rotation::transform);
        about(Vec3::splat(8.0), Affine3A::from_quat(turn)) * own
    }
}

impl Rotation {
    fn transform(&self) -> Affine3A {
        let mut angles = [self.x, self.y, self.z];
        if let Some(axis) = self.axis {
            angles[axis as usize] = self.angle;
        }
        let turn = rotation(angles.map(|degrees| degrees % 360.0));
        let stretch = Vec3::AXES.map(|axis| if self.rescale { (turn * axis).abs().max_element().recip() } else { 1.0 });
        let transform = Affine3A::from_scale_rotation_translation(stretch.into(), turn, Vec3::ZERO);
        about(self.origin.unwrap_or(Vec3::splat(8.0)), transform)
    }
}

impl Face {
    /// With none given, it shows the part of the texture that it would cover on a whole cube.
    fn uv(&self, side: Direction, corners: [Vec3; 4]) -> [Vec2; 4] {
        let mut uv = match self.uv {
            Some([left, top, right, bottom]) => {
                [[left, top], [left, bottom], [right, bottom], [right, top]].map(|at| Vec2::from(at) / 16.0)
            }
            None => corners.map(|corner| project(side, corner / 16.0)),
        };
        uv.rotate_left((self.rotation / 90.0).rem_euclid(4.0) as usize % 4);
        uv
    }
}
