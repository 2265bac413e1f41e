//! What the map needs from a plan.

use artex_mission::{Figures, LocalFrame, Mission, Plan, Problem, Sortie, Terrain, Track};
use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

/// A plan for the map. If any problem is blocking there are no sorties.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Preview {
    /// In order of take-off.
    pub sorties: Vec<SortiePreview>,
    /// From the first take-off to the last landing.
    pub duration_s: f64,
    /// What blocks the plan, or should be known before launch.
    pub problems: Vec<Problem>,
    /// The height, spacing, photo distance and flow that the mission's settings come to.
    pub figures: Option<Figures>,
}

/// One sortie of a [`Preview`].
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct SortiePreview {
    /// From its pad and back, in mission time.
    pub track: Track,
    /// The ground under each point of the track, above sea level.
    pub ground_m: Vec<Option<f64>>,
    /// Ground distance, transit included.
    pub distance_m: f64,
    /// The share of a full battery that it uses.
    pub battery_percent: f64,
    /// How many photos it takes.
    pub photos: u32,
    /// How much it sprays.
    pub litres: f64,
}

/// A plan's paths and totals, without the tasks behind them or the mission's figures.
pub fn preview(plan: &Plan) -> Preview {
    let sorties = plan.sorties.iter().map(sortie_preview).collect();
    Preview { sorties, duration_s: plan.duration_s(), problems: plan.warnings.clone(), figures: None }
}

impl Preview {
    /// What came of planning a mission.
    pub(crate) fn of(mission: &Mission, planned: Result<Plan, Vec<Problem>>) -> Self {
        let figures = Some(mission.settings.figures());
        match planned {
            Ok(plan) => Self { figures, ..preview(&plan) },
            Err(problems) => Self { sorties: Vec::new(), duration_s: 0.0, problems, figures },
        }
    }
}

fn sortie_preview(sortie @ Sortie { task, flight, .. }: &Sortie) -> SortiePreview {
    let frame = LocalFrame::new(task.pad);
    let positions = || flight.points.iter().map(|point| point.at.position());
    let places: Vec<[f64; 2]> = positions().map(|at| frame.to_metres(at)).collect();
    SortiePreview {
        track: sortie.track(),
        ground_m: positions().map(|at| task.terrain.elevation_m(at)).collect(),
        distance_m: places.windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1])).sum(),
        battery_percent: 100.0 * task.battery_s(flight.duration_s())
            / task.profile.full_battery_s(task.limits.reserve_percent),
        photos: flight.photos(),
        litres: flight.litres(),
    }
}
