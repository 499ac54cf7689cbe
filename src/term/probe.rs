//! The questions that a terminal is asked at the start, and what its replies mean.
//!
//! Variables describe the machine that the program runs on, and SSH forwards few of them, so only asking is sure.

use std::ops::RangeInclusive;

use glam::UVec2;
use ratatui::layout::Position;

use super::color::ColorMode;
use super::display::{Display, Glyphs};
use super::environment::Environment;
use super::escapes;
use super::graphics::{self, Graphics, Protocol};
use super::options::DisplayOptions;
use super::transport::Window;

/// Characters that must take one column each. A terminal that reads bytes as Latin-1 moves one column for the block
/// too, since its other bytes are controls there, but two for the letter. `ESC W` ends what one of those controls began.
const WIDTH_SAMPLES: [&str; 2] = ["▀\x1bW", "ã"];
/// Where the samples are written. A terminal that answers `1;1` to everything is not mistaken for one that drew nothing.
const SAMPLE_ROW: u16 = 1;

/// A cell that is said to be smaller or larger than this, in pixels, is not believed.
const CELL_SIDES: RangeInclusive<u32> = 3..=200;
const USUAL_CELL: UVec2 = UVec2::new(8, 16);

/// What a terminal says when it is asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Where the cursor is, counted from zero.
    Position(Position),
    /// The device attributes, of which 4 means sixel.
    Attributes(Vec<u32>),
    /// The terminal kept the 24-bit colour that it was given.
    Truecolor,
    /// It could show an image of the kitty protocol.
    Kitty,
    /// Its name and version.
    Name(String),
    SixelColors(u32),
    LargestSixel(UVec2),
    CellPixels(UVec2),
    WindowPixels(UVec2),
}

impl Reply {
    /// Reads the replies of which termina keeps too little, or nothing.
    pub fn parse(sequence: &[u8]) -> Option<Self> {
        let numbers = |list: &[u8]| -> Vec<u32> {
            String::from_utf8_lossy(list).split(';').filter_map(|number| number.parse().ok()).collect()
        };
        Some(match sequence {
            [_, b'[', b'?', list @ .., b'c'] => Self::Attributes(numbers(list)),
            [_, b'[', b'?', list @ .., b'S'] => match numbers(list)[..] {
                [1, 0, colors] => Self::SixelColors(colors),
                [2, 0, width, height] => Self::LargestSixel(UVec2::new(width, height)),
                _ => return None,
            },
            [_, b'[', list @ .., b't'] => match numbers(list)[..] {
                [4, height, width] => Self::WindowPixels(UVec2::new(width, height)),
                [6, height, width] => Self::CellPixels(UVec2::new(width, height)),
                _ => return None,
            },
            [_, b'P', b'>', b'|', name @ .., _, _] => Self::Name(String::from_utf8_lossy(name).to_ascii_lowercase()),
            // Terminals part the channels with colons or with semicolons.
            [_, b'P', report @ ..] if String::from_utf8_lossy(report).replace(';', ":").contains(":1:2:3") => {
                Self::Truecolor
            }
            _ if graphics::is_kitty_ok(sequence) => Self::Kitty,
            _ => return None,
        })
    }
}

pub struct Probe {
    /// How the terminal shows cells, as far as is known yet.
    pub display: Display,
    asks_color: bool,
    /// Samples whose cursor positions are still to come.
    samples_left: usize,
    /// `None` if images are ruled out, whatever the terminal may say.
    images: Option<ImageFacts>,
}

/// What is known of a terminal's images.
#[derive(Default)]
struct ImageFacts {
    /// By `--graphics`.
    chosen: Option<Protocol>,
    names_iterm2: bool,
    name: String,
    attributes: Option<Vec<u32>>,
    has_kitty: bool,
    sixel_colors: Option<u32>,
    largest_sixel: Option<UVec2>,
    cell: Option<UVec2>,
    window: Option<UVec2>,
    /// The window has changed, and the terminal has not yet said what that did to its cells.
    is_size_stale: bool,
}

impl Probe {
    /// Asks whatever `options` leave open.
    pub fn new(options: DisplayOptions, environment: &Environment, columns: u16) -> Self {
        let (display, asks_width) = (options.display(environment), options.glyphs.is_none() && columns > 2);
        // A multiplexer would take the kitty query for a title, and neither moves nor clears what passes through it.
        let may_have_images = !environment.is_multiplexed()
            && !environment.is_linux_console()
            && options.graphics != Some(Protocol::None);
        let facts =
            ImageFacts { chosen: options.graphics, names_iterm2: environment.names_iterm2(), ..ImageFacts::default() };
        Self {
            display,
            asks_color: options.color.is_none() && environment.may_have_more_colors(),
            samples_left: if asks_width { WIDTH_SAMPLES.len() } else { 0 },
            images: may_have_images.then_some(facts),
        }
    }

