//! From bug to test: writes a box, the commands given in it and what happened as a scene.
//!
//! The scene is written by playing it in a fresh void, so `halfblock test` passes it by construction. Where that ends
//! otherwise than the real world did, because of something outside the box, the scene and the user are told.

use std::fmt::Write;
use std::sync::Arc;

use itertools::Itertools;

use crate::block::{Registry, StateId};
use crate::command::Caller;
use crate::command::reply::counted;
use crate::command::syntax::snbt;
use crate::debug::Edit;
use crate::geom::{BlockBox, BlockPos, ChunkPos, spaced};
use crate::session::{Session, cells};
use crate::sim::hands::Act;
use crate::sim::nature::Weather;
use crate::sim::{Action, FILL_LIMIT, GameRules, Simulation};
use crate::text::{Diagnostic, MAX_BYTES, printable};
use crate::world::{BlockEntity, DAY, Dimension, World};

/// How far round the edits a scene reaches when nothing is selected in a world that has ground.
const MARGIN: i32 = 8;

pub struct Reproduction {
    pub text: String,
    /// Set if the scene does not end as the world did.
    pub difference: Option<Diagnostic>,
}

impl Reproduction {
    /// How every reproduction begins, so that a scene written by hand is never taken for one and replaced.
    pub const START: &str = "# A reproduction, saved by halfblock.";

    pub fn of(session: &mut Session, selection: Option<BlockBox>) -> Result<Self, Diagnostic> {
        let area = bounds(session, selection)?;
        session.load(area.into_iter().flat_map(BlockBox::chunks));
        let (history, now) = (session.history(), session.history().world());
        let is_within =
            |edit: &Edit<'_>| edit.action.reach().zip(area).is_none_or(|(a, b)| a.intersection(b).is_some());
        let edits = history.edits().filter(is_within).collect_vec();
        // The void is played from its start, so that chance falls the same. Elsewhere it never could.
        let start = match edits.first() {
            _ if now.is_void() => history.earliest(),
            Some(first) => history.at(first.position),
            None => history.sim().clone(),
        };

        let mut writer = SceneWriter::new(session, area, &start)?;
        writer.set_up(&start, &now)?;
        if edits.is_empty() {
            // Even a scene of nothing must check something, to pass as a test.
            writer.record(&[])?;
        }
        for (tick, edits) in &edits.iter().chunk_by(|edit| edit.tick) {
            writer.run_until(tick)?;
            let lines = edits.flat_map(|edit| lines_of(edit, session.registry(), area)).collect_vec();
            writer.record(&lines)?;
        }
        writer.run_until(history.sim().tick())?;
        Ok(writer.finish(&now))
    }
}

/// The box to reproduce, which is `None` for all of the void.
fn bounds(session: &Session, selection: Option<BlockBox>) -> Result<Option<BlockBox>, Diagnostic> {
    if session.sim().world().is_void() {
        return Ok(selection);
    }
    let advice = "choose the box with `select X1 Y1 Z1 X2 Y2 Z2`";
    let edited = || session.history().edits().filter_map(|edit| edit.action.reach()).reduce(BlockBox::union);
    match selection.or_else(|| Some(edited()?.grown(MARGIN))) {
        None => Err(Diagnostic::new("nothing is selected, and nothing was edited").help(advice)),
        Some(area) if area.volume() > FILL_LIMIT || area.chunks().nth(crate::session::MAX_CHUNKS).is_some() => {
            Err(Diagnostic::new(format!("the box has {} cells, and the limit is {FILL_LIMIT}", area.volume()))
                .help(advice))
        }
        area => Ok(area),
    }
}

/// The commands that make an edit again, with no need of a file or of the history.
fn lines_of(edit: &Edit<'_>, registry: &Registry, area: Option<BlockBox>) -> Vec<String> {
    let own = edit.label.text.to_string();
    let written = |paste: &crate::sim::Paste, strict| {
        let cells = paste.cells.iter().filter(|(pos, ..)| area.is_none_or(|area| area.contains(*pos)));
        cells
            .map(|(pos, state, data)| write_cells(BlockBox::cell(pos), state, data.as_ref(), strict, registry))
            .collect_vec()
    };
    match edit.action {
        Action::UseEach(cells) => cells.iter().map(|pos| format!("use {}", spaced(*pos))).collect(),
        Action::Restore(paste) => written(paste, false),
        Action::Paste(paste) if !paste.updates && !paste.destroys => {
            let ticks =
                paste.ticks.iter().map(|tick| schedule(tick.pos, tick.delay.into(), tick.priority, tick.is_fluid));
            written(paste, true).into_iter().chain(ticks).collect()
        }
        Action::Hands(Act::Place(placement)) => vec![standing(placement.look), own],
        Action::Hands(Act::Use(click)) => vec![standing(click.look), own],
        Action::Hands(Act::Mine { pos, mode: crate::sim::hands::Mode::Instant, .. }) => {
            vec![format!("setblock {} air", spaced(*pos))]
        }
        Action::Slots(edits) => edits.iter().map(crate::sim::SlotEdit::command).collect(),
        Action::Hands(Act::Give { .. }) => Vec::new(),
        Action::Hands(Act::Summon { entity, wanders }) => {
            let mut tags = entity.tags().clone();
            tags.retain(|key, _| !matches!(key.as_str(), "id" | "Pos"));
            let (data, [x, y, z]) = (if *wanders { String::new() } else { snbt::write(&tags) }, entity.pos.to_array());
            let exact = |number: f64| if number.fract() == 0.0 { format!("{number:.1}") } else { number.to_string() };
            vec![
                format!("summon {} {} {} {} {data}", entity.kind.short_name(), exact(x), exact(y), exact(z))
                    .trim_end()
                    .into(),
            ]
        }
        _ => vec![own],
    }
}

