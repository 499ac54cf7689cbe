//! Every input to a simulation, as data that can be logged and replayed.

mod game_fill;

use std::sync::Arc;

pub use self::game_fill::GameFill;
use super::{
    Cell, CellList, EventId, GameRules, Reason, Rule, Runaway, Simulation, Ticking, UpdateFlags, hands, inventory,
    nature, random,
};
use crate::block::{Registry, StateId};
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, ChunkPos, Direction, spaced};
use crate::task;
use crate::world::{BlockEntity, Chunk, PendingTick};

/// The most cells that one fill may cover.
pub const FILL_LIMIT: u64 = 1 << 20;

/// An edit of more cells than this is one event in the history, not one for each cell.
pub const BULK_SIZE: u64 = 4096;

pub(super) const COMMAND: Rule = Rule("command");
pub(super) const USE: Rule = Rule("use");
const UNDO: Rule = Rule("undo");

impl Rule {
    /// Whether it stands for somebody's edit, and not for something that the world did.
    pub fn is_edit(self) -> bool {
        [COMMAND, UNDO, super::hands::PLACING, super::hands::BREAKING].contains(&self)
    }

    /// Whether it is a right click, as on a lever.
    pub fn is_use(self) -> bool {
        self == USE
    }
}
pub(super) const RULES: &[Rule] = &[COMMAND, USE, UNDO];

/// How the history tells of a written cell.
#[derive(Clone, Copy)]
enum Record {
    /// By an event of its own.
    Each(Reason),
    /// By the one event of a large edit.
    Bulk(EventId),
}

/// The cells that an edit changed, each with what it held and its event.
#[derive(Default)]
struct Written {
    cells: CellList,
    /// One for each cell, or one for all.
    events: Vec<EventId>,
}

/// An input to the simulation. Nothing else changes it but a step, so a list of these replays exactly.
#[derive(Clone)]
pub enum Action {
    /// Fits the block to its neighbours, writes it, then updates them and it. `strict` only writes.
    Set {
        pos: BlockPos,
        state: StateId,
        nbt: Option<Arc<BlockEntity>>,
        strict: bool,
    },
    /// As `Set`, but neighbour updates wait until every cell is written. Cells that do not exist are passed over.
    Fill {
        area: BlockBox,
        state: StateId,
        nbt: Option<Arc<BlockEntity>>,
        strict: bool,
    },
    GameFill(Arc<GameFill>),
    Paste(Arc<Paste>),
    /// Puts cells back exactly as they were, and only then tells them and their neighbours.
    Restore(Arc<Paste>),
    /// Faces a block, or both halves of one, another way.
    Turn(Arc<Paste>),
    /// A right click.
    Use(BlockPos),
    /// One on each cell in turn.
    UseEach(Arc<[BlockPos]>),
    Hands(hands::Act),
    Slots(Vec<inventory::SlotEdit>),
    /// Opens or closes a chest or a barrel, unless it is so already.
    Lid {
        pos: BlockPos,
        is_open: bool,
    },
    /// Replaces a block's data, and leaves the block alone.
    Data(BlockPos, Arc<BlockEntity>),
    Counter(inventory::CounterEdit),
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
    pub cells: CellList,
    pub ticks: Vec<PendingTick>,
    /// The entities that stand in this box are taken out, and then copies of `entities` are added.
    pub clears: Option<BlockBox>,
    pub entities: Vec<Entity>,
    /// Whether they are fitted and announced as by a fill, or left exactly as they stood.
    pub updates: bool,
    /// Whether what the cells held is first broken, with its drops.
    pub destroys: bool,
    /// The boxes whose faces are joined to their surroundings afterwards.
    pub seams: Vec<BlockBox>,
}

fn is_bulk(cells: u64) -> bool {
    cells > BULK_SIZE
}

impl Paste {
    /// The box round its cells, if it is recorded as one event. Breaking a block, with its drops, never is.
    fn bulk_area(&self) -> Option<BlockBox> {
        (is_bulk(self.cells.len() as u64) && !self.destroys).then(|| self.cells.bounds()).flatten()
    }
}

