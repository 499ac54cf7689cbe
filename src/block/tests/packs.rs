//! Packs: where their files may lie, and their textures.

use std::io::{Cursor, Write};

use strum::VariantNames;
use tempfile::TempDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::{define, load, state, write};
use crate::block::{Alpha, Behaviour, Registry, Support, Tag, Texture, Tint};
use crate::geom::Direction;
use crate::model::Model;
use crate::picture::Rgb;

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const GREY: [u8; 4] = [150, 150, 150, 255];

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<u8> = (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

fn flat(color: [u8; 4]) -> Vec<u8> {
    png(16, 16, |_, _| color)
}

fn texture<'a>(registry: &'a Registry, block: &str) -> &'a Texture {
    registry.texture(state(registry, block).look.quads()[0].texture)
}

#[test]
fn a_png_in_any_of_the_folders_replaces_the_built_in_texture() {
    for path in ["textures/stone.png", "assets/textures/Stone.PNG", "assets/minecraft/textures/block/stone.png"] {
        let registry = load(&[(path, &flat(RED))]).unwrap();
        assert_eq!(texture(&registry, "stone").average, Rgb::new(200, 0, 0), "{path}");
        assert_eq!(texture(&registry, "stone_stairs").average, Rgb::new(200, 0, 0));
    }
}

#[test]
fn a_png_may_have_the_name_of_mccpp_or_of_an_older_game() {
    for (path, block) in [
        ("textures/planks.png", "oak_stairs"),
        ("assets/textures/red_cloth.png", "21"),
        ("assets/minecraft/textures/block/grass.png", "short_grass"),
        ("assets/minecraft/textures/blocks/planks_big_oak.png", "dark_oak_planks"),
        ("assets/minecraft/textures/blocks/wool_colored_silver.png", "light_gray_wool"),
        ("assets/minecraft/textures/blocks/red_sandstone_smooth.png", "cut_red_sandstone"),
    ] {
        assert_eq!(texture(&load(&[(path, &flat(RED))]).unwrap(), block).average, Rgb::new(200, 0, 0), "{path}");
    }
    let both = load(&[("textures/planks.png", &flat(RED)), ("textures/oak_planks.png", &flat(BLUE))]).unwrap();
    assert_eq!(texture(&both, "oak_planks").average, Rgb::new(0, 0, 200));
}

#[test]
fn a_resource_pack_goes_over_an_mccpp_games_own_textures() {
    let folder = TempDir::new().unwrap();
    let files: [(&str, &[u8]); 5] = [
        ("game/data/blocks.mcpy", b"5: texture.all planks\n85: texture.all grass"),
        ("game/textures/planks.png", &flat(RED)),
        ("game/textures/grass.png", &flat(RED)),
        ("pack/assets/minecraft/textures/block/oak_planks.png", &flat(BLUE)),
        ("pack/assets/minecraft/textures/block/grass.png", &flat(BLUE)),
    ];
    write(folder.path(), &files);
    let registry = Registry::load(&["game", "pack"].map(|pack| folder.path().join(pack))).unwrap();
    let colors = ["5", "85"].map(|block| texture(&registry, block).average);
    assert_eq!(colors, [Rgb::new(0, 0, 200), Rgb::new(200, 0, 0)]);
}

#[test]
fn a_zip_is_a_pack_even_with_a_folder_round_its_files() {
    let folder = TempDir::new().unwrap();
    for (file, prefix) in [("client.jar", ""), ("pack.zip", "My Pack/")] {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in [("assets/minecraft/textures/block/dirt.png", flat(BLUE)), ("a.class", vec![1])] {
            zip.start_file(format!("{prefix}{name}"), SimpleFileOptions::default()).unwrap();
            zip.write_all(&bytes).unwrap();
        }
        write(folder.path(), &[(file, zip.finish().unwrap().get_ref())]);
        let registry = Registry::load(&[folder.path().join(file)]).unwrap();
        assert_eq!(texture(&registry, "dirt").average, Rgb::new(0, 0, 200));
    }
}

