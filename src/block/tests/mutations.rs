//! Seeded damage to good packs, which must give an error with its place or working blocks, and never a panic.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use strum::VariantNames;

use super::load;
use super::packs::png;
use crate::block::setting::KEYS;
use crate::block::{Behaviour, Registry, Support, Tag};
use crate::model::Model;
use crate::testing::seeded;

/// Raise this to search further. Each case reads the built-in data again.
const CASES: u32 = 16;

const BLOCKS: &str = "# mine
85: name \"Gem, Cut\", model models.slab, texture.all gem, texture.top dirt,
    material gem, light 7, hardness 0.5, tags climbable -air, drops coal 2
86: sameas 85, name \"Dim\", tint \"#102030\", state.age 1|0..1, texture.x wheat_stage<age>
12: name \"Ash\", behaviour falling, color gem, becomes dim
62: block furnace[facing=east,lit=true], opacity 3
mod:cog: new, madeof oak_planks|stone, behaviour piston, formerly wheel, wall_form 85
{red,blue}_bed[part=head|foot], *_carpet: texture.all *_concrete, conducts true
";
const MATERIALS: &str = "[gem]\nkind = \"liquid\"\ncolor = \"gem\"\nsolid = true\npush_reaction = \"block\"\n\
                         [stone]\ninstrument = \"bell\"\n";
const COLORS: &str = "gem = \"#7fa796\"\nnone = \"#000000\"\n";

const MARKS: [&str; 36] = [
    ",",
    ":",
    ": ",
    "\n",
    "\r",
    "\t",
    " ",
    "#",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "*",
    "@",
    "|",
    "=",
    "..",
    ".",
    "<",
    ">",
    "-",
    "é",
    "İ",
    "語",
    "\u{a0}",
    "\u{1b}",
    "\0",
    "0",
    "255",
    "65536",
    "1e39",
    "air",
    "water",
    "minecraft:",
];

