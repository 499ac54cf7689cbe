//! Small worlds for the renderer's tests, with textures of their own so that no test depends on the built-in art.

use std::sync::{Arc, LazyLock};

use glam::{DVec3, UVec2};

use super::appearance::Appearances;
use super::mesh::{ChunkMesh, Neighborhood};
use super::{Camera, Look, Meshes, Renderer, Scene};
use crate::block::Registry;
use crate::geom::{BlockBox, BlockPos, Pose};
use crate::light;
use crate::picture::Picture;
use crate::world::{Dimension, World};

pub const SIZE: UVec2 = UVec2::new(64, 40);

const BLOCKS: &str = r#"
200: name "Chalk", texture.all white
201: name "Checker", texture.all checker
202: name "Checker Slab", model models.slab, texture.all checker
203: name "Hedge", model models.leaves, texture.all holes
204: name "Weed", model models.plant, texture.all holes
205: name "Red Pane", model models.tinted_glass, texture.all red
206: name "Blue Pane", model models.tinted_glass, texture.all blue
207: name "Lamp", texture.all white, light 15
"#;

type Art = fn(usize, usize) -> [u8; 4];

const TEXTURES: [(&str, Art); 6] = [
    ("white", |_, _| [250, 250, 250, 255]),
    ("checker", |x, y| if (x / 4 + y / 4) % 2 == 0 { [200, 180, 140, 255] } else { [120, 100, 80 + 8 * y as u8, 255] }),
    ("holes", |x, y| [60, 150, 50, if x / 4 % 2 == 1 && y / 4 % 2 == 1 { 0 } else { 255 }]),
    ("red", |_, _| [255, 0, 0, 128]),
    ("blue", |_, _| [0, 0, 255, 128]),
    ("water_still", |_, _| [190, 190, 190, 180]),
];

static REGISTRY: LazyLock<Arc<Registry>> = LazyLock::new(|| {
    let pack = tempfile::tempdir().unwrap();
    std::fs::write(pack.path().join("blocks.mccpp"), BLOCKS).unwrap();
    std::fs::create_dir(pack.path().join("textures")).unwrap();
    for (name, art) in TEXTURES {
        let file = std::fs::File::create(pack.path().join(format!("textures/{name}.png"))).unwrap();
        let mut encoder = png::Encoder::new(file, 16, 16);
        encoder.set_color(png::ColorType::Rgba);
        let texels: Vec<u8> = (0..256).flat_map(|index| art(index % 16, index / 16)).collect();
        encoder.write_header().unwrap().write_image_data(&texels).unwrap();
    }
    Arc::new(Registry::load(&[pack.path().to_owned()]).unwrap())
});

pub fn registry() -> &'static Arc<Registry> {
    &REGISTRY
}

pub struct TestWorld {
    pub world: World,
    pub dimension: Dimension,
    /// Added to every position.
    pub origin: BlockPos,
}

impl TestWorld {
    pub fn new() -> Self {
        Self { world: World::void(-1..2), dimension: Dimension::overworld(), origin: BlockPos::ZERO }
    }

    pub fn fill(&mut self, from: [i32; 3], to: [i32; 3], block: &str) -> &mut Self {
        let state = registry().parse(block).unwrap();
        let cells: Vec<BlockPos> =
            BlockBox::new(from.into(), to.into()).cells().map(|cell| cell + self.origin).collect();
        for cell in &cells {
            self.world.set_block(*cell, state);
        }
        light::update(&mut self.world, registry(), &cells);
        self
    }

    pub fn set(&mut self, at: [i32; 3], block: &str) -> &mut Self {
        self.fill(at, at, block)
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene::new(&self.world, registry(), &self.dimension)
    }

    pub fn camera(&self, eye: [f64; 3], target: [f64; 3]) -> Camera {
        let pose = Pose::looking_at(eye.into(), target.into());
        Camera::new(Pose { eye: DVec3::from(eye) + self.origin.as_dvec3(), ..pose })
    }

    pub fn meshes(&self, appearances: &Appearances) -> Vec<ChunkMesh> {
        let build = |pos| ChunkMesh::build(&Neighborhood::of(&self.world, pos), appearances, None, None);
        self.world.chunks().map(|(pos, _)| build(pos)).collect()
    }
}

pub fn renderer() -> Renderer {
    Renderer::new(Arc::new(Meshes::new()))
}

pub fn shoot(scene: &Scene, camera: &Camera, look: &Look) -> Picture {
    let mut picture = Picture::new(SIZE);
    assert!(renderer().draw_complete(scene, camera, look, &mut picture).complete);
    picture
}
