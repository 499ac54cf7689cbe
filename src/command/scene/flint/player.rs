//! The player of a Flint test: a game mode, an inventory, and a right click.
//!
//! The player stays where `tp` put them, and does not fall.

use serde_json::{Value, json};

use super::fields::{Fields, plain};
use super::{Runner, Verdict, broken, unsupported};
use crate::block::{Registry, short};
use crate::entity::Entity;
use crate::geom::{BlockBox, Direction, Pose, cell_of};
use crate::item::{Inventory, ItemBehaviour, Stack};
use crate::sim::Action;
use crate::sim::hands::{Act, Click, Mode, is_thrown};
use crate::world::Compound;

pub(super) const ALIAS: &str = "player";

/// How far a player in creative mode reaches.
const REACH: f64 = 5.0;
const HOTBAR: usize = 9;
/// The hotbar and the three rows above it. What is worn comes after them.
const POCKETS: usize = 36;
const WORN: [&str; 5] = ["offhand", "helmet", "chestplate", "leggings", "boots"];
const OFF_HAND: usize = POCKETS;

pub(super) struct Player {
    inventory: Inventory,
    selected: usize,
    mode: Mode,
    /// All that the player had picked up when the inventory last took it in.
    collected: Vec<Stack>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            inventory: Inventory::new(POCKETS + WORN.len()),
            selected: 0,
            mode: Mode::Instant,
            collected: Vec::new(),
        }
    }
}

/// Tests write both `hotbar1` and `hotbar_1`.
fn slot_number(name: &str) -> Result<usize, Verdict> {
    let key = name.to_lowercase().replace('_', "");
    let in_hotbar = key.strip_prefix("hotbar").and_then(|number| hotbar_slot(number.parse().ok()?));
    let worn = WORN.iter().position(|worn| *worn == key).map(|place| POCKETS + place);
    in_hotbar.or(worn).ok_or_else(|| unsupported(format!("the slot `{name}`")))
}

fn hotbar_slot(number: usize) -> Option<usize> {
    (1..=HOTBAR).contains(&number).then(|| number - 1)
}

pub(super) fn is_nothing(item: &str) -> bool {
    matches!(short(item), "air" | "empty" | "None" | "")
}

/// An item is written as its name, or as fields with its name under `id` or `item`.
pub(super) fn item_fields(item: Value) -> Result<Fields, Verdict> {
    match item {
        Value::Object(mut fields) => {
            let name = fields.shift_remove("item");
            fields.extend(name.map(|name| ("id".to_owned(), name)));
            Ok(Fields::new(fields))
        }
        Value::String(_) | Value::Null => item_fields(json!({ "id": item })),
        other => Err(broken(format!("expected an item, found {other}"))),
    }
}

/// A stack's tags, and beside them its components, which a check may name directly.
pub(super) fn item_tags(stack: &Stack) -> Compound {
    let mut tags = stack.to_nbt();
    if let Some(fastnbt::Value::Compound(components)) = tags.get("components").cloned() {
        tags.extend(components);
    }
    tags.entry("minecraft:damage".to_owned()).or_insert(fastnbt::Value::Int(0));
    tags
}

fn stack(item: Value, registry: &Registry) -> Result<Option<Stack>, Verdict> {
    let mut fields = item_fields(item)?;
    let Some(name) = fields.optional::<String>("id")?.filter(|name| !is_nothing(name)) else { return Ok(None) };
    let item = registry.items().find(&name).ok_or_else(|| unsupported(format!("the item `{name}`")))?;
    let plain = Stack::new(item, fields.optional("count")?.unwrap_or(1));
    let mut components = fields.into_data()?.into_tags();
    if let Some(fastnbt::Value::Compound(listed)) = components.remove("components") {
        components.extend(listed);
    }
    let stack = components.into_iter().fold(plain, |stack, (name, value)| stack.with_component(&name, value));
    Ok((stack.count > 0).then_some(stack))
}

impl Player {
    pub fn set_up(mut fields: Fields, registry: &Registry) -> Result<Self, Verdict> {
        let mut player = Self::default();
        player.select(fields.optional("selected_hotbar")?.unwrap_or(1))?;
        fields.optional("game_mode")?.map_or(Ok(()), |mode| player.set_mode(&mode))?;
        for (slot, item) in fields.optional::<serde_json::Map<String, Value>>("inventory")?.unwrap_or_default() {
            player.inventory.set(slot_number(&slot)?, stack(item, registry)?);
        }
        fields.finish("`player`").map(|()| player)
    }

    pub fn select(&mut self, number: usize) -> Result<(), Verdict> {
        self.selected = hotbar_slot(number).ok_or_else(|| broken("the hotbar's slots run from 1 to 9"))?;
        Ok(())
    }

