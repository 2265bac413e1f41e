//! The linters, on all code and for Windows too, since that is where the users are.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::setup::{self, Need};
use crate::shell::{cargo, command, is_on_path, npm, output, run, target_dir};

const WINDOWS: &str = "x86_64-pc-windows-gnu";
const CLIPPY: [&str; 4] = ["clippy", "--locked", "--workspace", "--all-targets"];
const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub fn all() -> Result<()> {
    setup::ensure(&[Need::Window, Need::WindowsCompiler])?;
    run(&mut cargo(["fmt", "--all", "--check"]))?;
    run(&mut npm(["run", "lint"]))?;
    run(&mut npm(["run", "typecheck"]))?;
    run(cargo(CLIPPY).args(DENY_WARNINGS))?;
    if cfg!(windows) { Ok(()) } else { run(clippy_for_windows()?.args(DENY_WARNINGS)) }
}

fn clippy_for_windows() -> Result<Command> {
    let mut clippy = cargo(CLIPPY);
    clippy.args(["--target", WINDOWS]);
    if output(command("rustup", ["target", "add", WINDOWS])).is_some() {
        return Ok(clippy);
    }

    // Where rustup cannot add the target, its standard library is built from source.
    let version = output(command("rustc", ["--version"])).context("cannot run rustc")?;
    let version = version.split(' ').nth(1).context("rustc gives no version")?;
    let source = target_dir().join(format!("rust-src-{version}"));
    let library = source.join("lib/rustlib/src/rust/library");
    if !library.is_dir() {
        ensure!(is_on_path("micromamba"), "rustup cannot add {WINDOWS}; without it, this needs micromamba");
        let mut install = command("micromamba", ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
        run(install.arg(&source).arg(format!("rust-src={version}")))?;
    }
    // Both variables are cargo's and rustc's internals. They would make the usual build stale, so this has its own folder.
    clippy.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
    clippy.arg("-Zbuild-std").arg("--target-dir").arg(target_dir().join("windows"));
    Ok(clippy)
}
