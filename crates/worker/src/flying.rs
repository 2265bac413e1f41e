//! From arming until the aircraft is down. Nothing here waits for the database (flight rule 4).

use std::time::{Duration, Instant};

use artex_board::{Alarm, Order, Phase, Progress};
use artex_flight::{Mode, Program, State};
use tokio::time::MissedTickBehavior;

use crate::follower::{Follower, Place};
use crate::journal::Journal;
use crate::local_orders;
use crate::sensor::Watch;
use crate::worker::Worker;

const JOURNAL_EVERY: Duration = Duration::from_millis(200);
/// An arming command can take effect without its answer arriving, so a refusal is believed only after this.
const ARMING_DOUBT: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_secs(1);

impl Worker {
    /// Arms the aircraft for a committed launch, and follows it until the journal has an outcome.
    pub(crate) async fn fly(&self, journal: &mut Journal, program: Program) {
        self.pulse.show(Phase::Flying, None);
        self.follow(journal, Some(program), false).await;
    }

    /// Picks up a sortie that an earlier run launched. The journal is left open only if the worker is stopped first.
    pub(crate) async fn reattach(&self, journal: &mut Journal) {
        tracing::info!(attempt = journal.sortie.attempt, "re-attaching to a sortie");
        let found = self.stop.run_until_cancelled(async {
            loop {
                match self.find_again(journal).await {
                    Ok(program) => return program,
                    Err(reason) => self.pulse.show(Phase::NotReady, Some(reason)),
                }
                tokio::time::sleep(RETRY).await;
            }
        });
        if let Some(program) = found.await {
            self.pulse.show(Phase::Flying, None);
            self.follow(journal, program, true).await;
        }
    }

    /// The journal's program, if the autopilot still holds it.
    async fn find_again(&self, journal: &Journal) -> Result<Option<Program>, String> {
        self.aircraft()?;
        let identity = self.identify().await?;
        // A simulator on the ground says nothing about a real aircraft in the air.
        if journal.sortie.speedup.is_none() && identity.simulator_speedup.is_some() {
            return Err("This worker has an unfinished live sortie; connect it to that aircraft.".into());
        }
        let program = Program::new(&journal.sortie.flight, identity.firmware);
        Ok(self.vehicle.holds(&program).await.map_err(|error| error.to_string())?.then_some(program))
    }

    /// Unless `restarted`, this launches too, so that orders and progress flow from the first moment.
    async fn follow(&self, journal: &mut Journal, program: Option<Program>, restarted: bool) {
        let mut reports = self.vehicle.reports();
        let mut follower = Follower::new(journal.sortie.clone(), journal.mark, &journal.track, restarted);
        let mut launch = std::pin::pin!(self.vehicle.launch());
        let (mut launch_ended_at, mut refusal) = (restarted.then(Instant::now), None);
        let mut was_armed = restarted;
        let mut journal_time = tokio::time::interval(JOURNAL_EVERY);
        journal_time.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut obeying = std::pin::pin!(self.obey(journal.sortie.attempt));
        let mut watch = Watch::new(&self.config.sensors);
        loop {
            tokio::select! {
                // The launch goes first, so that it is there for even the earliest order to stop.
                biased;
                result = &mut launch, if launch_ended_at.is_none() => {
                    (launch_ended_at, refusal) = (Some(Instant::now()), result.err().map(|error| error.to_string()));
                }
                never = &mut obeying => never,
                _ = journal_time.tick() => self.publish(journal, &mut follower, program.is_none()).await,
                // A lagging receiver has only skipped reports, and the follower allows for gaps.
                Ok(state) = reports.recv() => {
                    let place = program.as_ref().map_or_else(Place::default, |program| Place {
                        heading_for: state.item.and_then(|item| program.point_for(item)),
                        complete: state.mission_complete,
                    });
                    follower.observe(&state, place);
                    self.sense(&mut watch, journal, &state).await;
                    was_armed |= state.armed;
                    let is_settled = launch_ended_at.is_some_and(|at| was_armed || state.heard_at > at + ARMING_DOUBT);
                    if !state.armed && state.on_ground && is_settled {
                        break;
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
    }

    /// Journals what the sensors detect, so that it reaches the board however late.
    async fn sense(&self, watch: &mut Watch<'_>, journal: &mut Journal, state: &State) {
        for (sensor, detection) in watch.news(&journal.sortie.needs, state) {
            tracing::warn!(sensor, "{}", detection.message);
            if detection.photo {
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

    /// Carries out the operator's orders as they come. A later one cuts an earlier one short.
    async fn obey(&self, attempt: i64) -> ! {
        let mut orders = self.pulse.order.subscribe();
        let mut listen_locally = std::pin::pin!(async {
            loop {
                tokio::time::sleep(local_orders::LOOK_EVERY).await;
                if let Some(order) = local_orders::take(&self.folder.path) {
                    self.pulse.order.send_replace(Some((attempt, order)));
                }
            }
        });
        loop {
            let order = orders.borrow_and_update().filter(|(about, ..)| *about == attempt);
            let carry_out = async {
                if let Some((_, order)) = order {
                    tracing::info!(?order, "ordered");
                    let failure = self.carry_out(order).await.err().map(|cause| format!("{order:?} failed: {cause}"));
                    self.pulse.show(Phase::Flying, failure);
                }
                std::future::pending().await
            };
            tokio::select! {
                _ = orders.changed() => {}
                () = carry_out => {}
                () = &mut listen_locally => {}
            }
        }
    }

    async fn carry_out(&self, order: Order) -> Result<(), String> {
        // Without waiting for a live link: the aircraft may hear us though we do not hear it.
        // Before a launch it stands disarmed in a manual mode, with nobody at the controls.
        if self.vehicle.state().borrow().as_ref().is_some_and(|state| state.armed && state.mode == Mode::Pilot) {
            return Err("a pilot has the controls".into());
        }
        let off_path = self.pulse.progress.borrow().as_ref().is_some_and(|progress| progress.off_path);
        let order = match order {
            Order::Resume if off_path => return Err("the aircraft has left its checked path; return it".into()),
            Order::Resume => artex_flight::Order::Resume,
            Order::Hold => artex_flight::Order::Hold,
            Order::Return => artex_flight::Order::Return,
            Order::Land => artex_flight::Order::Land,
            Order::Clear => return Ok(()),
        };
        self.vehicle.order(order).await.map_err(|error| error.to_string())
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
