//! Cutting a route into sorties that fit a battery and the autopilot's memory.

use artex_airspace::{Airspace, Node, Xy, flight_times, mission_items, round_trip};
use artex_mission::{Problem, Settings, TaskType};

use crate::route::Route;
use crate::share::last_where;

const MOST_SORTIES: usize = 500;
/// A long leg is cut at one of this many places.
const CUTS_IN_LEG: usize = 128;
/// Cutting a shorter leg would leave a scrap.
const SHORTEST_CUT_LEG_M: f64 = 10.0;

/// Where an aircraft stands, and how high it travels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Berth {
    pub pad: Xy,
    pub transit_height_m: f64,
}

/// The part of a route that one sortie flies.
#[derive(Clone)]
pub(crate) struct Piece {
    pub task_type: TaskType,
    pub nodes: Vec<Node>,
}

/// The time that a sortie is planned to take at most. The rest allows for another pad, or a detour.
pub(crate) fn usable_s(settings: &Settings) -> f64 {
    let endurance_s = settings.fleet[0].profile.endurance_s;
    let next_pad_s = 4.0 * settings.limits.separation_m / settings.speed_m_s;
    endurance_s * 0.98 - next_pad_s.min(endurance_s * 0.1)
}

impl Berth {
    /// The flight from this berth along `nodes` and back.
    pub fn flight(&self, space: &Airspace, nodes: &[Node]) -> Result<Vec<Node>, Problem> {
        Ok(round_trip(
            &self.transit(space, &nodes[0])?,
            nodes,
            &space.reversed(self.transit(space, &nodes[nodes.len() - 1])?),
        ))
    }

    pub fn transit(&self, space: &Airspace, target: &Node) -> Result<Vec<Node>, Problem> {
        space.transit(self.pad, self.transit_height_m, target)
    }
}

/// Whether a path from the ground to the ground can be flown in `seconds`, with items to spare for another transit.
pub(crate) fn fits(space: &Airspace, path: &[Node], seconds: f64) -> bool {
    fits_memory(space, path) && flight_times(path, &space.profile)[path.len() - 1] <= seconds
}

fn fits_memory(space: &Airspace, path: &[Node]) -> bool {
    let share = if space.ground.resolution_m().is_some() { 0.9 } else { 0.97 };
    mission_items(path) as f64 <= share * f64::from(space.profile.max_mission_items)
}

/// The fewest pieces. They end where lines end, and leave time to spare, if that takes no more of them.
pub(crate) fn split(space: &Airspace, settings: &Settings, route: &Route, berth: Berth) -> Result<Vec<Piece>, Problem> {
    let cutter = |share: f64, is_tidy| Cutter { space, route, berth, seconds: usable_s(settings) * share, is_tidy };
    let tight = cutter(1.0, false).pieces(MOST_SORTIES)?;
    if tight.len() == 1 {
        return Ok(tight);
    }
    let tidy = [0.95, 1.0].into_iter().find_map(|share| cutter(share, true).pieces(tight.len()).ok());
    Ok(tidy.unwrap_or(tight))
}

struct Cutter<'a> {
    space: &'a Airspace<'a>,
    route: &'a Route,
    berth: Berth,
    seconds: f64,
    /// Whether to cut in the middle of a line only if a sortie can reach no corner.
    is_tidy: bool,
}

