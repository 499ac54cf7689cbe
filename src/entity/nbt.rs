//! Entities from and to the game's NBT.

use std::sync::Arc;

use fastnbt::{IntArray, Value};
use glam::DVec3;
use itertools::Itertools;

use super::kind::painting_size;
use super::old::kind_name;
use super::{Behaviour, Entities, Entity, EntityData, EntityId, EntityKind, Hanging, Living, Minecart, Tnt};
use crate::block::{Registry, StateId, short};
use crate::geom::{Direction, WORLD_LIMIT};
use crate::item::tags::compound;
use crate::item::{Inventory, Stack};
use crate::nbt::Compound;
use crate::text::plain_text;

const RIDERS: &str = "Passengers";
/// In our own files, these hold an entity's id and its [`Progress`](super::Progress).
const SAVED_ID: &str = "halfblock:id";
const SAVED_PROGRESS: &str = "halfblock:progress";

/// The game forgets a faster motion when it loads an entity.
const FASTEST_LOADED: f64 = 10.0;
/// The game numbers an item frame's sides in one way, and a painting's in another.
const FRAME_SIDES: [Direction; 6] =
    [Direction::Down, Direction::Up, Direction::North, Direction::South, Direction::West, Direction::East];
const PAINTING_SIDES: [Direction; 4] = [Direction::South, Direction::West, Direction::North, Direction::East];

/// Where mobs and others keep the items that no rule uses: one stack, a list of them, or a stack for each slot's name.
const BELONGINGS: [&str; 12] = [
    "Item",
    "item",
    "Items",
    "Inventory",
    "equipment",
    "Equipment",
    "HandItems",
    "ArmorItems",
    "ArmorItem",
    "body_armor_item",
    "SaddleItem",
    "DecorItem",
];

impl Entity {
    /// `None` if it has no id, or a place that no world has. Pass the tags of a save from before 1.9 through
    /// [`upgraded`](super::upgraded) first, or its vehicle is not seen.
    pub fn from_nbt(mut tags: Compound, registry: &Registry) -> Option<Self> {
        let has_sound_riders =
            matches!(tags.get(RIDERS), Some(Value::List(list)) if !list.is_empty() && list.iter().all(is_entity));
        let riders = match has_sound_riders.then(|| tags.remove(RIDERS)).flatten() {
            Some(Value::List(list)) => list.into_iter().filter_map(|rider| Self::from_value(rider, registry)).collect(),
            _ => Vec::new(),
        };
        Some(Self { riders, ..Self::read(Arc::new(tags), registry)? })
    }

    fn from_value(value: Value, registry: &Registry) -> Option<Self> {
        if let Value::Compound(tags) = value { Self::from_nbt(tags, registry) } else { None }
    }

    /// What it was read from, with whatever has changed since in today's form.
    pub fn to_nbt(&self, registry: &Registry) -> Compound {
        self.write(registry, &|_, _| {})
    }

    /// The tags that it was read from. The typed fields are newer.
    pub fn tags(&self) -> &Compound {
        &self.tags
    }

    /// A cart or a boat that the game would fill when it is first opened.
    pub fn has_loot_table(&self) -> bool {
        self.tags.contains_key("LootTable")
    }

    /// Every stack that it is, shows, carries or wears. Its riders' are left out.
    pub fn stacks(&self) -> Vec<Stack> {
        if let Some(inventory) = &self.inventory {
            return inventory.stacks().map(|(_, stack)| stack.clone()).collect();
        }
        if matches!(self.data, EntityData::Item(_) | EntityData::Hanging(_)) {
            return self.stack().cloned().into_iter().collect();
        }
        let held = BELONGINGS.iter().filter_map(|key| self.tags.get(*key)).flat_map(|value| match value {
            Value::List(stacks) => stacks.iter().collect_vec(),
            Value::Compound(slots) if !slots.contains_key("id") => {
                slots.iter().sorted_by_key(|(slot, _)| *slot).map(|(_, stack)| stack).collect()
            }
            stack => vec![stack],
        });
        held.filter_map(|stack| Stack::from_nbt(compound(stack)?)).collect()
    }

