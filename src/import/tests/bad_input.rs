//! The inputs that have broken other viewers, and the limits.

use std::os::unix::fs::PermissionsExt;

use fastnbt::nbt;

use super::fixtures::*;
use super::*;
use crate::import::compression::{Compression, MAX_CHUNK_BYTES};
use crate::world::summary::ChunkStatus;

fn damage(source: &dyn ChunkSource, x: i32) -> String {
    source.load(ChunkPos::new(x, 0), &Registry::builtin()).expect_err("the chunk is damaged").to_string()
}

fn is_absent(source: &dyn ChunkSource, x: i32, z: i32) -> bool {
    source.load(ChunkPos::new(x, z), &Registry::builtin()).unwrap().is_none()
}

#[test]
fn an_empty_region_file_holds_nothing() {
    let folder = Folder::of(&[flat("stone")]).with("region/r.5.0.mca", []).with("region/r.6.0.mca", [0; 8192]);
    let source = folder.source();
    assert!(is_absent(&*source, 5 * 32, 0) && is_absent(&*source, 6 * 32, 0));
    assert_eq!(summaries(&*source).len(), 1);
    assert_eq!(source.bounds().unwrap().max.x, 15);
}

#[test]
fn a_truncated_region_loses_only_what_was_cut_off() {
    let whole = region(&[flat("stone"), flat("dirt"), flat("sand")]);
    let folder = Folder::new().with("region/r.0.0.mca", &whole[..3 * 4096 + 20]);
    let source = folder.source();
    assert_block(&*source, [0, 0, 0], "stone");
    for x in [1, 2] {
        assert!(damage(&*source, x).ends_with("the region file ends before the chunk does"));
    }
    assert!(damage(&*source, 1).contains("r.0.0.mca: chunk 1 0 "));
    let statuses = summaries(&*source).iter().map(|(_, summary)| summary.facts.status).collect_vec();
    assert_eq!(statuses, [ChunkStatus::Finished, ChunkStatus::Damaged, ChunkStatus::Damaged]);
}

#[test]
fn a_region_cut_inside_its_header_is_reported() {
    let folder = Folder::new().with("region/r.0.0.mca", [0; 42]);
    let [(_, summary)] = &summaries(&*folder.source())[..] else { panic!("it is reported once") };
    assert!(summary.damage.as_ref().unwrap().ends_with("the region file ends inside its header"));
}

#[test]
fn a_region_need_not_be_padded() {
    let whole = region(&[flat("stone")]);
    let end = 8192 + 4 + u32::from_be_bytes(*whole[8192..].first_chunk().unwrap()) as usize;
    assert_block(&*Folder::new().with("region/r.0.0.mca", &whole[..end]).source(), [0, 0, 0], "stone");
}

#[test]
fn an_upgraded_world_keeps_chunks_of_every_age() {
    let beta = nbt!({ "Level": column_level([0, 0, 0], 35, 14) });
    let folder = Folder::of(&[chunk(&[solid_section(-4, "deepslate")]), numbered_chunk(&[([0, 0, 0], 35, 4)], &[])])
        .with("region/r.0.0.mcr", region(&[beta.clone(), beta.clone(), beta.clone()]))
        .with("region/r.1.0.mcr", region(std::slice::from_ref(&beta)))
        .with_nbt("0/0/c.1s.0.dat", &beta)
        .with_nbt("level.dat", &nbt!({ "Data": { "DataVersion": 3700 } }));
    let source = folder.source();
    assert_block(&*source, [0, -64, 0], "deepslate");
    assert_block(&*source, [16, 0, 0], "yellow_wool");
    assert_eq!(load(&*source, 1, 0).height_range(), 0..256);
    assert!(is_absent(&*source, 2, 0), "the .mca replaces the .mcr beside it");
    assert_block(&*source, [512, 0, 0], "red_wool");
    assert_block(&*source, [1024, 0, 0], "red_wool");
}

