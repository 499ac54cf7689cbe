//! Things that grow, and fire, which is drawn as they are.

use super::builder::{Builder, FULL, facing, layer, lean, pointing, post};
use super::{Paint, Properties};
use crate::geom::Direction::{self, Down, East, North, South, Up, West};

/// The face that `texture.all`, `texture.sides` and `texture.x` all reach.
const OWN: Paint = Paint::Face(East);

/// Its four faces, two to a sheet, take the textures of a cube's first four: `right`, `left`, `top` and `bottom`.
pub fn cross(model: &mut Builder, state: Properties) {
    model.cross(16, 0, 16, OWN);
    model.paint_sheets(&[(East, Up), (West, Down)]);
    model.outline(post(12, 0, if state.get("half").is_some() { 16 } else { 13 }));
}

pub fn crop(model: &mut Builder, _: Properties) {
    for at in [4, 12] {
        model.sheet(South, [0, 0, at, 16, 16, at], Paint::Face(South));
        model.sheet(East, [at, 0, 0, at, 16, 16], OWN);
    }
    model.outline(layer(0, 10));
}

/// Flames lean in from all four sides, or cling to what burns beside them.
pub fn fire(model: &mut Builder, state: Properties) {
    let clings = state.joined_sides().next().is_some();
    for side in Direction::HORIZONTAL.into_iter().filter(|side| !clings || state.joins(*side)) {
        model.turned(facing(side.opposite()) * lean(if clings { 4.0 } else { 12.0 }, 0.0, 1.0), |model| {
            model.sheet(South, [0, 0, 1, 16, 16, 1], OWN);
        });
    }
    if !clings {
        model.cross(16, 0, 16, OWN);
    }
    model.outline(layer(0, 1));
}

pub fn cactus(model: &mut Builder, _: Properties) {
    model.draw(post(14, 0, 16));
    model.outline(post(14, 0, 16));
    // What lands on it sinks into its cell, and so touches it.
    model.collide(post(14, 0, 15));
}

/// A sheet on each side that it clings to.
pub fn vine(model: &mut Builder, state: Properties) {
    let is_loose = !Direction::ALL.into_iter().any(|side| state.joins(side));
    for side in Direction::ALL.into_iter().filter(|side| state.joins(*side) || is_loose && side.is_horizontal()) {
        model.turned(facing(side.opposite()), |model| {
            model.hanging([0, 0, 0, 16, 16, 0], OWN);
            model.outline([0, 0, 0, 16, 16, 1]);
        });
    }
}

pub fn pad(model: &mut Builder, _: Properties) {
    model.mat(layer(0, 0), Paint::Face(Up));
    model.collide_between([1.0, 0.0, 1.0], [15.0, 1.5, 15.0]);
}

/// A quarter of the cell for each of its amount.
pub fn petals(model: &mut Builder, state: Properties) {
    let amount = state.number("flower_amount").max(state.number("segment_amount")).max(1);
    model.turn(facing(state.front()));
    for (x, z) in [(8, 8), (8, 0), (0, 0), (0, 8)].into_iter().take(amount.into()) {
        model.mat([x, 0, z, x + 8, 0, z + 8], Paint::Face(Up));
    }
}

pub fn stalk(model: &mut Builder, state: Properties) {
    model.patch(&Direction::HORIZONTAL, post(4, 0, 16), [0, 0, 3, 16]);
    model.patch(&[Up], post(4, 0, 16), [13, 0, 16, 3]);
    model.collide_between([6.5, 0.0, 6.5], [9.5, 16.0, 9.5]);
    match state.get("leaves") {
        Some("small") => model.cross(16, 0, 16, Paint::Named("bamboo_small_leaves")),
        Some("large") => model.cross(16, 0, 16, Paint::Named("bamboo_large_leaves")),
        _ => {}
    }
}

pub fn shrub(model: &mut Builder, _: Properties) {
    model.faces(&[East, West, South, North, Up], layer(5, 16));
    model.paint(post(2, 0, 8), Paint::Named("oak_log"));
    model.collide(layer(8, 16));
    model.collide(post(4, 0, 8));
}

/// It faces the trunk that it hangs from.
pub fn cocoa(model: &mut Builder, state: Properties) {
    let half = 2 + state.number("age").min(2) as i8;
    let pod = [8 - half, 11 - 2 * half, 15 - 2 * half, 8 + half, 12, 15];
    model.turn(facing(state.front()));
    model.patch(&Direction::HORIZONTAL, pod, [11, 4, 15, 9]);
    model.patch(&[Up, Down], pod, [0, 0, 4, 4]);
    model.collide(pod);
    model.paint([7, 12, 12, 9, 14, 16], Paint::Named("jungle_log"));
}

/// A cross that grows out of any face, as crystals and dripstone do.
pub fn cluster(model: &mut Builder, state: Properties) {
    let hangs = state.has("vertical_direction", "down");
    model.turn(pointing(state.facing().unwrap_or(if hangs { Down } else { Up })));
    model.cross(16, 0, 16, OWN);
    model.collide(match state.get("thickness") {
        Some("tip") => post(6, 0, 11),
        Some("tip_merge") => post(6, 0, 16),
        Some("frustum") => post(8, 0, 16),
        Some("middle") => post(10, 0, 16),
        Some(_) => post(12, 0, 16),
        None => post(10, 0, 7),
    });
    model.outline(post(10, 0, 12));
}

/// Two sheets that spread from a wall.
pub fn fan(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    for degrees in [20.0, -20.0] {
        model.turned(lean(degrees, 8.0, 0.0) * facing(North), |model| model.sheet(Up, layer(8, 8), OWN));
    }
}

pub fn chorus(model: &mut Builder, state: Properties) {
    model.draw(post(8, 4, 12));
    model.collide(post(10, 3, 13));
    for side in Direction::ALL.into_iter().filter(|side| state.joins(*side)) {
        model.turned(pointing(side), |model| {
            model.faces(&Direction::HORIZONTAL, post(8, 12, 16));
            model.collide(post(10, 13, 16));
        });
    }
}

pub fn dripleaf(model: &mut Builder, state: Properties) {
    let tilt = match state.get("tilt") {
        Some("partial") => 22.5,
        Some("full") => 45.0,
        _ => 0.0,
    };
    model.turn(facing(state.front()));
    model.cross(16, 0, 15, Paint::Named("big_dripleaf_stem"));
    model.turned(lean(tilt, 15.0, 0.0), |model| model.sheet(Up, layer(15, 15), Paint::Face(Up)));
    if tilt < 45.0 {
        model.collide(layer(11, if tilt > 0.0 { 13 } else { 15 }));
    }
    model.outline(FULL);
}

/// The block's texture is the plant's.
pub fn pot(model: &mut Builder, _: Properties) {
    let clay = Paint::Named("flower_pot");
    model.stretch(post(6, 0, 6), post(6, 0, 6), |side| if side == Up { Paint::Named("dirt") } else { clay });
    model.collide(post(6, 0, 6));
    model.cross(12, 4, 16, OWN);
}
