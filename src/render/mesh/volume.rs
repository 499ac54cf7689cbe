//! A section with a border of one cell, copied flat so that a neighbour is one addition away.

use glam::{IVec3, UVec3};
use itertools::iproduct;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Neighborhood;
use crate::block::{StateId, Tint};
use crate::geom::BlockPos;
use crate::picture::Rgb;
use crate::render::Hidden;
use crate::render::appearance::{Appearance, Appearances, Traits};
use crate::world::{Biome, Light, cell_index};

const SIDE: usize = 18;
const CELLS: usize = SIDE * SIDE * SIDE;

/// For each y and z of a volume, a bit for each x.
pub type Rows = [[u32; SIDE]; SIDE];

/// The step in a volume's arrays that goes with a step in space.
pub const fn stride(step: IVec3) -> isize {
    (step.x + SIDE as i32 * (step.z + SIDE as i32 * step.y)) as isize
}

/// Where a volume keeps the cell at `pos`, which runs from -1 to 16.
pub const fn index(pos: IVec3) -> usize {
    (stride(pos) + stride(IVec3::ONE)) as usize
}

/// The blocks and the light, which are all that a mesh depends on.
pub struct Contents {
    states: [u16; CELLS],
    light: [u8; CELLS],
}

impl Contents {
    /// Where there is no chunk is open sky, so that the edge of a world is drawn as a cut through it.
    pub fn gather(around: &Neighborhood, origin: BlockPos, hidden: Option<&Hidden>) -> Self {
        let mut contents = Self { states: [StateId::AIR.0; CELLS], light: [Light::OPEN_SKY.0; CELLS] };
        let span = |side: i32| [-1..0, 0..16, 16..17][(side + 1) as usize].clone();
        for (dy, dz, dx) in iproduct!(-1..=1, -1..=1, -1..=1) {
            let Some(section) = around.chunk(dx, dz).and_then(|chunk| chunk.section((origin.y >> 4) + dy)) else {
                continue;
            };
            for y in span(dy) {
                for z in span(dz) {
                    let start = IVec3::new(span(dx).start, y, z);
                    let row = index(start)..index(start) + span(dx).len();
                    section.blocks.copy_row(cell_index(start), &mut contents.states[row.clone()], |state| state.0);
                    section.light.copy_row(cell_index(start), &mut contents.light[row], |light| light.0);
                }
            }
        }
        if let Some(hidden) = hidden {
            contents.hide(origin, hidden);
        }
        contents
    }

    /// What a hidden cell lays bare would be pitch dark, so it lets the sky in.
    fn hide(&mut self, origin: BlockPos, hidden: &Hidden) {
        for (y, z, x) in iproduct!(-1..17, -1..17, -1..17) {
            let pos = IVec3::new(x, y, z);
            if hidden(origin + pos, StateId(self.states[index(pos)])) {
                self.states[index(pos)] = StateId::AIR.0;
                self.light[index(pos)] |= Light::OPEN_SKY.0;
            }
        }
    }

    pub fn digest(&self) -> u64 {
        xxh3_64_with_seed(bytemuck::cast_slice(&self.states), xxh3_64(&self.light))
    }
}

pub struct Volume<'a> {
    contents: &'a Contents,
    traits: [u8; CELLS],
    appearances: &'a Appearances,
    around: &'a Neighborhood,
    origin: BlockPos,
}

impl<'a> Volume<'a> {
    pub fn new(
        contents: &'a Contents,
        appearances: &'a Appearances,
        around: &'a Neighborhood,
        origin: BlockPos,
    ) -> Self {
        // A small table of the states last seen spares nearly every cell the trip to the shared table.
        let mut seen = [(StateId::AIR.0, 0); 256];
        let mut traits = [0; CELLS];
        for (traits, &state) in traits.iter_mut().zip(&contents.states) {
            let seen = &mut seen[usize::from(state & 255)];
            if seen.0 != state {
                *seen = (state, appearances.appearance(StateId(state)).traits.bits());
            }
            *traits = seen.1;
        }
        Self { contents, traits, appearances, around, origin }
    }

    pub fn state(&self, index: usize) -> StateId {
        StateId(self.contents.states[index])
    }

    pub fn light(&self, index: usize) -> Light {
        Light(self.contents.light[index])
    }

    pub fn has(&self, index: usize, wanted: Traits) -> bool {
        self.traits[index] & wanted.bits() != 0
    }

    pub fn appearance(&self, index: usize) -> &'a Appearance {
        self.appearances.appearance(self.state(index))
    }

    /// The variant that a cell of the section shows.
    pub fn variant(&self, cell: IVec3) -> &'a Appearance {
        self.appearance(index(cell)).at(self.origin + cell)
    }

    /// The cells that have the one trait `wanted`.
    pub fn rows(&self, wanted: Traits) -> Rows {
        let shift = wanted.bits().trailing_zeros();
        // The multiplication brings the low bit of eight bytes together in the top one.
        let pack = |eight: &[u8]| {
            let bytes = u64::from_le_bytes(eight.try_into().expect("eight bytes")) >> shift & 0x0101_0101_0101_0101;
            (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
        };
        let mut rows = Rows::default();
        for (bits, row) in rows.as_flattened_mut().iter_mut().zip(self.traits.as_chunks::<SIDE>().0) {
            *bits = pack(&row[..8]) | pack(&row[8..16]) << 8 | pack(&row[10..]) << 10;
        }
        rows
    }

    /// Calls `visit` for each cell of the section itself that has the one trait `wanted`.
    pub fn for_each(&self, wanted: Traits, mut visit: impl FnMut(IVec3)) {
        let rows = self.rows(wanted);
        for (y, z) in iproduct!(0..16, 0..16) {
            for x in bits((rows[y + 1][z + 1] >> 1) as u16) {
                visit(IVec3::new(x as i32, y as i32, z as i32));
            }
        }
    }

    /// Blended over the biomes nearby, so that their borders are soft.
    pub fn tint(&self, tint: Tint, pos: IVec3) -> Rgb {
        if tint == Tint::None {
            return Rgb::WHITE;
        }
        let biomes = [(-3, -1), (1, -3), (3, 1), (-1, 3)]
            .map(|(dx, dz)| self.around.biome(IVec3::new(pos.x + dx, self.origin.y + pos.y, pos.z + dz)));
        if biomes == [biomes[0]; 4] {
            return tint_of(tint, biomes[0]);
        }
        let sum: UVec3 = biomes.iter().map(|biome| UVec3::from(tint_of(tint, *biome).to_array().map(u32::from))).sum();
        let [r, g, b] = (sum / 4).to_array().map(|channel| channel as u8);
        Rgb::new(r, g, b)
    }
}

pub fn tint_of(tint: Tint, biome: Biome) -> Rgb {
    match tint {
        Tint::None => Rgb::WHITE,
        Tint::Grass => biome.grass_tint(),
        Tint::Foliage => biome.foliage_tint(),
        Tint::Water => biome.water_tint(),
    }
}

/// The places of the set bits, lowest first.
pub fn bits(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
