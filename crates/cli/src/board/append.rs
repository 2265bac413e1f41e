//! `append`: more waypoints for a route in `dc` mode.

use anyhow::anyhow;
use artex_mission::{Geometry, Vertex};
use clap::Args;
use serde_json::json;

use super::with_database;
use crate::input::Input;
use crate::output::{Output, count};
use crate::plan_options::warn;

#[derive(Debug, Args)]
pub struct Append {
    /// The job's number
    #[arg(long)]
    job: i64,
    #[command(flatten)]
    input: Input,
}

impl Append {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let (job, mission) = (self.job, self.input.read()?.mission);
        let shapes = mission.features.iter().map(|shape| &shape.geometry);
        let waypoints: Vec<Vertex> = if shapes.clone().all(|shape| matches!(shape, Geometry::Point { .. })) {
            shapes.flat_map(Geometry::vertices).cloned().collect()
        } else {
            artex_station::waypoints_of(&mission)
                .map_err(|_| anyhow!("the file must hold one route, or only points"))?
        };
        let appended = waypoints.len();
        let warnings = with_database(async |board, config| {
            Ok(artex_station::append_waypoints(board, config, job, waypoints).await?)
        })
        .await?;
        warn(&warnings);
        out.result(&json!({ "job": job, "appended": appended, "warnings": warnings }), || {
            format!("Appended {} to job {job}.", count(appended, "waypoint"))
        })
    }
}
