//! A station without a window.

use std::net::SocketAddr;
use std::path::PathBuf;

use artex_station::{Config, Station, init_logging_with_console};
use artex_web::{Certificate, WebServer};
use clap::Args;
use serde_json::json;

use crate::output::Output;
use crate::stop::StopSignals;

#[derive(Debug, Args)]
pub struct Serve {
    /// Where to listen; port 0 picks a free one. Beyond this computer it is HTTPS
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// A PEM certificate chain for HTTPS [default: a self-signed one, where HTTPS is needed]
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_certificate: Option<PathBuf>,
    /// Its PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_certificate")]
    tls_key: Option<PathBuf>,
}

impl Serve {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        let config = Config::from_env()?;
        let _log = init_logging_with_console(&config.data_dir, "serve")?;
        let mut signals = StopSignals::new()?;
        let certificate = self.tls_certificate.zip(self.tls_key).map(|(chain, key)| Certificate { chain, key });
        let server = WebServer::bind(self.listen, &config.data_dir, certificate).await?;
        let (url, link) = (server.url(), server.invite()?);
        out.result(&json!({ "url": url, "link": link }), || {
            format!("ARTEX is at {url} and this signs you in: {link}")
        })?;
        let station = Station::start(config);
        let result = tokio::select! {
            result = server.serve(&station) => result,
            () = signals.next() => Ok(()),
        };
        station.shutdown().await;
        Ok(result?)
    }
}
