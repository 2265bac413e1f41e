//! Giving each aircraft a pad and a transit height, such that all can be in the air at once.

use std::f64::consts::TAU;

use artex_airspace::{Airspace, Node, Occupied, Xy, validate_leg_height};
use artex_mission::Problem;

use crate::control::Stage;
use crate::ground::nearest_sample;
use crate::route::Route;
use crate::scene::Scene;
use crate::settings::work_limits;
use crate::share::Who;
use crate::split::{Berth, Piece, fits, split};

/// How many of each aircraft's sorties are kept clear of the others'. Later ones seldom fly in step.
const SORTIES_CHECKED: usize = 4;
/// How many transits may be built for a whole fleet in one round.
const MOST_TRANSITS: usize = 12_000;
const ROUNDS: usize = 4;

/// One aircraft and all that it flies.
pub(crate) struct Duty {
    pub who: Who,
    pub berth: Berth,
    pub pieces: Vec<Piece>,
}

/// An aircraft that has its berth, and the air that its transits take up.
struct Placed {
    aircraft: usize,
    berth: Berth,
    transits: Vec<Occupied>,
    conflicts: usize,
}

struct Fleet<'a> {
    scene: &'a Scene<'a>,
    duties: &'a [Duty],
    /// For each aircraft, the air that its first sorties' routes take up.
    routes: Vec<Vec<Occupied>>,
}

pub(crate) fn assign(scene: &Scene, routes: &[Route]) -> Result<Vec<Duty>, Problem> {
    let from_site = |route: &Route| {
        let berth = Berth { pad: scene.sites[route.who.site].at, transit_height_m: scene.cruise_height_m() };
        Ok(Duty { who: route.who, berth, pieces: split(scene, route, berth)? })
    };
    let mut duties: Vec<Duty> = routes.iter().map(from_site).collect::<Result<_, Problem>>()?;
    let occupied =
        |duty: &Duty| duty.pieces.iter().take(SORTIES_CHECKED).map(|piece| Occupied::along(&piece.nodes)).collect();
    let placed = Fleet { scene, duties: &duties, routes: duties.iter().map(occupied).collect() }.place_all()?;

    for Placed { aircraft, berth, .. } in placed {
        let (duty, who) = (&mut duties[aircraft], routes[aircraft].who);
        let space = who.airspace(scene);
        let still_fits = |piece: &Piece| {
            berth.flight(&space, &piece.nodes).is_ok_and(|path| fits(scene, &who.craft, &path, who.craft.usable_s))
        };
        if berth != duty.berth && !duty.pieces.iter().all(still_fits) {
            duty.pieces = split(scene, &routes[aircraft], berth)?;
        }
        duty.berth = berth;
    }
    Ok(duties)
}

