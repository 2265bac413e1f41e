#![cfg(test)]

use std::time::Duration;

use artex_flight::wire::Address;
use artex_flight::{Link, Transport};
use mavlink::dialects::common::{MISSION_ITEM_REACHED_DATA, MavMessage};
use mavlink::{MavHeader, MavlinkReader, write_v2_msg};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, UdpSocket};
use tokio::time::{sleep, timeout};

const LOOPBACK: &str = "127.0.0.1";

fn numbered(seq: u16) -> MavMessage {
    MavMessage::MISSION_ITEM_REACHED(MISSION_ITEM_REACHED_DATA { seq })
}

async fn soon<T>(future: impl Future<Output = T>) -> T {
    timeout(Duration::from_secs(60), future).await.unwrap()
}

/// Passes a message each way, and checks that the peer gets nothing older first.
async fn converse(link: &mut Link, peer: &mut (impl AsyncRead + AsyncWrite + Unpin), seq: u16) {
    let mut bytes = Vec::new();
    write_v2_msg(&mut bytes, MavHeader::default(), &numbered(seq)).unwrap();
    peer.write_all(&bytes).await.unwrap();
    assert_eq!(soon(link.receive()).await.unwrap().1, numbered(seq));
    link.send(Address::GROUND_STATION, [numbered(seq + 1)]);
    soon(peer.read_exact(&mut bytes)).await.unwrap();
    assert_eq!(MavlinkReader::new(&bytes[..]).read_any_message::<MavMessage>().unwrap().1, numbered(seq + 1));
}

#[tokio::test]
async fn tcp_reconnects_without_replaying_and_closes_when_dropped() {
    let listener = TcpListener::bind((LOOPBACK, 0)).await.unwrap();
    let mut link =
        Link::open(&Transport::TcpOut(LOOPBACK.into(), listener.local_addr().unwrap().port()).into()).await.unwrap();
    let (mut first, _) = listener.accept().await.unwrap();
    converse(&mut link, &mut first, 1).await;
    first.shutdown().await.unwrap();
    assert_eq!(soon(first.read(&mut [0])).await.unwrap(), 0);
    link.send(Address::GROUND_STATION, [numbered(99)]);

    let (mut second, _) = soon(listener.accept()).await.unwrap();
    converse(&mut link, &mut second, 3).await;
    drop(link);
    assert_eq!(soon(second.read(&mut [0])).await.unwrap(), 0);
}

#[tokio::test]
async fn udp_outlasts_an_absent_peer() {
    let port = UdpSocket::bind((LOOPBACK, 0)).await.unwrap().local_addr().unwrap().port();
    let mut caller = Link::open(&Transport::UdpOut(LOOPBACK.into(), port).into()).await.unwrap();
    caller.send(Address::GROUND_STATION, [numbered(1)]);
    sleep(Duration::from_millis(50)).await;
    let mut listener = Link::open(&Transport::UdpIn(LOOPBACK.into(), port).into()).await.unwrap();
    caller.send(Address::GROUND_STATION, [numbered(1)]);
    assert_eq!(soon(listener.receive()).await, Some((Address::GROUND_STATION, numbered(1))));
    listener.send(Address::GROUND_STATION, (0..500).map(numbered));
    for seq in 0..500 {
        assert_eq!(soon(caller.receive()).await.unwrap().1, numbered(seq));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_serial_port_comes_back_after_being_unplugged() {
    use tokio_serial::{SerialPort, SerialStream};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("radio");
    let plug_in = || {
        let (radio, port) = SerialStream::pair().unwrap();
        let _ = std::fs::remove_file(&path);
        std::os::unix::fs::symlink(port.name().unwrap(), &path).unwrap();
        (radio, port)
    };
    let endpoint = artex_flight::Endpoint::from(Transport::Serial(Some(path.display().to_string()), Some(57_600)));
    assert!(Link::open(&endpoint).await.unwrap_err().to_string().contains(&endpoint.to_string()));

    let mut first = plug_in();
    let mut link = Link::open(&endpoint).await.unwrap();
    converse(&mut link, &mut first.0, 1).await;
    let mut second = plug_in();
    drop(first);
    // Until the port is opened again, what is sent is lost.
    let hail = async {
        loop {
            link.send(Address::GROUND_STATION, [numbered(7)]);
            sleep(Duration::from_millis(100)).await;
        }
    };
    let start = soon(async {
        tokio::select! { byte = second.0.read_u8() => byte, never = hail => never }
    })
    .await;
    assert_eq!(start.unwrap(), mavlink::MAV_STX_V2);
}

#[tokio::test]
async fn a_peer_that_does_not_read_costs_bounded_memory() {
    let (mut sender, mut receiver) = Link::pair();
    (0..5000).for_each(|seq| sender.send(Address::GROUND_STATION, [numbered(seq)]));
    drop(sender);
    let mut kept = 0;
    while receiver.receive().await.is_some() {
        kept += 1;
    }
    assert!((1..5000).contains(&kept));
}
