//! Ordering each aircraft's lines, giving them heights, and linking them into one path.

use artex_airspace::{Airspace, Level, Marks, Node, Obstacles, Occupied, Segments, Spot, Xy};
use artex_mission::{Action, Problem, Stance, TaskType};

use crate::control::{Effort, Stage};
use crate::scene::Scene;
use crate::share::{Share, Who};
use crate::tour::{self, Costs};
use crate::turns::Turns;
use crate::work::{Line, Order, Work};

/// How many random changes to try on the order of a plan's lines.
const SHAKES: f64 = 600.0;
/// With more lines than this, less time is spent on each turn.
const MANY_LINES: usize = 1_000;

/// All of one aircraft's work as one path, however many batteries it takes.
pub(crate) struct Route {
    pub who: Who,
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

/// Builds one aircraft's route among the work of the others.
struct Linker<'a> {
    scene: &'a Scene<'a>,
    space: Airspace<'a>,
    /// The lines of the other aircraft.
    claimed: Vec<&'a Segments>,
    /// The routes built so far.
    taken: &'a [Occupied],
}

pub(crate) fn link(scene: &Scene, shares: Vec<Share>) -> Result<Vec<Route>, Problem> {
    let lines = |share: &Share| share.works.iter().flat_map(|work| &work.lines).map(|line| line.ends).collect();
    let is_fleet = shares.len() > 1;
    let claimed: Vec<Segments> = shares.iter().filter(|_| is_fleet).map(|share| Segments::new(lines(share))).collect();
    let shakes =
        (SHAKES * scene.control.searching()) as usize / shares.iter().map(|share| share.works.len()).sum::<usize>();
    let (mut routes, mut taken, count) = (Vec::new(), Vec::new(), shares.len());
    for (own, share) in shares.into_iter().enumerate() {
        scene.control.report(Stage::Link, own, count)?;
        let others = claimed.iter().enumerate().filter(|(other, _)| *other != own).map(|(_, lines)| lines);
        let (who, space) = (share.who, share.who.airspace(scene));
        let linker = Linker { scene, space, claimed: others.collect(), taken: &taken };
        let route = linker.route(who, &linker.ordered(share, shakes))?;
        if is_fleet {
            taken.push(Occupied::along(&route.nodes));
        }
        routes.push(route);
    }
    Ok(routes)
}

