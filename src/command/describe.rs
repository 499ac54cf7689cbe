//! What `inspect` says of a cell.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::Reply;
use crate::block::BlockState;
use crate::debug::Details;
use crate::geom::{BlockPos, spaced};
use crate::session::Session;
use crate::sim::nature;
use crate::world::contents::Contents;

/// Describes a cell, whose chunk must be in memory if it exists.
pub fn describe(session: &mut Session, pos: BlockPos) -> Reply {
    let world = session.world();
    let registry = session.registry();
    let state = world.block(pos).map(|state| &registry[state]);
    let stored = state.and_then(|state| stored(session, pos, state));
    let mut json = object(json!({
        "pos": pos,
        "block": state.map(ToString::to_string),
        "stored": stored,
        "material": state.map(|state| &state.material.name),
        "map_color": state.map(|state| &state.material.color.name),
        "support": state.map(|state| state.block.coverage()),
        "spawn_ok": state.is_some() && nature::spawn_ok(&world, registry, pos).holds,
    }));
    let Some(state) = state else {
        return Reply::done(format!("{}  no chunk exists here", spaced(pos))).answering(json.into());
    };

    let biome = world.biome(pos).map(crate::world::Biome::name);
    let contents = world.block_entity(pos).map(|data| Contents::of(&data.to_nbt()));
    let details = Details::of(session.sim(), pos);
    for (key, value) in [json!({ "biome": biome }), json!(contents), json!(details)].into_iter().flat_map(object) {
        json.entry(key).or_insert(value);
    }

    let mut rows = Vec::new();
    rows.extend(stored.filter(|stored| *stored != state.to_string()).map(|stored| ("stored".to_owned(), stored)));
    rows.extend(contents.iter().flat_map(Contents::lines).map(|line| ("holds".to_owned(), line)));
    rows.extend(biome.map(|biome| ("biome".to_owned(), biome.to_owned())));
    rows.extend(details.rows().into_iter().map(|(label, text)| (label.to_string(), text)));
    let width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let rows = rows.iter().map(|(label, text)| format!("  {label:<width$}  {text}"));
    Reply::lines([format!("{}  {state}", spaced(pos))].into_iter().chain(rows).collect_vec()).answering(json.into())
}

/// What the save holds for the cell. Our own worlds hold today's names.
fn stored(session: &Session, pos: BlockPos, state: &BlockState) -> Option<String> {
    let is_as_loaded = session.original_block(pos).is_none_or(|original| original == state.id);
    session.source().stored(pos).filter(|_| is_as_loaded).or_else(|| Some(state.to_string()))
}

fn object(value: Value) -> Map<String, Value> {
    if let Value::Object(fields) = value { fields } else { Map::new() }
}
