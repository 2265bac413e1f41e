//! The range of numbers that flights are built for.

use std::ops::RangeInclusive;

use artex_mission::{Action, AircraftProfile, Equipment, LatLon, Limits, PathPoint, Problem, Task, Wind};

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
        check_range("turn radius", profile.turn_radius_m, 0.0..=500.0, " m"),
        check_range("tank", profile.tank_l, 0.0..=10_000.0, " L"),
        check_range("endurance", profile.endurance_s, 10.0..=86_400.0, " s"),
        check_range("battery swap time", profile.swap_s, 0.0..=86_400.0, " s"),
        check_range("autopilot's number of mission items", profile.max_mission_items.into(), 20.0..=65_535.0, ""),
        check_range("ceiling", limits.ceiling_m, 2.0..=5_000.0, " m"),
        check_range("clearance", limits.clearance_m, 0.5..=5_000.0, " m"),
        check_range("zone margin", limits.zone_margin_m, 0.0..=5_000.0, " m"),
        check_range("separation", limits.separation_m, 1.0..=500.0, " m"),
        check_range("battery reserve", limits.reserve_percent, 0.0..=90.0, "%"),
        check_range("wind limit", limits.wind_m_s, 0.0..=50.0, " m/s"),
    ];
    checks.into_iter().flatten().collect()
}

/// What is wrong with flying an aircraft in a wind.
pub fn check_wind(wind: &Wind, profile: &AircraftProfile, limits: &Limits) -> Option<Problem> {
    /// The least ground speed that must be left when flying into the wind.
    const HEADWAY_M_S: f64 = 1.0;
    let (speed, top) = (wind.speed_m_s, profile.top_speed_m_s);
    let too_windy = |fault: String| Problem::blocking("too_windy", format!("The wind of {speed} m/s {fault}."));
    check_range("wind", speed, 0.0..=100.0, " m/s")
        .or_else(|| check_range("wind's direction", wind.from_deg, -360.0..=360.0, "°"))
        .or_else(|| {
            (speed > limits.wind_m_s).then(|| too_windy(format!("is above the limit of {} m/s", limits.wind_m_s)))
        })
        .or_else(|| {
            (speed > 0.0 && speed + HEADWAY_M_S > top)
                .then(|| too_windy(format!("leaves no headway to an aircraft whose top speed is {top} m/s")))
        })
}

/// What is out of range in an action.
pub fn check_action(action: &Action) -> Option<Problem> {
    match *action {
        Action::Hold { seconds } => check_range("hold", seconds, 0.0..=3_600.0, " s"),
        Action::Face { heading_deg } => check_range("heading", heading_deg, -360.0..=360.0, "°"),
        Action::Gimbal { pitch_deg, yaw_deg } => check_range("gimbal's pitch", pitch_deg, -180.0..=180.0, "°")
            .or_else(|| check_range("gimbal's yaw", yaw_deg, -360.0..=360.0, "°")),
        Action::LookAt { at, height } => {
            on_globe(at).err().or_else(|| check_range("height looked at", height.metres, -1_000.0..=15_000.0, " m"))
        }
        Action::LookAhead | Action::Photo | Action::StartVideo | Action::StopVideo => None,
    }
}

/// Refuses numbers that would make a task's geometry meaningless or endless.
pub(crate) fn check_task(task: &Task, pad: LatLon) -> Result<(), Problem> {
    let (limits, profile) = (&task.limits, &task.profile);
    let own = [
        check_range("transit height", task.transit_height_m, limits.clearance_m..=limits.ceiling_m, " m"),
        check_range("transit speed", task.transit_speed_m_s, 0.5..=profile.top_speed_m_s, " m/s"),
        check_range("clearance at work", task.work_clearance_m, 0.25..=limits.clearance_m, " m"),
        check_wind(&task.wind, profile, limits),
        match task.equipment {
            Equipment::None => None,
            Equipment::Camera { every_m } => check_range("distance between photos", every_m, 0.1..=10_000.0, " m"),
            Equipment::Sprayer { litres_per_km } => check_range("spray output", litres_per_km, 0.0..=1e6, " L/km"),
        },
    ];
    let obstacles = task.obstacles.iter().flat_map(|obstacle| {
        [obstacle.height_m, obstacle.radius_m].map(|size| check_range("size of an obstacle", size, 0.0..=1e5, " m"))
    });
    let actions = task.cues.iter().map(|cue| check_action(&cue.action));
    let others = own.into_iter().chain(obstacles).chain(actions).flatten();
    check_aircraft(profile, limits).into_iter().chain(others).next().map_or(Ok(()), Err)?;
    if !task.cues.is_sorted_by_key(|cue| cue.point) || task.cues.iter().any(|cue| cue.point >= task.route.len()) {
        return Err(Problem::blocking("bad_flight", "The task's actions do not follow the points of its route."));
    }
    let shapes = task.zones.iter().chain(&task.fences).chain(task.obstacles.iter().map(|obstacle| &obstacle.shape));
    shapes.flat_map(|shape| shape.vertices().map(|vertex| vertex.position())).chain([pad]).try_for_each(on_globe)?;
    task.route.iter().map(PathPoint::position).try_for_each(|at| check_position(at, pad))
}

/// Checks that a place is on the globe, and near enough to a pad to be laid out around it.
pub(crate) fn check_position(at: LatLon, pad: LatLon) -> Result<(), Problem> {
    on_globe(at)?;
    let metres = rough_distance_m(pad, at);
    if metres > 2.5 * MAX_RANGE_M {
        let message = format!("The aircraft stands {:.0} km from the work.", metres / 1000.0);
        return Err(Problem::blocking("out_of_range", message).at(pad));
    }
    Ok(())
}

fn on_globe(at: LatLon) -> Result<(), Problem> {
    LatLon::checked(at.lat, at.lon)
        .map(drop)
        .map_err(|error| Problem::blocking("bad_position", format!("The {error}.")))
}
