//! From text to values.

use fastnbt::{ByteArray, IntArray, LongArray, Value};

use super::number::{self, Width};
use super::{Error, Fields, is_bare};
use crate::nbt::{RESERVED_KEYS, fits_nbt_string};

/// How deep compounds, lists and operations may nest. The reader recurses, so this protects the stack.
const MAX_DEPTH: usize = 128;

type Result<T> = std::result::Result<T, Error>;

/// Reads a compound, such as `{id:"stone",count:1}`.
pub fn parse(text: &str) -> Result<Fields> {
    Reader::all_of(text, Reader::compound)
}

/// Reads a value of any type.
pub fn parse_value(text: &str) -> Result<Value> {
    Reader::all_of(text, |reader| reader.value(Width::Int))
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn all_of<T>(text: &'a str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut reader = Self { text, at: 0, depth: 0 };
        let value = read(&mut reader)?;
        if reader.peek().is_none() { Ok(value) } else { Err(reader.expected("the end of the data")) }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    /// The next character after any spaces, which are passed.
    fn peek(&mut self) -> Option<char> {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.rest().chars().next()
    }

    fn skip(&mut self, mark: char) -> bool {
        self.peek() == Some(mark) && !self.take(1).is_empty()
    }

    fn require(&mut self, mark: char) -> Result<()> {
        if self.skip(mark) { Ok(()) } else { Err(self.expected(&format!("`{mark}`"))) }
    }

    fn expected(&self, what: &str) -> Error {
        Error { message: format!("expected {what} here"), span: self.at..self.at + self.rest().ceil_char_boundary(1) }
    }

    /// A mistake in what was read from `start` on.
    fn mistake(&self, start: usize, message: impl Into<String>) -> Error {
        Error { message: message.into(), span: start..self.at }
    }

    /// Items with commas between them, up to `end`.
    fn items<T>(&mut self, end: char, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.depth == MAX_DEPTH {
            return Err(self.mistake(self.at - 1, format!("data may nest {MAX_DEPTH} deep at most")));
        }
        self.depth += 1;
        let mut items = Vec::new();
        while !self.skip(end) {
            items.push(item(self)?);
            if !self.skip(',') && self.peek() != Some(end) {
                return Err(self.expected(&format!("`,` or `{end}`")));
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    fn compound(&mut self) -> Result<Fields> {
        self.require('{')?;
        let field = |reader: &mut Self| {
            reader.peek();
            let (start, key) = (reader.at, reader.string("a key")?);
            if key.starts_with(RESERVED_KEYS) {
                return Err(reader.mistake(start, format!("a key cannot begin with `{RESERVED_KEYS}`")));
            }
            reader.require(':')?;
            Ok((key, reader.value(Width::Int)?))
        };
        Ok(self.items('}', field)?.into_iter().collect())
    }

    /// A whole number with no suffix has the width `usual`.
    fn value(&mut self, usual: Width) -> Result<Value> {
        match self.peek() {
            Some('{') => return self.compound().map(Value::Compound),
            Some('[') => return self.list(),
            Some('"' | '\'') => return self.string("a value").map(Value::String),
            _ => {}
        }
        let (start, word) = (self.at, self.string("a value")?);
        if let Some(number) = number::parse(&word, usual).map_err(|reason| self.mistake(start, reason))? {
            return Ok(number);
        }
        if self.skip('(') {
            return self.operation(&word, start);
        }
        Ok(word.to_ascii_lowercase().parse::<bool>().map_or(Value::String(word), |truth| Value::Byte(truth.into())))
    }

    /// `bool(NUMBER)` or `uuid(TEXT)`, after its bracket.
    fn operation(&mut self, name: &str, start: usize) -> Result<Value> {
        let value = match name {
            "bool" => match &self.items(')', |reader| reader.value(Width::Int))?[..] {
                [number] => number.as_f64().map(|number| Value::Byte((number != 0.0).into())),
                _ => None,
            }
            .ok_or("`bool` takes one number, `true` or `false`"),
            "uuid" => match &self.items(')', |reader| reader.string("a UUID"))?[..] {
                [text] => uuid(text),
                _ => None,
            }
            .ok_or("`uuid` takes one UUID, such as f81d4fae-7dec-11d0-a765-00a0c91e6bf6"),
            _ => Err("the only operations are `bool` and `uuid`"),
        };
        value.map_err(|message| self.mistake(start, message))
    }

    fn list(&mut self) -> Result<Value> {
        self.take(1);
        let kind = self.peek().filter(|kind| "BIL".contains(*kind) && self.rest()[1..].trim_start().starts_with(';'));
        if kind.is_some() {
            self.take(1);
            self.skip(';');
        }
        Ok(match kind {
            Some('B') => Value::ByteArray(ByteArray::new(self.array(Width::Byte)?)),
            Some('I') => Value::IntArray(IntArray::new(self.array(Width::Int)?)),
            Some(_) => Value::LongArray(LongArray::new(self.array(Width::Long)?)),
            None => super::list(self.items(']', |reader| reader.value(Width::Int))?),
        })
    }

    fn array<T: TryFrom<i64>>(&mut self, width: Width) -> Result<Vec<T>> {
        self.items(']', |reader| {
            let (start, item) = (reader.at, reader.value(width)?);
            let whole = item.as_i64().filter(|_| !matches!(item, Value::Float(_) | Value::Double(_)));
            let fitting = whole.and_then(|number| number.try_into().ok());
            fitting.ok_or_else(|| reader.mistake(start, "this is not a whole number that fits the array's type"))
        })
    }

    /// A quoted string or a bare word.
    fn string(&mut self, what: &str) -> Result<String> {
        let (first, start) = (self.peek(), self.at);
        let text = match first {
            Some(quote @ ('"' | '\'')) => self.quoted(quote)?,
            Some(first) if is_bare(first) => {
                self.take(self.rest().find(|character| !is_bare(character)).unwrap_or(self.rest().len())).to_owned()
            }
            _ => return Err(self.expected(what)),
        };
        if !fits_nbt_string(&text) {
            let message = "this string is over 65,535 bytes, the most that NBT holds".to_owned();
            return Err(Error { message, span: start..start + 1 });
        }
        Ok(text)
    }

    fn quoted(&mut self, quote: char) -> Result<String> {
        // In UTF-16, since two `\u` escapes may spell one character.
        let (start, mut units) = (self.at, Vec::new());
        self.take(1);
        loop {
            let plain = self.rest().find([quote, '\\']).ok_or_else(|| self.expected("a string that ends"))?;
            units.extend(self.take(plain).encode_utf16());
            if self.take(1) != "\\" {
                return String::from_utf16(&units).map_err(|_| self.mistake(start, "this has half a surrogate pair"));
            }
            let code = self.escape()?;
            match char::from_u32(code) {
                Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
                None => units.push(code as u16),
            }
        }
    }

    /// The code point that stands after a backslash.
    fn escape(&mut self) -> Result<u32> {
        let rest = self.rest();
        let hex = |digits: usize| {
            let text = rest.get(1..=digits).filter(|text| text.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
            let code = u32::from_str_radix(text, 16).ok().filter(|code| *code <= char::MAX.into())?;
            Some((code, 1 + digits))
        };
        let named = || {
            let (name, _) = rest.strip_prefix("N{")?.split_once('}')?;
            Some((unicode_names2::character(name)?.into(), name.len() + 3))
        };
        let one = |character: char| Some((character.into(), 1));
        let (escaped, expected) = match rest.chars().next() {
            Some(itself @ ('"' | '\'' | '\\')) => (one(itself), ""),
            Some('b') => (one('\x08'), ""),
            Some('f') => (one('\x0c'), ""),
            Some('n') => (one('\n'), ""),
            Some('r') => (one('\r'), ""),
            Some('s') => (one(' '), ""),
            Some('t') => (one('\t'), ""),
            Some('x') => (hex(2), "`x` and 2 hexadecimal digits"),
            Some('u') => (hex(4), "`u` and 4 hexadecimal digits"),
            Some('U') => (hex(8), "`U` and a code point in 8 hexadecimal digits"),
            Some('N') => (named(), "the name of a Unicode character, as in `N{Snowman}`,"),
            _ => (None, "a quote, `\\`, `b`, `f`, `n`, `r`, `s`, `t`, `x`, `u`, `U` or `N`"),
        };
        let (code, length) = escaped.ok_or_else(|| self.expected(expected))?;
        self.take(length);
        Ok(code)
    }
}

/// As in Java, each of the five groups may leave out its leading zeros.
fn uuid(text: &str) -> Option<Value> {
    const DIGITS: [usize; 5] = [8, 4, 4, 4, 12];
    let groups: [&str; 5] = text.split('-').collect::<Vec<_>>().try_into().ok()?;
    let number = groups.into_iter().zip(DIGITS).try_fold(0_u128, |high, (group, digits)| {
        let is_fitting = group.len() <= digits && group.bytes().all(|byte| byte.is_ascii_hexdigit());
        Some(high << (4 * digits) | u128::from_str_radix(group, 16).ok().filter(|_| is_fitting)?)
    })?;
    Some(Value::IntArray(IntArray::new([96, 64, 32, 0].map(|shift| (number >> shift) as i32).to_vec())))
}
