//! A rehearsal's own simulators: each is an ordinary worker, on an in-memory link to a simulated autopilot.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::bail;
use artex_board::{Board, Capabilities, JobState, Signals, TaskStatus};
use artex_flight::{Link, Vehicle};
use artex_mission::{LocalFrame, Mission, Plan, Sortie};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub(crate) const MAX_SIMULATORS: u32 = 100;
const CHECK_EVERY: Duration = Duration::from_millis(250);
/// With nothing in the air for this long beyond a battery swap, no simulator can fly what is left.
const STALL: Duration = Duration::from_secs(45);

/// The simulators of one job, before they start.
#[derive(Debug)]
pub(crate) struct Rehearsal {
    /// Each with the aircraft of the plan that it stands for, unless it is a spare.
    simulators: Vec<(Option<String>, Capabilities, artex_sim::Config)>,
    stall: Duration,
}

impl Rehearsal {
    /// Puts a simulator on each of the plan's pads, and any more in rows to the south.
    pub(crate) fn new(mission: &Mission, plan: &Plan, count: u32, speedup: f64) -> anyhow::Result<Self> {
        if !(1..=MAX_SIMULATORS).contains(&count) {
            bail!("a rehearsal takes 1 to {MAX_SIMULATORS} simulators");
        } else if !(1.0..=artex_sim::MAX_SPEEDUP).contains(&speedup) {
            bail!("the speed-up must be between 1 and {}", artex_sim::MAX_SPEEDUP);
        }
        let firsts: Vec<&Sortie> = plan.sorties.iter().filter(|sortie| sortie.number == 1).collect();
        let simulators = firsts.iter().cycle().take(count as usize).enumerate().map(|(index, sortie)| {
            let (task, row) = (&sortie.task, index / firsts.len());
            let config = artex_sim::Config {
                home: LocalFrame::new(task.pad).to_lat_lon([0.0, -2.0 * task.limits.separation_m * row as f64]),
                home_msl_m: sortie.flight.points[0].at.msl_m,
                profile: task.profile,
                reserve_percent: task.limits.reserve_percent,
                speedup,
            };
            ((row == 0).then(|| sortie.aircraft.clone()), capabilities(mission, sortie), config)
        });
        let swap_s = firsts.iter().map(|sortie| sortie.task.profile.swap_s).fold(0.0, f64::max);
        Ok(Self { simulators: simulators.collect(), stall: STALL + Duration::try_from_secs_f64(swap_s / speedup)? })
    }

    /// Flies the job until it ends or `stop` is cancelled, and takes the simulators off the board.
    pub(crate) async fn run(
        self,
        job: i64,
        journal_dir: PathBuf,
        board: Board,
        signals: Signals,
        stop: CancellationToken,
    ) {
        let (state, reason) = match stop.run_until_cancelled(self.fly(job, &journal_dir, &board, signals)).await {
            Some(Err(error)) => (JobState::Failed, format!("{error:#}")),
            _ => (JobState::Cancelled, "Its station was closed.".to_owned()),
        };
        if let Err(error) = board.dismiss_crew(job, state, &reason).await {
            tracing::warn!(%error, job, "the rehearsal's simulators are left for upkeep to remove");
        }
    }

    async fn fly(self, job: i64, journal_dir: &Path, board: &Board, signals: Signals) -> anyhow::Result<()> {
        // These aircraft die with this process, so their journals need not outlive it.
        std::fs::create_dir_all(journal_dir)?;
        let journals = tempfile::Builder::new().prefix("rehearsal-").tempdir_in(journal_dir)?;
        let mut crew = JoinSet::new();
        for (index, (stands_for, capabilities, simulator)) in self.simulators.into_iter().enumerate() {
            let config = artex_worker::Config {
                id: format!("sim{job}-{}", stands_for.clone().unwrap_or_else(|| format!("spare{}", index + 1))),
                journal_dir: journals.path().to_owned(),
                full_battery_s: simulator.profile.full_battery_s(simulator.reserve_percent),
                crew: Some(artex_worker::Crew { job, stands_for }),
                capabilities,
                sensors: Vec::new(),
            };
            crew.spawn(simulated_worker(config, simulator, board.clone(), signals.clone(), CancellationToken::new()));
        }
        let result = tokio::select! {
            result = until_over(job, board, self.stall) => result,
            Some(stopped) = crew.join_next() => stopped?,
        };
        crew.shutdown().await;
        result
    }
}

/// What the aircraft that a sortie was planned for carries. Its computer is taken to be good enough.
fn capabilities(mission: &Mission, sortie: &Sortie) -> Capabilities {
    let mut fleet = mission.settings.fleet.iter().flat_map(|group| std::iter::repeat_n(group, group.count as usize));
    let number = sortie.aircraft.trim_start_matches('A').parse::<usize>().ok();
    let group = number.and_then(|number| fleet.nth(number.checked_sub(1)?));
    let sensors = group.into_iter().flat_map(|group| &group.sensors).map(|sensor| (sensor.to_lowercase(), true.into()));
    sensors.chain([("cpu_cores".to_owned(), mission.settings.needs.min_cpu_cores.max(1).into())]).collect()
}

/// Runs a worker and its simulated aircraft together, as [`artex_worker::run`] does a worker alone.
pub async fn simulated_worker(
    config: artex_worker::Config,
    simulator: artex_sim::Config,
    board: Board,
    signals: Signals,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let (ground_end, air_end) = Link::pair();
    tokio::select! {
        result = artex_worker::run(config, board, signals, Vehicle::new(ground_end), stop) => result,
        () = artex_sim::run(simulator, air_end) => bail!("the simulator stopped"),
    }
}

async fn until_over(job: i64, board: &Board, stall: Duration) -> anyhow::Result<()> {
    let mut last_busy = Instant::now();
    loop {
        tokio::time::sleep(CHECK_EVERY).await;
        let (Ok(found), Ok(tasks)) = (board.job(job).await, board.tasks(&[job]).await) else {
            // The simulators fly on, and report when the database is back.
            last_busy = Instant::now();
            continue;
        };
        if found.as_ref().is_none_or(|job| job.state.is_over()) {
            return Ok(());
        } else if found.is_some_and(|job| job.waiting.is_some())
            || tasks.iter().any(|task| task.held || task.launched && task.status == TaskStatus::Assigned)
        {
            last_busy = Instant::now();
        } else if last_busy.elapsed() > stall
            && let Some(task) = tasks.iter().find(|task| task.status == TaskStatus::Pending)
        {
            let cause = task.error_msg.as_deref().or(task.waiting.as_deref()).unwrap_or_default();
            bail!("No simulator can fly task {}: {cause}", task.id);
        }
    }
}