    fn read(tags: Arc<Compound>, registry: &Registry) -> Option<Self> {
        let fields = Fields(&tags);
        let mut entity = Self::new(EntityKind::named(&kind_name(&tags)?), place(fields)?);
        let motion = fields.numbers("Motion").unwrap_or_default();
        entity.motion = motion.map(|speed| if speed.abs() <= FASTEST_LOADED { speed } else { 0.0 }).into();
        let rotation = fields.numbers("Rotation").unwrap_or_default();
        [entity.yaw, entity.pitch] = rotation.map(|angle| if angle.abs() < 1e9 { angle as f32 } else { 0.0 });
        entity.on_ground = fields.flag("OnGround");
        entity.no_gravity = fields.flag("NoGravity");
        entity.is_invulnerable = fields.flag("Invulnerable");
        if matches!(entity.kind.behaviour, Behaviour::Item | Behaviour::Arrow) {
            entity.progress.burning = fields.number("Fire").unwrap_or(0.0) as u16;
        }
        // An armour stand has health in a save, but any blast breaks it.
        if matches!(entity.kind.behaviour, Behaviour::Mob | Behaviour::Item) {
            entity.health = fields.number("Health").map_or(entity.health, |health| health as f32);
        }
        entity.name = tags.get("CustomName").map(plain_text).filter(|name| !name.is_empty()).map(Into::into);
        if let (Some(inventory), Some(items)) = (&mut entity.inventory, tags.get("Items")) {
            *inventory = Inventory::from_nbt(items, entity.kind.slots);
        }
        read_data(&mut entity.data, &entity.kind, fields, registry);
        if entity.is_nan_cart() {
            entity.motion = DVec3::ZERO;
        }
        Some(Self { tags, ..entity })
    }

    /// `finish` may add to the tags of it and of each rider.
    fn write(&self, registry: &Registry, finish: &impl Fn(&Self, &mut Compound)) -> Compound {
        let mut tags = Compound::clone(&self.tags);
        let as_read = Self::read(Arc::clone(&self.tags), registry);
        let mut before = as_read.map(|entity| entity.modelled(registry)).unwrap_or_default();
        tags.extend(self.modelled(registry).into_iter().filter(|(key, now)| before.remove(key).as_ref() != Some(now)));
        tags.retain(|key, _| !before.contains_key(key));
        if !self.riders.is_empty() {
            let riders = self.riders.iter().map(|rider| Value::Compound(rider.write(registry, finish)));
            tags.insert(RIDERS.to_owned(), Value::List(riders.collect()));
        }
        finish(self, &mut tags);
        tags
    }

    /// Its typed fields, as today's game saves them.
    fn modelled(&self, registry: &Registry) -> Compound {
        let doubles = |vector: DVec3| Value::List(vector.to_array().map(Value::Double).into());
        let mut tags = vec![
            ("id", self.kind.name().into()),
            ("Pos", doubles(self.pos)),
            ("Motion", doubles(self.motion)),
            ("Rotation", Value::List(vec![Value::Float(self.yaw), Value::Float(self.pitch)])),
            ("OnGround", byte(self.on_ground)),
        ];
        tags.extend(self.no_gravity.then(|| ("NoGravity", byte(true))));
        tags.extend(self.inventory.as_ref().map(|inventory| ("Items", inventory.to_nbt())));
        tags.extend(self.stack().map(|stack| ("Item", Value::Compound(stack.to_nbt()))));
        match self.kind.behaviour {
            Behaviour::Mob => tags.push(("Health", Value::Float(self.health))),
            Behaviour::Item => tags.push(("Health", Value::Short(self.health as i16))),
            _ => {}
        }
        self.write_data(&mut tags, registry);
        tags.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    fn write_data(&self, tags: &mut Vec<(&str, Value)>, registry: &Registry) {
        match &self.data {
            EntityData::None => {}
            EntityData::Item(item) => {
                tags.extend([("Age", Value::Short(item.age)), ("PickupDelay", Value::Short(item.pickup_delay))]);
            }
            EntityData::FallingBlock(falling) => tags.extend([
                ("BlockState", block_to_nbt(falling.block, registry)),
                ("Time", Value::Int(falling.time)),
                ("DropItem", byte(falling.drops_item)),
            ]),
            EntityData::Tnt(tnt) => {
                tags.extend([("fuse", Value::Short(tnt.fuse)), ("explosion_power", Value::Float(tnt.power))]);
                tags.extend(tnt.block.map(|block| ("block_state", block_to_nbt(block, registry))));
            }
            EntityData::Minecart(cart) => {
                tags.push(("FlippedRotation", byte(cart.is_flipped)));
                match self.kind.behaviour {
                    Behaviour::HopperMinecart => tags.push(("Enabled", byte(!cart.is_locked))),
                    Behaviour::TntMinecart => tags.push(("fuse", Value::Int(cart.fuse.unwrap_or(-1)))),
                    Behaviour::FurnaceMinecart => tags.extend([
                        ("Fuel", Value::Short(cart.fuel)),
                        ("PushX", Value::Double(cart.push.x)),
                        ("PushZ", Value::Double(cart.push.z)),
                    ]),
                    _ => {}
                }
            }
            EntityData::Arrow(arrow) => {
                tags.extend([("inGround", byte(arrow.in_ground)), ("life", Value::Short(arrow.life))]);
            }
            EntityData::Rocket(rocket) => tags.extend([
                ("Life", Value::Int(rocket.life)),
                ("LifeTime", Value::Int(rocket.lifetime)),
                ("ShotAtAngle", byte(rocket.is_shot)),
            ]),
            EntityData::Fireball(fireball) => tags.push(("acceleration_power", Value::Double(fireball.thrust))),
            EntityData::Hanging(hanging) => self.write_hanging(hanging, tags),
            EntityData::Living(living) => {
                tags.extend(living.no_ai.then(|| ("NoAI", byte(true))));
                tags.extend(living.is_sheared.then(|| ("Sheared", byte(true))));
            }
        }
    }

    fn write_hanging(&self, hanging: &Hanging, tags: &mut Vec<(&str, Value)>) {
        let number = |sides: &[Direction]| sides.iter().position(|&side| side == hanging.facing).unwrap_or(0) as i8;
        let mut anchor = self.pos;
        if let Some([width, height]) = hanging.picture {
            tags.push(("facing", Value::Byte(number(&PAINTING_SIDES))));
            // A painting of an even size has its middle half a block to the left of its cell's, or above it.
            let left = hanging.facing.counter_clockwise().offset().as_dvec3();
            anchor -= (left * f64::from(1 - width % 2) + DVec3::Y * f64::from(1 - height % 2)) / 2.0;
        } else {
            tags.push(("Facing", Value::Byte(number(&FRAME_SIDES))));
            tags.push(("ItemRotation", Value::Byte(hanging.rotation as i8)));
        }
        let cell = anchor.floor().as_ivec3().to_array();
        tags.push(("block_pos", Value::IntArray(IntArray::new(cell.into()))));
        tags.extend(["TileX", "TileY", "TileZ"].into_iter().zip(cell.map(Value::Int)));
    }
}

impl Entities {
    /// For our own files: the game's tags, and with them all that the simulation needs to go on exactly.
    pub fn to_saved(&self, registry: &Registry) -> Vec<Compound> {
        let add_progress = |entity: &Entity, tags: &mut Compound| {
            tags.insert(SAVED_ID.to_owned(), Value::Long(entity.id.0.cast_signed()));
            tags.extend(fastnbt::to_value(entity.progress).map(|progress| (SAVED_PROGRESS.to_owned(), progress)));
        };
        self.iter().map(|entity| entity.write(registry, &add_progress)).collect()
    }

