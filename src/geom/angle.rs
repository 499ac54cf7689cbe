//! Angles as the game works them out. Its table of sines is coarse, and so gives the same answers on every platform.

use std::f64::consts::TAU;

const STEPS: f32 = 65536.0;

/// The sine and the cosine of an angle in radians, rounded towards zero to a 65,536th of a turn.
pub fn sin_cos(angle: f32) -> (f32, f32) {
    let steps = angle * (STEPS / std::f32::consts::TAU);
    let sine = |steps: f32| (f64::from(steps as i32 & 0xffff) * TAU / f64::from(STEPS)).sin() as f32;
    (sine(steps), sine(steps + STEPS / 4.0))
}