    /// Some terminals print what they do not understand, so the screen must be cleared afterwards.
    pub fn questions(&self) -> String {
        let sample = |sample: &&str| format!("\x1b[{}H{sample}{}", SAMPLE_ROW + 1, escapes::QUERY);
        let color = self.asks_color.then(|| escapes::COLOR_PROBE.to_owned());
        let images = [graphics::KITTY_QUERY, escapes::GRAPHICS_PROBE, escapes::SIZE_PROBE, escapes::FENCE];
        let images = self.images.as_ref().map(|_| images.concat());
        WIDTH_SAMPLES[..self.samples_left].iter().map(sample).chain(color).chain(images).collect()
    }

    /// What to ask when the window has changed, since its font may have too.
    pub fn question_after_resize(&mut self) -> Option<&'static str> {
        let facts = self.images.as_mut().filter(|facts| facts.cell.or(facts.window).is_some())?;
        facts.is_size_stale = true;
        Some(escapes::SIZE_PROBE)
    }

    /// Learns from a reply, and says whether it was only to these questions.
    pub fn hear(&mut self, reply: &Reply) -> bool {
        let mut unused = ImageFacts::default();
        let facts = self.images.as_mut().unwrap_or(&mut unused);
        match *reply {
            Reply::Position(_) if self.samples_left == 0 => return false,
            Reply::Position(Position { x, y }) => {
                self.samples_left -= 1;
                if x > 1 || (x == 0 && y == SAMPLE_ROW) {
                    self.display.glyphs = Glyphs::Ascii;
                }
            }
            Reply::Attributes(ref attributes) => {
                facts.attributes.get_or_insert_with(|| attributes.clone());
                return false;
            }
            Reply::Truecolor if self.asks_color => self.display.color = ColorMode::Truecolor,
            Reply::Truecolor => {}
            Reply::Kitty => facts.has_kitty = true,
            Reply::Name(ref name) => facts.name.clone_from(name),
            Reply::SixelColors(colors) => facts.sixel_colors = Some(colors),
            Reply::LargestSixel(size) => facts.largest_sixel = Some(size).filter(|size| size.min_element() > 0),
            Reply::CellPixels(size) => (facts.cell, facts.is_size_stale) = (Some(size), false),
            Reply::WindowPixels(size) => {
                (facts.window, facts.is_size_stale) = (Some(size), facts.is_size_stale && facts.cell.is_some());
            }
        }
        true
    }

    /// How to show images in this window, with no more than `most_pixels` to the whole of it.
    pub fn graphics(&self, window: Window, most_pixels: u32) -> Option<Graphics> {
        let facts = self.images.as_ref()?;
        let is_plain = self.display.color == ColorMode::None || self.display.glyphs == Glyphs::Ascii;
        let protocol = facts.protocol().filter(|_| facts.chosen.is_some() || !is_plain)?;
        let cells = UVec2::new(window.cells.width.into(), window.cells.height.into()).max(UVec2::ONE);
        let told = [facts.cell, Some(window.pixels / cells), facts.window.map(|pixels| pixels / cells)];
        let told = told.into_iter().flatten().find(|cell| cell.to_array().iter().all(|side| CELL_SIDES.contains(side)));
        let own = told.unwrap_or(USUAL_CELL);
        let mut cells_in_turn = (1..=own.x).map(|divisor| own / divisor);
        let cell = cells_in_turn.find(|cell| (*cell * cells).as_u64vec2().element_product() <= most_pixels.into())?;
        // The other protocols scale an image to its cells. A sixel image of the wrong size would cover text.
        let is_sixel = protocol == Protocol::Sixel;
        let is_exact = cell == own && !facts.is_size_stale && (told.is_some() || facts.chosen.is_some());
        ((is_exact || !is_sixel) && cell.min_element() >= 2).then(|| Graphics {
            protocol,
            cell,
            cell_aspect: (own.x as f32 / own.y as f32).clamp(0.25, 1.0),
            colors: facts.sixel_colors.unwrap_or(256).clamp(2, 256) as u16,
            largest: facts.largest_sixel.filter(|_| is_sixel).unwrap_or(UVec2::MAX),
        })
    }
}

