//! Listing and steering jobs.

use artex_board::{Board, Job};
use clap::{Args, Subcommand};
use serde_json::json;

use super::{kind, local_time, share, with_board};
use crate::output::{Output, name, table};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List unfinished and recent jobs
    Jobs,
    /// Withdraw all of a job that has not launched
    Cancel(Which),
    /// Stop a job's launches; aircraft in the air finish their sorties
    PauseJob(Which),
    /// Let a paused job go on, or a blocked one try again at once
    ResumeJob(Which),
    /// Fly now what a failed or cancelled job left unflown
    Retry(Which),
    /// Change a job's priority
    SetPriority {
        #[command(flatten)]
        which: Which,
        /// Higher is claimed first; 0 is usual
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        priority: i32,
    },
}

#[derive(Debug, Args)]
pub struct Which {
    /// The job's number
    #[arg(long)]
    job: i64,
}

impl Command {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let (job, news) = match self {
            Self::Jobs => {
                let jobs = with_board(Board::jobs).await?;
                return out
                    .result(&jobs, || table(["JOB", "KIND", "STATE", "FLOWN", "START", "NAME"], jobs.iter().map(row)));
            }
            Self::Cancel(Which { job }) => {
                with_board(async |board| board.cancel_job(job).await).await?;
                (job, "is cancelled. Aircraft in the air finish their sorties".to_owned())
            }
            Self::PauseJob(Which { job }) => {
                with_board(async |board| board.pause_job(job).await).await?;
                (job, "is paused. Aircraft in the air finish their sorties".to_owned())
            }
            Self::ResumeJob(Which { job }) => {
                with_board(async |board| board.resume_job(job).await).await?;
                (job, "is resumed".to_owned())
            }
            Self::Retry(Which { job }) => {
                (with_board(async |board| board.retry_job(job).await).await?, format!("flies what job {job} left"))
            }
            Self::SetPriority { which: Which { job }, priority } => {
                with_board(async |board| board.set_priority(job, priority).await).await?;
                (job, format!("has priority {priority}"))
            }
        };
        out.result(&json!({ "job": job }), || format!("Job {job} {news}."))
    }
}

fn row(job: &Job) -> [String; 6] {
    let remark = job.reason.as_ref().or(job.waiting.as_ref());
    let about = remark.map_or(job.name.clone(), |remark| format!("{} ({remark})", job.name));
    let start = job.starts_at.as_deref().map(local_time).unwrap_or_default();
    [job.id.to_string(), kind(job.live), name(job.state), share(job.flown_m, job.route_m), start, about]
}
