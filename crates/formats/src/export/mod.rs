//! Plans as files that other programs show or fly.

mod dji_models;
mod format;
mod litchi;
mod mavlink;
mod stops;
mod wpml;

use std::path::Path;

use artex_mission::{Flight, Plan, Sortie};

use self::format::Kind;
pub use self::format::{Autopilot, ExportFormat, ExportOptions, Format, export_formats};
use crate::error::WriteError;
use crate::import::Report;
use crate::text::split_name;
use crate::{archive, save, tracks};

/// A flight as an autopilot's mission, without home. The caller works it out, as it does for the aircraft it flies.
#[derive(Clone, Debug)]
pub struct MissionItems {
    /// Command, frame and seven parameters, with positions in degrees and NaN for what is not set.
    pub items: Vec<(u16, u8, [f64; 7])>,
    /// Sentences on what this autopilot does only roughly, or not at all.
    pub notes: Vec<&'static str>,
}

/// Works out a flight's items, or says why it cannot be flown.
pub type ToItems = fn(&Flight, Autopilot) -> Result<MissionItems, String>;

/// A plan, written.
#[derive(Clone, Debug)]
pub struct Export {
    /// Names and contents: one file under the name that was asked for, or one for each sortie in the plan's order.
    pub files: Vec<(String, Vec<u8>)>,
    /// Sentences on what the format cannot hold, and on what to set before flying.
    pub report: Vec<String>,
    name: String,
    /// Where and when each file is to be flown.
    schedule: Vec<String>,
}

/// Writes a plan. Nothing that an aircraft would fly wrongly is written.
pub fn export(plan: &Plan, file_name: &str, format: Format, to_items: ToItems) -> Result<Export, WriteError> {
    let mut report = Report::default();
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name).to_owned();
    let (mut files, mut schedule) = (Vec::new(), Vec::new());
    let Kind::Flown(flown) = format.0 else {
        files.push((name.clone(), tracks::write_plan(&name, plan)?));
        return Ok(Export { files, report: Vec::new(), name, schedule });
    };
    if let Some(problem) = plan.live_problem() {
        return Err(WriteError::NotForFlight(problem.message));
    }
    for (index, sortie) in plan.sorties.iter().enumerate() {
        let content = check(&sortie.flight).and_then(|()| flown.write(sortie, to_items, &mut report));
        let content = content.map_err(|cause| WriteError::Unfit {
            aircraft: sortie.aircraft.clone(),
            sortie: sortie.number,
            cause,
        })?;
        let file = if plan.sorties.len() == 1 { name.clone() } else { sortie_file(&name, index, plan) };
        let pad = sortie.flight.points[0].at;
        schedule.push(format!("{file}: take off from {:.7},{:.7} at {:.0} s", pad.lat, pad.lon, sortie.start_s));
        files.push((file, content));
    }
    report.note("Heights are above the take-off point, so take off from the planned pad, under the first waypoint");
    if plan.sorties.iter().any(|sortie| sortie.aircraft != plan.sorties[0].aircraft) {
        report.note("The aircraft are kept apart only if each takes off at its planned time; the files hold no times");
    }
    if flown.lacks_return_height() {
        let height_m = plan.sorties.iter().map(|sortie| sortie.flight.return_height_m).fold(0.0, f64::max).ceil();
        report.note(format!("The format holds no failsafes: set the aircraft's return height to {height_m} m or more"));
    }
    Ok(Export { files, report: report.distinct_sentences(), name, schedule })
}

impl Export {
    /// One file to hand over: the only one, or else a zip of all with their schedule and the report.
    pub fn into_one_file(mut self) -> Result<(String, Vec<u8>), WriteError> {
        if self.files.len() == 1 {
            return Ok(self.files.remove(0));
        }
        let notes = [self.schedule.join("\r\n"), self.report.join("\r\n")].join("\r\n\r\n");
        let members = self.files.iter().map(|(name, content)| (name.as_str(), &content[..]));
        let zip = archive::pack(members.chain([("sorties.txt", notes.as_bytes())]))?;
        Ok((format!("{}.zip", split_name(&self.name).0), zip))
    }

