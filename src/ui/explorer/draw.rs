//! Lays out a frame.

use std::sync::Arc;
use std::time::Instant;

use itertools::Itertools;
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;

use super::build::{Preview, SELECTION_HINTS};
use super::{Context, Drawn, Explorer, Modal, View, context};
use crate::command::Permission;
use crate::debug::{Watch, entity_title};
use crate::geom::{BlockBox, cell_of};
use crate::picture::Rgb;
use crate::render::Outline;
use crate::ui::keys::Action;
use crate::ui::map::MapView;
use crate::ui::slice::Slice;
use crate::ui::status::{self, Status};
use crate::ui::theme;
use crate::ui::walker::TopView;
use crate::ui::world_view::Framing;

const WORLD_HINTS: &[(&[Action], &str)] = &[
    (&[Action::Forward, Action::Left, Action::Back, Action::Right], "move"),
    (&[Action::LookLeft, Action::LookUp, Action::LookDown, Action::LookRight], "look"),
    (&[Action::Fly], "fly"),
    (&[Action::Map], "map"),
    (&[Action::Break], "break"),
    (&[Action::Place], "place"),
    (&[Action::Picker], "blocks"),
    (&[Action::Quit], "quit"),
    (&[Action::Rise], "jump"),
    (&[Action::Use], "use"),
    (&[Action::Inspector], "inspect"),
    (&[Action::Why], "why"),
    (&[Action::NextOverlay], "overlay"),
    (&[Action::Console], "console"),
    (&[Action::NextView], "next view"),
];
/// These come first in a structure that has levers or buttons.
const CONTROL_HINTS: &[(&[Action], &str)] =
    &[(&[Action::NextFound], "go to lever"), (&[Action::Use], "use"), (&[Action::Freeze], "run time")];
/// Further off, the aimed block's outline would only blot it out.
const OUTLINE_RANGE: f64 = 20.0;
/// A lower window gives every row that it can to the view.
const ROOM_FOR_HINTS: u16 = 10;
/// In a narrower view, the status line alone tells what is in hand.
const ROOM_FOR_HOTBAR: u16 = 60;

impl Explorer {
    pub fn draw(&mut self, frame: &mut Frame) {
        let whole = frame.area();
        let [main, status] = Layout::vertical([Constraint::Fill(1), Constraint::Length(1)]).areas(whole);
        let (subject, entity, framing) = (self.subject(), self.pointed_entity(), self.framing());
        let survey_revision = self.snapshot.survey.revision();
        let is_same = |drawn: &Drawn| {
            Arc::ptr_eq(&drawn.snapshot, &self.snapshot)
                && drawn.framing == framing
                && drawn.survey_revision == survey_revision
        };
        self.layers.revision += u64::from(!self.drawn.as_ref().is_some_and(is_same));
        self.layers.begin_frame();
        let buffer = frame.buffer_mut();
        let area = self.debugger.draw(&self.snapshot, subject, entity.as_ref(), main, buffer);
        let (picture, free) = self.draw_views(&framing, area, buffer);
        theme::plate(vec![self.status().line(status.width)], status, buffer);
        if self.modal.is_none() || self.has_container_open() {
            self.draw_notes(if free.is_empty() { main } else { free }, buffer);
        }
        self.draw_modal(main, frame);
        let snapshot = Arc::clone(&self.snapshot);
        self.drawn = Some(Drawn { at: Instant::now(), snapshot, framing, survey_revision, picture });
        self.is_dirty = false;
    }

