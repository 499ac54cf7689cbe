//! One viewer's terminal, local or remote: frames out at the pace of the link, and input in.

use std::time::{Duration, Instant};

use ratatui::layout::{Position, Size};
use ratatui::{Frame, Terminal};
use termina::event::KeyEventKind;

use super::backend::ViewerBackend;
use super::display::{Display, Glyphs};
use super::encoder::Encoder;
use super::environment::Environment;
use super::input::{Decoder, Input, Token};
use super::link::Link;
use super::options::ScreenOptions;
use super::probe::{Probe, Reply};
use super::stats::{Meter, Stats};
use super::transport::{Inbox, Signal, Transport, Waker};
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
/// Bytes a second for terminals that never answer.
const REMOTE_GUESS: f64 = 125_000.0;
const LOCAL_GUESS: f64 = 4_000_000.0;

/// A terminal at the far end of a transport.
pub struct Connection {
    pub transport: Box<dyn Transport>,
    pub inbox: Inbox,
    pub size: Size,
    pub environment: Environment,
    /// Whether a network is known to lie between.
    pub remote: bool,
}

pub struct Screen {
    connection: Connection,
    terminal: Terminal<ViewerBackend>,
    display: Display,
    encoder: Encoder,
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
        let (now, size) = (Instant::now(), usable(connection.size));
        let display = options.display.display(&connection.environment);
        let Ok(terminal) = Terminal::new(ViewerBackend { size, cursor: None });
        let guess = if connection.remote { REMOTE_GUESS } else { LOCAL_GUESS };
        let mut edit_support = connection.environment.edit_support();
        // A cap means that something like mosh lies between, which would send each row that slid in full.
        edit_support.slide &= options.bandwidth.is_none();
        let mut screen = Self {
            terminal,
            display,
            encoder: Encoder::new(size, display.color, edit_support),
            edit_support,
            decoder: Decoder::default(),
            link: Link::new(now, guess, options.bandwidth.map(|kbit| f64::from(kbit.get()) * 125.0)),
            meter: Meter::default(),
            inputs: Vec::new(),
            shown_cursor: None,
            last_change: now,
            probe: Probe::new(options.display, &connection.environment, size.width),
            must_clear: false,
            releases: false,
            announced: false,
            connection,
        };
        screen.write([escapes::ENTER, &screen.probe.questions(), escapes::CLEAR, escapes::QUERY].concat());
        screen
    }

    pub fn size(&self) -> Size {
        self.terminal.backend().size
    }

    pub fn display(&self) -> Display {
        self.display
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

    fn ready_at(&self) -> Option<Instant> {
        self.link.ready_at().filter(|_| !self.connection.transport.is_blocked())
    }

    /// Replaces the screen to show. Nothing is sent if it is the same as before.
    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) {
        let Ok(frame) = self.terminal.draw(|frame| {
            render(frame);
            if self.display.glyphs == Glyphs::Ascii {
                ascii::simplify(frame.buffer_mut());
            }
        });
        self.encoder.want(frame.buffer);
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
        if self.encoder.has_news() || self.shown_cursor != self.terminal.backend().cursor {
            Some(ready)
        } else {
            (!self.encoder.is_exact()).then(|| ready.max(self.last_change + REST))
        }
    }

    fn send_frame(&mut self) {
        let (size, cursor) = (self.size(), self.terminal.backend().cursor);
        let budget = self.link.budget(size.area() as usize);
        let cells = if self.encoder.is_exact() { Vec::new() } else { self.encoder.encode(budget) };
        self.announced = false;
        self.link.slow_to(self.connection.transport.schedule_frame());
        if cells.is_empty() && cursor == self.shown_cursor && !self.must_clear {
            return self.link.sent(0, Instant::now());
        }
        let only_if = |condition: bool, sequence: &'static str| if condition { sequence.as_bytes() } else { &[] };
        let place = cursor.map(|at| format!("\x1b[{};{}H{}", at.y + 1, at.x + 1, escapes::SHOW_CURSOR));
        let frame = [
            escapes::BEGIN_FRAME.as_bytes(),
            only_if(self.shown_cursor.is_some(), escapes::HIDE_CURSOR),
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
        self.encoder = Encoder::new(self.size(), self.display.color, self.edit_support);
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
            Some(Signal::Resize(size)) => {
                self.terminal.backend_mut().size = usable(size);
                self.start_afresh(Input::Resize);
            }
            Some(Signal::Suspend) => self.suspend(),
            Some(Signal::Resumed) => {
                self.write(escapes::LEAVE);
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
        let before = self.display;
        match reply {
            _ if self.probe.hear(reply, &mut self.display) => {}
            Reply::Position(_) => self.link.answered(at),
            Reply::Attributes => self.link.fence_answered(),
            Reply::Truecolor => {}
        }
        if self.display != before {
            self.start_afresh(Input::Redraw);
        }
    }

    /// Restores the terminal, and reads the answers and key releases that are still on their way.
    fn leave(&mut self) {
        let answering = self.link.is_answering();
        let query = if answering { escapes::QUERY } else { "" };
        if self.connection.transport.write([escapes::LEAVE, query].concat().into()).is_err() {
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
