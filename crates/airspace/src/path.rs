//! Paths through the air, and the way between a pad and the work.

use artex_mission::{AircraftProfile, Limits, LocalFrame, PathPoint, Problem, Terrain, Wind};

use crate::heights::SOUNDING_M;
use crate::{Level, Marks, Obstacles, Occupied, Spot, Structures, Xy};

/// Legs shorter than this over the ground are vertical.
pub(crate) const VERTICAL_M: f64 = 0.01;
/// Autopilots ignore or refuse lower speeds. On steeper legs their own climb limit takes over.
const SLOWEST_M_S: f64 = 0.5;

/// A point of a path in a local frame, and how the leg that ends at it is flown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    /// Its place.
    pub at: Xy,
    /// Metres above sea level.
    pub msl_m: f64,
    /// Ground speed.
    pub speed_m_s: f64,
    /// Whether the payload is on.
    pub work: bool,
    /// What is done on the way and on arrival.
    pub marks: Marks,
}

/// Where the air goes in a second.
pub(crate) fn wind_velocity(wind: &Wind) -> Xy {
    Xy::heading((270.0 - wind.from_deg).to_radians()) * wind.speed_m_s
}

impl Node {
    /// Where `point` is in `frame`.
    pub fn of(frame: &LocalFrame, point: &PathPoint) -> Self {
        let PathPoint { msl_m, speed_m_s, work, .. } = *point;
        Self { at: Xy::of(frame, point.position()), msl_m, speed_m_s, work, marks: Marks::default() }
    }

    /// Where this node of `frame` is on the globe.
    pub fn point(&self, frame: &LocalFrame) -> PathPoint {
        let at = self.at.position(frame);
        PathPoint { lat: at.lat, lon: at.lon, msl_m: self.msl_m, speed_m_s: self.speed_m_s, work: self.work }
    }

    /// The node `share` of the way along the leg from here to `end`.
    pub fn towards(&self, end: &Self, share: f64) -> Self {
        let msl_m = self.msl_m + (end.msl_m - self.msl_m) * share;
        Self { at: self.at.towards(end.at, share), msl_m, marks: end.marks.underway(), ..*end }
    }
}

/// All that limits a path, other aircraft apart.
#[derive(Clone, Copy)]
pub struct Airspace<'a> {
    /// The frame of every [`Xy`].
    pub frame: LocalFrame,
    /// What is flown around, in that frame.
    pub obstacles: &'a Obstacles,
    /// What is flown over.
    pub structures: &'a Structures,
    /// How far beyond their margin a path still stays above them.
    pub above_within_m: f64,
    /// The ground that travels with tasks. Transits follow it.
    pub ground: &'a dyn Terrain,
    /// The source that it was sampled from. If it is at hand, work follows that instead.
    pub source: Option<&'a dyn Terrain>,
    /// What a path may not break.
    pub limits: Limits,
    /// What the aircraft can do.
    pub profile: AircraftProfile,
    /// What the air does.
    pub wind: Wind,
    /// Ground speed where the slope and the wind allow it.
    pub speed_m_s: f64,
}

