//! Two whole worlds, compared dimension by dimension.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Change, Diff};
use crate::audit::DimensionReader;
use crate::block::Registry;
use crate::geom::{BlockBox, cell_of};
use crate::session::Session;
use crate::text::Diagnostic;
use crate::world::find::Report;
use crate::world::records::PlayerRecord;

/// In each, the open dimension comes first.
pub struct Worlds {
    old: Vec<DimensionReader>,
    new: Vec<DimensionReader>,
    are_saves: bool,
    /// Whether every dimension is compared, or only the two that are open.
    is_whole: bool,
}

impl Worlds {
    /// Two saves are compared whole, unless `only_open` says otherwise.
    pub fn new(old: &Session, new: &Session, only_open: bool) -> Result<Self, Diagnostic> {
        let are_saves = [old, new].iter().all(|session| session.source().records().is_some());
        let is_whole = !only_open && are_saves;
        let readers = |session: &Session, is_all| {
            if is_all { DimensionReader::all(session) } else { Ok(vec![DimensionReader::of(session)]) }
        };
        Ok(Self { old: readers(old, is_whole)?, new: readers(new, are_saves)?, are_saves, is_whole })
    }

    /// The one that the states of all changes belong to.
    pub fn registry(&self) -> &Registry {
        &self.new[0].registry
    }

    /// The dimension that the newer world calls `name`, then and now, if it is compared.
    pub fn pair(&self, name: &str) -> Option<(&DimensionReader, &DimensionReader)> {
        self.old.iter().filter_map(|old| Some((old, self.partner(old)?))).find(|(_, new)| *new.name == *name)
    }

    fn partner(&self, old: &DimensionReader) -> Option<&DimensionReader> {
        self.new.iter().find(|new| new.name == old.name || !self.is_whole)
    }

    /// Reports every change, and returns the warnings about the comparison as a whole.
    pub fn compare<B>(
        &self,
        area: Option<BlockBox>,
        mut report: impl FnMut(Report<Change>) -> ControlFlow<B>,
    ) -> ControlFlow<B, Vec<String>> {
        let (mut diff, mut warnings) = (Diff::new(area), Vec::new());
        self.old.iter().try_for_each(|old| diff.dimension(old, self.partner(old), &mut report))?;
        if self.are_saves {
            let is_wanted = |player: &PlayerRecord| {
                (self.is_whole || player.dimension == *self.new[0].name)
                    && area.is_none_or(|area| area.contains(cell_of(player.pose.feet())))
            };
            let (reports, left_out) = diff.players(&self.old[0], &self.new[0], is_wanted);
            reports.into_iter().try_for_each(&mut report)?;
            if left_out > 0 {
                warnings.push(format!(
                    "players who are elsewhere are left out, and {left_out} of them lost or gained items"
                ));
            }
        }
        diff.follow_entities().into_iter().map(Report::Found).try_for_each(&mut report)?;
        for new in &self.new {
            if diff.misses_entities() && (area.is_some() || self.pair(&new.name).is_none()) {
                diff.look_in(new, &mut report)?;
            }
        }
        let unpaired = self.new.iter().map(|new| &new.name).filter(|name| self.pair(name).is_none()).join(", ");
        if self.is_whole && !unpaired.is_empty() {
            warnings.push(format!("only the newer world has {unpaired}, so that is not compared"));
        }
        warnings.extend(diff.doubt().map(|doubt| format!("these look like unrelated worlds: {doubt}")));
        diff.finish().into_iter().map(Report::Found).try_for_each(&mut report)?;
        ControlFlow::Continue(warnings)
    }
}
