//! Splits a line into words. Brackets, braces and quotes keep their spaces, and `#` outside them ends the line.

use std::fmt::Display;
use std::ops::Range;

use crate::text::Diagnostic;

/// How deep brackets and braces may nest. The SNBT reader recurses, so this protects the stack.
pub const MAX_NESTING: usize = 64;

/// A word, and where it stands in its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    pub line: &'a str,
}

impl<'a> Word<'a> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The bytes `range` of this word.
    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: self.start + range.start, text: &self.text[range], ..self }
    }

    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    /// Whether it is that name, with or without `minecraft:`.
    pub fn names(self, name: &str) -> bool {
        crate::block::short(&self.text.to_ascii_lowercase()) == name
    }

    pub fn unquoted(self) -> &'a str {
        let within = |quote| self.text.strip_prefix(quote)?.strip_suffix(quote);
        within('"').or_else(|| within('\'')).unwrap_or(self.text)
    }

    pub fn mistake(self, message: impl Display) -> Diagnostic {
        Diagnostic::new(message).at(self.line, self.span())
    }
}

/// The words of a line. The last may be broken, which matters only if the command reads it as a word and not as text.
pub struct Words<'a> {
    pub line: &'a str,
    pub all: Vec<Word<'a>>,
    pub flaw: Option<Diagnostic>,
}

impl<'a> Words<'a> {
    pub fn split(line: &'a str) -> Self {
        let trimmed = line.trim_start();
        let command = trimmed.strip_prefix('/').unwrap_or(trimmed);
        let bare = command.strip_prefix("minecraft:").filter(|name| name.starts_with(char::is_alphabetic));
        Self::split_from(line, line.len() - bare.unwrap_or(command).len())
    }

    /// The words from the byte `start` on.
    pub fn split_from(line: &'a str, start: usize) -> Self {
        let (mut words, mut rest) = (Vec::new(), &line[start..]);
        loop {
            rest = rest.trim_start();
            if rest.is_empty() || rest.starts_with('#') {
                return Self { line, all: words, flaw: None };
            }
            let start = line.len() - rest.len();
            match word_length(Word { text: rest, start, line }) {
                Ok(length) => {
                    words.push(Word { text: &rest[..length], start, line });
                    rest = &rest[length..];
                }
                Err(flaw) => {
                    words.push(Word { text: rest, start, line });
                    return Self { line, all: words, flaw: Some(flaw) };
                }
            }
        }
    }

    /// Everything from word `index` on, as typed. Only a `#` that stands alone starts a comment here.
    pub fn text_from(&self, index: usize) -> Word<'a> {
        let start = self.all[index].start;
        let text = &self.line[start..];
        Word { text: text.split_once(" # ").map_or(text, |(before, _)| before).trim_end(), start, line: self.line }
    }

    /// The empty word just past the last.
    pub fn end(&self) -> Word<'a> {
        Word { text: "", start: self.all.last().map_or(0, |word| word.span().end), line: self.line }
    }
}

/// The length of the word with which `rest` begins.
fn word_length(rest: Word<'_>) -> Result<usize, Diagnostic> {
    let unclosed = |at: usize| {
        let opener = rest.part(at..at + 1);
        opener.mistake(format!("this `{}` is never closed", opener.text))
    };
    let mut open = Vec::new();
    let mut characters = rest.text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '"' | '\'' if at == 0 || !open.is_empty() => loop {
                match characters.next().ok_or_else(|| unclosed(at))?.1 {
                    // A quoted path keeps its backslashes; only SNBT escapes with them.
                    '\\' if at > 0 => drop(characters.next()),
                    closer if closer == character => break,
                    _ => {}
                }
            },
            '[' | '{' if open.len() == MAX_NESTING => {
                return Err(rest.part(at..at + 1).mistake(format!("brackets may nest {MAX_NESTING} deep at most")));
            }
            '[' | '{' => open.push(at),
            ']' | '}' => drop(open.pop()),
            _ if open.is_empty() && (character == '#' || character.is_whitespace()) => return Ok(at),
            _ => {}
        }
    }
    open.first().map_or(Ok(rest.text.len()), |&at| Err(unclosed(at)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(line: &str) -> Vec<&str> {
        Words::split(line).all.iter().map(|word| word.text).collect()
    }

    #[test]
    fn spacing_slash_and_comments_do_not_count() {
        assert_eq!(split("  /use\t1\u{a0}2  3# the lever\r"), ["use", "1", "2", "3"]);
        assert_eq!(split("/minecraft:tp 1 2 3"), ["tp", "1", "2", "3"]);
        assert!(split("  # nothing").is_empty());
    }

    #[test]
    fn brackets_and_quotes_keep_spaces_and_hashes() {
        let sign = r#"oak_sign[ rotation = 1 ]{text: "a \" } #1"}"#;
        assert_eq!(split(&format!("x {sign} strict")), ["x", sign, "strict"]);
        assert_eq!(split(r#"save "C:\my #1\" it's"#), ["save", r#""C:\my #1\""#, "it's"]);
    }

    #[test]
    fn an_open_bracket_is_pointed_at() {
        assert_eq!(Words::split("x lever[face=floor").flaw.unwrap().excerpt().unwrap().1, 7..8);
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth| format!("{}{}", "{".repeat(depth), "}".repeat(depth));
        assert!(Words::split(&nested(MAX_NESTING)).flaw.is_none());
        assert!(Words::split(&nested(MAX_NESTING + 1)).flaw.unwrap().message().contains("nest"));
    }
}
