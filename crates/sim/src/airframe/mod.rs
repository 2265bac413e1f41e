//! A point that follows straight legs within a multirotor's limits.

use std::collections::VecDeque;

use artex_flight::wire::wind_report;
use artex_mission::{AircraftProfile, Wind};

/// Metres east, north and up.
pub type Vector = [f64; 3];

/// A corner is passed at the speed of a turn that would miss it by this much.
const CORNER_CUT_M: f64 = 1.0;
/// Shorter legs have no direction of their own.
const SHORTEST_M: f64 = 1e-6;
/// Legs that are steeper than about 87 degrees count as vertical.
const VERTICAL_SLOPE: f64 = 20.0;
/// The extra power that flying through the air at top speed takes, as a share of the power in a hover.
const DRAG_SHARE: f64 = 0.5;
/// Keeps a profile with a zero or missing limit from stopping time.
const LEAST_LIMIT: f64 = 0.05;

/// A straight path from wherever the previous leg ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leg {
    pub to: Vector,
    pub ground_speed_m_s: f64,
    /// How long to hover at its end.
    pub dwell_s: f64,
    /// The mission item that its end completes.
    pub item: Option<u16>,
    /// Whether its end is on the ground.
    pub lands: bool,
}

impl Leg {
    pub fn to(to: Vector, ground_speed_m_s: f64) -> Self {
        Self { to, ground_speed_m_s, dwell_s: 0.0, item: None, lands: false }
    }
}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    leg: Leg,
    direction: Vector,
    left_m: f64,
    top_speed: f64,
    exit_speed: f64,
}

#[derive(Debug)]
pub struct Airframe {
    profile: AircraftProfile,
    position: Vector,
    direction: Vector,
    /// Along the path, climbing included.
    speed: f64,
    heading_deg: f64,
    /// The air's velocity.
    wind: Vector,
    path: VecDeque<Stretch>,
    /// Brakes along the path, and waits there.
    pub paused: bool,
}

impl Airframe {
    pub fn new(mut profile: AircraftProfile) -> Self {
        let AircraftProfile { top_speed_m_s, acceleration_m_s2, climb_m_s, descent_m_s, .. } = &mut profile;
        for limit in [top_speed_m_s, acceleration_m_s2, climb_m_s, descent_m_s] {
            *limit = limit.max(LEAST_LIMIT);
        }
        let (position, direction) = ([0.0; 3], [0.0; 3]);
        Self {
            profile,
            position,
            direction,
            speed: 0.0,
            heading_deg: 0.0,
            wind: [0.0; 3],
            path: VecDeque::new(),
            paused: false,
        }
    }

    /// Takes effect with the next path.
    pub fn set_wind(&mut self, wind: Wind) {
        let report = wind_report(wind);
        self.wind = [report.wind_y, report.wind_x, 0.0].map(|part| if part.is_finite() { part.into() } else { 0.0 });
    }

    /// The power drawn, as a multiple of that for the same motion in still air.
    pub fn effort(&self) -> f64 {
        let (ground, top) = (self.velocity(), self.profile.top_speed_m_s);
        let air = along(ground, self.wind, -1.0);
        1.0 + DRAG_SHARE * (dot(air, air) - dot(ground, ground)) / (top * top)
    }

    /// Stops dead.
    pub fn wreck(&mut self) {
        self.speed = 0.0;
        self.path.clear();
    }

    pub fn position(&self) -> Vector {
        self.position
    }

    pub fn velocity(&self) -> Vector {
        self.direction.map(|part| part * self.speed)
    }

    pub fn heading_deg(&self) -> f64 {
        self.heading_deg
    }

    /// Where braking at once would end.
    pub fn stopping_point(&self) -> Vector {
        along(self.position, self.direction, self.braking_m())
    }

    /// Whether the leg being flown ends on the ground.
    pub fn is_landing(&self) -> bool {
        self.path.front().is_some_and(|stretch| stretch.leg.lands)
    }

    /// Whether the leg would end that soon at the present speed.
    pub fn arrives_within(&self, seconds: f64) -> bool {
        self.path.front().is_some_and(|stretch| stretch.left_m < self.speed * seconds)
    }

    /// Takes a new path, first braking to a stop unless it carries straight on.
    pub fn follow(&mut self, legs: Vec<Leg>) {
        let carries_on = legs
            .first()
            .map(|&leg| self.stretch(self.position, leg))
            .is_some_and(|first| dot(first.direction, self.direction) > 0.9999 && first.left_m >= self.braking_m());
        let brake = Leg::to(self.stopping_point(), f64::INFINITY);
        let brake = (self.speed > 0.0 && !carries_on).then_some(brake);
        let mut from = self.position;
        let legs = brake.into_iter().chain(legs);
        self.path = legs.map(|leg| self.stretch(std::mem::replace(&mut from, leg.to), leg)).collect();
        self.paused = false;

        // Each leg must end slowly enough for its corner, and for everything after it.
        for index in (usize::from(brake.is_some()) + 1..self.path.len()).rev() {
            let (this, next) = (self.path[index - 1], self.path[index]);
            let can_brake_from = self.speed_over(next.exit_speed, next.left_m);
            self.path[index - 1].exit_speed =
                self.corner_speed(&this, &next).min(this.top_speed).min(next.top_speed).min(can_brake_from);
        }
    }

