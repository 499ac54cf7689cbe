//! Giving a new watch the past that the history holds.

use itertools::Itertools;

use super::History;
use crate::debug::watch::{Quantity, Trace, Watch, level};
use crate::debug::waveform;

/// How far back the history is played again for a quantity that its events do not tell.
const TICKS_REPLAYED: u64 = 100;

impl History {
    /// Follows `watch` from now on, in place of any that has its name.
    pub fn watch(&mut self, mut watch: Watch) {
        let is_in_events = watch.probes().iter().all(|probe| probe.quantity == Quantity::State);
        watch.trace = if is_in_events { self.trace_from_events(&watch) } else { self.trace_by_replay(&watch) };
        self.points.watches.add(watch);
    }

    fn trace_from_events(&self, watch: &Watch) -> Trace {
        let (mut log, mut trace) = (self.log.clone(), Trace::default());
        log.show_until(log.end());
        let changes = watch.cells().enumerate().flat_map(|(index, pos)| {
            waveform(&log, &self.latest, pos, self.span()).into_iter().map(move |(tick, state)| (tick, index, state))
        });
        let mut readings = vec![0; watch.probes().len()];
        for (tick, index, state) in changes.sorted_by_key(|(tick, ..)| *tick) {
            readings[index] = level(&self.latest.registry()[state]);
            trace.note(tick, watch.combine(readings.iter().copied()));
        }
        trace
    }

    fn trace_by_replay(&self, watch: &Watch) -> Trace {
        let first = self.latest.tick().saturating_sub(TICKS_REPLAYED).max(self.tape.first_tick());
        let (mut position, mut trace) = (self.tape.end_of_tick(first), Trace::default());
        let mut sim = self.tape.simulation_at(position);
        for tick in first..=self.latest.tick() {
            let end = self.tape.end_of_tick(tick);
            if self.tape.keyframe_before(end) > position {
                sim = self.tape.simulation_at(end);
            } else {
                self.tape.replay(&mut sim, position..end);
            }
            position = end;
            trace.note(tick, watch.read(&sim));
        }
        trace
    }
}