    pub(super) fn framing(&self) -> Framing {
        let outline = |area: BlockBox, color| Outline { bounds: area.aabb(), color: Rgb::hex(color) };
        let pointed = self.visited.or((self.view == View::Slice).then(|| self.slice.cursor()));
        let watched = self
            .snapshot
            .points
            .watches
            .all()
            .iter()
            .flat_map(Watch::cells)
            .map(|pos| outline(BlockBox::cell(pos), 0x87d787));
        let stops = self.snapshot.points.breakpoints().iter().filter_map(|(_, breakpoint)| breakpoint.area);
        let marks = [
            self.selected().map(|area| outline(area, 0x7dc8ff)),
            pointed.map(|pos| outline(BlockBox::cell(pos), 0xffcc66)),
        ];
        let is_near = |point| self.walker.line_of_sight().0.eye.distance(point) < OUTLINE_RANGE;
        Framing {
            camera: self.walker.camera(),
            overlay: self.overlay,
            aimed: self.aim.filter(|hit| pointed.is_none() && is_near(hit.point)).map(|hit| hit.pos),
            breaking: self.hands.progress().unwrap_or(0.0),
            outlines: watched
                .chain(stops.map(|area| outline(area, 0xff7d73)))
                .chain(self.comparison.iter().flat_map(|comparison| comparison.outlines().iter().copied()))
                .chain(marks.into_iter().flatten())
                .collect(),
        }
    }

    /// The selection, or the one being marked, or where a paste would go.
    fn selected(&self) -> Option<BlockBox> {
        let marked = self.corner.map(|corner| BlockBox::new(corner, self.subject().unwrap_or(corner)));
        self.preview.as_ref().and_then(Preview::area).or(marked).or(self.selection)
    }

    /// Returns where the 3D view went, and the part of `area` that messages may cover.
    fn draw_views(&mut self, framing: &Framing, area: Rect, buffer: &mut Buffer) -> (Rect, Rect) {
        if area.is_empty() {
            return (Rect::ZERO, Rect::ZERO);
        }
        let hint_rows = u16::from((self.view == View::Map || self.shows_slice()) && area.height >= ROOM_FOR_HINTS);
        let [area, hints] = Layout::vertical([Constraint::Fill(1), Constraint::Length(hint_rows)]).areas(area);
        theme::plate(vec![self.hints(hints.width)], hints, buffer);
        let shares = [self.shows_world(), self.shows_slice()].map(|shows| Constraint::Fill(shows.into()));
        let [picture, slice] = Layout::horizontal(shares).areas(area);
        if self.view == View::Map {
            self.map.draw(context!(self), area, buffer);
            return (Rect::ZERO, area);
        }
        if self.shows_world() && !picture.is_empty() {
            self.world_view.draw(context!(self), framing, picture, buffer);
        }
        if self.view == View::World {
            self.slice.point_at(self.subject().unwrap_or(cell_of(self.walker.pose().feet())));
        }
        if self.shows_slice() {
            let selected = self.selected();
            self.slice.draw(context!(self), self.overlay, selected, slice, buffer);
        }
        if self.shows_world() {
            (picture, picture)
        } else {
            (Rect::ZERO, Rect { height: self.slice.grid_bottom().saturating_sub(area.y), ..area })
        }
    }

