//! The order and direction in which to fly a set of lines.
//!
//! A tour is a list of line ends: the start, each line's entry and exit, and the finish. It is
//! improved by reversing and moving stretches, and shaken by seeded random changes.

use artex_airspace::{Obstacles, Xy};

use crate::fleet::Craft;

/// Above this many lines, their order is kept and only their directions are chosen.
const MOST_LINES: usize = 600;
const NEIGHBOURS: usize = 6;
const GAIN_M: f64 = 1e-3;

/// What flying between lines costs, in metres at cruise speed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Costs {
    /// The cost of turning right round. Any corner costs in proportion to its change of velocity.
    pub reversal_m: f64,
}

/// The end of a line, and the direction in which it is left. The start and finish have none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub at: Xy,
    pub outward: Xy,
}

impl End {
    pub fn free(at: Xy) -> Self {
        Self { at, outward: Xy::default() }
    }
}

impl Costs {
    pub fn of(craft: &Craft) -> Self {
        Self { reversal_m: craft.speed_m_s.powi(2) / craft.profile.acceleration_m_s2 }
    }

    /// The same as [`Self::link_m`], more quickly, for turning back into a parallel line.
    #[inline(always)]
    pub fn u_turn_m(&self, ahead_m: f64, aside_m: f64) -> f64 {
        let length = (ahead_m * ahead_m + aside_m * aside_m).sqrt() + 1e-9;
        length + (1.0 + aside_m / length).sqrt() * self.reversal_m
    }

    /// A straight link and the corners at its ends.
    #[inline]
    pub fn link_m(&self, from: &End, to: &End) -> f64 {
        let step = to.at - from.at;
        let length = step.length();
        let heading = if length > 1e-6 { step * (1.0 / length) } else { from.outward };
        length + ((from.outward - heading).length() + (to.outward + heading).length()) * self.reversal_m / 2.0
    }
}

/// The ends of line `n` are `2n` and `2n + 1`; the start and the finish come after them.
struct Tour<'a> {
    ends: Vec<End>,
    costs: Costs,
    obstacles: Option<&'a Obstacles>,
    /// The cost of each link once it has been asked for; empty for a tour too long to search.
    known: Vec<f32>,
    /// Links join positions `2n` and `2n + 1`.
    path: Vec<usize>,
    position: Vec<usize>,
}

/// The lines in a quick order from `start` to `finish`, each as its index and whether it is flown
/// backwards, and the cost of the links. The order given is the first guess. More `shakes` find better orders.
pub(crate) fn order(
    lines: &[[Xy; 2]],
    [start, finish]: [Xy; 2],
    costs: Costs,
    obstacles: Option<&Obstacles>,
    shakes: usize,
) -> (Vec<(usize, bool)>, f64) {
    let both_ends =
        |&[a, b]: &[Xy; 2]| [End { at: a, outward: (a - b).unit() }, End { at: b, outward: (b - a).unit() }];
    let ends: Vec<End> = lines.iter().flat_map(both_ends).chain([start, finish].map(End::free)).collect();
    let count = ends.len();
    let known = if lines.len() <= MOST_LINES { vec![f32::NAN; count * count] } else { Vec::new() };
    let path = [count - 2].into_iter().chain(0..count - 2).chain([count - 1]).collect();
    let obstacles = obstacles.filter(|obstacles| !obstacles.is_empty());
    let mut tour = Tour { ends, costs, obstacles, known, path, position: vec![0; count] };
    tour.choose_directions();
    if (2..=MOST_LINES).contains(&lines.len()) {
        tour.search(shakes);
    }
    (tour.path[1..count - 1].iter().step_by(2).map(|entry| (entry / 2, entry % 2 == 1)).collect(), tour.cost_m())
}

