//! A flight as DJI's aircraft take it: waypoints that each carry their leg's speed, heading and camera.

use artex_mission::{Action, Equipment, Flight, LatLon, Stance};

use crate::import::Report;
use crate::shapes::{bearing_deg, signed_deg};

const TOP_SPEED_M_S: f64 = 15.0;
/// Waypoints nearer than this are refused by the aircraft.
const LEAST_LEG_M: f64 = 0.6;
/// For a leg straight up or down, where the aircraft's own limit on climbing holds anyway.
const VERTICAL_SPEED_M_S: f64 = 3.0;
/// A camera that follows a place is tilted again only when it is this far off.
const TILT_TOLERANCE_DEG: f64 = 2.0;
/// A bend that is gentler is flown through.
const GENTLE_BEND_DEG: f64 = 20.0;

/// One waypoint, and the leg that starts at it.
#[derive(Clone, Debug)]
pub(super) struct Stop {
    pub at: LatLon,
    /// Above the pad.
    pub height_m: f64,
    /// Done on arriving.
    pub steps: Vec<Step>,
    pub speed_m_s: f64,
    pub nose: Nose,
    /// The distance between photos, if the camera is on.
    pub photo_every_m: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Hover {
        seconds: f64,
    },
    /// -180 to 180.
    Turn {
        heading_deg: f64,
    },
    Tilt {
        pitch_deg: f64,
        yaw_deg: f64,
    },
    Photo,
    /// The first of a run of photos, for which the aircraft need not stop.
    FirstPhoto,
    StartVideo,
    StopVideo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Nose {
    Ahead,
    /// -180 to 180.
    Fixed {
        heading_deg: f64,
    },
    /// The height is above the pad.
    Toward {
        at: LatLon,
        height_m: f64,
    },
}

impl Stop {
    pub fn distance_m(&self, other: &Self) -> f64 {
        self.at.distance_m(other.at).hypot(other.height_m - self.height_m)
    }

    /// Whether the plan has the aircraft keep its speed here.
    pub fn is_flown_through(&self, before: &Self, after: &Self) -> bool {
        let climb_deg =
            |from: &Self, to: &Self| (to.height_m - from.height_m).atan2(from.at.distance_m(to.at)).to_degrees();
        let bend_deg = signed_deg(bearing_deg(self.at, after.at) - bearing_deg(before.at, self.at));
        self.steps.iter().all(|step| *step == Step::FirstPhoto)
            && bend_deg.hypot(climb_deg(self, after) - climb_deg(before, self)) < GENTLE_BEND_DEG
    }
}

/// The flight's points in the air: the first and the last are straight above the pad.
pub(super) fn stops(flight: &Flight, report: &mut Report) -> Result<Vec<Stop>, String> {
    let every_m = match flight.equipment {
        Equipment::None => None,
        Equipment::Camera { every_m } => Some(every_m),
        Equipment::Sprayer { .. } => return Err("this format cannot switch a sprayer; use .plan or .waypoints".into()),
    };
    let pad_m = flight.points[0].at.msl_m;
    let (mut stance, mut tilt_deg) = (Stance::default(), f64::NAN);
    let mut stops: Vec<Stop> = Vec::new();
    for index in 1..flight.points.len() - 1 {
        let (here, next) = (flight.points[index].at, flight.points[index + 1].at);
        let (at, height_m, is_last) = (here.position(), here.msl_m - pad_m, index + 2 == flight.points.len());
        let pitch_to = |target: LatLon, msl_m: f64| (msl_m - here.msl_m).atan2(at.distance_m(target)).to_degrees();
        let mut steps = Vec::new();
        // Mapping needs it, and DJI's gimbals start level.
        if index == 1 && every_m.is_some() {
            report.note("The camera is pointed straight down after take-off");
            steps.push(Step::Tilt { pitch_deg: -90.0, yaw_deg: 0.0 });
        }
        let cued: Vec<Action> = flight.cues.iter().filter(|cue| cue.point == index).map(|cue| cue.action).collect();
        if let Some(Action::LookAt { at: target, height }) = stance.nose.filter(|_| stance.gimbal.is_none())
            && (pitch_to(target, height.metres) - tilt_deg).abs() > TILT_TOLERANCE_DEG
        {
            tilt_deg = pitch_to(target, height.metres);
            steps.push(Step::Tilt { pitch_deg: tilt_deg, yaw_deg: 0.0 });
        }
        for &action in &cued {
            match action {
                Action::Hold { seconds } => steps.extend((seconds > 0.0).then_some(Step::Hover { seconds })),
                Action::Face { heading_deg } => steps.push(Step::Turn { heading_deg: signed_deg(heading_deg) }),
                Action::LookAt { at: target, height } => {
                    tilt_deg = pitch_to(target, height.metres);
                    steps.push(Step::Turn { heading_deg: bearing_deg(at, target) });
                    steps.push(Step::Tilt { pitch_deg: tilt_deg, yaw_deg: 0.0 });
                }
                Action::LookAhead => {}
                Action::Gimbal { pitch_deg, yaw_deg } => {
                    steps.push(Step::Tilt { pitch_deg, yaw_deg: signed_deg(yaw_deg) })
                }
                Action::Photo => steps.push(Step::Photo),
                Action::StartVideo => steps.push(Step::StartVideo),
                Action::StopVideo => steps.push(Step::StopVideo),
            }
        }
        stance = stance.after(cued);
        let photo_every_m = every_m.filter(|_| next.work && !is_last);
        if photo_every_m.is_some() && !here.work {
            steps.push(Step::FirstPhoto);
        }
        let nose = match stance.nose {
            Some(Action::Face { heading_deg }) => Nose::Fixed { heading_deg: signed_deg(heading_deg) },
            Some(Action::LookAt { at, height }) => Nose::Toward { at, height_m: height.metres - pad_m },
            _ => Nose::Ahead,
        };
        let is_vertical = at.distance_m(next.position()) < 0.01;
        let speed_m_s = if is_vertical { VERTICAL_SPEED_M_S } else { next.speed_m_s };
        if !(speed_m_s > 0.0 && speed_m_s <= TOP_SPEED_M_S) {
            return Err(format!(
                "it flies at {speed_m_s:.1} m/s, and DJI's waypoint flights go up to {TOP_SPEED_M_S} m/s"
            ));
        }
        let stop = Stop { at, height_m, steps, speed_m_s, nose, photo_every_m };
        match stops.last_mut() {
            Some(last) if last.distance_m(&stop) < LEAST_LEG_M => {
                let steps = [&last.steps[..], &stop.steps].concat();
                *last = Stop { at: last.at, height_m: last.height_m, steps, ..stop };
            }
            _ => stops.push(stop),
        }
    }
    if stops.len() < 2 { Err("it has only one waypoint, and DJI's aircraft need two".into()) } else { Ok(stops) }
}

/// A gimbal's pitch and yaw, brought within what it can do.
pub(super) fn within_reach(
    [pitch_deg, yaw_deg]: [f64; 2],
    highest_deg: f64,
    pans: bool,
    report: &mut Report,
) -> [f64; 2] {
    if !(-90.0..=highest_deg).contains(&pitch_deg) {
        report.note(format!("A camera angle was brought within the gimbal's range of -90° to {highest_deg}°"));
    }
    if yaw_deg != 0.0 && !pans {
        report.note("A gimbal's yaw was left out, since the camera can only face as the nose does");
    }
    [pitch_deg.clamp(-90.0, highest_deg), if pans { yaw_deg } else { 0.0 }]
}
