//! Upkeep and scheduling: calls to `0008_scheduler.sql` and `0012_upkeep.sql`.

use std::sync::atomic::Ordering;
use std::time::Duration;

use sqlx::query;

use crate::{Board, Error};

impl Board {
    /// How often every station calls [`Self::upkeep`].
    pub const UPKEEP_EVERY: Duration = Duration::from_millis(250);

    /// Releases jobs that are due and takes tasks back from silent workers, unless another station does.
    pub async fn upkeep(&self) -> Result<(), Error> {
        let keep = self.value(query("select to_jsonb(artex.keep($1))").bind(self.station.to_string())).await;
        self.is_keeper.store(matches!(keep, Ok(true)), Ordering::Relaxed);
        if keep? {
            self.run(query("select artex.schedule()")).await?;
            self.run(query("select artex.recover()")).await?;
        }
        Ok(())
    }

    /// Ends stuck transactions and removes some old history. The keeper calls it every few seconds.
    pub async fn tidy(&self) -> Result<(), Error> {
        self.run(query("select artex.end_stuck_transactions()")).await?;
        self.last_event().await?;
        self.run(query("select artex.tidy()")).await
    }

    /// Whether the last call of [`Self::upkeep`] found this station to be the one that does it.
    pub fn is_keeper(&self) -> bool {
        self.is_keeper.load(Ordering::Relaxed)
    }
}
