//! Chunks and structures as newer games, mods and other programs write them.

use super::fixtures::{chunk, entry, packed, region_of_packed, section, solid_section, with, zlib};
use super::*;
use crate::world::find::Wanted;

#[test]
fn biomes_may_be_one_to_a_cell() {
    let cells = (0..4096).map(|index| usize::from(index == (1 << 8 | 2 << 4 | 3))).collect_vec();
    let fine = nbt!({ "palette": ["minecraft:forest", "minecraft:desert"], "data": packed(&cells, 1, false) });
    let coarse = nbt!({ "palette": ["minecraft:swamp"] });
    let lower = with(with(solid_section(0, "stone"), "biomes", fine), "noise_biomes", coarse.clone());
    let source = Folder::of(&[chunk(&[lower, with(solid_section(1, "air"), "noise_biomes", coarse)])]);
    let loaded = load(&*source.source(), 0, 0);
    let names = [[3, 1, 2], [2, 1, 2], [3, -9, 2], [3, 17, 2]].map(|at| loaded.biome(at.into()).name());
    assert_eq!(names, ["minecraft:desert", "minecraft:forest", "minecraft:forest", "minecraft:swamp"]);
}

#[test]
fn endless_ids_widens_numbers_metadata_and_biomes() {
    let first = |value: u8, len: usize| bytes((0..len).map(|at| if at == 0 { value } else { 0 }));
    let section = nbt!({
        "Y": 0_i8, "Blocks": first(0x56, 4096), "Add": first(4, 2048), "BlocksB2Hi": first(3, 2048), "BlocksB3": first(0x12, 4096),
        "Data": first(0xb, 2048), "Data1High": first(0xa, 2048), "Data2": first(4, 4096),
    });
    let folder = Folder::of(&[nbt!({ "Level": { "Sections": [section], "Biomes16v2": bytes([2, 0].repeat(256)) } })]);
    let source = folder.source();
    assert_eq!(block(&*source, [0, 0, 0]), format!("legacy:block_{}[meta={}]", 0x123456, 0x4ab));
    assert_eq!(load(&*source, 0, 0).biome(BlockPos::ZERO).name(), "minecraft:desert");
    assert_eq!(source.take_warnings(), [""; 0]);
}

#[test]
fn what_may_change_a_chunks_meaning_is_warned_of_once() {
    let array = || bytes([1; 2048]);
    let in_section = |name, value| chunk(&[with(solid_section(0, "stone"), name, value)]);
    let odd_biomes =
        nbt!({ "palette": ["minecraft:forest", "minecraft:desert"], "data": packed(&[0; 2048], 1, false) });
    for (stored, words) in [
        (in_section("Add2", array()), Some("`Add2`")),
        (in_section("fluid_states", nbt!({ "palette": [entry("water")] })), Some("`fluid_states`")),
        (
            in_section("block_states", nbt!({ "palette": [entry("stone")], "order": "xzy" })),
            Some("`block_states.order`"),
        ),
        (in_section("biomes", odd_biomes), Some("`biomes`")),
        (with(flat("stone"), "Biomes32", array()), Some("`Biomes32`")),
        (with(flat("stone"), "Biomes", array()), Some("`Biomes`")),
        (with(flat("stone"), "DataVersion", nbt!(99_999)), Some("DataVersion 99999 is newer")),
        (in_section("RedColorLight", array()), None),
        (with(flat("stone"), "HeightMap", array()), None),
    ] {
        let folder = Folder::of(&[stored.clone(), stored]);
        let source = folder.source();
        assert!(summaries(&*source).iter().all(|(_, summary)| summary.is_doubtful == words.is_some()), "{words:?}");
        let warnings = source.take_warnings();
        assert_eq!(warnings.len(), usize::from(words.is_some()), "{warnings:?}");
        assert!(warnings.iter().zip(words).all(|(warning, words)| warning.contains(words)), "{warnings:?}");
        load(&*source, 1, 0);
        assert_eq!(source.take_warnings(), [""; 0]);
    }
}

#[test]
fn a_length_that_leaves_out_the_checksum_is_no_damage() {
    for (number, data, short) in
        [(2, zlib(&raw(&flat("tuff"))), 1), (2, zlib(&raw(&flat("tuff"))), 4), (1, gzip(&raw(&flat("tuff"))), 8)]
    {
        let mut file = region_of_packed([(0, number, data.clone())]);
        file[8192..8196].copy_from_slice(&(data.len() as u32 + 1 - short).to_be_bytes());
        assert_block(&*Folder::new().with("region/r.0.0.mca", file).source(), [0, 0, 0], "tuff");
    }
}

#[test]
fn an_outdated_name_means_what_the_save_stores_under_it() {
    let registry = Registry::builtin();
    for (stored, typed, meant) in [
        (flat("grass"), "minecraft:grass", "short_grass"),
        (flat("grass"), "grass", "grass_block"),
        (numbered_chunk(&[], &[]), "minecraft:grass", "grass_block"),
        (numbered_chunk(&[], &[]), "minecraft:mob_spawner", "spawner"),
    ] {
        let wanted = Wanted::parse_in(&*Folder::of(&[stored]).source(), typed, &registry).unwrap();
        assert!(wanted.matches(&registry[registry.parse(meant).unwrap()]), "{typed} is not {meant}");
    }
}

#[test]
fn barriers_are_neither_ground_nor_a_view() {
    let patch = (0..64).map(|at| ([4 + at % 8, 0, 4 + at / 8], "grass_block")).collect_vec();
    let roofed = chunk(&[section(0, &patch), solid_section(4, "barrier")]);
    let bare = chunk(&[solid_section(4, "barrier")]);
    for chunks in [vec![roofed.clone(); 4], vec![roofed, bare.clone(), bare.clone(), bare]] {
        let start = Folder::of(&chunks).source().start(&Registry::builtin());
        assert!(start.eye.y < 20.0 && start.forward().y < 0.0, "{start:?}");
    }
}

#[test]
fn pending_ticks_keep_the_order_that_they_were_scheduled_in() {
    let tick = |x: i32, order: i64| nbt!({ "Block": "minecraft:stone", "SubTick": order, "x": x, "y": 0, "z": 0 });
    let file = raw(&nbt!({ "Version": 7, "Regions": { "a": {
        "Position": [0, 0, 0], "Size": [20, 1, 1], "BlockStatePalette": [entry("stone")], "BlockStates": packed(&[0; 20], 2, true),
        "PendingBlockTicks": [tick(0, 9), tick(2, 1), tick(19, 4)],
    } } }));
    // The file is in two members, as a parallel packer writes it.
    let (first, second) = file.split_at(file.len() / 2);
    let structure = Folder::new().with("a.litematic", [gzip(first), gzip(second)].concat()).structure("a.litematic");
    assert_eq!(structure.pending_ticks().map(|tick| tick.pos.x).collect_vec(), [2, 19, 0]);
    assert_eq!(load(&*structure.source(), 0, 0).pending_ticks.iter().map(|tick| tick.pos.x).collect_vec(), [2, 0]);
}

#[test]
fn teardowns_models_are_named_as_unsupported() {
    let file = [&b"VOX \x96\0\0\0MAIN\0\0\0\0\x0c\0\0\0TDCZ"[..], &[0; 8]].concat();
    assert!(Folder::new().with("a.vox", file).error("a.vox").contains("`TDCZ` models, which are unsupported"));
}
