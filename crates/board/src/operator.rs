//! A station's and an operator's side of the board: calls to `0004_station_functions.sql`.

use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::types::Json;
use sqlx::{Postgres, query};

use crate::board::in_time;
use crate::{Board, Error, JobState, Order};

impl Board {
    /// Takes tasks back from silent workers. Call it about once a second.
    pub async fn upkeep(&self) -> Result<(), Error> {
        self.run(query("select artex.upkeep()")).await
    }

    /// Withdraws all of a job that has not launched. Aircraft in the air finish their sorties.
    pub async fn cancel_job(&self, job: i64) -> Result<(), Error> {
        self.run(query("select artex.stop_job($1, 'cancelled', 'An operator cancelled it.')").bind(job)).await
    }

    /// Removes a job's own simulators, which must have stopped. If the job is unfinished it ends as `state`.
    pub async fn dismiss_crew(&self, job: i64, state: JobState, reason: &str) -> Result<(), Error> {
        self.run(query("select artex.dismiss_crew($1, $2 #>> '{}', $3)").bind(job).bind(Json(state)).bind(reason)).await
    }

    /// Takes an operator's word that a worker's aircraft is down, and frees its task and airspace.
    pub async fn release_worker(&self, worker: &str) -> Result<(), Error> {
        self.run(query("select artex.release_worker($1)").bind(worker)).await
    }

    /// Lets a held remainder fly.
    pub async fn release_task(&self, task: i64) -> Result<(), Error> {
        self.run(query("select artex.release_task($1)").bind(task)).await
    }

    /// Sends an order to one worker or, without one, to all that are flying. Returns their ids.
    pub async fn order(&self, worker: Option<&str>, order: Order) -> Result<Vec<String>, Error> {
        if order == Order::Clear {
            let worker = worker.ok_or_else(|| Error::Refused("a take-off is cleared for one worker only".into()))?;
            self.run(query("select artex.clear_take_off($1)").bind(worker)).await?;
            return Ok(vec![worker.to_owned()]);
        }
        let send = sqlx::query_scalar("select artex.send_order($1, $2 #>> '{}') order by 1");
        let reached: Vec<String> = in_time(send.bind(worker).bind(Json(order)).fetch_all(&self.pool)).await?;
        match worker {
            Some(worker) if reached.is_empty() => Err(Error::Refused(format!("{worker} is not flying, or is lost"))),
            _ => Ok(reached),
        }
    }

    async fn run(&self, statement: Query<'_, Postgres, PgArguments>) -> Result<(), Error> {
        in_time(statement.execute(&self.pool)).await.map(drop)
    }
}
