use glam::{DVec3, Vec3};
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::*;
use crate::geom::Aabb;
use crate::geom::Direction::{Down, East, North, South, Up, West};

/// `state` is `key=value key=value`.
fn build(model: Model, state: &str) -> Geometry {
    let pairs = state.split(' ').filter_map(|pair| pair.split_once('=')).map(|(key, value)| (key.into(), value.into()));
    model.build(Properties(&pairs.collect_vec()))
}

/// In sixteenths.
fn colliders(model: Model, state: &str) -> Vec<[i32; 6]> {
    let ends = |solid: &Aabb| [solid.min, solid.max].map(|end| (end * 16.0).as_ivec3().to_array());
    build(model, state).colliders.iter().map(|solid| ends(solid).as_flattened().try_into().unwrap()).collect()
}

fn side_with(geometry: &Geometry, texture: Direction) -> Direction {
    geometry.surfaces.iter().find(|surface| surface.paint == Paint::Face(texture)).unwrap().side()
}

#[test]
fn the_formats_models_have_their_flags_and_colliders() {
    // Transparent, Cube, Glass, transLucent; then whether bodies run into it.
    let table = [
        ("cube", ".C..", true),
        ("leaves", "TC..", true),
        ("glass", "TCG.", true),
        ("tinted_glass", "TCGL", true),
        ("liquid", "TCGL", false),
        ("plant crop fire torch flat sign sign_post lever button pressure_plate", "T...", false),
        ("slab stairs snow soil cactus door ladder", "T...", true),
    ];
    let mut shapes = Vec::new();
    for (names, letters, collides) in table {
        for name in names.split(' ') {
            let geometry = build(name.parse().unwrap(), "");
            let Flags { transparent, cube, glass, translucent } = geometry.flags;
            let set = letters.chars().map(|letter| letter != '.').collect_vec();
            assert_eq!([transparent, cube, glass, translucent][..], set, "{name}");
            assert_eq!(!geometry.colliders.is_empty(), collides, "{name}");
            shapes.push(format!("{:?}{:?}", geometry.flags, geometry.surfaces));
        }
    }
    assert_eq!(shapes.iter().unique().count(), 22);
}

#[test]
fn a_cube_has_the_six_faces_and_shades_in_order_however_it_is_turned() {
    let plain = build(Model::Cube, "");
    assert_eq!(plain.surfaces.iter().map(Surface::shade).collect_vec(), [0.6, 0.6, 1.0, 0.4, 0.8, 0.8]);
    assert_eq!(plain.surfaces.iter().map(Surface::cull).collect_vec(), Direction::ALL.map(Some));
    assert_eq!(plain.surfaces.iter().map(|surface| surface.paint).collect_vec(), Direction::ALL.map(Paint::Face));
    for state in ["axis=x", "axis=z", "facing=up", "facing=west"] {
        let corners = |geometry: &Geometry| geometry.surfaces.iter().map(|surface| surface.corners).collect_vec();
        assert_eq!(corners(&build(Model::Cube, state)), corners(&plain), "{state}");
    }
}

#[test]
fn fronts_and_ends_go_where_the_state_says() {
    for side in Direction::ALL {
        assert_eq!(side_with(&build(Model::Cube, &format!("facing={side}")), South), side);
        assert_eq!(side_with(&build(Model::Piston, &format!("facing={side}")), Up), side);
    }
    assert_eq!(side_with(&build(Model::Cube, "axis=x"), Up).axis(), East.axis());
}

#[test]
fn stairs_rise_the_way_they_face() {
    let steps = |state| colliders(Model::Stairs, state);
    assert_eq!(steps("facing=east half=bottom"), [[0, 0, 0, 16, 8, 16], [8, 8, 0, 16, 16, 16]]);
    assert_eq!(steps("facing=north half=top"), [[0, 8, 0, 16, 16, 16], [0, 0, 0, 16, 8, 8]]);
    assert_eq!(steps("facing=north shape=outer_left")[1], [0, 8, 0, 8, 16, 8]);
    assert_eq!(steps("facing=north shape=inner_right")[2], [8, 8, 8, 16, 16, 16]);
    assert_eq!(build(Model::Stairs, "facing=east").sturdy(), Faces::from_iter([East, Down]));
}

