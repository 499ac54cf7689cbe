//! Data in a command: reading it, and comparing it as the game does.

use fastnbt::Value;

use super::Word;
use crate::block::short;
pub use crate::snbt::write;
use crate::snbt::{self, unwrapped};
use crate::text::Diagnostic;
use crate::world::Compound;

/// Reads a word that is a compound.
pub fn parse(word: Word<'_>) -> Result<Compound, Diagnostic> {
    snbt::parse(word.text).map_err(|error| {
        word.part(error.span).mistake(error.message).help("data looks like {Items:[{Slot:0b,id:\"stone\",count:1}]}")
    })
}

/// Whether `found` holds all that `wanted` does.
pub fn has_fields(found: &Compound, wanted: &Compound) -> bool {
    wanted.iter().all(|(key, wanted)| match (found.get(key), wanted) {
        (Some(found), _) => includes(found, wanted),
        // The game leaves out a list that is empty.
        (None, Value::List(items)) => items.is_empty(),
        (None, _) => false,
    })
}

/// As in the game, what is found may have more fields and items. Numbers need not have the same type.
pub fn includes(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Compound(found), Value::Compound(wanted)) => has_fields(found, wanted),
        (Value::List(found), Value::List(wanted)) if wanted.is_empty() => found.is_empty(),
        (Value::List(found), Value::List(wanted)) => {
            wanted.iter().all(|wanted| found.iter().any(|found| includes(unwrapped(found), unwrapped(wanted))))
        }
        (Value::String(found), Value::String(wanted)) => short(found) == short(wanted),
        (Value::Float(found), Value::Double(wanted)) => (*found - *wanted as f32).abs() < f32::EPSILON,
        _ => found == wanted || found.as_f64().is_some_and(|number| wanted.as_f64() == Some(number)),
    }
}
