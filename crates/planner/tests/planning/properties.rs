//! Random jobs, all over the globe.

use std::f64::consts::TAU;

use artex_airspace::{Xy, join};
use artex_mission::{Corridor, FlightPoint, LatLon, Orbit, Pattern, Payload, Plan, Role, Scan, Spray, Wind};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::world::{Metres, World, rectangle};

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + random.f64() * (high - low)
}

/// A ring whose vertices go round its centre, so that it cannot cross itself.
fn blob(random: &mut Rng, centre: Xy, radius_m: f64) -> Vec<Metres> {
    let corners = random.u32(5..14);
    let corner = |step: u32| {
        let angle = TAU * (f64::from(step) + between(random, 0.0, 0.7)) / f64::from(corners);
        let at = centre + Xy::heading(angle) * (radius_m * between(random, 0.45, 1.0));
        [at.x, at.y]
    };
    (0..corners).map(corner).collect()
}

fn random_world(seed: u64) -> World {
    let random = &mut Rng::with_seed(seed);
    let (lat, lon) = [(47.0, 8.0), (-17.0, 179.999), (0.0, -180.0), (82.5, -62.0), (-78.0, 179.99)][random.usize(..5)];
    let is_spraying = random.u32(..6) == 0;
    let mut world = World::at(LatLon { lat, lon }).site([0., 0.]).set(|s| {
        s.fleet[0].count = random.u32(1..=6);
        s.altitude_m = [20.0, 40.0, 60.0, 60.0, 100.0, 120.0][random.usize(..6)];
        s.spacing_m = between(random, 10.0, 45.0);
        s.speed_m_s = between(random, 6.0, 15.0);
        s.fleet[0].profile.endurance_s = between(random, 800.0, 1500.0);
        s.fleet[0].profile.max_mission_items = random.u32(250..700);
        s.limits.zone_margin_m = between(random, 0.0, 15.0);
        s.wind = Wind { speed_m_s: between(random, -8.0, 8.0).max(0.0), from_deg: random.f64() * 360.0 };
        s.fleet[0].profile.turn_radius_m = if random.u32(..6) == 0 { between(random, 3.0, 20.0) } else { 0.0 };
        if random.u32(..4) == 0 {
            let mut other = s.fleet[0].clone();
            (other.count, other.profile.top_speed_m_s, other.profile.climb_m_s) = (1, between(random, 10.0, 14.0), 2.0);
            s.fleet.push(other);
        }
        if is_spraying {
            s.payload = Payload::Spray(Spray {
                swath_m: 12.0,
                litres_per_ha: 8.0,
                buffer_m: between(random, -5.0, 5.0).max(0.0),
            });
            s.altitude_m = 6.0;
        }
    });
    for _ in 0..random.u32(1..=3) {
        let (centre, radius_m) =
            (Xy::heading(random.f64() * TAU) * between(random, 0.0, 500.0), between(random, 60.0, 300.0));
        let outline = blob(random, centre, radius_m);
        world = match random.u32(if is_spraying { 1..2 } else { 0..8 }) {
            0 => world.route(&outline),
            5 => {
                let orbit =
                    Orbit { radius_m: between(random, 25.0, 40.0), heights_m: vec![55.0, 75.0], ..Orbit::default() };
                world.with(Role::Work { pattern: Pattern::Orbit(orbit) }, |world| world.path(&outline[..1]))
            }
            6 => {
                let corridor = Corridor { left_m: between(random, 0.0, 50.0), right_m: 10.0, structure_height_m: 0.0 };
                world.with(Role::Work { pattern: Pattern::Corridor(corridor) }, |world| world.path(&outline))
            }
            7 => {
                let scan =
                    Scan { cross_hatch: random.bool(), overshoot_m: between(random, 0.0, 20.0), ..Scan::default() };
                world.scan_with(scan, &outline, &[])
            }
            1 => world.scan(&outline, &[blob(random, centre, radius_m / 5.0)], None),
            2 => world.scan(&outline, &[], Some(random.f64() * 360.0)),
            _ => world.field(&outline),
        };
    }
    for _ in 0..random.u32(..3) {
        let centre = Xy::heading(random.f64() * TAU) * between(random, 120.0, 500.0);
        let outline = blob(random, centre, 70.0);
        let (height_m, radius_m) = (between(random, 5.0, 70.0), between(random, -20.0, 20.0).max(0.0));
        let role = if random.bool() { Role::NoFly { radius_m } } else { Role::Obstacle { height_m, radius_m } };
        world = match random.u32(..4) {
            0 => world.with(role, |world| world.path(&outline[..1])),
            1 => world.with(role, |world| world.path(&outline[..3])),
            _ => world.with(role, |world| world.area(&outline, &[])),
        };
    }
    if random.u32(..4) == 0 {
        world = world.fence(&rectangle([-700., -650.], [650., 700.])).site([-600., 600.]);
    }
    if random.bool() {
        let (relief_m, wavelength_m) = (between(random, 5.0, 50.0), between(random, 120.0, 300.0));
        let crests =
            move |at: Xy| (at.x / wavelength_m + 1.0).sin() * (at.y / wavelength_m).cos() - (at.y / 400.0).sin().abs();
        world = world.over(move |at| Some(900.0 + relief_m * crests(at)));
    }
    world
}

/// The plan, unless the dice put a site, a vertex, a whole field or a turn in a zone.
fn plan_of(world: &World) -> Result<Plan, TestCaseError> {
    world.try_plan().map_err(|problems| match problems[0].code {
        "in_zone" | "pad_in_zone" | "no_room_to_turn" => TestCaseError::reject("work in a zone"),
        _ => TestCaseError::fail(format!("{problems:?}")),
    })
}

fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").ok().and_then(|text| text.parse().ok()).unwrap_or(cases);
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Default::default()
    }
}

#[test]
fn a_link_lifted_to_the_height_of_the_work_keeps_the_turn_radius() {
    let world = random_world(7_603_450_830_239_451_085);
    world.judge(&world.plan());
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn no_plan_breaks_a_constraint_or_leaves_work_out(seed: u64) {
        let world = random_world(seed);
        let plan = plan_of(&world)?;
        world.judge(&plan);
        prop_assert!(world.try_plan() == Ok(plan), "the same input gave another plan");
    }

    #[test]
    fn a_remainder_from_another_pad_joins_up(seed: u64, share in 0.0..1.0) {
        let world = random_world(seed);
        let plan = plan_of(&world)?;
        let (sortie, pad) = (&plan.sorties[0], plan.sorties[plan.sorties.len() - 1].task.pad);
        let from_m = share * sortie.task.route_length_m();
        let flight = join(&sortie.task, from_m, pad, &[])?;
        world.judge_flight_of(&flight, sortie.task.profile);
        prop_assert_eq!(flight.points[0].at.position(), pad);
        prop_assert_eq!(flight.points[0].route_m, from_m);
        prop_assert_eq!(flight.points[flight.points.len() - 1].route_m, sortie.task.route_length_m());

        // The work before the breakpoint and the remainder's add up to the whole.
        let work_m = |points: &[FlightPoint], up_to_m: f64| -> f64 {
            let legs = points.windows(2).filter(|leg| leg[1].at.work);
            legs.map(|leg| leg[0].at.position().distance_m(leg[1].at.position()).min(up_to_m - leg[0].route_m).max(0.0)).sum()
        };
        let whole = &sortie.flight.points;
        prop_assert!((work_m(whole, from_m) + work_m(&flight.points, f64::MAX) - work_m(whole, f64::MAX)).abs() < 0.05);
    }
}
