//! One viewer's thread, and the bytes from it to the client.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{io, thread};

use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep};

use super::access::Login;
use super::handler::Terminal;
use super::limits::{PIXELS, ViewerSlot};
use super::{Shared, log};
use crate::term::{Connection, Screen, Signal, Transport, Waker};

/// How long a viewer that was told to leave may take, before its connection is dropped.
const GRACE: Duration = Duration::from_secs(4);

pub struct Viewer {
    /// The address, name and key, for the log.
    pub who: String,
    pub login: Login,
    pub terminal: Terminal,
    pub slot: ViewerSlot,
}

/// The screen sends no frame while the transport is blocked, so the queue holds at most one and a few short sequences.
struct ChannelTransport {
    queue: mpsc::UnboundedSender<Vec<u8>>,
    queued: Arc<AtomicUsize>,
    shared: Arc<Shared>,
}

impl Transport for ChannelTransport {
    fn write(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        self.queued.fetch_add(1, Ordering::AcqRel);
        self.queue.send(bytes).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn schedule_frame(&mut self) -> Duration {
        self.shared.scheduler.schedule(std::time::Instant::now())
    }

    fn sharpening_pause(&self) -> Duration {
        self.shared.scheduler.sharpening_pause(std::time::Instant::now())
    }

    fn is_blocked(&self) -> bool {
        self.queued.load(Ordering::Acquire) > 0
    }
}

/// Gives the exit status, and a last word for the client.
pub async fn run(
    viewer: Viewer,
    channel: &ChannelWriteHalf<Msg>,
    shared: &Arc<Shared>,
) -> io::Result<(u32, Option<&'static str>)> {
    let waker = viewer.terminal.inbox.waker();
    let (queue, mut outgoing) = mpsc::unbounded_channel();
    let queued = Arc::<AtomicUsize>::default();
    let succeeded = spawn(viewer, ChannelTransport { queue, queued: queued.clone(), shared: shared.clone() })?;
    let send = async {
        while let Some(bytes) = outgoing.recv().await
            && channel.data_bytes(bytes).await.is_ok()
        {
            queued.fetch_sub(1, Ordering::AcqRel);
            waker.try_send(Signal::Wake);
        }
        drop(outgoing);
        succeeded.await.is_ok()
    };
    let mut reason = None;
    let dismiss = async {
        let mut stopping = shared.stopping.subscribe();
        reason = Some(tokio::select! {
            _ = stopping.wait_for(|&stopping| stopping) => "the server has stopped",
            () = idle(&waker, shared.server.limits.idle) => "closed for being idle",
        });
        waker.close();
        sleep(GRACE).await;
    };
    let succeeded = tokio::select! { succeeded = send => succeeded, () = dismiss => true };
    Ok(if succeeded { (0, reason) } else { (1, Some("the explorer failed; the server's log says why")) })
}

/// The receiver fails if the thread panics.
fn spawn(viewer: Viewer, transport: ChannelTransport) -> io::Result<oneshot::Receiver<()>> {
    let shared = transport.shared.clone();
    let (done, succeeded) = oneshot::channel();
    let Viewer { who, login, terminal: Terminal { inbox, window, environment, options }, slot } = viewer;
    thread::Builder::new().name("viewer".into()).spawn(move || {
        let _slot = slot;
        log(format_args!("{who} logged in"));
        let screen = Screen::new(
            Connection {
                transport: Box::new(transport),
                inbox,
                window,
                environment,
                remote: true,
                most_pixels: PIXELS,
            },
            options,
        );
        (shared.server.visit)(screen, &login);
        log(format_args!("{who} left"));
        done.send(()).ok();
    })?;
    Ok(succeeded)
}

/// Returns when the viewer has done nothing for `limit`, give or take a tenth.
async fn idle(waker: &Waker, limit: Option<Duration>) {
    let Some(limit) = limit else { return std::future::pending().await };
    let mut last_active = Instant::now();
    while last_active.elapsed() < limit {
        sleep(limit / 10).await;
        if waker.take_activity() {
            last_active = Instant::now();
        }
    }
}
