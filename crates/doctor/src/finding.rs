//! What the doctor says.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;
use ts_rs::TS;

/// One thing that is wrong.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct Finding {
    /// Stable, in snake case, for programs.
    pub code: &'static str,
    /// Whether it stops work now.
    pub severity: FindingSeverity,
    /// The cause, in plain words.
    pub message: String,
    /// What was seen.
    pub evidence: String,
    /// What to do.
    pub remedy: String,
    /// What ARTEX can do by itself.
    pub repair: Option<Repair>,
}

/// Whether a [`Finding`] stops work now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingSeverity {
    /// It does.
    Fault,
    /// It may later, or slows it.
    Warning,
}

/// A cure that ARTEX can apply. None touches a mission.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct Repair {
    /// Names it in a request.
    pub id: String,
    /// What it does, as a button would say it.
    pub label: String,
    /// Whether it affects another program, so that somebody must agree first.
    pub needs_consent: bool,
    #[serde(skip)]
    #[ts(skip)]
    pub(crate) cure: Cure,
}

#[derive(Clone, Debug)]
pub(crate) enum Cure {
    SetAside(PathBuf),
    Upkeep,
    Vacuum(String),
    /// The start, in microseconds, tells it from a later backend with the same number.
    EndBackend {
        pid: i32,
        started: i64,
    },
}

impl Finding {
    pub(crate) fn fault(code: &'static str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (message, remedy) = (message.into(), remedy.into());
        Self { code, severity: FindingSeverity::Fault, message, evidence: String::new(), remedy, repair: None }
    }

    pub(crate) fn warning(code: &'static str, message: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { severity: FindingSeverity::Warning, ..Self::fault(code, message, remedy) }
    }

    pub(crate) fn seen(self, evidence: impl ToString) -> Self {
        Self { evidence: evidence.to_string(), ..self }
    }

    pub(crate) fn cured_by(self, label: impl Into<String>, cure: Cure) -> Self {
        let id = match &cure {
            Cure::SetAside(_) | Cure::Upkeep => self.code.to_owned(),
            Cure::Vacuum(table) => format!("vacuum:{table}"),
            Cure::EndBackend { pid, started } => format!("end:{pid}:{started}"),
        };
        Self { repair: Some(Repair { id, label: label.into(), needs_consent: false, cure }), ..self }
    }

    pub(crate) fn asking_first(mut self, needs_consent: bool) -> Self {
        self.repair.iter_mut().for_each(|repair| repair.needs_consent = needs_consent);
        self
    }
}
