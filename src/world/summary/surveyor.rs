//! The rule that finds the top of a column.

use std::ops::Range;
use std::sync::Arc;

use super::{Column, Cover};
use crate::block::{Behaviour, BlockState, Registry, StateCache, StateId};
use crate::geom::BlockPos;
use crate::world::{Biome, Cells, Chunk, cell_index};

/// How far down from its top a cliff's side is sampled: through the snow, turf and soil.
const CLIFF_DEPTH: i32 = 3;

/// The id of the map colour that is shaded by depth.
const WATER_COLOR: u8 = 12;

/// Which blocks can be the top of a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumIter, strum::EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum TopBlocks {
    /// Those whose material has a map colour.
    Material,
    /// Those that the game's maps show.
    Game,
    /// Those that shape the landscape: not flowers, torches or clear glass.
    Natural,
}

/// A way of looking down on a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TopView {
    pub top_blocks: TopBlocks,
    /// Everything above this height is left out.
    pub ceiling: Option<i32>,
}

impl TopView {
    /// What far terrain is drawn from.
    pub const LANDSCAPE: Self = Self { top_blocks: TopBlocks::Natural, ceiling: None };
}

/// A chunk that is decoded only as far as it is read. `x` and `z` are within the chunk.
pub trait LazyChunk {
    /// The heights of its sections.
    fn sections(&self) -> Range<i32>;

    /// False only if no cell of the section holds a wanted state.
    fn may_hold(&mut self, section: i32, wanted: impl Fn(StateId) -> bool) -> bool;

    /// All the cells of one of its sections.
    fn blocks(&mut self, section: i32) -> Cells<StateId>;

    fn biome(&mut self, x: usize, y: i32, z: usize) -> Biome;

    /// `y` may be just above the highest section.
    fn block_light(&mut self, x: usize, y: i32, z: usize) -> u8;
}

impl LazyChunk for &Chunk {
    fn sections(&self) -> Range<i32> {
        self.section_range()
    }

    fn may_hold(&mut self, section: i32, wanted: impl Fn(StateId) -> bool) -> bool {
        self.section(section).is_some_and(|section| section.blocks.uniform().is_none_or(wanted))
    }

    fn blocks(&mut self, section: i32) -> Cells<StateId> {
        self.section(section).map_or_else(|| Cells::filled(StateId::AIR), |section| section.blocks.clone())
    }

    fn biome(&mut self, x: usize, y: i32, z: usize) -> Biome {
        Chunk::biome(self, BlockPos::new(x as i32, y, z as i32))
    }

    fn block_light(&mut self, x: usize, y: i32, z: usize) -> u8 {
        self.light(BlockPos::new(x as i32, y, z as i32)).block()
    }
}

/// Finds the tops of columns in one view. Many threads can share it.
pub struct Surveyor {
    registry: Arc<Registry>,
    top_view: TopView,
    seen: StateCache<(Cover, StateId)>,
}