    pub fn from_saved(saved: impl IntoIterator<Item = Compound>, registry: &Registry) -> Self {
        let mut take_progress = |entity: &mut Entity| {
            let tags = Arc::make_mut(&mut entity.tags);
            let id = tags.remove(SAVED_ID).and_then(|id| u64::try_from(id.as_i64()?).ok());
            entity.id = EntityId(id.unwrap_or(0));
            let progress = tags.remove(SAVED_PROGRESS).and_then(|progress| fastnbt::from_value(&progress).ok());
            entity.progress = progress.unwrap_or_default();
        };
        let entities = saved.into_iter().filter_map(|tags| Entity::from_nbt(tags, registry));
        entities.update(|entity| entity.for_each_mut(&mut take_progress)).collect()
    }
}

fn read_data(data: &mut EntityData, kind: &EntityKind, fields: Fields, registry: &Registry) {
    let stack = || Stack::from_nbt(compound(fields.0.get("Item")?)?);
    let short_at = |key| fields.number(key).unwrap_or(0.0) as i16;
    match data {
        EntityData::None => {}
        EntityData::Item(item) => {
            (item.stack, item.age, item.pickup_delay) = (stack(), short_at("Age"), short_at("PickupDelay"));
        }
        EntityData::FallingBlock(falling) => {
            falling.block = fields.block("BlockState", registry).unwrap_or_else(|| registry.named("sand"));
            falling.time = fields.number("Time").unwrap_or(0.0) as i32;
            falling.drops_item = fields.number("DropItem") != Some(0.0);
        }
        EntityData::Tnt(tnt) => {
            tnt.block = fields.block("block_state", registry);
            tnt.fuse = fields.first(&["fuse", "Fuse"]).map_or(Tnt::FUSE, |fuse| fuse as i16);
            tnt.power = fields.number("explosion_power").map_or(Tnt::POWER, |power| power.clamp(0.0, 128.0) as f32);
        }
        EntityData::Minecart(cart) => {
            let push = |key| fields.number(key).unwrap_or(0.0).clamp(-1e3, 1e3);
            *cart = Minecart {
                is_nan: fields.numbers::<3>("Motion").is_some_and(|motion| DVec3::from(motion).is_nan()),
                is_flipped: fields.flag("FlippedRotation"),
                is_locked: fields.number("Enabled") == Some(0.0),
                fuel: short_at("Fuel"),
                push: DVec3::new(push("PushX"), 0.0, push("PushZ")),
                fuse: fields.first(&["fuse", "TNTFuse"]).filter(|&fuse| fuse >= 0.0).map(|fuse| fuse as i32),
            };
        }
        EntityData::Arrow(arrow) => (arrow.in_ground, arrow.life) = (fields.flag("inGround"), short_at("life")),
        EntityData::Rocket(rocket) => {
            [rocket.life, rocket.lifetime] = ["Life", "LifeTime"].map(|key| fields.number(key).unwrap_or(0.0) as i32);
            rocket.is_shot = fields.flag("ShotAtAngle");
        }
        EntityData::Fireball(fireball) => {
            let within = |key, least, most| fields.number(key).map(|number| number.clamp(least, most));
            fireball.thrust = within("acceleration_power", -10.0, 10.0).unwrap_or(fireball.thrust);
            fireball.power = within("ExplosionPower", 0.0, 127.0).unwrap_or(fireball.power);
        }
        EntityData::Hanging(hanging) => {
            let sides: &[Direction] = if hanging.picture.is_some() { &PAINTING_SIDES } else { &FRAME_SIDES };
            let facing = fields.first(&["facing", "Facing"]).and_then(|number| sides.get(number as usize));
            hanging.facing = *facing.unwrap_or(&sides[0]);
            let title = ["variant", "Motive"].iter().find_map(|key| fields.0.get(*key)?.as_str()).unwrap_or_default();
            hanging.picture = hanging.picture.map(|_| painting_size(&heck::AsSnakeCase(short(title)).to_string()));
            hanging.item = stack().filter(|_| hanging.picture.is_none());
            hanging.rotation = short_at("ItemRotation").rem_euclid(8) as u8;
            (hanging.is_fixed, hanging.is_invisible) = (fields.flag("Fixed"), fields.flag("Invisible"));
        }
        EntityData::Living(living) => {
            let is_stand = kind.behaviour == Behaviour::ArmorStand;
            let is_slime = matches!(kind.short_name(), "slime" | "magma_cube");
            *living = Living {
                no_ai: !is_stand && fields.flag("NoAI"),
                is_baby: short_at("Age") < 0 || fields.flag("IsBaby") || fields.flag("Small"),
                is_marker: is_stand && fields.flag("Marker"),
                is_invisible: is_stand && fields.flag("Invisible"),
                scale: if is_slime { short_at("Size").clamp(0, 126) as u8 + 1 } else { 1 },
                dye: fields.number("Color").filter(|dye| (0.0..16.0).contains(dye)).map(|dye| dye as u8),
                is_sheared: kind.fleece.is_some() && fields.flag("Sheared"),
            };
        }
    }
}

/// Reads tags as the game does: a number may be of any type, and what is missing or makes no sense has its default.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a Compound);

impl Fields<'_> {
    fn number(self, key: &str) -> Option<f64> {
        self.0.get(key)?.as_f64().filter(|number| !number.is_nan())
    }

