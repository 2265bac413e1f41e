//! Back and forth over an area.

use artex_airspace::{Level, Segments, Xy};
use artex_mission::{Feature, Geometry, Pattern, Problem, Severity, TaskType};

use super::check_amount;
use crate::scene::Scene;
use crate::shapes::{check_inside, fault, rings, signed_area_m2};
use crate::sweep::{self, Job};
use crate::tour::Costs;
use crate::work::{Line, Work};

/// Bounds the work of laying lines in any direction.
const MOST_ROWS: f64 = 20_000.0;
/// A shorter scrap of a line, left between obstacles, is not worth a visit.
const SHORTEST_M: f64 = 0.1;

struct Field<'a> {
    feature: &'a Feature,
    direction_deg: Option<f64>,
    rings: Vec<Vec<Xy>>,
    edges: Segments,
}

pub(super) fn lay(
    scene: &Scene,
    shapes: &[(&Feature, &Pattern)],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Work>, Problem> {
    let settings = scene.settings;
    let fields: Vec<Field> =
        shapes.iter().map(|shape| Field::new(scene, shape.0, shape.1)).collect::<Result<_, _>>()?;
    check_amount(fields.iter().map(Field::area_m2).sum::<f64>() / settings.spacing_m, fields[0].feature)?;
    let rows: f64 = fields
        .iter()
        .map(|field| Xy::bounds(field.rings[0].clone()))
        .map(|[a, b]| a.distance(b) / settings.spacing_m)
        .sum();
    if rows > MOST_ROWS {
        let text =
            format!("may take {rows:.0} rows at this spacing, with the other fields, and the limit is {MOST_ROWS}");
        return Err(fault("too_large", fields[0].feature, &text));
    }

    let groups = if settings.aircraft() > 1 {
        neighbourhoods(&fields, settings.limits.separation_m + settings.spacing_m)
    } else {
        fields.iter().map(|field| vec![field]).collect()
    };
    let lay_group = |group: &Vec<&Field>| {
        let job = Job {
            fields: group.iter().map(|field| &field.rings[..]).collect(),
            spacing_m: settings.spacing_m,
            direction: group[0].direction_deg.map(|bearing| direction(scene, group[0].rings[0][0], bearing)),
            home: scene.nearest_site(group[0].rings[0][0]).at,
            costs: Costs::new(settings),
            aircraft: settings.aircraft() as usize,
            spent: Default::default(),

            effort: 1.0 / groups.len() as f64,
        };
        let lines = keep_clear(scene, group[0].feature, sweep::cover(&job), warnings)?;
        let fields = group.iter().map(|field| field.edges.clone()).collect();
        Ok(Work { task_type: TaskType::Scan, lines, is_ordered: false, fields })
    };
    groups.iter().map(lay_group).collect()
}

impl<'a> Field<'a> {
    fn new(scene: &Scene, feature: &'a Feature, pattern: &Pattern) -> Result<Self, Problem> {
        let (Geometry::Polygon(polygon), &Pattern::Scan(artex_mission::Scan { direction_deg, .. })) =
            (&feature.geometry, pattern)
        else {
            return Err(fault("bad_shape", feature, "is a point or a line, and only an area can be scanned"));
        };
        if direction_deg.is_some_and(|degrees| !(-360.0..=360.0).contains(&degrees)) {
            return Err(fault("bad_setting", feature, "has a direction that is not from -360 to 360 degrees"));
        }
        check_inside(&scene.frame, feature)?;
        let rings = rings(&scene.frame, polygon);
        let edges = Segments::new(rings.iter().flat_map(|ring| Segments::ring_edges(ring)).collect());
        Ok(Self { feature, direction_deg, rings, edges })
    }

    fn area_m2(&self) -> f64 {
        signed_area_m2(&self.rings[0]).abs()
            - self.rings[1..].iter().map(|hole| signed_area_m2(hole).abs()).sum::<f64>()
    }

    fn is_near(&self, other: &Self, metres: f64) -> bool {
        let holds = |outer: &Self, inner: &Self| outer.edges.east_of(inner.rings[0][0]).len() % 2 == 1;
        self.edges.all().iter().any(|edge| other.edges.within(*edge, metres).is_some())
            || holds(self, other)
            || holds(other, self)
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
            group.extend(
                rest.extract_if(.., |other| other.direction_deg == field.direction_deg && field.is_near(other, metres)),
            );
            done += 1;
        }
        groups.push(group);
    }
    groups
}

/// The direction on the plane of a bearing at `at`, where north may not be the plane's own.
fn direction(scene: &Scene, at: Xy, bearing_deg: f64) -> Xy {
    let there = artex_mission::LocalFrame::new(at.position(&scene.frame));
    let ahead = Xy::heading((90.0 - bearing_deg).to_radians()) * 100.0;
    (Xy::of(&scene.frame, ahead.position(&there)) - at).unit()
}

/// The parts of a field's lines that keep the zone margin.
fn keep_clear(
    scene: &Scene,
    field: &Feature,
    laid: Vec<sweep::Pass>,
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Line>, Problem> {
    let levels = [Level::Ground(scene.settings.altitude_m); 2];
    let (mut lines, mut lost_m, mut lost_at) = (Vec::new(), 0.0, None);
    for sweep::Pass { ends: [from, to], row } in laid {
        let before = lines.len();
        let parts = scene.obstacles.free_parts(from, to).into_iter().map(|ends| Line { ends, levels, row });
        lines.extend(parts.filter(|line| line.length_m() > SHORTEST_M));
        let short_m = from.distance(to) - lines[before..].iter().map(Line::length_m).sum::<f64>();
        if short_m > SHORTEST_M {
            lost_m += short_m;
            let cut = lines
                .get(before)
                .filter(|line| line.ends[0].distance(from) < SHORTEST_M)
                .map_or(from, |line| line.ends[1]);
            lost_at.get_or_insert(cut);
        }
    }
    if lines.is_empty() {
        return Err(fault(
            "in_zone",
            field,
            "lies wholly in no-fly zones, outside the fence, or within the zone margin",
        ));
    }
    if let Some(at) = lost_at {
        let text = format!(
            "is not covered whole: {lost_m:.0} m of its lines are left out to keep the margin from no-fly zones or the fence"
        );
        warnings.push(Problem {
            severity: Severity::Warning,
            ..fault("work_left_out", field, &text).at(at.position(&scene.frame))
        });
    }
    Ok(lines)
}
