use std::path::Path;
use std::sync::Arc;

use glam::{DVec3, UVec2};

use super::testing::{SIZE, TestWorld, registry, renderer, shoot};
use super::*;
use crate::geom::{Aabb, BlockPos, Direction};
use crate::picture::{Picture, Rgb};

const MIDDLE: UVec2 = UVec2::new(SIZE.x / 2, SIZE.y / 2);

/// Something of every kind that is drawn.
fn garden(origin: BlockPos) -> TestWorld {
    let mut world = TestWorld { origin, ..TestWorld::new() };
    world.fill([-6, -3, -6], [6, -1, 6], "checker").fill([-5, -2, 1], [-1, -1, 5], "water");
    world.fill([-3, 0, -3], [-3, 2, -3], "checker").fill([-4, 3, -4], [-2, 3, -2], "hedge");
    world.set([0, 0, 0], "checker_slab").set([2, 0, 3], "weed").set([0, 0, -3], "lamp");
    world.fill([3, 0, 0], [4, 1, 0], "red_pane").fill([2, 0, -2], [3, 1, -2], "blue_pane");
    world
}

fn garden_camera(world: &TestWorld) -> Camera {
    world.camera([2.5, 3.0, 7.0], [0.0, 1.0, 0.0])
}

/// `UPDATE_PICTURES=1` writes the reference instead.
fn assert_looks_like(picture: &Picture, name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/render/{name}.png"));
    if std::env::var_os("UPDATE_PICTURES").is_some() {
        return picture.write_png(std::fs::File::create(path).unwrap()).unwrap();
    }
    let found: &[u8] = bytemuck::cast_slice(picture.pixels());
    let mut expected = vec![0; found.len()];
    let file = std::io::Cursor::new(std::fs::read(path).unwrap());
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut expected).unwrap();
    // Another platform's sine may move a few samples across an edge.
    let differing = found.iter().zip(&expected).filter(|(found, expected)| found.abs_diff(**expected) > 2).count();
    assert!(differing <= found.len() / 500, "{name}: {differing} channels differ");
}

#[test]
fn the_garden_looks_as_its_reference_pictures_do() {
    let world = garden(BlockPos::ZERO);
    let figure = Figure {
        look: crate::entity::Look::of(&crate::entity::EntityKind::named("player")),
        feet: DVec3::new(0.5, 0.0, 2.5),
        yaw: 0.0,
        pitch: 0.0,
        size: glam::Vec3::new(0.6, 1.8, 0.6),
    };
    let block =
        LooseBlock { state: registry().named("checker"), at: DVec3::new(4.0, 2.4, 0.0), size: 1.0, flashing: false };
    let (figures, loose_blocks) = (&[figure], &[block]);
    let (scene, camera) = (world.scene(), garden_camera(&world));
    let isometric = Camera::isometric_of(Aabb::new(DVec3::splat(-5.0), DVec3::splat(5.0)), 135.0, SIZE, 1.0);
    for (name, scene, camera) in [
        ("noon", scene, camera),
        ("dawn", Scene { time_of_day: 23_700, ..scene }, camera),
        ("night", Scene { time_of_day: 18_000, ..scene }, camera),
        ("rain", Scene { weather: Weather::Rain, ..scene }, camera),
        ("snow", Scene { weather: Weather::Snow, ..scene }, camera),
        (
            "props",
            Scene { figures, loose_blocks, aimed: Some(BlockPos::new(3, -1, 2)), breaking: 0.7, ..scene },
            camera,
        ),
        ("diving", scene, world.camera([-1.5, -1.0, 5.5], [-4.0, -1.0, 1.0])),
        ("isometric", scene, isometric),
    ] {
        assert_looks_like(&shoot(&scene, &camera, &Look::default()), name);
    }
}

