//! What the game itself built must stand and join by our rules too.

use std::path::Path;

use crate::block::{Behaviour, Registry, StateId, Support};
use crate::geom::{BlockPos, ChunkPos, Direction, cell_of};
use crate::import::{self, Imported};
use crate::sim::Simulation;
use crate::sim::nature::support;
use crate::world::{World, cell_offset};

/// The finished chunks of a sample, or the whole of a structure.
fn load(sample: &str) -> World {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples").join(sample);
    let source = match import::open(&path).unwrap() {
        Imported::Save(save) => save.source(None).unwrap(),
        Imported::Structure(structure) => structure.source(),
    };
    let (registry, mut world) = (Registry::builtin(), World::default());
    for pos in ChunkPos::of(cell_of(source.start(&registry).eye)).square(12) {
        if let Some(chunk) = source.load(pos, &registry).unwrap().filter(|chunk| !chunk.is_unfinished) {
            world.insert(pos, chunk);
        }
    }
    world
}

fn disagreement(sim: &mut Simulation, pos: BlockPos) -> Option<String> {
    let (id, registry) = (sim.get(pos), Registry::builtin());
    let block = &registry[id].block;
    if matches!(block.behaviour, Behaviour::Fence | Behaviour::Pane | Behaviour::Wall | Behaviour::Stairs) {
        let sides: Vec<_> = Direction::ALL.into_iter().filter(|&side| sim.try_get(pos + side).is_some()).collect();
        let shape = sim.hook(id, |hooks| hooks.shape)?;
        let (fitted, reason) =
            sides.into_iter().find_map(|side| shape(sim, pos, id, side, StateId::AIR).filter(|new| new.0 != id))?;
        return Some(format!("{} became {}: {}", registry[id], registry[fitted], reason.text(&registry)));
    }
    // The game's generator plants these in any light.
    let minds_light = matches!(block.support, Support::Mushroom | Support::Farmland);
    let reason = support::lacks(sim, pos, id).filter(|_| !minds_light)?;
    Some(format!("{}: {}", registry[id], reason.text(&registry)))
}

#[test]
#[ignore = "needs ../shared"]
fn the_games_own_blocks_stand_and_join() {
    for sample in ["worlds/v1.19", "structures/smallhouse1.schem", "structures/quarry.litematic"] {
        let world = load(sample);
        let mut sim = Simulation::new(world.clone(), Registry::builtin(), 1);
        let (mut checked, mut faults) = (0, Vec::new());
        for (chunk, sections) in world.chunks() {
            for (y, section) in sections.sections() {
                for (index, &id) in section.blocks.dense().as_deref().into_iter().flatten().enumerate() {
                    if sim.hook(id, |hooks| hooks.shape).is_some() {
                        checked += 1;
                        faults.extend(disagreement(&mut sim, chunk.section(y).origin() + cell_offset(index)));
                    }
                }
            }
        }
        // The game's generator laid gravel under one tuft after planting it.
        faults.retain(|fault| !fault.ends_with("not the gravel at 191 63 155"));
        assert!(checked > 800 && faults.is_empty(), "{sample}: of {checked} blocks, {faults:#?}");
    }
}
