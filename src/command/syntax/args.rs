//! The words of a parsed command, by the names in its usage line, and their values.

use std::ops::RangeInclusive;

use glam::DVec3;
use itertools::Itertools;

use super::{Slot, Word, Words};
use crate::geom::{BlockBox, BlockPos, Pose, cell_of, spaced};
use crate::text::Diagnostic;
use crate::world::DAY;

/// The game's world border.
pub const MAX_COORDINATE: f64 = 30_000_000.0;

pub struct Args<'a>(Vec<(Slot, Word<'a>)>);

impl<'a> Args<'a> {
    pub(super) fn new(values: Vec<(Slot, Word<'a>)>) -> Self {
        Self(values)
    }

    /// The word in the place called `name`, if that part was given.
    pub fn get(&self, name: &str) -> Option<Word<'a>> {
        self.0.iter().find(|(slot, _)| slot.name == name).map(|(_, word)| *word)
    }

    /// The word in a place that the command's usage does not let be left out.
    pub fn word(&self, name: &str) -> Word<'a> {
        self.get(name).unwrap_or_else(|| panic!("the usage has no {name}"))
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.0.iter().any(|(slot, word)| word.is(keyword) && slot.keywords().any(|known| known == keyword))
    }

    /// Everything from the first place to the last of those named, which a mistake can point at as one.
    pub fn stretch(&self, first: &str, last: &str) -> Word<'a> {
        let first = self.word(first);
        Word { text: &first.line[first.start..self.word(last).span().end], ..first }
    }

    /// The whole command.
    pub fn all(&self) -> Word<'a> {
        let (first, last) = (self.0[0].1, self.0[self.0.len() - 1].1);
        Word { text: &first.line[first.start..last.span().end], ..first }
    }

    /// The cell `X Y Z`, where `~` and `^` count from `viewer`.
    pub fn cell(&self, viewer: Pose) -> Result<BlockPos, Diagnostic> {
        self.corner(["X", "Y", "Z"], viewer)
    }

    pub fn corner(&self, names: [&str; 3], viewer: Pose) -> Result<BlockPos, Diagnostic> {
        cell(names.map(|name| self.word(name)), viewer)
    }

    /// The box `X1 Y1 Z1 X2 Y2 Z2`.
    pub fn corners(&self, viewer: Pose) -> Result<BlockBox, Diagnostic> {
        Ok(BlockBox::new(self.corner(["X1", "Y1", "Z1"], viewer)?, self.corner(["X2", "Y2", "Z2"], viewer)?))
    }

    /// The six coordinates of the box or, if the selection stands for them, the whole command.
    pub fn box_words(&self) -> Word<'a> {
        self.get("X2").map_or_else(|| self.all(), |_| self.stretch("X1", "Z2"))
    }

    /// The point `X Y Z`. As in the game, a whole X or Z means the middle of that cell.
    pub fn point(&self, viewer: Pose) -> Result<DVec3, Diagnostic> {
        self.point_named(["X", "Y", "Z"], viewer)
    }

    /// The point `X Y Z`, just as it was typed.
    pub fn exact_point(&self, viewer: Pose) -> Result<DVec3, Diagnostic> {
        point(["X", "Y", "Z"].map(|name| self.word(name)), viewer)
    }

    pub fn point_named(&self, names: [&str; 3], viewer: Pose) -> Result<DVec3, Diagnostic> {
        let words = names.map(|name| self.word(name));
        let to_middle = |axis: usize| if words[axis].text.contains(['.', '~', '^']) { 0.0 } else { 0.5 };
        Ok(point(words, viewer)? + DVec3::new(to_middle(0), 0.0, to_middle(2)))
    }

    /// The angle called `name`, which is `current` if it was left out.
    pub fn angle(&self, name: &str, current: f64) -> Result<f64, Diagnostic> {
        self.get(name).map_or(Ok(current), |word| within_world(word, coordinate(word, current)?))
    }

    /// The command with its cells spelled out, so that it means the same wherever the viewer stands.
    ///
    /// `selection` is the box that it acts on without giving its corners, if it does.
    pub fn absolute(&self, viewer: Pose, selection: Option<BlockBox>) -> String {
        let spelled = |(slot, word): &(Slot, Word<'_>)| {
            let Some(axis) = slot.axis().filter(|_| word.text.starts_with(['~', '^'])) else {
                return word.text.to_owned();
            };
            let words = ["X", "Y", "Z"].map(|name| self.word(&format!("{name}{}", &slot.name[1..])));
            cell_of(point(words, viewer).unwrap_or_default())[axis].to_string()
        };
        let mut words = self.0.iter().map(spelled).collect_vec();
        if let Some(area) = selection {
            let place = self.0.iter().position(|(slot, _)| slot.name == "selection").map_or(1..1, |at| at..at + 1);
            words.splice(place, [format!("{} {}", spaced(area.min), spaced(area.max))]);
        }
        words.join(" ")
    }
}

