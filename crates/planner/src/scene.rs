//! A mission that has passed its checks, laid out around its first launch site.

use std::cell::{OnceCell, RefCell};

use artex_airspace::{Airspace, MAX_RANGE_M, Xy, rough_distance_m};
use artex_mission::{
    Action, Feature, Geometry, Ground, LatLon, LocalFrame, Payload, Problem, Role, Settings, Terrain, TerrainExtract,
};

use crate::barriers::Barriers;
use crate::fleet::{self, Craft};
use crate::patterns::{self, Outlook};
use crate::script::Script;
use crate::settings::{check_altitude, refuse, work_limits};
use crate::shapes::{check_form, check_inside, fault};
use crate::{Control, ground};

const MOST_SITES: usize = 50;
const MOST_WORK_SHAPES: usize = 2_000;
const MOST_VERTICES: usize = 200_000;
const MOST_HAZARD_VERTICES: usize = 10_000;
/// Beyond this, a zone's vertex cannot be placed on the plane.
const HORIZON_M: f64 = 2_000_000.0;
/// On the way to low work, obstacles are passed over if that takes no greater height than this.
const HOP_M: f64 = 60.0;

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
    pub control: Control<'a>,
    pub frame: LocalFrame,
    pub work: Vec<&'a Feature>,
    /// How far the work reaches beyond its shapes.
    pub beyond_m: f64,
    pub sites: Vec<Site>,
    pub fleet: Vec<Craft>,
    pub fences: Vec<Geometry>,
    /// What is within reach, for transits and the highest work.
    pub barriers: Barriers,
    /// The same for lower work, if it has more to fly around.
    low_barriers: Option<Barriers>,
    /// `None` where the ground is stated to be flat.
    pub source: Option<&'a dyn Terrain>,
    pub script: RefCell<Script>,
}

impl<'a> Scene<'a> {
    pub fn new(
        features: &'a [Feature],
        settings: &'a Settings,
        terrain: Option<&'a dyn Terrain>,
        control: Control<'a>,
    ) -> Result<Self, Vec<Problem>> {
        let with_role = |is_role: fn(&Role) -> bool| -> Vec<&Feature> {
            features.iter().filter(|feature| is_role(&feature.role)).collect()
        };
        let work = with_role(|role| matches!(role, Role::Work { .. }));
        let site_shapes = with_role(|role| *role == Role::LaunchSite);
        let mut problems = missing(&work, &site_shapes, settings, terrain.is_some());
        problems
            .extend(with_role(|role| *role != Role::Unused).into_iter().filter_map(|shape| check_form(shape).err()));
        problems.extend(too_many("launch sites", site_shapes.len(), MOST_SITES));
        problems.extend(too_many("routes and fields", work.len(), MOST_WORK_SHAPES));
        problems.extend(too_many("vertices of routes and fields", vertices(&work).count(), MOST_VERTICES));
        refuse(problems)?;
        let fleet = fleet::muster(settings, &site_shapes).map_err(|problem| vec![problem])?;
        check_altitude(settings).map_err(|problem| vec![problem])?;

        let origin = vertices(&site_shapes).next().unwrap_or_default();
        let frame = LocalFrame::new(origin);
        let site = |position| Site { position, at: Xy::of(&frame, position), ground: OnceCell::new() };
        let sites: Vec<Site> = vertices(&site_shapes).map(site).collect();
        let (mut outlooks, mut problems) = (Vec::new(), Vec::new());
        for shape in &work {
            match too_far(shape, origin, MAX_RANGE_M).map_or_else(|| patterns::outlook(settings, &frame, shape), Err) {
                Ok(outlook) => outlooks.push(outlook),
                Err(problem) => problems.push(problem),
            }
        }
        let reach_m = reach_m(settings, &fleet) + settings.limits.zone_margin_m + ground::PAD_SURROUND_M;
        let drawn = features.iter().chain(outlooks.iter().flat_map(|outlook: &Outlook| &outlook.hazards));
        let hazards: Vec<&Feature> = drawn.filter(|shape| is_hazard_within(shape, reach_m, &frame, &sites)).collect();
        problems.extend(site_shapes.iter().filter_map(|shape| too_far(shape, origin, MAX_RANGE_M)));
        problems.extend(hazards.iter().filter_map(|shape| too_far(shape, origin, HORIZON_M)));
        let count = vertices(&hazards).count();
        problems.extend(too_many("vertices of zones, obstacles and fences", count, MOST_HAZARD_VERTICES));
        refuse(problems)?;
        refuse(hazards.iter().filter_map(|shape| check_inside(&frame, shape).err()).collect())?;

        let source = terrain.filter(|terrain| terrain.resolution_m().is_some());
        let at_height = |height_m| {
            let ground = source.unwrap_or(&TerrainExtract::Flat);
            Barriers::new(&frame, &hazards, ground, settings.limits.zone_margin_m, height_m)
        };
        let tops = || outlooks.iter().map(|outlook| outlook.top_m);
        let hop_m = HOP_M.min(0.8 * settings.limits.ceiling_m);
        let (barriers, lowest_m) = (at_height(tops().fold(hop_m, f64::max)), tops().fold(f64::INFINITY, f64::min));
        let low_barriers =
            (lowest_m < barriers.height_m && !barriers.structures.is_empty()).then(|| at_height(lowest_m));
        let straight_down = Action::Gimbal { pitch_deg: -90.0, yaw_deg: 0.0 };
        let scene = Self {
            settings,
            control,
            frame,
            work,
            beyond_m: outlooks.iter().map(|outlook| outlook.beyond_m).fold(0.0, f64::max),
            sites,
            fleet,
            fences: with_role(|role| *role == Role::Fence).iter().map(|fence| fence.geometry.clone()).collect(),
            barriers,
            low_barriers,
            source,
            script: Script::new(matches!(settings.payload, Payload::Survey(_)).then_some(straight_down)).into(),
        };
        let sites = scene.sites.iter().zip(site_shapes);
        refuse(sites.filter_map(|(site, shape)| scene.check_site(site, shape).err()).collect())?;
        Ok(scene)
    }

