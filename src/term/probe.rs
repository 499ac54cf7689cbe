//! The questions that a terminal is asked at the start, and what its replies mean.
//!
//! Variables describe the machine that the program runs on, and SSH forwards few of them, so only asking is sure.

use ratatui::layout::Position;

use super::color::ColorMode;
use super::display::{Display, Glyphs};
use super::environment::Environment;
use super::escapes;
use super::options::DisplayOptions;

/// Characters that must take one column each. A terminal that reads bytes as Latin-1 moves one column for the block
/// too, since its other bytes are controls there, but two for the letter. `ESC W` ends what one of those controls began.
const WIDTH_SAMPLES: [&str; 2] = ["▀\x1bW", "ã"];
/// Where the samples are written. A terminal that answers `1;1` to everything is not mistaken for one that drew nothing.
const SAMPLE_ROW: u16 = 1;

/// What a terminal says when it is asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Where the cursor is, counted from zero.
    Position(Position),
    /// The device attributes.
    Attributes,
    /// The terminal kept the 24-bit colour that it was given.
    Truecolor,
}

pub struct Probe {
    asks_color: bool,
    /// Samples whose cursor positions are still to come.
    samples_left: usize,
}

impl Probe {
    /// Asks whatever `options` leave open.
    pub fn new(options: DisplayOptions, environment: &Environment, columns: u16) -> Self {
        let asks_width = options.glyphs.is_none() && columns > 2;
        Self {
            asks_color: options.color.is_none() && environment.may_have_more_colors(),
            samples_left: if asks_width { WIDTH_SAMPLES.len() } else { 0 },
        }
    }

    /// Some terminals print what they do not understand, so the screen must be cleared afterwards.
    pub fn questions(&self) -> String {
        let sample = |sample: &&str| format!("\x1b[{}H{sample}{}", SAMPLE_ROW + 1, escapes::QUERY);
        let color = self.asks_color.then(|| escapes::COLOR_PROBE.to_owned());
        WIDTH_SAMPLES[..self.samples_left].iter().map(sample).chain(color).collect()
    }

    /// Corrects `display` by a reply, and says whether the reply was to one of these questions.
    pub fn hear(&mut self, reply: &Reply, display: &mut Display) -> bool {
        match *reply {
            Reply::Position(Position { x, y }) if self.samples_left > 0 => {
                self.samples_left -= 1;
                if x > 1 || (x == 0 && y == SAMPLE_ROW) {
                    display.glyphs = Glyphs::Ascii;
                }
            }
            Reply::Truecolor if self.asks_color => display.color = ColorMode::Truecolor,
            _ => return false,
        }
        true
    }
}
