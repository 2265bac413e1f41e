//! Logs of the flights in `tests/autopilots`, thinned to the aircraft's changes and a position every two seconds.
#![cfg(test)]

use artex_flight::Mode::{self, Hold, Mission, Return};
use artex_flight::{State, replay};
use artex_mission::LatLon;

fn log(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/flights/{name}.tlog", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// For each flight: its modes in the air, whether its mission was seen to complete, and the photos taken.
fn flights(log: &[u8]) -> Vec<(Vec<Mode>, bool, u32)> {
    let states: Vec<State> = replay(log).map(|(_, state)| state).collect();
    let spells: Vec<_> = states.chunk_by(|a, b| a.armed == b.armed).collect();
    let flights = spells.windows(2).filter(|pair| pair[0][0].armed).map(|pair| {
        let (flight, down) = (pair[0], pair[1].iter().find(|state| state.on_ground).unwrap());
        assert!(flight.iter().all(|state| state.has_fix && !state.taken_over && state.battery_percent > Some(50.0)));
        assert!(down.position.distance_m(LatLon { lat: 47.0, lon: 8.0 }) < 3.0);
        assert!(down.home_msl_m.is_some_and(|home| (home - 400.0).abs() < 5.0));
        let mut modes: Vec<_> = flight.iter().filter(|state| !state.on_ground).map(|state| state.mode).collect();
        modes.dedup();
        (modes, down.mission_complete, down.photos - flight[0].photos)
    });
    flights.collect()
}

#[test]
fn the_worker_s_flights_read_the_same_from_both_firmwares() {
    let (held, returned, plain) = (vec![Mission, Hold, Mission], vec![Mission, Return], vec![Mission]);
    let expected = [(held, true, 0), (returned, false, 0), (plain.clone(), true, 0), (plain, true, 1)];
    for name in ["px4-worker", "ardupilot-worker"] {
        assert_eq!(flights(&log(name)), expected, "{name}");
    }
}

#[test]
fn a_mission_that_was_replaced_in_the_air_completes_and_damage_to_a_log_loses_only_its_own_stretch() {
    let mut log = log("ardupilot-vehicle");
    let diverted = vec![Mission, Hold, Mission, Hold, Mission, Hold, Mission];
    let flown = flights(&log);
    assert!(flown[0].2 >= 6 && flown[1] == (diverted, true, 0), "{flown:?}");
    let (whole, middle) = (replay(&log).count(), log.len() / 2);
    log.splice(middle..middle + 40, [0xfd; 7]);
    log.pop();
    assert!((whole - 4..=whole).contains(&replay(&log).count()));
}
