//! `artex-cli` as a real process, with a data folder of its own.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Artex {
    folder: TempDir,
    database_url: Option<String>,
}

impl Artex {
    /// Without a URL it uses a private database. `field.kml` is in its working folder.
    pub fn new(database_url: Option<String>) -> Self {
        let artex = Self { folder: tempfile::tempdir().unwrap(), database_url };
        std::fs::write(artex.path("field.kml"), super::field_kml()).unwrap();
        artex
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_artex-cli"));
        command.args(words.split_whitespace()).current_dir(self.folder.path()).stdin(Stdio::null());
        command.env("ARTEX_DATA_DIR", self.path("dätä 数据")).env("ARTEX_OFFLINE", "1");
        command.env("ARTEX_DATABASE_URL", self.database_url.as_deref().unwrap_or_default());
        command
    }

    pub fn data(&self, name: &str) -> PathBuf {
        self.path("dätä 数据").join(name)
    }

    pub fn call(&self, words: &str) -> Output {
        self.command(words).output().unwrap()
    }

    /// The result of a command that must succeed.
    pub fn json(&self, words: &str) -> Value {
        let done = self.call(&format!("{words} --json"));
        assert!(done.status.success(), "{words}: {}", String::from_utf8_lossy(&done.stderr));
        serde_json::from_slice(&done.stdout).unwrap()
    }

    /// The message of a command that must fail.
    pub fn refusal(&self, words: &str) -> String {
        let done = self.call(words);
        assert!(matches!(done.status.code(), Some(1 | 2)) && done.stdout.is_empty(), "{words}: {done:?}");
        String::from_utf8_lossy(&done.stderr).into_owned()
    }

    pub fn start(&self, words: &str) -> Running {
        Running(self.command(words).env("ARTEX_LOG", "error").stdout(Stdio::piped()).spawn().unwrap())
    }

    pub fn serve(&self) -> (Running, Http) {
        self.serve_with("")
    }

    pub fn serve_with(&self, options: &str) -> (Running, Http) {
        let mut running = self.start(&format!("serve --listen 127.0.0.1:0 {options}"));
        let mut line = String::new();
        BufReader::new(running.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0).build().into();
        let (url, link) =
            (line.split(' ').nth(3).unwrap().to_owned(), line.split_whitespace().last().unwrap().to_owned());
        let token = artex_web::Access::new(&self.data(""))
            .set_system(&format!("test-{}", running.0.id()), artex_web::Role::Operator);
        (running, Http { url, link, bearer: format!("Bearer {}", token.unwrap()), agent })
    }
}

impl Drop for Artex {
    /// Stops a private server that a killed process has left running.
    fn drop(&mut self) {
        if self.data("postgres").exists() {
            drop(artex_board::PrivateServer::new(&self.data("")));
        }
    }
}

/// A process that is killed, as by `kill -9`, when this is dropped.
pub struct Running(pub Child);

impl Running {
    /// Asks it to stop, and says whether it then exits well.
    #[cfg(unix)]
    pub fn terminate(mut self) -> bool {
        let pid = nix::unistd::Pid::from_raw(self.0.id().try_into().unwrap());
        nix::sys::signal::kill(pid, nix::sys::signal::SIGTERM).unwrap();
        self.0.wait().unwrap().success()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Http {
    pub url: String,
    /// Signs a browser in.
    pub link: String,
    /// An operator's, as the `Authorization` header has it.
    pub bearer: String,
    pub agent: ureq::Agent,
}

impl Http {
    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> (u16, Vec<u8>) {
        let request = ureq::http::Request::builder().method(method).uri(format!("{}/api/v1{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let mut response = self.agent.run(request.body(body).unwrap()).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_vec().unwrap())
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> (u16, Vec<u8>) {
        self.request(method, path, &[("Authorization", &self.bearer), ("Content-Type", "application/json")], body)
    }

    pub fn json(&self, method: &str, path: &str, body: &Value) -> (u16, Value) {
        let (status, answer) = self.send(method, path, body.to_string().as_bytes());
        (status, serde_json::from_slice(&answer).unwrap())
    }

    pub fn get(&self, path: &str) -> Value {
        serde_json::from_slice(&self.send("GET", path, &[]).1).unwrap()
    }

    /// The pushed events. It ends after two minutes, so that a test which waits in vain fails.
    pub fn events(&self) -> impl Iterator<Item = Value> + use<> {
        self.stream("/events", &[])
    }

    pub fn stream(&self, path: &str, headers: &[(&str, &str)]) -> impl Iterator<Item = Value> + use<> {
        let request = self.agent.get(format!("{}/api/v1{path}", self.url)).header("Authorization", &self.bearer);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let response = request.config().timeout_global(Some(super::PATIENCE)).build().call().unwrap();
        let lines = BufReader::new(response.into_body().into_reader()).lines().map_while(Result::ok);
        lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
    }
}
