//! Block data as text: reading it, writing it, and comparing it as the game does.

use fastnbt::Value;
use itertools::Itertools;

use super::Word;
use crate::text::Diagnostic;
use crate::world::Compound;

pub fn parse(word: Word<'_>) -> Result<Compound, Diagnostic> {
    let data: Compound = fastsnbt::from_str(&compact(word.text))
        .map_err(|_| word.mistake("this is not SNBT").help("an example: {Items:[{Slot:0b,id:\"stone\",count:1}]}"))?;
    if !data.iter().all(|(key, value)| fits_a_string(key) && fits_nbt(value)) {
        return Err(word.mistake("NBT cannot hold this: a list has one type, and a string at most 65,535 bytes"));
    }
    Ok(data)
}

/// The game writes and takes spaces, `true`, `false` and a comma after the last item. fastsnbt takes none of them.
fn compact(mut rest: &str) -> String {
    let mut compacted = String::new();
    loop {
        let (token, after) = rest.trim_start().split_at(token_length(rest.trim_start()));
        let next = after.trim_start().chars().next();
        compacted += match token {
            "" => return compacted,
            "," if matches!(next, Some(']' | '}')) => "",
            "true" if next != Some(':') => "1b",
            "false" if next != Some(':') => "0b",
            _ => token,
        };
        // Two words in a row are a mistake, which must not pass as one word.
        if token.ends_with(is_bare) && next.is_some_and(is_bare) {
            compacted.push(' ');
        }
        rest = after;
    }
}

fn is_bare(character: char) -> bool {
    character.is_alphanumeric() || "_-+.".contains(character)
}

/// The length of the string, bare word or mark with which `text` begins.
fn token_length(text: &str) -> usize {
    let mut is_escaped = false;
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let closes = |character| {
                !std::mem::take(&mut is_escaped) && {
                    is_escaped = character == '\\';
                    character == quote
                }
            };
            text[1..].find(closes).map_or(text.len(), |end| end + 2)
        }
        Some(first) if is_bare(first) => text.find(|character| !is_bare(character)).unwrap_or(text.len()),
        first => first.map_or(0, char::len_utf8),
    }
}

/// NBT spends two bytes on a NUL and six on a character beyond the basic plane.
fn fits_a_string(text: &str) -> bool {
    let bytes = |unit: u16| match unit {
        1..0x80 => 1,
        0 | 0x80..0x800 => 2,
        _ => 3,
    };
    text.encode_utf16().map(bytes).sum::<usize>() <= usize::from(u16::MAX)
}

fn fits_nbt(value: &Value) -> bool {
    match value {
        Value::String(text) => fits_a_string(text),
        Value::List(items) => items.iter().map(std::mem::discriminant).all_equal() && items.iter().all(fits_nbt),
        Value::Compound(fields) => fields.iter().all(|(key, value)| fits_a_string(key) && fits_nbt(value)),
        _ => true,
    }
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
fn includes(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Compound(found), Value::Compound(wanted)) => has_fields(found, wanted),
        (Value::List(found), Value::List(wanted)) if wanted.is_empty() => found.is_empty(),
        (Value::List(found), Value::List(wanted)) => {
            wanted.iter().all(|wanted| found.iter().any(|found| includes(found, wanted)))
        }
        (Value::String(found), Value::String(wanted)) => {
            found.trim_start_matches("minecraft:") == wanted.trim_start_matches("minecraft:")
        }
        _ => found == wanted || found.as_f64().is_some_and(|number| wanted.as_f64() == Some(number)),
    }
}

/// Block data as it is typed, with its keys in order.
pub fn write(data: &Compound) -> String {
    fastsnbt::to_string(&Sorted::Compound(data)).unwrap_or_default()
}

enum Sorted<'a> {
    Compound(&'a Compound),
    Value(&'a Value),
}

impl serde::Serialize for Sorted<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Compound(fields) | Self::Value(Value::Compound(fields)) => serializer.collect_map(
                fields.iter().sorted_by_key(|(key, _)| *key).map(|(key, value)| (key, Self::Value(value))),
            ),
            Self::Value(Value::List(items)) => serializer.collect_seq(items.iter().map(Self::Value)),
            Self::Value(plain) => plain.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Compound, Diagnostic> {
        parse(Word { text, start: 0, line: text })
    }

    #[test]
    fn takes_what_the_game_copies() {
        let spaced = r#"{ is_waxed: true, true: 'a, b', Items: [ {Slot: 0b, id: "x \" true"}, ], at: [I; 1, -2] }"#;
        let expected = r#"{"Items":[{"Slot":0b,"id":"x \" true"}],"at":[I;1,-2],"is_waxed":1b,"true":"a, b"}"#;
        assert_eq!(write(&read(spaced).unwrap()), expected);
    }

    #[test]
    fn what_is_written_reads_back() {
        let data =
            read(r#"{a:[],b:{},c:[[1s],[2s]],d:0.1f,e:1e300d,f:[B;1b],g:[L;-5l],h:"\\é",i:2.0d,j:"",k:[I;]}"#).unwrap();
        assert_eq!(read(&write(&data)).unwrap(), data);
    }

    #[test]
    fn refuses_what_a_file_could_not_hold() {
        assert!(read("{a:1 2}").is_err());
        assert!(read("{a:[1,\"x\"]}").unwrap_err().message().contains("one type"));
        assert!(read(&format!("{{a:\"{}\"}}", "x".repeat(65_535))).is_ok());
        assert!(read(&format!("{{a:\"{}\"}}", "x".repeat(65_536))).is_err());
    }
}