impl Linker<'_> {
    /// Whether a line is too near another aircraft's.
    fn is_contested(&self, line: [Xy; 2]) -> bool {
        self.claimed.iter().any(|lines| lines.within(line, self.space.limits.separation_m - 0.005).is_some())
    }

    /// A share's lines in flying order.
    fn ordered(&self, share: Share, shakes: usize) -> Vec<Work> {
        // Lines too near another aircraft's go first: its launch waits until they are flown.
        let (mut works, mut rest) = (Vec::new(), Vec::new());
        for mut work in share.works {
            let first = work.lines.extract_if(.., |line| work.order == Order::Free && self.is_contested(line.ends));
            let first = first.collect();
            works.push(work.part(first));
            rest.push(work);
        }
        works.append(&mut rest);
        works.retain(|work| !work.lines.is_empty());

        let (settings, home) = (self.scene.settings, self.scene.sites[share.who.site].at);
        let costs = Costs::of(&share.who.craft);
        for index in (0..works.len()).filter(|&index| works[index].order == Order::Free).collect::<Vec<_>>() {
            let start = index.checked_sub(1).map_or(home, |before| works[before].end());
            let finish = works.get(index + 1).map_or(home, Work::start);
            let Work { lines, fields, overshoot_m, spare_m2_per_m, top_m, .. } = &mut works[index];
            let obstacles = &self.scene.barriers_at(*top_m).obstacles;
            let ends: Vec<[Xy; 2]> = lines.iter().map(|line| line.ends).collect();
            let (order, _) = tour::order(&ends, [start, finish], costs, Some(obstacles), shakes);
            let flown = |(line, backwards): (usize, bool)| if backwards { lines[line].reversed() } else { lines[line] };
            *lines = order.into_iter().map(flown).collect();
            if *overshoot_m > 0.0 {
                *lines = lines.iter().flat_map(|line| overshot(*line, *overshoot_m, obstacles)).collect();
            } else if settings.repeatable && !fields.is_empty() && self.space.profile.turn_radius_m == 0.0 {
                // Work that must not be done twice cannot have swaths that overlap at the turns.
                let spare_m2 = *spare_m2_per_m * lines.iter().map(Line::length_m).sum::<f64>();
                let is_hasty = self.scene.control.effort == Effort::Quick || lines.len() > MANY_LINES;
                *lines =
                    Turns { fields, obstacles, swath_m: settings.spacing_m, costs, spare_m2, is_hasty }.tighten(lines);
            }
        }
        works
    }

    fn route(&self, who: Who, works: &[Work]) -> Result<Route, Problem> {
        let (mut nodes, mut stretches, mut before) = (Vec::<Node>::new(), Vec::new(), &works[0]);
        for work in works {
            for lines in work.lines.chunk_by(|a, b| (a.ends[1], a.levels[1]) == (b.ends[0], b.levels[0])) {
                let stroke = self.stroke(work, lines)?;
                if !nodes.is_empty() {
                    let link = self.link(&nodes, &stroke, [before, work])?;
                    nodes.extend(&link[1..link.len().max(2) - 1]);
                    nodes.push(Node { speed_m_s: link[link.len() - 1].speed_m_s, ..stroke[0] });
                } else {
                    nodes.push(stroke[0]);
                }
                let first = nodes.len() - 1;
                nodes.extend(&stroke[1..]);
                stretches.push(Stretch { first, last: nodes.len() - 1, task_type: work.task_type });
                before = work;
            }
        }
        Ok(Route { who, nodes, stretches })
    }

    /// Lines that follow on from each other, with their heights.
    fn stroke(&self, work: &Work, lines: &[Line]) -> Result<Vec<Node>, Problem> {
        let space = Airspace { above_within_m: work.above_within_m, ..self.scene.at_work(self.space, work.top_m) };
        let end = |line: &Line| Spot {
            speed_m_s: line.speed_m_s.unwrap_or(space.speed_m_s).min(space.profile.top_speed_m_s),
            work: line.is_payload_on,
            marks: line.marks,
            ..space.spot(line.ends[1], line.levels[1])
        };
        let start = space.spot(lines[0].ends[0], lines[0].levels[0]);
        let mut stroke = space.follow([start].into_iter().chain(lines.iter().map(end)).collect())?;
        // The board frees a leg only at its end, so a start that another aircraft waits for gets a short one.
        let separation_m = space.limits.separation_m;
        if let [start, next, ..] = stroke[..]
            && work.order != Order::Free
            && start.at.distance(next.at) > 4.0 * separation_m
            && self.is_contested([start.at; 2])
        {
            stroke.insert(1, start.towards(&next, 2.0 * separation_m / start.at.distance(next.at)));
        }
        Ok(stroke)
    }

    /// The link from the end of one path to the start of the next: at the height of the work if it
    /// can be, and otherwise at a transit height, over or under any other aircraft's work that it crosses.
    fn link(&self, behind: &[Node], ahead: &[Node], works: [&Work; 2]) -> Result<Vec<Node>, Problem> {
        let (scene, space, ends) = (self.scene, &self.space, [behind[behind.len() - 1], ahead[0]]);
        let [from, to] = ends.map(|node| space.spot(node.at, Level::Pinned(node.msl_m)));
        let heading = |leg: &[Node]| Some(leg.get(1)?.at - leg[0].at).filter(|step| step.length() > 0.01).map(Xy::unit);
        let headings = [heading(&behind[behind.len().saturating_sub(2)..]), heading(ahead)];
        let is_clear = |path: &[Node]| !self.taken.iter().any(|other| other.conflicts(path, space.limits.separation_m));
        let through = |height_m: f64, marks: Marks| {
            let corner = |at| Spot { marks, ..space.spot(at, Level::Ground(height_m)) };
            let corners = space.way(from.at, to.at)?.into_iter().map(corner);
            space.follow_between(
                &[from].into_iter().chain(corners).chain([Spot { marks, ..to }]).collect::<Vec<_>>(),
                headings,
            )
        };
        // Where a curve has no room, the aircraft stops at each corner and turns there.
        let is_cramped = |problem: &Problem| problem.code == "no_room_to_turn";
        let stop = || scene.script.borrow_mut().marks(Stance::default(), vec![Action::Hold { seconds: 1.0 }]);
        let at_height = |height_m: f64| match through(height_m, Marks::default()) {
            Err(problem) if is_cramped(&problem) => through(height_m, stop()),
            path => path,
        };

        let low = scene.at_work(*space, works[0].top_m.min(works[1].top_m));
        let low = Airspace { above_within_m: works[0].above_within_m.min(works[1].above_within_m), ..low };
        let is_below_clearance = low.limits.clearance_m < space.limits.clearance_m;
        let reach_m = scene.settings.spacing_m + works[1].overshoot_m;
        let may_stay_low = |way: &[Xy]| !is_below_clearance || is_over_one_field(works[1], way, reach_m);
        let level = match low.way(from.at, to.at) {
            Ok(way) if way.iter().all(|at| low.obstacles.is_free(*at)) && may_stay_low(&way) => {
                low.follow_between(&[&[from], &low.corners(&from, &way, &to)?[..], &[to]].concat(), headings).map(Some)
            }
            _ => Ok(None),
        };
        let usual = match level {
            Ok(Some(path)) if may_stay_low(&path.iter().map(|node| node.at).collect::<Vec<_>>()) => path,
            Err(problem) if !is_cramped(&problem) => return Err(problem),
            _ => at_height(scene.cruise_height_m())?,
        };
        let crosses = usual.windows(2).any(|leg| self.is_contested([leg[0].at, leg[1].at])) || !is_clear(&usual);
        if !crosses || self.is_contested([from.at; 2]) || self.is_contested([to.at; 2]) {
            return Ok(usual);
        }
        // Heights below the work are left to transits where possible: a pad inside a field has no others.
        let mut heights = space.transit_heights(scene.settings.altitude_m);
        heights.sort_by_key(|height_m| *height_m < scene.settings.altitude_m);
        Ok(heights
            .into_iter()
            .filter_map(|height_m| at_height(height_m).ok())
            .find(|path| is_clear(path))
            .unwrap_or(usual))
    }
}

