//! A mission that has passed its checks, laid out around its first launch site.

use std::cell::OnceCell;

use artex_airspace::{Airspace, MAX_RANGE_M, Obstacles, Xy, check_aircraft, check_range, rough_distance_m};
use artex_mission::{
    Feature, Geometry, Ground, LatLon, LocalFrame, Mission, Problem, Role, Settings, Terrain, TerrainExtract,
};

use crate::ground;
use crate::shapes::{check_form, check_inside, fault};

const MOST_AIRCRAFT: f64 = 50.0;
const MOST_SITES: usize = 50;
const MOST_WORK_SHAPES: usize = 2_000;
const MOST_VERTICES: usize = 200_000;
const MOST_OBSTACLE_VERTICES: usize = 10_000;
/// Beyond this, a zone's vertex cannot be placed on the plane.
const HORIZON_M: f64 = 2_000_000.0;

/// A place where aircraft take off.
pub(crate) struct Site {
    pub position: LatLon,
    pub at: Xy,
    /// Sampled when first needed.
    ground: OnceCell<TerrainExtract>,
}

/// The checked input.
pub(crate) struct Scene<'a> {
    pub settings: &'a Settings,
    pub frame: LocalFrame,
    pub work: Vec<&'a Feature>,
    pub sites: Vec<Site>,
    /// Those within reach.
    pub zones: Vec<Geometry>,
    pub fences: Vec<Geometry>,
    pub obstacles: Obstacles,
    /// `None` where the ground is stated to be flat.
    pub source: Option<&'a dyn Terrain>,
}

impl<'a> Scene<'a> {
    pub fn new(mission: &'a Mission, terrain: Option<&'a dyn Terrain>) -> Result<Self, Vec<Problem>> {
        let settings = &mission.settings;
        let with_role = |is_role: fn(&Role) -> bool| -> Vec<&Feature> {
            mission.features.iter().filter(|feature| is_role(&feature.role)).collect()
        };
        let work = with_role(|role| matches!(role, Role::Work { .. }));
        let sites = with_role(|role| *role == Role::LaunchSite);
        let fences = with_role(|role| *role == Role::Fence);
        let mut zones = with_role(|role| role.is_no_fly());

        let mut problems = missing(&work, &sites, settings, terrain.is_some());
        problems.extend(check_settings(settings));
        problems
            .extend(with_role(|role| *role != Role::Unused).into_iter().filter_map(|shape| check_form(shape).err()));
        problems.extend(too_many("launch sites", sites.len(), MOST_SITES));
        problems.extend(too_many("routes and fields", work.len(), MOST_WORK_SHAPES));
        problems.extend(too_many("vertices of routes and fields", vertices(&work).count(), MOST_VERTICES));
        refuse(problems)?;

        let positions: Vec<LatLon> = vertices(&sites).collect();
        let frame = LocalFrame::new(positions[0]);
        let site = |position| Site { position, at: Xy::of(&frame, position), ground: OnceCell::new() };
        let beyond = |shape: &Feature, range_m: f64| {
            let distances = shape.geometry.vertices().map(|vertex| vertex.position());
            distances.map(|at| (at, rough_distance_m(positions[0], at))).find(|(_, metres)| *metres > range_m)
        };
        let too_far = |shape: &&Feature, range_m: f64| {
            let (at, metres) = beyond(shape, range_m)?;
            let (km, limit_km) = (metres / 1000.0, range_m / 1000.0);
            let text = format!("reaches {km:.0} km from the first launch site, and the limit is {limit_km} km");
            Some(fault("too_far", shape, &text).at(at))
        };
        let sites_here: Vec<Site> = positions.iter().copied().map(site).collect();
        zones.retain(|zone| is_within_reach(zone, &frame, &sites_here, settings));
        let obstacles = [&zones[..], &fences[..]].concat();
        let mut problems: Vec<_> = work.iter().chain(&sites).filter_map(|shape| too_far(shape, MAX_RANGE_M)).collect();
        problems.extend(obstacles.iter().filter_map(|shape| too_far(shape, HORIZON_M)));
        problems.extend(too_many("vertices of zones and fences", vertices(&obstacles).count(), MOST_OBSTACLE_VERTICES));
        refuse(problems)?;
        refuse(obstacles.iter().filter_map(|shape| check_inside(&frame, shape).err()).collect())?;

        let [zones, fences] =
            [zones, fences].map(|shapes| shapes.iter().map(|s| s.geometry.clone()).collect::<Vec<_>>());
        let obstacles = Obstacles::new(&frame, &zones, &fences, settings.limits.zone_margin_m);
        let source = terrain.filter(|terrain| terrain.resolution_m().is_some());
        let scene = Self { settings, frame, work, sites: sites_here, zones, fences, obstacles, source };
        refuse(
            scene.sites.iter().zip(sites).filter_map(|(site, shape)| scene.check_site(site, shape).err()).collect(),
        )?;
        Ok(scene)
    }

