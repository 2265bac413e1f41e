//! Installing what is missing: system packages, PostgreSQL and the UI's packages.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::shell::{command, is_on_path, npm, output, root, run, target_dir};

/// What a command needs beside Rust and Node.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Database,
    Window,
    WebDrivers,
    /// Other people's readers and MAVLink implementations, which the tests check ours against.
    Peers,
    WindowsCompiler,
}

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const PYTHON_PACKAGES: [&str; 3] = ["pymavlink~=2.4", "mavsdk~=4.1", "openapi-spec-validator"];

/// A Debian package, what it is for, and how to tell that it or its like is there.
type Package = (&'static str, Need, fn() -> bool);

const PACKAGES: &[Package] = &[
    ("postgresql", Need::Database, has_postgres),
    ("pkg-config", Need::Window, || is_on_path("pkg-config")),
    ("libwebkit2gtk-4.1-dev", Need::Window, || output(command("pkg-config", ["--exists", "webkit2gtk-4.1"])).is_some()),
    ("webkit2gtk-driver", Need::WebDrivers, || is_on_path("WebKitWebDriver")),
    ("xvfb", Need::WebDrivers, || is_on_path("Xvfb")),
    ("chromium", Need::WebDrivers, || ["chromium", "chromium-browser", "google-chrome"].into_iter().any(is_on_path)),
    ("chromium-driver", Need::WebDrivers, || is_on_path("chromedriver")),
    ("fonts-noto-cjk", Need::WebDrivers, || {
        output(command("fc-list", [":lang=zh"])).is_some_and(|fonts| !fonts.is_empty())
    }),
    ("libfaketime", Need::Peers, || output(command("dpkg", ["--status", "libfaketime"])).is_some()),
    ("gdal-bin", Need::Peers, || is_on_path("ogrinfo")),
    ("python3-venv", Need::Peers, || output(command(PYTHON, ["-c", "import ensurepip"])).is_some()),
    ("gcc-mingw-w64-x86-64-win32", Need::WindowsCompiler, || is_on_path("x86_64-w64-mingw32-gcc")),
];

pub fn ensure(needs: &[Need]) -> Result<()> {
    if cfg!(windows) {
        if needs.contains(&Need::Database) && !has_postgres() {
            run(&mut command("winget", ["install", "--exact", "--id", "PostgreSQL.PostgreSQL.17"]))?;
        }
    } else {
        let missing = PACKAGES.iter().filter(|(_, need, is_there)| needs.contains(need) && !is_there());
        install(&missing.map(|(name, ..)| *name).collect::<Vec<_>>())?;
    }
    if needs.contains(&Need::Peers) {
        install_python_packages()?;
    }
    if needs.contains(&Need::Window) { build_ui() } else { Ok(()) }
}

fn install(packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    ensure!(is_on_path("apt-get"), "install your system's form of these Debian packages: {}", packages.join(" "));
    let is_root = output(command("id", ["-u"])).is_some_and(|id| id == "0");
    let apt = || command(if is_root { "env" } else { "sudo" }, ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-q"]);
    run(apt().arg("update"))?;
    run(apt().args(["install", "--yes", "--no-install-recommends"]).args(packages))
}

/// The Python that has the packages which tests and benchmarks use.
pub fn test_python() -> PathBuf {
    target_dir().join("python").join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
}

fn install_python_packages() -> Result<()> {
    if output(command(test_python(), ["-m", "pip", "--version"])).is_none() {
        run(command(PYTHON, ["-m", "venv", "--clear"]).arg(target_dir().join("python")))?;
    }
    run(command(test_python(), ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"])
        .args(PYTHON_PACKAGES))
}

fn has_postgres() -> bool {
    let parent = env::var_os("ProgramFiles")
        .map_or("/usr/lib/postgresql".into(), |folder| PathBuf::from(folder).join("PostgreSQL"));
    let initdb = format!("bin/initdb{}", env::consts::EXE_SUFFIX);
    env::var_os("ARTEX_POSTGRES_DIR").is_some()
        || is_on_path("initdb")
        || fs::read_dir(parent).into_iter().flatten().flatten().any(|version| version.path().join(&initdb).is_file())
}

/// Skips what is up to date, since a new `ui/dist` makes cargo link the app again.
fn build_ui() -> Result<()> {
    let changed = |path: &str| last_change(&root().join(path));
    if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
        run(&mut npm(["ci"]))?;
    }
    if changed("ui/dist/index.html") < changed("ui").max(changed("package-lock.json")) {
        run(&mut npm(["run", "build"]))?;
    }
    Ok(())
}

/// The latest change to a file, or to any source file in a folder.
fn last_change(path: &Path) -> Option<SystemTime> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flatten()
            .filter(|entry| entry.file_name() != "dist" && entry.file_name() != "node_modules")
            .filter_map(|entry| last_change(&entry.path()))
            .max(),
        Err(_) => fs::metadata(path).and_then(|file| file.modified()).ok(),
    }
}
