//! Paths through the air, and the way between a pad and the work.

use artex_mission::{AircraftProfile, Limits, LocalFrame, PathPoint, Problem, Terrain};

use crate::{Level, Obstacles, Occupied, Spot, Xy};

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
}

impl Node {
    /// Where `point` is in `frame`.
    pub fn of(frame: &LocalFrame, point: &PathPoint) -> Self {
        Self { at: Xy::of(frame, point.position()), msl_m: point.msl_m, speed_m_s: point.speed_m_s, work: point.work }
    }

    /// Where this node of `frame` is on the globe.
    pub fn point(&self, frame: &LocalFrame) -> PathPoint {
        let at = self.at.position(frame);
        PathPoint { lat: at.lat, lon: at.lon, msl_m: self.msl_m, speed_m_s: self.speed_m_s, work: self.work }
    }

    /// The node `share` of the way along the leg from here to `end`.
    pub fn towards(&self, end: &Self, share: f64) -> Self {
        Self { at: self.at.towards(end.at, share), msl_m: self.msl_m + (end.msl_m - self.msl_m) * share, ..*end }
    }
}

/// All that limits a path, other aircraft apart.
#[derive(Clone, Copy)]
pub struct Airspace<'a> {
    /// The frame of every [`Xy`].
    pub frame: LocalFrame,
    /// Zones and fences, in that frame.
    pub obstacles: &'a Obstacles,
    /// The ground that travels with tasks. Transits follow it.
    pub ground: &'a dyn Terrain,
    /// The source that it was sampled from. If it is at hand, work follows that instead.
    pub source: Option<&'a dyn Terrain>,
    /// What a path may not break.
    pub limits: Limits,
    /// What the aircraft can do.
    pub profile: AircraftProfile,
    /// Ground speed where the slope allows it.
    pub speed_m_s: f64,
}

impl Airspace<'_> {
    /// The shortest way around the obstacles, both ends included.
    pub fn way(&self, from: Xy, to: Xy) -> Result<Vec<Xy>, Problem> {
        self.obstacles.way(from, to).ok_or_else(|| {
            let message = "No-fly zones or a fence leave no way to this place, with the zone margin kept.";
            Problem::blocking("no_way", message).at(to.position(&self.frame))
        })
    }

    /// The ground at a pad.
    pub fn standing_on(&self, pad: Xy) -> Result<Node, Problem> {
        Ok(Node { at: pad, msl_m: self.ground_m(self.ground, pad)?, speed_m_s: self.speed_m_s, work: false })
    }

    /// The least air that an aircraft needs above `pad` to take off.
    pub fn least_column(&self, pad: Xy) -> Result<Occupied, Problem> {
        let ground = self.standing_on(pad)?;
        Ok(Occupied::along(&[ground, Node { msl_m: ground.msl_m + self.limits.clearance_m, ..ground }]))
    }

    /// From the ground at `pad` straight up, across at `height_m` above the ground, and straight up
    /// or down to `target`.
    pub fn transit(&self, pad: Xy, height_m: f64, target: &Node) -> Result<Vec<Node>, Problem> {
        let arrival = self.arrival(height_m, target)?;
        let mut path = vec![self.standing_on(pad)?];
        path.extend(self.cross((pad, Level::Ground(height_m)), height_m, (target.at, arrival))?);
        if !matches!(arrival, Level::Pinned(_)) {
            path.push(Node { work: false, ..*target });
        }
        self.pace(&mut path);
        Ok(path)
    }

    /// A transit flown the other way.
    pub fn reversed(&self, mut transit: Vec<Node>) -> Vec<Node> {
        transit.reverse();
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
        let hop_m = (target.msl_m - self.ground_m(self.ground, target.at)? - height_m).abs();
        let needless_m = if self.ground.resolution_m().is_some() { 4.0 } else { 0.01 };
        Ok(if hop_m < needless_m { Level::Pinned(target.msl_m) } else { Level::Ground(height_m) })
    }

    /// A path between two places, around the obstacles and over the ground that travels with tasks.
    pub(crate) fn cross(&self, from: (Xy, Level), height_m: f64, to: (Xy, Level)) -> Result<Vec<Node>, Problem> {
        let way = self.way(from.0, to.0)?;
        let corners = way[1..way.len() - 1].iter().map(|&at| (at, Level::Ground(height_m)));
        let spots: Vec<Spot> =
            [from].into_iter().chain(corners).chain([to]).map(|(at, level)| Spot { at, level, work: false }).collect();
        // The sampled ground misses detail between its samples, so keep further from the limits.
        let slack_m = self.ground.resolution_m().map_or(0.0, |step| (step / 5.0).min(8.0));
        Self { source: None, ..*self }.follow_with_slack(&spots, slack_m)
    }

    /// Slows each leg down to what the rates of climb and descent allow.
    pub(crate) fn pace(&self, path: &mut [Node]) {
        for index in 0..path.len() {
            let (from, to) = (path[index.saturating_sub(1)], path[index]);
            let (run, rise) = (from.at.distance(to.at), to.msl_m - from.msl_m);
            let allowed = run / crate::timing::vertical_s(rise, &self.profile);
            // Rounding down lets neighbouring legs share a speed, which saves mission items.
            let slowed = ((allowed * 2.0).floor() / 2.0).max(SLOWEST_M_S);
            path[index].speed_m_s = if run < VERTICAL_M || allowed >= self.speed_m_s { self.speed_m_s } else { slowed };
        }
    }
}

/// One path from a transit to the start of `route`, the route, and a transit from its end.
pub fn round_trip(out: &[Node], route: &[Node], back: &[Node]) -> Vec<Node> {
    let mut path = [out, &route[1..], &back[1..]].concat();
    // Work that is a single point above the pad still needs a point on the way up and one on the way down.
    if path.len() == 3 {
        path.insert(2, path[1]);
    }
    path
}

/// How many items an autopilot needs to hold a path.
pub fn mission_items(path: &[Node]) -> usize {
    const HOME_AND_SET_UP: usize = 6;
    let changes =
        |leg: &[Node]| usize::from(leg[0].speed_m_s != leg[1].speed_m_s) + usize::from(leg[0].work != leg[1].work);
    HOME_AND_SET_UP + path.len() + path.windows(2).map(changes).sum::<usize>()
}
