//! `halfblock shot`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::UVec2;

use super::Status;
use super::cut_out::CutOut;
use super::load::warn;
use super::options::{CameraArgs, Common, ground_area, output};
use super::output::stdout;
use crate::geom::{BlockBox, ChunkPos, cell_of};
use crate::picture::Picture;
use crate::render::{Camera, Hidden, Look, Meshes, Overlay, Renderer, Scene, full_chunk_radius};
use crate::session::Session;
use crate::ui::actors::{Actors, weather};

const MAX_SIDE: u32 = 8192;
/// How many blocks an isometric picture spans, of a world too large to show whole.
const ISOMETRIC_SPAN: f64 = 96.0;
const LARGEST_BUILD: i32 = 512;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A save, a structure, a scene or a .hbw file; by default, the generated world
    world: Option<PathBuf>,
    /// Where to write the picture; `-` for standard output
    #[arg(short, long, value_name = "FILE.png", value_parser = output("png"))]
    output: PathBuf,
    /// In pixels. A terminal of 200x50 cells shows 200x100
    #[arg(long, value_name = "WxH", default_value = "960x540", value_parser = size)]
    size: UVec2,
    #[command(flatten)]
    camera: CameraArgs,
    /// The time of day in ticks: 0 is morning, 6000 noon and 18000 midnight; by default, the world's own
    #[arg(long, value_name = "TICKS")]
    time: Option<u32>,
    /// Draw without perspective: a whole build, or the ground round `--at`
    #[arg(long)]
    isometric: bool,
    /// With --isometric, cut out the ground between these corners and show all of it
    #[arg(long, value_name = "X1,Z1,X2,Z2", allow_hyphen_values = true, value_parser = ground_area, requires = "isometric", conflicts_with = "at")]
    area: Option<BlockBox>,
    /// Leave out everything above this height
    #[arg(long, value_name = "Y", allow_negative_numbers = true)]
    below: Option<i32>,
    /// Light everything evenly, at night and in caves too
    #[arg(long)]
    full_bright: bool,
    /// Paint every face in its material's map colour
    #[arg(long)]
    map_colors: bool,
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |word: &str| match word.trim().parse() {
        Ok(side @ 1..=MAX_SIDE) => Ok(side),
        _ => Err(format!("`{}` is not a number of pixels from 1 to {MAX_SIDE}", word.trim())),
    };
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("expected a width and a height, such as 200x100")?;
    Ok(UVec2::new(side(width)?, side(height)?))
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    let is_piped = args.output == Path::new("-");
    anyhow::ensure!(!(is_piped && common.json), "`--json` and `-o -` would both write to standard output");
    let mut session = Session::open(&common.opening(args.world.as_deref()))?;
    warn(&mut session);
    let cut_out = args.area.map(|area| CutOut::of(&mut session, area, args.below)).transpose()?;
    let camera = camera(args, &session, cut_out.as_ref());
    let mut png = Vec::new();
    draw(args, &mut session, &camera, cut_out).write_png(&mut png)?;
    if is_piped {
        let mut out = stdout();
        out.write_all(&png)?;
        out.flush()?;
    } else {
        crate::output::write(&args.output, |out| out.write_all(&png))?;
    }
    if common.json {
        let (pose, file) = (camera.pose, args.output.to_string_lossy());
        let report = serde_json::json!({
            "file": file, "width": args.size.x, "height": args.size.y, "at": pose.feet(), "look": [pose.yaw, pose.pitch],
        });
        super::print_json(report)?;
    }
    Ok(Status::Done)
}

fn camera(args: &Args, session: &Session, cut_out: Option<&CutOut>) -> Camera {
    let pose = args.camera.pose(session.start());
    if !args.isometric {
        return Camera::new(pose);
    }
    let build = session.built().filter(|build| !args.camera.is_placed() && build.size().max_element() <= LARGEST_BUILD);
    match cut_out.map(|cut_out| cut_out.bounds).or(build) {
        Some(build) => Camera::isometric_of(build.aabb(), pose.yaw, args.size, 1.0),
        None => Camera::isometric(pose.feet(), pose.yaw, ISOMETRIC_SPAN),
    }
}

fn draw(args: &Args, session: &mut Session, camera: &Camera, cut_out: Option<CutOut>) -> Picture {
    let look = Look {
        view_distance: args.camera.view_distance,
        overlay: if args.map_colors { Overlay::MapColors } else { Overlay::None },
        full_bright: args.full_bright,
        hidden: args.below.map(|ceiling| -> Arc<Hidden> { Arc::new(move |pos, _| pos.y > ceiling) }),
    };
    let (survey, world) = (session.survey(), session.world());
    let unloaded = Scene { survey: Some(&survey), ..Scene::new(&world, session.registry(), session.dimension()) };
    let radius = full_chunk_radius(&unloaded, camera, &look, args.size, 1.0);
    let centre = ChunkPos::of(cell_of(camera.focus));
    session.load(centre.square(radius).filter(|pos| cut_out.is_none() && pos.is_within(radius, centre)));

    let world = cut_out.map_or_else(|| session.world(), |cut_out| cut_out.world);
    let actors = Actors::of(&world, session.sim(), camera.focus);
    let scene = Scene {
        survey: Some(&survey),
        time_of_day: args.time.map_or(session.sim().time() as i64, i64::from),
        weather: weather(session.sim()),
        figures: &actors.figures,
        loose_blocks: &actors.loose_blocks,
        ..Scene::new(&world, session.registry(), session.dimension())
    };
    let mut picture = Picture::new(args.size);
    Renderer::new(Arc::new(Meshes::new())).draw_complete(&scene, camera, &look, &mut picture);

    session.note_damage(survey.take_damage());
    warn(session);
    picture
}