// A place on the route is a node's index times `CUTS_IN_LEG`, plus the steps taken along the next leg.
impl Cutter<'_> {
    fn pieces(&self, most: usize) -> Result<Vec<Piece>, Problem> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        let finish = (self.route.nodes.len() - 1) * CUTS_IN_LEG;
        loop {
            let end = self.furthest(start, finish)?;
            let task_type = self.route.stretches[self.stretch_at(start)].task_type;
            pieces.push(Piece { task_type, nodes: self.nodes(start, end) });
            if end == finish {
                return Ok(pieces);
            }
            if pieces.len() == most {
                let message =
                    format!("One aircraft would fly more than {most} sorties. Divide the work, or add aircraft.");
                return Err(Problem::blocking("too_large", message).at(self.node(end).at.position(&self.space.frame)));
            }
            start = if self.is_stretch_end(end) {
                self.route.stretches[self.stretch_at(end) + 1].first * CUTS_IN_LEG
            } else {
                end
            };
        }
    }

    /// The furthest place at which a sortie that begins at `start` can end.
    fn furthest(&self, start: usize, finish: usize) -> Result<usize, Problem> {
        let out = self.berth.transit(self.space, &self.node(start))?;
        let flight = |end: usize| {
            let back = self.space.reversed(self.berth.transit(self.space, &self.node(end))?);
            Ok(round_trip(&out, &self.nodes(start, end), &back))
        };
        let holds = |end: usize| flight(self.on_work(end)).map(|path| fits(self.space, &path, self.seconds));
        let first = start / CUTS_IN_LEG;
        let node =
            last_where(first, self.last_possible(first, finish / CUTS_IN_LEG), |node| holds(node * CUTS_IN_LEG))?;
        let mut end = self.on_work(node * CUTS_IN_LEG).max(start);
        let corner = (first + 1..=end / CUTS_IN_LEG).rfind(|&node| self.is_tidy && self.is_corner(node));
        if let Some(corner) = corner {
            end = corner * CUTS_IN_LEG;
        } else if !self.is_stretch_end(end) && self.leg_m(end / CUTS_IN_LEG) > SHORTEST_CUT_LEG_M {
            end = last_where(end, (end / CUTS_IN_LEG + 1) * CUTS_IN_LEG - 1, holds)?;
        }
        let end = self.settled(start, end);
        if end > start || (self.is_stretch_end(start) && holds(start)?) {
            return Ok(end);
        }
        let at = self.node(start).at.position(&self.space.frame);
        Err(if fits_memory(self.space, &flight((start + 1).min(finish))?) {
            let minutes = self.space.profile.endurance_s / 60.0;
            let message = format!(
                "An aircraft cannot work here and get home within its endurance of {minutes:.1} min. Move the launch site nearer."
            );
            Problem::blocking("out_of_range", message).at(at)
        } else {
            Problem::blocking(
                "too_many_items",
                "The way here and back takes more mission items than the autopilot holds.",
            )
            .at(at)
        })
    }

    /// A cut at `end`, moved back if it would begin a line without flying any of it, or part two
    /// legs of a scan at the very corner whose swath they cover together.
    fn settled(&self, start: usize, end: usize) -> usize {
        let stretch = self.route.stretches[self.stretch_at(end)];
        if end == start || !end.is_multiple_of(CUTS_IN_LEG) || self.is_stretch_end(end) {
            end
        } else if end == stretch.first * CUTS_IN_LEG {
            self.on_work(end - 1)
        } else if stretch.task_type == TaskType::Scan {
            let steps_in_two_metres = (2.0 / self.leg_m(end / CUTS_IN_LEG - 1)).min(0.5) * CUTS_IN_LEG as f64;
            (end - steps_in_two_metres.ceil() as usize).max(start)
        } else {
            end
        }
    }

    fn is_stretch_end(&self, place: usize) -> bool {
        place == self.route.stretches[self.stretch_at(place)].last * CUTS_IN_LEG
    }

    /// Whether work ends or turns at a node other than the first.
    fn is_corner(&self, node: usize) -> bool {
        let nodes = &self.route.nodes[node - 1..];
        let heading = |leg: usize| (nodes[leg + 1].at - nodes[leg].at).unit();
        self.is_stretch_end(node * CUTS_IN_LEG) || (nodes[1].work && heading(0).dot(heading(1)) < 0.9999)
    }

    /// The length of the leg that begins at a node.
    fn leg_m(&self, node: usize) -> f64 {
        self.route.nodes[node].at.distance(self.route.nodes[node + 1].at)
    }

    /// A node beyond which no sortie from node `first` can get, by its length and its number of points alone.
    fn last_possible(&self, first: usize, last: usize) -> usize {
        let nodes = &self.route.nodes[..=last.min(first + self.space.profile.max_mission_items as usize)];
        let mut left_m = self.seconds * self.space.speed_m_s;
        let beyond = (first + 2..nodes.len()).find(|&node| {
            left_m -= nodes[node - 1].at.distance(nodes[node].at);
            left_m < 0.0
        });
        beyond.unwrap_or(nodes.len() - 1)
    }

    /// The last stretch that begins at or before a place.
    fn stretch_at(&self, place: usize) -> usize {
        self.route.stretches.partition_point(|stretch| stretch.first * CUTS_IN_LEG <= place) - 1
    }

    /// The place itself, or the end of the work before it if it is on a link.
    fn on_work(&self, place: usize) -> usize {
        place.min(self.route.stretches[self.stretch_at(place)].last * CUTS_IN_LEG)
    }

    fn node(&self, place: usize) -> Node {
        let leg = &self.route.nodes[place / CUTS_IN_LEG..];
        match place % CUTS_IN_LEG {
            0 => leg[0],
            steps => leg[0].towards(&leg[1], steps as f64 / CUTS_IN_LEG as f64),
        }
    }

    fn nodes(&self, start: usize, end: usize) -> Vec<Node> {
        let first = Node { work: false, ..self.node(start) };
        let between = (start / CUTS_IN_LEG + 1..end.div_ceil(CUTS_IN_LEG)).map(|node| self.route.nodes[node]);
        [first].into_iter().chain(between).chain((end > start).then(|| self.node(end))).collect()
    }
}
