//! `halfblock map`.

use std::convert::Infallible;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use glam::{IVec2, UVec2, Vec3Swizzles};
use indicatif::ProgressBar;
use itertools::Itertools;
use ratatui::layout::Size;

use super::load::warn;
use super::options::{Common, PaletteArg, numbers};
use super::output::{is_reader_gone, progress_bar, stdout};
use super::{Status, note, print_json};
use crate::geom::{BlockBox, WORLD_LIMIT, cell_of};
use crate::picture::{Picture, Rgb};
use crate::render::map::{BACKDROP, Export, Layer, Style};
use crate::session::Session;
use crate::survey::{Cluster, Survey};
use crate::term::{self, Display, DisplayOptions, Graphics};
use crate::text::{Diagnostic, printable};
use crate::world::Sky;
use crate::world::summary::TopView;

/// How far round its start an endless world is drawn, unless an area is given.
const ENDLESS_REACH: i32 = 512;

/// What a map is fitted to when no terminal is there to ask, and the most that a given scale may then make of it.
const PIPED_SIZE: Size = Size::new(80, 24);
const LARGEST_PRINTED: i32 = 2048;

/// A printed map leaves out far terrain that would make it more than this many times as wide as the main terrain.
const MOST_SHRINKING: i64 = 3;
const AREAS_LISTED: usize = 12;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; by default, the generated world
    world: Option<PathBuf>,
    /// Write a PNG, clear where nothing exists, instead of drawing in the terminal
    #[arg(short, long, value_name = "FILE.png", value_parser = super::options::output("png"))]
    output: Option<PathBuf>,
    /// Two opposite corners, both included; by default, the whole world, or 1024 blocks square of an endless one
    #[arg(long, value_name = "X1,Z1,X2,Z2", allow_hyphen_values = true, value_parser = numbers::<4>)]
    area: Option<[f64; 4]>,
    #[command(flatten)]
    colors: PaletteArg,
    /// By default 1, or in the terminal whatever fits
    #[arg(long, value_name = "BLOCKS_PER_PIXEL", allow_negative_numbers = true, value_parser = clap::value_parser!(i32).range(1..=1 << 22))]
    scale: Option<i32>,
    /// Leave out everything above this height, to see caves or the nether under its roof
    #[arg(long, value_name = "Y", allow_negative_numbers = true, value_parser = clap::value_parser!(i16))]
    below: Option<i16>,
    /// Colour the map by something else
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    overlay: Layer,
    #[command(flatten)]
    display: DisplayOptions,
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    ensure!(args.output.is_some() || !common.json, "`--json` describes the picture's file, so it needs `-o FILE.png`");
    let mut session = Session::open(&common.opening(args.world.as_deref()))?;
    warn(&mut session);
    let survey = session.survey();
    survey.find_regions(args.area.map(|_| ground_box(area(args, &survey, None, None))));
    let top_view = TopView { top_blocks: args.colors.palette, ceiling: args.below.map(i32::from) };
    // An overlay has something to say of a chunk of air too.
    let clusters =
        if args.area.is_some() { Vec::new() } else { survey.clusters(top_view, args.overlay != Layer::Terrain) };
    let (shown, left_out) =
        clusters.split_at(if args.output.is_some() { clusters.len() } else { printable_count(&clusters) });
    let terrain = shown.iter().map(|cluster| cluster.area).reduce(BlockBox::union);
    let (min, max) = area(args, &survey, terrain, session.built());
    let terminal = args.output.is_none().then(|| term::local::ask(args.display));
    let scale = match terminal {
        None => args.scale.unwrap_or(1),
        Some((_, graphics)) => printed_scale(args.scale, max - min + 1, graphics)?,
    };
    if args.below.is_none() && survey.source().dimension().sky == Sky::Nether {
        note("this is the nether from above its roof; `--below 72` looks under it");
    }
    let mut export =
        Export::new(&survey, min, max, scale, Style::with_layer(top_view, args.overlay)).map_err(|error| {
            if clusters.len() < 2 {
                return anyhow!(error);
            }
            let places =
                format!("the terrain lies in {} places far apart, each of which can be drawn alone:", clusters.len());
            anyhow!(Diagnostic::new(error.without_advice()).help(format!("{places} {}", list_areas(&clusters))))
        })?;
    if Layer::OF_RECORDS.contains(&args.overlay) {
        export.values = Some(super::chunks::values(&session, ground_box((min, max)), args.overlay)?);
    }
    let bar = progress_bar("mapping", export.steps());
    if let Some((display, graphics)) = terminal {
        print(&export, display, graphics, bar)?;
    } else if let Some(path) = &args.output {
        crate::output::write(path, |out| export.write_png(out, move || bar.inc(1)))?;
    }

    if !left_out.is_empty() {
        note(format_args!("terrain far from here is left out: {}", list_areas(left_out)));
    }
    warn(&mut session);
    let damage = survey.take_damage();
    for message in &damage {
        note(format_args!("warning: {}", printable(message)));
    }
    if common.json {
        let UVec2 { x: width, y: height } = export.size();
        let report = serde_json::json!({
            "file": args.output.as_deref().map(Path::to_string_lossy), "width": width, "height": height,
            "area": [min.x, min.y, max.x, max.y], "scale": scale, "palette": args.colors.palette.to_string(),
            "damaged_chunks": damage.len(),
        });
        print_json(report)?;
    } else if args.output.is_none() && !is_reader_gone() {
        note(format_args!("x {} to {}, z {} to {}, north up, scale {scale}", min.x, max.x, min.y, max.y));
    }
    Ok(Status::Done)
}

