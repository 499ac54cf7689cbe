//! The pacing against a simulated link, in simulated time.

use super::*;

const CELLS: usize = 200 * 50;
const MILLISECOND: Duration = Duration::from_millis(1);

/// A queue drained at a fixed rate, then a fixed delay.
struct Simulation {
    link: Link,
    now: Instant,
    free_at: Instant,
    answers: VecDeque<Instant>,
}

#[derive(Debug, Default)]
struct Outcome {
    frames_per_second: f64,
    kbit: f64,
    /// The longest that a frame waited behind others.
    worst_wait: Duration,
}

impl Simulation {
    fn new(round_trip_ms: u32, cap: Option<f64>) -> Self {
        let now = Instant::now();
        let answers = [now + MILLISECOND * round_trip_ms].into();
        Self { link: Link::new(now, 125_000.0, cap), now, free_at: now, answers }
    }

    /// Sends full frames whenever allowed.
    fn run(&mut self, seconds: u32, kbit: f64, round_trip_ms: u32) -> Outcome {
        let mut outcome = Outcome::default();
        for step in 0..seconds * 1000 {
            self.now += MILLISECOND;
            while let Some(at) = self.answers.pop_front_if(|at| *at <= self.now) {
                self.link.answered(at);
            }
            if self.link.pings(self.now) {
                self.answers.push_back(self.now + MILLISECOND * round_trip_ms);
            }
            if self.link.ready_at().is_some_and(|at| at <= self.now) {
                let bytes = self.link.budget(CELLS);
                self.link.sent(bytes, self.now);
                outcome.frames_per_second += 1.0 / f64::from(seconds);
                outcome.kbit += bytes as f64 / 125.0 / f64::from(seconds);
                outcome.worst_wait = outcome.worst_wait.max(self.free_at.saturating_duration_since(self.now));
                self.free_at = self.free_at.max(self.now) + Duration::from_secs_f64(bytes as f64 / (kbit * 125.0));
                let jitter = step * 7919 % (round_trip_ms / 10 + 1);
                if self.link.is_answering() {
                    self.answers.push_back(self.free_at + MILLISECOND * (round_trip_ms + jitter));
                }
            }
        }
        outcome
    }
}

#[test]
fn each_link_is_filled_and_no_queue_grows() {
    let links = [(10_000.0, 20, 30.0), (1900.0, 50, 30.0), (1000.0, 50, 18.0), (256.0, 150, 8.0), (2000.0, 600, 8.0)];
    for (kbit, round_trip, frames) in links {
        let mut simulation = Simulation::new(round_trip, None);
        simulation.run(5, kbit, round_trip);
        let outcome = simulation.run(20, kbit, round_trip);
        assert!(outcome.frames_per_second >= frames && outcome.kbit > 0.85 * kbit, "{kbit}: {outcome:?}");
        assert!(outcome.worst_wait < 100 * MILLISECOND, "{kbit}: {outcome:?}");
    }
}

#[test]
fn a_link_that_changes_is_followed() {
    let mut simulation = Simulation::new(20, None);
    for (kbit, round_trip) in [(10_000.0, 20), (500.0, 20), (5000.0, 20), (5000.0, 200), (1000.0, 30)] {
        simulation.run(8, kbit, round_trip);
        let outcome = simulation.run(5, kbit, round_trip);
        assert!(
            outcome.kbit > 0.7 * kbit && outcome.worst_wait < 100 * MILLISECOND,
            "{kbit} {round_trip}: {outcome:?}"
        );
    }
}

#[test]
fn a_cap_holds_on_a_link_that_seems_boundless() {
    let outcome = Simulation::new(0, Some(500.0 * 125.0)).run(20, 1e6, 0);
    assert!((480.0..=505.0).contains(&outcome.kbit) && outcome.frames_per_second >= 8.0, "{outcome:?}");
}

#[test]
fn a_terminal_that_never_answers_gets_the_guessed_rate() {
    let mut simulation = Simulation::new(0, None);
    simulation.answers.clear();
    let outcome = simulation.run(20, 1e6, 0);
    assert!((950.0..=1005.0).contains(&outcome.kbit), "{outcome:?}");
}

#[test]
fn a_stall_stops_frames_until_the_fence_returns_or_a_key_shows_life() {
    let mut simulation = Simulation::new(50, None);
    simulation.run(3, 1000.0, 50);
    assert!(simulation.run(10, 1000.0, 3_600_000).frames_per_second < 0.5);
    let (link, now) = (&mut simulation.link, simulation.now);
    assert!(link.stalls_at().is_some_and(|at| at < now));

    link.fence_sent(now);
    link.key_arrived(now + STALL / 2);
    assert_eq!(link.ready_at(), None);
    link.key_arrived(now + STALL * 2);
    assert!(link.ready_at().is_some() && !link.is_answering());
    link.fence_answered();
    assert!(link.ready_at().is_some() && link.is_answering());
}

#[test]
fn late_answers_end_a_stall_though_the_fence_is_never_answered() {
    let now = Instant::now();
    let mut link = Link::new(now, 125_000.0, None);
    link.answered(now);
    link.sent(100, now);
    link.fence_sent(now + STALL);
    link.answered(now + STALL * 2);
    assert!(link.ready_at().is_some());
}
