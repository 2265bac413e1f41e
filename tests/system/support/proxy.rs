//! A loopback link to the test's database that the test can cut.

use sqlx::ConnectOptions;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::Scratch;

pub struct Proxy {
    pub url: String,
    is_up: watch::Sender<bool>,
}

impl Proxy {
    pub async fn to(database: &Scratch) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = database.options.clone().port(listener.local_addr().unwrap().port()).to_url_lossy().to_string();
        let (port, (is_up, watcher)) = (database.options.get_port(), watch::channel(true));
        tokio::spawn(async move {
            while let Ok((mut client, _)) = listener.accept().await {
                let mut is_up = watcher.clone();
                tokio::spawn(async move {
                    let mut server = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
                    tokio::select! {
                        biased;
                        _ = is_up.wait_for(|is_up| !is_up) => {}
                        _ = tokio::io::copy_bidirectional(&mut client, &mut server) => {}
                    }
                });
            }
        });
        Self { url, is_up }
    }

    pub fn set_up(&self, is_up: bool) {
        self.is_up.send_replace(is_up);
    }
}
