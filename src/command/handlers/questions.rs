//! The questions about a whole world. They only check their words: the caller's side runs the search.

use crate::audit::chunks::Column;
use crate::audit::holders::Names;
use crate::command::argument::{Placeholder, Value};
use crate::command::call::{Answer, Call};
use crate::command::syntax::Word;
use crate::command::values::Text;
use crate::command::{Effect, Query, Reply, complete};
use crate::entity::EntityKind;
use crate::geom::cell_of;
use crate::text::{Diagnostic, printable};

fn ask(query: Query) -> Answer {
    Ok(Reply::effect(Effect::Find(query)))
}

/// A kind of entity, with wildcards.
pub struct SoughtEntity(String);

impl Value for SoughtEntity {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("KIND").completed(|_| complete::all(EntityKind::all().map(|kind| kind.short_name())));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let typed = printable(word.unquoted()).into_owned();
        Names::of_entities(std::slice::from_ref(&typed)).map_err(|error| error.at(word.line, word.span()))?;
        Ok(Self(typed))
    }
}

pub fn find_entity(_: &mut Call<'_>, SoughtEntity(kind): SoughtEntity, with: Option<Text>) -> Answer {
    ask(Query::Entities { kind, with: with.map(|Text(text)| text) })
}

/// A kind of item, with wildcards.
pub struct SoughtItem(String);

impl Value for SoughtItem {
    const PLACEHOLDER: Placeholder = Placeholder::new("ITEM")
        .completed(|typing| complete::all(typing.registry.items().iter().map(crate::item::Item::short)));

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let typed = printable(word.unquoted()).into_owned();
        let names = Names::of_items(std::slice::from_ref(&typed), call.session.registry());
        names.map(|_| Self(typed)).map_err(|error| error.at(word.line, word.span()))
    }
}

pub fn find_item(_: &mut Call<'_>, SoughtItem(item): SoughtItem, with: Option<Text>) -> Answer {
    ask(Query::Items { item, with: with.map(|Text(text)| text) })
}

pub fn players(_: &mut Call<'_>, name: Option<Text>) -> Answer {
    ask(Query::Players(name.map(|Text(name)| name)))
}

const COLUMNS: [&str; 5] = ["entities", "block_entities", "bytes", "inhabited", "saved"];

impl Value for Column {
    const PLACEHOLDER: Placeholder = Placeholder::new("COLUMN").completed(|_| complete::all(COLUMNS));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let column = Self::parse(word.text).ok().filter(|column| COLUMNS.contains(&&*column.to_string()));
        column.ok_or_else(|| super::unknown(word, "column", &COLUMNS))
    }
}

pub fn chunks(_: &mut Call<'_>, column: Option<Column>) -> Answer {
    ask(Query::Chunks(column.unwrap_or(Column::Entities).to_string()))
}

pub fn places(_: &mut Call<'_>) -> Answer {
    ask(Query::Places)
}

pub fn bookmark(call: &mut Call<'_>, Text(name): Text) -> Answer {
    Ok(Reply::effect(Effect::Bookmark(name, Some(cell_of(call.caller.pose.feet())))))
}

pub fn remove_bookmark(_: &mut Call<'_>, Text(name): Text) -> Answer {
    Ok(Reply::effect(Effect::Bookmark(name, None)))
}

pub fn changes(_: &mut Call<'_>) -> Answer {
    Ok(Reply::effect(Effect::ListChanges))
}