/// Whether all of a way is over one of a work's fields, or within `reach_m` of it. Hedges and roads lie between fields.
fn is_over_one_field(work: &Work, way: &[Xy], reach_m: f64) -> bool {
    let is_within = |edges: &Segments, at: Xy, metres| edges.encloses(at) || edges.within([at; 2], metres).is_some();
    let is_elsewhere =
        |own: &Segments, at: Xy| !is_within(own, at, 0.1) && work.fields.iter().any(|it| is_within(it, at, 0.1));
    work.fields.iter().any(|edges| {
        way.windows(2).all(|leg| {
            let steps = (leg[0].distance(leg[1]) / reach_m).ceil().max(1.0);
            let mut places = (0..=steps as u32).map(|step| leg[0].towards(leg[1], f64::from(step) / steps));
            places.all(|at| is_within(edges, at, reach_m) && !is_elsewhere(edges, at))
        })
    })
}

/// A line with a run-in and a run-out, as far as obstacles leave room for them.
fn overshot(line: Line, overshoot_m: f64, obstacles: &Obstacles) -> impl Iterator<Item = Line> {
    let run_out = |line: Line| {
        let end = line.ends[1];
        let [start, stop] = *obstacles.free_parts(end, end + line.direction() * overshoot_m).first()?;
        (start.distance(end) < 1e-3 && stop.distance(end) > 0.1).then_some(Line {
            ends: [end, stop],
            is_payload_on: false,
            ..line
        })
    };
    [run_out(line.reversed()).map(Line::reversed), Some(line), run_out(line)].into_iter().flatten()
}