#[test]
fn a_world_may_be_4064_blocks_high() {
    let folder = Folder::of(&[chunk(&[section(126, &[([0, 15, 0], "gold_block")]), solid_section(-127, "bedrock")])]);
    let source = folder.source();
    assert_eq!(load(&*source, 0, 0).height_range(), -2032..2032);
    assert_block(&*source, [0, 2031, 0], "gold_block");
    let columns = summaries(&*source).remove(0).1.columns.unwrap();
    assert_eq!((columns[0].y, columns[1].y), (2031, -2017));
}

#[test]
fn a_section_may_have_light_and_no_palette() {
    let light = |y: i8| nbt!({ "Y": y, "BlockLight": bytes([0x77; 2048]), "SkyLight": bytes([0; 2048]) });
    let folder =
        Folder::of(&[chunk(&[light(-5), solid_section(0, "stone"), light(1), nbt!({ "Y": 2_i8 }), light(20)])]);
    let source = folder.source();
    assert_eq!(load(&*source, 0, 0).height_range(), -64..320);
    assert_eq!(source.stored(BlockPos::new(0, 20, 0)).unwrap(), "minecraft:air");
    assert_eq!(summaries(&*source).remove(0).1.columns.unwrap()[0].light, 7);
}

#[test]
fn a_world_22_million_blocks_wide_costs_only_its_regions() {
    let one = region(&[flat("stone")]);
    let folder = Folder::new().with("region/r.-21484.-21484.mca", &one).with("region/r.21484.21484.mca", &one);
    let source = folder.source();
    assert_eq!(source.bounds().unwrap().size().x, 21_999_632);
    assert_eq!(summaries(&*source).len(), 2);
    let feet = source.start(&Registry::builtin()).feet();
    assert_block(&*source, [feet.x.floor() as i32, 15, feet.z.floor() as i32], "stone");
}

#[test]
fn a_modded_number_keeps_its_name_or_else_its_number() {
    let ids =
        nbt!([{ "K": "thaum:ore", "V": 300 }, { "K": "minecraft:wool", "V": 35 }, { "K": "thaum:log", "V": 254 }]);
    let cells = [([0, 0, 0], 300, 2), ([1, 0, 0], 35, 1), ([2, 0, 0], 254, 0), ([3, 0, 0], 4000, 9)];
    let levels = [
        nbt!({ "Data": {}, "FML": { "Registries": { "minecraft:blocks": { "ids": ids } } } }),
        nbt!({ "Data": {}, "FML": { "ItemData": [{ "K": "\u{1}thaum:ore", "V": 300 }, { "K": "\u{1}thaum:log", "V": 254 }, { "K": "\u{2}thaum:wand", "V": 4000 }] } }),
    ];
    for level in levels {
        let folder = Folder::of(&[numbered_chunk(&cells, &[])]).with_nbt("level.dat", &level);
        let source = folder.source();
        let blocks = (0..4).map(|x| block(&*source, [x, 0, 0])).collect_vec();
        assert_eq!(blocks, ["thaum:ore[meta=2]", "orange_wool", "thaum:log[meta=0]", "legacy:block_4000[meta=9]"]);
        assert_eq!(source.stored(BlockPos::ZERO).unwrap(), "300:2");
        assert!(summaries(&*source).remove(0).1.columns.unwrap()[..4].iter().all(|column| column.exists()));
    }
}

#[test]
fn every_compression_reads_in_the_region_or_outside_it() {
    let plain = raw(&flat("stone"));
    let forms = [(1, gzip(&plain)), (2, zlib(&plain)), (3, plain.clone()), (4, lz4(&plain))];
    let inside = forms.iter().enumerate().map(|(slot, (number, data))| (slot, *number, data.clone()));
    let outside = forms.iter().enumerate().map(|(slot, (number, _))| (4 + slot, number + 128, Vec::new()));
    let mut folder =
        Folder::new().with("region/r.-1.0.mca", region_of_packed(inside.chain(outside).chain([(8, 130, Vec::new())])));
    for (x, (_, data)) in (-28..).zip(&forms) {
        folder = folder.with(&format!("region/c.{x}.0.mcc"), data);
    }
    let source = folder.source();
    for x in -32..-24 {
        assert_block(&*source, [16 * x, 0, 0], "stone");
    }
    assert!(damage(&*source, -24).ends_with("its external file c.-24.0.mcc is missing"));
}

