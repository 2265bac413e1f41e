//! Flights over real ports, and transfers over a slow and lossy radio.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use artex_flight::protocol::{Download, Exchange, MISSION, Upload};
use artex_flight::wire::Address;
use artex_flight::*;
use artex_sim::{Autopilot, Setup, Simulator};
use mavlink::dialects::common::{MISSION_ITEM_INT_DATA as Item, MavCmd, MavFrame, MavMessage};

use crate::vehicle::{fly, next, program};
use crate::{config, free_address, open};

#[cfg(unix)]
#[tokio::test]
async fn a_sortie_is_flown_and_recorded_over_a_pseudo_terminal_whose_rate_is_found() {
    use tokio_serial::{SerialPort, SerialStream};

    let (mut radio, port) = SerialStream::pair().unwrap();
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let aircraft = open(&format!("tcpout:{}", listener.local_addr().unwrap())).await;
    tokio::spawn(artex_sim::run(config(50.0), aircraft));
    tokio::spawn(async move { tokio::io::copy_bidirectional(&mut listener.accept().await?.0, &mut radio).await });
    let vehicle = Vehicle::new(open(&format!("serial:{}", port.name().unwrap())).await);
    let log = tempfile::NamedTempFile::new().unwrap();
    vehicle.recorder().start(log.path()).unwrap();
    let states = fly(&vehicle, &program(50.0)).await;
    vehicle.recorder().stop().await.unwrap();

    let highest = |states: &[State]| states.iter().map(|state| state.above_home_m).fold(0.0, f64::max);
    let replayed: Vec<_> = replay(&std::fs::read(log.path()).unwrap()).map(|(_, state)| state).collect();
    assert_eq!((highest(&states).round(), highest(&replayed)), (45.0, highest(&states)));
    assert!(replayed.last().is_some_and(|last| last.mission_complete && last.position.distance_m(crate::HOME) < 0.1));
}

#[tokio::test]
async fn two_aircraft_share_a_port_and_only_a_sharer_may_command() {
    let [port, watcher, sharer] = [(); 3].map(|()| free_address());
    let hub = Hub::open(&format!("udpin:{port},forward={watcher},share={sharer}").parse().unwrap()).await.unwrap();
    let mut simulators = Vec::new();
    for system in [1, 2] {
        let simulator = Simulator::new(config(100.0), Setup { system, ..Setup::default() });
        let (running, link) = (simulator.clone(), open(&format!("udpout:{port}")).await);
        tokio::spawn(async move { running.run(link).await });
        simulators.push(simulator);
    }
    assert!(hub.aircraft().wait_for(|heard| *heard == [1, 2].into()).await.is_ok());
    let first = Vehicle::new(hub.link(Some(1)));
    let watching = Vehicle::new(open(&format!("udpin:{watcher},system=1")).await);
    let second = Vehicle::new(open(&format!("udpin:{sharer},system=2")).await);
    watching.identify().await.unwrap();
    assert_eq!(watching.take_photo().await, Err(Error::NoAnswer("take a photo")));
    assert!(simulators[0].truth().photos.is_empty());

    let programs = [program(50.0), program(100.0)];
    tokio::join!(fly(&first, &programs[0]), fly(&second, &programs[1]), next(&watching, |state| state.armed));
    assert_eq!([0, 1].map(|index| simulators[index].truth().photos.len()), [8, 14]);
}

/// One direction of a radio at 57,600 baud.
#[derive(Default)]
struct Channel(VecDeque<(Duration, MavMessage)>);

impl Channel {
    fn send(&mut self, now: Duration, messages: Vec<MavMessage>) {
        for message in messages {
            let bytes = mavlink::write_v2_msg(&mut Vec::new(), Default::default(), &message).unwrap();
            let free_at = self.0.back().map_or(now, |&(at, _)| at);
            self.0.push_back((free_at + Duration::from_secs_f64(bytes as f64 / 5760.0), message));
        }
    }

    /// What has arrived by now, less a fifth.
    fn receive(&mut self, now: Duration, random: &mut fastrand::Rng) -> Vec<MavMessage> {
        let arrived = self.0.partition_point(|&(at, _)| at <= now);
        self.0.drain(..arrived).map(|(_, message)| message).filter(|_| random.f64() >= 0.2).collect()
    }
}

/// Runs a conversation on a fake clock, from `now` on.
fn converse<E: Exchange>(
    new: impl FnOnce(Instant) -> E,
    autopilot: &mut Autopilot,
    now: &mut Duration,
    seed: u64,
) -> E::Output {
    let (boot, mut random) = (Instant::now(), fastrand::Rng::with_seed(seed));
    let (mut exchange, mut up, mut down) = (new(boot + *now), Channel::default(), Channel::default());
    loop {
        *now += Duration::from_millis(2);
        autopilot.step(*now);
        up.receive(*now, &mut random).iter().for_each(|sent| autopilot.handle_message(Address::GROUND_STATION, sent));
        down.send(*now, autopilot.take_messages());
        let mut due = Vec::new();
        let outcome =
            down.receive(*now, &mut random).iter().find_map(|heard| exchange.handle_message(boot + *now, heard));
        if let Some(result) = outcome.or_else(|| exchange.handle_timeout(boot + *now, &mut due)) {
            return result.unwrap();
        }
        up.send(*now, due);
    }
}

#[test]
fn five_hundred_items_cross_a_slow_radio_that_loses_a_fifth_each_way() {
    let (command, frame) = (MavCmd::MAV_CMD_NAV_WAYPOINT, MavFrame::MAV_FRAME_GLOBAL_RELATIVE_ALT);
    let item = |seq| Item {
        seq,
        command,
        frame,
        x: 470_000_000 + i32::from(seq),
        y: 80_000_000,
        z: 30.0,
        ..Default::default()
    };
    let items: Vec<_> = (0..500).map(item).collect();
    for (seed, firmware) in (0..6).zip([Firmware::ArduPilot, Firmware::Px4].into_iter().cycle()) {
        let (mut autopilot, mut now) =
            (Autopilot::with_setup(config(1.0), Setup { firmware, ..Setup::default() }), Duration::ZERO);
        converse(|now| Upload::new(now, MISSION, &items), &mut autopilot, &mut now, seed);
        println!("{firmware}: uploaded in {now:?}");
        let held = converse(|now| Download::new(now, MISSION), &mut autopilot, &mut now, seed);
        assert!(held.len() == 500 && held.iter().zip(&items).skip(1).all(|(held, sent)| held.x == sent.x));
    }
}
