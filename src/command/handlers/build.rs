//! Working on a box as a whole: `copy`, `cut`, `paste`, `move`, `stack`, `rotate`, `mirror`, `replace` and
//! `parts`; and `turn`.

use std::sync::Arc;

use glam::IVec3;
use itertools::Itertools;

use super::blocks::{Masked, load_box};
use crate::audit::DimensionReader;
use crate::audit::parts::Parts;
use crate::block::prop::{CHEST_TYPE, ChestType, DOUBLE_HALF, DoubleHalf, EXTENDED, PART};
use crate::block::{Behaviour, StateId};
use crate::command::Reply;
use crate::command::argument::{Argument, Placeholder, Value, flag};
use crate::command::call::{Answer, Call, check_volume};
use crate::command::reply::counted;
use crate::command::syntax::{Block, MAX_COORDINATE, Wanted, Word};
use crate::command::values::{Area, AreaOrSelection, Cell, Count, ExistingCell, NUMBER};
use crate::geom::{BlockBox, BlockPos, Direction, Turn, WORLD_LIMIT, cell_of, spaced};
use crate::session::{Clipboard, cells};
use crate::sim::{Action, BULK_SIZE, FILL_LIMIT, Paste};
use crate::task;
use crate::text::Diagnostic;

const FURTHEST: u64 = WORLD_LIMIT as u64;
/// How many entities one `stack` may add.
const MOST_ENTITIES: u64 = 1 << 16;

/// `3 by 2 by 5`.
fn measures(size: IVec3) -> String {
    format!("{} by {} by {}", size.x, size.y, size.z)
}

fn summary(clipboard: &Clipboard) -> String {
    let entities = match clipboard.entities.len() {
        0 => String::new(),
        1 => ", with 1 entity".to_owned(),
        count => format!(", with {count} entities"),
    };
    format!("{} cells{entities}", measures(clipboard.size))
}

fn copy_of(call: &mut Call<'_>, area: BlockBox) -> Result<Clipboard, Diagnostic> {
    load_box(call, area)?;
    let world = call.session.cells();
    let is_moving =
        |(_, state): &(BlockPos, StateId)| call.session.registry()[*state].block.behaviour == Behaviour::MovingPiston;
    if let Some((pos, _)) = cells::filled(&world, Some(area)).find(is_moving) {
        return Err(Diagnostic::new(format!("a piston is moving the block at {}", spaced(pos)))
            .help("`tick step 3` lets it arrive"));
    }
    Ok(call.session.copy(area))
}

/// Loads a box that is about to be written whole, and checks that the world has all of it.
fn load_target(call: &mut Call<'_>, area: BlockBox) -> Result<(), Diagnostic> {
    let is_in_world = |pos: BlockPos| f64::from(pos.abs().max_element()) <= MAX_COORDINATE;
    if !is_in_world(area.min) || !is_in_world(area.max) {
        return Err(Diagnostic::new("it does not fit: it would reach beyond the edge of the world"));
    }
    call.load(area)?;
    let world = call.session.cells();
    let ends = area
        .chunks()
        .flat_map(|chunk| [area.min.y, area.max.y].map(|y| chunk.origin().clamp(area.min, area.max).with_y(y)));
    ends.into_iter().find(|pos| cells::existing(&world, *pos).is_none()).map_or(Ok(()), |pos| {
        Err(Diagnostic::new(format!("it does not fit: the world has no cell at {}", spaced(pos))))
    })
}

/// Empties `area` of blocks and entities. The cells in `kept` are left, since they are about to be written.
fn clearing(area: BlockBox, kept: Option<BlockBox>) -> Paste {
    let emptied = area.cells().filter(|pos| kept.is_none_or(|kept| !kept.contains(*pos)));
    let cells = emptied.map(|pos| (pos, StateId::AIR, None)).collect();
    Paste { cells, clears: Some(area), seams: vec![area], ..Paste::default() }
}

