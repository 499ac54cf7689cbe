//! What blocks hold: `item replace` and `data`.

use std::sync::Arc;

use fastnbt::Value as Tag;
use serde_json::json;

use crate::command::Reply;
use crate::command::argument::{Placeholder, Value};
use crate::command::call::{Answer, Call, Setting};
use crate::command::complete::{self, Typing};
use crate::command::syntax::{DataPath, Word, snbt as typed};
use crate::command::values::{Count, ExistingCell};
use crate::geom::{BlockPos, spaced};
use crate::item::{Item, Stack};
use crate::sim::{Action, SlotEdit};
use crate::snbt;
use crate::text::Diagnostic;
use crate::world::{BlockEntity, Compound};

/// `SLOT`: `container.N`.
pub struct Slot(usize);

impl Value for Slot {
    const PLACEHOLDER: Placeholder = Placeholder::new("SLOT").completed(|_| complete::all(["container.0"]));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let number = word.text.to_lowercase().strip_prefix("container.").and_then(|number| number.parse().ok());
        number.map(Self).ok_or_else(|| word.mistake("this is not a block's slot").help("the first is `container.0`"))
    }
}

/// `ITEM`: one item with its components, as in `bow[custom_name="Twang"]`, or `air` for none.
impl Value for Stack {
    const PLACEHOLDER: Placeholder = Placeholder::new("ITEM").described("an item").completed(item_names);

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        if word.names("water_bottle") {
            return Ok(Self::of("potion", 1).with_potion("water"));
        }
        let (name, rest) = word.text.split_at(word.text.find(['[', '{']).unwrap_or(word.text.len()));
        let item = call
            .session
            .registry()
            .parse_item(name)
            .map_err(|error| error.at(word.line, word.part(0..name.len()).span()))?;
        let (stack, rest) = (Self::new(item, 1), word.part(name.len()..name.len() + rest.len()));
        if rest.text.starts_with('{') {
            // This is how items were typed before they had components.
            let mut tags = stack.to_nbt();
            tags.insert("tag".to_owned(), Tag::Compound(typed::parse(rest)?));
            return Ok(Self::from_nbt(&tags).unwrap_or(stack));
        }
        components(rest)?.into_iter().try_fold(stack, |stack, pair| {
            let (key, _) =
                pair.text.split_once('=').ok_or_else(|| pair.mistake("a component is written `name=value`"))?;
            let name = key.trim().to_lowercase();
            if name.is_empty() || name.len() > 200 {
                return Err(pair.mistake("a component's name has from 1 to 200 letters"));
            }
            if !name.contains([':', '/']) && !Self::component_names().any(|known| known == name) {
                let error = pair.part(0..key.len()).mistake(format!("unknown component `{name}`"));
                return Err(error.help("write its namespace to use it anyway").suggest(&name, Self::component_names()));
            }
            let value = pair.part(key.len() + 1..pair.text.len());
            let value = snbt::parse_value(value.text).map_err(|error| value.part(error.span).mistake(error.message))?;
            let stack = stack.with_component(&name, value);
            check_items(call, word, stack.contents()).map(|()| stack)
        })
    }
}

/// An unknown item in typed data is a mistake, unless it is a mod's. A scene may have been saved from a world of any
/// version, so there a name with its namespace is kept, as in any file.
pub fn check_items(call: &Call<'_>, word: Word<'_>, stacks: Vec<(usize, Stack)>) -> Result<(), Diagnostic> {
    let is_scene = matches!(call.setting, Setting::Scene(_));
    let registry = call.session.registry();
    for (_, stack) in stacks {
        let name = stack.item.short();
        let is_kept = name.contains(':') || is_scene && stack.item.name().contains(':');
        if !is_kept && registry.parse_item(name).ok().as_ref() != Some(&stack.item) {
            let named = word.text.find(name).map_or(word, |at| word.part(at..at + name.len()));
            let known = registry.items().iter().map(Item::short);
            return Err(named.mistake(format!("unknown item `{name}`")).suggest(name, known));
        }
        check_items(call, word, stack.contents())?;
    }
    Ok(())
}

fn item_names(typing: &mut Typing<'_>) -> Vec<String> {
    complete::all(typing.registry.items().iter().map(Item::short))
}

