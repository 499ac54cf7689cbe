//! What each action does.

use std::time::Instant;

use glam::DVec3;

use super::{Context, Explorer, HINTS_TIME, HOTBAR_TIME, Modal, View, context};
use crate::command::Query;
use crate::geom::{BlockBox, BlockPos, Direction, Pose, cell_of, spaced};
use crate::session::Clock;
use crate::term::Stats;
use crate::text::Diagnostic;
use crate::ui::debugger::Visit;
use crate::ui::hands::Site;
use crate::ui::help::{self, Help};
use crate::ui::hotbar::Holding;
use crate::ui::keys::Action;
use crate::ui::picker::{Picker, Target};
use crate::ui::walker::TopView;
use crate::ui::{screenshot, vantage};

/// The speeds that the keys go through, in ticks a second.
const RATES: [f64; 10] = [0.5, 1.0, 2.0, 5.0, 10.0, Clock::NORMAL_RATE, 40.0, 100.0, 400.0, 2000.0];
/// Where a buried find is seen from.
const VANTAGE: DVec3 = DVec3::new(0.0, 4.0, 4.0);
const DIM_LIGHT: u8 = 6;

impl Explorer {
    pub(super) fn act(&mut self, action: Action) {
        if let Err(error) = self.viewer.identity().permission.check(action.needs()) {
            return self.messages.error(&error);
        }
        // In a small window they would cover the panel.
        if matches!(action, Action::Inspector | Action::Why | Action::Log) {
            self.messages.dismiss();
        }
        match action {
            Action::Quit => self.quit(),
            Action::Close => self.close(),
            Action::Help => self.open(Modal::Help(Help::new(match self.view {
                View::World => help::IN_3D,
                View::Map => help::ON_THE_MAP,
                View::Slice => help::IN_THE_SLICE,
            }))),
            Action::Console => self.open_console(""),
            Action::Chat => self.open_console("say "),
            Action::Map => self.switch(if self.view == View::Map { View::World } else { View::Map }),
            Action::NextView => self.switch(match self.view {
                View::World if self.is_split => View::Slice,
                View::Slice => View::World,
                View::World => View::Map,
                View::Map => View::Slice,
            }),
            Action::Split if self.view == View::Map => (self.view, self.is_split) = (View::World, true),
            Action::Split => self.is_split = !self.is_split,
            Action::Screenshot => self.take_screenshot(),
            Action::NextFound => self.visit_next_find(1),
            Action::PreviousFound => self.visit_next_find(-1),
            Action::ListFinds => self.list_finds(),
            Action::Places => self.ask(&Query::Places),
            Action::RawData => self.show_raw_data(),
            Action::Flip => self.flip(),
            Action::NextDimension => self.next_dimension(),
            Action::Stats => self.stats = self.stats.xor(Some((Stats::default(), Instant::now()))),
            Action::Undo => self.command("undo"),
            Action::Picker => self.open(Modal::Picker(Picker::new(Target::Hand, &self.hands, self.latest.registry()))),
            Action::Redo => self.command("redo"),
            Action::Confirm | Action::Place if self.preview.is_some() => self.act_on_build(Action::Paste),
            Action::Copy
            | Action::Cut
            | Action::Paste
            | Action::Rotate
            | Action::Mirror
            | Action::Turn
            | Action::Bus => self.act_on_build(action),
            Action::Slot(slot) => {
                self.hands.hotbar.choose(slot.into());
                self.hotbar_until = Some(Instant::now() + HOTBAR_TIME);
            }
            Action::Timeline => self.debugger.toggle_timeline(),
            Action::Log => self.debugger.toggle_log(self.selection),
            Action::Inspector => self.debugger.toggle_inspector(),
            Action::Faster => self.set_rate(RATES.into_iter().find(|faster| *faster > self.latest.clock.rate)),
            Action::Slower => self.set_rate(RATES.into_iter().rfind(|slower| *slower < self.latest.clock.rate)),
            Action::Freeze if self.latest.clock.frozen => self.move_time("tick unfreeze"),
            Action::Freeze => self.freeze(),
            Action::Step => self.move_time("tick step"),
            Action::StepBack => self.move_time("tick back"),
            Action::NextEvent => self.move_event_cursor(true),
            Action::PreviousEvent => self.move_event_cursor(false),
            Action::Why | Action::Watch | Action::Breakpoint | Action::Select => self.act_on_subject(action),
            Action::Break | Action::Place | Action::Use | Action::Grab => self.act_with_hands(action),
            _ if self.view == View::Map => self.act_on_map(action),
            Action::Confirm => self.act_with_hands(action),
            Action::NextOverlay => self.overlay = self.overlay.cycled(1),
            Action::PreviousOverlay => self.overlay = self.overlay.cycled(-1),
            Action::Bright => self.world_view.is_bright = !self.world_view.is_bright,
            Action::CutAway => self.cut_away(),
            Action::Circuit => self.light_circuit(),
            _ if self.view == View::Slice => self.slice.act(action),
            _ => self.act_on_body(action),
        }
    }

