//! One file to send to whoever helps: the findings and the logs, with secrets removed.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::Finding;

const NEWEST_LOGS: usize = 3;
const MOST_LOG_BYTES: usize = 4 << 20;
/// ARTEX logs no secret, but PostgreSQL logs failed statements, and findings quote other programs'.
const SECRETS: [(&str, &str); 3] = [
    (r"(://[^\s/:@]*:)\S*@", "${1}REMOVED@"),
    (
        r#"(?i)((?:password|secret|token|key|tk)\\?"?\s*[=:]\s*|password\s+)('[^']*'?|\\?"[^"]*"|[^\s&"]+)"#,
        "${1}REMOVED",
    ),
    (r"artex_[0-9a-f]{32,}", "REMOVED"),
];

/// A zip. It holds no mission, account or setting. This blocks.
pub fn support_bundle(data_dir: &Path, findings: &[Finding]) -> anyhow::Result<Vec<u8>> {
    let secrets = SECRETS.iter().map(|(pattern, with)| Ok((Regex::new(pattern)?, *with)));
    let secrets = secrets.collect::<anyhow::Result<Vec<_>>>()?;
    let clean =
        |text: &str| secrets.iter().fold(text.to_owned(), |text, (it, with)| it.replace_all(&text, *with).into());

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let findings: Vec<Finding> = findings.iter().map(|it| it.clone().seen(clean(&it.evidence))).collect();
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    zip.start_file("findings.json", SimpleFileOptions::default())?;
    let report =
        json!({ "version": env!("CARGO_PKG_VERSION"), "system": system, "processor": processor, "findings": findings });
    serde_json::to_writer_pretty(&mut zip, &report)?;

    let programs = entries(&data_dir.join("logs")).into_iter();
    let logs = programs.flat_map(|program| entries(&program).into_iter().rev().take(NEWEST_LOGS));
    let server = ["postgres/server.log", "postgres/server.previous.log", "postgres.start.log"];
    for path in logs.chain(server.map(|name| data_dir.join(name))) {
        let Ok(log) = fs::read(&path) else { continue };
        zip.start_file_from_path(path.strip_prefix(data_dir)?, SimpleFileOptions::default())?;
        let text = clean(&String::from_utf8_lossy(&log));
        zip.write_all(&text.as_bytes()[text.len().saturating_sub(MOST_LOG_BYTES)..])?;
    }
    Ok(zip.finish()?.into_inner())
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}
