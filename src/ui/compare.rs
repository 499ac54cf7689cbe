//! The explorer's comparison with an older copy of its world: what differs, and a look at how things were.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::job::{Job, Reporter};
use super::keys::Action;
use crate::audit::answer::Entry;
use crate::audit::diff::{BlockChange, Change, Diff, Sites, Worlds};
use crate::block::Registry;
use crate::engine::{Presence, Snapshot, Viewer};
use crate::geom::{BlockBox, BlockPos, ChunkPos, SectionPos};
use crate::picture::Rgb;
use crate::render::Outline;
use crate::render::map::ChunkValues;
use crate::text::counted;
use crate::world::find::Report;

/// Changes are marked this many blocks from the viewer, and at most this many of them.
const MARKED_RANGE: i32 = 48;
const MOST_MARKS: usize = 200_000;
/// More boxes than this would hide what they mark.
const MOST_OUTLINES: usize = 300;

/// What became of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Mark {
    Removed,
    Added,
    /// It has another block, another state or other contents.
    Changed,
}

impl Mark {
    fn of(cell: &BlockChange, registry: &Registry) -> Self {
        match [cell.from, cell.to].map(|state| registry[state].is_air()) {
            [false, true] => Self::Removed,
            [true, false] => Self::Added,
            _ => Self::Changed,
        }
    }

    pub fn color(self) -> Rgb {
        Rgb::hex([0xff4a3d, 0x4cf070, 0xffd23e][self as usize])
    }

    /// It tells them apart where there is no colour.
    pub fn sign(self) -> char {
        ['-', '+', '~'][self as usize]
    }
}

/// What the comparison of the whole worlds hands over.
enum Finding {
    Heat(Arc<str>, ChunkPos, u32),
    /// The sites and players, and what to tell the viewer.
    Done(Vec<Entry>, Vec<String>),
}

pub struct Comparison {
    worlds: Arc<Worlds>,
    /// In the older world, which has an engine of its own. It follows the viewer, so that a flip shows it at once.
    past: Viewer,
    pub shows_past: bool,
    whole: Job<Finding>,
    /// By dimension, how many changes each chunk has.
    heat: FxHashMap<Arc<str>, ChunkValues>,
    /// Grows as the heat does.
    pub revision: u64,
    pub entries: Vec<Entry>,
    /// The dimension and the section that `marks` are, or will be, round.
    marked_round: Option<(String, SectionPos)>,
    marking: Job<FxHashMap<BlockPos, (Mark, String)>>,
    /// With what each cell held.
    marks: FxHashMap<BlockPos, (Mark, String)>,
    outlines: (Option<BlockPos>, Vec<Outline>),
}

impl Comparison {
    pub fn start(worlds: Arc<Worlds>, past: Viewer) -> Self {
        let whole = Job::start({
            let worlds = Arc::clone(&worlds);
            move |report| compare_whole(&worlds, report)
        });
        let (heat, entries, marking, marks, outlines) = Default::default();
        Self {
            worlds,
            past,
            shows_past: false,
            whole,
            heat,
            revision: 0,
            entries,
            marked_round: None,
            marking,
            marks,
            outlines,
        }
    }

    /// The older world, if that is what the viewer has asked to see and it has their dimension.
    pub fn past(&self, present: &Snapshot) -> Option<Arc<Snapshot>> {
        let (old, _) = self.worlds.pair(&present.source.dimension().name)?;
        Some(self.past.snapshot()).filter(|past| self.shows_past && past.source.dimension().name == *old.name)
    }

    pub fn covers(&self, present: &Snapshot) -> bool {
        self.worlds.pair(&present.source.dimension().name).is_some()
    }

    /// Keeps the older world loaded round the viewer, and the changes near `centre` marked.
    pub fn follow(&mut self, presence: Presence, centre: BlockPos, present: &Snapshot) {
        let (name, past) = (&present.source.dimension().name, self.past.snapshot());
        drop(self.past.notices());
        self.past.report(Presence { epoch: past.epoch, ..presence });
        let round = (name.clone(), SectionPos::of(centre));
        let previous = self.marked_round.replace(round.clone());
        if previous.as_ref() == Some(&round) {
            return;
        }
        let Some((old, new)) = self.worlds.pair(name).map(|(old, new)| (old.clone(), new.clone())) else {
            return (self.marking, self.marks, self.outlines) = Default::default();
        };
        if previous.is_none_or(|(before, _)| before != *name) && past.source.dimension().name != *old.name {
            // A queue that is full only means that the past cannot be shown here.
            let _ = self.past.command_quietly(&format!("dimension \"{}\"", old.name));
            (self.marks, self.outlines) = Default::default();
        }
        let area = BlockBox::cell(round.1.origin() + 8).grown(MARKED_RANGE);
        self.marking = Job::start(move |report| {
            let mut marks = FxHashMap::default();
            Diff::new(Some(area)).dimension(&old, Some(&new), |found| match found {
                Report::Found(change) => {
                    add_marks(&change, &new.registry, &mut marks);
                    ControlFlow::Continue(())
                }
                _ => report(Report::Progress { done: 0, total: 1 }),
            })?;
            report(Report::Found(marks))
        });
    }

