//! A piece of a world on its own in the void, for an isometric picture of it.

use anyhow::{Context, Result, ensure};
use itertools::iproduct;

use crate::block::StateId;
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::session::Session;
use crate::world::{Cells, Chunk, Light, World, cell_index};

/// The renderer draws no further from the middle of its picture.
const MAX_WIDTH: i32 = 512;
/// How much ground is left under the lowest spot of the surface.
const BASE: i32 = 4;

pub struct CutOut {
    pub world: World,
    pub bounds: BlockBox,
}

impl CutOut {
    /// The ground of `area`, from a little under its lowest surface up to its highest block or to `ceiling`.
    pub fn of(session: &mut Session, area: BlockBox, ceiling: Option<i32>) -> Result<Self> {
        let size = area.size();
        ensure!(
            size.x.max(size.z) <= MAX_WIDTH,
            "the area may be at most {MAX_WIDTH} blocks wide; `map` draws any size"
        );
        session.load(area.chunks());
        let (whole, registry) = (session.world(), session.registry());
        let column = |(x, z)| {
            let chunk = whole.chunk(ChunkPos::of(BlockPos::new(x, 0, z)))?;
            let top = chunk.highest(x, z, |state| !registry[state].is_air())?.min(ceiling.unwrap_or(i32::MAX));
            let is_ground = |y: &i32| registry[chunk.block(BlockPos::new(x, *y, z))].shape.is_opaque_cube();
            let bottom = chunk.height_range().start;
            let floor = (bottom..=top).rev().find(is_ground).map_or(top, |ground| (ground - BASE).max(bottom));
            Some(BlockBox::new(BlockPos::new(x, floor, z), BlockPos::new(x, top, z)))
        };
        let columns = iproduct!(area.min.x..=area.max.x, area.min.z..=area.max.z).filter_map(column);
        let mut bounds = columns.reduce(BlockBox::union).context("there are no blocks in that area")?;
        // A build has no ground to cut into, and is shown whole.
        if let Some(built) = session.built() {
            bounds.min.y = built.min.y.min(bounds.max.y);
        }
        let mut world = World::void(session.dimension().sections.clone());
        for (pos, chunk) in bounds.chunks().filter_map(|pos| Some((pos, whole.chunk(pos)?))) {
            world.insert(pos, cleared_outside(chunk, pos, bounds));
        }
        Ok(Self { world, bounds })
    }
}

/// What is cut away becomes air in daylight, which lights the faces of the cut.
fn cleared_outside(chunk: &Chunk, pos: ChunkPos, bounds: BlockBox) -> Chunk {
    let mut chunk = chunk.clone();
    for y in chunk.section_range() {
        let (cube, section) = (
            BlockBox::new(pos.section(y).origin(), pos.section(y).origin() + 15),
            chunk.section_mut(y).expect("it is in range"),
        );
        match cube.intersection(bounds) {
            Some(inside) if inside == cube => {}
            Some(_) => cube.cells().filter(|at| !bounds.contains(*at)).for_each(|at| {
                section.blocks.set(cell_index(at), StateId::AIR);
                section.light.set(cell_index(at), Light::OPEN_SKY);
            }),
            None => (section.blocks, section.light) = (Cells::filled(StateId::AIR), Cells::filled(Light::OPEN_SKY)),
        }
    }
    chunk
}
