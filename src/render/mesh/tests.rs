use std::sync::Arc;

use glam::Vec3;

use super::*;
use crate::block::BlockState;
use crate::geom::{BlockPos, ChunkPos};
use crate::render::appearance::Appearances;
use crate::render::testing::{TestWorld, registry};
use crate::world::cell_offset;

fn appearances() -> Appearances {
    Appearances::new(Arc::clone(registry()))
}

fn sections(world: &TestWorld) -> Vec<(BlockPos, Arc<Mesh>)> {
    let sections = world.meshes(&appearances()).into_iter().flat_map(|chunk| chunk.sections);
    sections.map(|section| (section.origin, section.mesh)).collect()
}

fn faces(world: &TestWorld, cell: [i32; 3], direction: Direction) -> Vec<Face> {
    let wanted = |origin: BlockPos, face: &Face| {
        origin + cell_offset(face.cell.into()) == cell.into() && face.flags.direction() == direction
    };
    let of_section = |(origin, mesh): (BlockPos, Arc<Mesh>)| {
        mesh.faces.iter().copied().filter(|face| wanted(origin, face)).collect::<Vec<_>>()
    };
    sections(world).into_iter().flat_map(of_section).collect()
}

/// The corners of every quad.
fn corners(world: &TestWorld) -> Vec<Vec3> {
    let mut corners = Vec::new();
    for (origin, mesh) in sections(world) {
        for (batch, geometry) in mesh.batches.iter().zip(&mesh.geometry) {
            for lane in bits(batch.present) {
                let vector = |lanes: &[[f32; BATCH]; 3]| Vec3::from(lanes.each_ref().map(|axis| axis[lane]));
                let (first, form) = (origin.as_vec3() + vector(&geometry.origin), geometry.form[lane].to_le_bytes());
                let [a, b] = [0, 1].map(|edge| vector(&geometry.edges[edge]) * f32::from(form[edge]));
                corners
                    .extend([first, first + a, first + b].into_iter().chain((form[2] == 0).then_some(first + a + b)));
            }
        }
    }
    corners
}

#[test]
fn a_face_is_culled_by_an_opaque_neighbour_or_by_the_same_glass() {
    let cases = [
        ("stone", "air", true),
        ("stone", "dirt", false),
        ("stone", "glass", true),
        ("stone", "oak_leaves", true),
        ("stone", "water", true),
        ("stone", "oak_slab", true),
        ("glass", "stone", false),
        ("glass", "glass", false),
        ("glass", "red_stained_glass", true),
        ("ice", "ice", false),
        ("oak_leaves", "oak_leaves", true),
        ("oak_slab", "oak_slab", false),
        ("oak_slab", "oak_slab[type=top]", true),
        ("water", "water", false),
        ("water", "kelp", false),
        ("water", "stone", false),
        ("water", "air", true),
    ];
    // Within a chunk, and across the border of two.
    for ((block, neighbor, is_drawn), x) in itertools::iproduct!(cases, [3, 15]) {
        let mut world = TestWorld::new();
        world.set([x, 0, 3], block).set([x + 1, 0, 3], neighbor);
        assert_eq!(!faces(&world, [x, 0, 3], Direction::East).is_empty(), is_drawn, "{block} beside {neighbor}");
    }
}

#[test]
fn faces_have_the_specified_shades() {
    let mut world = TestWorld::new();
    world.set([0, 0, 0], "stone");
    for (direction, shade) in Direction::ALL.into_iter().zip([0.6, 0.6, 1.0, 0.4, 0.8, 0.8]) {
        let found = faces(&world, [0, 0, 0], direction)[0].light.shade;
        assert!(found.iter().all(|found| (f32::from(*found) / 255.0 - shade).abs() < 0.006), "{direction}: {found:?}");
    }
}

#[test]
fn a_corner_darkens_by_a_quarter_for_each_block_and_fully_between_two_sides() {
    let north_west_corner = |blocks: &[[i32; 3]]| {
        let mut world = TestWorld::new();
        world.set([0, 0, 0], "stone");
        for block in blocks {
            world.set(*block, "stone");
        }
        faces(&world, [0, 0, 0], Direction::Up)[0].light.shade[0]
    };
    let (west, north, diagonal) = ([-1, 1, 0], [0, 1, -1], [-1, 1, -1]);
    assert_eq!(north_west_corner(&[diagonal]), 191);
    assert_eq!(north_west_corner(&[west]), 191);
    assert_eq!(north_west_corner(&[west, diagonal]), 127);
    assert_eq!(north_west_corner(&[west, north]), 63);
}

