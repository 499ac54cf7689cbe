use std::sync::Arc;

use glam::{Vec2, Vec3};
use itertools::Itertools;

use super::*;
use crate::geom::Direction;
use crate::model::{Properties, side_touched};

fn elements(json: &str) -> Arc<[Element]> {
    parse::<ModelFile>(&format!(r#"{{"elements": [{json}]}}"#)).unwrap().elements.unwrap()
}

fn placed(json: &str) -> Placement {
    parse(&format!(r#"{{"model": "m"{json}}}"#)).unwrap()
}

fn chosen(file: &str, state: &str) -> Vec<String> {
    let values =
        state.split(',').filter_map(|pair| pair.split_once('=')).map(|(k, v)| (k.into(), v.into())).collect_vec();
    let parts = parse::<BlockStateFile>(file).unwrap().parts(Properties(&values));
    parts.iter().map(|part| part.iter().map(|placement| &placement.model.path).join("|")).collect()
}

const NORTH_HALF: &str = r##"{"from": [0, 0, 0], "to": [16, 8, 8], "faces": {"north": {"texture": "#t", "cullface": "north"}, "up": {"texture": "#t"}}}"##;

#[test]
fn a_placement_turns_clockwise_from_above_and_takes_the_cullface_with_it() {
    let elements = elements(NORTH_HALF);
    for (turn, side) in [("", Direction::North), (r#", "y": 90"#, Direction::East), (r#", "x": 90"#, Direction::Down)] {
        let face = &bake(&elements, &placed(turn))[0];
        assert_eq!((face.cull, side_touched(face.corners)), (Some(side), Some(side)), "{turn}");
    }
}

#[test]
fn uvlock_keeps_a_top_aligned_with_the_world() {
    let elements = elements(NORTH_HALF);
    let is_aligned = |turn| {
        let top = &bake(&elements, &placed(turn))[1];
        top.corners.map(|corner| Vec2::new(corner.x, corner.z)) == top.uv
    };
    assert_eq!(["", r#", "y": 90"#, r#", "y": 90, "uvlock": true"#].map(is_aligned), [true, false, true]);
}

#[test]
fn a_faces_rotation_turns_its_patch_clockwise() {
    let json = r##"{"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"south": {"texture": "#t", "uv": [0, 0, 8, 4], "rotation": 90}}}"##;
    let elements = elements(json);
    let face = &bake(&elements, &placed(""))[0];
    // The patch's bottom left corner comes to the top left.
    assert_eq!((face.corners[0], face.uv[0]), (Vec3::new(0.0, 1.0, 1.0), Vec2::new(0.0, 0.25)));
}

#[test]
fn a_rescaled_element_still_reaches_the_corners() {
    for rotation in [r#""axis": "y", "angle": 45"#, r#""y": 45"#] {
        let elements = elements(&format!(
            r##"{{"from": [0, 0, 8], "to": [16, 16, 8], "rotation": {{"origin": [8, 8, 8], {rotation}, "rescale": true}},
                "faces": {{"south": {{"texture": "#t"}}}}}}"##
        ));
        let corners = bake(&elements, &placed(""))[0].corners;
        assert_eq!([corners[0], corners[2]], [Vec3::new(0.0, 1.0, 1.0), Vec3::new(1.0, 0.0, 0.0)]);
        assert_eq!(solids(&elements, &placed("")), []);
    }
}

#[test]
fn a_state_gets_its_variant_or_the_nearest() {
    let file = r#"{"variants": {"facing=north,lit=false": {"model": "a"}, "facing=east,lit=false": {"model": "b"},
        "facing=east,lit=true": [{"model": "c"}, {"model": "d", "weight": 3}]}}"#;
    assert_eq!(chosen(file, "facing=east,lit=false,waterlogged=true"), ["b"]);
    assert_eq!(chosen(file, "facing=east,lit=true"), ["c|d"]);
    assert_eq!(chosen(file, "facing=up,lit=true"), ["c|d"]);
}

#[test]
fn parts_apply_by_their_conditions() {
    let file = r#"{"multipart": [{"apply": {"model": "post"}}, {"when": {"north": true, "level": "1|2"}, "apply": {"model": "a"}},
        {"when": {"OR": [{"east": "true"}, {"AND": [{"level": 3}, {"north": "!true"}]}]}, "apply": {"model": "b"}}]}"#;
    assert_eq!(chosen(file, "east=false,level=2,north=true"), ["post", "a"]);
    assert_eq!(chosen(file, "east=false,level=3,north=false"), ["post", "b"]);
    assert_eq!(chosen(file, "east=true,level=1,north=true"), ["post", "a", "b"]);
}

#[test]
fn forges_old_format_changes_its_defaults_by_property() {
    let file = r#"{"forge_marker": 1, "defaults": {"model": "cube_all", "textures": {"all": "m:a", "top": "m:t"}},
        "variants": {"inventory": [{}], "kind": {"a": {}, "b": {"textures": {"all": "m:b"}, "y": 90}}}}"#;
    let parts = parse::<BlockStateFile>(file).unwrap().parts(Properties(&[("kind".into(), "b".into())]));
    let Placement { model, y, textures, .. } = &parts[0][0];
    assert_eq!((&*model.path, *y as i32, &*textures["all"], &*textures["top"]), ("cube_all", 90, "m:b", "m:t"));
}

#[test]
fn forges_submodels_add_up() {
    let file = r#"{"forge_marker": 1, "variants": {"up": {"true": {"submodel": "a"}, "false": {}},
        "down": {"true": {"submodel": "b"}}, "east": {"true": {"submodel": {"arm": {"model": "c", "y": 90}}}}}}"#;
    assert_eq!(chosen(file, "down=true,east=true,up=true"), ["a", "b", "c"]);
    assert_eq!(chosen(file, "down=false,east=false,up=false"), ["block/air"]);
}

#[test]
fn a_key_may_stand_twice_and_a_mistake_has_its_place() {
    let twice: ModelFile = parse(r#"{"parent": "a", "parent": "b", "textures": {"t": {"sprite": "m:x"}}}"#).unwrap();
    assert_eq!((twice.parent, &*twice.textures["t"]), (Some(ResourceLocation::new("b")), "m:x"));
    let error = parse::<ModelFile>("{\n\"elements\": [{\"from\": 3}]}").unwrap_err();
    assert_eq!(error.line(), 2);
}

#[test]
fn every_own_parent_builds_on_one_that_exists() {
    for name in parents::PARENTS.keys().flat_map(|names| names.split(' ')) {
        let parent = own_parent(name).unwrap().parent;
        assert!(parent.is_none_or(|parent| own_parent(parent.games_block().unwrap()).is_some()), "{name}");
    }
}
