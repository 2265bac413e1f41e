//! What actions cost a path, in time and in the autopilot's memory.

use artex_mission::{Action, Cue, Stance};

use crate::Node;

/// The most mission items that one action takes.
pub const ITEMS_PER_ACTION: usize = 3;
/// The hover that lets nose and camera settle before a photo.
const SETTLE_S: f64 = 3.0;
/// The hover that lets a photo be taken before they turn again.
const EXPOSE_S: f64 = 1.0;

/// What a path needs to know of the actions along one leg and at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    /// The builder's number for the stance that is kept along the leg; 0 for the usual one.
    pub stance: u32,
    /// Whether that stance holds a heading, which some autopilots must be told again at each point.
    pub is_facing: bool,
    /// The builder's number for what is done on arrival; 0 for nothing.
    pub errand: u32,
    /// How many actions that is.
    pub actions: u32,
    /// How long they hold the aircraft there.
    pub hold_s: f64,
}

impl Marks {
    /// The marks, without numbers, of a leg that is flown in `stance` and ends in `actions`.
    pub fn of(stance: Stance, actions: &[Action]) -> Self {
        let (mut hold_s, mut is_turning, mut is_exposing) = (0.0, false, false);
        for action in actions {
            match action {
                // Autopilots hold for whole seconds.
                Action::Hold { seconds } => hold_s += seconds.ceil(),
                Action::Photo => {
                    hold_s += if is_turning { SETTLE_S } else { 0.0 };
                    (is_turning, is_exposing) = (false, true);
                }
                Action::Face { .. } | Action::LookAt { .. } | Action::LookAhead | Action::Gimbal { .. } => {
                    hold_s += if is_exposing { EXPOSE_S } else { 0.0 };
                    (is_turning, is_exposing) = (true, false);
                }
                Action::StartVideo | Action::StopVideo => {}
            }
        }
        let is_facing = matches!(stance.nose, Some(Action::Face { .. }));
        Self { is_facing, actions: actions.len() as u32, hold_s, ..Self::default() }
    }

    /// The marks of a point on the way to this one.
    pub fn underway(self) -> Self {
        Self { stance: self.stance, is_facing: self.is_facing, ..Self::default() }
    }
}

/// Gives each node the marks of the cues that are done at it, which are in order.
pub(crate) fn mark(path: &mut [Node], mut cues: &[Cue]) {
    let mut stance = Stance::default();
    for (point, node) in path.iter_mut().enumerate() {
        let here = cues.split_off(..cues.partition_point(|cue| cue.point <= point)).unwrap_or_default();
        let actions: Vec<Action> = here.iter().map(|cue| cue.action).collect();
        node.marks = Marks::of(stance, &actions);
        stance = stance.after(actions);
    }
}

/// How many items an autopilot needs to hold a path.
pub fn mission_items(path: &[Node]) -> usize {
    const HOME_AND_SET_UP: usize = 9;
    let own = |node: &Node| 1 + usize::from(node.marks.is_facing) + ITEMS_PER_ACTION * node.marks.actions as usize;
    let changes =
        |leg: &[Node]| usize::from(leg[0].speed_m_s != leg[1].speed_m_s) + usize::from(leg[0].work != leg[1].work);
    HOME_AND_SET_UP + path.iter().map(own).sum::<usize>() + path.windows(2).map(changes).sum::<usize>()
}
