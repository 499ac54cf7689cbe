//! A note block makes no sound here, but its state follows power, tuning and the blocks above and below it.

use crate::block::StateId;
use crate::geom::{BlockPos, Direction};
use crate::sim::action::USE;
use crate::sim::{Flags, Hooks, Reason, Rule, Simulation};

pub const RULE: Rule = Rule("note_block");

const NOTES: u8 = 25;
/// The instruments of heads, which play from on top.
const FROM_ABOVE: [&str; 7] = ["zombie", "skeleton", "creeper", "dragon", "wither_skeleton", "piglin", "custom_head"];

pub fn hooks() -> Hooks {
    Hooks { neighbor: Some(neighbor), shape: Some(shape), used: Some(used), ..Hooks::default() }
}

fn neighbor(sim: &mut Simulation, pos: BlockPos, state: StateId, _: StateId) {
    let signal = sim.signal(pos);
    if signal.is_on() != sim.part(state).on {
        sim.set(pos, sim.with_flag(state, "powered", signal.is_on()), Flags::ALL, signal.reason(sim, RULE));
    }
}

fn shape(
    sim: &mut Simulation,
    pos: BlockPos,
    state: StateId,
    toward: Direction,
    _: StateId,
) -> Option<(StateId, Reason)> {
    if toward.is_horizontal() {
        return None;
    }
    let instrument = |side: Direction| &*sim.state(pos + side).block.instrument;
    let (side, instrument) = match (instrument(Direction::Up), instrument(Direction::Down)) {
        (above, _) if FROM_ABOVE.contains(&above) => (Direction::Up, above),
        (_, below) if FROM_ABOVE.contains(&below) => (Direction::Down, "harp"),
        (_, below) => (Direction::Down, below),
    };
    let reason =
        RULE.because("takes its instrument from the {block} at {pos}").at(pos + side).block(sim.get(pos + side));
    Some((sim.registry.with(state, "instrument", instrument), reason))
}

fn used(sim: &mut Simulation, pos: BlockPos, state: StateId) -> bool {
    let note = (sim.registry[state].number("note").unwrap_or(0) % NOTES + 1) % NOTES;
    let reason = USE.because("the {block} was tuned to {number}").block(state).number(note);
    sim.set(pos, sim.with_number(state, "note", note), Flags::ALL, reason);
    true
}