impl Action {
    /// How many cells it writes at once.
    pub fn size(&self) -> u64 {
        match self {
            Self::Fill { area, .. } => area.volume(),
            Self::Paste(paste) | Self::Restore(paste) | Self::Turn(paste) => paste.cells.len() as u64,
            _ => 0,
        }
    }

    /// Whether its first event stands for all the cells that it writes.
    pub fn is_bulk(&self) -> bool {
        is_bulk(self.size()) && !matches!(self, Self::Paste(paste) if paste.destroys)
    }

    /// The cells that it acts on, or `None` if it concerns the whole world.
    pub fn reach(&self) -> Option<BlockBox> {
        match self {
            Self::Set { pos, .. } | Self::Data(pos, _) | Self::Use(pos) | Self::Hands(hands::Act::Mine { pos, .. }) => {
                Some(BlockBox::cell(*pos))
            }
            Self::Hands(hands::Act::Use(click)) => Some(BlockBox::cell(click.pos)),
            Self::Hands(hands::Act::Place(placement)) => Some(BlockBox::cell(placement.pos)),
            Self::Slots(edits) => edits.iter().map(|edit| BlockBox::cell(edit.pos)).reduce(BlockBox::union),
            Self::Lid { pos, .. } => Some(BlockBox::cell(*pos)),
            Self::UseEach(cells) => cells.iter().copied().map(BlockBox::cell).reduce(BlockBox::union),
            Self::Fill { area, .. } => Some(*area),
            Self::GameFill(fill) => Some(fill.area),
            Self::Paste(paste) | Self::Restore(paste) | Self::Turn(paste) => {
                let ticks = paste.ticks.iter().map(|tick| BlockBox::cell(tick.pos));
                paste.cells.bounds().into_iter().chain(ticks).reduce(BlockBox::union)
            }
            _ => None,
        }
    }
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
            Action::GameFill(fill) => return self.fill_as_game(&fill),
            Action::UseEach(cells) => return cells.iter().try_for_each(|pos| self.apply(Action::Use(*pos))),
            Action::Paste(paste) => {
                self.paste(&paste);
                paste
                    .seams
                    .iter()
                    .take_while(|_| task::check().is_ok())
                    .for_each(|area| self.join_seams(*area, COMMAND));
            }
            Action::Restore(paste) => self.put_back(&paste),
            Action::Turn(paste) => self.turn(&paste.cells),
            Action::Use(pos) => return hands::right_click(self, &mut hands::Click::on(pos, Direction::Up)),
            Action::Hands(act) => return hands::apply(self, &act),
            Action::Slots(edits) => return edits.into_iter().try_for_each(|edit| edit.apply(self)),
            Action::Lid { pos, is_open } if is_open != self.is_open(pos) => return self.perform(Action::Use(pos)),
            Action::Lid { .. } => {}
            Action::Data(pos, entity) => {
                self.existing(pos)?;
                let event = self.note(pos, COMMAND.because("its data was changed by a command"));
                self.set_block_entity(pos, Some(entity));
                self.caused_by(Some(event), |sim| {
                    sim.adopt_block_entity(pos);
                    sim.update_comparators(pos);
                });
            }
            Action::Counter(edit) => return edit.apply(self),
            Action::Time(time) => self.time = time,
            Action::Weather(weather) => self.weather = weather,
            Action::Rules(rules) => {
                self.rules = rules;
                self.settled.layout_changed();
            }
            Action::Insert(pos, chunk) => self.insert_chunk(pos, chunk),
            Action::Drop(pos) => self.drop_chunk(pos),
            Action::Ticking(ticking) => self.set_ticking(ticking),
            Action::Definitions(registry) => {
                (self.registry, self.rulebook) = (registry, Arc::default());
                self.settled.layout_changed();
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
        nbt: Option<Arc<BlockEntity>>,
        strict: bool,
    ) -> Result<(), Refusal> {
        self.existing(pos)?;
        let flags = if strict { UpdateFlags::STRICT } else { UpdateFlags::ALL };
        let event = self.write(pos, state, nbt, flags, Record::Each(COMMAND.because("set by a command")));
        if !strict {
            self.caused_by(event, |sim| sim.update_cell(pos, StateId::AIR));
        }
        Ok(())
    }

