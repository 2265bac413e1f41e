//! What the board goes by: its settings and the weather.

use artex_board::{Board, WindReading};
use artex_mission::LatLon;
use clap::Subcommand;

use super::with_board;
use crate::output::{Output, table};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List the board's settings
    Config,
    /// Change a setting for every station and worker, at once
    SetConfig {
        /// Such as planner.replan_interval
        #[arg(long)]
        key: String,
        /// Such as 60s
        #[arg(long, allow_hyphen_values = true)]
        value: String,
    },
    /// Record the wind as it is now
    ReportWind {
        /// The mean
        #[arg(long, value_name = "M/S")]
        speed: f64,
        /// The strongest gust
        #[arg(long, value_name = "M/S")]
        gust: Option<f64>,
        /// Where it was measured [default: it counts for every pad]
        #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
        at: Option<LatLon>,
        /// Who measured it; their next reading replaces this one
        #[arg(long, value_name = "NAME", default_value = "operator")]
        source: String,
    },
}

impl Command {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        match self {
            Self::Config => {
                let settings = with_board(Board::settings).await?;
                let rows =
                    settings.iter().map(|it| [&it.key, &it.value, &it.default_value, &it.about].map(String::clone));
                out.result(&settings, || table(["KEY", "VALUE", "DEFAULT", "ABOUT"], rows))
            }
            Self::SetConfig { key, value } => {
                let setting = with_board(async |board| board.set_setting(&key, &value).await).await?;
                out.result(&setting, || format!("{key} is now {}.", setting.value))
            }
            Self::ReportWind { speed, gust, at, source } => {
                let (lat, lon) = at.map(|at| (at.lat, at.lon)).unzip();
                let reading = WindReading { source, lat, lon, wind_m_s: speed, gust_m_s: gust, measured_at: None };
                with_board(async |board| board.post_weather(&reading).await).await?;
                out.result(&reading, || format!("Wind of {speed} m/s is recorded."))
            }
        }
    }
}
