//! Lines from a file, or from standard input as they come, so that another program can hold a conversation.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::note;
use crate::command::MAX_LINE;
use crate::text::{self, Diagnostic};

pub struct Script {
    pub name: String,
    pub is_typed: bool,
    lines: Box<dyn BufRead>,
}

impl Script {
    pub fn file(path: &Path) -> Result<Self> {
        let lines = Box::new(io::Cursor::new(text::with_plain_line_ends(&text::read(path)?)));
        Ok(Self { name: path.display().to_string(), lines, is_typed: false })
    }

    pub fn stdin() -> Self {
        Self { name: "<stdin>".to_owned(), lines: Box::new(io::stdin().lock()), is_typed: io::stdin().is_terminal() }
    }

    /// Calls `act` with each line and its number, while that returns true. A mistake ends it, unless someone is typing.
    pub fn for_each_line(mut self, mut act: impl FnMut(&str, usize) -> Result<bool>) -> Result<()> {
        let mut number = 0;
        while let Some(lines) = self.read(number + 1)? {
            for line in lines.lines() {
                number += 1;
                match act(line, number).map_err(anyhow::Error::downcast::<Diagnostic>) {
                    Ok(true) => {}
                    Ok(false) => return Ok(()),
                    Err(Ok(mistake)) if self.is_typed => note(mistake),
                    Err(Ok(mistake)) => return Err(mistake.on_line(number).in_file(&self.name).into()),
                    Err(Err(other)) => return Err(other),
                }
            }
        }
        Ok(())
    }

    /// The text up to the next line feed, in which the line `number` is the first.
    fn read(&mut self, number: usize) -> Result<Option<String>> {
        const MOST: usize = MAX_LINE + "\u{feff}\r\n".len();
        let mut bytes = Vec::new();
        let read = (&mut self.lines).take(MOST as u64 + 1).read_until(b'\n', &mut bytes);
        match read.with_context(|| format!("cannot read {}", self.name))? {
            0 => Ok(None),
            1..=MOST => {
                let text = text::read_from(&*bytes, &self.name).map_err(|error| error.on_line(number))?;
                Ok(Some(text::with_plain_line_ends(&text)))
            }
            _ => Err(Diagnostic::new(format!("this line is over {} MiB, the limit", MAX_LINE >> 20))
                .in_file(format_args!("{}:{number}", self.name))
                .into()),
        }
    }
}