impl Word<'_> {
    /// A whole number within `range`.
    pub fn count(self, range: RangeInclusive<u64>) -> Result<u64, Diagnostic> {
        self.text.parse().ok().filter(|count| range.contains(count)).ok_or_else(|| {
            self.mistake(format!(
                "expected a whole number from {} to {}, found `{}`",
                range.start(),
                range.end(),
                self.text
            ))
        })
    }

    /// A length of time within `range`: ticks or, as in the game, `10t`, `2.5s` or `1d`.
    pub fn ticks(self, range: RangeInclusive<u64>) -> Result<u64, Diagnostic> {
        let in_unit = |(unit, ticks): (char, f64)| {
            Some(decimal(self.text.strip_suffix([unit, unit.to_ascii_uppercase()])?)? * ticks)
        };
        match [('t', 1.0), ('s', 20.0), ('d', DAY as f64)].into_iter().find_map(in_unit).map(f64::round) {
            Some(ticks) if ticks >= 0.0 && range.contains(&(ticks as u64)) => Ok(ticks as u64),
            _ => self.count(range),
        }
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64, Diagnostic> {
        decimal(self.text).filter(|number| range.contains(number)).ok_or_else(|| {
            self.mistake(format!("expected a number from {} to {}, found `{}`", range.start(), range.end(), self.text))
        })
    }
}

/// Unlike `str::parse`, this takes no `inf`, `nan` or exponent.
fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.".contains(&byte)))
}

pub fn is_coordinate(text: &str) -> bool {
    offset(text).is_some()
}

/// The number in a coordinate or an angle, after any `~` or `^`.
fn offset(text: &str) -> Option<f64> {
    match text.strip_prefix(['~', '^']) {
        Some("") => Some(0.0),
        number => decimal(number.unwrap_or(text)),
    }
}

fn coordinate(word: Word<'_>, origin: f64) -> Result<f64, Diagnostic> {
    let number =
        offset(word.text).ok_or_else(|| word.mistake(format!("expected a coordinate, found `{}`", word.text)))?;
    Ok(if word.text.starts_with('~') { origin + number } else { number })
}

fn within_world(word: Word<'_>, value: f64) -> Result<f64, Diagnostic> {
    if value.abs() <= MAX_COORDINATE {
        Ok(value)
    } else {
        Err(word.mistake(format!("this is beyond the edge of the world, which is {MAX_COORDINATE} from 0")))
    }
}

/// With `^`, the three numbers go left, up and forward as the viewer looks.
fn point(words: [Word<'_>; 3], viewer: Pose) -> Result<DVec3, Diagnostic> {
    let (feet, is_local) = (viewer.feet(), words[0].text.starts_with('^'));
    let mut point = DVec3::ZERO;
    for (axis, word) in words.into_iter().enumerate() {
        if word.text.starts_with('^') != is_local {
            return Err(word.mistake("`^` goes before all three coordinates or none"));
        }
        point[axis] = coordinate(word, feet[axis])?;
    }
    if is_local {
        let moved = feet - viewer.right() * point.x + viewer.up() * point.y + viewer.forward() * point.z;
        // The sine of a right angle is a hair off, which would tip a point on a cell's face into the next cell.
        point = (moved * 1e6).round() / 1e6;
    }
    (0..3).try_for_each(|axis| within_world(words[axis], point[axis]).map(drop)).map(|()| point)
}

fn cell(words: [Word<'_>; 3], viewer: Pose) -> Result<BlockPos, Diagnostic> {
    let point = point(words, viewer)?;
    match (0..3).find(|&axis| point[axis].fract() != 0.0 && !words[axis].text.starts_with(['~', '^'])) {
        Some(axis) => Err(words[axis]
            .mistake("a cell's coordinates are whole numbers")
            .help(format!("that point is in the cell at {}", point[axis].floor()))),
        None => Ok(cell_of(point)),
    }
}

/// The cell on a line that holds nothing else, or `None` if the line is blank or a comment.
pub fn parse_cell(line: &str, viewer: Pose) -> Result<Option<BlockPos>, Diagnostic> {
    let words = Words::split(line);
    let advice = "each line names one cell as X Y Z, with spaces between";
    match words.all[..] {
        [] => Ok(None),
        [x, y, z] => cell([x, y, z], viewer).map(Some),
        [_, _, _, extra, ..] => Err(extra.mistake(format!("`{}` is one word too many", extra.text)).help(advice)),
        _ => Err(words.end().mistake("expected three coordinates").help(advice)),
    }
}
