//! What is left of a task after a breakpoint, with the payload's state put back.

use artex_mission::{Action, Cue, Equipment, LocalFrame, PathPoint, Problem, Stance, Task};

use crate::Node;

/// A breakpoint this near to a point of the route is that point.
const SAME_M: f64 = 0.02;

/// Points to fly through, and what is done at them.
pub(crate) struct Remainder {
    /// At least one, each with its distance along the task's route.
    pub points: Vec<(PathPoint, f64)>,
    pub cues: Vec<Cue>,
}

impl Remainder {
    /// The route from `from_m` on. It ends with the nose forward and the video off.
    pub fn of(task: &Task, from_m: f64) -> Result<Self, Problem> {
        let mut points: Vec<(PathPoint, f64)> = task.route.iter().copied().zip(task.route_distances_m()).collect();
        if !points.last().is_some_and(|(_, length_m)| (0.0..=length_m + SAME_M).contains(&from_m)) {
            let message = format!("The task's route has no point {from_m} m from its start.");
            return Err(Problem::blocking("bad_breakpoint", message));
        }
        let from_m = match task.equipment {
            Equipment::Camera { every_m } => next_photo_m(&points, from_m, every_m),
            _ => from_m,
        };
        let next = first_from(&points, from_m);
        let (to, to_m) = points[next];
        let first = next - usize::from(to_m > from_m + SAME_M);
        if first < next {
            let (from, start_m) = points[first];
            let frame = LocalFrame::new(from.position());
            let share = (from_m - start_m) / (to_m - start_m);
            points[first] = (Node::of(&frame, &from).towards(&Node::of(&frame, &to), share).point(&frame), from_m);
        }
        let points = points.split_off(first);

        let (done, to_do) = task.cues.split_at(task.cues.partition_point(|cue| cue.point < next));
        let stance = |cues: &[Cue]| Stance::default().after(cues.iter().map(|cue| cue.action));
        let at = |point: usize, actions: Vec<Action>| actions.into_iter().map(move |action| Cue { point, action });
        let cues = at(0, Stance::default().change_to(stance(done)))
            .chain(to_do.iter().map(|cue| Cue { point: cue.point - first, ..*cue }))
            .chain(at(points.len() - 1, stance(&task.cues).change_to(Stance::default())))
            .collect();
        Ok(Self { points, cues })
    }
}

/// The first point that is not behind `from_m`.
fn first_from(points: &[(PathPoint, f64)], from_m: f64) -> usize {
    points.partition_point(|(_, metres)| *metres < from_m - SAME_M).min(points.len() - 1)
}

/// Where the next photo was due. A camera shoots where its work starts, so starting there keeps the photos evenly spaced.
fn next_photo_m(points: &[(PathPoint, f64)], from_m: f64, every_m: f64) -> f64 {
    let next = first_from(points, from_m);
    if next == 0 || !points[next].0.work {
        return from_m;
    }
    let start = points[..next].iter().rposition(|(point, _)| !point.work).unwrap_or(0);
    let start_m = points[start].1;
    let due_m = start_m + ((from_m - start_m - SAME_M) / every_m).ceil() * every_m;
    // Going past a point could skip what is done there.
    if (from_m..points[next].1 - SAME_M).contains(&due_m) { due_m } else { from_m }
}
