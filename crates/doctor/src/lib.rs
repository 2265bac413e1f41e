//! Says what is wrong, from the webview down to a blocked transaction, and how to mend it.
//!
//! Looking changes nothing on the board, and every look has a deadline.

mod aircraft;
mod board;
mod bundle;
mod connection;
mod finding;
mod folder;
mod session;
mod transactions;
mod webview;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use artex_board::{Board, PgConnectOptions};
use artex_flight::Endpoint;

pub use bundle::support_bundle;
pub use connection::unlocated;
pub use finding::{Finding, FindingSeverity, Repair};
pub use webview::claim_profile;

use crate::finding::Cure;
use crate::session::Session;

/// What is examined.
#[derive(Debug)]
pub struct Patient {
    /// Holds all local state.
    pub data_dir: PathBuf,
    /// The database's address, or why there is none.
    pub database: Result<PgConnectOptions, Finding>,
    /// Whether that is the server which ARTEX runs by itself.
    pub is_private: bool,
    /// Links to listen on for an aircraft. No port is opened unasked, since a worker may need it.
    pub links: Vec<Endpoint>,
}

impl Patient {
    /// Everything that is wrong, faults first.
    pub async fn examine(&self) -> Vec<Finding> {
        let (local, database, links) =
            tokio::join!(folder::examine(&self.data_dir), self.examine_database(), aircraft::examine(&self.links));
        let mut findings = [local, database, links].concat();
        findings.sort_by_key(|finding| finding.severity);
        findings
    }

    async fn examine_database(&self) -> Vec<Finding> {
        let opened = match &self.database {
            Ok(options) => Session::open(options).await,
            Err(finding) => Err(finding.clone()),
        };
        let mut session = match opened {
            Ok(session) => session,
            Err(finding) => return vec![finding],
        };
        let mut findings = Vec::new();
        let examined = async {
            if connection::examine(&mut session, &mut findings).await? {
                transactions::examine(&mut session, self.is_private, &mut findings).await?;
                // Behind a lock, the board's own checks could only wait.
                if findings.iter().all(|finding| finding.code != transactions::BLOCKED) {
                    board::examine(&mut session, &mut findings).await?;
                }
            }
            Ok(())
        };
        if let Err(error) = examined.await {
            findings.push(session.explain(error));
        }
        findings
    }

    /// Makes a repair, if a fresh look still offers it.
    pub async fn repair(&self, id: &str, has_consent: bool) -> anyhow::Result<()> {
        let offered = self.examine().await.into_iter().filter_map(|finding| finding.repair).find(|it| it.id == id);
        self.make(&offered.context("that repair is no longer needed")?, has_consent).await
    }

    /// Makes a repair that [`Self::examine`] has just offered.
    pub async fn make(&self, repair: &Repair, has_consent: bool) -> anyhow::Result<()> {
        ensure!(has_consent || !repair.needs_consent, "this needs consent: {}", repair.label);
        let options = || self.database.clone().map_err(|finding| anyhow::anyhow!(finding.message));
        let session = async || Session::open(&options()?).await.map_err(|finding| anyhow::anyhow!(finding.message));
        match &repair.cure {
            Cure::SetAside(folder) => webview::set_aside(folder),
            Cure::Upkeep => Ok(Board::lazy(options()?).upkeep().await?),
            Cure::Vacuum(table) => Ok(board::vacuum(&mut session().await?, table).await?),
            Cure::EndBackend { pid, started } => transactions::end(&mut session().await?, *pid, *started).await,
        }
    }
}
