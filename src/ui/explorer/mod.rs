//! All that one viewer has open, and how it follows the world.

mod act;
mod ask;
mod build;
mod draw;
mod handling;
mod input;
mod tracing;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::layout::{Position, Rect};

use super::compare::Comparison;
use super::console::Console;
use super::container::Container;
use super::context::Context;
use super::debugger::Debugger;
use super::find_list::FindList;
use super::finds::Finds;
use super::hands::{Hands, Site};
use super::help::Help;
use super::hotbar::Holding;
use super::keys::Action;
use super::map::MapView;
use super::messages::Messages;
use super::overlay::Overlay;
use super::picker::Picker;
use super::quit::QuitQuestion;
use super::sharp::Layers;
use super::slice::Slice;
use super::tree::Tree;
use super::walker::Walker;
use super::world_view::{Framing, WorldView};
use super::{Leaving, Options, entities, vantage};
use crate::audit::places::Bookmarks;
use crate::command::{Effect, Panel};
use crate::debug::Connections;
use crate::engine::{Notice, Presence, Snapshot, Viewer};
use crate::entity::Entity;
use crate::geom::{BlockBox, BlockPos, ChunkPos, Pose, cell_of};
use crate::session::{Clipboard, Saving};
use crate::sim::hands::Mode;
use crate::task::Progress;
use crate::term::{Display, Stats};
use crate::text::Diagnostic;
use crate::world::{EntityKey, Hit};

/// How long the 3D view shows its key hints, and its hotbar after a change.
const HINTS_TIME: Duration = Duration::from_secs(25);
const HOTBAR_TIME: Duration = Duration::from_secs(3);
const STATS_INTERVAL: Duration = Duration::from_secs(1);
/// How often the map is drawn while it fills in or the world runs.
const MAP_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum View {
    World,
    Map,
    Slice,
}

/// What takes all keys for as long as it is open.
enum Modal {
    Console,
    Picker(Picker),
    Container(Box<Container>),
    Help(Help),
    Finds(FindList),
    Tree(Tree),
    Quit(QuitQuestion),
}

/// A press of a mouse button that is not yet released.
#[derive(Clone, Copy)]
struct Drag {
    at: Position,
    has_moved: bool,
}

/// What of the last frame decides whether another is needed.
struct Drawn {
    at: Instant,
    snapshot: Arc<Snapshot>,
    framing: Framing,
    survey_revision: u64,
    /// Where the 3D view was.
    picture: Rect,
}

pub struct Explorer {
    viewer: Viewer,
    display: Display,
    pub layers: Layers,
    /// As the engine published it.
    latest: Arc<Snapshot>,
    /// The same, at the event cursor.
    snapshot: Arc<Snapshot>,

    walker: Walker,
    hands: Hands,
    aim: Option<Hit>,
    aimed_entity: Option<EntityKey>,
    selection: Option<BlockBox>,
    clipboard: Option<Arc<Clipboard>>,
    preview: Option<build::Preview>,
    /// A selection's first corner, until the second is marked.
    corner: Option<BlockPos>,
    /// The cell that the debugger or a find last went to, until the viewer looks elsewhere.
    visited: Option<BlockPos>,
    finds: Finds,
    comparison: Option<Comparison>,
    /// By dimension.
    guest_bookmarks: HashMap<String, Bookmarks>,

    view: View,
    is_split: bool,
    overlay: Overlay,
    world_view: WorldView,
    map: MapView,
    slice: Slice,
    debugger: Debugger,
    /// What the circuit overlay lights.
    circuit: Option<Arc<Connections>>,
    modal: Option<Modal>,
    console: Console,
    /// Console lines that the engine has not yet had room for, as after a long paste.
    entered: VecDeque<String>,
    messages: Messages,
    /// Whether the viewer has been told what becomes of edits.
    knows_of_saving: bool,
    hints_until: Option<Instant>,
    hotbar_until: Option<Instant>,
    stats: Option<(Stats, Instant)>,
    drag: Option<Drag>,
    /// Of this viewer's command that is taking long.
    progress: Option<Progress>,

    is_dirty: bool,
    drawn: Option<Drawn>,
    leaving: Option<Leaving>,
}