    fn act_on_map(&mut self, action: Action) {
        if let Some(feet) = self.map.act(action, context!(self)) {
            let Pose { yaw, pitch, .. } = self.walker.pose();
            self.teleport(Pose::standing(feet, yaw, pitch.min(20.0)));
            self.view = View::World;
        }
        if matches!(action, Action::NextOverlay | Action::PreviousOverlay) {
            self.overlay = self.map.overlay();
        }
    }

    fn close(&mut self) {
        if self.finds.stop() {
            return self.messages.flash(format!("stopped the search, having found {}", self.finds.entries().len()));
        }
        if self.preview.take().is_some() {
            return self.apply_event_cursor();
        }
        // Where a hint says that the key leads to 3D, a message does not use it up.
        let closed = (self.messages.dismiss() && self.view == View::World) | self.debugger.close();
        if !closed && !self.unlight_circuit() && !self.world_view.cut_away.show_all() && self.corner.take().is_none() {
            (self.view, self.visited) = (View::World, None);
        }
        self.apply_event_cursor();
    }

    fn switch(&mut self, view: View) {
        let feet = self.walker.pose().feet();
        match view {
            View::Map => {
                self.map.centre_on(feet, context!(self));
                self.map.set_overlay(self.overlay);
            }
            // Passing the map on the way to the slice does not lose the aimed cell.
            View::Slice => {
                let moved_to = (self.view == View::Map).then(|| self.map.chosen(context!(self))).flatten();
                self.slice
                    .centre_on(moved_to.or(self.visited).or(self.aim.map(|hit| hit.pos)).unwrap_or(cell_of(feet)));
            }
            View::World => {}
        }
        self.walker.keys.clear();
        (self.view, self.walker.auto_walk) = (view, false);
    }

    fn next_dimension(&mut self) {
        let (all, open) = (&self.latest.dimensions, &self.latest.source.dimension().name);
        match all
            .iter()
            .cycle()
            .take(all.len() + 1)
            .skip_while(|name| *name != open)
            .nth(1)
            .filter(|next| *next != open)
        {
            Some(next) => self.command(&format!("dimension \"{next}\"")),
            None => self.messages.flash("this world has one dimension"),
        }
    }

    fn visit_next_find(&mut self, step: isize) {
        match self.finds.after(step) {
            Some(index) => self.visit_find(index),
            None => self.list_finds(),
        }
    }

    pub(super) fn visit_find(&mut self, index: usize) {
        let (entry, mut caption) = self.finds.visit(index);
        let pos = entry.pos;
        if !self.finds.is_here(&entry) {
            return self.command(&format!("dimension \"{}\"", entry.dimension));
        }
        let centre = pos.as_dvec3() + 0.5;
        // With the rest of a structure behind it, so that what a lever does can be seen.
        let heading = match self.latest.structure() {
            Some(structure) => structure.aabb().center() - centre,
            None => centre - self.walker.pose().eye,
        };
        let clear_view = vantage::clear_view_of(pos, entry.width, heading, &self.latest);
        self.teleport(clear_view.unwrap_or(Pose::looking_at(centre + VANTAGE, centre)));
        self.walker.set_flying(true);
        self.world_view.cut_away.remove_cut(self.latest.registry());
        if clear_view.is_none() {
            self.world_view.cut_away.cut_beyond(pos, Direction::Up, self.latest.registry());
            caption = format!("{caption}; {} puts back what lay above", Action::Close.key());
        } else if self.is_dark_here() {
            caption = format!("{caption}; {} lights it", Action::Bright.key());
        }
        self.show_cell(pos);
        self.messages.flash(caption);
    }

    fn is_dark_here(&self) -> bool {
        let light = self.latest.world.light(cell_of(self.walker.pose().eye));
        !self.world_view.is_bright && light.is_some_and(|light| light.sky().max(light.block()) < DIM_LIGHT)
    }

    pub(super) fn hold(&mut self, item: Holding) {
        if self.hands.count_of(&item, self.latest.registry()) == Some(0) {
            return self.messages.flash(format!("you carry no {}", item.name(self.latest.registry())));
        }
        self.hands.hotbar.hold(item);
        self.hotbar_until = Some(Instant::now() + HOTBAR_TIME);
    }

    pub(super) fn wheel(&mut self, steps: i32) {
        if self.walker.top_view() == TopView::FirstPerson {
            self.hands.hotbar.turn(-steps as isize);
            self.hotbar_until = Some(Instant::now() + HOTBAR_TIME);
        } else {
            self.walker.zoom(steps);
        }
    }

    /// A command whose result shows on the screen, so that its answer is not wanted.
    fn order(&mut self, line: &str) {
        self.report(self.viewer.command_quietly(line));
    }

    fn freeze(&mut self) {
        if !self.latest.clock.frozen {
            self.order("tick freeze");
        }
    }

