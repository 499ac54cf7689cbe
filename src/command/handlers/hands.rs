//! What a player does: `place`, `mine`, `use`, `summon` and `give`.

use std::sync::Arc;

use itertools::Itertools;
use strum::VariantNames;

use super::choice;
use crate::command::call::{Answer, Call};
use crate::command::syntax::Word;
use crate::command::{Effect, Reply};
use crate::geom::{BlockBox, BlockPos, Direction, cell_of, spaced};
use crate::session::Session;
use crate::sim::Action;
use crate::sim::bodies::Species;
use crate::sim::hands::{Act, Held, Mode, Placement, block_for_item};

/// The most items that one `give` hands over: a hundred stacks, as in the game.
const MOST_GIVEN: u64 = 6400;

pub fn place(call: &mut Call<'_>) -> Answer {
    let word = call.args.word("BLOCK");
    let block = word.block(call.session.registry())?;
    if block.data.is_some() {
        return Err(word.mistake("a player places a block without data").help("`setblock` writes data"));
    }
    let pos = call.existing_cell()?;
    if call.caller.mode == Mode::Spectator {
        return Ok(Reply::refused("a spectator cannot place blocks"));
    }
    let placement = Placement {
        face: Direction::ALL.into_iter().find(|face| call.args.has(face.name())),
        upper: call.args.has("upper"),
        fixed: block.named,
        ..Placement::new(pos, block.state, call.caller.pose)
    };
    call.attempt(Action::Hands(Act::Place(placement)), |session| format!("placed {}", block_at(session, pos)))
}

pub fn mine(call: &mut Call<'_>) -> Answer {
    let tools = || Held::all().map(|held| held.to_string()).collect_vec();
    let tool = |word: Word<'_>| format!("diamond_{}", word.text).parse().or_else(|_| choice(word, "tool", &tools()));
    let held = call.args.get("TOOL").map(tool).transpose()?.unwrap_or_default();
    let pos = call.existing_cell()?;
    let done = format!("mined {}", block_at(call.session, pos));
    let mode = if call.caller.mode == Mode::Instant { Mode::Survival } else { call.caller.mode };
    call.attempt(Action::Hands(Act::Mine { pos, held, mode }), |_| done)
}

pub fn use_block(call: &mut Call<'_>) -> Answer {
    let pos = call.existing_cell()?;
    if call.caller.mode == Mode::Spectator {
        return Ok(Reply::refused("a spectator cannot use blocks"));
    }
    call.attempt(Action::Use(pos), |session| format!("used {}", block_at(session, pos)))
}

pub fn summon(call: &mut Call<'_>) -> Answer {
    let word = call.args.word("CREATURE");
    let species = choice(word, "creature", Species::VARIANTS)?;
    let feet = if call.args.get("X").is_some() { call.args.point(call.caller.pose)? } else { call.feet() };
    call.session.touch(BlockBox::cell(cell_of(feet)));
    let done = format!("summoned {} at {}", word.text, spaced(cell_of(feet)));
    call.attempt(Action::Hands(Act::Summon { species, feet }), |_| done)
}

pub fn give(call: &mut Call<'_>) -> Answer {
    let (word, registry) = (call.args.word("ITEM"), call.session.registry());
    let count = call.args.get("N").map_or(Ok(1), |word| word.count(1..=MOST_GIVEN))? as u32;
    if let Ok(tool) = word.text.parse::<Held>() {
        return Ok(Reply { effects: vec![Effect::HoldTool(tool)], ..Reply::done(format!("gave {tool}")) });
    }
    let sown = || block_for_item(registry, &word.text.to_lowercase());
    let state = word.block(registry).map(|block| block.state).or_else(|error| sown().ok_or(error))?;
    let block = &registry[state].block;
    let done = format!("gave {count} {}", block.short_name());
    let give = Act::Give { player: Arc::clone(&call.caller.name), item: Arc::clone(&block.name), count };
    Ok(Reply { effects: vec![Effect::HoldBlock(state)], ..call.attempt(Action::Hands(give), |_| done)? })
}

/// `lever at 0 1 0`.
fn block_at(session: &Session, pos: BlockPos) -> String {
    let state = session.sim().world().block(pos).unwrap_or_default();
    format!("{} at {}", session.registry()[state].block.short_name(), spaced(pos))
}
