//! Back and forth over an area.

use artex_airspace::{Level, Segments, Xy, check_range};
use artex_mission::{Feature, Geometry, Holes, LocalFrame, Payload, Polygon, Problem, Role, Scan, Settings, TaskType};

use super::{Layer, Outlook, check_amount, keep_clear};
use crate::barriers::shrunk;
use crate::control::Stage;
use crate::scene::Scene;
use crate::settings::is_spraying;
use crate::shapes::{check_inside, check_numbers, fault, rings, signed_area_m2, warning};
use crate::sweep::{self, Job, Pass};
use crate::tour::Costs;
use crate::work::{Line, Order, Work};

/// Bounds the work of laying lines in any direction.
const MOST_ROWS: f64 = 20_000.0;
/// Below this altitude, what makes a hole in a field, such as a tree or a barn, may be in the way.
const LOW_WORK_M: f64 = 40.0;
/// The share of a field that the quickest pattern may leave as slivers at the turns, out of the
/// thousandth that a plan may miss. Lines in the user's own direction are flown whole.
const SLIVERS: f64 = 0.0008;
/// More dry ground than this share, beside the buffer, is warned of.
const MOST_DRY: f64 = 0.02;

struct Field<'a> {
    feature: &'a Feature,
    rings: Vec<Vec<Xy>>,
    edges: Segments,
}

impl Layer for Scan {
    fn outlook(&self, settings: &Settings, frame: &LocalFrame, shape: &Feature) -> Result<Outlook, Problem> {
        let numbers = [
            self.direction_deg.and_then(|degrees| check_range("direction", degrees, -360.0..=360.0, "°")),
            check_range("overshoot", self.overshoot_m, 0.0..=1_000.0, " m"),
        ];
        check_numbers(shape, numbers)?;
        if self.cross_hatch && is_spraying(settings) {
            return Err(fault("bad_setting", shape, "is cross-hatched, which would spray it twice"));
        }
        let area = area_of(shape)?;
        check_inside(frame, shape)?;
        let is_low = is_spraying(settings) || settings.altitude_m < LOW_WORK_M;
        let are_obstacles = self.holes.map_or(is_low, |holes| holes == Holes::Obstacle);
        let zone = |hole: &Vec<_>| Feature {
            role: Role::NO_FLY,
            ..Feature::new(Geometry::Polygon(Polygon { outer: hole.clone(), holes: Vec::new() }))
        };
        let hazards = area.holes.iter().filter(|_| are_obstacles).map(zone).collect();
        Ok(Outlook { top_m: settings.altitude_m, beyond_m: self.overshoot_m + settings.spacing_m / 2.0, hazards })
    }

    fn lay(&self, scene: &Scene, shapes: &[&Feature], warnings: &mut Vec<Problem>) -> Result<Vec<Work>, Problem> {
        let settings = scene.settings;
        let fields: Vec<Field> = shapes.iter().map(|shape| Field::new(scene, shape)).collect::<Result<_, _>>()?;
        check_amount(fields.iter().map(|field| area_m2(&field.rings)).sum::<f64>() / settings.spacing_m, shapes[0])?;
        let boxes = fields.iter().map(|field| Xy::bounds(field.rings[0].iter().copied()));
        let rows: f64 = boxes.map(|[low, high]| low.distance(high) / settings.spacing_m).sum();
        if rows > MOST_ROWS {
            let text =
                format!("may take {rows:.0} rows at this spacing, with the other fields, and the limit is {MOST_ROWS}");
            return Err(fault("too_large", shapes[0], &text));
        }

        let groups = if scene.aircraft() > 1 {
            neighbourhoods(&fields, settings.limits.separation_m + settings.spacing_m)
        } else if is_spraying(settings) {
            // Fields that overlap share their rows, so that no ground gets two doses.
            neighbourhoods(&fields, 1e-3)
        } else {
            fields.iter().map(|field| vec![field]).collect()
        };
        let mut works = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            scene.control.report(Stage::Lay, index, groups.len())?;
            for passes in sweeps(self, scene, group, warnings)? {
                let line = |pass: &Pass| Line::new(pass.ends, Level::Ground(settings.altitude_m), pass.row);
                let lines = keep_clear(scene, group[0].feature, passes.iter().map(line).collect(), warnings)?;
                let spare_m2 = SLIVERS * group.iter().map(|field| area_m2(&field.rings)).sum::<f64>();
                let length_m: f64 = passes.iter().map(|pass| pass.ends[0].distance(pass.ends[1])).sum();
                works.push(Work {
                    spare_m2_per_m: if self.direction_deg.is_none() { spare_m2 / length_m } else { 0.0 },
                    overshoot_m: self.overshoot_m,
                    fields: group.iter().map(|field| field.edges.clone()).collect(),
                    ..Work::new(TaskType::Scan, lines, Order::Free, settings.altitude_m)
                });
            }
        }
        Ok(works)
    }
}

