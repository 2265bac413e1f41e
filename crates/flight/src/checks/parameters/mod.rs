//! The parameters on which a flight's safety rests, and what each must be.

use super::CheckName::{self, BatteryFailsafe, Fence, LinkFailsafe, Payload, Rates, ReturnHeight};
use super::{Check, ParameterChange, Verdict};
use crate::Firmware;
use crate::protocol::{Names, Values};

/// ArduPilot's return height in centimetres. Version 4.7 replaces it with one in metres.
const RETURN_HEIGHT_CM: &str = "RTL_ALT";
const RETURN_HEIGHT_M: &str = "RTL_ALT_M";
/// Lists the modes in which PX4 ignores a lost link. Older versions lack it.
pub const LINK_LOSS_EXCEPTIONS: Names = &["COM_DLL_EXCEPT"];
/// Room between a flight and the autopilot's own limits on height and distance.
const FENCE_MARGIN_M: f64 = 10.0;

/// What a flight asks of the parameters, beside its return height.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demands {
    pub reach_m: f64,
    pub highest_m: f64,
    pub fenced: bool,
    pub camera: bool,
    pub sprayer: bool,
    pub gimbal: bool,
    /// Climb and descent.
    pub rates_m_s: [f64; 2],
}

pub fn for_failsafes(firmware: Firmware) -> &'static [Names] {
    match firmware {
        Firmware::ArduPilot => &[
            &["BATT_MONITOR"],
            &["BATT_FS_LOW_ACT"],
            &["BATT_LOW_VOLT"],
            &["BATT_LOW_MAH"],
            &["FS_GCS_ENABLE"],
            &["FS_OPTIONS"],
            &[RETURN_HEIGHT_CM, RETURN_HEIGHT_M],
        ],
        Firmware::Px4 => &[&["COM_LOW_BAT_ACT"], &["BAT_CRIT_THR"], &["NAV_DLL_ACT"], &["RTL_RETURN_ALT"]],
    }
}

/// Only what the flight uses is asked for, since a firmware built without a feature meets its parameter with silence.
pub fn for_flight(firmware: Firmware, demands: &Demands) -> Vec<Names> {
    let wanted: &[(Names, bool)] = match firmware {
        Firmware::ArduPilot => &[
            (&["FENCE_ENABLE"], true),
            (&["FENCE_TYPE"], true),
            (&["FENCE_ACTION"], true),
            (&["FENCE_RADIUS"], true),
            (&["FENCE_ALT_MAX"], true),
            (&["CAM1_TYPE", "CAM_TRIGG_TYPE"], demands.camera),
            (&["SPRAY_ENABLE"], demands.sprayer),
            (&["MNT1_TYPE", "MNT_TYPE"], demands.gimbal),
        ],
        Firmware::Px4 => &[
            (&["GF_ACTION"], true),
            (&["GF_MAX_HOR_DIST"], true),
            (&["GF_MAX_VER_DIST"], true),
            (&["MPC_Z_V_AUTO_UP"], true),
            (&["MPC_Z_V_AUTO_DN"], true),
            (&["MPC_Z_VEL_MAX_UP"], true),
            (&["MPC_Z_VEL_MAX_DN"], true),
            (&["TRIG_MODE"], demands.camera),
            (&["MNT_MODE_IN"], demands.gimbal),
        ],
    };
    wanted.iter().filter_map(|&(names, used)| used.then_some(names)).collect()
}

/// The names of a parameter that the checks know.
pub fn known(firmware: Firmware, name: &str) -> Option<Names> {
    let all = Demands { camera: true, sprayer: true, gimbal: true, ..Demands::default() };
    for_failsafes(firmware).iter().copied().chain(for_flight(firmware, &all)).find(|names| names.contains(&name))
}

/// Whether a parameter is one of PX4's integers, which must be sent as such.
pub fn is_integer(name: &str) -> bool {
    ["COM_LOW_BAT_ACT", "NAV_DLL_ACT", "GF_ACTION", "TRIG_MODE", "MNT_MODE_IN"].contains(&name)
}

/// Whether PX4 acts on a lost link, so that its exceptions matter.
pub fn needs_exceptions(values: &Values) -> bool {
    values.get("NAV_DLL_ACT").is_some_and(|&action| action != 0.0)
}

