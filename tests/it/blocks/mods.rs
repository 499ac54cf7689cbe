//! Mods, resource packs, and blocks that nothing defines.

use std::fs;
use std::io::Cursor;

use serde_json::Value;

use crate::support::{Home, shared};

fn colors(home: &Home, picture: &str) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(home.path().join(picture)).unwrap())).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let step = reader.next_frame(&mut samples).unwrap().color_type.samples();
    samples.chunks(step).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
}

/// The colour in the middle of the natural map, and what was said.
fn mapped(home: &Home, arguments: &[&str]) -> ([u8; 3], String) {
    let outcome = home.run(&[&["map", "--palette", "natural", "-o", "map.png"], arguments].concat(), "");
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    (colors(home, "map.png")[8 * 16 + 8], outcome.err)
}

fn is_red([r, g, b]: [u8; 3]) -> bool {
    r > 150 && g < 50 && b < 50
}

#[test]
fn the_manuals_shaped_block_collides_by_its_model() {
    let (home, manual) = (Home::new(), include_str!("../../../docs/packs.md"));
    for file in manual.split("title=\"").filter(|file| file.starts_with("furniture/")) {
        let (name, rest) = file.split_once("\"\n").unwrap();
        home.write(name, rest.split_once("```").unwrap().0);
    }
    let listed = home.run(&["blocks", "furniture:table", "--json", "--pack", "furniture"], "");
    let table = &serde_json::from_str::<Value>(&listed.out).unwrap()[0];
    assert_eq!(table["colliders"].as_array().unwrap().len(), 2);
    assert!(table["look"].as_str().unwrap().ends_with("table.json"));
}

#[test]
#[ignore = "needs ../shared"]
fn packs_and_jars_colour_the_map() {
    let home = Home::new();
    let with = |case: &str, pack: &str| {
        let [world, pack] = ["world", pack].map(|name| shared("faults/packs").join(case).join(name));
        mapped(&home, &[world.to_str().unwrap(), "--pack", pack.to_str().unwrap()])
    };
    let ([r, g, b], _) = with("pack-tint", "pack.zip");
    assert!(g > r && g > 2 * b, "grass is green, not {r} {g} {b}");
    assert!(is_red(with("mod-jar", "mod.jar").0));
    let (stone, said) = with("pack-one-bad-png", "pack.zip");
    assert!(is_red(stone) && said.matches("warning").count() == 1 && said.contains("dirt.png"), "{said}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_servers_mods_are_used_unless_a_flag_says_not_to() {
    let (home, case) = (Home::new(), shared("faults/packs/mod-jar"));
    for (from, to) in [("mod.jar", "mods/mod.jar"), ("world/level.dat", ""), ("world/region/r.0.0.mca", "")] {
        home.write(&format!("server/{}", if to.is_empty() { from } else { to }), fs::read(case.join(from)).unwrap());
    }
    home.write("server/server.properties", "level-name=world");
    for path in ["server", "server/world"] {
        assert!(is_red(mapped(&home, &[path]).0));
        assert!(!is_red(mapped(&home, &[path, "--no-mods"]).0));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_modded_world_with_no_jars_is_guessed_and_says_so() {
    let (home, world) = (Home::new(), shared("samples/worlds/forge-1.12"));
    let world = [world.to_str().unwrap(), "--dimension", "DIM7"];
    mapped(&home, &world);
    let is_magenta = |[r, g, b]: &[u8; 3]| r.min(b).saturating_sub(*g) > 60;
    assert!(!colors(&home, "map.png").iter().any(is_magenta));
    let found = home.run(&[&["find"], &world[..], &["twilightforest:twilight_leaves", "--json"]].concat(), "");
    let pos = &serde_json::from_str::<Value>(found.out.lines().next().unwrap()).unwrap()["pos"];
    let said = home.run(&[&["inspect"], &world[..]].concat(), &format!("{} {} {}", pos[0], pos[1], pos[2])).out;
    assert!(said.contains("unknown") && said.contains("a guess") && said.contains("leaves"), "{said}");
}
