//! One connection from its handshake to its end.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use russh::ChannelWriteHalf;
use russh::server::Msg;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::handler::{Handler, Request};
use super::limits::Handshake;
use super::{GREETING, Shared, compression, log, viewer};

/// How long a client gets to take the last bytes, and then to hang up.
const LINGER: Duration = Duration::from_secs(2);
const STANDARD_ERROR: u32 = 1;
const REFUSED: u32 = 2;

pub async fn run(stream: TcpStream, address: SocketAddr, shared: Arc<Shared>) {
    let Some(handshake) = shared.admissions.begin_handshake(address.ip()) else {
        return log(format_args!("{address}: dropped: too many connections are logging in"));
    };
    stream.set_nodelay(true).ok();
    let (start, request) = oneshot::channel();
    let handler = Handler::new(shared.clone(), address, start);
    let session = async {
        let (stream, can_compress) = compression::read_offer(stream, GREETING).await.map_err(russh::Error::IO)?;
        let config = shared.server.config(can_compress);
        russh::server::start_stream(Arc::new(config), stream, handler).await?.1.await
    };
    let result = tokio::select! {
        biased;
        result = session => result,
        result = serve_session(request, handshake, address, &shared) => result,
    };
    // A client that just goes away is no news.
    if let Some(error) = result.err().filter(|error| !is_hang_up(error)) {
        log(format_args!("{address}: dropped: {:.300}", error.to_string()));
    }
}

fn is_hang_up(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(russh::Error::IO(_) | russh::Error::Disconnect | russh::Error::HUP))
}

async fn serve_session(
    request: oneshot::Receiver<Request>,
    handshake: Handshake,
    address: SocketAddr,
    shared: &Arc<Shared>,
) -> anyhow::Result<()> {
    let mut stopping = shared.stopping.subscribe();
    let request = timeout(shared.server.limits.handshake, request);
    let Request { login, channel, terminal } = tokio::select! {
        request = request => request.ok().context("it took too long to log in")??,
        _ = stopping.wait_for(|&stopping| stopping) => return Ok(()),
    };
    let who = match &login.key {
        Some(key) => format!("{address}: {} (key {key})", login.name),
        None => format!("{address}: {}", login.name),
    };
    let slot = terminal.and_then(|terminal| {
        Ok((terminal, shared.admissions.viewer_slot(login.is_guest()).ok_or("the server is full; try again later")?))
    });
    let (status, message) = match slot {
        Ok((terminal, slot)) => {
            drop(handshake);
            viewer::run(viewer::Viewer { who, login, terminal, slot }, &channel, shared).await?
        }
        Err(reason) => {
            log(format_args!("{who} was refused: {reason}"));
            (REFUSED, Some(reason))
        }
    };
    timeout(LINGER, say_goodbye(&channel, status, message)).await.ok();
    sleep(LINGER).await;
    Ok(())
}

async fn say_goodbye(channel: &ChannelWriteHalf<Msg>, status: u32, message: Option<&str>) -> Result<(), russh::Error> {
    if let Some(message) = message {
        channel.extended_data_bytes(STANDARD_ERROR, format!("halfblock: {message}\r\n")).await?;
    }
    channel.exit_status(status).await?;
    channel.eof().await?;
    channel.close().await
}