/// The parameter for the height of the autopilot's own return, and its units in a metre.
pub fn return_height(firmware: Firmware, values: &Values) -> (&'static str, f64) {
    match firmware {
        Firmware::ArduPilot if values.contains_key(RETURN_HEIGHT_M) => (RETURN_HEIGHT_M, 1.0),
        Firmware::ArduPilot => (RETURN_HEIGHT_CM, 100.0),
        Firmware::Px4 => ("RTL_RETURN_ALT", 1.0),
    }
}

/// Gathers a finding for each rule. A parameter that could not be read breaks its rule.
struct Judge<'a> {
    values: &'a Values,
    findings: Vec<Check>,
    /// What breaking the next rules amounts to.
    at_fault: (CheckName, Verdict),
}

impl Judge<'_> {
    fn value(&self, name: &str) -> f64 {
        self.values.get(name).copied().unwrap_or(f64::NAN)
    }

    fn has_bit(&self, name: &str, bit: u32) -> bool {
        (self.value(name) as u32) & (1 << bit) != 0
    }

    /// `proposal` is `None` where only a person can know the right value.
    fn require(&mut self, name: &str, holds: impl Fn(f64) -> bool, needed: &str, proposal: Option<f64>) {
        let (from, (check, verdict)) = (self.value(name), self.at_fault);
        let found =
            if from.is_nan() { format!("{name} could not be read") } else { format!("{name} is {}", from as f32) };
        if holds(from) {
            return self.findings.push(Check::new(check, Verdict::Pass, found));
        }
        let must = if verdict == Verdict::Fail { "must" } else { "should" };
        let change = proposal.filter(|_| !from.is_nan()).map(|to| ParameterChange { parameter: name.into(), from, to });
        let finding = Check::new(check, verdict, format!("{found} and {must} be {needed}"));
        self.findings.push(Check { changes: change.into_iter().collect(), ..finding });
    }

    fn at_least(&mut self, name: &str, least: f64, proposal: f64, why: &str) {
        self.require(name, |value| value as f32 >= least as f32, &format!("at least {proposal} {why}"), Some(proposal));
    }

    fn room_for(&mut self, name: &str, flight_m: f64) {
        let least_m = flight_m + FENCE_MARGIN_M;
        self.at_least(name, least_m, least_m.ceil(), "(m), or the flight breaks the fence");
    }
}

pub fn judge_failsafes(firmware: Firmware, values: &Values, return_height_m: f64) -> Vec<Check> {
    const ACTED_ON: &str = "so that a low battery is acted on";
    const OUTLASTS: &str = "set, so that the mission outlasts a lost link";
    let mut judge = Judge { values, findings: Vec::new(), at_fault: (BatteryFailsafe, Verdict::Fail) };
    let (link_action, exceptions, bit) = match firmware {
        Firmware::ArduPilot => {
            judge.require("BATT_MONITOR", |kind| kind > 0.0, "set to the battery sensor fitted", None);
            // Every action but 0, which only warns, and 5, which stops the motors.
            let acts = |action| [1.0, 2.0, 3.0, 4.0, 6.0, 7.0].contains(&action);
            judge.require("BATT_FS_LOW_ACT", acts, &format!("2 (return) or 1 (land), {ACTED_ON}"), Some(2.0));
            let counts = judge.value("BATT_LOW_MAH") > 0.0;
            judge.require("BATT_LOW_VOLT", |volts| volts > 0.0 || counts, "above 0, unless BATT_LOW_MAH is", None);
            ("FS_GCS_ENABLE", "FS_OPTIONS", 1)
        }
        Firmware::Px4 => {
            let acts = |action| [2.0, 3.0].contains(&action);
            judge.require("COM_LOW_BAT_ACT", acts, &format!("3 (return) or 2 (land), {ACTED_ON}"), Some(3.0));
            judge.require("BAT_CRIT_THR", |share| share > 0.0, "above 0", None);
            ("NAV_DLL_ACT", LINK_LOSS_EXCEPTIONS[0], 0)
        }
    };
    judge.at_fault.0 = LinkFailsafe;
    let (excepted, needed) =
        (judge.has_bit(exceptions, bit), format!("0, unless {exceptions} has bit {bit} {OUTLASTS}"));
    judge.require(link_action, |action| action == 0.0 || excepted, &needed, Some(0.0));
    judge.at_fault.0 = ReturnHeight;
    let (name, units_per_m) = return_height(firmware, values);
    let (least, unit) = (return_height_m * units_per_m, if units_per_m == 1.0 { "m" } else { "cm" });
    judge.at_least(name, least, least.ceil(), &format!("({unit}), so that a return clears the ground"));
    judge.findings
}

