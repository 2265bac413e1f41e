//! Both ends of our protocol against implementations that we did not write.

use artex_flight::*;
use mavlink::dialects::common::{MavAutopilot, MavMessage, MavType};
use tokio::process::Command;

use crate::vehicle::{next, survey};
use crate::{HOME, config, free_address, open};

fn python(script: &str) -> Command {
    let mut command = Command::new(std::env::var_os("ARTEX_TEST_PYTHON").unwrap_or("python3".into()));
    command.arg(format!("{}/tests/peers/{script}", env!("CARGO_MANIFEST_DIR"))).kill_on_drop(true);
    command
}

#[tokio::test]
async fn pymavlink_flies_the_simulator_over_a_signed_link_and_reads_its_log() {
    let (address, folder) = (free_address(), tempfile::tempdir().unwrap());
    let [key, log] = ["key", "flight.tlog"].map(|name| folder.path().join(name));
    std::fs::write(&key, "a test passphrase").unwrap();
    let link = open(&format!("udpin:{address},key={},tlog={}", key.display(), log.display())).await;
    tokio::spawn(artex_sim::run(config(50.0), link));
    let done = python("pymavlink_station.py").arg(address).args([key, log]).output().await.unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[tokio::test]
async fn mavsdk_s_vehicle_side_is_checked_loaded_and_ordered() {
    let address = free_address();
    let mut port = open(&format!("udpin:{address}")).await;
    let _peer = python("mavsdk_vehicle.py").arg(address).spawn().unwrap();
    let (station, mut relay) = Link::pair();
    let first = tokio::time::timeout(std::time::Duration::from_secs(60), port.receive()).await;
    assert!(first.is_ok(), "MAVSDK did not start");
    // MAVSDK has PX4's modes, but its Python binding cannot say that it is a PX4 multirotor.
    tokio::spawn(async move {
        loop {
            tokio::select! {
                Some((from, message)) = relay.receive() => port.send(from, [message]),
                Some((from, mut message)) = port.receive() => {
                    if let MavMessage::HEARTBEAT(beat) = &mut message {
                        (beat.autopilot, beat.mavtype) = (MavAutopilot::MAV_AUTOPILOT_PX4, MavType::MAV_TYPE_QUADROTOR);
                    }
                    relay.send(from, [message]);
                }
            }
        }
    });
    let vehicle = Vehicle::new(station);
    assert_eq!(vehicle.identify().await, Ok(Identity { firmware: Firmware::Px4, simulator_speedup: None }));
    assert!(next(&vehicle, |state| state.has_fix).await.position.distance_m(HOME) < 0.1);
    assert!(vehicle.check_failsafes(60.0).await.unwrap_err().to_string().contains("COM_LOW_BAT_ACT is 0"));
    vehicle.apply(&ParameterChange { parameter: "COM_LOW_BAT_ACT".into(), from: 0.0, to: 3.0 }).await.unwrap();
    vehicle.check_failsafes(60.0).await.unwrap();
    vehicle.load(&Program::new(&survey(200.0), Firmware::Px4)).await.unwrap();
    assert_eq!(vehicle.holds(&Program::new(&survey(201.0), Firmware::Px4)).await, Ok(false));
    // It refuses Hold, even when told to allow every mode.
    for (order, mode) in [(Order::Return, Mode::Return), (Order::Land, Mode::Land)] {
        vehicle.order(order).await.unwrap();
        assert_eq!(vehicle.state().borrow().as_ref().unwrap().mode, mode);
    }
}
