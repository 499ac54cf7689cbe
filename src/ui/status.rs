//! The bottom row. Its segments have ranks, and a narrow window shows the highest that fit.

use std::cmp::Reverse;

use itertools::Itertools;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::hotbar::Holding;
use super::keys::Action;
use super::theme;
use crate::block::{BlockState, Coverage, Registry};
use crate::engine::Snapshot;
use crate::geom::{BlockPos, Pose, cell_of, spaced};
use crate::session::{Clock, Saving};

/// From the first to go to the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    State,
    Detail,
    Held,
    Mode,
    Material,
    Alert,
    HelpWord,
    Block,
    HelpKey,
    Place,
}

/// A few words of the row, which are shown whole or not at all.
struct Segment {
    rank: Rank,
    is_right: bool,
    line: Line<'static>,
}

#[derive(Default)]
pub struct Status(Vec<Segment>);

impl Status {
    fn add(&mut self, rank: Rank, is_right: bool, spans: impl IntoIterator<Item = Span<'static>>) {
        self.0.push(Segment { rank, is_right, line: spans.into_iter().collect() });
    }

    pub fn place(&mut self, line: Line<'static>) {
        self.add(Rank::Place, false, line);
    }

    /// A fact about the place, after it.
    pub fn fact(&mut self, rank: Rank, text: &str, style: Style) {
        self.add(rank, false, [theme::text(format!("  {text}"), style)]);
    }

    /// A cell with its block and material. `is_place` if no other position is shown.
    pub fn cell(&mut self, pos: BlockPos, snapshot: &Snapshot, is_place: bool) {
        if is_place {
            self.place(theme::text(format!(" {}", spaced(pos)), theme::PLACE).into());
        }
        let Some(state) = snapshot.state(pos) else {
            return self.fact(Rank::Block, "no chunk", theme::DIM);
        };
        self.block(state);
        if !is_place {
            self.add(Rank::Detail, false, [theme::text(format!(" at {}", spaced(pos)), theme::DIM)]);
        }
    }

    pub fn block(&mut self, state: &BlockState) {
        self.fact(Rank::Block, state.block.short_name(), Style::new().bold());
        let properties = state.properties().map(|(key, value)| format!("{key}={value}")).join(",");
        if !properties.is_empty() {
            self.add(Rank::State, false, [theme::text(format!("[{properties}]"), theme::DIM)]);
        }
        self.add(Rank::Material, false, [theme::text(format!(" ({})", state.material.name), theme::GOOD)]);
        if state.block.coverage() != Coverage::Simulated {
            self.add(Rank::Mode, false, [theme::text(format!(" {}", state.block.coverage()), theme::ACCENT)]);
        }
    }

    /// Says nothing while time runs as usual, so that the row does not change with every tick.
    pub fn clock(&mut self, snapshot: &Snapshot) {
        let (Clock { frozen, rate, .. }, tick) = (snapshot.clock, snapshot.sim.tick());
        match (frozen, snapshot.is_rewound()) {
            (_, true) => self.alert(&format!("rewound to {tick}/{}", snapshot.span.end())),
            (true, false) => self.alert(&format!("frozen at {tick}")),
            (false, false) => {}
        }
        if rate.total_cmp(&Clock::NORMAL_RATE).is_ne() {
            self.alert(&format!("{rate} ticks/s"));
        }
        match snapshot.saving {
            Saving::NoEdits => {}
            Saving::Unsaved => self.mode("unsaved"),
            Saving::Automatic { .. } => self.mode("autosave"),
        }
    }

    pub fn alert(&mut self, text: &str) {
        self.add(Rank::Alert, true, [theme::text(format!("  {text}"), theme::ACCENT)]);
    }

    pub fn mode(&mut self, text: &str) {
        self.add(Rank::Mode, true, [theme::text(format!("  {text}"), theme::PLACE)]);
    }

    pub fn held(&mut self, item: &Holding, count: Option<u32>, registry: &Registry) {
        let count = count.map(|count| format!(" x{count}")).unwrap_or_default();
        let name = theme::text(format!(" {}{count}", item.name(registry)), Style::new());
        self.add(Rank::Held, true, ["  ".into(), item.icon(registry), name]);
    }

    pub fn line(mut self, width: u16) -> Line<'static> {
        let [key, word] = theme::hint(Action::Help.key(), "help");
        self.add(Rank::HelpKey, true, [" ".into(), key]);
        self.add(Rank::HelpWord, true, [word]);
        let (mut room, mut lacks_block) = (usize::from(width), false);
        for segment in self.0.iter_mut().sorted_by_key(|segment| Reverse(segment.rank)) {
            let is_orphan = lacks_block && matches!(segment.rank, Rank::State | Rank::Material);
            if segment.rank != Rank::Place && (is_orphan || segment.line.width() > room) {
                lacks_block |= segment.rank == Rank::Block;
                segment.line = Line::default();
            }
            room = room.saturating_sub(segment.line.width());
        }
        let gap = " ".repeat(room);
        let (right, left): (Vec<_>, Vec<_>) = self.0.into_iter().partition(|segment| segment.is_right);
        let spans = |segments: Vec<Segment>| segments.into_iter().flat_map(|segment| segment.line);
        spans(left).chain([gap.into()]).chain(spans(right)).collect()
    }
}

/// The cell of the viewer's feet, and the point of the compass ahead.
pub fn position(pose: Pose) -> Line<'static> {
    const POINTS: [&str; 8] = ["S ", "SW", "W ", "NW", "N ", "NE", "E ", "SE"];
    let point = POINTS[(pose.yaw / 45.0).round().rem_euclid(8.0) as usize];
    let feet = theme::text(format!(" {}", spaced(cell_of(pose.feet()))), theme::PLACE);
    Line::from_iter([feet, theme::text(format!(" {point}"), theme::DIM)])
}
