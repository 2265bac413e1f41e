//! Gathers a route with its speeds and actions, as the readers of flown missions meet them.

use artex_mission::{Action, Stance, Vertex};

#[derive(Default)]
pub(crate) struct Route {
    pub vertices: Vec<Vertex>,
    /// Actions given before the first vertex, which are done there.
    early: Vec<Action>,
    speed_m_s: Option<f64>,
    stance: Stance,
}

impl Route {
    pub fn push(&mut self, vertex: Vertex) {
        self.vertices.push(vertex);
        self.set_speed(self.speed_m_s);
        std::mem::take(&mut self.early).into_iter().for_each(|action| self.record(action));
    }

    /// Sets the speed from the last vertex on. `None` is the mission's own.
    pub fn set_speed(&mut self, speed_m_s: Option<f64>) {
        self.speed_m_s = speed_m_s;
        if let Some(last) = self.vertices.last_mut() {
            let waypoint = last.waypoint.get_or_insert_default();
            waypoint.speed_m_s = speed_m_s;
            last.waypoint.take_if(|waypoint| waypoint.speed_m_s.is_none() && waypoint.actions.is_empty());
        }
    }

    /// Adds an action at the last vertex. Files repeat the heading and the gimbal's angle at each, so only changes count.
    pub fn act(&mut self, action: Action) {
        let action = match action {
            Action::Face { heading_deg } => Action::Face { heading_deg: heading_deg.rem_euclid(360.0) },
            other => other,
        };
        let before = self.stance;
        self.stance = before.after([action]);
        let is_news = match action {
            Action::Hold { seconds } => seconds > 0.0,
            Action::Photo | Action::StartVideo | Action::StopVideo => true,
            _ => self.stance != before,
        };
        if is_news {
            self.record(action);
        }
    }

    pub fn looks_ahead(&self) -> bool {
        self.stance.nose.is_none()
    }

    fn record(&mut self, action: Action) {
        match self.vertices.last_mut() {
            Some(last) => last.waypoint.get_or_insert_default().actions.push(action),
            None => self.early.push(action),
        }
    }
}
