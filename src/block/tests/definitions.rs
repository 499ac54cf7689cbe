//! The `blocks.mccpp` format.

use itertools::Itertools;
use proptest::prelude::*;

use super::{define, load, state};
use crate::block::syntax::Source;
use crate::block::{Behaviour, Registry, Tag};
use crate::model::Model;

fn textures(registry: &Registry, block: &str) -> String {
    registry.texture_names(state(registry, block).id).join(" ")
}

#[test]
fn texture_keywords_keep_their_priority_in_any_order() {
    let keywords = ["all a", "sides s", "x x", "front f", "top t"].map(|keyword| format!("texture.{keyword}"));
    let orders = keywords.iter().permutations(keywords.len()).enumerate();
    let registry =
        define(&orders.map(|(at, order)| format!("{}: {}", 100 + at, order.iter().join(", "))).join("\n")).unwrap();
    for number in 100..220 {
        assert_eq!(textures(&registry, &number.to_string()), "x x t a f s");
    }
}

#[test]
fn each_texture_keyword_has_its_faces() {
    let cases = [
        ("all", "k k k k k k"),
        ("sides", "k k - - k k"),
        ("x", "k k - - - -"),
        ("y", "- - k k - -"),
        ("z", "- - - - k k"),
        ("right", "k - - - - -"),
        ("left", "- k - - - -"),
        ("top", "- - k - - -"),
        ("bottom", "- - - k - -"),
        ("front", "- - - - k -"),
        ("back", "- - - - - k"),
    ];
    let entry = |(at, (keyword, _))| format!("{}: texture.all -, texture.{keyword} k", 100 + at);
    let registry = define(&cases.into_iter().enumerate().map(entry).join("\n")).unwrap();
    for (at, (keyword, faces)) in cases.into_iter().enumerate() {
        assert_eq!(textures(&registry, &(100 + at).to_string()), faces, "{keyword}");
    }
}

#[test]
fn comments_continued_lines_and_loose_spelling_change_nothing() {
    let registry = define(
        "# crates\r\r85:name \"Crate #1, Big\" , # a note\r\n\r\n  # more\r\n\
         \tMODEL\tModels.Slab,\r\n  Texture.Sides Dirt,\r\n\
         86 : sameas 85,name \"Other\",\r\n",
    )
    .unwrap();
    for name in ["crate_1_big", "other", "86"] {
        assert_eq!(state(&registry, name).shape.model, Model::Slab);
        assert_eq!(state(&registry, name).look.quads()[0].texture, state(&registry, "dirt").look.quads()[0].texture);
    }
    assert_eq!(state(&registry, "85").block.title, "Crate #1, Big");
    assert_eq!(state(&registry, "86").block.defined_at.as_ref().unwrap().line, 8);
    assert_eq!(registry.warnings(), []);
}

#[test]
fn sameas_copies_all_but_the_name_and_may_look_ahead() {
    let registry = define(
        "85: light 2, sameas 86, name \"Dim\", texture.all sand\n\
         86: name \"Bright\", light 9, material wood, texture.all dirt, texture.top stone\n\
         87: sameas 62",
    )
    .unwrap();
    let (dim, bright) = (state(&registry, "dim"), state(&registry, "bright"));
    assert_eq!((dim.emission, &*dim.material.name, bright.emission), (2, "wood", 9));
    assert_eq!(textures(&registry, "dim"), "sand sand stone sand sand sand");
    assert_eq!(state(&registry, "87").to_string(), "block_87[facing=south,lit=true]");
}

#[test]
fn names_may_have_single_quotes_and_tags_may_have_tabs() {
    let registry = define("85: name 'Red Gem', tags climbable\tno_spawn, madeof Oak_Planks").unwrap();
    let gem = state(&registry, "red_gem");
    assert_eq!((&*gem.block.title, gem.block.has(Tag::NoSpawn), &*gem.material.name), ("Red Gem", true, "wood"));
}

#[test]
fn a_packs_block_does_not_take_an_old_saves_name() {
    let registry = define("85: name \"Grass\"").unwrap();
    let names = ["grass", "minecraft:grass"].map(|name| registry[registry.named(name)].name());
    assert_eq!(names, ["grass", "minecraft:short_grass"]);
}

