//! The syntax of `blocks.mccpp`: entries of the form `HEAD: key value, key value`, and block states within them.

use std::fmt::Display;
use std::ops::Range;

use crate::text::Diagnostic;

/// More than one for each number.
const MAX_ENTRIES: usize = 100_000;
/// Room to list every block of the game.
const MAX_ENTRY_BYTES: usize = 64 << 10;
/// For a key, a value or one name of a head, each of which may be copied for thousands of blocks.
const MAX_WORD_BYTES: usize = 512;

/// A piece of a text that knows its place.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Word<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0 }
    }

    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range] }
    }

    pub fn trim(self) -> Self {
        let rest = self.text.trim_start();
        Self { start: self.start + self.text.len() - rest.len(), text: rest.trim_end() }
    }

    /// What stands before and after the first `mark`, trimmed.
    pub fn split_once(self, mark: impl Fn(char) -> bool) -> Option<(Self, Self)> {
        let (at, found) = self.text.char_indices().find(|&(_, character)| mark(character))?;
        Some((self.slice(0..at).trim(), self.slice(at + found.len_utf8()..self.text.len()).trim()))
    }

    /// The pieces between each `mark` that is outside quotes and brackets, trimmed, without the empty ones.
    pub fn split(self, mark: u8) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut from = 0;
        for at in top_level(self.text).filter(|&at| self.text.as_bytes()[at] == mark).chain([self.text.len()]) {
            pieces.push(self.slice(from..at).trim());
            from = at + 1;
        }
        pieces.retain(|piece| !piece.text.is_empty());
        pieces
    }

    /// The pieces between white space that is outside quotes and brackets.
    pub fn words(self) -> Vec<Self> {
        self.split(b' ').into_iter().flat_map(|piece| piece.split(b'\t')).collect()
    }

    pub fn unquoted(self) -> Self {
        // python-minecraft-clone takes either kind.
        let is_quoted = matches!(self.text.as_bytes(), [b'"', .., b'"'] | [b'\'', .., b'\'']);
        if is_quoted { self.slice(1..self.text.len() - 1).trim() } else { self }
    }
}

/// The offsets of the bytes that are outside quotes and brackets.
fn top_level(text: &str) -> impl Iterator<Item = usize> {
    let (mut in_quotes, mut depth) = (false, 0_usize);
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        match byte {
            b'"' => in_quotes = !in_quotes,
            b'[' | b'{' if !in_quotes => depth += 1,
            b']' | b'}' if !in_quotes => depth = depth.saturating_sub(1),
            _ => return (!in_quotes && depth == 0).then_some(at),
        }
        None
    })
}

/// `name[key=value,...]`, taken apart.
#[derive(Debug)]
pub struct StateText<'a> {
    pub name: Word<'a>,
    pub pairs: Vec<(Word<'a>, Word<'a>)>,
}

impl<'a> StateText<'a> {
    /// The error is the wrong part and what is wrong with it.
    pub fn parse(word: Word<'a>) -> Result<Self, (Word<'a>, &'static str)> {
        let Some((name, rest)) = word.split_once(|character| character == '[') else {
            return Ok(Self { name: word.trim(), pairs: Vec::new() });
        };
        let (inside, after) = rest.split_once(|character| character == ']').ok_or((word, "`[` is never closed"))?;
        if !after.text.is_empty() {
            return Err((after, "nothing may follow `]`"));
        }
        let pair = |pair: Word<'a>| -> Result<_, (Word<'a>, &'static str)> {
            let (key, value) = pair.split_once(|character| character == '=').ok_or((pair, "expected `key=value`"))?;
            Ok((key, value.unquoted()))
        };
        inside.split(b',').into_iter().map(pair).collect::<Result<_, _>>().map(|pairs| Self { name, pairs })
    }
}

#[derive(Debug)]
pub struct Entry<'a> {
    pub line: usize,
    /// A number, or the names of blocks.
    pub head: Word<'a>,
    /// Keys and their values, which may be empty.
    pub settings: Vec<(Word<'a>, Word<'a>)>,
}

