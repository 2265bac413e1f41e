//! UDP, with one peer at a time.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

use mavlink::{MAV_STX, MAV_STX_V2};
use tokio::net::{UdpSocket, lookup_host};

use super::{Pipe, in_time};

/// How long a caller must be silent before another may take its place.
const CALLER_KEPT: Duration = Duration::from_secs(3);

enum Peer {
    Fixed(SocketAddr),
    /// Aircraft leave the factory with the same system id, so two callers must never be mixed.
    Caller(Option<(SocketAddr, Instant)>),
}

impl Peer {
    fn address(&self) -> Option<SocketAddr> {
        match self {
            Self::Fixed(address) => Some(*address),
            Self::Caller(caller) => caller.map(|(address, _)| address),
        }
    }

    fn admits(&mut self, from: SocketAddr, datagram: &[u8], now: Instant) -> bool {
        match self {
            Self::Fixed(address) => from.ip() == address.ip(),
            Self::Caller(caller) => {
                let known = caller.is_some_and(|(address, _)| address == from);
                let vacant = caller.is_none_or(|(_, heard_at)| now - heard_at > CALLER_KEPT);
                let admitted = known || (vacant && matches!(datagram, [MAV_STX | MAV_STX_V2, ..]));
                if admitted {
                    *caller = Some((from, now));
                }
                admitted
            }
        }
    }
}

pub(super) async fn listen(address: &str, pipe: Pipe) -> io::Result<()> {
    let socket = UdpSocket::bind(resolve(address).await?).await?;
    tokio::spawn(carry(socket, Peer::Caller(None), pipe));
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
    tokio::spawn(carry(socket, Peer::Fixed(peer), pipe));
    Ok(())
}

/// Prefers IPv4, the only kind on which most autopilots listen.
async fn resolve(address: &str) -> io::Result<SocketAddr> {
    let found = in_time(lookup_host(address)).await?.min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "the host has no address"))
}

/// No error ends this: Windows reports an absent peer as a failure of the next receive.
async fn carry(socket: UdpSocket, mut peer: Peer, mut pipe: Pipe) {
    let mut buffer = vec![0; usize::from(u16::MAX)];
    loop {
        let result = tokio::select! {
            chunk = pipe.receiver.recv() => match (chunk, peer.address()) {
                (None, _) => return,
                (Some(_), None) => Ok(()),
                (Some(chunk), Some(address)) => socket.send_to(&chunk, address).await.map(drop),
            },
            received = socket.recv_from(&mut buffer) => received.map(|(length, from)| {
                if peer.admits(from, &buffer[..length], Instant::now()) {
                    pipe.send(buffer[..length].to_vec());
                }
            }),
        };
        if let Err(error) = result {
            tracing::trace!(%error, "a datagram was lost");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_caller_is_heard_only_after_the_first_falls_silent() {
        let [first, second] = [1, 2].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let (mut peer, now) = (Peer::Caller(None), Instant::now());
        assert!(!peer.admits(second, b"noise", now));
        assert!(peer.admits(first, &[MAV_STX_V2], now));
        assert!(!peer.admits(second, &[MAV_STX_V2], now + CALLER_KEPT));
        assert_eq!(peer.address(), Some(first));
        assert!(peer.admits(second, &[MAV_STX_V2], now + CALLER_KEPT * 2));
        assert_eq!(peer.address(), Some(second));
    }
}
