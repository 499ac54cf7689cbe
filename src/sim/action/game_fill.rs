//! Writing blocks exactly as the game's own `setblock` and `fill` do, which Flint's tests rely on.
//!
//! Our commands are kinder to a builder: a lamp that is set beside power lights. In the game it stays dark.

use std::sync::Arc;

use super::{COMMAND, Record, Refusal, Written};
use crate::block::StateId;
use crate::geom::BlockBox;
use crate::sim::{Simulation, UpdateFlags};
use crate::world::BlockEntity;

#[derive(Clone, Debug)]
pub struct GameFill {
    pub area: BlockBox,
    pub state: StateId,
    /// The properties that keep their value in `state`. The others are fitted to the neighbours.
    pub named: Vec<String>,
    pub data: Option<Arc<BlockEntity>>,
}

impl Simulation {
    pub(super) fn fill_as_game(&mut self, fill: &GameFill) -> Result<(), Refusal> {
        self.existing(fill.area.min).and(self.existing(fill.area.max))?;
        let (mut written, record) = (Written::default(), Record::Each(COMMAND.because("set by a command")));
        for pos in fill.area.cells() {
            let old = self.get(pos);
            let state = self.fit_keeping(pos, fill.state, |key| fill.named.iter().any(|named| named == key));
            if let Some(event) = self.store(pos, state, fill.data.clone(), UpdateFlags::SHAPES, record) {
                written.cells.push((pos, old, None));
                written.events.push(event);
            }
        }
        self.follow_up(&written, |sim, pos, old| {
            if !sim.same_block(old, sim.get(pos)) {
                sim.announce_removal(pos, old, false);
            }
            sim.update_neighbors(pos, sim.get(pos));
            sim.announce_data(pos);
        });
        Ok(())
    }
}
