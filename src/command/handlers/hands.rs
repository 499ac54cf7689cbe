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
use itertools::Itertools;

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
    stack: Stack,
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
    Item(Stack),
}

impl Value for Gift {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("ITEM").fitting(|word| !word.starts_with('@')).completed(|typing| {
            let items = complete::all(typing.registry.items().iter().map(Item::short));
            complete::blocks(typing).into_iter().chain(items).unique().collect()
        });

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        if let Ok(tool) = word.text.parse() {
            return Ok(Self::Tool(tool));
        }
        let registry = call.session.registry();
        // `wheat` is the item, though a block has its name too.
        let is_loose = registry.items().find(word.text).is_some_and(|item| registry.block_of(&item).is_none());
        match word.block(registry) {
            Ok(block) if !is_loose => Ok(Self::Block(block.state)),
            Err(error) if word.text.contains('[') => Stack::parse(word, call).map(Self::Item).map_err(|other| {
                let is_block = word.text.split('[').next().is_some_and(|name| registry.block(name).is_some());
                if is_block { error } else { other }
            }),
            _ => Stack::parse(word, call).map(Self::Item),
        }
    }
}

pub fn give(call: &mut Call<'_>, count: Option<Count<1, MOST_GIVEN>>, gift: Gift) -> Answer {
    let registry = call.session.registry();
    let (stack, effect) = match gift {
        Gift::Tool(tool) => {
            return Ok(Reply { effects: vec![Effect::HoldTool(tool)], ..Reply::done(format!("gave {tool}")) });
        }
        Gift::Block(state) => {
            let block = &registry[state].block;
            let item = registry.item_of(state).filter(|item| registry.block_of(item) == Some(block.default_state));
            (Stack::new(item.unwrap_or_else(|| Item::named(&block.name)), 1), Effect::HoldBlock(state))
        }
        Gift::Item(stack) => (stack.clone(), Effect::HoldItem(stack)),
    };
    let stack = stack.with_count(count.map_or(1, |Count(count)| count as u32));
    let done = format!("gave {stack}");
    let give = Act::Give { player: Arc::clone(&call.caller.name), stack };
    Ok(Reply { effects: vec![effect], ..call.attempt(Action::Hands(give), |_| done)? })
}

/// `lever at 0 1 0`.
fn block_at(session: &Session, pos: BlockPos) -> String {
    let state = session.sim().world().block(pos).unwrap_or_default();
    format!("{} at {}", session.registry()[state].block.short_name(), spaced(pos))
}
