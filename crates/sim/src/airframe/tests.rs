use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// The time and speed at the end of each leg.
fn arrivals(points: &[Vector]) -> Vec<(f64, f64)> {
    let mut airframe = Airframe::new(AircraftProfile::default());
    airframe.follow(points.iter().map(|&point| Leg::to(point, 10.0)).collect());
    let (mut time_s, mut arrivals) = (0.0, Vec::new());
    while !airframe.path.is_empty() {
        let (taken_s, ended) = airframe.fly(0.1);
        time_s += taken_s;
        arrivals.extend(ended.map(|_| (time_s, airframe.speed)));
    }
    arrivals
}

#[test]
fn a_leg_takes_its_cruising_time_plus_the_time_lost_to_speeding_up_and_braking() {
    let (time_s, speed) = arrivals(&[[200.0, 0.0, 0.0]])[0];
    assert!((time_s - (200.0 / 10.0 + 10.0 / 2.5)).abs() < 0.05, "{time_s}");
    assert_eq!(speed, 0.0);
}

#[test]
fn sharper_corners_are_slower() {
    let corner = |next| arrivals(&[[100.0, 0.0, 0.0], next])[0].1;
    assert_eq!(corner([200.0, 0.0, 0.0]), 10.0);
    assert!((5.0..6.0).contains(&corner([200.0, 100.0, 0.0])));
    assert!((2.0..3.0).contains(&corner([100.0, 100.0, 0.0])));
    assert_eq!(corner([0.0; 3]), 0.0);
    assert_eq!(corner([100.0, 0.0, 30.0]), 0.0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_point_is_reached_within_the_limits(
        steps in prop::collection::vec(
            (prop::array::uniform3(prop_oneof![Just(0.0), -0.5..0.5, -60.0..60.0]), 1.0..30.0), 1..8,
        ),
    ) {
        let profile = AircraftProfile::default();
        let mut at = [0.0; 3];
        let legs: Vec<_> = steps.iter().map(|&(step, speed)| { at = along(at, step, 1.0); Leg::to(at, speed) }).collect();
        let mut airframe = Airframe::new(profile);
        airframe.follow(legs.clone());
        for leg in legs {
            for step in 0.. {
                let (speed, position) = (airframe.speed, airframe.position);
                let (taken_s, ended) = airframe.fly(0.1);
                let [east, north, up] = along(airframe.position, position, -1.0);
                prop_assert!(step < 2000);
                prop_assert!(east.hypot(north) <= leg.ground_speed_m_s.min(profile.top_speed_m_s) * taken_s + 1e-5);
                prop_assert!(up <= profile.climb_m_s * taken_s + 1e-5 && -up <= profile.descent_m_s * taken_s + 1e-5);
                prop_assert!((airframe.speed - speed).abs() <= profile.acceleration_m_s2 * 0.1 + 0.01);
                if ended.is_some() {
                    break;
                }
            }
            prop_assert_eq!(airframe.position, leg.to);
        }
        prop_assert_eq!(airframe.speed, 0.0);
    }
}
