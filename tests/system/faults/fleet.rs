//! The processes under test, and what is done to them.

use std::fs;
use std::time::{Duration, Instant};

use artex_board::{Board, LogEntry, PgConnectOptions, PrivateServer};
use artex_flight::Link;
use artex_mission::{AircraftProfile, LatLon, LocalFrame, Track, TrackPoint};
use artex_sim::{Setup, Simulator};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{Artex, Line, Proxy, Running, free_udp_address, until};

pub const HOME: LatLon = LatLon { lat: 47.0, lon: 8.0 };
pub const SPEEDUP: f64 = 100.0;
const AIRCRAFT: usize = 6;
const STATIONS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Kill,
    Freeze,
    Link(Line),
    KillDatabase,
}

/// Dealt like cards, so that a short run has every kind.
pub const FAULTS: [Fault; 20] = {
    let (kill, freeze, cut) = (Fault::Kill, Fault::Freeze, Fault::Link(Line::Cut));
    let (slow, dead) = (Fault::Link(Line::Slow), Fault::Link(Line::HalfOpen));
    let mut faults = [Fault::KillDatabase; 20];
    let mut card = 1;
    while card < faults.len() {
        faults[card] = [kill, freeze, cut, slow, dead][card % 5];
        card += 1;
    }
    faults
};

/// A worker or a station, with a data folder and a link to the database of its own.
struct Member {
    artex: Artex,
    proxy: Proxy,
    command: String,
    process: Option<Running>,
    /// The first worker and the first station are never killed, so that their memory can be watched.
    is_veteran: bool,
    mended_at: Option<Instant>,
}

impl Member {
    async fn new(database: &PgConnectOptions, command: String, is_veteran: bool) -> Self {
        let proxy = Proxy::at(database).await;
        let artex = Artex::new(Some(proxy.url.clone()));
        Self { artex, proxy, command, process: None, is_veteran, mended_at: Some(Instant::now()) }
    }

    fn signal(&self, signal: Signal) {
        if let Some(process) = &self.process {
            kill(Pid::from_raw(process.0.id().try_into().unwrap()), signal).unwrap();
        }
    }

    fn mend(&mut self, clock: &str) {
        if self.mended_at.take_if(|at| *at <= Instant::now()).is_none() {
            let has_exited = self.process.as_mut().and_then(|process| process.0.try_wait().unwrap());
            assert_eq!(has_exited, None, "{}", self.command);
            return;
        }
        self.signal(Signal::SIGCONT);
        self.proxy.set(Line::Up);
        self.process.get_or_insert_with(|| {
            let mut command = self.artex.command(&self.command);
            command.env("LD_PRELOAD", faketime()).env("FAKETIME", clock).env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
            let quiet = std::process::Stdio::null;
            Running(command.env("FAKETIME_FORCE_MONOTONIC_FIX", "0").stdout(quiet()).stderr(quiet()).spawn().unwrap())
        });
    }
}

fn faketime() -> String {
    let library = format!("/usr/lib/{}-linux-gnu/faketime/libfaketimeMT.so.1", std::env::consts::ARCH);
    assert!(fs::exists(&library).unwrap(), "install libfaketime");
    library
}

pub struct Fleet {
    pub board: Board,
    members: Vec<Member>,
    simulators: Vec<Simulator>,
    /// For each simulator, the time up to which its track has been judged.
    judged_s: Vec<f64>,
    database_back_at: Option<Instant>,
    server: PrivateServer,
    /// Posts the jobs, and has the database in its folder.
    office: Artex,
}

impl Fleet {
    pub async fn start() -> Self {
        let office = Artex::new(None);
        let server = PrivateServer::new(&office.data("")).unwrap();
        let options = server.ensure_running().unwrap();
        let board = Board::open(options.clone()).await.unwrap();
        // History is cut short, so that a long run shows the tables' steady state.
        for (key, value) in [("history.keep_events", "5m"), ("history.keep_jobs", "5m"), ("tasks.max_attempts", "100")]
        {
            board.set_setting(key, value).await.unwrap();
        }
        // A crash resets autovacuum's counts, and here one comes more often than its usual round.
        for statement in ["alter system set autovacuum_naptime = '5s'", "select pg_reload_conf()"] {
            board.fetch(sqlx::query(statement)).await.unwrap();
        }
        // Made together, so that their clocks agree.
        let pads = (0..AIRCRAFT).map(|pad| LocalFrame::new(HOME).to_lat_lon([40.0 * pad as f64, 0.0]));
        let (profile, reserve_percent) = (AircraftProfile::default(), 25.0);
        let configs =
            pads.map(|home| artex_sim::Config { home, home_msl_m: 0.0, profile, reserve_percent, speedup: SPEEDUP });
        let simulators: Vec<_> = configs.map(|config| Simulator::new(config, Setup::default())).collect();

        let mut members = Vec::new();
        for (number, simulator) in simulators.iter().cloned().enumerate() {
            let address = free_udp_address();
            let link = Link::open(&format!("udpout:{address}").parse().unwrap()).await.unwrap();
            tokio::spawn(async move { simulator.run(link).await });
            members.push(
                Member::new(&options, format!("worker --id w{number} --connect udpin:{address}"), number == 0).await,
            );
        }
        for number in 0..STATIONS {
            members.push(Member::new(&options, "serve --listen 127.0.0.1:0".into(), number == 0).await);
        }
        Self { board, members, simulators, judged_s: vec![0.0; AIRCRAFT], database_back_at: None, server, office }
    }

