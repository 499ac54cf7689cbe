//! Questions about the whole world, their answers, and the comparison with an older copy.

use super::{Explorer, Modal};
use crate::audit::answer::Entry;
use crate::audit::places::Bookmarks;
use crate::audit::raw::RawData;
use crate::command::Query;
use crate::geom::{BlockPos, cell_of, spaced};
use crate::text::Diagnostic;
use crate::ui::compare::Comparison;
use crate::ui::find_list::FindList;
use crate::ui::finds::Finds;
use crate::ui::hands::Site;
use crate::ui::keys::Action;
use crate::ui::tree::Tree;

impl Explorer {
    pub(super) fn ask(&mut self, query: &Query) {
        let (from, dimension) =
            (cell_of(self.walker.pose().feet()), self.latest.source.dimension().name.as_str().into());
        let bookmarks = if *query == Query::Places { self.with_bookmarks(|marks| Ok(marks.places())) } else { None };
        let first = bookmarks.iter().flatten().map(|place| Entry::of_place(place, &dimension)).collect();
        match Finds::start(query, first, &self.latest, from) {
            Ok(finds) => self.finds = finds,
            Err(error) => return self.messages.error(&error),
        }
        // Where a block is says all about it. The other answers are to be read.
        if !matches!(query, Query::Blocks { .. }) && self.modal.is_none() {
            self.open(Modal::Finds(FindList::default()));
        }
    }

    pub(super) fn list_finds(&mut self) {
        if self.finds.entries().is_empty() && self.finds.progress().is_none() {
            return self.messages.flash(format!("nothing is found yet: try {}find chest", Action::Console.key()));
        }
        self.open(Modal::Finds(FindList::at(self.finds.visited().unwrap_or(0))));
    }

    /// A guest's bookmarks last as long as their visit, since anyone can take their name.
    fn with_bookmarks<T>(&mut self, act: impl FnOnce(&mut Bookmarks) -> Result<T, Diagnostic>) -> Option<T> {
        let identity = self.viewer.identity();
        let result = if identity.may_edit() {
            Bookmarks::open(&*self.latest.source, &self.latest.title, &identity.name)
                .and_then(|mut marks| act(&mut marks))
        } else {
            act(self.guest_bookmarks.entry(self.latest.source.dimension().name.clone()).or_default())
        };
        result.inspect_err(|error| self.messages.error(error)).ok()
    }

    pub(super) fn set_bookmark(&mut self, name: &str, pos: Option<BlockPos>) {
        if self.with_bookmarks(|marks| marks.set(name, pos)).is_some() {
            self.messages.answer(&match pos {
                Some(pos) => format!("{name} is at {}; {} lists the places", spaced(pos), Action::Places.key()),
                None => format!("removed the bookmark {name}"),
            });
        }
    }

    /// Of the cell that is pointed at or, if that has none, of the one in front of it, where a frame hangs or a mob stands.
    pub(super) fn show_raw_data(&mut self) {
        let in_front = if let Some(Site::Against(hit)) = self.site() { Some(hit.pos + hit.face) } else { None };
        let tree = self.subject().into_iter().chain(in_front).find_map(|pos| {
            let raw = RawData::of(&self.snapshot.world, self.snapshot.registry(), pos);
            Tree::of_raw_data(&format!("Data at {}", spaced(pos)), self.snapshot.state(pos)?.name(), &raw)
        });
        match tree {
            Some(tree) => self.open(Modal::Tree(tree)),
            None => self.messages.flash("no block entity or entity is here"),
        }
    }

    pub fn compare_with(&mut self, comparison: Comparison) {
        self.comparison = Some(comparison);
        self.map.show_changes();
    }

    /// Makes the comparison's sites the finds.
    fn find_changes(&mut self) {
        if let Some(comparison) = &self.comparison {
            self.finds = Finds::of_entries("change", comparison.entries.clone(), &self.latest);
        }
    }

    pub(super) fn find_changes_unless_asked(&mut self) {
        if !self.finds.is_asked() {
            self.find_changes();
        }
    }

    pub(super) fn list_changes(&mut self) {
        if self.comparison.is_none() {
            return self.explain_comparing();
        }
        self.find_changes();
        self.open(Modal::Finds(FindList::default()));
    }

    fn explain_comparing(&mut self) {
        self.messages.flash("to compare, start halfblock with --compare and an older copy of the world");
    }

    pub(super) fn follow_comparison(&mut self) {
        let eye = cell_of(self.walker.pose().eye);
        let Some(comparison) = &mut self.comparison else { return };
        let (has_news, said) = comparison.poll();
        comparison.outline_near(eye);
        self.is_dirty |= has_news;
        if comparison.shows_past {
            self.apply_event_cursor();
        }
        if let Some(said) = said {
            self.messages.answer(&said);
            self.find_changes_unless_asked();
        }
    }

    pub(super) fn shows_past(&self) -> bool {
        self.comparison.as_ref().is_some_and(|comparison| comparison.shows_past)
    }

    /// Between the world as it is and as it was, seen from the same spot.
    pub(super) fn flip(&mut self) {
        let Some(comparison) = &mut self.comparison else { return self.explain_comparing() };
        comparison.shows_past = !comparison.shows_past && comparison.covers(&self.latest);
        if !comparison.covers(&self.latest) {
            self.messages.flash("the older world does not have this dimension");
        }
        // The ground may not have been there.
        if self.hands.is_creative() {
            self.walker.set_flying(true);
        }
        self.apply_event_cursor();
    }
}