fn clipboard(call: &Call<'_>) -> Result<Arc<Clipboard>, Diagnostic> {
    let empty =
        || Diagnostic::new("the clipboard is empty").help("`copy` or `cut` fills it, and `paste FILE` reads a file");
    call.caller.workspace.clipboard.clone().ok_or_else(empty)
}

pub fn copy(call: &mut Call<'_>, AreaOrSelection(area): AreaOrSelection) -> Answer {
    let copy = copy_of(call, area)?;
    let done = format!("copied {}", summary(&copy));
    call.caller.workspace.clipboard = Some(Arc::new(copy));
    Ok(Reply::done(done))
}

pub fn cut(call: &mut Call<'_>, AreaOrSelection(area): AreaOrSelection) -> Answer {
    let copy = copy_of(call, area)?;
    let reply = call.edit(Action::Paste(Arc::new(clearing(area, None))), format!("cut {}", summary(&copy)))?;
    call.caller.workspace.clipboard = Some(Arc::new(copy));
    Ok(reply)
}

pub fn paste(call: &mut Call<'_>, corner: Option<Cell>, Masked(masked): Masked) -> Answer {
    let (copy, registry) = (clipboard(call)?, Arc::clone(call.session.registry()));
    let area = copy.area_at(corner.map_or(cell_of(call.feet()), |Cell(corner)| corner));
    load_target(call, area)?;
    let mut paste = Paste::default();
    copy.add_to(&mut paste, area.min, |state| masked && registry[state].is_air());
    write_and_select(call, paste, area, &format!("pasted {}", summary(&copy)))
}

fn write_and_select(call: &mut Call<'_>, paste: Paste, area: BlockBox, done: &str) -> Answer {
    let reply = call
        .edit(Action::Paste(Arc::new(paste)), format!("{done}, from {} to {}", spaced(area.min), spaced(area.max)))?;
    call.caller.workspace.selection = Some(area);
    Ok(reply)
}

/// `DX DY DZ`: how far to go along each axis.
pub struct Offset(IVec3);

impl Argument for Offset {
    const PLACEHOLDERS: &'static [Placeholder] = &[
        Placeholder::new("DX").described("a distance").fitting(NUMBER.fits),
        Placeholder::new("DY").described("a distance").fitting(NUMBER.fits),
        Placeholder::new("DZ").described("a distance").fitting(NUMBER.fits),
    ];

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        let distance = |name| {
            let word = call.args.word(name);
            let distance = word.text.parse().ok().filter(|distance| (-WORLD_LIMIT..=WORLD_LIMIT).contains(distance));
            distance.ok_or_else(|| word.mistake(format!("expected a whole number of cells, found `{}`", word.text)))
        };
        call.args.get("DX").map(|_| Ok(Self(IVec3::new(distance("DX")?, distance("DY")?, distance("DZ")?)))).transpose()
    }
}

/// The way that the command names, or else the one in which the caller looks.
fn heading(call: &Call<'_>, direction: Option<Direction>) -> Direction {
    direction.unwrap_or_else(|| Direction::nearest(call.caller.pose.forward()))
}

pub fn shift(
    call: &mut Call<'_>,
    AreaOrSelection(area): AreaOrSelection,
    offset: Option<Offset>,
    distance: Option<Count<1, FURTHEST>>,
    direction: Option<Direction>,
) -> Answer {
    let along = heading(call, direction).offset() * distance.map_or(1, |Count(distance)| distance as i32);
    let copy = copy_of(call, area)?;
    replace_box(call, area, &copy, area.min + offset.map_or(along, |Offset(offset)| offset), "moved")
}

/// Takes away what is in `area`, and lays `copy` down at `corner`.
fn replace_box(call: &mut Call<'_>, area: BlockBox, copy: &Clipboard, corner: BlockPos, done: &str) -> Answer {
    let target = copy.area_at(corner);
    load_target(call, target)?;
    let mut paste = clearing(area, Some(target));
    copy.add_to(&mut paste, corner, |_| false);
    write_and_select(call, paste, target, &format!("{done} {}", summary(copy)))
}

