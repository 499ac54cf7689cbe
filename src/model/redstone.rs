//! Redstone parts and rails. Each shows its state, with parts made large enough to be seen at a few pixels a face.

use glam::Vec3;

use super::builder::{Bounds, Builder, FULL, LIFT, WHOLE_TEXTURE, facing, layer, lean, pointing, post, shift, spin};
use super::furniture::TORCH;
use super::{Flags, Paint, Properties};
use crate::geom::Direction::{self, Down, East, North, South, Up, West};
use crate::picture::Rgb;

/// Dust if the block has a `power`, rail if it has a `shape`, and else a mat.
pub fn flat(model: &mut Builder, state: Properties) {
    if state.get("power").is_some() {
        dust(model, state);
    } else {
        rail(model, state.get("shape").unwrap_or_default());
    }
}

fn dust(model: &mut Builder, state: Properties) {
    let power = f32::from(state.number("power")) / 15.0;
    let color = if power > 0.0 { Rgb::hex(0xb0_12_08).mix(Rgb::hex(0xff_24_10), power) } else { Rgb::hex(0x58_0c_0c) };
    let paint = Paint::Dyed(Up, color);
    let is_straight = state.joined_sides().count() == 2 && state.joins(North) == state.joins(South);
    let reach = if is_straight { 8 } else { 11 };
    if !is_straight {
        model.mat(post(6, 0, 0), paint);
    }
    for side in state.joined_sides() {
        model.turned(facing(side), |model| model.mat([6, 0, reach, 10, 0, 16], paint));
        if state.has(side.name(), "up") {
            model.turned(facing(side.opposite()), |model| model.hanging([6, 0, 0, 10, 16, 0], paint));
        }
    }
    model.outline(layer(0, 1));
}

/// The straight texture runs from north to south, and the curved one from the south to the east.
fn rail(model: &mut Builder, shape: &str) {
    let rise = shape.strip_prefix("ascending_").and_then(|side| side.parse::<Direction>().ok());
    model.turn(match shape {
        "east_west" | "south_west" => spin(90.0),
        "north_west" => spin(180.0),
        "north_east" => spin(270.0),
        _ => facing(rise.map_or(South, Direction::opposite)),
    });
    let far = if rise.is_some() { 16.0 } else { 0.0 };
    let corners = [[0.0, far, 0.0], [0.0, 0.0, 16.0], [16.0, 0.0, 16.0], [16.0, far, 0.0]];
    model.surface(corners.map(|corner| Vec3::from(corner) + Vec3::Y * LIFT), WHOLE_TEXTURE, Paint::Face(Up), true);
    model.outline(layer(0, if rise.is_some() { 8 } else { 2 }));
}

/// Turns what is drawn on the floor onto the wall or ceiling that the state names.
fn mount(model: &mut Builder, state: Properties) {
    model.turn(match state.get("face") {
        Some("wall") => pointing(state.front()),
        Some("ceiling") => facing(state.front()) * pointing(Down),
        _ => facing(state.front()),
    });
}

pub fn lever(model: &mut Builder, state: Properties) {
    let is_on = state.is("powered");
    mount(model, state);
    model.paint([5, 0, 4, 11, 3, 12], Paint::Named("cobblestone"));
    model.turned(lean(if is_on { 40.0 } else { -40.0 }, 1.0, 8.0), |model| {
        model.stretch(post(2, 1, 10), TORCH, Paint::Face);
        model.paint(post(4, 9, 12), Paint::Named(if is_on { "signal_on" } else { "signal_off" }));
    });
    model.outline([4, 0, 2, 12, 9, 14]);
}

pub fn button(model: &mut Builder, state: Properties) {
    mount(model, state);
    if state.is("powered") {
        model.draw([5, 0, 6, 11, 1, 10]);
        model.mat([4, 0, 5, 12, 0, 11], Paint::Named("signal_on"));
    } else {
        model.draw([5, 0, 6, 11, 2, 10]);
    }
    model.outline([4, 0, 5, 12, 3, 11]);
}

pub fn plate(model: &mut Builder, state: Properties) {
    if state.is("powered") || state.number("power") > 0 {
        let paint = |side| if side == Up { Paint::Face(Up) } else { Paint::Named("signal_on") };
        model.turned(shift(0.0, -LIFT, 0.0), |model| {
            for side in [East, West, South, North, Up] {
                model.face(side, post(14, 0, 1), post(14, 0, 1), paint(side));
            }
        });
    } else {
        model.draw(post(14, 0, 1));
    }
    model.outline(post(14, 0, 1));
}

