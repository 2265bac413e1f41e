//! The numbers that follow from a mission's payload.

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use crate::{Equipment, Payload, Settings, Survey};

/// How the work is flown, once the camera or the sprayer has had its say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct Figures {
    /// Height of the work above the ground.
    pub altitude_m: f64,
    /// Distance between lines.
    pub spacing_m: f64,
    /// Distance between photos, if any are taken by distance.
    pub photo_every_m: Option<f64>,
    /// The ground size of a pixel, in a survey.
    pub ground_resolution_cm: Option<f64>,
    /// What the pump delivers at the mission's speed, in spraying.
    pub flow_l_min: Option<f64>,
}

impl Settings {
    /// The height, spacing, photo distance and flow that these settings come to.
    pub fn figures(&self) -> Figures {
        let plain = Figures { altitude_m: self.altitude_m, spacing_m: self.spacing_m, ..Figures::default() };
        match &self.payload {
            Payload::None => plain,
            Payload::Photos { every_m } => Figures { photo_every_m: Some(*every_m), ..plain },
            Payload::Survey(survey) => survey.figures(self.altitude_m),
            Payload::Spray(spray) => {
                let flow_l_min = spray.litres_per_km() * self.speed_m_s * 60.0 / 1000.0;
                Figures { spacing_m: spray.swath_m, flow_l_min: Some(flow_l_min), ..plain }
            }
        }
    }

    /// What is switched on along work legs.
    pub fn equipment(&self) -> Equipment {
        match &self.payload {
            Payload::Spray(spray) => Equipment::Sprayer { litres_per_km: spray.litres_per_km() },
            _ => self.figures().photo_every_m.map_or(Equipment::None, |every_m| Equipment::Camera { every_m }),
        }
    }
}

impl Survey {
    /// Its figures, at `altitude_m` unless its ground resolution sets the height.
    pub fn figures(&self, altitude_m: f64) -> Figures {
        let camera = &self.camera;
        let pixel_per_height = camera.sensor_width_mm / (camera.focal_length_mm * f64::from(camera.width_px));
        let altitude_m = self.ground_resolution_cm.map_or(altitude_m, |cm| cm / 100.0 / pixel_per_height);
        let pixel_m = altitude_m * pixel_per_height;
        let step_m = |pixels: u32, overlap_percent: f64| f64::from(pixels) * pixel_m * (1.0 - overlap_percent / 100.0);
        Figures {
            altitude_m,
            spacing_m: step_m(camera.width_px, self.side_overlap_percent),
            photo_every_m: Some(step_m(camera.height_px, self.front_overlap_percent)),
            ground_resolution_cm: Some(pixel_m * 100.0),
            flow_l_min: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_camera_sets_spacing_and_photo_distance_from_a_height_or_a_resolution() {
        let cases = [
            ("DJI Phantom 4 RTK", 100.0, [2.7412, 45.0, 20.0]),
            ("Sony A6000 20 mm", 100.0, [1.9583, 35.25, 15.667]),
            ("MicaSense RedEdge", 120.0, [8.1818, 31.418, 15.709]),
        ];
        for (name, altitude_m, expected) in cases {
            let camera = crate::cameras().into_iter().find(|camera| camera.name == name).unwrap();
            let survey =
                Survey { camera, front_overlap_percent: 80.0, side_overlap_percent: 70.0, ground_resolution_cm: None };
            let figures = survey.figures(altitude_m);
            let got = [figures.ground_resolution_cm.unwrap(), figures.spacing_m, figures.photo_every_m.unwrap()];
            assert!(got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-3), "{name}: {got:?}");
            let by_resolution = Survey { ground_resolution_cm: Some(expected[0]), ..survey }.figures(30.0);
            assert!((by_resolution.altitude_m - altitude_m).abs() < 0.01);
        }
    }
}
