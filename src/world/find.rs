//! Finds the cells that hold a block, nearest first, on all cores.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::ControlFlow;
use std::sync::Arc;

use glam::{I64Vec2, IVec2, Vec3Swizzles};
use itertools::{Either, Itertools};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::contents::Contents;
use super::holdings::{self, Totals, Words};
use super::summary::{Archive, RegionPos, region_of, slots};
use super::{BlockEntity, Chunk, ChunkSource, DamagedChunk, World, cell_offset};
use crate::block::{Block, BlockError, BlockState, Glob, Pattern, Registry, StateCache, StateId, short};
use crate::geom::{BlockBox, BlockPos, ChunkPos};

/// How far an endless world is searched, unless the search has an area.
pub const ENDLESS_RADIUS: i32 = 256;
/// How many chunks a thread is given at a time.
const BATCH: usize = 32;

/// The blocks that a user is after.
pub enum Wanted {
    /// A block, and values for some of its properties.
    Block(Pattern),
    /// Any block whose name fits, with or without its namespace.
    Names(Glob),
}

impl Wanted {
    /// As [`parse`](Self::parse), but an outdated name given in full, such as `minecraft:grass`, means what it does in
    /// the source's files.
    pub fn parse_in(source: &dyn ChunkSource, text: &str, registry: &Registry) -> Result<Self, BlockError> {
        let (wanted, name) = (Self::parse(text, registry), text.trim().to_lowercase());
        let is_outdated = name.starts_with("minecraft:")
            && !name.contains(['[', '*'])
            && !registry.blocks().any(|block| *block.name == name);
        let stored =
            (is_outdated && !matches!(wanted, Ok(Self::Names(_)))).then(|| source.block_stored_as(&name, registry));
        stored
            .flatten()
            .and_then(|name| registry.pattern(&name).ok())
            .map_or(wanted, |pattern| Ok(Self::Block(pattern)))
    }

    pub fn parse(text: &str, registry: &Registry) -> Result<Self, BlockError> {
        let typed = text.trim().to_lowercase();
        let Some(glob) = Glob::new(&typed).or_else(|| family(&typed, registry)) else {
            return registry.pattern(text).map(Self::Block);
        };
        let error =
            |message: &str, span| BlockError { message: message.to_owned(), span, help: None, is_unknown_block: false };
        if let Some(at) = text.find('[') {
            return Err(error("a name with `*` cannot have properties", at..text.len()));
        }
        // A misspelling would otherwise cost a search of the whole world. Only the world knows a mod's names.
        if text.contains(':') || registry.blocks().any(|block| fits(&glob, block)) {
            return Ok(Self::Names(glob));
        }
        let help = Some(format!("to look among the blocks of mods, write `*:{}`", text.trim()));
        Err(BlockError { help, ..error("no block has a name like this", 0..text.len()) })
    }

    pub fn matches(&self, state: &BlockState) -> bool {
        match self {
            Self::Block(pattern) => pattern.matches(state),
            Self::Names(glob) => fits(glob, &state.block),
        }
    }
}

/// `*_bed` for `bed`: a word that is no block's name today stands for all that end in it, unless it means another.
fn family(typed: &str, registry: &Registry) -> Option<Glob> {
    let word = short(typed);
    let glob = Glob::new(&format!("*_{word}"))?;
    let is_family = match registry.parse(word) {
        Ok(meant) => fits(&glob, &registry[meant].block),
        Err(_) => registry.blocks().any(|block| fits(&glob, block)),
    };
    is_family.then_some(glob)
}

fn fits(glob: &Glob, block: &Block) -> bool {
    let bare = block.name.rsplit(':').next().unwrap_or_default();
    glob.capture(&block.name).or(glob.capture(bare)).is_some()
}

#[derive(Clone, Debug)]
pub struct Match {
    pub pos: BlockPos,
    pub state: StateId,
    pub block_entity: Option<Arc<BlockEntity>>,
}

