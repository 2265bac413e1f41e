//! From a claim to a committed launch: join the route, load it, wait for airspace and clearance.

use std::sync::Arc;
use std::time::{Duration, Instant};

use artex_airspace::{JoinError, Traffic};
use artex_board::{Airborne, Claim, Launch, Phase, Signals, Standing};
use artex_flight::{Fence, Identity, Program, Verdict};
use artex_mission::{Flight, LatLon, Task};

use crate::ThermalCamera;
use crate::journal::Journal;
use crate::sortie::{self, Exit, Sortie};
use crate::worker::Worker;

const RECHECK: Duration = Duration::from_millis(500);
/// More than a GPS position drifts on the ground.
const MOVED_M: f64 = 5.0;
/// A read-back older than this is repeated before arming: another station may have written to the autopilot.
const READ_BACK_KEEPS: Duration = Duration::from_secs(2);
/// A launch is committed for now. A worker that was frozen for longer than this does not arm late.
const ARM_WITHIN: Duration = Duration::from_secs(4);

/// Why a claim is given back: with a reason if this aircraft cannot fly it, without if it may try again.
pub(crate) type GiveBack = Option<String>;

/// What the autopilot holds.
struct Loaded {
    flight: Flight,
    program: Program,
    fence: Fence,
    read_back_at: Instant,
}

impl Worker {
    /// Returns the journal of a launch that was asked for. Only if it has no outcome may the aircraft arm.
    pub(crate) async fn prepare(
        &self,
        board: String,
        claim: Claim,
        identity: Identity,
        signals: &mut Signals,
    ) -> Result<(Journal, Program), GiveBack> {
        self.pulse.show(Phase::Preparing, None);
        let reads_heat = self.config.sensors.iter().any(|sensor| sensor.name() == ThermalCamera::NAME);
        if claim.task.needs.alarm_temp.is_some() && identity.simulator_speedup.is_none() && !reads_heat {
            return Err(unfit("it has a thermal alarm, and this worker reads no thermal camera"));
        }
        let claim = Arc::new(claim);
        let pad = self.fit_aircraft().map_err(passing)?.0.position;
        let mut loaded: Option<Loaded> = None;
        loop {
            crate::local_orders::report_grounding(&self.folder.path, &self.session).await.map_err(lost_board)?;
            let standing = self.session.standing(claim.attempt).await.map_err(lost_board)?;
            let (state, battery_percent) = self.fit_aircraft().map_err(passing)?;
            if standing == Standing::Superseded || self.stop.is_cancelled() || state.position.distance_m(pad) > MOVED_M
            {
                return Err(None);
            }
            let traffic = self.session.traffic(claim.attempt).await.map_err(lost_board)?;
            let mut flight = match join(&claim, pad, &traffic).await? {
                Ok(flight) => flight,
                Err(in_the_way) => {
                    self.pulse.show(Phase::AwaitingAirspace, Some(format!("In the way: {}", in_the_way.join(", "))));
                    signals.work(RECHECK).await;
                    continue;
                }
            };
            let usable_s = self.usable_s(&claim.task, battery_percent);
            let battery_s = claim.task.battery_s(flight.duration_s());
            if battery_s > usable_s {
                let (needs, has) = (battery_s / 60.0, usable_s.max(0.0) / 60.0);
                return Err(Some(format!("from this pad it takes {needs:.1} min, and the charge covers {has:.1}")));
            }
            let pause_s = sortie::pause_s(identity.simulator_speedup);
            let may_go_on = claim.is_chunk && claim.task.battery_s(flight.duration_s() + pause_s) <= usable_s;
            let exit = may_go_on.then(|| self.add_exit(&mut flight, &claim.task, pause_s)).flatten();

            let held = match loaded.take() {
                Some(held) if held.flight == flight => held,
                _ => self.load(flight, &claim.task, exit, identity).await?,
            };
            let held = loaded.insert(held);
            if standing == Standing::Uncleared {
                self.pulse.show(Phase::AwaitingClearance, None);
                tokio::time::sleep(RECHECK).await;
                continue;
            }
            self.confirm(held, identity).await?;

            let sortie = Sortie {
                board: board.clone(),
                attempt: claim.attempt,
                from_m: claim.from_m,
                to_m: claim.to_m,
                flight: held.flight.clone(),
                needs: claim.task.needs.clone(),
                task: Some(claim.task.clone().into()),
                speedup: identity.simulator_speedup,
                boot_s: self.fit_aircraft().map_err(passing)?.0.boot_s,
                entry: None,
                exit,
            };
            let seen: Vec<i64> = traffic.iter().map(|other| other.id).collect();
            if let Some(journal) = self.commit(sortie, &seen).await? {
                return Ok((journal, held.program.clone()));
            }
        }
    }

    /// The flying time that a charge has above a task's reserve.
    pub(crate) fn usable_s(&self, task: &Task, battery_percent: f64) -> f64 {
        self.config.full_battery_s * (battery_percent - task.limits.reserve_percent) / 100.0
    }

    /// Lets a chunk's flight be left for others, as far out as a full battery could go and come back.
    fn add_exit(&self, flight: &mut Flight, task: &Task, pause_s: f64) -> Option<Exit> {
        let reach_m = sortie::farthest_m(flight).max(self.usable_s(task, 100.0) * task.transit_speed_m_s / 2.0);
        Some(Exit { point: sortie::add_pause(flight, task, pause_s)?, reach_m })
    }

