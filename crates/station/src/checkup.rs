//! Bringing a data folder and its database to the doctor.

use std::time::Duration;

use artex_doctor::Patient;
use tokio::time::timeout;

use crate::{Config, Database};

/// Longer than a slow disk takes to create the private server.
const LOCATE_WITHIN: Duration = Duration::from_secs(30);

/// A patient, with its private server kept running for as long as it is examined.
#[derive(Debug)]
pub struct Checkup {
    /// What to examine.
    pub patient: Patient,
    database: Option<Database>,
}

impl Checkup {
    /// Finds the chosen database, and changes nothing in it.
    pub async fn begin(config: &Config) -> Self {
        let located = timeout(LOCATE_WITHIN, Database::locate(config)).await.unwrap_or_else(|late| Err(late.into()));
        let patient = Patient {
            data_dir: config.data_dir.clone(),
            database: located.as_ref().map(|database| database.board.options()).map_err(artex_doctor::unlocated),
            is_private: located.as_ref().is_ok_and(|database| database.server.is_none()),
            links: Vec::new(),
        };
        Self { patient, database: located.ok() }
    }

    /// Lets go of the private server.
    pub async fn end(self) {
        if let Some(database) = self.database {
            let _ = timeout(LOCATE_WITHIN, database.close()).await;
        }
    }
}
