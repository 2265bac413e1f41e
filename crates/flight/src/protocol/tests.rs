#![expect(deprecated, reason = "ArduPilot asks with MISSION_REQUEST")]

use mavlink::dialects::common::MavMissionResult::*;
use mavlink::dialects::common::MavResult::*;
use mavlink::dialects::common::{MISSION_ITEM_INT_DATA as Item, *};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Firmware;

const ARM: MavCmd = MavCmd::MAV_CMD_COMPONENT_ARM_DISARM;

struct Run<T> {
    result: Result<T, Error>,
    sent: Vec<MavMessage>,
    took: Duration,
    farewell: Option<MavMessage>,
}

/// Runs a conversation on a fake clock, against a peer that answers each message at once.
fn run<E: Exchange>(
    new: impl FnOnce(Instant) -> E,
    mut peer: impl FnMut(&MavMessage) -> Vec<MavMessage>,
) -> Run<E::Output> {
    let start = Instant::now();
    let (mut exchange, mut now, mut sent) = (new(start), start, Vec::new());
    let result = loop {
        let answered = sent.len();
        let outcome = exchange.handle_timeout(now, &mut sent).or_else(|| {
            let answers: Vec<_> = sent[answered..].iter().flat_map(&mut peer).collect();
            answers.iter().find_map(|answer| exchange.handle_message(now, answer))
        });
        match outcome {
            Some(result) => break result,
            None => now = exchange.timer().wake_at().max(now + Duration::from_millis(1)),
        }
    };
    Run { result, sent, took: now - start, farewell: exchange.farewell() }
}

/// A peer that gives these answers in turn, and then falls silent.
fn script<const N: usize>(answers: [Vec<MavMessage>; N]) -> impl FnMut(&MavMessage) -> Vec<MavMessage> {
    let mut answers = answers.into_iter();
    move |_| answers.next().unwrap_or_default()
}

fn items(count: u16) -> Vec<Item> {
    (0..count).map(|seq| Item { seq, x: seq.into(), ..Default::default() }).collect()
}

fn item(seq: u16) -> MavMessage {
    MavMessage::MISSION_ITEM_INT(items(seq + 1).pop().unwrap())
}

fn count(count: u16) -> MavMessage {
    MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { count, ..Default::default() })
}

fn ask(seq: u16) -> MavMessage {
    MavMessage::MISSION_REQUEST(MISSION_REQUEST_DATA { seq, ..Default::default() })
}

fn ask_int(seq: u16) -> MavMessage {
    MavMessage::MISSION_REQUEST_INT(MISSION_REQUEST_INT_DATA { seq, ..Default::default() })
}

fn ack(command: MavCmd, result: MavResult) -> MavMessage {
    MavMessage::COMMAND_ACK(COMMAND_ACK_DATA { command, result, ..Default::default() })
}

fn text(severity: MavSeverity, text: &str) -> MavMessage {
    MavMessage::STATUSTEXT(STATUSTEXT_DATA { severity, text: text.into(), ..Default::default() })
}

fn value(name: &str, param_value: f32, param_type: MavParamType) -> MavMessage {
    MavMessage::PARAM_VALUE(PARAM_VALUE_DATA { param_id: name.into(), param_value, param_type, ..Default::default() })
}

fn upload(peer: impl FnMut(&MavMessage) -> Vec<MavMessage>) -> Run<()> {
    let items = items(2);
    run(|now| Upload::new(now, MISSION, &items), peer)
}

fn download(now: Instant) -> Download {
    Download::new(now, MISSION)
}

fn mission_ack(result: MavMissionResult) -> MavMessage {
    super::mission_ack(MISSION, result)
}

fn arm(now: Instant) -> Command {
    Command::new(now, "arm", ARM, &[1.0])
}

#[test]
fn an_upload_answers_either_kind_of_request_and_repeats() {
    let done = vec![mission_ack(MAV_MISSION_ACCEPTED)];
    let run = upload(script([vec![], vec![ask(0)], vec![ask(0)], vec![ask_int(1)], done]));
    assert_eq!((run.result, run.farewell), (Ok(()), None));
    assert_eq!(run.sent, [count(2), count(2), item(0), item(0), item(1)]);
}

