//! Measuring a machine: `watch` and `bus`.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::block::Behaviour;
use crate::block::prop::POWERED;
use crate::command::argument::{Argument, Placeholder, Value, flag};
use crate::command::call::{Answer, Call};
use crate::command::reply::counted;
use crate::command::syntax::{Word, is_coordinate};
use crate::command::values::{CORNERS, Cell, ExistingCell, NUMBER};
use crate::command::{Failure, Reply};
use crate::debug::{self, MAX_BITS, MAX_WATCHES, Probe, Quantity, Watch};
use crate::geom::{BlockBox, BlockPos, spaced};
use crate::session::Session;
use crate::sim::Action;
use crate::task;
use crate::text::Diagnostic;

/// How many of a watch's changes are told in words. JSON has them all.
const CHANGES_SHOWN: usize = 20;
const LONGEST_NAME: usize = 32;

/// `NAME`, for a watch, a bus or a counter that is being made.
pub struct NewName(pub String);

impl Value for NewName {
    const PLACEHOLDER: Placeholder = Placeholder::new("NAME").described("a name").fitting(|word| !is_coordinate(word));

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let is_plain = word.text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter));
        if !is_plain || word.text.len() > LONGEST_NAME {
            let rule = format!("a name is up to {LONGEST_NAME} letters, digits, dashes, dots and underscores");
            return Err(word.mistake(rule));
        }
        if ["add", "set", "reset", "remove", "list"].iter().any(|keyword| word.is(keyword)) {
            return Err(word.mistake(format!("`{}` cannot be a name", word.text)));
        }
        Ok(Self(word.text.to_owned()))
    }
}

/// `NAME`, of a watch or a bus that exists.
impl Value for Watch {
    const PLACEHOLDER: Placeholder = NewName::PLACEHOLDER.completed(|typing| typing.around.watches.clone());

    fn parse(word: Word<'_>, call: &Call<'_>) -> Result<Self, Diagnostic> {
        let watches = &call.session.history().points().watches;
        watches.named(word.text).cloned().ok_or_else(|| {
            word.mistake(format!("there is no bus or watch called `{}`", word.text))
                .help("`bus add` and `watch add` make them")
                .suggest(word.text, watches.all().iter().filter_map(|watch| watch.name.as_ref()))
        })
    }
}

impl Argument for Quantity {
    const PLACEHOLDERS: &'static [Placeholder] = &[];

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        Ok([Self::State, Self::Power, Self::Items].into_iter().find(|quantity| call.args.has(&quantity.to_string())))
    }
}

pub fn watch(
    call: &mut Call<'_>,
    name: Option<NewName>,
    place: Option<ExistingCell>,
    quantity: Option<Quantity>,
) -> Answer {
    let pos = match place {
        Some(ExistingCell(pos)) => pos,
        None => selected_cell(call)?,
    };
    let quantity = quantity.unwrap_or_else(|| Quantity::of(call.session.sim(), pos));
    let (lines, json) = add(call, Watch::cell(name.map(|NewName(name)| name), Probe { pos, quantity }))?;
    Ok(Reply::lines(lines).answering(json))
}

fn selected_cell(call: &mut Call<'_>) -> Result<BlockPos, Diagnostic> {
    let area = call.selection()?;
    if area.volume() > 1 {
        let message = format!("a watch follows one cell, and {} are selected", area.volume());
        return Err(Diagnostic::new(message).help("`bus add NAME` reads a row of cells as one number"));
    }
    call.load(area).map(|()| area.min)
}

fn add(call: &mut Call<'_>, watch: Watch) -> Result<(Vec<String>, Json), Diagnostic> {
    if !call.session.history().points().watches.has_room_for(&watch) {
        return Err(Diagnostic::new(format!("there are {MAX_WATCHES} watches and buses already, which is the limit")));
    }
    task::check()?;
    let (title, pos) = (watch.title(), watch.pos());
    call.session.history_mut().watch(watch);
    let watches = &call.session.history().points().watches;
    let added = watches.named(&title).or(watches.on(pos)).expect("it was just added");
    Ok(describe(call.session, added))
}