#[test]
fn a_door_swings_on_its_hinge() {
    assert_eq!(colliders(Model::Door, "facing=east open=false"), [[0, 0, 0, 3, 16, 16]]);
    assert_eq!(colliders(Model::Door, "facing=east open=true hinge=left"), [[0, 0, 0, 16, 16, 3]]);
    assert_eq!(colliders(Model::Door, "facing=east open=true hinge=right"), [[0, 0, 13, 16, 16, 16]]);
}

#[test]
fn things_on_walls_have_their_backs_to_them() {
    for model in [Model::Ladder, Model::Torch, Model::Sign, Model::Lever, Model::Button, Model::Trapdoor, Model::Hook] {
        for side in Direction::HORIZONTAL {
            let outline = build(model, &format!("facing={side} face=wall open=true")).outline[0];
            assert!((outline.center() - DVec3::splat(0.5)).dot(side.offset().as_dvec3()) < -0.2, "{model} {side}");
        }
    }
}

#[test]
fn a_fence_is_too_tall_to_jump_and_holds_a_torch_but_not_dust() {
    assert_eq!(colliders(Model::Fence, "west=true east=false"), [[6, 0, 6, 10, 24, 10], [0, 0, 6, 6, 24, 10]]);
    let fence = build(Model::Fence, "");
    assert!(fence.sturdy_centre().contains(Up) && !fence.sturdy().contains(Up));
    assert!(!build(Model::Hopper, "facing=west").sturdy_centre().contains(Up), "a hopper has only a rim");
    assert_eq!(build(Model::Slab, "type=top").sturdy(), Faces::from_iter([Up]));
    assert_eq!(build(Model::Slab, "type=double").flags, Flags::CUBE);
}

#[test]
fn a_rail_climbs_to_the_side_that_it_names() {
    for side in [North, East, South, West] {
        let rail = build(Model::Flat, &format!("shape=ascending_{side}"));
        let top = rail.surfaces[0].corners.into_iter().filter(|corner| corner.y > 0.9).sum::<Vec3>() / 2.0;
        assert_eq!(Direction::nearest((top - 0.5).with_y(0.0).as_dvec3()), side);
    }
}

#[test]
fn redstone_parts_show_each_state() {
    let cases: [(Model, &[&str]); 5] = [
        (Model::Repeater, &["delay=1", "delay=2", "delay=4", "delay=1 powered=true", "delay=1 locked=true"]),
        (Model::Comparator, &["mode=compare", "mode=subtract", "mode=compare powered=true"]),
        (Model::Flat, &["power=0", "power=1", "power=15", "power=0 east=side", "power=0 east=up"]),
        (Model::Lever, &["powered=false", "powered=true"]),
        (Model::Hopper, &["facing=down", "facing=east", "facing=west"]),
    ];
    for (model, states) in cases {
        assert!(states.iter().map(|state| format!("{:?}", build(model, state).surfaces)).all_unique(), "{model}");
    }
}

#[test]
fn every_model_draws_parallelograms_whatever_its_state_holds() {
    let odd =
        "facing=up level=255 layers=99 bites=99 age=200 delay=77 candles=50 rotation=250 eggs=0 shape=ascending_up";
    for (model, state) in Model::iter().cartesian_product(["", "facing=west north=true", odd]) {
        for Surface { corners: [a, b, c, d], uv, .. } in build(model, state).surfaces {
            assert!((a + c).abs_diff_eq(b + d, 1e-3), "{model} {state}");
            assert!(uv.iter().all(|at| at.min_element() >= 0.0 && at.max_element() <= 1.0), "{model} {state}");
        }
    }
}