#[test]
fn a_chunk_may_outgrow_its_255_sectors() {
    let large = raw(&with(flat("stone"), "padding", bytes(vec![1; 2 << 20])));
    let folder =
        Folder::new().with("region/r.0.0.mca", region_of_packed([(0, 3, large.clone()), (1, 2, zlib(&large))]));
    assert_block(&*folder.source(), [0, 0, 0], "stone");
    assert_block(&*folder.source(), [16, 0, 0], "stone");
}

#[test]
fn text_need_not_be_utf8() {
    let sign =
        nbt!({ "x": 0, "y": 0, "z": 0, "Text1": "caf?", "Text2": "\u{1f600}\u{1b}[2J", "Text3": "", "Text4": "" });
    let mut plain = raw(&with(flat("oak_sign"), "block_entities", nbt!([sign])));
    let at = plain.windows(4).position(|word| word == b"caf?").unwrap();
    plain[at + 3] = 0xe9;
    let folder = Folder::new().with("region/r.0.0.mca", region_of_packed([(0, 3, plain)]));
    assert_eq!(summaries(&*folder.source())[0].1.signs[0].label, "caf\u{fffd} / \u{1f600}\u{241b}[2J");
}

#[test]
fn each_kind_of_damage_is_named_and_spares_the_other_chunks() {
    let states = |states: Value| raw(&chunk(&[nbt!({ "Y": 0_i8, "block_states": states })]));
    let two = [entry("air"), entry("stone")];
    let mut corrupt = zlib(&raw(&flat("stone")));
    corrupt[20] ^= 0xff;
    let cases = [
        (2, corrupt, "compressed data is corrupt"),
        (4, b"LZ4Block".to_vec(), "compressed data is corrupt"),
        (127, vec![0], "compression, number 127,"),
        (3, b"hello".to_vec(), "not valid NBT"),
        (3, raw(&flat("stone"))[..30].to_vec(), "NBT is cut short"),
        (3, raw(&nbt!({ "hello": 1 })), "`sections` is missing"),
        (3, [10, 0, 0].repeat(100_000), "deeper than the limit of 512"),
        (3, vec![10, 0, 0, 9, 0, 0, 10, 127, 255, 255, 255, 0], "NBT is cut short"),
        (3, states(nbt!({ "palette": two })), "`data` is missing"),
        (3, states(nbt!({ "palette": two, "data": packed(&[1; 100], 4, false) })), "wrong length"),
        (3, states(nbt!({ "palette": two, "data": packed(&vec![9; 4096], 4, false) })), "outside its palette"),
        (3, states(nbt!({ "palette": [{ "Nom": "x" }] })), "`Name` is missing"),
        (3, raw(&chunk(&[with(solid_section(0, "stone"), "Y", nbt!(1 << 30))])), "impossible height"),
    ];
    let slots = cases.iter().enumerate().map(|(slot, (number, data, _))| (slot, *number, data.clone()));
    let folder = Folder::new().with("region/r.0.0.mca", region_of_packed(slots.chain([(32, 3, raw(&flat("stone")))])));
    let (source, census) =
        (folder.source(), folder.save("").counter(None).unwrap().count(Some(&Registry::builtin()), || ()));
    let summaries = summaries(&*source);
    for (x, (_, _, reason)) in cases.iter().enumerate() {
        let message = damage(&*source, x as i32);
        assert!(message.contains(reason), "{message}");
        assert_eq!(summaries[x].1.damage.as_ref(), Some(&message));
        assert_eq!(census.damaged[x].to_string(), message);
    }
    assert_block(&*source, [0, 0, 16], "stone");
    assert_eq!((census.chunks, census.finished), (cases.len() as u64 + 1, 1));
}

