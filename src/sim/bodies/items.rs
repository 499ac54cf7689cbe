//! Dropped items float, drift, burn, pile up and are picked up.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::motion::{Motion, Size};
use super::{Bodies, GONE, Kind, Player, add, space};
use crate::geom::{Aabb, cell_of};
use crate::sim::Simulation;

const SIZE: Size = Size { width: 0.25, height: 0.25 };
/// Five minutes.
const LIFETIME: u32 = 6000;
const PICKUP_DELAY: u32 = 10;
/// Past this many piles, the oldest vanish.
const MOST_PILES: usize = 2048;

pub(in crate::sim) fn drop_item(sim: &mut Simulation, at: DVec3, velocity: DVec3, name: &str, count: u32) {
    if count > 0 {
        add(sim, Kind::Item { name: name.into(), count }, SIZE, at, velocity);
    }
}

/// Offers `take` each pile in `area`. It answers with how many items it took.
pub(in crate::sim) fn take_items(sim: &mut Simulation, area: Aabb, take: &mut dyn FnMut(&str, u32) -> u32) {
    for body in sim.bodies.all.iter_mut().filter(|body| body.age != GONE && body.motion.bounds().overlaps(area)) {
        if let Kind::Item { name, count } = &mut body.kind {
            *count -= take(name, *count).min(*count);
            if *count == 0 {
                body.age = GONE;
            }
        }
    }
}

/// False once the pile is gone.
pub(super) fn advance(sim: &mut Simulation, name: &Arc<str>, count: u32, motion: &mut Motion, age: u32) -> bool {
    let reaches = |feet: DVec3| Player::bounds_at(feet).grown(1.0).overlaps(motion.bounds());
    if let Some((player, _)) =
        sim.bodies.players.iter().find(|(_, feet)| age >= PICKUP_DELAY && reaches(*feet)).cloned()
    {
        sim.bodies.give(&player, name, count);
        return false;
    }
    // A pile at rest only looks about it now and then, as in the game.
    if motion.is_resting() && !age.is_multiple_of(4) {
        return true;
    }
    let space = space(sim);
    if !motion.work_loose(space) {
        motion.feet.y += 0.25;
        return age < LIFETIME;
    }
    if motion.drift(space).is_some_and(|liquid| liquid.depth > 0.15) {
        motion.velocity.y = (motion.velocity.y * 0.8 + 0.05).min(0.1);
    }
    motion.tumble(space);
    age < LIFETIME && !space.burns(motion.bounds())
}

/// Merges the resting piles of one item in a cell, and keeps to [`MOST_PILES`].
pub(super) fn tidy(bodies: &mut Bodies) {
    let mut first_in_cell = FxHashMap::default();
    let mut piles = 0;
    for index in (0..bodies.all.len()).rev() {
        let body = &bodies.all[index];
        let Kind::Item { name, count } = &body.kind else { continue };
        if body.age == GONE {
            continue;
        }
        let (count, may_merge) = (*count, body.motion.is_resting());
        let newest =
            may_merge.then(|| *first_in_cell.entry((cell_of(body.motion.feet), Arc::clone(name))).or_insert(index));
        if let Some(newest) = newest.filter(|&newest| newest != index) {
            if let Kind::Item { count: total, .. } = &mut bodies.all[newest].kind {
                *total = total.saturating_add(count);
            }
            bodies.all[index].age = GONE;
        } else if piles == MOST_PILES {
            bodies.all[index].age = GONE;
        } else {
            piles += 1;
        }
    }
}