/// Where to cut, how many characters, and what to put there.
type Edits = Vec<(Index, usize, &'static str)>;

fn edits() -> impl Strategy<Value = Edits> {
    prop::collection::vec((any::<Index>(), prop_oneof![0..2_usize, 0..12_usize], select(&MARKS[..])), 1..3)
}

fn mutated(text: &str, edits: &Edits) -> String {
    let mut characters = text.chars().collect_vec();
    for (place, cut, mark) in edits {
        let start = place.index(characters.len());
        characters.splice(start..characters.len().min(start + cut), mark.chars());
    }
    characters.into_iter().collect()
}

/// An entry whose words are all valid, in any combination.
fn entry() -> impl Strategy<Value = String> {
    let keyed =
        |key: &'static str, values: &'static [&'static str]| select(values).prop_map(move |v| format!("{key} {v}"));
    let blocks = &["8", "64", "85", "86", "air", "oak_door", "redstone_wire", "lit_furnace", "@", "*_planks|stone"];
    let linking = (select(KEYS.split(' ').collect_vec()), select(&blocks[..]));
    let state =
        (select(&["level", "facing", "waterlogged", "type"][..]), select(&["255|0..3", "up", "true", "double"][..]));
    let setting = prop_oneof![
        keyed("name", &["\"A\"", "\"B\"", "Water", "Grass", "\"Oak Door\"", "7", "\"?\""]),
        keyed("model", Model::VARIANTS),
        keyed("behaviour", Behaviour::all().iter().map(|behaviour| behaviour.name()).collect::<Vec<_>>().leak()),
        keyed("tags", Tag::VARIANTS),
        keyed("support", Support::VARIANTS),
        keyed("material", &["air", "water", "lava", "web", "gem"]),
        keyed("texture.all", &["gem", "nothing", "@", "<level>", "cracked_*", "grass_side"]),
        keyed("sameas", blocks),
        linking.prop_map(|(key, block)| format!("{key} {block}")),
        state.prop_map(|(key, values)| format!("state.{key} {values}")),
    ];
    let head = select(&["8", "9", "64", "85", "86", "water", "oak_door", "*_bed", "{a,b}", "lever[face=wall]"][..]);
    (head, prop::collection::vec(setting, 0..4)).prop_map(|(head, settings)| format!("{head}: {}", settings.join(", ")))
}

/// Makes each block that the pack touched, with each value of each property, and reads its name back.
fn exercise(files: &[(&str, &[u8])]) -> Result<(), TestCaseError> {
    let registry: Registry = match load(files) {
        Ok(registry) => registry,
        Err(error) => {
            prop_assert!(!error.contains(char::is_control), "{error:?}");
            prop_assert!(files.iter().any(|(name, _)| error.contains(name)), "{error}");
            return Ok(());
        }
    };
    let is_touched = |file: &str| !file.starts_with("data/");
    for block in registry.blocks().filter(|block| block.defined_at.as_ref().is_some_and(|at| is_touched(&at.file))) {
        let values = block.properties.iter().flat_map(|property| property.values.iter().map(|v| (&property.name, v)));
        for id in values.map(|(key, value)| registry.with(block.default_state, key, value)).chain([block.default_state])
        {
            let state = &registry[id];
            prop_assert!(state.look.quads().iter().all(|quad| registry.texture(quad.texture).size.is_power_of_two()));
            prop_assert_eq!(registry.parse(&state.to_string()), Ok(id), "{}", state);
        }
    }
    prop_assert!(registry.numbers().all(|(_, _, id)| registry[id].block.known));
    Ok(())
}

fn exercise_texts(blocks: &str, materials: &str, colors: &str) -> Result<(), TestCaseError> {
    let files = [("blocks.mccpp", blocks), ("materials.toml", materials), ("colors.toml", colors)];
    exercise(&files.map(|(name, text)| (name, text.as_bytes())))
}

/// Writes each chunk's checksum again, so that damage gets past it.
fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    let mut at = 8;
    while let Some(len) = file.get(at..).and_then(<[u8]>::first_chunk).map(|len| u32::from_be_bytes(*len) as usize)
        && let Some(chunk) = file.get_mut(at + 4..at + 12 + len)
    {
        let (sealed, checksum) = chunk.split_at_mut(len + 4);
        let mut crc = flate2::Crc::new();
        crc.update(sealed);
        checksum.copy_from_slice(&crc.sum().to_be_bytes());
        at += 12 + len;
    }
    file
}

#[test]
fn the_pack_that_is_mutated_is_sound() {
    let files = [("blocks.mccpp", BLOCKS), ("materials.toml", MATERIALS), ("colors.toml", COLORS)];
    assert_eq!(load(&files.map(|(name, text)| (name, text.as_bytes()))).err(), None);
}

proptest! {
    #![proptest_config(seeded(CASES))]

    #[test]
    fn mutated_blocks(edits in edits()) {
        exercise_texts(&mutated(BLOCKS, &edits), MATERIALS, COLORS)?;
    }

    #[test]
    fn mutated_materials(edits in edits()) {
        exercise_texts(BLOCKS, &mutated(MATERIALS, &edits), COLORS)?;
    }

    #[test]
    fn mutated_colors(edits in edits()) {
        exercise_texts(BLOCKS, MATERIALS, &mutated(COLORS, &edits))?;
    }

    #[test]
    fn entries_in_any_combination(entries in prop::collection::vec(entry(), 1..4)) {
        exercise_texts(&entries.join("\n"), MATERIALS, COLORS)?;
    }

    /// Most edits fall on the header: the size, the depth, the kind of colour and the interlacing.
    #[test]
    fn a_mutated_png(edits in prop::collection::vec((prop_oneof![16..29_usize, 8..90_usize], 0..17_u8), 1..3)) {
        let mut file = png(6, 12, |x, y| [0, 0, 0, (x * y % 2) as u8]);
        for (at, byte) in edits {
            file.iter_mut().skip(at).take(1).for_each(|old| *old = byte);
        }
        exercise(&[("blocks.mccpp", b"85: model leaves, texture.all gem"), ("textures/gem.png", &resealed(file))])?;
    }
}
