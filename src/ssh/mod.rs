//! The built-in SSH server: it admits viewers and gives each a [`Screen`] on a thread of its own.
//!
//! This is the only async code. One thread carries every connection, and does nothing but move bytes.

mod access;
mod algorithms;
mod compression;
mod connection;
mod handler;
pub mod host_key;
mod key_options;
mod limits;
#[cfg(test)]
mod tests;
mod viewer;

use std::fmt::Display;
use std::io::{self, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

pub use access::{Access, Login};
pub use limits::Limits;
use russh::keys::PrivateKey;
use russh::server::Config;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::term::Screen;
use crate::text::printable;

const GREETING: &str = concat!("SSH-2.0-halfblock_", env!("CARGO_PKG_VERSION"));
/// How long viewers get to leave when the server stops.
const FAREWELL: Duration = Duration::from_secs(1);
/// Accepting fails while the process is out of descriptors, and would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// What a viewer does. It runs on the viewer's own thread, and must return after `Input::Closed`.
pub type Visit = dyn Fn(Screen, &Login) + Send + Sync;

pub struct Server {
    pub host_key: PrivateKey,
    pub access: Access,
    pub limits: Limits,
    pub visit: Box<Visit>,
}

/// What the connections have in common.
struct Shared {
    server: Server,
    admissions: limits::Admissions,
    scheduler: limits::FrameScheduler,
    stopping: watch::Sender<bool>,
}

impl Server {
    /// Serves until SIGTERM, SIGINT or SIGHUP, then restores every viewer's terminal. Calls `on_ready` once those
    /// signals are caught, and `on_stop` before it waits for any viewer.
    pub fn run(self, listener: TcpListener, on_ready: impl FnOnce(), on_stop: impl FnOnce()) -> io::Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let stop = stop_signal()?;
            on_ready();
            self.run_until(listener, stop, on_stop).await
        })
    }

    async fn run_until(self, listener: TcpListener, stop: impl Future, on_stop: impl FnOnce()) -> io::Result<()> {
        listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let admissions = limits::Admissions::new(self.limits);
        let shared = Arc::new(Shared {
            server: self,
            admissions,
            scheduler: limits::FrameScheduler::new(),
            stopping: watch::Sender::new(false),
        });
        let mut connections = JoinSet::new();
        tokio::pin!(stop);
        loop {
            tokio::select! {
                _ = &mut stop => break,
                Some(_) = connections.join_next() => {}
                accepted = listener.accept() => match accepted {
                    Ok((stream, address)) => _ = connections.spawn(connection::run(stream, address, shared.clone())),
                    Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
                },
            }
        }
        drop(listener);
        log("stopping");
        shared.stopping.send_replace(true);
        on_stop();
        let gone = async {
            while connections.join_next().await.is_some() {}
            shared.admissions.emptied().await;
        };
        tokio::time::timeout(FAREWELL, gone).await.ok();
        Ok(())
    }

    fn config(&self, must_compress: bool) -> Config {
        let mut config = Config::default();
        config.server_id = russh::SshId::Standard(GREETING.into());
        config.keys = vec![self.host_key.clone()];
        config.preferred = algorithms::preferred(must_compress);
        config.methods = self.access.methods();
        // There are no passwords to guess, and a client with many keys should not wait a second for each.
        config.auth_rejection_time = Duration::ZERO;
        config.max_auth_attempts = limits::KEYS_TRIED;
        config.max_channels = 4;
        config.inactivity_timeout = None;
        config.keepalive_interval = Some(limits::KEEPALIVE);
        config
    }
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {}, _ = hangup.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> io::Result<impl Future> {
    Ok(tokio::signal::ctrl_c())
}

/// One line on standard error. Clients choose parts of it, so it is made printable.
pub fn log(message: impl Display) {
    writeln!(io::stderr(), "{:.0} {}", jiff::Timestamp::now(), printable(&message.to_string())).ok();
}