#[test]
fn an_upload_ignores_early_acknowledgements_and_stray_requests() {
    let fence = MISSION_REQUEST_DATA { mission_type: MavMissionType::MAV_MISSION_TYPE_FENCE, ..Default::default() };
    let strays = [MAV_MISSION_ACCEPTED, MAV_MISSION_ERROR].map(mission_ack);
    let run = upload(|_| [strays.clone(), [ask(2), MavMessage::MISSION_REQUEST(fence.clone())]].concat());
    assert!(matches!(run.result, Err(Error::NoAnswer(_))));
    assert!(run.sent.iter().all(|sent| *sent == count(2)));
    assert_eq!(run.farewell, Some(mission_ack(MAV_MISSION_OPERATION_CANCELLED)));
}

#[test]
fn an_error_after_the_last_item_is_a_refusal_unless_that_item_was_repeated() {
    let error = || vec![mission_ack(MAV_MISSION_ERROR)];
    assert!(matches!(upload(script([vec![ask(0)], vec![ask(1)], error()])).result, Err(Error::Refused { .. })));
    assert_eq!(upload(script([vec![ask(0)], vec![ask(1)], vec![], error()])).result, Ok(()));
}

#[test]
fn an_upload_that_is_refused_or_stuck_ends() {
    let refused = upload(script([vec![ask(0)], vec![mission_ack(MAV_MISSION_UNSUPPORTED_FRAME)]]));
    assert_eq!(refused.result.unwrap_err().to_string(), "the autopilot refused to take the mission: unsupported frame");
    let stuck = upload(|_| vec![ask(0)]);
    assert!(stuck.result.is_err() && stuck.took == PATIENCE);
}

#[test]
fn a_download_discards_early_repeated_and_stale_replies() {
    let run = run(
        download,
        script([
            vec![item(0), mission_ack(MAV_MISSION_ERROR)],
            vec![count(2)],
            vec![item(1), count(7)],
            vec![item(0), item(0)],
            vec![item(1)],
        ]),
    );
    assert_eq!(run.result, Ok(items(2)));
    assert_eq!(run.sent[2..], [ask_int(0), ask_int(0), ask_int(1)]);
    assert_eq!(run.farewell, Some(mission_ack(MAV_MISSION_ACCEPTED)));
}

#[test]
fn a_download_may_be_empty_refused_or_cut_off() {
    assert_eq!(run(download, |_| vec![count(0)]).result, Ok(vec![]));
    assert!(matches!(run(download, |_| vec![mission_ack(MAV_MISSION_DENIED)]).result, Err(Error::Refused { .. })));
    assert!(matches!(run(download, script([vec![count(2)], vec![item(0)]])).result, Err(Error::NoAnswer(_))));
}

#[test]
fn a_command_is_repeated_with_a_rising_confirmation_until_its_own_acknowledgement() {
    let other = ack(MavCmd::MAV_CMD_DO_SET_MODE, MAV_RESULT_ACCEPTED);
    let run = run(arm, script([vec![], vec![other], vec![ack(ARM, MAV_RESULT_ACCEPTED)]]));
    let sent = |confirmation| COMMAND_LONG_DATA { confirmation, ..Command::request(ARM, &[1.0]) };
    assert!(run.result.is_ok());
    assert_eq!(run.sent, [0, 1, 2].map(sent).map(MavMessage::COMMAND_LONG));
}

#[test]
fn a_command_with_a_proof_trusts_only_that() {
    let proven = |now| arm(now).until(|message| *message == count(1));
    assert_eq!(run(proven, script([vec![count(1)]])).result, Ok(count(1)));
    assert_eq!(run(proven, script([vec![ack(ARM, MAV_RESULT_ACCEPTED)], vec![count(1)]])).result, Ok(count(1)));
    assert_eq!(run(proven, |_| vec![ack(ARM, MAV_RESULT_ACCEPTED)]).result, Err(Error::NotObeyed("arm")));
    assert_eq!(run(proven, |_| vec![]).result, Err(Error::NoAnswer("arm")));
}

