//! Text from outside: reading it, making it safe to show, and pointing at its mistakes.

mod component;
mod diagnostic;
mod suggestion;

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use component::{plain_lines, plain_text};
pub use diagnostic::Diagnostic;
pub use suggestion::nearest;

/// The largest text file or stream that is read.
pub const MAX_BYTES: u64 = 64 << 20;

/// `1 cell`, `2 cells`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Reads a text file. Lines may still end in CRLF, which `str::lines` takes off.
pub fn read(path: &Path) -> Result<String, Diagnostic> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Diagnostic::new(format!("cannot read {name}: {error}")))?;
    read_from(file, &name)
}

/// Reads a stream to its end; `name` is what messages call it.
pub fn read_from(stream: impl Read, name: &str) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    let read = stream.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Diagnostic::new(format!("cannot read {name}: {error}")))? as u64 > MAX_BYTES {
        return Err(Diagnostic::new(format!("{name} is over {} MiB, the limit for text", MAX_BYTES >> 20)));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed) {
        Some(at) => Err(Diagnostic::new("this is not UTF-8 text")
            .at(&text, at..at + char::REPLACEMENT_CHARACTER.len_utf8())
            .in_file(name)
            .help("save the file as UTF-8")),
        None => Ok(text.into_owned()),
    }
}

/// `text` with a line feed for every kind of line end. A lone carriage return would let a comment swallow what follows.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// `text` with a visible stand-in for each character that a terminal would obey, line ends included.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_control) { text.chars().map(stand_in).collect() } else { text.into() }
}

/// JSON that means the same, with escapes for the control codes that JSON itself lets stand in a string.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    let is_raw = |character| character != '\n' && is_control(character);
    let escaped =
        |character| if is_raw(character) { format!("\\u{:04x}", u32::from(character)) } else { character.into() };
    if json.contains(is_raw) { json.chars().map(escaped).collect() } else { json.into() }
}

/// `text` for a cell of a CSV file. A spreadsheet would run one that begins as a formula does.
pub fn csv_text(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.into_owned() }
}

fn stand_in(character: char) -> char {
    match character {
        '\t' => ' ',
        // Unicode has a picture for each of these.
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Control codes, and the marks that break a line or reorder the text after them.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_is_not_part_of_the_text() {
        assert_eq!(read_from(&b"\xef\xbb\xbfstone"[..], "f").unwrap(), "stone");
        assert_eq!(read_from(&b"\xff\xfeo\0k\0"[..], "f").unwrap(), "ok");
    }

    #[test]
    fn another_encoding_is_named_with_its_line() {
        let message = read_from(&b"one\ncaf\xe9\n"[..], "menu.txt").unwrap_err().to_string();
        assert!(message.contains("not UTF-8") && message.contains("menu.txt:2:4"), "{message}");
    }

    #[test]
    fn an_endless_stream_is_refused() {
        assert!(read_from(std::io::repeat(b'a'), "zero").unwrap_err().message().contains("limit"));
    }

    #[test]
    fn control_codes_become_visible() {
        assert_eq!(printable("a\x1b[2J\u{9b}\n\u{202e}é"), "a␛[2J\u{fffd}␊\u{fffd}é");
    }
}
