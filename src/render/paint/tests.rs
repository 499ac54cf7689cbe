//! The rasterizer against a ray caster that tries every box.

use std::sync::Arc;

use glam::DVec3;
use itertools::iproduct;
use proptest::prelude::*;

use super::lanes::{LANES, SAMPLE_X, SAMPLE_Y};
use super::*;
use crate::geom::{Aabb, BlockPos, Direction, Pose};
use crate::render::Camera;
use crate::render::appearance::Appearances;
use crate::render::testing::{TestWorld, registry};
use crate::world::cell_offset;

/// In blocks. Within this of an edge, either answer is right.
const TOLERANCE: f64 = 0.004;

struct Sample {
    /// To what it shows at depth 1.
    ray: DVec3,
    shown: Option<(f64, BlockPos, Direction)>,
}

fn rasterize(world: &TestWorld, camera: &Camera) -> Vec<Sample> {
    let (appearances, view) = (Appearances::new(Arc::clone(registry())), View::new(camera, UVec2::new(36, 24), 1.0));
    let chunks = world.meshes(&appearances);
    let sections = chunks.iter().flat_map(|chunk| &chunk.sections);
    let mut placed: Vec<Placed> =
        sections.filter_map(|section| Placed::new(&section.mesh, section.origin, &view)).collect();
    placed.sort_by_key(|placed| placed.distance.to_bits());
    let frame = Frame {
        view: &view,
        placed: &placed,
        texels: &appearances.texels(),
        registry: registry(),
        overlay: Overlay::None,
        atmosphere: &Atmosphere::new(&world.scene(), 512.0),
        panorama: None,
        shadows: &Shadows::default(),
        eye_in_shadows: Vec3::ZERO,
        cloud_offset: Vec2::ZERO,
        openness: 1.0,
    };
    let (mut canvas, tile) = (Canvas::default(), Tile { corner: UVec2::new(2, 4), size: UVec2::new(34, 20) });
    frame.rasterize(Level::new(), tile, &mut canvas);
    let simd = fearless_simd::Fallback::new();
    let sample = |(y, x, lane): (u32, u32, usize)| {
        let hit = canvas.opaque.load(simd, (y * canvas.size.x + x) as usize);
        let pixel = (tile.corner + UVec2::new(x, y) * 2).as_vec2() + Vec2::new(SAMPLE_X[lane], SAMPLE_Y[lane]);
        let shown = (hit.nearness[lane] > 0.0).then(|| {
            let (id, depth) = (hit.faces[lane], f64::from(hit.nearness[lane].recip()));
            let (face, origin) = (frame.face(id), placed[(id >> FACE_BITS) as usize].origin);
            (depth, origin + cell_offset(face.cell.into()), face.flags.direction())
        });
        Sample { ray: (view.to_world * pixel.extend(1.0)).as_dvec3(), shown }
    };
    iproduct!(0..canvas.size.y, 0..canvas.size.x, 0..LANES).map(sample).collect()
}

fn cast(boxes: &[Aabb], grown: f64, eye: DVec3, ray: DVec3) -> f64 {
    let entries = boxes.iter().filter_map(|part| part.grown(grown).ray_entry(eye, ray));
    entries.map(|(depth, _)| depth).fold(f64::INFINITY, f64::min)
}

fn cell(range: std::ops::Range<i32>) -> impl Strategy<Value = [i32; 3]> {
    prop::array::uniform3(range)
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn each_sample_shows_what_its_ray_hits(
        builds in prop::collection::vec((cell(-5..4), cell(0..3), 0..4usize), 8..20),
        eye in prop::array::uniform3(0.1..0.9),
        (yaw, pitch) in (-180.0..180.0, -90.0..90.0),
    ) {
        let mut world = TestWorld::new();
        for (from, size, kind) in builds {
            let to = (BlockPos::from(from) + BlockPos::from(size)).to_array();
            world.fill(from, to, ["stone", "dirt", "stone_slab[type=top]", "oak_stairs[facing=west]"][kind]);
        }
        world.set([0, 0, 0], "air");
        let outline = |cell: BlockPos| {
            let parts = &registry()[world.world.block(cell).unwrap()].shape.outline;
            parts.iter().map(move |part| part.moved(cell.as_dvec3()))
        };
        let boxes: Vec<Aabb> = crate::geom::BlockBox::cell(BlockPos::ZERO).grown(6).cells().flat_map(outline).collect();
        let eye = DVec3::from(eye);
        for Sample { ray, shown } in rasterize(&world, &Camera::new(Pose { eye, yaw, pitch })) {
            let depth = shown.map_or(f64::INFINITY, |(depth, ..)| depth);
            prop_assert!((cast(&boxes, TOLERANCE, eye, ray)..=cast(&boxes, -TOLERANCE, eye, ray)).contains(&depth));
            if let Some((depth, cell, direction)) = shown {
                let point = eye + ray * depth;
                prop_assert!(outline(cell).any(|part| part.grown(TOLERANCE).overlaps(Aabb::new(point, point))));
                prop_assert!(direction.offset().as_dvec3().dot(ray) < 0.0);
            }
        }
    }

    /// Round angles and places put edges exactly on samples, which is where cracks open.
    #[test]
    fn a_closed_room_has_no_crack_even_at_the_edge_of_the_world(
        bumps in prop::collection::vec((-9..9, -9..9), 60),
        eye in cell(-12..12),
        (yaw, pitch) in (0..8, -2..=2),
    ) {
        let mut world = TestWorld { origin: BlockPos::new(29_999_984, 0, -29_999_984), ..TestWorld::new() };
        world.fill([-10, -5, -10], [10, 5, 10], "stone").fill([-9, -4, -9], [9, 4, 9], "air");
        for (x, z) in bumps {
            world.set([x, if x % 2 == 0 { -4 } else { 4 }, z], "dirt");
        }
        let eye = world.origin.as_dvec3() + BlockPos::from(eye).as_dvec3() / 4.0 + DVec3::Y * 0.125;
        let pose = Pose { eye, yaw: f64::from(yaw) * 45.0, pitch: f64::from(pitch) * 45.0 };
        prop_assert!(rasterize(&world, &Camera::new(pose)).iter().all(|sample| sample.shown.is_some()));
    }
}

#[test]
fn tiles_cover_any_picture_once() {
    for size in [(0, 0), (1, 1), (20, 12), (65, 129), (200, 100), (1001, 3)].map(UVec2::from) {
        let mut covered = vec![0; size.element_product() as usize];
        for tile in Tile::covering(size) {
            assert!(tile.size.cmple(MAX_TILE).all() && tile.corner % 2 == UVec2::ZERO);
            for (y, x) in iproduct!(0..tile.size.y, 0..tile.size.x) {
                covered[((tile.corner.y + y) * size.x + tile.corner.x + x) as usize] += 1;
            }
        }
        assert!(covered.iter().all(|times| *times == 1), "{size}");
    }
}
