//! Posting a plan.

use artex_mission::{Mission, Plan, Sortie, Task, Track};
use serde::Serialize;
use sqlx::types::Json;

use crate::board::{LONG_DEADLINE, within};
use crate::{Board, Error};

/// Rows in one insert; a task's payload can reach hundreds of kilobytes.
const BATCH: usize = 250;

/// A plan to run.
#[derive(Clone, Copy, Debug)]
pub struct NewJob<'a> {
    /// What was planned.
    pub mission: &'a Mission,
    /// One task for each sortie.
    pub plan: &'a Plan,
    /// Who may claim them.
    pub flyers: Flyers,
    /// Pairs of indices into the sorties: the first waits until the second, an earlier one, is flown.
    pub dependencies: &'a [(usize, usize)],
}

/// Who may claim a job's tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flyers {
    /// Real aircraft.
    Live,
    /// Any simulator that belongs to no job.
    AnySimulator,
    /// Only the simulators started for this job, in an airspace of their own.
    OwnSimulators,
}

#[derive(Serialize)]
struct Row<'a> {
    id: i64,
    payload: &'a Task,
    timeout_seconds: i32,
    planned_for: &'a str,
    sortie: u32,
    reach_m: f64,
    duration_s: f64,
    to_m: f64,
}

impl<'a> Row<'a> {
    fn new(id: i64, sortie: &'a Sortie) -> Self {
        let task = &sortie.task;
        let full_battery_s = task.profile.full_battery_s(task.limits.reserve_percent);
        Self {
            id,
            payload: task,
            timeout_seconds: full_battery_s.ceil() as i32,
            planned_for: &sortie.aircraft,
            sortie: sortie.number,
            reach_m: full_battery_s * task.profile.top_speed_m_s,
            duration_s: sortie.flight.duration_s(),
            // A route over one point has no length, yet must not count as flown from the start.
            to_m: task.route_length_m().max(1.0),
        }
    }
}

impl Board {
    /// Posts a job with all its tasks in one transaction, and returns its id.
    pub async fn post(&self, job: NewJob<'_>) -> Result<i64, Error> {
        let sorties = job.plan.sorties.len();
        if sorties == 0 || job.dependencies.iter().any(|&(waiting, awaited)| awaited >= waiting || waiting >= sorties) {
            return Err(Error::Refused("a job needs sorties, each waiting only for earlier ones".into()));
        }
        within(LONG_DEADLINE, self.insert(job)).await
    }

    async fn insert(&self, job: NewJob<'_>) -> sqlx::Result<i64> {
        let sorties = &job.plan.sorties;
        let tracks: Vec<Track> = sorties.iter().map(Sortie::track).collect();
        let mut transaction = self.pool.begin().await?;
        let job_id: i64 = sqlx::query_scalar(
            "with mission as (insert into artex.mission (body) values ($1::json) returning id)
             insert into artex.job (mission_id, name, live, own_simulators, planned_tracks)
             select id, $2, $3, $4, $5::json from mission returning id",
        )
        .bind(json_text(job.mission)?)
        .bind(job.mission.name.replace('\0', " "))
        .bind(job.flyers == Flyers::Live)
        .bind(job.flyers == Flyers::OwnSimulators)
        .bind(json_text(&tracks)?)
        .fetch_one(&mut *transaction)
        .await?;

        let ids: Vec<i64> = sqlx::query_scalar(
            "select nextval(pg_get_serial_sequence('artex.task_queue', 'id')) from generate_series(1, $1) order by 1",
        )
        .bind(sorties.len() as i64)
        .fetch_all(&mut *transaction)
        .await?;
        for (ids, sorties) in ids.chunks(BATCH).zip(sorties.chunks(BATCH)) {
            let rows: Vec<Row> = ids.iter().zip(sorties).map(|(id, sortie)| Row::new(*id, sortie)).collect();
            sqlx::query(
                "insert into artex.task_queue (
                     id, root, job_id, live, crew, payload, timeout_seconds, planned_for, sortie, reach_m, duration_s,
                     to_m, task_type, pad_lat, pad_lon, reserve_percent, repeatable)
                 select r.id, r.id, j.id, j.live, case when j.own_simulators then j.id else 0 end, r.payload,
                     r.timeout_seconds, r.planned_for, r.sortie, r.reach_m, r.duration_s, r.to_m,
                     r.payload ->> 'task_type', (r.payload #> '{pad,lat}')::float8, (r.payload #> '{pad,lon}')::float8,
                     (r.payload #> '{limits,reserve_percent}')::float8, (r.payload -> 'repeatable')::boolean
                 from jsonb_populate_recordset(null::artex.task_queue, $2) r, artex.job j where j.id = $1",
            )
            .bind(job_id)
            .bind(Json(rows))
            .execute(&mut *transaction)
            .await?;
        }

        let (waiting, awaited): (Vec<i64>, Vec<i64>) = job.dependencies.iter().map(|&(a, b)| (ids[a], ids[b])).unzip();
        sqlx::query(
            "with waits as (insert into artex.task_dependency select * from unnest($2::bigint[], $3::bigint[])),
             state as (
                 update artex.planner_state
                 set last_plan_time = now(), active_mission_id = (select mission_id from artex.job where id = $1))
             select pg_notify('artex_work', '')",
        )
        .bind(job_id)
        .bind(waiting)
        .bind(awaited)
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(job_id)
    }
}

/// For `json` columns. The driver's own encoding passes through `jsonb`, which refuses some text.
fn json_text(value: &impl Serialize) -> sqlx::Result<String> {
    serde_json::to_string(value).map_err(|error| sqlx::Error::Encode(error.into()))
}
