use std::sync::Arc;

use glam::{IVec2, UVec2};
use itertools::iproduct;

use crate::block::Registry;
use crate::geom::{BlockPos, ChunkPos, Pose};
use crate::picture::Picture;
use crate::render::testing::{SIZE, registry, renderer, shoot};
use crate::render::{Camera, Look, Overlay, Scene};
use crate::survey::Survey;
use crate::world::summary::{Column, Cover, Surveyor, Tile, TileKey};
use crate::world::{Chunk, ChunkSource, DamagedChunk, Dimension, World};

/// A plain at height 0, with a wall 200 high that starts 1,000 blocks to the south, and a bridge 60 high far to the north.
struct Plain(Dimension);

impl ChunkSource for Plain {
    fn dimension(&self) -> &Dimension {
        &self.0
    }

    fn load(&self, _pos: ChunkPos, registry: &Registry) -> Result<Option<Chunk>, DamagedChunk> {
        let mut chunk = Chunk::new(0..1);
        for (x, z) in iproduct!(0..16, 0..16) {
            chunk.set_block(BlockPos::new(x, 0, z), registry.named("chalk"));
        }
        Ok(Some(chunk))
    }

    fn start(&self, _registry: &Registry) -> Pose {
        Pose::default()
    }

    fn estimate(&self, key: TileKey, surveyor: &Surveyor) -> Tile {
        let chalk = surveyor.registry().named("chalk");
        let ground = Column { cover: Cover::Ground, top: chalk, under: chalk, ..Column::default() };
        Tile::from_fn(key, |block: IVec2| match block.y {
            1000.. => Column { y: 200, ..ground },
            -264..-256 => Column { y: 60, depth: 60, ..ground },
            _ => ground,
        })
    }
}

struct Land {
    source: Arc<Plain>,
    survey: Survey,
    world: World,
}

impl Land {
    fn loaded(chunks: impl IntoIterator<Item = ChunkPos>) -> Self {
        let (source, mut world) = (Arc::new(Plain(Dimension::overworld())), World::default());
        for pos in chunks {
            world.insert(pos, source.load(pos, registry()).unwrap().unwrap());
        }
        Self { survey: Survey::with_cache(source.clone(), Arc::clone(registry()), None), source, world }
    }

    fn scene(&self) -> Scene<'_> {
        Scene { survey: Some(&self.survey), ..Scene::new(&self.world, registry(), &self.source.0) }
    }
}

fn camera(yaw: f64, pitch: f64) -> Camera {
    Camera::new(Pose { eye: (3.3, 30.0, 5.1).into(), yaw, pitch })
}

fn largest_difference(a: &Picture, b: &Picture) -> u8 {
    let channels = |picture| bytemuck::cast_slice::<_, u8>(Picture::pixels(picture));
    channels(a).iter().zip(channels(b)).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn far_terrain_meets_the_meshes_and_stands_in_for_those_that_are_missing() {
    let all = || ChunkPos::default().square(5);
    let look = Look { overlay: Overlay::MapColors, ..Look::default() };
    for camera in [camera(200.0, 25.0), camera(0.0, 90.0)] {
        let whole = shoot(&Land::loaded(all()).scene(), &camera, &look);
        for land in [Land::loaded([]), Land::loaded(ChunkPos::default().square(1))] {
            let difference = largest_difference(&whole, &shoot(&land.scene(), &camera, &look));
            assert!(difference <= 10, "{difference}");
        }
    }
}

#[test]
fn the_view_distance_decides_whether_a_mountain_shows() {
    let land = Land::loaded([]);
    let above_horizon = |view_distance, yaw| {
        shoot(&land.scene(), &camera(yaw, 0.0), &Look { view_distance, ..Look::default() })[SIZE / 2 - UVec2::new(0, 3)]
    };
    assert_ne!(above_horizon(2048, 0.0), above_horizon(512, 0.0));
    assert_eq!(above_horizon(2048, 90.0), above_horizon(512, 90.0));
}

#[test]
fn a_picture_does_not_depend_on_where_the_camera_has_been() {
    let (land, look) = (Land::loaded([]), Look { view_distance: 2048, ..Look::default() });
    let scene = Scene { time_of_day: 500, ..land.scene() };
    let (mut renderer, mut picture) = (renderer(), Picture::new(SIZE));
    let elsewhere = Camera::new(Pose { eye: (-200.0, 9.0, 700.0).into(), yaw: 10.0, pitch: 0.0 });
    for camera in [elsewhere, camera(100.0, 60.0), camera(-50.0, 0.0), camera(0.0, 5.0)] {
        renderer.draw_complete(&scene, &camera, &look, &mut picture);
        assert_eq!(picture, shoot(&scene, &camera, &look));
    }
}

#[test]
fn a_far_bridge_has_air_under_it_in_a_large_picture() {
    let (land, camera, size) = (Land::loaded([]), camera(180.0, 0.0), UVec2::new(8, 640));
    let [with, without] = [1024, 240].map(|view_distance| {
        let (mut picture, look) = (Picture::new(size), Look { view_distance, ..Look::default() });
        renderer().draw_complete(&land.scene(), &camera, &look, &mut picture);
        picture
    });
    let deck = camera.project((3.3, 60.5, -257.0).into(), size, 1.0).unwrap().y as u32;
    let above_horizon = 0..size.y / 2 - 2;
    let covered: Vec<u32> = above_horizon.filter(|y| with.row(*y) != without.row(*y)).collect();
    assert!(covered.contains(&deck) && covered.iter().all(|y| y.abs_diff(deck) <= 3), "{deck}: {covered:?}");
}
