//! Paces frames by the terminal's answers, and estimates the link's rate and delay from them.
//!
//! SSH buffers megabytes before a write blocks, so back-pressure comes seconds late. Instead each frame ends with a
//! query, and the answer says when the frame arrived. The next frame goes when the link is about to run dry.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// The shortest time between frames: about 40 a second.
pub const FRAME_GAP: Duration = Duration::from_millis(24);
/// As a link gets slower, frames first get fewer and then smaller, by turns. Each pair is a number of bytes a cell that
/// a frame keeps for as long as it can, and the frames a second at which it no longer can.
const TRADE_OFFS: [(f64, f64); 2] = [(3.0, 33.0), (0.64, LEAST_FRAME_RATE)];
const LEAST_FRAME_RATE: f64 = 10.5;
/// On a long route, more frames than this to a round trip would be smaller than the jitter that they are timed through.
const FRAMES_IN_FLIGHT: f64 = 9.0;
const LEAST_BUDGET: f64 = 400.0;
/// Bytes a second to start from when the terminal answers. Too low costs a coarse frame or two; too high, seconds.
const FIRST_RATE: f64 = 100_000.0;
/// A frame is started this long before the link runs dry, which is about what drawing it takes.
const LEAD: Duration = Duration::from_millis(13);
/// How long the first frame waits for the answers that tell the terminal's colours.
const GREETING_WAIT: Duration = Duration::from_millis(300);
/// An answer this overdue may have been lost.
const STALL: Duration = Duration::from_secs(2);
const MOST_UNANSWERED: usize = 32;
/// Smaller frames say more about the link's delay than about its rate.
const SMALL_FRAME: f64 = 300.0;
/// The least time between pings, each of which idles the link for a round trip.
const PING_GAP: Duration = Duration::from_secs(3);
/// How much of the rate estimate each new frame leaves standing, at least.
const MEMORY: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    /// No answer has come yet, and perhaps none ever will.
    Greeting,
    Answering,
    /// An answer is overdue, and a fence has been sent to learn whether it was lost.
    Fenced(Instant),
    /// The fence went unanswered while keys still came.
    Mute,
}

#[derive(Clone, Copy, Debug)]
struct SentFrame {
    sent: Instant,
    bytes: f64,
}

#[derive(Debug)]
pub struct Link {
    state: State,
    opened: Instant,
    unanswered: VecDeque<SentFrame>,
    last_answer: Instant,
    round_trip: Duration,
    /// Fading sums of the bytes delivered and the seconds that they took.
    delivered: (f64, f64),
    /// From sending a frame to hearing of it, smoothed.
    delay: Option<Duration>,
    /// Bytes a second that are never exceeded.
    cap: Option<f64>,
    /// When the frame rate and any fixed byte rate allow the next frame.
    next_slot: Instant,
    frame_gap: Duration,
    /// A frame came very late, which is either a slower link or a longer route. A bare query will tell.
    must_ping: bool,
    last_ping: Instant,
}

impl Link {
    /// For a terminal that has just been sent a query. `guess` is for one that never answers; both rates are in
    /// bytes a second.
    pub fn new(now: Instant, guess: f64, cap: Option<f64>) -> Self {
        Self {
            state: State::Greeting,
            opened: now,
            unanswered: VecDeque::new(),
            last_answer: now,
            round_trip: Duration::ZERO,
            delivered: (cap.unwrap_or(guess) * 0.01, 0.01),
            delay: None,
            cap,
            next_slot: now + GREETING_WAIT,
            frame_gap: FRAME_GAP,
            must_ping: false,
            last_ping: now,
        }
    }

    /// Bytes a second.
    pub fn rate(&self) -> f64 {
        self.measured_rate().min(self.cap.unwrap_or(f64::INFINITY))
    }

    fn measured_rate(&self) -> f64 {
        self.delivered.0 / self.delivered.1
    }

    pub fn delay(&self) -> Option<Duration> {
        self.delay
    }

    /// Whether frames should end with a query.
    pub fn is_answering(&self) -> bool {
        matches!(self.state, State::Answering | State::Fenced(_))
    }

    /// The bytes for the next frame of a screen with this many cells.
    pub fn budget(&self, cells: usize) -> usize {
        let (rate, cells) = (self.rate(), cells as f64);
        let kept = TRADE_OFFS.map(|(bytes, frames)| (cells * bytes).min(rate / frames));
        let route_gap = (self.round_trip.as_secs_f64() / FRAMES_IN_FLIGHT).min(1.0 / LEAST_FRAME_RATE);
        let whole_gap = rate * self.frame_gap.as_secs_f64().max(route_gap);
        kept.into_iter().fold(whole_gap.max(LEAST_BUDGET), f64::max) as usize
    }

    /// What the link carries between two frames that follow each other as closely as they may.
    pub fn shortest_frame(&self) -> usize {
        (self.rate() * FRAME_GAP.as_secs_f64()) as usize
    }

    /// When the next frame may go, or `None` if that must wait for an answer.
    pub fn ready_at(&self) -> Option<Instant> {
        if matches!(self.state, State::Fenced(_)) || self.must_ping || self.unanswered.len() >= MOST_UNANSWERED {
            return None;
        }
        // While the oldest frame is unanswered, nothing behind it can be assumed to have moved.
        let queued: Duration = self.unanswered.iter().skip(1).map(|frame| self.time_for(frame.bytes)).sum();
        if queued > self.round_trip + LEAD {
            return None;
        }
        let dry = self.unanswered.iter().fold(self.last_answer, |answered, frame| {
            answered.max(frame.sent + self.round_trip) + self.time_for(frame.bytes)
        });
        // An answer that jitter held up makes the link seem busy for longer than it is.
        let ahead = self.round_trip + LEAD + self.jitter() / 3;
        Some(dry.checked_sub(ahead).map_or(self.next_slot, |dry| dry.max(self.next_slot)))
    }