    /// The airspace for flights from one site.
    pub fn airspace(&self, site: usize) -> Airspace<'_> {
        Airspace { ground: self.ground(site), source: self.source, ..self.unsampled_airspace() }
    }

    /// The airspace over the elevation source itself, for questions that no site bears on.
    pub fn unsampled_airspace(&self) -> Airspace<'_> {
        let (Settings { limits, speed_m_s, .. }, profile) = (self.settings, self.settings.fleet[0].profile);
        let (limits, speed_m_s) = (*limits, *speed_m_s);
        let ground = self.source.unwrap_or(&TerrainExtract::Flat);
        Airspace { frame: self.frame, obstacles: &self.obstacles, ground, source: None, limits, profile, speed_m_s }
    }

    /// The ground that tasks from one site take their extracts from.
    pub fn ground(&self, site: usize) -> &TerrainExtract {
        let site = &self.sites[site];
        site.ground.get_or_init(|| ground::sample(self, site))
    }

    pub fn nearest_site(&self, to: Xy) -> &Site {
        let distance = |site: &Site| site.at.distance(to);
        self.sites.iter().fold(&self.sites[0], |best, site| if distance(site) < distance(best) { site } else { best })
    }

    fn check_site(&self, site: &Site, shape: &Feature) -> Result<(), Problem> {
        if !self.obstacles.is_free(site.at) {
            return Err(fault(
                "pad_in_zone",
                shape,
                "is in a no-fly zone, outside the fence, or within the zone margin of one",
            ));
        }
        if self.source.is_some() && site.position.lat.abs() > ground::MOST_LATITUDE {
            return Err(fault("terrain_unknown", shape, "is too near the pole for elevation data to be used"));
        }
        self.unsampled_airspace().standing_on(site.at).map(drop)
    }
}

/// How far from its pad an aircraft can get and still come home on a whole battery.
pub(crate) fn reach_m(settings: &Settings) -> f64 {
    let battery_s = settings.fleet[0].profile.full_battery_s(settings.limits.reserve_percent);
    (battery_s * settings.speed_m_s / 2.0).min(3.0 * MAX_RANGE_M)
}

fn refuse(problems: Vec<Problem>) -> Result<(), Vec<Problem>> {
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn vertices(shapes: &[&Feature]) -> impl Iterator<Item = LatLon> {
    shapes.iter().flat_map(|shape| shape.geometry.vertices()).map(|vertex| vertex.position())
}

fn too_many(what: &str, count: usize, most: usize) -> Option<Problem> {
    (count > most)
        .then(|| Problem::blocking("too_large", format!("The mission has {count} {what}, and the limit is {most}.")))
}

fn missing(work: &[&Feature], sites: &[&Feature], settings: &Settings, has_terrain: bool) -> Vec<Problem> {
    let ground = match &settings.ground {
        Ground::Elevation { name, .. } => {
            format!("The elevation file \"{name}\" is not at hand, so the height of the ground is unknown.")
        }
        _ => {
            "The height of the ground is unknown. Give an elevation file, or state that the ground is flat.".to_owned()
        }
    };
    let checks = [
        (work.is_empty(), "no_work", "The mission has no route or field to fly."),
        (sites.is_empty(), "no_launch_site", "The mission has no launch site."),
        (!has_terrain && settings.ground != Ground::Flat, "ground_unknown", &ground),
    ];
    checks.into_iter().filter(|check| check.0).map(|(_, code, message)| Problem::blocking(code, message)).collect()
}

fn check_settings(settings: &Settings) -> Vec<Problem> {
    let (limits, profile) = (&settings.limits, &settings.fleet[0].profile);
    let mut problems = check_aircraft(profile, limits);
    let own = [
        check_range("number of aircraft", settings.aircraft().into(), 1.0..=MOST_AIRCRAFT, ""),
        check_range("spacing", settings.spacing_m, 0.5..=5_000.0, " m"),
        check_range("speed", settings.speed_m_s, 0.5..=100.0, " m/s"),
        check_range("altitude", settings.altitude_m, 0.5..=5_000.0, " m"),
        match settings.payload {
            artex_mission::Payload::Photos { every_m } => {
                check_range("distance between photos", every_m, 0.1..=10_000.0, " m")
            }
            _ => None,
        },
    ];
    problems.extend(own.into_iter().flatten());
    if problems.is_empty() {
        if let Some((code, breach)) = height_breach(settings.altitude_m, settings) {
            problems.push(Problem::blocking(code, format!("The altitude of {} m is {breach}.", settings.altitude_m)));
        }
        let (speed, top) = (settings.speed_m_s, profile.top_speed_m_s);
        if speed > top {
            let message = format!("The speed of {speed} m/s is above the aircraft's top speed of {top} m/s.");
            problems.push(Problem::blocking("too_fast", message));
        }
    }
    problems
}

/// The code and the words for the limit that a height above the ground breaks.
pub(crate) fn height_breach(height_m: f64, settings: &Settings) -> Option<(&'static str, String)> {
    let limits = &settings.limits;
    if height_m > limits.ceiling_m {
        Some(("above_ceiling", format!("above the ceiling of {} m", limits.ceiling_m)))
    } else if height_m < limits.clearance_m {
        Some(("below_clearance", format!("below the clearance of {} m", limits.clearance_m)))
    } else {
        None
    }
}

/// Whether the box around a zone comes within reach of a site. A file of zones may cover a continent.
fn is_within_reach(zone: &Feature, frame: &LocalFrame, sites: &[Site], settings: &Settings) -> bool {
    let positions = || zone.geometry.vertices().map(|vertex| vertex.position());
    let [low, high] = Xy::bounds(positions().map(|at| Xy::of(frame, at)));
    let reach_m = reach_m(settings) + settings.limits.zone_margin_m + ground::PAD_SURROUND_M;
    positions().any(|at| rough_distance_m(sites[0].position, at) < 2.0 * HORIZON_M)
        && sites.iter().any(|site| site.at.max(low).min(high).distance(site.at) < reach_m)
}
