//! From arming until the aircraft is down. Nothing here waits for the database (flight rule 4).

use std::sync::Arc;
use std::time::{Duration, Instant};

use artex_board::{Alarm, Claim, Order, Phase, Progress};
use artex_flight::{Mode, Program, State};
use tokio::time::MissedTickBehavior;

use crate::follower::{Follower, Mark, Place};
use crate::joining::Joined;
use crate::journal::Journal;
use crate::returning::Homing;
use crate::sensor::Watch;
use crate::worker::Worker;

const JOURNAL_EVERY: Duration = Duration::from_millis(200);
/// An arming command can take effect without its answer arriving, so a refusal is believed only after this.
const ARMING_DOUBT: Duration = Duration::from_secs(3);

/// What has come just before an aircraft is followed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    /// The launch is committed, and the aircraft is yet to be armed.
    Launch,
    /// The worker has restarted.
    Restart,
    /// It has gone on to this chunk in the air.
    Join,
    /// It could not go on to the next, and is not tried again.
    FailedJoin,
}

impl Worker {
    /// Arms the aircraft for a committed launch, and follows it until it is down. `journal` is then that of
    /// the last chunk flown. Returns those of other chunks that the board does not have yet.
    pub(crate) async fn fly(&self, journal: &mut Journal, program: Program) -> Vec<Journal> {
        let mut others = Vec::new();
        self.see_through(journal, Some(program), Start::Launch, &mut others).await;
        others
    }

    /// Follows the aircraft from chunk to chunk, with the operator's orders obeyed all the while.
    pub(crate) async fn see_through(
        &self,
        journal: &mut Journal,
        mut program: Option<Program>,
        mut start: Start,
        others: &mut Vec<Journal>,
    ) {
        self.pulse.show(Phase::Flying, None);
        let attempt = journal.sortie.attempt;
        self.pulse.order.send_modify(|order| *order = order.filter(|(about, _)| *about == attempt));
        let chunks = async {
            while let Some(claim) = Box::pin(self.follow(journal, program.as_ref(), start, others)).await {
                (program, start) = match Box::pin(self.join_next(journal, claim, others)).await {
                    Joined::Yes(next) => (Some(next), Start::Join),
                    Joined::No => (program.take(), Start::FailedJoin),
                    Joined::Partly => (None, Start::FailedJoin),
                };
            }
        };
        tokio::select! {
            // The launch goes first, so that it is there for even the earliest order to stop.
            biased;
            () = chunks => {}
            never = Box::pin(self.obey(attempt)) => never,
        }
        self.pulse.homing.send_replace(Homing::No);
        self.pulse.sortie.send_replace(None);
    }

