//! Meshes for entities, each a few coloured boxes. The smaller a figure is on screen, the fewer of them are drawn.

use glam::{DVec3, Mat3, Vec3};
use itertools::Itertools;
use rayon::prelude::*;

use super::appearance::face_shade;
use super::atlas::Slot;
use super::camera::View;
use super::mesh::{Builder, FaceFlags, Mesh, Pass, Patch};
use super::props::{light_near, plain};
use super::{Figure, Scene};
use crate::entity::ShapeBox;
use crate::geom::{BlockPos, Direction, cell_of};

/// Figures share a mesh within a cube of this many blocks a side, as a power of two.
const GROUP_BITS: u8 = 3;
/// Waking another core costs more than it saves on fewer figures than this.
const FIGURES_TO_A_CORE: usize = 200;
/// A box is left out if even its second longest side covers fewer pixels than this.
const SMALLEST_BOX: f32 = 0.7;
/// A figure that covers fewer pixels than this is one box.
const SMALLEST_SHAPE: f32 = 3.0;

/// Each mesh comes with the cell at its origin.
pub fn build<'a>(figures: impl Iterator<Item = &'a Figure>, scene: &Scene, view: &View) -> Vec<(BlockPos, Mesh)> {
    let corner = |figure: &Figure| (cell_of(figure.feet) >> GROUP_BITS << GROUP_BITS).to_array();
    let figures = figures.sorted_by_cached_key(|figure| corner(figure)).collect_vec();
    let group = |group: &[&Figure]| {
        let (origin, mut out) = (BlockPos::from(corner(group[0])), Builder::default());
        for figure in group {
            add(&mut out, origin.as_dvec3(), figure, scene, view);
        }
        (origin, out.finish())
    };
    let groups = figures.chunk_by(|a, b| corner(a) == corner(b)).collect_vec();
    let groups_to_a_core = (FIGURES_TO_A_CORE * groups.len()).div_ceil(figures.len().max(1));
    groups.into_par_iter().with_min_len(groups_to_a_core).map(group).collect()
}

fn add(out: &mut Builder, origin: DVec3, figure: &Figure, scene: &Scene, view: &View) {
    let pixel = view.relative(figure.feet).length().max(1.0) / view.focal;
    // A move of less than a sample is not worth a frame, but a fine part of a figure must stay where it belongs.
    let grain = (pixel / 2.0).min(figure.size.min_element() / 4.0).max(1e-3).log2().floor().exp2();
    let feet = ((figure.feet - origin).as_vec3() / grain).round() * grain;
    let turn = Mat3::from_rotation_y(-figure.yaw.to_radians()) * Mat3::from_rotation_x(figure.pitch.to_radians());
    let light = light_near(scene, figure.feet + DVec3::Y * f64::from(figure.size.y) / 2.0);
    let eye = (view.eye - origin).as_vec3();
    let sides = Direction::ALL.map(|side| {
        let outwards = turn * side.offset().as_vec3();
        let turned = Direction::nearest(outwards.as_dvec3());
        (Patch::side(Vec3::ZERO, side, Pass::Solid), outwards, turned)
    });

    let mut add_box = |part: &ShapeBox| {
        let (min, size) = (part.min * figure.size, (part.max - part.min) * figure.size);
        for &(unit, outwards, turned) in &sides {
            let origin = feet + turn * (min + unit.origin * size);
            if outwards.dot(eye - origin) > 0.0 {
                let patch = Patch { origin, edges: unit.edges.map(|edge| turn * (edge * size)), facing: None, ..unit };
                let color = figure.look.colors[part.color];
                out.add(patch, [plain(Slot::WHITE, color, FaceFlags::turned(turned), face_shade(turned), light)]);
            }
        }
    };
    let boxes = figure.look.boxes;
    if boxes.len() > 1 && figure.size.max_element() < SMALLEST_SHAPE * pixel {
        return add_box(&ShapeBox { color: 0, min: Vec3::new(-0.4, 0.0, -0.4), max: Vec3::new(0.4, 0.9, 0.4) });
    }
    let is_visible = |part: &&ShapeBox| {
        let size = (part.max - part.min) * figure.size;
        size.element_sum() - size.min_element() - size.max_element() >= SMALLEST_BOX * pixel
    };
    boxes.iter().take(1).chain(boxes.iter().skip(1).filter(is_visible)).for_each(add_box);
}
