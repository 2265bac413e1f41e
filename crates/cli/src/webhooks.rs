//! Who is told of the board's events.

use clap::Subcommand;

use crate::board::with_board;
use crate::output::{Output, table};

#[derive(Debug, Subcommand)]
pub enum WebhookCommand {
    /// List the webhooks, and how far each has got
    List,
    /// Have every later event posted to an address, and print the secret that signs them
    Add { url: String },
    /// Remove a webhook
    Remove { id: i64 },
}

impl WebhookCommand {
    pub async fn execute(self, out: Output) -> anyhow::Result<()> {
        if let Self::Add { url } = &self {
            let added = with_board(async |board| Ok(artex_station::add_webhook(board, url).await)).await??;
            return out.result(&added, || format!("Webhook {} is signed with {}", added.id, added.secret));
        }
        let webhooks = with_board(async |board| {
            if let Self::Remove { id } = self {
                board.remove_webhook(id).await?;
            }
            board.webhooks().await
        });
        let webhooks = webhooks.await?;
        let rows = webhooks.iter().map(|hook| {
            [
                hook.id.to_string(),
                hook.origin.clone(),
                hook.delivered.to_string(),
                hook.last_error.clone().unwrap_or_default(),
            ]
        });
        out.result(&webhooks, || table(["ID", "RECEIVER", "LAST EVENT", "FAILURE"], rows))
    }
}
