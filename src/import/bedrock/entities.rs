//! From Bedrock's mobs, carts, paintings and dropped items to Java's.

use fastnbt::Value;
use glam::DVec3;
use heck::ToSnakeCase;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Block;
use super::names::{self, Kind};
use super::{compound, copied, int_array, items, list, object};
use crate::block::short;
use crate::import::names::Entry;
use crate::nbt::{Compound, Tag};

const BOAT_WOODS: [&str; 10] =
    ["oak", "spruce", "birch", "jungle", "acacia", "dark_oak", "mangrove", "bamboo", "cherry", "pale_oak"];
/// In the order of `MarkVariant`.
const VILLAGER_BIOMES: [&str; 7] = ["plains", "desert", "jungle", "savanna", "snow", "swamp", "taiga"];
/// How many entities may ride on each other.
const TALLEST_STACK: usize = 16;

/// Java's full name for a kind of entity.
pub fn renamed(name: &str) -> String {
    names::full(names::choose(Kind::Entity, short(name), 0).unwrap_or(name))
}

/// The same from an old number, whose higher bytes hold flags.
pub fn numbered(number: i32) -> Option<String> {
    names::numbered(Kind::EntityNumber, number & 255).map(renamed)
}

pub fn doubles(vector: DVec3) -> Value {
    Value::List(vector.to_array().map(Value::Double).into())
}

/// Bedrock gives each entity a number where Java gives it a UUID.
pub fn uuid(id: i64) -> Value {
    int_array([0, 0, (id >> 32) as i32, id as i32])
}

pub fn block_state(block: Entry) -> Value {
    let properties = block.properties.into_iter().map(|(key, value)| (key, value.into())).collect();
    object([("Name", block.name.into()), ("Properties", Value::Compound(properties))])
}

/// Entities in which a vehicle names its riders by number, as Bedrock has them, where Java's holds them.
#[derive(Default)]
pub struct Linked {
    /// Each with the numbers of its riders.
    entities: Vec<Option<(Compound, Vec<i64>)>>,
    by_number: FxHashMap<i64, usize>,
}

impl Linked {
    pub fn add(&mut self, entity: Tag) {
        let Some(converted) = convert(entity) else { return };
        let riders = entity.each(&["LinksTag"]).filter_map(|link| link.get("entityID")?.long());
        self.by_number.extend(entity.get("UniqueID").and_then(Tag::long).map(|number| (number, self.entities.len())));
        self.entities.push(Some((converted, riders.collect())));
    }

    /// With each rider inside its vehicle.
    pub fn finish(mut self) -> Vec<Compound> {
        let numbers = self.entities.iter().flatten().flat_map(|(_, riders)| riders);
        let riders: FxHashSet<_> = numbers.filter_map(|number| self.by_number.get(number).copied()).collect();
        // Riders come last, when only those are left whose links are circular or too deep.
        let order = (0..self.entities.len()).sorted_by_key(|index| riders.contains(index));
        order.filter_map(|index| self.take(index, 1)).collect()
    }

    fn take(&mut self, index: usize, height: usize) -> Option<Compound> {
        let (mut entity, numbers) = self.entities[index].take()?;
        let numbers = numbers.iter().filter(|_| height < TALLEST_STACK);
        let riders = numbers.filter_map(|number| self.take(*self.by_number.get(number)?, height + 1)).collect_vec();
        if !riders.is_empty() {
            entity.insert("Passengers".to_owned(), list(riders));
        }
        Some(entity)
    }
}