/// The [`Context`] of an explorer. It borrows only the fields that it needs, which a method could not.
macro_rules! context {
    ($explorer:ident) => {
        &Context {
            snapshot: &$explorer.snapshot,
            display: $explorer.display,
            layers: &$explorer.layers,
            name: &$explorer.viewer.identity().name,
            pose: $explorer.walker.pose(),
            found: $explorer.finds.entries(),
            comparison: $explorer.comparison.as_ref(),
            selection: $explorer.selection,
            circuit: $explorer.circuit.as_ref(),
        }
    };
}
use context;

impl Explorer {
    pub fn new(viewer: Viewer, display: Display, options: Options) -> Self {
        let (snapshot, now) = (viewer.snapshot(), Instant::now());
        let hands = Hands::new(&viewer, &snapshot);
        let (mut start, mut finds) =
            (if snapshot.has_travelled { snapshot.start } else { options.start }, Finds::default());
        if snapshot.structure().is_some() {
            finds = Finds::of_controls(&snapshot, cell_of(start.eye));
            // A camera that the user placed stays as it is.
            if start.eye.abs_diff_eq(snapshot.start.eye, 1e-6)
                && start.forward().abs_diff_eq(snapshot.start.forward(), 1e-6)
            {
                start = vantage::facing_a_block(start, hands.reach(&snapshot), &snapshot);
            }
        }
        let mut walker = Walker::new(start, now);
        if !hands.is_creative() {
            walker.set_flying(false);
        } else if hands.mode() == Mode::Spectator {
            walker.set_ghost(true);
        }
        Self {
            viewer,
            display,
            layers: Layers::default(),
            walker,
            hands,
            aim: None,
            aimed_entity: None,
            selection: None,
            clipboard: None,
            preview: None,
            corner: None,
            visited: None,
            finds,
            comparison: None,
            guest_bookmarks: HashMap::new(),
            view: View::World,
            is_split: false,
            overlay: Overlay::None,
            world_view: WorldView::new(options.view_distance),
            map: MapView::new(options.palette),
            slice: Slice::default(),
            debugger: Debugger::default(),
            circuit: None,
            modal: None,
            console: Console::default(),
            entered: VecDeque::new(),
            messages: Messages::default(),
            knows_of_saving: false,
            hints_until: Some(now + HINTS_TIME),
            hotbar_until: None,
            stats: None,
            drag: None,
            progress: None,
            is_dirty: true,
            drawn: None,
            leaving: None,
            latest: Arc::clone(&snapshot),
            snapshot,
        }
    }

    pub fn leaving(&self) -> Option<Leaving> {
        self.leaving.or(self.viewer.is_engine_gone().then_some(Leaving::Keeping))
    }

    #[cfg(test)]
    pub fn is_answered(&self) -> bool {
        self.viewer.is_answered() && self.entered.is_empty()
    }

    /// Catches up with the world and the clock.
    pub fn update(&mut self, display: Display, stats: Stats, now: Instant) {
        self.display = display;
        self.exchange();
        self.walker.take_shoves(&self.snapshot, &self.viewer.identity().name);
        self.walker.advance(if self.preview.is_some() { &self.latest } else { &self.snapshot }, now);
        self.take_aim();
        self.follow_preview();
        let mined = self.hands.keep_mining(self.site().map(Site::pointed), &self.viewer);
        self.report(mined);
        self.report_presence();
        self.hands.keep(&self.viewer, self.latest.registry());
        self.explain_saving();
        let progress = self.viewer.progress();
        self.is_dirty |= std::mem::replace(&mut self.progress, progress) != progress;
        self.follow_comparison();
        // An open list says the same.
        if let Some(news) = self.finds.poll().filter(|_| !matches!(self.modal, Some(Modal::Finds(_)))) {
            self.messages.answer(&news);
        }
        if let Some(shown) = self.stats.as_mut().filter(|(_, at)| now - *at >= STATS_INTERVAL) {
            (self.is_dirty, *shown) = (true, (stats, now));
        }
        let expired = [&mut self.hints_until, &mut self.hotbar_until].map(|until| until.take_if(|until| *until <= now));
        self.is_dirty |= self.messages.expire(now) | self.finds.take_news() | expired.iter().any(Option::is_some);
    }

