//! The aircraft's side of the pre-flight checks.

pub(crate) mod parameters;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One thing that was checked before a flight, and what was found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Check {
    /// What was checked.
    pub name: CheckName,
    /// Whether the flight may go ahead.
    pub verdict: Verdict,
    /// Why, in an operator's words.
    pub reason: String,
    /// What would mend it, in order. Nothing is changed until each is passed to `Vehicle::apply`.
    pub changes: Vec<ParameterChange>,
}

/// The checks, in the order that they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckName {
    /// It is a multirotor that runs ArduPilot or PX4.
    Airframe,
    /// It knows where it is.
    Position,
    /// Its own checks allow arming.
    PreArm,
    /// A low battery is noticed and acted on.
    BatteryFailsafe,
    /// The mission outlasts a lost link.
    LinkFailsafe,
    /// Its own return clears the ground.
    ReturnHeight,
    /// No rally point can divert that return.
    RallyPoints,
    /// It holds the flight's fence, enforces it, and has no other limit in the flight's way.
    Fence,
    /// It is set up for the camera or sprayer.
    Payload,
    /// It climbs and descends as fast as planned.
    Rates,
    /// The mission reads back equal.
    Mission,
}

/// How a check came out, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// All is well.
    Pass,
    /// The flight is safe, but the operator should read the reason.
    Warn,
    /// The aircraft must not take off.
    Fail,
}

/// A proposed change to one of the autopilot's parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ParameterChange {
    /// Its name on the autopilot.
    pub parameter: String,
    /// Its value when it was checked.
    pub from: f64,
    /// The value proposed.
    pub to: f64,
}

impl Check {
    pub(crate) fn new(name: CheckName, verdict: Verdict, reason: impl ToString) -> Self {
        Self { name, verdict, reason: reason.to_string(), changes: Vec::new() }
    }

    /// Makes one check of each name from several findings. Where there is a fault, only faults are given as reasons.
    pub(crate) fn merge(mut findings: Vec<Self>) -> Vec<Self> {
        findings.sort_by_key(|finding| (finding.name, std::cmp::Reverse(finding.verdict)));
        findings.dedup_by(|next, kept| {
            if next.name == kept.name && (next.verdict != Verdict::Pass || kept.verdict == Verdict::Pass) {
                kept.reason = format!("{}; {}", kept.reason, next.reason);
                kept.changes.append(&mut next.changes);
            }
            next.name == kept.name
        });
        findings
    }
}