    /// A short time for which no frame may go, whatever is heard meanwhile.
    pub fn pause(&self, now: Instant) -> Duration {
        if self.state == State::Greeting {
            Duration::ZERO
        } else {
            self.next_slot.saturating_duration_since(now).min(FRAME_GAP)
        }
    }

    /// How much the round trip is taken to vary by itself.
    fn jitter(&self) -> Duration {
        self.round_trip / 8
    }

    fn time_for(&self, bytes: f64) -> Duration {
        Duration::from_secs_f64(bytes / self.measured_rate())
    }

    /// Keeps frames at least this far apart, where that is more than usual.
    pub fn slow_to(&mut self, gap: Duration) {
        self.frame_gap = gap.max(FRAME_GAP);
    }

    /// Counts a frame, which ended with a query if the terminal is answering and it has any bytes.
    pub fn sent(&mut self, bytes: usize, now: Instant) {
        let fixed_rate = if self.is_answering() { self.cap } else { Some(self.rate()) };
        let gap = self.frame_gap.max(Duration::from_secs_f64(fixed_rate.map_or(0.0, |rate| bytes as f64 / rate)));
        // Counting from the slot rather than from now keeps the time spent drawing out of the frame rate.
        self.next_slot = self.next_slot.max(now.checked_sub(FRAME_GAP).unwrap_or(now)) + gap;
        if self.is_answering() && bytes > 0 {
            self.unanswered.push_back(SentFrame { sent: now, bytes: bytes as f64 });
        }
    }

    pub fn answered(&mut self, now: Instant) {
        if self.state == State::Greeting {
            self.state = State::Answering;
            self.delivered.0 = self.delivered.0.min(FIRST_RATE * self.delivered.1);
            self.round_trip = now.saturating_duration_since(self.opened);
            self.delay = Some(self.round_trip);
            self.next_slot = self.next_slot.min(now);
        } else if let Some(frame) = self.unanswered.pop_front() {
            self.measure(frame, now);
            if self.unanswered.is_empty() {
                // Nothing was lost, so any fence has nothing to add.
                self.state = State::Answering;
            }
        }
        self.last_answer = now;
    }

    fn measure(&mut self, frame: SentFrame, now: Instant) {
        let delay = now.saturating_duration_since(frame.sent);
        self.delay = Some(self.delay.map_or(delay, |old| (old * 3 + delay) / 4));
        self.round_trip = if frame.bytes == 0.0 { delay } else { self.round_trip.min(delay) };
        let took = now.saturating_duration_since(self.last_answer.max(frame.sent + self.round_trip));
        let expected = self.time_for(frame.bytes);
        if frame.bytes >= SMALL_FRAME && (expected > LEAD / 4 || frame.bytes > 16.0 * SMALL_FRAME) {
            self.must_ping |= took > expected * 3 / 2 + FRAME_GAP + self.jitter() && now > self.last_ping + PING_GAP;
            // Answers that arrive in a bunch must not pass for a boundless link, nor an outage for a dead one.
            let took = took.clamp(expected / 8, expected * 8 + FRAME_GAP).as_secs_f64().max(frame.bytes / 1e9);
            // Jitter evens out over a round trip, so the estimate remembers at least that long.
            let memory = MEMORY.max(1.0 - expected.max(FRAME_GAP).div_duration_f64(self.round_trip));
            self.delivered = (self.delivered.0 * memory + frame.bytes, self.delivered.1 * memory + took);
        }
    }

    /// Whether to send a bare query now, to time the round trip on the empty link. If so, it is counted as sent.
    pub fn pings(&mut self, now: Instant) -> bool {
        let pings = self.must_ping && self.unanswered.is_empty() && self.state == State::Answering;
        if pings {
            (self.must_ping, self.last_ping) = (false, now);
            self.unanswered.push_back(SentFrame { sent: now, bytes: 0.0 });
        }
        pings
    }

    /// When to send a fence, if the oldest frame is still unanswered.
    pub fn stalls_at(&self) -> Option<Instant> {
        let oldest = self.unanswered.front().filter(|_| self.state == State::Answering)?;
        Some(self.last_answer.max(oldest.sent + self.round_trip) + self.time_for(oldest.bytes) + STALL)
    }

    pub fn fence_sent(&mut self, now: Instant) {
        self.state = State::Fenced(now);
    }

    /// Every query before the fence has been answered, or never will be.
    pub fn fence_answered(&mut self) {
        if matches!(self.state, State::Fenced(_) | State::Mute) {
            self.state = State::Answering;
            self.unanswered.clear();
        }
    }

    /// Keys without answers mean that the link is alive, and the terminal has stopped answering.
    pub fn key_arrived(&mut self, now: Instant) {
        if matches!(self.state, State::Fenced(since) if now > since + STALL) {
            (self.state, self.must_ping) = (State::Mute, false);
            self.unanswered.clear();
        }
    }

    /// Answers that may still come.
    pub fn unanswered(&self) -> usize {
        self.unanswered.len() + usize::from(self.state == State::Greeting)
    }
}

#[cfg(test)]
mod tests;
