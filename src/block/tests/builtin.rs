//! The built-in data, held against the game's facts.

use itertools::Itertools;

use crate::block::{Block, Registry, StateId};
use crate::geom::Direction;
use crate::model::{Paint, Properties};

/// The default state, and each state that differs from it in one property.
fn varied_states(registry: &Registry, block: &Block) -> Vec<StateId> {
    let pairs = block.properties.iter().flat_map(|property| property.values.iter().map(move |value| (property, value)));
    let varied = pairs.map(|(property, value)| registry.with(block.default_state, &property.name, value));
    varied.chain([block.default_state]).unique().collect()
}

#[test]
fn every_texture_that_a_block_needs_is_built_in() {
    let registry = Registry::builtin();
    let mut names = Vec::new();
    for (block, definition) in registry.blocks().zip(&registry.catalog.definitions) {
        for state in varied_states(&registry, block) {
            let values = &registry[state].values;
            let traits = definition.traits(values);
            let own = |face: Direction| traits.texture(face).unwrap_or(block.short_name());
            names.extend(traits.model.build(Properties(values)).surfaces.iter().map(|surface| match surface.paint {
                Paint::Face(face) | Paint::Dyed(face, _) => own(face).to_string(),
                Paint::Named(name) => name.into(),
            }));
        }
    }
    let missing = names.iter().unique().filter(|name| !registry.textures.has(name)).join(" ");
    assert_eq!(missing, "");
}

#[test]
#[ignore = "needs ../shared"]
fn map_colours_are_the_games() {
    let registry = Registry::builtin();
    let rows = |file: &str| -> Vec<Vec<String>> {
        let path = format!("{}/../shared/reference/{file}", env!("CARGO_MANIFEST_DIR"));
        let text = crate::text::read(path.as_ref()).unwrap();
        text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
    };
    let colors = rows("map-colours.tsv");
    for (row, color) in colors.iter().zip_eq(registry.materials().colors()) {
        assert_eq!((&row[0], format!("#{}", row[2].to_lowercase())), (&color.id.to_string(), color.rgb.to_string()));
    }
    let mut wrong = Vec::new();
    for row in rows("block-colours.tsv") {
        let (key, values) = row[1].split_once('=').unwrap_or_default();
        for value in values.split('|') {
            let state = &registry[registry.with(registry.parse(&row[0]).unwrap(), key, value)];
            if colors[usize::from(state.colors.game.id)][1] != row[2] {
                wrong.push(format!("{state} is {}, not {}", state.colors.game.name, row[2]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