#[test]
fn vector_and_scalar_code_draw_the_same_picture() {
    let world = garden(BlockPos::ZERO);
    for time_of_day in [1000, 13_500] {
        let (scene, camera, look) = (Scene { time_of_day, ..world.scene() }, garden_camera(&world), Look::default());
        let mut scalar = Picture::new(SIZE);
        Renderer::scalar(Arc::default()).draw_complete(&scene, &camera, &look, &mut scalar);
        assert!(scalar == shoot(&scene, &camera, &look));
    }
}

#[test]
fn the_picture_is_the_same_thirty_million_blocks_out() {
    // A whole number of repeats of the clouds.
    let [near, far] = [0, 2560 * 11_700].map(|distance| {
        let world = garden(BlockPos::new(distance, 0, -distance));
        shoot(&Scene { time_of_day: 1000, ..world.scene() }, &garden_camera(&world), &Look::default())
    });
    assert!(near == far);
}

#[test]
fn at_noon_a_face_is_its_texture_times_its_shade() {
    let mut world = TestWorld::new();
    world.set([0, 0, 0], "chalk");
    for (direction, shade) in Direction::ALL.into_iter().zip([0.6, 0.6, 1.0, 0.4, 0.8, 0.8]) {
        let camera = world.camera((direction.offset().as_dvec3() + 0.5).to_array(), [0.5; 3]);
        let look = Look { full_bright: direction == Direction::Down, ..Look::default() };
        let found = shoot(&world.scene(), &camera, &look)[MIDDLE].to_vec3() * 255.0;
        assert!((found - 250.0 * shade).abs().max_element() < 2.5, "{direction}: {found}");
    }
}

#[test]
fn panes_blend_in_the_order_that_they_stand_in() {
    let mut world = TestWorld::new();
    world.set([0, 0, 0], "red_pane").set([0, 0, 2], "blue_pane");
    let seen_from = |z| shoot(&world.scene(), &world.camera([0.5, 0.5, z], [0.5, 0.5, 1.5]), &Look::default())[MIDDLE];
    let (red_first, blue_first) = (seen_from(-2.0), seen_from(5.0));
    assert!(red_first.r > blue_first.r + 30 && blue_first.b > red_first.b + 30, "{red_first} {blue_first}");
    assert!(red_first.g < 70, "the second pane must darken it too: {red_first}");
}

#[test]
fn a_wall_shades_the_ground_away_from_the_sun() {
    let mut world = TestWorld::new();
    world.fill([-8, 0, -8], [8, 0, 8], "chalk").fill([0, 1, -8], [0, 4, 8], "chalk");
    let ground = |time_of_day, x| {
        let camera = world.camera([x, 3.0, 0.5], [x, 0.0, 0.5]);
        shoot(&Scene { time_of_day, ..world.scene() }, &camera, &Look::default())[MIDDLE].luma()
    };
    assert!(ground(2000, -1.5) + 40 < ground(2000, 2.5));
    assert!(ground(10_000, 2.5) + 40 < ground(10_000, -1.5));
    assert!(ground(2000, -6.5).abs_diff(ground(2000, 2.5)) <= 1);
}

#[test]
fn a_picture_changes_only_with_what_it_shows() {
    let (mut world, mut renderer, mut picture) = (garden(BlockPos::ZERO), renderer(), Picture::new(SIZE));
    let (camera, look) = (garden_camera(&world), Look::default());
    let mut changes = |scene: &Scene| {
        let changed = renderer.draw_complete(scene, &camera, &look, &mut picture).changed;
        assert!(picture == shoot(scene, &camera, &look));
        changed
    };
    assert!(changes(&world.scene()));
    assert!(!changes(&Scene { time_of_day: 6099, tick: 99, ..world.scene() }));
    assert!(!changes(&world.set([0, 0, 40], "chalk").scene()));
    assert!(changes(&world.set([0, 1, 2], "chalk").scene()));
    assert!(changes(&Scene { aimed: Some(BlockPos::new(0, 1, 2)), ..world.scene() }));
}

