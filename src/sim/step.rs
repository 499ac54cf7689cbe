//! One tick, phase by phase, in the game's order.

use super::{Runaway, Simulation, bodies, nature, piston};

impl Simulation {
    /// Runs one tick. After a runaway the tick has still been counted, and the world can go on from there.
    pub fn step(&mut self) -> Result<(), Runaway> {
        self.regroup_ticks();
        self.pistons.before_events = true;
        nature::before_clock(self);
        self.tick += 1;
        self.time = self.time.wrapping_add(self.rules.do_daylight_cycle.into());
        self.burnouts.expire(self.tick);
        self.hoppers.expire(self.tick);

        self.run_scheduled(false);
        self.run_scheduled(true);
        nature::after_ticks(self);
        self.run_random_ticks();
        piston::run_events(self);
        self.pistons.before_events = false;

        bodies::tick(self);
        self.run_machines();
        piston::advance(self);
        self.updates.finish()
    }
}