impl ImageFacts {
    fn protocol(&self) -> Option<Protocol> {
        let attributes = self.attributes.as_deref();
        let is_named = |names: &[&str]| names.iter().any(|name| self.name.starts_with(name));
        // mosh passes on the variables of the terminal behind it, but none of its images.
        let is_mosh = attributes == Some(&[62]) && !self.has_kitty && self.name.is_empty();
        // tmux and screen, seen from another machine.
        let is_multiplexer = is_named(&["tmux"]) || matches!(attributes, Some([1, 2] | [1, 2, 4]));
        let has_sixel = attributes.is_some_and(|attributes| attributes.iter().skip(1).any(|feature| *feature == 4));
        match self.chosen {
            _ if is_mosh || is_named(&["tmux"]) => None,
            Some(chosen) => Some(chosen),
            // These know the kitty protocol too, but are slow at it or lack parts.
            None if is_named(&["iterm2", "wezterm", "mintty"]) => Some(Protocol::Iterm2),
            None if self.has_kitty => Some(Protocol::Kitty),
            None if is_multiplexer || attributes.is_none() => None,
            None if self.names_iterm2 => Some(Protocol::Iterm2),
            None => (has_sixel && self.sixel_colors.is_none_or(|colors| colors >= 16)).then_some(Protocol::Sixel),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use ratatui::layout::Size;

    use super::*;
    use crate::term::input::{Decoder, Token};

    const KITTY: &str = "\x1b_Gi=31;OK\x1b\\\x1bP>|kitty(0.26.5)\x1b\\\x1b[4;850;1600t\x1b[6;17;8t\x1b[?62;c";
    const XTERM: &str = "\x1bP>|XTerm(379)\x1b\\\x1b[?1;0;1024S\x1b[?2;0;1000;800S\x1b[6;16;8t\x1b[?63;1;2;4;6c";

    fn answered(variables: &str, graphics: Option<Protocol>, replies: &str) -> Probe {
        let mut environment = Environment::default();
        for (name, value) in variables.split(' ').filter_map(|variable| variable.split_once('=')) {
            environment.set(name, value);
        }
        let mut probe = Probe::new(DisplayOptions { graphics, ..DisplayOptions::default() }, &environment, 200);
        tell(&mut probe, replies);
        probe
    }

    fn tell(probe: &mut Probe, replies: &str) {
        let mut decoder = Decoder::default();
        for token in replies.bytes().flat_map(|byte| decoder.feed(&[byte], Instant::now())) {
            let Token::Reply(reply) = token else { panic!("{token:?} is no reply") };
            probe.hear(&reply);
        }
    }

    fn found(probe: &Probe, most_pixels: u32) -> Option<(Protocol, [u32; 2])> {
        probe.graphics(Size::new(200, 50).into(), most_pixels).map(|graphics| (graphics.protocol, graphics.cell.into()))
    }

    #[test]
    fn each_terminal_gets_its_protocol_or_none() {
        use Protocol::{Iterm2, Kitty, Sixel};
        let (iterm2, tmux) = (KITTY.replace("kitty(", "iTerm2 "), "\x1bP>|tmux 3.4\x1b\\\x1b[6;16;8t\x1b[?1;2;4c");
        for (variables, chosen, replies, expected) in [
            ("", None, KITTY, Some((Kitty, [8, 17]))),
            ("", None, XTERM, Some((Sixel, [8, 16]))),
            ("", None, &iterm2, Some((Iterm2, [8, 17]))),
            ("LC_TERMINAL=iTerm2", None, "\x1b[?62;22c", Some((Iterm2, [8, 16]))),
            ("", None, "\x1b[4;1000;2000t\x1b[?61;4c", Some((Sixel, [10, 20]))),
            ("", None, "\x1b[?61;4c", None),
            ("", None, "\x1b_Gi=31;ENOTSUP\x1b\\\x1b[?62;22c", None),
            ("TERM=xterm-kitty", None, "", None),
            ("NO_COLOR=1", None, KITTY, None),
            ("", Some(Protocol::None), KITTY, None),
            ("", Some(Sixel), KITTY, Some((Sixel, [8, 17]))),
            ("", Some(Kitty), "", Some((Kitty, [8, 16]))),
            ("TERM=screen", Some(Kitty), KITTY, None),
            ("", Some(Sixel), tmux, None),
            ("LC_TERMINAL=iTerm2", None, "\x1b[?1;2c", None),
            ("LC_TERMINAL=iTerm2", Some(Iterm2), "\x1b[?62c", None),
        ] {
            assert_eq!(found(&answered(variables, chosen, replies), u32::MAX), expected, "{variables} {replies:?}");
        }
    }

    #[test]
    fn a_claimed_size_is_capped() {
        let claiming =
            |replies: &str, cell: &str| found(&answered("", None, &format!("{replies}\x1b[6;{cell}t")), 2_000_000);
        assert_eq!(claiming(KITTY, "64;32"), Some((Protocol::Kitty, [8, 16])));
        assert_eq!(claiming(XTERM, "64;32"), None);
        assert_eq!(claiming(KITTY, "4000000000;4000000000"), Some((Protocol::Kitty, [8, 17])));
        assert_eq!(claiming(XTERM, "0;0"), None);
    }

    #[test]
    fn sixel_waits_to_hear_what_a_resize_did_to_the_font() {
        let mut probe = answered("", None, XTERM);
        assert_eq!((probe.question_after_resize(), found(&probe, u32::MAX)), (Some(escapes::SIZE_PROBE), None));
        tell(&mut probe, "\x1b[6;20;10t");
        assert_eq!(found(&probe, u32::MAX), Some((Protocol::Sixel, [10, 20])));
    }
}
