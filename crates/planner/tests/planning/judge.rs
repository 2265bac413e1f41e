//! Checks of whole plans that use neither the validator nor the planner's indexes.

use artex_airspace::{Node, Traffic, Xy, join};
use artex_mission::{AircraftProfile, Flight, Geometry, LatLon, Payload, Plan, Role, Settings, Sortie, Vertex};

use crate::world::World;

fn distance_m(a: &Node, b: &Node) -> f64 {
    a.at.distance(b.at).hypot(a.msl_m - b.msl_m)
}

/// Points at most `step_m` apart along a path.
fn along(path: &[Node], step_m: f64) -> Vec<Node> {
    let leg = |ends: &[Node]| {
        let steps = (distance_m(&ends[0], &ends[1]) / step_m).ceil().max(1.0) as u32;
        (0..=steps).map(|step| ends[0].towards(&ends[1], f64::from(step) / f64::from(steps))).collect::<Vec<_>>()
    };
    path.windows(2).flat_map(leg).collect()
}

/// The least distance between two paths, to within a few centimetres.
pub fn closest_m(first: &[Node], second: &[Node]) -> f64 {
    let to_leg = |point: &Node, [a, b]: [&Node; 2]| {
        let projected = (point.at - a.at).dot(b.at - a.at) + (point.msl_m - a.msl_m) * (b.msl_m - a.msl_m);
        distance_m(point, &a.towards(b, (projected / distance_m(a, b).powi(2).max(1e-9)).clamp(0.0, 1.0)))
    };
    let to_second =
        |point: &Node| second.windows(2).map(|leg| to_leg(point, [&leg[0], &leg[1]])).fold(f64::MAX, f64::min);
    along(first, 5.0).iter().map(to_second).fold(f64::MAX, f64::min)
}

/// A shape's edges, and whether it has an inside.
pub struct Outline(pub Vec<[Xy; 2]>, bool);

impl Outline {
    pub fn distance_m(&self, point: Xy) -> f64 {
        self.0.iter().map(|edge| point.distance(point.nearest_on(*edge))).fold(f64::MAX, f64::min)
    }

    pub fn holds(&self, point: Xy) -> bool {
        let ray = [point, point + Xy { x: 81_234.5, y: 56_789.1 }];
        self.1 && self.0.iter().filter(|edge| Xy::crossing(ray, **edge).is_some()).count() % 2 == 1
    }
}

impl World {
    pub fn nodes(&self, flight: &Flight) -> Vec<Node> {
        flight.points.iter().map(|point| Node::of(&self.frame, &point.at)).collect()
    }

    pub fn work_legs(&self, plan: &Plan) -> Vec<[Xy; 2]> {
        let legs = |path: Vec<Node>| {
            path.windows(2).filter(|leg| leg[1].work).map(|leg| [leg[0].at, leg[1].at]).collect::<Vec<_>>()
        };
        plan.sorties.iter().flat_map(|sortie| legs(self.nodes(&sortie.flight))).collect()
    }

    pub fn work_m(&self, plan: &Plan) -> f64 {
        self.work_legs(plan).iter().map(|[a, b]| a.distance(*b)).sum()
    }

    pub fn outline(&self, shape: &Geometry) -> Outline {
        let edges = |vertices: &[Vertex], closes: bool| {
            let points: Vec<Xy> =
                vertices.iter().chain(vertices.first().filter(|_| closes)).map(|v| self.xy(v.position())).collect();
            points.windows(2).map(|ends| [ends[0], ends[1]]).collect::<Vec<_>>()
        };
        match shape {
            Geometry::Point { at } => Outline(edges(std::slice::from_ref(at), true), false),
            Geometry::Line { vertices } => Outline(edges(vertices, false), false),
            Geometry::Polygon(area) => {
                Outline(area.holes.iter().chain([&area.outer]).flat_map(|ring| edges(ring, true)).collect(), true)
            }
        }
    }

    /// How far a point is from the nearest zone or fence; negative on the wrong side of one.
    pub fn room_m(&self) -> impl Fn(Xy) -> f64 {
        let obstacles =
            self.mission.features.iter().filter(|feature| matches!(feature.role, Role::NoFly { .. } | Role::Fence));
        let outlines: Vec<_> = obstacles.map(|shape| (self.outline(&shape.geometry), &shape.role)).collect();
        move |point| {
            let room = |(outline, role): &(Outline, &Role)| match role {
                _ if outline.holds(point) != (**role == Role::Fence) => -1.0,
                Role::NoFly { radius_m } => outline.distance_m(point) - radius_m,
                _ => outline.distance_m(point),
            };
            outlines.iter().map(room).fold(f64::MAX, f64::min)
        }
    }