#[test]
fn light_is_smooth_from_face_to_face() {
    let mut world = TestWorld::new();
    world.fill([10, 0, 0], [20, 0, 4], "stone").set([11, 1, 2], "torch");
    let [near, far] = [15, 16].map(|x| faces(&world, [x, 0, 2], Direction::Up)[0].light.block);
    assert!(near[0] > near[1] && far[0] > far[1]);
    assert_eq!([near[1], near[3]], [far[0], far[2]]);
}

#[test]
fn a_box_of_mixed_blocks_is_six_quads() {
    let mut world = TestWorld::new();
    world.fill([1, 1, 1], [9, 4, 6], "stone").fill([1, 1, 1], [4, 4, 3], "dirt");
    assert_eq!(corners(&world).len(), 6 * 4);
}

#[test]
fn water_slopes_with_its_level_and_its_cells_meet() {
    let mut world = TestWorld::new();
    world.fill([0, 0, -1], [7, 0, 1], "stone");
    for level in 0..8 {
        world.set([level, 0, 0], &format!("water[level={level}]"));
    }
    let surface = corners(&world).into_iter().filter(|corner| corner.y.fract() > 0.01 && corner.x.fract() == 0.0);
    let mut heights = [None; 9];
    for corner in surface {
        assert_eq!(heights[corner.x.round() as usize].get_or_insert(corner.y).to_bits(), corner.y.to_bits());
    }
    assert!(heights[1..].windows(2).all(|pair| pair[0] > pair[1] && pair[1].is_some()), "{heights:?}");
}

#[test]
fn a_waterlogged_block_is_drawn_with_its_water() {
    let mut world = TestWorld::new();
    world.set([0, 0, 0], "oak_slab[waterlogged=true]");
    let is_water =
        faces(&world, [0, 0, 0], Direction::Up).into_iter().map(|face| face.flags.contains(FaceFlags::WATER));
    assert_eq!(is_water.collect::<Vec<_>>(), [false, true]);
}

#[test]
fn an_edit_meshes_only_the_sections_that_it_shows_in() {
    let (mut world, appearances) = (TestWorld::new(), appearances());
    world.fill([0, -16, 0], [15, 20, 15], "stone");
    let build = |world: &TestWorld, old| {
        ChunkMesh::build(&Neighborhood::of(&world.world, ChunkPos::new(0, 0)), &appearances, None, old)
    };
    let before = build(&world, None);
    let after = build(world.set([8, 8, 8], "air"), Some(&before));
    let is_kept = before.sections.iter().zip(&after.sections).map(|(old, new)| Arc::ptr_eq(&old.mesh, &new.mesh));
    assert_eq!(is_kept.collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn every_block_that_has_quads_gets_a_mesh() {
    let appearances = appearances();
    for block in registry().blocks() {
        let mut world = TestWorld::new();
        world.world.set_block(BlockPos::splat(4), block.default_state);
        let BlockState { look, fluid, .. } = &registry()[block.default_state];
        let faces: usize = world.meshes(&appearances)[0].sections.iter().map(|section| section.mesh.faces.len()).sum();
        assert_eq!(faces > 0, !look.quads().is_empty() || fluid.is_some(), "{}", block.name);
    }
}

#[test]
fn cells_show_a_packs_variants_by_their_weights() {
    let pack = tempfile::TempDir::new().unwrap();
    let folder = pack.path().join("assets/minecraft/blockstates");
    let states = r#"{"variants": {"": [{"model": "block/stone"}, {"model": "block/oak_slab", "weight": 3}]}}"#;
    std::fs::create_dir_all(&folder).and_then(|()| std::fs::write(folder.join("stone.json"), states)).unwrap();
    let registry = Arc::new(crate::block::Registry::load(&[pack.path().into()]).unwrap());
    let appearances = Appearances::new(Arc::clone(&registry));
    let stone = appearances.appearance(registry.named("stone"));
    let cells = crate::geom::BlockBox::new(BlockPos::ZERO, BlockPos::new(39, 0, 49)).cells();
    let slabs = cells.filter(|pos| !std::ptr::eq(stone.at(*pos), stone)).count();
    assert!((1400..1600).contains(&slabs), "{slabs} of 2000");
    assert_eq!(stone.loose_pieces().len(), 6, "a look is a cube only if all its variants are");
}