    fn set_mode(&mut self, mode: &Value) -> Result<(), Verdict> {
        let name = plain(mode).to_lowercase().replace("creative", "instant");
        self.mode = name.parse().map_err(|_| broken(format!("there is no game mode {mode}")))?;
        Ok(())
    }

    pub fn slot(&self, name: &str) -> Result<Option<&Stack>, Verdict> {
        Ok(self.inventory.get(slot_number(name)?))
    }

    /// As in the game, the hand and the off hand come first, then the other stacks of that item, and then a free slot.
    fn pocket(&mut self, stack: &Stack, registry: &Registry) {
        let started = [self.selected, OFF_HAND].into_iter().chain(0..POCKETS);
        let started: Vec<_> = started.filter(|&slot| self.inventory.get(slot).is_some()).collect();
        self.inventory.add_among(started.into_iter().chain(0..POCKETS), stack, registry.items());
    }

    /// Takes in what the player has picked up since the last time.
    pub fn collect(&mut self, carried: &[Stack], registry: &Registry) {
        for stack in carried {
            let before = self.collected.iter().find(|old| old.stacks_with(stack)).map_or(0, |old| old.count);
            self.pocket(&stack.with_count(stack.count.saturating_sub(before)), registry);
        }
        self.collected = carried.to_vec();
    }
}

/// The player as an entity, for a check.
pub(super) fn body(pose: Pose) -> Entity {
    let mut body = Entity::of(ALIAS, pose.feet());
    (body.yaw, body.pitch) = (pose.yaw as f32, pose.pitch as f32);
    body
}

impl Runner<'_> {
    pub(super) fn set_slot(&mut self, mut fields: Fields) -> Result<(), Verdict> {
        let slot = slot_number(&fields.take::<String>("slot")?)?;
        let (item, count) = (fields.optional("item")?.unwrap_or_default(), fields.optional("count")?);
        fields.finish("`set_slot`")?;
        let held = stack(item, self.session.registry())?.map(|held| held.with_count(count.unwrap_or(held.count)));
        self.player.inventory.set(slot, held.filter(|held| held.count > 0));
        Ok(())
    }

    /// An action that names an item first puts it into the first slot, and selects that.
    fn held(&mut self, fields: &mut Fields) -> Result<Option<Stack>, Verdict> {
        if let Some(item) = fields.optional("item")? {
            self.player.inventory.set(0, stack(item, self.session.registry())?);
            self.player.selected = 0;
        }
        Ok(self.player.inventory.get(self.player.selected).cloned())
    }

    pub(super) fn use_item_on(&mut self, mut fields: Fields) -> Result<(), Verdict> {
        let (held, pos) = (self.held(&mut fields)?, fields.cell()?);
        let face = match fields.take::<String>("face")?.to_lowercase().as_str() {
            "top" => Direction::Up,
            "bottom" => Direction::Down,
            side => side.parse().map_err(|_| broken(format!("there is no face `{side}`")))?,
        };
        fields.finish("`use_item_on`")?;
        self.click(Click { held, look: self.caller.pose, ..Click::on(pos, face) })
    }

    pub(super) fn interact(&mut self, mut fields: Fields) -> Result<(), Verdict> {
        let (held, look) = (self.held(&mut fields)?, self.caller.pose);
        fields.finish("`interact`")?;
        let registry = self.session.registry();
        let throw = held.clone().filter(|held| is_thrown(registry, held)).map(|held| Click {
            held: Some(held),
            look,
            is_aimed: true,
            ..Click::on(cell_of(look.eye), Direction::Up)
        });
        let click = Click::aimed(self.session.sim().world(), registry, look, REACH, held).or(throw);
        click.map_or(Ok(()), |click| self.click(click))
    }

    fn click(&mut self, click: Click) -> Result<(), Verdict> {
        let has_shield = self.player.inventory.get(OFF_HAND).is_some_and(|held| held.item.is("shield"));
        let click = Click { mode: self.player.mode, has_shield, ..click };
        self.session.touch(BlockBox::cell(click.pos));
        let Click { held, gained, .. } = self.session.sim().foresee(click.clone());
        // A click that does nothing is a result, which the test's checks judge.
        _ = self.apply(Action::Hands(Act::Use(Box::new(click))))?;
        self.player.inventory.set(self.player.selected, held);
        for stack in &gained {
            let has_one = self.player.inventory.stacks().any(|(_, held)| held.stacks_with(stack));
            if !(has_one && self.player.mode == Mode::Instant && is_filled(stack, self.session.registry())) {
                self.player.pocket(stack, self.session.registry());
            }
        }
        Ok(())
    }
}

/// In creative mode, filling a bucket or a bottle gives no second one of the same.
fn is_filled(stack: &Stack, registry: &Registry) -> bool {
    matches!(registry.items().facts(&stack.item).behaviour, ItemBehaviour::FilledBucket | ItemBehaviour::Potion)
}