    /// Takes in what has been found. Returns whether there is anything new to draw, and at the end what to say.
    pub fn poll(&mut self) -> (bool, Option<String>) {
        let mut said = None;
        let has_heat = self.whole.poll(|finding| {
            match finding {
                Finding::Heat(dimension, chunk, count) => self.heat.entry(dimension).or_default().add(chunk, count),
                Finding::Done(entries, lines) => (self.entries, said) = (entries, Some(lines)),
            }
            true
        });
        self.revision += u64::from(has_heat);
        let has_marks = self.marking.poll(|marks| {
            (self.marks, self.outlines.0) = (marks, None);
            true
        });
        let unread = (self.whole.unread > 0).then(|| format!("damaged chunks or files skipped: {}", self.whole.unread));
        (has_heat || has_marks, said.map(|lines| lines.into_iter().chain(unread).join("\n")))
    }

    pub fn heat(&self, dimension: &str) -> Option<&ChunkValues> {
        self.heat.get(dimension)
    }

    /// What became of a cell near the viewer, and what it held.
    pub fn mark(&self, pos: BlockPos) -> Option<&(Mark, String)> {
        self.marks.get(&pos)
    }

    /// Chooses the changes to outline for a viewer at `eye`.
    pub fn outline_near(&mut self, eye: BlockPos) {
        if self.outlines.0.replace(eye) == Some(eye) {
            return;
        }
        let mark_at = |pos| self.marks.get(&pos).map(|(mark, _)| *mark);
        let cells = self.marks.keys().copied().sorted_unstable_by_key(|pos| (pos.y, pos.z, pos.x));
        let boxes = merged(cells.filter_map(|pos| Some((BlockBox::cell(pos), mark_at(pos)?))).collect());
        let distance = |area: &BlockBox| (eye.clamp(area.min, area.max) - eye).as_i64vec3().length_squared();
        let nearest =
            boxes.into_iter().k_smallest_by_key(MOST_OUTLINES, |(area, _)| (distance(area), area.min.to_array()));
        self.outlines.1 = nearest.map(|(area, mark)| Outline { bounds: area.aabb(), color: mark.color() }).collect();
    }

    pub fn outlines(&self) -> &[Outline] {
        &self.outlines.1
    }

    /// For the status line.
    pub fn progress(&self) -> Option<String> {
        self.whole.percent().map(|percent| format!("comparing {percent}%"))
    }
}

/// Joins boxes of one mark that together make a box, along x, then z, then y, so that a wall has one outline.
fn merged(mut boxes: Vec<(BlockBox, Mark)>) -> Vec<(BlockBox, Mark)> {
    for axis in [0, 2, 1] {
        let across = |(area, mark): &(BlockBox, Mark)| {
            let [mut min, mut max] = [area.min, area.max];
            (min[axis], max[axis]) = (0, 0);
            (*mark as u8, min.to_array(), max.to_array())
        };
        boxes.sort_unstable_by_key(|entry| (across(entry), entry.0.min[axis]));
        let join = |a: (BlockBox, Mark), b: (BlockBox, Mark)| {
            if across(&a) == across(&b) && a.0.max[axis] + 1 == b.0.min[axis] {
                Ok((a.0.union(b.0), a.1))
            } else {
                Err((a, b))
            }
        };
        boxes = boxes.into_iter().coalesce(join).collect();
    }
    boxes
}

fn add_marks(change: &Change, registry: &Registry, marks: &mut FxHashMap<BlockPos, (Mark, String)>) {
    if let Change::Blocks { cells, .. } = change {
        let listed = cells.iter().filter(|cell| cell.natural.is_none()).take(MOST_MARKS.saturating_sub(marks.len()));
        marks.extend(listed.map(|cell| (cell.pos, (Mark::of(cell, registry), cell.was(registry)))));
    } else if let Some((holder, what)) = change.described().filter(|_| change.natural().is_none()) {
        marks.entry(holder.pos).or_insert((Mark::Changed, what));
    }
}

fn compare_whole(worlds: &Worlds, report: Reporter<Finding>) -> ControlFlow<()> {
    /// A deleted chunk is as hot as the overlay shows.
    const WHOLE_CHUNK: u32 = 10_000;
    let (mut sites, registry) = (Sites::new(false), worlds.registry());
    let warnings = worlds.compare(None, |found| {
        let Report::Found(change) = found else { return report(found.map(|_| unreachable!("it is no find"))) };
        sites.add(&change, registry);
        let (dimension, chunk, count) = match &change {
            _ if change.natural().is_some() => return ControlFlow::Continue(()),
            Change::Blocks { dimension, chunk, cells } => {
                (dimension, *chunk, cells.iter().filter(|cell| cell.natural.is_none()).count() as u32)
            }
            Change::Chunk { dimension, chunk, .. } => (dimension, *chunk, WHOLE_CHUNK),
            Change::Items { holder, .. } | Change::Data { holder, .. } | Change::Entity { holder, .. } => {
                (&holder.dimension, ChunkPos::of(holder.pos), (!holder.is_player()).into())
            }
        };
        report(Report::Found(Finding::Heat(Arc::clone(dimension), chunk, count)))
    })?;
    let summary = sites.finish();
    let [list, flip] = [Action::ListFinds, Action::Flip].map(Action::key);
    let (sites, players) = (summary.sites.len() as u64 + summary.sites_left_out, summary.players.len());
    let outcome = if summary.is_empty() {
        "nothing has changed".to_owned()
    } else {
        let [sites, players] = [counted(sites, "site"), counted(players, "player")];
        format!("{sites} and {players} changed: {list} lists them, {flip} shows then or now")
    };
    let natural = summary.natural_changes().map(|natural| format!("not marked: {natural}"));
    let lines = std::iter::once(outcome).chain(natural).chain(warnings).collect();
    report(Report::Found(Finding::Done(Entry::of_changes(&summary, registry), lines)))
}
