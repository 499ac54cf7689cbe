//! The arguments that many commands take. One that a single command takes is declared beside its handler.

use std::path::PathBuf;

use glam::DVec3;

use super::argument::{Argument, Placeholder, Value, flag};
use super::call::{Call, Setting};
use super::complete::{self, Typing};
use super::handlers::items::check_items;
use super::syntax::{Block, Wanted, Word, is_coordinate};
use crate::block::Pattern;
use crate::geom::{BlockBox, BlockPos, Direction, spaced};
use crate::text::{Diagnostic, printable};

const fn coordinate(name: &'static str) -> Placeholder {
    Placeholder::new(name).fitting(is_coordinate)
}

/// Completing the first coordinate gives all three.
const fn first_coordinate(name: &'static str) -> Placeholder {
    coordinate(name)
        .completed(|typing| vec![typing.around.aimed.map_or("~ ~ ~".to_owned(), |pos| spaced(pos).to_string())])
}

const CELL: &[Placeholder] = &[first_coordinate("X"), coordinate("Y"), coordinate("Z")];
pub const CORNERS: &[Placeholder] = &[
    first_coordinate("X1"),
    coordinate("Y1"),
    coordinate("Z1"),
    first_coordinate("X2"),
    coordinate("Y2"),
    coordinate("Z2"),
];
pub const NUMBER: Placeholder = Placeholder::new("N")
    .described("a number")
    .fitting(|word| word.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)));

/// What a placeholder means to a handler that has no parameter for it, and reads its word from the line itself.
pub fn usual_placeholder(name: &'static str) -> Placeholder {
    let words = [NUMBER, Block::PLACEHOLDER, Wanted::PLACEHOLDER, File::PLACEHOLDER, Text::PLACEHOLDER];
    CELL.iter().chain(CORNERS).chain(&words).find(|usual| usual.name == name).copied().unwrap_or(Placeholder::new(name))
}

/// `X Y Z`, wherever it is. Nothing is loaded.
#[derive(Clone, Copy)]
pub struct Cell(pub BlockPos);

impl Argument for Cell {
    const PLACEHOLDERS: &'static [Placeholder] = CELL;

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        call.args.get("X").map(|_| call.args.cell(call.caller.pose).map(Self)).transpose()
    }
}

/// `X Y Z`, with its chunk in memory if one exists.
#[derive(Clone, Copy)]
pub struct LoadedCell(pub BlockPos);

impl Argument for LoadedCell {
    const PLACEHOLDERS: &'static [Placeholder] = CELL;

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        call.args.get("X").map(|_| call.cell().map(Self)).transpose()
    }
}

/// `X Y Z`, which is in memory and can be written.
#[derive(Clone, Copy)]
pub struct ExistingCell(pub BlockPos);

impl Argument for ExistingCell {
    const PLACEHOLDERS: &'static [Placeholder] = CELL;

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        call.args.get("X").map(|_| call.existing_cell().map(Self)).transpose()
    }
}

/// `X Y Z` as a point. As in the game, a whole X or Z means the middle of that cell.
#[derive(Clone, Copy)]
pub struct Point(pub DVec3);

impl Argument for Point {
    const PLACEHOLDERS: &'static [Placeholder] = CELL;

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        call.args.get("X").map(|_| call.args.point(call.caller.pose).map(Self)).transpose()
    }
}

/// `X1 Y1 Z1 X2 Y2 Z2`, or the word `selection` in their place. Nothing is loaded.
#[derive(Clone, Copy)]
pub struct Area(pub BlockBox);

impl Argument for Area {
    const PLACEHOLDERS: &'static [Placeholder] = CORNERS;

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        if call.args.has("selection") {
            return call.selection().map(Self).map(Some);
        }
        call.args.get("X1").map(|_| call.args.corners(call.caller.pose).map(Self)).transpose()
    }
}

/// An [`Area`] that is the selection if the line leaves it out.
#[derive(Clone, Copy)]
pub struct AreaOrSelection(pub BlockBox);

impl Argument for AreaOrSelection {
    const PLACEHOLDERS: &'static [Placeholder] = CORNERS;

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        Area::read(call)?.map_or_else(|| call.selection(), |Area(area)| Ok(area)).map(Self).map(Some)
    }
}

impl Value for Block {
    const PLACEHOLDER: Placeholder = Placeholder::new("BLOCK").completed(complete::blocks);

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let block = word.block(call.session.registry())?;
        check_items(call, word, block.data.as_ref().map(|data| data.stacks()).unwrap_or_default()).map(|()| block)
    }
}

impl Value for Wanted {
    const PLACEHOLDER: Placeholder = Placeholder::new("PATTERN").described("a block").completed(complete::blocks);

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        word.wanted(call.session.registry())
    }
}

impl Value for Pattern {
    const PLACEHOLDER: Placeholder = Wanted::PLACEHOLDER;

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        word.pattern(call.session.registry())
    }
}

/// `up|down|north|south|east|west`.
impl Argument for Direction {
    const PLACEHOLDERS: &'static [Placeholder] = &[];

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        Ok(Self::ALL.into_iter().find(|side| call.args.has(side.name())))
    }
}

/// `N`, a whole number.
#[derive(Clone, Copy)]
pub struct Count<const LEAST: u64, const MOST: u64>(pub u64);

impl<const LEAST: u64, const MOST: u64> Value for Count<LEAST, MOST> {
    const PLACEHOLDER: Placeholder = NUMBER;

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        word.count(LEAST..=MOST).map(Self)
    }
}

/// `N`, a length of time in ticks. It may be typed in seconds or days.
#[derive(Clone, Copy)]
pub struct Ticks<const LEAST: u64, const MOST: u64>(pub u64);

impl<const LEAST: u64, const MOST: u64> Value for Ticks<LEAST, MOST> {
    const PLACEHOLDER: Placeholder = NUMBER;

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        word.ticks(LEAST..=MOST).map(Self)
    }
}

/// `FILE`: a path from the working folder, or in a scene from the scene's own.
pub struct File(pub PathBuf);

impl Value for File {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("FILE").fitting(|word| !is_coordinate(word)).completed(complete::files);

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let typed = word.unquoted();
        Ok(Self(match (typed.strip_prefix("~/").zip(std::env::home_dir()), call.setting) {
            (Some((within, home)), _) => home.join(within),
            (None, Setting::Scene(folder)) => folder.join(typed),
            (None, Setting::Console) => typed.into(),
        }))
    }
}

/// `TEXT`: the rest of the line, without any quotes round it, made printable.
pub struct Text(pub String);

impl Value for Text {
    const PLACEHOLDER: Placeholder = Placeholder::new("TEXT").described("some text");

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        Ok(Self(printable(word.unquoted()).into()))
    }
}

/// `DIMENSION`, by its full name.
pub struct DimensionName(pub String);

impl Value for DimensionName {
    const PLACEHOLDER: Placeholder = Placeholder::new("DIMENSION").completed(|typing: &mut Typing<'_>| {
        complete::all(typing.around.dimensions.iter().map(|name| crate::block::short(name)))
    });

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        call.session.dimension_named(word.unquoted()).map(Self).map_err(|error| word.mistake(error))
    }
}

flag!(
    /// Cells are only written: nothing is fitted to its neighbours or updated.
    Strict = "strict"
);