#[test]
fn a_redefined_number_keeps_its_material_and_behaviour() {
    let registry =
        define("12: name \"Sand\", texture.all dirt\n13: name \"Ash\", texture.all dirt\n61: light 1").unwrap();
    for (number, name) in [("12", "minecraft:sand"), ("13", "ash")] {
        let found = state(&registry, number);
        assert_eq!((found.name(), &*found.material.name, found.block.behaviour), (name, "sand", Behaviour::Falling));
        assert_eq!(textures(&registry, number), ["dirt"; 6].join(" "));
    }
    assert_eq!(textures(&registry, "gravel"), ["gravel"; 6].join(" "));
    assert_eq!(["furnace[facing=east]", "lit_furnace"].map(|text| state(&registry, text).emission), [1, 13]);
}

#[test]
fn restating_a_number_in_old_words_changes_nothing() {
    let registry = define(
        "64: name \"Wooden Door\", model models.door, texture.all wooden_door\n\
         59: name \"Crops\", model models.crop, texture.all crops\n\
         60: name \"Soil\", model models.soil, texture.all dirt, texture.top soil\n\
         66: name \"Rails\", model models.flat, texture.all rails\n\
         2: name \"Grass\", texture.top grass, texture.bottom dirt, texture.sides grass_side",
    )
    .unwrap();
    for text in [
        "oak_door[half=upper]",
        "wheat[age=2]",
        "farmland[moisture=7]",
        "rail[shape=north_east]",
        "grass_block[snowy=true]",
    ] {
        assert_eq!(textures(&registry, text), textures(&Registry::builtin(), text));
    }
    assert_eq!(registry.warnings(), []);
}

#[test]
fn a_behaviour_or_a_model_brings_its_properties() {
    let registry = load(&[
        ("materials.toml", b"[oil]\nkind = \"liquid\"\n[cork]\nflammable = true"),
        (
            "blocks.mccpp",
            b"85: name \"Ram\", behaviour piston\n86: name \"Steps\", model stairs, material cork\n\
              87: name \"Oil\", material oil\n88: name \"Weed\", model plant\nglass: behaviour lamp",
        ),
    ])
    .unwrap();
    assert_eq!(state(&registry, "ram").to_string(), "ram[extended=false,facing=north]");
    assert_eq!(state(&registry, "steps[half=top]").shape.colliders[0].min.y.to_string(), "0.5");
    assert_eq!(state(&registry, "steps").block.burn_odds, 20);
    let oil = state(&registry, "oil[level=3]");
    assert_eq!(oil.fluid.map(|fluid| (fluid.kind, fluid.level)), Some((registry.named("oil"), 3)));
    assert_eq!((oil.shape.model, &*oil.material.name), (Model::Liquid, "oil"));
    assert_eq!(&*state(&registry, "weed").material.name, "plant");
    assert_eq!(state(&registry, "glass").to_string(), "minecraft:glass[lit=false]");
}

#[test]
fn a_new_liquid_goes_by_its_material() {
    let registry = load(&[
        (
            "materials.toml",
            b"[tar]\nkind = \"liquid\"\nblocks_light = true\n[wine]\nkind = \"liquid\"\ncolor = \"red\"",
        ),
        ("blocks.mccpp", b"85: material tar\n86: material wine\n87: material lava\n88: model liquid"),
    ])
    .unwrap();
    let facts = ["85", "86", "87", "88"]
        .map(|text| state(&registry, text))
        .map(|found| (found.opacity, found.block.has(Tag::Hot)));
    assert_eq!(facts, [(15, false), (0, false), (15, true), (3, false)]);
    let wine = state(&registry, "86").colors.natural;
    assert!(wine.r > 2 * wine.b, "{wine}");
}

#[test]
fn entries_reach_blocks_by_name_family_and_state() {
    let registry = define(
        "create:cog: name \"Cog\", state.speed 2|0..3, tags climbable, drops iron_ingot 2\n\
         create:cog[speed=0|1]: light 4\n\
         *_wool, minecraft:{red_,}sand: hardness 9\n\
         *_carpet: texture.all *_concrete",
    )
    .unwrap();
    let cog = state(&registry, "create:cog");
    assert_eq!((cog.to_string(), cog.emission), ("create:cog[speed=2]".into(), 0));
    assert!(cog.block.known && cog.block.has(Tag::Climbable));
    assert_eq!(cog.drops.to_string(), "iron_ingot 2");
    assert_eq!(state(&registry, "create:cog[speed=1]").emission, 4);
    assert!(["lime_wool", "red_sand", "sand"].iter().all(|name| state(&registry, name).block.hardness > 8.0));
    assert!(textures(&registry, "red_carpet").starts_with("red_concrete "));
}

