//! One tick, phase by phase, in the game's order.

use std::sync::LazyLock;

use super::component::Phase;
use super::{Context, Runaway, Simulation, all_components, entities};

impl Simulation {
    /// Runs one tick. After a runaway the tick has still been counted, and the world can go on from there.
    pub fn step(&mut self) -> Result<(), Runaway> {
        self.regroup_ticks();
        self.block_events.is_open = true;
        self.run_phase(Phase::BeforeClock);
        self.tick += 1;
        self.time = self.time.wrapping_add(self.rules.do_daylight_cycle.into());

        self.run_scheduled(false);
        self.run_scheduled(true);
        self.run_phase(Phase::AfterScheduledTicks);
        self.run_random_ticks();
        self.run_block_events();
        self.block_events.is_open = false;

        entities::tick(self);
        self.tick_block_entities();
        self.run_phase(Phase::AfterBlockEntities);
        self.updates.finish()
    }

    fn run_phase(&mut self, phase: Phase) {
        type Work = Vec<fn(&mut Context)>;
        static WORK: LazyLock<[Work; Phase::COUNT]> = LazyLock::new(|| {
            std::array::from_fn(|phase| all_components().filter_map(|component| component.phases[phase]).collect())
        });
        WORK[phase as usize].iter().for_each(|run| run(self));
    }
}
