//! Uploads 500 items over a clean 57,600-baud link, from ARTEX and from any peers that are installed.
//!
//! The radio times each upload itself, from the first byte of the count to the last of the acknowledgement.
//! The floor is the time that those messages spend on the air, since each must wait for the one before.

use std::error::Error;
use std::net::{SocketAddr, UdpSocket};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use artex_flight::wire::Address;
use artex_flight::{Firmware, Link, Program, Vehicle};
use artex_mission::{Flight, FlightPoint, LatLon, PathPoint};
use artex_sim::{Autopilot, Config, Setup};
use mavlink::dialects::common::MavMessage;
use mavlink::{MavHeader, MavlinkReader, write_v2_msg};

const ITEMS: usize = 500;
const BYTE: Duration = Duration::from_nanos(1_000_000_000 / 5760);
const HOME: LatLon = LatLon { lat: 47.0, lon: 8.0 };

type Failure = Box<dyn Error + Send + Sync>;

/// Sleeps most of the way, since a sleep alone overshoots.
fn wait_until(then: Instant) {
    thread::sleep(then.saturating_duration_since(Instant::now() + Duration::from_micros(300)));
    while Instant::now() < then {}
}

/// Plays a PX4 behind a radio until an upload ends, and returns its time and its floor.
fn radio(socket: &UdpSocket) -> Result<[Duration; 2], Failure> {
    let config =
        Config { home: HOME, home_msl_m: 0.0, profile: Default::default(), reserve_percent: 25.0, speedup: 1.0 };
    let mut autopilot = Autopilot::with_setup(config, Setup { firmware: Firmware::Px4, ..Setup::default() });
    let ((downlink, queued), sender) = (mpsc::channel::<(Instant, Vec<u8>, SocketAddr)>(), socket.try_clone()?);
    thread::spawn(move || {
        for (arrives, bytes, to) in queued {
            wait_until(arrives);
            let _ = sender.send_to(&bytes, to);
        }
    });
    socket.set_read_timeout(Some(Duration::from_millis(100)))?;
    let (booted, mut buffer) = (Instant::now(), [0; 2048]);
    let (mut station, mut began, mut floor, mut down_free) = (None, None, Duration::ZERO, booted);
    while booted.elapsed() < Duration::from_secs(if began.is_some() { 60 } else { 10 }) {
        if let Ok((length, from)) = socket.recv_from(&mut buffer) {
            let (sent, mut reader) = (Instant::now(), MavlinkReader::new(&buffer[..length]));
            station = Some(from);
            wait_until(sent + BYTE * length as u32);
            while let Ok((header, message)) = reader.read_any_message::<MavMessage>() {
                if matches!(message, MavMessage::MISSION_COUNT(_) | MavMessage::MISSION_ITEM_INT(_)) {
                    began.get_or_insert(sent);
                    floor += BYTE * write_v2_msg(&mut Vec::new(), header, &message)? as u32;
                }
                let from = Address { system: header.system_id.try_into()?, component: header.component_id };
                autopilot.handle_message(from, &message);
            }
        }
        autopilot.step(booted.elapsed());
        for (message, station) in autopilot.take_messages().into_iter().zip(station.into_iter().cycle()) {
            let mut bytes = Vec::new();
            let airtime = BYTE
                * write_v2_msg(&mut bytes, MavHeader { system_id: 1, component_id: 1, sequence: 0 }, &message)? as u32;
            down_free = down_free.max(Instant::now()) + airtime;
            downlink.send((down_free, bytes, station))?;
            match (message, began) {
                (MavMessage::MISSION_REQUEST_INT(_), _) => floor += airtime,
                (MavMessage::MISSION_ACK(_), Some(began)) => return Ok([down_free - began, floor + airtime]),
                _ => {}
            }
        }
    }
    Err("no upload".into())
}

fn program() -> Program {
    let point = |step: usize, msl_m| FlightPoint {
        at: PathPoint { lat: HOME.lat + step as f64 / 1e5, lon: HOME.lon, msl_m, speed_m_s: 8.0, work: false },
        time_s: 0.0,
        route_m: 0.0,
    };
    // The program adds a speed and clears the region of interest.
    let route = (0..ITEMS - 4).chain([0]).map(|step| point(step, 30.0));
    let points = [point(0, 0.0)].into_iter().chain(route).chain([point(0, 0.0)]).collect();
    Program::new(&Flight { points, ..Flight::default() }, Firmware::Px4)
}

fn main() -> Result<(), Failure> {
    assert_eq!(program().plain_items()?.len(), ITEMS);
    for name in ["ARTEX", "pymavlink", "mavsdk"] {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        let address = socket.local_addr()?.to_string();
        let measured = if name == "ARTEX" {
            let runtime = tokio::runtime::Runtime::new()?;
            let link = runtime.block_on(Link::open(&format!("udpout:{address}").parse()?))?;
            runtime.spawn(async move { Vehicle::new(link).load(&program()).await });
            radio(&socket)
        } else {
            let mut python = Command::new(std::env::var_os("ARTEX_TEST_PYTHON").unwrap_or("python3".into()));
            python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/upload.py")).args([
                name,
                &address,
                &ITEMS.to_string(),
            ]);
            python.stdout(Stdio::null()).stderr(Stdio::null()).spawn().map_err(Failure::from).and_then(|mut peer| {
                let measured = radio(&socket);
                peer.kill().and_then(|()| peer.wait())?;
                measured
            })
        };
        match measured {
            Ok([took, floor]) => {
                println!("{name:10} {took:.2?}, {:.3}x the floor of {floor:.2?}", took.div_duration_f64(floor))
            }
            Err(error) if name == "ARTEX" => return Err(error),
            Err(error) => println!("{name:10} not measured: {error}"),
        }
    }
    Ok(())
}