#[test]
fn a_refused_command_is_not_repeated_and_gathers_the_warnings_around_it() {
    let warning = |words| text(MavSeverity::MAV_SEVERITY_CRITICAL, words);
    let run = run(arm, |_| {
        let chatter = text(MavSeverity::MAV_SEVERITY_INFO, "EKF3 ready");
        vec![warning("PreArm: GPS"), ack(ARM, MAV_RESULT_FAILED), chatter, warning("PreArm: GPS"), warning("Arm: RC")]
    });
    assert_eq!(run.result, Err(Error::Refused { action: "arm", reason: "PreArm: GPS; Arm: RC".into() }));
    assert_eq!(run.sent.len(), 1);
}

#[test]
fn a_command_in_progress_is_waited_for_but_not_for_ever() {
    let start = Instant::now();
    let (mut command, mut sent) = (arm(start), Vec::new());
    let ended_s = (0..100).find(|&second| {
        let now = start + Duration::from_secs(second);
        command.handle_timeout(now, &mut sent).is_some()
            || command.handle_message(now, &ack(ARM, MAV_RESULT_IN_PROGRESS)).is_some()
    });
    assert_eq!((ended_s, sent.len()), (Some(30), 1));
}

#[test]
fn parameters_are_read_by_any_of_their_names_in_each_firmwares_encoding() {
    let (float, integer) = (MavParamType::MAV_PARAM_TYPE_REAL32, MavParamType::MAV_PARAM_TYPE_INT32);
    for (firmware, three) in [(Firmware::ArduPilot, 3.0), (Firmware::Px4, f32::from_bits(3))] {
        let read = |now| ReadParameters::new(now, firmware, &[&["A"], &["OLD", "NEW"]]);
        let first = || vec![value("OTHER", 1.0, float), value("A", three, integer), value("A", three, integer)];
        let whole = run(read, script([first(), vec![], vec![], vec![], vec![value("NEW", 1.5, float)]]));
        assert_eq!((whole.result, whole.sent.len()), (Ok([("A", 3.0), ("NEW", 1.5)].into()), 5));
        assert_eq!(run(read, script([first()])).result, Ok([("A", 3.0)].into()));
        assert!(run(read, |_| vec![]).result.is_err());
    }
}

#[test]
fn a_parameter_is_set_only_when_its_new_value_is_echoed() {
    let set = |now| SetParameter::new(now, "A", 2.0, false);
    let echo = |number| vec![value("A", number, MavParamType::MAV_PARAM_TYPE_REAL32)];
    assert_eq!(run(set, script([vec![], echo(1.0), echo(2.0)])).result, Ok(()));
    assert!(matches!(run(set, |_| echo(1.0)).result, Err(Error::Refused { .. })));
}

