//! One viewer's terminal, local or remote: frames out at the pace of the link, and input in.

use std::time::{Duration, Instant};

use glam::UVec2;
use ratatui::layout::{Position, Size};
use ratatui::{Frame, Terminal};
use termina::event::KeyEventKind;

use super::backend::ViewerBackend;
use super::display::{Display, Glyphs};
use super::encoder::Encoder;
use super::environment::Environment;
use super::graphics::{self, Compositor, Graphics, Layer, MovingSize, Protocol};
use super::input::{Decoder, Input, Token};
use super::link::{FRAME_GAP, Link};
use super::options::ScreenOptions;
use super::probe::{Probe, Reply};
use super::stats::{Meter, Stats};
use super::transport::{Inbox, Signal, Transport, Waker, Window};
use super::writer::EditSupport;
use super::{ascii, escapes};

/// A larger window is used only up to this size.
const LARGEST: Size = Size::new(1000, 300);
/// What a terminal that reports no size is taken to have.
const USUAL: Size = Size::new(80, 24);
/// Refinement starts when the picture has rested this long, so that it never delays the next frame of a motion.
const REST: Duration = Duration::from_millis(90);
/// The longest wait for outstanding answers on leaving. Later ones would land on the user's prompt.
const DRAIN: Duration = Duration::from_secs(2);
/// A bound on the work that one frame of cells asks of the terminal.
const MOST_BYTES_PER_CELL: usize = 16;
/// How long a moving picture may take to draw and encode: alone, and while other viewers are drawing too.
const MOVING_TIME: Duration = Duration::from_millis(29);
const SHARED_MOVING_TIME: Duration = Duration::from_millis(8);
/// Bytes a second for terminals that never answer.
const REMOTE_GUESS: f64 = 125_000.0;
const LOCAL_GUESS: f64 = 4_000_000.0;

/// A terminal at the far end of a transport.
pub struct Connection {
    pub transport: Box<dyn Transport>,
    pub inbox: Inbox,
    pub window: Window,
    pub environment: Environment,
    /// Whether a network is known to lie between.
    pub remote: bool,
    /// The most pixels that a picture of the whole window may have.
    pub most_pixels: u32,
}

pub struct Screen {
    connection: Connection,
    terminal: Terminal<ViewerBackend>,
    encoder: Encoder,
    /// Where the terminal shows images.
    compositor: Option<Compositor>,
    moving_size: MovingSize,
    /// How long the last frame took to draw.
    drawing_time: Duration,
    /// When others on this machine next leave time for sharpening.
    sharpen_at: Instant,
    edit_support: EditSupport,
    decoder: Decoder,
    link: Link,
    meter: Meter,
    inputs: Vec<Input>,
    shown_cursor: Option<Position>,
    last_change: Instant,
    probe: Probe,
    must_clear: bool,
    releases: bool,
    /// Whether `wait` has returned since the link last became ready.
    announced: bool,
}

impl Screen {
    /// Takes over the terminal, until the screen is dropped.
    pub fn new(connection: Connection, options: ScreenOptions) -> Self {
        let (now, size) = (Instant::now(), usable(connection.window.cells));
        let probe = Probe::new(options.display, &connection.environment, size.width);
        let Ok(terminal) = Terminal::new(ViewerBackend { size, cursor: None });
        let guess = if connection.remote { REMOTE_GUESS } else { LOCAL_GUESS };
        let mut edit_support = connection.environment.edit_support();
        // A cap means that something like mosh lies between, which would send each row that slid in full.
        edit_support.slide &= options.bandwidth.is_none();
        let mut screen = Self {
            terminal,
            encoder: Encoder::new(size, probe.display.color, edit_support),
            compositor: None,
            moving_size: MovingSize::default(),
            drawing_time: Duration::ZERO,
            sharpen_at: now,
            edit_support,
            decoder: Decoder::default(),
            link: Link::new(now, guess, options.bandwidth.map(|kbit| f64::from(kbit.get()) * 125.0)),
            meter: Meter::default(),
            inputs: Vec::new(),
            shown_cursor: None,
            last_change: now,
            probe,
            must_clear: false,
            releases: false,
            announced: false,
            connection,
        };
        screen.write([escapes::ENTER, &screen.probe.questions(), escapes::CLEAR, escapes::QUERY].concat());
        screen.compositor = screen.known_graphics().map(|graphics| Compositor::new(graphics, size));
        screen
    }