    fn fill(
        &mut self,
        area: BlockBox,
        state: StateId,
        nbt: Option<&Arc<BlockEntity>>,
        strict: bool,
    ) -> Result<(), Refusal> {
        if area.volume() > FILL_LIMIT {
            return Err(Refusal::new(format!("a fill covers at most {FILL_LIMIT} cells, not {}", area.volume())));
        }
        if area.cells().all(|pos| self.try_get(pos).is_none()) {
            self.existing(area.min)?;
        }
        let record = if is_bulk(area.volume()) {
            self.record_bulk(
                area,
                COMMAND.because("a command filled the box from here to {pos} with {block}").block(state),
            )
        } else {
            Record::Each(COMMAND.because("filled by a command"))
        };
        let cells = area.cells().map(|pos| (pos, state, nbt.cloned()));
        self.write_all(task::tracked("writing", area.volume() as usize, cells), strict, record);
        Ok(())
    }

    fn paste(&mut self, paste: &Paste) {
        let cells = |doing| task::tracked(doing, paste.cells.len(), paste.cells.iter());
        if paste.destroys {
            for (pos, ..) in cells("breaking") {
                if !self.state(pos).is_air() {
                    nature::destroy(self, pos, COMMAND.because("destroyed by a command"));
                }
            }
        }
        let record = match paste.bulk_area() {
            Some(area) => self.record_bulk(
                area,
                COMMAND.because("a command wrote {number} cells from here to {pos}").number(paste.cells.len()),
            ),
            None => Record::Each(COMMAND.because("written by a command")),
        };
        if !paste.updates && paste.cells.len() as u64 > FILL_LIMIT {
            self.write_unlit(&paste.cells, record);
        } else {
            self.write_all(cells("writing"), !paste.updates, record);
        }
        paste.ticks.iter().for_each(|tick| self.schedule_saved(tick));
        super::entities::commands::paste(self, paste.clears, &paste.entities);
    }

    fn record_bulk(&mut self, area: BlockBox, reason: Reason) -> Record {
        Record::Bulk(self.note(area.min, reason.at(area.max)))
    }

    /// Only writes the cells, and then lights their chunks afresh.
    fn write_unlit(&mut self, cells: &CellList, record: Record) {
        self.flush_light();
        for (pos, state, data) in task::tracked("writing", cells.len(), cells.iter()) {
            self.write(pos, state, data, UpdateFlags::STRICT, record);
            self.unlit.clear();
        }
        crate::light::redo(&mut self.world, &self.registry, &cells.chunks());
    }

    fn write_all(&mut self, cells: impl Iterator<Item = Cell>, strict: bool, record: Record) {
        let written = self.write_each(cells, if strict { UpdateFlags::STRICT } else { UpdateFlags::SHAPES }, record);
        if strict {
            return;
        }
        self.follow_up(&written, |sim, pos, old| {
            if !sim.same_block(old, sim.get(pos)) {
                sim.announce_removal(pos, old, false);
            }
            sim.update_neighbors(pos, old);
            sim.announce_data(pos);
            sim.update_cell(pos, StateId::AIR);
        });
    }

    fn turn(&mut self, cells: &CellList) {
        let written =
            self.write_each(cells.iter(), UpdateFlags::STRICT, Record::Each(COMMAND.because("it was turned")));
        self.follow_up(&written, |sim, pos, old| {
            sim.announce(pos, old, sim.get(pos), UpdateFlags::ALL);
            // The block that it powered before, and the one that it powers now, pass that on.
            for side in Direction::ALL {
                sim.update_neighbors(pos + side, old);
            }
        });
    }

