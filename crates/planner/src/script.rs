//! The actions of a whole mission. Paths carry only their numbers, until a sortie's cues are written.

use artex_airspace::{Marks, Node};
use artex_mission::{Action, Cue, Stance};

pub(crate) struct Script {
    stances: Vec<Stance>,
    errands: Vec<Vec<Action>>,
    /// Where the camera points unless something else is asked for.
    usual_gimbal: Option<Action>,
}

impl Script {
    pub fn new(usual_gimbal: Option<Action>) -> Self {
        Self { stances: vec![Stance::default()], errands: vec![Vec::new()], usual_gimbal }
    }

    /// The marks of a leg that is flown in `stance`, and at whose end `actions` are done.
    pub fn marks(&mut self, stance: Stance, actions: Vec<Action>) -> Marks {
        let mut marks = Marks::of(stance, &actions);
        if stance != Stance::default() {
            if self.stances.last() != Some(&stance) {
                self.stances.push(stance);
            }
            marks.stance = self.stances.len() as u32 - 1;
        }
        if !actions.is_empty() {
            marks.errand = self.errands.len() as u32;
            self.errands.push(actions);
        }
        marks
    }

    /// The cues for a sortie along `nodes`. It may begin anywhere: what is in force there is issued again.
    pub fn cues(&self, nodes: &[Node]) -> Vec<Cue> {
        let wanted = |node: &Node| {
            let stance = self.stances[node.marks.stance as usize];
            let is_aimed = matches!(stance.nose, Some(Action::LookAt { .. }));
            Stance { gimbal: stance.gimbal.or(self.usual_gimbal.filter(|_| !is_aimed)), ..stance }
        };
        let (mut cues, mut stance) = (Vec::new(), Stance::default());
        for (point, node) in nodes.iter().enumerate() {
            let errand = &self.errands[node.marks.errand as usize];
            let mut actions = if errand.is_empty() { Vec::new() } else { stance.change_to(wanted(node)) };
            actions.extend(errand);
            stance = stance.after(actions.iter().copied());
            let onward = nodes.get(point + 1).map(|next| stance.change_to(wanted(next))).unwrap_or_default();
            stance = stance.after(onward.iter().copied());
            cues.extend(actions.into_iter().chain(onward).map(|action| Cue { point, action }));
        }
        cues
    }

    /// How many cues a sortie along `path` may have beside its errands.
    pub fn most_other_cues(&self, path: &[Node]) -> usize {
        const PARTS_OF_A_STANCE: usize = 3;
        let is_change = |leg: &&[Node]| {
            let [before, after] = [0, 1].map(|end| leg[end].marks.stance);
            before != after && (leg[0].marks.errand == 0 || after == 0)
        };
        PARTS_OF_A_STANCE * path.windows(2).filter(is_change).count() + usize::from(self.usual_gimbal.is_some())
    }
}
