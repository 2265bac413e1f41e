//! The parameters on which an aircraft's safety rests once its link is lost.

use crate::Firmware;
use crate::protocol::Values;

/// ArduPilot's return height in centimetres. Version 4.7 replaces it with one in metres.
pub const RETURN_HEIGHT_CM: &str = "RTL_ALT";
const RETURN_HEIGHT_M: &str = "RTL_ALT_M";
/// Lists the modes in which PX4 ignores a lost link. Older versions lack it.
pub const LINK_LOSS_EXCEPTIONS: &str = "COM_DLL_EXCEPT";

/// The parameters to read, each with all of its names.
pub fn parameters(firmware: Firmware) -> &'static [&'static [&'static str]] {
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

/// Whether PX4 acts on a lost link, so that its exceptions matter.
pub fn needs_exceptions(values: &Values) -> bool {
    values.get("NAV_DLL_ACT").is_some_and(|&action| action != 0.0)
}

/// One line for each parameter that must change. One that could not be read fails.
pub fn problems(firmware: Firmware, values: &Values, return_height_m: f64) -> Vec<String> {
    let value = |name| values.get(name).copied().unwrap_or(f64::NAN);
    let has_bit = |name, bit: u32| (value(name) as u32) & (1 << bit) != 0;
    let mut problems = Vec::new();
    let mut require = |name: &str, holds: bool, needed: &str| {
        if !holds {
            let found = values.get(name).map_or("could not be read".into(), |&value| format!("is {}", value as f32));
            problems.push(format!("{name} {found} and must be {needed}"));
        }
    };
    let (height_name, units_per_m, unit) = match firmware {
        Firmware::ArduPilot => {
            require("BATT_MONITOR", value("BATT_MONITOR") > 0.0, "set to the battery sensor fitted");
            // Every action but 0, which only warns, and 5, which stops the motors.
            let acts = [1.0, 2.0, 3.0, 4.0, 6.0, 7.0].contains(&value("BATT_FS_LOW_ACT"));
            require("BATT_FS_LOW_ACT", acts, "2 (return) or 1 (land), so that a low battery is acted on");
            let has_threshold = value("BATT_LOW_VOLT") > 0.0 || value("BATT_LOW_MAH") > 0.0;
            require("BATT_LOW_VOLT", has_threshold, "above 0, unless BATT_LOW_MAH is");
            let continues = value("FS_GCS_ENABLE") == 0.0 || has_bit("FS_OPTIONS", 1);
            require(
                "FS_GCS_ENABLE",
                continues,
                "0, unless FS_OPTIONS has bit 1 set, so that the mission outlasts a lost link",
            );
            if values.contains_key(RETURN_HEIGHT_M) {
                (RETURN_HEIGHT_M, 1.0, "m")
            } else {
                (RETURN_HEIGHT_CM, 100.0, "cm")
            }
        }
        Firmware::Px4 => {
            let acts = [2.0, 3.0].contains(&value("COM_LOW_BAT_ACT"));
            require("COM_LOW_BAT_ACT", acts, "3 (return) or 2 (land), so that a low battery is acted on");
            require("BAT_CRIT_THR", value("BAT_CRIT_THR") > 0.0, "above 0");
            let continues = value("NAV_DLL_ACT") == 0.0 || has_bit(LINK_LOSS_EXCEPTIONS, 0);
            require(
                "NAV_DLL_ACT",
                continues,
                "0, unless COM_DLL_EXCEPT has bit 0 set, so that the mission outlasts a lost link",
            );
            ("RTL_RETURN_ALT", 1.0, "m")
        }
    };
    let least = return_height_m * units_per_m;
    let needed = format!("at least {} ({unit}), so that a return clears the ground", least.ceil());
    require(height_name, value(height_name) as f32 >= least as f32, &needed);
    problems
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The names that are complained of when a sound aircraft is changed, for a return at 40 m.
    fn faults(firmware: Firmware, changes: &[(&'static str, f64)]) -> Vec<String> {
        let sound: &[f64] = match firmware {
            Firmware::ArduPilot => &[4.0, 2.0, 10.5, 0.0, 0.0, 16.0, 4000.0],
            Firmware::Px4 => &[3.0, 0.07, 0.0, 40.0],
        };
        let mut values: Values =
            parameters(firmware).iter().zip(sound).map(|(names, &value)| (names[0], value)).collect();
        values.extend(changes.iter().copied());
        problems(firmware, &values, 40.0).iter().map(|line| line.split(' ').next().unwrap().into()).collect()
    }

    #[test]
    fn each_unsafe_setting_is_named() {
        let ardupilot = [
            ("BATT_MONITOR", 0.0),
            ("BATT_FS_LOW_ACT", 0.0),
            ("BATT_FS_LOW_ACT", 5.0),
            ("BATT_LOW_VOLT", 0.0),
            ("FS_GCS_ENABLE", 1.0),
            ("RTL_ALT", 3999.0),
            ("RTL_ALT_M", 39.0),
        ];
        let px4 = [("COM_LOW_BAT_ACT", 0.0), ("BAT_CRIT_THR", 0.0), ("NAV_DLL_ACT", 2.0), ("RTL_RETURN_ALT", 30.0)];
        for (firmware, changes) in [(Firmware::ArduPilot, &ardupilot[..]), (Firmware::Px4, &px4)] {
            assert!(faults(firmware, &[]).is_empty());
            for &change in changes {
                assert_eq!(faults(firmware, &[change]), [change.0]);
            }
        }
    }

    #[test]
    fn other_ways_of_being_safe_pass() {
        let changes = [
            ("FS_GCS_ENABLE", 1.0),
            ("FS_OPTIONS", 18.0),
            ("BATT_LOW_VOLT", 0.0),
            ("BATT_LOW_MAH", 900.0),
            ("RTL_ALT_M", 40.0),
        ];
        assert!(faults(Firmware::ArduPilot, &changes).is_empty());
        assert!(faults(Firmware::Px4, &[("NAV_DLL_ACT", 2.0), ("COM_DLL_EXCEPT", 1.0)]).is_empty());
    }

    #[test]
    fn parameters_that_could_not_be_read_fail() {
        assert_eq!(problems(Firmware::ArduPilot, &Values::new(), 0.0).len(), 5);
        assert_eq!(problems(Firmware::Px4, &Values::new(), 0.0).len(), 4);
    }
}