fn standing(look: crate::geom::Pose) -> String {
    let feet = look.feet();
    format!("tp {:.3} {:.3} {:.3} {:.3} {:.3}", feet.x, feet.y, feet.z, look.yaw, look.pitch)
}

fn write_cells(
    row: BlockBox,
    state: StateId,
    data: Option<&Arc<BlockEntity>>,
    strict: bool,
    registry: &Registry,
) -> String {
    let place = if row.min == row.max {
        format!("setblock {}", spaced(row.min))
    } else {
        format!("fill {} {}", spaced(row.min), spaced(row.max))
    };
    let strict = if strict { " strict" } else { "" };
    if !registry[state].block.known {
        return format!("{place} stone{strict} # in place of the unknown {}", registry[state]);
    }
    format!(
        "{place} {}{}{strict}",
        typed(state, registry),
        data.map(|data| snbt::write(&data.to_nbt())).unwrap_or_default()
    )
}

fn schedule(pos: BlockPos, delay: i64, priority: i32, is_fluid: bool) -> String {
    let fluid = if is_fluid { " fluid" } else { "" };
    format!("tick schedule {} {} {}{fluid}", spaced(pos), delay.max(0), priority.clamp(-3, 3))
}

/// A state as the console takes it: without the properties of another version that its block does not have.
fn typed(state: StateId, registry: &Registry) -> String {
    let state = &registry[state];
    let is_declared = |(key, value): &(&str, &str)| {
        state.block.property(key).is_some_and(|property| property.values.iter().any(|known| **known == **value))
    };
    match state.properties().filter(is_declared).map(|(key, value)| format!("{key}={value}")).join(",") {
        pairs if pairs.is_empty() => state.block.short_name().to_owned(),
        pairs => format!("{}[{pairs}]", state.block.short_name()),
    }
}

/// The cells of `area` that are not air, from the bottom up.
fn filled_cells(world: &World, area: Option<BlockBox>) -> Vec<(BlockPos, StateId)> {
    cells::filled(world, area).sorted_unstable_by_key(|(pos, _)| (pos.y, pos.z, pos.x)).collect()
}

/// The scene so far, and the void that it has been played in.
struct SceneWriter {
    void: Session,
    caller: Caller,
    area: Option<BlockBox>,
    /// The real world's tick at the scene's tick 0.
    first_tick: u64,
    text: String,
}

impl SceneWriter {
    fn new(session: &Session, area: Option<BlockBox>, start: &Simulation) -> Result<Self, Diagnostic> {
        let mut text = format!(
            "{}\n# From {}, ticks {} to {}",
            Reproduction::START,
            printable(session.title()),
            start.tick(),
            session.sim().tick()
        );
        let _ = match area {
            Some(area) => writeln!(text, ", in the box {} {}.", spaced(area.min), spaced(area.max)),
            None => writeln!(text, "."),
        };
        for pack in session.registry().packs() {
            let _ = writeln!(text, "# It needs --pack {}", printable(&pack.to_string_lossy()));
        }
        let dimension =
            Some(session.dimension()).filter(|open| open.sky != Dimension::overworld().sky).map(|open| &*open.name);
        text.extend(dimension.map(|name| format!("dimension {name}\n")));
        let void = Session::void(session.registry(), dimension).map_err(Diagnostic::new)?;
        Ok(Self { caller: Caller::new("the scene", void.start()), void, area, first_tick: start.tick(), text })
    }

