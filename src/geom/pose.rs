//! Where an eye is and which way it looks.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Direction;

/// Angles are the game's, in degrees: yaw 0 faces south and 90 west; pitch 90 looks down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub eye: DVec3,
    pub yaw: f64,
    pub pitch: f64,
}

impl Pose {
    /// How far a standing player's eyes are above their feet.
    pub const EYE_HEIGHT: f64 = 1.62;

    pub fn standing(feet: DVec3, yaw: f64, pitch: f64) -> Self {
        Self { eye: feet + DVec3::Y * Self::EYE_HEIGHT, yaw, pitch }
    }

    pub fn looking_at(eye: DVec3, target: DVec3) -> Self {
        let to = target - eye;
        Self { eye, yaw: (-to.x).atan2(to.z).to_degrees(), pitch: (-to.y).atan2(to.x.hypot(to.z)).to_degrees() }
    }

    /// What `tp` sets and `~` is relative to.
    pub fn feet(self) -> DVec3 {
        // Rounded, so that feet put on a cell's floor do not come back a hair below it.
        self.eye.with_y(((self.eye.y - Self::EYE_HEIGHT) * 1e9).round() / 1e9)
    }

    pub fn forward(self) -> DVec3 {
        let (sin, cos) = self.pitch.to_radians().sin_cos();
        self.level_forward() * cos - DVec3::Y * sin
    }

    /// Forward along the ground.
    pub fn level_forward(self) -> DVec3 {
        let (sin, cos) = self.yaw.to_radians().sin_cos();
        DVec3::new(-sin, 0.0, cos)
    }

    pub fn right(self) -> DVec3 {
        self.level_forward().cross(DVec3::Y)
    }

    pub fn up(self) -> DVec3 {
        self.right().cross(self.forward())
    }

    /// The nearest point of the compass.
    pub fn facing(self) -> Direction {
        Direction::nearest(self.level_forward())
    }

    /// Keeps yaw from -180 to 180, and pitch between straight up and straight down.
    pub fn turned(self, yaw: f64, pitch: f64) -> Self {
        let yaw = (self.yaw + yaw + 180.0).rem_euclid(360.0) - 180.0;
        Self { yaw, pitch: (self.pitch + pitch).clamp(-90.0, 90.0), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_are_the_games() {
        let facing = |yaw| Pose { yaw, ..Pose::default() }.facing();
        assert_eq!([0.0, 90.0, 180.0, -90.0].map(facing).map(Direction::name), ["south", "west", "north", "east"]);
        assert!(Pose { pitch: 90.0, ..Pose::default() }.forward().abs_diff_eq(DVec3::NEG_Y, 1e-9));
        assert!(Pose::default().right().abs_diff_eq(DVec3::NEG_X, 1e-9));
        assert!(Pose::default().up().abs_diff_eq(DVec3::Y, 1e-9));
    }

    #[test]
    fn looking_at_a_point_faces_it() {
        let target = DVec3::new(3.0, -2.0, -5.0);
        assert!(Pose::looking_at(DVec3::ZERO, target).forward().abs_diff_eq(target.normalize(), 1e-9));
    }

    #[test]
    fn feet_stay_in_the_cell_they_were_put_in() {
        for y in -2032..2032 {
            let feet = DVec3::new(0.5, f64::from(y), 0.5);
            assert_eq!(Pose::standing(feet, 0.0, 0.0).feet(), feet);
        }
    }
}
