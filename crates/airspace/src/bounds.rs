//! The range of numbers that flights are built for.

use std::ops::RangeInclusive;

use artex_mission::{AircraftProfile, LatLon, Limits, Problem};

/// How far work may be from its launch site. Within it, one flat frame is accurate enough.
pub const MAX_RANGE_M: f64 = 50_000.0;

/// Great-circle distance, good to 0.5% and quick.
pub fn rough_distance_m(a: LatLon, b: LatLon) -> f64 {
    const EARTH_RADIUS_M: f64 = 6_371_000.0;
    let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let sum = haversine(b.lat - a.lat) + a.lat.to_radians().cos() * b.lat.to_radians().cos() * haversine(b.lon - a.lon);
    2.0 * EARTH_RADIUS_M * sum.clamp(0.0, 1.0).sqrt().asin()
}

/// A `bad_setting` problem if `value` is outside `range`, or not a number.
pub fn check_range(name: &str, value: f64, range: RangeInclusive<f64>, unit: &str) -> Option<Problem> {
    (!range.contains(&value)).then(|| {
        let (low, high) = range.into_inner();
        Problem::blocking("bad_setting", format!("The {name} is {value}{unit}; it must be from {low} to {high}{unit}."))
    })
}

/// What is out of range in an aircraft's profile and the limits that it flies under.
pub fn check_aircraft(profile: &AircraftProfile, limits: &Limits) -> Vec<Problem> {
    let checks = [
        check_range("aircraft's top speed", profile.top_speed_m_s, 0.5..=100.0, " m/s"),
        check_range("aircraft's acceleration", profile.acceleration_m_s2, 0.1..=30.0, " m/s²"),
        check_range("rate of climb", profile.climb_m_s, 0.1..=30.0, " m/s"),
        check_range("rate of descent", profile.descent_m_s, 0.1..=30.0, " m/s"),
        check_range("endurance", profile.endurance_s, 10.0..=86_400.0, " s"),
        check_range("battery swap time", profile.swap_s, 0.0..=86_400.0, " s"),
        check_range("autopilot's number of mission items", profile.max_mission_items.into(), 20.0..=65_535.0, ""),
        check_range("ceiling", limits.ceiling_m, 2.0..=5_000.0, " m"),
        check_range("clearance", limits.clearance_m, 0.5..=5_000.0, " m"),
        check_range("zone margin", limits.zone_margin_m, 0.0..=5_000.0, " m"),
        check_range("separation", limits.separation_m, 1.0..=500.0, " m"),
        check_range("battery reserve", limits.reserve_percent, 0.0..=90.0, "%"),
    ];
    checks.into_iter().flatten().collect()
}
