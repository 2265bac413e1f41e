//! A mission file, and the options that override what it says.

mod fleet;
mod payload;
mod shapes;

use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use artex_board::{Board, Route};
use artex_mission::{Ground, Mission, Plan, Problem, Settings, Terrain};
use artex_planner::Control;
use artex_station::{Config, ElevationStore};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use self::fleet::FleetOptions;
use self::payload::PayloadOptions;
use self::shapes::ShapeOptions;
use crate::input::{Input, read_bytes};
use crate::output::{count, note};

#[derive(Debug, Args)]
pub struct PlanOptions {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    shapes: ShapeOptions,
    /// How the work is cut into tasks
    #[arg(long, value_enum, default_value_t = Mode::Frame, help_heading = HEADING)]
    mode: Mode,
    /// With --mode dc, the waypoints in each chunk [default: the board's planner.chunk_size; 50 for `plan`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=10_000), help_heading = HEADING)]
    chunk_size: Option<u16>,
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

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Mode {
    /// Whole sorties, all posted at once
    Frame,
    /// One route in chunks, which are joined in the air; waypoints can be appended
    Dc,
}

/// A mission on its way to the board.
pub enum Draft {
    Sorties(Mission, Plan),
    /// A route, with the size of its chunks unless that is left to the board.
    Route(Mission, Option<usize>),
}

impl Draft {
    /// What to post: for a route, its first chunks and the rest.
    pub async fn finish(self, board: &Board) -> anyhow::Result<(Mission, Plan, Option<Route>)> {
        let (mission, size) = match self {
            Self::Sorties(mission, plan) => return Ok((mission, plan, None)),
            Self::Route(mission, Some(size)) => (mission, size),
            Self::Route(mission, None) => (mission, board.chunk_size().await?),
        };
        let store = ElevationStore::open(&Config::from_env()?);
        let (plan, route) = store.plan_chunks(&mission, size, Route::CHUNKS_AHEAD).map_err(unflyable)?;
        warn(&plan.warnings);
        Ok((mission, plan, Some(route)))
    }
}

const CHUNK_SIZE: u16 = 50;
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
        let mut mission = self.mission()?;
        let bar = ProgressBar::new(100).with_style(ProgressStyle::with_template("Planning {bar:40} {percent}%")?);
        let watch = |share: f64| {
            bar.set_position((100.0 * share) as u64);
            true
        };
        let control = Control { watch: &watch, ..Control::default() };
        let size = (self.mode == Mode::Dc).then(|| usize::from(self.chunk_size.unwrap_or(CHUNK_SIZE)));
        let plan_over = |mission: &Mission, terrain: Option<&dyn Terrain>| match size {
            Some(size) => artex_station::plan_chunks(mission, size, usize::MAX, terrain).map(|(plan, _)| plan),
            None => artex_planner::plan_with(mission, terrain, control),
        };
        let planned = if let Some(path) = &self.dem {
            let (name, bytes) = read_bytes(path)?;
            let terrain = artex_formats::read_elevation(&name, &bytes).with_context(|| path.display().to_string())?;
            mission.settings.ground = ElevationStore::ground_for(&name, &bytes);
            plan_over(&mission, Some(&*terrain))
        } else if matches!(mission.settings.ground, Ground::Elevation { .. } | Ground::Tiles) {
            let store = ElevationStore::open(&Config::from_env()?);
            match size {
                Some(size) => store.plan_chunks(&mission, size, usize::MAX).map(|(plan, _)| plan),
                None => store.plan_with(&mission, control),
            }
        } else {
            plan_over(&mission, None)
        };
        bar.finish_and_clear();
        let plan = planned.map_err(unflyable)?;
        warn(&plan.warnings);
        Ok((mission, plan))
    }

    /// Does all of the planning that needs no board.
    pub fn draft(&self) -> anyhow::Result<Draft> {
        if self.mode == Mode::Frame {
            return self.plan().map(|(mission, plan)| Draft::Sorties(mission, plan));
        }
        let mut mission = self.mission()?;
        if let Some(path) = &self.dem {
            // A station plans the later chunks, so the ground must be where it can find it.
            let (name, bytes) = read_bytes(path)?;
            artex_formats::read_elevation(&name, &bytes).with_context(|| path.display().to_string())?;
            let stored = ElevationStore::open(&Config::from_env()?).add(&name, &bytes);
            mission.settings.ground = stored.context("cannot store the elevation file")?;
        }
        Ok(Draft::Route(mission, self.chunk_size.map(usize::from)))
    }

    fn mission(&self) -> anyhow::Result<Mission> {
        ensure!(self.chunk_size.is_none() || self.mode == Mode::Dc, "--chunk-size needs --mode dc");
        let mut mission = self.input.read()?.mission;
        self.shapes.apply(&mut mission)?;
        self.override_vertices(&mut mission);
        self.override_settings(&mut mission.settings)?;
        Ok(mission)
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

/// One line on what is about to be posted.
pub fn summary(plan: &Plan, route: Option<&Route>) -> String {
    let Some(route) = route else { return crate::files::headline(plan) };
    format!(
        "{} planned, and {} after them",
        count(plan.sorties.len(), "chunk"),
        count(route.waypoints.len(), "waypoint")
    )
}

/// Puts warnings on standard error.
pub fn warn(warnings: &[Problem]) {
    for warning in warnings {
        note(&format!("warning: {}", describe(warning)));
    }
}

fn unflyable(problems: Vec<Problem>) -> anyhow::Error {
    let listed: String = problems.iter().map(|problem| format!("\n  {}", describe(problem))).collect();
    anyhow!("this mission cannot be flown:{listed}")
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