/// How many clusters, from the largest on, a printed map can show before the largest shrinks to a speck.
fn printable_count(clusters: &[Cluster]) -> usize {
    let side = |area: BlockBox| i64::from((area.max - area.min).xz().max_element());
    let Some(main) = clusters.first().map(|main| main.area) else { return 0 };
    let so_far = clusters.iter().scan(main, |whole, cluster| {
        *whole = whole.union(cluster.area);
        Some(*whole)
    });
    so_far.take_while(|whole| side(*whole) <= MOST_SHRINKING * side(main)).count()
}

fn list_areas(clusters: &[Cluster]) -> String {
    let describe = |&Cluster { area: BlockBox { min, max }, chunks }: &Cluster| {
        let chunks = chunks.map(|count| format!(" ({count} chunk{})", if count == 1 { "" } else { "s" }));
        format!("`--area {},{},{},{}`{}", min.x, min.z, max.x, max.z, chunks.unwrap_or_default())
    };
    let more = (clusters.len() > AREAS_LISTED).then(|| format!("and {} smaller ones", clusters.len() - AREAS_LISTED));
    clusters.iter().take(AREAS_LISTED).map(describe).chain(more).join(", ")
}

/// The north-west and south-east blocks. `terrain` is round a save's blocks, and `built` round a scene's.
fn area(args: &Args, survey: &Survey, terrain: Option<BlockBox>, built: Option<BlockBox>) -> (IVec2, IVec2) {
    let (a, b) = match args.area.map(|corners| corners.map(|number| number.floor() as i32)) {
        Some([x1, z1, x2, z2]) => (IVec2::new(x1, z1), IVec2::new(x2, z2)),
        None => {
            terrain.or(built.filter(|_| survey.source().bounds().is_none())).or_else(|| survey.bounds()).map_or_else(
                || {
                    let start = cell_of(survey.source().start(survey.registry()).eye).xz();
                    (start - ENDLESS_REACH, start + ENDLESS_REACH - 1)
                },
                |bounds| (bounds.min.xz(), bounds.max.xz()),
            )
        }
    };
    let within = |corner: IVec2| corner.clamp(IVec2::splat(-WORLD_LIMIT), IVec2::splat(WORLD_LIMIT));
    (within(a.min(b)), within(a.max(b)))
}

fn ground_box((min, max): (IVec2, IVec2)) -> BlockBox {
    BlockBox::new(min.extend(0).xzy(), max.extend(0).xzy())
}

fn window() -> Option<Size> {
    io::stdout().is_terminal().then(term::local::size).flatten()
}

/// The pixels that fit in the window. Two rows are left for the caption and the prompt.
fn room(graphics: Option<Graphics>) -> IVec2 {
    let Size { width, height } = window().unwrap_or(PIPED_SIZE);
    let cells = UVec2::new(width.into(), height.saturating_sub(2).into());
    let pixels = graphics.map_or(cells * UVec2::new(1, 2), |graphics| (cells * graphics.cell).min(graphics.largest));
    pixels.max(UVec2::ONE).as_ivec2()
}

/// The scale asked for, unless its lines would wrap, or else the one that fits the window.
fn printed_scale(asked: Option<i32>, blocks: IVec2, graphics: Option<Graphics>) -> anyhow::Result<i32> {
    let fitting = |pixels: IVec2| ((blocks + pixels - 1) / pixels).max_element();
    let Some(scale) = asked else { return Ok(fitting(room(graphics))) };
    let tallest = graphics.map_or(LARGEST_PRINTED, |graphics| graphics.largest.y.min(LARGEST_PRINTED as u32) as i32);
    let least = fitting(IVec2::new(window().map_or(LARGEST_PRINTED, |_| room(graphics).x), tallest));
    ensure!(scale >= least, "the map is too large to print; `--scale {least}` would fit, or use `-o FILE.png`");
    Ok(scale)
}

fn print(export: &Export, display: Display, graphics: Option<Graphics>, bar: ProgressBar) -> io::Result<()> {
    let mut colors = Vec::new();
    let color = |&[r, g, b, alpha]: &[u8; 4]| if alpha == 0 { BACKDROP } else { Rgb::new(r, g, b) };
    let Ok(()) = export.rows(
        move || bar.inc(1),
        |row| {
            colors.extend(row.iter().map(color));
            Ok::<_, Infallible>(())
        },
    );
    if let Some(graphics) = graphics {
        // A small map is enlarged, but a block gets no wider than it would be in characters.
        let size = export.size();
        let zoom = (room(Some(graphics)).as_uvec2() / size).min_element().clamp(1, graphics.cell.x);
        let picture = Picture::from_fn(size * zoom, |at| colors[(at.y / zoom * size.x + at.x / zoom) as usize]);
        return graphics.print(&picture, stdout());
    }
    // Finer glyphs have more pixels to a cell, which the map is stretched over.
    let (size, halves) = (export.size(), UVec2::new(1, 2));
    let picture = Picture::from_fn((size * display.cell_size() + halves - 1) / halves, |pixel| {
        let at = (pixel * halves / display.cell_size()).min(size - 1);
        colors[(at.y * size.x + at.x) as usize]
    });
    display.print(&picture, stdout())
}
