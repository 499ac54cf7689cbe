//! The debugger's panels, which stand beside and below whichever view is open.

mod chain;
mod cursor;
mod inspector;
mod timeline;
mod waves;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};

use self::chain::Chain;
pub use self::cursor::EventCursor;
use self::inspector::Inspector;
use self::timeline::Timeline;
use super::keys::Action;
use crate::debug::{self, Explanation, Filter, Parting};
use crate::engine::Snapshot;
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos};
use crate::sim::EventId;

/// Below this width a panel covers the view rather than standing beside it.
const SIDE_BY_SIDE: u16 = 64;

/// A moment and a cell that a panel wants shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    pub tick: u64,
    pub pos: Option<BlockPos>,
    pub event: Option<EventId>,
}

/// What a panel did with a key.
pub enum Handled {
    No,
    Yes,
    Show(Visit),
}

enum Panel {
    Inspector(Inspector),
    Why(Chain),
    Log(Chain),
}

#[derive(Default)]
pub struct Debugger {
    panel: Option<Panel>,
    timeline: Timeline,
    pub cursor: EventCursor,
}

impl Debugger {
    pub fn toggle_inspector(&mut self) {
        match self.panel {
            Some(Panel::Inspector(_)) => self.panel = None,
            _ => self.open_inspector(),
        }
    }

    pub fn open_inspector(&mut self) {
        self.panel = Some(Panel::Inspector(Inspector::default()));
    }

    /// Shows what the record says of the cell. Asking again about it closes the panel, and then the answer is false.
    pub fn ask_why(&mut self, pos: BlockPos, snapshot: &Snapshot) -> bool {
        self.panel = match &self.panel {
            Some(Panel::Why(chain)) if chain.is_about(pos) => None,
            _ => Some(Panel::Why(Chain::why(&debug::why(&snapshot.log, &snapshot.sim, pos), snapshot.sim.tick()))),
        };
        self.panel.is_some()
    }

    /// Whether the panel already answers `why` about the cell.
    pub fn is_explaining(&self, pos: BlockPos) -> bool {
        matches!(&self.panel, Some(Panel::Why(chain)) if chain.is_about(pos) || chain.is_being_followed(pos))
    }

    /// Shows the engine's answer to `why`, unless the viewer is already walking through an answer about that cell.
    pub fn explain(&mut self, explanation: &Explanation, snapshot: &Snapshot) {
        if !matches!(&self.panel, Some(Panel::Why(chain)) if chain.is_being_followed(explanation.pos)) {
            self.panel = Some(Panel::Why(Chain::why(explanation, snapshot.sim.tick())));
        }
    }

    pub fn show_parting(&mut self, parting: &Parting) {
        self.panel = Some(Panel::Why(Chain::parting(parting)));
    }

    pub fn toggle_log(&mut self, selection: Option<BlockBox>) {
        self.panel = match self.panel {
            Some(Panel::Log(_)) => None,
            _ => Some(Panel::Log(Chain::log(Filter { area: selection, rule: None }))),
        };
    }

    pub fn toggle_timeline(&mut self) {
        self.timeline.is_scrubbing = !self.timeline.is_scrubbing;
    }

    /// Closes the innermost thing that is open, and says whether there was one.
    pub fn close(&mut self) -> bool {
        std::mem::take(&mut self.timeline.is_scrubbing) || self.panel.take().is_some() || self.cursor.clear()
    }

    /// Whether something on screen follows every tick.
    pub fn is_open(&self, snapshot: &Snapshot) -> bool {
        self.panel.is_some() || self.timeline.height(snapshot) > 0
    }

    pub fn act(&mut self, key: &str, action: Action, snapshot: &Snapshot) -> Handled {
        match (self.timeline.act(action, snapshot), &mut self.panel) {
            (Handled::No, Some(Panel::Inspector(inspector))) => inspector.key(key),
            (Handled::No, Some(Panel::Why(chain) | Panel::Log(chain))) => chain.act(action, snapshot),
            (handled, _) => handled,
        }
    }

    /// The tick under a place on the timeline.
    pub fn tick_at(&self, at: Position, snapshot: &Snapshot) -> Option<u64> {
        self.timeline.tick_at(at, snapshot)
    }

    /// Draws what is open, and returns the part of `area` that is left for the view.
    pub fn draw(
        &mut self,
        snapshot: &Snapshot,
        subject: Option<BlockPos>,
        entity: Option<&Entity>,
        area: Rect,
        buffer: &mut Buffer,
    ) -> Rect {
        let height = self.timeline.height(snapshot).min(area.height / 2);
        let [above, strip] = Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area);
        self.timeline.draw(snapshot, strip, buffer);
        let Some(panel) = &mut self.panel else { return above };
        let width = if area.width < SIDE_BY_SIDE { area.width } else { (area.width / 3).clamp(42, 64) };
        let [view, side] = Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).areas(above);
        match panel {
            Panel::Inspector(inspector) => inspector.draw(snapshot, subject, entity, side, buffer),
            Panel::Why(chain) | Panel::Log(chain) => chain.draw(snapshot, side, buffer),
        }
        view
    }
}
