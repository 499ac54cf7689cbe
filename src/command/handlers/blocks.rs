//! Writing blocks: `setblock`, `fill`, `clone` and `paste`.

use std::path::Path;
use std::sync::Arc;

use crate::block::StateId;
use crate::command::Reply;
use crate::command::argument::{flag, keywords};
use crate::command::call::{Answer, Call};
use crate::command::reply::counted;
use crate::command::syntax::{Block, Wanted};
use crate::command::values::{AreaOrSelection, Cell, ExistingCell, File, Strict};
use crate::geom::{BlockBox, cell_of, spaced};
use crate::import::{self, Imported, OpenError, Structure};
use crate::session::cells;
use crate::sim::{Action, Paste};
use crate::task;
use crate::text::Diagnostic;
use crate::world::PendingTick;

/// The most cells that a pasted structure's box may have. Those that it leaves as they are cost nothing.
const PASTE_LIMIT: u64 = 1 << 26;

keywords!(WriteMode { Destroy = "destroy", Hollow = "hollow", Outline = "outline", Keep = "keep", Replace = "replace" });
flag!(
    /// Air is left out.
    Masked = "masked"
);
flag!(Moves = "move");

pub fn setblock(
    call: &mut Call<'_>,
    Block { state, data, .. }: Block,
    ExistingCell(pos): ExistingCell,
    mode: Option<WriteMode>,
    Strict(strict): Strict,
) -> Answer {
    let (registry, world) = (call.session.registry(), call.session.sim().world());
    if mode == Some(WriteMode::Keep) && world.block(pos).is_some_and(|old| !registry[old].is_air()) {
        return Ok(Reply::refused(format!("kept the block at {}", spaced(pos))));
    }
    let done = format!("set {} to {}", spaced(pos), registry[state].block.short_name());
    if mode == Some(WriteMode::Destroy) {
        let paste = Paste {
            cells: [(pos, state, data)].into_iter().collect(),
            updates: true,
            destroys: true,
            ..Paste::default()
        };
        return call.edit(Action::Paste(Arc::new(paste)), done);
    }
    call.edit(Action::Set { pos, state, nbt: data, strict }, done)
}

pub fn fill(
    call: &mut Call<'_>,
    Block { state, data, .. }: Block,
    filter: Option<Wanted>,
    AreaOrSelection(area): AreaOrSelection,
    mode: Option<WriteMode>,
    Strict(strict): Strict,
) -> Answer {
    let registry = Arc::clone(call.session.registry());
    if mode == Some(WriteMode::Replace) && filter.is_none() {
        refuse_tag(call)?;
    }
    load_box(call, area)?;
    let [destroys, hollow, outline, keep] =
        [WriteMode::Destroy, WriteMode::Hollow, WriteMode::Outline, WriteMode::Keep].map(|one| mode == Some(one));
    let world = &call.session.cells();
    let done = |count: usize| format!("filled {} with {}", counted(count, "cell"), registry[state].block.short_name());
    if filter.is_none() && !(destroys || hollow || outline || keep) {
        let count = area.cells().filter(|&pos| cells::existing(world, pos).is_some()).count();
        return call.edit(Action::Fill { area, state, nbt: data, strict }, done(count));
    }
    let written = area.cells().filter_map(|pos| {
        let old = &registry[cells::existing(world, pos)?];
        let is_inside = area.grown(-1).contains(pos);
        let is_spared = (outline && is_inside)
            || (keep && !old.is_air())
            || filter.as_ref().is_some_and(|filter| !filter.matches(old, world.block_entity(pos)));
        (!is_spared).then(|| if hollow && is_inside { (pos, StateId::AIR, None) } else { (pos, state, data.clone()) })
    });
    let paste = Paste { cells: written.collect(), updates: !strict, destroys, ..Paste::default() };
    let done = done(paste.cells.len());
    call.edit(Action::Paste(Arc::new(paste)), done)
}

/// In the game `replace #logs` names a tag. Taken for a comment, it would have every block replaced.
fn refuse_tag(call: &Call<'_>) -> Result<(), Diagnostic> {
    let command = call.args.all();
    let rest = command.line[command.span().end..].trim_start();
    let is_tag = rest.strip_prefix('#').is_some_and(|name| name.starts_with(char::is_alphabetic));
    if !is_tag {
        return Ok(());
    }
    let start = command.line.len() - rest.len();
    Err(Diagnostic::new("there are no block tags, and `#` starts a comment")
        .at(command.line, start..start + rest.trim_end().len())
        .help("name the blocks, as in `oak_log|birch_log`, or put a space after the `#`"))
}

