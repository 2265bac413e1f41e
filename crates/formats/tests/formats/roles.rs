//! Roles given in words.

use artex_formats::{Assignment, RoleError, assign_roles, role_name};
use artex_mission::{Feature, Geometry, Role};

use crate::support::*;

const SHAPES: &str = r#"{"type": "FeatureCollection", "features": [
{"type": "LineString", "coordinates": [[8, 47], [8.01, 47], [8.01, 47.01], [8, 47]], "properties": {"name": "a=b"}},
{"type": "LineString", "coordinates": [[8, 47], [8.01, 47], [8.01, 47.01], [8, 47.01]]},
{"type": "MultiPoint", "coordinates": [[8, 47], [8.01, 47], [8.01, 47.01]]}]}"#;

fn assigned(words: &[&str]) -> Result<Vec<Feature>, RoleError> {
    let assignments: Vec<Assignment> = words.iter().map(|word| word.parse()).collect::<Result<_, _>>()?;
    let mut features = open("a.json", SHAPES).mission.features;
    assign_roles(&mut features, &assignments).map(|()| features)
}

#[test]
fn a_closed_line_or_some_points_become_an_area() {
    for (words, index) in [("a=b=field", 0), ("1=no-fly", 0), ("3-5=fence", 2)] {
        let feature = &assigned(&[words]).unwrap()[index];
        assert!(matches!(&feature.geometry, Geometry::Polygon(area) if area.outer.len() == 3), "{words}");
        assert!(words.ends_with(role_name(&feature.role)));
    }
}

#[test]
fn later_roles_win_and_numbers_stay() {
    let features = assigned(&["all=unused", "3-4=route", "5=obstacle:40:5", "2=no-fly:8"]).unwrap();
    let names: Vec<&str> = features.iter().map(|feature| role_name(&feature.role)).collect();
    assert_eq!(names, ["unused", "no-fly", "route", "unused", "obstacle"]);
    assert_eq!(places(&features[2]), [[8.0, 47.0], [8.01, 47.0]]);
    assert_eq!(features[4].role, Role::Obstacle { height_m: 40.0, radius_m: 5.0 });
}

#[test]
fn a_role_that_cannot_hold_is_refused() {
    assert_eq!(assigned(&["2=field"]), Err(RoleError::NotAnArea(2)));
    assert_eq!(assigned(&["1=launch-site"]), Err(RoleError::NotAPoint(1)));
    assert_eq!(assigned(&["1=obstacle"]), Err(RoleError::Form));
    for shapes in ["0", "4-6", "3-2", "Barn"] {
        assert!(matches!(assigned(&[&format!("{shapes}=no-fly")]), Err(RoleError::NoSuchShape(_))), "{shapes}");
    }
}
