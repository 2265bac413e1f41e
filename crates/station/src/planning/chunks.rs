//! Planning a route in `dc` mode, a chunk at a time.

use std::sync::Arc;

use artex_board::{DueChunk, Route, RouteEnd};
use artex_mission::{Geometry, Ground, Mission, Pattern, Plan, Problem, Role, Terrain, Vertex};
use artex_planner::Chunker;

use super::ElevationStore;

/// The waypoints of a mission's one route.
pub fn waypoints_of(mission: &Mission) -> Result<Vec<Vertex>, Problem> {
    let mut work = mission.features.iter().filter(|shape| matches!(shape.role, Role::Work { .. }));
    let is_route = |role: &Role| matches!(role, Role::Work { pattern: Pattern::Waypoint });
    let (Some(route), None) = (work.next().filter(|shape| is_route(&shape.role)), work.next()) else {
        return Err(Problem::blocking("not_one_route", "In dc mode the work must be one route of waypoints."));
    };
    Ok(match &route.geometry {
        Geometry::Polygon(area) => area.outer.iter().chain(area.outer.first()).cloned().collect(),
        open => open.vertices().cloned().collect(),
    })
}

/// Checks all of a mission's route, in chunks of `size`. The plan has the first `keep` of them and the
/// warnings of all, and the route is what comes after.
pub fn plan_chunks(
    mission: &Mission,
    size: usize,
    keep: usize,
    terrain: Option<&dyn Terrain>,
) -> Result<(Plan, Route), Vec<Problem>> {
    let mut waypoints = waypoints_of(mission).map_err(|problem| vec![problem])?;
    let hazards = mission.features.iter().filter(|shape| !matches!(shape.role, Role::Work { .. } | Role::Unused));
    let setting = Mission {
        name: mission.name.clone(),
        features: hazards.cloned().collect(),
        settings: mission.settings.clone(),
    };
    let (plan, planned) = cut(&setting, size, &waypoints, keep, terrain)?;
    let rest = waypoints.split_off(planned);
    let planned_to =
        waypoints.pop().ok_or_else(|| vec![Problem::blocking("no_work", "The route has no waypoints.")])?;
    Ok((plan, Route { setting, chunk_size: size, planned_to, waypoints: rest }))
}

/// The first `keep` chunks, and how many of the waypoints they hold. The others are planned and forgotten.
fn cut(
    setting: &Mission,
    size: usize,
    waypoints: &[Vertex],
    keep: usize,
    terrain: Option<&dyn Terrain>,
) -> Result<(Plan, usize), Vec<Problem>> {
    let mut chunker = Chunker::new(setting, size).map_err(|problem| vec![problem])?;
    let (mut kept, mut planned) = (Plan { sorties: Vec::new(), warnings: Vec::new() }, 0);
    for (index, chunk) in waypoints.chunks(size).enumerate() {
        let plan = chunker.next(&mut chunk.iter().cloned(), terrain).map_err(|problems| {
            let placed = |problem: Problem| match index {
                0 => problem,
                _ => Problem { message: format!("From waypoint {} on: {}", index * size, problem.message), ..problem },
            };
            problems.into_iter().map(placed).collect::<Vec<_>>()
        })?;
        for warning in plan.warnings {
            if kept.warnings.iter().all(|known| known.code != warning.code) {
                kept.warnings.push(warning);
            }
        }
        if kept.sorties.len() < keep {
            planned += chunk.len();
            for mut sortie in plan.sorties {
                // Each is shown as flown from the pad and back, one after another.
                let before = kept.sorties.last();
                sortie.start_s = before.map_or(0.0, |before| before.start_s + before.flight.duration_s());
                sortie.number = kept.sorties.len() as u32 + 1;
                kept.sorties.push(sortie);
            }
        }
    }
    Ok((kept, planned))
}

impl ElevationStore {
    /// As [`plan_chunks`], over the ground that the mission names. This blocks.
    pub fn plan_chunks(&self, mission: &Mission, size: usize, keep: usize) -> Result<(Plan, Route), Vec<Problem>> {
        plan_chunks(mission, size, keep, self.ground_of(mission)?.as_deref())
    }

    /// The chunk that a posted route needs next. This blocks.
    pub(crate) fn plan_due(&self, due: &DueChunk) -> Result<Plan, Vec<Problem>> {
        let RouteEnd { setting, chunk_size, waypoint, .. } = &due.from;
        let mut chunker = Chunker::new(setting, *chunk_size).map_err(|problem| vec![problem])?;
        chunker.resume(&due.before, waypoint);
        fit_for(&due.from, chunker.next(&mut due.waypoints.iter().cloned(), self.ground_of(setting)?.as_deref())?)
    }

    /// Checks that a posted route could go on through more waypoints, and gives the warnings. This blocks.
    pub(crate) fn check_appended(&self, end: &RouteEnd, waypoints: &[Vertex]) -> Result<Vec<Problem>, Vec<Problem>> {
        let route: Vec<Vertex> = std::iter::once(&end.waypoint).chain(waypoints).cloned().collect();
        let (plan, _) = cut(&end.setting, end.chunk_size, &route, 0, self.ground_of(&end.setting)?.as_deref())?;
        Ok(fit_for(end, plan)?.warnings)
    }

    fn ground_of(&self, mission: &Mission) -> Result<Option<Arc<dyn Terrain>>, Vec<Problem>> {
        if mission.settings.ground == Ground::Tiles {
            return Ok(Some(Arc::new(self.tiles_for(mission))));
        }
        self.terrain(&mission.settings.ground).map_err(|problem| vec![problem])
    }
}

/// Flight rule 10.
fn fit_for(route: &RouteEnd, plan: Plan) -> Result<Plan, Vec<Problem>> {
    plan.live_problem().filter(|_| route.live).map_or(Ok(plan), |problem| Err(vec![problem]))
}
