//! Commands that work on files alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use artex_formats::{ExportOptions, Format, Summary, WriteError, role_name};
use artex_mission::{Feature, Geometry, LatLon, Track};
use clap::Args;
use serde_json::json;

use crate::input::{Input, read_bytes};
use crate::output::{Output, count, duration, note, table};
use crate::plan_options::PlanOptions;

const LISTED_SHAPES: usize = 50;

#[derive(Debug, Args)]
pub struct Inspect {
    #[command(flatten)]
    input: Input,
    /// List every shape, not only the first 50
    #[arg(long)]
    all: bool,
    /// Sample an elevation file here; may be repeated
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    at: Vec<LatLon>,
}

impl Inspect {
    pub fn execute(self, out: Output) -> anyhow::Result<()> {
        if artex_formats::is_elevation(&self.input.file.to_string_lossy()) {
            return self.sample(out);
        }
        ensure!(self.at.is_empty(), "--at samples an elevation file, and this is not one");
        let import = self.input.read()?;
        let (held, features) = (import.summary(), &import.mission.features);
        let listed = (1..).zip(features).take(if self.all { usize::MAX } else { LISTED_SHAPES });
        let shapes: Vec<[String; 5]> = listed.clone().map(describe).collect();
        let mut result = json!(held);
        result["report"] = json!(import.report);
        result["feature_count"] = json!(features.len());
        result["features"] = listed
            .map(|(number, Feature { name, geometry, role, .. })| {
                json!({ "number": number, "name": name, "shape": shape_name(geometry), "role": role_name(role) })
            })
            .collect();
        out.result(&result, || {
            let more = match features.len() - shapes.len() {
                0 => String::new(),
                unlisted => format!("\nand {unlisted} more, which --all lists"),
            };
            let listing = table(["NUMBER", "SHAPE", "SIZE", "ROLE", "NAME"], shapes);
            let bounds = held.bbox.map_or("none".to_owned(), |[west, south, east, north]| {
                format!("{south:.6},{west:.6} to {north:.6},{east:.6}")
            });
            format!(
                "Points     {}\nLines      {}\nPolygons   {}\nHoles      {}\nWaypoints  {}\n\
                 Length     {:.1} m\nArea       {:.3} ha\nBounds     {bounds}\n\n{listing}{more}",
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
        let (name, bytes) = read_bytes(&self.input.file)?;
        let terrain =
            artex_formats::read_elevation(&name, &bytes).with_context(|| self.input.file.display().to_string())?;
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

fn shape_name(shape: &Geometry) -> &'static str {
    match shape {
        Geometry::Point { .. } => "point",
        Geometry::Line { .. } => "line",
        Geometry::Polygon(_) => "polygon",
    }
}

fn describe((number, Feature { name, geometry, role, .. }): (usize, &Feature)) -> [String; 5] {
    let size = match geometry {
        Geometry::Point { at } => format!("{:.6},{:.6}", at.lat, at.lon),
        Geometry::Line { .. } => format!("{:.0} m", Summary::of_shapes([geometry]).length_m),
        Geometry::Polygon(_) => format!("{:.3} ha", Summary::of_shapes([geometry]).area_m2 / 1e4),
    };
    [number.to_string(), shape_name(geometry).to_owned(), size, role_name(role).to_owned(), name.clone()]
}

#[derive(Debug, Args)]
pub struct Plan {
    /// Where to write the sorties; its ending picks the format
    ///
    /// To look at: .geojson, .kml or .kmz. To fly, with a numbered file for each sortie: .plan (QGroundControl),
    /// .waypoints (Mission Planner), .csv (Litchi), or .kmz with --dji.
    #[arg(long)]
    out: PathBuf,
    /// px4 or ardupilot [default: px4 for .plan, ardupilot for .waypoints]
    #[arg(long, value_name = "NAME")]
    autopilot: Option<String>,
    /// Write a route for DJI Pilot 2 and this aircraft, such as m3e, m30t or m350-h20t
    #[arg(long, value_name = "MODEL")]
    dji: Option<String>,
    #[command(flatten)]
    options: PlanOptions,
}

impl Plan {
    pub fn execute(self, out: Output) -> anyhow::Result<()> {
        let name = self.out.to_string_lossy();
        let format = Format::pick(&name, &ExportOptions { autopilot: self.autopilot, dji: self.dji })?;
        check_place(&self.out, &self.options)?;
        let (_, plan) = self.options.plan()?;
        let mut export = artex_station::export_plan(&plan, &name, format).map_err(|error| match error {
            WriteError::Unfit { ref cause, .. } if cause.contains("mission items") => anyhow!("{error} (--max-items)"),
            other => other.into(),
        })?;
        let absolute = std::path::absolute(&self.out)?;
        export.save_in(absolute.parent().unwrap_or(&absolute), &inputs(&self.options))?;
        export.report.iter().for_each(|line| note(line));
        let files: Vec<String> =
            export.files.iter().map(|(name, _)| self.out.with_file_name(name).display().to_string()).collect();
        let previews = artex_station::preview(&plan).sorties;
        let sorties = || plan.sorties.iter().zip(&previews).zip(files.iter().cycle());
        let listed = sorties().map(|((sortie, preview), file)| {
            json!({
                "aircraft": sortie.aircraft, "sortie": sortie.number, "start_s": sortie.start_s,
                "duration_s": sortie.flight.duration_s(), "distance_m": preview.distance_m,
                "battery_percent": preview.battery_percent, "pad": sortie.task.pad, "file": file,
            })
        });
        let result = json!({ "sorties": listed.collect::<Vec<_>>(), "duration_s": plan.duration_s(), "warnings": plan.warnings, "report": export.report });
        out.result(&result, || {
            let rows = sorties().map(|((sortie, preview), file)| {
                [
                    sortie.aircraft.clone(),
                    sortie.number.to_string(),
                    duration(sortie.start_s),
                    duration(sortie.flight.duration_s()),
                    format!("{:.2} km", preview.distance_m / 1e3),
                    format!("{:.0}%", preview.battery_percent),
                    format!("{:.6},{:.6}", sortie.task.pad.lat, sortie.task.pad.lon),
                    file.clone(),
                ]
            });
            let listing =
                table(["AIRCRAFT", "SORTIE", "TAKE-OFF", "FLIGHT", "DISTANCE", "BATTERY USED", "PAD", "FILE"], rows);
            let written = if let [file] = &files[..] { file.clone() } else { count(files.len(), "file") };
            format!("{listing}\n{}, written to {written}", headline(&plan))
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
    artex_formats::write_tracks(&path.to_string_lossy(), &[]).with_context(|| path.display().to_string())?;
    check_place(path, options)
}

fn check_place(path: &Path, options: &PlanOptions) -> anyhow::Result<()> {
    let shown = path.display().to_string();
    ensure!(std::path::absolute(path)?.parent().is_some_and(Path::is_dir), "{shown}: its folder does not exist");
    ensure!(!artex_formats::is_among(path, &inputs(options)), WriteError::IsInput(shown));
    Ok(())
}

fn inputs(options: &PlanOptions) -> Vec<&Path> {
    options.inputs().map(PathBuf::as_path).collect()
}

pub fn save_tracks(path: &Path, tracks: &[Track]) -> anyhow::Result<()> {
    let bytes = artex_formats::write_tracks(&path.to_string_lossy(), tracks)?;
    artex_formats::save(path, &bytes).with_context(|| format!("cannot write {}", path.display()))
}
