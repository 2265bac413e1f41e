//! A worker's life: settle what an earlier run left, then claim, launch, follow and report in turn.

use std::time::{Duration, Instant};

use artex_board::{Board, Claim, Claimant, Outcome, Phase, Progress, Signals, WorkerSession};
use artex_flight::{Identity, State, Vehicle};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::journal::Folder;
use crate::launch::GiveBack;
use crate::pulse::{Pulse, link_is_lost};
use crate::{Config, load};

/// Notifications can be lost, and a fresh battery sends none.
const POLL: Duration = Duration::from_secs(1);
/// After a launch that came to nothing, a sounder aircraft gets the first chance at the remainder.
const REST_AFTER_FAULT: Duration = Duration::from_secs(10);
/// Below this, an aircraft with nothing to do is shown as waiting for a battery.
const FRESH_BATTERY_PERCENT: f64 = 90.0;

pub(crate) struct Worker {
    pub config: Config,
    pub session: WorkerSession,
    pub vehicle: Vehicle,
    pub folder: Folder,
    pub pulse: Pulse,
    pub stop: CancellationToken,
}

/// How a claim ended.
enum Ending {
    /// With the next claim, if the report brought one.
    Flown(Option<Box<Claim>>),
    GivenBack(GiveBack),
}

/// Serves one aircraft until `stop` is cancelled and any sortie under way has ended.
///
/// The board need not be reachable yet. Dropping the future stops the worker at once; the aircraft
/// flies on, and the next run with this id re-attaches to it. It fails if its id is in use or the
/// board can never be used.
pub async fn run(
    config: Config,
    board: Board,
    signals: Signals,
    vehicle: Vehicle,
    stop: CancellationToken,
) -> anyhow::Result<()> {
    let span = tracing::info_span!("worker", id = config.id);
    let folder = Folder::open(&config.journal_dir, &config.id).await?;
    let session = WorkerSession { board, id: config.id.clone(), session: folder.session.clone() };
    let worker = Worker { pulse: Pulse::new(&config), config, session, vehicle, folder, stop };
    let result = tokio::select! {
        result = Box::pin(worker.work(signals)).instrument(span.clone()) => result,
        never = worker.pulse.beat(&worker.session, worker.vehicle.state()).instrument(span) => never,
    };
    if worker.board_id().is_some()
        && let Err(error) = worker.session.leave().await
    {
        tracing::warn!(%error, "cannot leave the board");
    }
    result
}

impl Worker {
    async fn work(&self, mut signals: Signals) -> anyhow::Result<()> {
        // The large futures are boxed, here and below, or together they overflow a thread's stack.
        Box::pin(self.settle_leftovers()).await?;
        let mut declined: Vec<(i64, Instant, String)> = Vec::new();
        let mut identity = None;
        while !self.stop.is_cancelled() {
            let replan_s = self.pulse.reply.borrow().replan_s;
            declined.retain(|(_, when, _)| when.elapsed().as_secs_f64() < replan_s);
            let Some(board) = self.reach_board().await? else { break };
            let skipped: Vec<i64> = declined.iter().map(|(task, ..)| *task).collect();
            match self.claim(&mut identity, &skipped).await {
                Ok(Some((claim, identity))) => {
                    let mut next = Some(claim);
                    while let Some(claim) = next.take() {
                        let task = claim.task_id;
                        match self.attempt(&board, claim, identity, &skipped, &mut signals).await? {
                            Ending::Flown(claim) => next = claim.map(|claim| *claim),
                            Ending::GivenBack(reason) => declined.extend(reason.map(|why| (task, Instant::now(), why))),
                        }
                    }
                    continue;
                }
                Ok(None) => {
                    let battery = self.aircraft().ok().and_then(|state| state.battery_percent);
                    let is_fresh = battery.is_some_and(|percent| percent >= FRESH_BATTERY_PERCENT);
                    let note = declined.last().map(|(task, _, reason)| format!("Declined task {task}: {reason}"));
                    self.pulse.show(if is_fresh { Phase::Idle } else { Phase::AwaitingBattery }, note);
                }
                Err(reason) => self.pulse.show(Phase::NotReady, Some(reason)),
            }
            self.stop.run_until_cancelled(signals.work(POLL)).await;
        }
        Ok(())
    }

