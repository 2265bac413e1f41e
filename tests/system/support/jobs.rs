//! Small jobs, and a worker whose every step the test takes by hand.

use artex_board::{
    Board, Claim, Claimant, Flyers, Launch, NewJob, Outcome, Phase, Progress, Reply, Standing, Status, Terms,
    WindReading, WorkerSession,
};
use artex_mission::{Feature, Flight, Geometry, Ground, LatLon, LocalFrame, Mission, Plan, Role};

const HOME: LatLon = LatLon { lat: 47.0, lon: 8.0 };

fn at(east: f64, north: f64) -> LatLon {
    LocalFrame::new(HOME).to_lat_lon([east, north])
}

/// A field of 300 by 200 m beside 47 N 8 E, as another program would write it.
pub fn field_kml() -> String {
    field_kml_of(300.0, 200.0)
}

pub fn field_kml_of(width_m: f64, height_m: f64) -> String {
    let (east, north) = (40.0 + width_m, 60.0 + height_m);
    let corners = [(40.0, 60.0), (east, 60.0), (east, north), (40.0, north), (40.0, 60.0)];
    let tuples = corners.map(|(east, north)| at(east, north)).map(|corner| format!("{},{}", corner.lon, corner.lat));
    format!(
        "<kml xmlns=\"http://www.opengis.net/kml/2.2\">\n<Placemark><Polygon><outerBoundaryIs><LinearRing>\n\
         <coordinates>{}</coordinates>\n</LinearRing></outerBoundaryIs></Polygon></Placemark></kml>",
        tuples.join(" ")
    )
}

/// So many copies of one sortie along a line of 1,000 m.
pub fn plan_of(sorties: usize) -> (Mission, Plan) {
    let route = Feature::new(Geometry::Line { vertices: vec![at(100.0, 0.0).into(), at(1100.0, 0.0).into()] });
    let site = Feature { role: Role::LaunchSite, ..Feature::new(Geometry::Point { at: HOME.into() }) };
    let mut mission = Mission { name: "Line".into(), features: vec![route, site], ..Mission::default() };
    mission.settings.ground = Ground::Flat;
    let mut plan = artex_planner::plan(&mission, None).unwrap();
    plan.sorties = vec![plan.sorties.remove(0); sorties];
    (mission, plan)
}

pub async fn post(board: &Board, (mission, plan): &(Mission, Plan), flyers: Flyers) -> i64 {
    board.post(NewJob { mission, plan, flyers, dependencies: &[] }).await.unwrap()
}

pub async fn submit(board: &Board, sorties: usize, flyers: Flyers, terms: &Terms) -> Vec<i64> {
    let (mission, plan) = &plan_of(sorties);
    board.submit(NewJob { mission, plan, flyers, dependencies: &[] }, terms).await.unwrap().ids
}

/// One round of upkeep, by a station that has been at it all along however slowly the test runs.
pub async fn upkeep(board: &Board) {
    board.fetch(sqlx::query("update artex.keeper set kept_at = null")).await.unwrap();
    board.upkeep().await.unwrap();
}

pub async fn wind(board: &Board, wind_m_s: f64) {
    board.post_weather(&WindReading { source: "mast".into(), wind_m_s, ..WindReading::default() }).await.unwrap();
}

pub fn refusal<T: std::fmt::Debug>(result: Result<T, artex_board::Error>) -> String {
    match result {
        Err(artex_board::Error::Refused(reason)) => reason,
        other => panic!("not refused: {other:?}"),
    }
}

pub struct Hand {
    pub session: WorkerSession,
    pub status: Status,
    board_id: String,
    flight: Flight,
}

impl Hand {
    pub async fn join(board: &Board, id: &str, live: bool) -> Self {
        let session = WorkerSession { board: board.clone(), id: id.into(), session: format!("session of {id}") };
        let status = Status { live: Some(live), phase: Phase::Idle, ..Status::default() };
        let board_id = session.heartbeat(&status, None).await.unwrap().board;
        Self { session, status, board_id, flight: plan_of(1).1.sorties.remove(0).flight }
    }

    /// Sends its present status.
    pub async fn show(&self) {
        self.session.heartbeat(&self.status, None).await.unwrap();
    }

    pub fn claimant(&self) -> Claimant<'static> {
        let live = self.status.live.unwrap();
        Claimant { live, position: HOME, battery_percent: 100.0, full_battery_s: 1600.0, declined: &[] }
    }

    pub async fn claim(&self) -> Option<Claim> {
        self.session.claim(self.claimant()).await.unwrap()
    }

    /// A launch in real time, checked against nothing.
    pub fn launch_request(&self, claim: &Claim) -> Launch<'_> {
        let speedup = (self.status.live == Some(false)).then_some(1.0);
        Launch { attempt: claim.attempt, flight: &self.flight, seen: &[], flight_left_s: 1600.0, speedup }
    }

    /// Launches as if the path were clear of all traffic.
    pub async fn launch(&self, claim: &Claim) -> Standing {
        let seen: Vec<i64> = self.session.traffic(claim.attempt).await.unwrap().iter().map(|other| other.id).collect();
        self.session.launch(Launch { seen: &seen, ..self.launch_request(claim) }).await.unwrap()
    }

    /// Claims, launches and flies some of the route.
    pub async fn take_off(&self, flown_m: f64) -> Claim {
        let claim = self.claim().await.unwrap();
        assert_eq!(self.launch(&claim).await, Standing::Launched);
        self.beat(&claim, flown_m).await;
        claim
    }

    pub fn progress(&self, claim: &Claim, flown_m: f64) -> Progress {
        let (board, attempt) = (self.board_id.clone(), claim.attempt);
        Progress { board, attempt, flown_m, flight_left_s: Some(600.0), ..Progress::default() }
    }

    pub async fn beat(&self, claim: &Claim, flown_m: f64) -> Reply {
        self.session.heartbeat(&self.status, Some(&self.progress(claim, flown_m))).await.unwrap()
    }

    pub async fn report(&self, claim: &Claim, flown_m: f64) {
        let reason = (flown_m < claim.to_m).then(|| "Cut short.".to_owned());
        self.session.report(claim.attempt, &Outcome { flown_m, certain: true, reason }, &[]).await.unwrap();
    }
}