    /// How many aircraft can take part.
    pub fn aircraft(&self) -> usize {
        self.fleet.iter().map(|craft| craft.count as usize).sum()
    }

    /// The airspace for one type of aircraft on its way from one site.
    pub fn airspace(&self, site: usize, craft: &Craft) -> Airspace<'_> {
        let (profile, speed_m_s) = (craft.profile, craft.speed_m_s);
        Airspace { ground: self.ground(site), source: self.source, profile, speed_m_s, ..self.unsampled_airspace() }
    }

    /// The airspace over the elevation source itself, for questions that no site or aircraft bears on.
    pub fn unsampled_airspace(&self) -> Airspace<'_> {
        Airspace {
            frame: self.frame,
            obstacles: &self.barriers.obstacles,
            structures: &self.barriers.structures,
            above_within_m: 0.0,
            ground: self.source.unwrap_or(&TerrainExtract::Flat),
            source: None,
            limits: self.settings.limits,
            profile: self.fleet[0].profile,
            wind: self.settings.wind,
            speed_m_s: self.fleet[0].speed_m_s,
        }
    }

    /// What stands in the way of work that goes no higher than `top_m`.
    pub fn barriers_at(&self, top_m: f64) -> &Barriers {
        self.low_barriers.as_ref().filter(|_| top_m < self.barriers.height_m).unwrap_or(&self.barriers)
    }

    /// The same airspace, for work that goes no higher than `top_m`.
    pub fn at_work<'s>(&'s self, space: Airspace<'s>, top_m: f64) -> Airspace<'s> {
        let Barriers { obstacles, structures, .. } = self.barriers_at(top_m);
        Airspace { obstacles, structures, limits: work_limits(self.settings), ..space }
    }

    /// The usual height of transits.
    pub fn cruise_height_m(&self) -> f64 {
        self.settings.altitude_m.max(self.settings.limits.clearance_m)
    }

    /// The ground that tasks from one site take their extracts from.
    pub fn ground(&self, site: usize) -> &TerrainExtract {
        let site = &self.sites[site];
        site.ground.get_or_init(|| ground::sample(self, site))
    }

    /// Of the sites that aircraft may stand at, the nearest.
    pub fn nearest_site(&self, to: Xy) -> &Site {
        let is_used = |index: &usize| self.fleet.iter().any(|craft| craft.site.is_none_or(|site| site == *index));
        let nearest =
            (0..self.sites.len()).filter(is_used).min_by_key(|&site| self.sites[site].at.distance(to).to_bits());
        &self.sites[nearest.unwrap_or(0)]
    }

    fn check_site(&self, site: &Site, shape: &Feature) -> Result<(), Problem> {
        let space = self.unsampled_airspace();
        if !space.is_open_to_the_sky(site.at) {
            let text = "is in a no-fly zone, at an obstacle, outside the fence, or within the zone margin of one";
            return Err(fault("pad_in_zone", shape, text));
        }
        if self.source.is_some() && site.position.lat.abs() > ground::MOST_LATITUDE {
            return Err(fault("terrain_unknown", shape, "is too near the pole for elevation data to be used"));
        }
        space.standing_on(site.at).map(drop)
    }
}

