//! Sound scenes, Flint tests and world files, damaged at random. None may panic, or print a control code.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use tempfile::tempdir;

use super::scene::{run_test, write_junit};
use super::tests::{Console, LEVER_AND_LAMP};
use crate::block::Registry;
use crate::session::{Opening, Session};
use crate::testing::{has_control_codes, mistyped, seeded, slips};

const WORLD: &[u8] = include_bytes!("../../tests/fixtures/command/version-1.hbw");

/// The pointer of every value within `json`.
fn pointers(json: &Value, at: String) -> Vec<String> {
    let within = match json {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, value)| pointers(value, format!("{at}/{key}"))).collect()
        }
        Value::Array(items) => {
            (0..).zip(items).flat_map(|(index, item)| pointers(item, format!("{at}/{index}"))).collect()
        }
        _ => Vec::new(),
    };
    [within, vec![at]].concat()
}

/// `json` with some values replaced, mostly by awkward ones of their own type.
fn bent(mut json: Value, slips: &[[Index; 2]]) -> String {
    for [at, choice] in slips {
        let pointer = at.get(&pointers(&json, String::new())).clone();
        let Some(value) = json.pointer_mut(&pointer) else { continue };
        let choices = match value {
            Value::Number(_) => json!([0, -1, 255, 1e300, 0.5, i32::MAX, i32::MIN, u32::MAX, i64::MAX, u64::MAX]),
            Value::String(_) => {
                json!(["", "NaN", "-1e300", "1e7", "\u{1b}[2J", "minecraft:air", "piston", "a[b=", "up"])
            }
            Value::Bool(truth) => json!([!*truth]),
            _ => json!([null, [], {}, [[]], 7]),
        };
        *value = choice.get(choices.as_array().unwrap()).clone();
    }
    json.to_string()
}

fn report_of(name: &str, text: &str) -> String {
    let (folder, mut xml) = (tempdir().unwrap(), Vec::new());
    fs::write(folder.path().join(name), text).unwrap();
    write_junit(&mut xml, &[run_test(&folder.path().join(name), &Registry::builtin(), None)]).unwrap();
    String::from_utf8(xml).unwrap()
}

fn flint_test() -> Value {
    let slab = json!({ "id": "oak_slab", "properties": { "type": "top" } });
    json!({
        "setup": { "player": { "selected_hotbar": 1, "inventory": { "hotbar1": { "id": "torch" } } } },
        "timeline": [
            { "at": 0, "do": "fill", "region": [[0, 0, 0], [2, 0, 0]], "with": "stone" },
            { "at": [0, 2], "do": "place_each", "blocks": [{ "pos": [2, 1, 0], "block": slab }] },
            { "at": 1, "do": "use_item_on", "pos": [0, 0, 0], "face": "top" },
            { "at": 1, "do": "select_hotbar", "slot": 2 },
            { "at": 2, "do": "tp", "pos": [1.5, 1, 0.5], "rot": [0, 90] },
            { "at": 2, "do": "interact", "item": "lever" },
            { "at": 3, "do": "assert", "checks": [{ "pos": [0, 1, 0], "is": ["torch", slab] }] },
        ],
    })
}

/// Opens a world file as a script would, and runs and saves it. What was said comes back.
fn play(path: &Path) -> String {
    let mut console = match Session::open(&Opening { world: Some(path.to_owned()), ..Opening::default() }) {
        Ok(session) => Console::of(session),
        Err(_) => return String::new(),
    };
    console.caller.pose = console.session.start();
    let lines = ["inspect ~ ~ ~", "bodies", "tick step 45", "tick back 5", "time", "log", "hash", "dimension", "save"];
    let said = lines.map(|line| console.session.execute(&mut console.caller, line));
    said.into_iter().map(|said| said.map_or_else(|error| error.to_string(), |reply| reply.text)).join("\n")
}

#[test]
fn the_flint_test_is_sound_before_it_is_bent() {
    assert!(report_of("a.json", &flint_test().to_string()).contains(r#"failures="0" errors="0" skipped="0""#));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_mistyped_scene(slips in slips()) {
        let scene = format!(
            "{LEVER_AND_LAMP}\nsetblock ~3 1 0 chest{{Items:[{{id:\"a\",n:[I;1]}}]}} # x\nuse 0 1 0\ntick step 4\nexpect 2 1 0 air|stone"
        );
        prop_assert!(!has_control_codes(&report_of("a.scene", &mistyped(&scene, &slips))));
    }

    #[test]
    fn a_bent_or_mistyped_flint_test(slips in slips()) {
        for text in [bent(flint_test(), &slips), mistyped(&format!("{:#}", flint_test()), &slips)] {
            prop_assert!(!has_control_codes(&report_of("a.json", &text)));
        }
    }

    #[test]
    fn a_world_file_with_bent_json(slips in slips(), is_header in prop::bool::weighted(0.1)) {
        let folder = tempdir().unwrap();
        let path = folder.path().join("w.hbw");
        fs::write(&path, WORLD).unwrap();
        let (column, table, row) =
            if is_header { ("header", "world", "1") } else { ("state", "dimensions", "name = 'minecraft:overworld'") };
        let file = rusqlite::Connection::open(&path).unwrap();
        let json: String = file.query_row(&format!("SELECT {column} FROM {table} WHERE {row}"), [], |row| row.get(0)).unwrap();
        file.execute(&format!("UPDATE {table} SET {column} = ? WHERE {row}"), [bent(json.parse().unwrap(), &slips)]).unwrap();
        prop_assert!(!has_control_codes(&play(&path)));
    }

    #[test]
    fn a_world_file_with_damaged_bytes(damage in prop::collection::vec(any::<(Index, u8)>(), 1..4)) {
        let (folder, mut bytes) = (tempdir().unwrap(), WORLD.to_vec());
        let used = bytes.iter().positions(|byte| *byte != 0).collect_vec();
        for (at, byte) in damage {
            bytes[*at.get(&used)] = byte;
        }
        fs::write(folder.path().join("w.hbw"), bytes).unwrap();
        prop_assert!(!has_control_codes(&play(&folder.path().join("w.hbw"))));
    }
}
