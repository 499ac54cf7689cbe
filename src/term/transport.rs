//! The two directions between a [`Screen`](super::Screen) and its terminal, whatever carries them.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use glam::UVec2;
use ratatui::layout::Size;

/// Signals that may wait for a screen. A viewer that falls this far behind is being flooded.
const QUEUE: usize = 1024;

/// The way to the terminal.
pub trait Transport: Send {
    fn write(&mut self, bytes: Vec<u8>) -> io::Result<()>;

    /// Whether earlier writes are still waiting. A transport that says so wakes the screen when they have gone.
    fn is_blocked(&self) -> bool {
        false
    }

    /// Called for each frame, and gives the least time until the next: the transport may share a machine with others.
    fn schedule_frame(&mut self) -> Duration {
        Duration::ZERO
    }

    /// How long others have a better use for the processor than sharpening a still picture.
    fn sharpening_pause(&self) -> Duration {
        Duration::ZERO
    }

    /// Whether there is a shell to return to.
    fn can_suspend(&self) -> bool {
        false
    }

    /// Hands the terminal back and returns when the program is continued.
    fn suspend(&mut self) {}
}

/// The size of a terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub cells: Size,
    /// Zero where it is not known.
    pub pixels: UVec2,
}

impl From<Size> for Window {
    fn from(cells: Size) -> Self {
        Self { cells, pixels: UVec2::ZERO }
    }
}

/// News from the terminal.
#[derive(Debug)]
pub enum Signal {
    /// With the time of their arrival, by which the link is measured.
    Bytes(Vec<u8>, Instant),
    Resize(Window),
    Suspend,
    /// Something else has had the terminal.
    Resumed,
    Wake,
}

/// The way to a screen, from any thread.
#[derive(Clone, Debug)]
pub struct Waker {
    signals: Sender<Signal>,
    flags: Arc<Flags>,
}

/// News that must arrive even when the queue is full.
#[derive(Debug, Default)]
struct Flags {
    woken: AtomicBool,
    closed: AtomicBool,
    active: AtomicBool,
}

/// The screen's end of a [`Waker`].
pub struct Inbox {
    pub(super) signals: Receiver<Signal>,
    pub(super) waker: Waker,
}

impl Default for Inbox {
    fn default() -> Self {
        let (sender, signals) = crossbeam_channel::bounded(QUEUE);
        Self { signals, waker: Waker { signals: sender, flags: Arc::default() } }
    }
}

impl Inbox {
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub(super) fn take_wake(&self) -> bool {
        self.waker.flags.woken.swap(false, Ordering::AcqRel)
    }

    pub(super) fn note_activity(&self) {
        self.waker.flags.active.store(true, Ordering::Release);
    }

    pub(super) fn is_closed(&self) -> bool {
        self.waker.flags.closed.load(Ordering::Acquire)
    }
}

impl Waker {
    /// Ends the screen's current or next wait. Never blocks.
    pub fn wake(&self) {
        if !self.flags.woken.swap(true, Ordering::AcqRel) {
            self.try_send(Signal::Wake);
        }
    }

    /// Tells the screen that its viewer is gone. Never blocks.
    pub fn close(&self) {
        self.flags.closed.store(true, Ordering::Release);
        self.try_send(Signal::Wake);
    }

    /// Whether the user has done anything since the last call. The terminal's answers do not count.
    pub fn take_activity(&self) -> bool {
        self.flags.active.swap(false, Ordering::AcqRel)
    }

    /// Says whether the screen is still there and had room.
    pub fn try_send(&self, signal: Signal) -> bool {
        self.signals.try_send(signal).is_ok()
    }

    /// Waits for room, and says whether the screen is still there.
    pub(super) fn send(&self, signal: Signal) -> bool {
        self.signals.send(signal).is_ok()
    }
}