#[test]
fn a_lone_definitions_file_finds_the_textures_and_materials_round_its_data_folder() {
    let folder = TempDir::new().unwrap();
    let files: [(&str, &[u8]); 3] = [
        ("data/blocks.mcpy", b"85: texture.all jam, material jam"),
        ("data/materials.toml", b"[jam]"),
        ("textures/jam.png", &flat(RED)),
    ];
    write(folder.path(), &files);
    let registry = Registry::load(&[folder.path().join("data/blocks.mcpy")]).unwrap();
    assert_eq!(texture(&registry, "85").average, Rgb::new(200, 0, 0));
}

#[test]
fn strips_give_their_first_frame_and_odd_sizes_become_powers_of_two() {
    let registry = load(&[
        ("textures/stone.png", &png(16, 512, |_, y| if y < 16 { RED } else { BLUE })),
        ("textures/dirt.png", &png(24, 10, |x, _| if x < 12 { RED } else { BLUE })),
        ("textures/sand.png", &png(256, 256, |_, _| BLUE)),
    ])
    .unwrap();
    let found =
        ["stone", "dirt", "sand"].map(|block| texture(&registry, block)).map(|found| (found.size, found.average));
    assert_eq!(found, [(16, Rgb::new(200, 0, 0)), (32, Rgb::new(100, 0, 100)), (64, Rgb::new(0, 0, 200))]);
    assert_eq!(texture(&registry, "dirt").levels.iter().map(Vec::len).collect::<Vec<_>>(), [1024, 256, 64, 16, 4, 1]);
}

#[test]
fn only_grey_textures_and_overlays_take_the_tint() {
    let fringe = png(16, 16, |_, y| if y < 4 { GREY } else { [0; 4] });
    let registry = load(&[
        ("textures/grass_block_top.png", &flat(GREY)),
        ("textures/grass_block_side.png", &flat(RED)),
        ("textures/grass_block_side_overlay.png", &fringe),
        ("textures/oak_leaves.png", &flat(BLUE)),
    ])
    .unwrap();
    let tint = |block, side: Direction| state(&registry, block).look.quads()[side as usize].tint;
    assert_eq!([tint("grass_block", Direction::Up), tint("grass_block", Direction::Down)], [Tint::Grass, Tint::None]);
    assert_eq!(tint("oak_leaves", Direction::Up), Tint::None);
    let side = texture(&registry, "grass_block");
    assert_eq!((side.alpha, side.levels[0][0], side.levels[0][255]), (Alpha::TintMask, GREY, [200, 0, 0, 0]));
}

#[test]
fn a_plant_has_four_faces_and_ignores_the_keywords_of_two_more() {
    let registry =
        define("85: model plant, texture.all poppy, texture.z dirt\n86: sameas 85, texture.top fern").unwrap();
    assert_eq!(state(&registry, "85").look.quads(), state(&registry, "poppy").look.quads());
    let fern = state(&registry, "fern").look.quads()[0].texture;
    assert_eq!(state(&registry, "86").look.quads().iter().filter(|quad| quad.texture == fern).count(), 1);
}

#[test]
fn a_missing_texture_is_the_map_colour_with_one_warning() {
    let registry =
        define("85: material wood, texture.all ruby_ore\n86: texture.all ruby_ore\n87: texture.all log_y").unwrap();
    assert_eq!(texture(&registry, "85").average, registry.materials().color("wood").unwrap().rgb);
    let [warning] = registry.warnings() else { panic!("{:?}", registry.warnings()) };
    assert!(warning.summary().contains("blocks.mccpp:1: no texture `ruby_ore`"));
}

#[test]
fn a_broken_or_huge_png_is_a_warning_at_the_entry_that_uses_it() {
    let warning = |bytes: &[u8]| {
        let registry = load(&[("blocks.mccpp", b"\n85: texture.all gem"), ("textures/gem.png", bytes)]).unwrap();
        let [warning] = registry.warnings() else { panic!("{:?}", registry.warnings()) };
        warning.summary()
    };
    for bytes in [&b""[..], b"GIF89a", &flat(RED)[..50]] {
        let said = warning(bytes);
        assert!(
            said.contains("blocks.mccpp:2: cannot use") && said.contains("gem.png: it is not a valid PNG"),
            "{said}"
        );
    }
    assert!(warning(&png(5000, 1, |_, _| RED)).ends_with("it is 5000x1 pixels, and the limit is 4096 a side"));
}

