//! Giving roles to the shapes that a file held, in words.

use std::str::FromStr;

use artex_mission::{Feature, Geometry, Pattern, Role, Scan, Vertex};

use crate::error::excerpt;
use crate::import::polygon;
use crate::summary::length_m;
use crate::text::number;

/// A boundary that was walked ends near its start: within this share of its length.
const GREATEST_GAP: f64 = 0.05;

/// `SHAPES=ROLE`, such as `2-4=no-fly` or `Mast=obstacle:40:5`.
#[derive(Clone, Debug)]
pub struct Assignment {
    shapes: String,
    role: Role,
}

/// Why roles could not be given.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RoleError {
    /// The text is not an [`Assignment`].
    #[error(
        "expected SHAPES=ROLE, with route, field, fence, launch-site, unused, no-fly[:RADIUS] or obstacle:HEIGHT[:RADIUS]"
    )]
    Form,
    /// No shape has that number or name.
    #[error("the file has no shape {0}")]
    NoSuchShape(String),
    /// The shape, counted from 1, is a lone point or an open line.
    #[error("shape {0} is neither an area nor a closed line")]
    NotAnArea(usize),
    /// The shape, counted from 1, is a line or an area.
    #[error("shape {0} is not a point, as a launch site must be")]
    NotAPoint(usize),
}

impl FromStr for Assignment {
    type Err = RoleError;

    fn from_str(text: &str) -> Result<Self, RoleError> {
        let (shapes, role) = text.rsplit_once('=').ok_or(RoleError::Form)?;
        let mut words = role.trim().split(':');
        let name = words.next().unwrap_or_default();
        let sizes: Option<Vec<f64>> = words.map(|size| number(size).ok().filter(|metres| *metres >= 0.0)).collect();
        let role = match (name, &sizes.ok_or(RoleError::Form)?[..]) {
            ("route", []) => Role::Work { pattern: Pattern::Waypoint },
            ("field", []) => Role::Work { pattern: Pattern::Scan(Scan::default()) },
            ("fence", []) => Role::Fence,
            ("launch-site", []) => Role::LaunchSite,
            ("unused", []) => Role::Unused,
            ("no-fly", []) => Role::NO_FLY,
            ("no-fly", &[radius_m]) => Role::NoFly { radius_m },
            ("obstacle", &[height_m]) => Role::Obstacle { height_m, radius_m: 0.0 },
            ("obstacle", &[height_m, radius_m]) => Role::Obstacle { height_m, radius_m },
            _ => return Err(RoleError::Form),
        };
        Ok(Self { shapes: shapes.trim().to_owned(), role })
    }
}

/// The word for a role.
pub fn role_name(role: &Role) -> &'static str {
    match role {
        Role::Work { pattern: Pattern::Waypoint } => "route",
        Role::Work { pattern: Pattern::Scan(_) } => "field",
        Role::Work { pattern: Pattern::Orbit(_) } => "orbit",
        Role::Work { pattern: Pattern::Corridor(_) } => "corridor",
        Role::NoFly { .. } => "no-fly",
        Role::Obstacle { .. } => "obstacle",
        Role::Fence => "fence",
        Role::LaunchSite => "launch-site",
        Role::Unused => "unused",
    }
}

/// Gives roles in order. Shapes keep their numbers: points that are joined stay behind, unused, after the first.
pub fn assign_roles(features: &mut [Feature], assignments: &[Assignment]) -> Result<(), RoleError> {
    for Assignment { shapes, role } in assignments {
        let mut chosen = choose(features, shapes).ok_or_else(|| RoleError::NoSuchShape(excerpt(shapes)))?;
        let needs_area = matches!(role, Role::Fence | Role::Work { pattern: Pattern::Scan(_) });
        let are_points = chosen.iter().all(|index| matches!(features[*index].geometry, Geometry::Point { .. }));
        if are_points && chosen.len() > 1 && (needs_area || matches!(role, Role::Work { .. })) {
            let vertices = chosen.iter().flat_map(|index| features[*index].geometry.vertices()).cloned().collect();
            features[chosen[0]].geometry = if needs_area { polygon(vertices, []) } else { Geometry::Line { vertices } };
            chosen.drain(1..).for_each(|index| features[index].role = Role::Unused);
        }
        // A zone drawn as a closed line means all that is inside it.
        let takes_area = needs_area || matches!(role, Role::NoFly { .. } | Role::Obstacle { .. });
        for index in chosen {
            let feature = &mut features[index];
            if let Geometry::Line { vertices } = &mut feature.geometry
                && takes_area
                && is_closed(vertices)
            {
                feature.geometry = polygon(std::mem::take(vertices), []);
            }
            if needs_area && !matches!(feature.geometry, Geometry::Polygon(_)) {
                return Err(RoleError::NotAnArea(index + 1));
            }
            if *role == Role::LaunchSite && !matches!(feature.geometry, Geometry::Point { .. }) {
                return Err(RoleError::NotAPoint(index + 1));
            }
            // A field that is one already keeps its direction.
            if !(role_name(role) == "field" && role_name(&feature.role) == "field") {
                feature.role = role.clone();
            }
        }
    }
    Ok(())
}

/// The indices of a number, a range, a name or `all`; never none.
fn choose(features: &[Feature], shapes: &str) -> Option<Vec<usize>> {
    let (first, last) = shapes.split_once('-').unwrap_or((shapes, shapes));
    let chosen: Vec<usize> = match (first.parse::<usize>(), last.parse::<usize>()) {
        (Ok(first @ 1..), Ok(last)) if last <= features.len() => (first - 1..last).collect(),
        _ => (0..features.len()).filter(|index| shapes == "all" || features[*index].name == shapes).collect(),
    };
    (!chosen.is_empty()).then_some(chosen)
}

fn is_closed(line: &[Vertex]) -> bool {
    matches!(line, [first, _, _, .., last] if first.position().distance_m(last.position()) <= GREATEST_GAP * length_m(line))
}