    /// Takes in the engine's news, and sends it as many of the lines entered as it has room for.
    fn exchange(&mut self) {
        let mut is_settled = self.viewer.is_answered();
        let notices = self.viewer.notices();
        self.follow(self.viewer.snapshot());
        for notice in notices {
            self.hear(notice);
        }
        self.report_presence();
        // `~` is where the lines before it have left the viewer.
        while self
            .entered
            .pop_front_if(|line| (is_settled || !line.contains('~')) && self.viewer.command(line).is_ok())
            .is_some()
        {
            is_settled = false;
        }
    }

    /// After the first edit, says where edits go.
    fn explain_saving(&mut self) {
        let identity = self.viewer.identity();
        if !identity.may_edit() || self.knows_of_saving {
            return;
        }
        let text = match self.latest.saving {
            Saving::NoEdits | Saving::Automatic { has_edits: false } => return,
            Saving::Automatic { has_edits: true } => format!("{} saves itself as you edit", self.latest.title),
            Saving::Unsaved if identity.may_use_files => {
                format!("the original is never written; {}save FILE.hbw keeps your edits", Action::Console.key())
            }
            Saving::Unsaved => "the original is never written; edits go to a recovery file at the end".to_owned(),
        };
        self.messages.warning(&Diagnostic::warning(text));
        (self.knows_of_saving, self.is_dirty) = (true, true);
    }

    fn follow(&mut self, latest: Arc<Snapshot>) {
        let old = std::mem::replace(&mut self.latest, latest);
        if Arc::ptr_eq(&old, &self.latest) {
            return;
        }
        self.apply_event_cursor();
        if let Some(news) = self.hands.take_stock(&self.latest, &self.viewer.identity().name) {
            self.messages.flash(news);
            self.is_dirty = true;
        }
        if old.source.dimension() != self.latest.source.dimension() {
            self.messages.flash(&self.latest.source.dimension().name);
            (self.selection, self.corner, self.debugger) = Default::default();
            let sought = self.finds.enter(&self.latest.source.dimension().name);
            self.map = MapView::new(self.map.palette());
            self.map.set_overlay(self.overlay);
            if self.comparison.is_some() {
                self.map.show_changes();
                self.find_changes_unless_asked();
            }
            self.world_view.cut_away.show_all();
            self.teleport(self.latest.start);
            if let Some(index) = sought {
                self.visit_find(index);
            }
        }
        if !Arc::ptr_eq(old.registry(), self.latest.registry()) {
            self.world_view.cut_away.rebuild(self.latest.registry());
        }
        self.is_dirty |= old.epoch != self.latest.epoch
            || old.clock != self.latest.clock
            || old.saving != self.latest.saving
            || old.visitors != self.latest.visitors
            || (self.latest.clock.frozen && old.sim.tick() != self.latest.sim.tick());
    }

    fn apply_event_cursor(&mut self) {
        let cursor = self.debugger.cursor;
        let past = self.comparison.as_ref().and_then(|comparison| comparison.past(&self.latest));
        let previewed = self.preview.as_ref().and_then(|preview| preview.lay_over(&self.latest));
        self.snapshot = past
            .or_else(|| previewed.or_else(|| cursor.rewind(&self.latest)).map(Arc::new))
            .unwrap_or_else(|| Arc::clone(&self.latest));
        if let Some((_, event)) = cursor.locate(&self.latest).filter(|(_, event)| self.visited != Some(event.pos)) {
            self.show_cell(event.pos);
        }
    }

    fn hear(&mut self, notice: Notice) {
        self.is_dirty = true;
        match notice {
            Notice::Answer(text) => self.messages.answer(&text),
            Notice::Error(error) => self.messages.error(&error),
            Notice::Warning(warning) => self.messages.warning(&warning),
            Notice::Acted { name, text } => self.messages.tell_of_act(&name, &text),
            Notice::Said { name, text } => self.messages.said(&name, &text),
            Notice::Workspace(workspace) => {
                (self.selection, self.clipboard) = (workspace.selection, workspace.clipboard);
            }
            Notice::NotKept(failure) => self.open(Modal::Quit(QuitQuestion { failure: Some(failure) })),
            Notice::Effect(effect) => self.obey(effect),
        }
    }