/// A definitions file.
pub struct Source<'a> {
    pub file: &'a str,
    text: &'a str,
    /// The text with spaces in place of its comments, so that offsets hold for both.
    code: String,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Result<Self, Diagnostic> {
        let mut source = Self { file, text, code: String::with_capacity(text.len()) };
        for line in text.split_inclusive('\n') {
            let mut open_quote = None;
            let end = line.bytes().enumerate().position(|(at, byte)| {
                if byte == b'"' {
                    open_quote = open_quote.xor(Some(at));
                }
                byte == b'#' && open_quote.is_none()
            });
            if let Some(at) = open_quote {
                let rest = Word { text: line[at..].trim_end(), start: source.code.len() + at };
                return Err(source.error(rest, "this quote is never closed"));
            }
            let (code, comment) = line.split_at(end.unwrap_or(line.len()));
            source.code.push_str(code);
            source.code.extend(comment.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
        Ok(source)
    }

    pub fn error(&self, word: Word, message: impl Display) -> Diagnostic {
        self.error_at(word.span(), message)
    }

    pub fn error_at(&self, span: Range<usize>, message: impl Display) -> Diagnostic {
        Diagnostic::new(message).at(self.text, span).in_file(self.file)
    }

    pub fn warning(&self, word: Word, message: impl Display) -> Diagnostic {
        Diagnostic::warning(message).at(self.text, word.span()).in_file(self.file)
    }

    pub fn entries(&self) -> Result<Vec<Entry<'_>>, Diagnostic> {
        let whole = Word::new(&self.code);
        // An entry's first line number, and its bytes.
        let mut pieces: Vec<(usize, Range<usize>)> = Vec::new();
        let (mut offset, mut continues, mut has_head) = (0, false, false);
        for (index, line) in self.code.split_inclusive('\n').enumerate() {
            let trimmed = whole.slice(offset..offset + line.len()).trim();
            offset += line.len();
            if trimmed.text.is_empty() {
                continue;
            }
            let is_headed = head_end(trimmed.text).is_some();
            let count = pieces.len();
            match pieces.last_mut() {
                // A stray comma at the end of an entry does not swallow the next.
                Some((_, bytes)) if continues && !(has_head && is_headed) => bytes.end = trimmed.span().end,
                _ if count == MAX_ENTRIES => {
                    return Err(self.error(trimmed, format_args!("a file may have {MAX_ENTRIES} entries")));
                }
                _ => {
                    pieces.push((index + 1, trimmed.span()));
                    has_head = false;
                }
            }
            has_head |= is_headed;
            continues = trimmed.text.ends_with([',', ':']);
        }
        pieces.into_iter().map(|(line, bytes)| self.entry(line, whole.slice(bytes))).collect()
    }

    fn entry<'s>(&self, line: usize, text: Word<'s>) -> Result<Entry<'s>, Diagnostic> {
        if text.text.len() > MAX_ENTRY_BYTES {
            return Err(self.error(text, format_args!("an entry may have {} KiB", MAX_ENTRY_BYTES >> 10)));
        }
        let colon = head_end(text.text).ok_or_else(|| {
            self.error(text, "expected a block's number or name, then `:`")
                .help("to continue an entry, end the line before with a comma")
        })?;
        let key_and_value = |setting: Word<'s>| {
            let no_value = (setting, setting.slice(setting.text.len()..setting.text.len()));
            setting.split_once(char::is_whitespace).unwrap_or(no_value)
        };
        let (head, settings) = (text.slice(0..colon).trim(), text.slice(colon + 1..text.text.len()).split(b','));
        let settings: Vec<_> = settings.into_iter().map(key_and_value).collect();
        let words = head.split(b',').into_iter().chain(settings.iter().flat_map(|&(key, value)| [key, value]));
        for word in words {
            self.check_length(word, word.text)?;
        }
        Ok(Entry { line, head, settings })
    }

    /// `text` is what `word` stands for.
    pub fn check_length(&self, word: Word, text: &str) -> Result<(), Diagnostic> {
        if text.len() > MAX_WORD_BYTES {
            return Err(self.error(word, format_args!("a name, key or value may have {MAX_WORD_BYTES} bytes")));
        }
        Ok(())
    }
}

/// The offset of the colon that ends a head, as opposed to the one in `minecraft:stone`.
fn head_end(text: &str) -> Option<usize> {
    if !text.contains(':') {
        return None;
    }
    let bytes = text.as_bytes();
    let after_number = bytes.iter().position(|byte| !byte.is_ascii_digit() && !byte.is_ascii_whitespace());
    top_level(text).find(|&at| {
        bytes[at] == b':' && (Some(at) == after_number || bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace))
    })
}
