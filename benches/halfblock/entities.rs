//! The cost of a tick with many entities, and of a frame.

use std::sync::Arc;

use divan::Bencher;
use glam::{DVec3, UVec2};
use halfblock::block::Registry;
use halfblock::entity::{Entity, EntityKind};
use halfblock::geom::{BlockBox, BlockPos, Pose};
use halfblock::item::Stack;
use halfblock::picture::Picture;
use halfblock::render::{Camera, Look, Meshes, Renderer, Scene};
use halfblock::sim::hands::Act;
use halfblock::sim::{Action, Simulation};
use halfblock::ui::actors::Actors;
use halfblock::world::{Dimension, World};

/// `count` entities, one to a cell, in a square on a stone floor with `cover` on it.
fn field(count: i32, cover: &str, wanders: bool, make: impl Fn(i32, DVec3) -> Entity) -> Simulation {
    let (registry, side) = (Registry::builtin(), f64::from(count).sqrt().ceil() as i32);
    let mut sim = Simulation::new(World::void(-4..20), Arc::clone(&registry), 0);
    for (y, block) in [(-1, "stone"), (0, cover)] {
        let area = BlockBox::new(BlockPos::new(0, y, 0), BlockPos::new(side - 1, y, side - 1));
        sim.apply(Action::Fill { area, state: registry.parse(block).unwrap(), nbt: None, strict: true }).unwrap();
    }
    for index in 0..count {
        let feet = BlockPos::new(index % side, 0, index / side).as_dvec3() + DVec3::new(0.5, 0.0, 0.5);
        sim.apply(Action::Hands(Act::Summon { entity: Arc::new(make(index, feet)), wanders })).unwrap();
    }
    sim
}

/// One tick, once the entities have had a second to settle.
fn ticks(bencher: Bencher, mut sim: Simulation) {
    for _ in 0..20 {
        sim.step().unwrap();
    }
    bencher.bench_local(|| {
        sim.step().unwrap();
        sim.take_events()
    });
}

#[divan::bench(args = [1000, 10000], sample_count = 5, sample_size = 40)]
fn resting(bencher: Bencher, count: i32) {
    let make = |index, feet| match index % 4 {
        0 => Entity::item(Stack::of("coal", 1), feet),
        1 => Entity::of("armor_stand", feet),
        2 => Entity::of("zombie", feet),
        _ => Entity::of("chicken", feet),
    };
    ticks(bencher, field(count, "air", false, make));
}

#[divan::bench(args = [1000, 10000], sample_count = 10, sample_size = 40)]
fn still_pigs_on_plates(bencher: Bencher, count: i32) {
    ticks(bencher, field(count, "stone_pressure_plate", false, |_, feet| Entity::of("pig", feet)));
}

#[divan::bench(args = [1000, 10000], sample_count = 3, sample_size = 20)]
fn wandering_pigs_on_plates(bencher: Bencher, count: i32) {
    ticks(bencher, field(count, "stone_pressure_plate", true, |_, feet| Entity::of("pig", feet)));
}

/// Items on their way down from a great height.
#[divan::bench(args = [1000, 10000], sample_count = 3, sample_size = 20)]
fn falling(bencher: Bencher, count: i32) {
    ticks(bencher, field(count, "air", false, |_, feet| Entity::item(Stack::of("coal", 1), feet.with_y(300.0))));
}

/// The same items, all within one section of 16 by 16 by 16 cells.
#[divan::bench(args = [400, 4000], sample_count = 3, sample_size = 5)]
fn falling_in_a_heap(bencher: Bencher, count: i32) {
    let make = |_, feet: DVec3| Entity::item(Stack::of("bow", 1), (feet / 4.0).with_y(300.0));
    ticks(bencher, field(count, "air", false, make));
}

/// A frame of 200 by 50 cells of quadrants, with the camera moving over a field of every kind of entity.
#[divan::bench(args = [0, 5000], sample_count = 30, sample_size = 1)]
fn frame(bencher: Bencher, count: i32) {
    let kinds: Vec<_> = EntityKind::all().filter(|kind| (0.2..1.5).contains(&kind.size[0])).collect();
    let make = |index: i32, feet| match &kinds[index as usize % kinds.len()] {
        _ if index >= count => Entity::of("marker", feet),
        _ if index % 5 == 0 => Entity::item(Stack::of("oak_log", 1), feet),
        kind => Entity::new(Arc::clone(kind), feet),
    };
    let mut sim = field(5000, "air", false, make);
    sim.flush_light();
    let (mut renderer, mut picture) = (Renderer::new(Arc::new(Meshes::new())), Picture::new(UVec2::new(400, 100)));
    let (dimension, mut step) = (Dimension::overworld(), 0.0);
    let mut draw = || {
        step += 0.01;
        let camera = Camera::new(Pose::looking_at(DVec3::new(35.0 + step, 22.0, -18.0), DVec3::new(35.0, 0.0, 22.0)));
        let actors = Actors::of(sim.world(), &sim, camera.focus);
        let scene = Scene {
            figures: &actors.figures,
            loose_blocks: &actors.loose_blocks,
            ..Scene::new(sim.world(), sim.registry(), &dimension)
        };
        renderer.draw(&scene, &camera, &Look::default(), &mut picture, 0.5).complete
    };
    while !draw() {}
    bencher.bench_local(draw);
}
