//! Litchi's CSV. It holds numbers only, and none of a mission's overall settings.

use std::ops::RangeInclusive;

use artex_mission::{LocalFrame, Sortie};

use super::stops::{Nose, Step, Stop, stops, within_reach};
use super::{FEWER_ITEMS, rounded};
use crate::import::Report;
use crate::shapes::bearing_deg;
use crate::table::litchi::action;

const MOST_WAYPOINTS: usize = 99;
const LONGEST_LEG_M: f64 = 1990.0;
const HEIGHTS_M: RangeInclusive<f64> = -200.0..=500.0;
const LONGEST_STAY_MS: f64 = 32_000.0;
/// How far the stops that Litchi adds may run over the battery's planned time, into its reserve.
const GREATEST_OVERRUN: f64 = 1.05;

pub(super) fn write(sortie: &Sortie, report: &mut Report) -> Result<Vec<u8>, String> {
    let stops = with_short_legs(stops(&sortie.flight, report)?);
    if stops.len() > MOST_WAYPOINTS {
        return Err(format!("it has {} waypoints and Litchi holds {MOST_WAYPOINTS}; {FEWER_ITEMS}", stops.len()));
    }
    check_battery(sortie, &stops, report)?;
    let turns_nose =
        |stop: &Stop| stop.nose != Nose::Ahead || stop.steps.iter().any(|step| matches!(step, Step::Turn { .. }));
    let heading_mode = if stops.iter().any(turns_nose) { "Custom" } else { "Auto" };
    let cruise_m_s = rounded(sortie.task.transit_speed_m_s, 1);
    report.note(format!(
        "The file cannot hold these, so set them in Litchi: path mode Straight Lines, heading mode {heading_mode}, \
         finish action Land"
    ));
    report.note(format!(
        "Litchi changes speed and takes photos by distance only while it has signal; without, it keeps the \
         cruising speed, which should be {cruise_m_s} m/s"
    ));
    if heading_mode == "Custom" {
        report.note("Litchi turns the nose gradually from one waypoint's heading to the next");
    }
    let slots: String = (1..=action::SLOTS).map(|slot| format!("actiontype{slot},actionparam{slot},")).collect();
    let mut text = format!(
        "latitude,longitude,altitude(m),heading(deg),curvesize(m),rotationdir,gimbalmode,gimbalpitchangle,{slots}\
         altitudemode,speed(m/s),poi_latitude,poi_longitude,poi_altitude(m),poi_altitudemode,photo_timeinterval,\
         photo_distinterval\r\n"
    );
    for (index, stop) in stops.iter().enumerate() {
        let leg = &stops[index.min(stops.len() - 2)..];
        let cells: Vec<String> =
            row(stop, bearing_deg(leg[0].at, leg[1].at), report)?.iter().map(f64::to_string).collect();
        text.extend([&cells.join(","), "\r\n"]);
    }
    Ok(text.into_bytes())
}

fn row(stop: &Stop, course_deg: f64, report: &mut Report) -> Result<Vec<f64>, String> {
    if !HEIGHTS_M.contains(&stop.height_m) {
        return Err(format!("it flies {:.0} m above the pad, and Litchi takes -200 to 500 m", stop.height_m));
    }
    let (heading_deg, gimbal_mode, target) = match stop.nose {
        Nose::Ahead => (course_deg, 0.0, [0.0; 3]),
        Nose::Fixed { heading_deg } => (heading_deg, 0.0, [0.0; 3]),
        Nose::Toward { at, height_m } => {
            (bearing_deg(stop.at, at), 1.0, [rounded(at.lat, 8), rounded(at.lon, 8), rounded(height_m, 2)])
        }
    };
    let heading_deg = rounded(heading_deg.rem_euclid(360.0), 1) % 360.0;
    let mut cells = vec![rounded(stop.at.lat, 8), rounded(stop.at.lon, 8), rounded(stop.height_m, 2)];
    cells.extend([heading_deg, 0.0, 0.0, gimbal_mode, 0.0]);
    cells.extend(actions(stop, report)?.into_iter().flat_map(|(code, parameter)| [code.into(), rounded(parameter, 0)]));
    // A speed of zero would be the cruising speed.
    cells.extend([0.0, rounded(stop.speed_m_s, 2).max(0.01)]);
    cells.extend(target);
    cells.extend([0.0, -1.0, stop.photo_every_m.map_or(-1.0, |every_m| rounded(every_m, 2))]);
    Ok(cells)
}

