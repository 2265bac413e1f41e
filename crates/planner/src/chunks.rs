//! Cutting a route of any length into tasks that follow on from each other.

use artex_airspace::{JoinError, check_range, join};
use artex_mission::{
    Feature, Geometry, Mission, PathPoint, Pattern, Plan, Problem, Role, Sortie, Stance, Task, Terrain, Vertex,
    Waypoint,
};

/// Cuts a route into chunks as its waypoints are given, holding no more than one chunk at a time.
///
/// It can be cloned, and made again with [`Self::resume`] after a restart.
#[derive(Clone, Debug)]
pub struct Chunker {
    /// One aircraft, its launch site, and the zones, obstacles and fences.
    setting: Mission,
    size: usize,
    /// The last waypoint so far, with what is in force there as its actions, and where its task ends.
    end: Option<(Vertex, PathPoint)>,
}

impl Chunker {
    /// Chunks of `size` waypoints for the first aircraft of a mission, from its site or else the first.
    /// The mission's own work is left out: waypoints are given to [`Self::next`].
    pub fn new(mission: &Mission, size: usize) -> Result<Self, Problem> {
        check_range("number of waypoints in a chunk", size as f64, 1.0..=10_000.0, "").map_or(Ok(()), Err)?;
        let mut settings = mission.settings.clone();
        settings.fleet.retain(|group| group.count > 0);
        settings.fleet.truncate(1);
        settings.fleet.iter_mut().for_each(|group| group.count = 1);
        let named = settings.fleet.first().and_then(|group| group.site.as_ref());
        let is_site = |shape: &&Feature| shape.role == Role::LaunchSite && named.is_none_or(|name| *name == shape.name);
        let is_hazard =
            |shape: &&Feature| matches!(shape.role, Role::NoFly { .. } | Role::Obstacle { .. } | Role::Fence);
        let shapes = mission.features.iter();
        let features = shapes.clone().filter(is_hazard).chain(shapes.filter(is_site).take(1)).cloned().collect();
        Ok(Self { setting: Mission { name: mission.name.clone(), features, settings }, size, end: None })
    }

    /// Goes on from a chunk made earlier, given its last task and its last waypoint.
    pub fn resume(&mut self, task: &Task, waypoint: &Vertex) {
        let stance = Stance::default().after(task.cues.iter().map(|cue| cue.action));
        let speed_m_s = waypoint.waypoint.as_ref().and_then(|own| own.speed_m_s);
        let in_force = Waypoint { speed_m_s, actions: Stance::default().change_to(stance) };
        let vertex = Vertex { waypoint: Some(Box::new(in_force)), ..waypoint.clone() };
        self.end = task.route.last().map(|point| (vertex, *point));
    }

    /// Takes up to a chunk of waypoints, and plans it to begin exactly where the last one ended.
    ///
    /// That is one sortie, or more if it outlasts a battery; each is checked as flown from the pad and
    /// back. With no waypoints it is none, and more may be given later. After an error the chunker is
    /// as it was, so other waypoints can take the place of those refused.
    pub fn next(
        &mut self,
        waypoints: &mut impl Iterator<Item = Vertex>,
        terrain: Option<&dyn Terrain>,
    ) -> Result<Plan, Vec<Problem>> {
        let new: Vec<Vertex> = waypoints.take(self.size).collect();
        let Some(last) = new.last().cloned() else {
            return Ok(Plan { sorties: Vec::new(), warnings: Vec::new() });
        };
        let vertices: Vec<Vertex> = self.end.iter().map(|(vertex, _)| vertex.clone()).chain(new).collect();
        let shape =
            if vertices.len() == 1 { Geometry::Point { at: last.clone() } } else { Geometry::Line { vertices } };
        let mut mission = self.setting.clone();
        mission.features.push(Feature { role: Role::Work { pattern: Pattern::Waypoint }, ..Feature::new(shape) });
        let mut plan = crate::plan(&mission, terrain)?;
        if let (Some((_, end)), Some(Sortie { task, flight, .. })) = (&self.end, plan.sorties.first_mut()) {
            // Each chunk samples the ground afresh, which can move its start by a little.
            task.route[0] = PathPoint { work: false, ..*end };
            *flight = join(task, 0.0, task.pad, &[]).map_err(|error| vec![unflyable(error)])?;
        }
        plan.sorties.last().into_iter().for_each(|sortie| self.resume(&sortie.task, &last));
        Ok(plan)
    }
}

/// Why a task cannot be flown with nobody else in the air.
pub(crate) fn unflyable(error: JoinError) -> Problem {
    match error {
        JoinError::Unsafe(problem) => problem,
        blocked => Problem::blocking("no_way", blocked.to_string()),
    }
}