    /// Builds what stood in the box at `start`. A chunk that was loaded only later is taken as it is `now`.
    fn set_up(&mut self, start: &Simulation, now: &World) -> Result<(), Diagnostic> {
        let mut world = start.world().clone();
        for (pos, chunk) in now.chunks().filter(|(pos, _)| start.world().chunk(*pos).is_none()) {
            world.insert(pos, Arc::clone(chunk));
        }
        let (registry, blank) = (start.registry(), self.void.sim());
        let rules = if world.is_void() {
            *start.rules()
        } else {
            GameRules { rule_set: start.rules().rule_set, ..GameRules::still() }
        };
        let changed = GameRules::NAMES.iter().filter(|name| rules.get(name) != blank.rules().get(name));
        let mut lines =
            changed.filter_map(|name| Some(format!("gamerule {name} {}", rules.get(name).ok()?))).collect_vec();
        lines.extend((start.time() != blank.time()).then(|| format!("time set {}", start.time() % DAY)));
        lines.extend(
            (start.weather().kind != Weather::default().kind).then(|| format!("weather {}", start.weather().kind)),
        );

        let cells = filled_cells(&world, self.area);
        if let Some((pos, _)) = cells.iter().find(|(pos, _)| cells::existing(blank.world(), *pos).is_none()) {
            let message = format!("a scene runs in the void, which does not reach the block at {}", spaced(*pos));
            return Err(Diagnostic::new(message).help("`select` a box between y -64 and 319"));
        }
        let is_plain = |pos| world.block_entity(pos).is_none();
        for row in cells.chunk_by(|a, b| a.0 + BlockPos::X == b.0 && a.1 == b.1 && is_plain(a.0) && is_plain(b.0)) {
            let ((first, state), (last, _)) = (row[0], row[row.len() - 1]);
            lines.push(write_cells(BlockBox::new(first, last), state, world.block_entity(first), true, registry));
        }
        let is_within =
            |pos| self.area.is_none_or(|area| area.contains(pos)) && world.chunk(ChunkPos::of(pos)).is_some();
        let ticks = start.scheduled(is_within).into_iter();
        lines.extend(ticks.map(|tick| schedule(tick.pos, tick.delay, tick.priority.into(), tick.is_fluid)));
        lines.iter().try_for_each(|line| self.play(line))
    }

    fn play(&mut self, line: &str) -> Result<(), Diagnostic> {
        // What is played is what is written, and a scene holds no control codes.
        let line = printable(line);
        let cannot =
            |error: Diagnostic| Diagnostic::new(format!("this cannot be written as a scene: {}", error.summary()));
        self.void.execute(&mut self.caller, &line).map_err(cannot)?;
        let _ = writeln!(self.text, "{line}");
        if self.text.len() as u64 > MAX_BYTES / 2 {
            return Err(Diagnostic::new("too much happened to write as a scene").help("`select` a smaller box"));
        }
        Ok(())
    }

    /// Plays some commands, and writes down what they changed.
    fn record(&mut self, lines: &[String]) -> Result<(), Diagnostic> {
        self.text.push('\n');
        self.play("mark")?;
        lines.iter().try_for_each(|line| self.play(line))?;
        self.expect_changes()
    }

    /// Steps to the real world's `tick`, writing down each tick that changes something and each run of those that do not.
    fn run_until(&mut self, tick: u64) -> Result<(), Diagnostic> {
        let mut quiet = 0;
        while self.first_tick + self.void.sim().tick() < tick {
            self.void.set_mark();
            self.void.step().map_err(Diagnostic::new)?;
            if self.void.mark().is_some_and(|mark| mark.changes(self.void.sim().world()).next().is_some()) {
                self.write_quiet(std::mem::take(&mut quiet));
                self.text.push_str("\nmark\ntick step 1\n");
                self.expect_changes()?;
            } else {
                quiet += 1;
            }
        }
        self.write_quiet(quiet);
        Ok(())
    }

    fn write_quiet(&mut self, ticks: u64) {
        if ticks > 0 {
            let _ = writeln!(self.text, "\nmark\ntick step {ticks}\nexpect changed 0");
        }
    }

    fn expect_changes(&mut self) -> Result<(), Diagnostic> {
        let changes = self.void.mark().into_iter().flat_map(|mark| mark.changes(self.void.sim().world())).collect_vec();
        self.play(&format!("expect changed {}", changes.len()))?;
        let area = self.area;
        for change in changes.iter().filter(|change| area.is_none_or(|area| area.contains(change.pos))) {
            self.play(&format!("expect {} {}", spaced(change.pos), typed(change.to, self.void.registry())))?;
        }
        Ok(())
    }

    fn finish(mut self, real: &World) -> Reproduction {
        let (registry, played) = (self.void.registry(), self.void.sim().world());
        let cells = [real, played].into_iter().flat_map(|world| filled_cells(world, self.area)).map(|(pos, _)| pos);
        let differs = |&pos: &BlockPos| match (real.block(pos), played.block(pos)) {
            (Some(real), Some(played)) => {
                real != played && registry[real].block.known && typed(real, registry) != typed(played, registry)
            }
            _ => false,
        };
        let different = cells.filter(differs).unique().collect_vec();
        let difference = different.first().map(|&pos| {
            let count = counted(different.len(), "cell");
            format!("alone in the void, the scene ends with {count} unlike the world's, such as {}", spaced(pos))
        });
        self.text.extend(difference.iter().map(|difference| format!("\n# Note: {difference}.\n")));
        let advice = "chance, a body or something outside the box took part; a larger `select` may help";
        Reproduction {
            text: self.text,
            difference: difference.map(|message| Diagnostic::warning(message).help(advice)),
        }
    }
}