    /// The first of these that is there, for a tag that was renamed.
    fn first(self, keys: &[&str]) -> Option<f64> {
        keys.iter().find_map(|key| self.number(key))
    }

    fn flag(self, key: &str) -> bool {
        self.number(key).is_some_and(|number| number != 0.0)
    }

    fn numbers<const N: usize>(self, key: &str) -> Option<[f64; N]> {
        let Value::List(list) = self.0.get(key)? else { return None };
        list.iter().filter_map(Value::as_f64).collect_array()
    }

    fn block(self, key: &str, registry: &Registry) -> Option<StateId> {
        let state = compound(self.0.get(key)?)?;
        let properties = state.get("Properties").and_then(compound).into_iter().flatten();
        let properties = properties.filter_map(|(key, value)| Some((&**key, value.as_str()?))).collect_vec();
        let name = state.get("Name")?.as_str()?;
        Some(registry.intern(registry.block(name).map_or(name, |block| &block.name), &properties))
    }
}

fn place(fields: Fields) -> Option<DVec3> {
    let pos = DVec3::from(fields.numbers("Pos").unwrap_or_default());
    pos.abs().cmplt(DVec3::splat(WORLD_LIMIT.into())).all().then_some(pos)
}

fn is_entity(value: &Value) -> bool {
    compound(value).is_some_and(|tags| kind_name(tags).is_some() && place(Fields(tags)).is_some())
}

fn byte(flag: bool) -> Value {
    Value::Byte(flag.into())
}

fn block_to_nbt(block: StateId, registry: &Registry) -> Value {
    let state = &registry[block];
    let properties: Compound = state.properties().map(|(key, value)| (key.to_owned(), value.into())).collect();
    let properties = (!properties.is_empty()).then(|| ("Properties".to_owned(), Value::Compound(properties)));
    Value::Compound([("Name".to_owned(), state.name().into())].into_iter().chain(properties).collect())
}
