//! Writing in the world, where the picture is fine enough to read it: the text of signs, and the power of dust.

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use glam::Vec3;
use itertools::Itertools;

use super::appearance::{Appearances, Piece, face_shade};
use super::atlas::Slot;
use super::camera::View;
use super::mesh::{Builder, Corners, Face, FaceFlags, Mesh, Pass, Patch, Sides, tint_of};
use super::props::{light_near, plain};
use super::{Hidden, Scene};
use crate::block::{Behaviour, BlockState, prop};
use crate::geom::{BlockBox, BlockPos, Direction, SectionPos, cell_of};
use crate::picture::Rgb;
use crate::world::contents::Sign;
use crate::world::{Biome, BlockData, cell_offset};

/// With fewer pixels to a block than this, nothing is written on it.
const LEGIBLE: f32 = 30.0;
/// Nor is anything written further than this many blocks from the camera's focus, or on more blocks than this.
const REACH: f32 = 40.0;
const MOST_SIGNS: usize = 96;
const MOST_DUST: usize = 1500;
/// The dots from one line of a sign to the next, and across a sign at least. A longer line is written narrower.
const LINE_PITCH: f32 = 10.0;
const LINE_WIDTH: f32 = 104.0;
/// The game shows less than half as many characters of a line.
const LONGEST_LINE: usize = 48;
/// How far a sign's blank face and its text stand off its board, in blocks. The first hides the model's scribbles.
const LIFTS: [f32; 2] = [0.02, 0.026];
/// The size of a dot of the numbers on dust.
const DUST_DOT: f32 = 0.034;

/// Each mesh comes with the cell at its origin.
pub fn build(scene: &Scene, appearances: &Appearances, hidden: Option<&Hidden>, view: &View) -> Vec<(BlockPos, Mesh)> {
    let focus = view.eye + (view.forward() * view.standoff).as_dvec3();
    let reach = match view.focal / LEGIBLE {
        depth if !view.is_isometric() => depth,
        depth if depth > view.standoff => view.standoff * view.spread.length() * 2.0,
        _ => return Vec::new(),
    };
    let reach = f64::from(reach.min(REACH));
    let area = BlockBox::cell(cell_of(focus)).grown(reach.ceil() as i32);
    let distance = |pos: &BlockPos| (pos.as_dvec3() + 0.5).distance(focus);
    let is_seen = |pos: &BlockPos| {
        distance(pos) <= reach
            && view.may_see(view.relative(pos.as_dvec3() + 0.5), Vec3::splat(0.75))
            && scene.world.block(*pos).is_some_and(|state| hidden.is_none_or(|hidden| !hidden(*pos, state)))
    };
    let chunks = area.chunks().filter_map(|pos| Some((pos, scene.world.chunk(pos)?)));
    let signs = chunks.flat_map(|(pos, chunk)| chunk.block_entities(pos)).filter(|(pos, _)| is_seen(pos));
    let signs = signs.filter_map(|(pos, data)| match &data.data {
        BlockData::Sign(sign) => Some((pos, sign)),
        _ => None,
    });
    let signs = signs.k_smallest_by_key(MOST_SIGNS, |(pos, _)| distance(pos).to_bits());
    let mut meshes =
        signs.filter_map(|(pos, sign)| Some((pos, sign_mesh(sign, pos, scene, appearances)?))).collect_vec();
    // A picture of half-blocks would show the nearest numbers only, and as blots.
    if reach > 4.0 {
        let dust = powered_dust(scene, area, view).filter(|(pos, _)| is_seen(pos));
        let dust = dust.k_smallest_by_key(MOST_DUST, |(pos, _)| distance(pos).to_bits());
        meshes.extend(dust.map(|(pos, power)| (pos, dust_mesh(power, view))));
    }
    meshes
}

fn powered_dust<'a>(scene: &'a Scene, area: BlockBox, view: &'a View) -> impl Iterator<Item = (BlockPos, u8)> + 'a {
    let corners = BlockBox::new(area.min >> 4, area.max >> 4).cells().map(|section| section * 16);
    let corners = corners.filter(|corner| view.may_see(view.relative(corner.as_dvec3() + 8.0), Vec3::splat(8.0)));
    let sections = corners.filter_map(|corner| Some((corner, scene.world.section(SectionPos::of(corner))?)));
    sections.flat_map(move |(corner, section)| {
        let mut end = 0;
        section.blocks.runs().flat_map(move |(state, length)| {
            let state = &scene.registry[state];
            let power = if state.block.behaviour == Behaviour::Dust { state.value(prop::POWER) } else { 0 };
            end += length;
            (end - if power > 0 { length } else { 0 }..end).map(move |index| (corner + cell_offset(index), power))
        })
    })
}

/// The number lies flat, and is turned to the nearest side of the block that the viewer could read it from.
fn dust_mesh(power: u8, view: &View) -> Mesh {
    let right = Direction::nearest(view.to_world.x_axis.with_y(0.0).as_dvec3()).offset().as_vec3();
    let (mut out, columns) = (Builder::default(), dot_columns(&power.to_string()));
    let dot = [right * DUST_DOT, right.cross(Vec3::Y) * DUST_DOT];
    let size = [dot[0] * columns.len() as f32, dot[1] * 7.0];
    let corner = Vec3::new(0.5, 0.07, 0.5) - (size[0] + size[1]) / 2.0;
    let glowing = |color| plain(Slot::WHITE, Rgb::hex(color), FaceFlags::GLOW, 1.0, Corners::default());
    let plate = [0, 1].map(|edge| size[edge] + 2.0 * dot[edge]);
    out.add(two_sided(corner - dot[0] - dot[1] - Vec3::Y * 0.01, plate), [glowing(0x50_0806)]);
    write(&mut out, &columns, corner, dot, glowing(0xff_f0d8));
    out.finish()
}