    pub fn judge(&self, plan: &Plan) {
        let settings = &self.mission.settings;
        for (index, sortie) in plan.sorties.iter().enumerate() {
            let mut profiles = settings.fleet.iter().flat_map(|group| vec![group.profile; group.count as usize]);
            let profile =
                profiles.nth(sortie.aircraft[1..].parse::<usize>().expect("a number") - 1).expect("an aircraft");
            self.judge_flight_of(&sortie.flight, profile);
            assert!(sortie.task.battery_s(sortie.flight.duration_s()) <= profile.endurance_s);
            assert!(sortie.flight.litres() <= profile.tank_l + 0.01);
            assert_eq!(sortie.flight.points[sortie.flight.points.len() - 2].route_m, sortie.task.route_length_m());
            for earlier in &plan.sorties[..index] {
                assert!(earlier.start_s <= sortie.start_s);
                if earlier.aircraft == sortie.aircraft {
                    assert!(earlier.start_s + earlier.flight.duration_s() + profile.swap_s <= sortie.start_s + 1e-6);
                } else {
                    assert!(earlier.task.pad.distance_m(sortie.task.pad) >= settings.limits.separation_m);
                    self.judge_separation(earlier, sortie);
                }
            }
        }
        self.judge_coverage(plan);
    }

    pub fn judge_flight(&self, flight: &Flight) {
        self.judge_flight_of(flight, self.mission.settings.fleet[0].profile);
    }

    pub fn judge_flight_of(&self, flight: &Flight, profile: AircraftProfile) {
        let Settings { limits, wind, altitude_m, ref payload, .. } = self.mission.settings;
        let lowest_m = if matches!(payload, Payload::Spray(_)) { altitude_m / 2.0 } else { limits.clearance_m };
        let obstacles = self.mission.features.iter().filter_map(|shape| match shape.role {
            Role::Obstacle { height_m, radius_m } => Some((self.outline(&shape.geometry), height_m, radius_m)),
            _ => None,
        });
        let obstacles: Vec<_> = obstacles.collect();
        let (path, room_m) = (self.nodes(flight), self.room_m());
        for point in along(&path[1..path.len() - 1], 3.0) {
            let height_m = point.msl_m - self.ground_m(point.at);
            assert!((lowest_m - 0.1..=limits.ceiling_m + 0.1).contains(&height_m), "{height_m} m up at {point:?}");
            assert!(room_m(point.at) >= limits.zone_margin_m - 0.01, "inside a margin at {point:?}");
            for (outline, top_m, radius_m) in &obstacles {
                let is_beside =
                    !outline.holds(point.at) && outline.distance_m(point.at) > radius_m + limits.zone_margin_m - 0.11;
                assert!(is_beside || height_m > top_m + limits.zone_margin_m - 0.11, "at an obstacle at {point:?}");
            }
        }
        for point in along(&path, 60.0) {
            let highest_m =
                along(&[point, path[0]], 15.0).iter().map(|on| self.ground_m(on.at)).fold(f64::MIN, f64::max);
            assert!(
                path[0].msl_m + flight.return_height_m >= highest_m + limits.clearance_m,
                "no return from {point:?}"
            );
        }
        let mut items = 9 + path.len() + 3 * flight.cues.len();
        let from = Xy::heading((90.0 - wind.from_deg).to_radians()) * wind.speed_m_s;
        for (leg, points) in path.windows(2).zip(flight.points.windows(2)) {
            let seconds = points[1].time_s - points[0].time_s + 1e-6;
            assert!(leg[0].at.distance(leg[1].at) / seconds <= leg[1].speed_m_s + 0.01);
            assert!(
                (-profile.descent_m_s - 0.01..=profile.climb_m_s + 0.01)
                    .contains(&((leg[1].msl_m - leg[0].msl_m) / seconds))
            );
            assert!(((leg[1].at - leg[0].at) * (1.0 / seconds) + from).length() <= 1.05 * profile.top_speed_m_s);
            assert!(points[0].route_m <= points[1].route_m);
            items += usize::from(leg[0].work != leg[1].work) + usize::from(leg[0].speed_m_s != leg[1].speed_m_s);
        }
        assert!(items <= profile.max_mission_items as usize);
    }

    fn judge_separation(&self, earlier: &Sortie, later: &Sortie) {
        let elapsed_s = later.start_s - earlier.start_s + 1e-6;
        if let Some(next) = earlier.flight.points.iter().position(|point| point.time_s > elapsed_s) {
            let closest = closest_m(&self.nodes(&earlier.flight)[next - 1..], &self.nodes(&later.flight));
            assert!(
                closest >= self.mission.settings.limits.separation_m - 0.02,
                "{} and {}: {closest} m",
                earlier.aircraft,
                later.aircraft
            );
        }
    }

    /// Launches sorties one after another, each from the pad given, while all before it still have their
    /// whole flights ahead. Returns how many get into the air.
    pub fn launch_together<'a>(&self, launches: impl IntoIterator<Item = (&'a Sortie, LatLon)>) -> usize {
        let mut traffic: Vec<Traffic> = Vec::new();
        for (sortie, pad) in launches {
            let Ok(flight) = join(&sortie.task, 0.0, pad, &traffic) else { continue };
            self.judge_flight(&flight);
            for other in &traffic {
                let closest = closest_m(&self.nodes(&flight), &self.nodes(&other.flight));
                assert!(closest >= self.mission.settings.limits.separation_m - 0.02, "{closest} m apart");
            }
            traffic.push(Traffic { flight, next_point: 0 });
        }
        traffic.len()
    }
}

pub fn warning_codes(plan: &Plan) -> Vec<&'static str> {
    plan.warnings.iter().map(|warning| warning.code).collect()
}
