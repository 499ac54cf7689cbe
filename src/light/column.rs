//! Lights one chunk alone, on flat arrays in which a layer of cells follows the one below it.

use super::{FULL, Frontier, dimmed};
use crate::block::{Registry, StateId};
use crate::world::{CELL_COUNT, Cells, Chunk, Light};

const ROW: usize = 16;
const LAYER: usize = ROW * ROW;

pub(super) fn light(chunk: &mut Chunk, registry: &Registry) {
    let sections = chunk.section_range();
    let is_clear = |state: StateId| registry[state].opacity == 0 && registry[state].emission == 0;
    let occupied = chunk.sections().rposition(|(_, section)| !section.blocks.uniform().is_some_and(is_clear));
    // A lamp's light ends within the section above it. Higher ones hold only the sky.
    let count = occupied.map_or(0, |highest| (highest + 2).min(sections.len()));

    let (opacity, mut block, mut frontier) = read(chunk, registry, count);
    flood(&opacity, &mut block, &mut frontier);
    let mut sky = vec![0; opacity.len()];
    if chunk.has_sky {
        pour_sky(&opacity, &mut sky, &mut frontier);
        flood(&opacity, &mut sky, &mut frontier);
    }

    let above = Cells::filled(if chunk.has_sky { Light::OPEN_SKY } else { Light::DARK });
    let mut levels = sky.as_chunks::<CELL_COUNT>().0.iter().zip(block.as_chunks::<CELL_COUNT>().0);
    for y in sections {
        let Some(section) = chunk.section_mut(y) else { continue };
        section.light = match levels.next() {
            Some((sky, block)) => Cells::compact(&std::array::from_fn(|cell| Light::new(sky[cell], block[cell]))),
            None => above.clone(),
        };
    }
}

/// The opacity and emission of the lowest `count` sections, with the cells that emit.
fn read(chunk: &Chunk, registry: &Registry, count: usize) -> (Vec<u8>, Vec<u8>, Frontier) {
    let (mut opacity, mut emission) = (vec![0; count * CELL_COUNT], vec![0; count * CELL_COUNT]);
    let mut emitters = Frontier::default();
    let mut next = 0;
    for (_, section) in chunk.sections().take(count) {
        for (state, count) in section.blocks.runs() {
            let (state, cells) = (&registry[state], next..next + count);
            next = cells.end;
            opacity[cells.clone()].fill(state.opacity);
            if state.emission > 0 {
                emission[cells.clone()].fill(state.emission);
                cells.for_each(|cell| emitters.push(cell as u32, state.emission));
            }
        }
    }
    (opacity, emission, emitters)
}

/// Gives full light to the cells that see the sky, and queues those of them that border on shade.
fn pour_sky(opacity: &[u8], sky: &mut [u8], frontier: &mut Frontier) {
    let layers = opacity.len() / LAYER;
    let mut falling = [FULL; LAYER];
    let mut lowest_lit = [layers as u32; LAYER];
    for (opacity, sky) in opacity.as_chunks::<LAYER>().0.iter().zip(sky.as_chunks_mut::<LAYER>().0).rev() {
        for column in 0..LAYER {
            falling[column] = if opacity[column] == 0 { falling[column] } else { 0 };
            lowest_lit[column] -= u32::from(falling[column] != 0);
        }
        *sky = falling;
        if falling == [0; LAYER] {
            break;
        }
    }
    for (column, &lowest) in lowest_lit.iter().enumerate() {
        let cell_at = |layer: u32| layer * LAYER as u32 + column as u32;
        if let Some(top) = lowest.checked_sub(1).map(cell_at) {
            sky[top as usize] = dimmed(FULL, opacity[top as usize]);
            frontier.push(top, sky[top as usize]);
        }
        let shade_ends = beside(column).into_iter().flatten().map(|other| lowest_lit[other]).max().unwrap_or(0);
        (lowest..shade_ends).for_each(|layer| frontier.push(cell_at(layer), FULL));
    }
}

fn flood(opacity: &[u8], levels: &mut [u8], frontier: &mut Frontier) {
    while let Some((cell, level)) = frontier.pop() {
        let cell = cell as usize;
        if levels[cell] != level {
            continue;
        }
        let [west, east, north, south] = beside(cell);
        let above = Some(cell + LAYER).filter(|&above| above < levels.len());
        for next in [west, east, north, south, above, cell.checked_sub(LAYER)] {
            let Some(next) = next else { continue };
            let arriving = dimmed(level, opacity[next]);
            if arriving > levels[next] {
                levels[next] = arriving;
                frontier.push(next as u32, arriving);
            }
        }
    }
}

/// The neighbours in the same layer that lie within the chunk.
fn beside(cell: usize) -> [Option<usize>; 4] {
    let (x, z) = (cell % ROW, cell / ROW % ROW);
    [
        (x > 0).then(|| cell - 1),
        (x < ROW - 1).then(|| cell + 1),
        (z > 0).then(|| cell - ROW),
        (z < ROW - 1).then(|| cell + ROW),
    ]
}