impl Tour<'_> {
    #[inline]
    fn link_m(&mut self, a: usize, b: usize) -> f64 {
        let slot = a.min(b) * self.ends.len() + a.max(b);
        match self.known.get(slot) {
            Some(known) if !known.is_nan() => f64::from(*known),
            _ => self.measure(a, b, slot),
        }
    }

    fn measure(&mut self, a: usize, b: usize, slot: usize) -> f64 {
        let (from, to) = (&self.ends[a], &self.ends[b]);
        let mut cost = self.costs.link_m(from, to);
        if self.obstacles.is_some_and(|obstacles| !obstacles.is_clear(from.at, to.at)) {
            // About half a circle around whatever is in the way, which is far quicker to guess than to find.
            cost += from.at.distance(to.at) / 2.0 + self.costs.reversal_m;
        }
        if let Some(known) = self.known.get_mut(slot) {
            *known = cost as f32;
        }
        f64::from(cost as f32)
    }

    fn cost_m(&mut self) -> f64 {
        (0..self.path.len()).step_by(2).map(|at| self.link_m(self.path[at], self.path[at + 1])).sum()
    }

    /// The best direction for every line in the present order.
    fn choose_directions(&mut self) {
        let last = self.path.len() - 1;
        // For each of the two ways to fly a line: the cost so far, its exit, and the way the line before is flown.
        let mut steps = vec![[(0.0, self.path[0], 0); 2]];
        for at in (1..=last).step_by(2) {
            let before = steps[steps.len() - 1];
            let (entry, exit) = (self.path[at], self.path[(at + 1).min(last)]);
            steps.push([(entry, exit), (exit, entry)].map(|(entry, exit)| {
                let [first, second] = before.map(|(cost, from, _)| cost + self.link_m(from, entry));
                (first.min(second), exit, usize::from(second < first))
            }));
        }
        let mut way = 0;
        for line in (1..steps.len() - 1).rev() {
            way = steps[line + 1][way].2;
            if way == 1 {
                self.path.swap(2 * line - 1, 2 * line);
            }
        }
    }

    fn search(&mut self, shakes: usize) {
        let neighbours = self.neighbours();
        let lines = self.path.len() / 2 - 1;
        let all: Vec<usize> = (0..self.path.len()).collect();
        self.improve(&neighbours, all.clone());
        let mut best = (self.cost_m(), self.path.clone());
        let mut random = fastrand::Rng::with_seed(1);
        for shake in 0..shakes.min(20 * lines) {
            let mut cuts = [(); 3].map(|()| 2 * random.u32(0..=lines as u32) as usize + 1);
            cuts.sort_unstable();
            let [first, middle, last] = cuts;
            let mut touched: Vec<usize> = cuts.iter().flat_map(|&cut| [self.path[cut - 1], self.path[cut]]).collect();
            match shake % 3 {
                0 => self.path[first..last].rotate_left(middle - first),
                1 => self.path[first..middle].chunks_exact_mut(2).for_each(|line| line.swap(0, 1)),
                _ => {
                    self.path[first..last].reverse();
                    self.choose_directions();
                    touched.extend([self.path[first], self.path[last - 1]]);
                }
            }
            self.improve(&neighbours, touched);
            let cost = self.cost_m();
            if cost < best.0 + GAIN_M {
                best = (cost, self.path.clone());
            }
            self.path.copy_from_slice(&best.1);
        }
        self.choose_directions();
        self.improve(&neighbours, all);
    }

    /// For each end, the nearest ends of other lines.
    fn neighbours(&self) -> Vec<Vec<usize>> {
        let nearest = |end: usize| {
            let mut near: Vec<(f64, usize)> = Vec::with_capacity(NEIGHBOURS + 1);
            for other in (0..self.ends.len()).filter(|other| other / 2 != end / 2) {
                let step = self.ends[other].at - self.ends[end].at;
                let squared = step.dot(step);
                if near.len() < NEIGHBOURS || squared < near[NEIGHBOURS - 1].0 {
                    near.insert(near.partition_point(|known| known.0 <= squared), (squared, other));
                    near.truncate(NEIGHBOURS);
                }
            }
            near.into_iter().map(|(_, other)| other).collect()
        };
        (0..self.ends.len()).map(nearest).collect()
    }

    /// Makes every gainful move that links a `touched` end to a neighbour, and those that follow from it.
    fn improve(&mut self, neighbours: &[Vec<usize>], mut touched: Vec<usize>) {
        self.locate(0, self.path.len());
        while let Some(end) = touched.pop() {
            if let Some(links) = neighbours[end].iter().find_map(|&other| self.relink(end, other, neighbours)) {
                touched.extend(links);
            }
        }
    }

    fn locate(&mut self, from: usize, to: usize) {
        for at in from..to {
            self.position[self.path[at]] = at;
        }
    }

    #[inline]
    fn partner(&self, end: usize) -> usize {
        self.path[self.position[end] ^ 1]
    }

    /// Links `a` to `b` by changing two or three links, if that gains. Returns the ends involved.
    fn relink(&mut self, a: usize, b: usize, neighbours: &[Vec<usize>]) -> Option<[usize; 6]> {
        let (a_left, b_left) = (self.partner(a), self.partner(b));
        let gain = self.link_m(a, a_left) - self.link_m(a, b);
        if gain <= GAIN_M {
            return None;
        }
        let gain = gain + self.link_m(b, b_left);
        let (at_a, at_b) = (self.position[a], self.position[b]);
        if at_a % 2 == at_b % 2 {
            if gain - self.link_m(a_left, b_left) <= GAIN_M {
                return None;
            }
            self.reverse(a, b);
            return Some([a, b, a_left, b_left, a, b]);
        }
        // Linking an exit to an entry cuts a stretch loose or closes it into a loop; a third link mends that.
        let (exit, entry) = if at_a % 2 == 0 { (at_a, at_b) } else { (at_b, at_a) };
        for &c in &neighbours[b_left] {
            let (at_c, c_left) = (self.position[c], self.partner(c));
            let is_between = exit.min(entry) < at_c && at_c < exit.max(entry);
            let is_other_link = at_c / 2 != at_a / 2 && at_c / 2 != at_b / 2;
            let mends = is_other_link && if exit < entry { !is_between } else { is_between };
            if !mends || gain - self.link_m(b_left, c) + self.link_m(c, c_left) - self.link_m(c_left, a_left) <= GAIN_M
            {
                continue;
            }
            let links = [[a, b], [b_left, c], [c_left, a_left]];
            if self.rejoin(&links) {
                return Some([a, b, c, a_left, b_left, c_left]);
            }
        }
        None
    }

    /// Reverses the stretch between the links of two exits, or of two entries.
    fn reverse(&mut self, a: usize, b: usize) {
        let (first, second) = (self.position[a] | 1, self.position[b] | 1);
        self.path[first.min(second)..first.max(second)].reverse();
        self.locate(first.min(second), first.max(second));
    }

    /// Follows the tour with three links replaced, and keeps the result if it still takes in every line.
    fn rejoin(&mut self, links: &[[usize; 2]; 3]) -> bool {
        let count = self.path.len();
        let mut path = Vec::with_capacity(count);
        let mut exit = count - 2;
        while path.len() < count {
            let new = links.iter().find_map(|&[a, b]| if a == exit { Some(b) } else { (b == exit).then_some(a) });
            let entry = new.unwrap_or_else(|| self.partner(exit));
            path.extend([exit, entry]);
            if entry == count - 1 {
                break;
            }
            exit = entry ^ 1;
        }
        let is_whole = path.len() == count;
        if is_whole {
            self.path = path;
            self.locate(0, count);
        }
        is_whole
    }
}
