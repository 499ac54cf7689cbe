//! The layouts of chunks, from Alpha to 26.3.

use fastnbt::IntArray;
use proptest::prelude::*;

use super::fixtures::*;
use super::*;
use crate::import::packed::Packed;
use crate::nbt::Index;
use crate::testing::seeded;
use crate::world::{MarkerKind, PendingTick};

const AT: [usize; 3] = [3, 5, 7];
const LOG: &str = "minecraft:birch_log[axis=x]";

fn ints(values: impl IntoIterator<Item = i32>) -> Value {
    Value::IntArray(IntArray::new(values.into_iter().collect()))
}

/// Indices that are all 0, but for `entry` at [`AT`].
fn one_cell(entry: usize) -> Vec<usize> {
    (0..4096).map(|index| if index == AT[1] << 8 | AT[2] << 4 | AT[0] { entry } else { 0 }).collect()
}

/// A chunk of 1.13 to 1.17 whose palette needs five bits, which do not divide a long.
fn palette_chunk(version: i32, block: &str, biomes: Value) -> Value {
    let palette = std::iter::repeat_n("air", 17).chain([block]).map(entry).collect_vec();
    let section = nbt!({ "Y": 0_i8, "Palette": palette, "BlockStates": packed(&one_cell(17), 5, version < 2529) });
    nbt!({ "DataVersion": version, "Level": with(nbt!({ "Status": "full", "Sections": [section] }), "Biomes", biomes) })
}

fn chunk_of_26_3(palette: Value) -> Value {
    chunk(&[
        nbt!({ "Y": 0_i8, "block_states": with(nbt!({ "data": packed(&one_cell(1), 4, false) }), "palette", palette) }),
    ])
}

/// The same log in each layout, with what the file calls it.
pub fn every_era() -> Vec<(Value, &'static str)> {
    let wide = bytes(one_cell(17).into_iter().flat_map(|id| (id as u16).to_be_bytes()));
    let metas = |meta| nibbles(one_cell(meta).into_iter().map(|meta| meta as u8));
    let modded = |section: Value| nbt!({ "Level": { "Sections": [with(section, "Y", nbt!(0_i8))] } });
    vec![
        (nbt!({ "Level": column_level(AT, 17, 6) }), "17:6"),
        (numbered_chunk(&[(AT, 17, 6)], &[]), "17:6"),
        (modded(nbt!({ "Blocks16": wide, "Data": metas(6) })), "17:6"),
        (modded(nbt!({ "Blocks": bytes([0; 4096]), "Data": metas(1), "Palette": ints([0, 17 << 4 | 6]) })), "17:6"),
        (palette_chunk(1631, LOG, ints([1; 256])), LOG),
        (palette_chunk(2586, LOG, ints([1; 1024])), LOG),
        (chunk(&[section(0, &[(AT, LOG)])]), LOG),
        (
            chunk_of_26_3(
                nbt!([{ "": "minecraft:air" }, { "id": "minecraft:birch_log", "properties": { "axis": "x" } }]),
            ),
            LOG,
        ),
    ]
}

#[test]
fn every_era_gives_the_same_block() {
    let eras = every_era();
    let folder = Folder::of(&eras.iter().map(|(chunk, _)| chunk.clone()).collect_vec());
    let (source, surveyor) = (folder.source(), Surveyor::new(Registry::builtin(), TopView::LANDSCAPE));
    for ((x, (_, stored)), (_, summary)) in (0..).zip(eras).zip_eq(summaries(&*source)) {
        let pos = [16 * x + 3, 5, 7];
        assert_eq!(block(&*source, pos), "birch_log[axis=x]", "era {x}");
        assert_eq!(block(&*source, [16 * x + 7, 5, 3]), "air");
        assert_eq!(source.stored(pos.into()).unwrap(), stored);
        assert_eq!(summary.columns.unwrap(), surveyor.columns(&mut &load(&*source, x, 0)), "era {x}");
        assert_eq!(summary.facts.saved, 1_700_000_000 + x as u32);
    }
}

#[test]
fn a_bare_name_is_the_default_state() {
    let folder = Folder::of(&[chunk_of_26_3(nbt!(["minecraft:air", "minecraft:oak_slab"]))]);
    assert_eq!(block(&*folder.source(), [3, 5, 7]), "oak_slab[type=bottom,waterlogged=false]");
    assert_eq!(folder.source().stored(BlockPos::new(3, 5, 7)).unwrap(), "minecraft:oak_slab");
}

#[test]
fn old_names_become_todays() {
    let cases = [
        (1631, "stone_slab[type=top]", "smooth_stone_slab[type=top]"),
        (1976, "stone_slab[type=top]", "stone_slab[type=top]"),
        (1631, "wall_sign[facing=east]", "oak_wall_sign[facing=east]"),
        (2230, "cobblestone_wall[east=true,north=false]", "cobblestone_wall[east=low,north=none]"),
        (2230, "jigsaw[facing=up]", "jigsaw[orientation=up_north]"),
        (2586, "cauldron[level=2]", "water_cauldron[level=2]"),
        (2586, "cauldron[level=0]", "cauldron"),
        (2586, "grass", "short_grass"),
        (2586, "grass_path", "dirt_path"),
    ];
    let folder = Folder::of(&cases.map(|(version, old, _)| palette_chunk(version, old, ints([]))));
    for (x, (_, _, new)) in (0..).zip(cases) {
        assert_block(&*folder.source(), [16 * x + 3, 5, 7], new);
    }
}

