//! A place among the events of one tick.

use ratatui::style::Style;
use ratatui::text::Line;

use crate::debug::Link;
use crate::engine::Snapshot;
use crate::geom::spaced;
use crate::sim::{Event, EventId, Outcome};
use crate::ui::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    First,
    Last,
    At(EventId),
}

/// It shows only while the world is at its tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EventCursor(Option<(u64, Place)>);

impl EventCursor {
    pub fn set(&mut self, tick: u64, event: Option<EventId>) {
        self.0 = event.map(|event| (tick, Place::At(event)));
    }

    /// Whether it was set.
    pub fn clear(&mut self) -> bool {
        self.0.take().is_some()
    }

    /// Moves an event on or back. Past either end of the tick, it returns the neighbouring tick, to be gone to.
    pub fn advance(&mut self, is_forward: bool, snapshot: &Snapshot) -> Option<u64> {
        let now = snapshot.sim.tick();
        let mut events = snapshot.log.between(now..=now);
        let next = match (self.locate(snapshot), is_forward) {
            (Some((index, _)), true) => events.nth(index + 1),
            (Some((index, _)), false) => index.checked_sub(1).and_then(|index| events.nth(index)),
            (None, true) => events.next(),
            (None, false) => events.next_back(),
        };
        self.0 = Some(match next {
            Some(event) => (now, Place::At(event.id)),
            None if is_forward => (now + 1, Place::First),
            None => (now.checked_sub(1)?, Place::Last),
        });
        self.0.map(|(tick, _)| tick).filter(|tick| *tick != now)
    }

    /// The event, with its index in the tick.
    pub fn locate(self, snapshot: &Snapshot) -> Option<(usize, Event)> {
        let (tick, place) = self.0.filter(|(tick, _)| *tick == snapshot.sim.tick())?;
        let mut events = snapshot.log.between(tick..=tick).copied().enumerate();
        match place {
            Place::First => events.next(),
            Place::Last => events.next_back(),
            Place::At(id) => events.find(|(_, event)| event.id == id),
        }
    }

    /// The snapshot with the rest of the tick's changes not yet made.
    pub fn rewind(self, snapshot: &Snapshot) -> Option<Snapshot> {
        let (_, event) = self.locate(snapshot)?;
        let mut world = snapshot.world.clone();
        for later in snapshot.log.iter().rev().take_while(|later| later.id > event.id) {
            if let Outcome::Changed { from, .. } = later.outcome {
                world.set_block(later.pos, from);
            } else if let Some(edit) = snapshot.log.bulk_edit(later.id) {
                for (pos, chunk) in edit.touched_chunks().filter_map(|pos| Some((pos, edit.before.chunk(pos)?))) {
                    world.insert(pos, chunk.clone());
                }
            }
        }
        Some(Snapshot { world, log: snapshot.log.until(event.id), ..snapshot.clone() })
    }

    pub fn line(self, snapshot: &Snapshot) -> Option<Line<'static>> {
        let (index, event) = self.locate(snapshot)?;
        let count = snapshot.log.between(event.tick..=event.tick).len();
        Some(Line::from_iter([
            theme::text(format!(" event {}/{count} ", index + 1), theme::ACCENT),
            theme::text(spaced(event.pos).to_string(), theme::PLACE),
            theme::text(format!(" {}", Link::of(&event, snapshot.registry()).text), Style::new()),
        ]))
    }
}
