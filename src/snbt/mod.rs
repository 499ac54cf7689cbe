//! SNBT, which is NBT as text, in the syntax of Minecraft 1.21.5.
//!
//! fastsnbt takes neither the spaces nor the booleans that the game itself copies out, nor anything of 1.21.5.

mod number;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::collections::HashMap;
use std::ops::Range;

use fastnbt::Value;
pub use read::{parse, parse_value};
pub use write::{key, pretty, write, write_value};

type Fields = HashMap<String, Value>;

/// What is wrong with a text, and which of its bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub span: Range<usize>,
}

/// An item of a list, as it was typed.
///
/// A list in a file has one type. So the game stores a mixed list as compounds, with each other item under an empty key.
pub fn unwrapped(item: &Value) -> &Value {
    match item {
        Value::Compound(fields) if fields.len() == 1 => fields.get("").unwrap_or(item),
        _ => item,
    }
}

/// A list of these items, as a file holds it.
pub fn list(items: Vec<Value>) -> Value {
    let is_mixed = items.windows(2).any(|pair| std::mem::discriminant(&pair[0]) != std::mem::discriminant(&pair[1]));
    let wrapped = |item: Value| {
        if is_mixed && !matches!(item, Value::Compound(_)) {
            Value::Compound([(String::new(), item)].into())
        } else {
            item
        }
    };
    Value::List(items.into_iter().map(wrapped).collect())
}

/// Whether a character may stand in a string that has no quotes.
fn is_bare(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-+.".contains(character)
}
