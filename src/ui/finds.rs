//! A search for a block that runs while the viewer goes on exploring.

use std::ops::ControlFlow;
use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError};

use super::keys::Action;
use crate::engine::Snapshot;
use crate::geom::{BlockPos, spaced};
use crate::import::{Report, Search, Wanted};

/// The search stops at this many, which are the nearest.
const MOST: usize = 2000;

#[derive(Default)]
pub struct Finds {
    name: String,
    places: Vec<BlockPos>,
    visited: Option<usize>,
    /// Dropping it ends the search.
    reports: Option<Receiver<Report>>,
    percent: u64,
    has_news: bool,
}

impl Finds {
    pub fn start(pattern: &impl ToString, snapshot: &Arc<Snapshot>, from: BlockPos) -> Self {
        let (sender, reports) = crossbeam_channel::bounded(MOST);
        let name = pattern.to_string();
        let wanted = Vec::from_iter(Wanted::parse(&name, snapshot.registry()).ok());
        let (source, registry, edited) =
            (Arc::clone(&snapshot.source), Arc::clone(snapshot.registry()), snapshot.world.clone());
        std::thread::spawn(move || {
            let search =
                Search { source: &*source, registry: &registry, wanted: &wanted, edited: &edited, from, area: None };
            let report = |report| sender.send(report).map_or(ControlFlow::Break(()), ControlFlow::Continue);
            crate::background::run_apart(|| search.run(report))
        });
        Self { name, reports: Some(reports), ..Self::default() }
    }

    /// Nearest first.
    pub fn places(&self) -> &[BlockPos] {
        &self.places
    }

    /// Takes in what has been found. When the search ends, says how it went.
    pub fn poll(&mut self) -> Option<String> {
        let reports = self.reports.as_ref()?;
        while self.places.len() < MOST {
            match reports.try_recv() {
                Ok(Report::Found(found)) => self.places.push(found.pos),
                Ok(Report::Progress { done, total }) => self.percent = 100 * done / total.max(1),
                Ok(Report::Damaged(_)) => {}
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => break,
            }
            self.has_news = true;
        }
        (self.reports, self.has_news) = (None, true);
        let (name, keys) = (&self.name, [Action::NextFound.key(), Action::Map.key()]);
        Some(self.places.first().map_or(format!("found no {name}"), |nearest| {
            let count = format!("{}{}", self.places.len(), if self.places.len() == MOST { " or more" } else { "" });
            format!(
                "found {count} {name}, the nearest at {}: {} visits each, {} maps them",
                spaced(*nearest),
                keys[0],
                keys[1]
            )
        }))
    }

    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// For the status line, while the search runs.
    pub fn progress(&self) -> Option<String> {
        self.reports.is_some().then(|| format!("found {} in {}%", self.places.len(), self.percent))
    }

    /// Goes on to the next find, or back, and returns its place and a caption.
    pub fn visit(&mut self, step: isize) -> Option<(BlockPos, String)> {
        let from = self.visited.map_or(step.min(0), |index| index.cast_signed() + step);
        let index = from.checked_rem_euclid(self.places.len().cast_signed())?.cast_unsigned();
        self.visited = Some(index);
        let pos = self.places[index];
        Some((
            pos,
            format!(
                "{} {} of {}, at {}; Esc puts back what lay above",
                self.name,
                index + 1,
                self.places.len(),
                spaced(pos)
            ),
        ))
    }
}
