//! What changed between two worlds. Chunks whose stored bytes are equal are never unpacked.

mod change;
mod chunk;
mod entities;
mod natural;
mod sites;
mod worlds;

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

pub use self::change::{BlockChange, Change, Fate};
use self::chunk::ChunkComparer;
use self::entities::{Seen, Unmatched};
pub use self::natural::Natural;
pub use self::sites::{Site, Sites, Summary};
pub use self::worlds::Worlds;
use super::holders::Holder;
use super::reader::OpenRegion;
use super::{DimensionReader, Scope, players};
use crate::geom::{BlockBox, ChunkPos};
use crate::world::find::Report;
use crate::world::holdings::{self, Totals};
use crate::world::records::{Holders, PlayerRecord};
use crate::world::{Chunk, DamagedChunk};

/// How many chunks' changes are held at once for each thread, and at most. A chunk can have 2 MB of them.
const BATCH: usize = 8;
const LARGEST_BATCH: usize = 48;

/// A chunk with more changed blocks than this, a few layers' worth, has been made anew rather than built in.
const REMADE: usize = 2000;

/// One comparison. Give it each dimension and the players, and then finish it.
#[derive(Default)]
pub struct Diff {
    scope: Scope,
    unmatched: Unmatched,
    /// How many chunks both worlds have, how many of those were made anew, and how many only the older one has.
    shared: u64,
    remade: u64,
    deleted: u64,
    have_other_seeds: bool,
}

/// What one chunk adds to a comparison.
#[derive(Default)]
struct Outcome {
    changes: Vec<Change>,
    entities: Unmatched,
    damage: Vec<String>,
    is_shared: bool,
}

impl Diff {
    pub fn new(area: Option<BlockBox>) -> Self {
        Self { scope: Scope { area, nearest_to: None }, ..Self::default() }
    }

