//! What the planner needs from disk and the network, and what the map needs from a plan.

mod chunks;
mod preview;
mod terrarium;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use artex_mission::{Ground, LatLon, Mission, Plan, Problem, Role, Terrain, Vertex};
use artex_planner::Control;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

pub use self::chunks::{plan_chunks, waypoints_of};
pub use self::preview::{Preview, preview};
use self::terrarium::Terrarium;
use crate::Config;

const TERRARIUM: &str = "https://s3.amazonaws.com/elevation-tiles-prod/terrarium";
const MOST_PLANS_AT_ONCE: usize = 8;

/// Elevation files, kept by content so that a saved mission finds exactly the ground it was planned on.
pub struct ElevationStore {
    folder: PathBuf,
    /// Where elevation tiles are fetched from; `None` when offline.
    tile_server: Option<String>,
    /// One permit for each plan that may be worked out at once. The rest wait in order.
    pub(crate) turns: Arc<Semaphore>,
    /// The window replans at every edit, nearly always on the same ground.
    last_used: Mutex<Option<(Ground, Arc<dyn Terrain>)>>,
}

impl ElevationStore {
    /// The store in a data folder. It fetches nothing.
    pub fn new(data_dir: &Path) -> Self {
        let turns = Arc::new(Semaphore::new(MOST_PLANS_AT_ONCE));
        Self { folder: data_dir.join("elevation"), tile_server: None, turns, last_used: Mutex::default() }
    }

    /// A station's store, which fetches elevation tiles unless the station is offline.
    pub fn open(config: &Config) -> Self {
        Self { tile_server: config.tile_server.as_ref().map(|_| TERRARIUM.to_owned()), ..Self::new(&config.data_dir) }
    }

    /// How a mission refers to an elevation file.
    pub fn ground_for(name: &str, bytes: &[u8]) -> Ground {
        Ground::Elevation { name: name.to_owned(), digest: digest(bytes) }
    }

    /// Keeps a file that has been found readable.
    pub fn add(&self, name: &str, bytes: &[u8]) -> std::io::Result<Ground> {
        std::fs::create_dir_all(&self.folder)?;
        artex_formats::save(&self.folder.join(digest(bytes)), bytes)?;
        Ok(Self::ground_for(name, bytes))
    }

    /// Plans a mission over the ground that it names. This blocks.
    pub fn plan(&self, mission: &Mission) -> Result<Plan, Vec<Problem>> {
        self.plan_with(mission, Control::default())
    }

    /// As [`Self::plan`], with a choice of effort, reports of progress, and a way to cancel.
    pub fn plan_with(&self, mission: &Mission, control: Control) -> Result<Plan, Vec<Problem>> {
        if mission.settings.ground == Ground::Tiles {
            return self.plan_over_tiles(mission, control);
        }
        let terrain = self.terrain(&mission.settings.ground).map_err(|problem| vec![problem])?;
        artex_planner::plan_with(mission, terrain.as_deref(), control)
    }

    fn plan_over_tiles(&self, mission: &Mission, control: Control) -> Result<Plan, Vec<Problem>> {
        let tiles = self.tiles_for(mission);
        let explained = |problem: Problem| match tiles.failure.get() {
            Some(cause) if problem.code == "terrain_unknown" => {
                let message = format!("The elevation tile here is not on this computer and was not fetched: {cause}.");
                Problem { message, ..problem }
            }
            _ => problem,
        };
        artex_planner::plan_with(mission, Some(&tiles), control)
            .map_err(|problems| problems.into_iter().map(explained).collect())
    }

    /// The elevation file that `ground` names, if it names one.
    pub(crate) fn terrain(&self, ground: &Ground) -> Result<Option<Arc<dyn Terrain>>, Problem> {
        let Ground::Elevation { name, digest } = ground else { return Ok(None) };
        let mut last_used = self.last_used.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, terrain)) = last_used.as_ref().filter(|(used, _)| used == ground) {
            return Ok(Some(Arc::clone(terrain)));
        }
        let bytes = self.read(name, digest)?;
        let terrain: Arc<dyn Terrain> = artex_formats::read_elevation(name, &bytes)
            .map_err(|error| Problem::blocking("ground_unknown", format!("{name}: {error}")))?
            .into();
        *last_used = Some((ground.clone(), Arc::clone(&terrain)));
        Ok(Some(terrain))
    }

    fn read(&self, name: &str, digest: &str) -> Result<Vec<u8>, Problem> {
        // The digest comes from a mission file, and must not lead out of the folder.
        let is_digest = digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_digest.then(|| std::fs::read(self.folder.join(digest)).ok()).flatten().ok_or_else(|| {
            Problem::blocking("ground_unknown", format!("The elevation file {name} is not on this computer."))
        })
    }

    fn tiles_for(&self, mission: &Mission) -> Terrarium {
        let sites = mission.features.iter().filter(|feature| feature.role == Role::LaunchSite);
        self.tiles(sites.filter_map(|site| site.geometry.vertices().next().map(Vertex::position)))
    }

    fn tiles(&self, sites: impl Iterator<Item = LatLon>) -> Terrarium {
        Terrarium::new(self.folder.join("terrarium"), self.tile_server.clone(), sites)
    }

    /// The stored files, by name, that planning a mission on a computer with no network takes. This blocks.
    pub(crate) fn gather(&self, mission: &Mission) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        match &mission.settings.ground {
            Ground::Unknown | Ground::Flat => Ok(Vec::new()),
            Ground::Elevation { name, digest } => Ok(vec![(digest.clone(), self.read(name, digest)?)]),
            Ground::Tiles => {
                let flown =
                    mission.features.iter().filter(|shape| matches!(shape.role, Role::Work { .. } | Role::LaunchSite));
                let places: Vec<LatLon> =
                    flown.flat_map(|shape| shape.geometry.vertices()).map(Vertex::position).collect();
                self.tiles(std::iter::empty()).gather(&places).map_err(|error| {
                    Problem::blocking("terrain_unknown", format!("The elevation tiles cannot be gathered: {error:#}."))
                })
            }
        }
    }

    /// Stores one file from [`Self::gather`], if it is what its name says.
    pub(crate) fn keep(&self, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        if name == digest(bytes) {
            self.add(name, bytes)?;
            return Ok(());
        }
        self.tiles(std::iter::empty()).keep(name, bytes).map(drop)
    }
}

fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