impl Fleet<'_> {
    /// Places one aircraft after another. Any that is left with conflicts chooses first in the next round.
    fn place_all(&self) -> Result<Vec<Placed>, Problem> {
        let conflicts = |placed: &[Placed]| placed.iter().map(|one| one.conflicts).sum::<usize>();
        let mut best = self.place_in_order((0..self.duties.len()).collect())?;
        let next_order = |placed: &[Placed]| {
            let (troubled, clear): (Vec<_>, Vec<_>) = placed.iter().partition(|one| one.conflicts > 0);
            troubled.iter().rev().chain(&clear).map(|one| one.aircraft).collect::<Vec<_>>()
        };
        let mut order = next_order(&best);
        for _ in 1..ROUNDS {
            if conflicts(&best) == 0 {
                break;
            }
            let Ok(placed) = self.place_in_order(order) else { break };
            order = next_order(&placed);
            if conflicts(&placed) < conflicts(&best) {
                best = placed;
            }
        }
        Ok(best)
    }

    fn place_in_order(&self, order: Vec<usize>) -> Result<Vec<Placed>, Problem> {
        let mut placed = Vec::new();
        for aircraft in order {
            self.scene.control.report(Stage::Place, placed.len(), self.duties.len())?;
            placed.push(self.place(aircraft, &placed)?);
        }
        Ok(placed)
    }

    /// The most convenient berth among those with the fewest conflicts.
    fn place(&self, aircraft: usize, placed: &[Placed]) -> Result<Placed, Problem> {
        let duty = &self.duties[aircraft];
        let (space, separation_m) = (duty.who.airspace(self.scene), self.scene.settings.limits.separation_m);
        let routes =
            self.routes.iter().enumerate().filter(|(other, _)| *other != aircraft).flat_map(|(_, routes)| routes);
        let columns = self.waiting_columns(aircraft, placed)?;
        let others: Vec<&Occupied> =
            placed.iter().flat_map(|one| &one.transits).chain(routes).chain(&columns).collect();
        let pieces = duty.pieces.iter().take(SORTIES_CHECKED);
        let ends: Vec<Node> = pieces.flat_map(|piece| [piece.nodes[0], piece.nodes[piece.nodes.len() - 1]]).collect();
        // What a transit meets at the work itself, no berth can avoid.
        let avoidable =
            |end: &Node| others.iter().copied().filter(|other| !other.conflicts(&[*end], separation_m)).collect();
        let avoidable: Vec<Vec<&Occupied>> = ends.iter().map(avoidable).collect();

        let (mut best, mut problem, mut built) = (None::<Placed>, None, 0);
        for berth in self.candidates(&space, aircraft, placed) {
            let to_beat = best.as_ref().map_or(usize::MAX, |best| best.conflicts);
            if to_beat == 0 || (best.is_some() && built > MOST_TRANSITS / self.duties.len()) {
                break;
            }
            let mut attempt = || {
                let (mut transits, mut conflicts) = (Vec::new(), 0);
                for (index, (end, others)) in ends.iter().zip(&avoidable).enumerate() {
                    built += 1;
                    let transit = berth.transit(&space, end)?;
                    // The first sorties certainly fly together, so theirs count for more.
                    let weight = if index < 2 { 3 } else { 1 };
                    conflicts += weight * others.iter().filter(|other| other.conflicts(&transit, separation_m)).count();
                    if conflicts >= to_beat {
                        return Ok(None);
                    }
                    transits.push(transit);
                }
                transits.iter().try_for_each(|transit| check_over_source(self.scene, transit))?;
                Ok(Some(Placed {
                    aircraft,
                    berth,
                    transits: transits.iter().map(|path| Occupied::along(path)).collect(),
                    conflicts,
                }))
            };
            match attempt() {
                Ok(better) => best = better.or(best),
                Err(first) => problem = problem.or(Some(first)),
            }
        }
        best.ok_or_else(|| {
            let message = "There is no room near this launch site for a pad for every aircraft, a separation apart and clear of zones.";
            problem.unwrap_or_else(|| Problem::blocking("no_room_for_pads", message).at(self.scene.sites[duty.who.site].position))
        })
    }

    /// Whether an aircraft is the one that stands exactly on its site.
    fn is_first_at_site(&self, aircraft: usize) -> bool {
        let sites = &self.scene.sites;
        let is_near = |other: &Duty| {
            sites[other.who.site].at.distance(sites[self.duties[aircraft].who.site].at) < self.pad_pitch_m()
        };
        !self.duties[..aircraft].iter().any(is_near)
    }

    /// The least air that aircraft will need above sites whose first aircraft has not been placed yet.
    fn waiting_columns(&self, aircraft: usize, placed: &[Placed]) -> Result<Vec<Occupied>, Problem> {
        let is_waiting = |other: &usize| {
            *other != aircraft && self.is_first_at_site(*other) && placed.iter().all(|one| one.aircraft != *other)
        };
        let column =
            |other: usize| self.duties[other].who.airspace(self.scene).least_column(self.duties[other].berth.pad);
        (0..self.duties.len()).filter(is_waiting).map(column).collect()
    }

    fn pad_pitch_m(&self) -> f64 {
        (1.5 * self.scene.settings.limits.separation_m).max(5.0)
    }

    /// Every free pad at every height, the most convenient first.
    fn candidates(&self, space: &Airspace, aircraft: usize, placed: &[Placed]) -> Vec<Berth> {
        let (altitude_m, cruise_m, limits) =
            (self.scene.settings.altitude_m, self.scene.cruise_height_m(), space.limits);
        let site = self.scene.sites[self.duties[aircraft].who.site].at;
        let is_alone = self.duties.len() == 1;
        let above_site = [Node { at: site, ..self.duties[aircraft].pieces[0].nodes[0] }];
        let is_under_work =
            self.routes.iter().flatten().any(|route| route.conflicts(&above_site, 1.5 * self.pad_pitch_m()));
        // In seconds. Any worker may claim any task, so heights that also suit other pads are preferred.
        let inconvenience = |berth: &Berth| {
            let height_m = berth.transit_height_m;
            let is_shared = placed.iter().any(|one| one.berth.transit_height_m == height_m);
            let tolls = [
                (is_alone && height_m == cruise_m, -1e3),
                (!is_alone && (height_m - altitude_m).abs() < limits.separation_m - 0.01, 150.0),
                (is_shared, 60.0),
                (height_m - limits.separation_m < limits.clearance_m, 50.0),
                // A climb through the work would bar it; elsewhere, high transits leave room to get out under them.
                (height_m > altitude_m && is_under_work, 70.0),
                (height_m < altitude_m && !is_under_work, 20.0),
            ];
            let tolls: f64 = tolls.iter().filter(|toll| toll.0).map(|toll| toll.1).sum();
            tolls + 0.5 * (height_m - altitude_m).abs() + 0.5 * berth.pad.distance(site)
        };
        let mut heights = space.transit_heights(altitude_m);
        if heights.iter().all(|height_m| (height_m - cruise_m).abs() > 5.0) || is_alone {
            heights.push(cruise_m);
        }
        let pads = if self.is_first_at_site(aircraft) { vec![site] } else { self.free_pads(space, aircraft, placed) };
        let berths =
            pads.iter().flat_map(|&pad| heights.iter().map(move |&transit_height_m| Berth { pad, transit_height_m }));
        let mut berths: Vec<(f64, Berth)> = berths.map(|berth| (inconvenience(&berth), berth)).collect();
        berths.sort_by(|a, b| a.0.total_cmp(&b.0));
        berths.into_iter().map(|(_, berth)| berth).collect()
    }

    /// Places on rings around an aircraft's site that are clear of zones and of other pads.
    fn free_pads(&self, space: &Airspace, aircraft: usize, placed: &[Placed]) -> Vec<Xy> {
        let (scene, site) = (self.scene, self.duties[aircraft].who.site);
        let rings = (1..=5 + self.duties.len() as u32 / 6).flat_map(|ring| {
            let count = (6 * (ring + 1)).min(18);
            let radius_m = f64::from(ring) * self.pad_pitch_m();
            (0..count).map(move |step| Xy::heading(TAU * f64::from(step) / f64::from(count)) * radius_m)
        });
        let taken: Vec<Xy> =
            placed.iter().map(|one| one.berth.pad).chain(scene.sites.iter().map(|site| site.at)).collect();
        let mut pads: Vec<Xy> = Vec::new();
        for offset in rings {
            let pad = nearest_sample(scene.ground(site), &scene.frame, scene.sites[site].at + offset);
            let is_apart = taken.iter().all(|other| other.distance(pad) > 0.8 * self.pad_pitch_m());
            if is_apart && !pads.contains(&pad) && space.is_open_to_the_sky(pad) {
                pads.push(pad);
            }
        }
        pads
    }
}

/// Transits follow the sampled ground, which may have missed something that the source has.
fn check_over_source(scene: &Scene, transit: &[Node]) -> Result<(), Problem> {
    let Some(source) = scene.source else { return Ok(()) };
    (2..transit.len()).try_for_each(|number| {
        let leg @ [from, to] = [&transit[number - 1], &transit[number]];
        let limits = if from.at == to.at { work_limits(scene.settings) } else { scene.settings.limits };
        validate_leg_height(&scene.frame, number, leg, source, &limits)
    })
}