    /// Reports the changes in one dimension, region by region from west to east. Without `new`, all of it is gone.
    pub fn dimension<B>(
        &mut self,
        old: &DimensionReader,
        new: Option<&DimensionReader>,
        mut report: impl FnMut(Report<Change>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let seeds = [Some(old), new].map(|reader| reader?.source.records()?.seed());
        self.have_other_seeds |= matches!(seeds, [Some(old), Some(new)] if old != new);
        let (scope, comparer) = (self.scope, ChunkComparer::new(old, new.unwrap_or(old), self.scope));
        let regions = [Some(old), new].into_iter().flatten().flat_map(|reader| reader.regions(scope));
        let regions = regions.sorted_by_key(glam::IVec2::to_array).dedup().collect_vec();
        for (region, done) in regions.iter().zip(1..) {
            let (before, after) = rayon::join(|| old.open(*region), || new.map(|new| new.open(*region)));
            let (differing, equal) = differing_chunks(&before, after.as_ref(), scope);
            self.shared += equal as u64;
            for batch in differing.chunks((BATCH * rayon::current_num_threads()).min(LARGEST_BATCH)) {
                let outcomes: Vec<_> =
                    batch.par_iter().map(|pos| compare(&comparer, &before, new.is_some(), *pos)).collect();
                outcomes.into_iter().try_for_each(|outcome| self.take(outcome, &mut report))?;
                report(Report::Progress { done: done - 1, total: regions.len() as u64 })?;
            }
            report(Report::Progress { done, total: regions.len() as u64 })?;
        }
        ControlFlow::Continue(())
    }

    fn take<B>(
        &mut self,
        outcome: Outcome,
        report: &mut impl FnMut(Report<Change>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.shared += u64::from(outcome.is_shared);
        for change in &outcome.changes {
            self.remade += u64::from(matches!(change, Change::Blocks { cells, .. } if cells.len() > REMADE));
            self.deleted += u64::from(matches!(change, Change::Chunk { is_deleted: true, .. }));
        }
        self.unmatched.append(outcome.entities);
        outcome
            .damage
            .into_iter()
            .map(Report::Damaged)
            .chain(outcome.changes.into_iter().map(Report::Found))
            .try_for_each(report)
    }

    /// What each player lost and gained, if they are `wanted` in one world or the other, and how many others changed.
    fn players(
        &mut self,
        old: &DimensionReader,
        new: &DimensionReader,
        wanted: impl Fn(&PlayerRecord) -> bool,
    ) -> (Vec<Report<Change>>, usize) {
        let ((before, old_damage), (after, new_damage)) = rayon::join(|| old.players(), || new.players());
        let key = |player: &PlayerRecord| player.uuid.clone().unwrap_or_else(|| player.name.clone());
        let [mut had, mut has] = [&before, &after]
            .map(|players| players.iter().map(|player| (key(player), player)).collect::<rustc_hash::FxHashMap<_, _>>());
        let (mut changes, mut left_out) = (Vec::new(), 0);
        for id in after.iter().chain(&before).map(key).unique() {
            let pair = [had.remove(&id), has.remove(&id)];
            let companions = |player: Option<&PlayerRecord>| {
                player
                    .map(|player| Seen::all(&player.companions, &player.dimension.as_str().into()))
                    .unwrap_or_default()
            };
            let mut entities = Unmatched { old: companions(pair[0]), elsewhere: companions(pair[1]), new: Vec::new() };
            // A file that cannot be read is no proof that its owner has nothing.
            let is_unread = old_damage.iter().chain(&new_damage).any(|damage| damage.contains(&id))
                || (pair[1].is_none() && !new_damage.is_empty());
            let [then, now] =
                pair.map(|player| player.map_or_else(Totals::new, |player| holdings::totals(&players::stacks(player))));
            let change =
                pair[1].or(pair[0]).and_then(|player| Change::of_items(&then, &now, || Holder::player(player)));
            if is_unread || !pair.iter().flatten().any(|player| wanted(player)) {
                left_out += usize::from(!is_unread && change.is_some());
                entities.old.clear();
            } else {
                changes.extend(change);
            }
            changes.extend(entities.pair_up(self.scope));
            changes.extend(entities.drop_ordinary(self.scope));
            self.unmatched.append(entities);
        }
        let damage = old_damage.into_iter().chain(new_damage).map(Report::Damaged);
        (damage.chain(changes.into_iter().map(Report::Found)).collect(), left_out)
    }

    /// Pairs up the entities that left one chunk for another, and returns how they changed.
    fn follow_entities(&mut self) -> Vec<Change> {
        self.unmatched.pair_up(self.scope)
    }

    /// Whether any entity is still missed. One that walked out of the part that was compared is not gone.
    fn misses_entities(&self) -> bool {
        !self.unmatched.old.is_empty()
    }

    /// Looks for the missed entities in all of a dimension of the newer world.
    fn look_in<B>(
        &mut self,
        new: &DimensionReader,
        mut report: impl FnMut(Report<Change>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let read = |region: &OpenRegion, pos: ChunkPos| {
            let mut found = Unmatched {
                elsewhere: Seen::all(&region.holdings(pos, Holders::Entities).entities, &new.name),
                ..Unmatched::default()
            };
            found.drop_ordinary(Scope::default());
            (vec![(pos.origin(), found)], Vec::new())
        };
        new.search(Scope::default(), Vec::new(), read, |found| match found {
            Report::Found(found) => {
                self.unmatched.append(found);
                ControlFlow::Continue(())
            }
            Report::Progress { done, total } => report(Report::Progress { done, total }),
            Report::Damaged(_) => ControlFlow::Continue(()),
        })?;
        self.follow_entities().into_iter().map(Report::Found).try_for_each(report)
    }

    /// Why the two do not look like one world at two times, if they do not.
    fn doubt(&self) -> Option<&'static str> {
        const ENOUGH_TO_TELL: u64 = 8;
        if self.have_other_seeds {
            Some("they have different seeds")
        } else if self.scope.area.is_some() {
            None
        } else if self.shared == 0 && self.deleted > 0 {
            Some("they have no chunk in common")
        } else {
            (self.shared >= ENOUGH_TO_TELL && self.remade > self.shared / 2).then_some("most of their terrain differs")
        }
    }

    /// The entities that are gone, and those that are new.
    fn finish(mut self) -> Vec<Change> {
        let mut changes = self.follow_entities();
        changes.extend(self.unmatched.into_changes(self.scope));
        changes
    }
}

/// The chunks of a region whose stored bytes differ, and how many others it has.
fn differing_chunks(before: &OpenRegion, after: Option<&OpenRegion>, scope: Scope) -> (Vec<ChunkPos>, usize) {
    let (old, new) = rayon::join(|| before.whole_fingerprint(), || after?.whole_fingerprint());
    if old.is_some() && old == new {
        return (Vec::new(), before.chunks(scope).len());
    }
    let listed = [Some(before), after].into_iter().flatten().flat_map(|open| open.chunks(scope));
    let listed = listed.sorted_unstable().dedup().collect_vec();
    let differs = |pos: &ChunkPos| {
        before.fingerprint(*pos).is_none_or(|old| after.and_then(|after| after.fingerprint(*pos)) != Some(old))
    };
    let differing: Vec<_> = listed.par_iter().copied().filter(differs).collect();
    let equal = listed.len() - differing.len();
    (differing, equal)
}

fn compare(comparer: &ChunkComparer, old_region: &OpenRegion, has_new: bool, pos: ChunkPos) -> Outcome {
    let ChunkComparer { old, new, scope, .. } = *comparer;
    let read = |reader: &DimensionReader| {
        let chunk = reader.chunk(pos)?;
        reader.source.records().and_then(|records| records.doubt(pos)).map_or(Ok(chunk), Err)
    };
    let both = || Ok::<_, DamagedChunk>((read(old)?, if has_new { read(new)? } else { None }));
    let (before, after) = match both() {
        Ok(both) => both,
        Err(damage) => return Outcome { damage: vec![damage.to_string()], ..Outcome::default() },
    };
    let seen = |chunk: &Option<Arc<Chunk>>| Seen::all(chunk.iter().flat_map(|chunk| chunk.entities.iter()), &new.name);
    let damage = [&before, &after].into_iter().flatten().filter_map(|chunk| chunk.entities.damage.as_ref());
    let mut outcome = Outcome { damage: damage.map(ToString::to_string).collect(), ..Outcome::default() };
    let whole_chunk = |is_deleted| vec![Change::Chunk { dimension: Arc::clone(&old.name), chunk: pos, is_deleted }];
    // The game goes on generating a chunk until a player comes near it.
    let is_played = |chunk: &Chunk| {
        let is_inhabited =
            || old_region.record(pos).is_ok_and(|record| record.and_then(|record| record.inhabited) > Some(0));
        !chunk.is_unfinished || is_inhabited()
    };
    let mut entities = Unmatched { old: seen(&before), new: seen(&after), elsewhere: Vec::new() };
    match (&before, &after) {
        (Some(before), Some(after)) if is_played(before) || new.is_own(pos) => {
            (outcome.changes, outcome.is_shared) = (comparer.compare(pos, before, after), true);
        }
        (Some(before), None) if is_played(before) => outcome.changes = whole_chunk(true),
        (_, None) => return outcome,
        (None, Some(after)) if new.is_own(pos) && matches!(new.source.load(pos, &new.registry), Ok(None)) => {
            outcome.changes = comparer.compare(pos, &Chunk::new(after.section_range()), after);
        }
        (before, Some(after)) => {
            let is_as_it_was = before
                .as_ref()
                .is_some_and(|before| after.is_unfinished && comparer.compare(pos, before, after).is_empty());
            outcome.changes = if is_as_it_was { Vec::new() } else { whole_chunk(false) };
            entities = Unmatched { elsewhere: entities.new, ..Unmatched::default() };
        }
    }
    // Where one side's entities cannot be read, the other's are neither gone nor new.
    if !outcome.damage.is_empty() {
        entities = Unmatched { elsewhere: entities.new, ..Unmatched::default() };
    }
    outcome.changes.extend(entities.pair_up(scope));
    outcome.changes.extend(entities.drop_ordinary(scope));
    Outcome { entities, ..outcome }
}
