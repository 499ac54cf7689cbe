use std::convert::Infallible;

use glam::{DVec2, IVec2, IVec3, UVec2};
use proptest::prelude::*;

use super::*;
use crate::block::Registry;
use crate::geom::ChunkPos;
use crate::picture::Rgb;
use crate::survey::Survey;
use crate::survey::tests::{FakeSave, layers, settle};
use crate::world::summary::{TopBlocks, TopView};

const MATERIAL: TopView = TopView { top_blocks: TopBlocks::Material, ceiling: None };

fn export(survey: &Survey, min: IVec2, max: IVec2, scale: i32, style: Style) -> Vec<Vec<Option<Rgb>>> {
    let mut rows = Vec::new();
    let Ok(()) = Export::new(survey, min, max, scale, style).unwrap().rows(
        || (),
        |row| {
            rows.push(row.iter().map(|&[r, g, b, alpha]| (alpha == 255).then_some(Rgb::new(r, g, b))).collect());
            Ok::<_, Infallible>(())
        },
    );
    rows
}

fn pixel(survey: &Survey, x: i32, z: i32) -> Option<Rgb> {
    export(survey, IVec2::new(x, z), IVec2::new(x, z), 1, Style::new(MATERIAL))[0][0]
}

#[test]
fn land_is_shaded_by_the_column_to_its_north_even_across_regions() {
    let (low, high) = (|| Some(layers(&["sand"])), Some(layers(&["sand", "sand"])));
    let survey = FakeSave::new([-1, 0, 1].map(|z| ChunkPos::new(0, z)).into_iter().zip([low(), high, low()])).survey();
    let [bright, even, dark] = [0xf7_e9_a3, 0xd5_c9_8c, 0xae_a4_73].map(|color| Some(Rgb::hex(color)));
    assert_eq!([-17, -16, 0, 1, 16].map(|z| pixel(&survey, 5, z)), [None, even, bright, even, dark]);
}

#[test]
fn water_is_shaded_by_its_depth_with_a_chequer() {
    let shades = |depth: usize| {
        let pool = layers(&[&["stone"], &vec!["water"; depth][..]].concat());
        let survey = FakeSave::new([(ChunkPos::new(-1, -1), Some(pool))]).survey();
        [-4, -3].map(|x| pixel(&survey, x, -6).unwrap().b)
    };
    assert_eq!(
        [2, 3, 4, 5, 6, 7, 9, 10].map(shades),
        [[255, 255], [255, 220], [255, 220], [220, 220], [220, 220], [220, 180], [220, 180], [180, 180]]
    );
}

#[test]
fn a_picture_too_large_names_the_least_scale_that_fits() {
    let survey = FakeSave::new([]).survey();
    let export = |side, scale| Export::new(&survey, IVec2::ONE, IVec2::new(side, 16), scale, Style::new(MATERIAL));
    assert!(export(22_000_000, 1).err().unwrap().to_string().contains("`--scale 672` would fit"));
    assert!(export(22_000_000, 671).is_err() && export(22_000_000, 672).is_ok());
    assert!(export(32_769, 1).is_err() && export(32_768, 1).is_ok());
}

#[test]
fn islands_at_the_corners_of_a_huge_world_are_not_lost() {
    let far = ChunkPos::new(1_375_003, 90_001);
    let survey = FakeSave::new([ChunkPos::new(0, 0), far].map(|pos| (pos, Some(layers(&["sand"]))))).survey();
    let rows = export(&survey, IVec2::ZERO, IVec2::new(far.x, far.z) * 16 + 15, 50_001, Style::new(MATERIAL));
    assert_eq!((rows[0].len(), rows.len()), (440, 29));
    assert!(rows[0][0].is_some() && rows[28][439].is_some());
    assert_eq!(rows.iter().flatten().flatten().count(), 2);
}

/// Bumpy chunks of several kinds round the corner where four regions meet, with a gap and a damaged one.
fn patchwork() -> Survey {
    let kinds = [
        &["sand"][..],
        &["stone", "water", "water", "water"],
        &["dirt", "grass_block"],
        &["dirt", "air", "oak_leaves"],
    ];
    let chunks = ChunkPos::default().square(2).enumerate().filter(|(index, _)| *index != 7).map(|(index, pos)| {
        let mut chunk = layers(kinds[index % 4]);
        for bump in 0..40 {
            chunk.set_block(IVec3::new(bump * 7, 4 + bump % 3, bump * bump), Registry::builtin().named("clay"));
        }
        (pos, (index != 13).then_some(chunk))
    });
    FakeSave::new(chunks).survey()
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn the_screen_and_the_file_show_the_same_map(
        corner in (-50..20, -50..20),
        size in (1..40u32, 1..40u32),
        scale in 1..7,
        top_blocks in prop::sample::select(&[TopBlocks::Material, TopBlocks::Natural][..]),
    ) {
        let (survey, style) = (patchwork(), Style::new(TopView { top_blocks, ceiling: None }));
        let grid = Grid { origin: corner.into(), scale, size: size.into() };
        let viewport = Viewport { corner: grid.origin.as_dvec2(), pixel: DVec2::splat(scale.into()), size: grid.size };
        let picture = settle(&survey, || Chart::gather(&survey, grid, style)).picture(&viewport, survey.registry(), |_| None);
        let rows = export(&survey, grid.origin, grid.last(), scale, style);
        let exported: Vec<Rgb> = rows.concat().into_iter().map(|color| color.unwrap_or(BACKDROP)).collect();
        prop_assert_eq!(picture.pixels(), exported);
    }
}

#[test]
fn the_legend_gives_each_share_of_the_view() {
    let chunks = [Some(layers(&["sand"])), Some(layers(&["gravel"])), Some(layers(&["stone"; 20])), None];
    let survey = FakeSave::new((0..).map(|x| ChunkPos::new(x, 0)).zip(chunks)).survey();
    let legend = |layer| {
        let (grid, style) =
            (Grid { origin: IVec2::ZERO, scale: 2, size: UVec2::new(99, 8) }, Style::with_layer(MATERIAL, layer));
        let legend = settle(&survey, || Chart::gather(&survey, grid, style)).legend(survey.registry());
        legend.iter().map(|line| format!("{} {}", line.label, line.share)).collect::<Vec<_>>()
    };
    assert_eq!(legend(Layer::Terrain), ["damaged 0.25", "sand 0.5", "stone 0.25"]);
    assert_eq!(legend(Layer::Height), ["damaged 0.25", "y 16 to 31 0.25", "y 0 to 15 0.5"]);
    assert_eq!(legend(Layer::Inhabited)[1], "1 to 10 h 0.75");
    assert_eq!(legend(Layer::Saved)[1], "over 5 years ago 0.75");
}
