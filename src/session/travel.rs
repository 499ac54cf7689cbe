//! The session's dimensions, and going from one to another.

use std::sync::Arc;

use itertools::Itertools;

use super::dimension::OpenDimension;
use super::{Clock, Session};
use crate::geom::BlockPos;
use crate::sim::{Action, GameRules};
use crate::text::Diagnostic;
use crate::world::MarkerKind;

/// Where a save left a player.
pub struct SavedPlayer {
    pub name: String,
    pub dimension: String,
    pub pos: BlockPos,
}

impl Session {
    /// The full names of all the world's dimensions, open or not.
    pub fn dimensions(&self) -> Vec<String> {
        let open = self.others.keys().chain([&self.dimension().name]);
        self.base.dimensions().into_iter().chain(self.closed.keys().chain(open).sorted().cloned()).unique().collect()
    }

    /// The full name of the dimension that a user means.
    pub fn dimension_named(&self, name: &str) -> anyhow::Result<String> {
        Ok(self.base.source(Some(name), &self.dimensions())?.dimension().name.clone())
    }

    /// Makes a dimension the current one, and opens it if need be. The one that was current stays open as it is.
    pub fn select_dimension(&mut self, name: &str) -> Result<(), Diagnostic> {
        if name == self.dimension().name {
            return Ok(());
        }
        let entered = match self.others.remove(name) {
            Some(open) => open,
            None => match self.dimension_named(name).map_err(Diagnostic::new)? {
                full if full != name => return self.select_dimension(&full),
                _ => self.open_dimension(name).map_err(Diagnostic::new)?,
            },
        };
        let left = std::mem::replace(&mut self.current, entered);
        self.others.insert(left.name().to_owned(), left);
        Ok(())
    }

    /// The same for someone who takes the pace of time along, as a script or a viewer who is alone there does.
    pub fn switch_dimension(&mut self, name: &str) -> Result<(), Diagnostic> {
        let clock = Clock { owed: 0, ..self.clock() };
        self.select_dimension(name)?;
        let stands_still = self.current.has_lost_base || self.history().is_rewound();
        *self.clock_mut() = Clock { frozen: clock.frozen || stands_still, ..clock };
        Ok(())
    }

    fn open_dimension(&mut self, name: &str) -> anyhow::Result<OpenDimension> {
        let source = self.base.source(Some(name), &self.dimensions())?;
        let saved = self.closed.get(name).cloned().unwrap_or_default();
        let (clock, is_new) = (Clock { owed: 0, ..self.clock() }, saved.state.is_empty());
        let mut opened = OpenDimension::open(&self.base, source, self.registry(), saved, clock, self.is_live)?;
        // One world follows one rule set, until someone chooses another for a dimension.
        let rules = GameRules { rule_set: self.sim().rules().rule_set, ..*opened.history.sim().rules() };
        if is_new && rules.rule_set != opened.history.sim().rules().rule_set {
            opened.history.upkeep(Action::Rules(rules));
        }
        opened.history.set_limit(self.history().limit());
        self.closed.remove(name);
        if opened.has_lost_base {
            self.saving.stop_saving_itself();
        }
        Ok(opened)
    }

    pub(super) fn open_dimensions(&mut self) -> impl Iterator<Item = &mut OpenDimension> {
        std::iter::once(&mut self.current).chain(self.others.values_mut())
    }

    /// The players of every dimension, those of the current one first.
    pub fn saved_players(&self) -> Vec<SavedPlayer> {
        let others = self.base.dimensions().into_iter().filter(|name| *name != self.dimension().name);
        let sources = others.filter_map(|name| self.base.source(Some(&name), &[]).ok());
        let players_of = |source: Arc<dyn crate::world::ChunkSource>| {
            let players = source.markers().into_iter().filter(|marker| marker.kind == MarkerKind::Player);
            let dimension = source.dimension().name.clone();
            players.map(move |player| SavedPlayer { name: player.label, dimension: dimension.clone(), pos: player.pos })
        };
        [Arc::clone(self.source())].into_iter().chain(sources).flat_map(players_of).collect()
    }
}
