//! What is wrong with a mission, and where.

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

use crate::LatLon;

/// One thing wrong with a mission or a flight.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// Stable, in snake case, for programs.
    pub code: &'static str,
    /// A sentence for people: the cause and, where there is one, the cure.
    pub message: String,
    /// Whether it stops the flight.
    pub severity: Severity,
    /// The place, if it has one.
    pub at: Option<LatLon>,
}

/// Whether a [`Problem`] stops the flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Nothing is flown until it is mended.
    Blocking,
    /// The operator should know before launch.
    Warning,
}

impl Problem {
    /// A problem that stops the flight.
    pub fn blocking(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), severity: Severity::Blocking, at: None }
    }

    /// A problem that the operator should know of.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::blocking(code, message) }
    }

    /// The same problem, with its place.
    pub fn at(self, place: LatLon) -> Self {
        Self { at: Some(place), ..self }
    }
}
