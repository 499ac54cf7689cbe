//! Where to put the camera so that it shows something.

use glam::DVec3;
use itertools::{Itertools, iproduct};

use crate::engine::Snapshot;
use crate::geom::{BlockPos, Pose, cell_of};

/// From how far a cell is seen, and from how many degrees above it. The first are the best.
const DISTANCES: [f64; 2] = [7.0, 3.0];
const PITCHES: [f64; 3] = [20.0, 50.0, -10.0];
const FURTHEST: f64 = 32.0;
/// How many degrees the camera turns at most to have a block under the crosshair.
const MOST_TURN: u8 = 15;

fn eighths() -> impl Iterator<Item = f64> + Clone {
    (0..8).map(|eighth| f64::from(eighth) * 45.0)
}

/// A pose with nothing between it and the cell, if there is one, looking as nearly as it can the way of `heading`. For
/// a cell of something that is `width` blocks across, it stands further back if it can.
pub fn clear_view_of(pos: BlockPos, width: i32, heading: DVec3, snapshot: &Snapshot) -> Option<Pose> {
    let alignment = |yaw: &f64| Pose { yaw: *yaw, ..Pose::default() }.level_forward().dot(heading);
    let yaws = eighths().sorted_by(|a, b| alignment(b).total_cmp(&alignment(a)));
    let further = (width > 1).then(|| (DISTANCES[0] + f64::from(width)).min(FURTHEST));
    iproduct!(further.into_iter().chain(DISTANCES), yaws, PITCHES).find_map(|(distance, yaw, pitch)| {
        let look = Pose { eye: pos.as_dvec3() + 0.5, yaw, pitch };
        let pose = Pose { eye: look.eye - look.forward() * distance, ..look };
        let is_clear = snapshot.state(cell_of(pose.eye))?.is_air()
            && snapshot.world.aim(snapshot.registry(), pose, distance, |other, _| other != pos).is_none();
        is_clear.then_some(pose)
    })
}

/// The same pose, but turned a little to face a block if it looks through a gap such as a doorway.
pub fn facing_a_block(pose: Pose, reach: f64, snapshot: &Snapshot) -> Pose {
    let aim = |pose| snapshot.world.aim(snapshot.registry(), pose, reach, |_, _| true);
    let beside = || {
        iproduct!(1..=MOST_TURN, eighths()).find_map(|(degrees, way)| {
            let (pitch, yaw) = way.to_radians().sin_cos();
            aim(pose.turned(yaw * f64::from(degrees), pitch * f64::from(degrees)))
        })
    };
    aim(pose).is_none().then(beside).flatten().map_or(pose, |hit| Pose::looking_at(pose.eye, hit.pos.as_dvec3() + 0.5))
}