    fn obey(&mut self, effect: Effect) {
        match effect {
            Effect::Teleport(pose) => self.teleport(pose),
            Effect::GoTo(name) => self.go_to_visitor(&name),
            Effect::Say(text) => self.messages.answer(&text),
            Effect::GameMode(mode) => self.set_mode(mode),
            Effect::Examine(pos, panel) => {
                if self.examine(pos) && panel == Some(Panel::Inspector) {
                    self.debugger.open_inspector();
                    self.messages.dismiss();
                }
            }
            Effect::Explain(explanation) => self.show_explanation(&explanation),
            Effect::Parted(parting) => self.show_parting(&parting),
            Effect::Find(query) => self.ask(&query),
            Effect::ListChanges => self.list_changes(),
            Effect::Bookmark(name, pos) => self.set_bookmark(&name, pos),
            Effect::Only(patterns) => self.world_view.cut_away.show_only(patterns, self.latest.registry()),
            Effect::HoldBlock(state) => self.hold(Holding::Block(state)),
            Effect::HoldTool(tool) => self.hold(Holding::Tool(tool)),
            Effect::HoldItem(stack) => self.hold(Holding::of(&stack, self.latest.registry())),
            Effect::Quit => self.quit(),
            // The engine has moved the viewer.
            Effect::Dimension(_) => {}
        }
    }

    /// Points at the cell, and says whether it could. One that is far from the viewer will not stay loaded, so the
    /// answer's text has to do for it.
    fn examine(&mut self, pos: BlockPos) -> bool {
        let is_near =
            ChunkPos::of(pos).is_within(self.world_view.radius(), ChunkPos::of(cell_of(self.walker.pose().eye)));
        if self.view == View::Map || !(is_near || self.latest.world.is_void()) {
            return false;
        }
        self.show_cell(pos);
        true
    }

    fn set_mode(&mut self, mode: Mode) {
        if mode == Mode::Spectator || self.hands.mode() == Mode::Spectator {
            self.walker.set_ghost(mode == Mode::Spectator);
        }
        self.hands.set_mode(mode, self.latest.registry());
        if !self.hands.is_creative() {
            self.walker.set_flying(false);
            self.messages
                .flash(format!("walk over drops to pick them up; {} lists them, and every tool", Action::Picker.key()));
        }
    }

    fn go_to_visitor(&mut self, name: &str) {
        let visitors = &self.latest.visitors;
        if let Some(other) = visitors.iter().find(|visitor| visitor.name.eq_ignore_ascii_case(name)) {
            let facing_them = other.pose.eye + other.pose.level_forward() * 3.0;
            let has_room = self.latest.state(cell_of(facing_them)).is_none_or(|state| state.shape.colliders.is_empty());
            self.teleport(if has_room { Pose::looking_at(facing_them, other.pose.eye) } else { other.pose });
            return;
        }
        self.messages.flash(format!("{name} has gone"));
    }

    fn teleport(&mut self, pose: Pose) {
        self.walker.teleport(pose);
        if !self.hands.is_creative() {
            self.walker.set_flying(false);
        }
        self.map.centre_on(pose.feet(), context!(self));
        self.slice.centre_on(cell_of(pose.feet()));
        self.visited = None;
    }

    /// Points every view at a cell.
    fn show_cell(&mut self, pos: BlockPos) {
        self.visited = Some(pos);
        self.slice.point_at(pos);
        self.walker.face(pos);
        if self.view == View::Map {
            self.map.centre_on(pos.as_dvec3(), context!(self));
        }
    }

    fn take_aim(&mut self) {
        let ((from, extra), cut_away) = (self.walker.line_of_sight(), &self.world_view.cut_away);
        let reach = self.hands.reach(&self.snapshot) + extra;
        let world = if self.preview.is_some() { &self.latest.world } else { &self.snapshot.world };
        self.aim = world.aim(self.snapshot.registry(), from, reach, |pos, state| !cut_away.hides(pos, state));
        let reach = self.aim.map_or(reach, |hit| hit.point.distance(from.eye));
        self.aimed_entity = entities::aimed(&self.snapshot.world, from, reach);
    }

    /// The entity that the status line and the debugger speak of, ahead of the cell.
    fn pointed_entity(&self) -> Option<Entity> {
        let world = &self.snapshot.world;
        let entity = match self.site() {
            Some(Site::Cell(pos)) => entities::by_cell(world, BlockBox::cell(pos)).remove(&pos).cloned(),
            _ if self.view == View::Map => self.map.entity(context!(self)).cloned(),
            _ => world.entity(self.aimed_entity?).cloned(),
        };
        entity.map(|entity| self.snapshot.sim.up_to_date(&entity))
    }

