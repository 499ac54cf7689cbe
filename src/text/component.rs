//! The words of the game's text components, which hold names and the lines of signs.

use fastnbt::Value;
use serde_json::Value as Json;

/// Text was plain to 1.7, then JSON, and is NBT from 1.21.5. A line that merely looks like JSON has plain ones beside it.
pub fn plain_lines(lines: &[&Value]) -> Vec<String> {
    let is_all_json = lines.iter().all(|line| as_json(line).is_some());
    let text = |line: &&Value| match as_json(line) {
        Some(json) if is_all_json || json.is_object() => plain(&json),
        _ => plain(&serde_json::to_value(line).unwrap_or_default()),
    };
    lines.iter().map(text).collect()
}

/// The words of a text component of any era. They may hold control codes.
pub fn plain_text(text: &Value) -> String {
    plain_lines(&[text]).remove(0)
}

fn as_json(value: &Value) -> Option<Json> {
    let is_component = |json: &Json| json.is_string() || json.is_object();
    serde_json::from_str(value.as_str()?).ok().filter(|json| match json {
        Json::Array(parts) => !parts.is_empty() && parts.iter().all(is_component),
        json => is_component(json) || json.is_null(),
    })
}

/// A text component's words, without the `§` codes that style them.
fn plain(component: &Json) -> String {
    match component {
        Json::String(text) => {
            let mut parts = text.split('§');
            parts.next().unwrap_or_default().chars().chain(parts.flat_map(|part| part.chars().skip(1))).collect()
        }
        Json::Array(parts) => parts.iter().map(plain).collect(),
        Json::Object(fields) => {
            let own =
                ["text", "", "fallback", "translate", "keybind", "selector"].iter().find_map(|key| fields.get(*key));
            own.into_iter().chain(fields.get("extra")).map(plain).collect()
        }
        Json::Null => String::new(),
        Json::Bool(_) | Json::Number(_) => component.to_string(),
    }
}