    fn hints(&self, width: u16) -> Line<'static> {
        if self.preview.is_some() {
            return theme::hints(Preview::HINTS, width);
        }
        let own = match self.view {
            View::World => WORLD_HINTS,
            View::Map => return theme::hints(MapView::HINTS, width),
            View::Slice => Slice::HINTS,
        };
        let selection = SELECTION_HINTS.iter().filter(|_| self.selection.is_some());
        let controls = CONTROL_HINTS.iter().filter(|_| self.view == View::World && self.finds.are_controls());
        let hints = selection.chain(controls).chain(own).unique_by(|(actions, _)| actions[0].name()).copied();
        let permitted = hints.filter(|(actions, _)| actions[0].needs() <= self.viewer.identity().permission);
        theme::hints(&permitted.collect_vec(), width)
    }

    /// Hints, the event cursor, the hotbar and messages, stacked from the bottom of `area`.
    fn draw_notes(&self, mut area: Rect, buffer: &mut Buffer) {
        // A panel has hints of its own, and takes the arrows.
        let has_row = self.view == View::Map || self.shows_slice() || self.debugger.is_open(&self.snapshot);
        let wants_hints = self.hints_until.is_some() || self.preview.is_some();
        let shows_hints = !has_row && self.modal.is_none() && wants_hints && area.height >= ROOM_FOR_HINTS;
        let hints = shows_hints.then(|| self.hints(area.width));
        for line in hints.into_iter().chain(self.debugger.cursor.line(&self.latest)) {
            if let Some(row) = area.rows().next_back() {
                theme::plate(vec![line], row, buffer);
                area.height -= 1;
            }
        }
        if self.view != View::Map && (self.hotbar_until.is_some() || !self.hands.is_creative()) {
            let registry = self.snapshot.registry();
            let slots = vec![self.hands.hotbar.line(registry, |item| self.hands.count_of(item, registry))];
            let size = theme::size_of(&slots);
            if let Some(row) = area.rows().next_back().filter(|row| row.width >= size.width.min(ROOM_FOR_HOTBAR)) {
                theme::plate(slots, theme::centred(row, size), buffer);
                area.height -= 1;
            }
        }
        self.messages.draw_fresh(area, buffer);
    }

    fn draw_modal(&mut self, main: Rect, frame: &mut Frame) {
        let (around, registry) = (self.surroundings(), self.latest.registry());
        match &mut self.modal {
            None => {}
            Some(Modal::Console) => self.console.draw(&self.messages, registry, &around, frame.area(), frame),
            Some(Modal::Picker(picker)) => picker.draw(&self.hands, registry, main, frame),
            Some(Modal::Finds(list)) => list.draw(&self.finds, cell_of(self.walker.pose().feet()), main, frame),
            Some(Modal::Tree(tree)) => tree.draw(main, frame.buffer_mut()),
            Some(Modal::Container(container)) => container.draw(&self.hands, &self.snapshot, main, frame),
            Some(Modal::Help(help)) => help.draw(frame.area(), frame),
            Some(Modal::Quit(question)) => question.draw(frame.area(), frame.buffer_mut()),
        }
    }

    fn status(&self) -> Status {
        let (snapshot, mut status) = (&*self.snapshot, Status::default());
        match self.view {
            View::Map => self.map.tell(&mut status, context!(self)),
            View::Slice => status.cell(self.slice.cursor(), snapshot, true),
            View::World => {
                status.place(status::position(self.walker.pose()));
                if let Some(entity) = self.pointed_entity() {
                    status.fact(status::Rank::Block, &entity_title(&entity, snapshot.registry()), theme::ACCENT);
                }
                if let Some(pos) = self.subject() {
                    status.cell(pos, snapshot, false);
                }
            }
        }
        if let Some(comparison) = &self.comparison {
            status.alert(if comparison.shows_past { "THEN" } else { "now" });
            let mark = self.subject().and_then(|pos| comparison.mark(pos)).filter(|_| !comparison.shows_past);
            mark.map(|(_, what)| what.clone())
                .into_iter()
                .chain(comparison.progress())
                .for_each(|text| status.alert(&text));
        }
        status.clock(&self.latest);
        let body = self.walker.body();
        let modes = [
            (self.walker.top_view() != TopView::FirstPerson).then(|| self.walker.top_view().to_string()),
            self.world_view.cut_away.description(),
            body.flying.then(|| if body.noclip { "ghost" } else { "flying" }.to_owned()),
            self.walker.sprint.then(|| "fast".to_owned()),
            self.world_view.is_bright.then(|| "lit".to_owned()),
            (!self.hands.is_creative()).then(|| self.hands.mode().to_string()),
        ];
        modes.into_iter().flatten().filter(|_| self.shows_world()).for_each(|mode| status.mode(&mode));
        self.finds.progress().into_iter().for_each(|progress| status.alert(&progress));
        if let Some(progress) = self.progress {
            status.alert(&format!("{progress}, {} stops", Action::Close.key()));
        }
        self.stats.iter().for_each(|(stats, _)| status.alert(&stats.to_string()));
        let permission = self.viewer.identity().permission;
        if permission != Permission::Edit {
            status.alert(if permission.is_guests() { "guest" } else { "read-only" });
        } else if let Some(held) = self.hands.hotbar.held().filter(|_| self.view != View::Map) {
            status.held(held, self.hands.count_of(held, snapshot.registry()), snapshot.registry());
        }
        status
    }
}