impl Match {
    pub fn contents(&self) -> Contents {
        self.block_entity.as_deref().map(|entity| Contents::of(&entity.to_nbt())).unwrap_or_default()
    }

    /// Whether its data mentions `words`, if there are any to look for.
    pub fn is_with(&self, words: Option<&Words>) -> bool {
        words.is_none_or(|words| self.block_entity.as_ref().is_some_and(|data| words.are_in_data(&data.to_nbt())))
    }

    /// Its JSON, with the totals of the items that mention `words`.
    pub fn line(&self, words: Option<&Words>, registry: &Registry) -> impl Serialize {
        #[derive(Serialize)]
        struct Line {
            pos: BlockPos,
            block: String,
            #[serde(flatten)]
            contents: Contents,
            #[serde(skip_serializing_if = "Totals::is_empty")]
            matched: Totals,
        }
        let contents = self.contents();
        let matched = words.map(|words| holdings::totals_of(&contents.matching(Some(words)))).unwrap_or_default();
        Line { pos: self.pos, block: registry[self.state].to_string(), contents, matched }
    }
}

/// What a search of a whole world tells as it goes.
pub enum Report<T = Match> {
    Found(T),
    /// A chunk or a file could not be read, and is left out.
    Damaged(String),
    Progress {
        done: u64,
        total: u64,
    },
}

impl<T> Report<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Report<U> {
        match self {
            Self::Found(found) => Report::Found(change(found)),
            Self::Damaged(damage) => Report::Damaged(damage),
            Self::Progress { done, total } => Report::Progress { done, total },
        }
    }
}

pub struct Search<'a> {
    pub source: &'a dyn ChunkSource,
    pub registry: &'a Registry,
    /// Any of these.
    pub wanted: &'a [Wanted],
    /// Chunks that take the place of the source's, because they may have been edited.
    pub edited: &'a World,
    /// What distances are measured from.
    pub from: BlockPos,
    /// `None` is all that exists, or [`ENDLESS_RADIUS`] each way in an endless world.
    pub area: Option<BlockBox>,
}

/// One chunk's matches.
struct Run {
    cells: Vec<(BlockPos, StateId)>,
    /// Only its block entities.
    entities: Chunk,
}

impl Run {
    fn pop(&mut self) -> Option<Match> {
        let (pos, state) = self.cells.pop()?;
        Some(Match { pos, state, block_entity: self.entities.block_entity(pos).cloned() })
    }
}

/// The squared distance, then what settles a tie.
type Rank = (i64, [i32; 3]);

