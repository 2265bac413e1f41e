//! Reading the board.

use artex_mission::{Mission, Track};
use serde::de::DeserializeOwned;
use sqlx::Postgres;
use sqlx::postgres::PgArguments;
use sqlx::query::QueryScalar;
use sqlx::query_scalar;
use sqlx::types::Json;

use crate::board::in_time;
use crate::{Board, Error, Job, TaskRow, Trail, Worker};

/// How many finished jobs are listed beside the unfinished ones.
const RECENT_JOBS: i64 = 20;

/// What a job was posted with.
#[derive(Clone, Debug, sqlx::FromRow)]
pub struct JobPlan {
    /// As it was then.
    #[sqlx(json)]
    pub mission: Mission,
    /// One for each sortie.
    #[sqlx(json)]
    pub tracks: Vec<Track>,
}

impl Board {
    /// Every unfinished job and the latest finished ones, newest first.
    pub async fn jobs(&self) -> Result<Vec<Job>, Error> {
        self.rows(query_scalar(include_str!("sql/jobs.sql")).bind(None::<i64>).bind(RECENT_JOBS)).await
    }

    /// One job.
    pub async fn job(&self, id: i64) -> Result<Option<Job>, Error> {
        Ok(self.rows(query_scalar(include_str!("sql/jobs.sql")).bind(id).bind(0_i64)).await?.pop())
    }

    /// The tasks of some jobs, oldest first.
    pub async fn tasks(&self, jobs: &[i64]) -> Result<Vec<TaskRow>, Error> {
        self.rows(query_scalar(include_str!("sql/tasks.sql")).bind(jobs)).await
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
        self.rows(query_scalar(include_str!("sql/workers.sql"))).await
    }

    /// The whole of each flight of a job, in order of launch.
    pub async fn trails(&self, job: i64) -> Result<Vec<Trail>, Error> {
        self.trails_since(&[job], &[]).await
    }

    /// What the flights of some jobs have added. `known` has, for an attempt, how many points not to send.
    pub async fn trails_since(&self, jobs: &[i64], known: &[(i64, usize)]) -> Result<Vec<Trail>, Error> {
        let (attempts, counts): (Vec<i64>, Vec<i64>) = known.iter().map(|&(id, count)| (id, count as i64)).unzip();
        self.rows(query_scalar(include_str!("sql/trails.sql")).bind(jobs).bind(attempts).bind(counts)).await
    }

    /// A job's mission and planned paths.
    pub async fn job_plan(&self, job: i64) -> Result<Option<JobPlan>, Error> {
        let query = sqlx::query_as(
            "select m.body as mission, j.planned_tracks as tracks
             from artex.job j join artex.mission m on m.id = j.mission_id where j.id = $1",
        );
        in_time(query.bind(job).fetch_optional(&self.pool)).await
    }

    async fn rows<T>(&self, query: QueryScalar<'_, Postgres, Json<T>, PgArguments>) -> Result<Vec<T>, Error>
    where
        T: DeserializeOwned + Send + Unpin + 'static,
    {
        Ok(in_time(query.fetch_all(&self.pool)).await?.into_iter().map(|Json(row)| row).collect())
    }
}
