//! KML has no circle, so a point with a radius is followed by a ring that only shows it.

use artex_mission::{Feature, Geometry, LatLon, Pattern, Role};
use serde::{Deserialize, Serialize};

use crate::import::polygon;
use crate::shapes::{MAX_RADIUS_M, circle};

/// What a ring was drawn for.
#[derive(Serialize, Deserialize)]
pub(super) struct Circle {
    centre: LatLon,
    radius_m: f64,
}

impl Circle {
    /// A feature's circle, and the role that the ring takes if it comes to stand alone.
    pub fn of(feature: &Feature) -> Option<(Self, Role)> {
        let Geometry::Point { at } = &feature.geometry else { return None };
        let (radius_m, role) = match feature.role {
            Role::NoFly { radius_m } => (radius_m, Role::NO_FLY),
            Role::Obstacle { height_m, radius_m } => (radius_m, Role::Obstacle { height_m, radius_m: 0.0 }),
            Role::Work { pattern: Pattern::Orbit(ref orbit) } => (orbit.radius_m, Role::Unused),
            _ => return None,
        };
        let centre = LatLon::checked(at.lat, at.lon).ok()?;
        (radius_m > 0.0 && radius_m <= MAX_RADIUS_M).then_some((Self { centre, radius_m }, role))
    }

    pub fn ring(&self) -> Geometry {
        polygon(circle(self.centre, self.radius_m), [])
    }

    /// Whether `parts` are the ring as it was drawn, and `before` the point that it was drawn for, moved or not.
    pub fn only_shows(&self, parts: &[Geometry], before: Option<&Feature>) -> bool {
        let [ring] = parts else { return false };
        // Editors round the last digits.
        let is_as_drawn = || {
            let drawn = self.ring();
            ring.vertices().count() == drawn.vertices().count()
                && ring.vertices().zip(drawn.vertices()).all(|(a, b)| a.position().distance_m(b.position()) < 0.2)
        };
        before.and_then(Self::of).is_some_and(|(own, _)| own.radius_m == self.radius_m) && is_as_drawn()
    }
}
