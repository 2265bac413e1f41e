//! The fence that the autopilot holds, as shapes.

use artex_flight::wire::from_e7;
use artex_mission::LocalFrame;
use mavlink::dialects::common::{MISSION_ITEM_INT_DATA as Item, MavCmd};

type Point = [f64; 2];

#[derive(Debug)]
enum Shape {
    Polygon(Vec<Point>),
    Circle(Point, f64),
}

/// Each shape, with whether the aircraft must be inside it.
#[derive(Debug, Default)]
pub struct Fence(Vec<(Shape, bool)>);

impl Fence {
    pub fn new(mut items: &[Item], frame: &LocalFrame) -> Self {
        let point = |item: &Item| frame.to_metres(from_e7(item.x, item.y));
        let mut shapes = Vec::new();
        while let Some(first) = items.first() {
            let (is_polygon, keeps_in) = match first.command {
                MavCmd::MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION => (true, Some(true)),
                MavCmd::MAV_CMD_NAV_FENCE_POLYGON_VERTEX_EXCLUSION => (true, Some(false)),
                MavCmd::MAV_CMD_NAV_FENCE_CIRCLE_INCLUSION => (false, Some(true)),
                MavCmd::MAV_CMD_NAV_FENCE_CIRCLE_EXCLUSION => (false, Some(false)),
                _ => (false, None),
            };
            let (own, rest) =
                items.split_at(if is_polygon { (first.param1 as usize).clamp(1, items.len()) } else { 1 });
            let shape = match is_polygon {
                true => Shape::Polygon(own.iter().map(point).collect()),
                false => Shape::Circle(point(first), first.param1.into()),
            };
            shapes.extend(keeps_in.map(|keeps_in| (shape, keeps_in)));
            items = rest;
        }
        Self(shapes)
    }

    pub fn allows(&self, at: Point) -> bool {
        self.0.iter().all(|(shape, keeps_in)| shape.contains(at) == *keeps_in)
    }
}

impl Shape {
    fn contains(&self, [x, y]: Point) -> bool {
        match self {
            Self::Circle([east, north], radius_m) => (x - east).hypot(y - north) < *radius_m,
            Self::Polygon(corners) => {
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                let crossed = sides
                    .filter(|([ax, ay], [bx, by])| (*ay > y) != (*by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax));
                crossed.count() % 2 == 1
            }
        }
    }
}