/// How far from its pad any aircraft can get and still come home on a whole battery.
pub(crate) fn reach_m(settings: &Settings, fleet: &[Craft]) -> f64 {
    // A route may set speeds of its own, but the way home is flown at the usual one.
    let reach = |craft: &Craft| {
        let pace_s_m = 1.0 / craft.speed_m_s + 1.0 / craft.profile.top_speed_m_s;
        craft.profile.full_battery_s(settings.limits.reserve_percent) / pace_s_m
    };
    fleet.iter().map(reach).fold(0.0, f64::max).min(3.0 * MAX_RANGE_M)
}

fn vertices(shapes: &[&Feature]) -> impl Iterator<Item = LatLon> {
    shapes.iter().flat_map(|shape| shape.geometry.vertices()).map(|vertex| vertex.position())
}

fn too_many(what: &str, count: usize, most: usize) -> Option<Problem> {
    (count > most)
        .then(|| Problem::blocking("too_large", format!("The mission has {count} {what}, and the limit is {most}.")))
}

fn too_far(shape: &Feature, origin: LatLon, range_m: f64) -> Option<Problem> {
    let (at, metres) = vertices(&[shape]).map(|at| (at, rough_distance_m(origin, at))).find(|(_, m)| *m > range_m)?;
    let (km, limit_km) = (metres / 1000.0, range_m / 1000.0);
    let text = format!("reaches {km:.0} km from the first launch site, and the limit is {limit_km} km");
    Some(fault("too_far", shape, &text).at(at))
}

fn missing(work: &[&Feature], sites: &[&Feature], settings: &Settings, has_terrain: bool) -> Vec<Problem> {
    let ground = match &settings.ground {
        Ground::Elevation { name, .. } => {
            format!("The elevation file \"{name}\" is not at hand, so the height of the ground is unknown.")
        }
        _ => "The height of the ground is unknown. Give an elevation file, use elevation tiles, or state that the ground is flat."
            .to_owned(),
    };
    let checks = [
        (work.is_empty(), "no_work", "The mission has no route or field to fly."),
        (sites.is_empty(), "no_launch_site", "The mission has no launch site."),
        (!has_terrain && settings.ground != Ground::Flat, "ground_unknown", &ground),
    ];
    checks.into_iter().filter(|check| check.0).map(|(_, code, message)| Problem::blocking(code, message)).collect()
}

/// Whether a shape is a fence, or a zone or an obstacle whose box comes within `reach_m` of a site.
/// A file of zones may cover a continent.
fn is_hazard_within(shape: &Feature, reach_m: f64, frame: &LocalFrame, sites: &[Site]) -> bool {
    let (Role::NoFly { radius_m } | Role::Obstacle { radius_m, .. }) = shape.role else {
        return shape.role == Role::Fence;
    };
    let [low, high] = Xy::bounds(vertices(&[shape]).map(|at| Xy::of(frame, at)));
    vertices(&[shape]).any(|at| rough_distance_m(sites[0].position, at) < 2.0 * HORIZON_M)
        && sites.iter().any(|site| site.at.max(low).min(high).distance(site.at) < reach_m + radius_m)
}
