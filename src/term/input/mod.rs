//! Bytes from the terminal to keys, mouse events, pastes and answers.
//!
//! termina reads each sequence. This file finds where sequences end, which termina's streaming mode gets wrong for
//! us: it merges an `Esc` key with the answer or key behind it, and waits without limit for an unfinished sequence.

use std::time::{Duration, Instant};

use itertools::Itertools;
use ratatui::layout::Position;
use termina::escape::csi::{Csi, Cursor};
use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseEvent};
use termina::{Event, Parser};

use super::probe::Reply;

const ESC: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// A longer paste is cut to this many bytes.
const LONGEST_PASTE: usize = 64 << 10;
const LONGEST_SEQUENCE: usize = 256;
/// How long a lone `Esc` waits for the rest of a sequence.
const ESCAPE_WAIT: Duration = Duration::from_millis(25);
/// How long a sequence or paste that has begun waits for more.
const SEQUENCE_WAIT: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Alt with a character arrives as `Esc` and then the character, unless the terminal tells them apart.
    Key(KeyEvent),
    Mouse(MouseEvent),
    Paste(String),
    /// Keys that are down will not be reported as released.
    FocusLost,
    /// The screen has another size, and is blank until the next frame.
    Resize,
    /// The screen is blank until the next frame, and its [`Display`](super::Display) may have changed.
    Redraw,
    /// A signal or hang-up: the viewer is gone.
    Closed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Input(Input),
    Reply(Reply),
}

#[derive(Default)]
pub struct Decoder {
    pending: Vec<u8>,
    paste: Option<Vec<u8>>,
    last_bytes: Option<Instant>,
    after_return: bool,
}

impl Decoder {
    pub fn feed(&mut self, bytes: &[u8], now: Instant) -> Vec<Token> {
        let mut tokens = Vec::from_iter(self.expire(now));
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend_from_slice(bytes);
        let mut rest = pending.as_slice();
        while let Some(length) = self.take(rest, &mut tokens) {
            rest = &rest[length..];
        }
        self.pending = rest.to_vec();
        self.last_bytes = Some(now);
        tokens
    }

    /// When to stop waiting for the rest of what has begun.
    pub fn expires_at(&self) -> Option<Instant> {
        let wait = match (self.pending.as_slice(), &self.paste) {
            ([], None) => return None,
            ([ESC], None) => ESCAPE_WAIT,
            _ => SEQUENCE_WAIT,
        };
        Some(self.last_bytes? + wait)
    }

    pub fn expire(&mut self, now: Instant) -> Option<Token> {
        self.expires_at().filter(|&at| at <= now)?;
        let pending = std::mem::take(&mut self.pending);
        match self.paste.take() {
            Some(paste) => Some(pasted(&paste)),
            None => matches!(pending[..], [ESC] | [ESC, _]).then(|| key(KeyCode::Escape)),
        }
    }

    /// Reads one thing from the start of `bytes` and gives its length, or `None` if it is unfinished.
    fn take(&mut self, bytes: &[u8], tokens: &mut Vec<Token>) -> Option<usize> {
        let first = *bytes.first()?;
        if let Some(paste) = &mut self.paste {
            if bytes.starts_with(PASTE_END) {
                tokens.push(pasted(paste));
                self.paste = None;
                return Some(PASTE_END.len());
            } else if PASTE_END.starts_with(bytes) {
                return None;
            } else if paste.len() < LONGEST_PASTE {
                paste.push(first);
            }
            return Some(1);
        }
        let sequence = &bytes[..sequence_length(bytes)?];
        match sequence {
            PASTE_START => self.paste = Some(Vec::new()),
            b"\n" if self.after_return => {}
            b"\n" => tokens.push(key(KeyCode::Enter)),
            b"\x08" => tokens.push(key(KeyCode::Backspace)),
            [ESC, b'P' | b'_', ..] | [ESC, b'[', b'?', .., b'c' | b'S'] | [ESC, b'[', b'4' | b'6', .., b't'] => {
                tokens.extend(Reply::parse(sequence).map(Token::Reply));
            }
            [ESC, b'[', .., b'u'] => {
                tokens.extend(kitty_keys(sequence).into_iter().map(|key| Token::Input(Input::Key(key))));
            }
            _ => tokens.extend(parse(sequence)),
        }
        self.after_return = sequence == b"\r";
        Some(sequence.len())
    }
}

