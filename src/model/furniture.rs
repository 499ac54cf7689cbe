//! Lights, signs, containers and the other things that furnish a build.

use glam::Affine3A;

use super::builder::{Bounds, Builder, FULL, facing, layer, lean, pointing, post, shift, spin};
use super::{Paint, Properties};
use crate::geom::Direction::{self, Down, East, North, South, Up, West};

/// Where the stick is in a torch's or a lever's texture.
pub const TORCH: Bounds = post(2, 0, 10);

const WOOD: Paint = Paint::Named("oak_planks");
const IRON: Paint = Paint::Named("anvil");

/// By the sixteenths of a turn that signs, banners and heads stand at, or else by `facing`.
fn rotation(state: Properties) -> Affine3A {
    if state.get("rotation").is_some() {
        spin(22.5 * f32::from(state.number("rotation")))
    } else {
        facing(state.front())
    }
}

/// Its head is thicker than the game's, so that a flame still shows from across a room.
pub fn torch(model: &mut Builder, state: Properties) {
    if let Some(side) = state.facing() {
        model.turn(facing(side));
        model.outline([5, 3, 0, 11, 14, 7]);
        model.turn(shift(0.0, 3.0, -7.5) * lean(22.5, 0.0, 8.0));
    } else {
        model.outline(post(6, 0, 11));
    }
    model.stretch(post(2, 0, 7), post(2, 0, 7), Paint::Face);
    for side in Direction::ALL {
        let source = if side.is_horizontal() { post(2, 8, 10) } else { [7, 0, 6, 9, 0, 8] };
        model.face(side, post(4, 7, 11), source, Paint::Face(if side == Down { Up } else { side }));
    }
}

fn board(model: &mut Builder, bounds: Bounds) {
    model.draw(bounds);
    let [west, bottom, _, east, top, south] = bounds;
    let writing = [west + 1, bottom + 1, south, east - 1, top - 1, south];
    model.turned(shift(0.0, 0.0, 0.25), |model| model.face(South, writing, FULL, Paint::Named("sign_writing")));
}

pub fn wall_sign(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    board(model, [0, 4, 0, 16, 12, 2]);
}

pub fn sign_post(model: &mut Builder, state: Properties) {
    model.outline(post(8, 0, 16));
    model.turn(rotation(state));
    model.draw(post(2, 0, 8));
    board(model, [0, 8, 7, 16, 16, 9]);
}

pub fn hanging_sign(model: &mut Builder, state: Properties) {
    model.turn(rotation(state));
    board(model, [1, 0, 7, 15, 10, 9]);
    for x in [3, 12] {
        model.paint([x, 10, 7, x + 1, 16, 9], IRON);
    }
    if state.facing().is_some() {
        model.solid([0, 14, 6, 16, 16, 10]);
        model.outline([0, 0, 6, 16, 16, 10]);
    }
}

/// It stands or hangs two cells tall.
pub fn banner(model: &mut Builder, state: Properties) {
    model.turn(rotation(state));
    if state.facing().is_some() {
        model.outline([0, 0, 0, 16, 14, 3]);
        model.turn(shift(0.0, -16.0, -7.0));
    } else {
        model.paint(post(2, 0, 28), WOOD);
    }
    model.paint([1, 28, 7, 15, 30, 9], WOOD);
    model.stretch([1, 3, 9, 15, 30, 10], FULL, Paint::Face);
}

pub fn head(model: &mut Builder, state: Properties) {
    let bounds = if state.facing().is_some() { [4, 4, 0, 12, 12, 8] } else { post(8, 0, 8) };
    model.turned(facing(state.front()), |model| model.collide(bounds));
    model.turn(rotation(state));
    if state.facing().is_none() {
        model.turn(spin(180.0));
    }
    model.stretch(bounds, FULL, Paint::Face);
}

/// It faces from its foot to its head.
pub fn bed(model: &mut Builder, state: Properties) {
    let is_head = state.has("part", "head");
    model.turn(facing(state.front()));
    model.paint(layer(3, 5), WOOD);
    model.draw([0, 5, 0, 16, 9, if is_head { 7 } else { 16 }]);
    if is_head {
        model.paint([0, 5, 7, 16, 8, 16], Paint::Named("white_wool"));
        model.paint([2, 8, 9, 14, 10, 15], Paint::Named("snow"));
    }
    let z = if is_head { 13 } else { 0 };
    for x in [0, 13] {
        model.paint([x, 0, z, x + 3, 3, z + 3], WOOD);
        model.collide([x, 0, z, x + 3, 3, z + 3]);
    }
    model.collide(layer(3, 9));
    model.outline(layer(0, 9));
}

