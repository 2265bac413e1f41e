//! Posting a plan.

use artex_mission::{Mission, Plan, Sortie, Task, TaskType, Track};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use sqlx::Row as _;
use sqlx::types::Json;

use crate::board::{LONG_DEADLINE, json_text, within};
use crate::pool::Loan;
use crate::{Board, Error, JobKind, Route, Terms};

/// A plan whose tracks take more than this may need longer than the usual deadline, as on a slow link.
const SMALL_PLAN_BYTES: usize = 8 << 10;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Flyers {
    /// Real aircraft.
    Live,
    /// Any simulator that belongs to no job.
    AnySimulator,
    /// Only the simulators started for this job, in an airspace of their own.
    OwnSimulators,
}

/// What a submission made.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Submitted {
    /// One job or more, in order of their times.
    pub ids: Vec<i64>,
    /// False if its key had been used, so that nothing new was posted.
    pub fresh: bool,
}

/// A row of `task_queue`, as far as the plan decides it.
#[derive(Serialize)]
pub(crate) struct Row<'a> {
    payload: &'a Task,
    task_type: TaskType,
    status: &'static str,
    timeout_seconds: i32,
    planned_for: &'a str,
    sortie: u32,
    chunk: Option<u32>,
    pad_lat: f64,
    pad_lon: f64,
    reach_m: f64,
    duration_s: f64,
    reserve_percent: f64,
    wind_m_s: f64,
    repeatable: bool,
    from_m: f64,
    to_m: f64,
    fruitless_launches: u32,
    held: bool,
    awaited: bool,
    waits: bool,
}

impl<'a> Row<'a> {
    pub(crate) fn new(sortie: &'a Sortie) -> Self {
        let task = &sortie.task;
        let full_battery_s = task.profile.full_battery_s(task.limits.reserve_percent);
        Self {
            payload: task,
            task_type: task.task_type,
            status: "pending",
            timeout_seconds: full_battery_s.ceil() as i32,
            planned_for: &sortie.aircraft,
            sortie: sortie.number,
            chunk: None,
            pad_lat: task.pad.lat,
            pad_lon: task.pad.lon,
            reach_m: full_battery_s * task.profile.top_speed_m_s,
            duration_s: task.battery_s(sortie.flight.duration_s()),
            reserve_percent: task.limits.reserve_percent,
            wind_m_s: task.limits.wind_m_s,
            repeatable: task.repeatable,
            from_m: 0.0,
            // A route over one point has no length, yet must not count as flown from the start.
            to_m: task.route_length_m().max(1.0),
            fruitless_launches: 0,
            held: false,
            awaited: false,
            waits: false,
        }
    }
}

impl Board {
    /// Posts an immediate job, and returns its id.
    pub async fn post(&self, job: NewJob<'_>) -> Result<i64, Error> {
        Ok(self.submit(job, &Terms::default()).await?.ids[0])
    }

    /// Posts a job for each of the terms' times, all or none.
    pub async fn submit(&self, job: NewJob<'_>, terms: &Terms) -> Result<Submitted, Error> {
        self.submit_with(job, terms, None).await
    }

    /// As [`Self::submit`]. With a route, the plan's sorties are its first chunks, each waiting for the one before.
    pub async fn submit_with(&self, job: NewJob<'_>, terms: &Terms, route: Option<&Route>) -> Result<Submitted, Error> {
        let slots = terms.slots().map_err(Error::Refused)?;
        if route.is_some() && slots.len() > 1 {
            return Err(Error::Refused("a route in dc mode is flown once; submit it for each time".into()));
        }
        let chain: Vec<(usize, usize)> = (1..job.plan.sorties.len()).map(|chunk| (chunk, chunk - 1)).collect();
        let job = NewJob { dependencies: if route.is_some() { &chain[..] } else { job.dependencies }, ..job };
        job.check(terms).map_err(Error::Refused)?;
        let mut rows: Vec<Json<Row>> = job.plan.sorties.iter().map(|sortie| Json(Row::new(sortie))).collect();
        for &(waiting, awaited) in job.dependencies {
            (rows[waiting].waits, rows[awaited].awaited) = (true, true);
        }
        for (row, chunk) in rows.iter_mut().zip(1..).filter(|_| route.is_some()) {
            (row.chunk, row.awaited) = (Some(chunk), true);
        }
        let (waiting, awaited): (Vec<i32>, Vec<i32>) =
            job.dependencies.iter().map(|&(a, b)| (a as i32, b as i32)).unzip();
        let mission = json_text(job.mission)?;
        let tracks = json_text(&job.plan.sorties.iter().map(Sortie::track).collect::<Vec<Track>>())?;
        let is_small = tracks.len() < SMALL_PLAN_BYTES && route.is_none();
        let request = json_text(&(terms, job.flyers, route.is_some()))?;
        let digest = terms.key.as_ref().map(|_| Sha256::new_with_prefix(&mission).chain_update(request).finalize());
        let about = json!({
            "name": job.mission.name.replace('\0', " "),
            "live": job.flyers == Flyers::Live,
            "own_simulators": job.flyers == Flyers::OwnSimulators,
            "kind": terms.kind(), "priority": terms.priority, "conditions": terms.conditions, "slots": slots,
            "route": route.map(Route::to_json).transpose()?,
            "key": terms.key, "digest": digest.map(|digest| format!("{digest:x}")),
        });
        let post = sqlx::query("select to_jsonb(artex.post($1, $2::json, $3::json, $4, $5, $6))");
        let post = post.bind(about).bind(mission).bind(tracks).bind(rows).bind(waiting).bind(awaited);
        if is_small {
            return self.value(post).await;
        }
        within(LONG_DEADLINE, async {
            // The connection is not given back, so its longer deadline ends with it.
            let mut loan = Loan::from(&self.pool).await?;
            let longer = sqlx::query("select set_config('statement_timeout', $1, false)");
            loan.fetch(longer.bind(LONG_DEADLINE.as_millis().to_string())).await?;
            let row = loan.fetch(post).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
            Ok::<_, Error>(row.try_get::<Json<Submitted>, _>(0)?.0)
        })
        .await
    }
}

impl NewJob<'_> {
    fn check(&self, terms: &Terms) -> Result<(), String> {
        let sorties = self.plan.sorties.len();
        if sorties == 0 || self.dependencies.iter().any(|&(waiting, awaited)| awaited >= waiting || waiting >= sorties)
        {
            return Err("a job needs sorties, each waiting only for earlier ones".into());
        } else if self.flyers == Flyers::OwnSimulators && terms.kind() != JobKind::Immediate {
            return Err("a rehearsal with its own simulators starts at once".into());
        } else if let Some(problem) = self.plan.live_problem().filter(|_| self.flyers == Flyers::Live) {
            return Err(problem.message);
        }
        Ok(())
    }
}