fn sequence_length(bytes: &[u8]) -> Option<usize> {
    let window = &bytes[..bytes.len().min(LONGEST_SEQUENCE)];
    let end = |found: Option<usize>| found.or((window.len() == LONGEST_SEQUENCE).then_some(LONGEST_SEQUENCE));
    match window {
        [] | [ESC] | [ESC, b'O' | b'P' | b'_'] | [ESC, b'P', b'0' | b'1' | b'>'] => None,
        [ESC, b'[', b'M', ..] => (bytes.len() >= 6).then_some(6),
        [ESC, b'[', b'[', ..] => (bytes.len() >= 4).then_some(4),
        [ESC, b'[', rest @ ..] => {
            // A control byte cuts the sequence short, and is no part of it.
            let last = rest.iter().position(|byte| !(0x20..0x40).contains(byte));
            end(last.map(|last| 2 + last + usize::from(rest[last] >= 0x40)))
        }
        [ESC, b'O', b'@'..=b'~', ..] => Some(3),
        [ESC, b'P', b'0' | b'1', b'$', ..] | [ESC, b'P', b'>', b'|', ..] | [ESC, b'_', b'G', ..] => {
            end(window.windows(2).position(|pair| pair == b"\x1b\\").map(|at| at + 2))
        }
        _ => match window.utf8_chunks().next()? {
            chunk if !chunk.valid().is_empty() => chunk.valid().chars().next().map(char::len_utf8),
            chunk => (chunk.invalid().len() < bytes.len()).then_some(chunk.invalid().len()),
        },
    }
}

fn parse(sequence: &[u8]) -> Option<Token> {
    let mut parser = Parser::default();
    parser.parse(sequence, false);
    Some(match parser.pop()? {
        Event::Key(event) => Token::Input(Input::Key(normalized(event))),
        Event::Mouse(event) => Token::Input(Input::Mouse(event)),
        Event::FocusOut => Token::Input(Input::FocusLost),
        Event::Csi(Csi::Cursor(Cursor::ActivePositionReport { line, col })) => {
            Token::Reply(Reply::Position(Position::new(col.get_zero_based(), line.get_zero_based())))
        }
        _ => return None,
    })
}

/// A key of the kitty protocol, which names up to three characters: the key's own, its shifted one, and the one that a
/// US keyboard has there. The text that it typed follows. termina reads only the first two characters.
///
/// Ctrl with a letter of another script is the US key's chord, as it is without the protocol. A release is given for all
/// three, since Shift or the layout may have changed while the key was down.
fn kitty_keys(sequence: &[u8]) -> Vec<KeyEvent> {
    let fields = str::from_utf8(sequence).unwrap_or_default().split(['[', ';', 'u']).skip(1).collect_vec();
    let characters =
        |field: usize| fields.get(field).unwrap_or(&"").split(':').map(|number| char::from_u32(number.parse().ok()?));
    let Some(Token::Input(Input::Key(key))) = parse(sequence) else { return Vec::new() };
    let KeyCode::Char(own) = key.code else { return vec![key] };
    let as_key = |character: char| KeyEvent { code: KeyCode::Char(character), ..key };
    let text = characters(2).flatten().filter(|character| !character.is_control()).collect_vec();
    match characters(0).nth(2).flatten() {
        _ if key.kind == KeyEventKind::Release => {
            std::iter::once(own).chain(characters(0).flatten()).unique().map(as_key).collect()
        }
        Some(base)
            if !own.is_ascii() && key.modifiers.contains(Modifiers::CONTROL) && text.iter().all(|c| *c == own) =>
        {
            vec![as_key(base)]
        }
        _ if text.is_empty() => Vec::from_iter((!own.is_control()).then_some(key)),
        _ if text.iter().all(|typed| typed.eq_ignore_ascii_case(&own)) => text.into_iter().map(as_key).collect(),
        // A dead key, an input method or AltGr made this text, and used up the modifiers.
        _ => text.into_iter().map(|typed| KeyEvent { modifiers: Modifiers::NONE, ..as_key(typed) }).collect(),
    }
}

/// A character says for itself whether it is shifted, whichever protocol carried it.
fn normalized(mut event: KeyEvent) -> KeyEvent {
    if let KeyCode::Char(character) = &mut event.code {
        if event.modifiers.contains(Modifiers::SHIFT) {
            character.make_ascii_uppercase();
        }
        event.modifiers.remove(Modifiers::SHIFT);
    }
    event
}

fn key(code: KeyCode) -> Token {
    Token::Input(Input::Key(code.into()))
}

fn pasted(bytes: &[u8]) -> Token {
    Token::Input(Input::Paste(crate::text::with_plain_line_ends(&String::from_utf8_lossy(bytes))))
}

#[cfg(test)]
mod tests;
