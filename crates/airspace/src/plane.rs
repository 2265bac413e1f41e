//! Points and straight lines in a local frame.

use std::ops::{Add, Mul, Sub};

use artex_mission::{LatLon, LocalFrame};

/// A point or a step on the plane, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Xy {
    /// East.
    pub x: f64,
    /// North.
    pub y: f64,
}

impl Xy {
    /// Where `position` is in `frame`.
    pub fn of(frame: &LocalFrame, position: LatLon) -> Self {
        let [x, y] = frame.to_metres(position);
        Self { x, y }
    }

    /// Where this point of `frame` is on the globe.
    pub fn position(self, frame: &LocalFrame) -> LatLon {
        frame.to_lat_lon([self.x, self.y])
    }

    /// The unit step at an angle anticlockwise from east.
    pub fn heading(radians: f64) -> Self {
        let (y, x) = radians.sin_cos();
        Self { x, y }
    }

    /// The angle anticlockwise from east.
    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive when `other` points to the left.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The same step turned a quarter to the left.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// The length of the step.
    #[inline(always)]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The distance between two points.
    #[inline(always)]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The same direction one metre long, or nothing for no step.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-12))
    }

    /// The point `share` of the way to `other`.
    #[inline(always)]
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The lesser of each coordinate.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y) }
    }

    /// The greater of each coordinate.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y) }
    }

    /// The south-west and north-east corners of the box around some points.
    pub fn bounds(points: impl IntoIterator<Item = Self>) -> [Self; 2] {
        let far = Self { x: f64::INFINITY, y: f64::INFINITY };
        points.into_iter().fold([far, far * -1.0], |[low, high], point| [low.min(point), high.max(point)])
    }

    /// The point of a segment that is nearest to this one.
    #[inline]
    pub fn nearest_on(self, [a, b]: [Self; 2]) -> Self {
        let along = b - a;
        a + along * ((self - a).dot(along) / along.dot(along).max(1e-18)).clamp(0.0, 1.0)
    }

    /// Where two segments cross. Touching is not crossing.
    #[inline]
    pub fn crossing([a, b]: [Self; 2], [c, d]: [Self; 2]) -> Option<Self> {
        let (side_a, side_b) = ((d - c).cross(a - c), (d - c).cross(b - c));
        let crosses = side_a * side_b < 0.0 && (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0;
        crosses.then(|| a.towards(b, side_a / (side_a - side_b)))
    }

    /// From how far to how far the line from here, in the unit direction `along`, is within `radius` of a segment.
    pub fn stretch_within(self, along: Self, segment: [Self; 2], radius: f64) -> Option<[f64; 2]> {
        let [a, b] = segment.map(|end| Self { x: (end - self).dot(along), y: along.cross(end - self) });
        // The shape around a segment is convex: two discs, and two straight sides between them.
        let discs = [a, b].into_iter().filter(|end| end.y.abs() < radius).flat_map(|end| {
            let half = (radius * radius - end.y * end.y).sqrt();
            [end.x - half, end.x + half]
        });
        let sides = [radius, -radius].into_iter().filter_map(|offset| {
            let [a, b] = [a, b].map(|end| end + (b - a).unit().left() * offset);
            ((a.y > 0.0) != (b.y > 0.0)).then(|| a.towards(b, a.y / (a.y - b.y)).x)
        });
        discs.chain(sides).map(|x| [x, x]).reduce(|span, [x, _]| [span[0].min(x), span[1].max(x)])
    }

    /// The least distance between two segments.
    pub fn gap(first: [Self; 2], second: [Self; 2]) -> f64 {
        if Self::crossing(first, second).is_some() {
            return 0.0;
        }
        let to = |point: Self, segment| point.distance(point.nearest_on(segment));
        to(first[0], second).min(to(first[1], second)).min(to(second[0], first)).min(to(second[1], first))
    }
}

impl Add for Xy {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Xy {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Xy {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// A straight line of a frame, made ready for finding many positions along it.
pub(crate) struct Line<'a> {
    frame: &'a LocalFrame,
    ends: [Xy; 2],
    /// The start, and the first and second order terms of a parabola in degrees, where that is exact enough.
    parabola: Option<[LatLon; 3]>,
}

impl<'a> Line<'a> {
    pub fn new(frame: &'a LocalFrame, from: Xy, to: Xy) -> Self {
        let [start, middle, end] = [from, from.towards(to, 0.5), to].map(|at| at.position(frame));
        let terms = |[start, middle, end]: [f64; 3]| {
            [start, 4.0 * middle - 3.0 * start - end, 2.0 * (start + end) - 4.0 * middle]
        };
        let (lat, lon) = (terms([start.lat, middle.lat, end.lat]), terms([start.lon, middle.lon, end.lon]));
        // Within this span of degrees it is right to millimetres. Poles and the antimeridian fall outside it.
        let is_short = (end.lat - start.lat).abs() < 0.1 && (end.lon - start.lon).abs() < 0.1;
        let parabola = is_short.then(|| [0, 1, 2].map(|term| LatLon { lat: lat[term], lon: lon[term] }));
        Self { frame, ends: [from, to], parabola }
    }

    /// Where the point `share` of the way along is on the globe.
    #[inline]
    pub fn position(&self, share: f64) -> LatLon {
        match self.parabola {
            Some([a, b, c]) => {
                LatLon { lat: a.lat + share * (b.lat + share * c.lat), lon: a.lon + share * (b.lon + share * c.lon) }
            }
            None => self.ends[0].towards(self.ends[1], share).position(self.frame),
        }
    }
}
