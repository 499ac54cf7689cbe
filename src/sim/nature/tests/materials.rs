//! Every material goes through every rule, and what happens is checked against its flags.

use std::fmt::Write;
use std::sync::Arc;

use glam::DVec3;
use strum::IntoEnumIterator;

use super::Lab;
use crate::block::Registry;
use crate::geom::BlockPos;
use crate::material::{Material, PushReaction};
use crate::model::Model;
use crate::sim::entities::{Intent, Player};
use crate::sim::hands::Mode;
use crate::sim::nature::spawn_ok;

const KINDS: [&str; 6] = ["solid", "decoration", "gas", "liquid", "portal", "web"];
const FLAGS: [&str; 8] = [
    "solid",
    "blocks_light",
    "blocks_motion",
    "flammable",
    "replaceable",
    "never_buildable",
    "always_destroyable",
    "destroyed_by_hand",
];
const HERE: [i32; 3] = [0, 0, 0];

/// The built-in materials and custom ones: each kind as it comes, and solids and decorations with each flag set both
/// ways. Each has a plain cube named `of_MATERIAL`.
fn registry() -> Arc<Registry> {
    let mut materials = String::new();
    let mut names: Vec<_> = Registry::builtin().materials().iter().map(|material| material.name.to_string()).collect();
    let mut add = |name: String, kind: &str, setting: String| {
        writeln!(materials, "[{name}]\nkind = \"{kind}\"\ncolor = \"stone\"\n{setting}").unwrap();
        names.push(name);
    };
    for kind in KINDS {
        add(format!("my_{kind}"), kind, String::new());
    }
    for (kind, flag, value) in itertools::iproduct!(&KINDS[..2], FLAGS, [true, false]) {
        add(format!("my_{kind}_{flag}_{value}"), kind, format!("{flag} = {value}"));
    }
    let mut blocks = String::new();
    for (number, name) in (100..).zip(&names) {
        writeln!(blocks, "{number}: name \"of {name}\", texture.all stone, material {name}, hardness 1").unwrap();
    }
    let pack = tempfile::tempdir().unwrap();
    std::fs::write(pack.path().join("materials.toml"), materials).unwrap();
    std::fs::write(pack.path().join("blocks.mccpp"), blocks).unwrap();
    Arc::new(Registry::load(&[pack.path().to_owned()]).unwrap())
}