    async fn load(
        &self,
        flight: Flight,
        task: &Task,
        exit: Option<Exit>,
        identity: Identity,
    ) -> Result<Loaded, GiveBack> {
        self.pulse.show(Phase::Preparing, None);
        let (program, fence) = (Program::new(&flight, identity.firmware), sortie::fence(&flight, task, exit));
        self.vehicle.load_fence(&fence).await.map_err(unfit)?;
        self.vehicle.load(&program).await.map_err(unfit)?;
        self.preflight(&program, &fence).await?;
        Ok(Loaded { flight, program, fence, read_back_at: Instant::now() })
    }

    /// Reads mission and fence back, and checks the autopilot (flight rule 7). No real one's parameters are changed.
    async fn preflight(&self, program: &Program, fence: &Fence) -> Result<(), GiveBack> {
        let mut faults = Vec::new();
        for check in self.vehicle.preflight(program, fence).await.map_err(unfit)? {
            match check.verdict {
                Verdict::Fail => faults.push(check.reason),
                Verdict::Warn => tracing::warn!(check = ?check.name, "{}", check.reason),
                Verdict::Pass => {}
            }
        }
        self.fit_aircraft().map_err(passing)?;
        if faults.is_empty() { Ok(()) } else { Err(unfit(format!("pre-flight checks failed: {}", faults.join("; ")))) }
    }

    /// Makes sure that the aircraft on the link is still the one that claimed (flight rule 5), with our mission (rule 7).
    async fn confirm(&self, held: &mut Loaded, identity: Identity) -> Result<(), GiveBack> {
        self.pulse.show(Phase::Preparing, None);
        if held.read_back_at.elapsed() > READ_BACK_KEEPS {
            if !self.vehicle.holds(&held.program).await.map_err(unfit)? {
                return Err(None);
            }
            self.preflight(&held.program, &held.fence).await?;
            held.read_back_at = Instant::now();
        }
        if self.identify().await? == identity { Ok(()) } else { Err(None) }
    }

    /// Journals the sortie and asks the board to launch it (flight rule 2). `None` if the board said not yet.
    async fn commit(&self, sortie: Sortie, seen: &[i64]) -> Result<Option<Journal>, GiveBack> {
        let begun = self.folder.begin(sortie).await;
        let mut journal = begun.map_err(|error| format!("its journal cannot be written: {error}"))?;
        let sortie = &journal.sortie;
        let launch = Launch {
            attempt: sortie.attempt,
            flight: &sortie.flight,
            seen,
            flight_left_s: self.config.full_battery_s,
            speedup: sortie.speedup,
        };
        let asked = Instant::now();
        let reason = match self.session.launch(launch).await {
            Ok(Standing::Launched) if asked.elapsed() < ARM_WITHIN => return Ok(Some(journal)),
            Ok(Standing::Launched) => "The board confirmed the launch too late to arm.".to_owned(),
            Ok(standing) => {
                journal.discard().await;
                return if standing == Standing::Unfit { Err(unfit("it lacks the free storage")) } else { Ok(None) };
            }
            // It may have been committed all the same, so the board must be told that nothing flew.
            Err(error) => format!("The launch could not be committed: {error}"),
        };
        journal.end_unflown(reason).await;
        Ok(Some(journal))
    }
}

/// The flight from this pad, or else the workers whose aircraft are in its way.
async fn join(claim: &Arc<Claim>, pad: LatLon, airborne: &[Airborne]) -> Result<Result<Flight, Vec<String>>, GiveBack> {
    let traffic = match traffic(airborne) {
        Ok(traffic) => traffic,
        Err(astray) => return Ok(Err(astray)),
    };
    let claim = Arc::clone(claim);
    let joined = tokio::task::spawn_blocking(move || artex_airspace::join(&claim.task, claim.from_m, pad, &traffic));
    match joined.await.map_err(unfit)? {
        Ok(flight) => Ok(Ok(flight)),
        Err(JoinError::Blocked { by }) => Ok(Err(by.iter().map(|&index| airborne[index].worker_id.clone()).collect())),
        Err(JoinError::Unsafe(problem)) => Err(unfit(problem)),
    }
}

/// The paths to keep clear of, or else the workers whose aircraft have left theirs.
pub(crate) fn traffic(airborne: &[Airborne]) -> Result<Vec<Traffic>, Vec<String>> {
    let astray: Vec<String> =
        airborne.iter().filter(|other| other.off_path).map(|other| other.worker_id.clone()).collect();
    let path = |other: &Airborne| Traffic { flight: other.flight.clone(), next_point: other.next_point };
    if astray.is_empty() { Ok(airborne.iter().map(path).collect()) } else { Err(astray) }
}

fn unfit(cause: impl ToString) -> GiveBack {
    Some(cause.to_string())
}

/// The aircraft is unfit for any task, as during a battery swap, which says nothing against this one.
fn passing(cause: String) -> GiveBack {
    tracing::info!(cause, "giving the task back");
    None
}

fn lost_board(error: artex_board::Error) -> GiveBack {
    tracing::warn!(%error, "lost the board before launch");
    None
}
