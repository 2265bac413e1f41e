//! Input that cannot be planned gets its cause and its place.

use artex_mission::{Geometry, Ground, HeightReference, LatLon, Mission, Pattern, Payload, Role, Settings, Severity};

use crate::world::{World, rectangle};

fn field() -> World {
    World::new().field(&rectangle([50., 50.], [250., 250.]))
}

#[test]
fn an_empty_mission_lists_all_that_it_lacks() {
    let problems = artex_planner::plan(&Mission::default(), None).unwrap_err();
    assert_eq!(
        problems.iter().map(|problem| problem.code).collect::<Vec<_>>(),
        ["no_work", "no_launch_site", "ground_unknown"]
    );
    assert!(problems.iter().all(|problem| problem.severity == Severity::Blocking));
}

#[test]
fn ground_must_be_known_or_stated() {
    for ground in [Ground::Unknown, Ground::Elevation { name: "hill.tif".into(), digest: String::new() }] {
        let world = field().set(|s| s.ground = ground);
        assert_eq!(world.refusal().code, "ground_unknown");
        assert_eq!(world.over(|_| Some(700.0)).plan().sorties[0].flight.points[0].at.msl_m, 700.0);
    }
}

#[test]
fn every_number_is_checked() {
    let numbers: [fn(&mut Settings) -> &mut f64; 20] = [
        |s| &mut s.altitude_m,
        |s| &mut s.speed_m_s,
        |s| &mut s.spacing_m,
        |s| {
            s.payload = Payload::Photos { every_m: 1.0 };
            let Payload::Photos { every_m } = &mut s.payload else { unreachable!() };
            every_m
        },
        |s| &mut s.fleet[0].profile.top_speed_m_s,
        |s| &mut s.fleet[0].profile.acceleration_m_s2,
        |s| &mut s.fleet[0].profile.climb_m_s,
        |s| &mut s.fleet[0].profile.descent_m_s,
        |s| &mut s.fleet[0].profile.endurance_s,
        |s| &mut s.fleet[0].profile.swap_s,
        |s| &mut s.fleet[0].profile.turn_radius_m,
        |s| &mut s.fleet[0].profile.tank_l,
        |s| &mut s.wind.speed_m_s,
        |s| &mut s.limits.wind_m_s,
        |s| s.needs.alarm_temp.insert(0.0),
        |s| &mut s.limits.ceiling_m,
        |s| &mut s.limits.clearance_m,
        |s| &mut s.limits.zone_margin_m,
        |s| &mut s.limits.separation_m,
        |s| &mut s.limits.reserve_percent,
    ];
    for number in numbers {
        for value in [f64::NAN, f64::INFINITY, -101.0, 1e9] {
            assert_eq!(field().set(|s| *number(s) = value).refusal().code, "bad_setting");
        }
    }
}

#[test]
fn settings_that_cannot_be_flown() {
    type Change = fn(&mut Settings);
    let cases: [(Change, &str); 12] = [
        (|s| s.fleet.clear(), "bad_setting"),
        (|s| s.fleet[0].count = 0, "bad_setting"),
        (|s| s.fleet[0].count = 1_000_000, "bad_setting"),
        (|s| s.spacing_m = 0.001, "bad_setting"),
        (|s| s.speed_m_s = 0.0, "bad_setting"),
        (|s| s.limits.reserve_percent = 100.0, "bad_setting"),
        (|s| s.fleet[0].profile.max_mission_items = 0, "bad_setting"),
        (|s| s.altitude_m = 121.0, "above_ceiling"),
        (|s| s.altitude_m = 19.0, "below_clearance"),
        (|s| s.speed_m_s = 21.0, "too_fast"),
        (|s| s.fleet[0].profile.endurance_s = 30.0, "out_of_range"),
        (|s| s.fleet[0].profile.endurance_s = 110.0, "out_of_range"),
    ];
    for (change, code) in cases {
        assert_eq!(field().set(change).refusal().code, code);
    }
}

#[test]
fn shapes_that_cannot_be_flown() {
    let square = rectangle([50., 50.], [250., 250.]);
    let scan = Role::Work { pattern: Pattern::Scan(Default::default()) };
    let at = |lat, lon| Geometry::Point { at: LatLon { lat, lon }.into() };
    let visit = || Role::Work { pattern: Pattern::Waypoint };
    let moat = |world: &World| world.area(&rectangle([-40., -40.], [30., 30.]), &[rectangle([-30., -30.], [20., 20.])]);
    let cases = [
        (World::new().field(&[[0., 0.], [200., 200.], [200., 0.], [0., 200.]]), "self_crossing"),
        (field().zone(&[[400., 0.], [600., 200.], [600., 0.], [400., 200.]]), "self_crossing"),
        (World::new().field(&square[..2]), "bad_shape"),
        (World::new().field(&[[0., 0.], [100., 0.], [200., 0.]]), "bad_shape"),
        (World::new().scan(&square, &[rectangle([300., 0.], [320., 20.])], None), "bad_shape"),
        (World::new().scan(&square, &[], Some(f64::NAN)), "bad_setting"),
        (World::new().with(scan, |world| world.path(&square)), "bad_shape"),
        (field().with(Role::Fence, |world| world.path(&square)), "bad_shape"),
        (World::new().with(visit(), |_| at(-35.4, -63.8)), "too_far"),
        (World::new().field(&rectangle([0., 0.], [500_000., 500_000.])), "too_far"),
        (World::new().field(&rectangle([0., 0.], [30_000., 30_000.])), "too_large"),
        (World::new().route(&[[100., 0.], [9000., 0.]]), "out_of_range"),
        (field().zone(&rectangle([5., -50.], [40., 20.])), "pad_in_zone"),
        (field().fence(&rectangle([20., 20.], [300., 300.])), "pad_in_zone"),
        (field().zone(&rectangle([30., 30.], [300., 300.])), "in_zone"),
        (World::new().route(&square).zone(&rectangle([240., 240.], [300., 300.])), "in_zone"),
        (field().with(Role::NO_FLY, moat), "no_way"),
    ];
    for (index, (world, code)) in cases.into_iter().enumerate() {
        let problem = world.refusal();
        assert_eq!((problem.code, problem.at.is_some()), (code, true), "case {index}: {problem}");
    }
    for (lat, lon) in [(f64::NAN, 0.0), (116.2, 35.4)] {
        assert_eq!(World::new().with(visit(), |_| at(lat, lon)).refusal().code, "bad_position");
    }
}

#[test]
fn heights_that_cannot_be_flown() {
    let cases = [
        (500.0, HeightReference::SeaLevel, "bad_height", "remove the heights"),
        (60.0, HeightReference::Ellipsoid, "bad_height", "ellipsoid"),
        (f64::NAN, HeightReference::Ground, "bad_height", "not a number"),
        (150.0, HeightReference::Home, "above_ceiling", "vertex 2"),
        (5.0, HeightReference::Ground, "below_clearance", "vertex 2"),
    ];
    for (metres, above, code, words) in cases {
        let problem =
            World::new().route_at(&[([50., 0.], 60.0, HeightReference::Ground), ([150., 0.], metres, above)]).refusal();
        assert!(problem.code == code && problem.message.contains(words), "{problem}");
    }
}