    /// Saves the files in a folder, and sets aside any that an earlier export of this name has left there.
    /// Nothing is touched if one of either kind is among `inputs`, or if one cannot be written.
    pub fn save_in(&mut self, folder: &Path, inputs: &[&Path]) -> Result<(), WriteError> {
        let failed = |name: &str, source| WriteError::Save { name: name.to_owned(), source };
        // Windows and macOS take these for one file, whatever their letter case.
        let is_new = |name: &str| self.files.iter().any(|(new, _)| new.eq_ignore_ascii_case(name));
        let mut stale = Vec::new();
        for entry in std::fs::read_dir(folder).map_err(|error| failed(&self.name, error))? {
            let name = entry.map_err(|error| failed(&self.name, error))?.file_name().to_string_lossy().into_owned();
            if !self.schedule.is_empty()
                && !is_new(&name)
                && is_of_export(&name.to_lowercase(), &self.name.to_lowercase())
            {
                stale.push(name);
            }
        }
        stale.sort();
        let mut touched = self.files.iter().map(|(name, _)| name).chain(&stale);
        if let Some(name) = touched.find(|name| save::is_among(&folder.join(name), inputs)) {
            return Err(WriteError::IsInput(name.clone()));
        }
        let stage = |(name, content): &(String, Vec<u8>)| {
            save::Staged::new(&folder.join(name), content).map_err(|error| failed(name, error))
        };
        let staged: Vec<_> = self.files.iter().map(stage).collect::<Result<_, _>>()?;
        for name in stale {
            let aside = (1..).map(|count| format!("{name}.old{count}")).find(|aside| !folder.join(aside).exists());
            let aside = aside.unwrap_or_default();
            std::fs::rename(folder.join(&name), folder.join(&aside)).map_err(|error| failed(&name, error))?;
            self.report.push(format!("{name} is not part of this export, and was renamed {aside}."));
        }
        let mut commits = staged.into_iter().zip(&self.files);
        commits.try_for_each(|(file, (name, _))| file.commit().map_err(|error| failed(name, error)))
    }
}

/// `farm-2of5-A1.plan`. DJI's controllers take hyphens in a name, but no underscores or further full stops.
fn sortie_file(name: &str, index: usize, plan: &Plan) -> String {
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let (Sortie { aircraft, .. }, count) = (&plan.sorties[index], plan.sorties.len().to_string());
    format!("{stem}-{:0width$}of{count}-{aircraft}.{ending}", index + 1, width = count.len())
}

/// Whether an export asked for as `name` could have written this file. Both are in lower case.
fn is_of_export(file: &str, name: &str) -> bool {
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_number = |digits: &&str| !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    let numbers = || {
        let middle = file.strip_prefix(stem)?.strip_prefix('-')?.strip_suffix(ending)?.strip_suffix('.')?;
        let (index, rest) = middle.split_once("of")?;
        rest.split_once("-a").map(|(count, aircraft)| [index, count, aircraft])
    };
    file == name || numbers().is_some_and(|numbers| numbers.iter().all(is_number))
}

fn check(flight: &Flight) -> Result<(), String> {
    let mut values = flight.points.iter().flat_map(|point| [point.at.lat, point.at.lon, point.at.msl_m]);
    let is_whole = flight.points.len() >= 4 && values.all(f64::is_finite);
    if is_whole { Ok(()) } else { Err("it is not a flight from the ground to the ground".to_owned()) }
}

/// A number in plain decimals, without the noise beyond them.
fn rounded(value: f64, decimals: i32) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0
}

const FEWER_ITEMS: &str = "lower the aircraft's limit of mission items, so that the work is cut into more sorties";
