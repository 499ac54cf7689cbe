//! A note block makes no sound here, but its state follows power, tuning and the blocks above and below it.

use crate::block::prop::{INSTRUMENT, Instrument, NOTE, POWERED};
use crate::block::{Behaviour, BlockState, StateId};
use crate::geom::{BlockPos, Direction};
use crate::model::Faces;
use crate::sim::action::USE;
use crate::sim::component::{Component, Hooks, Input};
use crate::sim::{Context, Reason, Rule, UpdateFlags};

pub(super) const RULE: Rule = Rule("note_block");

const NOTES: u8 = 25;
/// The instruments of heads, which play from on top.
const FROM_ABOVE: [Instrument; 7] = {
    use Instrument::{Creeper, CustomHead, Dragon, Piglin, Skeleton, WitherSkeleton, Zombie};
    [Zombie, Skeleton, Creeper, Dragon, WitherSkeleton, Piglin, CustomHead]
};

pub const COMPONENT: Component = Component::new(&[Behaviour::NoteBlock], &[RULE], hooks);

fn hooks(_: &BlockState) -> Hooks {
    Hooks {
        neighbor: Some(neighbor),
        shape: Some(shape),
        shape_sides: Some(Faces::only(Direction::Up).with(Direction::Down)),
        used: Some(used),
        input: Input::ALL_SIDES,
        ..Hooks::default()
    }
}

fn neighbor(world: &mut Context, pos: BlockPos, state: StateId, _: StateId) {
    let signal = world.signal(pos);
    if signal.is_on() != world.value(state, POWERED) {
        world.set(pos, world.with(state, POWERED, signal.is_on()), UpdateFlags::ALL, signal.reason(world, RULE));
    }
}

fn shape(
    world: &mut Context,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    if toward.is_horizontal() {
        return None;
    }
    let instrument = |side: Direction| &*world.state(pos + side).block.instrument;
    let is_head = |side| instrument(side).parse().is_ok_and(|instrument| FROM_ABOVE.contains(&instrument));
    let side = if is_head(Direction::Up) { Direction::Up } else { Direction::Down };
    let tuned = if side == Direction::Down && is_head(side) {
        world.with(state, INSTRUMENT, Instrument::Harp)
    } else {
        // A pack's material may name an instrument that the game does not have.
        world.registry().with(state, INSTRUMENT.name(), instrument(side))
    };
    let reason =
        RULE.because("takes its instrument from the {block} at {pos}").at(pos + side).block(world.get(pos + side));
    Some((tuned, reason))
}

fn used(world: &mut Context, pos: BlockPos, state: StateId) -> bool {
    let note = (world.value(state, NOTE) % NOTES + 1) % NOTES;
    let reason = USE.because("the {block} was tuned to {number}").block(state).number(note);
    world.set(pos, world.with(state, NOTE, note), UpdateFlags::ALL, reason);
    true
}
