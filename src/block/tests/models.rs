//! Looks from the game's model format, in resource packs and mods.

use std::io::{Cursor, Write};
use std::path::Path;

use glam::Vec3;
use itertools::Itertools;
use proptest::prelude::*;
use tempfile::TempDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::packs::png;
use super::{load, state, write};
use crate::block::pack::{jars_in, sources_of};
use crate::block::{BlockState, Coverage, LookSource, Registry, RenderType, Tint};
use crate::geom::{Aabb, Direction};
use crate::model::Model;
use crate::picture::Rgb;

const RED: Rgb = Rgb::new(200, 0, 0);
const BLUE: Rgb = Rgb::new(0, 0, 200);
const MCMETA: (&str, &[u8]) = ("pack.mcmeta", br#"{"pack": {"pack_format": 34}}"#);
const STOOL: &[u8] = br##"{"textures": {"t": "m:block/red"}, "elements": [{"from": [2, 0, 0], "to": [14, 8, 6],
    "faces": {"up": {"texture": "#t"}, "north": {"texture": "#t"}}}]}"##;

fn flat(color: Rgb) -> Vec<u8> {
    png(2, 2, |_, _| [color.r, color.g, color.b, 255])
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A path and its bytes.
type File<'a> = (&'a str, &'a [u8]);

/// The folder must outlive the registry, which reads from it as it goes.
fn open(packs: &[(&str, &[File])]) -> (TempDir, Registry) {
    let folder = TempDir::new().unwrap();
    for (name, files) in packs {
        if name.contains('.') {
            write(folder.path(), &[(name, &zipped(files))]);
        } else {
            write(&folder.path().join(name), files);
        }
    }
    let registry = Registry::load(&packs.iter().map(|(name, _)| folder.path().join(name)).collect_vec()).unwrap();
    (folder, registry)
}

/// A mod whose block `m:thing` has this model.
fn mod_with(model: &[u8], more: &[(&str, &[u8])]) -> (TempDir, Registry) {
    let own: [(&str, &[u8]); 3] = [
        ("assets/m/blockstates/thing.json", br#"{"variants": {"": {"model": "m:block/thing"}}}"#),
        ("assets/m/models/block/thing.json", model),
        ("assets/m/textures/block/red.png", &flat(RED)),
    ];
    open(&[("m.jar", &[&own, more].concat())])
}

fn stored<'a>(registry: &'a Registry, name: &str, values: &[(&str, &str)]) -> &'a BlockState {
    &registry[registry.intern(name, values)]
}

fn late_warnings(registry: &Registry) -> Vec<String> {
    registry.take_late_warnings().iter().map(|warning| warning.message().to_owned()).collect()
}

fn top(state: &BlockState) -> f32 {
    state.look.quads().iter().flat_map(|quad| quad.corners).map(|corner| corner.y).fold(0.0, f32::max)
}

#[test]
fn a_mods_block_has_its_models_look_boxes_and_properties() {
    let states = br#"{"variants": {"facing=north": {"model": "m:block/stool"}, "facing=east": {"model": "m:block/stool", "y": 90}}}"#;
    let (_folder, registry) =
        mod_with(STOOL, &[("assets/m/blockstates/stool.json", states), ("assets/m/models/block/stool.json", STOOL)]);
    let stool = state(&registry, "m:stool[facing=east]");
    assert_eq!((stool.colors.natural, stool.block.coverage(), stool.conducts), (RED, Coverage::Unknown, false));
    assert_eq!(stool.shape.colliders, [Aabb::new([0.625, 0.0, 0.125].into(), [1.0, 0.5, 0.875].into())]);
    assert_eq!(state(&registry, "m:stool").to_string(), "m:stool[facing=north]");
    assert!(registry.parse("m:stool[facing=eats]").unwrap_err().to_string().contains("did you mean `east`"));
    assert!(registry.parse("m:stol").unwrap_err().to_string().contains("did you mean `m:stool`"));
    assert_eq!(stored(&registry, "m:stool", &[]).to_string(), "m:stool", "a file's state is kept as it is");
}

