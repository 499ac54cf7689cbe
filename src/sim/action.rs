//! Every input to a simulation, as data that can be logged and replayed.

use std::sync::Arc;

use super::{
    EventId, GameRules, Reason, Rule, Runaway, Simulation, Ticking, UpdateFlags, hands, inventory, nature, random,
};
use crate::block::{Coverage, Registry, StateId, Tag};
use crate::geom::{BlockBox, BlockPos, ChunkPos, spaced};
use crate::world::{Chunk, Compound, PendingTick};

/// The most cells that one fill may cover.
pub const FILL_LIMIT: u64 = 1 << 20;

const COMMAND: Rule = Rule("command");
pub(super) const USE: Rule = Rule("use");
const UNDO: Rule = Rule("undo");

impl Rule {
    /// Whether it stands for somebody's edit, and not for something that the world did.
    pub fn is_edit(self) -> bool {
        [COMMAND, UNDO, super::hands::PLACING, super::hands::BREAKING].contains(&self)
    }
}
pub(super) const RULES: &[Rule] = &[COMMAND, USE, UNDO, Rule::NOT_SIMULATED];

/// A cell, its state and the data beside it.
type Cell = (BlockPos, StateId, Option<Arc<Compound>>);
type Written = (BlockPos, StateId, EventId);

#[derive(Clone)]
pub enum Action {
    /// Fits the block to its neighbours, writes it, then updates them and it. `strict` only writes.
    Set {
        pos: BlockPos,
        state: StateId,
        nbt: Option<Arc<Compound>>,
        strict: bool,
    },
    /// As `Set`, but neighbour updates wait until every cell is written. Cells that do not exist are passed over.
    Fill {
        area: BlockBox,
        state: StateId,
        nbt: Option<Arc<Compound>>,
        strict: bool,
    },
    Paste(Arc<Paste>),
    /// Puts cells back exactly as they were, and only then tells them and their neighbours.
    Restore(Arc<Paste>),
    /// A right click.
    Use(BlockPos),
    Hands(hands::Act),
    Time(u64),
    Weather(nature::Weather),
    Rules(GameRules),
    /// A chunk, lit by itself, joins the world.
    Insert(ChunkPos, Arc<Chunk>),
    /// A chunk leaves memory. What is under way in it waits for its return.
    Drop(ChunkPos),
    Ticking(Ticking),
    /// Definitions that were read again, in which every id has kept its meaning.
    Definitions(Arc<Registry>),
}

/// Many cells, written as one action.
#[derive(Clone, Debug, Default)]
pub struct Paste {
    pub cells: Vec<Cell>,
    pub ticks: Vec<PendingTick>,
    /// Whether they are fitted and announced as by a fill, or left exactly as they stood.
    pub updates: bool,
    /// Whether what the cells held is first broken, with its drops.
    pub destroys: bool,
}

/// Why an action did not do all that it asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Refused(String),
    /// It was carried out, but the updates that it set off had to be stopped.
    #[error(transparent)]
    Runaway(#[from] Runaway),
}

impl Refusal {
    pub fn new(text: impl Into<String>) -> Self {
        Self::Refused(text.into())
    }
}

impl Simulation {
    pub fn apply(&mut self, action: Action) -> Result<(), Refusal> {
        let result = self.perform(action);
        self.updates.finish()?;
        result
    }

    fn perform(&mut self, action: Action) -> Result<(), Refusal> {
        match action {
            Action::Set { pos, state, nbt, strict } => return self.set_block(pos, state, nbt, strict),
            Action::Fill { area, state, nbt, strict } => return self.fill(area, state, nbt.as_ref(), strict),
            Action::Paste(paste) => self.paste(&paste),
            Action::Restore(paste) => self.put_back(&paste),
            Action::Use(pos) => return self.use_block(pos),
            Action::Hands(act) => return hands::apply(self, &act),
            Action::Time(time) => self.time = time,
            Action::Weather(weather) => self.weather = weather,
            Action::Rules(rules) => self.rules = rules,
            Action::Insert(pos, chunk) => self.insert_chunk(pos, chunk),
            Action::Drop(pos) => self.drop_chunk(pos),
            Action::Ticking(ticking) => self.set_ticking(ticking),
            Action::Definitions(registry) => {
                (self.registry, self.rulebook) = (registry, Arc::default());
                self.nearby = super::nearby::Nearby::default();
                self.random = random::Candidates::default();
                self.random.is_stale = true;
            }
        }
        Ok(())
    }

    /// The cell's state, or the reason that there is no such cell.
    pub(super) fn existing(&self, pos: BlockPos) -> Result<StateId, Refusal> {
        self.try_get(pos).ok_or_else(|| {
            Refusal::new(match self.world.chunk(ChunkPos::of(pos)).map(|chunk| chunk.height_range()) {
                Some(heights) => {
                    format!(
                        "{} is outside the world, which runs from y {} to {}",
                        spaced(pos),
                        heights.start,
                        heights.end - 1
                    )
                }
                None => format!("there is no chunk at {}", spaced(pos)),
            })
        })
    }

    fn set_block(
        &mut self,
        pos: BlockPos,
        state: StateId,
        nbt: Option<Arc<Compound>>,
        strict: bool,
    ) -> Result<(), Refusal> {
        self.existing(pos)?;
        let flags = if strict { UpdateFlags::STRICT } else { UpdateFlags::ALL };
        let event = self.write(pos, state, nbt, flags, COMMAND.because("set by a command"));
        if !strict {
            self.caused_by(event, |sim| sim.update_cell(pos, StateId::AIR));
        }
        Ok(())
    }

