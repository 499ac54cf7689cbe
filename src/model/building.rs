//! Cubes, and the shapes that walls, floors and roofs are built of.

use glam::{Affine3A, Vec3};

use super::builder::{Bounds, Builder, FULL, facing, layer, pointing, post};
use super::{Flags, Paint, Properties};
use crate::geom::Direction::{self, Down, East, North, South, Up, West};

pub fn cube(model: &mut Builder, state: Properties) {
    model.turn(match state.get("axis") {
        Some("x") => pointing(East),
        Some("z") => pointing(South),
        _ => facing(state.front()),
    });
    model.solid(FULL);
}

pub fn column(model: &mut Builder, state: Properties) {
    model.turn(pointing(state.facing().unwrap_or(Up)));
    model.solid(FULL);
}

pub fn mud(model: &mut Builder, _: Properties) {
    model.draw(FULL);
    model.collide(layer(0, 14));
    model.frame(FULL);
    model.outline(FULL);
}

pub fn honey(model: &mut Builder, _: Properties) {
    model.draw(FULL);
    model.collide(post(14, 0, 15));
    model.outline(FULL);
}

pub fn powder(model: &mut Builder, _: Properties) {
    model.draw(FULL);
    model.outline(FULL);
}

pub fn barrier(model: &mut Builder, _: Properties) {
    model.collide(FULL);
}

/// A source stands an eighth below the top of its cell, and each level an eighth of that lower.
pub fn liquid(model: &mut Builder, state: Properties) {
    let level = state.number("level");
    let height = if level < 8 { 0.875 * f32::from(8 - level) / 8.0 } else { 1.0 };
    model.turn(Affine3A::from_scale(Vec3::new(1.0, height, 1.0)));
    model.draw(FULL);
    model.let_the_crosshair_through();
}

pub fn slab(model: &mut Builder, state: Properties) {
    match state.get("type") {
        Some("double") => {
            model.set_flags(Flags::CUBE);
            model.solid(FULL);
        }
        Some("top") => model.solid(layer(8, 16)),
        _ => model.solid(layer(0, 8)),
    }
}

/// Stairs face the way that they rise. Facing south, the left is the east.
pub fn stairs(model: &mut Builder, state: Properties) {
    let (base, (bottom, top)) = if state.has("half", "top") { (layer(8, 16), (0, 8)) } else { (layer(0, 8), (8, 16)) };
    let step = |west, north, east, south| [west, bottom, north, east, top, south];
    let steps: &[Bounds] = match state.get("shape") {
        Some("outer_left") => &[step(8, 8, 16, 16)],
        Some("outer_right") => &[step(0, 8, 8, 16)],
        Some("inner_left") => &[step(0, 8, 16, 16), step(8, 0, 16, 8)],
        Some("inner_right") => &[step(0, 8, 16, 16), step(0, 0, 8, 8)],
        _ => &[step(0, 8, 16, 16)],
    };
    model.turn(facing(state.front()));
    model.solid(base);
    for &step in steps {
        model.faces(&[East, West, South, North, if bottom == 0 { Down } else { Up }], step);
        model.collide(step);
    }
    model.align_textures();
}

/// Feet sink one layer into snow.
pub fn snow(model: &mut Builder, state: Properties) {
    let height = 2 * state.number("layers").clamp(1, 8) as i8;
    model.draw(layer(0, height));
    model.collide(layer(0, height - 2));
    model.frame(layer(0, height));
    model.outline(layer(0, height));
}

pub fn soil(model: &mut Builder, _: Properties) {
    model.stretch(layer(0, 15), layer(1, 16), Paint::Face);
    model.collide(layer(0, 15));
}

pub fn carpet(model: &mut Builder, _: Properties) {
    model.solid(layer(0, 1));
}

/// A closed door stands at the back of its cell, and swings open to the side of its hinge.
pub fn door(model: &mut Builder, state: Properties) {
    const LEAF: Bounds = [0, 0, 0, 16, 16, 3];
    let (is_open, is_right) = (state.is("open"), state.has("hinge", "right"));
    model.turn(facing(match (is_open, is_right) {
        (false, _) => state.front(),
        (true, false) => state.front().clockwise(),
        (true, true) => state.front().counter_clockwise(),
    }));
    // The handle stays away from the hinge, on both faces.
    let (plain, mirrored) = (LEAF, [16, 0, 0, 0, 16, 3]);
    let (south, north) = if is_open == is_right { (mirrored, plain) } else { (plain, mirrored) };
    model.face(South, LEAF, south, Paint::Face(South));
    model.face(North, LEAF, north, Paint::Face(North));
    for edge in [East, West, Up, Down] {
        model.face(edge, LEAF, [0, 0, 0, 1, 16, 1], Paint::Face(edge));
    }
    model.collide(LEAF);
}