    pub(super) fn visit(&mut self, Visit { tick, pos, event }: Visit) {
        self.freeze();
        self.order(&format!("tick goto {tick}"));
        self.debugger.cursor.set(tick, event);
        self.apply_event_cursor();
        if let Some(pos) = pos {
            self.reveal(pos);
        }
    }

    fn move_time(&mut self, line: &str) {
        self.debugger.cursor.clear();
        self.apply_event_cursor();
        self.freeze();
        self.order(line);
    }

    fn move_event_cursor(&mut self, is_forward: bool) {
        if !self.latest.clock.frozen {
            return self.freeze();
        }
        if self.debugger.cursor.advance(is_forward, &self.latest).is_some() {
            self.order(if is_forward { "tick step" } else { "tick back" });
        }
        self.apply_event_cursor();
    }

    fn set_rate(&mut self, rate: Option<f64>) {
        if let Some(rate) = rate {
            self.order(&format!("tick rate {rate}"));
        }
    }

    fn act_on_subject(&mut self, action: Action) {
        // In the slice and on the map, the cursor is on the cell as much as on what stands in it.
        if let Some(entity) = self.pointed_entity().filter(|_| action == Action::Why && self.view == View::World) {
            return self.command(&format!("why {}", crate::ui::entities::selector(&entity)));
        }
        let Some(pos) = self.subject() else { return self.messages.flash("point at a block first") };
        let points = &self.latest.points;
        let breakpoint =
            points.breakpoints().iter().find(|(_, breakpoint)| breakpoint.area == Some(BlockBox::cell(pos)));
        match (action, breakpoint.map(|(number, _)| *number)) {
            (Action::Why, _) => self.ask_why(pos),
            (Action::Watch, _) if points.watches.on(pos).is_some() => self.order(&format!("unwatch {}", spaced(pos))),
            (Action::Watch, _) => self.order(&format!("watch {}", spaced(pos))),
            (Action::Breakpoint, Some(number)) => self.command(&format!("break clear {number}")),
            (Action::Breakpoint, None) => self.command(&format!("break {}", spaced(pos))),
            _ => self.mark_corner(pos),
        }
    }

    fn mark_corner(&mut self, pos: BlockPos) {
        if let Some(first) = self.corner.take() {
            // The next key may come before the engine's answer.
            self.selection = Some(BlockBox::new(first, pos));
            self.hints_until = Some(Instant::now() + HINTS_TIME);
            self.command(&format!("select {} {}", spaced(first), spaced(pos)));
        } else if self.selection.take().is_some() {
            self.order("select none");
            self.messages.flash(format!("selected nothing; {} marks a new corner", Action::Select.key()));
        } else {
            self.corner = Some(pos);
            self.messages.flash(format!("now {} on the opposite corner", Action::Select.key()));
        }
    }

    fn cut_away(&mut self) {
        match self.site() {
            Some(Site::Against(hit)) => self.world_view.cut_away.peel(hit.pos, hit.face, self.latest.registry()),
            Some(Site::Cell(pos)) => {
                self.world_view.cut_away.cut_beyond(pos, self.slice.toward(), self.latest.registry());
            }
            None => self.messages.flash("point at a block first"),
        }
    }

    fn take_screenshot(&mut self) {
        if !self.viewer.identity().may_use_files {
            return self
                .messages
                .error(&Diagnostic::new("screenshots are off here, since they would be saved on the server"));
        }
        let shown = if self.shows_world() { Some(self.world_view.picture()) } else { self.map.picture() };
        let Some(picture) = shown.filter(|_| self.shows_world() || self.view == View::Map) else {
            return self.messages.flash("a screenshot is of the 3D view or the map");
        };
        let world = self.drawn.as_ref().map(|drawn| drawn.picture).filter(|_| self.shows_world());
        match screenshot::save(picture, world.unwrap_or(self.map.area()).as_size()) {
            Ok(path) => self.messages.answer(&format!("saved {}", path.display())),
            Err(error) => self.messages.error(&Diagnostic::new(format!("cannot save a screenshot: {error}"))),
        }
    }

    fn act_on_body(&mut self, action: Action) {
        match action {
            Action::Fly if self.walker.body().flying => self.walker.set_flying(false),
            Action::Fly | Action::Ghost if !self.hands.is_creative() => {
                self.messages.flash(format!("flying takes {}gamemode creative", Action::Console.key()));
            }
            Action::Fly => self.walker.set_flying(true),
            Action::Ghost => self.walker.toggle_ghost(),
            Action::AutoWalk => self.walker.auto_walk = !self.walker.auto_walk,
            Action::Sprint => self.walker.sprint = !self.walker.sprint,
            Action::Inset => self.world_view.shows_minimap = !self.world_view.shows_minimap,
            Action::Variant => self.walker.next_top_view(self.aim.map(|hit| hit.point)),
            Action::ZoomIn | Action::ZoomOut => {
                if let Some(speed) = self.walker.zoom(if action == Action::ZoomIn { 1 } else { -1 }) {
                    self.messages.flash(format!("flight at {speed:.0} blocks a second"));
                }
            }
            _ => {}
        }
    }
}