fn actions(stop: &Stop, report: &mut Report) -> Result<Vec<(i8, f64)>, String> {
    let mut actions = Vec::new();
    for &step in &stop.steps {
        match step {
            Step::Hover { seconds } => {
                let stays = (seconds * 1000.0 / LONGEST_STAY_MS).ceil();
                let stay = (action::STAY, seconds * 1000.0 / stays);
                actions.extend(std::iter::repeat_n(stay, (stays as usize).min(action::SLOTS + 1)));
            }
            Step::Turn { heading_deg } => actions.push((action::ROTATE, heading_deg.rem_euclid(360.0))),
            Step::Tilt { pitch_deg, yaw_deg } => {
                actions.push((action::TILT, within_reach([pitch_deg, yaw_deg], 0.0, false, report)[0]));
            }
            Step::Photo | Step::FirstPhoto => actions.push((action::PHOTO, 0.0)),
            Step::StartVideo => actions.push((action::START_VIDEO, 0.0)),
            Step::StopVideo => actions.push((action::STOP_VIDEO, 0.0)),
        }
    }
    if actions.len() > action::SLOTS {
        return Err(format!("a waypoint needs more than Litchi's {} actions, of up to 32 s each", action::SLOTS));
    }
    actions.resize(action::SLOTS, (action::NONE, 0.0));
    Ok(actions)
}

/// Cuts legs that are too long for the aircraft into equal parts.
fn with_short_legs(stops: Vec<Stop>) -> Vec<Stop> {
    let mut all = Vec::new();
    for (index, from) in stops.iter().enumerate() {
        all.push(from.clone());
        let Some(to) = stops.get(index + 1) else { break };
        let (frame, parts) = (LocalFrame::new(from.at), (from.distance_m(to) / LONGEST_LEG_M).ceil());
        all.extend((1..parts as u32).map(|part| f64::from(part) / parts).map(|share| Stop {
            at: frame.to_lat_lon(frame.to_metres(to.at).map(|metres| metres * share)),
            height_m: from.height_m + (to.height_m - from.height_m) * share,
            steps: Vec::new(),
            ..from.clone()
        }));
    }
    all
}

/// On straight lines, which its actions need, Litchi stops even where the plan flies through.
fn check_battery(Sortie { task, flight, .. }: &Sortie, stops: &[Stop], report: &mut Report) -> Result<(), String> {
    let passed = stops.windows(3).filter(|around| around[1].is_flown_through(&around[0], &around[2]));
    let lost_s = |around: &[Stop]| {
        // On short legs the aircraft never regains its speed.
        let (leg_m, speed_m_s) = (around[1].distance_m(&around[2]), around[1].speed_m_s);
        let peak_m_s = speed_m_s.min((leg_m * task.profile.acceleration_m_s2).sqrt());
        leg_m / peak_m_s + peak_m_s / task.profile.acceleration_m_s2 - leg_m / speed_m_s
    };
    let extra_s: f64 = passed.map(lost_s).sum();
    if task.battery_s(flight.duration_s() + extra_s) > task.profile.endurance_s * GREATEST_OVERRUN {
        return Err(format!(
            "Litchi stops at every waypoint, which takes {extra_s:.0} s that the battery does not have; {FEWER_ITEMS}"
        ));
    }
    if extra_s > 0.0 {
        report.note("Litchi stops at every waypoint, so a flight takes longer than planned");
    }
    Ok(())
}
