//! What the 3D view leaves out, to show what is buried.

use std::sync::Arc;

use crate::block::{Pattern, Registry, StateCache, StateId};
use crate::debug::Connections;
use crate::geom::{BlockPos, Direction};
use crate::render::Hidden;

/// The blocks that one viewer hides: those beyond a plane, and those that a filter leaves out.
#[derive(Default)]
pub struct CutAway {
    /// Everything beyond this cell on this side is cut away.
    cut: Option<(BlockPos, Direction)>,
    only: Vec<Pattern>,
    /// The circuit that alone is shown.
    isolated: Option<Arc<Connections>>,
    hidden: Option<Arc<Hidden>>,
}

impl CutAway {
    pub fn cut_beyond(&mut self, pos: BlockPos, side: Direction, registry: &Arc<Registry>) {
        self.cut = Some((pos, side));
        self.rebuild(registry);
    }

    pub fn remove_cut(&mut self, registry: &Arc<Registry>) {
        if self.cut.take().is_some() {
            self.rebuild(registry);
        }
    }

    /// Cuts away the layer of a cell that is seen on `face`, or the next layer if there is a cut already.
    pub fn peel(&mut self, pos: BlockPos, face: Direction, registry: &Arc<Registry>) {
        let (pos, side) = self.cut.unwrap_or((pos, face));
        self.cut_beyond(pos - side, side, registry);
    }

    /// With no patterns, all blocks show again.
    pub fn show_only(&mut self, patterns: Vec<Pattern>, registry: &Arc<Registry>) {
        self.only = patterns;
        self.rebuild(registry);
    }

    /// With no circuit, all cells show again.
    pub fn isolate(&mut self, circuit: Option<Arc<Connections>>, registry: &Arc<Registry>) {
        if std::mem::replace(&mut self.isolated, circuit).is_some() || self.is_isolating() {
            self.rebuild(registry);
        }
    }

    pub fn is_isolating(&self) -> bool {
        self.isolated.is_some()
    }

    /// Whether anything was hidden.
    pub fn show_all(&mut self) -> bool {
        std::mem::take(self).hidden.is_some()
    }

    pub fn rebuild(&mut self, registry: &Arc<Registry>) {
        let (cut, only, registry) = (self.cut, self.only.clone(), Arc::clone(registry));
        let (is_wanted, isolated) = (StateCache::new(), self.isolated.clone());
        self.hidden = (cut.is_some() || !only.is_empty() || isolated.is_some()).then(|| -> Arc<Hidden> {
            Arc::new(move |pos, state| {
                let matches = || only.iter().any(|pattern| pattern.matches(&registry[state]));
                cut.is_some_and(|(last, side)| (pos - last).dot(side.offset()) > 0)
                    || isolated.as_ref().is_some_and(|circuit| !circuit.contains(pos))
                    || !(only.is_empty() || *is_wanted.get(state, matches))
            })
        });
    }

    pub fn hidden(&self) -> Option<Arc<Hidden>> {
        self.hidden.clone()
    }

    pub fn hides(&self, pos: BlockPos, state: StateId) -> bool {
        self.hidden.as_ref().is_some_and(|hidden| hidden(pos, state))
    }

    /// For the status line.
    pub fn description(&self) -> Option<String> {
        let cut = self.cut.map(|(pos, side)| format!("cut at {}={}", side.axis(), pos[side.axis() as usize]));
        cut.or_else(|| (!self.only.is_empty() || self.is_isolating()).then(|| "filtered".to_owned()))
    }
}
