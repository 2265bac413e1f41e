//! How long a path takes. Every time in a plan comes from here.

use artex_mission::AircraftProfile;

use crate::Node;
use crate::path::VERTICAL_M;

const SPOOL_UP_S: f64 = 3.0;
const TOUCHDOWN_S: f64 = 5.0;
/// How near to a corner an autopilot passes. The nearer, the more it slows.
const CORNER_RADIUS_M: f64 = 2.0;

/// A straight leg, measured along itself.
struct Leg {
    length_m: f64,
    direction: [f64; 3],
    top_speed: f64,
    is_vertical: bool,
}

/// The least time in which the aircraft can change its height by `rise_m`.
pub(crate) fn vertical_s(rise_m: f64, profile: &AircraftProfile) -> f64 {
    rise_m.abs() / if rise_m > 0.0 { profile.climb_m_s } else { profile.descent_m_s }
}

impl Leg {
    fn new(from: &Node, to: &Node, profile: &AircraftProfile) -> Self {
        let (step, rise) = (to.at - from.at, to.msl_m - from.msl_m);
        let length_m = (step.dot(step) + rise * rise).sqrt().max(1e-9);
        let least_s = (step.length() / to.speed_m_s).max(vertical_s(rise, profile)).max(1e-9);
        let direction = [step.x, step.y, rise].map(|part| part / length_m);
        Self { length_m, direction, top_speed: length_m / least_s, is_vertical: step.length() < VERTICAL_M }
    }

    /// The speed at the corner into `next`: none for a right angle or more, or beside a vertical leg.
    fn corner_speed(&self, next: &Self, acceleration: f64) -> f64 {
        let cosine = (0..3).map(|axis| self.direction[axis] * next.direction[axis]).sum::<f64>().min(1.0);
        if cosine <= 0.0 || self.is_vertical || next.is_vertical {
            return 0.0;
        }
        let arc_radius_m = CORNER_RADIUS_M * ((1.0 + cosine) / (1.0 - cosine)).sqrt();
        (self.top_speed.min(next.top_speed) * cosine).min((acceleration * arc_radius_m).sqrt())
    }

    fn seconds(&self, entry: f64, exit: f64, acceleration: f64) -> f64 {
        let ends = f64::midpoint(entry * entry, exit * exit);
        let peak = (acceleration * self.length_m + ends).sqrt().min(self.top_speed);
        let cruise_m = self.length_m - (peak * peak - ends) / acceleration;
        (2.0 * peak - entry - exit) / acceleration + cruise_m.max(0.0) / peak
    }
}

/// The time of reaching each node of a path that begins and ends in a hover.
pub fn arrival_times(path: &[Node], profile: &AircraftProfile) -> Vec<f64> {
    let acceleration = profile.acceleration_m_s2;
    let legs: Vec<Leg> = path.windows(2).map(|ends| Leg::new(&ends[0], &ends[1], profile)).collect();
    let reachable = |speed: f64, leg: &Leg| (speed * speed + 2.0 * acceleration * leg.length_m).sqrt();
    let mut speeds = vec![0.0; path.len()];
    for at in (1..legs.len()).filter(|&at| path[at].marks.hold_s == 0.0) {
        speeds[at] = legs[at - 1].corner_speed(&legs[at], acceleration).min(reachable(speeds[at - 1], &legs[at - 1]));
    }
    for at in (1..legs.len()).rev() {
        speeds[at] = speeds[at].min(reachable(speeds[at + 1], &legs[at]));
    }
    let mut times = vec![0.0; path.len()];
    for (at, leg) in legs.iter().enumerate() {
        times[at + 1] = times[at] + path[at].marks.hold_s + leg.seconds(speeds[at], speeds[at + 1], acceleration);
    }
    times
}

/// The time at each node of a path from the ground to the ground.
pub fn flight_times(path: &[Node], profile: &AircraftProfile) -> Vec<f64> {
    let mut times = arrival_times(path, profile);
    times.iter_mut().skip(1).for_each(|time| *time += SPOOL_UP_S);
    if let Some(landing) = times.last_mut() {
        *landing += TOUCHDOWN_S;
    }
    times
}
