//! DJI's WPML.

use artex_mission::HeightReference::{Ellipsoid, Ground, Home, SeaLevel};
use artex_mission::{Action, Pattern, Payload, Role};

use crate::support::*;

pub const WAYLINES: &str = r#"<kml xmlns:wpml="http://www.dji.com/wpmz/1.0.6"><Document>
<Folder><wpml:executeHeightMode>WGS84</wpml:executeHeightMode>
<Placemark><Point><coordinates>8.2,47</coordinates></Point><wpml:index>1</wpml:index><wpml:executeHeight>560</wpml:executeHeight></Placemark>
<Placemark><Point><coordinates>8.1,47</coordinates></Point><wpml:index>0</wpml:index><wpml:executeHeight>550</wpml:executeHeight>
<wpml:actionGroup><wpml:height>1</wpml:height></wpml:actionGroup></Placemark>
</Folder></Document></kml>"#;

const TEMPLATE: &str = r#"<kml xmlns:wpml="http://www.dji.com/wpmz/1.0.6"><Document>
<wpml:missionConfig><wpml:takeOffRefPoint>47.5,8.5,450</wpml:takeOffRefPoint></wpml:missionConfig>
<Folder><wpml:waylineCoordinateSysParam><wpml:heightMode>EGM96</wpml:heightMode></wpml:waylineCoordinateSysParam>
<wpml:globalHeight>500</wpml:globalHeight>
<Placemark><Point><coordinates>8.1,47</coordinates></Point><wpml:index>0</wpml:index><wpml:height>1</wpml:height><wpml:useGlobalHeight>1</wpml:useGlobalHeight></Placemark>
<Placemark><Point><coordinates>8.2,47</coordinates></Point><wpml:index>1</wpml:index><wpml:height>510</wpml:height><wpml:ellipsoidHeight>560</wpml:ellipsoidHeight></Placemark>
</Folder><Folder><Placemark><Polygon><outerBoundaryIs><LinearRing><coordinates>8,47,0 9,47,0 9,48,0</coordinates>
</LinearRing></outerBoundaryIs></Polygon></Placemark></Folder></Document></kml>"#;

#[test]
fn waypoints_are_in_index_order_and_keep_their_reference() {
    for (mode, above) in [("WGS84", Ellipsoid), ("relativeToStartPoint", Home), ("realTimeFollowSurface", Ground)] {
        let import = open("waylines.wpml", WAYLINES.replace("WGS84", mode));
        assert_eq!(heights(&import.mission.features[0]), [Some((550.0, above)), Some((560.0, above))]);
    }
    assert_eq!(refused("waylines.wpml", WAYLINES.replace("WGS84", "QNH"), "height mode, “QNH”"), Some(2));
    let template = open("template.kml", TEMPLATE);
    assert_eq!(heights(&template.mission.features[2]), [Some((500.0, SeaLevel)), Some((510.0, SeaLevel))]);
}

#[test]
fn an_archive_flies_its_waylines_once() {
    let members = [("wpmz/waylines.wpml", WAYLINES.as_bytes()), ("wpmz/template.kml", TEMPLATE.as_bytes())];
    let import = open("a.kmz", zip(&members));
    assert_eq!(roles(&import), [Role::LaunchSite, Role::Unused, Role::Work { pattern: Pattern::Waypoint }]);
    assert_eq!(places(&import.mission.features[0]), [[8.5, 47.5]]);
    assert_eq!(heights(&import.mission.features[2])[0], Some((550.0, Ellipsoid)));
    assert_eq!((import.summary().waypoints, counts(&import)), (2, [0, 0, 1, 0]));
    assert_reports(&import, "turn styles");
}

pub const ACTIONS: &str = r#"<kml xmlns:wpml="http://www.dji.com/wpmz/1.0.6"><Folder>
<executeHeightMode>WGS84</executeHeightMode><autoFlightSpeed>8</autoFlightSpeed>
<Placemark><Point><coordinates>8.1,47</coordinates></Point><index>0</index><executeHeight>550</executeHeight>
<waypointSpeed>4</waypointSpeed>
<waypointHeadingParam><waypointHeadingMode>smoothTransition</waypointHeadingMode><waypointHeadingAngle>-90</waypointHeadingAngle></waypointHeadingParam>
<actionGroup><actionTrigger><actionTriggerType>multipleTiming</actionTriggerType><actionTriggerParam>3</actionTriggerParam></actionTrigger>
<action><actionActuatorFunc>gimbalRotate</actionActuatorFunc><actionActuatorFuncParam><gimbalPitchRotateAngle>-80</gimbalPitchRotateAngle></actionActuatorFuncParam></action>
<action><actionActuatorFunc>takePhoto</actionActuatorFunc></action></actionGroup></Placemark>
<Placemark><Point><coordinates>8.2,47</coordinates></Point><index>1</index><executeHeight>550</executeHeight>
<actionGroup><action><actionActuatorFunc>hover</actionActuatorFunc><actionActuatorFuncParam><hoverTime>2.5</hoverTime></actionActuatorFuncParam></action>
<action><actionActuatorFunc>takePhoto</actionActuatorFunc></action><action><actionActuatorFunc>zoom</actionActuatorFunc></action></actionGroup></Placemark>
<Placemark><Point><coordinates>8.3,47</coordinates></Point><index>2</index><executeHeight>550</executeHeight></Placemark>
</Folder></kml>"#;

#[test]
fn speeds_headings_and_actions_are_kept_or_reported() {
    let import = open("a.wpml", ACTIONS);
    let first = vec![Action::Face { heading_deg: 270.0 }, Action::Gimbal { pitch_deg: -80.0, yaw_deg: 0.0 }];
    let second = vec![Action::Hold { seconds: 2.5 }, Action::Photo, Action::LookAhead];
    assert_eq!(actions(&import.mission.features[0]), [first, second, vec![]]);
    assert_eq!(speeds(&import.mission.features[0]), [4.0, 8.0, 8.0].map(Some));
    assert_eq!(import.mission.settings.payload, Payload::Photos { every_m: 12.0 });
    assert_reports(&import, "“zoom” was left out");
}