#[test]
fn mistakes_name_their_line_and_the_nearest_word() {
    let cases = [
        ("85: model models.glas", "1: unknown model `glas`; did you mean `glass`?"),
        ("\n85: name \"A\",\n  material wod", "3: unknown material `wod`; did you mean `wood`?"),
        ("85: texture.side dirt", "1: unknown key `texture.side`; did you mean `texture.sides`?"),
        ("85: behaviour pistn", "1: unknown behaviour `pistn`; did you mean `piston`?"),
        ("85: light 16", "1: expected a whole number from 0 to 15, not `16`"),
        ("85: hardness NaN", "1: expected a number from -1 to 10000000, not `NaN`"),
        ("8x: light 1", "1: expected a whole number from 1 to 65535, not `8x`"),
        ("0: light 1", "1: expected a whole number from 1 to 65535, not `0`"),
        ("85: sameas 86\n86: sameas 85", "1: `sameas` goes in a loop: 85 -> 86 -> 85"),
        ("85: sameas 85", "1: `sameas` goes in a loop: 85 -> 85"),
        ("85: sameas 200", "1: unknown block `200`"),
        ("85: light", "1: `light` needs a value"),
        ("85: name \"A", "1: this quote is never closed"),
        ("85: name \"A\" light 3", "1: `name` takes one value; is a comma missing before this?"),
        ("ston: light 3", "1: unknown block `ston`; did you mean `stone`?"),
        ("furnace[lid=true]: light 3", "1: `furnace` has no property `lid`; did you mean `lit`?"),
        ("air: light 3", "1: air cannot be redefined"),
        ("85: state.a 0..255, state.b 0..255", "1: `block_85` has more than 4096 states"),
    ];
    for (text, message) in cases {
        assert_eq!(define(text).unwrap_err(), format!("blocks.mccpp:{message}"));
    }
    assert!(define("85: name \"A\"\n  light 3").unwrap_err().ends_with("end the line before with a comma"));
    assert!(define("furnace[lit=true]: hardness 3").unwrap_err().contains("cannot differ between a block's states"));
}

#[test]
fn a_long_chain_of_copies_needs_no_deep_stack() {
    let chain = (100..5000).map(|number| format!("{number}: sameas {}, opacity 1", number + 1)).join("\n");
    let registry = define(&format!("{chain}\n5000: light 5")).unwrap();
    assert_eq!(state(&registry, "100").emission, 5);
    assert!(registry.catalog.definitions.iter().all(|definition| definition.traits.len() < 40));
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let many = |count: usize, entry: fn(usize) -> String| (0..count).map(entry).join("\n");
    for (text, words) in [
        ("a:\n".repeat(100_001), "100001: a file may have 100000 entries"),
        ("#".repeat((16 << 20) + 1), "is over 16 MiB"),
        (format!("*: {}", "light 1, ".repeat(8000)), "an entry may have 64 KiB"),
        (format!("{}{}: new", "{a,b}".repeat(12), "x".repeat(500)), "may have 512 bytes"),
        (format!("*: texture.all {}", "*".repeat(500)), "may have 512 bytes"),
        (format!("85: state.a {}0", "0..255|".repeat(9)), "too many values"),
        (many(33, |at| format!("stone: state.a{at} x")), "33: `minecraft:stone` has more than 32 properties"),
        ("z*: light 1\n".repeat(4000), "the limit of 4000000 steps"),
        ("furnace[lit=true]: light 1\n".repeat(300), "256 settings by state"),
    ] {
        let error = define(&text).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(define(&"z*z: light 1\n".repeat(200)).unwrap().warnings().len(), 100);
    assert_eq!(state(&define(&"furnace: light 1\n".repeat(300)).unwrap(), "62").emission, 1);
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn any_text_splits_into_words_that_lie_in_it(text in r#"([0-9a-cé語:,#"\[\]{}= \t\r\n]|name |85: ){0,40}"#) {
        let source = Source::new("f", &text);
        for entry in source.iter().filter_map(|source| source.entries().ok()).flatten() {
            let words = entry.settings.iter().flat_map(|&(key, value)| [key, value]).chain([entry.head]);
            for word in words {
                prop_assert!(text.get(word.span()).is_some());
            }
        }
    }
}
