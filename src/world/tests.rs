use glam::IVec3;
use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn cells_agree_with_a_plain_array_and_clones_keep_their_past(
        writes in prop::collection::vec((0..CELL_COUNT, 0..3u16, any::<bool>()), 0..100),
    ) {
        let (mut cells, mut plain) = (Cells::filled(0), [0; CELL_COUNT]);
        let mut snapshots = Vec::new();
        for (index, value, snapshot) in writes {
            if snapshot {
                snapshots.push((cells.clone(), plain));
            }
            let stamp = cells.stamp();
            prop_assert_eq!(cells.set(index, value), plain[index]);
            prop_assert_eq!(cells.stamp() == stamp, plain[index] == value);
            plain[index] = value;
        }
        snapshots.push((cells, plain));
        for (cells, plain) in snapshots {
            prop_assert!((0..CELL_COUNT).all(|index| cells.get(index) == plain[index]));
            prop_assert_eq!(cells, Cells::from_array(&plain));
        }
    }
}

#[test]
fn an_index_and_its_offset_name_the_same_cell() {
    assert!((0..CELL_COUNT).all(|index| cell_index(cell_offset(index) - IVec3::new(16, 64, 32)) == index));
}

#[test]
fn an_absent_chunk_is_not_air() {
    let mut world = World::default();
    assert_eq!(world.block(IVec3::ZERO), None);
    assert_eq!(world.set_block(IVec3::ZERO, StateId::AIR), None);
    assert_eq!(World::void(0..1).block(IVec3::splat(-1000)), Some(StateId::AIR));
}

#[test]
fn biomes_keep_their_names_and_have_the_games_tints() {
    assert_eq!(Biome::named("plains"), Biome::PLAINS);
    assert_eq!(Biome::named("mod:glade").name(), "mod:glade");
    assert_eq!(Biome::PLAINS.water_tint(), crate::picture::Rgb::hex(0x3f76e4));
    assert!(Biome::named("desert").temperature() > Biome::named("minecraft:snowy_plains").temperature());
}

#[test]
fn compact_cells_read_and_write_as_an_array_does() {
    let (mut cells, mut plain) = (Cells::filled(0_u8), [0; CELL_COUNT]);
    for step in 0..80 {
        let (index, value) = (step * 1365 % CELL_COUNT, step as u8 % 3 + 1);
        cells.set_compactly(index, value);
        plain[index] = value;
        assert!((0..CELL_COUNT).all(|index| cells.get(index) == plain[index]));
        let mut row = [0; CELL_COUNT - 5];
        cells.copy_row(5, &mut row, |value| value);
        assert_eq!((row.as_slice(), &cells), (&plain[5..], &Cells::from_array(&plain)));
        assert!(cells.runs().eq(Cells::from_array(&plain).runs()));
        assert!(step > 20 || cells.bytes() < 200);
    }
}
