//! What is flown around, and what is flown over.

use std::f64::consts::PI;

use artex_airspace::{Obstacles, Structures, Xy};
use artex_mission::{Feature, Geometry, LocalFrame, Obstacle, Polygon, Role, Terrain, Vertex};
use geo::algorithm::buffer::{Buffer, BufferStyle, LineCap, LineJoin};

/// The zones, fences and obstacles, as they stand for paths at one height.
pub(crate) struct Barriers {
    /// The height of those paths. What they cannot clear by the margin counts as a zone.
    pub height_m: f64,
    pub zones: Vec<Geometry>,
    pub standing: Vec<Obstacle>,
    pub obstacles: Obstacles,
    pub structures: Structures,
}

impl Barriers {
    /// `hazards` are no-fly zones, obstacles and fences.
    pub fn new(frame: &LocalFrame, hazards: &[&Feature], ground: &dyn Terrain, margin_m: f64, height_m: f64) -> Self {
        let (mut zones, mut fences, mut standing) = (Vec::new(), Vec::new(), Vec::new());
        for Feature { geometry, role, .. } in hazards {
            match *role {
                Role::NoFly { radius_m } => zones.extend(grown(geometry, radius_m)),
                Role::Obstacle { height_m: own_m, radius_m } => {
                    let is_overflown = own_m + margin_m <= height_m;
                    if !is_overflown {
                        zones.extend(grown(geometry, radius_m));
                    }
                    let top = |vertex: &Vertex| {
                        Some(ground.elevation_m(vertex.position()).filter(|m| m.is_finite())? + own_m)
                    };
                    let tops_msl_m =
                        geometry.vertices().filter(|_| !matches!(geometry, Geometry::Polygon(_))).map(top).collect();
                    standing.push(Obstacle {
                        shape: geometry.clone(),
                        radius_m,
                        height_m: own_m,
                        tops_msl_m,
                        is_overflown,
                    });
                }
                _ => fences.push(geometry.clone()),
            }
        }
        let obstacles = Obstacles::new(frame, &zones, &fences, margin_m);
        let structures = Structures::new(frame, standing.iter().filter(|obstacle| obstacle.is_overflown), margin_m);
        Self { height_m, zones, standing, obstacles, structures }
    }
}

/// Shapes that hold all that is within `radius_m` of one, and little more.
fn grown(shape: &Geometry, radius_m: f64) -> Vec<Geometry> {
    let Some(first) = shape.vertices().next().filter(|_| radius_m > 0.0) else { return vec![shape.clone()] };
    let frame = LocalFrame::new(first.position());
    let line = |vertices: &Vec<Vertex>| vertices.iter().map(|vertex| frame.to_metres(vertex.position())).collect();
    let flat: geo::Geometry = match shape {
        Geometry::Polygon(area) => geo::Polygon::new(line(&area.outer), area.holes.iter().map(line).collect()).into(),
        Geometry::Line { vertices } if vertices.iter().any(|vertex| vertex.position() != first.position()) => {
            geo::Geometry::LineString(line(vertices))
        }
        _ => geo::Point::new(0.0, 0.0).into(),
    };
    // Arcs are drawn as chords, of up to twice this angle, so they are drawn wide enough for the chords to clear the radius.
    let angle = (radius_m / (radius_m + 0.5)).acos().clamp(PI / 100.0, PI / 6.0);
    let style = BufferStyle::new(radius_m / angle.cos() + 0.01);
    let areas = flat.buffer_with_style(style.line_join(LineJoin::Round(angle)).line_cap(LineCap::Round(angle)));
    let polygon = |area: &geo::Polygon| {
        let on_globe = |ring: Vec<Xy>| ring.iter().map(|point| point.position(&frame).into()).collect();
        let mut rings = rings_of(area).into_iter().map(on_globe);
        Geometry::Polygon(Polygon { outer: rings.next().unwrap_or_default(), holes: rings.collect() })
    };
    areas.iter().map(polygon).collect()
}

/// The areas that are left of one, given by its rings, once a strip of `width_m` is taken off all its edges.
pub(crate) fn shrunk(rings: &[Vec<Xy>], width_m: f64) -> Vec<Vec<Vec<Xy>>> {
    if width_m == 0.0 {
        return vec![rings.to_vec()];
    }
    let line = |ring: &Vec<Xy>| ring.iter().map(|point| [point.x, point.y]).collect();
    let area = geo::Polygon::new(line(&rings[0]), rings[1..].iter().map(line).collect());
    area.buffer_with_style(BufferStyle::new(-width_m).line_join(LineJoin::Miter(0.3))).iter().map(rings_of).collect()
}

fn rings_of(area: &geo::Polygon) -> Vec<Vec<Xy>> {
    let open = |ring: &geo::LineString| ring.coords().skip(1).map(|&geo::Coord { x, y }| Xy { x, y }).collect();
    [area.exterior()].into_iter().chain(area.interiors()).map(open).collect()
}
