//! Takes each flight rule out of the board's SQL in turn, and checks that its test then fails.

use std::process::Command;

use crate::support::MUTATION;

/// A test, a function, a piece of that function and what replaces it.
#[rustfmt::skip]
const MUTANTS: &[[&str; 4]] = &[
    ["rule_1_racing", "take", "for no key update skip locked", ""],
    ["rule_1_a_superseded", "report", "reported.worker_id is distinct from p_worker", "false"],
    ["rule_1_a_report_with", "complete", "worker_id || '' = p_worker", "true"],
    ["rule_1_a_report_with", "complete", "ended_at is null and launched_at", "launched_at"],
    ["rule_1_progress", "heartbeat", "p_progress -> 'board' = reply -> 'board'", "p_progress is not null"],
    ["rule_2_a_launch", "standing", "a.lease_until > clock_timestamp()", "true"],
    ["rule_2_a_launch", "launch", "+ 30, coalesce(p_speedup, 1))", "+ 30, 1)"],
    ["rule_3_an_unlaunched", "recover", "if artex.has_lapsed(lapsed)", "if false"],
    ["rule_3_a_silent", "traffic", "other.airborne_until", "other.lease_until"],
    ["rule_3_a_silent", "add_remainder", "artex.flown_m(parent.root)", "0"],
    ["rule_3_a_flight_that_keeps", "heartbeat", "(p_progress ->> 'flight_left_s')::float8", "null"],
    ["rule_3_work_that_must_not_be_repeated_waits", "end_attempt", "not (task.repeatable or p_certain)", "false"],
    ["rule_4_a_late_journal_counts", "report", "perform artex.reconcile(reported)", "null"],
    ["rule_4_a_late_journal_leaves", "reconcile", "and launched_at is not null", "and false"],
    ["rule_5_rehearsal", "take", "l.live = p_live", "true"],
    ["rule_5_rehearsal", "launch", "task.live <> (p_speedup is null)", "false"],
    ["rule_6_a_live", "standing", "not (held.job).live", "true"],
    ["rule_6_only", "standing", "and not grounded", ""],
    ["rule_8_a_task", "lack", "not p_capabilities @> lane.sensors", "false"],
    ["rule_8_an_aircraft", "lack", "> lane.reach_m", "> 1e9"],
    ["rule_8_an_aircraft", "take", "t.duration_s <=", "0 <="],
    ["rule_9_nothing", "launch", "other.off_path or", ""],
    ["rule_3_a_silent", "launch", "or other.id <> all (p_seen)", ""],
    ["rule_11_an_order", "heartbeat", "beating.order_until > clock_timestamp()", "true"],
];

#[test]
#[ignore = "runs two dozen tests again; use it after changing a rule or its test"]
fn each_rule_s_test_fails_without_the_rule() {
    let survives = |[test, function, piece, replacement]: &&[&str; 4]| {
        let definition = format!("pg_get_functiondef('artex.{function}'::regproc)");
        let mutation =
            format!("do $m$ begin execute replace({definition}, $p${piece}$p$, $r${replacement}$r$); end $m$");
        let run = Command::new(std::env::current_exe().unwrap()).arg(test).env(MUTATION, mutation).output().unwrap();
        // A failure while setting the board up would prove nothing.
        run.status.success() || String::from_utf8_lossy(&run.stdout).contains("support/database.rs")
    };
    let survivors: Vec<_> = MUTANTS.iter().filter(survives).collect();
    assert!(survivors.is_empty(), "{survivors:#?}");
}
