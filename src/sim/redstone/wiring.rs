//! What each piece of dust is connected to. Power changes far more often than blocks do, so this is found once and kept
//! until any block changes in more than its power.

use rustc_hash::FxHashMap;

use super::signal::FULL;
use super::wire::Wire;
use super::{Signal, in_hash_order};
use crate::geom::BlockPos;
use crate::geom::Direction::{self, Down, Up};
use crate::sim::saved_state::SavedState;
use crate::sim::updates::{SIDES, WideUpdate};
use crate::sim::{Context, settled};

/// The connections of the dust that has lately been updated.
#[derive(Debug, Default)]
pub struct Wiring {
    dust: FxHashMap<BlockPos, Connections>,
    /// The [layout](Context::layout) in which they were found.
    layout: u64,
}

/// Each part is found when it is first needed.
#[derive(Clone, Copy, Debug, Default)]
struct Connections {
    /// One bit for each of [`FEEDS`] that holds something which can feed it.
    feeds: Option<u64>,
    updates: Option<WideUpdate>,
    /// The sides on which its neighbours draw it.
    drawn: Option<Wire>,
    /// The dust a step down and a step up from each side, as two bits for each.
    diagonals: Option<u8>,
    /// Whether only other dust hears its shape updates. `None` until it has sent them once.
    reshapes_only_dust: Option<bool>,
}

/// It changes no result, so a copy starts empty and nothing is saved.
impl Clone for Wiring {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl SavedState for Wiring {
    const KEY: &'static str = "wiring";
    type Saved = ();

    fn save(&self, _: &Context) {}

    fn load((): (), _: &mut Context) -> Self {
        Self::default()
    }
}

#[inline]
fn connections(world: &mut Context, pos: BlockPos) -> &mut Connections {
    let layout = world.layout();
    let wiring = world.saved_mut::<Wiring>();
    if std::mem::replace(&mut wiring.layout, layout) != layout {
        settled::empty(&mut wiring.dust);
    }
    wiring.dust.entry(pos).or_default()
}

#[inline]
fn cached<T: Copy>(
    world: &mut Context,
    pos: BlockPos,
    part: impl Fn(&mut Connections) -> &mut Option<T>,
    find: impl FnOnce(&Context, BlockPos) -> T,
) -> T {
    if let Some(known) = *part(connections(world, pos)) {
        return known;
    }
    let found = find(world, pos);
    *part(connections(world, pos)) = Some(found);
    found
}

/// How many of [`FEEDS`] are for components: for each side, the neighbour and the six cells around it.
const COMPONENT_FEEDS: usize = 6 * 7;

/// The steps to the cells from which dust can take power, in the order in which the game looks, each with the way that
/// the power leaves that cell. Those for other dust come last: on each side, level, a step up and a step down.
const FEEDS: [(BlockPos, Direction); COMPONENT_FEEDS + 4 * 3] = {
    let (mut feeds, mut index) = ([(BlockPos::ZERO, Up); _], 0);
    while index < COMPONENT_FEEDS {
        let side = SIDES[index / 7];
        feeds[index] = match index % 7 {
            0 => (side.offset(), side.opposite()),
            beyond => (side.offset().wrapping_add(SIDES[beyond - 1].offset()), SIDES[beyond - 1].opposite()),
        };
        index += 1;
    }
    while index < feeds.len() {
        let (side, level) = (Direction::HORIZONTAL[(index - COMPONENT_FEEDS) / 3], (index - COMPONENT_FEEDS) % 3);
        feeds[index].0 = side.offset().wrapping_add([BlockPos::ZERO, BlockPos::Y, BlockPos::NEG_Y][level]);
        index += 1;
    }
    feeds
};

fn find_feeds(world: &Context, pos: BlockPos) -> u64 {
    let mut feeds = 0;
    for (number, side) in SIDES.into_iter().enumerate() {
        let beside = world.info_at(pos + side);
        feeds |= u64::from(!beside.is_wire() && beside.powers(side.opposite())) << (7 * number);
        for index in (7 * number + 1..7 * number + 7).take_while(|_| beside.conducts()) {
            let (step, toward) = FEEDS[index];
            let beyond = world.info_at(pos + step);
            feeds |= u64::from(!beyond.is_wire() && beyond.powers_strongly(toward)) << index;
        }
    }
    let is_covered = world.conducts(pos + Up);
    for (number, side) in Direction::HORIZONTAL.into_iter().enumerate() {
        let (first, beside) = (COMPONENT_FEEDS + 3 * number, world.info_at(pos + side));
        feeds |= u64::from(beside.is_wire()) << first;
        if !(beside.conducts() && is_covered) {
            let index = first + if beside.conducts() { 1 } else { 2 };
            feeds |= u64::from(world.info_at(pos + FEEDS[index].0).is_wire()) << index;
        }
    }
    feeds
}

fn indices(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(index)
    })
}

