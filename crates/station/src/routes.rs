//! Keeping routes in `dc` mode supplied with chunks. All that it knows of them is on the board.

use std::sync::Arc;
use std::time::Duration;

use artex_board::Board;
use artex_mission::{Problem, Vertex};

use crate::{ApiError, Config, ElevationStore, ErrorCode};

/// The most waypoints in one request.
const MOST_APPENDED: usize = 100_000;
const AFTER_FAILURE: Duration = Duration::from_secs(2);

/// Plans the chunks that are due, until dropped. Every station does, since only some may have a route's ground.
pub(crate) async fn supply(board: &Board, config: &Config) -> ! {
    let store = Arc::new(ElevationStore::open(config));
    loop {
        let pause = supply_once(board, &store).await.unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot post a route's next chunk");
            AFTER_FAILURE
        });
        tokio::time::sleep(pause).await;
    }
}

/// Gives each route that needs it one more chunk, and says how soon to look again.
async fn supply_once(board: &Board, store: &Arc<ElevationStore>) -> anyhow::Result<Duration> {
    let mut pause = Board::UPKEEP_EVERY;
    for due in board.due_chunks().await? {
        let store = Arc::clone(store);
        match tokio::task::spawn_blocking(move || (store.plan_due(&due), due)).await? {
            (Ok(plan), due) => {
                board.add_chunk(&due, &plan).await?;
                pause = Duration::ZERO;
            }
            (Err(problems), due) => board.note_unplanned(&due, &ApiError::unplannable(problems).message).await?,
        }
    }
    Ok(pause)
}

/// Adds waypoints to the end of a job's route, if all of them can be flown. Returns the warnings.
pub async fn append_waypoints(
    board: &Board,
    config: &Config,
    job: i64,
    waypoints: Vec<Vertex>,
) -> Result<Vec<Problem>, ApiError> {
    if !(1..=MOST_APPENDED).contains(&waypoints.len()) {
        return Err(ApiError::new(
            ErrorCode::BadRequest,
            format!("append from 1 to {MOST_APPENDED} waypoints at a time"),
        ));
    }
    let (end, store) = (board.route_end(job).await?, ElevationStore::open(config));
    let check = tokio::task::spawn_blocking(move || (store.check_appended(&end, &waypoints), end, waypoints));
    let (checked, end, waypoints) = check.await.map_err(anyhow::Error::from)?;
    let warnings = checked.map_err(ApiError::unplannable)?;
    board.append_waypoints(&end, &waypoints).await?;
    Ok(warnings)
}

impl ApiError {
    pub(crate) fn unplannable(problems: Vec<Problem>) -> Self {
        let messages: Vec<String> = problems.into_iter().map(|problem| problem.message).collect();
        Self::new(ErrorCode::Unplannable, messages.join("\n"))
    }
}
