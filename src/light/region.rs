//! Relights part of a world, in working copies of the sections that the light reaches.

use rustc_hash::FxHashMap;

use super::{Channel, FULL, Frontier, dimmed, light_beyond};
use crate::block::{BlockState, Registry, StateId};
use crate::geom::{BlockPos, Direction, SectionPos};
use crate::world::{CELL_COUNT, Cells, Light, World, cell_index};

/// A page's number times [`CELL_COUNT`], plus the cell's index in it.
type Cell = u32;

const PAGE: u32 = CELL_COUNT as u32;

/// The working copy of one section.
struct Page<'a> {
    pos: SectionPos,
    /// `None` where the world has no section: such a page may shine, but takes no light.
    blocks: Option<&'a Cells<StateId>>,
    light: Box<[Light; CELL_COUNT]>,
    written: bool,
    /// The pages beside it that were needed so far, by direction.
    links: [Option<u32>; 6],
}

pub(super) struct Region<'a> {
    world: &'a World,
    registry: &'a Registry,
    channel: Channel,
    pages: Vec<Page<'a>>,
    numbers: FxHashMap<SectionPos, u32>,
    frontier: Frontier,
}

/// The new light of the sections that a [`Region`] wrote to.
pub(super) struct Relit(Vec<(SectionPos, Cells<Light>)>);

impl Relit {
    /// A section whose light came out as it was keeps its stamp, and so its mesh.
    pub(super) fn write(self, world: &mut World) {
        for (pos, light) in self.0 {
            if world.section(pos).is_some_and(|section| section.light != light)
                && let Some(section) = world.section_mut(pos)
            {
                section.light = light;
            }
        }
    }
}

impl<'a> Region<'a> {
    pub(super) fn new(world: &'a World, registry: &'a Registry, channel: Channel) -> Self {
        Self {
            world,
            registry,
            channel,
            pages: Vec::new(),
            numbers: FxHashMap::default(),
            frontier: Frontier::default(),
        }
    }

    pub(super) fn channel(&self) -> Channel {
        self.channel
    }

    /// Lets light of this level enter `pos` from the side.
    pub(super) fn shine_into(&mut self, pos: BlockPos, level: u8) {
        let cell = self.cell(pos);
        if let Some(state) = self.state(cell) {
            self.raise(cell, dimmed(level, state.opacity));
        }
    }

    /// Takes out all light that may have come through the changed cells, then lets the rest flow back in.
    pub(super) fn relight(&mut self, changed: &[BlockPos]) {
        let mut unsettled = Vec::new();
        for &pos in changed {
            let cell = self.cell(pos);
            match self.due(cell).cmp(&self.level(cell)) {
                std::cmp::Ordering::Less => self.darken(cell, &mut unsettled),
                std::cmp::Ordering::Greater => unsettled.push(cell),
                std::cmp::Ordering::Equal => {}
            }
        }
        for cell in unsettled {
            let level = self.due(cell);
            self.raise(cell, level);
        }
        self.spread();
    }

    pub(super) fn spread(&mut self) {
        while let Some((cell, level)) = self.frontier.pop() {
            if self.level(cell) != level {
                continue;
            }
            for direction in Direction::ALL {
                let next = self.neighbor(cell, direction);
                if self.level(next) < self.entering(level, direction, 0)
                    && let Some(state) = self.state(next)
                {
                    self.raise(next, self.entering(level, direction, state.opacity));
                }
            }
        }
    }

    pub(super) fn finish(self) -> Relit {
        let written = self.pages.into_iter().filter(|page| page.written);
        Relit(written.map(|page| (page.pos, Cells::compact(&page.light))).collect())
    }

    fn darken(&mut self, start: Cell, darkened: &mut Vec<Cell>) {
        let mut stack = vec![(start, self.level(start))];
        self.set_level(start, 0);
        while let Some((cell, level)) = stack.pop() {
            darkened.push(cell);
            for direction in Direction::ALL {
                let next = self.neighbor(cell, direction);
                let held = self.level(next);
                if held > 0
                    && self.state(next).is_some_and(|state| held <= self.entering(level, direction, state.opacity))
                {
                    self.set_level(next, 0);
                    stack.push((next, held));
                }
            }
        }
    }

    /// The level that the cell's block and its neighbours give it.
    fn due(&mut self, cell: Cell) -> u8 {
        let Some(state) = self.state(cell) else { return self.level(cell) };
        let mut level = if self.channel == Channel::Block { state.emission } else { 0 };
        if state.opacity < FULL {
            for direction in Direction::ALL {
                let source = self.neighbor(cell, direction.opposite());
                level = level.max(self.entering(self.level(source), direction, state.opacity));
            }
        }
        level
    }

    fn entering(&self, level: u8, heading: Direction, opacity: u8) -> u8 {
        let falls_freely = self.channel == Channel::Sky && heading == Direction::Down && level == FULL && opacity == 0;
        if falls_freely { FULL } else { dimmed(level, opacity) }
    }

    fn raise(&mut self, cell: Cell, level: u8) {
        if level > self.level(cell) {
            self.set_level(cell, level);
            self.frontier.push(cell, level);
        }
    }

    fn level(&self, cell: Cell) -> u8 {
        self.channel.of(self.pages[(cell / PAGE) as usize].light[(cell % PAGE) as usize])
    }

    fn set_level(&mut self, cell: Cell, level: u8) {
        let page = &mut self.pages[(cell / PAGE) as usize];
        let light = &mut page.light[(cell % PAGE) as usize];
        *light = self.channel.replace(*light, level);
        page.written = true;
    }

    fn state(&self, cell: Cell) -> Option<&'a BlockState> {
        Some(&self.registry[self.pages[(cell / PAGE) as usize].blocks?.get((cell % PAGE) as usize)])
    }

    fn cell(&mut self, pos: BlockPos) -> Cell {
        self.page(SectionPos::of(pos)) * PAGE + cell_index(pos) as u32
    }

    #[inline]
    fn neighbor(&mut self, cell: Cell, direction: Direction) -> Cell {
        let shift = [0, 8, 4][direction.axis() as usize];
        let (step, span) = (1 << shift, 15 << shift);
        match (direction.is_positive(), cell & span) {
            (true, along) if along != span => cell + step,
            (false, along) if along != 0 => cell - step,
            _ => self.linked(cell / PAGE, direction) * PAGE + ((cell % PAGE) ^ span),
        }
    }

    fn linked(&mut self, page: u32, direction: Direction) -> u32 {
        let Page { pos, links, .. } = self.pages[page as usize];
        links[direction as usize].unwrap_or_else(|| {
            let next = self.page(pos.offset(direction.offset()));
            self.pages[page as usize].links[direction as usize] = Some(next);
            next
        })
    }

    fn page(&mut self, pos: SectionPos) -> u32 {
        *self.numbers.entry(pos).or_insert_with(|| {
            let chunk = self.world.chunk(pos.chunk());
            let section = chunk.and_then(|chunk| chunk.section(pos.0.y));
            let light = match section.map(|section| &section.light) {
                Some(light) => light.to_array(),
                None => [chunk.map_or(Light::DARK, |chunk| light_beyond(chunk, pos.0.y)); CELL_COUNT],
            };
            let blocks = section.map(|section| &section.blocks);
            self.pages.push(Page { pos, blocks, light: Box::new(light), written: false, links: [None; 6] });
            self.pages.len() as u32 - 1
        })
    }
}
