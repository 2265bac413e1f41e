//! Sets up, runs and tests ARTEX.

mod lint;
mod setup;
mod shell;

use std::env;
use std::process::Command;

use anyhow::{Result, bail};

use crate::setup::Need;
use crate::shell::{cargo, npm, run};

const USAGE: &str = "\
cargo xtask run [--release]   open the app; with no display, fly the sample in the terminal
cargo xtask test              run every test
cargo xtask bench [NAME...]   run the benchmarks, or those named
cargo xtask lint              rustfmt, clippy for this system and Windows, ESLint and tsc
cargo xtask types             write the UI's types from the API's

Each installs what it is missing first.";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["run"] => run_app("dev"),
        ["run", "--release"] => run_app("release"),
        ["test"] => test(),
        ["bench", names @ ..] => bench(names),
        ["lint"] => lint::all(),
        ["types"] => {
            run(cargo(["test", "--workspace", "--exclude", "xtask", "--lib", "typescript"])
                .env("ARTEX_WRITE_TYPES", "1"))
        }
        _ => bail!("expected one of:\n\n{USAGE}"),
    }
}

fn run_app(profile: &str) -> Result<()> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let mut app = cargo(["run", "--locked", "--profile", profile, "--package"]);
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        setup::ensure(&[Need::Database])?;
        eprintln!("There is no display, so the sample flies in the terminal.");
        return run(app.args(["artex-cli", "--", "run", "samples/polder-farm.kml", "--sim", "4", "--speedup", "40"]));
    }
    setup::ensure(&[Need::Database, Need::Window])?;
    run(app.arg("artex"))
}

fn test() -> Result<()> {
    setup::ensure(&[Need::Database, Need::Window, Need::WebDrivers, Need::Peers])?;
    run(&mut cargo(["build", "--locked", "--workspace", "--all-targets", "--exclude", "xtask"]))?;
    // The system tests mostly wait on other processes, so more of them run at once than there are cores.
    let mut tests =
        cargo(["test", "--locked", "--workspace", "--exclude", "xtask", "--no-fail-fast", "--", "--test-threads", "4"]);
    run(for_testing(&mut tests))?;
    run(&mut npm(["test"]))?;
    if cfg!(target_os = "linux") {
        run(&mut npm(["run", "test:ui"]))
    } else {
        eprintln!("The tests that drive the window and a browser run only on Linux.");
        Ok(())
    }
}

fn bench(names: &[&str]) -> Result<()> {
    setup::ensure(&[Need::Database, Need::Peers])?;
    let mut bench = cargo(["bench", "--locked", "--workspace", "--exclude", "artex", "--exclude", "xtask"]);
    let names = if names.is_empty() { &["*"] } else { names };
    run(for_testing(bench.args(names.iter().flat_map(|name| ["--bench", name]))))
}

fn for_testing(command: &mut Command) -> &mut Command {
    command.env("ARTEX_OFFLINE", "1").env("ARTEX_TEST_PYTHON", setup::test_python())
}
