//! Options for the camera or the sprayer.

use anyhow::{bail, ensure};
use artex_mission::{Camera, Payload, Settings, Spray, Survey, cameras};
use clap::Args;

use super::set;

const HEADING: &str = "Payload options";
const SPRAY_ALTITUDE_M: f64 = 3.0;

#[derive(Debug, Args)]
pub struct PayloadOptions {
    /// Take a photo at this distance along the work
    #[arg(long, value_name = "M", group = "payload", help_heading = HEADING)]
    photo_every: Option<f64>,
    /// Map with this camera, which sets the spacing: part of a known name, or SENSOR_MM,WIDTH_PX,HEIGHT_PX,FOCAL_MM
    #[arg(long, value_name = "CAMERA", value_parser = camera, group = "payload", help_heading = HEADING)]
    camera: Option<Camera>,
    /// Overlap of successive photos [default: 80]
    #[arg(long, value_name = "PERCENT", help_heading = HEADING)]
    front_overlap: Option<f64>,
    /// Overlap of neighbouring lines [default: 70]
    #[arg(long, value_name = "PERCENT", help_heading = HEADING)]
    side_overlap: Option<f64>,
    /// The ground size of a pixel, which sets the altitude
    #[arg(long, value_name = "CM", help_heading = HEADING)]
    resolution: Option<f64>,
    /// Spray at this dose
    #[arg(long, value_name = "L/HA", group = "payload", help_heading = HEADING)]
    spray: Option<f64>,
    /// The width wetted by one pass [default: 5]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    swath: Option<f64>,
    /// The strip left dry inside a field's edges [default: 0]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    buffer: Option<f64>,
}

impl PayloadOptions {
    /// Also sets the altitude and the spacing, which win over what the payload would make them.
    pub fn apply(&self, settings: &mut Settings, altitude: Option<f64>, spacing: Option<f64>) -> anyhow::Result<()> {
        match (&mut settings.payload, self.photo_every, self.camera.clone(), self.spray) {
            (payload, Some(every_m), ..) => *payload = Payload::Photos { every_m },
            (Payload::Survey(survey), _, Some(camera), _) => survey.camera = camera,
            (payload, _, Some(camera), _) => {
                let (front_overlap_percent, side_overlap_percent) = (80.0, 70.0);
                *payload = Payload::Survey(Survey {
                    camera,
                    front_overlap_percent,
                    side_overlap_percent,
                    ground_resolution_cm: None,
                });
            }
            (Payload::Spray(spray), .., Some(dose)) => spray.litres_per_ha = dose,
            (payload, .., Some(litres_per_ha)) => {
                *payload = Payload::Spray(Spray { swath_m: 5.0, litres_per_ha, buffer_m: 0.0 });
                settings.altitude_m = SPRAY_ALTITUDE_M;
            }
            _ => {}
        }
        set([(&mut settings.altitude_m, altitude), (&mut settings.spacing_m, spacing)]);

        if let Payload::Spray(spray) = &mut settings.payload {
            set([(&mut spray.swath_m, self.swath.or(spacing)), (&mut spray.buffer_m, self.buffer)]);
        } else if self.swath.or(self.buffer).is_some() {
            bail!("--swath and --buffer are for spraying; give --spray too");
        }
        let Payload::Survey(survey) = &mut settings.payload else {
            let given = self.front_overlap.or(self.side_overlap).or(self.resolution);
            ensure!(
                given.is_none(),
                "--front-overlap, --side-overlap and --resolution are for mapping; give --camera too"
            );
            return Ok(());
        };
        set([
            (&mut survey.front_overlap_percent, self.front_overlap),
            (&mut survey.side_overlap_percent, self.side_overlap),
        ]);
        survey.ground_resolution_cm = self.resolution.or(survey.ground_resolution_cm.filter(|_| altitude.is_none()));
        if let Some(spacing_m) = spacing {
            survey.side_overlap_percent = 0.0;
            let width_m = survey.figures(settings.altitude_m).spacing_m;
            ensure!(
                spacing_m <= width_m,
                "--spacing leaves gaps between the file's photos, which are {width_m:.1} m wide"
            );
            survey.side_overlap_percent = 100.0 * (1.0 - spacing_m / width_m);
        }
        Ok(())
    }
}

fn camera(text: &str) -> Result<Camera, String> {
    let own = || {
        let [sensor, width, height, focal] = text.split(',').map(str::trim).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Camera {
            name: "Own camera".to_owned(),
            sensor_width_mm: sensor.parse().ok()?,
            width_px: width.parse().ok()?,
            height_px: height.parse().ok()?,
            focal_length_mm: focal.parse().ok()?,
        })
    };
    let (named, others): (Vec<_>, _) =
        cameras().into_iter().partition(|camera| camera.name.to_lowercase().contains(&text.to_lowercase()));
    let list = |cameras: &[Camera]| cameras.iter().map(|camera| format!("\n  {}", camera.name)).collect::<String>();
    match &named[..] {
        [] => own().ok_or_else(|| format!("expected four numbers, or one of:{}", list(&others))),
        [camera] => Ok(camera.clone()),
        several => Err(format!("that fits several cameras:{}", list(several))),
    }
}