    fn put_back(&mut self, paste: &Paste) {
        let record = match paste.bulk_area() {
            Some(area) => self.record_bulk(
                area,
                UNDO.because("undo put back {number} cells from here to {pos}").number(paste.cells.len()),
            ),
            None => Record::Each(UNDO.because("put back by undo")),
        };
        // Only a pasted file can be this large, and that told no neighbour either.
        if paste.cells.len() as u64 > 2 * FILL_LIMIT {
            return self.write_unlit(&paste.cells, record);
        }
        let cells = task::tracked("writing", paste.cells.len(), paste.cells.iter());
        let written = self.write_each(cells, UpdateFlags::STRICT, record);
        paste.ticks.iter().for_each(|tick| self.schedule_saved(tick));
        super::entities::commands::paste(self, paste.clears, &paste.entities);
        self.follow_up(&written, |sim, pos, old| {
            sim.announce(pos, old, sim.get(pos), UpdateFlags::ALL);
            sim.update_cell(pos, StateId::AIR);
        });
    }

    fn write_each(&mut self, cells: impl Iterator<Item = Cell>, flags: UpdateFlags, record: Record) -> Written {
        let mut written = Written::default();
        for (pos, state, nbt) in cells {
            let old = self.get(pos);
            if let Some(event) = self.write(pos, state, nbt, flags, record) {
                written.cells.push((pos, old, None));
                written.events.extend((written.events.last() != Some(&event)).then_some(event));
            }
        }
        written
    }

    /// Announces each change, until a runaway.
    fn follow_up(&mut self, written: &Written, announce: fn(&mut Self, BlockPos, StateId)) {
        let changes = written.cells.iter().zip(written.events.iter().cycle());
        for ((pos, old, _), event) in task::tracked("updating", written.cells.len(), changes) {
            if self.updates.runaway.is_none() {
                self.caused_by(Some(*event), |sim| announce(sim, pos, old));
            }
        }
    }

    /// Fits the properties that are at their defaults, keeps those that the command must have named, and stores that.
    fn write(
        &mut self,
        pos: BlockPos,
        mut state: StateId,
        nbt: Option<Arc<BlockEntity>>,
        flags: UpdateFlags,
        record: Record,
    ) -> Option<EventId> {
        self.try_get(pos)?;
        if flags != UpdateFlags::STRICT {
            let registry = Arc::clone(&self.registry);
            let (typed, default) = (&registry[state], &registry[self.info(state).block()]);
            state = self.fit_keeping(pos, state, |key| typed.get(key) != default.get(key));
        }
        self.store(pos, state, nbt, flags, record)
    }

    /// Replaces a block and its data. What the old one held is not spilled.
    fn store(
        &mut self,
        pos: BlockPos,
        state: StateId,
        nbt: Option<Arc<BlockEntity>>,
        flags: UpdateFlags,
        record: Record,
    ) -> Option<EventId> {
        let old = self.try_get(pos)?;
        if nbt.is_some() || !self.same_block(old, state) {
            self.set_block_entity(pos, None);
        }
        let event = match record {
            Record::Each(reason) => self.set(pos, state, flags, reason),
            Record::Bulk(edit) => self.set_in_bulk(pos, state, flags, edit),
        };
        if nbt.is_none() || !self.same_block(self.get(pos), state) {
            return event;
        }
        let event = event.or_else(|| match record {
            Record::Each(reason) => Some(self.note(pos, reason)),
            Record::Bulk(edit) => Some(edit),
        });
        self.set_block_entity(pos, nbt);
        self.caused_by(event, |sim| sim.adopt_block_entity(pos));
        self.wake_around(pos);
        if flags == UpdateFlags::ALL {
            self.caused_by(event, |sim| sim.announce_data(pos));
        }
        event
    }

    /// Fits the block to its neighbours, but for the properties that `is_kept`.
    fn fit_keeping(&mut self, pos: BlockPos, state: StateId, is_kept: impl Fn(&str) -> bool) -> StateId {
        if self.rules_of(state).layers.iter().any(|hooks| hooks.is_set_as_given) {
            return state;
        }
        let fitted = self.fit(pos, state);
        if fitted == state || fitted == StateId::AIR {
            return state;
        }
        let named = self.registry[state].properties().filter(|(key, _)| is_kept(key));
        named.fold(fitted, |state, (key, value)| self.registry.with(state, key, value))
    }
}