/// The halves of a large chest meet, and share a latch. Facing south, the `left` one is to the east.
pub fn chest(model: &mut Builder, state: Properties) {
    let (west, east, latch, shown) = match state.get("type") {
        Some("left") => (0, 15, [0, 1], [4, 16]),
        Some("right") => (1, 16, [15, 16], [0, 12]),
        _ => (1, 15, [7, 9], [0, 16]),
    };
    let (body, is_single) = ([west, 0, 1, east, 14, 15], east - west == 14);
    model.turn(facing(state.front()));
    let paint = |side| Paint::Face(if side == South && !is_single { North } else { side });
    model.stretch(body, [shown[0], 0, 0, shown[1], 16, 16], paint);
    model.paint([latch[0], 7, 15, latch[1], 11, 16], Paint::Named("iron_block"));
    model.collide(body);
}

pub fn lantern(model: &mut Builder, state: Properties) {
    let bottom = i8::from(state.is("hanging"));
    let body = post(6, bottom, bottom + 7);
    model.patch(&Direction::HORIZONTAL, body, [0, 2, 6, 9]);
    model.paint(post(6, bottom + 7, bottom + 8), IRON);
    model.face(Down, body, body, IRON);
    model.paint(post(2, bottom + 8, if bottom > 0 { 16 } else { 11 }), IRON);
    model.collide(body);
    model.collide(post(4, bottom + 7, bottom + 9));
}

pub fn chain(model: &mut Builder, state: Properties) {
    model.turn(pointing(match state.get("axis") {
        Some("x") => East,
        Some("z") => South,
        _ => Up,
    }));
    for (link, bottom) in [0, 4, 8, 12].into_iter().enumerate() {
        let bounds = if link % 2 == 0 { [6, bottom, 7, 10, bottom + 4, 9] } else { [7, bottom, 6, 9, bottom + 4, 10] };
        model.patch(&Direction::ALL, bounds, [0, 1, 1, 3]);
    }
    model.collide_between([6.5, 0.0, 6.5], [9.5, 16.0, 9.5]);
}

/// A lightning rod has its knob at the tip, and an end rod at the foot.
pub fn rod(model: &mut Builder, state: Properties) {
    model.turn(pointing(state.facing().unwrap_or(Up)));
    model.patch(&Direction::ALL, post(2, 0, 16), [0, 4, 2, 15]);
    if state.get("powered").is_some() {
        model.patch(&Direction::ALL, post(4, 12, 16), [0, 0, 4, 4]);
    } else {
        model.paint(post(4, 0, 1), Paint::Named("purpur_block"));
    }
    model.collide(post(4, 0, 16));
}

fn candle(model: &mut Builder, [x, z]: [i8; 2], bottom: i8, top: i8, is_lit: bool) {
    let wax = [x, bottom, z, x + 2, top, z + 2];
    model.patch(&Direction::HORIZONTAL, wax, [0, 8, 2, 14]);
    model.patch(&[Up], wax, [0, 6, 2, 8]);
    if is_lit {
        model.paint([x, top, z, x + 2, top + 2, z + 2], Paint::Named("flame"));
    }
}

/// Also sea pickles, which stand as candles do.
pub fn candles(model: &mut Builder, state: Properties) {
    let count = state.number("candles").max(state.number("pickles")).max(1);
    for (place, top) in [([7, 7], 7), ([10, 8], 5), ([5, 10], 4), ([4, 5], 6)].into_iter().take(count.into()) {
        candle(model, place, 0, top, state.is("lit"));
    }
    let clusters = if state.get("pickles").is_some() {
        [post(4, 0, 6), post(10, 0, 6), post(12, 0, 6), post(12, 0, 7)]
    } else {
        [post(2, 0, 6), [5, 0, 6, 11, 6, 9], [5, 0, 6, 10, 6, 11], [5, 0, 5, 11, 6, 10]]
    };
    model.collide(clusters[usize::from(count.min(4)) - 1]);
    model.outline(post(if count > 1 { 8 } else { 4 }, 0, 6));
}