pub fn piston(model: &mut Builder, state: Properties) {
    model.turn(pointing(state.facing().unwrap_or(Up)));
    if state.is("extended") {
        let paint = |side| if side == Up { Paint::Named("piston_inner") } else { Paint::Face(side) };
        model.stretch(layer(0, 12), layer(0, 12), paint);
        model.collide(layer(0, 12));
        piston_arm(model, 12, 16);
    } else {
        model.set_flags(Flags::CUBE);
        model.solid(FULL);
    }
}

pub fn piston_head(model: &mut Builder, state: Properties) {
    model.turn(pointing(state.facing().unwrap_or(Up)));
    model.solid(layer(12, 16));
    piston_arm(model, 0, 12);
    // A full arm reaches into the base.
    model.collide(post(4, if state.is("short") { 0 } else { -4 }, 12));
}

fn piston_arm(model: &mut Builder, bottom: i8, top: i8) {
    for side in Direction::HORIZONTAL {
        model.face(side, post(4, bottom, top), post(4, 13, 16), Paint::Named("piston_side"));
    }
}

/// A repeater or comparator faces its input, so that its signal runs to the north here.
fn diode(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    model.solid(layer(0, 2));
    model.outline(layer(0, 5));
}

fn pin(model: &mut Builder, x: i8, z: i8, top: i8, is_lit: bool) {
    let bounds: Bounds = [x, 2, z, x + 3, top, z + 3];
    let paint = Paint::Named(if is_lit { "signal_on" } else { "signal_off" });
    // Three sixteenths wide, and so half of one off the grid.
    model.turned(shift(-0.5, 0.0, -0.5), |model| model.paint(bounds, paint));
}

pub fn repeater(model: &mut Builder, state: Properties) {
    let slider = 4 + 2 * state.number("delay").clamp(1, 4) as i8;
    diode(model, state);
    pin(model, 7, 2, 7, state.is("powered"));
    if state.is("locked") {
        model.paint([2, 2, slider, 14, 5, slider + 2], Paint::Named("bedrock"));
    } else {
        pin(model, 7, slider, 7, state.is("powered"));
    }
}

pub fn comparator(model: &mut Builder, state: Properties) {
    let subtracts = state.has("mode", "subtract");
    diode(model, state);
    pin(model, 7, 2, if subtracts { 7 } else { 4 }, subtracts);
    for x in [3, 11] {
        pin(model, x, 11, 7, state.is("powered"));
    }
}

pub fn hopper(model: &mut Builder, state: Properties) {
    model.draw(layer(10, 16));
    model.collide(layer(10, 11));
    for side in Direction::HORIZONTAL {
        model.turned(facing(side), |model| model.collide([0, 11, 14, 14, 16, 16]));
    }
    model.outline(layer(10, 16));
    model.outline(post(8, 0, 10));
    // Resource packs draw the top as a rim round a hole.
    model.face(Up, layer(10, 15), FULL, Paint::Face(Down));
    model.solid(post(8, 4, 10));
    match state.facing().unwrap_or(Down) {
        Down | Up => model.solid(post(4, 0, 4)),
        side => model.turned(facing(side), |model| model.solid([6, 4, 12, 10, 8, 16])),
    }
}

/// A low box, with tendrils if it is one of the sculk's.
pub fn sensor(model: &mut Builder, state: Properties) {
    let has_tendrils = state.get("sculk_sensor_phase").is_some();
    model.solid(layer(0, if state.get("inverted").is_some() { 6 } else { 8 }));
    if has_tendrils {
        model.cross(16, 8, 16, Paint::Named("warped_roots"));
    }
}

pub fn hook(model: &mut Builder, state: Properties) {
    let tilt = match (state.is("powered"), state.is("attached")) {
        (true, _) => 20.0,
        (false, true) => 0.0,
        (false, false) => -40.0,
    };
    model.turn(facing(state.front()));
    model.draw([6, 1, 0, 10, 9, 2]);
    model.turned(lean(tilt, 5.0, 2.0), |model| {
        model.draw([7, 4, 2, 9, 6, 6]);
        model.paint([6, 4, 6, 10, 6, 9], Paint::Named(if state.is("powered") { "signal_on" } else { "iron_block" }));
    });
}

pub fn tripwire(model: &mut Builder, state: Properties) {
    let is_loose = state.joined_sides().next().is_none();
    for side in Direction::HORIZONTAL {
        if state.joins(side) || is_loose && matches!(side, North | South) {
            model.turned(facing(side) * shift(0.5, 0.0, 0.0), |model| model.mat([7, 1, 8, 8, 1, 16], Paint::Face(Up)));
        }
    }
    model.outline(layer(0, 2));
}
