//! A search for a block that runs while the viewer goes on exploring.

use std::ops::ControlFlow;
use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError};
use itertools::Itertools;
use rayon::prelude::*;

use super::keys::Action;
use crate::block::Behaviour;
use crate::command::Query;
use crate::engine::Snapshot;
use crate::geom::{BlockPos, ChunkPos, spaced};
use crate::session::Loader;
use crate::world::World;
use crate::world::find::{Report, Search, Wanted};

/// The search stops at this many, which are the nearest.
const MOST: usize = 2000;
/// Of the edited chunks that have left memory, this many of the nearest are searched with their edits.
const MOST_RELOADED: usize = 1200;

#[derive(Default)]
pub struct Finds {
    /// What the viewer asked for. Unasked, a build's levers and buttons are found.
    asked: Option<String>,
    places: Vec<BlockPos>,
    visited: Option<usize>,
    /// Dropping it ends the search.
    reports: Option<Receiver<Report>>,
    percent: u64,
    damaged: usize,
    has_news: bool,
}

impl Finds {
    pub fn start(query: Query, snapshot: &Snapshot, from: BlockPos) -> Self {
        let wanted = Vec::from_iter(Wanted::parse(&query.block, snapshot.registry()).ok());
        Self { asked: Some(query.to_string()), ..Self::search(wanted, query.with, snapshot, from) }
    }

    pub fn of_controls(snapshot: &Snapshot, from: BlockPos) -> Self {
        let registry = snapshot.registry();
        let controls =
            registry.blocks().filter(|block| matches!(block.behaviour, Behaviour::Lever | Behaviour::Button));
        Self::search(
            controls.filter_map(|block| Wanted::parse(&block.name, registry).ok()).collect(),
            None,
            snapshot,
            from,
        )
    }

    fn search(wanted: Vec<Wanted>, with: Option<String>, snapshot: &Snapshot, from: BlockPos) -> Self {
        let (sender, reports) = crossbeam_channel::bounded(MOST);
        let (source, registry) = (Arc::clone(&snapshot.source), Arc::clone(snapshot.registry()));
        let (world, loader) = (snapshot.world.clone(), snapshot.loader.clone());
        std::thread::spawn(move || {
            crate::background::run_apart(|| {
                let is_wanted = || sender.send(Report::Progress { done: 0, total: 1 }).is_ok();
                let edited = &with_unloaded_edits(world, &loader, ChunkPos::of(from), is_wanted);
                let search =
                    Search { source: &*source, registry: &registry, wanted: &wanted, edited, from, area: None };
                search.run(|report| match report {
                    Report::Found(found) if !found.is_with(with.as_deref()) => ControlFlow::Continue(()),
                    report => sender.send(report).map_or(ControlFlow::Break(()), ControlFlow::Continue),
                })
            })
        });
        Self { reports: Some(reports), ..Self::default() }
    }

    /// Nearest first.
    pub fn places(&self) -> &[BlockPos] {
        &self.places
    }

    pub fn are_controls(&self) -> bool {
        self.asked.is_none() && !self.places.is_empty()
    }

    /// Takes in what has been found. When the search ends, says how it went.
    pub fn poll(&mut self) -> Option<String> {
        let reports = self.reports.as_ref()?;
        while self.places.len() < MOST {
            match reports.try_recv() {
                Ok(Report::Found(found)) => self.places.push(found.pos),
                Ok(Report::Progress { done, total }) => self.percent = 100 * done / total.max(1),
                Ok(Report::Damaged(_)) => self.damaged += 1,
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => break,
            }
            self.has_news = true;
        }
        (self.reports, self.has_news) = (None, true);
        let skipped = (self.damaged > 0).then(|| format!("\ndamaged chunks skipped: {}", self.damaged));
        Some(self.outcome()? + &skipped.unwrap_or_default())
    }

    fn outcome(&self) -> Option<String> {
        let [visit, map, press] = [Action::NextFound, Action::Map, Action::Use].map(Action::key);
        let count = format!("{}{}", self.places.len(), if self.places.len() == MOST { " or more" } else { "" });
        Some(match (&self.asked, &self.places[..]) {
            (None, []) => return None,
            (None, [_]) => format!("the build has a lever or button: {visit} goes to it, {press} uses it"),
            (None, _) => format!("the build has {count} levers and buttons: {visit} goes to each, {press} uses it"),
            (Some(name), []) => format!("found no {name}"),
            (Some(name), [only]) => format!("{name}: found one, at {}: {visit} goes to it", spaced(*only)),
            (Some(name), [nearest, ..]) => {
                format!(
                    "{name}: found {count}, the nearest at {}: {visit} goes to each, {map} maps them",
                    spaced(*nearest)
                )
            }
        })
    }

    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// For the status line, while a search that was asked for runs.
    pub fn progress(&self) -> Option<String> {
        (self.reports.is_some() && self.asked.is_some())
            .then(|| format!("found {} in {}%", self.places.len(), self.percent))
    }

    /// Goes on to the next find, or back, and returns its place and a caption.
    pub fn visit(&mut self, step: isize) -> Option<(BlockPos, String)> {
        let from = self.visited.map_or(step.min(0), |index| index.cast_signed() + step);
        let index = from.checked_rem_euclid(self.places.len().cast_signed())?.cast_unsigned();
        self.visited = Some(index);
        let (pos, name) = (self.places[index], self.asked.as_deref().unwrap_or("lever or button"));
        Some((pos, format!("{name} {} of {}, at {}", index + 1, self.places.len(), spaced(pos))))
    }
}

fn with_unloaded_edits(
    mut world: World,
    loader: &Loader,
    near: ChunkPos,
    is_wanted: impl Fn() -> bool + Sync,
) -> World {
    let unloaded = loader.edited_chunks().into_iter().filter(|pos| !world.holds(*pos));
    let nearest = unloaded.k_smallest_by_key(MOST_RELOADED, |pos| near.distance_squared(*pos)).collect_vec();
    let nearest = nearest.into_par_iter().take_any_while(|_| is_wanted());
    let chunks: Vec<_> = nearest.filter_map(|pos| Some((pos, Arc::clone(loader.load(pos).chunk()?)))).collect();
    for (pos, chunk) in chunks {
        world.insert(pos, chunk);
    }
    world
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::Caller;
    use crate::geom::Pose;
    use crate::session::{Opening, Session};

    #[test]
    fn an_edit_is_searched_after_its_chunk_has_left_memory() {
        let opening = Opening { seed: Some(crate::testing::UNPLAYED_SEED), ..Opening::default() };
        let (mut session, pos) = (Session::open(&opening).unwrap(), BlockPos::new(5, 250, 5));
        session.execute(&mut Caller::new("you", Pose::default()), "setblock 5 250 5 sponge").unwrap();
        session.drop_chunks([ChunkPos::of(pos)]);
        assert_eq!(session.world().block(pos), None);
        let world = with_unloaded_edits(session.world(), &session.loader(), ChunkPos::default(), || true);
        assert_eq!(world.block(pos), Some(session.registry().named("sponge")));
    }
}
