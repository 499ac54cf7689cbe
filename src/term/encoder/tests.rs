//! The encoder's bytes, played into a terminal emulator.

use glam::UVec2;
use proptest::prelude::*;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::{Clear, Widget};

use super::*;
use crate::picture::{Picture, Rgb};
use crate::term::color::CellColor;
use crate::term::mask::Mask;
use crate::term::{Display, Glyphs};
use crate::testing::seeded;

const TRUECOLOR: Display = Display { color: ColorMode::Truecolor, glyphs: Glyphs::Half };

struct Bench {
    display: Display,
    encoder: Encoder,
    emulator: vt100::Parser,
    buffer: Buffer,
}

impl Bench {
    fn new(size: Size, display: Display, edit_support: bool) -> Self {
        Self {
            display,
            encoder: Encoder::new(size, display.color, EditSupport { erase: edit_support, slide: edit_support }),
            emulator: vt100::Parser::new(size.height.try_into().unwrap(), size.width.try_into().unwrap(), 0),
            buffer: Buffer::empty(size.into()),
        }
    }

    /// Rolling hills under a sky, seen from `shift` pixels to the right.
    fn landscape(&mut self, shift: u32, grain: u32) {
        let size = self.display.pixel_size(self.buffer.area);
        let picture = Picture::from_fn(size, |UVec2 { x, y }| {
            let x = x + shift;
            let noise = ((x / 2 * 73 + y * 151).wrapping_mul(2_654_435_761) >> 24) * grain / 256;
            let horizon = size.y as f32 * (0.4 + 0.2 * (x as f32 / 17.0).sin());
            if (y as f32) < horizon {
                Rgb::new(90, 150, 255).mix(Rgb::WHITE, y as f32 / size.y as f32)
            } else {
                Rgb::new((30 + x / 9 % 3 * 30 + noise) as u8, (110 + noise) as u8, (20 + y / 5 % 2 * 40) as u8)
            }
        });
        self.display.picture(&picture).render(self.buffer.area, &mut self.buffer);
    }

    fn send(&mut self, budget: usize) -> usize {
        self.encoder.want(&self.buffer);
        let bytes = self.encoder.encode(budget);
        self.emulator.process(&bytes);
        bytes.len()
    }

    fn emulated(&self, index: usize) -> &vt100::Cell {
        let (x, y) = self.buffer.pos_of(index);
        self.emulator.screen().cell(y, x).unwrap()
    }

    fn emulated_patch(&self, index: usize) -> PixelCell {
        let cell = self.emulated(index);
        let mask = match cell.contents() {
            "" | " " => Mask::EMPTY,
            "█" => Mask::FULL,
            glyph => glyph.parse().ok().and_then(Mask::of).unwrap_or_else(|| panic!("stale text {glyph:?} at {index}")),
        };
        assert!(!cell.bold() && !cell.inverse() && !cell.underline() && !cell.is_wide_continuation());
        PixelCell { mask, fg: ink(cell.fgcolor()), bg: ink(cell.bgcolor()) }.canonical()
    }

    /// All text is exact, and the encoder knows what every patch shows.
    fn check(&self) {
        for (index, (wanted, shown)) in self.encoder.wanted.iter().zip(&self.encoder.shown).enumerate() {
            let (cell, drawn) = (self.emulated(index), &self.buffer.content[index]);
            match wanted {
                Cell::Pixels(_) => assert_eq!(Some(self.emulated_patch(index)), shown.patch(), "at {index}"),
                Cell::Text(text) => {
                    let symbol = if *wanted == Cell::BLANK { "" } else { drawn.symbol().trim() };
                    assert_eq!((cell.contents().trim(), ink(cell.bgcolor())), (symbol, text.bg), "at {index}");
                    let is_console = self.display.color == ColorMode::Linux;
                    let fg = if is_console { text.fg } else { CellColor::of(drawn.fg, self.display.color) };
                    assert!(text.is_blank() || ink(cell.fgcolor()) == fg);
                    assert!(!is_console || [text.fg, text.bg].iter().all(|color| color.without_bold().is_none()));
                    assert_eq!(cell.bold(), text.modifier.contains(Modifier::BOLD));
                    assert_eq!(cell.inverse(), text.modifier.contains(Modifier::REVERSED));
                }
                Cell::Tail => assert!(cell.is_wide_continuation()),
                Cell::Covered | Cell::Unknown => unreachable!(),
            }
        }
    }

    fn psnr(&self) -> f64 {
        let errors = self.encoder.wanted.iter().enumerate();
        let sum: u32 = errors.filter_map(|(index, cell)| Some(cell.patch()?.error(self.emulated_patch(index)))).sum();
        10.0 * (255.0 * 255.0 * 3.0 * self.encoder.wanted.len() as f64 / f64::from(sum)).log10()
    }
}

fn ink(color: vt100::Color) -> CellColor {
    match color {
        vt100::Color::Default => CellColor::DEFAULT,
        vt100::Color::Idx(index) => CellColor::indexed(index),
        vt100::Color::Rgb(r, g, b) => CellColor::from_rgb([r, g, b]),
    }
}

