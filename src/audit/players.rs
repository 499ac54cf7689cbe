//! What is said of a save's players.

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use crate::block::short;
use crate::geom::{cell_of, spaced};
use crate::item::Stack;
use crate::text::{Diagnostic, printable};
use crate::world::contents::{stack_lines, stacks_json};
use crate::world::holdings;
use crate::world::records::{EQUIPMENT_SLOTS, PlayerRecord};

/// Those with this name or UUID. An offline server can have two of one name.
pub fn named(players: Vec<PlayerRecord>, wanted: &str) -> Result<Vec<PlayerRecord>, Diagnostic> {
    let digits = |uuid: &str| uuid.replace('-', "").to_lowercase();
    let (found, others): (Vec<_>, Vec<_>) = players.into_iter().partition(|player| {
        player.name.to_lowercase() == wanted.trim().to_lowercase()
            || player.uuid.as_deref().is_some_and(|uuid| digits(uuid) == digits(wanted.trim()))
    });
    if found.is_empty() {
        let error = Diagnostic::new(format!("no player of this world is called `{wanted}`"));
        return Err(error.suggest(wanted, others.iter().map(|player| &player.name)));
    }
    Ok(found)
}

/// All that a player carries, wears and has in their ender chest.
pub fn stacks(player: &PlayerRecord) -> Vec<Stack> {
    player.inventory.stacks().chain(player.ender_chest.stacks()).map(|(_, stack)| stack.clone()).collect()
}

pub fn json(player: &PlayerRecord) -> Json {
    json!({
        "name": player.name,
        "uuid": player.uuid,
        "dimension": player.dimension,
        "pos": cell_of(player.pose.feet()),
        "last_seen": player.last_seen,
        "bed": player.bed.as_ref().map(|(pos, dimension)| json!({ "dimension": dimension, "pos": pos })),
        "inventory": stacks_json(player.inventory.stacks()),
        "ender_chest": stacks_json(player.ender_chest.stacks()),
    })
}

/// `2026-03-01 18:20`, in UTC.
pub fn date(seconds: i64) -> String {
    Timestamp::from_second(seconds).map_or_else(|_| "unknown".to_owned(), |time| time.strftime("%F %R").to_string())
}

pub fn last_seen(player: &PlayerRecord) -> String {
    player.last_seen.map_or_else(|| "unknown".to_owned(), date)
}

/// The commonest of the things that a player has, on one line.
pub fn belongings(player: &PlayerRecord) -> String {
    holdings::list_counts(holdings::totals(&stacks(player)), 3, |item, count| format!("{count} {item}"))
}

/// Everything about a player, safe to show on a terminal.
pub fn lines(player: &PlayerRecord) -> Vec<String> {
    let uuid = player.uuid.as_ref().filter(|uuid| **uuid != player.name);
    let mut lines = vec![
        [Some(&player.name), uuid].into_iter().flatten().join("  "),
        format!("  at {} in {}", spaced(cell_of(player.pose.feet())), short(&player.dimension)),
    ];
    lines.extend(player.last_seen.map(|time| format!("  last seen {} UTC", date(time))));
    lines
        .extend(player.bed.iter().map(|(pos, dimension)| format!("  bed at {} in {}", spaced(*pos), short(dimension))));
    for entity in &player.companions {
        lines.push(format!("  with {}", super::holders::Holder::entity(entity, &"".into())));
    }
    for (title, inventory) in [("inventory", &player.inventory), ("ender chest", &player.ender_chest)] {
        lines.push(format!("{title}{}", if inventory.stacks().next().is_none() { ": empty" } else { "" }));
        for (slot, stack) in inventory.stacks() {
            let name = EQUIPMENT_SLOTS.iter().find(|(_, number)| *number == slot).map(|(name, _)| (*name).to_owned());
            stack_lines(&name.unwrap_or_else(|| format!("slot {slot}")), stack, 1, &mut lines);
        }
    }
    lines.iter().map(|line| printable(line).into_owned()).collect()
}
