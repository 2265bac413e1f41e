//! What the planner needs from disk, and what the map needs from a plan.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use artex_mission::{Ground, LocalFrame, Mission, Plan, Problem, Sortie, Terrain, Track};
use serde::Serialize;
use sha2::{Digest, Sha256};
use ts_rs::TS;

/// Elevation files, kept by content so that a saved mission finds exactly the ground it was planned on.
pub struct ElevationStore {
    folder: PathBuf,
    /// The window replans at every edit, nearly always on the same ground.
    last_used: Mutex<Option<(Ground, Arc<dyn Terrain>)>>,
}

impl ElevationStore {
    /// The store in a data folder.
    pub fn new(data_dir: &Path) -> Self {
        Self { folder: data_dir.join("elevation"), last_used: Mutex::default() }
    }

    /// How a mission refers to an elevation file.
    pub fn ground_for(name: &str, bytes: &[u8]) -> Ground {
        Ground::Elevation { name: name.to_owned(), digest: digest(bytes) }
    }

    /// Keeps a file that has been found readable.
    pub(crate) fn add(&self, name: &str, bytes: &[u8]) -> std::io::Result<Ground> {
        std::fs::create_dir_all(&self.folder)?;
        artex_formats::save(&self.folder.join(digest(bytes)), bytes)?;
        Ok(Self::ground_for(name, bytes))
    }

    /// Plans a mission over the ground that it names. This blocks.
    pub fn plan(&self, mission: &Mission) -> Result<Plan, Vec<Problem>> {
        let terrain = self.terrain(&mission.settings.ground).map_err(|problem| vec![problem])?;
        artex_planner::plan(mission, terrain.as_deref())
    }

    fn terrain(&self, ground: &Ground) -> Result<Option<Arc<dyn Terrain>>, Problem> {
        let Ground::Elevation { name, digest } = ground else { return Ok(None) };
        let mut last_used = self.last_used.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, terrain)) = last_used.as_ref().filter(|(used, _)| used == ground) {
            return Ok(Some(Arc::clone(terrain)));
        }
        // The digest comes from a mission file, and must not lead out of the folder.
        let is_digest = digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        let bytes = is_digest.then(|| std::fs::read(self.folder.join(digest)).ok()).flatten().ok_or_else(|| {
            Problem::blocking("ground_unknown", format!("The elevation file {name} is not on this computer."))
        })?;
        let terrain: Arc<dyn Terrain> = artex_formats::read_elevation(name, &bytes)
            .map_err(|error| Problem::blocking("ground_unknown", format!("{name}: {error}")))?
            .into();
        *last_used = Some((ground.clone(), Arc::clone(&terrain)));
        Ok(Some(terrain))
    }
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// A plan for the map. If any problem is blocking there are no sorties.
#[derive(Debug, Serialize, TS)]
pub struct Preview {
    /// In order of take-off.
    pub sorties: Vec<SortiePreview>,
    /// From the first take-off to the last landing.
    pub duration_s: f64,
    /// What blocks the plan, or should be known before launch.
    pub problems: Vec<Problem>,
}

/// One sortie of a [`Preview`].
#[derive(Debug, Serialize, TS)]
pub struct SortiePreview {
    /// From its pad and back, in mission time.
    pub track: Track,
    /// Ground distance, transit included.
    pub distance_m: f64,
    /// The share of a full battery that it uses.
    pub battery_percent: f64,
}

/// A plan's paths and totals, without the tasks behind them.
pub fn preview(plan: &Plan) -> Preview {
    let sorties = plan.sorties.iter().map(sortie_preview).collect();
    Preview { sorties, duration_s: plan.duration_s(), problems: plan.warnings.clone() }
}

fn sortie_preview(sortie: &Sortie) -> SortiePreview {
    let frame = LocalFrame::new(sortie.task.pad);
    let places: Vec<[f64; 2]> = sortie.flight.points.iter().map(|point| frame.to_metres(point.at.position())).collect();
    let full_battery_s = sortie.task.profile.full_battery_s(sortie.task.limits.reserve_percent);
    SortiePreview {
        track: sortie.track(),
        distance_m: places.windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1])).sum(),
        battery_percent: 100.0 * sortie.flight.duration_s() / full_battery_s,
    }
}