    /// Posts a survey with its lines on this bearing, and returns its id and its plan.
    pub async fn post(&mut self, direction_deg: u32) -> (i64, Vec<Track>) {
        until("the database", async || self.mend().await.then_some(())).await;
        fs::write(self.office.path("field.kml"), crate::support::field_kml_of(700.0, 500.0)).unwrap();
        let options =
            format!("--home 47,8 --flat --aircraft 4 --endurance 6 --photo-every 2 --direction {direction_deg}");
        let job = self.office.json(&format!("submit field.kml {options}"))["id"].as_i64().unwrap();
        (job, until("the plan", async || self.board.job_plan(job).await.ok().flatten()).await.tracks)
    }

    /// Lasts from half a second to well beyond a lease.
    pub fn strike(&mut self, fault: Fault, random: &mut fastrand::Rng) {
        let until = Some(Instant::now() + Duration::from_millis(random.u64(500..12_000)));
        if fault == Fault::KillDatabase {
            if self.database_back_at.is_none() {
                let lock = fs::read_to_string(self.office.data("postgres/cluster/postmaster.pid")).unwrap();
                kill(Pid::from_raw(lock.lines().next().unwrap().parse().unwrap()), Signal::SIGKILL).unwrap();
                self.database_back_at = Some(Instant::now() + Duration::from_millis(random.u64(0..3000)));
            }
            return;
        }
        let targets = self.members.iter_mut().filter(|member| fault != Fault::Kill || !member.is_veteran);
        let member = random.choice(targets.collect::<Vec<_>>()).unwrap();
        member.mended_at = until;
        match fault {
            Fault::Freeze => member.signal(Signal::SIGSTOP),
            Fault::Link(line) => member.proxy.set(line),
            _ => member.process = None,
        }
    }

    /// Ends the faults whose time is up, and says whether the database is running. No two clocks agree.
    pub async fn mend(&mut self) -> bool {
        for (member, clock) in self.members.iter_mut().zip(["+0", "-3h", "+45", "+400d", "-20", "+9m"].iter().cycle()) {
            member.mend(clock);
        }
        if self.database_back_at.take_if(|at| *at <= Instant::now()).is_some() {
            let options = tokio::task::block_in_place(|| self.server.ensure_running()).unwrap();
            self.members.iter().for_each(|member| member.proxy.lead_to(options.get_port()));
            self.board.redirect(options);
        }
        self.database_back_at.is_none()
    }

    pub async fn final_state(&self, job: i64) -> Option<String> {
        let job = self.board.job(job).await.ok().flatten().filter(|job| job.finished_at.is_some())?;
        Some(format!("{:?}", job.state).to_lowercase())
    }

    pub async fn events_of(&mut self, job: i64) -> Vec<LogEntry> {
        until("the log", async || {
            self.mend().await;
            self.board.events_of(Some(job), None, 0, 5000).await.ok()
        })
        .await
    }

    /// What each simulator has truly flown since this was last asked.
    pub fn flown_since_last(&mut self) -> Vec<Vec<TrackPoint>> {
        let since = |(simulator, judged_s): (&Simulator, &mut f64)| {
            let artex_sim::Truth { mut track, crash, .. } = simulator.truth();
            assert_eq!(crash, None);
            track.retain(|point| point.time_s >= *judged_s);
            *judged_s = track.last().map_or(*judged_s, |point| point.time_s);
            track
        };
        self.simulators.iter().zip(&mut self.judged_s).map(since).collect()
    }

    /// What would grow if something leaked.
    pub async fn footprint(&self) -> String {
        let memory = self.members.iter().filter(|member| member.is_veteran).map(|member| {
            let status =
                fs::read_to_string(format!("/proc/{}/status", member.process.as_ref().unwrap().0.id())).unwrap();
            let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
            format!("{} {}", member.command.split(' ').next().unwrap(), line.trim())
        });
        let sizes = "select to_jsonb(format('%s connections, tables %s kB',
            (select count(*) from pg_stat_activity where application_name = 'artex'),
            (select round(sum(pg_total_relation_size(oid)) / 1024) from pg_class where relnamespace = 'artex'::regnamespace and relkind = 'r')))";
        let sizes: Vec<String> = self.board.rows(sqlx::query(sizes)).await.unwrap_or_default();
        memory.chain(sizes).collect::<Vec<_>>().join(", ")
    }
}
