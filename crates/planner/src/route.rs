//! Ordering each aircraft's lines, giving them heights, and linking them into one path.

use artex_airspace::{Airspace, Level, Node, Occupied, Segments, Spot, Xy};
use artex_mission::{Problem, TaskType};

use crate::scene::Scene;
use crate::share::Share;
use crate::tour::{self, Costs};
use crate::turns::Turns;
use crate::work::{Line, Work};

/// How many random changes to try on the order of a plan's lines.
const SHAKES: usize = 600;

/// All of one aircraft's work as one path, however many batteries it takes.
pub(crate) struct Route {
    pub site: usize,
    pub nodes: Vec<Node>,
    /// In order. The nodes between two of them are a link, which need not be flown.
    pub stretches: Vec<Stretch>,
}

/// Unbroken work, by the indices of its first and last nodes.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub first: usize,
    pub last: usize,
    pub task_type: TaskType,
}

/// Unbroken work with its heights.
type Stroke = (TaskType, Vec<Node>);

pub(crate) fn link(scene: &Scene, shares: Vec<Share>) -> Result<Vec<Route>, Problem> {
    let lines = |share: &Share| share.works.iter().flat_map(|work| &work.lines).map(|line| line.ends).collect();
    let claimed: Vec<Segments> = shares.iter().map(|share| Segments::new(lines(share))).collect();
    let shakes = SHAKES / shares.iter().map(|share| share.works.len()).sum::<usize>();
    let separation_m = scene.settings.limits.separation_m;
    let is_contested = |own: usize, line: [Xy; 2]| {
        claimed
            .iter()
            .enumerate()
            .any(|(other, lines)| other != own && lines.within(line, separation_m - 0.005).is_some())
    };

    let (mut routes, mut taken) = (Vec::new(), Vec::<Occupied>::new());
    let count = shares.len();
    for (own, share) in shares.into_iter().enumerate() {
        let (space, site) = (scene.airspace(share.site), share.site);
        let works = ordered(scene, share, shakes, |line| is_contested(own, line.ends));
        let mut route = Route { site, nodes: Vec::new(), stretches: Vec::new() };
        for (task_type, mut stroke) in strokes(&space, &works)? {
            // The board frees a leg only at its end, so a start that another aircraft waits for gets a short one.
            if let [start, next, ..] = stroke[..]
                && task_type == TaskType::Waypoint
                && start.at.distance(next.at) > 4.0 * separation_m
                && is_contested(own, [start.at; 2])
            {
                stroke.insert(1, start.towards(&next, 2.0 * separation_m / start.at.distance(next.at)));
            }
            if let Some(&from) = route.nodes.last() {
                let link = link_clear(scene, &space, [from, stroke[0]], &taken, |line| is_contested(own, line))?;
                route.nodes.extend(&link[1..]);
                route.nodes.extend(&stroke[1..]);
            } else {
                route.nodes.extend(&stroke);
            }
            route.stretches.push(Stretch {
                first: route.nodes.len() - stroke.len(),
                last: route.nodes.len() - 1,
                task_type,
            });
        }
        if count > 1 {
            taken.push(Occupied::along(&route.nodes));
        }
        routes.push(route);
    }
    Ok(routes)
}

/// A share's lines in flying order.
fn ordered(scene: &Scene, share: Share, shakes: usize, is_contested: impl Fn(&Line) -> bool) -> Vec<Work> {
    // Lines too near another aircraft's go first: its launch waits until they are flown.
    let (mut works, mut rest) = (Vec::new(), Vec::new());
    for work in share.works {
        let (first, later) = work.lines.iter().partition(|line| !work.is_ordered && is_contested(line));
        works.push(work.part(first));
        rest.push(work.part(later));
    }
    works.append(&mut rest);
    works.retain(|work| !work.lines.is_empty());

    let (home, costs) = (scene.sites[share.site].at, Costs::new(scene.settings));
    for index in (0..works.len()).filter(|&index| !works[index].is_ordered).collect::<Vec<_>>() {
        let start = index.checked_sub(1).map_or(home, |before| works[before].end());
        let finish = works.get(index + 1).map_or(home, Work::start);
        let Work { lines, fields, .. } = &mut works[index];
        let ends: Vec<[Xy; 2]> = lines.iter().map(|line| line.ends).collect();
        let (order, _) = tour::order(&ends, [start, finish], costs, Some(&scene.obstacles), shakes);
        *lines = order
            .into_iter()
            .map(|(line, backwards)| if backwards { lines[line].reversed() } else { lines[line] })
            .collect();
        // Work that must not be done twice cannot have swaths that overlap at the turns.
        if scene.settings.repeatable && !fields.is_empty() {
            *lines =
                Turns { fields, obstacles: &scene.obstacles, swath_m: scene.settings.spacing_m, costs }.tighten(lines);
        }
    }
    works
}

fn strokes(space: &Airspace, works: &[Work]) -> Result<Vec<Stroke>, Problem> {
    let mut strokes = Vec::new();
    for work in works {
        for lines in work.lines.chunk_by(|a, b| (a.ends[1], a.levels[1]) == (b.ends[0], b.levels[0])) {
            let start = Spot { at: lines[0].ends[0], level: lines[0].levels[0], work: false };
            let rest = lines.iter().map(|line| Spot { at: line.ends[1], level: line.levels[1], work: true });
            strokes.push((work.task_type, space.follow(&[start].into_iter().chain(rest).collect::<Vec<_>>())?));
        }
    }
    Ok(strokes)
}

/// The link between two strokes: at the height of the work, or over or under another aircraft's if it has to cross it.
fn link_clear(
    scene: &Scene,
    space: &Airspace,
    [from, to]: [Node; 2],
    taken: &[Occupied],
    is_contested: impl Fn([Xy; 2]) -> bool,
) -> Result<Vec<Node>, Problem> {
    let way = space.way(from.at, to.at)?;
    let through = |corners: &[Xy], height_m: f64| {
        let [start, end] = [from, to].map(|node| (node.at, Level::Pinned(node.msl_m)));
        let places = [start].into_iter().chain(corners.iter().map(|&at| (at, Level::Ground(height_m)))).chain([end]);
        space.follow(&places.map(|(at, level)| Spot { at, level, work: false }).collect::<Vec<_>>())
    };
    let is_clear = |path: &[Node]| !taken.iter().any(|other| other.conflicts(path, space.limits.separation_m));
    let altitude_m = scene.settings.altitude_m;
    let level = through(&way[1..way.len() - 1], altitude_m)?;
    let crosses = way.windows(2).any(|leg| is_contested([leg[0], leg[1]])) || !is_clear(&level);
    if !crosses || is_contested([from.at; 2]) || is_contested([to.at; 2]) {
        return Ok(level);
    }
    // Heights below the work are left to transits where possible: a pad inside a field has no others.
    let mut heights = space.transit_heights(altitude_m);
    heights.sort_by_key(|height_m| *height_m < altitude_m);
    let mut lifted = heights.into_iter().filter_map(|height_m| through(&way, height_m).ok());
    Ok(lifted.find(|path| is_clear(path)).unwrap_or(level))
}