    /// Follows one task until the aircraft is down, or else returns the chunk that it should go on to.
    /// It launches too, so that progress flows from the first moment.
    async fn follow(
        &self,
        journal: &mut Journal,
        program: Option<&Program>,
        start: Start,
        others: &mut Vec<Journal>,
    ) -> Option<Claim> {
        let Journal { sortie, mark, track, .. } = &*journal;
        let (board, attempt, first_point) = (sortie.board.clone(), sortie.attempt, sortie.first_point());
        self.pulse.sortie.send_replace(Some(Arc::new(sortie.clone())));
        let mut reports = self.vehicle.reports();
        let mut follower = Follower::new(sortie.clone(), *mark, track, start == Start::Restart);
        let mut launch = std::pin::pin!(self.vehicle.launch());
        let mut was_armed = start != Start::Launch;
        let (mut launch_ended_at, mut refusal) = (was_armed.then(Instant::now), None);
        let mut journal_time = tokio::time::interval(JOURNAL_EVERY);
        journal_time.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut watch = Watch::new(&self.config.sensors);
        // A mission that was never begun may stand at any item.
        let mut end_halt =
            std::pin::pin!(self.end_halt(program.is_some() && mark.under_way && mark.departure.is_none()));
        let mut look_ahead = std::pin::pin!(self.next_chunk(&board, attempt));
        let mut hand_in = std::pin::pin!(self.hand_in_before(&board, attempt, others));
        let mut is_halted = mark.halted;
        let mut is_looking = sortie.exit.is_some() && program.is_some() && start != Start::FailedJoin;
        let mut next_chunk: Option<Claim> = None;
        loop {
            tokio::select! {
                biased;
                result = &mut launch, if launch_ended_at.is_none() => {
                    (launch_ended_at, refusal) = (Some(Instant::now()), result.err().map(|error| error.to_string()));
                }
                () = &mut end_halt, if is_halted => is_halted = false,
                claim = &mut look_ahead, if is_looking => (next_chunk, is_looking) = (Some(claim), false),
                never = &mut hand_in => never,
                _ = journal_time.tick() => {
                    follower.mark.halted &= !matches!(*self.pulse.order.borrow(), Some((_, Order::Hold)));
                    self.publish(journal, &mut follower, program.is_none()).await;
                }
                // A lagging receiver has only skipped reports, and the follower allows for gaps.
                Ok(state) = reports.recv() => {
                    let is_homing = *self.pulse.homing.borrow() != Homing::No;
                    if is_homing {
                        follower.turn_home();
                    }
                    let place = program.filter(|_| !is_homing).map_or_else(Place::default, |program| Place {
                        heading_for: state.item.and_then(|item| program.point_for(item)).map(|at| first_point + at),
                        complete: state.mission_complete,
                    });
                    follower.observe(&state, place);
                    self.sense(&mut watch, journal, &state).await;
                    was_armed |= state.armed;
                    let is_settled = launch_ended_at.is_some_and(|at| was_armed || state.heard_at > at + ARMING_DOUBT);
                    if !state.armed && state.on_ground && is_settled {
                        break;
                    }
                    let may_join = follower.is_at_exit() && state.mode == Mode::Mission && !is_halted;
                    if may_join
                        && !self.stop.is_cancelled()
                        && self.is_in_contact_with(&board)
                        && let Some(claim) = next_chunk.take().filter(|claim| self.might_fly(&claim.task, &state))
                    {
                        follower.finish();
                        journal.advance(Mark { halted: true, ..follower.mark }, follower.take_points()).await;
                        return Some(claim);
                    }
                }
            }
        }
        let mut outcome = follower.finish();
        if !follower.mark.under_way {
            outcome.reason = refusal.or(outcome.reason);
        }
        journal.advance(follower.mark, follower.take_points()).await;
        journal.end(outcome).await;
        None
    }

    /// Journals what the sensors detect, so that it reaches the board however late.
    async fn sense(&self, watch: &mut Watch<'_>, journal: &mut Journal, state: &State) {
        for (sensor, detection) in watch.news(&journal.sortie.needs, state) {
            tracing::warn!(sensor, "{}", detection.message);
            if detection.photo && !state.taken_over {
                let vehicle = self.vehicle.clone();
                // Its answer may take seconds, which following the aircraft cannot spare.
                tokio::spawn(async move {
                    if let Err(error) = vehicle.take_photo().await {
                        tracing::warn!(%error, "the photo of an alarm was not taken");
                    }
                });
            }
            journal.alarm(Alarm { sensor: sensor.to_owned(), message: detection.message, at: state.position }).await;
        }
    }

    /// Writes progress to the journal, and then hands it to the heartbeat.
    async fn publish(&self, journal: &mut Journal, follower: &mut Follower, unknown_mission: bool) {
        let points = follower.take_points();
        if !points.is_empty() || journal.mark.departure != follower.mark.departure {
            journal.advance(follower.mark, points).await;
        }
        let flight_left_s = self.aircraft().ok().map(|state| {
            let charge_s = self.config.full_battery_s * state.battery_percent.unwrap_or(100.0) / 100.0;
            charge_s.max(follower.planned_s_left())
        });
        self.pulse.progress.send_modify(|progress| {
            let mut track = progress.take().map(|earlier| earlier.track).unwrap_or_default();
            track.extend(journal.track.iter().skip(track.len()));
            *progress = Some(Progress {
                board: journal.sortie.board.clone(),
                attempt: journal.sortie.attempt,
                flown_m: follower.mark.flown_m,
                next_point: follower.mark.next_point,
                off_path: follower.mark.departure.is_some() || unknown_mission,
                flight_left_s,
                track_first: 0,
                track,
            });
        });
        self.pulse.remaining_s.send_replace(follower.mark.departure.is_none().then(|| follower.planned_s_left()));
        self.pulse.alarms.send_modify(|alarms| alarms.extend(journal.alarms.iter().skip(alarms.len()).cloned()));
    }
}