/// One that can be lit has a candle, which takes the block's texture.
pub fn cake(model: &mut Builder, state: Properties) {
    let bites = state.number("bites").min(6) as i8;
    let bounds = [1 + 2 * bites, 0, 1, 15, 8, 15];
    model.stretch(bounds, bounds, |side| match side {
        Up => Paint::Named("cake_top"),
        West if bites > 0 => Paint::Named("cake_inner"),
        _ => Paint::Named("cake_side"),
    });
    model.collide(bounds);
    if state.get("lit").is_some() {
        candle(model, [7, 7], 8, 14, state.is("lit"));
        model.collide(post(2, 8, 14));
    }
}

/// Four walls and a floor. What it holds has the `top` texture.
fn tub(model: &mut Builder, bottom: i8, fill: Option<i8>) {
    let (wall, outside) = ([0, bottom, 14, 14, 16, 16], Paint::Face(South));
    for side in Direction::HORIZONTAL {
        model.turned(facing(side), |model| {
            model.face(South, layer(bottom, 16), layer(bottom, 16), outside);
            model.face(North, wall, wall, Paint::Face(Down));
            model.face(Up, wall, wall, outside);
            model.collide(wall);
        });
    }
    model.faces(&[Down], layer(bottom, 16));
    let floor = post(12, 0, fill.unwrap_or(bottom + 2));
    model.face(Up, floor, floor, Paint::Face(if fill.is_some() { Up } else { Down }));
    model.outline(FULL);
}

/// One without a `level` is brim-full of its `top` texture, if that is not see-through.
pub fn cauldron(model: &mut Builder, state: Properties) {
    let level = if state.get("level").is_some() { state.number("level").min(3) as i8 } else { 3 };
    tub(model, 3, None);
    model.faces(&[Up], post(12, 0, 6 + 3 * level));
    for side in Direction::HORIZONTAL {
        model.turned(facing(side), |model| {
            model.paint([0, 0, 0, 4, 3, 4], Paint::Face(Down));
            model.collide([0, 0, 0, 4, 3, 2]);
            model.collide([0, 0, 2, 2, 3, 4]);
        });
    }
    model.collide(layer(3, 4));
}

pub fn composter(model: &mut Builder, state: Properties) {
    let level = state.number("level").min(7) as i8;
    tub(model, 0, (level > 0).then_some(1 + 2 * level));
    model.collide(layer(0, 2));
}

pub fn anvil(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front().clockwise()));
    model.solid(post(12, 0, 4));
    model.collide([3, 4, 4, 13, 5, 12]);
    model.solid([4, 4, 6, 12, 10, 10]);
    model.solid([0, 10, 3, 16, 16, 13]);
}

/// An enchanting table, a stonecutter (which has a `facing` alone) or an end portal's frame (which has an `eye`).
pub fn table(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    match (state.get("eye"), state.facing()) {
        (Some(eye), _) => {
            model.solid(layer(0, 13));
            if eye == "true" {
                model.paint(post(8, 13, 16), Paint::Named("dark_prismarine"));
                model.collide(post(8, 13, 16));
            }
        }
        (None, Some(_)) => {
            model.solid(layer(0, 9));
            model.paint([3, 9, 7, 13, 13, 9], Paint::Named("iron_block"));
            model.paint([5, 13, 7, 11, 15, 9], Paint::Named("iron_block"));
        }
        (None, None) => {
            model.solid(layer(0, 12));
            model.turned(lean(20.0, 14.0, 8.0), |model| {
                model.paint([4, 14, 5, 12, 15, 11], Paint::Named("bone_block_side"));
            });
        }
    }
}

pub fn lectern(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    model.solid(layer(0, 2));
    model.draw(post(8, 2, 13));
    model.collide(post(8, 2, 14));
    model.outline(FULL);
    model.turn(lean(22.5, 12.0, 8.0));
    model.draw([0, 11, 2, 16, 14, 14]);
    if state.is("has_book") {
        model.paint([3, 14, 4, 13, 15, 12], Paint::Named("bone_block_side"));
    }
}