pub fn stack(
    call: &mut Call<'_>,
    AreaOrSelection(area): AreaOrSelection,
    copies: Option<Count<1, FILL_LIMIT>>,
    offset: Option<Offset>,
    direction: Option<Direction>,
    Masked(masked): Masked,
) -> Answer {
    let (copies, registry) = (copies.map_or(1, |Count(copies)| copies), Arc::clone(call.session.registry()));
    let step = offset.map_or(heading(call, direction).offset() * area.size(), |Offset(offset)| offset);
    check_volume(area)?;
    if area.volume() * copies > FILL_LIMIT {
        let cells = area.volume() * copies;
        return Err(Diagnostic::new(format!(
            "this writes {cells} cells, and the limit for one command is {FILL_LIMIT}"
        )));
    }
    if step == IVec3::ZERO || step.as_i64vec3().abs().max_element() as u64 * copies > FURTHEST {
        return Err(Diagnostic::new("the copies must lie apart, and within the world"));
    }
    if area.volume() * copies > BULK_SIZE {
        task::claim_time()?;
    }
    let copy = copy_of(call, area)?;
    let entities = copy.entities.len() as u64 * copies;
    if entities > MOST_ENTITIES {
        let message = format!("this adds {entities} entities, and the limit for one command is {MOST_ENTITIES}");
        return Err(Diagnostic::new(message));
    }
    let corners = (1..=copies as i32).map(|index| area.min + step * index).collect_vec();
    let whole = corners.iter().map(|corner| copy.area_at(*corner)).fold(area, BlockBox::union);
    call.load_chunks(whole)?;
    let mut paste = Paste::default();
    for corner in task::tracked("copying", corners.len(), corners.iter().copied()) {
        load_target(call, copy.area_at(corner))?;
        copy.add_to(&mut paste, corner, |state| masked && registry[state].is_air());
    }
    let done = format!("stacked {copies} more, so that it runs from {} to {}", spaced(whole.min), spaced(whole.max));
    call.edit(Action::Paste(Arc::new(paste)), done)
}

/// `DEGREES`, clockwise as seen from above.
pub struct Degrees(Turn);

impl Value for Degrees {
    const PLACEHOLDER: Placeholder =
        Placeholder::new("DEGREES").fitting(NUMBER.fits).completed(|_| crate::command::complete::all([90, 180, 270]));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let degrees = word.text.parse::<i32>().ok().filter(|degrees| degrees % 90 == 0);
        let quarters = degrees.map(|degrees| (degrees / 90).rem_euclid(4) as u8);
        quarters.map(Turn::Rotate).map(Self).ok_or_else(|| word.mistake("a build turns by 90, 180, 270 or -90 degrees"))
    }
}

/// `x` or `z` for `mirror`, and otherwise `DEGREES`.
impl Argument for Turn {
    const PLACEHOLDERS: &'static [Placeholder] = &[Degrees::PLACEHOLDER];

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        let mirror = [("x", Self::MirrorX), ("z", Self::MirrorZ)].into_iter().find(|(axis, _)| call.args.has(axis));
        let rotation = Degrees::read(call)?.map_or(Self::Rotate(1), |Degrees(turn)| turn);
        Ok(Some(mirror.map_or(rotation, |(_, turn)| turn)))
    }
}

fn turned(turn: Turn) -> &'static str {
    if turn.is_mirror() { "mirrored" } else { "rotated" }
}

pub fn turn_box(call: &mut Call<'_>, turn: Turn, AreaOrSelection(area): AreaOrSelection) -> Answer {
    let copy = copy_of(call, area)?.turned(turn, call.session.registry());
    replace_box(call, area, &copy, area.min, turned(turn))
}

pub fn turn_clipboard(call: &mut Call<'_>, turn: Turn) -> Answer {
    let copy = clipboard(call)?.turned(turn, call.session.registry());
    let done = format!("{} the clipboard: {}", turned(turn), summary(&copy));
    call.caller.workspace.clipboard = Some(Arc::new(copy));
    Ok(Reply::done(done))
}

