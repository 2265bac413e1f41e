//! A server, small jobs, and workers with no aircraft behind them.

use anyhow::{Context, Result, anyhow, ensure};
use artex_board::{
    Board, Claim, Claimant, Flyers, Launch, NewJob, Outcome, PgConnectOptions, Phase, PrivateServer, Reply, Standing,
    Status, WorkerSession,
};
use artex_mission::{Feature, Flight, Geometry, Ground, LatLon, LocalFrame, Mission, Plan, Role};
use sqlx::{AssertSqlSafe, ConnectOptions, Executor};

pub const HOME: LatLon = LatLon { lat: 47.0, lon: 8.0 };
const CLAIMANT: Claimant =
    Claimant { live: false, position: HOME, battery_percent: 100.0, full_battery_s: 1600.0, declined: &[] };

pub struct Server {
    options: PgConnectOptions,
    _private: PrivateServer,
    _folder: tempfile::TempDir,
}

impl Server {
    pub fn start() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let private = PrivateServer::new(folder.path())?;
        Ok(Self { options: private.ensure_running()?, _private: private, _folder: folder })
    }

    pub async fn database(&self, name: &str) -> Result<PgConnectOptions> {
        self.options.connect().await?.execute(AssertSqlSafe(format!("create database {name}"))).await?;
        Ok(self.options.clone().database(name))
    }

    pub async fn board(&self, name: &str) -> Result<Board> {
        Ok(Board::open(self.database(name).await?).await?)
    }
}

/// Runs statements with no deadline.
pub async fn execute(board: &Board, statements: &'static str) -> Result<()> {
    let mut connection = board.options().connect().await?;
    connection.execute("set statement_timeout = 0").await?;
    connection.execute(statements).await?;
    Ok(())
}

/// A mission and its plan.
pub struct Work(Mission, pub Plan);

impl Work {
    /// So many copies of one sortie along a line.
    pub fn of(sorties: usize) -> Result<Self> {
        let at = |east| LocalFrame::new(HOME).to_lat_lon([east, 0.0]).into();
        let route = Feature::new(Geometry::Line { vertices: vec![at(100.0), at(1100.0)] });
        let site = Feature { role: Role::LaunchSite, ..Feature::new(Geometry::Point { at: HOME.into() }) };
        let mut mission = Mission { name: "Line".into(), features: vec![route, site], ..Mission::default() };
        mission.settings.ground = Ground::Flat;
        let mut plan = artex_planner::plan(&mission, None).map_err(|problems| anyhow!("{problems:?}"))?;
        plan.sorties = vec![plan.sorties.remove(0); sorties];
        Ok(Self(mission, plan))
    }

    pub fn job(&self) -> NewJob<'_> {
        NewJob { mission: &self.0, plan: &self.1, flyers: Flyers::AnySimulator, dependencies: &[] }
    }

    pub fn flight(&self) -> &Flight {
        &self.1.sorties[0].flight
    }
}

pub struct Worker(pub WorkerSession);

impl Worker {
    pub async fn join(board: &Board, number: usize) -> Result<(Self, Reply)> {
        let session = WorkerSession { board: board.clone(), id: format!("w{number}"), session: "bench".into() };
        let reply =
            session.heartbeat(&Status { live: Some(false), phase: Phase::Idle, ..Status::default() }, None).await?;
        Ok((Self(session), reply))
    }

    pub async fn try_claim(&self) -> Result<Option<Claim>> {
        Ok(self.0.claim(CLAIMANT).await?)
    }

    pub async fn claim(&self) -> Result<Claim> {
        self.try_claim().await?.context("there was nothing to claim")
    }

    /// Launches as if its path were clear of the attempts within `window` of its own, or else of all in the air.
    pub async fn launch(&self, claim: &Claim, flight: &Flight, window: i64) -> Result<()> {
        let mut seen: Vec<i64> = (claim.attempt - window..claim.attempt + window).collect();
        loop {
            let launch =
                Launch { attempt: claim.attempt, flight, seen: &seen, flight_left_s: 1600.0, speedup: Some(1.0) };
            match self.0.launch(launch).await? {
                Standing::Traffic => seen.extend(self.0.traffic(claim.attempt).await?.iter().map(|other| other.id)),
                standing => {
                    ensure!(standing == Standing::Launched, "the launch was {standing:?}");
                    return Ok(());
                }
            }
        }
    }

    pub async fn complete(&self, claim: &Claim) -> Result<()> {
        Ok(self.0.report(claim.attempt, &flown(claim), &[]).await?)
    }

    pub async fn complete_and_claim(&self, claim: &Claim) -> Result<Option<Claim>> {
        Ok(self.0.report_and_claim(claim.attempt, &flown(claim), &[], CLAIMANT).await?)
    }
}

fn flown(claim: &Claim) -> Outcome {
    Outcome { flown_m: claim.to_m, certain: true, reason: None }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
