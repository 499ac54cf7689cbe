//! From Bedrock's block entities to what Java has in their place: a block entity, part of a state, or an entity.

use fastnbt::Value;
use heck::ToSnakeCase;

use super::blocks::Block;
use super::names::COLORS;
use super::{compound, copied, entities, items, list, names, object};
use crate::geom::{BlockPos, Direction};
use crate::import::names::Entry;
use crate::nbt::{Compound, Tag};

/// In the order of Bedrock's numbers for them.
const SIDES: [Direction; 6] =
    [Direction::Down, Direction::Up, Direction::North, Direction::South, Direction::West, Direction::East];

#[derive(Default)]
pub struct Placed {
    /// Without its position.
    pub block_entity: Option<Compound>,
    /// The cell's state, if the block entity decides some of it.
    pub state: Option<Entry>,
    /// An item frame.
    pub entity: Option<Compound>,
}

/// `block` gives what the cell at `pos` holds.
pub fn convert(tag: Tag, pos: BlockPos, block: impl Fn() -> Option<Block>) -> Placed {
    let id = tag.text_at("id").unwrap_or_default();
    if matches!(&*id, "ItemFrame" | "GlowItemFrame") {
        return Placed { entity: block().and_then(|block| frame(tag, pos, &id, &block)), ..Placed::default() };
    }
    let is_deciding = matches!(
        &*id,
        "Bed"
            | "Banner"
            | "Skull"
            | "FlowerPot"
            | "Music"
            | "Chest"
            | "ShulkerBox"
            | "Lectern"
            | "Jukebox"
            | "CopperGolemStatue"
    );
    let stored = is_deciding.then(block).flatten().map(|block| block.to_java());
    let id = match &*id {
        // Java has no block entity for these.
        "" | "FlowerPot" | "Music" | "Cauldron" | "PistonArm" | "MovingBlock" | "SporeBlossom" | "Lodestone"
        | "NetherReactor" => None,
        "Chest" if stored.as_ref().is_some_and(|block| block.short_name() == "trapped_chest") => {
            Some("trapped_chest".to_owned())
        }
        "EnchantTable" => Some("enchanting_table".to_owned()),
        "JigsawBlock" => Some("jigsaw".to_owned()),
        id if id.contains(':') => Some(id.to_owned()),
        id => Some(id.to_snake_case()),
    };
    let block_entity = id.map(|id| compound(fields(tag, &id).into_iter().chain([("id", names::full(&id).into())])));
    Placed { block_entity, state: stored.and_then(|block| decide(tag, block)), entity: None }
}

fn frame(tag: Tag, pos: BlockPos, id: &str, block: &Block) -> Option<Compound> {
    let (name, states) = block.upgraded();
    let side = states.get("facing_direction").filter(|_| name.ends_with("frame"))?.parse::<usize>().ok()?;
    let middle = pos.as_dvec3() + 0.5 - SIDES.get(side)?.offset().as_dvec3() * 0.468_75;
    // It was a number of eighths before it was an angle.
    let turn = tag
        .get("ItemRotation")
        .map_or(0.0, |turn| turn.long().map_or(turn.float().unwrap_or(0.0) / 45.0, |eighths| eighths as f64));
    let fields = [
        ("id", names::full(&id.to_snake_case()).into()),
        ("Pos", entities::doubles(middle)),
        ("Facing", Value::Byte(side as i8)),
        ("ItemRotation", Value::Byte(turn.round().rem_euclid(8.0) as i8)),
    ];
    Some(compound(
        fields.into_iter().chain(tag.get("Item").and_then(items::convert).map(|item| ("Item", Value::Compound(item)))),
    ))
}