pub fn list_watches(call: &mut Call<'_>) -> Answer {
    let watches = call.session.history().points().watches.all().iter().filter(|watch| !watch.is_bus);
    let (lines, json): (Vec<_>, Vec<_>) = watches.map(|watch| describe(call.session, watch)).unzip();
    Ok(Reply::listing(lines.concat(), "no cell is watched").answering(json!({ "watches": json })))
}

/// A watch's changes up to the moment shown, for people and for programs.
fn describe(session: &Session, watch: &Watch) -> (Vec<String>, Json) {
    let (history, registry, pos) = (session.history(), session.registry(), watch.pos());
    let (now, value) = (history.sim().tick(), watch.read(history.sim()));
    let values = watch.samples.iter().take_while(|sample| sample.tick <= now).collect_vec();
    let mut json = json!({ "name": watch.name, "value": value, "values": values });
    if watch.is_bus {
        let (bits, last) = (watch.cells().len(), watch.cells().last().unwrap_or(pos));
        (json["bits"], json["cells"]) = (bits.into(), json!(watch.cells().collect_vec()));
        let place = format!("{} from {} to {}", counted(bits, "bit"), spaced(pos), spaced(last));
        return (vec![format!("{} is {value} (0b{value:0bits$b}): {place}", watch.title())], json);
    }
    let quantity = watch.probes()[0].quantity;
    let states = debug::waveform(history.log(), history.sim(), pos, *history.span().start()..=now);
    let blocks = states.iter().map(|(tick, state)| json!({ "tick": tick, "block": registry[*state].to_string() }));
    (json["pos"], json["quantity"], json["states"]) = (json!(pos), json!(quantity), blocks.collect());
    let changes = match quantity {
        Quantity::State => {
            states.iter().map(|(tick, state)| format!("  tick {tick}: {}", registry[*state])).collect_vec()
        }
        _ => values.iter().map(|sample| format!("  tick {}: {quantity} {}", sample.tick, sample.value)).collect(),
    };
    let named = watch.name.as_ref().map(|name| format!(" as {name}")).unwrap_or_default();
    let title = format!("watching {}{named}", spaced(pos));
    ([title].into_iter().chain(changes.into_iter().tail(CHANGES_SHOWN)).collect(), json)
}

pub fn unwatch(call: &mut Call<'_>, place: Option<Cell>, named: Option<Watch>) -> Answer {
    let ended = call.session.history_mut().points_mut().watches.remove(|watch| match (&named, place) {
        (Some(named), _) => watch.name == named.name,
        (None, _) => !watch.is_bus && place.is_none_or(|Cell(pos)| pos == watch.pos()),
    });
    let lines = ended.iter().map(|watch| format!("no longer watching {}", watch.title()));
    Ok(Reply::listing(lines.collect(), "that is not watched"))
}

/// The first and the last cell of a bus: two corners in the order in which they were typed or selected.
pub struct Ends(BlockPos, BlockPos);

impl Argument for Ends {
    const PLACEHOLDERS: &'static [Placeholder] = CORNERS;

    fn read(call: &mut Call<'_>) -> Result<Option<Self>, Diagnostic> {
        if call.args.get("X1").is_none() {
            let (area, first) = (call.selection()?, call.caller.workspace.first_corner());
            return Ok(first.map(|first| Self(first, area.min + area.max - first)));
        }
        let corner = |names| call.args.corner(names, call.caller.pose);
        Ok(Some(Self(corner(["X1", "Y1", "Z1"])?, corner(["X2", "Y2", "Z2"])?)))
    }
}

pub struct Bits(i32);

impl Value for Bits {
    const PLACEHOLDER: Placeholder = Placeholder::new("BITS").described("the number of bits").fitting(NUMBER.fits);

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        Ok(Self(word.count(1..=MAX_BITS as u64)? as i32))
    }
}

flag!(Reversed = "reversed");