#[test]
fn a_mod_builds_on_the_games_parents_and_textures_with_no_client_jar() {
    let furnace = br#"{"parent": "minecraft:block/orientable", "textures": {"front": "m:block/red", "side": "block/stone", "top": "block/stone_odd"}}"#;
    let (_folder, registry) = mod_with(furnace, &[]);
    let (thing, stone) = (state(&registry, "m:thing"), state(&registry, "stone").colors.natural);
    let colors = thing.look.quads().iter().map(|quad| registry.texture(quad.texture).average).collect_vec();
    assert_eq!(colors, [stone, stone, stone, stone, stone, RED]);
    assert!(thing.look.is_opaque_cube() && thing.conducts);

    let (_folder, registry) =
        mod_with(br#"{"parent": "block/cross", "textures": {"cross": "m:block/red"}, "render_type": "cutout"}"#, &[]);
    let plant = state(&registry, "m:thing");
    assert_eq!(
        plant.look.quads().iter().map(|quad| (quad.two_sided, quad.render_type)).collect_vec(),
        [(true, Some(RenderType::Cutout)); 2]
    );
    assert!(plant.shape.colliders.is_empty() && plant.opacity == 0);

    let (_folder, registry) = mod_with(br#"{"parent": "block/birch_slab"}"#, &[]);
    let slab = state(&registry, "m:thing");
    assert_eq!((top(slab), slab.colors.natural), (0.5, state(&registry, "birch_planks").colors.natural));
}

#[test]
fn the_games_conventions_give_each_family_the_extent_of_our_own_model() {
    let models = [
        ("oak_stairs", "stairs"),
        ("oak_stairs_inner", "inner_stairs"),
        ("oak_stairs_outer", "outer_stairs"),
        ("oak_slab_top", "slab_top"),
        ("oak_trapdoor_open", "template_trapdoor_open"),
        ("oak_button", "button"),
    ];
    let textures = r#"{"side": "block/dirt", "top": "block/dirt", "bottom": "block/dirt", "texture": "block/dirt"}"#;
    let files = models.map(|(name, parent)| {
        let model = format!(r#"{{"parent": "block/{parent}", "textures": {textures}}}"#);
        (format!("assets/minecraft/models/block/{name}.json"), model)
    });
    let files = files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).chain([MCMETA]).collect_vec();
    let (_folder, registry) = open(&[("pack", &files)]);
    let sides = Direction::HORIZONTAL.map(Direction::name);
    let shapes = ["straight", "inner_left", "inner_right", "outer_left", "outer_right"];
    let stairs = itertools::iproduct!(sides, ["top", "bottom"], shapes)
        .map(|(f, h, s)| format!("oak_stairs[facing={f},half={h},shape={s}]"));
    let buttons = itertools::iproduct!(sides, ["floor", "wall", "ceiling"])
        .map(|(f, face)| format!("oak_button[facing={f},face={face}]"));
    let trapdoors = sides.map(|side| format!("oak_trapdoor[facing={side},open=true]"));
    for text in stairs.chain(buttons).chain(trapdoors).chain(["oak_slab[type=top]".to_owned()]) {
        let drawn = state(&registry, &text);
        assert!(matches!(drawn.look.source, LookSource::File(_)), "{text}");
        for quad in drawn.look.quads() {
            let just_inside = (quad.corners.iter().sum::<Vec3>() / 4.0 - quad.area().normalize() * 0.02).as_dvec3();
            let holds = |solid: &Aabb| solid.grown(0.01).overlaps(Aabb::new(just_inside, just_inside + 1e-6));
            assert!(drawn.shape.outline.iter().any(holds), "{text} has a face at {just_inside}");
        }
    }
}

#[test]
fn a_resource_pack_changes_looks_and_never_behaviour() {
    let whole = br#"{"parent": "block/cube_all", "textures": {"all": "block/dirt"}}"#;
    let jar: [(&str, &[u8]); 3] = [
        ("assets/m/blockstates/thing.json", br#"{"variants": {"": {"model": "m:block/thing"}}}"#),
        ("assets/m/models/block/thing.json", whole),
        ("assets/m/textures/block/red.png", &flat(RED)),
    ];
    let pack: [(&str, &[u8]); 3] =
        [MCMETA, ("assets/minecraft/models/block/stone.json", STOOL), ("assets/m/models/block/thing.json", STOOL)];
    let (_folder, registry) = open(&[("m.jar", &jar), ("pack.zip", &pack)]);
    for block in ["stone", "m:thing"].map(|name| state(&registry, name)) {
        assert_eq!((top(block), block.look.is_opaque_cube()), (0.5, false));
        assert!(block.shape.is_full() && block.shape.is_opaque_cube() && block.conducts && block.opacity == 15);
    }
}

#[test]
fn the_overlays_for_the_packs_newest_game_lie_on_top() {
    let description = br#"{"pack": {"pack_format": 15, "supported_formats": [15, 46]}, "overlays": {"entries": [
        {"directory": "new", "formats": {"min_inclusive": 34, "max_inclusive": 46}}, {"directory": "old", "formats": [15, 17]},
        {"directory": "future", "min_format": [500, 0], "max_format": 600}]}}"#;
    let path = |folder: &str| format!("{folder}assets/minecraft/textures/block/stone.png");
    let (paths, red, blue) = (["", "new/", "old/", "future/"].map(path), flat(RED), flat(BLUE));
    let files: [(&str, &[u8]); 5] =
        [("pack.mcmeta", description), (&paths[0], &red), (&paths[1], &blue), (&paths[2], &red), (&paths[3], &red)];
    for name in ["pack", "pack.zip"] {
        assert_eq!(state(&open(&[(name, &files)]).1, "stone").colors.natural, BLUE, "{name}");
    }
}

