//! Block data as text: reading it, writing it, and comparing it as the game does.
//!
//! fastsnbt takes neither the spaces nor the booleans that the game itself copies out, and reads `\n` as `n`.

use std::fmt::Write;

use fastnbt::{ByteArray, IntArray, LongArray, Value};
use itertools::Itertools;

use super::Word;
use crate::block::short;
use crate::store::{RESERVED_KEYS, fits_nbt_string};
use crate::text::{Diagnostic, printable};
use crate::world::Compound;

/// Reads a word that begins with `{`. Splitting the line has already limited how deep it nests.
pub fn parse(word: Word<'_>) -> Result<Compound, Diagnostic> {
    let mut reader = Reader(word);
    let data = reader.compound()?;
    if reader.0.text.is_empty() { Ok(data) } else { Err(reader.expected("the end of the block")) }
}

/// What is left to read.
struct Reader<'a>(Word<'a>);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Word<'a> {
        let taken = self.0.part(0..length);
        self.0 = self.0.part(length..self.0.text.len());
        taken
    }

    fn peek(&mut self) -> Option<char> {
        self.take(self.0.text.len() - self.0.text.trim_start().len());
        self.0.text.chars().next()
    }

    fn skip(&mut self, mark: &str) -> bool {
        self.peek();
        self.0.text.starts_with(mark) && !self.take(mark.len()).text.is_empty()
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let next = self.0.part(0..self.0.text.ceil_char_boundary(1));
        next.mistake(format!("expected {what} here"))
            .help("block data looks like {Items:[{Slot:0b,id:\"stone\",count:1}]}")
    }

    /// Items with commas between them, up to `end`.
    fn items<T>(&mut self, end: &str, item: fn(&mut Self) -> Result<T, Diagnostic>) -> Result<Vec<T>, Diagnostic> {
        let mut items = Vec::new();
        while !self.skip(end) {
            items.push(item(self)?);
            if !self.skip(",") && !self.0.text.starts_with(end) {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }

    fn compound(&mut self) -> Result<Compound, Diagnostic> {
        self.skip("{");
        let field = |reader: &mut Self| {
            reader.peek();
            let (start, key) = (reader.0, reader.string("a key")?);
            if key.starts_with(RESERVED_KEYS) {
                return Err(start.part(0..1).mistake(format!("a key cannot begin with `{RESERVED_KEYS}`")));
            }
            if reader.skip(":") { Ok((key, reader.value()?)) } else { Err(reader.expected("`:`")) }
        };
        Ok(self.items("}", field)?.into_iter().collect())
    }

    fn value(&mut self) -> Result<Value, Diagnostic> {
        match self.peek() {
            Some('{') => self.compound().map(Value::Compound),
            Some('[') => self.list(),
            Some('"' | '\'') => self.string("a value").map(Value::String),
            _ => self.string("a value").map(|word| number(&word).unwrap_or(Value::String(word))),
        }
    }

    fn list(&mut self) -> Result<Value, Diagnostic> {
        fn whole<T: TryFrom<i64>>(items: &[Value]) -> Option<Vec<T>> {
            let is_whole = |item: &&Value| !matches!(item, Value::Float(_) | Value::Double(_));
            items.iter().map(|item| Some(item).filter(is_whole)?.as_i64()?.try_into().ok()).collect()
        }
        let bracket = self.take(1);
        let array = ["B;", "I;", "L;"].into_iter().find(|kind| self.skip(kind));
        let items = self.items("]", Self::value)?;
        let value = match array {
            Some("B;") => whole(&items).map(|items| Value::ByteArray(ByteArray::new(items))),
            Some("I;") => whole(&items).map(|items| Value::IntArray(IntArray::new(items))),
            Some(_) => whole(&items).map(|items| Value::LongArray(LongArray::new(items))),
            None => items.iter().map(std::mem::discriminant).all_equal().then_some(Value::List(items)),
        };
        value.ok_or_else(|| bracket.mistake("the items of this list must all be of its one type"))
    }

    /// A quoted string or a bare word.
    fn string(&mut self, what: &str) -> Result<String, Diagnostic> {
        let (first, start) = (self.peek(), self.0);
        let text = match first {
            Some(quote @ ('"' | '\'')) => self.quoted(quote)?,
            Some(first) if is_bare(first) => {
                self.take(start.text.find(|character| !is_bare(character)).unwrap_or(start.text.len())).text.to_owned()
            }
            _ => return Err(self.expected(what)),
        };
        if !fits_nbt_string(&text) {
            return Err(start.part(0..1).mistake("this string is over 65,535 bytes, the most that NBT holds"));
        }
        Ok(text)
    }

    fn quoted(&mut self, quote: char) -> Result<String, Diagnostic> {
        let mut text = String::new();
        self.take(1);
        loop {
            let plain = self.0.text.find([quote, '\\']).ok_or_else(|| self.expected("a string that ends"))?;
            text += self.take(plain).text;
            if self.take(1).text != "\\" {
                return Ok(text);
            }
            let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
            let (escaped, length) = match self.0.text.chars().next() {
                Some(itself @ ('"' | '\'' | '\\')) => (Some(itself), 1),
                Some('n') => (Some('\n'), 1),
                Some('r') => (Some('\r'), 1),
                Some('t') => (Some('\t'), 1),
                Some('u') => (self.0.text.get(1..5).and_then(code), 5),
                _ => (None, 0),
            };
            text.push(escaped.ok_or_else(|| self.expected("a quote, `\\`, `n`, `r`, `t` or `uXXXX`"))?);
            self.take(length);
        }
    }
}

fn is_bare(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-+.".contains(character)
}

/// The number that a bare word is, if it is one. As in the game, any other is a string.
fn number(word: &str) -> Option<Value> {
    let (digits, suffix) = word.split_at(word.len() - 1);
    let is_numeral = word.trim_start_matches(['+', '-', '.']).starts_with(|first: char| first.is_ascii_digit());
    match suffix {
        _ if !is_numeral => word.parse::<bool>().ok().map(|truth| Value::Byte(truth.into())),
        "b" | "B" => digits.parse().ok().map(Value::Byte),
        "s" | "S" => digits.parse().ok().map(Value::Short),
        "l" | "L" => digits.parse().ok().map(Value::Long),
        "f" | "F" => digits.parse().ok().filter(|number: &f32| number.is_finite()).map(Value::Float),
        "d" | "D" => digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Double),
        _ if word.contains(['.', 'e', 'E']) => {
            word.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Double)
        }
        _ => word.parse().ok().map(Value::Int),
    }
}

