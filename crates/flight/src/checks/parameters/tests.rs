use super::*;

/// The names that are complained of when a sound aircraft is changed, for a return at 40 m.
fn faults(firmware: Firmware, changes: &[(&'static str, f64)]) -> Vec<String> {
    let sound: &[f64] = match firmware {
        Firmware::ArduPilot => &[4.0, 2.0, 10.5, 0.0, 0.0, 16.0, 4000.0],
        Firmware::Px4 => &[3.0, 0.07, 0.0, 40.0],
    };
    let mut values: Values =
        for_failsafes(firmware).iter().zip(sound).map(|(names, &value)| (names[0], value)).collect();
    values.extend(changes.iter().copied());
    at_fault(judge_failsafes(firmware, &values, 40.0))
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
    assert_eq!(at_fault(judge_failsafes(Firmware::ArduPilot, &Values::new(), 0.0)).len(), 5);
    assert_eq!(at_fault(judge_failsafes(Firmware::Px4, &Values::new(), 0.0)).len(), 4);
}

fn at_fault(findings: Vec<Check>) -> Vec<String> {
    let faults = findings.iter().filter(|finding| finding.verdict == Verdict::Fail);
    faults.map(|fault| fault.reason.split(' ').next().unwrap().into()).collect()
}

#[test]
fn the_changes_proposed_for_a_fence_are_all_that_it_takes() {
    let demands = Demands { reach_m: 400.0, highest_m: 95.0, fenced: true, ..Demands::default() };
    let factory =
        [(Firmware::ArduPilot, [0.0, 3.0, 0.0, 300.0, 100.0], 5), (Firmware::Px4, [4.0, 50.0, 0.0, 3.0, 1.5], 2)];
    for (firmware, factory, expected) in factory {
        let mut values: Values = for_flight(firmware, &demands).iter().map(|names| names[0]).zip(factory).collect();
        let fence = Check::merge(judge_flight(firmware, &values, &demands)).remove(0);
        assert_eq!((fence.name, fence.verdict, fence.changes.len()), (Fence, Verdict::Fail, expected));
        values.extend(fence.changes.iter().map(|change| (known(firmware, &change.parameter).unwrap()[0], change.to)));
        assert!(at_fault(judge_flight(firmware, &values, &demands)).is_empty());
    }
}
