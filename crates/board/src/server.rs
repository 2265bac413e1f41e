//! The address of a user's own PostgreSQL server.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use ts_rs::TS;

use crate::Error;

/// How to reach a server, as the connection screen asks for it.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Server {
    /// A name or an address.
    pub host: String,
    /// Usually 5432.
    pub port: u16,
    /// An existing database, in which ARTEX keeps to the schema `artex`.
    pub database: String,
    /// A role that may create that schema, or owns it.
    pub user: String,
    /// Never sent back by the API; left out there, the stored one is kept.
    pub password: Option<String>,
    /// How the connection is protected.
    pub tls: Tls,
    /// A certificate authority to trust beside the system's, as PEM text.
    pub root_certificate: Option<String>,
}

/// How a connection is protected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Tls {
    /// Encrypted, with the server's certificate and name checked.
    Verify,
    /// Encrypted, with any certificate accepted.
    Encrypt,
    /// In the clear.
    Off,
}

impl Server {
    /// The driver's form of this address.
    pub fn options(&self) -> PgConnectOptions {
        let mut options = PgConnectOptions::new_without_pgpass()
            .host(self.host.trim())
            .port(self.port)
            .database(self.database.trim())
            .username(self.user.trim())
            .password(self.password.as_deref().unwrap_or_default())
            .ssl_mode(match self.tls {
                Tls::Verify => PgSslMode::VerifyFull,
                Tls::Encrypt => PgSslMode::Require,
                Tls::Off => PgSslMode::Disable,
            });
        if let Some(pem) = self.root_certificate.as_ref().filter(|pem| !pem.trim().is_empty()) {
            options = options.ssl_root_cert_from_pem(pem.clone().into_bytes());
        }
        options
    }
}

/// Reads a `postgres://` URL.
///
/// PostgreSQL's usual default, `sslmode=prefer`, lets anyone on the network pose as the board and
/// hand out flights. So beyond this computer it is raised to `verify-full`.
pub fn options_from_url(url: &str) -> Result<PgConnectOptions, Error> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        return Err(Error::Address("it must start with postgres://".into()));
    }
    let options: PgConnectOptions = url.parse().map_err(|error: sqlx::Error| Error::Address(error.to_string()))?;
    let host = options.get_host().trim_matches(['[', ']']);
    let is_local = options.get_socket().is_some()
        || host.starts_with('/')
        || host == "localhost"
        || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback());
    Ok(match options.get_ssl_mode() {
        PgSslMode::Prefer if !is_local => options.ssl_mode(PgSslMode::VerifyFull),
        _ => options,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_server_is_verified_unless_the_url_says_otherwise() {
        let mode = |url| options_from_url(url).unwrap().get_ssl_mode();
        assert!(matches!(mode("postgres://crew@board.example/artex"), PgSslMode::VerifyFull));
        assert!(matches!(mode("postgres://crew@board.example/artex?sslmode=require"), PgSslMode::Require));
        assert!(matches!(mode("postgres://crew@127.0.0.1:5433/artex"), PgSslMode::Prefer));
        assert!(options_from_url("mysql://crew@board.example/artex").is_err());
    }
}