#[test]
fn a_broken_png_costs_a_resource_pack_only_that_texture() {
    let [stone, dirt, unused] =
        ["stone", "dirt", "unused"].map(|name| format!("assets/minecraft/textures/block/{name}.png"));
    let registry = load(&[(&stone, &flat(RED)), (&dirt, b"broken"), (&unused, b"")]).unwrap();
    assert_eq!(texture(&registry, "stone").average, Rgb::new(200, 0, 0));
    assert_eq!(texture(&registry, "dirt").average, texture(&Registry::builtin(), "dirt").average);
    let [warning] = registry.warnings() else { panic!("{:?}", registry.warnings()) };
    assert!(warning.message().contains("dirt.png"));
}

#[test]
fn a_folder_with_nothing_of_a_pack_says_what_was_looked_for() {
    assert!(load(&[("notes.txt", b"")]).unwrap_err().contains("is not a pack; looked for materials.toml"));
}

#[test]
fn later_packs_win_and_recolour_earlier_materials() {
    let folder = TempDir::new().unwrap();
    let files: [(&str, &[u8]); 4] = [
        ("a/materials.toml", b"[gem]\ncolor = \"ice\""),
        ("a/blocks.mccpp", b"85: name \"Gem\", material gem, light 3"),
        ("b/colors.toml", b"ice = \"#102030\""),
        ("b/blocks.mccpp", b"gem: light 4"),
    ];
    write(folder.path(), &files);
    let registry = Registry::load(&["a", "b"].map(|pack| folder.path().join(pack))).unwrap();
    let gem = state(&registry, "85");
    assert_eq!(
        (gem.emission, gem.colors.material.rgb, gem.colors.game.rgb),
        (4, Rgb::hex(0x10_20_30), Rgb::hex(0x10_20_30))
    );
    assert_ne!(registry.fingerprint(), Registry::builtin().fingerprint());
}

#[test]
fn ids_keep_their_meaning_through_a_reload() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), &[("blocks.mccpp", b"85: name \"Gem\", light 3\n86: name \"Gone\"")]);
    let old = Registry::load(&[folder.path().into()]).unwrap();
    let (gem, gone) = (old.numbered(85), old.numbered(86));
    write(folder.path(), &[("blocks.mccpp", b"90: name \"Gem\", light 8")]);
    let new = old.reloaded().unwrap();
    let later = old.parse("oak_log[axis=z]").unwrap();
    assert_eq!((old[gem].emission, new[gem].emission, new.numbered(90)), (3, 8, gem));
    assert_eq!((new[gone].name(), new[gone].block.known), ("gone", false));
    assert_eq!(new[later].to_string(), "minecraft:oak_log[axis=z]");
}

const MANUAL: &str = include_str!("../../../docs/packs.md");

#[test]
fn the_manuals_pack_loads() {
    let file = |name| {
        let (_, rest) = MANUAL.split_once(&format!("title=\"amber/{name}\"\n")).unwrap();
        (name, rest.split_once("```").unwrap().0.as_bytes())
    };
    let files = ["materials.toml", "blocks.mccpp"].map(file);
    let registry = load(&files).unwrap();
    assert_eq!(registry.warnings(), []);
    assert_eq!(state(&registry, "amber_steps[half=top]").emission, 9);
}

#[test]
fn the_manual_names_every_word_of_the_format() {
    let behaviours: Vec<_> = Behaviour::all().iter().map(|behaviour| behaviour.name()).collect();
    let words = [Model::VARIANTS, &behaviours, Tag::VARIANTS, Support::VARIANTS, crate::block::Form::VARIANTS].concat();
    let mut missing: Vec<&str> = words.into_iter().chain(crate::block::setting::KEYS.split(' ')).collect();
    missing.retain(|word| !MANUAL.contains(&format!("`{word}`")));
    assert_eq!(missing, [""; 0]);
}