    pub fn size(&self) -> Size {
        self.terminal.backend().size
    }

    pub fn display(&self) -> Display {
        self.probe.display
    }

    pub fn graphics(&self) -> Option<Graphics> {
        self.compositor.as_ref().map(Compositor::graphics)
    }

    /// The pixels to a cell of the moving picture that a [`Layer`] should have, or `None` if cells do better.
    pub fn moving_cell(&self) -> Option<UVec2> {
        self.moving_size.cell().filter(|_| self.graphics().is_some_and(|graphics| graphics.protocol.scales()))
    }

    fn known_graphics(&self) -> Option<Graphics> {
        self.probe.graphics(self.connection.window, self.connection.most_pixels)
    }

    /// Sends the next frame whole, for a terminal that something else has written on.
    pub fn repaint(&mut self) {
        self.start_afresh(Input::Redraw);
    }

    pub fn stats(&self) -> Stats {
        self.meter.stats(self.link.delay())
    }

    /// Whether the terminal has been seen to report a key's release.
    pub fn reports_releases(&self) -> bool {
        self.releases
    }

    pub fn waker(&self) -> Waker {
        self.connection.inbox.waker()
    }

    /// Whether a frame drawn now would be sent at once. If not, [`wait`](Self::wait) returns when it would.
    pub fn ready(&self) -> bool {
        self.ready_at().is_some_and(|at| at <= Instant::now())
    }

    /// Whether all of the last frame has been sent, at its best.
    pub fn is_up_to_date(&self) -> bool {
        let has_news = self.compositor.as_ref().is_some_and(Compositor::has_news);
        self.encoder.is_exact() && !has_news && !self.has_tiles()
    }

    fn ready_at(&self) -> Option<Instant> {
        self.link.ready_at().filter(|_| !self.connection.transport.is_blocked())
    }