/// A rule's name, an experiment on a lab with the block at the origin, and the outcome that the flags promise.
type Trial = (&'static str, fn(&mut Lab) -> bool, fn(&Material) -> bool);

const TRIALS: &[Trial] = &[
    ("water enters", water_enters, Material::lets_water_through),
    ("lava ignites", lava_ignites, |material| material.flammable),
    ("fire consumes", fire_consumes, |material| material.flammable),
    ("a block replaces it", |lab| lab.place(HERE, "dirt").is_ok(), |material| material.replaceable),
    (
        "sand falls into it",
        |lab| lab.set([0, 1, 0], "sand").run(12).holds(HERE, "sand"),
        |material| material.replaceable,
    ),
    ("it carries a torch", |lab| lab.place([0, 1, 0], "torch").is_ok(), Material::solid_blocking),
    ("a hand harvests it", hand_harvests, |material| material.always_destroyable && !material.liquid),
    (
        "an adventurer's hand breaks it",
        |lab| lab.mine(HERE, "hand", Mode::Adventure).is_ok(),
        |material| material.destroyed_by_hand && !material.liquid,
    ),
    ("it stops a body", stops_body, |material| material.blocks_motion),
    ("creatures spawn on it", |lab| spawns(lab, BlockPos::Y), Material::solid_blocking),
    (
        "creatures spawn in it",
        |lab| spawns(lab, BlockPos::ZERO),
        |material| !material.solid_blocking() && !material.liquid,
    ),
    // A block of lava is opaque by an override, though no liquid has the flag.
    ("it stops light", stops_light, |material| material.blocks_light || &*material.name == "lava"),
    ("it conducts", conducts, Material::solid_blocking),
    (
        "a piston enters its cell",
        |lab| push(lab).holds(HERE, "piston_head"),
        |material| material.push_reaction != PushReaction::Block,
    ),
    ("a piston moves it", piston_moves, |material| material.push_reaction == PushReaction::Normal),
];

#[test]
fn every_material_meets_every_rule_as_its_flags_say() {
    let registry = registry();
    let mut faults = Vec::new();
    for material in registry.materials().iter() {
        let mut lab = Lab::on_floor(Arc::clone(&registry), 3);
        lab.lay(HERE, HERE, &format!("of_{}", material.name));
        for (rule, experiment, promise) in TRIALS {
            let outcome = experiment(&mut lab.clone());
            if outcome != promise(material) {
                faults.push(format!("{}: `{rule}` came out {outcome}", material.name));
            }
        }
    }
    assert_eq!(registry.materials().iter().count(), 33 + 6 + 32);
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_gallery_shows_every_material_and_every_model() {
    let registry = Registry::builtin();
    let scene = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/demos/gallery.scene"));
    let exhibits = scene.lines().filter_map(|line| line.strip_prefix("setblock ")?.split(' ').nth(3));
    let shown: Vec<_> = exhibits.map(|block| &registry[registry.parse(block).unwrap()]).collect();
    for material in registry.materials().iter() {
        assert!(shown.iter().any(|state| state.material.name == material.name), "{}", material.name);
    }
    for model in Model::iter().filter(|model| *model != Model::Custom) {
        assert!(shown.iter().any(|state| state.shape.model == model), "{model}");
    }
}

#[test]
fn a_custom_liquid_flows() {
    let mut lab = Lab::on_floor(registry(), 9);
    lab.set(HERE, "of_my_liquid").run(40).expect([7, 0, 0], "of_my_liquid[level=7]").expect([8, 0, 0], "air");
}

fn water_enters(lab: &mut Lab) -> bool {
    lab.set([0, 1, 0], "water").run(5).holds(HERE, "water")
}

fn lava_ignites(lab: &mut Lab) -> bool {
    lab.lay([1, 0, 0], [1, 0, 0], "lava");
    (0..30).any(|_| lab.roll([1, 0, 0], 1).count([-1, 0, -1], [2, 2, 1], "fire") > 0)
}

fn fire_consumes(lab: &mut Lab) -> bool {
    let block = lab.sim.get(BlockPos::ZERO);
    lab.lay([1, -1, 0], [1, -1, 0], "netherrack").lay([1, 0, 0], [1, 0, 0], "fire");
    (0..150).any(|_| {
        lab.sim.tick += 1;
        lab.sim.call(BlockPos::X, lab.sim.get(BlockPos::X), |hooks| hooks.tick);
        lab.sim.get(BlockPos::ZERO) != block
    })
}

fn hand_harvests(lab: &mut Lab) -> bool {
    lab.mine(HERE, "hand", Mode::Survival).is_ok() && !lab.items().is_empty()
}

fn stops_body(lab: &mut Lab) -> bool {
    let mut player = Player { auto_jump: false, ..Player::new(DVec3::new(0.5, 1.5, 0.5)) };
    for _ in 0..20 {
        player.step(&lab.sim.world, &lab.sim.registry, Intent::default());
    }
    player.feet.y >= 1.0
}

fn spawns(lab: &Lab, pos: BlockPos) -> bool {
    spawn_ok(&lab.sim.world, &lab.sim.registry, pos).holds
}

fn stops_light(lab: &mut Lab) -> bool {
    lab.sim.flush_light();
    lab.sim.world.light(BlockPos::ZERO).unwrap().sky() == 0
}

fn conducts(lab: &mut Lab) -> bool {
    lab.set([1, 0, 0], "redstone_lamp").set([-1, 0, 0], "repeater[facing=west]").set([-2, 0, 0], "redstone_block");
    lab.run(3).holds([1, 0, 0], "redstone_lamp[lit=true]")
}

fn push(lab: &mut Lab) -> &mut Lab {
    lab.set([-1, 0, 0], "piston[facing=east]").set([-2, 0, 0], "redstone_block").run(4)
}

fn piston_moves(lab: &mut Lab) -> bool {
    let block = lab.sim.get(BlockPos::ZERO);
    push(lab).sim.get(BlockPos::X) == block
}