/// The pieces of `[a=1,b={c:2,d:3}]` between its outermost commas.
fn components(word: Word<'_>) -> Result<Vec<Word<'_>>, Diagnostic> {
    if word.text.is_empty() {
        return Ok(Vec::new());
    } else if word.text.len() < 2 || !word.text.ends_with(']') {
        return Err(word.mistake("the components do not end with `]`"));
    }
    let (mut pieces, mut start, mut depth, mut quote, mut is_escaped) = (Vec::new(), 1, 0, None, false);
    for (at, letter) in word.text.char_indices() {
        match (quote, letter) {
            (Some(_), _) if is_escaped => is_escaped = false,
            (Some(_), '\\') => is_escaped = true,
            (Some(mark), _) => quote = (letter != mark).then_some(mark),
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, ',') if depth == 1 => pieces.push(word.part(std::mem::replace(&mut start, at + 1)..at)),
            _ => {}
        }
    }
    pieces.push(word.part(start..word.text.len() - 1));
    pieces.retain(|piece| !piece.text.trim().is_empty());
    Ok(pieces)
}

/// The cell's block entity, which it must have.
fn block_entity(call: &Call<'_>, pos: BlockPos) -> Result<BlockEntity, Diagnostic> {
    let (world, registry) = (call.session.cells(), call.session.registry());
    let (state, held) = (&registry[world.block(pos).unwrap_or_default()], world.block_entity(pos));
    if held.is_none() && !state.block.has_block_entity && state.block.slots == 0 {
        let message = format!("the {} at {} keeps no data", state.block.short_name(), spaced(pos));
        return Err(call.args.stretch("X", "Z").mistake(message));
    }
    Ok(BlockEntity::of(held.map(|held| &**held), state).into_owned())
}

pub fn replace(
    call: &mut Call<'_>,
    Slot(slot): Slot,
    stack: Stack,
    count: Option<Count<1, 99>>,
    ExistingCell(pos): ExistingCell,
) -> Answer {
    let stack = stack.with_count(count.map_or(1, |Count(count)| count as u32));
    let most = call.session.registry().items().stack_size(&stack);
    if stack.count > most {
        return Err(call.args.word("N").mistake(format!("a slot holds at most {most} {}", stack.item)));
    }
    match block_entity(call, pos)?.items.size() {
        0 => return Err(call.args.stretch("X", "Z").mistake(format!("the block at {} has no slots", spaced(pos)))),
        size if slot >= size => {
            let message = format!("the slots of the block at {} are from 0 to {}", spaced(pos), size - 1);
            return Err(call.args.word("SLOT").mistake(message));
        }
        _ => {}
    }
    let stack = Some(stack).filter(|stack| !stack.item.is("air"));
    let done =
        format!("slot {slot} at {} holds {}", spaced(pos), stack.as_ref().map_or("nothing".into(), Stack::to_string));
    call.edit(Action::Slots(vec![SlotEdit { pos, slot, stack, payer: None }]), done)
}

/// `DATA`: a compound in SNBT.
pub struct Data(Compound);

impl Value for Data {
    const PLACEHOLDER: Placeholder = Placeholder::new("DATA").described("data in braces");

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        typed::parse(word).map(Self)
    }
}

impl Value for DataPath {
    const PLACEHOLDER: Placeholder = Placeholder::new("PATH").described("a path, such as `Items[0].id`");

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        Self::read(word)
    }
}

pub fn get_data(call: &mut Call<'_>, path: Option<DataPath>, ExistingCell(pos): ExistingCell) -> Answer {
    let Some(found) = path.unwrap_or_default().find(block_entity(call, pos)?.to_full_nbt()) else {
        return Err(call.args.word("PATH").mistake(format!("the data at {} has nothing there", spaced(pos))));
    };
    let text = snbt::write_value(&found);
    Ok(Reply::done(&text).answering(json!({ "pos": pos, "nbt": text })))
}

/// As in the game, compounds are merged, and anything else is replaced.
fn merge(into: &mut Compound, from: Compound) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(Tag::Compound(into)), Tag::Compound(from)) => merge(into, from),
            (_, value) => _ = into.insert(key, value),
        }
    }
}

pub fn merge_data(call: &mut Call<'_>, Data(data): Data, ExistingCell(pos): ExistingCell) -> Answer {
    let mut tags = block_entity(call, pos)?.to_nbt();
    let state = &call.session.registry()[call.session.cells().block(pos).unwrap_or_default()];
    check_items(call, call.args.word("DATA"), BlockEntity::from_nbt(data.clone(), state).stacks())?;
    merge(&mut tags, data);
    let entity = Arc::new(BlockEntity::from_nbt(tags, state));
    call.edit(Action::Data(pos, entity), format!("changed the data at {}", spaced(pos)))
}
