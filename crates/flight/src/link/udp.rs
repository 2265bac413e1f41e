//! UDP, to one peer or from several.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use mavlink::Message;
use tokio::net::{UdpSocket, lookup_host};

use super::framer::Framer;
use super::{Pipe, in_time};

/// How long a caller must be silent before another may take its system id.
const CALLER_KEPT: Duration = Duration::from_secs(3);
/// Bounds the memory that strangers can take up.
const MOST_CALLERS: usize = 512;

enum Peers {
    Fixed(SocketAddr),
    Callers(Callers),
}

/// Aircraft leave the factory with the same system id, so each id belongs to one caller at a time:
/// two must never be mixed, nor both obey one command.
#[derive(Default)]
struct Callers {
    owners: HashMap<u8, (SocketAddr, Instant)>,
    framers: HashMap<SocketAddr, Framer>,
}

impl Callers {
    /// The frames of a datagram that its sender may speak for.
    fn admit(&mut self, from: SocketAddr, datagram: &[u8], now: Instant) -> Vec<u8> {
        if self.framers.len() >= MOST_CALLERS {
            self.framers.retain(|address, _| self.owners.values().any(|(owner, _)| owner == address));
        }
        let mut admitted = Vec::new();
        self.framers.entry(from).or_default().push(datagram, |frame| {
            let (owner, heard_at) = self.owners.entry(frame.sender().system).or_insert((from, now));
            if *owner == from || now - *heard_at > CALLER_KEPT {
                (*owner, *heard_at) = (from, now);
                admitted.extend_from_slice(frame.bytes());
            }
        });
        admitted
    }

    /// Each caller's share of a chunk of whole frames.
    fn route(&self, chunk: &[u8]) -> HashMap<SocketAddr, Vec<u8>> {
        let mut shares: HashMap<_, _> = self.owners.values().map(|&(owner, _)| (owner, Vec::new())).collect();
        Framer::default().push(chunk, |frame| {
            let target = frame.message().and_then(|message| message.target_system_id()).filter(|&system| system != 0);
            for (address, share) in &mut shares {
                if target.is_none_or(|system| self.owners.get(&system).is_some_and(|(owner, _)| owner == address)) {
                    share.extend_from_slice(frame.bytes());
                }
            }
        });
        shares.retain(|_, share| !share.is_empty());
        shares
    }
}

pub(super) async fn listen(address: &str, pipe: Pipe) -> io::Result<()> {
    let socket = UdpSocket::bind(resolve(address).await?).await?;
    tokio::spawn(carry(socket, Peers::Callers(Callers::default()), pipe));
    Ok(())
}

pub(super) async fn call(address: &str, pipe: Pipe) -> io::Result<()> {
    let peer = resolve(address).await?;
    let own: IpAddr = match peer.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => ip.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((own, 0)).await?;
    tokio::spawn(carry(socket, Peers::Fixed(peer), pipe));
    Ok(())
}

/// Prefers IPv4, the only kind on which most autopilots listen.
async fn resolve(address: &str) -> io::Result<SocketAddr> {
    let found = in_time(lookup_host(address)).await?.min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "the host has no address"))
}

/// No error ends this: Windows reports an absent peer as a failure of the next receive.
async fn carry(socket: UdpSocket, mut peers: Peers, mut pipe: Pipe) {
    let mut buffer = vec![0; usize::from(u16::MAX)];
    loop {
        tokio::select! {
            chunk = pipe.receiver.recv() => {
                let shares = match (chunk, &peers) {
                    (None, _) => return,
                    (Some(chunk), Peers::Fixed(address)) => [(*address, chunk)].into(),
                    (Some(chunk), Peers::Callers(callers)) => callers.route(&chunk),
                };
                for (address, share) in shares {
                    if let Err(error) = socket.send_to(&share, address).await {
                        tracing::trace!(%error, "a datagram was lost");
                    }
                }
            }
            received = socket.recv_from(&mut buffer) => match (received, &mut peers) {
                (Ok((length, from)), Peers::Fixed(address)) if from.ip() == address.ip() => {
                    pipe.send(buffer[..length].to_vec());
                }
                (Ok((length, from)), Peers::Callers(callers)) => {
                    pipe.send(callers.admit(from, &buffer[..length], Instant::now()));
                }
                _ => {}
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use mavlink::dialects::common::MavMessage;

    use super::*;
    use crate::link::frame::encode;
    use crate::wire::Address;

    #[test]
    fn a_system_id_passes_to_a_second_caller_only_after_the_first_falls_silent() {
        let [first, second] = [1, 2].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let [one, radio] = [1, 51].map(|system| Address { system, component: 1 });
        let beat = |from| encode(from, 0, &MavMessage::HEARTBEAT(Default::default()));
        let command = encode(Address::GROUND_STATION, 0, &one.direct(MavMessage::COMMAND_LONG(Default::default())));
        let (mut callers, now) = (Callers::default(), Instant::now());
        assert!(callers.admit(second, b"noise", now).is_empty());
        assert_eq!(callers.admit(first, &beat(one), now), beat(one));
        assert_eq!(callers.admit(second, &[beat(radio), beat(one)].concat(), now + CALLER_KEPT), beat(radio));
        assert_eq!(callers.route(&command), [(first, command.clone())].into());
        assert_eq!(callers.route(&beat(Address::GROUND_STATION)).len(), 2);
        assert_eq!(callers.admit(second, &beat(one), now + CALLER_KEPT * 2), beat(one));
        assert_eq!(callers.route(&command), [(second, command.clone())].into());
    }
}
