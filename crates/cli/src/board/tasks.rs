//! Listing and releasing tasks.

use artex_board::{TaskFilter, TaskRow, TaskStatus};
use artex_mission::TaskType;
use clap::Subcommand;
use serde_json::{Value, json};

use super::{kind, public_name, share, with_board};
use crate::output::{Output, name, table};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List tasks and why they wait: those of unfinished and recent jobs, or all that match a filter
    Tasks {
        /// Only this job's
        #[arg(long)]
        job: Option<i64>,
        /// Only pending, assigned, completed, failed, timeout or cancelled ones
        #[arg(long, value_parser = public_name::<TaskStatus>)]
        status: Option<TaskStatus>,
        /// Only waypoint, orbit, scan or corridor ones
        #[arg(long = "type", value_name = "TYPE", value_parser = public_name::<TaskType>)]
        task_type: Option<TaskType>,
        /// Only those that this worker holds, or held to the end
        #[arg(long, value_name = "ID")]
        worker: Option<String>,
        /// Only those whose payload contains this, such as {"sensors":["thermal"]}
        #[arg(long, value_name = "JSON", value_parser = str::parse::<Value>)]
        payload: Option<Value>,
    },
    /// Let the held remainder of work that must not be repeated fly
    ReleaseTask {
        /// The task's number
        #[arg(long)]
        task: i64,
    },
}

impl Command {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let tasks = match self {
            Self::ReleaseTask { task } => {
                with_board(async |board| board.release_task(task).await).await?;
                return out.result(&json!({ "task": task }), || format!("Task {task} may now be claimed."));
            }
            Self::Tasks { job, status: None, task_type: None, worker: None, payload: None } => {
                with_board(async |board| board.tasks_of(job).await).await?
            }
            Self::Tasks { job, status, task_type, worker, payload } => {
                let filter = TaskFilter { job, status, task_type, worker, payload, ..TaskFilter::default() };
                with_board(async |board| board.find_tasks(&filter).await).await?
            }
        };
        let headings = ["TASK", "JOB", "KIND", "TYPE", "STATUS", "WORKER", "FLOWN", "NOTE"];
        out.result(&tasks, || table(headings, tasks.iter().map(row)))
    }
}

fn row(task: &TaskRow) -> [String; 8] {
    let remarks = [
        task.remainder_of.map(|parent| format!("Remainder of task {parent}.")),
        (task.launched && task.status == TaskStatus::Assigned).then(|| "Launched.".to_owned()),
        task.waiting.as_ref().map(|why| format!("Waiting: {why}.")),
        task.error_msg.clone(),
    ];
    [
        task.id.to_string(),
        task.job_id.to_string(),
        kind(task.live),
        name(task.task_type),
        name(task.status),
        task.assigned_to.clone().unwrap_or_default(),
        share(task.flown_m, task.route_m),
        remarks.into_iter().flatten().collect::<Vec<_>>().join(" "),
    ]
}
