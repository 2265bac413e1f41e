//! MAVLink messages over a serial port, UDP, TCP or memory.

mod ardupilot;
mod endpoint;
mod frame;
mod framer;
mod hub;
mod serial;
mod signing;
mod stream;
mod tlog;
mod udp;

use std::collections::VecDeque;
use std::io;

use mavlink::dialects::common::MavMessage;
use tokio::sync::mpsc;

pub use self::endpoint::{Endpoint, EndpointError, Transport};
use self::frame::Frame;
use self::framer::Framer;
pub use self::hub::Hub;
pub use self::serial::{SerialDevice, SerialPort, serial_ports};
pub use self::tlog::{Recorder, read_tlog};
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
        if !chunk.is_empty() && matches!(self.sender.try_send(chunk), Err(mpsc::error::TrySendError::Full(_))) {
            tracing::debug!("dropped bytes that the link had no room for");
        }
    }

    /// Adds a frame to a chunk, first sending the chunk if it would grow too long.
    fn add(&self, chunk: &mut Vec<u8>, frame: &[u8]) {
        if chunk.len() + frame.len() > CHUNK_BYTES {
            self.send(std::mem::take(chunk));
        }
        chunk.extend_from_slice(frame);
    }
}

/// A two-way path for messages, which may lose some. Dropping it closes its port.
#[derive(Debug)]
pub struct Link {
    pipe: Pipe,
    framer: Framer,
    heard: VecDeque<(Address, MavMessage)>,
    recorder: Recorder,
    sequence: u8,
}

impl Link {
    /// Opens a port for one aircraft. A [`Hub`] opens one for several.
    pub async fn open(endpoint: &Endpoint) -> io::Result<Self> {
        Ok(Hub::open(endpoint).await?.link(endpoint.system))
    }

    /// Two links joined in memory. They carry the same bytes that a cable would.
    pub fn pair() -> (Self, Self) {
        let (near, far) = Pipe::pair();
        (Self::over(near), Self::over(far))
    }

    fn over(pipe: Pipe) -> Self {
        Self { pipe, framer: Framer::default(), heard: VecDeque::new(), recorder: Recorder::default(), sequence: 0 }
    }

    /// The handle that records what this link sends and hears.
    pub fn recorder(&self) -> Recorder {
        self.recorder.clone()
    }

    /// Queues messages as MAVLink 2, without waiting.
    pub fn send(&mut self, from: Address, messages: impl IntoIterator<Item = MavMessage>) {
        let mut chunk = Vec::new();
        for message in messages {
            let bytes = frame::encode(from, self.sequence, &message);
            self.sequence = self.sequence.wrapping_add(1);
            Frame::at(&bytes).into_iter().for_each(|frame| self.recorder.record(frame));
            self.pipe.add(&mut chunk, &bytes);
        }
        self.pipe.send(chunk);
    }

    /// The next message and its sender, or `None` once an in-memory peer has gone. Safe to cancel.
    pub async fn receive(&mut self) -> Option<(Address, MavMessage)> {
        while self.heard.is_empty() {
            let chunk = self.pipe.receiver.recv().await?;
            self.framer.push(&chunk, |frame| {
                self.recorder.record(frame);
                self.heard.extend(frame.message().map(|message| (frame.sender(), message)));
            });
        }
        self.heard.pop_front()
    }
}

/// Fails an operation that takes too long.
async fn in_time<T>(operation: impl Future<Output = io::Result<T>>) -> io::Result<T> {
    tokio::time::timeout(std::time::Duration::from_secs(5), operation).await?
}