    /// Flies for `most_s`, or less if a leg ends sooner. Returns the time taken and that leg.
    pub fn fly(&mut self, most_s: f64) -> (f64, Option<Leg>) {
        let Some(mut stretch) = self.path.pop_front() else { return (most_s, None) };
        let taken_s = if stretch.left_m > 0.0 {
            self.travel(&mut stretch, most_s)
        } else {
            let hover_s = stretch.leg.dwell_s.min(most_s);
            stretch.leg.dwell_s -= hover_s;
            hover_s
        };
        if stretch.left_m > 0.0 || stretch.leg.dwell_s > 0.0 {
            self.path.push_front(stretch);
            return (taken_s, None);
        }
        (taken_s, Some(stretch.leg))
    }

    fn travel(&mut self, stretch: &mut Stretch, most_s: f64) -> f64 {
        let (before, change) = (self.speed, self.profile.acceleration_m_s2 * most_s);
        // The speed at the end of this step from which the exit speed can just be reached.
        let room = self.speed_over(stretch.exit_speed, stretch.left_m).powi(2) - change * before;
        let braking_limit = (change * change / 4.0 + room.max(0.0)).sqrt() - change / 2.0;
        let wanted = if self.paused { 0.0 } else { stretch.top_speed.min(braking_limit) };
        self.speed = wanted.clamp((before - change).max(0.0), before + change);
        self.direction = stretch.direction;
        if !is_vertical(self.direction) {
            self.heading_deg = self.direction[0].atan2(self.direction[1]).to_degrees().rem_euclid(360.0);
        }

        let mean_speed = (before + self.speed) / 2.0;
        let mut taken_s = most_s;
        if mean_speed * most_s < stretch.left_m - SHORTEST_M {
            stretch.left_m -= mean_speed * most_s;
        } else {
            self.speed = stretch.exit_speed.min(self.speed_over(before, stretch.left_m));
            taken_s = most_s.min(2.0 * stretch.left_m / (before + self.speed));
            stretch.left_m = 0.0;
        }
        self.position = along(stretch.leg.to, stretch.direction, -stretch.left_m);
        taken_s
    }

    fn stretch(&self, from: Vector, leg: Leg) -> Stretch {
        let offset = along(leg.to, from, -1.0);
        let length_m = dot(offset, offset).sqrt();
        if length_m < SHORTEST_M {
            return Stretch { leg, direction: [0.0; 3], left_m: 0.0, top_speed: 0.0, exit_speed: 0.0 };
        }
        let direction @ [east, north, up] = offset.map(|part| part / length_m);
        // Its top speed holds both over the ground and through the air.
        let (top, level) = (self.profile.top_speed_m_s, east.hypot(north).max(SHORTEST_M));
        let tailwind = dot(self.wind, direction) / level;
        let in_wind = tailwind + (top * top - dot(self.wind, self.wind) + tailwind * tailwind).max(0.0).sqrt();
        let ground_speed = leg.ground_speed_m_s.min(top).min(in_wind).max(LEAST_LIMIT);
        let vertical_speed = if up > 0.0 { self.profile.climb_m_s } else { self.profile.descent_m_s };
        let top_speed = (ground_speed / east.hypot(north)).min(vertical_speed / up.abs());
        Stretch { leg, direction, left_m: length_m, top_speed, exit_speed: 0.0 }
    }

    fn corner_speed(&self, this: &Stretch, next: &Stretch) -> f64 {
        if this.leg.dwell_s > 0.0 || is_vertical(this.direction) != is_vertical(next.direction) {
            return 0.0;
        }
        let half_turn_cos = ((1.0 + dot(this.direction, next.direction)) / 2.0).clamp(0.0, 1.0).sqrt();
        let radius_m = CORNER_CUT_M * half_turn_cos / (1.0 - half_turn_cos);
        (self.profile.acceleration_m_s2 * radius_m).sqrt()
    }

    /// The speed after accelerating over a distance.
    fn speed_over(&self, speed: f64, distance_m: f64) -> f64 {
        (speed * speed + 2.0 * self.profile.acceleration_m_s2 * distance_m).sqrt()
    }

    fn braking_m(&self) -> f64 {
        self.speed * self.speed / (2.0 * self.profile.acceleration_m_s2)
    }
}

fn is_vertical([east, north, up]: Vector) -> bool {
    up.abs() > VERTICAL_SLOPE * east.hypot(north)
}

fn along(from: Vector, direction: Vector, distance: f64) -> Vector {
    std::array::from_fn(|axis| from[axis] + direction[axis] * distance)
}

fn dot(a: Vector, b: Vector) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests;
