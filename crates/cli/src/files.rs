//! Commands that work on files alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use artex_mission::{LatLon, Sortie, Track};
use clap::Args;
use serde_json::json;

use crate::input::{import, read_bytes};
use crate::output::{Output, count, duration, table};
use crate::plan_options::PlanOptions;

#[derive(Debug, Args)]
pub struct Inspect {
    /// A mission file, or an elevation file
    file: PathBuf,
    /// Sample an elevation file here; may be repeated
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    at: Vec<LatLon>,
}

impl Inspect {
    pub fn execute(self, out: Output) -> anyhow::Result<()> {
        if artex_formats::is_elevation(&self.file.to_string_lossy()) {
            return self.sample(out);
        }
        ensure!(self.at.is_empty(), "--at samples an elevation file, and this is not one");
        let held = import(&self.file)?.summary();
        out.result(&held, || {
            let bounds = held.bbox.map_or("none".to_owned(), |[west, south, east, north]| {
                format!("{south:.6},{west:.6} to {north:.6},{east:.6}")
            });
            format!(
                "Points     {}\nLines      {}\nPolygons   {}\nHoles      {}\nWaypoints  {}\n\
                 Length     {:.1} m\nArea       {:.3} ha\nBounds     {bounds}",
                held.points,
                held.lines,
                held.polygons,
                held.holes,
                held.waypoints,
                held.length_m,
                held.area_m2 / 1e4,
            )
        })
    }

    fn sample(&self, out: Output) -> anyhow::Result<()> {
        let (name, bytes) = read_bytes(&self.file)?;
        let terrain = artex_formats::read_elevation(&name, &bytes).with_context(|| self.file.display().to_string())?;
        let elevations: Vec<Option<f64>> = self.at.iter().map(|at| terrain.elevation_m(*at)).collect();
        out.result(&json!({ "resolution_m": terrain.resolution_m(), "elevations": elevations }), || {
            let samples = self.at.iter().zip(&elevations).map(|(at, elevation)| {
                let height = elevation.map_or("unknown".to_owned(), |metres| format!("{metres:.1} m above sea level"));
                format!("\n{},{}  {height}", at.lat, at.lon)
            });
            format!(
                "Elevation samples {:.1} m apart{}",
                terrain.resolution_m().unwrap_or(0.0),
                samples.collect::<String>()
            )
        })
    }
}

#[derive(Debug, Args)]
pub struct Plan {
    /// Where to write the sorties; .geojson, .kml or .kmz
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    options: PlanOptions,
}

impl Plan {
    pub fn execute(self, out: Output) -> anyhow::Result<()> {
        check_track_file(&self.out, &self.options)?;
        let (_, plan) = self.options.plan()?;
        save_tracks(&self.out, &plan.sorties.iter().map(Sortie::track).collect::<Vec<_>>())?;
        let previews = artex_station::preview(&plan).sorties;
        let sorties = || plan.sorties.iter().zip(&previews);
        let listed = sorties().map(|(sortie, preview)| {
            json!({
                "aircraft": sortie.aircraft, "sortie": sortie.number, "start_s": sortie.start_s,
                "duration_s": sortie.flight.duration_s(), "distance_m": preview.distance_m,
                "battery_percent": preview.battery_percent,
            })
        });
        let result = json!({ "sorties": listed.collect::<Vec<_>>(), "duration_s": plan.duration_s(), "warnings": plan.warnings });
        out.result(&result, || {
            let rows = sorties().map(|(sortie, preview)| {
                [
                    sortie.aircraft.clone(),
                    sortie.number.to_string(),
                    duration(sortie.start_s),
                    duration(sortie.flight.duration_s()),
                    format!("{:.2} km", preview.distance_m / 1e3),
                    format!("{:.0}%", preview.battery_percent),
                ]
            });
            let listing = table(["AIRCRAFT", "SORTIE", "TAKE-OFF", "FLIGHT", "DISTANCE", "BATTERY USED"], rows);
            format!("{listing}\n{}, written to {}", headline(&plan), self.out.display())
        })
    }
}

/// `6 sorties for 3 aircraft, 24 min 10 s in all`.
pub fn headline(plan: &artex_mission::Plan) -> String {
    let aircraft: BTreeSet<&str> = plan.sorties.iter().map(|sortie| sortie.aircraft.as_str()).collect();
    format!(
        "{} for {} aircraft, {} in all",
        count(plan.sorties.len(), "sortie"),
        aircraft.len(),
        duration(plan.duration_s())
    )
}

/// Refuses, before any work is done, a file that could not be written or that would replace an input.
pub fn check_track_file(path: &Path, options: &PlanOptions) -> anyhow::Result<()> {
    let shown = path.display();
    artex_formats::write_tracks(&path.to_string_lossy(), &[]).with_context(|| shown.to_string())?;
    let folder = std::path::absolute(path)?;
    ensure!(folder.parent().is_some_and(Path::is_dir), "{shown}: its folder does not exist");
    let is_input = path
        .canonicalize()
        .is_ok_and(|path| options.inputs().any(|input| input.canonicalize().is_ok_and(|input| input == path)));
    ensure!(!is_input, "{shown} is one of the inputs; write to another file");
    Ok(())
}

pub fn save_tracks(path: &Path, tracks: &[Track]) -> anyhow::Result<()> {
    let bytes = artex_formats::write_tracks(&path.to_string_lossy(), tracks)?;
    artex_formats::save(path, &bytes).with_context(|| format!("cannot write {}", path.display()))
}
