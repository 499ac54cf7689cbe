//! A jukebox gives full power while its song lasts, and a comparator reads which disc it holds.

use super::slots::{self, SlotRules};
use super::{causes, loose};
use crate::block::prop::HAS_RECORD;
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::BlockPos;
use crate::item::{Song, Stack};
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Output};
use crate::sim::{Context, Rule, UpdateFlags};
use crate::world::Jukebox;

const RULE: Rule = Rule("jukebox");

pub const COMPONENT: Component = Component::new(&[Behaviour::Jukebox], &[RULE], hooks);

const SLOTS: SlotRules = SlotRules { takes, changed, ..SlotRules::ANY };

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        used_with_item: Some(|world, pos, _, click| slots::fill_by_hand(world, pos, 0, click)),
        used: Some(eject),
        block_entity_tick: Some(tick),
        output: Output::all_sides(15),
        strength: Some(|world, pos, _, _| Output::full_if(world.data::<Jukebox>(pos).played.is_some())),
        reading: Some(|world, pos, _| song(world, pos).map_or(0, |song| song.signal)),
        slots: Some(&SLOTS),
        ..Hooks::default()
    }
}

fn song(world: &Context, pos: BlockPos) -> Option<Song> {
    world.items().facts(&world.block_entity(pos).items.get(0)?.item).song
}

fn takes(world: &Context, pos: BlockPos, _: usize, stack: &Stack) -> bool {
    world.items().facts(&stack.item).song.is_some() && world.block_entity(pos).items.is_empty()
}

fn changed(world: &mut Context, pos: BlockPos, _: usize, _: Option<&Stack>) {
    let has_disc = !world.block_entity(pos).items.is_empty();
    let state = world.with(world.get(pos), HAS_RECORD, has_disc);
    world.set_data(pos, Jukebox { played: song(world, pos).map(|_| 0) });
    let reason = RULE.because(if has_disc { "a disc went in" } else { "its disc came out" });
    let change = world.set(pos, state, UpdateFlags::SHAPES, reason);
    world.caused_by(change, |world| world.update_neighbors(pos, state));
}

fn eject(world: &mut Context, pos: BlockPos, _: StateId) -> bool {
    if world.block_entity(pos).items.is_empty() {
        return false;
    }
    let disc = slots::replace(world, pos, 0, None, USE.because("the jukebox was emptied"));
    disc.inspect(|disc| loose::pop(world, pos, disc)).is_some()
}

fn tick(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let Some(played) = world.data::<Jukebox>(pos).played else { return false };
    // The game waits a second after the last note.
    let goes_on = song(world, pos).is_some_and(|song| played < (i64::from(song.seconds) + 1) * 20);
    world.set_data(pos, Jukebox { played: goes_on.then(|| played + 1) });
    if !goes_on {
        let reason = RULE.because("its song ended");
        let event = world.caused_by(causes::last(world, pos), |world| slots::announce(world, pos, reason));
        world.caused_by(Some(event), |world| world.update_neighbors(pos, state));
    }
    goes_on
}