impl Airspace<'_> {
    /// The shortest way around the obstacles, both ends included.
    pub fn way(&self, from: Xy, to: Xy) -> Result<Vec<Xy>, Problem> {
        self.obstacles.way(from, to).ok_or_else(|| {
            let message = "No-fly zones, obstacles or a fence leave no way to this place, with the zone margin kept.";
            Problem::blocking("no_way", message).at(to.position(&self.frame))
        })
    }

    /// A point that is reached at the usual speed, with nothing to do.
    pub fn node(&self, at: Xy, msl_m: f64) -> Node {
        Node { at, msl_m, speed_m_s: self.speed_m_s, work: false, marks: Marks::default() }
    }

    /// A corner that is reached at the usual speed, with nothing to do.
    pub fn spot(&self, at: Xy, level: Level) -> Spot {
        Spot { at, level, speed_m_s: self.speed_m_s, work: false, marks: Marks::default() }
    }

    /// Whether an aircraft may climb from the ground here.
    pub fn is_open_to_the_sky(&self, pad: Xy) -> bool {
        self.obstacles.is_free(pad) && !self.structures.is_near([pad; 2], 0.0)
    }

    /// The ground at a pad.
    pub fn standing_on(&self, pad: Xy) -> Result<Node, Problem> {
        Ok(self.node(pad, self.ground_m(self.ground, pad)?))
    }

    /// The least air that an aircraft needs above `pad` to take off.
    pub fn least_column(&self, pad: Xy) -> Result<Occupied, Problem> {
        let ground = self.standing_on(pad)?;
        Ok(Occupied::along(&[ground, Node { msl_m: ground.msl_m + self.limits.clearance_m, ..ground }]))
    }

    /// From the ground at `pad` straight up, across at `height_m` above the ground, and straight up
    /// or down to `target`.
    pub fn transit(&self, pad: Xy, height_m: f64, target: &Node) -> Result<Vec<Node>, Problem> {
        self.link(&self.standing_on(pad)?, height_m, target)
    }

    /// Straight up or down from `start`, across at `height_m` above the ground, and straight up or down to `target`.
    pub fn link(&self, start: &Node, height_m: f64, target: &Node) -> Result<Vec<Node>, Problem> {
        let mut path = vec![self.node(start.at, start.msl_m)];
        let arrival = self.arrival(height_m, target)?;
        path.extend(self.cross((start.at, Level::Ground(height_m)), height_m, (target.at, arrival))?);
        path.push(self.node(target.at, target.msl_m));
        path.dedup_by(|next, kept| {
            let is_same = next.at.distance(kept.at) < VERTICAL_M && (next.msl_m - kept.msl_m).abs() < VERTICAL_M;
            if is_same && next.at == target.at && kept.at != start.at {
                (kept.at, kept.msl_m) = (next.at, next.msl_m);
            }
            is_same
        });
        self.pace(&mut path);
        Ok(path)
    }

    /// A transit flown the other way.
    pub fn reversed(&self, mut transit: Vec<Node>) -> Vec<Node> {
        transit.reverse();
        transit.iter_mut().for_each(|node| node.speed_m_s = self.speed_m_s);
        self.pace(&mut transit);
        transit
    }

    /// Heights for transits, nearest to the work's first, that are a separation from it and from each other.
    pub fn transit_heights(&self, work_m: f64) -> Vec<f64> {
        let separation = self.limits.separation_m;
        // Over hills a path strays from its height, and layers are nearer than their heights differ.
        let step = if self.ground.resolution_m().is_some() { separation * 1.05 + 3.5 } else { separation };
        let layers = (1..=8).flat_map(|layer| [-1.0, 1.0].map(|side| work_m + side * step * f64::from(layer)));
        layers.filter(|height| (self.limits.clearance_m..=self.limits.ceiling_m).contains(height)).collect()
    }

    /// The level at which a transit reaches `target`: its own, unless that would leave a needless hop.
    fn arrival(&self, height_m: f64, target: &Node) -> Result<Level, Problem> {
        let target_m = target.msl_m - self.ground_m(self.ground, target.at)?;
        let needless_m = if self.ground.resolution_m().is_some() { 4.0 } else { 0.01 };
        let is_needless = (target_m - height_m).abs() < needless_m
            && target_m >= self.limits.clearance_m
            && !self.structures.is_near([target.at; 2], 2.0 * SOUNDING_M);
        Ok(if is_needless { Level::Pinned(target.msl_m) } else { Level::Ground(height_m) })
    }

    /// A path between two places, around the obstacles and over the ground that travels with tasks.
    pub(crate) fn cross(&self, from: (Xy, Level), height_m: f64, to: (Xy, Level)) -> Result<Vec<Node>, Problem> {
        let way = self.way(from.0, to.0)?;
        let corners = way[1..way.len() - 1].iter().map(|&at| (at, Level::Ground(height_m)));
        let spots: Vec<Spot> =
            [from].into_iter().chain(corners).chain([to]).map(|(at, level)| self.spot(at, level)).collect();
        // The sampled ground misses detail between its samples, so keep further from the limits.
        let slack_m = self.ground.resolution_m().map_or(0.0, |step| (step / 5.0).min(8.0));
        let follow = |turn_radius_m| {
            let profile = AircraftProfile { turn_radius_m, ..self.profile };
            Self { source: None, profile, ..*self }.follow_with_slack(&spots, [None; 2], slack_m)
        };
        // Where a curve has no room, the aircraft slows down for the corners.
        follow(self.profile.turn_radius_m)
            .or_else(|problem| if problem.code == "no_room_to_turn" { follow(0.0) } else { Err(problem) })
    }

    /// Slows each leg down to what the rates of climb and descent, and the top speed through the air, allow.
    pub(crate) fn pace(&self, path: &mut [Node]) {
        let (wind, top) = (wind_velocity(&self.wind), self.profile.top_speed_m_s);
        for index in 1..path.len() {
            let (step, rise) = (path[index].at - path[index - 1].at, path[index].msl_m - path[index - 1].msl_m);
            let in_wind = wind.dot(step.unit()) + (top * top - wind.cross(step.unit()).powi(2)).sqrt();
            let allowed = in_wind.min(step.length() / crate::timing::vertical_s(rise, &self.profile));
            if step.length() >= VERTICAL_M && allowed + 1e-9 < path[index].speed_m_s {
                // Rounding down lets neighbouring legs share a speed, which saves mission items.
                path[index].speed_m_s = ((allowed * 2.0).floor() / 2.0).max(SLOWEST_M_S);
            }
        }
    }
}

/// One path from a transit to the start of `route`, the route, and a transit from its end.
pub fn round_trip(out: &[Node], route: &[Node], back: &[Node]) -> Vec<Node> {
    let mut path = [out, &route[1..], &back[1..]].concat();
    path[out.len() - 1].marks = route[0].marks;
    // Work that is a single point above the pad still needs a point on the way up and one on the way down.
    if path.len() == 3 {
        path.insert(2, Node { marks: Marks::default(), ..path[1] });
    }
    path
}