/// The state, if `tag` is the block's own and has a say in it.
fn decide(tag: Tag, mut block: Entry) -> Option<Entry> {
    let color = |number: i32| COLORS[(number & 15) as usize];
    let mut set = Vec::new();
    let name = block.short_name().to_owned();
    let renamed = match name.as_str() {
        "red_bed" => format!("{}_bed", color(tag.int_at("color")?)),
        // Banners count their colours as dyes do, from black.
        "white_banner" | "white_wall_banner" => name.replace("white", color(!tag.int_at("Base")?)),
        "flower_pot" => potted(tag)?,
        _ if name.ends_with("_skull") || name.ends_with("_head") => {
            let turn = tag
                .get("Rotation")
                .and_then(Tag::float)
                .map(|degrees| (degrees / 22.5).round() as i32)
                .or(tag.int_at("Rot"));
            let is_on_wall = name.contains("_wall_");
            set.extend(turn.filter(|_| !is_on_wall).map(|turn| ("rotation", (turn & 15).to_string())));
            // Until 1.21.40 all skulls were one block.
            let kind = tag.int_at("SkullType").filter(|kind| (0..7).contains(kind) && name.starts_with("skeleton"));
            match kind.and_then(|kind| names::choose(names::Kind::Item, "skull", kind as usize)?.rsplit_once('_')) {
                Some((kind, part)) => format!("{kind}_{}{part}", if is_on_wall { "wall_" } else { "" }),
                None => name,
            }
        }
        _ => {
            set.push(property(tag, &block)?);
            name
        }
    };
    block.name = names::full(&renamed);
    block.properties.retain(|(key, _)| set.iter().all(|(new, _)| key != new));
    block.properties.extend(set.into_iter().map(|(key, value)| (key.to_owned(), value)));
    Some(block)
}

fn potted(tag: Tag) -> Option<String> {
    let old = || {
        Some(Block::Numbered(crate::import::legacy::Number {
            id: tag.int_at("item")? as u32,
            meta: tag.int_at("mData")? as u16,
        }))
    };
    let plant = tag.get("PlantBlock").and_then(|plant| Block::read(plant).ok()).or_else(old)?.to_java();
    match plant.short_name() {
        "air" => None,
        name if name.contains(':') => None,
        name if name.ends_with("azalea") => Some(format!("potted_{name}_bush")),
        "short_grass" => Some("potted_fern".to_owned()),
        "bamboo_sapling" => Some("potted_bamboo".to_owned()),
        name => Some(format!("potted_{name}")),
    }
}

fn property(tag: Tag, block: &Entry) -> Option<(&'static str, String)> {
    let has_item = |name| tag.get(name).and_then(items::convert).is_some().to_string();
    Some(match block.short_name() {
        "note_block" => ("note", tag.int_at("note")?.clamp(0, 24).to_string()),
        "lectern" => ("has_book", has_item("book")),
        "jukebox" => ("has_record", has_item("RecordItem")),
        name if name.ends_with("shulker_box") => {
            ("facing", SIDES.get(tag.int_at("facing")? as usize)?.name().to_owned())
        }
        name if name.ends_with("golem_statue") => (
            "copper_golem_pose",
            (*["standing", "sitting", "running", "star"].get(tag.int_at("Pose")? as usize)?).to_owned(),
        ),
        name if name.ends_with("chest") => {
            let (_, facing) = block.properties.iter().find(|(key, _)| key == "facing")?;
            let front = Direction::HORIZONTAL.into_iter().find(|side| side.name() == facing)?;
            let own = tag.position()?;
            let partner = BlockPos::new(tag.int_at("pairx")?, own.y, tag.int_at("pairz")?);
            let halves = [(front.clockwise(), "left"), (front.counter_clockwise(), "right")];
            ("type", halves.into_iter().find(|(side, _)| own.wrapping_add(side.offset()) == partner)?.1.to_owned())
        }
        _ => return None,
    })
}

/// Bedrock names a table by its file.
pub fn loot_table(tag: Tag) -> Option<Value> {
    let file = tag.text_at("LootTable").filter(|file| !file.is_empty())?;
    Some(names::full(file.trim_start_matches("loot_tables/").trim_end_matches(".json")).into())
}

