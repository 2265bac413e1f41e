//! The PostgreSQL server that ARTEX runs by itself.
//!
//! All ARTEX processes with one data folder share it. Each holds a shared lock on `postgres.users`,
//! which the system drops if the process dies; whoever leaves last stops the server, and one left
//! running by a crash is adopted. `postgres.lock` lets one process at a time create, start or stop it.

mod programs;

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use programs::Programs;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

const USER: &str = "artex";
/// After a crash, the old server's processes need a moment to notice and exit.
const START_PATIENCE: Duration = Duration::from_secs(8);

/// Why the private server could not be created, started or stopped.
#[derive(Debug, thiserror::Error)]
pub enum PrivateServerError {
    /// No PostgreSQL programs were found.
    #[error(
        "PostgreSQL 15 or later is not installed; install it, set ARTEX_POSTGRES_DIR to the folder with its \
         programs, or use a server of your own"
    )]
    NotInstalled,
    /// Only the major version that made a cluster can open it.
    #[error(
        "the private database was made by PostgreSQL {0}, which is no longer installed; install that version again"
    )]
    OtherVersion(u32),
    /// A file in the data folder could not be used.
    #[error("the private database's files cannot be used: {0}")]
    Files(#[from] io::Error),
    /// A PostgreSQL program failed.
    #[error("the private database could not be {action}: {output}")]
    Program {
        /// What was tried.
        action: &'static str,
        /// The end of what PostgreSQL said.
        output: String,
    },
}

/// One process's use of the private server. Dropping the last one stops the server. All calls block.
#[derive(Debug)]
pub struct PrivateServer {
    data_dir: PathBuf,
    programs: Programs,
    users: File,
}

impl PrivateServer {
    /// Registers as a user of the server in `data_dir`, without starting it.
    pub fn new(data_dir: &Path) -> Result<Self, PrivateServerError> {
        let folder = data_dir.join("postgres");
        fs::create_dir_all(&folder)?;
        let made_by =
            fs::read_to_string(folder.join("cluster/PG_VERSION")).ok().and_then(|text| text.trim().parse().ok());
        let programs = Programs::find(&folder, made_by)?;
        let users = open_lock(&data_dir.join("postgres.users"))?;
        users.lock_shared()?;
        Ok(Self { data_dir: data_dir.to_owned(), programs, users })
    }

    /// Creates, starts or adopts the server as needed, and returns its address.
    pub fn ensure_running(&self) -> Result<PgConnectOptions, PrivateServerError> {
        let _turn = self.take_turn()?;
        if !self.path("cluster").exists() {
            self.create()?;
        }
        let password = fs::read_to_string(self.data_dir.join("postgres.password"))?;
        let started = Instant::now();
        let port = loop {
            match self.running_port().map_or_else(|| self.start(), Ok) {
                Ok(port) => break port,
                Err(error) if started.elapsed() > START_PATIENCE => return Err(error),
                Err(_) => std::thread::sleep(Duration::from_millis(250)),
            }
        };
        Ok(PgConnectOptions::new_without_pgpass()
            .host("127.0.0.1")
            .port(port)
            .ssl_mode(PgSslMode::Disable)
            .database("postgres")
            .username(USER)
            .password(password.trim()))
    }

    fn take_turn(&self) -> io::Result<File> {
        let turn = open_lock(&self.data_dir.join("postgres.lock"))?;
        turn.lock()?;
        Ok(turn)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.data_dir.join("postgres").join(name)
    }

