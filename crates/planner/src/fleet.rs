//! The aircraft that can take part, by type.

use artex_airspace::{check_aircraft, check_range, check_wind};
use artex_mission::{AircraftGroup, AircraftProfile, Feature, Payload, Problem, Settings, Task};

const MOST_AIRCRAFT: f64 = 50.0;

/// Aircraft of one type at one site.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Craft {
    /// The first one's number in the whole fleet, from 1.
    pub first_number: u32,
    pub count: u32,
    pub profile: AircraftProfile,
    /// The mission's speed, or its top speed if that is less.
    pub speed_m_s: f64,
    /// Where they stand, if the user has said.
    pub site: Option<usize>,
    /// Flying time down to the reserve, in the mission's wind.
    pub endurance_s: f64,
    /// The time that a sortie is planned to take at most. The rest allows for another pad, or a detour.
    pub usable_s: f64,
    /// The length of work that one tank lasts.
    pub tank_m: f64,
}

/// The groups that carry what the job needs and can fly in its wind. There is at least one.
pub(crate) fn muster(settings: &Settings, sites: &[&Feature]) -> Result<Vec<Craft>, Problem> {
    check_range("number of aircraft", settings.aircraft().into(), 1.0..=MOST_AIRCRAFT, "").map_or(Ok(()), Err)?;
    let (mut fleet, mut first_number, mut excuse) = (Vec::new(), 1, None);
    for group in settings.fleet.iter().filter(|group| group.count > 0) {
        check_aircraft(&group.profile, &settings.limits).into_iter().next().map_or(Ok(()), Err)?;
        let find = |name: &String| {
            sites.iter().position(|site| site.name == *name).ok_or_else(|| {
                let message = format!("Aircraft stand at \"{name}\", and no launch site has that name.");
                Problem::blocking("unknown_site", message)
            })
        };
        let site = group.site.as_ref().map(find).transpose()?;
        match unfitness(settings, group) {
            Some(problem) => excuse = excuse.or(Some(problem)),
            None => fleet.push(Craft::new(settings, group, first_number, site)),
        }
        first_number += group.count;
    }
    if let Some(problem) = excuse.filter(|_| fleet.is_empty()) {
        return Err(problem);
    }
    let (speed, top) = (settings.speed_m_s, top_speed_m_s(&fleet));
    if speed > top {
        let message = format!("The speed of {speed} m/s is above the aircraft's top speed of {top} m/s.");
        return Err(Problem::blocking("too_fast", message));
    }
    Ok(fleet)
}

pub(crate) fn top_speed_m_s(fleet: &[Craft]) -> f64 {
    fleet.iter().map(|craft| craft.profile.top_speed_m_s).fold(0.0, f64::max)
}

/// Why a group has to stay on the ground.
fn unfitness(settings: &Settings, group: &AircraftGroup) -> Option<Problem> {
    // A fleet that lists no sensors at all leaves it to the board, which knows what each worker carries.
    let is_listed = settings.fleet.iter().any(|group| !group.sensors.is_empty());
    if is_listed && !settings.needs.sensors.iter().all(|sensor| group.sensors.contains(sensor)) {
        let message = format!("No aircraft carries all that the job needs: {}.", settings.needs.sensors.join(", "));
        return Some(Problem::blocking("missing_sensor", message));
    }
    if matches!(settings.payload, Payload::Spray(_)) && group.profile.tank_l == 0.0 {
        return Some(Problem::blocking("tank_too_small", "No aircraft has a tank to spray from."));
    }
    check_wind(&settings.wind, &group.profile, &settings.limits)
}

impl Craft {
    fn new(settings: &Settings, group: &AircraftGroup, first_number: u32, site: Option<usize>) -> Self {
        let profile = group.profile;
        let speed_m_s = settings.speed_m_s.min(profile.top_speed_m_s);
        let drain = settings.wind.drain(speed_m_s, profile.top_speed_m_s);
        let endurance_s = (profile.endurance_s / drain - Task::LANDING_ALLOWANCE_S).max(0.0);
        let next_pad_s = 4.0 * settings.limits.separation_m / speed_m_s;
        let usable_s = endurance_s * 0.98 - next_pad_s.min(endurance_s * 0.1);
        let tank_m = match settings.payload {
            Payload::Spray(spray) => 1000.0 * profile.tank_l / spray.litres_per_km(),
            _ => f64::INFINITY,
        };
        Self { first_number, count: group.count, profile, speed_m_s, site, endurance_s, usable_s, tank_m }
    }
}
