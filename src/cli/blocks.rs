//! `halfblock blocks`: the blocks in force, the numbered ones first.

use itertools::Itertools;
use serde_json::{Map, Value, json};
use strum::IntoEnumIterator;

use super::load::definitions;
use super::options::Common;
use super::output::print_table;
use super::{Status, note, print_json};
use crate::block::{BlockState, Registry, Tag, short};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// List only the blocks with this number, material, model or behaviour, or with this in their name
    word: Option<String>,
}

/// A number of `blocks.mccpp`, or a block that has none.
struct Row<'a> {
    number: Option<u16>,
    title: &'a str,
    state: &'a BlockState,
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    let registry = definitions(common)?;
    let mut rows = rows(&registry);
    if let Some(word) = &args.word {
        let word = word.trim().to_lowercase();
        rows.retain(|row| row.matches(&word));
        if rows.is_empty() {
            let warning = crate::text::Diagnostic::warning(format_args!("no block matches `{word}`"));
            note(warning.suggest(&word, registry.names()));
        }
    }
    if common.json {
        let objects = rows.iter().map(|row| row.json(&registry)).join(",\n");
        print_json(format_args!("[\n{objects}\n]"))?;
    } else {
        let head = ["NUMBER", "BLOCK", "MATERIAL", "MODEL", "BEHAVIOUR", "LIGHT", "HARDNESS", "TITLE"];
        print_table(head, rows.iter().map(Row::cells))?;
    }
    registry.take_late_warnings().into_iter().for_each(note);
    Ok(Status::Done)
}

fn rows(registry: &Registry) -> Vec<Row<'_>> {
    let numbered =
        registry.numbers().map(|(number, title, id)| Row { number: Some(number), title, state: &registry[id] });
    let mut rows = numbered.collect_vec();
    let listed: rustc_hash::FxHashSet<&str> = rows.iter().map(|row| row.state.name()).collect();
    let others = registry.blocks().filter(|block| !listed.contains(&*block.name));
    rows.extend(others.sorted_by_key(|block| block.short_name()).map(|block| Row {
        number: None,
        title: &block.title,
        state: &registry[block.default_state],
    }));
    let of_mods = registry.mod_blocks().filter_map(|name| Some(&registry[registry.parse(name).ok()?]));
    rows.extend(of_mods.map(|state| Row { number: None, title: &state.block.title, state }));
    rows
}

impl Row<'_> {
    fn matches(&self, word: &str) -> bool {
        let [number, name, material, model, behaviour, .., title] = self.cells();
        if word.parse::<u16>().is_ok() {
            return number == word;
        }
        let is_named = name.contains(short(word)) || title.to_lowercase().contains(word);
        is_named || [material, model, behaviour].iter().any(|cell| cell == word)
    }

    fn cells(&self) -> [String; 8] {
        let (state, block) = (self.state, &self.state.block);
        [
            self.number.map(|number| number.to_string()).unwrap_or_default(),
            block.short_name().into(),
            state.material.name.to_string(),
            state.shape.model.to_string(),
            block.behaviour.to_string(),
            state.emission.to_string(),
            block.hardness.to_string(),
            self.title.into(),
        ]
    }

    fn json(&self, registry: &Registry) -> Value {
        let (state, block) = (self.state, &self.state.block);
        let properties = block.properties.iter().map(|property| (property.name.to_string(), json!(property.values)));
        let faces = ["right", "left", "top", "bottom", "front", "back"].map(String::from);
        let textures = faces.into_iter().zip(registry.texture_names(state.id).map(Value::from));
        let colliders = state.shape.colliders.iter().map(|solid| [solid.min, solid.max]);
        json!({
            "number": self.number,
            "name": block.name,
            "title": self.title,
            "block": state.to_string(),
            "properties": properties.collect::<Map<_, _>>(),
            "material": state.material.name,
            "map_color": state.colors.material.name,
            "game_color": state.colors.game.name,
            "model": state.shape.model,
            "look": state.look.source,
            "flags": state.shape.flags,
            "colliders": colliders.collect_vec(),
            "textures": textures.collect::<Map<_, _>>(),
            "behaviour": block.behaviour,
            "support": block.coverage(),
            "needs": block.support,
            "tags": Tag::iter().filter(|tag| block.has(*tag)).collect_vec(),
            "light": state.emission,
            "opacity": state.opacity,
            "push_reaction": state.push_reaction,
            "conducts": state.conducts,
            "hardness": decimal(block.hardness),
            "resistance": decimal(block.resistance),
            "tool": block.tool,
            "tier": block.tier,
            "drops": state.drops.certain().map(|choice| {
                json!({ "item": choice.item.as_ref().unwrap_or(&block.name), "count": choice.count.start() })
            }),
            "drop_table": state.drops.to_string(),
            "flame": block.flame_odds,
            "burn": block.burn_odds,
            "defined_at": block.defined_at.as_ref().map(ToString::to_string),
        })
    }
}

/// 0.6 as it was written, not as the nearest `f32` is.
fn decimal(number: f32) -> Option<f64> {
    number.to_string().parse().ok()
}
