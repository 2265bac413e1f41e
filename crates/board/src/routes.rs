//! Routes in `dc` mode: calls to `0014_routes.sql`.

use artex_mission::{Mission, Plan, Task, Vertex};
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::query;
use sqlx::types::Json;

use crate::board::json_text;
use crate::post::Row;
use crate::{Board, Error};

/// What is left of a route after the chunks that are posted with its job.
#[derive(Clone, Debug)]
pub struct Route {
    /// The mission without its work.
    pub setting: Mission,
    /// Waypoints in each chunk.
    pub chunk_size: usize,
    /// The last waypoint of those chunks.
    pub planned_to: Vertex,
    /// The ones after it.
    pub waypoints: Vec<Vertex>,
}

/// A waypoint of a posted route, from which more can be planned.
#[derive(Clone, Debug, Deserialize)]
pub struct RouteEnd {
    /// The route's job.
    pub job: i64,
    /// Whether real aircraft fly it.
    pub live: bool,
    /// The mission without its work.
    pub setting: Mission,
    /// Waypoints in each chunk.
    pub chunk_size: usize,
    /// The waypoint.
    pub waypoint: Vertex,
    number: i64,
}

/// A chunk that should be planned now.
#[derive(Clone, Debug, Deserialize)]
pub struct DueChunk {
    /// Where it begins.
    #[serde(flatten)]
    pub from: RouteEnd,
    /// The chunk that ends there.
    pub before: Task,
    /// Its own waypoints.
    pub waypoints: Vec<Vertex>,
}

impl Route {
    /// How many chunks are kept on the board beside the one being flown.
    pub const CHUNKS_AHEAD: usize = 3;

    pub(crate) fn to_json(&self) -> Result<Value, Error> {
        Ok(json!({
            "setting": json_text(&self.setting)?, "chunk_size": self.chunk_size, "planned_to": self.planned_to,
            "waypoints": self.waypoints, "length_m": length_m(&self.planned_to, &self.waypoints),
        }))
    }
}

impl Board {
    /// Waypoints in each chunk of a new route, by the board's setting.
    pub async fn chunk_size(&self) -> Result<usize, Error> {
        Ok(self.setting("planner.chunk_size").await?.number as usize)
    }

    /// The last waypoint of a job's route.
    pub async fn route_end(&self, job: i64) -> Result<RouteEnd, Error> {
        let end = query(
            "select json_build_object('job', j.id, 'live', j.live, 'setting', r.setting, 'chunk_size', r.chunk_size,
                'number', r.appended, 'waypoint', r.appended_to)
            from artex.route r join artex.job j on j.id = r.job_id where j.id = $1",
        );
        let found = self.rows(end.bind(job)).await?.pop();
        found.ok_or_else(|| Error::Refused(format!("there is no job {job} with a route in dc mode")))
    }

    /// Adds waypoints that have been checked as following `end`. It is refused if others came first.
    pub async fn append_waypoints(&self, end: &RouteEnd, waypoints: &[Vertex]) -> Result<(), Error> {
        let append = query("select artex.append_waypoints($1, $2, $3, $4)").bind(end.job).bind(end.number);
        self.run(append.bind(Json(waypoints)).bind(length_m(&end.waypoint, waypoints))).await
    }

    /// The next chunk of each route that has too few ahead.
    pub async fn due_chunks(&self) -> Result<Vec<DueChunk>, Error> {
        self.rows(query(include_str!("sql/due_chunks.sql")).bind(Route::CHUNKS_AHEAD as i64)).await
    }

    /// Posts the plan of a chunk, unless another station has.
    pub async fn add_chunk(&self, due: &DueChunk, plan: &Plan) -> Result<(), Error> {
        let rows: Vec<Json<Row>> = plan.sorties.iter().map(|sortie| Json(Row::new(sortie))).collect();
        let add = query("select artex.add_chunks($1, $2, $3, $4, $5)").bind(due.from.job).bind(due.from.number);
        let add = add.bind(due.waypoints.len() as i32).bind(length_m(&due.from.waypoint, &due.waypoints));
        self.run(add.bind(rows)).await
    }

    /// Says why a chunk could not be planned. Its job shows that until some station succeeds.
    pub async fn note_unplanned(&self, due: &DueChunk, problem: &str) -> Result<(), Error> {
        let note = query("update artex.route set problem = $3 where job_id = $1 and planned = $2");
        self.run(note.bind(due.from.job).bind(due.from.number).bind(problem.replace('\0', " "))).await
    }
}

fn length_m(from: &Vertex, waypoints: &[Vertex]) -> f64 {
    let legs = std::iter::once(from).chain(waypoints).zip(waypoints);
    legs.map(|(from, to)| from.position().distance_m(to.position())).sum()
}
