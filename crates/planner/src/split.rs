//! Cutting a route into sorties that fit a battery, a tank and the autopilot's memory.

use artex_airspace::{Airspace, ITEMS_PER_ACTION, Node, Xy, flight_times, mission_items, round_trip};
use artex_mission::{Problem, TaskType};

use crate::control::Stage;
use crate::fleet::Craft;
use crate::route::Route;
use crate::scene::Scene;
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

/// Whether a path from the ground to the ground can be flown in `seconds` on one tank, with items
/// to spare for another transit.
pub(crate) fn fits(scene: &Scene, craft: &Craft, path: &[Node], seconds: f64) -> bool {
    let work_m = || path.windows(2).filter(|leg| leg[1].work).map(|leg| leg[0].at.distance(leg[1].at)).sum::<f64>();
    fits_memory(scene, craft, path)
        && (craft.tank_m.is_infinite() || work_m() <= craft.tank_m + 0.01)
        && flight_times(path, &craft.profile)[path.len() - 1] <= seconds
}

fn fits_memory(scene: &Scene, craft: &Craft, path: &[Node]) -> bool {
    let share = if scene.source.is_some() { 0.9 } else { 0.97 };
    let items = mission_items(path) + ITEMS_PER_ACTION * scene.script.borrow().most_other_cues(path);
    items as f64 <= share * f64::from(craft.profile.max_mission_items)
}

/// The fewest pieces. They end where lines end, and leave time to spare, if that takes no more of them.
pub(crate) fn split(scene: &Scene, route: &Route, berth: Berth) -> Result<Vec<Piece>, Problem> {
    let (space, usable_s) = (&route.who.airspace(scene), route.who.craft.usable_s);
    let cutter = |share: f64, is_tidy| Cutter { scene, space, route, berth, seconds: usable_s * share, is_tidy };
    let tight = cutter(1.0, false).pieces(MOST_SORTIES)?;
    if tight.len() == 1 {
        return Ok(tight);
    }
    let tidy = [0.95, 1.0].into_iter().find_map(|share| cutter(share, true).pieces(tight.len()).ok());
    let mut pieces = tidy.unwrap_or(tight);
    // The run-out of a line is not worth a sortie.
    pieces.retain(|piece| piece.task_type != TaskType::Scan || piece.nodes.iter().any(|node| node.work));
    Ok(pieces)
}

struct Cutter<'a> {
    scene: &'a Scene<'a>,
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
            self.scene.control.report(Stage::Split, start, finish)?;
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
        let (craft, out) = (&self.route.who.craft, self.berth.transit(self.space, &self.node(start))?);
        let flight = |end: usize| {
            let back = self.space.reversed(self.berth.transit(self.space, &self.node(end))?);
            Ok(round_trip(&out, &self.nodes(start, end), &back))
        };
        let holds = |end: usize| flight(self.on_work(end)).map(|path| fits(self.scene, craft, &path, self.seconds));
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
        Err(if fits_memory(self.scene, craft, &flight((start + 1).min(finish))?) {
            let minutes = craft.profile.endurance_s / 60.0;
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
        let mut left_s = self.seconds;
        let beyond = (first + 2..nodes.len()).find(|&node| {
            left_s -= nodes[node - 1].at.distance(nodes[node].at) / nodes[node].speed_m_s;
            left_s < 0.0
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
        // What is done at a cut has been done by the sortie that ended there.
        let is_cut = start != self.route.stretches[self.stretch_at(start)].first * CUTS_IN_LEG;
        let first = self.node(start);
        let first = Node { work: false, marks: if is_cut { first.marks.underway() } else { first.marks }, ..first };
        let between = (start / CUTS_IN_LEG + 1..end.div_ceil(CUTS_IN_LEG)).map(|node| self.route.nodes[node]);
        [first].into_iter().chain(between).chain((end > start).then(|| self.node(end))).collect()
    }
}
