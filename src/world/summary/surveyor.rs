//! The rule that finds the top of a column.

use std::ops::Range;
use std::sync::Arc;

use super::{Column, Cover};
use crate::block::{Registry, StateId};
use crate::geom::BlockPos;
use crate::world::{Biome, Chunk, cell_index};

/// How far down from its top a cliff's side is sampled: through the snow, turf and soil.
const CLIFF_DEPTH: i32 = 3;

/// Which blocks can be the top of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    /// Those whose material has a map colour.
    Material,
    /// Those that the game's maps show.
    Game,
    /// Those that shape the landscape: not flowers, torches or clear glass.
    Natural,
}

/// A way of looking down on a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lens {
    pub sight: Sight,
    /// Everything above this height is left out.
    pub ceiling: Option<i32>,
}

impl Lens {
    /// What far terrain is drawn from.
    pub const LANDSCAPE: Self = Self { sight: Sight::Natural, ceiling: None };
}

/// A chunk that is decoded only as far as it is read. `x` and `z` are within the chunk.
pub trait Strata {
    /// The heights of its sections.
    fn sections(&self) -> Range<i32>;

    /// False only if no cell of the section holds a wanted state.
    fn may_hold(&mut self, section: i32, wanted: impl Fn(StateId) -> bool) -> bool;

    /// A cell of one of its sections, by [`cell_index`].
    fn block(&mut self, section: i32, index: usize) -> StateId;

    fn biome(&mut self, x: usize, y: i32, z: usize) -> Biome;

    /// `y` may be just above the highest section.
    fn block_light(&mut self, x: usize, y: i32, z: usize) -> u8;
}

impl Strata for &Chunk {
    fn sections(&self) -> Range<i32> {
        self.section_range()
    }

    fn may_hold(&mut self, section: i32, wanted: impl Fn(StateId) -> bool) -> bool {
        self.section(section).is_some_and(|section| section.blocks.uniform().is_none_or(wanted))
    }

    fn block(&mut self, section: i32, index: usize) -> StateId {
        self.section(section).map_or(StateId::AIR, |section| section.blocks.get(index))
    }

    fn biome(&mut self, x: usize, y: i32, z: usize) -> Biome {
        Chunk::biome(self, BlockPos::new(x as i32, y, z as i32))
    }

    fn block_light(&mut self, x: usize, y: i32, z: usize) -> u8 {
        self.light(BlockPos::new(x as i32, y, z as i32)).block()
    }
}

/// Finds the tops of columns through one lens. Many threads can share it.
pub struct Surveyor {
    registry: Arc<Registry>,
    lens: Lens,
}

impl Surveyor {
    pub fn new(registry: Arc<Registry>, lens: Lens) -> Self {
        Self { registry, lens }
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn lens(&self) -> Lens {
        self.lens
    }

    /// What a column is covered with if `state` is its highest block, and the state that stands for it.
    pub fn sees(&self, state: StateId) -> (Cover, StateId) {
        let _ = self;
        (if state == StateId::AIR { Cover::Nothing } else { Cover::Ground }, state)
    }

    /// The columns of a chunk, indexed `16z + x`.
    pub fn columns(&self, strata: &mut impl Strata) -> Box<[Column; 256]> {
        let mut columns = Box::new([Column::default(); 256]);
        let mut open: Vec<usize> = (0..256).collect();
        let ceiling = self.lens.ceiling.unwrap_or(i32::MAX);
        for section in strata.sections().rev().filter(|section| section * 16 <= ceiling) {
            if !strata.may_hold(section, |state| self.sees(state).0 != Cover::Nothing) {
                continue;
            }
            let highest = ceiling.min(section * 16 + 15);
            open.retain(|&place| {
                let mut top = (section * 16..=highest).rev().map(|y| (y, strata.block(section, index(place, y))));
                let top = top.find(|&(_, state)| state != StateId::AIR && self.sees(state).0 != Cover::Nothing);
                top.map(|(y, state)| columns[place] = self.column(strata, place, y, state)).is_none()
            });
            if open.is_empty() {
                break;
            }
        }
        columns
    }

    /// The column at `place` whose highest block that shows is `state`, at `y`.
    fn column(&self, strata: &mut impl Strata, place: usize, y: i32, state: StateId) -> Column {
        let (cover, top) = self.sees(state);
        let (under, depth) = match cover {
            Cover::Water => self.first_below(strata, place, y, |cover| cover != Cover::Water),
            Cover::Canopy => self.first_below(strata, place, y, |cover| matches!(cover, Cover::Ground | Cover::Water)),
            _ if self.lens.sight == Sight::Natural => (self.cliff(strata, place, y).unwrap_or(top), 0),
            _ => (top, 0),
        };
        let (x, z) = (place & 15, place >> 4);
        let (biome, light) = (strata.biome(x, y, z), strata.block_light(x, y + 1, z));
        Column { cover, top, under, y: y as i16, depth, light, biome }
    }

    /// The first block below `top` that is `wanted`, and how far down it is.
    fn first_below(
        &self,
        strata: &mut impl Strata,
        place: usize,
        top: i32,
        wanted: impl Fn(Cover) -> bool,
    ) -> (StateId, u8) {
        let reach = (top - strata.sections().start * 16).min(i32::from(u8::MAX) - 1);
        let mut passed = None;
        for y in (top - reach..top).rev() {
            let state = strata.block(y >> 4, index(place, y));
            if passed.replace(state) != Some(state) && wanted(self.sees(state).0) {
                return (state, (top - y) as u8);
            }
        }
        (StateId::AIR, reach as u8 + 1)
    }

    fn cliff(&self, strata: &mut impl Strata, place: usize, top: i32) -> Option<StateId> {
        let y = top - CLIFF_DEPTH;
        let state = strata.sections().contains(&(y >> 4)).then(|| strata.block(y >> 4, index(place, y)))?;
        (self.sees(state).0 == Cover::Ground).then_some(state)
    }
}

fn index(place: usize, y: i32) -> usize {
    cell_index(BlockPos::new(0, y, 0)) | place
}