pub fn grindstone(model: &mut Builder, state: Properties) {
    model.turn(match state.get("face") {
        Some("wall") => pointing(state.front()),
        Some("ceiling") => facing(state.front()) * pointing(Down),
        _ => facing(state.front()),
    });
    model.solid([4, 4, 2, 12, 16, 14]);
    for x in [2, 12] {
        model.paint([x, 0, 6, x + 2, 12, 10], Paint::Named("dark_oak_planks"));
        model.collide([x, 0, 6, x + 2, 7, 10]);
        model.collide([x, 7, 5, x + 2, 13, 11]);
    }
}

pub fn bell(model: &mut Builder, state: Properties) {
    let beam = Paint::Named("dark_oak_planks");
    model.turn(facing(state.front()));
    model.solid(post(6, 6, 13));
    model.solid(post(8, 4, 6));
    let bar = match state.get("attachment") {
        Some("ceiling") => Some(post(2, 13, 16)),
        Some("single_wall") => Some([7, 13, 3, 9, 15, 16]),
        Some("double_wall") => Some([7, 13, 0, 9, 15, 16]),
        _ => None,
    };
    model.collide(bar.unwrap_or([0, 0, 4, 16, 16, 12]));
    model.paint(bar.unwrap_or([2, 13, 7, 14, 15, 9]), beam);
    if bar.is_none() {
        for x in [0, 14] {
            model.paint([x, 0, 6, x + 2, 16, 10], Paint::Named("stone"));
        }
    }
}

pub fn brewing_stand(model: &mut Builder, state: Properties) {
    model.paint(post(12, 0, 2), Paint::Named("cobblestone"));
    model.collide(post(14, 0, 2));
    model.solid(post(2, 2, 14));
    for (index, degrees) in [0.0, 120.0, 240.0].into_iter().enumerate() {
        model.turned(spin(degrees), |model| {
            model.paint([7, 10, 9, 9, 11, 14], IRON);
            if state.is(&format!("has_bottle_{index}")) {
                model.paint([6, 3, 11, 10, 8, 15], Paint::Named("amethyst_block"));
            }
        });
    }
}

/// The block's texture is the flames'.
pub fn campfire(model: &mut Builder, state: Properties) {
    let log = Paint::Named("oak_log");
    model.turn(facing(state.front()));
    for at in [1, 11] {
        model.paint([at, 0, 0, at + 4, 4, 16], log);
        model.paint([0, 3, at, 16, 7, at + 4], log);
    }
    model.paint([5, 0, 1, 11, 1, 15], Paint::Named(if state.is("lit") { "magma" } else { "coal_block" }));
    if state.is("lit") {
        model.cross(16, 1, 16, Paint::Face(East));
    }
    model.collide(layer(0, 7));
}

pub fn shelf(model: &mut Builder, state: Properties) {
    model.turn(facing(state.front()));
    model.solid([0, 0, 0, 16, 16, 3]);
    model.solid([0, 0, 3, 16, 4, 5]);
    model.solid([0, 12, 3, 16, 16, 5]);
    model.outline([0, 0, 0, 16, 16, 5]);
}

/// A clutch of small ones if it counts its `eggs`, and else one that fills the cell.
pub fn eggs(model: &mut Builder, state: Properties) {
    if state.get("eggs").is_none() {
        for (width, bottom, top) in [(10, 0, 2), (14, 2, 8), (12, 8, 12), (8, 12, 15), (4, 15, 16)] {
            model.draw(post(width, bottom, top));
        }
        return model.collide(if state.get("hatch").is_some() { [1, 0, 2, 15, 16, 14] } else { post(14, 0, 16) });
    }
    let clutch = [[5, 0, 4, 10, 7, 9], [1, 0, 8, 5, 5, 12], [11, 0, 7, 15, 5, 11], [6, 0, 10, 10, 4, 14]];
    clutch.into_iter().take(state.number("eggs").max(1).into()).for_each(|egg| model.draw(egg));
    model.collide(if state.number("eggs") > 1 { post(14, 0, 7) } else { [3, 0, 3, 12, 7, 12] });
}

pub fn urn(model: &mut Builder, _: Properties) {
    model.draw(post(14, 0, 13));
    model.draw(post(6, 13, 15));
    model.draw(post(8, 15, 16));
    model.collide(post(14, 0, 16));
}
