//! The mobs, carts, frames and dropped items in a chunk or a structure of any era.

use fastnbt::Value;
use glam::DVec3;
use itertools::Itertools;

use super::legacy::{self, ForgeIds, Number};
use super::store::{Buffers, Store};
use crate::block::Registry;
use crate::entity::{Entities, Entity, upgraded};
use crate::geom::{ChunkPos, WORLD_LIMIT};
use crate::nbt::{Compound, Tag};
use crate::world::DamagedChunk;
use crate::world::summary::region_of;

/// The game can save an entity that has crossed a chunk's border, by up to this many blocks, with the chunk that it left.
const LONGEST_STEP: f64 = 4.0;

/// An entity as a file has it, in today's terms.
pub struct Listed {
    pub pos: DVec3,
    tags: Compound,
}

impl Listed {
    /// From tags that are today's already.
    pub fn of(tags: Compound) -> Option<Self> {
        let Some(Value::List(pos)) = tags.get("Pos") else { return None };
        Some(Self { pos: DVec3::from_array(pos.iter().filter_map(Value::as_f64).collect_array()?), tags })
    }

    /// The entity, moved to `self.pos` if its own tags put it elsewhere.
    pub fn entity(&self, registry: &Registry) -> Option<Entity> {
        Self { pos: self.pos, tags: self.tags.clone() }.into_entity(registry)
    }

    fn into_entity(self, registry: &Registry) -> Option<Entity> {
        let mut entity = Entity::from_nbt(self.tags, registry)?;
        entity.translate(self.pos - entity.pos);
        entity.pos = self.pos;
        // Editors move a vehicle and leave its riders' places as they were.
        if entity.with_riders().any(|rider| rider.pos.distance(self.pos) > 4.0) {
            entity.seat_riders();
        }
        Some(entity)
    }
}

/// What a chunk, a structure or one of its regions lists. One from before 1.13 comes with `old_ids`.
pub fn listed<'a>(holder: Tag<'a>, old_ids: Option<&'a ForgeIds>) -> impl Iterator<Item = Listed> + use<'a> {
    holder.each(&["Entities", "entities"]).filter_map(move |entry| {
        // Several formats wrap an entity with its place.
        let inner = entry.any(&["nbt", "EntityData", "Data"]).filter(|inner| inner.is_compound()).unwrap_or(entry);
        let Value::Compound(mut tags) = inner.to_value() else { return None };
        tags.remove("Id");
        tags.extend(entry.get("Id").map(|id| ("id".to_owned(), id.to_value())));
        let pos = entry.any(&["Pos", "pos"]).or_else(|| inner.get("Pos"))?.point()?;
        let mut tags = upgraded(tags);
        if let Some(ids) = old_ids {
            legacy::rename_items(&mut tags, ids);
            upgrade_numbers(&mut tags, ids);
        }
        pos.abs().cmplt(DVec3::splat(WORLD_LIMIT.into())).all().then_some(Listed { pos, tags })
    })
}

/// The entities that `holder` lists for the chunk at `pos`. Some may have just stepped out of it.
pub fn listed_for(holder: Tag, pos: ChunkPos, old_ids: Option<&ForgeIds>, registry: &Registry) -> Vec<Entity> {
    let entity = |mut listed: Listed| {
        // A region file that was copied to another place still has the old positions.
        if listed.pos.distance(nearest_in(pos, listed.pos)) > LONGEST_STEP {
            listed.pos += (pos.origin() - ChunkPos::of(listed.pos.floor().as_ivec3()).origin()).as_dvec3();
        }
        listed.into_entity(registry)
    };
    listed(holder, old_ids).filter_map(entity).collect()
}

/// The same for a chunk to hold, which needs the feet of each inside it.
pub fn of_chunk(holder: Tag, pos: ChunkPos, old_ids: Option<&ForgeIds>, registry: &Registry) -> Vec<Entity> {
    let mut entities = listed_for(holder, pos, old_ids, registry);
    for entity in entities.iter_mut().filter(|entity| ChunkPos::of(entity.cell()) != pos) {
        entity.translate(nearest_in(pos, entity.pos) - entity.pos);
    }
    entities
}

fn nearest_in(chunk: ChunkPos, point: DVec3) -> DVec3 {
    let corner = chunk.origin().as_dvec3();
    point.clamp(corner + 1e-3, corner + (16.0 - 1e-3)).with_y(point.y)
}

/// Adds those that the game has kept in region files of their own since 1.17. `store` is that of the blocks.
pub fn add_separate(entities: &mut Entities, store: &Store, pos: ChunkPos, registry: &Registry) {
    let store = store.of_entities();
    let (region, mut buffers) = (store.open(region_of(pos)), Buffers::default());
    match region.read(pos, &mut buffers) {
        Ok(root) => entities.extend(root.into_iter().flat_map(|root| of_chunk(root, pos, None, registry))),
        Err(fault) => {
            let damage =
                DamagedChunk { file: region.path_of(pos).display().to_string(), pos, reason: fault.to_string() };
            entities.damage = Some(damage.to_string().into());
        }
    }
}

/// Before 1.13 a falling block had a number, and frames counted their sides and turns in other ways.
fn upgrade_numbers(tags: &mut Compound, ids: &ForgeIds) {
    let number = |tags: &Compound, keys: &[&str]| keys.iter().find_map(|key| tags.get(*key)?.as_i64());
    match tags.get("id").and_then(Value::as_str) {
        Some("minecraft:falling_block") => {
            let named = tags.get("Block").and_then(Value::as_str).and_then(legacy::block_number);
            let Some(id) = named.or_else(|| Some(number(tags, &["TileID", "Tile"])? as u32)) else { return };
            let block = legacy::block(Number { id, meta: number(tags, &["Data"]).unwrap_or(0) as u16 & 15 }, ids);
            let properties = block.properties.into_iter().map(|(key, value)| (key, value.into())).collect();
            let state =
                [("Name".to_owned(), block.name.into()), ("Properties".to_owned(), Value::Compound(properties))];
            tags.insert("BlockState".to_owned(), Value::Compound(state.into()));
        }
        Some(id @ ("minecraft:item_frame" | "minecraft:painting")) => {
            let is_frame = id == "minecraft:item_frame";
            let oldest = number(tags, &["Dir"]).map(|side| [2, 1, 0, 3][side as usize % 4]);
            let side = number(tags, &["Facing", "Direction"]).or(oldest).unwrap_or(0) as usize % 4;
            if let Some(quarters) = number(tags, &["ItemRotation"]).filter(|_| !tags.contains_key("Facing")) {
                tags.insert("ItemRotation".to_owned(), Value::Byte(quarters.rem_euclid(4) as i8 * 2));
            }
            tags.insert("Facing".to_owned(), Value::Byte(if is_frame { [3, 4, 2, 5][side] } else { side as i8 }));
        }
        _ => {}
    }
}
