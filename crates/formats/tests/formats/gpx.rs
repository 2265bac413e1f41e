//! GPX.

use crate::support::*;

pub const WALK: &str = r#"<gpx><metadata><name>Walk</name><author><name>Ann</name></author></metadata>
<wpt lat="47.25" lon="8.5"><ele>412</ele><name>Gate</name><desc>locked</desc></wpt>
<rte><name>Out</name><rtept lat="47" lon="8"/><rtept lat="47.1" lon="8.1"/></rte>
<trk><trkseg><trkpt lat="1" lon="2"><ele>9</ele></trkpt><trkpt lat="1" lon="3"/></trkseg><trkseg/>
<trkseg><trkpt lat="2" lon="2"/><trkpt lat="2" lon="3"/></trkseg></trk></gpx>"#;

#[test]
fn waypoints_routes_and_segments_are_read_without_their_elevations() {
    let import = open("a.gpx", WALK);
    let features = &import.mission.features;
    assert_eq!((import.mission.name.as_str(), counts(&import)), ("Walk", [1, 3, 0, 0]));
    assert_eq!([&features[0].name, &features[0].notes, &features[1].name], ["Gate", "locked", "Out"]);
    assert_eq!(places(&features[2]), [[2.0, 1.0], [3.0, 1.0]]);
    assert_eq!(heights(&features[2]), [None, None]);
    assert_reports(&import, "heights were left out");
}

#[test]
fn a_bad_point_gets_its_line() {
    assert_eq!(refused("a.gpx", WALK.replace("47.25", "47,25"), "“47,25” is not a number"), Some(2));
    assert_eq!(refused("a.gpx", WALK.replace(r#" lon="8.1""#, ""), "has no lon"), Some(3));
}