#[test]
fn biomes_of_every_era_are_found() {
    let desert_at = |count, place| (0..count).map(move |index| if index == place { 17 } else { 4 });
    let Value::Compound(mut old) = numbered_chunk(&[], &[]) else { unreachable!() };
    let columns = with(old.remove("Level").unwrap(), "Biomes", bytes(desert_at(256, 16 * 7 + 3).map(|id| id as u8)));
    let cubes = packed(&desert_at(64, 16 + 4).map(|id| usize::from(id == 17)).collect_vec(), 1, false);
    let palette = nbt!({ "palette": ["minecraft:forest", "minecraft:desert"], "data": cubes });
    let folder = Folder::of(&[
        nbt!({ "Level": columns }),
        palette_chunk(1631, LOG, ints(desert_at(256, 16 * 7 + 3))),
        palette_chunk(2586, LOG, ints(desert_at(1024, 16 + 4))),
        palette_chunk(2730, LOG, ints(desert_at(1536, 17 * 16 + 4))),
        chunk(&[with(section(0, &[(AT, LOG)]), "biomes", palette)]),
    ]);
    for x in 0..5 {
        let chunk = load(&*folder.source(), x, 0);
        let names = [[3, 5, 7], [7, 5, 3]].map(|pos| chunk.biome(pos.into()).name());
        assert_eq!(names, ["minecraft:desert", "minecraft:forest"], "era {x}");
    }
}

#[test]
fn a_copied_region_moves_all_that_it_holds() {
    let fields = [
        ("block_entities", nbt!([{ "id": "minecraft:chest", "x": -13, "y": 5, "z": 7 }])),
        ("fluid_ticks", nbt!([{ "i": "minecraft:water", "x": -13, "y": 6, "z": 7, "t": 3, "p": 0 }])),
        ("xPos", nbt!(-1)),
        ("zPos", nbt!(0)),
    ];
    let moved = fields.into_iter().fold(flat("chest"), |chunk, (key, value)| with(chunk, key, value));
    let herd = nbt!({ "Entities": [{ "id": "minecraft:cow", "Pos": [-12.5, 16.0, 7.5] }] });
    let folder = Folder::new().with("region/r.1.0.mca", region(&[moved])).with("entities/r.1.0.mca", region(&[herd]));
    let (chunk, pos) = (load(&*folder.source(), 32, 0), BlockPos::new(515, 5, 7));
    assert_eq!(chunk.block_entities(ChunkPos::new(32, 0)).map(|(at, _)| at).collect_vec(), [pos]);
    let tick =
        PendingTick { pos: pos.with_y(6), target: "minecraft:water".into(), is_fluid: true, delay: 3, priority: 0 };
    assert_eq!(chunk.pending_ticks, [tick]);
    let herd = chunk.entities.iter().map(|cow| (cow.kind.name(), cow.cell())).collect_vec();
    assert_eq!(herd, [("minecraft:cow", pos.with_y(16))]);
}

#[test]
fn the_start_is_on_finished_terrain_and_a_planned_chunk_is_absent() {
    let status = |block, status: &str| with(flat(block), "Status", nbt!(status));
    let chunks =
        [status("air", "structure_starts"), status("dirt", "minecraft:carvers"), status("stone", "postprocessed")];
    let level = nbt!({ "Data": { "spawn": { "pos": ints([4, 16, 4]), "dimension": "minecraft:overworld" } } });
    let folder = Folder::of(&chunks).with_nbt("level.dat", &level);
    let source = folder.source();
    assert!(source.load(ChunkPos::new(0, 0), &Registry::builtin()).unwrap().is_none());
    assert_eq!([1, 2].map(|x| load(&*source, x, 0).is_unfinished), [true, false]);
    let feet = source.start(&Registry::builtin()).feet();
    assert!((32.0..48.0).contains(&feet.x) && feet.y >= 16.0, "{feet}");
    assert_eq!(
        source.markers().iter().map(|marker| (marker.kind, marker.pos.x)).collect_vec(),
        [(MarkerKind::Spawn, 4)]
    );
}

#[test]
fn the_start_in_a_void_world_faces_its_build() {
    let folder = Folder::of(&[flat("air"), flat("air"), chunk(&[section(5, &[(AT, LOG)])]), flat("air")]);
    let pose = folder.source().start(&Registry::builtin());
    assert!((glam::DVec3::new(35.5, 85.5, 7.5) - pose.eye).normalize().abs_diff_eq(pose.forward(), 1e-9), "{pose:?}");
}

#[test]
fn the_start_in_the_nether_is_under_its_roof() {
    let cavern = chunk(&[solid_section(1, "netherrack"), solid_section(7, "bedrock")]);
    let folder = Folder::new().with("DIM-1/region/r.0.0.mca", region(&[cavern]));
    assert!((32.0..110.0).contains(&folder.source().start(&Registry::builtin()).feet().y));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn packed_values_read_back(bits in 4..=16_usize, straddles: bool, seed in prop::collection::vec(any::<u16>(), 61)) {
        let values = (0..4096).map(|index| usize::from(seed[index % 61]) >> (16 - bits)).collect_vec();
        let (plain, mut index) = (raw(&nbt!({ "data": packed(&values, bits, straddles) })), Index::default());
        let longs = index.parse(&plain).unwrap().get("data").unwrap().longs().unwrap();
        let packed = Packed::of_section(longs, 4096, 1 << bits, 4).unwrap();
        prop_assert_eq!(&(0..4096).map(|index| packed.get(index)).collect_vec(), &values);
        let mut unpacked = vec![0; 4096];
        prop_assert!(packed.unpack(&(0..1 << bits).collect_vec(), &mut unpacked));
        prop_assert_eq!(unpacked, values);
    }
}
