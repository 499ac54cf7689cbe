//! How large a picture to send while the view moves, for the link and the processor.

use std::time::Duration;

use glam::UVec2;

/// The choices, in pixels to a cell. Whole numbers let a picture be cut between any two cells.
const SIZES: [[u32; 2]; 9] = [[1, 2], [2, 3], [2, 4], [3, 5], [3, 6], [4, 7], [4, 8], [6, 12], [8, 16]];
/// With fewer bytes a pixel than this, even the smallest picture would slow the frames down, and cells do better.
const LEAST_BYTES: f64 = 0.2;
/// A larger picture is worth it only if it can still have this many bytes a pixel, which is about 64 colours.
const FAIR_BYTES: f64 = 0.45;
/// The next size must fit with this much to spare, so that the picture does not flip between two.
const MARGIN: f64 = 1.12;
/// The frames that a size is tried for before it may change.
const TRIAL: usize = 5;

/// Chooses the pixels to a cell of the moving picture.
#[derive(Default)]
pub struct MovingSize {
    /// An index into [`SIZES`].
    step: usize,
    is_starved: bool,
    /// How long each of the last frames took to draw and encode.
    times: Vec<Duration>,
}

impl MovingSize {
    /// `None` if the picture should be sent as cells.
    pub fn cell(&self) -> Option<UVec2> {
        (!self.is_starved).then(|| SIZES[self.step].into())
    }

    /// Notes the `budget` of a frame, in bytes for each cell of the screen.
    pub fn note_budget(&mut self, budget: f64) {
        let least = LEAST_BYTES * pixels(0);
        self.is_starved = budget < if self.is_starved { least * MARGIN * MARGIN } else { least };
    }

    /// Notes that a moving picture `took` some of the `time` that a frame may take. `finest` is the terminal's own size.
    pub fn note_frame(&mut self, took: Duration, time: Duration, budget: f64, finest: UVec2) {
        self.times.push(took);
        if self.times.len() < TRIAL {
            return;
        }
        // The median, so that one frame that had to wait for a core changes nothing.
        let took = self.times.select_nth_unstable(TRIAL / 2).1.as_secs_f64();
        self.times.clear();
        let fits = |step: usize| {
            let (growth, margin) = (pixels(step) / pixels(self.step), if step > self.step { MARGIN } else { 1.0 });
            // About a third of a frame's time does not depend on its pixels.
            took * (1.0 + 2.0 * growth) / 3.0 * margin <= time.as_secs_f64()
                && pixels(step) * FAIR_BYTES * margin <= budget
                && UVec2::from(SIZES[step]).cmple(finest).all()
        };
        self.step = (1..SIZES.len()).rfind(|step| fits(*step)).unwrap_or(0);
    }
}

fn pixels(step: usize) -> f64 {
    f64::from(SIZES[step][0] * SIZES[step][1])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size that it settles on, for a processor that takes `micros` for each pixel of a cell.
    fn settled(micros: f64, budget: f64, finest: [u32; 2]) -> Option<[u32; 2]> {
        let mut size = MovingSize::default();
        for _ in 0..100 {
            size.note_budget(budget);
            let took = Duration::from_secs_f64(0.002 + micros * 1e-6 * pixels(size.step));
            size.note_frame(took, Duration::from_millis(28), budget, finest.into());
        }
        size.cell().map(Into::into)
    }

    #[test]
    fn the_scarcest_of_link_processor_and_terminal_decides() {
        assert_eq!(settled(10.0, 0.2, [8, 16]), None);
        assert_eq!(settled(10.0, 0.7, [8, 16]), Some([1, 2]));
        assert_eq!(settled(10.0, 4.2, [8, 16]), Some([2, 4]));
        assert_eq!(settled(650.0, 1e3, [8, 16]), Some([4, 8]));
        assert_eq!(settled(10.0, 1e3, [7, 14]), Some([6, 12]));
    }
}