    fn fill(
        &mut self,
        area: BlockBox,
        state: StateId,
        nbt: Option<&Arc<Compound>>,
        strict: bool,
    ) -> Result<(), Refusal> {
        if area.volume() > FILL_LIMIT {
            return Err(Refusal::new(format!("a fill covers at most {FILL_LIMIT} cells, not {}", area.volume())));
        }
        if area.cells().all(|pos| self.try_get(pos).is_none()) {
            self.existing(area.min)?;
        }
        self.write_all(
            area.cells().map(|pos| (pos, state, nbt.cloned())),
            strict,
            COMMAND.because("filled by a command"),
        );
        Ok(())
    }

    fn paste(&mut self, paste: &Paste) {
        for (pos, ..) in paste.cells.iter().filter(|_| paste.destroys) {
            if !self.state(*pos).is_air() {
                nature::destroy(self, *pos, COMMAND.because("destroyed by a command"));
            }
        }
        self.write_all(paste.cells.iter().cloned(), !paste.updates, COMMAND.because("written by a command"));
        paste.ticks.iter().for_each(|tick| self.schedule_saved(tick));
    }

    fn write_all(&mut self, cells: impl Iterator<Item = Cell>, strict: bool, reason: Reason) {
        let changes = self.write_each(cells, if strict { UpdateFlags::STRICT } else { UpdateFlags::SHAPES }, reason);
        if strict {
            return;
        }
        self.follow_up(changes, |sim, pos, old| {
            if !sim.same_block(old, sim.get(pos)) {
                sim.announce_removal(pos, old, false);
            }
            sim.update_neighbors(pos, old);
            inventory::announce(sim, pos);
        });
    }

    fn put_back(&mut self, paste: &Paste) {
        let changes =
            self.write_each(paste.cells.iter().cloned(), UpdateFlags::STRICT, UNDO.because("put back by undo"));
        paste.ticks.iter().for_each(|tick| self.schedule_saved(tick));
        self.follow_up(changes, |sim, pos, old| sim.announce(pos, old, sim.get(pos), UpdateFlags::ALL));
    }

    /// Returns the cells that changed, each with what it held and its event.
    fn write_each(&mut self, cells: impl Iterator<Item = Cell>, flags: UpdateFlags, reason: Reason) -> Vec<Written> {
        let write = |(pos, state, nbt)| Some((pos, self.get(pos), self.write(pos, state, nbt, flags, reason)?));
        cells.filter_map(write).collect()
    }

    /// Announces each change and updates its cell, until a runaway.
    fn follow_up(&mut self, changes: Vec<Written>, announce: fn(&mut Self, BlockPos, StateId)) {
        for (pos, old, event) in changes {
            if self.updates.runaway.is_none() {
                self.caused_by(Some(event), |sim| {
                    announce(sim, pos, old);
                    sim.update_cell(pos, StateId::AIR);
                });
            }
        }
    }

    /// Replaces a block and its data. What the old one held is not spilled.
    fn write(
        &mut self,
        pos: BlockPos,
        state: StateId,
        nbt: Option<Arc<Compound>>,
        flags: UpdateFlags,
        reason: Reason,
    ) -> Option<EventId> {
        let old = self.try_get(pos)?;
        if nbt.is_some() || !self.same_block(old, state) {
            self.set_block_entity(pos, None);
        }
        let state = if flags == UpdateFlags::STRICT { state } else { self.fit_unnamed(pos, state) };
        let event = self.set(pos, state, flags, reason);
        if nbt.is_none() || !self.same_block(self.get(pos), state) {
            return event;
        }
        let event = event.or_else(|| Some(self.note(pos, reason)));
        self.set_block_entity(pos, nbt);
        self.adopt_block_entity(pos);
        self.wake_around(pos);
        if flags == UpdateFlags::ALL {
            self.caused_by(event, |sim| inventory::announce(sim, pos));
        }
        event
    }

    /// Fits the properties that are at their defaults, and keeps those that the command must have named.
    fn fit_unnamed(&mut self, pos: BlockPos, state: StateId) -> StateId {
        if self.rules_of(state).layers.iter().any(|hooks| hooks.is_set_as_given) {
            return state;
        }
        let fitted = self.fit(pos, state);
        if fitted == state || fitted == StateId::AIR {
            return state;
        }
        let default = &self.registry[self.info(state).block()];
        let named = self.registry[state].properties().filter(|(key, value)| default.get(key) != Some(value));
        named.fold(fitted, |state, (key, value)| self.registry.with(state, key, value))
    }

    fn use_block(&mut self, pos: BlockPos) -> Result<(), Refusal> {
        let state = self.existing(pos)?;
        let mut layer = 0;
        while let Some(used) = self.next_hook(state, &mut layer, |hooks| hooks.used) {
            if used(self, pos, state) {
                return Ok(());
            }
        }
        let block = &self.registry[state].block;
        let reason = USE.because(if block.has(Tag::NeedsPower) {
            "the {block} at {pos} opens only by redstone power"
        } else if block.coverage() == Coverage::Simulated {
            "using the {block} at {pos} does nothing"
        } else {
            "the {block} at {pos} is not simulated"
        });
        Err(self.refused(pos, reason.at(pos).block(state)))
    }
}
