//! The built-in data, held against the game's facts.

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::state;
use crate::block::{Alpha, Behaviour, Block, BlockState, Registry, StateId, Tint};
use crate::model::{Model, Paint, Properties};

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
            names.extend(traits.model.build(Properties(values)).surfaces.iter().map(|surface| match surface.paint {
                Paint::Face(face) | Paint::Dyed(face, _) => traits.texture(face).to_string(),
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

#[test]
fn the_built_in_files_load_without_a_warning() {
    let registry = Registry::builtin();
    assert_eq!(registry.warnings(), []);
    assert_eq!(registry.numbers().map(|(number, ..)| number).collect_vec(), (1..=84).collect_vec());
    assert_eq!(registry.blocks().filter(|block| block.name.starts_with("minecraft:")).count(), 1168 + 118);
    assert!(registry.blocks().all(|block| block.defined_at.is_some()));
}

#[test]
fn every_material_behaviour_and_model_has_a_block() {
    let registry = Registry::builtin();
    let states = registry.blocks().map(|block| &registry[block.default_state]).collect_vec();
    for material in registry.materials().iter() {
        assert!(states.iter().any(|state| state.material == *material), "{}", material.name);
    }
    for behaviour in Behaviour::iter() {
        assert!(states.iter().any(|state| state.block.behaviour == behaviour), "{behaviour}");
    }
    for model in Model::iter().filter(|model| *model != Model::Custom) {
        assert!(states.iter().any(|state| state.shape.model == model), "{model}");
    }
}

/// `table` has a line for each value: `VALUE: BLOCK BLOCK`.
fn check(table: &str, fact: impl Fn(&BlockState) -> String) {
    let registry = Registry::builtin();
    let mut wrong = Vec::new();
    for (value, blocks) in table.lines().filter_map(|line| line.trim().split_once(": ")) {
        let found = blocks.split(' ').map(|block| (block, fact(state(&registry, block))));
        wrong.extend(found.filter(|(_, found)| found != value).map(|(block, found)| format!("{block}: {found}")));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn blocks_have_their_eras_materials() {
    let table = "
        air: air cave_air
        grass: 2 mycelium
        stone: 4 7 49 61 67 70 deepslate_tile_wall nether_brick_fence petrified_oak_slab copper_ore coal_block
        wood: 17 53 54 63 64 72 oak_fence cherry_hanging_sign crimson_stem bamboo_mosaic_slab
        cloth: 21 30 36 red_bed
        metal: 41 71 iron_bars waxed_cut_copper_slab hopper redstone_block
        decoration: 50 55 65 66 69 77 repeater oak_button potted_poppy
        glass: 20 glowstone red_stained_glass_pane sea_lantern
        plant: 6 37 59 83 melon_stem
        replaceable_plant: short_grass dead_bush vine
        vegetable: pumpkin jack_o_lantern";
    check(table, |state| state.material.name.to_string());
}

#[test]
fn no_opaque_cube_is_a_hole_in_the_material_map() {
    check("ice: packed_ice blue_ice ice\nnone: glass torch", |state| state.colors.material.name.to_string());
    let registry = Registry::builtin();
    let states = registry.blocks().map(|block| &registry[block.default_state]);
    let holes = states.filter(|state| state.shape.is_opaque_cube() && state.colors.material.is_none());
    assert_eq!(holes.map(BlockState::name).collect_vec(), [""; 0]);
}

#[test]
fn blocks_override_their_materials_push_reaction() {
    let table = "
        block: obsidian bedrock chest furnace piston[extended=true] piston_head moving_piston anvil nether_portal lodestone
        normal: tube_coral_block dead_tube_coral_wall_fan sniffer_egg
        destroy: moss_block tube_coral_fan
        normal: piston sticky_piston rail powered_rail stone white_carpet observer slime_block note_block oak_trapdoor
        destroy: red_bed oak_door iron_door stone_pressure_plate torch comparator shulker_box oak_leaves";
    check(table, |state| state.push_reaction.to_string());
}

#[test]
fn light_goes_by_each_blocks_opacity_and_emission() {
    let opacity = "
        0: air glass red_stained_glass torch oak_fence oak_door chest
        1: oak_leaves cobweb
        3: water ice kelp oak_fence[waterlogged=true]
        15: stone lava oak_slab oak_stairs farmland tinted_glass";
    check(opacity, |state| state.opacity.to_string());
    let emission = "
        0: furnace redstone_lamp redstone_torch[lit=false] campfire[lit=false] candle
        7: redstone_torch light[level=7]
        9: 74 repeater[powered=true]
        13: 62
        14: torch wall_torch
        15: lava fire glowstone redstone_lamp[lit=true] waxed_copper_bulb[lit=true]";
    check(emission, |state| state.emission.to_string());
}

#[test]
fn conductors_are_the_games() {
    let table = "
        true: stone oak_slab[type=double] slime_block target redstone_lamp note_block barrel dropper soul_sand mud
        false: oak_slab observer piston redstone_block glass oak_leaves tnt honey_block hopper copper_bulb glowstone";
    check(table, |state| state.conducts.to_string());
}

#[test]
fn liquid_and_fire_have_their_own_overrides() {
    let liquid = "
        true false: oak_sign ladder sugar_cane nether_portal oak_door
        false true: cobweb";
    check(liquid, |state| format!("{} {}", state.block.holds_liquid, state.block.washed_away));
    let odds = "
        0 0: chest crimson_roots warped_shelf potted_wither_rose crimson_planks crimson_stairs oak_sign oak_pressure_plate stone
        5 20: oak_planks oak_fence birch_stairs spruce_slab
        5 5: oak_log coal_block
        30 20: bookshelf lectern oak_shelf
        30 60: oak_leaves red_wool azalea
        15 100: tnt vine
        60 20: hay_block red_carpet";
    check(odds, |state| format!("{} {}", state.block.flame_odds, state.block.burn_odds));
}

#[test]
fn what_is_not_simulated_says_so() {
    let table = "
        simulated: stone oak_planks piston water oak_sign beacon nether_portal open_eyeblossom warped_nylium
        inert: spawner command_block sculk_sensor end_gateway turtle_egg pale_moss_carpet";
    check(table, |state| state.block.coverage().to_string());
}

#[test]
fn a_grass_block_tints_its_top_and_the_fringe_of_its_sides() {
    let registry = Registry::builtin();
    let grass = state(&registry, "grass_block");
    let tints = grass.look.quads().iter().map(|quad| quad.tint == Tint::Grass).collect_vec();
    assert_eq!(tints, [true, true, true, false, true, true]);
    let side = registry.texture(grass.look.quads()[0].texture);
    assert_eq!((side.alpha, side.levels[0][0][3], side.levels[0][255][3]), (Alpha::TintMask, 255, 0));
}