pub fn trapdoor(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    let (bounds, edge) = match (state.is("open"), state.has("half", "top")) {
        (true, _) => ([0, 0, 0, 16, 16, 3], [0, 0, 0, 16, 16, 1]),
        (false, true) => (layer(13, 16), layer(0, 1)),
        (false, false) => (layer(0, 3), layer(0, 1)),
    };
    model.stretch(bounds, edge, Paint::Face);
    model.collide(bounds);
}

pub fn ladder(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    model.hanging([0, 0, 0, 16, 16, 0], Paint::Face(South));
    model.collide([0, 0, 0, 16, 16, 3]);
}

/// No jump clears a fence, a gate or a wall.
const UNJUMPABLE: i8 = 24;

pub fn fence(model: &mut Builder, state: Properties) {
    model.draw(post(4, 0, 16));
    model.collide(post(4, 0, UNJUMPABLE));
    for side in state.joined_sides() {
        model.turned(facing(side), |model| {
            for bottom in [6, 12] {
                model.faces(&[East, West, Up, Down], [7, bottom, 10, 9, bottom + 3, 16]);
            }
            model.collide([6, 0, 10, 10, UNJUMPABLE, 16]);
        });
    }
    model.align_textures();
}

pub fn fence_gate(model: &mut Builder, state: Properties) {
    let drop = if state.is("in_wall") { 3 } else { 0 };
    let is_open = state.is("open");
    model.turn(facing(state.front()));
    for (x, leaf_x) in [(0, 2), (14, 8)] {
        model.draw([x, 5 - drop, 7, x + 2, 16 - drop, 9]);
        for y in [6 - drop, 12 - drop] {
            model.draw(if is_open { [x, y, 9, x + 2, y + 3, 15] } else { [leaf_x, y, 7, leaf_x + 6, y + 3, 9] });
        }
        if is_open {
            model.faces(&Direction::HORIZONTAL, [x, 9 - drop, 13, x + 2, 12 - drop, 15]);
        }
    }
    if !is_open {
        model.faces(&Direction::HORIZONTAL, [6, 9 - drop, 7, 10, 12 - drop, 9]);
        model.collide([0, 0, 6, 16, UNJUMPABLE, 10]);
    }
    model.outline([0, 0, 6, 16, 16, 10]);
}

pub fn wall(model: &mut Builder, state: Properties) {
    let has_post = !state.has("up", "false") || state.joined_sides().next().is_none();
    if has_post {
        model.draw(post(8, 0, 16));
        model.collide(post(8, 0, UNJUMPABLE));
    }
    for side in state.joined_sides() {
        let height = if state.has(side.name(), "tall") { 16 } else { 14 };
        model.turned(facing(side), |model| {
            model.faces(&[East, West, Up, Down, South], [5, 0, if has_post { 12 } else { 8 }, 11, height, 16]);
            model.collide([5, 0, 8, 11, UNJUMPABLE, 16]);
        });
    }
    model.align_textures();
}

pub fn pane(model: &mut Builder, state: Properties) {
    /// The texture's border, for the pane's thin edges.
    const EDGE: Bounds = [0, 0, 0, 1, 16, 1];
    let edges = |model: &mut Builder, sides: &[Direction], bounds| {
        for &side in sides {
            model.face(side, bounds, EDGE, Paint::Face(side));
        }
    };
    edges(model, &[Up, Down], post(2, 0, 16));
    model.collide(post(2, 0, 16));
    for side in Direction::HORIZONTAL {
        let is_run = state.joins(side.clockwise()) && state.joins(side.counter_clockwise());
        model.turned(facing(side), |model| {
            if state.joins(side) {
                model.faces(&[East, West], [7, 0, 9, 9, 16, 16]);
                edges(model, &[Up, Down, South], [7, 0, 9, 9, 16, 16]);
                model.collide([7, 0, 9, 9, 16, 16]);
            } else if is_run {
                model.faces(&[South], post(2, 0, 16));
            } else {
                edges(model, &[South], post(2, 0, 16));
            }
        });
    }
}

pub fn portal(model: &mut Builder, state: Properties) {
    model.turn(facing(if state.has("axis", "z") { East } else { South }));
    model.faces(&[South, North], [0, 0, 6, 16, 16, 10]);
}

pub fn pool(model: &mut Builder, _: Properties) {
    model.faces(&[Up, Down], layer(6, 12));
}

pub fn scaffolding(model: &mut Builder, _: Properties) {
    model.draw(layer(14, 16));
    for side in Direction::HORIZONTAL {
        model.turned(facing(side), |model| model.faces(&Direction::HORIZONTAL, [0, 0, 0, 2, 14, 2]));
    }
    model.frame(layer(14, 16));
    model.outline(FULL);
}
