//! Giving a new watch the past that the history holds.

use itertools::Itertools;

use super::History;
use crate::debug::watch::{Quantity, Samples, Watch, level};
use crate::debug::waveform;

/// How far back the history is played again for a quantity that its events do not tell.
const TICKS_REPLAYED: u64 = 100;

impl History {
    /// Follows `watch` from now on, in place of any that has its name.
    pub fn watch(&mut self, mut watch: Watch) {
        let is_in_events = watch.probes().iter().all(|probe| probe.quantity == Quantity::State);
        watch.samples = if is_in_events { self.samples_from_events(&watch) } else { self.samples_by_replay(&watch) };
        self.points.watches.add(watch);
    }

    fn samples_from_events(&self, watch: &Watch) -> Samples {
        let (mut log, mut samples) = (self.log.clone(), Samples::default());
        log.show_until(log.end());
        let changes = watch.cells().enumerate().flat_map(|(index, pos)| {
            waveform(&log, &self.latest, pos, self.span()).into_iter().map(move |(tick, state)| (tick, index, state))
        });
        let mut readings = vec![0; watch.probes().len()];
        for (tick, index, state) in changes.sorted_by_key(|(tick, ..)| *tick) {
            readings[index] = level(&self.latest.registry()[state]);
            samples.note(tick, watch.combine(readings.iter().copied()));
        }
        samples
    }

    fn samples_by_replay(&self, watch: &Watch) -> Samples {
        let first = self.latest.tick().saturating_sub(TICKS_REPLAYED).max(self.tape.first_tick());
        let (mut position, mut samples) = (self.tape.end_of_tick(first), Samples::default());
        let mut sim = self.tape.simulation_at(position);
        for tick in first..=self.latest.tick() {
            let end = self.tape.end_of_tick(tick);
            if self.tape.keyframe_before(end) > position {
                sim = self.tape.simulation_at(end);
            } else {
                self.tape.replay(&mut sim, position..end);
            }
            position = end;
            samples.note(tick, watch.read(&sim));
        }
        samples
    }
}
