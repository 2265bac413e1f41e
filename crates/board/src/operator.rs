//! What operators do to jobs, tasks and workers: calls to `0007_jobs.sql` and `0011_operator_functions.sql`.

use sqlx::query;
use sqlx::types::Json;

use crate::{Board, Capabilities, Error, JobState, Order};

impl Board {
    /// Withdraws all of a job that has not launched. Aircraft in the air finish their sorties.
    pub async fn cancel_job(&self, job: i64) -> Result<(), Error> {
        self.run(query("select artex.stop_job($1, 'cancelled', 'An operator cancelled it.')").bind(job)).await
    }

    /// Stops a job's launches until it is resumed. Aircraft in the air finish their sorties.
    pub async fn pause_job(&self, job: i64) -> Result<(), Error> {
        self.run(query("select artex.pause_job($1)").bind(job)).await
    }

    /// Lets a paused job go on, or a blocked one try again at once.
    pub async fn resume_job(&self, job: i64) -> Result<(), Error> {
        self.run(query("select artex.resume_job($1)").bind(job)).await
    }

    /// Flies now what a failed or cancelled job left unflown, as a new job, whose id it returns.
    pub async fn retry_job(&self, job: i64) -> Result<i64, Error> {
        self.value(query("select to_jsonb(artex.retry_job($1))").bind(job)).await
    }

    /// Tasks of a job with a higher priority are claimed first.
    pub async fn set_priority(&self, job: i64, priority: i32) -> Result<(), Error> {
        self.run(query("select artex.set_priority($1, $2)").bind(job).bind(priority)).await
    }

    /// Removes a job's own simulators, which must have stopped. If the job is unfinished it ends as `state`.
    pub async fn dismiss_crew(&self, job: i64, state: JobState, reason: &str) -> Result<(), Error> {
        self.run(query("select artex.dismiss_crew($1, $2 #>> '{}', $3)").bind(job).bind(Json(state)).bind(reason)).await
    }

    /// Takes an operator's word that a worker's aircraft is down, and frees its task and airspace.
    pub async fn release_worker(&self, worker: &str) -> Result<(), Error> {
        self.run(query("select artex.release_worker($1)").bind(worker)).await
    }

    /// Sets capabilities of a worker, over whatever it says itself. A null takes one back.
    pub async fn update_worker(&self, worker: &str, capabilities: &Capabilities) -> Result<(), Error> {
        self.run(query("select artex.update_worker($1, $2)").bind(worker).bind(Json(capabilities))).await
    }

    /// Lets a held remainder fly.
    pub async fn release_task(&self, task: i64) -> Result<(), Error> {
        self.run(query("select artex.release_task($1)").bind(task)).await
    }

    /// Sends an order to one worker or, without one, to all that are flying. Returns their ids.
    pub async fn order(&self, worker: Option<&str>, order: Order) -> Result<Vec<String>, Error> {
        self.order_the_rest(worker, order, &[]).await
    }

    /// As [`Self::order`], but for the workers that have been `told` without the board.
    pub async fn order_the_rest(
        &self,
        worker: Option<&str>,
        order: Order,
        told: &[String],
    ) -> Result<Vec<String>, Error> {
        if order == Order::Clear {
            let worker = worker.ok_or_else(|| Error::Refused("a take-off is cleared for one worker only".into()))?;
            self.run(query("select artex.clear_take_off($1)").bind(worker)).await?;
            return Ok(vec![worker.to_owned()]);
        }
        let send = query("select to_jsonb(id) from artex.send_order($1, $2 #>> '{}', $3) id group by id order by id");
        let reached: Vec<String> = self.rows(send.bind(worker).bind(Json(order)).bind(told)).await?;
        match worker {
            Some(worker) if reached.is_empty() && told.is_empty() => {
                Err(Error::Refused(format!("{worker} is not flying, or is lost")))
            }
            _ => Ok(reached),
        }
    }
}