    /// Replaces the screen to show. Nothing is sent if it is the same as before.
    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) {
        self.draw_with_layers(|frame| {
            render(frame);
            Vec::new()
        });
    }

    /// The same, with the layers that `render` returns over its cells, the lowest first.
    pub fn draw_with_layers(&mut self, render: impl FnOnce(&mut Frame) -> Vec<Layer>) {
        let (started, mut layers) = (Instant::now(), Vec::new());
        let Ok(frame) = self.terminal.draw(|frame| {
            layers = render(frame);
            if self.probe.display.glyphs == Glyphs::Ascii {
                ascii::simplify(frame.buffer_mut());
            }
        });
        if let Some(compositor) = &mut self.compositor {
            compositor.want(&layers, frame.buffer);
        }
        self.encoder.want_except(frame.buffer, self.compositor.as_ref().map_or(&[], Compositor::covered));
        self.drawing_time = started.elapsed();
        if self.encoder.has_news() {
            self.last_change = Instant::now();
        }
        if self.ready() {
            self.send_frame();
        }
    }

    /// Returns all pending input, as soon as there is some, a [`Waker`] calls, the screen becomes
    /// [`ready`](Self::ready) or the time is up. Meanwhile it refines the picture.
    pub fn wait(&mut self, timeout: Duration) -> Vec<Input> {
        let deadline = Instant::now().checked_add(timeout);
        // Nothing can be shown before the next slot, and waking for each key, answer and tick costs a tenth of a frame.
        std::thread::sleep(self.link.pause(Instant::now()).min(timeout));
        loop {
            for _ in 0..self.connection.inbox.signals.len() {
                self.receive(Some(Instant::now()));
            }
            let now = Instant::now();
            self.keep_time(now);
            if self.connection.inbox.is_closed() {
                self.inputs.push(Input::Closed);
            }
            let became_ready = !self.announced && self.ready();
            self.announced |= became_ready;
            let woken = self.connection.inbox.take_wake();
            let send_due = self.send_at().is_some_and(|at| at <= now);
            // A caller with input to act on is about to draw something newer.
            if send_due && self.inputs.is_empty() && !became_ready {
                self.send_frame();
            }
            if woken || became_ready || !self.inputs.is_empty() || deadline.is_some_and(|at| at <= now) {
                return std::mem::take(&mut self.inputs);
            }
            let ready = self.ready_at().filter(|_| !self.announced);
            let alarms = [deadline, ready, self.send_at(), self.decoder.expires_at(), self.link.stalls_at()];
            self.receive(alarms.into_iter().flatten().min());
        }
    }

    /// Returns to the shell, if there is one, until the program is continued.
    pub fn suspend(&mut self) {
        if self.connection.transport.can_suspend() {
            self.leave();
            self.connection.transport.suspend();
            self.resume();
        }
    }

    fn resume(&mut self) {
        self.write(escapes::ENTER);
        self.shown_cursor = None;
        self.inputs.push(Input::FocusLost);
        self.start_afresh(Input::Redraw);
    }

    /// When to send a frame that nobody has just drawn.
    fn send_at(&self) -> Option<Instant> {
        let ready = self.ready_at()?;
        let has_news = self.encoder.has_news() || self.compositor.as_ref().is_some_and(Compositor::has_news);
        if has_news || self.shown_cursor != self.terminal.backend().cursor {
            Some(ready)
        } else if self.has_tiles() {
            Some(ready.max(self.sharpen_at))
        } else {
            (!self.encoder.is_exact()).then(|| ready.max(self.last_change + REST))
        }
    }

    fn has_tiles(&self) -> bool {
        self.compositor.as_ref().is_some_and(|compositor| compositor.has_tiles(self.link.rate()))
    }

    /// The cells and images of the next frame.
    fn encode(&mut self) -> Vec<u8> {
        let (cells, has_tiles) = (self.size().area() as usize, self.has_tiles());
        let budget = self.link.budget(cells);
        // Cells are not worth refining where tiles are about to cover them.
        let mut bytes = match (self.encoder.is_exact(), has_tiles, self.encoder.has_news()) {
            (true, ..) | (_, true, false) => Vec::new(),
            (_, true, true) => self.encoder.encode(budget.min(cells * MOST_BYTES_PER_CELL) / 4),
            (_, false, _) => self.encoder.encode(budget.min(cells * MOST_BYTES_PER_CELL)),
        };
        let started = Instant::now();
        let has_moved = self.compositor.as_mut().is_some_and(|compositor| compositor.update(budget, &mut bytes));
        let gap = if has_tiles && !has_moved { Duration::ZERO } else { self.connection.transport.schedule_frame() };
        self.link.slow_to(gap);
        let Some(compositor) = &mut self.compositor else { return bytes };
        self.moving_size.note_budget(budget as f64 / cells as f64);
        if has_moved {
            let time = if gap > FRAME_GAP / 2 { SHARED_MOVING_TIME } else { MOVING_TIME };
            let (took, finest) = (self.drawing_time + started.elapsed(), compositor.graphics().cell);
            self.moving_size.note_frame(took, time, budget as f64 / cells as f64, finest);
        }
        if has_tiles && self.sharpen_at <= started {
            compositor.sharpen(self.link.rate(), self.link.shortest_frame().saturating_sub(bytes.len()), &mut bytes);
            self.encoder.cover(compositor.covered());
            self.sharpen_at = Instant::now() + self.connection.transport.sharpening_pause();
        }
        bytes
    }

    /// Clearing the screen does this too, but not in every terminal.
    fn delete_images(&self) -> &'static str {
        let is_kitty = self.graphics().is_some_and(|graphics| graphics.protocol == Protocol::Kitty);
        if is_kitty { graphics::KITTY_DELETE_ALL } else { "" }
    }

    fn send_frame(&mut self) {
        let (cells, cursor) = (self.encode(), self.terminal.backend().cursor);
        self.announced = false;
        if cells.is_empty() && cursor == self.shown_cursor && !self.must_clear {
            return self.link.sent(0, Instant::now());
        }
        let only_if = |condition: bool, sequence: &'static str| if condition { sequence.as_bytes() } else { &[] };
        let place = cursor.map(|at| format!("\x1b[{};{}H{}", at.y + 1, at.x + 1, escapes::SHOW_CURSOR));
        let frame = [
            escapes::BEGIN_FRAME.as_bytes(),
            only_if(self.shown_cursor.is_some(), escapes::HIDE_CURSOR),
            only_if(self.must_clear, self.delete_images()),
            only_if(self.must_clear, escapes::CLEAR),
            &cells,
            place.unwrap_or_default().as_bytes(),
            escapes::END_FRAME.as_bytes(),
            only_if(self.link.is_answering(), escapes::QUERY),
        ]
        .concat();
        (self.shown_cursor, self.must_clear) = (cursor, false);
        let now = Instant::now();
        self.link.sent(frame.len(), now);
        self.meter.count(frame.len(), now);
        self.write(frame);
    }

    fn write(&mut self, bytes: impl Into<Vec<u8>>) {
        if self.connection.transport.write(bytes.into()).is_err() {
            self.connection.inbox.waker.close();
        }
    }

    /// Forgets what the terminal shows, and asks the caller for a frame.
    fn start_afresh(&mut self, reason: Input) {
        self.encoder = Encoder::new(self.size(), self.display().color, self.edit_support);
        self.compositor = self.known_graphics().map(|graphics| Compositor::new(graphics, self.size()));
        self.must_clear = true;
        if !self.inputs.contains(&reason) {
            self.inputs.push(reason);
        }
    }

    fn keep_time(&mut self, now: Instant) {
        if let Some(token) = self.decoder.expire(now) {
            self.accept(token, now);
        }
        if self.link.pings(now) {
            self.write(escapes::QUERY);
        }
        if self.link.stalls_at().is_some_and(|at| at <= now) {
            self.link.fence_sent(now);
            self.write(escapes::FENCE);
        }
    }

    /// Handles the next signal, if it comes by the deadline.
    fn receive(&mut self, deadline: Option<Instant>) {
        let signals = &self.connection.inbox.signals;
        match deadline.map_or_else(|| signals.recv().ok(), |deadline| signals.recv_deadline(deadline).ok()) {
            Some(Signal::Bytes(bytes, at)) => {
                for token in self.decoder.feed(&bytes, at) {
                    self.accept(token, at);
                }
            }
            Some(Signal::Resize(window)) => {
                (self.terminal.backend_mut().size, self.connection.window) = (usable(window.cells), window);
                if let Some(question) = self.probe.question_after_resize() {
                    self.write(question);
                }
                self.start_afresh(Input::Resize);
            }
            Some(Signal::Suspend) => self.suspend(),
            Some(Signal::Resumed) => {
                self.write([self.delete_images(), escapes::LEAVE].concat());
                self.resume();
            }
            Some(Signal::Wake) | None => {}
        }
    }

    fn accept(&mut self, token: Token, at: Instant) {
        match token {
            Token::Reply(reply) => self.hear(&reply, at),
            Token::Input(input) => {
                if let Input::Key(key) = &input {
                    self.releases |= key.kind == KeyEventKind::Release;
                    self.link.key_arrived(at);
                }
                self.connection.inbox.note_activity();
                self.inputs.push(input);
            }
        }
    }

    fn hear(&mut self, reply: &Reply, at: Instant) {
        let before = (self.display(), self.graphics());
        match reply {
            _ if self.probe.hear(reply) => {}
            Reply::Position(_) => self.link.answered(at),
            _ => self.link.fence_answered(),
        }
        if (self.display(), self.known_graphics()) != before {
            self.start_afresh(Input::Redraw);
        }
    }

    /// Restores the terminal, and reads the answers and key releases that are still on their way.
    fn leave(&mut self) {
        let answering = self.link.is_answering();
        let query = if answering { escapes::QUERY } else { "" };
        if self.connection.transport.write([self.delete_images(), escapes::LEAVE, query].concat().into()).is_err() {
            return;
        }
        self.link.sent(query.len(), Instant::now());
        let deadline = Instant::now() + if answering { DRAIN } else { REST };
        while self.link.unanswered() > 0
            && let Ok(signal) = self.connection.inbox.signals.recv_deadline(deadline)
            && Instant::now() < deadline
        {
            if let Signal::Bytes(bytes, at) = signal {
                for token in self.decoder.feed(&bytes, at) {
                    if let Token::Reply(reply) = token {
                        self.hear(&reply, at);
                    }
                }
            }
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.leave();
    }
}

fn usable(size: Size) -> Size {
    if size.area() == 0 { USUAL } else { Size::new(size.width.min(LARGEST.width), size.height.min(LARGEST.height)) }
}

#[cfg(test)]
mod tests;
