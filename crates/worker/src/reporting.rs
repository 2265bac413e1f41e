//! Waiting for the board, and handing it a finished sortie (flight rule 4).

use anyhow::bail;
use artex_board::{Claim, Claimant, Outcome};

use crate::backoff::Backoff;
use crate::journal::Journal;
use crate::pulse::Contact;
use crate::worker::Worker;

impl Worker {
    /// Hands a finished journal to its board, however long that takes. It stays on disk if the worker
    /// is stopped first, or now serves another board. With a `claimant`, the first try asks for the next task too.
    pub(crate) async fn report(
        &self,
        journal: Journal,
        mut claimant: Option<Claimant<'_>>,
    ) -> anyhow::Result<Option<Claim>> {
        let Some(outcome) = &journal.outcome else { return Ok(None) };
        tracing::info!(attempt = journal.sortie.attempt, outcome.flown_m, outcome.reason, "sortie over");
        // After a wait for the board, what is known of the aircraft would be stale.
        claimant = claimant.filter(|_| self.board_id().is_some());
        let (mut backoff, mut next) = (Backoff::default(), None);
        while self.reach_board().await?.as_ref() == Some(&journal.sortie.board) {
            match self.hand_in(&journal, outcome, claimant.take()).await {
                Ok(claim) => {
                    next = claim;
                    journal.discard().await;
                    break;
                }
                Err(error) => tracing::warn!(%error, "cannot report the sortie"),
            }
            if self.stop.run_until_cancelled(tokio::time::sleep(backoff.next())).await.is_none() {
                break;
            }
        }
        self.pulse.forget_attempt();
        Ok(next)
    }

    async fn hand_in(
        &self,
        journal: &Journal,
        outcome: &Outcome,
        claimant: Option<Claimant<'_>>,
    ) -> Result<Option<Claim>, artex_board::Error> {
        let attempt = journal.sortie.attempt;
        for (number, alarm) in journal.alarms.iter().enumerate() {
            self.session.alarm(attempt, number, alarm).await?;
        }
        match claimant {
            Some(claimant) => self.session.report_and_claim(attempt, outcome, &journal.track, claimant).await,
            None => self.session.report(attempt, outcome, &journal.track).await.map(|()| None),
        }
    }

    pub(crate) fn board_id(&self) -> Option<String> {
        match &*self.pulse.contact.borrow() {
            Contact::With(board) => Some(board.clone()),
            _ => None,
        }
    }

    /// Waits for contact, and returns the board's id; `None` if the worker is stopped without contact.
    pub(crate) async fn reach_board(&self) -> anyhow::Result<Option<String>> {
        let mut contact = self.pulse.contact.subscribe();
        self.stop.run_until_cancelled(contact.wait_for(|contact| *contact != Contact::Lost)).await;
        if let Contact::Refused(reason) = &*contact.borrow() {
            bail!("{reason}");
        }
        Ok(self.board_id())
    }
}