impl Surveyor {
    pub fn new(registry: Arc<Registry>, top_view: TopView) -> Self {
        Self { registry, top_view, seen: StateCache::new() }
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The columns of a chunk, indexed `16z + x`.
    pub fn columns(&self, chunk: &mut impl LazyChunk) -> Box<[Column; 256]> {
        let mut columns = Box::new([Column::default(); 256]);
        let mut open: Vec<usize> = (0..256).collect();
        let sections = chunk.sections();
        let mut unpacked = Unpacked { bottom: sections.start, sections: vec![None; sections.len()], chunk };
        for section in sections.clone().rev().filter(|section| section * 16 <= self.ceiling()) {
            if !unpacked.chunk.may_hold(section, |state| self.shows(state)) {
                continue;
            }
            let filled = filled_heights(unpacked.section(section));
            open.retain(|&place| {
                let mut state_at = |y: i32| unpacked.section(y >> 4).get(cell_index(BlockPos::Y * y) | place);
                let heights = section * 16..section * 16 + i32::from(filled[place]);
                let Some(top) = self.top(heights, &mut state_at) else { return true };
                let column = self.column(top, sections.start * 16, state_at);
                let (x, y, z, chunk) = (place & 15, top.0, place >> 4, &mut unpacked.chunk);
                columns[place] =
                    Column { biome: chunk.biome(x, y, z), light: chunk.block_light(x, y + 1, z), ..column };
                false
            });
            if open.is_empty() {
                break;
            }
        }
        columns
    }

    /// The column, without biome or light, whose cells at these heights are given by `state_at`.
    pub fn probe(&self, heights: Range<i32>, mut state_at: impl FnMut(i32) -> StateId) -> Column {
        let bottom = heights.start;
        self.top(heights, &mut state_at).map(|top| self.column(top, bottom, state_at)).unwrap_or_default()
    }

    fn ceiling(&self) -> i32 {
        self.top_view.ceiling.unwrap_or(i32::MAX)
    }

    /// The highest cell that shows, and its height.
    #[inline]
    fn top(&self, heights: Range<i32>, state_at: impl FnMut(i32) -> StateId) -> Option<(i32, StateId)> {
        highest(heights.start..self.ceiling().min(heights.end - 1) + 1, state_at, |state| self.shows(state))
    }

    #[inline]
    fn column(&self, (y, state): (i32, StateId), bottom: i32, mut state_at: impl FnMut(i32) -> StateId) -> Column {
        let (cover, top) = self.sees(state);
        let below = bottom.max(y - i32::from(u8::MAX) + 1)..y;
        let (under, depth) = match cover {
            Cover::Water | Cover::Canopy => {
                let is_floor = |state| match self.sees(state).0 {
                    Cover::Nothing => cover == Cover::Water,
                    other => other != cover,
                };
                let (floor_y, floor) =
                    highest(below.clone(), state_at, is_floor).unwrap_or((below.start - 1, StateId::AIR));
                (floor, (y - floor_y) as u8)
            }
            _ if self.top_view.top_blocks == TopBlocks::Natural && below.contains(&(y - CLIFF_DEPTH)) => {
                let side = state_at(y - CLIFF_DEPTH);
                if self.sees(side).0 == Cover::Ground {
                    (side, 0)
                } else if [CLIFF_DEPTH - 1, CLIFF_DEPTH].iter().all(|depth| !self.shows(state_at(y - depth))) {
                    let floor = highest(below.start..y - CLIFF_DEPTH, state_at, |state| self.shows(state));
                    floor.map_or((top, 0), |(floor_y, floor)| (self.sees(floor).1, (y - floor_y) as u8))
                } else {
                    (top, 0)
                }
            }
            _ => (top, 0),
        };
        Column { cover, top, under, y: y as i16, depth, ..Column::default() }
    }

    fn shows(&self, state: StateId) -> bool {
        state != StateId::AIR && self.sees(state).0 != Cover::Nothing
    }

    /// What a column is covered with if `state` is its highest block, and the state that stands for it.
    #[inline]
    fn sees(&self, state: StateId) -> (Cover, StateId) {
        *self.seen.get(state, || self.judge(&self.registry[state]))
    }

    fn judge(&self, state: &BlockState) -> (Cover, StateId) {
        let is_water = |liquid: StateId| {
            let colors = &self.registry[liquid].colors;
            [colors.game.id, colors.material.id].contains(&WATER_COLOR)
        };
        if let Some(fluid) = state.fluid.filter(|fluid| is_water(fluid.kind)) {
            return (Cover::Water, fluid.kind);
        }
        let shows = match self.top_view.top_blocks {
            TopBlocks::Material => !state.colors.material.is_none(),
            TopBlocks::Game => !state.colors.game.is_none(),
            TopBlocks::Natural if state.block.behaviour == Behaviour::Leaves => return (Cover::Canopy, state.id),
            TopBlocks::Natural => shapes_landscape(state),
        };
        (if shows { Cover::Ground } else { Cover::Nothing }, state.id)
    }
}

/// The sections of a chunk, each unpacked when it is first read.
struct Unpacked<'a, S> {
    chunk: &'a mut S,
    bottom: i32,
    sections: Vec<Option<Cells<StateId>>>,
}

impl<S: LazyChunk> Unpacked<'_, S> {
    #[inline]
    fn section(&mut self, y: i32) -> &Cells<StateId> {
        let slot = &mut self.sections[(y - self.bottom) as usize];
        match slot {
            Some(cells) => cells,
            None => Self::unpack(self.chunk, y, slot),
        }
    }

    #[cold]
    fn unpack<'a>(chunk: &mut S, y: i32, slot: &'a mut Option<Cells<StateId>>) -> &'a Cells<StateId> {
        slot.insert(chunk.blocks(y))
    }
}

/// For each column of a section, how many cells reach up to the highest that is not air. This has no branches, so it
/// passes the air far quicker than a search down each column.
fn filled_heights(cells: &Cells<StateId>) -> [u16; 256] {
    let Some(cells) = cells.dense() else { return [16; 256] };
    let mut heights = [0; 256];
    for (height, layer) in (1..).zip(cells.as_chunks::<256>().0) {
        for (highest, state) in heights.iter_mut().zip(layer) {
            *highest = if *state == StateId::AIR { *highest } else { height };
        }
    }
    heights
}

/// The highest cell that is `wanted`, and its height.
#[inline]
fn highest(
    heights: Range<i32>,
    mut state_at: impl FnMut(i32) -> StateId,
    wanted: impl Fn(StateId) -> bool,
) -> Option<(i32, StateId)> {
    let mut passed = None;
    heights.rev().map(|y| (y, state_at(y))).find(|&(_, state)| passed.replace(state) != Some(state) && wanted(state))
}

fn shapes_landscape(state: &BlockState) -> bool {
    let has_body = state.shape.flags.cube
        || !state.shape.colliders.is_empty()
        || matches!(state.block.behaviour, Behaviour::SnowLayer | Behaviour::Crop);
    state.shape.is_opaque_cube() || state.fluid.is_some() || has_body && !state.colors.game.is_none()
}
