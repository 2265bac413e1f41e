//! A loopback link to the test's database that the test can cut, slow down or leave half open.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use artex_board::PgConnectOptions;
use sqlx::ConnectOptions;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::Scratch;

const DELAY: Duration = Duration::from_millis(700);
/// How long the far end of a half-open link takes to notice, as TCP's keep-alive would.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(45);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Up,
    /// Connections are closed.
    Cut,
    Slow,
    /// Connections stay open and never carry anything again.
    HalfOpen,
}

pub struct Proxy {
    pub url: String,
    line: watch::Sender<Line>,
    port: Arc<AtomicU16>,
}

impl Proxy {
    pub async fn to(database: &Scratch) -> Self {
        Self::at(&database.options).await
    }

    pub async fn at(database: &PgConnectOptions) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = database.clone().port(listener.local_addr().unwrap().port()).to_url_lossy().to_string();
        let proxy = Self { url, line: watch::Sender::new(Line::Up), port: Arc::new(database.get_port().into()) };
        let (line, port) = (proxy.line.subscribe(), Arc::clone(&proxy.port));
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(relay(client, port.load(Ordering::Relaxed), line.clone()));
            }
        });
        proxy
    }

    pub fn set(&self, line: Line) {
        self.line.send_replace(line);
    }

    pub fn set_up(&self, is_up: bool) {
        self.set(if is_up { Line::Up } else { Line::Cut });
    }

    /// Follows a server that has come back on another port.
    pub fn lead_to(&self, port: u16) {
        self.port.store(port, Ordering::Relaxed);
    }
}

async fn relay(mut client: TcpStream, port: u16, line: watch::Receiver<Line>) -> std::io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let mut watcher = line.clone();
    let broken = async { watcher.wait_for(|line| matches!(line, Line::Cut | Line::HalfOpen)).await.map(|line| *line) };
    let is_half_open = tokio::select! {
        biased;
        how = broken => how.is_ok_and(|line| line == Line::HalfOpen),
        _ = carry(from_client, to_server, &line) => false,
        _ = carry(from_server, to_client, &line) => false,
    };
    if is_half_open {
        tokio::time::sleep(FORGOTTEN_AFTER).await;
    }
    Ok(())
}

async fn carry(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    line: &watch::Receiver<Line>,
) -> std::io::Result<()> {
    let mut chunk = vec![0; 1 << 16];
    while let length @ 1.. = from.read(&mut chunk).await? {
        if *line.borrow() == Line::Slow {
            tokio::time::sleep(DELAY).await;
        }
        to.write_all(&chunk[..length]).await?;
    }
    Ok(())
}
