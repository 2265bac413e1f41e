//! Checking drawn shapes, and laying them out on the plane.

use artex_airspace::{Segments, Xy, check_range};
use artex_mission::{Feature, Geometry, LatLon, LocalFrame, Pattern, Polygon, Problem, Role, Severity, Vertex};

/// A problem with one shape: `fault` goes on from its name, and the place is its first vertex.
pub(crate) fn fault(code: &'static str, feature: &Feature, fault: &str) -> Problem {
    let kind = match &feature.role {
        Role::Work { pattern: Pattern::Scan(_) } => "field",
        Role::Work { pattern: Pattern::Orbit(_) } => "orbit",
        Role::Work { pattern: Pattern::Corridor(_) } => "corridor",
        Role::Work { .. } => "route",
        Role::NoFly { .. } => "no-fly zone",
        Role::Obstacle { .. } => "obstacle",
        Role::Fence => "fence",
        Role::LaunchSite => "launch site",
        Role::Unused => "shape",
    };
    let article = if kind.starts_with('o') { "An" } else { "A" };
    let name =
        if feature.name.is_empty() { format!("{article} {kind}") } else { format!("The {kind} \"{}\"", feature.name) };
    let at = feature.geometry.vertices().find_map(|vertex| LatLon::checked(vertex.lat, vertex.lon).ok());
    Problem { at, ..Problem::blocking(code, format!("{name} {fault}.")) }
}

/// As [`fault`], for something that does not stop the flight.
pub(crate) fn warning(code: &'static str, feature: &Feature, text: &str) -> Problem {
    Problem { severity: Severity::Warning, ..fault(code, feature, text) }
}

/// The first of some problems with a shape's numbers, placed at the shape.
pub(crate) fn check_numbers(
    feature: &Feature,
    checks: impl IntoIterator<Item = Option<Problem>>,
) -> Result<(), Problem> {
    let Some(Problem { code, message, .. }) = checks.into_iter().flatten().next() else { return Ok(()) };
    Err(fault(code, feature, &format!("has a wrong setting. {}", message.trim_end_matches('.'))))
}

/// The vertices of a shape that is followed: an area gives its outline, once round.
pub(crate) fn path_of(feature: &Feature) -> impl Iterator<Item = &Vertex> {
    let (vertices, is_closed) = match &feature.geometry {
        Geometry::Point { at } => (std::slice::from_ref(at), false),
        Geometry::Line { vertices } => (&vertices[..], false),
        Geometry::Polygon(area) => (&area.outer[..], true),
    };
    vertices.iter().chain(vertices.first().filter(|_| is_closed))
}

/// Checks that a shape is on the globe, has enough vertices, and suits its role.
pub(crate) fn check_form(feature: &Feature) -> Result<(), Problem> {
    if let Some(error) = feature.geometry.vertices().find_map(|vertex| LatLon::checked(vertex.lat, vertex.lon).err()) {
        return Err(fault("bad_position", feature, &format!("is off the globe: {error}")));
    }
    if let Role::NoFly { radius_m } | Role::Obstacle { radius_m, .. } = feature.role {
        check_numbers(feature, [check_range("radius", radius_m, 0.0..=100_000.0, " m")])?;
    }
    if let Role::Obstacle { height_m, .. } = feature.role {
        check_numbers(feature, [check_range("height", height_m, 0.0..=5_000.0, " m")])?;
    }
    let wrong = match (&feature.geometry, &feature.role) {
        (Geometry::Line { .. } | Geometry::Polygon(_), Role::LaunchSite) => "must be a point",
        (Geometry::Point { .. } | Geometry::Line { .. }, Role::Fence) => "must be an area",
        (Geometry::Line { vertices }, _) if vertices.len() < 2 => "has fewer than two vertices",
        (Geometry::Polygon(area), _) if area.outer.len() < 3 || area.holes.iter().any(|hole| hole.len() < 3) => {
            "has a ring of fewer than three vertices"
        }
        _ => return Ok(()),
    };
    Err(fault("bad_shape", feature, wrong))
}

/// A polygon's rings on the plane, the outer one first.
pub(crate) fn rings(frame: &LocalFrame, polygon: &Polygon) -> Vec<Vec<Xy>> {
    let all = [&polygon.outer].into_iter().chain(&polygon.holes);
    all.map(|ring| ring.iter().map(|vertex| Xy::of(frame, vertex.position())).collect()).collect()
}

/// The area inside a ring: positive if it runs anticlockwise.
pub(crate) fn signed_area_m2(ring: &[Xy]) -> f64 {
    Segments::ring_edges(ring).map(|[a, b]| (a - ring[0]).cross(b - ring[0])).sum::<f64>() / 2.0
}

/// Checks that it is plain what is inside an area and what is not.
pub(crate) fn check_inside(frame: &LocalFrame, feature: &Feature) -> Result<(), Problem> {
    let Geometry::Polygon(polygon) = &feature.geometry else { return Ok(()) };
    let rings = rings(frame, polygon);
    let edges = Segments::new(rings.iter().flat_map(|ring| Segments::ring_edges(ring)).collect());
    for &edge in edges.all() {
        let mut crossing = None;
        edges.last_near(edge, 0.0, |_, other| {
            // Rings may touch, and rounding can take a touch a little too far.
            let depth = |[a, b]: [Xy; 2], line| a.distance(a.nearest_on(line)).min(b.distance(b.nearest_on(line)));
            crossing = Xy::crossing(edge, other).filter(|_| depth(edge, other).min(depth(other, edge)) > 0.02);
            crossing.is_some()
        });
        if let Some(at) = crossing {
            return Err(fault("self_crossing", feature, "has edges that cross each other").at(at.position(frame)));
        }
    }
    if signed_area_m2(&rings[0]).abs() < 0.01 {
        return Err(fault("bad_shape", feature, "encloses no area"));
    }
    let mut first_edge = rings[0].len();
    for hole in &rings[1..] {
        let own = first_edge..first_edge + hole.len();
        let is_inside = |point: &Xy| edges.east_of(*point).iter().filter(|edge| !own.contains(edge)).count() % 2 == 1;
        if !hole.iter().any(is_inside) {
            let problem = fault("bad_shape", feature, "has a hole that is outside it or inside another hole");
            return Err(problem.at(hole[0].position(frame)));
        }
        first_edge = own.end;
    }
    Ok(())
}
