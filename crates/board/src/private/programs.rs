//! Finding PostgreSQL's programs, and running them as a user that they accept.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use super::PrivateServerError;

const OLDEST_VERSION: u32 = 15;

/// One installation of PostgreSQL, set up to work on one folder.
#[derive(Debug)]
pub(super) struct Programs {
    bin: PathBuf,
    folder: PathBuf,
    /// PostgreSQL refuses to run as root, so root runs it as this user and group.
    stand_in: Option<(u32, u32)>,
}

impl Programs {
    /// The installation of the major version that made the cluster or, for a new one, the preferred installation.
    pub(super) fn find(folder: &Path, made_by: Option<u32>) -> Result<Self, PrivateServerError> {
        let suits = |version: u32| made_by.map_or(version >= OLDEST_VERSION, |wanted| version == wanted);
        let bin = candidates()
            .into_iter()
            .find(|bin| major_version(bin).is_some_and(suits))
            .ok_or(made_by.map_or(PrivateServerError::NotInstalled, PrivateServerError::OtherVersion))?;
        let programs = Self { bin, folder: std::path::absolute(folder)?, stand_in: stand_in(folder)? };
        programs.hand_over(folder)?;
        Ok(programs)
    }

    /// Makes a file the property of the user that the programs run as.
    pub(super) fn hand_over(&self, path: &Path) -> io::Result<()> {
        #[cfg(unix)]
        if let Some((user, group)) = self.stand_in {
            return std::os::unix::fs::lchown(path, Some(user), Some(group));
        }
        fs::metadata(path).map(drop)
    }

    /// A file in the folder, as the programs must name it.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.stand_in.map_or(self.folder.as_path(), |_| Path::new("/proc/self/fd/9")).join(name)
    }

    /// Whether an extension's library is installed. The server does not start if told to load one that is not.
    pub(super) fn has_library(&self, name: &str) -> bool {
        let file = format!("{name}{}", env::consts::DLL_SUFFIX);
        ["../lib", "../lib/postgresql", "../lib64/pgsql"]
            .iter()
            .any(|folder| self.bin.join(folder).join(&file).is_file())
    }

    pub(super) fn pg_ctl(&self, action: &str) -> io::Result<Command> {
        let mut command = self.command("pg_ctl")?;
        command.arg(action).arg("--pgdata").arg(self.path("cluster"));
        Ok(command)
    }

    pub(super) fn command(&self, name: &str) -> io::Result<Command> {
        let program = self.bin.join(name);
        #[cfg(unix)]
        if let Some((user, group)) = self.stand_in {
            use std::os::unix::process::CommandExt;
            // The stand-in may have no way through the folders above ours, such as /root. So it is
            // handed ours already open, as descriptor 9, and no permissions need loosening.
            let mut command = quiet("/bin/sh");
            command.args(["-c", r#"exec "$@" 9<&0 </dev/null"#, "sh"]).arg(program);
            command.stdin(fs::File::open(&self.folder)?).uid(user).gid(group).current_dir("/");
            return Ok(command);
        }
        Ok(quiet(program))
    }
}

/// A command that opens no console, is deaf to the terminal's Ctrl+C, and ignores the user's `PG…` variables.
fn quiet(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PG")) {
        command.env_remove(name);
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// Folders that may hold the programs, best first.
fn candidates() -> Vec<PathBuf> {
    if let Some(chosen) = env::var_os("ARTEX_POSTGRES_DIR") {
        return vec![chosen.into()];
    }
    let bundled = env::current_exe().ok().map(|program| program.with_file_name("postgres").join("bin"));
    let windows = env::var_os("ProgramFiles").map(|folder| Path::new(&folder).join("PostgreSQL"));
    let mut installed: Vec<PathBuf> = [PathBuf::from("/usr/lib/postgresql")]
        .into_iter()
        .chain(windows)
        .flat_map(|parent| fs::read_dir(parent).into_iter().flatten().flatten())
        .map(|version| version.path().join("bin"))
        .collect();
    installed.sort_by(|a, b| b.cmp(a));
    let path = env::var_os("PATH").unwrap_or_default();
    bundled.into_iter().chain(installed).chain(env::split_paths(&path)).collect()
}

/// Reads `pg_ctl (PostgreSQL) 15.18 (Debian …)`.
fn major_version(bin: &Path) -> Option<u32> {
    if !bin.join(format!("initdb{EXE_SUFFIX}")).is_file() {
        return None;
    }
    let said = quiet(bin.join("pg_ctl")).arg("--version").output().ok()?.stdout;
    String::from_utf8_lossy(&said).split(|c: char| !c.is_ascii_digit()).find(|part| !part.is_empty())?.parse().ok()
}

/// Under root: whoever owns the folder already, or else `postgres` or `nobody`.
#[cfg(unix)]
fn stand_in(folder: &Path) -> io::Result<Option<(u32, u32)>> {
    use std::os::unix::fs::MetadataExt;

    use nix::unistd::{Uid, User};

    if !Uid::effective().is_root() {
        return Ok(None);
    }
    let owner = fs::metadata(folder)?;
    if owner.uid() != 0 {
        return Ok(Some((owner.uid(), owner.gid())));
    }
    let user = ["postgres", "nobody"].into_iter().find_map(|name| User::from_name(name).ok().flatten());
    let user =
        user.ok_or_else(|| io::Error::other("PostgreSQL cannot run as root, and there is no user `postgres`"))?;
    Ok(Some((user.uid.as_raw(), user.gid.as_raw())))
}

/// On Windows, `initdb` and `pg_ctl` drop an administrator's rights by themselves.
#[cfg(not(unix))]
fn stand_in(_folder: &Path) -> io::Result<Option<(u32, u32)>> {
    Ok(None)
}
