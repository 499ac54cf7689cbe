//! Where a picture is taken from, and the arithmetic between the world and its pixels.

use glam::{DVec3, Mat3, UVec2, Vec2, Vec3, Vec3A};

use crate::geom::{Aabb, Pose};

/// How far an isometric camera stands back, in heights of its picture. From there, rays are parallel to within a pixel.
const ISOMETRIC_STANDOFF: f64 = 64.0;
/// Looking down a cube's diagonal.
const ISOMETRIC_PITCH: f64 = 35.264;
/// Degrees across the diagonal of the picture, whatever its shape: about 96 by 58 at 200x100.
const FIELD_OF_VIEW: f64 = 102.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub pose: Pose,
    /// The point that chunks are needed round.
    pub focus: DVec3,
    /// For a parallel projection, how many blocks the picture's shorter side spans.
    span: Option<f64>,
}

impl Camera {
    /// Through someone's eyes.
    pub fn new(pose: Pose) -> Self {
        Self { pose, focus: pose.eye, span: None }
    }

    /// Looks at `target` from `distance` blocks away.
    pub fn orbit(target: DVec3, yaw: f64, pitch: f64, distance: f64) -> Self {
        let pose = Pose { eye: target, yaw, pitch };
        Self::new(Pose { eye: target - pose.forward() * distance, ..pose })
    }

    /// Looks down on `target` without perspective, with `span` blocks across the picture's shorter side.
    pub fn isometric(target: DVec3, yaw: f64, span: f64) -> Self {
        let standing_back = Self::orbit(target, yaw, ISOMETRIC_PITCH, span * ISOMETRIC_STANDOFF);
        Self { focus: target, span: Some(span), ..standing_back }
    }

    /// An isometric view that holds all of `bounds`.
    pub fn isometric_of(bounds: Aabb, yaw: f64, size: UVec2, pixel_aspect: f32) -> Self {
        let pose = Pose { yaw, pitch: ISOMETRIC_PITCH, ..Pose::default() };
        let extent = Vec2::from([pose.right(), pose.up()].map(|axis| axis.abs().dot(bounds.size()) as f32));
        let shape = size.as_vec2() * Vec2::new(pixel_aspect, 1.0);
        let span = (extent / shape).max_element() * shape.min_element();
        Self::isometric(bounds.center(), yaw, f64::from(span) * 1.05)
    }

    /// Where `point` falls, in pixels from the top left, unless it is behind the camera.
    pub fn project(&self, point: DVec3, size: UVec2, pixel_aspect: f32) -> Option<Vec2> {
        let seen = View::new(self, size, pixel_aspect).to_screen * (point - self.pose.eye).as_vec3();
        (seen.z > 0.0).then(|| seen.truncate() / seen.z)
    }
}

/// A camera fitted to a picture. Everything in it is relative to the eye, so precision is the same all over the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct View {
    pub eye: DVec3,
    pub size: UVec2,
    /// Takes a point to its pixel times its depth, and its depth.
    pub to_screen: Mat3,
    /// Takes a pixel and 1 to the point that it shows at depth 1.
    pub to_world: Mat3,
    /// The inward normals of the four planes through the picture's edges.
    sides: [Vec3A; 4],
    /// How many pixels a block spans at depth 1.
    pub focal: f32,
    /// Half the picture's width and height at depth 1.
    pub spread: Vec2,
    /// How far an isometric camera stands back; 0 for any other.
    pub standoff: f32,
}

impl View {
    pub fn new(camera: &Camera, size: UVec2, pixel_aspect: f32) -> Self {
        let half = size.max(UVec2::ONE).as_vec2() / 2.0;
        let shape = half * Vec2::new(pixel_aspect, 1.0);
        let upright = match camera.span {
            Some(_) => shape.min_element() * 2.0 * ISOMETRIC_STANDOFF as f32,
            None => shape.length() / (FIELD_OF_VIEW / 2.0).to_radians().tan() as f32,
        };
        let focal = Vec2::new(upright / pixel_aspect, upright);
        let pose = camera.pose;
        let [right, down, forward] = [pose.right(), -pose.up(), pose.forward()].map(DVec3::as_vec3);
        let rows = [right * focal.x + forward * half.x, down * focal.y + forward * half.y, forward];
        let spread = half / focal;
        Self {
            eye: pose.eye,
            size,
            to_screen: Mat3::from_cols(rows[0], rows[1], rows[2]).transpose(),
            to_world: Mat3::from_cols(right / focal.x, down / focal.y, forward - right * spread.x - down * spread.y),
            sides: [rows[0], rows[1], forward * 2.0 * half.x - rows[0], forward * 2.0 * half.y - rows[1]]
                .map(Vec3A::from),
            focal: (focal.x * focal.y).sqrt(),
            spread,
            standoff: camera.span.map_or(0.0, |span| (span * ISOMETRIC_STANDOFF) as f32),
        }
    }

    pub fn is_isometric(&self) -> bool {
        self.standoff > 0.0
    }

    pub fn forward(&self) -> Vec3 {
        self.to_screen.row(2)
    }

    /// Whether a box may be in the picture, given its middle relative to the eye and half its size.
    pub fn may_see(&self, middle: Vec3, half: Vec3) -> bool {
        let [middle, half] = [middle, half].map(Vec3A::from);
        self.sides.iter().all(|inward| (*inward * middle + inward.abs() * half).element_sum() >= 0.0)
    }

    pub fn relative(&self, point: DVec3) -> Vec3 {
        (point - self.eye).as_vec3()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: UVec2 = UVec2::new(200, 100);

    #[test]
    fn a_pixel_and_its_ray_are_inverse() {
        let view = View::new(&Camera::new(Pose { eye: DVec3::ZERO, yaw: 33.0, pitch: -20.0 }), SIZE, 0.5);
        assert!((view.to_screen * view.to_world).abs_diff_eq(Mat3::IDENTITY, 1e-4));
    }

    #[test]
    fn narrow_pixels_show_the_same_view() {
        let (camera, point) = (Camera::new(Pose::default()), DVec3::new(3.0, 1.0, 9.0));
        let square = camera.project(point, SIZE, 1.0).unwrap();
        let narrow = camera.project(point, SIZE * UVec2::new(2, 1), 0.5).unwrap();
        assert!(narrow.abs_diff_eq(square * Vec2::new(2.0, 1.0), 1e-3));
        assert_eq!(camera.project(-point, SIZE, 1.0), None);
    }

    #[test]
    fn an_isometric_view_holds_its_box() {
        let bounds = Aabb::new(DVec3::ZERO, DVec3::new(90.0, 12.0, 20.0));
        let camera = Camera::isometric_of(bounds, 135.0, SIZE, 1.0);
        for corner in 0..8 {
            let corner = DVec3::from([1, 2, 4].map(|bit| f64::from(corner & bit != 0))) * bounds.max;
            let pixel = camera.project(corner, SIZE, 1.0).unwrap();
            assert!(pixel.cmpge(Vec2::ZERO).all() && pixel.cmple(SIZE.as_vec2()).all(), "{pixel}");
        }
    }
}