    /// Builds the cluster under another name, so that an interruption leaves nothing half made.
    fn create(&self) -> Result<(), PrivateServerError> {
        tracing::info!("creating the private database");
        if self.path("new").exists() {
            fs::remove_dir_all(self.path("new"))?;
        }
        // A cluster that has been set aside keeps its password.
        let kept = self.data_dir.join("postgres.password");
        if !kept.exists() {
            write_secret(&kept, &uuid::Uuid::new_v4().simple().to_string())?;
        }
        let password = fs::read_to_string(kept)?;
        write_secret(&self.path("password"), &password)?;
        self.programs.hand_over(&self.path("password"))?;
        let mut initdb = self.programs.command("initdb")?;
        initdb.args(["--encoding=UTF8", "--locale=C", "--auth=scram-sha-256", "--no-instructions", "--username", USER]);
        initdb.arg("--pgdata").arg(self.programs.path("new")).arg("--pwfile").arg(self.programs.path("password"));
        let done = initdb.output();
        fs::remove_file(self.path("password"))?;
        let done = done?;
        if !done.status.success() {
            return Err(PrivateServerError::Program { action: "created", output: last_lines(&done.stderr) });
        }
        let mut settings = File::options().append(true).open(self.path("new/postgresql.conf"))?;
        settings.write_all(b"listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\njit = off\n")?;
        settings.sync_all()?;
        Ok(fs::rename(self.path("new"), self.path("cluster"))?)
    }

    /// The port in the server's lock file.
    fn last_port(&self) -> Option<u16> {
        fs::read_to_string(self.path("cluster/postmaster.pid")).ok()?.lines().nth(3)?.trim().parse().ok()
    }

    /// The lock file outlives a crash, and both process ids and ports are reused, so both are tried.
    fn running_port(&self) -> Option<u16> {
        let port = self.last_port()?;
        let succeeds = |command: io::Result<_>| {
            command
                .and_then(|mut command: std::process::Command| command.output())
                .is_ok_and(|done| done.status.success())
        };
        let ready = self.programs.command("pg_isready").map(|mut command| {
            command.args(["--host=127.0.0.1", "--dbname=postgres", "--username", USER, "--port", &port.to_string()]);
            command
        });
        (succeeds(self.programs.pg_ctl("status")) && succeeds(ready)).then_some(port)
    }

    fn start(&self) -> Result<u16, PrivateServerError> {
        // The old port, if it is free, lets other processes' connections find the server again.
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let port = bind(self.last_port().unwrap_or(0)).or_else(|_| bind(0))?.local_addr()?.port();
        tracing::info!(port, "starting the private database");
        let _ = fs::rename(self.path("server.log"), self.path("server.previous.log"));
        let mut start = self.programs.pg_ctl("start")?;
        start.arg("--log").arg(self.programs.path("server.log")).arg(format!("--options=-p {port}"));
        if self.programs.has_library("pg_stat_statements") {
            start.arg("--options=-c shared_preload_libraries=pg_stat_statements");
        }
        // The server inherits these, and would hold a pipe open for as long as it runs.
        let said = File::create(self.data_dir.join("postgres.start.log"))?;
        if start.stdout(said.try_clone()?).stderr(said).status()?.success() {
            return Ok(port);
        }
        let log = fs::read(self.path("server.log")).or_else(|_| fs::read(self.data_dir.join("postgres.start.log")))?;
        Err(PrivateServerError::Program { action: "started", output: last_lines(&log) })
    }

    fn stop_if_last(&self) -> Result<(), PrivateServerError> {
        let _turn = self.take_turn()?;
        self.users.unlock()?;
        if self.users.try_lock().is_err() {
            return Ok(());
        }
        let stopped = self.running_port().map(|_| self.programs.pg_ctl("stop")?.arg("--mode=fast").output());
        self.users.unlock()?;
        match stopped.transpose()? {
            Some(done) if !done.status.success() => {
                Err(PrivateServerError::Program { action: "stopped", output: last_lines(&done.stderr) })
            }
            _ => Ok(()),
        }
    }
}

impl Drop for PrivateServer {
    fn drop(&mut self) {
        if let Err(error) = self.stop_if_last() {
            tracing::warn!(%error, "the private database is left running");
        }
    }
}

fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).truncate(false).read(true).write(true).open(path)
}

/// Replaces a file in one step, with one that only its owner can read.
pub fn write_secret(path: &Path, secret: &str) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(secret.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

fn last_lines(output: &[u8]) -> String {
    let text = String::from_utf8_lossy(output);
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(3)..].join(" ")
}