pub fn add_bus(
    call: &mut Call<'_>,
    NewName(name): NewName,
    Ends(first, last): Ends,
    bits: Option<Bits>,
    Reversed(is_reversed): Reversed,
) -> Answer {
    let mut cells = match bits {
        Some(Bits(bits)) => evenly_spaced(first, last, bits).map_err(|error| {
            let word = call.args.word("BITS");
            error.at(word.line, word.span())
        })?,
        None => cells_alike(call, first, last)?,
    };
    if is_reversed {
        cells.reverse();
    }
    for &pos in &cells {
        call.session.touch(BlockBox::cell(pos));
        if crate::session::cells::existing(&call.session.cells(), pos).is_none() {
            return Err(call.args.box_words().mistake(format!("the world has no cell at {}", spaced(pos))));
        }
    }
    let watch = Watch::bus(name, &cells, call.session.sim());
    Ok(Reply::lines(add(call, watch)?.0))
}

fn evenly_spaced(first: BlockPos, last: BlockPos, bits: i32) -> Result<Vec<BlockPos>, Diagnostic> {
    let cells = |bits: i32| {
        let step = (last - first) / (bits - 1).max(1);
        let is_even = first + step * (bits - 1) == last && (bits == 1 || step != BlockPos::ZERO);
        is_even.then(|| (0..bits).map(|bit| first + step * bit).collect_vec())
    };
    cells(bits).ok_or_else(|| {
        let possible = (1..=MAX_BITS as i32).filter(|bits| cells(*bits).is_some()).join(", ");
        let count = counted(bits, "cell");
        Diagnostic::new(format!("{count} cannot be evenly spaced from {} to {}", spaced(first), spaced(last)))
            .help(format!("between those cells, BITS can be {possible}"))
    })
}

/// The cells on the line from `first` to `last` that hold the same block as `first`.
fn cells_alike(call: &mut Call<'_>, first: BlockPos, last: BlockPos) -> Result<Vec<BlockPos>, Diagnostic> {
    let area = BlockBox::new(first, last);
    call.load(area)?;
    let (world, registry) = (call.session.cells(), call.session.registry());
    let block = |pos| registry[world.block(pos).unwrap_or_default()].block.short_name();
    let is_in_line =
        |pos: &BlockPos| (*pos - first).as_i64vec3().cross((last - first).as_i64vec3()) == glam::I64Vec3::ZERO;
    let alike = area.cells().filter(is_in_line).filter(|pos| block(*pos) == block(first));
    let alike = alike.sorted_by_key(|pos| pos.manhattan_distance(first)).collect_vec();
    let advice = "select from the lowest bit's cell to the highest's, or give BITS";
    let mistake = |message: String| call.args.box_words().mistake(message).help(advice);
    if block(first) != block(last) {
        return Err(mistake(format!(
            "it starts with {} and ends with {}, at {}",
            block(first),
            block(last),
            spaced(last)
        )));
    }
    if alike.len() > MAX_BITS {
        return Err(mistake(format!(
            "this has {} cells of {}, and the limit is {MAX_BITS}",
            alike.len(),
            block(first)
        )));
    }
    match alike.iter().tuple_windows().find(|(a, b, c)| *b - *a != *c - *b) {
        Some((.., odd)) => Err(mistake(format!("the {} at {} is not evenly spaced", block(*odd), spaced(*odd)))),
        None => Ok(alike),
    }
}

/// `VALUE`: a whole number, which may be written in hexadecimal or binary.
pub struct Number(u64);

impl Value for Number {
    const PLACEHOLDER: Placeholder = Placeholder::new("VALUE").described("a number");

    fn parse(word: Word<'_>, _: &Call<'_>) -> Result<Self, Diagnostic> {
        let typed = word.text.to_lowercase().replace('_', "");
        let in_base = |(prefix, radix)| Some(u64::from_str_radix(typed.strip_prefix(prefix)?, radix));
        let number = [("0x", 16), ("0b", 2), ("", 10)].into_iter().find_map(in_base).and_then(Result::ok);
        number.map(Self).ok_or_else(|| {
            word.mistake(format!("expected a whole number from 0 up, of at most 64 bits, found `{}`", word.text))
                .help("write it as 42, 0x2a or 0b101010")
        })
    }
}