/// A message of a mission transfer, as it is in a transfer of another kind.
fn of_kind(kind: MavMissionType, mut message: MavMessage) -> MavMessage {
    match &mut message {
        MavMessage::MISSION_COUNT(MISSION_COUNT_DATA { mission_type, .. })
        | MavMessage::MISSION_REQUEST_LIST(MISSION_REQUEST_LIST_DATA { mission_type, .. })
        | MavMessage::MISSION_REQUEST_INT(MISSION_REQUEST_INT_DATA { mission_type, .. })
        | MavMessage::MISSION_ITEM_INT(Item { mission_type, .. })
        | MavMessage::MISSION_ACK(MISSION_ACK_DATA { mission_type, .. }) => *mission_type = kind,
        _ => {}
    }
    message
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mishap {
    Loss,
    Duplicate,
    EarlyReply,
    OtherKind,
    Refusal,
    Cancellation,
    Silence,
}

/// Runs a three-step transfer with each mishap at each step. `replies` has the right answer to each of `asks`.
fn survives_or_ends<E: Exchange>(
    kind: MavMissionType,
    new: impl Fn(Instant) -> E,
    asks: [MavMessage; 3],
    replies: [MavMessage; 3],
) {
    use Mishap::*;
    let [asks, replies] = [asks, replies].map(|all| all.map(|message| of_kind(kind, message)));
    let verdict = |result| vec![super::mission_ack(kind, result)];
    let other_kind = if kind == FENCE { RALLY } else { FENCE };
    for mishap in [Loss, Duplicate, EarlyReply, OtherKind, Refusal, Cancellation, Silence] {
        for at in 0..3 {
            let mut first_time = true;
            let run = run(&new, |sent| {
                let step = asks.iter().position(|ask| ask == sent).unwrap();
                let reply = replies[step].clone();
                match mishap {
                    _ if step != at => vec![reply],
                    Refusal => verdict(MAV_MISSION_DENIED),
                    Cancellation => verdict(MAV_MISSION_OPERATION_CANCELLED),
                    Silence => vec![],
                    _ if !std::mem::take(&mut first_time) => vec![reply],
                    Loss => vec![],
                    Duplicate => vec![reply.clone(), reply],
                    EarlyReply => vec![replies[2].clone()],
                    OtherKind => vec![super::mission_ack(other_kind, MAV_MISSION_DENIED), of_kind(other_kind, reply)],
                }
            });
            let case = format!("{kind:?}, {mishap:?} at step {at}");
            match mishap {
                Refusal | Cancellation => assert!(matches!(run.result, Err(Error::Refused { .. })), "{case}"),
                Silence => assert!(
                    run.result.is_err() && run.farewell == verdict(MAV_MISSION_OPERATION_CANCELLED).pop(),
                    "{case}"
                ),
                _ => assert!(run.result.is_ok() && asks.iter().all(|ask| run.sent.contains(ask)), "{case}"),
            }
        }
    }
}

#[test]
fn each_step_of_each_kind_of_transfer_survives_a_mishap_or_ends_cleanly() {
    for kind in [MISSION, FENCE, RALLY] {
        let items: Vec<_> = items(2).into_iter().map(|item| Item { mission_type: kind, ..item }).collect();
        let (list, done) = (MavMessage::MISSION_REQUEST_LIST(Default::default()), mission_ack(MAV_MISSION_ACCEPTED));
        let content = [count(2), item(0), item(1)];
        survives_or_ends(kind, |now| Upload::new(now, kind, &items), content.clone(), [ask_int(0), ask_int(1), done]);
        survives_or_ends(kind, |now| Download::new(now, kind), [list, ask_int(0), ask_int(1)], content);
    }
}

#[test]
fn an_upload_moves_on_when_ardupilot_says_that_a_repeated_item_is_out_of_sequence() {
    let [stale, done] = [MAV_MISSION_INVALID_SEQUENCE, MAV_MISSION_ACCEPTED].map(|result| vec![mission_ack(result)]);
    let run = upload(script([vec![ask(0)], stale.clone(), stale, done]));
    assert_eq!((run.result, run.sent), (Ok(()), vec![count(2), item(0), item(0), item(1)]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn five_hundred_items_cross_a_link_that_loses_and_repeats(seed: u64) {
        let (items, mut held) = (items(500), Vec::new());
        let mut random = fastrand::Rng::with_seed(seed);
        let mut autopilot = |message: &MavMessage| {
            let mut copies = || [0, 1, 1, 1, 2][random.usize(..5)];
            let mut answers = Vec::new();
            for _ in 0..copies() {
                let answer = match message {
                    MavMessage::MISSION_REQUEST_LIST(_) => count(500),
                    MavMessage::MISSION_REQUEST_INT(ask) => MavMessage::MISSION_ITEM_INT(Item::clone(&held[usize::from(ask.seq)])),
                    _ => {
                        if let MavMessage::MISSION_ITEM_INT(item) = message && usize::from(item.seq) == held.len() {
                            held.push(item.clone());
                        }
                        if held.len() == 500 { mission_ack(MAV_MISSION_ACCEPTED) } else { ask_int(held.len() as u16) }
                    }
                };
                answers.extend(vec![answer; copies()]);
            }
            answers
        };
        prop_assert_eq!(run(|now| Upload::new(now, MISSION, &items), &mut autopilot).result, Ok(()));
        prop_assert_eq!(run(download, &mut autopilot).result, Ok(items));
    }
}
