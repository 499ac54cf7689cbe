//! What tests are made of: `expect`, `mark` and `hash`.

use serde_json::json;

use crate::block::{Coverage, StateId};
use crate::command::argument::flag;
use crate::command::call::{Answer, Call, check_chunks, check_volume};
use crate::command::reply::counted;
use crate::command::syntax::{Wanted, snbt};
use crate::command::values::{AreaOrSelection, Count, LoadedCell};
use crate::command::{Failure, Reply};
use crate::debug;
use crate::geom::{BlockBox, BlockPos, Direction, spaced};
use crate::session::Change;
use crate::session::Session;
use crate::task;
use crate::text::{Diagnostic, printable};

/// How many changed cells a failure lists.
const CHANGES_SHOWN: usize = 20;
/// How many links of the chain of causes a failure lists.
const CAUSES_SHOWN: usize = 6;

flag!(Not = "not");
flag!(Somewhere = "some");

pub fn expect_block(call: &mut Call<'_>, wanted: Wanted, LoadedCell(pos): LoadedCell, Not(not): Not) -> Answer {
    Ok(check_cell(call, pos, &wanted, !not))
}

pub fn expect_in_box(
    call: &mut Call<'_>,
    wanted: Wanted,
    AreaOrSelection(area): AreaOrSelection,
    Somewhere(is_expected): Somewhere,
) -> Answer {
    let typed = call.args.word("PATTERN");
    let found = first_match(call, area, &wanted)?;
    if let Some(pos) = found {
        call.session.touch(BlockBox::cell(pos));
    }
    Ok(match (found, is_expected) {
        (Some(_), true) | (None, false) => Reply::held(),
        (Some(pos), false) => check_cell(call, pos, &wanted, false),
        (None, true) => {
            let (tick, from, to) = (call.session.sim().tick(), spaced(area.min), spaced(area.max));
            Reply::failed(Failure {
                tick,
                pos: None,
                place: typed.mistake(format!("at tick {tick}, expected {wanted} between {from} and {to}, found none")),
                expected: wanted.to_string(),
                found: "none".to_owned(),
                surroundings: Vec::new(),
                inert: None,
            })
        }
    })
}

/// The lowest matching cell. For a viewer, the chunks are read one at a time and not kept.
fn first_match(call: &mut Call<'_>, area: BlockBox, wanted: &Wanted) -> Result<Option<BlockPos>, Diagnostic> {
    check_volume(area).and_then(|()| check_chunks(area))?;
    if !call.session.is_live() {
        call.session.touch(area);
    }
    let (registry, total, mut found) = (call.session.registry(), area.chunks().count(), Vec::new());
    for (done, pos) in area.chunks().enumerate() {
        task::advance("checking", done, total)?;
        let Some(chunk) = call.session.peek(pos) else { continue };
        let column = BlockBox::new(pos.origin().with_y(area.min.y), (pos.origin() + 15).with_y(area.max.y));
        let mut cells = column.intersection(area).into_iter().flat_map(BlockBox::cells);
        found.extend(cells.find(|&at| wanted.matches(&registry[chunk.block(at)], chunk.block_entity(at))));
    }
    Ok(found.into_iter().min_by_key(|pos| (pos.y, pos.z, pos.x)))
}

/// Checks that the cell holds `wanted`, or unless `should_match`, another block. A cell with no chunk fails both.
fn check_cell(call: &Call<'_>, pos: BlockPos, wanted: &Wanted, should_match: bool) -> Reply {
    let (sim, registry) = (call.session.sim(), call.session.registry());
    let world = call.session.cells();
    let (state, data) = (world.block(pos).map(|state| &registry[state]), world.block_entity(pos));
    if state.is_some_and(|state| wanted.matches(state, data) == should_match) {
        return Reply::held();
    }
    let data = data.filter(|_| wanted.data.is_some()).map(|data| snbt::write(&data.to_full_nbt())).unwrap_or_default();
    let found = state.map_or_else(|| "no chunk".to_owned(), |state| format!("{state}{data}"));
    let expected = wanted.patterns.iter().filter_map(|pattern| registry.block(pattern.name()));
    let inert =
        state.map(|state| &state.block).into_iter().chain(expected).find(|block| block.coverage() == Coverage::Inert);
    let (tick, at, typed) = (sim.tick(), spaced(pos), call.args.word("PATTERN"));
    let expected = format!("{}{wanted}", if should_match { "" } else { "anything but " });
    Reply::failed(Failure {
        tick,
        pos: Some(pos),
        place: typed.mistake(format!("at tick {tick}, expected {expected} at {at}, found {found}")),
        expected,
        found,
        surroundings: surroundings(call.session, pos),
        inert: inert.map(|block| block.name.to_string()),
    })
}

/// The six neighbours, and how the cell came to be as it is.
fn surroundings(session: &Session, pos: BlockPos) -> Vec<String> {
    let neighbour = |side: Direction| {
        let block = session
            .sim()
            .world()
            .block(pos + side)
            .map_or_else(|| "no chunk".to_owned(), |state| short(session, state));
        format!("{side:<5}  {}  {block}", spaced(pos + side))
    };
    let explanation = debug::why(session.history().log(), session.sim(), pos);
    let why = |label, link: &debug::Link| format!("{label}  tick {}, {}: {}", link.tick, spaced(link.pos), link.text);
    let causes = explanation.causes.iter().take(CAUSES_SHOWN).map(|link| why("why  ", link));
    let refusals = explanation.why_not.iter().take(CAUSES_SHOWN).map(|link| why("why not", link));
    Direction::ALL
        .into_iter()
        .map(neighbour)
        .chain(causes)
        .chain(refusals)
        .map(|line| printable(&line).into())
        .collect()
}

pub fn mark(call: &mut Call<'_>) -> Answer {
    call.session.set_mark();
    Ok(Reply::done(format!("marked tick {}", call.session.sim().tick())))
}

pub fn expect_changed(call: &mut Call<'_>, Count(expected): Count<0, { u32::MAX as u64 }>) -> Answer {
    let (typed, expected) = (call.args.word("N"), expected as usize);
    let session = &*call.session;
    let mark = session.mark().ok_or_else(|| Diagnostic::new("there is no `mark` to count changes from"))?;
    let world = session.cells();
    let found = mark.changes(&world).count();
    if found == expected {
        return Ok(Reply::held());
    }
    let line = |Change { pos, from, to }| {
        printable(&format!("{}  {} -> {}", spaced(pos), short(session, from), short(session, to))).into_owned()
    };
    let more = (found > CHANGES_SHOWN).then(|| format!("and {} more", found - CHANGES_SHOWN));
    let (tick, expected) = (session.sim().tick(), counted(expected, "changed cell"));
    Ok(Reply::failed(Failure {
        tick,
        pos: None,
        place: typed.mistake(format!("at tick {tick}, expected {expected}, found {found}")),
        expected,
        found: counted(found, "changed cell"),
        surroundings: mark.changes(&world).take(CHANGES_SHOWN).map(line).chain(more).collect(),
        inert: None,
    }))
}

pub fn hash(call: &mut Call<'_>) -> Answer {
    task::claim_time()?;
    let sim = call.session.sim();
    let hash = format!("{:016x}", sim.hash());
    Ok(Reply::done(&hash).answering(json!({ "hash": hash, "tick": sim.tick() })))
}

fn short(session: &Session, state: StateId) -> String {
    crate::block::short(&session.registry()[state].to_string()).to_owned()
}
