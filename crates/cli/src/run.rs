//! `run`: a whole rehearsal in one process.

use std::collections::HashMap;
use std::path::PathBuf;
use std::pin::pin;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use artex_board::{Job, JobState, TaskRow, TaskStatus, Terms, Trail};
use artex_mission::Track;
use artex_station::{Config, Crew, DatabaseStatus, Event, Station};
use clap::Args;
use futures_util::StreamExt;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::files::{check_track_file, save_tracks};
use crate::output::{Output, count, duration, name, note};
use crate::plan_options::{Draft, PlanOptions, summary};
use crate::services::speedup;
use crate::stop::StopSignals;

#[derive(Debug, Args)]
pub struct Run {
    /// How many simulated aircraft to start
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sim: u32,
    /// Simulated seconds in each real one
    #[arg(long, value_name = "X", default_value_t = 20.0, value_parser = speedup)]
    speedup: f64,
    /// Write the paths that were flown; .geojson, .kml or .kmz
    #[arg(long, value_name = "OUT")]
    track: Option<PathBuf>,
    #[command(flatten)]
    options: PlanOptions,
}

impl Run {
    pub async fn execute(mut self, out: Output) -> anyhow::Result<()> {
        if let Some(path) = &self.track {
            check_track_file(path, &self.options)?;
        }
        self.options.aircraft.get_or_insert(self.sim);
        let draft = self.options.draft()?;

        let config = Config::from_env()?;
        let _log = artex_station::init_logging(&config.data_dir, "run")?;
        let mut signals = StopSignals::new()?;
        let station = Station::start(config);
        let result = tokio::select! {
            result = self.rehearse(&station, draft, out) => result,
            () = signals.next() => Err(anyhow::anyhow!("interrupted; the rehearsal is cancelled")),
        };
        station.shutdown().await;
        result
    }

    async fn rehearse(&self, station: &Station, draft: Draft, out: Output) -> anyhow::Result<()> {
        let started = Instant::now();
        let (mission, plan, route) = draft.finish(&station.board().await?).await?;
        note(&format!("{}: {}", mission.name, summary(&plan, route.as_ref())));
        let crew = Crew::OwnSimulators { count: self.sim, speedup: self.speedup };
        let id = station.submit_on(&mission, &plan, route.as_ref(), crew, &Terms::default()).await?[0];
        // How long a route in chunks takes is settled in flight.
        let planned_s = route.is_none().then(|| plan.duration_s());
        drop((mission, route));
        let (job, tasks) = watch(station, id).await?;
        let tracks = flown_tracks(station.board().await?.trails(id).await?);
        if let Some(path) = &self.track {
            save_tracks(path, &tracks)?;
        }

        let aircraft = tracks.iter().filter(|track| track.sortie == 1).count();
        let mission_s = tracks.iter().filter_map(|track| track.points.last()).map(|end| end.time_s).fold(0.0, f64::max);
        let wall_s = started.elapsed().as_secs_f64();
        let summary = json!({
            "job": job, "tasks": tasks, "aircraft": aircraft, "sorties": tracks.len(),
            "planned_s": planned_s, "mission_s": mission_s, "wall_s": wall_s,
        });
        out.result(&summary, || {
            format!(
                "Rehearsal {id} {}: {aircraft} aircraft flew {} and {:.2} of {:.2} km of route.\n\
                 Mission time {}{}, rehearsed in {wall_s:.0} s.",
                name(job.state),
                count(tracks.len(), "sortie"),
                job.flown_m / 1e3,
                job.route_m / 1e3,
                duration(mission_s),
                planned_s.map(|planned_s| format!(" (planned {})", duration(planned_s))).unwrap_or_default(),
            )
        })?;
        ensure!(job.state == JobState::Completed, "{}", job.reason.unwrap_or_default());
        Ok(())
    }
}

/// Shows a job's progress until it ends.
async fn watch(station: &Station, id: i64) -> anyhow::Result<(Job, Vec<TaskRow>)> {
    let style = ProgressStyle::with_template("{spinner} {bar:40} {percent:>3}%  {msg}  {elapsed}")?;
    let bar = ProgressBar::new(1000).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(120));
    let mut told: HashMap<i64, String> = HashMap::new();
    let mut events = pin!(station.events());
    while let Some(event) = events.next().await {
        match event {
            Event::Database { status: DatabaseStatus::Unavailable { message } } => {
                bar.suspend(|| note(&format!("warning: {message}; the aircraft fly on")));
            }
            Event::Board { jobs, mut tasks } => {
                let Some(job) = jobs.into_iter().find(|job| job.id == id) else { continue };
                tasks.retain(|task| task.job_id == id);
                for (task, news) in tasks.iter().filter_map(|task| Some((task.id, news(task)?))) {
                    if told.insert(task, news.clone()).as_ref() != Some(&news) {
                        bar.suspend(|| note(&format!("task {task}: {news}")));
                    }
                }
                let done = tasks.iter().filter(|task| task.status == TaskStatus::Completed).count();
                let flying = tasks.iter().filter(|task| task.launched && task.status == TaskStatus::Assigned).count();
                bar.set_position((1000.0 * job.flown_m / job.route_m) as u64);
                bar.set_message(format!("{flying} flying, {done} of {} done", count(tasks.len(), "task")));
                if job.finished_at.is_some() {
                    return Ok((job, tasks));
                }
            }
            _ => {}
        }
    }
    bail!("the station stopped")
}

fn news(task: &TaskRow) -> Option<String> {
    let worker = task.assigned_to.as_deref().unwrap_or_default();
    match (task.status, &task.error_msg) {
        (TaskStatus::Assigned, _) => task.launched.then(|| format!("{worker} is flying it")),
        (TaskStatus::Pending, reason) => reason.clone(),
        (status, Some(reason)) => Some(format!("{}: {reason}", name(status))),
        (status, None) => Some(name(status)),
    }
}

/// One track for each take-off, through however many chunks.
fn flown_tracks(trails: Vec<Trail>) -> Vec<Track> {
    let mut tracks: Vec<Track> = Vec::new();
    for trail in trails {
        match tracks.iter_mut().rfind(|track| track.aircraft == trail.worker_id) {
            Some(before) if trail.continues => before.points.extend(trail.points),
            _ if trail.points.len() < 2 => {}
            before => {
                let sortie = before.map_or(1, |before| before.sortie + 1);
                tracks.push(Track { aircraft: trail.worker_id, sortie, points: trail.points });
            }
        }
    }
    tracks
}
