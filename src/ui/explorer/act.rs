//! What each action does.

use std::time::Instant;

use glam::DVec3;

use super::{Context, Explorer, HOTBAR_TIME, Modal, View, context};
use crate::command::Clock;
use crate::geom::{BlockBox, BlockPos, Direction, Pose, cell_of, spaced};
use crate::sim::hands::Mode;
use crate::term::Stats;
use crate::text::Diagnostic;
use crate::ui::debugger::Visit;
use crate::ui::hands::{Hands, Site, wants_use};
use crate::ui::help::Help;
use crate::ui::hotbar::Item;
use crate::ui::keys::Action;
use crate::ui::picker::Picker;
use crate::ui::screenshot;
use crate::ui::walker::Lens;

/// The speeds that the keys go through, in ticks a second.
const RATES: [f64; 10] = [0.5, 1.0, 2.0, 5.0, 10.0, Clock::NORMAL_RATE, 40.0, 100.0, 400.0, 2000.0];
/// Where a find is seen from.
const VANTAGE: DVec3 = DVec3::new(0.0, 4.0, 4.0);

impl Explorer {
    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Quit => self.quit(),
            Action::Close => self.close(),
            Action::Help => self.open(Modal::Help(Help::default())),
            Action::Console => self.open_console(""),
            Action::Chat => self.open_console("say "),
            Action::Map => self.switch(if self.view == View::Map { View::World } else { View::Map }),
            Action::NextView => self.switch(match self.view {
                View::World if self.is_split => View::Slice,
                View::Slice => View::World,
                View::World => View::Map,
                View::Map => View::Slice,
            }),
            Action::Split => self.is_split = !self.is_split,
            Action::NextFound => self.visit_find(1),
            Action::PreviousFound => self.visit_find(-1),
            Action::NextDimension => self.next_dimension(),
            Action::Stats => self.stats = self.stats.xor(Some((Stats::default(), Instant::now()))),
            Action::Undo => self.command("undo"),
            Action::Picker => self.open_picker(),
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
            _ if self.view == View::Map => self.act_on_map(action),
            Action::Break | Action::Place | Action::Use | Action::Confirm | Action::Grab => self.act_with_hands(action),
            Action::NextOverlay => self.overlay = self.overlay.cycled(1),
            Action::PreviousOverlay => self.overlay = self.overlay.cycled(-1),
            Action::Bright => self.world_view.is_bright = !self.world_view.is_bright,
            Action::CutAway => self.cut_away(),
            Action::Screenshot => self.take_screenshot(),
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
    }

    fn close(&mut self) {
        let closed = self.messages.dismiss() | self.debugger.close();
        if !closed && !self.world_view.veil.lift() && self.corner.take().is_none() {
            (self.view, self.visited) = (View::World, None);
        }
        self.apply_event_cursor();
    }

    fn switch(&mut self, view: View) {
        let feet = self.walker.pose().feet();
        match view {
            View::Map => self.map.centre_on(feet, context!(self)),
            // Passing the map on the way to the slice does not lose the aimed cell.
            View::Slice => {
                let moved_to =
                    self.subject().filter(|cell| self.view == View::Map && cell.with_y(0) != cell_of(feet).with_y(0));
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
            Some(next) => self.command(&format!("dimension {next}")),
            None => self.messages.flash("this world has one dimension"),
        }
    }

    fn visit_find(&mut self, step: isize) {
        let Some((pos, caption)) = self.finds.visit(step) else {
            return self.messages.flash("nothing is found yet: try `:find chest`");
        };
        let centre = pos.as_dvec3() + 0.5;
        self.teleport(Pose::looking_at(centre + VANTAGE, centre));
        self.walker.set_flying(true);
        // It may well be buried.
        self.world_view.veil.cut_beyond(pos, Direction::Up, self.latest.registry());
        self.show_cell(pos);
        self.messages.flash(caption);
    }

    fn open_picker(&mut self) {
        let carried = Hands::carried(&self.latest, &self.viewer.identity().name).map(|(item, _)| item);
        self.open(Modal::Picker(Picker::new(carried, self.latest.registry())));
    }

    pub(super) fn hold(&mut self, item: Item) {
        self.hands.hotbar.hold(item);
        self.hotbar_until = Some(Instant::now() + HOTBAR_TIME);
    }

    pub(super) fn wheel(&mut self, steps: i32) {
        if self.walker.lens() == Lens::FirstPerson {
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
            self.show_cell(pos);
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
        let Some(pos) = self.subject() else { return self.messages.flash("point at a block first") };
        let points = &self.latest.points;
        let breakpoint =
            points.breakpoints().iter().find(|(_, breakpoint)| breakpoint.area == Some(BlockBox::cell(pos)));
        match (action, breakpoint.map(|(number, _)| *number)) {
            (Action::Why, _) => self.debugger.ask_why(pos, &self.snapshot),
            (Action::Watch, _) if points.watches().contains(&pos) => self.order(&format!("unwatch {}", spaced(pos))),
            (Action::Watch, _) => self.order(&format!("watch {}", spaced(pos))),
            (Action::Breakpoint, Some(number)) => self.command(&format!("break clear {number}")),
            (Action::Breakpoint, None) => self.command(&format!("break {}", spaced(pos))),
            _ => self.mark_corner(pos),
        }
    }

    fn mark_corner(&mut self, pos: BlockPos) {
        if let Some(first) = self.corner.take() {
            self.command(&format!("select {} {}", spaced(first), spaced(pos)));
        } else if self.selection.take().is_some() {
            self.messages.flash("selected nothing");
        } else {
            self.corner = Some(pos);
            self.messages.flash(format!("now {} on the opposite corner", Action::Select.key()));
        }
    }

    fn act_with_hands(&mut self, action: Action) {
        // Keys that come in one burst act on what the keys before them left.
        self.follow(self.viewer.snapshot());
        self.take_aim();
        let Some((site, state)) = self.site().and_then(|site| Some((site, self.snapshot.state(site.pointed())?)))
        else {
            return self.messages.flash("nothing is within reach");
        };
        let (id, is_usable) = (state.block.default_state, wants_use(state));
        let result = match action {
            Action::Break => self.hands.attack(site, self.walker.body(), &self.snapshot, &self.viewer),
            Action::Grab if state.is_air() => Ok(()),
            Action::Grab => {
                self.hold(Item::Block(id));
                Ok(())
            }
            _ if action == Action::Use || (action == Action::Confirm && is_usable) => {
                if self.latest.clock.frozen {
                    let [run, step] = [Action::Freeze, Action::Step].map(Action::key);
                    self.messages.flash(format!("time is frozen: {run} runs it, {step} steps"));
                }
                self.viewer.command_quietly(&format!("use {}", spaced(site.pointed())))
            }
            _ => self.hands.place(site, self.placing_pose(site), &self.snapshot, &self.viewer),
        };
        self.report(result);
    }

    /// In the slice, a block is placed as if by someone who walked the way the cursor last went.
    fn placing_pose(&self, site: Site) -> Pose {
        let eye = self.walker.pose().eye;
        match site {
            Site::Cell(_) => Pose::looking_at(eye, eye + self.slice.heading().offset().as_dvec3()),
            Site::Against(_) => Pose { eye, ..self.walker.camera().pose },
        }
    }

    fn cut_away(&mut self) {
        match self.site() {
            Some(Site::Against(hit)) => self.world_view.veil.peel(hit.pos, hit.face, self.latest.registry()),
            Some(Site::Cell(pos)) => self.world_view.veil.cut_beyond(pos, self.slice.toward(), self.latest.registry()),
            None => self.messages.flash("point at a block first"),
        }
    }

    fn take_screenshot(&mut self) {
        if !self.viewer.identity().may_use_files {
            return self.messages.error(&Diagnostic::new("a screenshot would be a file on the server"));
        }
        match screenshot::save(self.world_view.picture(), self.display) {
            Ok(path) => self.messages.answer(&format!("saved {}", path.display())),
            Err(error) => self.messages.error(&Diagnostic::new(format!("cannot save a screenshot: {error}"))),
        }
    }

    fn act_on_body(&mut self, action: Action) {
        match action {
            Action::Fly if self.hands.mode != Mode::Instant => self.messages.flash("flying takes `gamemode creative`"),
            Action::Fly => self.walker.set_flying(!self.walker.body().flying),
            Action::Ghost => self.walker.toggle_ghost(),
            Action::AutoWalk => self.walker.auto_walk = !self.walker.auto_walk,
            Action::Sprint => self.walker.sprint = !self.walker.sprint,
            Action::Inset => self.world_view.shows_minimap = !self.world_view.shows_minimap,
            Action::Variant => self.walker.next_lens(self.aim.map(|hit| hit.point)),
            Action::ZoomIn | Action::ZoomOut => {
                if let Some(speed) = self.walker.zoom(if action == Action::ZoomIn { 1 } else { -1 }) {
                    self.messages.flash(format!("flight at {speed:.0} blocks a second"));
                }
            }
            _ => {}
        }
    }
}