pub fn judge_flight(firmware: Firmware, values: &Values, demands: &Demands) -> Vec<Check> {
    let mut judge = Judge { values, findings: Vec::new(), at_fault: (Fence, Verdict::Fail) };
    match firmware {
        Firmware::ArduPilot => judge_ardupilot(&mut judge, demands),
        Firmware::Px4 => judge_px4(&mut judge, demands),
    }
    judge.findings
}

fn judge_ardupilot(judge: &mut Judge, demands: &Demands) {
    const POLYGONS: u32 = 1 << 2;
    let (enabled, kinds) = (judge.value("FENCE_ENABLE") > 0.0, judge.value("FENCE_TYPE") as u32);
    if demands.fenced {
        judge.require("FENCE_ENABLE", |on| on > 0.0, "1, so that the fence is enforced", Some(1.0));
        let with_polygons = Some((kinds | POLYGONS).into());
        judge.require("FENCE_TYPE", |_| kinds & POLYGONS != 0, "a value with bit 2 (polygons) set", with_polygons);
        judge.require("FENCE_ACTION", |action| action > 0.0, "above 0, so that a breach is acted on", Some(1.0));
    }
    for (bit, name, flight_m) in [(0, "FENCE_ALT_MAX", demands.highest_m), (1, "FENCE_RADIUS", demands.reach_m)] {
        if (enabled || demands.fenced) && judge.has_bit("FENCE_TYPE", bit) {
            judge.room_for(name, flight_m);
        }
    }
    judge.at_fault = (Payload, Verdict::Fail);
    if demands.sprayer {
        judge.require("SPRAY_ENABLE", |on| on > 0.0, "1, with the pump set up", None);
    }
    judge.at_fault.1 = Verdict::Warn;
    // Older versions name these differently, and always have a shutter output.
    if demands.camera && !judge.values.contains_key("CAM_TRIGG_TYPE") {
        judge.require("CAM1_TYPE", |kind| kind > 0.0, "set to the camera fitted, or no photos are taken", None);
    }
    if demands.gimbal {
        let name = if judge.values.contains_key("MNT_TYPE") { "MNT_TYPE" } else { "MNT1_TYPE" };
        judge.require(name, |kind| kind > 0.0, "set to the gimbal fitted, or the camera does not turn", None);
    }
}

fn judge_px4(judge: &mut Judge, demands: &Demands) {
    if demands.fenced {
        // 0 and 1 do nothing, and 4 stops the motors.
        let acts = |action| [2.0, 3.0, 5.0].contains(&action);
        judge.require("GF_ACTION", acts, "3 (return), 2 (hold) or 5 (land), so that a breach is acted on", Some(3.0));
    }
    for (name, flight_m) in [("GF_MAX_VER_DIST", demands.highest_m), ("GF_MAX_HOR_DIST", demands.reach_m)] {
        if judge.value(name) != 0.0 {
            judge.room_for(name, flight_m);
        }
    }
    judge.at_fault = (Payload, Verdict::Warn);
    if demands.camera {
        judge.require(
            "TRIG_MODE",
            |mode| mode == 4.0,
            "4 (distance, on command), unless the camera triggers itself",
            None,
        );
    }
    if demands.gimbal {
        judge.require("MNT_MODE_IN", |mode| mode >= 0.0, "4 (MAVLink gimbal), or the camera does not turn", None);
    }
    judge.at_fault.0 = Rates;
    // The limits come first, since PX4 quietly lowers a rate that is set above its limit.
    let names = ["MPC_Z_VEL_MAX_UP", "MPC_Z_VEL_MAX_DN", "MPC_Z_V_AUTO_UP", "MPC_Z_V_AUTO_DN"];
    for (name, rate) in names.into_iter().zip(demands.rates_m_s.into_iter().cycle()) {
        judge.at_least(name, rate, rate, "(m/s), or the flight takes longer than planned");
    }
}

#[cfg(test)]
mod tests;
