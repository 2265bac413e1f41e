//! MAVLink messages over a serial port, UDP, TCP or memory.

mod decoder;
mod endpoint;
mod stream;
mod udp;

use std::io;

use mavlink::dialects::common::MavMessage;
use mavlink::{MAVLinkV2MessageRaw, MavHeader};
use tokio::sync::mpsc;

use self::decoder::Decoder;
pub use self::endpoint::{Endpoint, EndpointError};
use crate::wire::Address;

/// Chunks of bytes that may wait in each direction. More are dropped, as a radio would drop them.
const QUEUE_CHUNKS: usize = 1024;
/// Keeps a chunk within one unfragmented datagram.
const CHUNK_BYTES: usize = 1200;

/// One end of two bounded queues of bytes.
#[derive(Debug)]
struct Pipe {
    sender: mpsc::Sender<Vec<u8>>,
    receiver: mpsc::Receiver<Vec<u8>>,
}

impl Pipe {
    fn pair() -> (Self, Self) {
        let (to_far, from_near) = mpsc::channel(QUEUE_CHUNKS);
        let (to_near, from_far) = mpsc::channel(QUEUE_CHUNKS);
        (Self { sender: to_far, receiver: from_far }, Self { sender: to_near, receiver: from_near })
    }

    fn send(&self, chunk: Vec<u8>) {
        if let Err(mpsc::error::TrySendError::Full(_)) = self.sender.try_send(chunk) {
            tracing::debug!("dropped bytes that the link had no room for");
        }
    }
}

/// A two-way path for messages, which may lose some. Dropping it closes its port.
#[derive(Debug)]
pub struct Link {
    pipe: Pipe,
    decoder: Decoder,
    sequence: u8,
}

impl Link {
    /// Opens the port or makes the connection. If that works once, later breaks mend themselves.
    pub async fn open(endpoint: &Endpoint) -> io::Result<Self> {
        let (near, far) = Pipe::pair();
        match endpoint.clone() {
            Endpoint::Serial(port, baud) => stream::serial(port, baud, far).await,
            Endpoint::TcpOut(host, port) => stream::tcp(format!("{host}:{port}"), far).await,
            Endpoint::UdpIn(host, port) => udp::listen(&format!("{host}:{port}"), far).await,
            Endpoint::UdpOut(host, port) => udp::call(&format!("{host}:{port}"), far).await,
        }
        .map_err(|error| io::Error::new(error.kind(), format!("{error} ({endpoint})")))?;
        Ok(Self::over(near))
    }

    /// Two links joined in memory. They carry the same bytes that a cable would.
    pub fn pair() -> (Self, Self) {
        let (near, far) = Pipe::pair();
        (Self::over(near), Self::over(far))
    }

    fn over(pipe: Pipe) -> Self {
        Self { pipe, decoder: Decoder::default(), sequence: 0 }
    }

    /// Queues messages as MAVLink 2, without waiting.
    pub fn send(&mut self, from: Address, messages: impl IntoIterator<Item = MavMessage>) {
        let mut chunk = Vec::new();
        for message in messages {
            let header =
                MavHeader { system_id: from.system.into(), component_id: from.component, sequence: self.sequence };
            self.sequence = self.sequence.wrapping_add(1);
            let mut frame = MAVLinkV2MessageRaw::new();
            frame.serialize_message(header, &message);
            if chunk.len() + frame.raw_bytes().len() > CHUNK_BYTES {
                self.pipe.send(std::mem::take(&mut chunk));
            }
            chunk.extend_from_slice(frame.raw_bytes());
        }
        if !chunk.is_empty() {
            self.pipe.send(chunk);
        }
    }

    /// The next message and its sender, or `None` once an in-memory peer has gone. Safe to cancel.
    pub async fn receive(&mut self) -> Option<(Address, MavMessage)> {
        loop {
            if let Some(heard) = self.decoder.pop() {
                return Some(heard);
            }
            self.decoder.push(&self.pipe.receiver.recv().await?);
        }
    }
}

/// Fails an operation that takes too long.
async fn in_time<T>(operation: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    tokio::time::timeout(std::time::Duration::from_secs(5), operation).await?
}
