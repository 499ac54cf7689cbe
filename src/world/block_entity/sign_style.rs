//! A sign's wax, and the colour and glow of each side, which stay among the tags that it was read with.

use std::sync::Arc;

use fastnbt::Value;

use super::{BlockData, BlockEntity};
use crate::nbt::Compound;

const SIDES: [&str; 2] = ["front_text", "back_text"];
/// Before 1.20 a sign had one side, and this was its first line.
const OLD_LINE: &str = "Text1";

/// What an item does to a sign.
#[derive(Clone, Copy, Debug)]
pub enum SignFinish<'a> {
    Wax,
    /// By the game's name for the dye, such as `light_blue`.
    Color(&'a str),
    Glow(bool),
}

/// Adds the tags that the game gives every sign.
pub(super) fn add_defaults(tags: &mut Compound) {
    if tags.contains_key(OLD_LINE) {
        return;
    }
    tags.entry("is_waxed".to_owned()).or_insert(Value::Byte(0));
    for side in SIDES {
        if let Value::Compound(text) = tags.entry(side.to_owned()).or_insert_with(|| Value::Compound(Compound::new())) {
            text.entry("messages".to_owned()).or_insert_with(|| Value::List(vec!["".into(); 4]));
            text.entry("color".to_owned()).or_insert_with(|| "black".into());
            text.entry("has_glowing_text".to_owned()).or_insert(Value::Byte(0));
        }
    }
}

impl BlockEntity {
    /// The sign with that finish on one side. `None` if it is waxed, has that finish already, or has no text to show it.
    pub fn finished(&self, finish: SignFinish, is_front: bool) -> Option<Self> {
        let BlockData::Sign(sign) = &self.data else { return None };
        let has_text = if is_front { &sign.front } else { &sign.back }.iter().any(|line| !line.is_empty());
        let mut tags = self.to_full_nbt();
        let (key, old_key, value) = match finish {
            _ if self.tag("is_waxed").and_then(Value::as_i64).is_some_and(|wax| wax != 0) => return None,
            SignFinish::Wax => ("is_waxed", "is_waxed", Value::Byte(1)),
            _ if !has_text => return None,
            SignFinish::Color(dye) => ("color", "Color", dye.into()),
            SignFinish::Glow(glows) => ("has_glowing_text", "GlowingText", Value::Byte(glows.into())),
        };
        let before = match tags.get_mut(SIDES[usize::from(!is_front)]) {
            Some(Value::Compound(text)) if key != old_key => text.insert(key.to_owned(), value.clone()),
            _ => tags.insert(old_key.to_owned(), value.clone()),
        };
        (before != Some(value)).then(|| Self { rest: Some(Arc::new(tags)), ..self.clone() })
    }
}