/// The passes over a group of fields: one set, or two if they are cross-hatched.
fn sweeps(
    scan: &Scan,
    scene: &Scene,
    group: &[&Field],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Vec<Pass>>, Problem> {
    let (settings, first) = (scene.settings, group[0]);
    let buffer_m = if let Payload::Spray(spray) = settings.payload { spray.buffer_m } else { 0.0 };
    let areas: Vec<Vec<Vec<Xy>>> = group.iter().flat_map(|field| shrunk(&field.rings, buffer_m)).collect();
    let job = Job {
        fields: areas.iter().map(|rings| &rings[..]).collect(),
        spacing_m: settings.spacing_m,
        direction: scan.direction_deg.map(|bearing| direction(scene, first.rings[0][0], bearing)),
        home: scene.nearest_site(first.rings[0][0]).at,
        costs: Costs::of(&scene.fleet[0]),
        aircraft: scene.aircraft(),
        is_crossed: scan.cross_hatch,
        stays_inside: is_spraying(settings),
        area_m2: areas.iter().map(|rings| area_m2(rings)).sum(),
        effort: scene.control.searching() * group.len() as f64 / scene.work.len() as f64,
        spent: Default::default(),
    };
    let sweeps = if areas.is_empty() { Vec::new() } else { sweep::cover(&job) };
    let Some(passes) = sweeps.first().filter(|passes| !passes.is_empty()) else {
        return Err(fault("too_narrow", first.feature, "has no room for one swath inside its buffer"));
    };
    let dry = job.missed_m2(passes) / job.area_m2;
    if dry > MOST_DRY {
        let text =
            format!("is left {:.0}% dry along its edges, where a whole swath would reach outside it", 100.0 * dry);
        warnings.push(warning("edges_left_dry", first.feature, &text));
    }
    Ok(sweeps)
}

fn area_of(shape: &Feature) -> Result<&Polygon, Problem> {
    match &shape.geometry {
        Geometry::Polygon(area) => Ok(area),
        _ => Err(fault("bad_shape", shape, "is a point or a line, and only an area can be scanned")),
    }
}

fn area_m2(rings: &[Vec<Xy>]) -> f64 {
    signed_area_m2(&rings[0]).abs() - rings[1..].iter().map(|hole| signed_area_m2(hole).abs()).sum::<f64>()
}

impl<'a> Field<'a> {
    fn new(scene: &Scene, feature: &'a Feature) -> Result<Self, Problem> {
        let rings = rings(&scene.frame, area_of(feature)?);
        let edges = Segments::new(rings.iter().flat_map(|ring| Segments::ring_edges(ring)).collect());
        Ok(Self { feature, rings, edges })
    }

    fn is_near(&self, other: &Self, metres: f64) -> bool {
        self.edges.all().iter().any(|edge| other.edges.within(*edge, metres).is_some())
            || self.edges.encloses(other.rings[0][0])
            || other.edges.encloses(self.rings[0][0])
    }
}

/// Fields so near each other that two aircraft could not fly them at once are swept as one, so that
/// the fleet can share them by rows.
fn neighbourhoods<'a>(fields: &'a [Field<'a>], metres: f64) -> Vec<Vec<&'a Field<'a>>> {
    let mut rest: Vec<&Field> = fields.iter().rev().collect();
    let mut groups = Vec::new();
    while let Some(first) = rest.pop() {
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&field) = group.get(done) {
            group.extend(rest.extract_if(.., |other| field.is_near(other, metres)));
            done += 1;
        }
        groups.push(group);
    }
    groups
}

/// The direction on the plane of a bearing at `at`, where north may not be the plane's own.
fn direction(scene: &Scene, at: Xy, bearing_deg: f64) -> Xy {
    let there = LocalFrame::new(at.position(&scene.frame));
    let ahead = Xy::heading((90.0 - bearing_deg).to_radians()) * 100.0;
    (Xy::of(&scene.frame, ahead.position(&there)) - at).unit()
}
