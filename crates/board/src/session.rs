//! A worker's side of the board: calls to the only functions that its role needs.

use artex_mission::TrackPoint;
use sqlx::types::Json;
use sqlx::{FromRow, query};

use crate::board::Statement;
use crate::{Airborne, Alarm, Board, Claim, Claimant, Error, Launch, Outcome, Progress, Reply, Standing, Status};

/// One worker's access to the board.
#[derive(Clone, Debug)]
pub struct WorkerSession {
    /// The board.
    pub board: Board,
    /// The worker's public id.
    pub id: String,
    /// The same across restarts of this worker, and different for any other with its id.
    pub session: String,
}

impl WorkerSession {
    /// Joins the board or stays on it.
    pub async fn heartbeat(&self, status: &Status, progress: Option<&Progress>) -> Result<Reply, Error> {
        let beat = query("select artex.heartbeat($1, $2, $3, $4)").bind(&self.id).bind(&self.session);
        self.board.value(beat.bind(Json(status)).bind(progress.map(Json))).await
    }

    /// Takes a task, if one suits. An unlaunched task that this worker still holds is given back instead.
    pub async fn claim(&self, claimant: Claimant<'_>) -> Result<Option<Claim>, Error> {
        self.claimed(self.asking("select * from artex.claim($1, $2, $3, $4, $5, $6, $7, $8)", claimant)).await
    }

    /// The flights that an attempt must keep clear of.
    pub async fn traffic(&self, attempt: i64) -> Result<Vec<Airborne>, Error> {
        let traffic = query("select id, worker_id, flight, next_point, off_path from artex.traffic($1) order by id");
        self.board.fetch(traffic.bind(attempt)).await?.iter().map(|row| Ok(Airborne::from_row(row)?)).collect()
    }

    /// Withdraws this worker's clearance and its leave to launch unattended, until a person gives them again.
    pub async fn ground(&self) -> Result<(), Error> {
        self.board.run(query("select artex.ground($1)").bind(&self.id)).await
    }

    /// Whether an unlaunched attempt may ask to launch.
    pub async fn standing(&self, attempt: i64) -> Result<Standing, Error> {
        self.board.value(query("select to_jsonb(artex.standing($1, $2))").bind(&self.id).bind(attempt)).await
    }

    /// Asks to launch. After an error the launch may or may not be committed: do not arm, and report.
    pub async fn launch(&self, launch: Launch<'_>) -> Result<Standing, Error> {
        let ask = query("select to_jsonb(artex.launch($1, $2, $3, $4, $5, $6))").bind(&self.id).bind(launch.attempt);
        let ask = ask.bind(Json(launch.flight)).bind(launch.seen).bind(launch.flight_left_s).bind(launch.speedup);
        self.board.value(ask).await
    }

    /// The chunk that follows an attempt's, if it is posted. Nothing is held until [`Self::fly_on`].
    pub async fn next_chunk(&self, attempt: i64) -> Result<Option<Claim>, Error> {
        self.claimed(query("select * from artex.next_chunk($1, $2)").bind(&self.id).bind(attempt)).await
    }

    /// Completes the chunk of attempt `from` and launches `task`, the next, which is entered in the air at `start_point`.
    /// After an error it may or may not be committed: finish the old flight, and report both.
    pub async fn fly_on(
        &self,
        launch: Launch<'_>,
        from: i64,
        task: i64,
        start_point: usize,
    ) -> Result<Standing, Error> {
        let ask = query("select to_jsonb(artex.fly_on($1, $2, $3, $4, $5, $6, $7, $8))").bind(&self.id);
        let ask = ask.bind(launch.attempt).bind(Json(launch.flight)).bind(launch.seen).bind(launch.flight_left_s);
        self.board.value(ask.bind(from).bind(task).bind(start_point as i32)).await
    }

    /// Raises an alert for an attempt's alarm of this number. Saying it twice is harmless.
    pub async fn alarm(&self, attempt: i64, number: usize, alarm: &Alarm) -> Result<(), Error> {
        let raise = query("select artex.alarm($1, $2, $3, $4)").bind(&self.id).bind(attempt).bind(number as i32);
        self.board.run(raise.bind(Json(alarm))).await
    }

    /// Ends an attempt whose aircraft is on the ground, however late, with its whole track.
    pub async fn report(&self, attempt: i64, outcome: &Outcome, track: &[TrackPoint]) -> Result<(), Error> {
        let report = query("select artex.report($1, $2, $3, $4, $5, $6)").bind(&self.id);
        self.board.run(with_report(report, attempt, outcome, track)).await
    }

    /// [`Self::report`] and [`Self::claim`] in one round trip.
    pub async fn report_and_claim(
        &self,
        attempt: i64,
        outcome: &Outcome,
        track: &[TrackPoint],
        claimant: Claimant<'_>,
    ) -> Result<Option<Claim>, Error> {
        let both = "select * from artex.report_and_claim($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)";
        self.claimed(with_report(self.asking(both, claimant), attempt, outcome, track)).await
    }

    /// Leaves the board, unless a task is still held.
    pub async fn leave(&self) -> Result<(), Error> {
        self.board.run(query("select artex.leave($1, $2)").bind(&self.id).bind(&self.session)).await
    }

    fn asking(&self, sql: &'static str, claimant: Claimant<'_>) -> Statement<'static> {
        let Claimant { live, position, battery_percent, full_battery_s, declined } = claimant;
        let ask = query(sql).bind(&self.id).bind(&self.session).bind(live).bind(position.lat).bind(position.lon);
        ask.bind(battery_percent).bind(full_battery_s).bind(declined)
    }

    async fn claimed(&self, statement: Statement<'_>) -> Result<Option<Claim>, Error> {
        Ok(self.board.fetch(statement).await?.first().map(Claim::from_row).transpose()?)
    }
}

fn with_report<'a>(statement: Statement<'a>, attempt: i64, outcome: &Outcome, track: &[TrackPoint]) -> Statement<'a> {
    statement.bind(attempt).bind(outcome.flown_m).bind(outcome.certain).bind(&outcome.reason).bind(Json(track))
}
