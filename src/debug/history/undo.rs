//! Taking an edit back, and making it again.

use std::sync::Arc;

use itertools::{Either, Itertools};

use super::History;
use crate::debug::tape::{Input, Label, Position};
use crate::geom::{BlockBox, BlockPos, ChunkPos};
use crate::sim::{Action, CellList, FILL_LIMIT, Outcome, Paste, Refusal, Simulation};

/// How many undone edits are kept for each author to make again.
const MOST_UNDONE: usize = 256;
/// How many cells they may write in all. The last one undone is always kept.
const MOST_CELLS_UNDONE: u64 = 16 * FILL_LIMIT;

impl History {
    /// Takes back the last edit by `author` that is not undone yet, and says which it was.
    ///
    /// If nothing has happened since, it never was. Otherwise time stays, and the cells that it changed are put back.
    pub fn undo(&mut self, author: &str) -> Option<Label> {
        let (position, action, label) = self.last_undoable(author)?;
        let (action, label) = (action.clone(), label.clone());
        self.revision += 1;
        if self.tape.entries(position + 1..self.position()).all(|(_, entry)| entry.is_upkeep()) {
            self.show(position);
            self.branch();
        } else {
            let inverse = self.inverse(position, &action);
            self.branch();
            self.tape.input_mut(position)?.can_undo = false;
            let undo = Label { author: Arc::clone(&label.author), text: "undo".into() };
            // A runaway has been recorded as such, and the cells are back all the same.
            let _ = self.perform(Input { action: inverse, label: Some(undo), can_undo: false });
        }
        let undone = self.undone.entry(Arc::clone(&label.author)).or_default();
        undone.push((action, label.clone()));
        while undone.len() > MOST_UNDONE
            || (undone.len() > 1 && undone.iter().map(|(action, _)| action.size()).sum::<u64>() > MOST_CELLS_UNDONE)
        {
            undone.remove(0);
        }
        Some(label)
    }

    /// The edit that [`undo`](Self::undo) would take back, and the chunks that must be in memory for that.
    pub fn next_undo(&self, author: &str) -> Option<(&Action, Vec<ChunkPos>)> {
        let (position, action, _) = self.last_undoable(author)?;
        let first = self.log.range(self.tape.events_end(position)..self.tape.events_end(position + 1)).next();
        Some(match first.and_then(|event| self.log.bulk_edit(event.id)) {
            Some(edit) => (action, edit.touched_chunks().collect()),
            None => (action, self.cells_named(position).map(ChunkPos::of).dedup().unique().collect()),
        })
    }

    /// The edit that [`redo`](Self::redo) would make.
    pub fn next_redo(&self, author: &str) -> Option<&Action> {
        self.undone.get(author)?.last().map(|(action, _)| action)
    }

    /// Makes the edit that `author` last undid again, unless they have made another since.
    pub fn redo(&mut self, author: &str) -> Option<Result<Label, Refusal>> {
        let (action, label) = self.undone.get_mut(author)?.pop()?;
        self.revision += 1;
        Some(self.edit(action, label.clone()).map(|()| label))
    }

    /// The author's last edit that changed something that can be put back.
    fn last_undoable(&self, author: &str) -> Option<(Position, &Action, &Label)> {
        self.tape.entries(self.tape.start()..self.position()).rev().find_map(|(position, entry)| {
            let input = entry.input.as_ref().filter(|input| input.can_undo)?;
            let label = input.label.as_ref().filter(|label| *label.author == *author)?;
            let is_setting = matches!(input.action, Action::Time(_) | Action::Weather(_) | Action::Rules(_));
            let has_entities =
                matches!(&input.action, Action::Paste(paste) if paste.clears.is_some() || !paste.entities.is_empty());
            (is_setting || has_entities || self.cells_changed(position).next().is_some()).then_some((
                position,
                &input.action,
                label,
            ))
        })
    }

    /// The cells that the edit's own events speak of.
    fn cells_named(&self, position: Position) -> impl Iterator<Item = BlockPos> {
        let events = self.log.range(self.tape.events_end(position)..self.tape.events_end(position + 1));
        events.filter(|event| event.outcome != Outcome::Refused).map(|event| event.pos)
    }

    /// The cells whose state or data the edit left otherwise than it found them.
    fn cells_changed(&self, position: Position) -> impl Iterator<Item = BlockPos> {
        let first = self.log.range(self.tape.events_end(position)..self.tape.events_end(position + 1)).next();
        if let Some(edit) = first.and_then(|event| self.log.bulk_edit(event.id)) {
            return Either::Left(edit.touched());
        }
        let moments = first.map(|_| [position, position + 1].map(|position| self.at(position)));
        let content = |sim: &Simulation, pos| (sim.world().block(pos), sim.world().block_entity(pos).cloned());
        Either::Right(self.cells_named(position).unique().filter(move |pos| {
            moments.as_ref().is_some_and(|[before, after]| content(before, *pos) != content(after, *pos))
        }))
    }

    fn inverse(&self, position: Position, action: &Action) -> Action {
        let before = self.at(position);
        match action {
            Action::Time(_) => Action::Time(before.time()),
            Action::Weather(_) => Action::Weather(*before.weather()),
            Action::Rules(_) => Action::Rules(*before.rules()),
            _ => {
                let world = before.world();
                let as_before = |pos| Some((pos, world.block(pos)?, world.block_entity(pos).cloned()));
                let cells: CellList = self.cells_changed(position).filter_map(as_before).collect();
                // Entities may have moved since, so those of the boxes that it wrote are put back as a whole.
                let clears = match action {
                    Action::Paste(paste) if paste.clears.is_some() || !paste.entities.is_empty() => {
                        paste.seams.iter().copied().chain(action.reach()).reduce(BlockBox::union)
                    }
                    _ => None,
                };
                let entities = clears.into_iter().flat_map(|area| world.entities_standing_in(area)).cloned().collect();
                Action::Restore(Arc::new(Paste { cells, clears, entities, ..Paste::default() }))
            }
        }
    }
}
