//! Commands that run until they are stopped.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use artex_board::Signals;
use artex_flight::{Endpoint, Link, Vehicle};
use artex_mission::{AircraftProfile, LatLon, Limits};
use artex_station::{Config, Database, init_logging_with_console};
use artex_worker::ThermalCamera;
use clap::Args;
use tokio_util::sync::CancellationToken;

use crate::output::note;
use crate::stop::StopSignals;

/// Without a station running, a worker is the only one to notice that the private server has died.
const REVIVE_EVERY: Duration = Duration::from_secs(10);

/// What a worker must know of its aircraft, and a simulator of itself.
#[derive(Debug, Args)]
struct Battery {
    /// Flying time from a full battery down to a reserve of 25%
    #[arg(long, value_name = "MIN", default_value_t = AircraftProfile::default().endurance_s / 60.0, value_parser = minutes)]
    endurance: f64,
}

impl Battery {
    fn profile(&self) -> AircraftProfile {
        AircraftProfile { endurance_s: self.endurance * 60.0, ..AircraftProfile::default() }
    }

    fn simulator(&self, home: LatLon, speedup: f64) -> artex_sim::Config {
        let reserve_percent = Limits::default().reserve_percent;
        artex_sim::Config { home, home_msl_m: 0.0, profile: self.profile(), reserve_percent, speedup }
    }
}

#[derive(Debug, Args)]
pub struct Worker {
    /// Its name on the board
    #[arg(long)]
    id: String,
    /// The aircraft's link: serial:COM3:57600, udpin:HOST:PORT, udpout:HOST:PORT or tcpout:HOST:PORT; docs/aircraft.md has its options
    #[arg(long, value_name = "LINK", required_unless_present = "sim", conflicts_with_all = ["sim", "home", "speedup"])]
    connect: Option<Endpoint>,
    /// Fly a simulated aircraft in this process
    #[arg(long, requires = "home")]
    sim: bool,
    /// Where the simulated aircraft stands
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    home: Option<LatLon>,
    /// Simulated seconds in each real one
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = speedup)]
    speedup: f64,
    #[command(flatten)]
    battery: Battery,
    /// A sensor that the aircraft carries, such as rgb or lidar; may be repeated
    #[arg(long, value_name = "NAME")]
    sensor: Vec<String>,
    /// Read a thermal camera: a file that its software keeps writing, with the hottest °C in view
    #[arg(long, value_name = "FILE")]
    thermal: Option<std::path::PathBuf>,
}

impl Worker {
    pub async fn execute(self) -> anyhow::Result<()> {
        let config = Config::from_env()?;
        let _log = init_logging_with_console(&config.data_dir, "worker")?;
        let mut signals = StopSignals::new()?;
        let database = Database::locate_for_worker(&config).await?;
        let stop = CancellationToken::new();
        let keep_database = async {
            loop {
                tokio::time::sleep(REVIVE_EVERY).await;
                if let Err(error) = database.revive().await {
                    tracing::warn!("{error:#}");
                }
            }
        };
        let stop_on_signals = async {
            signals.next().await;
            note("Stopping once the aircraft is down. Press Ctrl+C again to stop now; it will fly on by itself.");
            stop.cancel();
            signals.next().await;
        };
        let result = tokio::select! {
            result = self.work(&config, &database, stop.clone()) => result,
            () = stop_on_signals => Ok(()),
            () = keep_database => Ok(()),
        };
        database.close().await;
        result
    }

    async fn work(self, config: &Config, database: &Database, stop: CancellationToken) -> anyhow::Result<()> {
        let worker = artex_worker::Config {
            id: self.id,
            journal_dir: config.journal_dir(),
            full_battery_s: self.battery.profile().full_battery_s(Limits::default().reserve_percent),
            crew: None,
            capabilities: self.sensor.iter().map(|name| (name.to_lowercase(), true.into())).collect(),
            sensors: self.thermal.into_iter().map(|reading| Arc::new(ThermalCamera { reading }) as _).collect(),
        };
        let (board, signals) = (database.board.clone(), Signals::listen(&database.board));
        match (self.connect, self.home) {
            (Some(endpoint), _) => {
                artex_worker::run(worker, board, signals, Vehicle::new(open(&endpoint).await?), stop).await
            }
            (None, Some(home)) => {
                let simulator = self.battery.simulator(home, self.speedup);
                artex_station::simulated_worker(worker, simulator, board, signals, stop).await
            }
            (None, None) => bail!("give --connect, or --sim and --home"),
        }
    }
}

#[derive(Debug, Args)]
pub struct Sim {
    /// Where it stands
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    home: LatLon,
    /// Its link, usually udpout:HOST:PORT to a worker's udpin
    #[arg(long, value_name = "LINK")]
    connect: Endpoint,
    /// Simulated seconds in each real one
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = speedup)]
    speedup: f64,
    #[command(flatten)]
    battery: Battery,
}

impl Sim {
    pub async fn execute(self) -> anyhow::Result<()> {
        let _log = init_logging_with_console(&Config::from_env()?.data_dir, "sim")?;
        let mut signals = StopSignals::new()?;
        let link = open(&self.connect).await?;
        tracing::info!("a simulated aircraft is on {}", self.connect);
        tokio::select! {
            () = artex_sim::run(self.battery.simulator(self.home, self.speedup), link) => bail!("the link has closed"),
            () = signals.next() => Ok(()),
        }
    }
}

async fn open(endpoint: &Endpoint) -> anyhow::Result<Link> {
    Link::open(endpoint).await.with_context(|| format!("cannot open {endpoint}"))
}

pub fn speedup(text: &str) -> Result<f64, String> {
    number_between(text, 1.0, artex_sim::MAX_SPEEDUP)
}

fn minutes(text: &str) -> Result<f64, String> {
    number_between(text, 1.0, 24.0 * 60.0)
}

fn number_between(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or(format!("expected a number from {least} to {most}"))
}