pub fn clone(
    call: &mut Call<'_>,
    filter: Option<Wanted>,
    AreaOrSelection(from): AreaOrSelection,
    ExistingCell(corner): ExistingCell,
    Strict(strict): Strict,
    Masked(masked): Masked,
    Moves(moves): Moves,
) -> Answer {
    let registry = Arc::clone(call.session.registry());
    load_box(call, from)?;
    let offset = corner - from.min;
    call.load(BlockBox::new(from.min + offset, from.max + offset))?;
    call.check_height(from.max + offset, "Y")?;
    let world = &call.session.cells();
    // A block with no cell to go to must not be moved away.
    let taken = |pos| {
        let old = &registry[cells::existing(world, pos + offset).and(cells::existing(world, pos))?];
        let is_wanted = filter.as_ref().is_none_or(|filter| filter.matches(old, world.block_entity(pos)));
        (from.contains(pos) && is_wanted && !(masked && old.is_air())).then_some(old.id)
    };
    let left = from.cells().filter(|&pos| moves && taken(pos).is_some() && taken(pos - offset).is_none());
    let copied = from.cells().filter_map(|pos| Some((pos + offset, taken(pos)?, world.block_entity(pos).cloned())));
    let ticks = call.session.sim().scheduled(|pos| taken(pos).is_some()).into_iter().map(|tick| PendingTick {
        pos: tick.pos + offset,
        target: registry[tick.target].name().to_owned(),
        is_fluid: tick.is_fluid,
        delay: tick.delay.try_into().unwrap_or(i32::MAX),
        priority: tick.priority.into(),
    });
    let done = format!(
        "{} {}",
        if moves { "moved" } else { "copied" },
        counted(from.cells().filter_map(taken).count(), "cell")
    );
    let cells = left.map(|pos| (pos, StateId::AIR, None)).chain(copied).collect();
    let paste = Paste { cells, ticks: ticks.collect(), updates: !strict, ..Paste::default() };
    call.edit(Action::Paste(Arc::new(paste)), done)
}

pub fn paste(call: &mut Call<'_>, File(path): File, corner: Option<Cell>, Masked(masked): Masked) -> Answer {
    task::claim_time()?;
    let file = call.args.word("FILE");
    let structure = open_structure(&path).map_err(|error| error.at(file.line, file.span()))?;
    let corner = corner.map_or_else(|| cell_of(call.feet()), |Cell(corner)| corner);
    let area = BlockBox::new(corner, corner + structure.size() - 1);
    if area.volume() > PASTE_LIMIT {
        return Err(file.mistake(format!("its box has {} cells, and the limit is {PASTE_LIMIT}", area.volume())));
    }
    call.load_chunks(area)?;

    let (world, registry) = (&call.session.cells(), call.session.registry());
    let mut paste = Paste { ticks: structure.pending_ticks().cloned().collect(), ..Paste::default() };
    paste.ticks.iter_mut().for_each(|tick| tick.pos += corner);
    paste.entities = structure.entities(registry);
    paste.entities.iter_mut().for_each(|entity| entity.translate(corner.as_dvec3()));
    for (within, state, data) in task::tracked("reading", area.volume() as usize, structure.blocks(registry)) {
        let pos = corner + within;
        match cells::existing(world, pos) {
            None if !registry[state].is_air() => {
                return Err(Diagnostic::new(format!("it does not fit: the world has no cell at {}", spaced(pos))));
            }
            Some(old) if (old != state || data.is_some()) && !(masked && registry[state].is_air()) => {
                paste.cells.push((pos, state, data));
            }
            _ => {}
        }
    }
    let done =
        format!("pasted {}, from {} to {}", counted(paste.cells.len(), "block"), spaced(area.min), spaced(area.max));
    call.edit(Action::Paste(Arc::new(paste)), done)
}

fn open_structure(path: &Path) -> Result<Structure, Diagnostic> {
    let cause = match import::open(path) {
        Ok(Imported::Structure(structure)) => return Ok(structure),
        Ok(Imported::Save(_)) => {
            return Err(Diagnostic::new("this is a whole world, and only a structure can be pasted"));
        }
        Err(OpenError::Missing(_)) => format!("{} does not exist", path.display()),
        Err(error @ (OpenError::Unreadable { .. } | OpenError::Unsupported { .. })) => error.to_string(),
        Err(_) => format!("{} is not a structure", path.display()),
    };
    Err(Diagnostic::new(cause).help("a structure is a .schem, .schematic, .litematic, .nbt or .vox file"))
}

/// Loads the box that the command names, which must be within the limits and the world.
pub(super) fn load_box(call: &mut Call<'_>, area: BlockBox) -> Result<(), Diagnostic> {
    let corners = call.args.box_words();
    call.load(area).map_err(|error| error.at(corners.line, corners.span()))?;
    let world = call.session.cells();
    if area.chunks().all(|pos| world.chunk(pos).is_none()) {
        return Err(corners.mistake("no chunk exists in this box"));
    }
    for (names, corner) in [(["X1", "Y1", "Z1"], area.min), (["X2", "Y2", "Z2"], area.max)] {
        let typed = call.args.get(names[0]).map(|_| call.args.corner(names, call.caller.pose)).transpose()?;
        call.check_height(typed.unwrap_or(corner), names[1])?;
    }
    Ok(())
}
