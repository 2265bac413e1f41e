//! A mission file, and the options that override what it says.

mod fleet;
mod payload;
mod shapes;

use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use artex_mission::{Ground, Mission, Plan, Problem, Settings};
use artex_planner::Control;
use artex_station::{Config, ElevationStore};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use self::fleet::FleetOptions;
use self::payload::PayloadOptions;
use self::shapes::ShapeOptions;
use crate::input::{Input, read_bytes};
use crate::output::note;

#[derive(Debug, Args)]
pub struct PlanOptions {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    shapes: ShapeOptions,
    /// An elevation file: GeoTIFF or SRTM .hgt
    #[arg(long, value_name = "FILE", group = "ground", help_heading = HEADING)]
    dem: Option<PathBuf>,
    /// Take ground heights from public elevation tiles, which are fetched once and kept
    #[arg(long, group = "ground", help_heading = HEADING)]
    terrain_tiles: bool,
    /// State that the ground is level with the launch site
    #[arg(long, group = "ground", help_heading = HEADING)]
    flat: bool,
    /// Height of the work above the ground, in place of any heights in the file [default: 60; 3 with --spray]
    #[arg(long, value_name = "M", conflicts_with = "resolution", help_heading = HEADING)]
    altitude: Option<f64>,
    /// Least height above the ground, anywhere [default: 20, but for the spraying itself]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    clearance: Option<f64>,
    /// Greatest height above the ground [default: 120]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    ceiling: Option<f64>,
    /// Least distance from zones, obstacles and the fence [default: 10]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    margin: Option<f64>,
    /// Distance between lines, in place of what a camera or a swath in the file sets [default: 20]
    #[arg(long, value_name = "M", conflicts_with_all = ["camera", "side_overlap", "swath"], help_heading = HEADING)]
    spacing: Option<f64>,
    /// Ground speed, in place of any speeds in the file [default: 10]
    #[arg(long, value_name = "M/S", help_heading = HEADING)]
    speed: Option<f64>,
    /// The wind's speed
    #[arg(long, value_name = "M/S", requires = "wind_from", help_heading = HEADING)]
    wind: Option<f64>,
    /// Where the wind comes from, clockwise from north
    #[arg(long, value_name = "DEGREES", requires = "wind", help_heading = HEADING)]
    wind_from: Option<f64>,
    /// How many aircraft share the work, in all [default: --sim's number, else the file's]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub aircraft: Option<u32>,
    /// Least distance between aircraft [default: 15]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    separation: Option<f64>,
    #[command(flatten)]
    fleet: FleetOptions,
    #[command(flatten)]
    payload: PayloadOptions,
}

const HEADING: &str = "Plan options (they override the file)";

/// Gives each setting the value of its option, if that was given.
fn set<const N: usize>(pairs: [(&mut f64, Option<f64>); N]) {
    for (setting, given) in pairs {
        *setting = given.unwrap_or(*setting);
    }
}

impl PlanOptions {
    /// Reads the mission and plans it. Warnings go to standard error.
    pub fn plan(&self) -> anyhow::Result<(Mission, Plan)> {
        let mut mission = self.input.read()?.mission;
        self.shapes.apply(&mut mission)?;
        self.override_vertices(&mut mission);
        self.override_settings(&mut mission.settings)?;

        let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("Planning {bar:40} {percent}%")?);
        let watch = |share: f64| {
            bar.set_position((100.0 * share) as u64);
            true
        };
        let control = Control { watch: &watch, ..Control::default() };
        let planned = if let Some(path) = &self.dem {
            let (name, bytes) = read_bytes(path)?;
            let terrain = artex_formats::read_elevation(&name, &bytes).with_context(|| path.display().to_string())?;
            mission.settings.ground = ElevationStore::ground_for(&name, &bytes);
            artex_planner::plan_with(&mission, Some(&*terrain), control)
        } else if matches!(mission.settings.ground, Ground::Elevation { .. } | Ground::Tiles) {
            ElevationStore::open(&Config::from_env()?).plan_with(&mission, control)
        } else {
            artex_planner::plan_with(&mission, None, control)
        };
        bar.finish_and_clear();
        let plan = planned.map_err(|problems| {
            let listed: String = problems.iter().map(|problem| format!("\n  {}", describe(problem))).collect();
            anyhow!("this mission cannot be flown:{listed}")
        })?;
        for warning in &plan.warnings {
            note(&format!("warning: {}", describe(warning)));
        }
        Ok((mission, plan))
    }

    /// The files that are read.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.input.file).chain(&self.shapes.no_fly).chain(&self.dem)
    }

    fn override_vertices(&self, mission: &mut Mission) {
        for vertex in mission.features.iter_mut().flat_map(|feature| feature.geometry.vertices_mut()) {
            vertex.height = vertex.height.filter(|_| self.altitude.is_none());
            if let Some(own) = &mut vertex.waypoint {
                own.speed_m_s = own.speed_m_s.filter(|_| self.speed.is_none());
            }
        }
    }

    fn override_settings(&self, settings: &mut Settings) -> anyhow::Result<()> {
        self.payload.apply(settings, self.altitude, self.spacing)?;
        self.fleet.apply(settings, self.aircraft);
        set([
            (&mut settings.speed_m_s, self.speed),
            (&mut settings.wind.speed_m_s, self.wind),
            (&mut settings.wind.from_deg, self.wind_from),
            (&mut settings.limits.clearance_m, self.clearance),
            (&mut settings.limits.ceiling_m, self.ceiling),
            (&mut settings.limits.zone_margin_m, self.margin),
            (&mut settings.limits.separation_m, self.separation),
        ]);
        if let Some(clearance_m) = self.clearance {
            let altitude_m = settings.figures().altitude_m;
            let is_too_low = altitude_m < clearance_m;
            ensure!(!is_too_low, "the altitude of {altitude_m} m is below the clearance of {clearance_m} m");
        }
        if self.flat || self.terrain_tiles {
            settings.ground = if self.flat { Ground::Flat } else { Ground::Tiles };
        }
        Ok(())
    }
}

fn describe(problem: &Problem) -> String {
    let place = problem.at.map(|at| format!(" (at {:.6},{:.6})", at.lat, at.lon)).unwrap_or_default();
    let hint = match problem.code {
        "no_work" => " For a file of points, give --pattern orbit, waypoint or corridor.",
        "no_launch_site" => " Give --home LAT,LON.",
        "ground_unknown" => " Give --dem FILE, --terrain-tiles or --flat.",
        _ => "",
    };
    format!("{}{place}{hint}", problem.message)
}
