//! Positions on WGS 84, and a flat frame in which to do geometry.

use std::sync::LazyLock;

use geographiclib_rs::{Geodesic, InverseGeodesic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const EQUATORIAL_RADIUS_M: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_141_316e-3;

static WGS84: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);

/// A position in WGS 84 degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct LatLon {
    /// Degrees north, -90 to 90.
    pub lat: f64,
    /// Degrees east, -180 to 180.
    pub lon: f64,
}

/// Why two numbers, or a text, are not a position.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LatLonError {
    /// The text is not two angles.
    #[error(
        "expected a latitude and a longitude, such as 47.25,8.5 or 47°15'N 8°30'E; with decimal commas, put a semicolon between the two"
    )]
    Form,
    /// The latitude is off the globe, which often means that the two were swapped.
    #[error("latitude {0} is not between -90 and 90")]
    Latitude(f64),
    /// The longitude is off the globe.
    #[error("longitude {0} is not between -180 and 180")]
    Longitude(f64),
}

impl LatLon {
    /// A position that is known to be on the globe.
    pub fn checked(lat: f64, lon: f64) -> Result<Self, LatLonError> {
        if !(-90.0..=90.0).contains(&lat) {
            Err(LatLonError::Latitude(lat))
        } else if !(-180.0..=180.0).contains(&lon) {
            Err(LatLonError::Longitude(lon))
        } else {
            Ok(Self { lat, lon })
        }
    }

    /// The geodesic distance. Exact at any range but slow: inner loops use a [`LocalFrame`].
    pub fn distance_m(self, other: Self) -> f64 {
        WGS84.inverse(self.lat, self.lon, other.lat, other.lon)
    }

    fn earth_centred(self) -> [f64; 3] {
        let (sin_lat, cos_lat) = self.lat.to_radians().sin_cos();
        let (sin_lon, cos_lon) = self.lon.to_radians().sin_cos();
        let normal = EQUATORIAL_RADIUS_M / (1.0 - ECCENTRICITY_SQUARED * sin_lat * sin_lat).sqrt();
        [normal * cos_lat * cos_lon, normal * cos_lat * sin_lon, normal * (1.0 - ECCENTRICITY_SQUARED) * sin_lat]
    }
}

/// Metres east and north on the plane that touches the ellipsoid at one point.
///
/// It works across the antimeridian and at the poles. Distances shrink by 3 parts in 100,000 at
/// 50 km from the origin. The far side of the globe folds onto the near side, so check the range
/// of anything that may be far away before projecting it.
#[derive(Clone, Copy, Debug)]
pub struct LocalFrame {
    origin: [f64; 3],
    east: [f64; 3],
    north: [f64; 3],
    up: [f64; 3],
}

impl LocalFrame {
    /// The frame whose `[0, 0]` is `origin`.
    pub fn new(origin: LatLon) -> Self {
        let (sin_lat, cos_lat) = origin.lat.to_radians().sin_cos();
        let (sin_lon, cos_lon) = origin.lon.to_radians().sin_cos();
        Self {
            origin: origin.earth_centred(),
            east: [-sin_lon, cos_lon, 0.0],
            north: [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
            up: [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
        }
    }

    /// Metres east and north of the origin.
    pub fn to_metres(&self, position: LatLon) -> [f64; 2] {
        let centred = position.earth_centred();
        let offset = std::array::from_fn(|axis| centred[axis] - self.origin[axis]);
        [dot(offset, self.east), dot(offset, self.north)]
    }

    /// The inverse of [`Self::to_metres`].
    pub fn to_lat_lon(&self, [east, north]: [f64; 2]) -> LatLon {
        let on_plane: [f64; 3] =
            std::array::from_fn(|axis| self.origin[axis] + east * self.east[axis] + north * self.north[axis]);
        // Drop along `up` onto the ellipsoid: the nearer root of a quadratic.
        let stretch = |[x, y, z]: [f64; 3]| [x, y, z / (1.0 - ECCENTRICITY_SQUARED)];
        let a = dot(stretch(self.up), self.up);
        let half_b = dot(stretch(self.up), on_plane);
        let c = dot(stretch(on_plane), on_plane) - EQUATORIAL_RADIUS_M * EQUATORIAL_RADIUS_M;
        let drop = c / (half_b + (half_b * half_b - a * c).sqrt());
        let [x, y, z] = stretch(std::array::from_fn(|axis| on_plane[axis] - drop * self.up[axis]));
        LatLon { lat: z.atan2(x.hypot(y)).to_degrees(), lon: y.atan2(x).to_degrees() }
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// How far sea level (the EGM96 geoid) is above the WGS 84 ellipsoid. It changes by centimetres over
/// a kilometre, and takes about a millisecond to work out.
pub fn geoid_height_m(at: LatLon) -> f64 {
    egm96::egm96_compute_altitude_offset(at.lat, at.lon)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_geoid_agrees_with_proj() {
        for (lat, lon, expected_m) in [(0.0, 0.0, 17.16), (46.5, 8.0, 50.68), (30.0, 103.0, -41.01)] {
            assert!((geoid_height_m(LatLon { lat, lon }) - expected_m).abs() < 0.1, "{lat} {lon}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_frame_round_trips_and_keeps_distances(
            lat in -90.0..=90.0, lon in -180.0..=180.0, east in -2e4..2e4f64, north in -2e4..2e4f64,
        ) {
            let origin = LatLon { lat, lon };
            let frame = LocalFrame::new(origin);
            let there = frame.to_lat_lon([east, north]);
            let [x, y] = frame.to_metres(there);
            prop_assert!((x - east).hypot(y - north) < 1e-6);
            prop_assert!((origin.distance_m(there) - east.hypot(north)).abs() < 0.1);
        }
    }

    #[test]
    fn typed_positions_are_read_or_refused_with_the_cause() {
        assert_eq!(" -33.9, 18.4".parse(), Ok(LatLon { lat: -33.9, lon: 18.4 }));
        assert_eq!("116.2,35.4".parse::<LatLon>(), Err(LatLonError::Latitude(116.2)));
        assert_eq!("47,25,8,5".parse::<LatLon>(), Err(LatLonError::Form));
        assert!("NaN,8".parse::<LatLon>().is_err());
    }
}
