//! One open port, shared between aircraft and ground stations.

use std::collections::BTreeSet;
use std::io;
use std::task::Poll;
use std::time::SystemTime;

use mavlink::dialects::common::{MavCmd, MavMessage, MavMissionResult};
use tokio::sync::{mpsc, watch};

use super::frame::Frame;
use super::framer::Framer;
use super::signing::Signer;
use super::{CHUNK_BYTES, Endpoint, Link, Pipe, Recorder, Transport, serial, stream, udp};
use crate::firmware::is_autopilot;

/// An open port, from which each aircraft on it can have a [`Link`]. It closes when this and its links are dropped.
#[derive(Clone, Debug)]
pub struct Hub {
    joining: mpsc::UnboundedSender<Member>,
    aircraft: watch::Receiver<BTreeSet<u8>>,
}

impl Hub {
    /// Opens the port or makes the connection. If that works once, later breaks mend themselves.
    pub async fn open(endpoint: &Endpoint) -> io::Result<Self> {
        let (port, far) = Pipe::pair();
        let signer = match &endpoint.key_file {
            Some(file) => Some(Signer::load(file).await?),
            None => None,
        };
        let mut members = Vec::new();
        for (places, role) in [(&endpoint.forward, Role::Watcher), (&endpoint.share, Role::Sharer)] {
            for (host, number) in places {
                let (near, far) = Pipe::pair();
                connect(&Transport::UdpOut(host.clone(), *number), far).await?;
                members.push(Member::new(role, near));
            }
        }
        connect(&endpoint.transport, far).await?;
        let recorder = Recorder::default();
        if let Some(path) = &endpoint.tlog {
            recorder.start(path).map_err(|error| about(error, path.display()))?;
        }
        let ((joining, joined), (heard, aircraft)) = (mpsc::unbounded_channel(), watch::channel(BTreeSet::new()));
        let switch = Switch { port, framer: Framer::default(), members, signer, recorder, heard, sequence: 0 };
        tokio::spawn(switch.run(joined));
        Ok(Self { joining, aircraft })
    }

    /// A link that hears one system, or else all of them.
    pub fn link(&self, system: Option<u8>) -> Link {
        let (near, far) = Pipe::pair();
        // The switch outlives every handle.
        let _ = self.joining.send(Member::new(Role::Own(system), far));
        Link::over(near)
    }

    /// The system ids of the autopilots heard so far.
    pub fn aircraft(&self) -> watch::Receiver<BTreeSet<u8>> {
        self.aircraft.clone()
    }
}

async fn connect(transport: &Transport, pipe: Pipe) -> io::Result<()> {
    match transport.clone() {
        Transport::Serial(port, baud) => serial::open(port, baud, pipe).await,
        Transport::TcpOut(host, port) => stream::tcp(format!("{host}:{port}"), pipe).await,
        Transport::UdpIn(host, port) => udp::listen(&format!("{host}:{port}"), pipe).await,
        Transport::UdpOut(host, port) => udp::call(&format!("{host}:{port}"), pipe).await,
    }
    .map_err(|error| about(error, transport))
}

fn about(error: io::Error, subject: impl std::fmt::Display) -> io::Error {
    io::Error::new(error.kind(), format!("{error} ({subject})"))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Own(Option<u8>),
    Watcher,
    Sharer,
}

#[derive(Debug)]
struct Member {
    role: Role,
    pipe: Pipe,
    framer: Framer,
}

impl Member {
    fn new(role: Role, pipe: Pipe) -> Self {
        Self { role, pipe, framer: Framer::default() }
    }
}

struct Switch {
    port: Pipe,
    framer: Framer,
    members: Vec<Member>,
    signer: Option<Signer>,
    recorder: Recorder,
    heard: watch::Sender<BTreeSet<u8>>,
    sequence: u8,
}

impl Switch {
    async fn run(mut self, mut joined: mpsc::UnboundedReceiver<Member>) {
        let mut has_handle = true;
        while has_handle || self.members.iter().any(|member| matches!(member.role, Role::Own(_))) {
            let spoken = std::future::poll_fn(|context| {
                let mut polls =
                    self.members.iter_mut().map(|member| member.pipe.receiver.poll_recv(context)).enumerate();
                polls
                    .find(|(_, poll)| poll.is_ready())
                    .map_or(Poll::Pending, |(at, poll)| poll.map(|chunk| (at, chunk)))
            });
            tokio::select! {
                biased;
                member = joined.recv(), if has_handle => match member {
                    // Our own links go first, so that a chatty guest cannot hold up an order.
                    Some(member) => self.members.insert(0, member),
                    None => has_handle = false,
                },
                (at, chunk) = spoken => match chunk {
                    Some(chunk) => self.pass_up(at, &chunk),
                    None => drop(self.members.remove(at)),
                },
                chunk = self.port.receiver.recv() => match chunk {
                    Some(chunk) => self.pass_down(&chunk),
                    None => return,
                },
            }
        }
    }

    fn pass_down(&mut self, chunk: &[u8]) {
        let mut batches = vec![Vec::new(); self.members.len()];
        self.framer.push(chunk, |frame| {
            if self.signer.as_mut().is_some_and(|signer| !signer.accepts(SystemTime::now(), frame)) {
                return;
            }
            self.recorder.record(frame);
            let system = frame.sender().system;
            if frame.id() == 0 && matches!(frame.message(), Some(MavMessage::HEARTBEAT(beat)) if is_autopilot(&beat)) {
                self.heard.send_if_modified(|heard| heard.insert(system));
            }
            for (member, batch) in self.members.iter().zip(&mut batches) {
                if !matches!(member.role, Role::Own(Some(wanted)) if wanted != system) {
                    member.pipe.add(batch, frame.bytes());
                }
            }
        });
        self.members.iter().zip(batches).for_each(|(member, batch)| member.pipe.send(batch));
    }

    fn pass_up(&mut self, at: usize, chunk: &[u8]) {
        let Member { role, framer, .. } = &mut self.members[at];
        let mut batch = Vec::with_capacity(CHUNK_BYTES);
        framer.push(chunk, |frame| {
            let bytes = match role {
                Role::Own(_) => {
                    self.sequence = self.sequence.wrapping_add(1);
                    let mut bytes = frame.renumbered(self.sequence, self.signer.is_some());
                    self.signer.iter_mut().for_each(|signer| signer.sign(SystemTime::now(), &mut bytes));
                    bytes
                }
                Role::Watcher if !frame.message().is_some_and(|message| only_reads(&message)) => return,
                // Guests sign for themselves: our key vouches for nobody else.
                Role::Watcher | Role::Sharer => frame.bytes().to_vec(),
            };
            Frame::at(&bytes).into_iter().for_each(|frame| self.recorder.record(frame));
            self.port.add(&mut batch, &bytes);
        });
        self.port.send(batch);
    }
}

#[expect(deprecated, reason = "other ground stations still send MISSION_REQUEST")]
fn only_reads(message: &MavMessage) -> bool {
    match message {
        MavMessage::COMMAND_LONG(sent) => sent.command == MavCmd::MAV_CMD_REQUEST_MESSAGE,
        MavMessage::MISSION_ACK(ack) => ack.mavtype == MavMissionResult::MAV_MISSION_ACCEPTED,
        MavMessage::PARAM_REQUEST_LIST(_)
        | MavMessage::PARAM_REQUEST_READ(_)
        | MavMessage::MISSION_REQUEST_LIST(_)
        | MavMessage::MISSION_REQUEST(_)
        | MavMessage::MISSION_REQUEST_INT(_) => true,
        _ => false,
    }
}
