//! The camera, gimbal and sprayer, and where the nose points.

use artex_flight::wire::{DO_SPRAYER, from_e7};
use mavlink::dialects::common::{
    CAMERA_IMAGE_CAPTURED_DATA, MISSION_ITEM_INT_DATA as Item, MavBool, MavCmd, MavMessage,
};

use super::Autopilot;
use crate::Fault;
use crate::world::keep;

#[derive(Debug, Default)]
pub(super) struct Payload {
    pub photo_every_m: f64,
    since_photo_m: f64,
    photos: i32,
    spraying: bool,
    filming: bool,
    /// For the present leg.
    pub heading_deg: Option<f64>,
    pub region: Option<[f64; 2]>,
}

impl Payload {
    pub fn is_working(&self) -> bool {
        self.photo_every_m > 0.0 || self.spraying
    }
}

impl Autopilot {
    /// Carries out a mission item or a command for the payload, and says whether this aircraft could.
    #[expect(deprecated, reason = "ArduPilot's missions use DO_SET_ROI")]
    pub(super) fn operate(&mut self, item: &Item) -> bool {
        let (camera, sprayer, is_px4) = (self.setup.camera, self.setup.sprayer, self.is_px4());
        self.mark();
        match item.command {
            MavCmd::MAV_CMD_DO_SET_CAM_TRIGG_DIST if camera => {
                (self.payload.photo_every_m, self.payload.since_photo_m) = (item.param1.into(), 0.0);
                if item.param3 == 1.0 {
                    self.shoot();
                }
            }
            MavCmd::MAV_CMD_DO_DIGICAM_CONTROL if camera && item.x == 1 => self.shoot(),
            MavCmd::MAV_CMD_IMAGE_START_CAPTURE if camera => self.shoot(),
            MavCmd::MAV_CMD_VIDEO_START_CAPTURE if camera => self.payload.filming = true,
            MavCmd::MAV_CMD_VIDEO_STOP_CAPTURE if camera => self.payload.filming = false,
            MavCmd::MAV_CMD_DO_GIMBAL_MANAGER_PITCHYAW if camera => {
                self.truth.gimbal_deg = Some([item.param1.into(), item.param2.into()]);
            }
            DO_SPRAYER if !is_px4 => self.payload.spraying = sprayer && item.param1 == 1.0,
            MavCmd::MAV_CMD_DO_SET_ACTUATOR if is_px4 => self.payload.spraying = sprayer && item.param1 > -1.0,
            MavCmd::MAV_CMD_CONDITION_YAW if !is_px4 => self.payload.heading_deg = Some(item.param1.into()),
            MavCmd::MAV_CMD_DO_SET_ROI | MavCmd::MAV_CMD_DO_SET_ROI_LOCATION | MavCmd::MAV_CMD_DO_SET_ROI_NONE => {
                self.payload.region =
                    ([item.x, item.y] != [0, 0]).then(|| self.frame.to_metres(from_e7(item.x, item.y)));
            }
            _ => return false,
        }
        true
    }

    /// Runs the equipment over a step of the flight.
    pub(super) fn work(&mut self, moved_m: f64, seconds: f64) {
        self.truth.sprayed_m += if self.payload.spraying { moved_m } else { 0.0 };
        self.truth.filmed_s += if self.payload.filming { seconds } else { 0.0 };
        self.payload.since_photo_m += moved_m;
        if self.payload.photo_every_m > 0.0 && self.payload.since_photo_m >= self.payload.photo_every_m {
            self.payload.since_photo_m %= self.payload.photo_every_m;
            self.shoot();
        }
    }

    pub(super) fn heading_deg(&self) -> f64 {
        let [east, north, _] = self.airframe.position();
        let to_region = self.payload.region.map(|[x, y]| (x - east).atan2(y - north).to_degrees());
        to_region.or(self.payload.heading_deg).unwrap_or(self.airframe.heading_deg()).rem_euclid(360.0)
    }

    fn shoot(&mut self) {
        if self.has(Fault::CameraFailure) {
            return;
        }
        let (here, position) = (self.here(), self.position());
        keep(&mut self.truth.photos, here);
        self.outbox.push(MavMessage::CAMERA_IMAGE_CAPTURED(CAMERA_IMAGE_CAPTURED_DATA {
            time_boot_ms: position.time_boot_ms,
            lat: position.lat,
            lon: position.lon,
            alt: position.alt,
            relative_alt: position.relative_alt,
            image_index: self.payload.photos,
            capture_result: MavBool::MAV_BOOL_TRUE,
            ..Default::default()
        }));
        self.payload.photos = self.payload.photos.wrapping_add(1);
    }
}
