//! The recorded events, in pages that snapshots share.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::BulkEdit;
use crate::geom::{BlockBox, BlockPos};
use crate::sim::{Event, EventId, Outcome, Rule};

const PAGE: usize = 512;

/// Events in the order they happened, up to the moment shown. A clone is cheap, and does not change.
#[derive(Clone, Debug, Default)]
pub struct EventLog {
    /// All but the last are full.
    pages: VecDeque<Arc<Vec<Event>>>,
    /// How many events went with the pages that were dropped. Indices count them, so that they never shift.
    forgotten: usize,
    /// The index after the last event of the moment shown. Those beyond it are the future that a rewind left.
    shown: usize,
    /// What the events that stand for a large edit did, in order.
    bulk: Vec<Arc<BulkEdit>>,
}

/// Which events to list. An absent part lets all through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub area: Option<BlockBox>,
    pub rule: Option<Rule>,
}

impl Filter {
    pub fn admits(&self, event: &Event) -> bool {
        self.area.is_none_or(|area| area.contains(event.pos)) && self.rule.is_none_or(|rule| rule == event.reason.rule)
    }
}

impl EventLog {
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Event> + ExactSizeIterator {
        self.range(self.forgotten..self.shown)
    }

    /// `None` for an event that the history has let go.
    pub fn get(&self, id: EventId) -> Option<&Event> {
        let after_first = id.0.get().checked_sub(self.iter().next()?.id.0.get())?;
        let index = self.forgotten + usize::try_from(after_first).ok()?;
        (index < self.shown).then(|| self.at(index))
    }

    pub fn between(&self, ticks: RangeInclusive<u64>) -> impl DoubleEndedIterator<Item = &Event> + ExactSizeIterator {
        let start = self.first_index(|event| event.tick < *ticks.start());
        self.range(start..self.first_index(|event| event.tick <= *ticks.end()))
    }

    pub fn matching(&self, filter: &Filter) -> impl DoubleEndedIterator<Item = &Event> {
        self.iter().filter(|event| filter.admits(event))
    }

    /// What the event did, if it stands for a large edit.
    pub fn bulk_edit(&self, id: EventId) -> Option<&BulkEdit> {
        self.bulk.binary_search_by_key(&id, |edit| edit.event).ok().map(|index| &*self.bulk[index])
    }

    /// The same log, in which each large edit that changed the cell at `pos` reads as the change to that cell.
    pub fn seen_from(&self, pos: BlockPos) -> Cow<'_, Self> {
        let mut log = Cow::Borrowed(self);
        for edit in &self.bulk {
            let (Some(event), Some(from)) = (self.get(edit.event), edit.before.block(pos)) else { continue };
            let index = self.first_index(|other| other.id < edit.event);
            let mut following = self.range(index..self.shown).take_while(|later| later.id <= edit.last_event);
            let written = following.find_map(|later| match later.outcome {
                Outcome::Changed { from, .. } if later.pos == pos => Some(from),
                _ => None,
            });
            if let Some(to) = written.or(edit.after.block(pos)).filter(|to| *to != from) {
                let reason = event.reason.rule.because("one of the cells that a large edit wrote");
                let (kept, log) = (index - self.forgotten, log.to_mut());
                Arc::make_mut(&mut log.pages[kept / PAGE])[kept % PAGE] =
                    Event { pos, outcome: Outcome::Changed { from, to }, reason, ..*event };
            }
        }
        log
    }

    pub(super) fn add_bulk_edit(&mut self, edit: BulkEdit) {
        self.bulk.push(Arc::new(edit));
    }

    /// Whether the oldest events have been let go.
    pub fn is_cut(&self) -> bool {
        self.forgotten > 0
    }

    /// The same log as it stood just after the event `id`.
    pub fn until(&self, id: EventId) -> Self {
        Self { shown: self.first_index(|event| event.id <= id), ..self.clone() }
    }

    pub(super) fn range(&self, indices: Range<usize>) -> impl DoubleEndedIterator<Item = &Event> + ExactSizeIterator {
        (indices.start.max(self.forgotten)..indices.end).map(|index| self.at(index))
    }

    fn at(&self, index: usize) -> &Event {
        let kept = index - self.forgotten;
        &self.pages[kept / PAGE][kept % PAGE]
    }

    /// The index of the first event shown that is not `early`.
    fn first_index(&self, early: impl Fn(&Event) -> bool) -> usize {
        let whole_pages = self.pages.partition_point(|page| page.last().is_some_and(&early));
        let within = self.pages.get(whole_pages).map_or(0, |page| page.partition_point(&early));
        (self.forgotten + whole_pages * PAGE + within).min(self.shown)
    }

    /// The index after the last event recorded.
    pub(super) fn end(&self) -> usize {
        self.forgotten + self.pages.back().map_or(0, |last| (self.pages.len() - 1) * PAGE + last.len())
    }

    pub(super) fn shown(&self) -> usize {
        self.shown
    }

    pub(super) fn show_until(&mut self, index: usize) {
        self.shown = index;
    }

    pub(super) fn bytes(&self) -> usize {
        self.pages.len() * PAGE * size_of::<Event>()
    }

    pub(super) fn extend(&mut self, mut events: &[Event]) {
        while !events.is_empty() {
            if self.pages.back().is_none_or(|last| last.len() == PAGE) {
                self.pages.push_back(Arc::default());
            }
            let page = Arc::make_mut(self.pages.back_mut().expect("a page was just made sure of"));
            let (fitting, rest) = events.split_at(events.len().min(PAGE - page.len()));
            page.reserve_exact(PAGE - page.len());
            page.extend_from_slice(fitting);
            events = rest;
        }
    }

    /// Drops the events after the moment shown.
    pub(super) fn drop_future(&mut self) {
        let kept = self.shown - self.forgotten;
        self.pages.truncate(kept.div_ceil(PAGE));
        if let Some(last) = self.pages.back_mut().filter(|_| !kept.is_multiple_of(PAGE)) {
            Arc::make_mut(last).truncate(kept % PAGE);
        }
        let last = self.iter().next_back().map(|event| event.id);
        self.bulk.retain(|edit| Some(edit.event) <= last);
    }

    /// Drops the whole pages before `index`.
    pub(super) fn forget_before(&mut self, index: usize) {
        let first = self.range(index..self.end()).next().map(|event| event.id);
        self.bulk.retain(|edit| first.is_some_and(|first| edit.event >= first));
        let pages = index.saturating_sub(self.forgotten) / PAGE;
        self.pages.drain(..pages);
        self.forgotten += pages * PAGE;
    }
}
