//! Options for what is flown, from where, and what is kept out of.

use std::path::PathBuf;

use anyhow::ensure;
use artex_mission::{Corridor, Feature, Geometry, Holes, LatLon, Mission, Orbit, Pattern, Role, Scan};
use clap::{Args, ValueEnum};

use super::set;
use crate::input::import;

const HEADING: &str = "Pattern options";

#[derive(Debug, Args)]
pub struct ShapeOptions {
    /// The launch site
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, help_heading = super::HEADING)]
    home: Option<LatLon>,
    /// A file of shapes to stay out of; may be repeated
    #[arg(long, value_name = "FILE", help_heading = super::HEADING)]
    pub no_fly: Vec<PathBuf>,
    /// How to fly the shapes [default: a line as waypoints, an area as a scan]
    ///
    /// In a file with only points, orbit circles each, and waypoint and corridor join them in order.
    #[arg(long, help_heading = HEADING)]
    pattern: Option<PatternName>,
    /// Orbit: distance from each vertex [default: 30]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    radius: Option<f64>,
    /// Orbit: laps at each height [default: 1]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    turns: Option<f64>,
    /// Orbit: heights above the ground at the centre, in the order flown [default: the altitude]
    #[arg(long, value_name = "M,M...", value_delimiter = ',', help_heading = HEADING)]
    heights: Vec<f64>,
    /// Orbit: where the camera aims, above the ground [default: 0]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    target_height: Option<f64>,
    /// Scan: the lines' bearing [default: the quickest]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, help_heading = HEADING)]
    direction: Option<f64>,
    /// Scan: fly each field again at right angles
    #[arg(long, help_heading = HEADING)]
    cross_hatch: bool,
    /// Scan: how far lines run on beyond the edge [default: 0]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    overshoot: Option<f64>,
    /// Scan: what a hole in a field means [default: obstacle below 40 m and in spraying, else skip]
    #[arg(long, help_heading = HEADING)]
    holes: Option<HolesName>,
    /// Corridor: width to the left of the line [default: 20]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    left: Option<f64>,
    /// Corridor: width to the right of the line [default: 20]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    right: Option<f64>,
    /// Corridor: height of the pylons and wires [default: 0]
    #[arg(long, value_name = "M", help_heading = HEADING)]
    pylon_height: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum PatternName {
    Waypoint,
    Orbit,
    Scan,
    Corridor,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum HolesName {
    Skip,
    Obstacle,
}

impl PatternName {
    fn of(pattern: &Pattern) -> Self {
        match pattern {
            Pattern::Waypoint => Self::Waypoint,
            Pattern::Orbit(_) => Self::Orbit,
            Pattern::Scan(_) => Self::Scan,
            Pattern::Corridor(_) => Self::Corridor,
        }
    }

    fn with_defaults(self) -> Pattern {
        match self {
            Self::Waypoint => Pattern::Waypoint,
            Self::Orbit => Pattern::Orbit(Orbit::default()),
            Self::Scan => Pattern::Scan(Scan::default()),
            Self::Corridor => Pattern::Corridor(Corridor::default()),
        }
    }
}

impl ShapeOptions {
    pub fn apply(&self, mission: &mut Mission) -> anyhow::Result<()> {
        if self.pattern.is_some_and(|name| name != PatternName::Scan) {
            put_points_to_work(&mut mission.features, self.pattern != Some(PatternName::Orbit));
        }
        let mut used = Vec::new();
        for feature in &mut mission.features {
            let Role::Work { pattern } = &mut feature.role else { continue };
            if let Some(name) = self.pattern.filter(|name| *name != PatternName::of(pattern)) {
                *pattern = name.with_defaults();
            }
            self.adjust(pattern);
            used.push(PatternName::of(pattern));
        }
        self.check_all_apply(&used)?;
        if let Some(home) = self.home {
            mission.features.retain(|feature| feature.role != Role::LaunchSite);
            mission
                .features
                .push(Feature { role: Role::LaunchSite, ..Feature::new(Geometry::Point { at: home.into() }) });
            mission.settings.fleet.iter_mut().for_each(|group| group.site = None);
        }
        for path in &self.no_fly {
            let mut zones = import(path)?.mission.features;
            // A file that marks some shapes as zones means those; any other means all that it has.
            if zones.iter().any(|feature| feature.role.is_no_fly()) {
                zones.retain(|feature| feature.role.is_no_fly());
            } else {
                ensure!(!zones.is_empty(), "{} has no shapes to stay out of", path.display());
                artex_formats::assign_roles(&mut zones, &["all=no-fly".parse()?])?;
            }
            mission.features.extend(zones);
        }
        Ok(())
    }

    fn adjust(&self, pattern: &mut Pattern) {
        match pattern {
            Pattern::Waypoint => {}
            Pattern::Orbit(orbit) => {
                set([
                    (&mut orbit.radius_m, self.radius),
                    (&mut orbit.turns, self.turns),
                    (&mut orbit.target_height_m, self.target_height),
                ]);
                if !self.heights.is_empty() {
                    orbit.heights_m.clone_from(&self.heights);
                }
            }
            Pattern::Scan(scan) => {
                let holes = self.holes.map(|name| if name == HolesName::Skip { Holes::Skip } else { Holes::Obstacle });
                *scan = Scan {
                    direction_deg: self.direction.or(scan.direction_deg),
                    cross_hatch: self.cross_hatch || scan.cross_hatch,
                    overshoot_m: self.overshoot.unwrap_or(scan.overshoot_m),
                    holes: holes.or(scan.holes),
                };
            }
            Pattern::Corridor(corridor) => set([
                (&mut corridor.left_m, self.left),
                (&mut corridor.right_m, self.right),
                (&mut corridor.structure_height_m, self.pylon_height),
            ]),
        }
    }

    /// Refuses an option that no shape has a use for, such as a pylon height on a plain route.
    fn check_all_apply(&self, used: &[PatternName]) -> anyhow::Result<()> {
        let for_orbit = self.radius.or(self.turns).or(self.target_height).is_some() || !self.heights.is_empty();
        let for_scan = self.direction.or(self.overshoot).is_some() || self.cross_hatch || self.holes.is_some();
        let for_corridor = self.left.or(self.right).or(self.pylon_height).is_some();
        for (name, word, is_given) in [
            (PatternName::Orbit, "orbit", for_orbit),
            (PatternName::Scan, "scan", for_scan),
            (PatternName::Corridor, "corridor", for_corridor),
        ] {
            ensure!(
                !is_given || used.contains(&name),
                "an option for the {word} pattern is given, and no shape has it; add --pattern {word}"
            );
        }
        Ok(())
    }
}

/// Makes work of the loose points of a file that has no other: each by itself, or joined in order.
fn put_points_to_work(features: &mut Vec<Feature>, are_joined: bool) {
    if features.iter().any(|feature| matches!(feature.role, Role::Work { .. })) {
        return;
    }
    let is_loose =
        |feature: &mut Feature| feature.role == Role::Unused && matches!(feature.geometry, Geometry::Point { .. });
    let points: Vec<Feature> = features.extract_if(.., is_loose).collect();
    if are_joined && points.len() > 1 {
        let vertices = points.iter().flat_map(|point| point.geometry.vertices()).cloned().collect();
        features.push(Feature::new(Geometry::Line { vertices }));
    } else {
        features.extend(
            points.into_iter().map(|point| Feature { role: Role::Work { pattern: Pattern::Waypoint }, ..point }),
        );
    }
}
