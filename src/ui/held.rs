//! Which movement keys are down, on terminals that report releases and on those that do not.

use std::time::{Duration, Instant};

use super::keys::Action;

/// Without releases, how long a press or a repeat counts as holding the key. Repeats come every 30 to 90 ms.
const HOLD: Duration = Duration::from_millis(120);
/// Presses this close together were held up on the way, and each still counts, up to a point.
const BUNCH: Duration = Duration::from_millis(1);
const LONGEST_BUNCH: Duration = Duration::from_millis(600);
/// A jump stops the repeats of the key being walked with, so it carries the walk on for as long as it lasts.
const JUMP: Duration = Duration::from_millis(500);
/// A tap turns a few degrees, for aiming; a held key reaches full speed over this time.
const RAMP: Duration = Duration::from_millis(450);
const TAP_STRENGTH: f64 = 0.2;

#[derive(Default)]
pub struct HeldKeys(Vec<Hold>);

struct Hold {
    action: Action,
    since: Instant,
    pressed: Instant,
    /// `None` until the release comes.
    until: Option<Instant>,
}

impl HeldKeys {
    /// A press or a repeat.
    pub fn press(&mut self, action: Action, release_follows: bool, now: Instant) {
        self.0.retain(|hold| hold.is_down(now));
        if action == Action::Rise {
            for hold in self.0.iter_mut().filter(|hold| hold.action.is_step()) {
                hold.until = hold.until.map(|_| now + JUMP);
            }
        }
        let earlier = self.0.extract_if(.., |hold| hold.action == action).next();
        let bunched = earlier.as_ref().filter(|hold| now - hold.pressed < BUNCH).and_then(|hold| hold.until);
        let until = bunched.map_or(now + HOLD, |until| (until + HOLD / 2).min(now + LONGEST_BUNCH));
        let since = earlier.map_or(now, |hold| hold.since);
        self.0.push(Hold { action, since, pressed: now, until: (!release_follows).then_some(until) });
    }

    /// The briefest tap still lasts long enough for a step to see it.
    pub fn release(&mut self, action: Action) {
        for hold in self.0.iter_mut().filter(|hold| hold.action == action) {
            hold.until = Some(hold.since + HOLD / 2);
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn any(&self, now: Instant) -> bool {
        self.0.iter().any(|hold| hold.is_down(now))
    }

    /// 1, 0 or -1.
    pub fn axis(&self, positive: Action, negative: Action, now: Instant) -> f64 {
        f64::from(self.find(positive, now).is_some()) - f64::from(self.find(negative, now).is_some())
    }

    /// From -1 to 1, growing the longer a key is held.
    pub fn ramped_axis(&self, positive: Action, negative: Action, now: Instant) -> f64 {
        let strength = |action| {
            self.find(action, now).map_or(0.0, |hold| {
                let share = (now - hold.since).div_duration_f64(RAMP).min(1.0);
                TAP_STRENGTH + (1.0 - TAP_STRENGTH) * share
            })
        };
        strength(positive) - strength(negative)
    }

    fn find(&self, action: Action, now: Instant) -> Option<&Hold> {
        self.0.iter().find(|hold| hold.action == action && hold.is_down(now))
    }
}

impl Hold {
    fn is_down(&self, now: Instant) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

impl Action {
    fn is_step(self) -> bool {
        matches!(self, Self::Forward | Self::Back | Self::Left | Self::Right)
    }

    /// Whether the 3D view acts on it for as long as its key is down.
    pub fn is_held(self) -> bool {
        self.is_step()
            || matches!(
                self,
                Self::LookLeft | Self::LookRight | Self::LookUp | Self::LookDown | Self::Rise | Self::Sink
            )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_walking(keys: &HeldKeys, now: Instant) -> bool {
        keys.axis(Action::Forward, Action::Back, now) > 0.0
    }

    #[test]
    fn repeats_join_into_one_hold_that_ends_by_itself() {
        let (mut keys, start) = (HeldKeys::default(), Instant::now());
        let at = |ms| start + Duration::from_millis(ms);
        for ms in (0..900).step_by(90) {
            keys.press(Action::Forward, false, at(ms));
            assert!(is_walking(&keys, at(ms + 89)));
        }
        assert!(keys.ramped_axis(Action::Forward, Action::Back, at(900)) > 0.99);
        assert!(!keys.any(at(1000)));
    }

    #[test]
    fn with_releases_a_key_is_down_until_its_release() {
        let (mut keys, start) = (HeldKeys::default(), Instant::now());
        keys.press(Action::Forward, true, start);
        keys.press(Action::LookLeft, true, start);
        assert!(is_walking(&keys, start + 50 * HOLD));
        keys.release(Action::Forward);
        assert!(!is_walking(&keys, start + 50 * HOLD));
    }

    #[test]
    fn taps_that_arrive_together_go_further_than_one() {
        let (mut keys, start) = (HeldKeys::default(), Instant::now());
        (0..3).for_each(|_| keys.press(Action::Forward, false, start));
        assert!(is_walking(&keys, start + HOLD * 3 / 2) && !is_walking(&keys, start + 3 * HOLD));
    }

    #[test]
    fn a_jump_carries_a_walk_on() {
        let (mut keys, start) = (HeldKeys::default(), Instant::now());
        keys.press(Action::Forward, false, start);
        keys.press(Action::Rise, false, start + HOLD / 2);
        assert!(is_walking(&keys, start + JUMP));
    }
}
