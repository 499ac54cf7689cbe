//! Finding states by name, number and property.

use itertools::Itertools;
use rayon::prelude::*;

use super::state;
use crate::block::{Registry, StateId};

#[test]
fn a_state_has_one_id_however_it_is_reached() {
    let registry = Registry::builtin();
    let log = registry.parse("oak_log[axis=x]").unwrap();
    assert_eq!(registry.parse(" Minecraft:Oak_Log[ AXIS = \"X\" ] "), Ok(log));
    assert_eq!(registry.parse("17[axis=x]"), Ok(log));
    assert_eq!(registry.parse("log[axis=x]"), Ok(log));
    assert_eq!(registry.intern("minecraft:oak_log", &[("axis", "x")]), log);
    assert_eq!(registry.with(registry.numbered(17), "axis", "x"), log);
    assert_eq!(registry.with(log, "facing", "east"), log);
    assert_eq!([registry.parse("air").unwrap(), registry.numbered(0)], [StateId::AIR; 2]);
}

#[test]
fn threads_agree_on_ids() {
    let registry = Registry::load(&[]).unwrap();
    let dust = |power: u32| registry.intern("redstone_wire", &[("power", &(power % 16).to_string())]);
    let ids: Vec<StateId> = (0..1600).into_par_iter().map(dust).collect();
    assert_eq!(ids.iter().unique().count(), 16);
    assert!(ids.iter().enumerate().all(|(at, id)| registry[*id].number("power") == Some((at % 16) as u8)));
}

#[test]
fn files_get_defaults_and_new_names_and_lose_nothing() {
    let registry = Registry::load(&[]).unwrap();
    let read = |name, properties: &[(&str, &str)]| registry[registry.intern(name, properties)].to_string();
    assert_eq!(read("minecraft:furnace", &[("lit", "true")]), "minecraft:furnace[facing=north,lit=true]");
    assert_eq!(read("minecraft:grass", &[]), "minecraft:short_grass");
    assert!(read("brick_wall", &[("east", "true"), ("west", "false")]).contains("[east=low,north=none"));
    assert_eq!(read("furnace", &[("lit", "half"), ("fuel", "9")]), "minecraft:furnace[facing=north,fuel=9,lit=half]");

    let cog = registry.intern("create:cog", &[("speed", "2"), ("axis", "x")]);
    assert_eq!(registry[registry.with(cog, "speed", "3")].to_string(), "create:cog[axis=x,speed=3]");
    assert_eq!(
        (registry[cog].block.coverage(), registry[cog].shape.is_opaque_cube()),
        (crate::block::Coverage::Unknown, true)
    );
    assert_eq!(registry.parse("create:cog[axis=x,speed=2]"), Ok(cog));
    assert_eq!(registry[registry.numbered(200)].name(), "mccpp:200");
}

#[test]
fn a_typed_mistake_is_pointed_at() {
    let registry = Registry::builtin();
    let error = |text: &'static str| {
        registry.parse(text).map_err(|error| (&text[error.span.clone()], error.to_string())).unwrap_err()
    };
    assert_eq!(error("oak_lgo"), ("oak_lgo", "unknown block `oak_lgo`; did you mean `oak_log`?".into()));
    assert_eq!(error("oak_log[axes=x]"), ("axes", "`oak_log` has no property `axes`; did you mean `axis`?".into()));
    assert_eq!(error("repeater[delay=5]"), ("5", "`delay` cannot be `5`; choose from 1, 2, 3, 4".into()));
    assert_eq!(error("oak_log[axis=x,axis=y]").1, "`axis` is given twice");
    assert_eq!(error("oak_log[axis=x").1, "`[` is never closed");
    assert_eq!(error("oak_log[axis]").1, "expected `key=value`");
}

#[test]
fn a_pattern_compares_only_what_it_names() {
    let registry = Registry::builtin();
    let matches = |pattern, block| registry.pattern(pattern).unwrap().matches(state(&registry, block));
    assert!(matches("furnace[lit=true]", "furnace[facing=east,lit=true]"));
    assert!(!matches("furnace[lit=true]", "furnace"));
    assert!(!matches("furnace", "smoker"));
    assert!(!matches("mod:ore", "stone"));
}

#[test]
fn a_number_in_a_pattern_matches_however_its_block_is_turned() {
    let registry = Registry::builtin();
    let matches = |pattern, block| registry.pattern(pattern).unwrap().matches(state(&registry, block));
    assert!(matches("62", "furnace[facing=east,lit=true]") && !matches("62", "61"));
    assert!(matches("18", "oak_leaves[persistent=false]") && matches("55", "redstone_wire[power=3]"));
}

#[test]
fn states_past_the_last_id_share_a_placeholder() {
    let registry = Registry::load(&[]).unwrap();
    let last = (0..66_000).map(|number| registry.intern("mod:many", &[("n", &number.to_string())])).last().unwrap();
    assert_eq!(registry[last].name(), "halfblock:too_many_states");
    assert_eq!(registry.named("stone"), last);
}