/// The strongest of what components give the dust at `pos` and what the dust around passes on.
#[inline]
pub fn feed(world: &mut Context, pos: BlockPos) -> Signal {
    let mut best = Signal::default();
    for index in indices(cached(world, pos, |connections| &mut connections.feeds, find_feeds)) {
        let (step, toward) = FEEDS[index];
        let (source, state) = (pos + step, world.get(pos + step));
        let strength = if index < COMPONENT_FEEDS {
            world.emitted(source, state, toward)
        } else {
            world.info(state).strength().saturating_sub(1)
        };
        best = best.max(Signal { strength, source });
        if strength == FULL {
            break;
        }
    }
    best
}

/// The cells from which the dust at `pos` can take power, each with any conductor between.
pub fn feeders(world: &Context, pos: BlockPos) -> impl Iterator<Item = (BlockPos, Option<BlockPos>)> + use<> {
    indices(find_feeds(world, pos)).map(move |index| {
        let is_direct = index >= COMPONENT_FEEDS || index % 7 == 0;
        (pos + FEEDS[index].0, (!is_direct).then(|| pos + SIDES[index / 7]))
    })
}

/// The updates that the dust at `pos` sends when its power changes.
#[inline]
pub fn updates(world: &mut Context, pos: BlockPos) -> WideUpdate {
    let find = |world: &Context, pos: BlockPos| {
        let mut centres: [_; 7] = std::array::from_fn(|index| Some(SIDES[index.checked_sub(1)?]));
        in_hash_order(&mut centres, |step| step.map_or(pos, |step| pos + step));
        world.plan_wide_update(pos, centres)
    };
    cached(world, pos, |connections| &mut connections.updates, find)
}

/// Whether the dust at `pos` can do without shape updates for a change of its power: it has sent them already, and only
/// other dust hears them, whose shape follows from the wiring alone.
#[inline]
pub fn has_settled_shapes(world: &mut Context, pos: BlockPos) -> bool {
    if let Some(known) = connections(world, pos).reshapes_only_dust {
        return known;
    }
    let is_calm = |side: Direction| {
        let info = world.info_at(pos + side);
        info.is_wire() || !info.hears_shape(side.opposite())
    };
    let only_dust = SIDES.into_iter().all(is_calm);
    connections(world, pos).reshapes_only_dust = Some(only_dust);
    false
}

/// The sides on which the neighbours of `pos` draw dust, if that is known.
#[inline]
pub fn known_drawn(world: &Context, pos: BlockPos) -> Option<Wire> {
    Some(world.saved::<Wiring>()).filter(|wiring| wiring.layout == world.layout())?.dust.get(&pos)?.drawn
}

/// The same, found and kept if it is not known.
#[inline]
pub fn drawn(world: &mut Context, pos: BlockPos) -> Wire {
    cached(world, pos, |connections| &mut connections.drawn, Wire::drawn)
}

/// The dust that lies a step down or up from each side of `pos` that has none itself, as that side and that step.
#[inline]
pub fn diagonals(world: &mut Context, pos: BlockPos) -> impl Iterator<Item = (Direction, Direction)> + use<> {
    let place = |index: usize| (Direction::HORIZONTAL[index / 2], [Down, Up][index % 2]);
    let find = |world: &Context, pos: BlockPos| {
        let is_dust = |pos| world.info_at(pos).is_wire();
        let has_dust = |(side, step): (Direction, Direction)| is_dust(pos + side + step) && !is_dust(pos + side);
        (0..8).fold(0, |bits, index| bits | u8::from(has_dust(place(index))) << index)
    };
    indices(cached(world, pos, |connections| &mut connections.diagonals, find).into()).map(place)
}