fn displays() -> impl Strategy<Value = Display> {
    use clap::ValueEnum;
    let colors = prop_oneof![Just(ColorMode::Truecolor), prop::sample::select(ColorMode::value_variants())];
    (colors, prop::sample::select(Glyphs::value_variants())).prop_map(|(color, glyphs)| Display { color, glyphs })
}

fn labels() -> impl Strategy<Value = Vec<(u16, u16, String, Style)>> {
    let colors =
        || prop::sample::select(vec![Color::Reset, Color::LightRed, Color::Indexed(99), Color::Rgb(9, 80, 200)]);
    let modifiers =
        prop::sample::select(vec![Modifier::empty(), Modifier::empty(), Modifier::BOLD, Modifier::REVERSED]);
    let style = (colors(), colors(), modifiers)
        .prop_map(|(fg, bg, modifier)| Style::new().fg(fg).bg(bg).add_modifier(modifier));
    prop::collection::vec((0..70_u16, 0..9_u16, "(a|b|é|e\u{301}|日|─| | {12}){1,9}", style), 0..5)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_terminal_shows_the_intended_cells(
        (width, height, edit_support) in (2..70_u16, 2..9_u16, any::<bool>()),
        (display, grain) in (displays(), 0..60_u32),
        frames in prop::collection::vec((0..24_u32, labels(), prop_oneof![0..600_usize, 0..20_000_usize]), 1..6),
    ) {
        let mut bench = Bench::new(Size::new(width, height), display, edit_support);
        for (shift, labels, budget) in frames {
            bench.landscape(shift, grain);
            for (x, y, text, style) in labels {
                let (x, y) = (x % width, y % height);
                Clear.render(Rect::new(x, y, 1, 1), &mut bench.buffer);
                bench.buffer.set_string(x, y, text, style);
            }
            bench.send(budget);
            bench.check();
        }
        for _ in 0..bench.encoder.wanted.len() {
            if bench.send(300) == 0 {
                break;
            }
            bench.check();
        }
        prop_assert!(bench.encoder.is_exact());
        prop_assert_eq!(&bench.encoder.shown, &bench.encoder.wanted);
    }
}

#[test]
fn a_moving_picture_keeps_its_budget_and_stays_close() {
    for (budget, least_psnr) in [(4000, 23.0), (14_000, 28.0), (160_000, 36.0)] {
        let mut bench = Bench::new(Size::new(200, 50), TRUECOLOR, true);
        for frame in 0..6 {
            bench.landscape(frame * 13, 40);
            let bytes = bench.send(budget);
            if frame > 1 {
                assert!(bytes < budget * 5 / 4, "{bytes} of {budget}");
                assert!(bench.psnr() > least_psnr, "{} dB from {bytes} of {budget}", bench.psnr());
            }
        }
    }
}

#[test]
fn a_pan_reuses_what_is_on_the_screen() {
    let psnr_after_pan = |slide: bool| {
        let mut bench = Bench::new(Size::new(120, 30), TRUECOLOR, slide);
        bench.landscape(40, 90);
        while bench.send(50_000) > 0 {}
        bench.landscape(31, 90);
        bench.send(4000);
        bench.check();
        bench.psnr()
    };
    assert!(psnr_after_pan(true) > psnr_after_pan(false) + 6.0);
}

#[test]
fn text_goes_first_and_a_still_screen_costs_nothing() {
    let mut bench = Bench::new(Size::new(80, 24), TRUECOLOR, true);
    bench.landscape(0, 40);
    bench.buffer.set_string(0, 23, "status line", Style::reset());
    bench.encoder.want(&bench.buffer);
    assert!(bench.encoder.encode(2000).starts_with(b"\x1b[24Hstatus line"));
    while bench.send(2000) > 0 {}
    assert!(bench.encoder.is_exact());
    bench.encoder.want(&bench.buffer);
    assert!(!bench.encoder.has_news());
}

#[test]
fn refinement_starts_with_the_largest_error() {
    let mut bench = Bench::new(Size::new(100, 40), TRUECOLOR, true);
    bench.landscape(0, 40);
    bench.send(8000);
    let index = 35 * 100 + 60;
    (bench.buffer.content[index].fg, bench.buffer.content[index].bg) =
        (Color::Rgb(255, 0, 255), Color::Rgb(255, 9, 255));
    bench.send(100);
    assert_eq!(Some(bench.emulated_patch(index)), bench.encoder.wanted[index].patch());
    assert!(!bench.encoder.is_exact());
}

#[test]
fn control_codes_in_a_cell_are_not_obeyed() {
    let mut bench = Bench::new(Size::new(4, 1), TRUECOLOR, true);
    for (cell, symbol) in bench.buffer.content.iter_mut().zip(["\x1b[2J", "\u{9b}", "\u{202e}", "\x07"]) {
        cell.set_symbol(symbol);
    }
    bench.encoder.want(&bench.buffer);
    assert_eq!(String::from_utf8(bench.encoder.encode(100)).unwrap(), "\x1b[H????".replace('?', "\u{FFFD}"));
}
