//! Encoding frames of 200×50 cells while the camera turns, beside ratatui's own backend.
//!
//! The frames show the v1.19 sample if it lies beside the checkout, and otherwise a generated world. Each benchmark
//! also prints the mean size of its frames, raw and deflated as by `ssh -C`, and their PSNR as a terminal shows them.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use divan::Bencher;
use divan::counter::ItemsCount;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use halfblock::geom::{ChunkPos, cell_of};
use halfblock::picture::{Picture, Rgb};
use halfblock::render::{Camera, Look, Meshes, Renderer, Scene};
use halfblock::session::{Opening, Session};
use halfblock::term::{ColorMode, Display, EditSupport, Encoder, Glyphs};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use ratatui::widgets::Widget;

const SIZE: Size = Size::new(200, 50);
const DISPLAY: Display = Display { color: ColorMode::Truecolor, glyphs: Glyphs::Half };
/// A held key turns once round in about this many seconds.
const TURN_SECONDS: f32 = 2.86;

/// A turn as a link of 1 Mbit/s shows it at 10.5 frames a second.
static TURN: LazyLock<Vec<Picture>> = LazyLock::new(|| turn(10.5));

fn turn(frames_a_second: f32) -> Vec<Picture> {
    let count = (frames_a_second * TURN_SECONDS) as u32;
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/worlds/v1.19");
    let opening = Opening { world: sample.exists().then_some(sample), seed: Some(1), ..Opening::default() };
    let mut session = Session::open(&opening).unwrap();
    let start = session.start();
    session.load(ChunkPos::of(cell_of(start.eye)).square(12));
    let (survey, world) = (session.survey(), session.world());
    let scene = Scene { survey: Some(&survey), ..Scene::new(&world, session.registry(), session.dimension()) };
    let mut renderer = Renderer::new(Arc::new(Meshes::new()));
    let frames = (0..count).map(|frame| {
        let camera = Camera::new(start.turned(f64::from(frame * 360) / f64::from(count), 0.0));
        let mut picture = Picture::new(DISPLAY.pixel_size(SIZE));
        renderer.draw_complete(&scene, &camera, &Look::default(), &mut picture);
        picture
    });
    frames.collect()
}

fn cells(picture: &Picture) -> Buffer {
    let mut buffer = Buffer::empty(SIZE.into());
    DISPLAY.picture(picture).render(buffer.area, &mut buffer);
    buffer
}

fn with_ratatui() -> Vec<Vec<u8>> {
    let mut shown = Buffer::empty(SIZE.into());
    let frames = TURN.iter().map(cells).map(|wanted| {
        let mut bytes = Vec::new();
        CrosstermBackend::new(&mut bytes).draw(shown.diff_iter(&wanted)).unwrap();
        shown = wanted;
        bytes
    });
    frames.collect()
}

fn with_ours(turn: &[Picture], budget: usize, slide: bool) -> Vec<Vec<u8>> {
    let mut encoder = Encoder::new(SIZE, DISPLAY.color, EditSupport { erase: true, slide });
    let frames = turn.iter().map(cells).map(|wanted| {
        encoder.want(&wanted);
        encoder.encode(budget)
    });
    frames.collect()
}

fn psnr(screen: &vt100::Screen, exact: &Picture) -> f32 {
    let shown = Picture::from_fn(exact.size(), |at| {
        let cell = screen.cell(at.y as u16 / 2, at.x as u16).unwrap();
        let is_inked = cell.contents() == "█" || cell.contents() == ["▀", "▄"][at.y as usize % 2];
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        match if is_inked { cell.fgcolor() } else { cell.bgcolor() } {
            vt100::Color::Rgb(r, g, b) => Rgb::new(r, g, b),
            vt100::Color::Idx(index @ 16..232) => {
                Rgb::new(level((index - 16) / 36), level((index - 16) / 6 % 6), level((index - 16) % 6))
            }
            vt100::Color::Idx(index @ 232..) => Rgb::hex(0x01_0101 * (8 + 10 * u32::from(index - 232))),
            _ => Rgb::BLACK,
        }
    });
    let errors = shown.pixels().iter().zip(exact.pixels()).map(|(a, b)| a.to_vec3().distance_squared(b.to_vec3()));
    -10.0 * (errors.sum::<f32>() / (3 * exact.pixels().len()) as f32).log10()
}

fn measure(bencher: Bencher, turn: &[Picture], encode: impl Fn() -> Vec<Vec<u8>> + Sync) {
    let mut terminal = vt100::Parser::new(SIZE.height.try_into().unwrap(), SIZE.width.try_into().unwrap(), 0);
    let mut deflated = ZlibEncoder::new(Vec::new(), Compression::default());
    let (mut raw, mut mean, mut least) = (0, 0.0, f32::INFINITY);
    for (bytes, exact) in encode().iter().zip(turn) {
        terminal.process(bytes);
        deflated.write_all(bytes).and_then(|()| deflated.flush()).unwrap();
        let psnr = psnr(terminal.screen(), exact);
        (raw, mean, least) = (raw + bytes.len(), mean + psnr / turn.len() as f32, least.min(psnr));
    }
    let [raw, deflated] = [raw, deflated.get_ref().len()].map(|bytes| bytes as f32 / 1000.0 / turn.len() as f32);
    println!("\n{raw:.1} kB a frame, {deflated:.1} kB deflated; PSNR {mean:.1} dB, at least {least:.1} dB");
    bencher.counter(ItemsCount::new(turn.len())).bench(encode);
}

#[divan::bench(sample_count = 5)]
fn ratatui_backend(bencher: Bencher) {
    measure(bencher, &TURN, with_ratatui);
}

#[divan::bench(sample_count = 5)]
fn exact(bencher: Bencher) {
    measure(bencher, &TURN, || with_ours(&TURN, 10_000_000, true));
}

/// The budgets of a local terminal, 10 Mbit/s and 1 Mbit/s.
#[divan::bench(sample_count = 5, args = [160_000, 35_000, 11_900])]
fn within_bytes(bencher: Bencher, budget: usize) {
    measure(bencher, &TURN, || with_ours(&TURN, budget, true));
}

#[divan::bench(sample_count = 5, args = [11_900])]
fn within_bytes_without_sliding(bencher: Bencher, budget: usize) {
    measure(bencher, &TURN, || with_ours(&TURN, budget, false));
}

/// What more frames a second cost in quality, when they share 1 Mbit/s.
#[divan::bench(sample_count = 1, args = [10.5, 19.5])]
fn frames_a_second_at_1_mbit(bencher: Bencher, frames: f32) {
    let turn = turn(frames);
    measure(bencher, &turn, || with_ours(&turn, (125_000.0 / frames) as usize, true));
}