#[test]
fn meshes_arrive_in_the_background_and_go_when_no_viewer_is_near() {
    let (world, meshes, mut picture) = (garden(BlockPos::new(100, 0, 0)), Arc::new(Meshes::new()), Picture::new(SIZE));
    let (camera, look) = (world.camera([0.0, 20.0, 70.0], [0.0; 3]), Look::default());
    let mut viewers = [(); 2].map(|()| Renderer::new(Arc::clone(&meshes)));
    while !viewers[0].draw(&world.scene(), &camera, &look, &mut picture, 1.0).complete {
        std::thread::yield_now();
    }
    assert!(picture == shoot(&world.scene(), &camera, &look));
    assert!(viewers[1].draw(&world.scene(), &camera, &look, &mut picture, 1.0).complete);
    for viewer in &mut viewers {
        assert!(meshes.held() > 0);
        viewer.draw(&world.scene(), &world.camera([9000.0, 0.0, 0.0], [0.0; 3]), &look, &mut picture, 1.0);
    }
    // A job may still be letting go of its own.
    while meshes.held() > 0 {
        std::thread::yield_now();
    }
}

#[test]
fn a_chunk_that_is_written_with_no_change_of_blocks_is_not_meshed_again() {
    let (mut world, mut renderer, mut picture) = (garden(BlockPos::ZERO), renderer(), Picture::new(SIZE));
    // From too far for an edit to be meshed within the frame.
    let (camera, look) = (world.camera([0.0, 20.0, 70.0], [0.0; 3]), Look::default());
    renderer.draw_complete(&world.scene(), &camera, &look, &mut picture);
    // As when an entity moves.
    world.world.chunk_mut(crate::geom::ChunkPos::default());
    let drawn = renderer.draw(&world.scene(), &camera, &look, &mut picture, 1.0);
    assert!(drawn.complete && !drawn.changed);
}

#[test]
fn overlays_paint_faces_and_list_their_colours() {
    let mut world = TestWorld::new();
    world.fill([-9, 0, -9], [9, 0, 9], "sand").set([0, 0, 0], "oak_planks").set([0, -5, 0], "iron_block");
    let (camera, mut picture) = (world.camera([0.5, 4.0, 0.5], [0.5, 0.0, 0.5]), Picture::new(SIZE));
    let mut draw = |overlay| {
        let drawn =
            renderer().draw_complete(&world.scene(), &camera, &Look { overlay, ..Look::default() }, &mut picture);
        (picture[MIDDLE], drawn.legend)
    };
    let [sand, wood] = ["sand", "oak_planks"].map(|name| registry()[registry().named(name)].colors.material.rgb);
    assert_eq!(draw(Overlay::MapColors), (wood, vec![sand, wood]));
    let red = Rgb::hex(0xff_0000);
    let paint = |pos, _, face| (pos == BlockPos::ZERO && face == Direction::Up).then_some(red);
    assert_eq!(draw(Overlay::Custom(&paint)), (red, vec![red]));
}

#[test]
fn a_cut_away_shows_what_is_buried_in_daylight() {
    let mut world = TestWorld::new();
    world.fill([-4, 0, -4], [4, 3, 4], "checker").set([0, 1, 0], "chalk");
    let look = Look { hidden: Some(Arc::new(|pos: BlockPos, _| pos.y > 1)), ..Look::default() };
    let picture = shoot(&world.scene(), &world.camera([0.5, 6.0, 0.5], [0.5, 0.0, 0.5]), &look);
    assert_eq!(picture[MIDDLE], Rgb::new(250, 250, 250));
}

#[test]
fn one_renderer_draws_any_size() {
    let (world, mut renderer) = (garden(BlockPos::ZERO), renderer());
    for size in [(0, 0), (1, 1), (0, 5), (131, 3), (3, 131)].map(UVec2::from) {
        let mut picture = Picture::new(size);
        renderer.draw_complete(&world.scene(), &garden_camera(&world), &Look::default(), &mut picture);
        assert!(!picture.pixels().contains(&Rgb::BLACK), "{size}");
    }
}
