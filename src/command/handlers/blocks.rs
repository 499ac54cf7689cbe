//! Writing blocks: `setblock`, `fill`, `clone` and `paste`.

use std::sync::Arc;

use crate::block::StateId;
use crate::command::Reply;
use crate::command::call::{Answer, Call};
use crate::command::reply::counted;
use crate::command::syntax::Block;
use crate::geom::{BlockBox, cell_of, spaced};
use crate::import::{self, Imported};
use crate::session::cells;
use crate::sim::{Action, Paste};
use crate::text::Diagnostic;
use crate::world::PendingTick;

/// The most cells that a pasted structure's box may have. Those that it leaves as they are cost nothing.
const PASTE_LIMIT: u64 = 1 << 26;

pub fn setblock(call: &mut Call<'_>) -> Answer {
    let Block { state, data, .. } = call.args.word("BLOCK").block(call.session.registry())?;
    let pos = call.existing_cell()?;
    let (registry, world) = (call.session.registry(), call.session.sim().world());
    if call.args.has("keep") && world.block(pos).is_some_and(|old| !registry[old].is_air()) {
        return Ok(Reply::refused(format!("kept the block at {}", spaced(pos))));
    }
    let done = format!("set {} to {}", spaced(pos), registry[state].block.short_name());
    if call.args.has("destroy") {
        let paste = Paste { cells: vec![(pos, state, data)], updates: true, destroys: true, ..Paste::default() };
        return call.edit(Action::Paste(Arc::new(paste)), done);
    }
    call.edit(Action::Set { pos, state, nbt: data, strict: call.args.has("strict") }, done)
}

pub fn fill(call: &mut Call<'_>) -> Answer {
    let registry = Arc::clone(call.session.registry());
    let Block { state, data, .. } = call.args.word("BLOCK").block(&registry)?;
    let filter = call.args.get("PATTERN").map(|word| word.wanted(&registry)).transpose()?;
    refuse_tag(call)?;
    let area = source_box(call)?;
    let [strict, destroys, hollow, outline, keep] =
        ["strict", "destroy", "hollow", "outline", "keep"].map(|word| call.args.has(word));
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
    if !(is_tag && call.args.has("replace") && call.args.get("PATTERN").is_none()) {
        return Ok(());
    }
    let start = command.line.len() - rest.len();
    Err(Diagnostic::new("there are no block tags, and `#` starts a comment")
        .at(command.line, start..start + rest.trim_end().len())
        .help("name the blocks, as in `oak_log|birch_log`, or put a space after the `#`"))
}

pub fn clone(call: &mut Call<'_>) -> Answer {
    let registry = Arc::clone(call.session.registry());
    let filter = call.args.get("PATTERN").map(|word| word.wanted(&registry)).transpose()?;
    let from = source_box(call)?;
    let offset = call.existing_cell()? - from.min;
    call.load(BlockBox::new(from.min + offset, from.max + offset))?;
    call.check_height(from.max + offset, "Y")?;
    let [strict, masked, moves] = ["strict", "masked", "move"].map(|word| call.args.has(word));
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

pub fn paste(call: &mut Call<'_>) -> Answer {
    let (file, path) = (call.args.word("FILE"), call.path());
    let structure = match import::open(&path) {
        Ok(Imported::Structure(structure)) => structure,
        Ok(Imported::Save(_)) => return Err(file.mistake("this is a whole world, and only a structure can be pasted")),
        Err(error) => {
            let cause = error.to_string().lines().next().unwrap_or_default().replace("a world", "a structure");
            return Err(file.mistake(cause).help("a structure is a .schem, .schematic, .litematic, .nbt or .vox file"));
        }
    };
    let corner = call.area()?.map_or_else(|| cell_of(call.feet()), |area| area.min);
    let area = BlockBox::new(corner, corner + structure.size() - 1);
    if area.volume() > PASTE_LIMIT {
        return Err(file.mistake(format!("its box has {} cells, and the limit is {PASTE_LIMIT}", area.volume())));
    }
    call.load_chunks(area)?;

    let (world, registry, masked) = (&call.session.cells(), call.session.registry(), call.args.has("masked"));
    let mut paste = Paste { ticks: structure.pending_ticks().cloned().collect(), ..Paste::default() };
    paste.ticks.iter_mut().for_each(|tick| tick.pos += corner);
    for (within, state, data) in structure.blocks(registry) {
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

/// The box `X1 Y1 Z1 X2 Y2 Z2`, loaded.
fn source_box(call: &mut Call<'_>) -> Result<BlockBox, Diagnostic> {
    let corners = call.args.stretch("X1", "Z2");
    let area = call.area()?.expect("the usage has a box");
    call.load(area).map_err(|error| error.at(corners.line, corners.span()))?;
    let world = call.session.cells();
    if area.chunks().all(|pos| world.chunk(pos).is_none()) {
        return Err(corners.mistake("no chunk exists in this box"));
    }
    for names in [["X1", "Y1", "Z1"], ["X2", "Y2", "Z2"]] {
        call.check_height(call.args.corner(names, call.caller.pose)?, names[1])?;
    }
    Ok(area)
}
