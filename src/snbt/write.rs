//! From values to text that reads back equal, with keys in order and no control codes.

use std::fmt::Write;

use fastnbt::Value;
use itertools::Itertools;

use super::{Fields, is_bare, unwrapped};
use crate::text::printable;

/// What fits in this many bytes is kept on one line.
const SHORT_LINE: usize = 72;

/// A compound on one line.
pub fn write(fields: &Fields) -> String {
    let field = |(name, value): (&String, &Value)| format!("{}:{}", key(name), write_value(value));
    format!("{{{}}}", fields.iter().sorted_by_key(|(name, _)| *name).map(field).join(","))
}

pub fn write_value(value: &Value) -> String {
    match value {
        Value::Byte(number) => format!("{number}b"),
        Value::Short(number) => format!("{number}s"),
        Value::Int(number) => number.to_string(),
        Value::Long(number) => format!("{number}L"),
        Value::Float(number) => format!("{number:?}f"),
        Value::Double(number) => format!("{number:?}d"),
        Value::String(text) => quote(text),
        Value::ByteArray(items) => format!("[B;{}]", items.iter().map(|item| format!("{item}b")).join(",")),
        Value::IntArray(items) => format!("[I;{}]", items.iter().join(",")),
        Value::LongArray(items) => format!("[L;{}]", items.iter().map(|item| format!("{item}L")).join(",")),
        Value::List(items) => format!("[{}]", as_typed(items).map(write_value).join(",")),
        Value::Compound(fields) => write(fields),
    }
}

/// A mixed list's items without their wrappers. Where that would leave a list of one type, they are no wrappers.
fn as_typed(items: &[Value]) -> impl Iterator<Item = &Value> {
    let inner = |item| Some(unwrapped(item)).filter(|inner| !matches!(inner, Value::Compound(_))).unwrap_or(item);
    let is_mixed = !items.iter().map(inner).map(std::mem::discriminant).all_equal();
    items.iter().map(move |item| if is_mixed { inner(item) } else { item })
}

/// A compound as an indented tree, a line for each field or item. Short ones stay on one line.
pub fn pretty(fields: &Fields) -> Vec<String> {
    let mut lines = vec!["{".to_owned()];
    write_fields(fields, 1, &mut lines);
    lines.push("}".to_owned());
    lines
}

fn write_fields(fields: &Fields, depth: usize, lines: &mut Vec<String>) {
    for (name, value) in fields.iter().sorted_by_key(|(name, _)| *name) {
        write_tree(&format!("{}: ", key(name)), value, depth, lines);
    }
}

fn write_tree(label: &str, value: &Value, depth: usize, lines: &mut Vec<String>) {
    let indent = "  ".repeat(depth);
    let is_long = || room_after(value, SHORT_LINE).is_none();
    match value {
        Value::Compound(fields) if is_long() => {
            lines.push(format!("{indent}{label}{{"));
            write_fields(fields, depth + 1, lines);
            lines.push(format!("{indent}}},"));
        }
        Value::List(items) if is_long() => {
            lines.push(format!("{indent}{label}["));
            as_typed(items).for_each(|item| write_tree("", item, depth + 1, lines));
            lines.push(format!("{indent}],"));
        }
        _ => lines.push(format!("{indent}{label}{},", write_value(value))),
    }
}

/// How many of `room` bytes a value leaves, or `None` as soon as it is known not to fit.
fn room_after(value: &Value, room: usize) -> Option<usize> {
    match value {
        Value::Compound(fields) => fields
            .iter()
            .try_fold(room.checked_sub(1)?, |room, (name, value)| room_after(value, room.checked_sub(name.len() + 2)?)),
        Value::List(items) => {
            items.iter().try_fold(room.checked_sub(1)?, |room, item| room_after(item, room.checked_sub(1)?))
        }
        _ => room.checked_sub(write_value(value).len()),
    }
}

/// A field's name, in quotes if it needs them.
pub fn key(name: &str) -> String {
    if !name.is_empty() && name.chars().all(is_bare) { name.to_owned() } else { quote(name) }
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.split_inclusive(|_| true) {
        let _ = match character {
            "\"" | "\\" => write!(quoted, "\\{character}"),
            _ if printable(character) == character => quoted.write_str(character),
            _ => character.encode_utf16().try_for_each(|unit| write!(quoted, "\\u{unit:04x}")),
        };
    }
    quoted + "\""
}
