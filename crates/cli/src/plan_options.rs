//! A mission file, and the options that override what it says.

use std::path::PathBuf;

use anyhow::{Context, anyhow, ensure};
use artex_formats::Import;
use artex_mission::{Feature, Geometry, Ground, LatLon, Mission, Pattern, Plan, Problem, Role};
use artex_station::{Config, ElevationStore};
use clap::{Args, ValueEnum};

use crate::input::{Input, import, read_bytes};
use crate::output::note;

#[derive(Debug, Args)]
pub struct PlanOptions {
    #[command(flatten)]
    input: Input,
    /// How to fly the shapes [default: a line as waypoints, an area as a scan]
    #[arg(long, help_heading = HEADING)]
    pattern: Option<PatternName>,
    /// The launch site
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, help_heading = HEADING)]
    home: Option<LatLon>,
    /// An elevation file: GeoTIFF or SRTM .hgt
    #[arg(long, value_name = "FILE", conflicts_with = "flat", help_heading = HEADING)]
    dem: Option<PathBuf>,
    /// State that the ground is level with the launch site
    #[arg(long, help_heading = HEADING)]
    flat: bool,
    /// A file of shapes to stay out of; may be repeated
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    no_fly: Vec<PathBuf>,
    /// Height of the work above the ground, in place of any heights in the file [default: 60]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    altitude: Option<f64>,
    /// Least height above the ground, anywhere [default: 20]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    clearance: Option<f64>,
    /// Greatest height above the ground [default: 120]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    ceiling: Option<f64>,
    /// Distance between scan lines [default: 20]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    spacing: Option<f64>,
    /// Ground speed [default: 10]
    #[arg(long, value_name = "M/S", help_heading = HEADING)]
    speed: Option<f64>,
    /// Greatest rate of climb [default: 3]
    #[arg(long, value_name = "M/S", help_heading = HEADING)]
    climb: Option<f64>,
    /// Usable flying time for each sortie [default: 20]
    #[arg(long, value_name = "MIN", help_heading = HEADING)]
    endurance: Option<f64>,
    /// How many aircraft share the work [default: --sim's number, else 1]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub aircraft: Option<u32>,
    /// Least distance between aircraft [default: 15]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    separation: Option<f64>,
}

const HEADING: &str = "Plan options (they override the file)";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum PatternName {
    Waypoint,
    Scan,
}

impl PlanOptions {
    /// Reads the mission and plans it. Warnings go to standard error.
    pub fn plan(&self) -> anyhow::Result<(Mission, Plan)> {
        let mut mission = self.input.read()?.mission;
        self.override_shapes(&mut mission)?;
        self.override_settings(&mut mission);
        let planned = if let Some(path) = &self.dem {
            let (name, bytes) = read_bytes(path)?;
            let terrain = artex_formats::read_elevation(&name, &bytes).with_context(|| path.display().to_string())?;
            mission.settings.ground = ElevationStore::ground_for(&name, &bytes);
            artex_planner::plan(&mission, Some(&*terrain))
        } else if matches!(mission.settings.ground, Ground::Elevation { .. }) {
            ElevationStore::new(&Config::from_env()?.data_dir).plan(&mission)
        } else {
            artex_planner::plan(&mission, None)
        };
        let plan = planned.map_err(|problems| {
            anyhow!(
                "this mission cannot be flown:{}",
                problems.iter().map(|p| format!("\n  {}", describe(p))).collect::<String>()
            )
        })?;
        for warning in &plan.warnings {
            note(&format!("warning: {}", describe(warning)));
        }
        Ok((mission, plan))
    }

    /// The files that are read as missions.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.input.file).chain(&self.no_fly)
    }

    fn override_shapes(&self, mission: &mut Mission) -> anyhow::Result<()> {
        for feature in &mut mission.features {
            let Role::Work { pattern } = &mut feature.role else { continue };
            match (self.pattern, &pattern) {
                (Some(PatternName::Waypoint), _) => *pattern = Pattern::Waypoint,
                (Some(PatternName::Scan), Pattern::Waypoint) => *pattern = Pattern::Scan(Default::default()),
                _ => {}
            }
            if self.altitude.is_some() {
                feature.geometry.vertices_mut().for_each(|vertex| vertex.height = None);
            }
        }
        if let Some(home) = self.home {
            mission.features.retain(|feature| feature.role != Role::LaunchSite);
            mission
                .features
                .push(Feature { role: Role::LaunchSite, ..Feature::new(Geometry::Point { at: home.into() }) });
        }
        for path in &self.no_fly {
            let Import { mission: Mission { features: mut zones, .. }, .. } = import(path)?;
            // A file that marks some shapes as zones means those; any other means all that it has.
            if zones.iter().any(|feature| feature.role.is_no_fly()) {
                zones.retain(|feature| feature.role.is_no_fly());
            }
            ensure!(!zones.is_empty(), "{} has no shapes to stay out of", path.display());
            mission.features.extend(zones.into_iter().map(|zone| Feature { role: Role::NO_FLY, ..zone }));
        }
        Ok(())
    }

    fn override_settings(&self, Mission { settings, .. }: &mut Mission) {
        for (setting, given) in [
            (&mut settings.altitude_m, self.altitude),
            (&mut settings.spacing_m, self.spacing),
            (&mut settings.speed_m_s, self.speed),
            (&mut settings.limits.clearance_m, self.clearance),
            (&mut settings.limits.ceiling_m, self.ceiling),
            (&mut settings.limits.separation_m, self.separation),
        ] {
            *setting = given.unwrap_or(*setting);
        }
        for group in &mut settings.fleet {
            group.profile.climb_m_s = self.climb.unwrap_or(group.profile.climb_m_s);
            group.profile.endurance_s = self.endurance.map_or(group.profile.endurance_s, |minutes| minutes * 60.0);
            group.count = self.aircraft.unwrap_or(group.count);
        }
        if self.flat {
            settings.ground = Ground::Flat;
        }
    }
}

fn describe(problem: &Problem) -> String {
    let place = problem.at.map(|at| format!(" (at {:.6},{:.6})", at.lat, at.lon)).unwrap_or_default();
    let hint = match problem.code {
        "no_launch_site" => " Give --home LAT,LON.",
        "ground_unknown" => " Give --dem FILE, or --flat.",
        _ => "",
    };
    format!("{}{place}{hint}", problem.message)
}
