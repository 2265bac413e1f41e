//! Checks, by brute force, that a plan does all of its work and sprays nothing else.

use artex_airspace::{Node, Xy};
use artex_mission::{Pattern, Payload, Plan, Role};

use crate::judge::Outline;
use crate::world::World;

/// Points all over a box. An additive sequence spreads them evenly without lining them up with any rows.
fn spread([low, high]: [Xy; 2]) -> impl Iterator<Item = Xy> {
    (0..2000).map(f64::from).map(move |n| Xy {
        x: low.x + (n * 0.754_877_666).fract() * (high.x - low.x),
        y: low.y + (n * 0.569_840_291).fract() * (high.y - low.y),
    })
}

impl World {
    /// Every vertex of a route is visited, and all of a field or a corridor that can be reached is under a line.
    pub fn judge_coverage(&self, plan: &Plan) {
        let settings = &self.mission.settings;
        let (legs, half_m) = (self.work_legs(plan), settings.figures().spacing_m / 2.0);
        if let Payload::Spray(spray) = settings.payload {
            return self.judge_spray(&legs, half_m, spray.buffer_m);
        }
        // The swath sweeps round a corner that is flown with the payload on.
        let paths: Vec<Vec<Node>> = plan.sorties.iter().map(|sortie| self.nodes(&sortie.flight)).collect();
        let pairs = paths.iter().flat_map(|path| path.windows(2));
        let turns: Vec<Xy> = pairs.filter(|pair| pair[0].work && pair[1].work).map(|pair| pair[0].at).collect();
        let is_covered = |point: Xy| {
            turns.iter().any(|turn| turn.distance(point) <= half_m + 0.05)
                || legs.iter().any(|&[a, b]| {
                    let along = (b - a).unit();
                    along.cross(point - a).abs() <= half_m + 0.05
                        && (-0.05..=a.distance(b) + 0.05).contains(&along.dot(point - a))
                })
        };
        // A line may be cut for a zone, an obstacle, or a hole that is one.
        let zones = plan.sorties[0].task.zones.iter().chain(&plan.sorties[0].task.fences);
        let outlines: Vec<Outline> = zones.map(|shape| self.outline(shape)).collect();
        let (room_m, reach_m) = (self.room_m(), settings.limits.zone_margin_m + half_m + 0.3);
        let too_tall = self.mission.features.iter().filter_map(|shape| match shape.role {
            Role::Obstacle { height_m, radius_m } if height_m + settings.limits.zone_margin_m > settings.altitude_m => {
                Some((self.outline(&shape.geometry), radius_m))
            }
            _ => None,
        });
        let too_tall: Vec<(Outline, f64)> = too_tall.collect();
        let is_excused = |point: Xy| {
            let is_near = |outline: &Outline| outline.distance_m(point) < reach_m;
            room_m(point) < reach_m
                || outlines.iter().any(is_near)
                || too_tall
                    .iter()
                    .any(|(it, radius_m)| it.holds(point) || it.distance_m(point) < reach_m + radius_m + 0.6)
                || outlines[..plan.sorties[0].task.zones.len()].iter().any(|zone| zone.holds(point))
        };
        let visited: Vec<Node> = paths.concat();
        for feature in &self.mission.features {
            let outline = self.outline(&feature.geometry);
            let corners = || outline.0.iter().flatten().copied();
            let on_edges =
                || outline.0.iter().flat_map(|&[a, b]| [0.1, 0.5, 0.9].map(|share| (a.towards(b, share), b - a)));
            match &feature.role {
                Role::Work { pattern: Pattern::Waypoint } => {
                    assert!(corners().all(|corner| visited.iter().any(|node| node.at.distance(corner) < 0.02)));
                }
                Role::Work { pattern: Pattern::Scan(scan) } => {
                    let inside = spread(Xy::bounds(corners())).filter(|point| outline.holds(*point));
                    let is_missed = |point: &Xy| !is_covered(*point) && !is_excused(*point);
                    let missed: Vec<Xy> = inside.filter(is_missed).collect();
                    // A thousandth of the field holds two of these points, and by chance a few more.
                    assert!(missed.len() <= 7, "{missed:?} are not covered");
                    for point in missed.into_iter().chain(on_edges().map(|(point, _)| point).filter(is_missed)) {
                        let is_in_sliver =
                            legs.iter().any(|leg| point.distance(point.nearest_on(*leg)) < 1.31 * half_m);
                        assert!(is_in_sliver && scan.direction_deg.is_none(), "{point:?} is not covered");
                    }
                }
                Role::Work { pattern: Pattern::Corridor(corridor) } => {
                    let sides = [corridor.left_m, 0.0, -corridor.right_m];
                    for point in on_edges().flat_map(|(at, step)| sides.map(|side| at + step.unit().left() * side)) {
                        // Lanes cut the inside of a bend.
                        let is_near = |leg: &[Xy; 2]| point.distance(point.nearest_on(*leg)) < 2.0 * half_m + 0.1;
                        assert!(legs.iter().any(is_near) || is_excused(point), "{point:?} is not covered");
                    }
                }
                _ => {}
            }
        }
    }

    fn judge_spray(&self, legs: &[[Xy; 2]], half_m: f64, buffer_m: f64) {
        let work = self.mission.features.iter().filter(|shape| matches!(shape.role, Role::Work { .. }));
        let fields: Vec<Outline> = work.map(|field| self.outline(&field.geometry)).collect();
        for (index, &[a, b]) in legs.iter().enumerate() {
            let aside = (b - a).unit().left() * (half_m - 0.03);
            let wetted = [0.001, 0.25, 0.5, 0.75, 0.999].into_iter().map(|share| a.towards(b, share));
            for point in wetted.flat_map(|middle| [middle + aside, middle - aside]) {
                let is_inside = |field: &Outline| field.holds(point) && field.distance_m(point) > buffer_m - 0.05;
                assert!(fields.iter().any(is_inside), "{point:?} is sprayed");
            }
            let middle = a.towards(b, 0.5);
            let doses = |&[c, d]: &[Xy; 2]| {
                (d - c).unit().cross(middle - c).abs() < half_m
                    && (middle - c).dot(d - c) > 0.0
                    && (middle - d).dot(c - d) > 0.0
            };
            assert!(!legs[..index].iter().any(doses), "{middle:?} is sprayed twice");
        }
    }
}