impl Search<'_> {
    /// Reports until `report` breaks or the area is done. It works on the rayon pool that it is called from.
    pub fn run<B>(&self, mut report: impl FnMut(Report) -> ControlFlow<B>) -> ControlFlow<B> {
        // Each has its nearest cell last, and is kept by that cell's rank.
        let mut waiting = BTreeMap::<Rank, Box<Run>>::new();
        let keep = |waiting: &mut BTreeMap<_, _>, run: Box<Run>| {
            waiting.extend(run.cells.last().map(|(pos, _)| self.rank(*pos)).zip(Some(run)));
        };
        let sort = |run: &mut Run| run.cells.sort_unstable_by_key(|(pos, _)| Reverse(self.rank(*pos)));
        self.scan_all(sort, &mut report, |runs, horizon, report| {
            for run in runs {
                keep(&mut waiting, Box::new(run));
            }
            while let Some(nearest) = waiting.first_entry().filter(|nearest| nearest.key().0 < horizon) {
                let mut run = nearest.remove();
                run.pop().map_or(ControlFlow::Continue(()), |found| report(Report::Found(found)))?;
                keep(&mut waiting, run);
            }
            ControlFlow::Continue(())
        })
    }

    /// Like [`run`](Self::run), but only for the nearest `most` that mention any `words`. No more are ever held, however
    /// common the block is.
    pub fn run_nearest<B>(
        &self,
        most: usize,
        words: Option<&Words>,
        mut report: impl FnMut(Report) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (mut waiting, mut left) = (BTreeMap::<Rank, Match>::new(), most);
        let narrow = |Run { cells, entities }: &mut Run| {
            let with_data = |&(pos, state): &(BlockPos, StateId)| {
                words.is_none()
                    || Match { pos, state, block_entity: entities.block_entity(pos).cloned() }.is_with(words)
            };
            let nearest = cells.iter().copied().filter(with_data).k_smallest_by_key(most, |(pos, _)| self.rank(*pos));
            *cells = nearest.rev().collect();
        };
        self.scan_all(narrow, &mut report, |runs, horizon, report| {
            for mut run in runs {
                while let Some(found) = run.pop() {
                    let rank = self.rank(found.pos);
                    waiting.insert(rank, found);
                    if waiting.len() > left && waiting.pop_last().is_some_and(|(furthest, _)| furthest == rank) {
                        break;
                    }
                }
            }
            while let Some(nearest) = waiting.first_entry().filter(|nearest| nearest.key().0 < horizon) {
                left -= 1;
                report(Report::Found(nearest.remove()))?;
            }
            ControlFlow::Continue(())
        })
    }

    /// Like [`run`](Self::run), but chunk by chunk, which is much quicker for a common block.
    pub fn run_unsorted<B>(&self, mut report: impl FnMut(Report) -> ControlFlow<B>) -> ControlFlow<B> {
        self.scan_all(
            |_| (),
            &mut report,
            |runs, _, report| {
                runs.into_iter()
                    .flat_map(|mut run| std::iter::from_fn(move || run.pop()))
                    .map(Report::Found)
                    .try_for_each(report)
            },
        )
    }

    /// Reports damage and progress. `take` gets each batch of runs, with a squared distance that no later cell is within.
    fn scan_all<B, R: FnMut(Report) -> ControlFlow<B>>(
        &self,
        prepare: impl Fn(&mut Run) + Sync,
        report: &mut R,
        mut take: impl FnMut(Vec<Run>, i64, &mut R) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (area, verdicts) = (self.area(), StateCache::new());
        let is_wanted = |id| *verdicts.get(id, || self.wanted.iter().any(|wanted| wanted.matches(&self.registry[id])));
        let (chunks, total) = self.chunks(area);
        let (mut chunks, mut done) = (chunks.peekable(), 0);
        while chunks.peek().is_some() {
            let batch = chunks.by_ref().take(BATCH * rayon::current_num_threads()).map(|(_, pos)| pos).collect_vec();
            let scanned = batch.par_iter().filter_map(|pos| self.scan(*pos, area, &is_wanted).transpose());
            let scanned = scanned.update(|run| run.iter_mut().for_each(&prepare));
            let (runs, damaged): (Vec<Run>, Vec<DamagedChunk>) =
                scanned.partition_map(|run| run.map_or_else(Either::Right, Either::Left));
            damaged.iter().map(|damage| Report::Damaged(damage.to_string())).try_for_each(&mut *report)?;
            take(runs, chunks.peek().map_or(i64::MAX, |(distance, _)| *distance), report)?;
            done += batch.len() as u64;
            report(Report::Progress { done, total })?;
        }
        ControlFlow::Continue(())
    }

    fn rank(&self, pos: BlockPos) -> Rank {
        ((pos - self.from).as_i64vec3().length_squared(), pos.to_array())
    }

    /// The area given, or the one that stands for none.
    pub fn area(&self) -> BlockBox {
        let edited = self.edited.chunks().map(|(pos, _)| BlockBox::new(pos.origin(), pos.origin() + 15));
        let whole = || match self.source.bounds() {
            Some(bounds) => Some(edited.fold(bounds, BlockBox::union)),
            None if self.source.empty_world().is_void() => edited.reduce(BlockBox::union),
            None => Some(BlockBox::cell(self.from).grown(ENDLESS_RADIUS)),
        };
        self.area.unwrap_or_else(|| {
            // A save's bounds are an estimate until all its regions have been found.
            self.source.archive().map(Archive::regions);
            let BlockBox { min, max } = whole().unwrap_or(BlockBox::cell(self.from));
            BlockBox { min: min.with_y(i32::MIN), max: max.with_y(i32::MAX) }
        })
    }

    /// The chunks that reach into `area`, each with the least squared distance of its cells, in order of that; and
    /// how many there are. A region's are listed only when its turn comes.
    fn chunks(&self, area: BlockBox) -> (impl Iterator<Item = (i64, ChunkPos)>, u64) {
        let from = self.from.xz().as_i64vec2();
        let distance = move |corner: IVec2, side: i32| {
            (from.clamp(corner.as_i64vec2(), (corner + side - 1).as_i64vec2()) - from).length_squared()
        };
        let (first, last) = (area.min.xz() >> 4u8, area.max.xz() >> 4u8);
        let count = |region: &RegionPos| {
            ((region * 32 + 31).min(last) - (region * 32).max(first) + 1)
                .as_i64vec2()
                .max(I64Vec2::ZERO)
                .element_product()
        };
        let regions = self.regions(area).into_iter().filter(|region| count(region) > 0).collect_vec();
        let total = regions.iter().map(count).sum::<i64>() as u64;
        let regions = regions.into_iter().map(|region| (distance(region * 512, 512), region.to_array()));
        let (mut regions, mut ready) = (regions.sorted().peekable(), BinaryHeap::new());
        let chunks = std::iter::from_fn(move || {
            while let Some((_, region)) =
                regions.next_if(|(distance, _)| ready.peek().is_none_or(|Reverse((nearest, _))| distance <= nearest))
            {
                let inside =
                    |pos: &ChunkPos| (first.x..=last.x).contains(&pos.x) && (first.y..=last.y).contains(&pos.z);
                ready.extend(
                    slots(region.into()).filter(inside).map(|pos| Reverse((distance(pos.origin().xz(), 16), pos))),
                );
            }
            ready.pop().map(|Reverse(chunk)| chunk)
        });
        (chunks, total)
    }

    fn regions(&self, area: BlockBox) -> FxHashSet<RegionPos> {
        let (first, last) = (area.min.xz() >> 9u8, area.max.xz() >> 9u8);
        let stored = match (self.source.archive(), self.source.bounds()) {
            (Some(archive), _) => archive.regions_near(area),
            (None, Some(_)) => self.source.chunks_in(area).into_iter().map(region_of).collect(),
            (None, None) if self.source.empty_world().is_void() => Vec::new(),
            (None, None) => (first.x..=last.x).cartesian_product(first.y..=last.y).map(RegionPos::from).collect(),
        };
        stored.into_iter().chain(self.edited.chunks().map(|(pos, _)| region_of(pos))).collect()
    }

    fn scan(
        &self,
        pos: ChunkPos,
        area: BlockBox,
        is_wanted: &impl Fn(StateId) -> bool,
    ) -> Result<Option<Run>, DamagedChunk> {
        let chunk = match self.edited.chunk(pos).filter(|_| self.edited.holds(pos)) {
            Some(chunk) => Some(chunk.clone()),
            None => self.source.load_holding(pos, self.registry, is_wanted)?.map(Arc::new),
        };
        let Some(chunk) = chunk else { return Ok(None) };
        let mut run = Run { cells: Vec::new(), entities: Chunk::new(0..0) };
        for (y, section) in chunk.sections().filter(|(y, _)| (area.min.y >> 4..=area.max.y >> 4).contains(y)) {
            let (origin, mut start) = (pos.section(y).origin(), 0);
            for (state, count) in section.blocks.runs() {
                if is_wanted(state) {
                    let cells = (start..start + count).map(|index| origin + cell_offset(index));
                    run.cells.extend(cells.filter(|at| area.contains(*at)).map(|at| (at, state)));
                }
                start += count;
            }
        }
        for (at, data) in chunk.block_entities(pos).filter(|(at, _)| is_wanted(chunk.block(*at))) {
            run.entities.set_block_entity(at, Some(data.clone()));
        }
        Ok((!run.cells.is_empty()).then_some(run))
    }
}
