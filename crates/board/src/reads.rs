//! Reading the board.

use artex_mission::{Mission, TaskType, Track};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::query;
use sqlx::types::Json;

use crate::{Board, Error, Job, TaskRow, TaskStatus, Trail, Worker};

/// How many finished jobs are listed beside the unfinished ones.
const RECENT_JOBS: i64 = 20;

/// What a job was posted with.
#[derive(Clone, Debug, Deserialize)]
pub struct JobPlan {
    /// As it was then.
    pub mission: Mission,
    /// One for each sortie.
    pub tracks: Vec<Track>,
}

/// Which tasks to list. What is left out does not narrow the list.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TaskFilter {
    /// Of this job.
    pub job: Option<i64>,
    /// With this status.
    pub status: Option<TaskStatus>,
    /// Of this pattern.
    pub task_type: Option<TaskType>,
    /// Held by this worker, now or to the end.
    pub worker: Option<String>,
    /// Live, or of rehearsals.
    pub live: Option<bool>,
    /// Whose payload contains this, as by PostgreSQL's `@>`.
    pub payload: Option<Value>,
    /// Newest first.
    pub newest: bool,
    /// The last id of the page before.
    pub after: Option<i64>,
    /// At most so many.
    pub limit: Option<u32>,
}

impl Board {
    /// Every unfinished job and the latest finished ones, newest first.
    pub async fn jobs(&self) -> Result<Vec<Job>, Error> {
        self.rows(query(include_str!("sql/jobs.sql")).bind(None::<i64>).bind(RECENT_JOBS)).await
    }

    /// One job.
    pub async fn job(&self, id: i64) -> Result<Option<Job>, Error> {
        Ok(self.rows(query(include_str!("sql/jobs.sql")).bind(id).bind(0_i64)).await?.pop())
    }

    /// The tasks of some jobs, oldest first.
    pub async fn tasks(&self, jobs: &[i64]) -> Result<Vec<TaskRow>, Error> {
        self.tasks_among(Some(jobs), &TaskFilter::default()).await
    }

    /// The tasks that match a filter, by id.
    pub async fn find_tasks(&self, filter: &TaskFilter) -> Result<Vec<TaskRow>, Error> {
        self.tasks_among(filter.job.as_ref().map(std::slice::from_ref), filter).await
    }

    async fn tasks_among(&self, jobs: Option<&[i64]>, filter: &TaskFilter) -> Result<Vec<TaskRow>, Error> {
        // Not kept prepared: the best plan depends on which filters are given.
        let tasks = query(include_str!("sql/tasks.sql")).persistent(false).bind(jobs).bind(Json(filter));
        self.rows(tasks.bind(filter.after).bind(filter.limit.map(i64::from)).bind(filter.newest)).await
    }

    /// The tasks of one job or, without one, of all that [`Self::jobs`] lists.
    pub async fn tasks_of(&self, job: Option<i64>) -> Result<Vec<TaskRow>, Error> {
        match job {
            Some(job) => self.tasks(&[job]).await,
            None => self.tasks(&self.jobs().await?.iter().map(|job| job.id).collect::<Vec<_>>()).await,
        }
    }

    /// Every worker, by id.
    pub async fn workers(&self) -> Result<Vec<Worker>, Error> {
        self.rows(query(include_str!("sql/workers.sql"))).await
    }

    /// The whole of each flight of a job, in order of launch.
    pub async fn trails(&self, job: i64) -> Result<Vec<Trail>, Error> {
        self.trails_since(&[job], &[]).await
    }

    /// What the flights of some jobs have added. `known` has, for an attempt, how many points not to send.
    pub async fn trails_since(&self, jobs: &[i64], known: &[(i64, usize)]) -> Result<Vec<Trail>, Error> {
        let (attempts, counts): (Vec<i64>, Vec<i64>) = known.iter().map(|&(id, count)| (id, count as i64)).unzip();
        self.rows(query(include_str!("sql/trails.sql")).bind(jobs).bind(attempts).bind(counts)).await
    }

    /// A job's mission and planned paths.
    pub async fn job_plan(&self, job: i64) -> Result<Option<JobPlan>, Error> {
        let plan = query(
            "select json_build_object('mission', m.body, 'tracks', m.planned_tracks)
             from artex.job j join artex.mission m on m.id = j.mission_id where j.id = $1",
        );
        Ok(self.rows(plan.bind(job)).await?.pop())
    }

    /// All that a worker is given of a task.
    pub async fn task_payload(&self, task: i64) -> Result<Option<Value>, Error> {
        Ok(self.rows(query("select payload from artex.task_queue where id = $1").bind(task)).await?.pop())
    }
}