#[test]
fn weights_become_shares_of_cells() {
    let states = br#"{"variants": {"": [{"model": "block/stone"}, {"model": "block/dirt", "weight": 3}]}}"#;
    let (_folder, registry) = open(&[("pack", &[MCMETA, ("assets/minecraft/blockstates/stone.json", states)])]);
    let look = &state(&registry, "stone").look;
    assert_eq!(look.variants.iter().map(|variant| variant.up_to).collect_vec(), [0.25, 1.0]);
    assert!(look.is_opaque_cube() && look.variants[0].quads != look.variants[1].quads);
}

#[test]
fn the_game_tints_by_the_model_and_a_mod_only_what_is_grey() {
    let (beige, grey) = (flat(Rgb::new(210, 190, 150)), flat(Rgb::new(150, 150, 150)));
    let textures = ["grass_block_top", "dirt"].map(|name| format!("assets/minecraft/textures/block/{name}.png"));
    let registry = load(&[(&textures[0], &beige), (&textures[1], &grey)]).unwrap();
    let tints = state(&registry, "grass_block").look.quads().iter().map(|quad| quad.tint).collect_vec();
    assert_eq!([tints[Direction::Up as usize], tints[Direction::Down as usize]], [Tint::Grass, Tint::None]);
    for (texture, tint) in [("red", Tint::None), ("grey", Tint::Foliage)] {
        let model = format!(r#"{{"parent": "block/leaves", "textures": {{"all": "m:block/{texture}"}}}}"#);
        let (_folder, registry) = mod_with(model.as_bytes(), &[("assets/m/textures/block/grey.png", &grey)]);
        let leaves = state(&registry, "m:thing");
        assert_eq!((leaves.tint, &*leaves.material.name), (tint, "leaves"));
    }
}

#[test]
fn a_mods_grass_is_green_whatever_its_name() {
    let (_folder, registry) = mod_with(br#"{"parent": "block/grass_block", "loader": "minecraft:elements"} }"#, &[]);
    assert!(state(&registry, "m:thing").look.quads().iter().any(|quad| quad.tint == Tint::Grass));
    assert_eq!(late_warnings(&registry), [""; 0]);
}

#[test]
fn a_mods_tall_texture_is_an_animation_only_if_it_says_so() {
    let tall = png(1, 2, |_, y| if y == 0 { [200, 0, 0, 255] } else { [0, 0, 200, 255] });
    let files: [File; 2] = [("assets/m/textures/block/t.png", &tall), ("assets/m/textures/block/t.png.mcmeta", b"{}")];
    let is_red = |files| {
        let (_folder, registry) = mod_with(br#"{"parent": "block/cube_all", "textures": {"all": "m:block/t"}}"#, files);
        state(&registry, "m:thing").colors.natural == RED
    };
    assert_eq!([is_red(&files[..1]), is_red(&files[..])], [false, true]);
}

#[test]
fn a_mods_tags_give_the_material() {
    let whole = br#"{"parent": "block/cube_all", "textures": {"all": "m:block/red"}}"#;
    let nested: [(&str, &[u8]); 2] = [
        ("data/minecraft/tags/blocks/logs.json", br##"{"values": ["#m:own", "#minecraft:logs"]}"##),
        ("data/m/tags/blocks/own.json", br#"{"values": [{"id": "m:thing", "required": false}]}"#),
    ];
    let dug: [(&str, &[u8]); 1] = [("data/minecraft/tags/block/mineable/shovel.json", br#"{"values": ["m:thing"]}"#)];
    for (tags, material) in [(&nested[..], "wood"), (&dug, "dirt"), (&[], "stone")] {
        assert_eq!(&*state(&mod_with(whole, tags).1, "m:thing").material.name, material);
    }
}

#[test]
fn a_jar_within_a_jar_and_a_texture_alone_are_enough() {
    let inner = zipped(&[("assets/m/textures/block/casing.png", &flat(RED))]);
    let middle = zipped(&[("META-INF/jarjar/inner.jar", &inner)]);
    let (_folder, registry) = open(&[("outer.jar", &[("META-INF/jars/middle.jar", &middle)])]);
    let casing = stored(&registry, "m:casing", &[]);
    assert_eq!((casing.colors.natural, registry.warnings()), (RED, &[][..]));
    assert!(casing.colors.game.rgb.r > 2 * casing.colors.game.rgb.g, "the game's palette takes the nearest colour");
}

#[test]
fn jars_too_deep_and_packs_with_nothing_are_named() {
    let deep = (0..6).fold(zipped(&[MCMETA]), |inner, _| zipped(&[("a.jar", &inner)]));
    let (_folder, registry) = open(&[("deep.jar", &[("a.jar", &deep)])]);
    let said = registry.warnings().iter().map(crate::text::Diagnostic::message).collect_vec();
    assert!(said.len() == 2 && said[0].contains("4 deep") && said[1].contains("deep.jar supplies nothing"), "{said:?}");
}

#[test]
fn a_file_that_cannot_be_used_costs_one_look_and_one_warning() {
    let many = format!(r#"{{"elements": [{}]}}"#, vec![r#"{"from": [0, 0, 0], "to": [1, 1, 1]}"#; 1025].join(","));
    let (nested, huge) = ("[".repeat(100_000), " ".repeat(5 << 20));
    let nested = format!(r#"{{"loader": {nested}"#);
    let textured = |name: &str| format!(r#"{{"parent": "block/cube_all", "textures": {{"all": "m:block/{name}"}}}}"#);
    for (model, file, problem) in [
        ("{\n  \"parent\": ", "thing.json", "line 2"),
        (r#"{"parent": "m:block/thing"}"#, "thing.json", "loop"),
        (r#"{"parent": "m:block/gone"}"#, "thing.json", "no pack has its parent `m:block/gone`"),
        (r#"{"loader": "neoforge:obj"}"#, "thing.json", "neoforge:obj"),
        (
            r##"{"parent": "block/cube_all", "textures": {"all": "#u", "u": "#all"}}"##,
            "thing.json",
            "none of its faces",
        ),
        (&many, "thing.json", "more than 1024 elements"),
        (&nested, "thing.json", "recursion limit"),
        (&huge, "thing.json", "over 4 MiB"),
        (&textured("gone"), "thing.json", "no pack has the texture `m:block/gone`"),
        (&textured("bad"), "bad.png", "not a valid PNG"),
    ] {
        let more: [(&str, &[u8]); 2] =
            [("assets/m/textures/block/bad.png", b"x"), ("assets/m/models/block/stool.json", STOOL)];
        let (_folder, registry) = mod_with(model.as_bytes(), &more);
        for age in ["1", "2"] {
            assert_eq!(stored(&registry, "m:thing", &[("age", age)]).look.source, LookSource::Guess, "{problem}");
        }
        assert_eq!(stored(&registry, "m:stool", &[]).colors.natural, RED);
        let said = late_warnings(&registry);
        assert!(said.len() == 1 && said[0].contains(file) && said[0].contains(problem), "{problem}: {said:?}");
    }
}

#[test]
fn a_definition_names_a_model_and_may_give_it_another_collider() {
    let blocks =
        b"m:stool: new, model m:block/stool, state.facing north|south\nm:ghost: sameas m:stool, new, collider empty";
    let files: [(&str, &[u8]); 3] = [
        ("blocks.mccpp", blocks),
        ("assets/m/models/block/stool.json", STOOL),
        ("assets/m/textures/block/red.png", &flat(RED)),
    ];
    let (folder, registry) = open(&[("pack", &files)]);
    let (stool, ghost) = (state(&registry, "m:stool[facing=south]"), state(&registry, "m:ghost"));
    assert_eq!(stool.shape.colliders, [Aabb::new([0.125, 0.0, 0.625].into(), [0.875, 0.5, 1.0].into())]);
    assert_eq!((stool.shape.model, ghost.shape.colliders.len(), top(ghost)), (Model::Custom, 0, 0.5));
    write(folder.path(), &[("pack/assets/m/models/block/stool.json", br#"{"parent": "block/stone"}"#)]);
    assert!(registry.reloaded().unwrap()[stool.id].conducts);
    let misspelt = load(&[("blocks.mccpp", b"85: model m:block/stol")]).unwrap();
    assert!(misspelt.warnings()[0].summary().contains("blocks.mccpp:1: no pack has the model `m:block/stol`"));
}

#[test]
fn the_listing_of_a_mods_folder_is_kept_until_a_jar_changes() {
    let folder = TempDir::new().unwrap();
    let jar = |block: &str| {
        zipped(&[
            (&format!("assets/m/blockstates/{block}.json"), b"{}"),
            ("assets/minecraft/blockstates/stone.json", b"{}"),
        ])
    };
    let listed = |root: &Path| {
        let mut warnings = Vec::new();
        let sources = sources_of(&jars_in(&root.join("mods")), Some(&root.join("cache/mods.json")), &mut warnings);
        (sources.iter().flat_map(|source| &source.listing.blocks).join(" "), warnings.len())
    };
    write(
        folder.path(),
        &[
            ("mods/a.jar", &jar("one")),
            ("mods/1.12.2/b.JAR", &jar("two")),
            ("mods/cut.jar", b"PK"),
            ("mods/off/c.jar", &jar("no")),
        ],
    );
    for _ in 0..2 {
        assert_eq!(listed(folder.path()), ("m:two m:one".to_owned(), 1));
    }
    std::fs::remove_file(folder.path().join("mods/a.jar")).unwrap();
    write(folder.path(), &[("mods/a.jar", &jar("newer"))]);
    assert_eq!(listed(folder.path()).0, "m:two m:newer");
}

#[test]
fn with_no_jar_the_name_and_properties_give_a_guess() {
    let registry = Registry::builtin();
    for (name, values, model, material) in [
        ("m:maple_leaves", &[][..], Model::Leaves, "leaves"),
        ("M:logs2", &[("meta", "1")], Model::Cube, "wood"),
        ("m:tin_ore", &[], Model::Cube, "stone"),
        ("m:limestone_brick_stairs", &[("facing", "east")], Model::Stairs, "stone"),
        ("m:maple_fence", &[("north", "true")], Model::Fence, "wood"),
        ("m:maple_fence_gate", &[], Model::FenceGate, "wood"),
        ("m:stufe", &[("facing", "east"), ("half", "top"), ("shape", "straight")], Model::Stairs, "wood"),
        ("m:paper_wall", &[("axis", "x")], Model::Cube, "stone"),
        ("m:torch_holder", &[], Model::Cube, "stone"),
        ("m:dry_grass_block", &[], Model::Cube, "grass"),
        ("m:marsh_grass", &[], Model::Plant, "replaceable_plant"),
    ] {
        let guess = stored(&registry, name, values);
        assert_eq!((guess.shape.model, &*guess.material.name), (model, material), "{name}");
        assert_eq!((&guess.look.source, guess.block.coverage()), (&LookSource::Guess, Coverage::Unknown));
    }
    let color = |name| stored(&registry, name, &[]).colors.natural;
    let (red, mossy) = (color("m:red_widget"), color("m:mossy_widget"));
    assert!(red.r > 2 * red.g && mossy.g > mossy.r && mossy.g > mossy.b);
    assert_eq!(color("m:andesite_vertical_slab"), color("andesite"));
    assert_eq!(color("m:maple_stairs"), color("m:maple_planks"));
    let quiet = ["m:widget", "m:gizmo", "m:gadget", "m:1", "m:"].map(color);
    assert!(
        quiet.iter().all_unique()
            && quiet.iter().all(|color| color.to_vec3().max_element() - color.to_vec3().min_element() < 0.2)
    );
}

#[test]
fn every_family_of_guesses_has_its_textures() {
    let registry = Registry::builtin();
    let table: toml::Table = toml::from_str(crate::block::guess::FILE).unwrap();
    for family in table["families"].as_array().unwrap().iter().chain([&table["anything"]]) {
        assert!(registry.block(family["like"].as_str().unwrap()).is_some(), "{family}");
        for recipe in ["texture", "top"].iter().filter_map(|key| family.get(key)?.as_str()) {
            assert!(
                registry.textures.has(&format!("guessed_{}_808080", recipe.replace("<half>", "upper"))),
                "{recipe}"
            );
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn no_change_to_a_model_or_block_state_file_panics(changes in prop::collection::vec((any::<prop::sample::Index>(), 0..14_usize), 1..4)) {
        const WORDS: [&str; 14] = ["1e38", "-1e38", "0", "-90", "4294967295", "null", "[]", "{}", "true", "\"#t\"", "\"m:block/thing\"", "\"\"", "\"!|\"", "0.5"];
        let files = r##"{ "multipart" : [ { "when" : { "OR" : [ { "a" : "b|c" } , { "d" : true } ] } , "apply" : [ { "model" : "m:block/thing" , "x" : 90 , "y" : 270 , "uvlock" : true , "weight" : 2 } , { "model" : "block/stairs" } ] } , { "apply" : { "model" : "m:block/thing" } } ] }
            ~ { "parent" : "block/block" , "render_type" : "cutout" , "textures" : { "t" : "#u" , "u" : "m:block/red" } , "elements" : [ { "from" : [ 0 , 0 , 0 ] , "to" : [ 16 , 16 , 9 ] , "shade" : false , "rotation" : { "origin" : [ 8 , 8 , 8 ] , "axis" : "x" , "angle" : 22.5 , "rescale" : true } , "faces" : { "up" : { "texture" : "#t" , "uv" : [ 0 , 0 , 16 , 16 ] , "rotation" : 90 , "cullface" : "up" , "tintindex" : 0 } } } ] }"##;
        let mut words = files.split_whitespace().collect_vec();
        let values = words.iter().positions(|word| word.len() > 1 || word.parse::<u8>().is_ok()).collect_vec();
        for (place, word) in changes {
            words[*place.get(&values)] = WORDS[word];
        }
        let text = words.join(" ");
        let (states, model) = text.split_once('~').unwrap();
        let files: [(&str, &[u8]); 3] =
            [("assets/m/blockstates/thing.json", states.as_bytes()), ("assets/m/models/block/thing.json", model.as_bytes()), ("assets/m/textures/block/red.png", &flat(RED))];
        let (_folder, registry) = open(&[("m.jar", &files)]);
        let look = &stored(&registry, "m:thing", &[("a", "b")]).look;
        let mut quads = look.variants.iter().flat_map(|variant| &variant.quads);
        prop_assert!(quads.all(|quad| quad.corners.iter().all(|corner| corner.abs().max_element() < 5.0) && quad.shade.is_finite()));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_state_of_a_real_mod_is_drawn() {
    let jar = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/mods/farmersdelight.jar");
    let registry = Registry::load(&[jar]).unwrap();
    let names = registry.mod_blocks().map(str::to_owned).collect_vec();
    assert!(names.len() > 100);
    for name in &names {
        let properties = &state(&registry, name).block.properties;
        let choices = properties.iter().map(|property| property.values.iter().map(|value| (&*property.name, &**value)));
        for values in choices.multi_cartesian_product() {
            let look = &stored(&registry, name, &values).look;
            let is_from_its_model = matches!(look.source, LookSource::File(_));
            assert!(!look.quads().is_empty() && (is_from_its_model || name.ends_with("_sign")), "{name} {values:?}");
        }
    }
    assert_eq!(late_warnings(&registry), [""; 0]);
}
