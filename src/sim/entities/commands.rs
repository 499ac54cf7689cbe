//! What commands do to entities.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{RULE, scatter, start_wandering};
use crate::entity::{Entity, EntityId, Groups};
use crate::geom::{BlockBox, cell_of};
use crate::sim::{Context, Refusal, Simulation, nature};

pub(in crate::sim) fn summon(sim: &mut Simulation, entity: &Entity, wanders: bool) -> Result<(), Refusal> {
    sim.existing(entity.cell())?;
    let event = sim.note(entity.cell(), nature::SPAWNING.because("the {entity} was summoned").entity(&entity.kind));
    sim.caused_by(Some(event), |sim| {
        if wanders { start_wandering(sim, entity.clone()) } else { _ = sim.spawn(entity.clone()) }
    });
    Ok(())
}

/// As in the game, a cart or a boat spills what it carries, and riders are left behind.
pub(in crate::sim) fn kill(sim: &mut Simulation, doomed: &[EntityId]) {
    let doomed: FxHashSet<_> = doomed.iter().collect();
    std::sync::Arc::make_mut(&mut sim.entities.waiting).retain(|entity| !doomed.contains(&entity.id));
    // Removing a vehicle gives its riders new keys, so they are looked for again.
    loop {
        let keys: Vec<_> =
            sim.world.entities().into_iter().map(|(key, _)| key).filter(|key| doomed.contains(&key.id)).collect();
        let mut has_killed = false;
        for key in keys.into_iter().rev() {
            let Some(entity) = sim.entity(key) else { continue };
            let words = RULE.because("the {entity} was killed by a command").entity(&entity.kind);
            let event = sim.note(entity.cell(), words);
            sim.caused_by(Some(event), |sim| {
                if let Some(entity) = sim.remove_entity(key) {
                    scatter(
                        sim,
                        &entity,
                        entity
                            .inventory
                            .clone()
                            .into_iter()
                            .flat_map(crate::item::Inventory::into_stacks)
                            .map(|it| it.1),
                    );
                    has_killed = true;
                }
            });
        }
        if !has_killed {
            break;
        }
    }
}

/// As in the game, the entity leaves its vehicle, takes its riders along and stops falling.
pub(in crate::sim) fn teleport(
    sim: &mut Simulation,
    id: EntityId,
    feet: DVec3,
    rotation: [f32; 2],
) -> Result<(), Refusal> {
    sim.existing(cell_of(feet))?;
    let key = sim.world.entities().into_iter().map(|(key, _)| key).find(|key| key.id == id);
    let mut entity = key.and_then(|key| sim.take_entity(key)).ok_or_else(|| Refusal::new("that entity is gone"))?;
    entity.translate(feet - entity.pos);
    ([entity.yaw, entity.pitch], entity.motion.y) = (rotation, 0.0);
    let event = sim.note(entity.cell(), RULE.because("the {entity} was moved by a command").entity(&entity.kind));
    sim.caused_by(Some(event), |sim| sim.spawn(entity));
    Ok(())
}

/// Takes out the entities that stand in `clears`, and adds copies of `entities`.
pub(in crate::sim) fn paste(world: &mut Context, clears: Option<BlockBox>, entities: &[Entity]) {
    if let Some(area) = clears {
        for key in world.entity_keys_in(area.aabb(), Groups::ANY) {
            if !key.is_rider() && world.entity(key).is_some_and(|entity| area.contains(entity.cell())) {
                world.take_entity(key);
            }
        }
    }
    for mut entity in entities.iter().cloned() {
        entity.for_each_mut(&mut |entity| entity.id = EntityId::NONE);
        world.spawn(entity);
    }
}