    /// Asks for a task if the aircraft is fit for one. The identity is asked again after any doubt about the link.
    async fn claim(&self, known: &mut Option<Identity>, declined: &[i64]) -> Result<Option<(Claim, Identity)>, String> {
        let earlier = known.take();
        let mut aircraft = self.vehicle.state();
        let _ = tokio::time::timeout(POLL, aircraft.wait_for(Option::is_some)).await;
        self.aircraft()?;
        let identity = match earlier {
            Some(identity) => identity,
            None => self.identify().await?,
        };
        *known = Some(identity);
        let slow_down = self.slow_down();
        if !slow_down.is_zero() {
            tokio::time::sleep(slow_down).await;
        }
        let claim = self.session.claim(self.claimant(identity, declined)?).await.map_err(|error| error.to_string())?;
        Ok(claim.map(|claim| (claim, known.take().unwrap_or(identity))))
    }

    /// A rehearsal's own simulators share one computer, so there is nobody to leave the work to.
    fn slow_down(&self) -> Duration {
        if self.config.crew.is_some() { Duration::ZERO } else { load::slow_down(load::measure()) }
    }

    fn claimant<'a>(&self, identity: Identity, declined: &'a [i64]) -> Result<Claimant<'a>, String> {
        let (state, battery_percent) = self.fit_aircraft()?;
        let (live, full_battery_s) = (identity.simulator_speedup.is_none(), self.config.full_battery_s);
        Ok(Claimant { live, position: state.position, battery_percent, full_battery_s, declined })
    }

    /// Sees one claim through.
    async fn attempt(
        &self,
        board: &str,
        claim: Claim,
        identity: Identity,
        declined: &[i64],
        signals: &mut Signals,
    ) -> anyhow::Result<Ending> {
        let (attempt, flown_m) = (claim.attempt, claim.from_m);
        tracing::info!(task = claim.task_id, attempt, "claimed");
        self.pulse.progress.send_replace(Some(Progress {
            board: board.into(),
            attempt,
            flown_m,
            ..Progress::default()
        }));
        match Box::pin(self.prepare(board.into(), claim, identity, signals)).await {
            Ok((mut journal, program)) => {
                let mut journals = Vec::new();
                if journal.outcome.is_none() {
                    journals = Box::pin(self.fly(&mut journal, program)).await;
                }
                let fault = journal.outcome.as_ref().filter(|_| !journal.mark.under_way).map(|end| end.reason.clone());
                let goes_on = fault.is_none() && !self.stop.is_cancelled() && self.slow_down().is_zero();
                journals.push(journal);
                let next =
                    self.report_all(journals, self.claimant(identity, declined).ok().filter(|_| goes_on)).await?;
                if let Some(reason) = fault {
                    self.pulse.show(Phase::NotReady, reason);
                    self.stop.run_until_cancelled(tokio::time::sleep(REST_AFTER_FAULT)).await;
                }
                Ok(Ending::Flown(next.map(Box::new)))
            }
            Err(reason) => {
                let for_board = reason.as_ref().map(|reason| format!("{} declined it: {reason}", self.config.id));
                let outcome = Outcome { flown_m, certain: true, reason: for_board };
                // If this is lost the lease lapses, to the same effect.
                if let Err(error) = self.session.report(attempt, &outcome, &[]).await {
                    tracing::warn!(%error, "cannot give the task back");
                }
                self.pulse.forget_attempt();
                Ok(Ending::GivenBack(reason))
            }
        }
    }

    pub(crate) async fn identify(&self) -> Result<Identity, String> {
        let identity = self.vehicle.identify().await;
        self.pulse.show_live(identity.as_ref().ok().map(|identity| identity.simulator_speedup.is_none()));
        identity.map_err(|error| error.to_string())
    }

    /// The aircraft's state, if it is fresh.
    pub(crate) fn aircraft(&self) -> Result<State, String> {
        match self.vehicle.state().borrow().clone() {
            None => Err("No aircraft has been heard on the link.".into()),
            Some(state) if link_is_lost(&state) => Err("The link to the aircraft is lost.".into()),
            Some(state) => Ok(state),
        }
    }

    /// The aircraft's state and charge, if it could take off.
    pub(crate) fn fit_aircraft(&self) -> Result<(State, f64), String> {
        let state = self.aircraft()?;
        if state.armed || !state.on_ground {
            return Err("The aircraft is armed or in the air.".into());
        } else if !state.has_fix {
            return Err("The aircraft has no position fix.".into());
        }
        let battery_percent = state.battery_percent.ok_or("The aircraft does not report its charge.")?;
        Ok((state, battery_percent))
    }
}
