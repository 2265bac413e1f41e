//! Checking a mission's numbers.

use artex_airspace::check_range;
use artex_mission::{Limits, Payload, Problem, Settings};

/// The settings with the height and spacing that the payload calls for, or what is out of range in them.
/// The fleet is checked when it is mustered.
pub(crate) fn resolve(given: &Settings) -> Result<Settings, Vec<Problem>> {
    let figures = given.figures();
    let settings = Settings {
        altitude_m: figures.altitude_m,
        spacing_m: figures.spacing_m,
        repeatable: given.repeatable && !is_spraying(given),
        ..given.clone()
    };
    let own = [
        check_range("spacing", settings.spacing_m, 0.5..=5_000.0, " m"),
        check_range("speed", settings.speed_m_s, 0.5..=100.0, " m/s"),
        check_range("altitude", settings.altitude_m, 0.5..=5_000.0, " m"),
        figures.photo_every_m.and_then(|metres| check_range("distance between photos", metres, 0.1..=10_000.0, " m")),
        given.needs.alarm_temp.and_then(|degrees| check_range("alarm temperature", degrees, -100.0..=2_000.0, " °C")),
    ];
    // A wrong payload makes the numbers that follow from it wrong too.
    for checks in [check_payload(&given.payload), own.into()] {
        refuse(checks.into_iter().flatten().collect())?;
    }
    Ok(settings)
}

fn check_payload(payload: &Payload) -> Vec<Option<Problem>> {
    match payload {
        Payload::None | Payload::Photos { .. } => Vec::new(),
        Payload::Survey(survey) => vec![
            check_range("camera's sensor width", survey.camera.sensor_width_mm, 0.5..=500.0, " mm"),
            check_range("camera's focal length", survey.camera.focal_length_mm, 0.5..=2_000.0, " mm"),
            check_range("camera's width", survey.camera.width_px.into(), 16.0..=100_000.0, " pixels"),
            check_range("camera's height", survey.camera.height_px.into(), 16.0..=100_000.0, " pixels"),
            check_range("front overlap", survey.front_overlap_percent, 0.0..=99.0, "%"),
            check_range("side overlap", survey.side_overlap_percent, 0.0..=99.0, "%"),
            survey.ground_resolution_cm.and_then(|cm| check_range("ground resolution", cm, 0.01..=1_000.0, " cm")),
        ],
        Payload::Spray(spray) => vec![
            check_range("swath", spray.swath_m, 0.5..=100.0, " m"),
            check_range("dose", spray.litres_per_ha, 0.01..=10_000.0, " L/ha"),
            check_range("buffer", spray.buffer_m, 0.0..=1_000.0, " m"),
        ],
    }
}

pub(crate) fn refuse(problems: Vec<Problem>) -> Result<(), Vec<Problem>> {
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

pub(crate) fn is_spraying(settings: &Settings) -> bool {
    matches!(settings.payload, Payload::Spray(_))
}

/// The limits on the route itself. Spraying is done below the clearance that its transits keep.
pub(crate) fn work_limits(settings: &Settings) -> Limits {
    let clearance_m = settings.limits.clearance_m;
    let is_low = is_spraying(settings) && settings.altitude_m < clearance_m;
    Limits { clearance_m: if is_low { settings.altitude_m / 2.0 } else { clearance_m }, ..settings.limits }
}

/// The code and the words for the limit that work at a height above the ground breaks.
pub(crate) fn height_breach(height_m: f64, settings: &Settings) -> Option<(&'static str, String)> {
    let limits = work_limits(settings);
    if height_m > limits.ceiling_m {
        Some(("above_ceiling", format!("above the ceiling of {} m", limits.ceiling_m)))
    } else if height_m < limits.clearance_m {
        Some(("below_clearance", format!("below the clearance of {} m", limits.clearance_m)))
    } else {
        None
    }
}

/// Checks the altitude against limits that are themselves in range.
pub(crate) fn check_altitude(settings: &Settings) -> Result<(), Problem> {
    let Limits { clearance_m, ceiling_m, .. } = settings.limits;
    if let Some((code, breach)) = height_breach(settings.altitude_m, settings) {
        let altitude_m = (settings.altitude_m * 10.0).round() / 10.0;
        return Err(Problem::blocking(code, format!("The altitude of {altitude_m} m is {breach}.")));
    }
    check_range("clearance", clearance_m, 0.5..=ceiling_m, " m").map_or(Ok(()), Err)
}
