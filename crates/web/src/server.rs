//! The listening socket. Beyond this computer it speaks only TLS, since passwords and orders cross it.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

use anyhow::Context;
use artex_station::Station;
use axum::middleware::{from_fn, from_fn_with_state};
use axum_server::tls_rustls::RustlsConfig;

use crate::session::Door;
use crate::{Access, guard, pages};

/// A server's certificate chain and its key, as PEM files.
#[derive(Clone, Debug)]
pub struct Certificate {
    /// The chain, the server's own certificate first.
    pub chain: PathBuf,
    /// The private key.
    pub key: PathBuf,
}

impl Certificate {
    /// The self-signed one for an address, made on first use and then kept so that clients can pin it.
    fn own(data_dir: &Path, address: IpAddr) -> anyhow::Result<Self> {
        let name = format!("web-{}", address.to_string().replace(':', "-"));
        let [chain, key] = ["crt", "key"].map(|ending| data_dir.join(format!("{name}.{ending}")));
        if !chain.exists() {
            let made = rcgen::generate_simple_self_signed(["localhost".to_owned(), reachable(address).to_string()])?;
            artex_board::write_secret(&key, &made.signing_key.serialize_pem())?;
            artex_board::write_secret(&chain, &made.cert.pem())?;
        }
        tracing::info!("the certificate is self-signed; clients can pin {}", chain.display());
        Ok(Self { chain, key })
    }
}

/// An address at which this computer reaches a listener.
fn reachable(address: IpAddr) -> IpAddr {
    if address.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address }
}

/// A listening socket for a station.
#[derive(Debug)]
pub struct WebServer {
    listener: TcpListener,
    address: SocketAddr,
    tls: Option<RustlsConfig>,
    access: Access,
}

impl WebServer {
    /// Listens, with TLS if there is a certificate or the address is not a loopback one.
    pub async fn bind(address: SocketAddr, data_dir: &Path, certificate: Option<Certificate>) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        listener.set_nonblocking(true)?;
        let certificate = match certificate {
            None if !address.ip().is_loopback() => Some(Certificate::own(data_dir, address.ip())?),
            given => given,
        };
        let mut tls = None;
        if let Some(Certificate { chain, key }) = certificate {
            tls = Some(RustlsConfig::from_pem_file(chain, key).await.context("cannot use the certificate")?);
        }
        Ok(Self { address: listener.local_addr()?, listener, tls, access: Access::new(data_dir) })
    }

    /// Where a browser on this computer finds it.
    pub fn url(&self) -> String {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{}", SocketAddr::new(reachable(self.address.ip()), self.address.port()))
    }

    /// A link that signs one browser in.
    pub fn invite(&self) -> anyhow::Result<String> {
        self.access.link(&self.url())
    }

    /// Serves until dropped.
    pub async fn serve(self, station: &Station) -> std::io::Result<()> {
        let door = Door::new(self.access, self.address.port(), self.tls.is_some());
        let api = station.api().layer(from_fn_with_state(door.clone(), guard::admit));
        let site = api.merge(door.routes()).fallback(pages::page).layer(from_fn(guard::own_pages_only));
        match self.tls {
            Some(tls) => axum_server::from_tcp_rustls(self.listener, tls)?.serve(site.into_make_service()).await,
            None => axum_server::from_tcp(self.listener)?.serve(site.into_make_service()).await,
        }
    }
}
