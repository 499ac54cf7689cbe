//! The best way to show four or six pixels in the two colours that a cell has.

use glam::Vec3A;

use crate::picture::Rgb;
use crate::term::mask::Mask;

/// A cell whose pixels all lie this near their mean, where a channel runs to 1, is not worth splitting.
const FLAT: f32 = 0.01;

/// The shape, and the colours inside and outside it, with the least squared error.
pub fn best<const N: usize>(pixels: [Rgb; N]) -> (Mask, Rgb, Rgb) {
    let colors = pixels.map(|pixel| Vec3A::from(pixel.to_vec3()));
    let mean = colors.iter().sum::<Vec3A>() / N as f32;
    let color = |deviation: Vec3A| Rgb::from_vec3((mean + deviation).into());
    if colors.iter().all(|color| color.distance_squared(mean) <= FLAT * FLAT) {
        return (Mask::TOP, color(Vec3A::ZERO), color(Vec3A::ZERO));
    }
    // The last pixel is always outside, which loses no split. `sums` holds each subset's deviation from the mean.
    let mut sums = [Vec3A::ZERO; 32];
    let (mut best, mut best_gain) = (1, 0.0);
    for parts in 1..1_usize << (N - 1) {
        sums[parts] = sums[parts & (parts - 1)] + colors[parts.trailing_zeros() as usize] - mean;
        let inside = parts.count_ones() as f32;
        let gain = sums[parts].length_squared() / (inside * (N as f32 - inside));
        if gain > best_gain {
            (best, best_gain) = (parts, gain);
        }
    }
    let inside = best.count_ones() as f32;
    (Mask::from_parts(best as u32, N as u32 / 2), color(sums[best] / inside), color(-sums[best] / (N as f32 - inside)))
}