#[cfg(test)]
mod tests {
    use artex_board::{Board, PgConnectOptions, WorkerSession};
    use artex_flight::{Firmware, Link, Vehicle};
    use artex_mission::AircraftProfile;
    use artex_sim::Autopilot;
    use mavlink::dialects::common::{MavCmd, MavMessage};

    use super::*;
    use crate::Config;
    use crate::follower::tests::sortie;
    use crate::journal::Folder;
    use crate::pulse::Pulse;

    /// A simulator that never hears one command, so that its launch stalls there.
    fn deaf_to(command: MavCmd, stalled: tokio::sync::mpsc::Sender<()>) -> Vehicle {
        let ((station, mut ground), (mut air, aircraft)) = (Link::pair(), Link::pair());
        let (home, profile) = (sortie().flight.points[0].at.position(), AircraftProfile::default());
        let config = artex_sim::Config { home, home_msl_m: 0.0, profile, reserve_percent: 25.0, speedup: 1.0 };
        tokio::spawn(artex_sim::run(config, aircraft));
        tokio::spawn(async move {
            while let Some((from, message)) =
                tokio::select! { up = ground.receive() => up, down = air.receive() => down }
            {
                match message {
                    MavMessage::COMMAND_LONG(sent) if sent.command == command => drop(stalled.try_send(())),
                    _ if from == Autopilot::ADDRESS => ground.send(from, [message]),
                    _ => air.send(from, [message]),
                }
            }
        });
        Vehicle::new(station)
    }

    async fn order_during_launch(stall_at: MavCmd, order: Order) {
        let (dir, (stalls, mut stalled)) = (tempfile::tempdir().unwrap(), tokio::sync::mpsc::channel(1));
        let config =
            Config { id: "w1".into(), journal_dir: dir.path().into(), full_battery_s: 1600.0, ..Config::default() };
        let folder = Folder::open(dir.path(), "w1").await.unwrap();
        let board = Board::lazy(PgConnectOptions::new().socket(dir.path()));
        let session = WorkerSession { board, id: config.id.clone(), session: folder.session.clone() };
        let (pulse, vehicle) = (Pulse::new(&config), deaf_to(stall_at, stalls));
        let worker = Worker { config, session, vehicle, folder, pulse, stop: Default::default() };
        let mut journal = worker.folder.begin(sortie()).await.unwrap();
        let program = Program::new(&journal.sortie.flight, Firmware::ArduPilot);
        worker.vehicle.load(&program).await.unwrap();

        let operator = async {
            stalled.recv().await;
            let mut progress = worker.pulse.progress.subscribe();
            progress.wait_for(|now| now.as_ref().is_some_and(|now| now.flight_left_s.is_some())).await.unwrap();
            worker.pulse.order.send_replace(Some((sortie().attempt, order)));
        };
        tokio::join!(worker.fly(&mut journal, program), operator);
        assert_eq!(journal.outcome.unwrap().reason.unwrap(), "an order stopped the take-off");
        assert!(!worker.aircraft().unwrap().armed && !journal.mark.under_way);
    }

    #[tokio::test]
    async fn a_launch_under_way_is_on_the_heartbeat_and_an_order_cuts_it_short() {
        tokio::join!(
            order_during_launch(MavCmd::MAV_CMD_MISSION_START, Order::Hold),
            order_during_launch(MavCmd::MAV_CMD_MISSION_START, Order::Land),
            // Here the aircraft is still in the manual mode in which it booted.
            order_during_launch(MavCmd::MAV_CMD_DO_SET_MODE, Order::Return),
        );
    }
}