#[test]
fn a_chunk_that_unpacks_past_the_limit_is_refused() {
    let mut buffer = Vec::new();
    let refusal = Compression::Zlib.unpack(&zlib(&vec![0; 3 << 20]), &mut buffer, 2 << 20).unwrap_err().to_string();
    assert_eq!(refusal, "it unpacks to more than the limit of 2 MiB");
    let boast = [&b"LZ4Block\x26\x01\0\0\0\xff\xff\xff\x7f\0\0\0\0"[..], &[0]].concat();
    assert!(Compression::Lz4.unpack(&boast, &mut buffer, MAX_CHUNK_BYTES).unwrap_err().to_string().contains("128 MiB"));
}

#[test]
fn data_nested_up_to_the_limit_is_read() {
    // Spliced as bytes, since the writer of the fixtures recurses too.
    let splice = |chunk: &Value, level: &[u8], depth: usize| {
        let plain = raw(chunk);
        let at = plain.windows(7).position(|tag| tag == b"\x01\0\x04HERE").unwrap();
        let ends = vec![0; depth];
        [&plain[..at], &level.repeat(depth), &ends, &plain[at..]].concat()
    };
    let entity = nbt!({ "x": 0, "y": 0, "z": 0, "Text1": { "text": "deep", "HERE": 0_i8 } });
    let deep = splice(&numbered_chunk(&[([0, 0, 0], 63, 0)], &[entity]), b"\x0a\0\x05extra", 505);
    let folder = Folder::new().with("region/r.0.0.mca", region_of_packed([(0, 3, deep)]));
    assert_block(&*folder.source(), [0, 0, 0], "oak_sign");
    assert_eq!(summaries(&*folder.source())[0].1.signs[0].label, "deep");
}

#[test]
fn stray_files_are_ignored() {
    let strays = [
        "r.0.0.mca.bak",
        "r.0.1 (copy).mca",
        "r.x.y.mca",
        "._r.0.0.mca",
        "r.+1.0.mca",
        "r.99999999.0.mca",
        ".DS_Store",
    ];
    let folder =
        strays.iter().fold(Folder::of(&[flat("stone")]), |folder, name| folder.with(&format!("region/{name}"), "junk"));
    let folder = folder.with("region/r.3.3.mca/inside", "a folder").with("0/0/c.5.5.dat", "in the wrong folder");
    assert_eq!(summaries(&*folder.source()).len(), 1);
}

#[test]
fn a_broken_level_dat_gives_way_to_its_backup() {
    let old = nbt!({ "Data": { "LevelName": "kept" } });
    let save = Folder::of(&[flat("stone")]).with("level.dat", [0x1f, 0x8b, 1]).with_nbt("level.dat_old", &old).save("");
    assert_eq!(save.level().name.as_deref(), Some("kept"));
    assert!(save.level().damaged[0].to_string().contains("level.dat: its compressed data is corrupt"));
}

#[test]
fn a_read_only_save_works_and_stays_as_it_was() {
    let folder = Folder::of(&[flat("stone")]).with_nbt("level.dat", &nbt!({ "Data": {} }));
    let paths = || {
        walkdir::WalkDir::new(folder.path("")).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path())
    };
    let set_mode =
        |mode| paths().for_each(|path| std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap());
    let state = || {
        paths()
            .map(|path| (path.metadata().unwrap().modified().unwrap(), std::fs::read(&path).ok(), path))
            .collect_vec()
    };
    set_mode(0o555);
    let (before, source) = (state(), folder.source());
    assert_block(&*source, [0, 0, 0], "stone");
    source.start(&Registry::builtin());
    assert_eq!((summaries(&*source).len(), source.take_changes().len(), source.markers().len()), (1, 0, 0));
    assert_eq!(state(), before);
    set_mode(0o755);
}
