//! QGroundControl's surveys, corridor scans and structure scans, as ARTEX's patterns.

use artex_mission::{
    Camera, Corridor, Geometry, LatLon, LocalFrame, Orbit, Pattern, Payload, Role, Scan, Survey, Vertex,
};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::{ReadError, Result};
use crate::import::Draft;

/// The settings of any of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Complex<'a> {
    #[serde(borrow, rename = "TransectStyleComplexItem")]
    pub lines: Lines<'a>,
    #[serde(rename = "angle")]
    angle: Option<f64>,
    corridor_width: f64,
    camera_calc: CameraCalc,
    layers: u8,
    scan_bottom_alt: f64,
    structure_height: f64,
    start_from_top: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Lines<'a> {
    /// The simple items that QGroundControl worked out.
    #[serde(borrow)]
    pub items: Vec<&'a RawValue>,
    camera_calc: CameraCalc,
    follow_terrain: bool,
    hover_and_capture: bool,
    refly90_degrees: bool,
    turn_around_distance: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct CameraCalc {
    adjusted_footprint_frontal: f64,
    adjusted_footprint_side: f64,
    distance_to_surface: f64,
    /// Older files have this in place of the mode.
    distance_to_surface_relative: bool,
    /// 1 is above home, 2 above sea level, 3 and 4 above the ground.
    distance_mode: u8,
    camera_name: String,
    focal_length: f64,
    sensor_width: f64,
    sensor_height: f64,
    image_width: f64,
    image_height: f64,
    landscape: bool,
    frontal_overlap: f64,
    side_overlap: f64,
}

impl CameraCalc {
    fn payload(&self) -> Payload {
        if self.focal_length <= 0.0 {
            let every_m = self.adjusted_footprint_frontal;
            return if every_m > 0.0 { Payload::Photos { every_m } } else { Payload::None };
        }
        let (sensor_width_mm, across, along) = match self.landscape {
            true => (self.sensor_width, self.image_width, self.image_height),
            false => (self.sensor_height, self.image_height, self.image_width),
        };
        Payload::Survey(Survey {
            camera: Camera {
                name: self.camera_name.clone(),
                sensor_width_mm,
                width_px: across as u32,
                height_px: along as u32,
                focal_length_mm: self.focal_length,
            },
            front_overlap_percent: self.frontal_overlap,
            side_overlap_percent: self.side_overlap,
            ground_resolution_cm: None,
        })
    }
}

impl Complex<'_> {
    /// A survey or corridor scan as a pattern, whose height, spacing and camera become the mission's.
    /// `None` where only its stored waypoints keep its meaning. `is_first` says that no pattern has set those yet.
    pub fn as_lines(&self, outline: &Geometry, is_first: bool, draft: &mut Draft) -> Option<Pattern> {
        let Lines { camera_calc: camera, .. } = &self.lines;
        let follows_ground = self.lines.follow_terrain || matches!(camera.distance_mode, 3 | 4);
        let is_above_home = camera.distance_to_surface_relative || camera.distance_mode == 1;
        let wanted = (camera.distance_to_surface, camera.adjusted_footprint_side, camera.payload());
        let settings = &mut draft.mission.settings;
        let fits = is_first || wanted == (settings.altitude_m, settings.spacing_m, settings.payload.clone());
        if !(fits && (follows_ground || is_above_home) && wanted.0 > 0.0 && wanted.1 > 0.0) {
            return None;
        }
        (settings.altitude_m, settings.spacing_m, settings.payload) = wanted;
        draft.has_settings = true;
        if !follows_ground {
            draft.report.note("A pattern's height above home became its height above the ground, which it now follows");
        }
        if self.lines.hover_and_capture {
            draft.report.note("A pattern hovered for each photo; they are now taken in flight");
        }
        let half_m = self.corridor_width / 2.0;
        Some(match outline {
            Geometry::Polygon(_) => Pattern::Scan(Scan {
                direction_deg: self.angle.map(|angle| angle.rem_euclid(180.0)),
                cross_hatch: self.lines.refly90_degrees,
                overshoot_m: self.lines.turn_around_distance,
                holes: None,
            }),
            _ => Pattern::Corridor(Corridor { left_m: half_m, right_m: half_m, structure_height_m: 0.0 }),
        })
    }

    /// Adds a structure scan as an orbit that nowhere comes nearer than the scan did, and returns the structure's role.
    pub fn add_orbit(&self, outline: &Geometry, draft: &mut Draft) -> Result<Role> {
        let corners: Vec<LatLon> = outline.vertices().map(Vertex::position).collect();
        let Some(&first) = corners.first() else { return Ok(Role::Unused) };
        let frame = LocalFrame::new(first);
        let mean =
            |axis: usize| corners.iter().map(|at| frame.to_metres(*at)[axis]).sum::<f64>() / corners.len() as f64;
        let centre = frame.to_lat_lon([mean(0), mean(1)]);
        let reach_m = corners.iter().map(|at| at.distance_m(centre)).fold(0.0, f64::max);
        let step_m = self.camera_calc.adjusted_footprint_frontal;
        let layer = |index: u8| match (f64::from(index) + 0.5) * step_m {
            offset_m if self.start_from_top => self.structure_height - offset_m,
            offset_m => self.scan_bottom_alt + offset_m,
        };
        let orbit = Orbit {
            radius_m: reach_m + self.camera_calc.distance_to_surface,
            turns: 1.0,
            heights_m: (0..self.layers).map(layer).collect(),
            target_height_m: self.scan_bottom_alt.midpoint(self.structure_height),
        };
        let is_sound = orbit.heights_m.iter().chain([&orbit.radius_m, &centre.lat]).all(|value| value.is_finite());
        if !is_sound {
            return Err(ReadError::new("this structure scan is too large to be a structure"));
        }
        draft.report.note("A structure scan became circles around the structure, with heights above the ground there");
        if self.camera_calc.adjusted_footprint_side > 0.0 {
            draft.take_photos_every(self.camera_calc.adjusted_footprint_side);
        }
        let role = Role::Work { pattern: Pattern::Orbit(orbit) };
        draft.push_named("Structure scan", Geometry::Point { at: centre.into() }, role)?;
        Ok(Role::Obstacle { height_m: self.structure_height, radius_m: 0.0 })
    }
}