/// Loads a bus's cells, and checks that the value fits in it.
fn prepare(call: &mut Call<'_>, bus: &Watch, value: u64) -> Result<(), Diagnostic> {
    let (has, needs) = (bus.cells().len(), value.checked_ilog2().map_or(1, |highest| highest as usize + 1));
    if bus.is_bus && needs > has {
        let message = format!("{value} needs {}, and {} has {has}", counted(needs, "bit"), bus.title());
        return Err(call.args.word("VALUE").mistake(message));
    }
    bus.cells().for_each(|pos| call.session.touch(BlockBox::cell(pos)));
    Ok(task::check()?)
}

pub fn set_bus(call: &mut Call<'_>, bus: Watch, Number(value): Number) -> Answer {
    let bus = Watch::bus(bus.title(), &bus.cells().collect_vec(), call.session.sim());
    prepare(call, &bus, value)?;
    let (world, mut levers) = (call.session.cells(), Vec::new());
    for (bit, pos) in bus.cells().enumerate() {
        let state = &call.session.registry()[world.block(pos).unwrap_or_default()];
        if state.block.behaviour != Behaviour::Lever {
            let found = state.block.short_name();
            let message = format!("bit {bit} of {}, at {}, is {found} and not a lever", bus.title(), spaced(pos));
            return Err(call.args.word("NAME").mistake(message));
        }
        levers.extend((state.value(POWERED) != (value >> bit & 1 == 1)).then_some(pos));
    }
    let waits = if call.session.clock().frozen && call.session.is_live() { "; time is frozen" } else { "" };
    let done = format!("{} is {value}; flipped {}{waits}", bus.title(), counted(levers.len(), "lever"));
    call.edit(Action::UseEach(levers.into()), done)
}

pub fn expect_bus(call: &mut Call<'_>, bus: Watch, Number(expected): Number) -> Answer {
    prepare(call, &bus, expected)?;
    let (sim, name) = (call.session.sim(), bus.title());
    let (found, tick) = (bus.read(sim), sim.tick());
    if found == expected {
        return Ok(Reply::held());
    }
    let wrong =
        bus.cells().enumerate().filter(|(bit, _)| !bus.is_bus || (found ^ expected) >> bit & 1 == 1).collect_vec();
    let line = |(bit, pos): &(usize, BlockPos)| {
        let state = &sim.registry()[sim.world().block(*pos).unwrap_or_default()];
        crate::text::printable(&format!("bit {bit}  {}  {}", spaced(*pos), crate::block::short(&state.to_string())))
            .into_owned()
    };
    Ok(Reply::failed(Failure {
        tick,
        pos: wrong.first().map(|(_, pos)| *pos),
        place: call
            .args
            .word("VALUE")
            .mistake(format!("at tick {tick}, expected {name} to be {expected}, found {found}")),
        expected: expected.to_string(),
        found: found.to_string(),
        surroundings: wrong.iter().map(line).collect(),
        inert: None,
    }))
}

pub fn tell_bus(call: &mut Call<'_>, bus: Watch) -> Answer {
    prepare(call, &bus, 0)?;
    let (lines, json) = describe(call.session, &bus);
    Ok(Reply::lines(lines).answering(json))
}

pub fn list_buses(call: &mut Call<'_>) -> Answer {
    let buses =
        call.session.history().points().watches.all().iter().filter(|watch| watch.is_bus).cloned().collect_vec();
    buses.iter().try_for_each(|bus| prepare(call, bus, 0))?;
    let (lines, json): (Vec<_>, Vec<_>) = buses.iter().map(|bus| describe(call.session, bus)).unzip();
    Ok(Reply::listing(lines.concat(), "there are no buses").answering(json!({ "buses": json })))
}
