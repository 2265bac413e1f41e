//! Who is told of events, and how far each has got.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::query;
use ts_rs::TS;

use crate::{Board, Error};

/// A receiver of events.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, TS)]
pub struct Webhook {
    /// Names it.
    pub id: i64,
    /// Its scheme and host. The rest of its address is not shown, since that often holds a key.
    pub origin: String,
    /// The id of the last event that it accepted.
    pub delivered: i64,
    /// Tries in a row that have failed.
    pub failures: u32,
    /// Why the last of them did.
    pub last_error: Option<String>,
}

/// One station's turn to post to a webhook.
#[derive(Deserialize)]
pub struct WebhookTurn {
    /// The webhook's.
    pub id: i64,
    /// Where to post.
    pub url: String,
    /// What to sign with.
    pub secret: String,
    /// The id of the last event that it accepted.
    pub delivered: i64,
    /// Sets this board's events apart from another's with the same ids.
    pub board: String,
}

impl Board {
    /// How long a turn lasts. After that, a station that has died is no longer waited for.
    pub const WEBHOOK_TURN: Duration = Duration::from_secs(30);

    /// Every webhook, oldest first.
    pub async fn webhooks(&self) -> Result<Vec<Webhook>, Error> {
        self.rows(query(
            r"select to_jsonb(w) - 'url' - 'secret'
                  || jsonb_build_object('origin', regexp_replace(url, '^(\w+://)([^/?#]*@)?([^/?#]*).*', '\1\3'))
              from artex.webhook w order by id",
        ))
        .await
    }

    /// Adds a webhook for the events from now on, and returns its id.
    pub async fn add_webhook(&self, url: &str, secret: &str) -> Result<i64, Error> {
        let add = "insert into artex.webhook (url, secret, delivered) values ($1, $2, artex.number_events()) returning to_jsonb(id)";
        self.value(query(add).bind(url).bind(secret)).await
    }

    /// Removes a webhook, with whatever it has yet to be sent.
    pub async fn remove_webhook(&self, id: i64) -> Result<(), Error> {
        let removed = self.fetch(query("delete from artex.webhook where id = $1 returning id").bind(id)).await?;
        removed.first().map(drop).ok_or_else(|| Error::Refused(format!("there is no webhook {id}")))
    }

    /// Takes the turn of every webhook that is due and has events waiting.
    pub async fn webhook_turns(&self) -> Result<Vec<WebhookTurn>, Error> {
        let take = "update artex.webhook w set due_at = now() + $1 * interval '1 second'
                    where due_at <= now() and delivered < (select artex.number_events())
                    returning to_jsonb(w) || (select jsonb_build_object('board', board_id) from artex.planner_state)";
        self.rows(query(take).bind(Self::WEBHOOK_TURN.as_secs_f64())).await
    }

    /// Ends a turn. After a failure the next comes in 1 s, then twice as late each time, up to 5 minutes.
    pub async fn end_webhook_turn(&self, id: i64, delivered: i64, failure: Option<&str>) -> Result<(), Error> {
        let end = "update artex.webhook
                   set delivered = greatest(delivered, $2), last_error = $3,
                       failures = case when $3 is null then 0 else failures + 1 end,
                       due_at = now() + case when $3 is null then 0 else least(2 ^ least(failures, 9), 300) end * interval '1 second'
                   where id = $1";
        self.run(query(end).bind(id).bind(delivered).bind(failure)).await
    }
}
