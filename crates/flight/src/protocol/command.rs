//! Has the autopilot carry out one command.

use std::time::{Duration, Instant};

use mavlink::dialects::common::{COMMAND_INT_DATA, COMMAND_LONG_DATA, MavCmd, MavMessage, MavResult, MavSeverity};

use super::{Exchange, Outcome, PATIENCE, REPLY, SLOW_REPLY, Timer};
use crate::Error;
use crate::error::in_words;
use crate::program::item::{Item, has_place};

/// ArduPilot's reasons for a refusal may follow its acknowledgement.
const REASONS_FOLLOW: Duration = Duration::from_millis(500);
/// The patience for a command that PX4 leaves unanswered when it lacks the equipment.
const BRIEF_PATIENCE: Duration = Duration::from_secs(3);
const MOST_REASONS: usize = 8;
/// Reports of progress cannot keep a command open for longer than this.
const LONGEST: Duration = Duration::from_secs(30);

type Proof = Box<dyn Fn(&MavMessage) -> bool + Send>;

/// A command that is safe to repeat. It ends with the message that shows it was done.
pub struct Command {
    action: &'static str,
    request: COMMAND_LONG_DATA,
    other_form: Option<MavMessage>,
    proof: Option<Proof>,
    timer: Timer,
    latest: Instant,
    reasons_follow: Duration,
    answer: Option<MavResult>,
    reasons: Vec<String>,
}

impl Command {
    /// `action` completes "refused to". Parameters left out are zero.
    pub fn new(now: Instant, action: &'static str, command: MavCmd, parameters: &[f32]) -> Self {
        Self {
            action,
            request: Self::request(command, parameters),
            other_form: None,
            proof: None,
            timer: Timer::start(now),
            latest: now + LONGEST,
            reasons_follow: REASONS_FOLLOW,
            answer: None,
            reasons: Vec::new(),
        }
    }

    /// A mission item, carried out now.
    pub fn of_item(now: Instant, action: &'static str, item: &Item) -> Self {
        let Item { command, frame, param1, param2, param3, param4, x, y, z, .. } = *item;
        let plain = Self::new(now, action, command, &[param1, param2, param3, param4, x as f32, y as f32, z]);
        let exact = COMMAND_INT_DATA { command, frame, param1, param2, param3, param4, x, y, z, ..Default::default() };
        Self { other_form: has_place(item).then_some(MavMessage::COMMAND_INT(exact)), ..plain }
    }

    /// Gives up soon, and at once on a refusal.
    pub fn briefly(mut self) -> Self {
        self.timer.give_up_at = self.timer.send_at + BRIEF_PATIENCE;
        self.without_reasons()
    }

    /// The bare message, for a command whose answer does not matter.
    pub fn request(command: MavCmd, parameters: &[f32]) -> COMMAND_LONG_DATA {
        let [param1, param2, param3, param4, param5, param6, param7] =
            std::array::from_fn(|index| parameters.get(index).copied().unwrap_or(0.0));
        COMMAND_LONG_DATA { command, param1, param2, param3, param4, param5, param6, param7, ..Default::default() }
    }

    /// Judges success by the command's effect. Acknowledgements get lost, and since they carry no
    /// request id, a late one for an earlier command looks like this one's.
    pub fn until(self, proof: impl Fn(&MavMessage) -> bool + Send + 'static) -> Self {
        Self { proof: Some(Box::new(proof)), ..self }
    }

    /// Sends the message that this command superseded. That is never acknowledged, so it needs a proof.
    pub fn in_older_form(self, message: MavMessage) -> Self {
        Self { other_form: Some(message), ..self }
    }

    /// Ends at once on a refusal, for a caller that has something else to try.
    pub fn without_reasons(self) -> Self {
        Self { reasons_follow: Duration::ZERO, ..self }
    }

    pub fn id(&self) -> MavCmd {
        self.request.command
    }

    fn refusal(&self) -> Option<MavResult> {
        self.answer
            .filter(|answer| !matches!(answer, MavResult::MAV_RESULT_ACCEPTED | MavResult::MAV_RESULT_IN_PROGRESS))
    }
}

impl Exchange for Command {
    type Output = MavMessage;

    fn timer(&self) -> &Timer {
        &self.timer
    }

    fn handle_message(&mut self, now: Instant, message: &MavMessage) -> Outcome<MavMessage> {
        if self.proof.as_ref().is_some_and(|proof| proof(message)) {
            return Some(Ok(message.clone()));
        }
        match message {
            MavMessage::COMMAND_ACK(ack) if ack.command == self.id() && self.refusal().is_none() => {
                self.answer = Some(ack.result);
                match ack.result {
                    MavResult::MAV_RESULT_ACCEPTED if self.proof.is_none() => return Some(Ok(message.clone())),
                    MavResult::MAV_RESULT_ACCEPTED => self.timer.send_at = now + SLOW_REPLY,
                    MavResult::MAV_RESULT_IN_PROGRESS => {
                        let until = self.latest.min(now + PATIENCE);
                        self.timer = Timer { send_at: until, give_up_at: until };
                    }
                    _ => {
                        let until = now + self.reasons_follow;
                        self.timer = Timer { send_at: until, give_up_at: until };
                    }
                }
            }
            MavMessage::STATUSTEXT(status) if status.severity as u8 <= MavSeverity::MAV_SEVERITY_WARNING as u8 => {
                let text = status.text.to_str().unwrap_or_default().trim().to_owned();
                if !text.is_empty() && self.reasons.len() < MOST_REASONS && !self.reasons.contains(&text) {
                    self.reasons.push(text);
                }
            }
            _ => {}
        }
        None
    }

    fn transmit(&mut self, now: Instant) -> Vec<MavMessage> {
        self.timer.send_at = now + REPLY;
        let message = self.other_form.clone().unwrap_or_else(|| MavMessage::COMMAND_LONG(self.request.clone()));
        self.request.confirmation = self.request.confirmation.saturating_add(1);
        vec![message]
    }

    fn give_up(&mut self) -> Result<MavMessage, Error> {
        let action = self.action;
        Err(match self.refusal() {
            Some(code) if self.reasons.is_empty() => Error::Refused { action, reason: in_words(code, "MAV_RESULT_") },
            Some(_) => Error::Refused { action, reason: self.reasons.join("; ") },
            None if self.answer.is_some() => Error::NotObeyed(action),
            None => Error::NoAnswer(action),
        })
    }
}
