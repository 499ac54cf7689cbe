//! Gets compression used by every client that has it.
//!
//! Deflate halves a frame of cells even at the quick level that russh uses. But the client's order of preference decides, and OpenSSH
//! prefers `none` unless it is given `-C`. So the server reads the client's offer before it makes its own, and leaves
//! `none` out if the client can do without it.

use std::io::{self, Cursor};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use russh::keys::ssh_encoding::{Decode, Decoder};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;

/// A few clients make no offer until they have the server's. They are kept waiting this long.
const PATIENCE: Duration = Duration::from_secs(1);
/// More than a line of greeting and a packet can take.
const LONGEST_OFFER: usize = 36_000;
/// The type and the random cookie of a `KEXINIT` message, and the lists before the two of compression (RFC 4253, 7.1).
const HEADER: usize = 17;
const EARLIER_LISTS: usize = 6;

/// Sends `greeting` and reads the client's offer. Gives a stream on which russh can start as if neither had happened, and
/// whether the client can compress.
pub async fn read_offer(
    stream: TcpStream,
    greeting: &str,
) -> io::Result<(impl AsyncRead + AsyncWrite + Unpin + Send + use<>, bool)> {
    let (mut reader, mut writer) = stream.into_split();
    let (line, mut received) = (format!("{greeting}\r\n"), Vec::new());
    writer.write_all(line.as_bytes()).await?;
    let read = async {
        while first_packet(&received).is_none()
            && received.len() < LONGEST_OFFER
            && reader.read_buf(&mut received).await? > 0
        {}
        io::Result::Ok(())
    };
    tokio::time::timeout(PATIENCE, read).await.unwrap_or(Ok(()))?;
    let can_compress = first_packet(&received).and_then(offers_zlib).unwrap_or(false);
    let writer = SkipStart { inner: writer, bytes: line.len() };
    Ok((tokio::io::join(Cursor::new(received).chain(reader), writer), can_compress))
}

/// The payload and the padding of the packet after the client's greeting, once all of it has come.
fn first_packet(received: &[u8]) -> Option<&[u8]> {
    let (length, rest) = received.splitn(2, |byte| *byte == b'\n').nth(1)?.split_first_chunk()?;
    rest.get(1..u32::from_be_bytes(*length) as usize)
}

fn offers_zlib(packet: &[u8]) -> Option<bool> {
    let mut decoder = Decoder::new(packet.get(HEADER..)?).ok()?;
    let lists: Vec<String> =
        (0..EARLIER_LISTS + 2).map(|_| String::decode(&mut decoder).ok()).collect::<Option<_>>()?;
    Some(lists[EARLIER_LISTS..].iter().all(|list| list.split(',').any(|name| name == super::algorithms::ZLIB.as_ref())))
}

/// A writer that drops its first `bytes`.
struct SkipStart<W> {
    inner: W,
    bytes: usize,
}

impl<W: AsyncWrite + Unpin> AsyncWrite for SkipStart<W> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let skipped = self.bytes.min(bytes.len());
        self.bytes -= skipped;
        if skipped > 0 { Poll::Ready(Ok(skipped)) } else { Pin::new(&mut self.inner).poll_write(context, bytes) }
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.inner).poll_shutdown(context)
    }
}
