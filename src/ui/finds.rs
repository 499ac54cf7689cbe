//! The answer to the viewer's last question: what the map marks, `j` visits and the list shows.

use std::sync::Arc;

use super::job::Job;
use super::keys::Action;
use crate::audit::DimensionReader;
use crate::audit::answer::{Entry, MOST_FOUND, Question};
use crate::block::Behaviour;
use crate::command::Query;
use crate::engine::Snapshot;
use crate::geom::{BlockPos, spaced};
use crate::text::Diagnostic;
use crate::world::find::Wanted;

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "these are independent facts")]
pub struct Finds {
    /// What the viewer asked for. Unasked, a build's levers and buttons are found.
    asked: Option<String>,
    /// The dimension that the viewer is in. Players, items and changes can be in others.
    dimension: Arc<str>,
    /// Whether there are others that the viewer may have meant too.
    has_others: bool,
    entries: Vec<Entry>,
    visited: Option<usize>,
    /// Whether the viewer is on their way to the visited one, in another dimension.
    is_travelling: bool,
    job: Job<Entry>,
    is_cut_short: bool,
    has_news: bool,
}

impl Finds {
    /// `first` is put before what is found.
    pub fn start(query: &Query, first: Vec<Entry>, snapshot: &Snapshot, from: BlockPos) -> Result<Self, Diagnostic> {
        let reader = snapshot.reader();
        let names: &[String] = if query.spans_dimensions() { &snapshot.dimensions } else { &[] };
        let readers = reader.with_others(names, &snapshot.other_dimensions)?;
        let search = Self::search(Question::new(query, &reader)?, readers, from);
        let has_others = snapshot.dimensions.len() > 1 && !query.spans_dimensions();
        Ok(Self { asked: Some(query.to_string()), entries: first, has_others, ..search })
    }

    pub fn of_controls(snapshot: &Snapshot, from: BlockPos) -> Self {
        let registry = snapshot.registry();
        let controls =
            registry.blocks().filter(|block| matches!(block.behaviour, Behaviour::Lever | Behaviour::Button));
        let wanted = controls.filter_map(|block| Wanted::parse(&block.name, registry).ok()).collect();
        Self::search(Question::Blocks(wanted, None), vec![snapshot.reader()], from)
    }

    /// An answer that is complete already.
    pub fn of_entries(asked: &str, entries: Vec<Entry>, snapshot: &Snapshot) -> Self {
        let dimension = snapshot.source.dimension().name.as_str().into();
        Self { asked: Some(asked.to_owned()), dimension, entries, ..Self::default() }
    }

    fn search(question: Question, readers: Vec<DimensionReader>, from: BlockPos) -> Self {
        let dimension = Arc::clone(&readers[0].name);
        Self { job: Job::start(move |report| question.answer(&readers, from, report)), dimension, ..Self::default() }
    }

    /// Follows the viewer to another dimension, unless the answer has nothing there. Returns the find that they came for.
    pub fn enter(&mut self, dimension: &str) -> Option<usize> {
        self.dimension = dimension.into();
        if !self.entries.iter().any(|entry| self.is_here(entry)) {
            *self = Self::default();
        }
        self.visited.filter(|index| self.is_travelling && self.is_here(&self.entries[*index]))
    }

    pub fn title(&self) -> &str {
        self.asked.as_deref().unwrap_or("lever or button")
    }

    pub fn is_asked(&self) -> bool {
        self.asked.is_some()
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn is_here(&self, entry: &Entry) -> bool {
        entry.dimension == self.dimension
    }

    pub fn are_controls(&self) -> bool {
        self.asked.is_none() && !self.entries.is_empty()
    }

    /// Takes in what has been found. When the search ends, says how it went.
    pub fn poll(&mut self) -> Option<String> {
        self.job.percent()?;
        self.has_news |= self.job.poll(|entry| {
            self.entries.push(entry);
            self.entries.len() < MOST_FOUND
        });
        self.is_cut_short = self.entries.len() >= MOST_FOUND;
        let outcome = self.outcome().filter(|_| self.job.percent().is_none())?;
        Some(std::iter::once(outcome).chain(self.caveat()).collect::<Vec<_>>().join("\n"))
    }

    /// Ends a search that was asked for, and keeps what it has found. Returns whether one was running.
    pub fn stop(&mut self) -> bool {
        let was_running = self.asked.is_some() && self.job.stop();
        self.is_cut_short |= was_running;
        was_running
    }

    /// How many there are, or may be.
    pub fn count(&self) -> String {
        format!("{}{}", self.entries.len(), if self.is_cut_short { " or more" } else { "" })
    }

    /// What the answer leaves out.
    pub fn caveat(&self) -> Option<String> {
        let unread = self.job.unread;
        let damage = (unread > 0).then(|| format!("damaged chunks or files skipped: {unread}"));
        let others = format!(
            "that was {}: {} goes to the next dimension",
            crate::block::short(&self.dimension),
            Action::NextDimension.key()
        );
        damage.or((self.has_others && self.job.percent().is_none()).then_some(others))
    }

    fn outcome(&self) -> Option<String> {
        let [visit, map, list, press] =
            [Action::NextFound, Action::Map, Action::ListFinds, Action::Use].map(Action::key);
        let count = self.count();
        Some(match (&self.asked, &self.entries[..]) {
            (None, []) => return None,
            (None, [_]) => format!("the build has a lever or button: {visit} goes to it, {press} uses it"),
            (None, _) => format!("the build has {count} levers and buttons: {visit} goes to each, {press} uses it"),
            (Some(name), []) => format!("found no {name}"),
            (Some(name), [only]) => format!("{name}: found one, at {}: {visit} goes to it", spaced(only.pos)),
            (Some(name), [nearest, ..]) => format!(
                "{name}: found {count}, the nearest at {}: {visit} visits, {map} maps, {list} lists",
                spaced(nearest.pos)
            ),
        })
    }

    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    /// For the status line, while a search that was asked for runs.
    pub fn progress(&self) -> Option<String> {
        let percent = self.job.percent().filter(|_| self.asked.is_some())?;
        Some(format!("found {} in {percent}%", self.entries.len()))
    }

    pub fn visited(&self) -> Option<usize> {
        self.visited
    }

    /// The index of the next find, or with a `step` of -1 of the previous one.
    pub fn after(&self, step: isize) -> Option<usize> {
        let next = self.visited.map_or(step.min(0), |index| index.cast_signed() + step);
        next.checked_rem_euclid(self.entries.len().cast_signed()).map(isize::cast_unsigned)
    }

    /// Goes to a find, and returns it with a caption.
    pub fn visit(&mut self, index: usize) -> (Entry, String) {
        self.visited = Some(index);
        let entry = self.entries[index].clone();
        self.is_travelling = !self.is_here(&entry);
        let place = format!("{} {} of {}, at {}", self.title(), index + 1, self.entries.len(), spaced(entry.pos));
        let caption = if self.asked.is_some() { format!("{place}: {}", entry.label) } else { place };
        (entry, caption)
    }
}
