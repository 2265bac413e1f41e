//! Missions and tracks as KML.

use artex_mission::{Feature, Geometry, Height, HeightReference, Mission, Role, Vertex};

use super::circles::Circle;
use super::markup::{Markup, shown_name, shown_notes};
use super::saved::{self, shown_reference, shown_shape};
use crate::tracks::Shown;

/// A mission as KML that Google Earth opens, and that [`read`](crate::read) gives back exactly.
pub fn write_mission(mission: &Mission) -> String {
    let mut kml = Markup::document(&mission.name);
    kml.style("work", "ffb030", 0x50);
    kml.style("no-fly", "3030f0", 0x70);
    kml.style("fence", "00b0ff", 0);
    kml.style("launch-site", "50d030", 0x50);
    kml.style("unused", "c0c0c0", 0x20);
    kml.open("ExtendedData");
    kml.data(saved::VERSION, &saved::FORMAT_VERSION);
    kml.data(saved::SETTINGS, &mission.settings);
    if shown_name(&mission.name) != mission.name {
        kml.data(saved::NAME, &mission.name);
    }
    kml.close();
    mission.features.iter().for_each(|feature| write_feature(&mut kml, feature));
    kml.finish()
}

fn write_feature(kml: &mut Markup, feature: &Feature) {
    let (name, notes, shape) = (shown_name(&feature.name), shown_notes(&feature.notes), shown_shape(&feature.geometry));
    kml.open("Placemark");
    kml.element("name", &name);
    kml.element("description", &notes);
    let style = match feature.role {
        Role::NoFly { .. } | Role::Obstacle { .. } => "#no-fly",
        Role::Fence => "#fence",
        Role::LaunchSite => "#launch-site",
        Role::Unused => "#unused",
        _ => "#work",
    };
    kml.element("styleUrl", style);
    kml.open("ExtendedData");
    kml.data(saved::ROLE, &feature.role);
    if name != feature.name {
        kml.data(saved::NAME, &feature.name);
    }
    if notes != feature.notes {
        kml.data(saved::NOTES, &feature.notes);
    }
    if shape != feature.geometry {
        kml.data(saved::SHAPE, &feature.geometry);
    }
    kml.close();
    kml.shape(&shape, shown_reference(&shape));
    kml.close();
    if let Some((circle, role)) = Circle::of(feature) {
        kml.open("Placemark");
        kml.element("name", format!("{name} (circle)").trim_start());
        kml.element("styleUrl", style);
        kml.open("ExtendedData");
        kml.data(saved::ROLE, &role);
        kml.data(saved::CIRCLE, &circle);
        kml.close();
        kml.shape(&circle.ring(), None);
        kml.close();
    }
}

const AIRCRAFT_COLOURS: [&str; 7] = ["e9b456", "009fe6", "739e00", "42e4f0", "a779cc", "005ed5", "b27200"];

/// Tracks for viewing, in a folder and a colour for each aircraft.
pub(crate) fn write_tracks(name: &str, tracks: &[&Shown]) -> String {
    let mut kml = Markup::document(name);
    for colour in AIRCRAFT_COLOURS {
        kml.style(&format!("track-{colour}"), colour, 0);
    }
    let mut by_aircraft = tracks.to_vec();
    // Length first, so that A2 comes before A10.
    by_aircraft.sort_by_key(|Shown { track, .. }| (track.aircraft.len(), &track.aircraft, track.sortie));
    let fleet = by_aircraft.chunk_by(|a, b| a.track.aircraft == b.track.aircraft);
    for (sorties, colour) in fleet.zip(AIRCRAFT_COLOURS.iter().cycle()) {
        kml.open("Folder");
        kml.element("name", &shown_name(&sorties[0].track.aircraft));
        sorties.iter().for_each(|track| write_track(&mut kml, track, colour));
        kml.close();
    }
    kml.finish()
}

fn write_track(kml: &mut Markup, Shown { track, is_flat, details }: &Shown, colour: &str) {
    let [first, .., last] = &track.points[..] else { return };
    // Ground stated to be flat is at 0 wherever it really is, so such a track is laid on the
    // viewer's ground. At sea level it would be buried.
    let above = if *is_flat { HeightReference::Ground } else { HeightReference::SeaLevel };
    let vertices = track.points.iter().map(|point| Vertex {
        lat: point.lat,
        lon: point.lon,
        height: Some(Height { metres: point.msl_m, above }),
        waypoint: None,
    });
    kml.open("Placemark");
    kml.element("name", &shown_name(&format!("{} sortie {}", track.aircraft, track.sortie)));
    kml.element("description", &format!("Take-off at {:.0} s, landing at {:.0} s", first.time_s, last.time_s));
    kml.element("styleUrl", &format!("#track-{colour}"));
    if !details.is_empty() {
        kml.open("ExtendedData");
        details.iter().for_each(|(key, value)| kml.data(key, value));
        kml.close();
    }
    kml.shape(&Geometry::Line { vertices: vertices.collect() }, Some(above));
    kml.close();
}
