//! From one chunk of a route into the next, without landing.
//!
//! The aircraft is halted on the flight that it holds. It is given the next only once that is checked,
//! journalled and committed; short of that, it takes up the old one again, which leads home.

use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use artex_airspace::Onward;
use artex_board::{Airborne, Claim, Launch, Outcome, Phase, Standing};
use artex_flight::{Error, Firmware, Mode, Order, Program, State};
use artex_mission::{Flight, Task};

use crate::journal::Journal;
use crate::sortie::{self, Entry, Exit, Sortie};
use crate::worker::Worker;

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// An aircraft hovers no longer than this for an answer from the board.
const BOARD_PATIENCE: Duration = Duration::from_secs(3);
/// Flying time that is allowed for an upload over a slow radio.
const UPLOAD_S: f64 = 30.0;
/// The longest unchecked way from the aircraft to its new flight.
const ENTRY_WITHIN_M: f64 = 5.0;

/// How a join ended.
pub(crate) enum Joined {
    /// The aircraft flies the next chunk.
    Yes(Program),
    /// It still holds the old one.
    No,
    /// The next chunk is launched, but its upload failed, so nobody knows what the aircraft holds.
    Partly,
}

impl Worker {
    /// Waits until the chunk after this sortie's is on the board.
    pub(crate) async fn next_chunk(&self, board: &str, attempt: i64) -> Claim {
        loop {
            if self.is_in_contact_with(board)
                && let Ok(Some(claim)) = self.session.next_chunk(attempt).await
            {
                return claim;
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    /// Whether the charge could cover a task at all, which saves halting an aircraft in vain.
    pub(crate) fn might_fly(&self, task: &Task, state: &State) -> bool {
        let home_m = task.route.last().map_or(0.0, |end| end.position().distance_m(task.pad));
        let fastest_m_s = task.route.iter().map(|point| point.speed_m_s).fold(task.transit_speed_m_s, f64::max);
        self.has_charge(task, (task.route_length_m() + home_m) / fastest_m_s, state)
    }

    fn has_charge(&self, task: &Task, flying_s: f64, state: &State) -> bool {
        let usable_s = self.usable_s(task, state.battery_percent.unwrap_or(0.0));
        task.battery_s(flying_s + UPLOAD_S) <= usable_s
    }

    /// Goes on to `claim`, whose journal then takes the place of `journal`. The one left over joins `others`.
    pub(crate) async fn join_next(&self, journal: &mut Journal, claim: Claim, others: &mut Vec<Journal>) -> Joined {
        let stay = |cause: &str| {
            self.pulse.show(Phase::Flying, Some(format!("It lands before the next chunk: {cause}")));
            Joined::No
        };
        let (mut next, program, committed) = match self.commit_next(&journal.sortie, claim).await {
            Ok(asked) => asked,
            Err(error) => return stay(&format!("{error:#}")),
        };
        let uploaded = match committed.and_then(|()| self.is_ours(Mode::Hold)) {
            Ok(()) => match self.vehicle.replace(&program).await {
                Err(untouched @ Error::TooFar(_)) => Err(untouched.into()),
                uploaded => Ok(uploaded),
            },
            Err(error) => Err(error),
        };
        match uploaded {
            Ok(Ok(())) => {
                next.mark.halted = false;
                self.pass_on(journal, next, others).await;
                Joined::Yes(program)
            }
            Ok(Err(error)) => {
                self.pulse.show(Phase::Flying, Some(format!("The next chunk was not uploaded: {error}")));
                self.pass_on(journal, next, others).await;
                Joined::Partly
            }
            Err(error) => {
                next.end_unflown(format!("It was not joined in the air: {error:#}")).await;
                others.push(next);
                stay(&format!("{error:#}"))
            }
        }
    }

    /// Closes a chunk that the aircraft has left for the next.
    pub(crate) async fn pass_on(&self, journal: &mut Journal, next: Journal, others: &mut Vec<Journal>) {
        journal.end(Outcome { flown_m: journal.sortie.to_m, certain: true, reason: None }).await;
        others.push(std::mem::replace(journal, next));
        self.pulse.forget_attempt();
    }

    /// Halts the aircraft and asks the board to launch the next chunk. The inner error says that it may or may not have.
    async fn commit_next(&self, old: &Sortie, claim: Claim) -> anyhow::Result<(Journal, Program, anyhow::Result<()>)> {
        self.is_ours(Mode::Mission)?;
        let hover = self.vehicle.halt().await?;
        let mut airborne = ask(self.session.traffic(old.attempt)).await?;
        airborne.retain(|other| other.worker_id != self.config.id);
        let firmware = self.vehicle.identify().await?.firmware;
        let sortie = self.plan_next(old, &claim, &hover, &airborne, firmware).await?;
        self.is_ours(Mode::Hold)?;

        let program = sortie.program(firmware);
        let journal = self.folder.begin(sortie).await.context("its journal cannot be written")?;
        let (sortie, seen) = (&journal.sortie, airborne.iter().map(|other| other.id).collect::<Vec<_>>());
        let launch = Launch {
            attempt: sortie.attempt,
            flight: &sortie.flight,
            seen: &seen,
            flight_left_s: self.config.full_battery_s,
            speedup: sortie.speedup,
        };
        let refusal = match ask(self.session.fly_on(launch, old.attempt, claim.task_id, sortie.first_point())).await {
            Ok(Standing::Launched) => return Ok((journal, program, Ok(()))),
            Err(error) => return Ok((journal, program, Err(error))),
            Ok(Standing::Traffic) => "another aircraft has come in the way",
            Ok(Standing::Unfit) => "the wind or the job's conditions forbid it",
            Ok(_) => "the job or the aircraft has been stopped",
        };
        journal.discard().await;
        bail!(refusal)
    }

    /// The next chunk as flown from where the aircraft hovers, if its charge, fence and parameters allow that.
    async fn plan_next(
        &self,
        old: &Sortie,
        claim: &Claim,
        hover: &State,
        airborne: &[Airborne],
        firmware: Firmware,
    ) -> anyhow::Result<Sortie> {
        let traffic = crate::launch::traffic(airborne).map_err(|astray| anyhow!("{} is off its path", astray[0]))?;
        let (task, pad) = (claim.task.clone(), old.flight.points[0].at);
        let aloft = sortie::aloft(&task, pad, hover, claim.from_m);
        let join = move || artex_airspace::join_aloft(&task, aloft, pad.position(), &traffic);
        let onward = tokio::task::spawn_blocking(join).await??;
        let (pause_s, now) = (sortie::pause_s(old.speedup), self.aircraft().map_err(anyhow::Error::msg)?);
        ensure!(self.has_charge(&claim.task, onward.remaining_s() + pause_s, &now), "its charge does not cover it");

        let Onward { mut flight, start_point, .. } = onward;
        let (start, reach_m) = (flight.points[start_point].at, old.exit.map_or(0.0, |exit| exit.reach_m));
        let up_m = start.msl_m - flight.points[0].at.msl_m - hover.above_home_m;
        ensure!(
            start.position().distance_m(hover.position).hypot(up_m) <= ENTRY_WITHIN_M,
            "no checked path starts here"
        );
        ensure!(sortie::farthest_m(&flight) <= reach_m, "it leads beyond this flight's fence");
        // The old flight may yet be taken up again, so the return height must suit both.
        let return_height_m = flight.return_height_m.max(old.flight.return_height_m);
        let whole = Program::new(&Flight { return_height_m, ..flight.clone() }, firmware);
        self.vehicle.check_onward(&whole, &sortie::fence(&old.flight, &claim.task, old.exit)).await?;

        let exit = sortie::add_pause(&mut flight, &claim.task, pause_s).filter(|point| *point > start_point);
        Ok(Sortie {
            board: old.board.clone(),
            attempt: claim.attempt,
            from_m: claim.from_m,
            to_m: claim.to_m,
            flight,
            needs: claim.task.needs.clone(),
            task: Some(claim.task.clone().into()),
            speedup: old.speedup,
            boot_s: old.boot_s,
            entry: Some(Entry { point: start_point, time_s: now.boot_s - old.boot_s }),
            exit: exit.map(|point| Exit { point, reach_m }),
        })
    }

    /// Fails unless the aircraft is in this mode, with no operator, pilot or failsafe having stepped in.
    fn is_ours(&self, mode: Mode) -> anyhow::Result<()> {
        let state = self.aircraft().map_err(anyhow::Error::msg)?;
        let is_ours = state.mode == mode && !state.on_ground && !state.taken_over && !self.is_ordered_to_stop();
        ensure!(is_ours, "an order, a pilot or a failsafe has taken over");
        Ok(())
    }

    /// Sends home an aircraft that a join has left hovering: by its mission if it `may_resume`, else by its own return.
    pub(crate) async fn end_halt(&self, may_resume: bool) {
        let mut orders = if may_resume { vec![Order::Resume, Order::Return] } else { vec![Order::Return] };
        loop {
            if self.aircraft().is_ok() {
                if self.is_ours(Mode::Hold).is_err() {
                    return;
                }
                match self.vehicle.order(orders[0]).await {
                    Ok(()) | Err(Error::Superseded) => return,
                    Err(error) => tracing::warn!(%error, "the aircraft still hovers at a join"),
                }
                orders.rotate_left(1);
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

async fn ask<T>(request: impl Future<Output = Result<T, artex_board::Error>>) -> anyhow::Result<T> {
    Ok(tokio::time::timeout(BOARD_PATIENCE, request).await.map_err(|_| anyhow!("the board does not answer"))??)
}
