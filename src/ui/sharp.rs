//! Pictures at the terminal's own resolution, drawn in the background once a view has come to rest.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use glam::UVec2;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::background;
use crate::picture::Picture;
use crate::term::{Graphics, Layer, Waker};

/// A view that has not moved for this long is at rest.
const REST: Duration = Duration::from_millis(40);
/// How soon a picture is drawn again if some of its terrain was still on the way.
const RETRY: Duration = Duration::from_millis(400);

/// Numbers every view that any picture has had.
static VIEWS: AtomicU64 = AtomicU64::new(1);

/// The pictures that can be on a screen, the lowest first.
#[derive(Clone, Copy, Debug)]
pub enum Pane {
    World,
    Map,
    Minimap,
}

/// Gathers the layers of one viewer's frame.
#[derive(Default)]
pub struct Layers {
    pub graphics: Option<Graphics>,
    /// The pixels to a cell of a moving picture, if one should be sent in place of cells.
    pub moving_cell: Option<UVec2>,
    /// Changes whenever the world, or what the viewer has marked in it, may look different.
    pub revision: u64,
    pub waker: Option<Waker>,
    offered: RefCell<Vec<Layer>>,
    /// When a picture of the last frame wants to be drawn again.
    due: Cell<Option<Instant>>,
    /// Whether a picture has been finished since the last frame began.
    has_news: Arc<AtomicBool>,
}

impl Layers {
    pub fn begin_frame(&mut self) {
        self.offered.get_mut().clear();
        self.due.set(None);
        self.has_news.store(false, Ordering::Release);
    }

    pub fn take(&mut self) -> Vec<Layer> {
        self.offered.take()
    }

    /// How long until a frame would start or show a sharp picture.
    pub fn next_frame(&self) -> Option<Duration> {
        let due = self.due.get().map(|due| due.saturating_duration_since(Instant::now()));
        if self.has_news.load(Ordering::Acquire) { Some(Duration::ZERO) } else { due }
    }
}

/// What a view wants shown in this frame.
pub struct Request<V> {
    pub pane: Pane,
    /// Where its cells have just been drawn.
    pub area: Rect,
    /// All that makes the last picture useless when it changes.
    pub view: V,
    /// Changes when parts of the picture may have. The last one is shown until the next is ready.
    pub content: u64,
    /// The least time between two pictures of one view, or `None` if none is to be drawn now.
    pub interval: Option<Duration>,
    pub moving: Option<Arc<Picture>>,
}

/// What came of drawing a sharp picture.
pub struct Outcome {
    /// `None` if it is the same as the last.
    pub picture: Option<Picture>,
    pub is_complete: bool,
}

/// One view's sharp picture. `S` is what its drawing keeps from one picture to the next.
pub struct SharpPicture<V, S = ()> {
    view: Option<(V, Rect, Graphics)>,
    /// The view's number, and when it was taken up.
    number: u64,
    since: Instant,
    picture: Option<Arc<Picture>>,
    /// The content that a picture of this view was last begun for, and when.
    begun: Option<(u64, Instant)>,
    is_complete: bool,
    /// `None` while a job has it.
    state: Option<S>,
    /// With the number of the view that it draws.
    job: Option<(u64, Receiver<(S, Outcome)>)>,
}

impl<V, S: Default> Default for SharpPicture<V, S> {
    fn default() -> Self {
        let (since, state) = (Instant::now(), Some(S::default()));
        Self { view: None, number: 0, since, picture: None, begun: None, is_complete: false, state, job: None }
    }
}

impl<V: PartialEq, S: Send + 'static> SharpPicture<V, S> {
    pub fn picture(&self) -> Option<&Picture> {
        self.picture.as_deref()
    }

    pub fn is_at_rest(&self) -> bool {
        self.since.elapsed() >= REST
    }

    /// Lays the picture over the cells of the request, if the terminal shows images. If it is time for a new one, `prepare`
    /// gives the job that draws it, which is told whether the view is a new one.
    pub fn show<Job>(
        &mut self,
        request: Request<V>,
        layers: &Layers,
        buffer: &Buffer,
        prepare: impl FnOnce(Graphics) -> Job,
    ) where
        Job: FnOnce(&mut S, bool) -> Outcome + Send + 'static,
    {
        let Some(graphics) = layers.graphics.filter(|_| !request.area.is_empty()) else {
            (self.view, self.picture) = (None, None);
            return;
        };
        let (view, now) = (Some((request.view, request.area, graphics)), Instant::now());
        if self.view != view {
            (self.view, self.number, self.since) = (view, VIEWS.fetch_add(1, Ordering::Relaxed), now);
            (self.picture, self.begun) = (None, None);
        }
        self.collect();
        match request.interval.and_then(|interval| self.due(request.content, interval)) {
            Some(due) if due <= now => self.begin(request.content, layers, prepare(graphics)),
            due => layers.due.set(due.into_iter().chain(layers.due.get()).min()),
        }
        let mut layer = Layer::over(request.pane as u8, self.number, request.area, buffer);
        (layer.moving, layer.sharp) = (request.moving, self.picture.clone());
        layers.offered.borrow_mut().push(layer);
    }

    fn collect(&mut self) {
        let Some((number, (state, outcome))) =
            self.job.as_ref().and_then(|(number, job)| Some((*number, job.try_recv().ok()?)))
        else {
            return;
        };
        (self.state, self.job) = (Some(state), None);
        if number == self.number {
            self.picture = outcome.picture.map(Arc::new).or(self.picture.take());
            self.is_complete = outcome.is_complete;
        }
    }

    /// When to begin the next picture.
    fn due(&self, content: u64, interval: Duration) -> Option<Instant> {
        match self.begun {
            _ if self.job.is_some() => None,
            None => Some(self.since + REST),
            Some((drawn, at)) if drawn != content => Some(at + interval),
            Some((_, at)) => (!self.is_complete).then(|| at + RETRY.max(interval)),
        }
    }

    fn begin(&mut self, content: u64, layers: &Layers, job: impl FnOnce(&mut S, bool) -> Outcome + Send + 'static) {
        let Some(mut state) = self.state.take() else { return };
        let (sender, receiver) = crossbeam_channel::bounded(1);
        let (has_news, waker, is_new) = (Arc::clone(&layers.has_news), layers.waker.clone(), self.picture.is_none());
        (self.begun, self.job) = (Some((content, Instant::now())), Some((self.number, receiver)));
        background::spawn_sharpening(move || {
            let outcome = job(&mut state, is_new);
            sender.send((state, outcome)).ok();
            has_news.store(true, Ordering::Release);
            waker.iter().for_each(Waker::wake);
        });
    }
}
