//! Sends keys, clicks and pastes to whatever is open.

use std::time::Instant;

use ratatui::layout::Position;

use super::{Context, Drag, Explorer, Modal, View, context};
use crate::command::Surroundings;
use crate::term::{Input, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use crate::text::Diagnostic;
use crate::ui::Leaving;
use crate::ui::debugger::{Handled, Visit};
use crate::ui::find_list;
use crate::ui::help::Choice;
use crate::ui::keys::{self, Action};

/// Degrees turned by a drag across the whole 3D view.
const DRAG_SWEEP: f64 = 200.0;
/// How many bytes of console lines may wait for the engine: a few of the longest pastes.
const MOST_ENTERED: usize = 256 << 10;

impl Explorer {
    pub fn input(&mut self, input: &Input, reports_releases: bool) {
        self.is_dirty = true;
        match input {
            Input::Key(key) => self.key(key, reports_releases),
            Input::Mouse(mouse) if self.modal.is_none() => self.mouse(*mouse),
            Input::Mouse(mouse) => match mouse.kind {
                MouseEventKind::ScrollUp => self.scroll_modal("Up", "PgUp"),
                MouseEventKind::ScrollDown => self.scroll_modal("Down", "PgDn"),
                _ => {}
            },
            Input::Paste(text) => self.paste(text),
            Input::FocusLost => self.walker.keys.clear(),
            Input::Resize | Input::Redraw => {}
            Input::Closed => self.leave(Leaving::Keeping),
        }
    }

    fn key(&mut self, key: &KeyEvent, reports_releases: bool) {
        if key.kind == KeyEventKind::Release {
            return keys::released(key).for_each(|action| self.walker.keys.release(action));
        }
        let Some(name) = keys::name(key) else { return };
        if self.modal.is_some() {
            return self.modal_key(&name);
        }
        let Some(action) = Action::of_key(&name) else { return };
        if action == Action::Close && self.stop_work() {
            return;
        }
        match self.debugger.act(&name, action, &self.latest) {
            Handled::Yes => {}
            Handled::Show(visit) => self.visit(visit),
            Handled::No if self.view == View::World && action.is_held() => {
                self.walker.auto_walk &= !matches!(action, Action::Forward | Action::Back);
                self.walker.keys.press(action, reports_releases, Instant::now());
                self.visited = None;
            }
            Handled::No => self.act(action),
        }
    }

    /// Stops the viewer's long command, if one is under way.
    fn stop_work(&mut self) -> bool {
        let is_working = self.viewer.progress().is_some();
        if is_working {
            self.entered.clear();
            self.viewer.cancel();
        }
        is_working
    }

    pub(super) fn open(&mut self, modal: Modal) {
        self.walker.keys.clear();
        self.modal = Some(modal);
    }

    fn scroll_modal(&mut self, by_line: &str, by_page: &str) {
        self.modal_key(if matches!(self.modal, Some(Modal::Console)) { by_page } else { by_line });
    }

    fn modal_key(&mut self, name: &str) {
        if self.has_container_open() {
            return self.container_key(name);
        }
        let Some(modal) = self.modal.take() else { return };
        match (modal, name) {
            (Modal::Quit(_), "y" | "Y") => self.leave(Leaving::Discarding),
            (Modal::Quit(_), "q" | "Ctrl-C") => self.report(self.viewer.keep_edits()),
            (Modal::Quit(question), "s" | "S") => self.open_console(&question.save_line(&self.latest.title)),
            (_, "Ctrl-C") => self.quit(),
            (Modal::Finds(mut list), _) => match list.key(name, &self.finds) {
                find_list::Choice::Stay => self.modal = Some(Modal::Finds(list)),
                find_list::Choice::Close => {}
                find_list::Choice::Visit(index) => self.visit_find(index),
            },
            (_, "Esc") | (Modal::Quit(_), "n" | "N") => {}
            (kept @ (Modal::Quit(_) | Modal::Container(_)), _) => self.modal = Some(kept),
            (Modal::Console, _) => {
                let around = self.surroundings();
                match self.console.key(name, self.latest.registry(), &around) {
                    Some(line) => self.enter(vec![line]),
                    None => self.modal = Some(Modal::Console),
                }
            }
            (Modal::Picker(mut picker), _) => match picker.key(name, self.latest.registry()) {
                Some(item) => self.hold(item),
                None => self.modal = Some(Modal::Picker(picker)),
            },
            (Modal::Tree(_), _) if matches!(Action::of_key(name), Some(Action::RawData | Action::Quit)) => {}
            (Modal::Tree(mut tree), _) => {
                tree.key(name);
                self.modal = Some(Modal::Tree(tree));
            }
            (Modal::Help(mut help), _) => match help.key(name) {
                None => self.modal = Some(Modal::Help(help)),
                Some(Choice::Act(Action::Help)) => {}
                Some(Choice::Act(action)) => self.act(action),
                Some(Choice::Type(start)) => self.open_console(&start),
            },
        }
    }

    pub(super) fn surroundings(&self) -> Surroundings {
        let latest = &self.latest;
        Surroundings {
            aimed: self.subject(),
            viewers: latest.visitors.iter().chain(&latest.elsewhere).map(|visitor| visitor.name.to_string()).collect(),
            dimensions: latest.dimensions.to_vec(),
            watches: latest.points.watches.all().iter().filter_map(|watch| watch.name.clone()).collect(),
            counters: latest.sim.counters().iter().map(|counter| counter.name.clone()).collect(),
            may_use_files: self.viewer.identity().may_use_files,
        }
    }

    pub(super) fn open_console(&mut self, text: &str) {
        self.console.open(text);
        self.open(Modal::Console);
    }

    fn enter(&mut self, mut lines: Vec<String>) {
        lines.retain(|line| !line.is_empty());
        if self.entered.iter().chain(&lines).map(String::len).sum::<usize>() > MOST_ENTERED {
            return self
                .messages
                .error(&Diagnostic::new("too many earlier lines are still waiting; none of these ran"));
        }
        for line in lines {
            self.messages.dismiss();
            self.messages.echo(&line);
            self.entered.push_back(line);
        }
        self.exchange();
    }

    /// Text pasted anywhere else is dropped, since it would act as keys.
    fn paste(&mut self, text: &str) {
        match &mut self.modal {
            Some(Modal::Console) => {
                let lines = self.console.paste(text);
                self.enter(lines);
            }
            Some(Modal::Help(help)) => help.paste(text),
            Some(Modal::Container(container)) => container.paste(text, self.latest.registry()),
            Some(Modal::Picker(picker)) => picker.paste(text, self.latest.registry()),
            _ => {}
        }
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        use MouseEventKind::{Down, Drag as Dragged, ScrollDown, ScrollUp};
        let at = Position::new(mouse.column, mouse.row);
        let is_left = matches!(mouse.kind, Down(MouseButton::Left) | Dragged(MouseButton::Left));
        let cell = self.slice.cell_at(at).filter(|_| self.shows_slice() && self.drag.is_none());
        if let Some(tick) = self.debugger.tick_at(at, &self.latest).filter(|_| is_left) {
            self.visit(Visit { tick, pos: None, event: None });
        } else if self.view == View::Map {
            self.map.mouse(mouse, context!(self));
        } else if let Some(cell) = cell {
            self.view = View::Slice;
            match mouse.kind {
                _ if is_left => self.slice.point_at(cell),
                Down(_) => {
                    self.slice.point_at(cell);
                    self.act(Action::Confirm);
                }
                ScrollUp => self.slice.act(Action::Rise),
                ScrollDown => self.slice.act(Action::Sink),
                _ => {}
            }
        } else {
            self.mouse_in_world(mouse.kind, at);
        }
    }

    fn mouse_in_world(&mut self, kind: MouseEventKind, at: Position) {
        let picture = self.drawn.as_ref().map(|drawn| drawn.picture).unwrap_or_default();
        match (kind, self.drag) {
            (MouseEventKind::Drag(_), Some(drag)) => {
                let degrees = DRAG_SWEEP / f64::from(picture.width.max(1));
                let moved = |to: u16, from: u16| (f64::from(to) - f64::from(from)) * degrees;
                // A cell is twice as high as wide.
                self.walker.turn(moved(at.x, drag.at.x), 2.0 * moved(at.y, drag.at.y));
                (self.drag, self.visited) = (Some(Drag { at, has_moved: true }), None);
            }
            (MouseEventKind::Up(button), Some(drag)) => {
                self.drag = None;
                if !drag.has_moved && self.site().is_some() {
                    self.act(match button {
                        MouseButton::Left => Action::Break,
                        MouseButton::Middle => Action::Grab,
                        MouseButton::Right => Action::Confirm,
                    });
                }
            }
            _ if !picture.contains(at) => {}
            (MouseEventKind::Down(_), _) => (self.view, self.drag) = (View::World, Some(Drag { at, has_moved: false })),
            (MouseEventKind::ScrollUp, _) => self.wheel(1),
            (MouseEventKind::ScrollDown, _) => self.wheel(-1),
            _ => {}
        }
    }
}
