//! What a player does: `place`, `mine`, `use` and `give`.

use std::sync::Arc;

use super::choice;
use crate::block::StateId;
use crate::command::argument::{Placeholder, Value, flag};
use crate::command::call::{Answer, Call};
use crate::command::complete;
use crate::command::syntax::{Block, Word};
use crate::command::values::{Count, ExistingCell};
use crate::command::{Effect, Reply};
use crate::geom::{BlockPos, Direction, spaced};
use crate::item::{Item, Stack};
use crate::session::Session;
use crate::sim::Action;
use crate::sim::hands::{Act, Click, Held, Mode, Placement};
use crate::text::Diagnostic;

/// The most items that one `give` hands over: a hundred stacks, as in the game.
const MOST_GIVEN: u64 = 6400;

flag!(Upper = "upper");

pub fn place(
    call: &mut Call<'_>,
    block: Block,
    ExistingCell(pos): ExistingCell,
    face: Option<Direction>,
    Upper(upper): Upper,
) -> Answer {
    if block.data.is_some() {
        let word = call.args.word("BLOCK");
        return Err(word.mistake("a player places a block without data").help("`setblock` writes data"));
    }
    if call.caller.mode == Mode::Spectator {
        return Ok(Reply::refused("a spectator cannot place blocks"));
    }
    let placement = Placement { face, upper, fixed: block.named, ..Placement::new(pos, block.state, call.caller.pose) };
    call.attempt(Action::Hands(Act::Place(placement)), |session| format!("placed {}", block_at(session, pos)))
}

impl Value for Held {
    const PLACEHOLDER: Placeholder = Placeholder::new("TOOL").completed(|_| complete::all(Self::all()));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        format!("diamond_{}", word.text).parse().or_else(|_| choice(word, "tool", &complete::all(Self::all())))
    }
}

pub fn mine(call: &mut Call<'_>, held: Option<Held>, ExistingCell(pos): ExistingCell) -> Answer {
    let done = format!("mined {}", block_at(call.session, pos));
    let mode = if call.caller.mode == Mode::Instant { Mode::Survival } else { call.caller.mode };
    call.attempt(Action::Hands(Act::Mine { pos, held: held.unwrap_or_default(), mode }), |_| done)
}

/// The item that `use` holds.
pub struct InHand(Stack);

impl Value for InHand {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("ITEM").completed(|typing| complete::all(typing.registry.items().iter().map(Item::short)));

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let items = call.session.registry().items();
        if word.names("water_bottle") {
            return Ok(Self(Stack::of("potion", 1).with_potion("water")));
        }
        let unknown = || {
            let error = word.mistake(format!("unknown item `{}`", word.text));
            call.session.registry().advise(error, word.text, items.iter().map(Item::short))
        };
        items.find(&word.text.to_lowercase()).map(|item| Self(Stack::new(item, 1))).ok_or_else(unknown)
    }
}

flag!(Sneak = "sneak");

pub fn use_block(call: &mut Call<'_>, ExistingCell(pos): ExistingCell) -> Answer {
    let action = match call.caller.mode {
        Mode::Instant | Mode::Survival => Action::Use(pos),
        mode => Action::Hands(Act::Use(Box::new(Click { mode, ..Click::on(pos, Direction::Up) }))),
    };
    call.attempt(action, |session| format!("used {}", block_at(session, pos)))
}

pub fn use_item(
    call: &mut Call<'_>,
    InHand(stack): InHand,
    ExistingCell(pos): ExistingCell,
    face: Option<Direction>,
    Sneak(is_sneaking): Sneak,
) -> Answer {
    let done = format!("used {} on {}", stack.item.short(), block_at(call.session, pos));
    let (look, mode) = (call.caller.pose, call.caller.mode);
    let click = Click { look, mode, is_sneaking, held: Some(stack), ..Click::on(pos, face.unwrap_or(Direction::Up)) };
    call.attempt(Action::Hands(Act::Use(Box::new(click))), |_| done)
}

pub enum Gift {
    Tool(Held),
    Block(StateId),
}

impl Value for Gift {
    const PLACEHOLDER: Placeholder = Placeholder::new("ITEM")
        .fitting(|word| !word.starts_with('@'))
        .completed(|typing| [complete::blocks(typing), complete::all(Held::all())].concat());

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        if let Ok(tool) = word.text.parse() {
            return Ok(Self::Tool(tool));
        }
        let registry = call.session.registry();
        let sown = || registry.block_of(&Item::named(&word.text.to_lowercase()));
        word.block(registry).map(|block| block.state).or_else(|error| sown().ok_or(error)).map(Self::Block)
    }
}

pub fn give(call: &mut Call<'_>, count: Option<Count<1, MOST_GIVEN>>, gift: Gift) -> Answer {
    let state = match gift {
        Gift::Tool(tool) => {
            return Ok(Reply { effects: vec![Effect::HoldTool(tool)], ..Reply::done(format!("gave {tool}")) });
        }
        Gift::Block(state) => state,
    };
    let (block, count) = (&call.session.registry()[state].block, count.map_or(1, |Count(count)| count as u32));
    let done = format!("gave {count} {}", block.short_name());
    let give = Act::Give { player: Arc::clone(&call.caller.name), item: Arc::clone(&block.name), count };
    Ok(Reply { effects: vec![Effect::HoldBlock(state)], ..call.attempt(Action::Hands(give), |_| done)? })
}

/// `lever at 0 1 0`.
fn block_at(session: &Session, pos: BlockPos) -> String {
    let state = session.sim().world().block(pos).unwrap_or_default();
    format!("{} at {}", session.registry()[state].block.short_name(), spaced(pos))
}
