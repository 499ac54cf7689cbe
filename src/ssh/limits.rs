//! How much of the server a client can take.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use glam::UVec2;
use parking_lot::Mutex;
use ratatui::layout::Size;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::term::Window;

/// Connections at once that are not viewers yet.
const HANDSHAKES: usize = 256;
const HANDSHAKES_PER_ADDRESS: usize = 32;
pub const KEYS_TRIED: usize = 32;
/// A client that misses three of these in a row is dropped.
pub const KEEPALIVE: Duration = Duration::from_secs(30);
/// A larger window is used only up to this size.
const WINDOW: Size = Size::new(500, 150);
/// The most pixels in a viewer's sharp picture, whatever its terminal claims.
pub const PIXELS: u32 = 2560 * 1440;
/// Bytes a second. Dragging the mouse takes about 2,000.
const INPUT_RATE: f64 = 32_768.0;
/// Leaves room for a long paste.
const INPUT_BURST: f64 = 262_144.0;

/// A core's time set aside for one frame.
const FRAME_COST: Duration = Duration::from_millis(10);
/// However many viewers there are, each may draw 13 frames a second.
const LONGEST_GAP: Duration = Duration::from_millis(75);

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub viewers: u16,
    /// From connecting to asking for the explorer. It includes the time to type a passphrase.
    pub handshake: Duration,
    /// Without a key or a mouse event.
    pub idle: Option<Duration>,
}

/// The part of a client's window that is used.
pub fn window(cells: [u32; 2], pixels: [u32; 2]) -> Window {
    let cells = UVec2::from(cells);
    let used = cells.min(UVec2::new(WINDOW.width.into(), WINDOW.height.into()));
    Window {
        cells: Size::new(used.x as u16, used.y as u16),
        pixels: UVec2::from(pixels) / cells.max(UVec2::ONE) * used,
    }
}

/// Counts who is coming in and who is inside.
pub struct Admissions {
    handshakes: Arc<Mutex<HashMap<IpAddr, usize>>>,
    slots: Arc<Semaphore>,
    guest_slots: Arc<Semaphore>,
    viewers: u16,
}

/// A place among the handshakes, given up when dropped.
pub struct Handshake {
    address: IpAddr,
    handshakes: Arc<Mutex<HashMap<IpAddr, usize>>>,
}

/// A place among the viewers, given up when dropped.
pub struct ViewerSlot {
    _permits: (OwnedSemaphorePermit, Option<OwnedSemaphorePermit>),
}

impl Admissions {
    pub fn new(Limits { viewers, .. }: Limits) -> Self {
        let semaphore = |permits: u16| Arc::new(Semaphore::new(permits.into()));
        // A quarter is kept for keys, so that guests cannot lock the owner out.
        Self {
            handshakes: Arc::default(),
            slots: semaphore(viewers),
            guest_slots: semaphore(viewers - viewers / 4),
            viewers,
        }
    }

    pub fn begin_handshake(&self, address: IpAddr) -> Option<Handshake> {
        let mut handshakes = self.handshakes.lock();
        let from_here = handshakes.get(&address).copied().unwrap_or(0);
        (from_here < HANDSHAKES_PER_ADDRESS && handshakes.values().sum::<usize>() < HANDSHAKES).then(|| {
            handshakes.insert(address, from_here + 1);
            Handshake { address, handshakes: self.handshakes.clone() }
        })
    }

    pub fn viewer_slot(&self, is_guest: bool) -> Option<ViewerSlot> {
        let guest = is_guest.then(|| self.guest_slots.clone().try_acquire_owned()).transpose().ok()?;
        Some(ViewerSlot { _permits: (self.slots.clone().try_acquire_owned().ok()?, guest) })
    }

    /// Waits until every viewer has left.
    pub async fn emptied(&self) {
        self.slots.acquire_many(self.viewers.into()).await.ok();
    }
}

impl Drop for Handshake {
    fn drop(&mut self) {
        self.handshakes.lock().retain(|&address, count| {
            *count -= usize::from(address == self.address);
            *count > 0
        });
    }
}

/// Shares the processor among the viewers who are drawing. Left alone they would take all of it, and starve loading.
pub struct FrameScheduler {
    /// When each viewer's thread last drew.
    drawing: Mutex<HashMap<ThreadId, Instant>>,
    cores: u32,
}

impl FrameScheduler {
    pub fn new() -> Self {
        Self { drawing: Mutex::default(), cores: thread::available_parallelism().map_or(1, |cores| cores.get() as u32) }
    }

