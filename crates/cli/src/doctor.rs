//! Findings and repairs.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use artex_doctor::{Finding, FindingSeverity};
use artex_flight::Endpoint;
use artex_station::{Checkup, Config};
use clap::Args;
use serde_json::json;

use crate::output::{Output, agrees, count, name, note};

#[derive(Debug, Args)]
pub struct Doctor {
    /// Make the repairs; one that affects another program is asked about first
    #[arg(long)]
    fix: bool,
    /// Agree to those without being asked
    #[arg(long, requires = "fix")]
    yes: bool,
    /// Also listen for an aircraft on this link; may be repeated
    #[arg(long, value_name = "LINK")]
    connect: Vec<Endpoint>,
    /// Write the findings and the logs, without secrets, to a new zip file
    #[arg(long, value_name = "FILE")]
    bundle: Option<PathBuf>,
}

impl Doctor {
    pub async fn execute(mut self, out: Output) -> anyhow::Result<()> {
        let mut checkup = Checkup::begin(&Config::from_env()?).await;
        checkup.patient.links = std::mem::take(&mut self.connect);
        let (data_dir, findings) = (checkup.patient.data_dir.clone(), self.treat(&checkup).await);
        checkup.end().await;

        out.result(&json!({ "findings": findings }), || describe(&findings))?;
        if let Some(path) = self.bundle {
            ensure!(!path.exists(), "{} exists already", path.display());
            let bundle = artex_doctor::support_bundle(&data_dir, &findings)?;
            artex_formats::save(&path, &bundle).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let faults = findings.iter().filter(|finding| finding.severity == FindingSeverity::Fault).count();
        ensure!(faults == 0, "{} found", count(faults, "fault"));
        Ok(())
    }

    /// What is still wrong after any repairs.
    async fn treat(&self, Checkup { patient, .. }: &Checkup) -> Vec<Finding> {
        let findings = patient.examine().await;
        if !self.fix || findings.iter().all(|finding| finding.repair.is_none()) {
            return findings;
        }
        for (finding, repair) in findings.iter().filter_map(|finding| Some((finding, finding.repair.as_ref()?))) {
            let question = format!("{} {}?", finding.message, repair.label);
            match patient.make(repair, self.yes || repair.needs_consent && agrees(&question)).await {
                Ok(()) => note(&format!("Done: {}", repair.label)),
                Err(error) => note(&format!("Not done: {error:#}")),
            }
        }
        patient.examine().await
    }
}

fn describe(findings: &[Finding]) -> String {
    let paragraph = |finding: &Finding| {
        let repair = finding.repair.as_ref().map_or("", |repair| &repair.label);
        let details = [("Seen", &*finding.evidence), ("Remedy", &finding.remedy), ("--fix", repair)];
        let details =
            details.iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| format!("\n  {label}: {text}"));
        format!("{} [{}]: {}{}", name(finding.severity), finding.code, finding.message, details.collect::<String>())
    };
    match findings {
        [] => "Nothing is wrong.".to_owned(),
        _ => findings.iter().map(paragraph).collect::<Vec<_>>().join("\n\n"),
    }
}
