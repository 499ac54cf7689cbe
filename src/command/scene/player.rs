//! The player of a Flint test: a hotbar, and a right click that uses a block or places one.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;
use serde_json::{Map, Value};

use super::Verdict;
use super::flint::{Fields, unsupported};
use crate::block::{Coverage, short};
use crate::command::Caller;
use crate::debug::Label;
use crate::geom::{BlockPos, Direction, WORLD_LIMIT};
use crate::session::Session;
use crate::sim::hands::{Act, Click, Placement};
use crate::sim::{Action, Refusal};
use crate::text::Diagnostic;

/// How far a player in creative mode reaches.
const REACH: f64 = 5.0;

#[derive(Default)]
pub(super) struct Player {
    /// Items by slot, whose name is kept without underscores since tests write both `hotbar1` and `hotbar_1`.
    slots: HashMap<String, String>,
    selected: Option<u8>,
}

impl Player {
    pub fn set_up(mut fields: Fields) -> Result<Self, Verdict> {
        let mut player = Self { selected: fields.optional("selected_hotbar")?, ..Self::default() };
        for (slot, stack) in fields.optional::<Map<String, Value>>("inventory")?.unwrap_or_default() {
            player.put(&slot, stack["id"].as_str().or(stack["item"].as_str()));
        }
        // Items are never used up, and a test that counts them is unsupported for its check of the inventory.
        fields.optional::<Value>("game_mode")?;
        fields.finish("`player`").map(|()| player)
    }

    fn put(&mut self, slot: &str, item: Option<&str>) {
        self.slots.insert(slot.replace('_', ""), item.unwrap_or("air").to_owned());
    }

    pub fn act(
        &mut self,
        verb: &str,
        mut fields: Fields,
        session: &mut Session,
        caller: &Caller,
    ) -> Result<(), Verdict> {
        let item: Option<String> = fields.optional("item")?;
        let clicked = match verb {
            "set_slot" => {
                fields.optional::<Value>("count")?;
                self.put(&fields.take::<String>("slot")?, item.as_deref());
                None
            }
            "select_hotbar" => {
                self.selected = Some(fields.take("slot")?);
                None
            }
            "use_item_on" => Some(named_face(&mut fields)?),
            _ => {
                let hit = session.sim().world().aim(session.registry(), caller.pose, REACH, |_, _| true);
                let hit = hit.ok_or_else(|| unsupported("using an item with no block in reach"))?;
                Some((hit.pos, hit.face, hit.point))
            }
        };
        fields.finish(&format!("`{verb}`"))?;
        let held = item.as_ref().or(self.slots.get(&format!("hotbar{}", self.selected.unwrap_or(1))));
        let held = held.map(|item| short(item)).filter(|item| !matches!(*item, "air" | "empty"));
        clicked.map_or(Ok(()), |clicked| click(session, caller, clicked, held))
    }
}

/// A cell, a face of it, and the point on that.
type Clicked = (BlockPos, Direction, DVec3);

fn named_face(fields: &mut Fields) -> Result<Clicked, Verdict> {
    let broken = |message: String| Verdict::Broken(Diagnostic::new(message));
    let pos: BlockPos = fields.take("pos")?;
    if pos.as_i64vec3().abs().max_element() > WORLD_LIMIT.into() {
        return Err(broken("`pos` is beyond the edge of the world".to_owned()));
    }
    let face = match fields.take::<String>("face")?.to_lowercase().as_str() {
        "top" => Direction::Up,
        "bottom" => Direction::Down,
        side => side.parse().map_err(|_| broken(format!("there is no face `{side}`")))?,
    };
    Ok((pos, face, pos.as_dvec3() + 0.5 + face.offset().as_dvec3() / 2.0))
}

/// As in the game, the block has the first say and the item the second.
fn click(
    session: &mut Session,
    caller: &Caller,
    (pos, face, point): Clicked,
    held: Option<&str>,
) -> Result<(), Verdict> {
    let registry = Arc::clone(session.registry());
    let attempt = |session: &mut Session, action| match session
        .apply(action, Label { author: Arc::clone(&caller.name), text: "a right click".into() })
    {
        Err(Refusal::Runaway(runaway)) => Err(Verdict::Broken(Diagnostic::new(runaway))),
        result => Ok(result.is_ok()),
    };
    let block = &registry[session.sim().world().block(pos).unwrap_or_default()].block;
    let placed = held.map(|item| {
        registry
            .block_of(&crate::item::Item::named(item))
            .ok_or_else(|| unsupported(format!("using the item `{item}`")))
    });
    match placed.transpose()? {
        _ if attempt(session, Action::Use(pos))? => Ok(()),
        Some(state) => {
            let placement =
                Placement::of_click(session.sim(), &Click { point, look: caller.pose, ..Click::on(pos, face) }, state);
            attempt(session, Action::Hands(Act::Place(placement))).map(drop)
        }
        None if block.coverage() == Coverage::Inert => Err(unsupported(format!("{} is not simulated", block.name))),
        None => Ok(()),
    }
}
