//! Picking up what an earlier run left (flight rule 4).

use std::time::Duration;

use artex_board::Phase;
use artex_flight::Program;

use crate::flying::Start;
use crate::journal::Journal;
use crate::worker::Worker;

const RETRY: Duration = Duration::from_secs(1);

impl Worker {
    /// Follows any sortie that may still be flying to its end, and reports them all.
    pub(crate) async fn settle_leftovers(&self) -> anyhow::Result<()> {
        let mut journals = self.folder.leftovers().await?;
        while !self.stop.is_cancelled()
            && let Some(open) = journals.iter().position(|journal| journal.outcome.is_none())
        {
            let mut journal = journals.remove(open);
            self.reattach(&mut journal, &mut journals).await;
            journals.push(journal);
        }
        self.report_all(journals, None).await.map(drop)
    }

    /// The journal is left open only if the worker is stopped first.
    async fn reattach(&self, journal: &mut Journal, others: &mut Vec<Journal>) {
        tracing::info!(attempt = journal.sortie.attempt, "re-attaching to a sortie");
        let Some(mut program) = self.wait_for_aircraft(journal).await else { return };
        // Two are open only in the middle of a join. What the autopilot holds tells how far that came.
        let follows = |other: &Journal| other.outcome.is_none() && other.sortie.entry.is_some();
        if let Some(next) = others.iter().position(|other| follows(other) && other.sortie.board == journal.sortie.board)
        {
            if program.is_some() {
                others[next].end_unflown("Its worker stopped before it was uploaded.".into()).await;
            } else {
                let next = others.remove(next);
                self.pass_on(journal, next, others).await;
                let Some(held) = self.wait_for_aircraft(journal).await else { return };
                program = held;
            }
        }
        self.see_through(journal, program, Start::Restart, others).await;
    }

    /// As [`Self::find_again`], however long that takes; `None` if the worker is stopped first.
    async fn wait_for_aircraft(&self, journal: &Journal) -> Option<Option<Program>> {
        let found = self.stop.run_until_cancelled(async {
            loop {
                match self.find_again(journal).await {
                    Ok(program) => return program,
                    Err(reason) => self.pulse.show(Phase::NotReady, Some(reason)),
                }
                tokio::time::sleep(RETRY).await;
            }
        });
        found.await
    }

    /// The journal's program, if the autopilot still holds it.
    async fn find_again(&self, journal: &Journal) -> Result<Option<Program>, String> {
        self.aircraft()?;
        let identity = self.identify().await?;
        // A simulator on the ground says nothing about a real aircraft in the air.
        if journal.sortie.speedup.is_none() && identity.simulator_speedup.is_some() {
            return Err("This worker has an unfinished live sortie; connect it to that aircraft.".into());
        }
        let program = journal.sortie.program(identity.firmware);
        Ok(self.vehicle.holds(&program).await.map_err(|error| error.to_string())?.then_some(program))
    }
}
