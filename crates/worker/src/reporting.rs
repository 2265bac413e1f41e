//! Waiting for the board, and handing it a finished sortie (flight rule 4).

use anyhow::bail;
use artex_board::{Claim, Claimant, Outcome};

use crate::backoff::Backoff;
use crate::journal::Journal;
use crate::pulse::Contact;
use crate::worker::Worker;

impl Worker {
    /// Reports each journal, oldest first. With a `claimant`, a lone one asks for the next task too.
    pub(crate) async fn report_all(
        &self,
        mut journals: Vec<Journal>,
        claimant: Option<Claimant<'_>>,
    ) -> anyhow::Result<Option<Claim>> {
        journals.sort_by_key(|journal| journal.sortie.attempt);
        // After several reports, what is known of the aircraft may be stale.
        let (claimant, mut next) = (claimant.filter(|_| journals.len() == 1), None);
        for journal in journals {
            next = self.report(journal, claimant).await?;
        }
        Ok(next)
    }

    /// While `attempt` is flown, reports the chunks before it, which frees their airspace.
    pub(crate) async fn hand_in_before(&self, board: &str, attempt: i64, journals: &mut Vec<Journal>) -> ! {
        let is_due = |journal: &Journal| {
            journal.outcome.is_some() && journal.sortie.board == board && journal.sortie.attempt < attempt
        };
        let mut backoff = Backoff::default();
        while let Some(due) = journals.iter().position(is_due) {
            if let Some(outcome) = journals[due].outcome.clone().filter(|_| self.is_in_contact_with(board))
                && self.hand_in(&journals[due], &outcome, None).await.is_ok()
            {
                journals.remove(due).discard().await;
            } else {
                tokio::time::sleep(backoff.next()).await;
            }
        }
        std::future::pending().await
    }

    /// Hands a finished journal to its board, however long that takes. It stays on disk if the worker
    /// is stopped first, or now serves another board. With a `claimant`, the first try asks for the next task too.
    async fn report(&self, journal: Journal, mut claimant: Option<Claimant<'_>>) -> anyhow::Result<Option<Claim>> {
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

    pub(crate) fn is_in_contact_with(&self, board: &str) -> bool {
        matches!(&*self.pulse.contact.borrow(), Contact::With(reached) if reached == board)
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
