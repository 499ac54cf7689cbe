//! An entity in words, for the inspector and the console.

use glam::DVec3;
use itertools::Itertools;

use crate::block::Registry;
use crate::entity::{Behaviour, DroppedItem, Entity, EntityData, Push};
use crate::geom::spaced;
use crate::text::printable;

/// `minecart`, `sheep "Dolly"` or `item: 3 coal`. It is safe to show on a terminal.
pub fn entity_title(entity: &Entity, registry: &Registry) -> String {
    let name = entity.name().map(|name| format!(" \"{name}\"")).unwrap_or_default();
    let subject = match &entity.data {
        EntityData::FallingBlock(falling) => Some(registry[falling.block].block.short_name().to_owned()),
        _ => entity.stack().map(ToString::to_string),
    };
    let subject = subject.map(|subject| format!(": {subject}")).unwrap_or_default();
    printable(&format!("{}{name}{subject}", entity.kind.short_name())).into_owned()
}

/// What the simulation leaves out of what this entity does in the game.
pub fn entity_limit(entity: &Entity) -> Option<&'static str> {
    match entity.kind.behaviour {
        Behaviour::Inert => Some("it is not simulated, and stays where it is"),
        Behaviour::Mob if entity.progress.wander.is_some() => Some("it wanders, and does nothing else"),
        Behaviour::Mob if entity.living().is_some_and(|mob| mob.no_ai) => None,
        Behaviour::Mob => Some("it falls, is pushed, rides and presses plates, but it does not think"),
        Behaviour::Minecart if entity.kind.carries.is_some() && entity.inventory.is_none() => {
            Some("it rolls, but the block that it carries is not simulated")
        }
        _ => None,
    }
}

/// A label and a line of text for each fact. They are safe to show on a terminal.
pub fn entity_rows(entity: &Entity, registry: &Registry) -> Vec<(&'static str, String)> {
    let vector = |vector: DVec3| vector.to_array().map(|number| (number * 1e4).round() / 1e4 + 0.0).iter().join(" ");
    let size = entity.bounds().size();
    let mut rows = vec![("position", vector(entity.pos))];
    rows.push(match entity.progress.asleep_since {
        _ if entity.is_nan_cart() => ("motion", "not a number, so only pistons move it".to_owned()),
        Some(tick) => ("motion", format!("at rest since tick {tick}")),
        None => ("motion", format!("{} blocks a tick", vector(entity.motion))),
    });
    rows.push(("size", format!("{:.2} wide, {:.2} high", size.x.max(size.z), size.y)));
    rows.extend(state_rows(entity));
    rows.extend((entity.progress.burning > 0).then(|| ("alight", format!("for {} ticks", entity.progress.burning))));
    rows.extend(entity.is_invulnerable.then(|| ("health", "nothing harms it".to_owned())));
    rows.extend(entity.progress.impulse.map(|impulse| {
        let block = registry[impulse.block].block.short_name().replace('_', " ");
        let act = match impulse.push {
            Push::Launched => format!("launched by the {block}"),
            Push::Shoved => format!("pushed by the {block}"),
            Push::Flung => format!("flung by the {block}"),
            Push::Blasted => "thrown by the blast".to_owned(),
        };
        ("moved", format!("{act} at {}", spaced(impulse.pos)))
    }));
    rows.extend(entity.riders.iter().map(|rider| ("rider", entity_title(rider, registry))));
    match &entity.inventory {
        Some(inventory) => {
            rows.extend(inventory.stacks().map(|(slot, stack)| ("holds", format!("slot {slot}: {stack}"))));
        }
        None if entity.stack().is_none() => {
            rows.extend(entity.stacks().iter().map(|stack| ("holds", stack.to_string())));
        }
        None => {}
    }
    rows.extend(entity_limit(entity).map(|limit| ("limit", limit.to_owned())));
    rows.into_iter().map(|(label, text)| (label, printable(&text).into_owned())).collect()
}

fn state_rows(entity: &Entity) -> Vec<(&'static str, String)> {
    let rows = match &entity.data {
        EntityData::Item(item) if item.age == DroppedItem::AGELESS => {
            vec![Some(("age", "it never vanishes".to_owned()))]
        }
        EntityData::Item(item) => vec![Some(("age", format!("{} of {} ticks", item.age, DroppedItem::LIFETIME)))],
        EntityData::Tnt(tnt) => vec![Some(("fuse", format!("{} ticks", tnt.fuse)))],
        EntityData::Minecart(cart) => vec![
            cart.fuse.map(|fuse| ("fuse", format!("{fuse} ticks"))),
            (cart.fuel > 0).then(|| ("fuel", format!("{} ticks", cart.fuel))),
            cart.is_locked.then(|| ("hopper", "locked by an activator rail".to_owned())),
        ],
        EntityData::Hanging(hanging) => vec![
            Some(("facing", hanging.facing.to_string())),
            hanging.picture.is_none().then(|| ("signal", format!("a comparator reads {}", hanging.signal()))),
        ],
        EntityData::Living(living) => vec![
            living.is_baby.then(|| ("age", "a baby, or small".to_owned())),
            living.is_sheared.then(|| ("wool", "sheared".to_owned())),
            living.no_ai.then(|| ("no AI", "only pistons and vehicles move it".to_owned())),
        ],
        _ => Vec::new(),
    };
    rows.into_iter().flatten().collect()
}
