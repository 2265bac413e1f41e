//! Serial and TCP connections that mend themselves.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, sleep_until};

use super::{CHUNK_BYTES, Pipe, in_time};

const RECONNECT_EVERY: Duration = Duration::from_millis(500);
/// A peer that lost power never closes its connection, so one that falls silent is given up.
const SILENCE: Duration = Duration::from_secs(10);

pub(super) async fn tcp(address: String, pipe: Pipe) -> io::Result<()> {
    let connect = move || {
        let address = address.clone();
        async move {
            let stream = in_time(TcpStream::connect(address)).await?;
            stream.set_nodelay(true)?;
            Ok(stream)
        }
    };
    keep_connected(connect, pipe).await
}

/// Connects once, then carries bytes and reconnects in the background until the link is dropped.
pub(super) async fn keep_connected<S, F>(connect: impl Fn() -> F + Send + 'static, mut pipe: Pipe) -> io::Result<()>
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
    F: Future<Output = io::Result<S>> + Send,
{
    let mut stream = connect().await?;
    tokio::spawn(async move {
        while let Err(error) = carry(stream, &mut pipe).await {
            tracing::warn!(%error, "the link broke; reconnecting");
            stream = loop {
                sleep(RECONNECT_EVERY).await;
                if pipe.sender.is_closed() {
                    return;
                }
                if let Ok(stream) = connect().await {
                    break stream;
                }
            };
            // A command that waited out the break must not reach the aircraft late.
            while pipe.receiver.try_recv().is_ok() {}
            tracing::info!("the link is back");
        }
    });
    Ok(())
}

/// Returns `Ok` when the link is dropped, and an error when the connection breaks.
async fn carry(mut stream: impl AsyncRead + AsyncWrite + Unpin, pipe: &mut Pipe) -> io::Result<()> {
    let mut buffer = [0; CHUNK_BYTES];
    let mut give_up_at = None;
    loop {
        tokio::select! {
            biased;
            chunk = pipe.receiver.recv() => match chunk {
                Some(chunk) => in_time(stream.write_all(&chunk)).await?,
                None => return Ok(()),
            },
            length = stream.read(&mut buffer) => match length? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                length => {
                    pipe.send(buffer[..length].to_vec());
                    give_up_at = Some(Instant::now() + SILENCE);
                }
            },
            () = sleep_until(give_up_at.unwrap_or_else(Instant::now)), if give_up_at.is_some() => {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
    }
}