/// `None` if it has no kind or no place.
fn convert(entity: Tag) -> Option<Compound> {
    let number = |name| entity.int_at(name).unwrap_or(0);
    let mut kind =
        entity.text_at("identifier").map(|name| renamed(&name)).or_else(|| numbered(entity.int_at("id")?))?;
    // How far above its feet Bedrock places it.
    let lift = match short(&kind) {
        "item" => 0.125,
        "tnt" | "falling_block" => 0.49,
        "boat" | "chest_boat" => 0.375,
        name if name.ends_with("minecart") => 0.35,
        _ => 0.0,
    };
    let mut fields = vec![("Pos", doubles(entity.get("Pos")?.point()? - DVec3::Y * lift))];
    fields.extend(entity.get("Motion").and_then(Tag::point).map(|motion| ("Motion", doubles(motion))));
    fields.extend(entity.get("UniqueID").and_then(Tag::long).map(|id| ("UUID", uuid(id))));
    fields.extend(
        entity
            .text_at("CustomName")
            .filter(|name| !name.is_empty())
            .map(|name| ("CustomName", name.into_owned().into())),
    );
    let same =
        [("Rotation", "Rotation"), ("OnGround", "OnGround"), ("Persistent", "PersistenceRequired"), ("Tags", "Tags")];
    fields.extend(copied(entity, &same));
    let health = entity
        .each(&["Attributes"])
        .find(|attribute| attribute.text_at("Name").is_some_and(|name| short(&name) == "health"));
    fields.extend(health.and_then(|health| health.get("Current")).map(|health| ("Health", health.to_value())));
    if number("IsTamed") != 0 {
        fields.extend([
            ("Tame", Value::Byte(1)),
            ("Owner", uuid(entity.get("OwnerNew").and_then(Tag::long).unwrap_or(-1))),
        ]);
        fields.extend(copied(entity, &[("Sitting", "Sitting")]));
    }
    fields.extend(
        (number("IsBaby") != 0)
            .then_some([("IsBaby", Value::Byte(1)), ("Age", Value::Int(-24_000))])
            .into_iter()
            .flatten(),
    );
    fields.extend(belongings(entity, short(&kind)));
    match short(&kind) {
        "item" => fields.extend(copied(entity, &[("Age", "Age"), ("Health", "Health")])),
        "sheep" => fields.extend(copied(entity, &[("Color", "Color"), ("Sheared", "Sheared")])),
        "villager" | "zombie_villager" => {
            let profession = entity.text_at("PreferredProfession").filter(|name| !name.is_empty());
            let biome = VILLAGER_BIOMES.get(number("MarkVariant") as usize).unwrap_or(&"plains");
            let data = [
                ("profession", names::full(profession.as_deref().unwrap_or("none")).into()),
                ("type", names::full(biome).into()),
                ("level", Value::Int(number("TradeTier").clamp(0, 4) + 1)),
            ];
            fields.extend([("VillagerData", object(data)), ("Xp", Value::Int(number("TradeExperience")))]);
        }
        "slime" | "magma_cube" => fields.push(("Size", Value::Int(number("Size").max(1) - 1))),
        "tnt" => fields.push(("fuse", Value::Short(number("Fuse") as i16 & 255))),
        "falling_block" => {
            let block = entity.get("FallingBlock").and_then(|block| Block::read(block).ok());
            fields.extend(block.map(|block| ("BlockState", block_state(block.to_java()))));
        }
        "painting" => {
            let title = entity.any(&["Motif", "Motive"]).and_then(Tag::text).unwrap_or_default().to_snake_case();
            fields
                .extend([("variant", names::full(&title).into()), ("facing", Value::Byte(number("Direction") as i8))]);
        }
        hull @ ("boat" | "chest_boat") => {
            let wood = BOAT_WOODS.get(number("Variant") as usize).unwrap_or(&"oak");
            kind = format!("minecraft:{wood}_{hull}")
                .replace("bamboo_boat", "bamboo_raft")
                .replace("bamboo_chest_boat", "bamboo_chest_raft");
        }
        _ => {}
    }
    Some(compound(fields.into_iter().chain([("id", kind.into())])))
}

/// What it wears and holds, by Java's names for the slots.
pub fn equipment(entity: Tag) -> Vec<(&'static str, Compound)> {
    let worn = ["head", "chest", "legs", "feet", "body"].into_iter().zip(entity.each(&["Armor"]));
    let held = [("mainhand", "Mainhand"), ("offhand", "Offhand")]
        .into_iter()
        .filter_map(|(slot, name)| Some((slot, entity.each(&[name]).next()?)));
    worn.chain(held).filter_map(|(slot, stack)| Some((slot, items::convert(stack)?))).collect()
}

fn belongings(entity: Tag, kind: &str) -> Vec<(&'static str, Value)> {
    let stack = |tag: Option<Tag>| items::convert(tag?).map(Value::Compound);
    let worn = Some(equipment(entity)).filter(|worn| !worn.is_empty());
    let trade = |trade: Tag| {
        let stacks = [("buyA", "buy"), ("buyB", "buyB"), ("sell", "sell")]
            .into_iter()
            .filter_map(|(own, java)| Some((java, stack(trade.get(own))?)));
        compound(stacks.chain(copied(trade, &[("uses", "uses"), ("maxUses", "maxUses")])))
    };
    let trades = entity.get("Offers").map(|offers| offers.each(&["Recipes"]).map(trade).collect_vec());
    let has_pockets = matches!(kind, "villager" | "wandering_trader" | "piglin" | "pillager" | "allay");
    let all = [
        ("Item", stack(entity.get("Item"))),
        ("item", stack(entity.get("Trident"))),
        (
            if has_pockets { "Inventory" } else { "Items" },
            entity.any(&["ChestItems", "Items"]).map(|held| items::inventory(Some(held))),
        ),
        ("equipment", worn.map(|worn| object(worn.into_iter().map(|(slot, stack)| (slot, Value::Compound(stack)))))),
        ("Offers", trades.map(|trades| object([("Recipes", list(trades))]))),
        ("LootTable", super::block_entities::loot_table(entity)),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}
