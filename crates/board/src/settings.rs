//! The board's settings. `0002_settings.sql` defines and checks them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::query;
use ts_rs::TS;

use crate::{Board, Error};

/// One setting of the board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Setting {
    /// Such as `planner.replan_interval`.
    pub key: String,
    /// As it was typed, such as `30s`.
    pub value: String,
    /// The value as a number; a duration's in seconds.
    pub number: f64,
    /// The value until it is changed.
    pub default_value: String,
    /// The least that is allowed.
    pub least: String,
    /// The most that is allowed.
    pub most: String,
    /// What it does.
    pub about: String,
}

impl Board {
    /// Every setting, by key.
    pub async fn settings(&self) -> Result<Vec<Setting>, Error> {
        self.rows(query("select to_jsonb(s) from artex.setting s order by key")).await
    }

    /// One setting.
    pub async fn setting(&self, key: &str) -> Result<Setting, Error> {
        let found = self.rows(query("select to_jsonb(s) from artex.setting s where key = $1").bind(key)).await?.pop();
        found.ok_or_else(|| Error::Refused(format!("there is no setting {key}")))
    }

    /// Changes a setting for every station and worker, at once.
    pub async fn set_setting(&self, key: &str, value: &str) -> Result<Setting, Error> {
        let set = query("update artex.planner_state set config = config || jsonb_build_object($1::text, $2::text)");
        self.run(set.bind(key).bind(value.trim())).await?;
        self.setting(key).await
    }
}