pub fn replace(call: &mut Call<'_>, wanted: Wanted, new: Block, AreaOrSelection(area): AreaOrSelection) -> Answer {
    load_box(call, area)?;
    let (world, registry) = (call.session.cells(), call.session.registry());
    let block = &registry[new.state].block;
    let is_carried = |(key, value): &(&str, &str)| {
        let takes = |property: &crate::block::Property| property.values.iter().any(|known| **known == **value);
        block.property(key).is_some_and(takes) && !new.named.iter().any(|named| named == key)
    };
    let replaced = area.cells().filter_map(|pos| {
        let old = Some(&registry[cells::existing(&world, pos)?])
            .filter(|old| wanted.matches(old, world.block_entity(pos)))?;
        let state =
            old.properties().filter(is_carried).fold(new.state, |state, (key, value)| registry.with(state, key, value));
        Some((pos, state, new.data.clone()))
    });
    let paste = Paste { cells: replaced.collect(), updates: true, ..Paste::default() };
    let done = format!("replaced {} with {}", counted(paste.cells.len(), "block"), block.short_name());
    call.edit(Action::Paste(Arc::new(paste)), done)
}

flag!(Contents = "contents");

pub fn parts(call: &mut Call<'_>, area: Option<Area>, Contents(with_contents): Contents) -> Answer {
    let area = area.map(|Area(area)| area).or(call.caller.workspace.selection);
    // Counting a generated world makes its chunks, which a guest may do for only a few.
    if let Some(area) = area.filter(|_| call.caller.permission.is_guests()) {
        call.load_chunks(area)?;
    }
    let parts = Parts::of(&DimensionReader::of(call.session), area, with_contents)?;
    let warnings = parts.warnings.iter().map(Diagnostic::summary);
    Ok(Reply::lines(parts.lines().into_iter().chain(warnings)).answering(parts.json()))
}

flag!(Back = "back");

pub fn turn_block(call: &mut Call<'_>, ExistingCell(pos): ExistingCell, Back(is_back): Back) -> Answer {
    let (sim, registry) = (call.session.sim(), Arc::clone(call.session.registry()));
    let state = &registry[sim.world().block(pos).unwrap_or_default()];
    let name = format!("{} at {}", state.block.short_name(), spaced(pos));
    let is_half = state.value(EXTENDED) || state.has(PART) || state.value(CHEST_TYPE) != ChestType::Single;
    if is_half || matches!(state.block.behaviour, Behaviour::PistonHead | Behaviour::MovingPiston) {
        return Ok(Reply::refused(format!("the {name} is joined to another block; `rotate` turns both")));
    }
    let other_half = state.try_value(DOUBLE_HALF).map(|half| match half {
        DoubleHalf::Lower => pos + Direction::Up,
        DoubleHalf::Upper => pos + Direction::Down,
    });
    let cells = [pos].into_iter().chain(other_half).collect_vec();
    let turned = |way: StateId| {
        let part = |pos: &BlockPos| {
            let half = sim.world().block(*pos).map(|old| &registry[old]).filter(|old| old.name() == state.name())?;
            Some((
                *pos,
                half.try_value(DOUBLE_HALF).map_or(way, |half| registry.with_value(way, DOUBLE_HALF, half)),
                None,
            ))
        };
        Action::Turn(Arc::new(Paste { cells: cells.iter().filter_map(part).collect(), ..Paste::default() }))
    };
    let mut ways = registry.other_ways(state.id);
    if is_back {
        ways.reverse();
    }
    // A torch, a lever or a ladder can only face away from a wall.
    let Some(way) = ways.into_iter().find(|way| sim.can_stand(pos, *way)) else {
        return Ok(Reply::refused(format!("the {name} cannot face another way")));
    };
    let differing = registry[way].properties().filter(|(key, value)| state.get(key) != Some(value));
    let form = (registry[way].name() != state.name()).then(|| format!("now {}", registry[way].block.short_name()));
    let changes = form.into_iter().chain(differing.map(|(key, value)| format!("{key} {value}"))).join(", ");
    let done = format!("turned the {name}: {changes}");
    let action = turned(way);
    call.edit(action, done)
}