    /// What the hands act on.
    fn site(&self) -> Option<Site> {
        match self.view {
            View::World => self.visited.map(Site::Cell).or(self.aim.map(Site::Against)),
            View::Slice => Some(Site::Cell(self.slice.cursor())),
            View::Map => None,
        }
    }

    /// The cell that the status line and the debugger speak of.
    fn subject(&self) -> Option<BlockPos> {
        match self.view {
            View::Map => self.map.cursor(context!(self)),
            _ => self.site().map(Site::pointed),
        }
    }

    fn report_presence(&mut self) {
        let focus = match self.view {
            View::Slice => self.slice.cursor(),
            View::Map if self.map.shows_entities() => self.subject().unwrap_or(cell_of(self.walker.pose().eye)),
            // Further out, only the debugger needs the map's chunks themselves.
            View::Map if self.debugger.is_open(&self.latest) || self.overlay != Overlay::None => {
                self.subject().unwrap_or(cell_of(self.walker.pose().eye))
            }
            _ => cell_of(self.walker.camera().focus),
        };
        let (centre, focus, radius) = (focus, ChunkPos::of(focus), self.world_view.radius());
        let presence =
            Presence { mode: self.hands.mode(), epoch: self.latest.epoch, pose: self.walker.pose(), focus, radius };
        self.viewer.report(presence);
        if let Some(comparison) = &mut self.comparison {
            comparison.follow(presence, centre, &self.latest);
        }
    }

    fn command(&mut self, line: &str) {
        self.report(self.viewer.command(line));
    }

    fn report(&mut self, result: Result<(), Diagnostic>) {
        if let Err(error) = result {
            self.messages.error(&error);
            self.is_dirty = true;
        }
    }

    fn quit(&mut self) {
        // A server keeps its edits when a viewer leaves.
        if self.latest.saving == Saving::Unsaved && self.viewer.identity().may_use_files {
            self.modal = Some(Modal::Quit(QuitQuestion::default()));
        } else {
            self.leave(Leaving::Keeping);
        }
    }

    /// What was typed in the same burst as the last key still counts.
    fn leave(&mut self, leaving: Leaving) {
        self.close_container();
        self.hands.keep(&self.viewer, self.latest.registry());
        while self.entered.pop_front_if(|line| self.viewer.command(line).is_ok()).is_some() {}
        self.leaving = Some(leaving);
    }

    /// How long until a frame is worth drawing, if the viewer does nothing.
    pub fn next_frame(&self) -> Option<Duration> {
        self.next_change().into_iter().chain(self.layers.next_frame()).min()
    }

    fn next_change(&self) -> Option<Duration> {
        let Some(drawn) = self.drawn.as_ref().filter(|_| !self.is_dirty) else { return Some(Duration::ZERO) };
        let is_stale = !Arc::ptr_eq(&drawn.snapshot, &self.snapshot);
        let is_resurveyed = drawn.survey_revision != self.snapshot.survey.revision();
        let is_moving = self.walker.is_moving(Instant::now()) || self.hands.progress().is_some();
        let follows_ticks = self.shows_slice()
            || self.has_container_open()
            || self.debugger.is_open(&self.snapshot)
            || self.overlay != Overlay::None;
        if is_moving || (is_stale && follows_ticks) || (self.shows_world() && drawn.framing != self.framing()) {
            Some(Duration::ZERO)
        } else if self.shows_world() {
            self.world_view.next_frame(context!(self), &drawn.framing.camera, is_stale || is_resurveyed)
        } else {
            let is_filling = is_resurveyed || self.map.is_measuring() || !self.snapshot.survey.is_idle();
            let is_changing = self.view == View::Map && (is_filling || (is_stale && self.map.shows_entities()));
            is_changing.then(|| MAP_INTERVAL.saturating_sub(drawn.at.elapsed()))
        }
    }

    fn shows_world(&self) -> bool {
        self.view == View::World || (self.is_split && self.view == View::Slice)
    }

    fn shows_slice(&self) -> bool {
        self.view == View::Slice || (self.is_split && self.view == View::World)
    }
}