/// Block data as it is typed, with its keys in order and no control codes.
pub fn write(data: &Compound) -> String {
    let field = |(key, value): (&String, &Value)| {
        let key = if !key.is_empty() && key.chars().all(is_bare) { key.clone() } else { quote(key) };
        format!("{key}:{}", write_value(value))
    };
    format!("{{{}}}", data.iter().sorted_by_key(|(key, _)| *key).map(field).join(","))
}

fn write_value(value: &Value) -> String {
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
        Value::List(items) => format!("[{}]", items.iter().map(write_value).join(",")),
        Value::Compound(fields) => write(fields),
    }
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
        (Value::String(found), Value::String(wanted)) => short(found) == short(wanted),
        _ => found == wanted || found.as_f64().is_some_and(|number| wanted.as_f64() == Some(number)),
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
        let spaced =
            r#"{ is_waxed: true, true: 'a,\n"b"', Items: [ {Slot: 0b, id: infested_stone}, ], at: [I; 1, -2] }"#;
        let expected = r#"{Items:[{Slot:0b,id:"infested_stone"}],at:[I;1,-2],is_waxed:1b,true:"a,\u000a\"b\""}"#;
        assert_eq!(write(&read(spaced).unwrap()), expected);
    }

    #[test]
    fn agrees_with_fastsnbt_and_reads_back_what_it_writes() {
        let text = r#"{a:[],b:{},c:[[1s],[2s]],d:0.1f,e:1e300d,f:[B;1b],g:[L;-5l],h:"\\é",i:-.5,j:"","k k":[I;]}"#;
        let data = read(text).unwrap();
        assert_eq!(data, fastsnbt::from_str::<Compound>(text).unwrap());
        assert_eq!(read(&write(&data)).unwrap(), data);
    }

    #[test]
    fn a_mistake_is_pointed_at() {
        for (text, at) in
            [("{a:1 2}", 5), ("{a 1}", 3), ("{a:[1,x]}", 3), ("{a:[B;300]}", 3), (r"{a:'\q'}", 5), ("{}é", 2)]
        {
            assert_eq!(read(text).unwrap_err().excerpt().unwrap().1.start, at, "{text}");
        }
    }

    #[test]
    fn a_string_is_as_long_as_nbt_allows() {
        assert!(read(&format!("{{a:\"{}\"}}", "x".repeat(65_535))).is_ok());
        assert!(read(&format!("{{a:\"{}\"}}", "é".repeat(32_768))).is_err());
    }
}