fn sign_mesh(sign: &Sign, pos: BlockPos, scene: &Scene, appearances: &Appearances) -> Option<Mesh> {
    let state = &scene.registry[scene.world.block(pos)?];
    let (pieces, light) = (&appearances.appearance(state.id).pieces, light_near(scene, pos.as_dvec3() + 0.5));
    let (mut out, front) = (Builder::default(), front_of(state));
    for (outwards, lines) in [(front, &sign.front), (-front, &sign.back)] {
        let board = board(pieces, outwards)?;
        let tint = tint_of(board.surface.tint, scene.world.biome(pos).unwrap_or(Biome::PLAINS));
        let blank = two_sided(board.origin + outwards * LIFTS[0], board.edges);
        out.add(blank, [Face::new(&board.surface, tint, light, 0, state.id)]);

        let (right, turned) = (Vec3::Y.cross(outwards), Direction::nearest(outwards.as_dvec3()));
        let extent = |axis: Vec3| board.edges.iter().map(|edge| edge.dot(axis).abs()).sum::<f32>();
        let middle = board.origin + (board.edges[0] + board.edges[1]) / 2.0 + outwards * LIFTS[1];
        let down = Vec3::NEG_Y * extent(Vec3::Y) / (4.0 * LINE_PITCH + 3.0);
        let color = Rgb::hex(if state.colors.side.luma() < 70 { 0xf0_e8d8 } else { 0x14_0e08 });
        let ink = plain(Slot::WHITE, color, FaceFlags::turned(turned), face_shade(turned), light);
        for (row, line) in lines.iter().take(4).enumerate() {
            let columns = dot_columns(line);
            let across = right * extent(right) * 0.94 / LINE_WIDTH.max(columns.len() as f32);
            let corner = middle - across * columns.len() as f32 / 2.0 + down * (LINE_PITCH * (row as f32 - 2.0) + 1.0);
            write(&mut out, &columns, corner, [across, down], ink);
        }
    }
    Some(out.finish())
}

/// The way that a sign's front faces.
fn front_of(state: &BlockState) -> Vec3 {
    match state.try_value(prop::ROTATION) {
        Some(sixteenths) => {
            let (sin, cos) = (22.5 * f32::from(sixteenths)).to_radians().sin_cos();
            Vec3::new(-sin, 0.0, cos)
        }
        None => state.try_value(prop::FACING).unwrap_or(Direction::South).offset().as_vec3(),
    }
}

/// The largest face of a model that lies across `outwards`, and the outermost of those that are as large.
fn board(pieces: &[Piece], outwards: Vec3) -> Option<&Piece> {
    let area = |piece: &Piece| (piece.edges[0].cross(piece.edges[1]).dot(outwards).abs() * 256.0).round();
    pieces
        .iter()
        .max_by(|a, b| area(a).total_cmp(&area(b)).then(a.origin.dot(outwards).total_cmp(&b.origin.dot(outwards))))
}

/// A line of text as columns of eight dots, with the top one in the lowest bit. Each letter is as wide as its dots.
fn dot_columns(text: &str) -> Vec<u8> {
    let glyph = |letter| {
        let european = BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter));
        european.or_else(|| GREEK_FONTS.get(letter)).or_else(|| HIRAGANA_FONTS.get(letter))
    };
    let glyphs = text.chars().take(LONGEST_LINE).flat_map(|letter| match glyph(letter) {
        Some(rows) => vec![rows],
        None => deunicode::deunicode_char(letter).unwrap_or("?").trim().chars().take(4).filter_map(glyph).collect(),
    });
    let letters = glyphs.map(|rows| {
        let column = |x: u8| (0..8).map(|y| (rows[y] >> x & 1) << y).sum::<u8>();
        let inked = (0..8).rfind(|x| column(*x) != 0).zip((0..8).find(|x| column(*x) != 0));
        inked.map_or(vec![0; 3], |(last, first)| (first..=last).map(column).collect())
    });
    letters.collect_vec().join(&0)
}

/// Adds a quad for each run of dots down a column. `dot` holds the steps to the next column and the next row.
fn write(out: &mut Builder, columns: &[u8], corner: Vec3, dot: [Vec3; 2], ink: Face) {
    let mut x = 0.0;
    for (width, &column) in columns.iter().dedup_with_count() {
        let mut y = 0.0;
        for (height, is_inked) in (0..8).map(|y| column >> y & 1 == 1).dedup_with_count() {
            if is_inked {
                out.add(
                    two_sided(corner + dot[0] * x + dot[1] * y, [dot[0] * width as f32, dot[1] * height as f32]),
                    [ink],
                );
            }
            y += height as f32;
        }
        x += width as f32;
    }
}

fn two_sided(origin: Vec3, edges: [Vec3; 2]) -> Patch {
    Patch { sides: Sides::Both, ..Patch::new(origin, edges, Pass::Solid) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_are_as_wide_as_their_dots_and_other_scripts_are_spelled_out() {
        assert!(dot_columns("ill").len() < dot_columns("mmm").len());
        assert_eq!(dot_columns("Дом"), dot_columns("Dom"));
        assert_ne!(dot_columns("é"), dot_columns("e"));
        assert_eq!(dot_columns(&"x".repeat(9999)), dot_columns(&"x".repeat(LONGEST_LINE)));
    }
}