fn fields(tag: Tag, id: &str) -> Vec<(&'static str, Value)> {
    let stack = |own: &str, java| Some((java, Value::Compound(items::convert(tag.get(own)?)?)));
    let spawn_data = |kind: Option<String>| Some(object([("entity", object([("id", kind?.into())]))]));
    let mut fields = Vec::from_iter(
        tag.get("Items").filter(|_| id != "ender_chest").map(|held| ("Items", items::inventory(Some(held)))),
    );
    fields.extend(
        tag.text_at("CustomName").filter(|name| !name.is_empty()).map(|name| ("CustomName", name.into_owned().into())),
    );
    fields.extend(loot_table(tag).map(|table| ("LootTable", table)));
    match id {
        "sign" | "hanging_sign" => {
            fields.extend([
                ("front_text", sign_side(Some(tag.get("FrontText").unwrap_or(tag)))),
                ("back_text", sign_side(tag.get("BackText"))),
            ]);
            fields.extend(copied(tag, &[("IsWaxed", "is_waxed")]));
        }
        "furnace" | "blast_furnace" | "smoker" => {
            fields.extend(copied(
                tag,
                &[
                    ("BurnTime", "lit_time_remaining"),
                    ("BurnDuration", "lit_total_time"),
                    ("CookTime", "cooking_time_spent"),
                ],
            ));
        }
        "brewing_stand" => {
            // Bedrock has the ingredient before the bottles, and Java after them.
            let moved = items::slots(tag.get("Items"))
                .map(|(slot, stack)| items::in_slot(stack, if (0..4).contains(&slot) { (slot + 3) % 4 } else { slot }));
            fields.extend([("Items", list(moved)), ("Fuel", Value::Byte(tag.int_at("FuelAmount").unwrap_or(0) as i8))]);
            fields.extend(copied(tag, &[("CookTime", "BrewTime")]));
        }
        "campfire" => {
            let food = (0..4)
                .filter_map(|slot| Some(items::in_slot(items::convert(tag.get(&format!("Item{}", slot + 1))?)?, slot)));
            fields.push(("Items", list(food)));
        }
        "hopper" => fields.extend(copied(tag, &[("TransferCooldown", "TransferCooldown")])),
        "comparator" => fields.extend(copied(tag, &[("OutputSignal", "OutputSignal")])),
        "command_block" => {
            fields.extend(copied(tag, &[("Command", "Command"), ("auto", "auto"), ("SuccessCount", "SuccessCount")]));
        }
        "crafter" => {
            let disabled = (0..9).filter(|slot| tag.int_at("disabled_slots").unwrap_or(0) >> slot & 1 == 1);
            fields.push(("disabled_slots", Value::IntArray(fastnbt::IntArray::new(disabled.collect()))));
        }
        "lectern" => fields.extend(stack("book", "Book").into_iter().chain(copied(tag, &[("page", "Page")]))),
        "jukebox" => fields.extend(stack("RecordItem", "RecordItem")),
        "decorated_pot" | "brushable_block" => {
            fields.extend(stack("item", "item").into_iter().chain(copied(tag, &[("sherds", "sherds")])));
        }
        "mob_spawner" => {
            let kind =
                tag.text_at("EntityIdentifier").filter(|name| !name.is_empty()).map(|name| entities::renamed(&name));
            fields.extend(
                spawn_data(kind.or_else(|| entities::numbered(tag.int_at("EntityId")?)))
                    .map(|data| ("SpawnData", data)),
            );
        }
        "trial_spawner" => {
            let kind =
                tag.get("spawn_data").and_then(|data| data.text_at("TypeId")).map(|name| entities::renamed(&name));
            fields.extend(spawn_data(kind).map(|data| ("spawn_data", data)));
            fields.extend(copied(tag, &[("normal_config", "normal_config"), ("ominous_config", "ominous_config")]));
        }
        _ => {}
    }
    fields
}

/// Bedrock keeps a side's lines as one text, and Pocket Edition as four.
fn sign_side(side: Option<Tag>) -> Value {
    let old = || {
        side.map(|side| {
            ["Text1", "Text2", "Text3", "Text4"].map(|line| side.text_at(line).unwrap_or_default()).join("\n")
        })
    };
    let text = side.and_then(|side| side.text_at("Text")).map(Into::into).or_else(old).unwrap_or_default();
    let lines = text
        .splitn(4, '\n')
        .map(|line| line.trim_end_matches('\n').replace('\n', " "))
        .chain(std::iter::repeat(String::new()));
    let is_glowing = side.and_then(|side| side.int_at("IgnoreLighting")).unwrap_or(0) != 0;
    object([
        ("messages", Value::List(lines.take(4).map(Value::from).collect())),
        ("has_glowing_text", Value::Byte(is_glowing.into())),
    ])
}