    /// Counts a frame of this thread's viewer, and gives the least time until its next.
    pub fn schedule(&self, now: Instant) -> Duration {
        let mut drawing = self.drawing.lock();
        drawing.retain(|_, &mut drawn| now < drawn + 2 * LONGEST_GAP);
        drawing.insert(thread::current().id(), now);
        (FRAME_COST * drawing.len() as u32 / self.cores).min(LONGEST_GAP)
    }

    /// How long this thread's viewer leaves between batches of a sharp picture: four frames' time for each other viewer that is
    /// drawing, and no time if none is.
    pub fn sharpening_pause(&self, now: Instant) -> Duration {
        let is_other =
            |(id, drawn): &(&ThreadId, &Instant)| **id != thread::current().id() && now < **drawn + 2 * LONGEST_GAP;
        let others = self.drawing.lock().iter().filter(is_other).count() as u32;
        4 * FRAME_COST * others / self.cores
    }
}

/// A token bucket for one client's input.
pub struct InputRateLimit {
    bytes: f64,
    since: Instant,
}

impl InputRateLimit {
    pub fn new(now: Instant) -> Self {
        Self { bytes: INPUT_BURST, since: now }
    }

    /// Says whether the client is still within its rate.
    pub fn spend(&mut self, bytes: usize, now: Instant) -> bool {
        let earned = now.duration_since(self.since).as_secs_f64() * INPUT_RATE;
        *self = Self { bytes: (self.bytes + earned).min(INPUT_BURST) - bytes as f64, since: now };
        self.bytes >= 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admissions(viewers: u16) -> Admissions {
        Admissions::new(Limits { viewers, handshake: Duration::ZERO, idle: None })
    }

    #[test]
    fn guests_leave_slots_for_keys() {
        let admissions = admissions(8);
        let guests: Vec<_> = std::iter::from_fn(|| admissions.viewer_slot(true)).collect();
        let owners: Vec<_> = std::iter::from_fn(|| admissions.viewer_slot(false)).collect();
        assert_eq!((guests.len(), owners.len()), (6, 2));
        drop(guests);
        assert!(admissions.viewer_slot(true).is_some());
    }

    #[test]
    fn one_address_cannot_take_every_handshake() {
        let (admissions, busy, other) = (admissions(1), IpAddr::from([192, 0, 2, 1]), IpAddr::from([192, 0, 2, 2]));
        let held: Vec<_> = std::iter::from_fn(|| admissions.begin_handshake(busy)).collect();
        assert_eq!(held.len(), HANDSHAKES_PER_ADDRESS);
        assert!(admissions.begin_handshake(other).is_some());
        drop(held);
        assert!(admissions.handshakes.lock().is_empty());
    }

    #[test]
    fn only_viewers_who_are_drawing_slow_the_others() {
        let (scheduler, now) = (FrameScheduler { cores: 2, ..FrameScheduler::new() }, Instant::now());
        let gaps: Vec<_> =
            (0..20).map(|_| thread::scope(|scope| scope.spawn(|| scheduler.schedule(now)).join().unwrap())).collect();
        assert_eq!([gaps[0], gaps[7], gaps[19]], [FRAME_COST / 2, FRAME_COST * 4, LONGEST_GAP]);
        assert_eq!(scheduler.schedule(now + Duration::from_secs(1)), FRAME_COST / 2);
    }

    #[test]
    fn sharpening_yields_only_to_others_who_are_drawing() {
        let (scheduler, now) = (FrameScheduler { cores: 2, ..FrameScheduler::new() }, Instant::now());
        scheduler.schedule(now);
        assert_eq!(scheduler.sharpening_pause(now), Duration::ZERO);
        (0..15).for_each(|_| thread::scope(|scope| _ = scope.spawn(|| scheduler.schedule(now))));
        assert_eq!(scheduler.sharpening_pause(now), 30 * FRAME_COST);
        assert_eq!(scheduler.sharpening_pause(now + Duration::from_secs(1)), Duration::ZERO);
    }

    #[test]
    fn a_paste_is_allowed_and_a_flood_is_not() {
        let start = Instant::now();
        let mut input_limit = InputRateLimit::new(start);
        assert!(input_limit.spend(200_000, start));
        assert!((1..100).all(|second| input_limit.spend(30_000, start + Duration::from_secs(second))));
        assert!(!input_limit.spend(300_000, start + Duration::from_secs(1000)));
    }
}
