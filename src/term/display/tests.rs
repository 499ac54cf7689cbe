use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

const SKY: Rgb = Rgb::new(140, 190, 250);
const GRASS: Rgb = Rgb::new(100, 160, 60);
const SEA: Rgb = Rgb::new(35, 85, 150);

fn printed(color: ColorMode, glyphs: Glyphs, picture: &Picture) -> String {
    let mut out = Vec::new();
    Display { color, glyphs }.print(picture, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_picture_prints_as_plain_lines_that_end_with_a_reset() {
    let picture = Picture::from_fn(UVec2::new(2, 3), |at| if at.y == 0 { Rgb::new(1, 2, 3) } else { Rgb::WHITE });
    assert_eq!(
        printed(ColorMode::Truecolor, Glyphs::Half, &picture),
        "\x1b[38;2;1;2;3;48;2;255;255;255m▀▀\x1b[m\n\x1b[48;2;255;255;255m  \x1b[m\n"
    );
    assert_eq!(printed(ColorMode::None, Glyphs::Half, &Picture::default()), "");
}

#[test]
fn plain_characters_leave_the_sky_blank_and_outline_the_land() {
    let island = Picture::from_fn(UVec2::new(28, 14), |at| match at.as_ivec2() {
        at if at.y >= 10 => SEA,
        at if at.y >= 2.max((at.x - 14).abs() - 3) => GRASS,
        _ => SKY,
    });
    let lines = printed(ColorMode::None, Glyphs::Half, &island);
    let expected = [
        r"",
        r"        //---------\\",
        r"      //-@@@@@@@@@@@-\\",
        r"    //-@@@@@@@@@@@@@@@-\\",
        r"  ||---------------------||",
        r"  ~~  ~~  ~~  ~~  ~~  ~~  ~~",
        r"~~  ~~  ~~  ~~  ~~  ~~  ~~",
    ];
    assert_eq!(lines.lines().map(str::trim_end).collect_vec(), expected);
}

#[test]
fn shaded_grass_stays_green_in_each_palette() {
    for palette in [&palette::EXTENDED, &palette::BASIC] {
        let shaded = GRASS.mix(Rgb::BLACK, 0.6);
        let PixelCell { mask, fg, bg } = palette.patch(Mask::TOP, shaded, shaded);
        let seen = bg.vector().lerp(fg.vector(), mask.area() as f32 / Mask::AREA as f32);
        assert!(seen.y > seen.x + 15.0 && seen.y > seen.z + 15.0, "{seen}");
        assert_eq!(palette.patch(Mask::TOP, SKY, Rgb::BLACK).mask, Mask::TOP, "an edge keeps its shape");
    }
}

#[test]
fn a_widget_stays_inside_its_area_and_its_picture() {
    for glyphs in Glyphs::value_variants() {
        let display = Display { color: ColorMode::Truecolor, glyphs: *glyphs };
        let picture = Picture::from_fn(display.pixel_size(Size::new(9, 2)), |_| GRASS);
        let mut buffer = Buffer::empty(Rect::new(0, 0, 6, 6));
        display.picture(&picture).render(Rect::new(2, 1, 3, 40), &mut buffer);
        let drawn = buffer.area.positions().filter(|&at| buffer[at] != ratatui::buffer::Cell::EMPTY);
        assert_eq!(drawn.collect_vec(), Rect::new(2, 1, 3, 2).positions().collect_vec());
    }
}

/// The squared error of showing each pixel in the mean of its group.
fn error_of(pixels: &[Rgb], parts: u32) -> f32 {
    let groups = (0..).zip(pixels).into_group_map_by(|(part, _)| parts >> part & 1);
    let error = |group: &Vec<(i32, &Rgb)>| {
        let mean = group.iter().map(|(_, pixel)| pixel.to_vec3()).sum::<glam::Vec3>() / group.len() as f32;
        group.iter().map(|(_, pixel)| pixel.to_vec3().distance_squared(mean)).sum::<f32>()
    };
    groups.values().map(error).sum()
}

fn check_split<const N: usize>(pixels: [Rgb; N]) {
    let (mask, inside, outside) = split::best(pixels);
    let covers = |part: u32| (mask & Mask::from_parts(1 << part, N as u32 / 2)) != Mask::EMPTY;
    let shown = (0..).map(|part| if covers(part) { inside } else { outside });
    let error: f32 =
        pixels.iter().zip(shown).map(|(pixel, shown)| pixel.to_vec3().distance_squared(shown.to_vec3())).sum();
    let least = (0..1 << N).map(|parts| error_of(&pixels, parts)).fold(f32::MAX, f32::min);
    assert!(error <= least + 1e-3, "{error} against {least}");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_split_is_the_best_of_all(colors in any::<[u32; 6]>()) {
        let pixels = colors.map(Rgb::hex);
        check_split(pixels);
        check_split([pixels[0], pixels[1], pixels[2], pixels[3]]);
    }
}
