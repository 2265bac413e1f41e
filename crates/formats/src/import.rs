//! What a file held, and how readers gather it.

use artex_mission::{Feature, Geometry, Mission, Polygon, Role, Vertex};

use crate::error::Result;
use crate::limits::{MAX_FEATURES, check_count, check_size, check_vertices};
use crate::summary::Summary;

/// A third coordinate in a GIS file is usually the surveyed ground, which must not be flown at.
pub(crate) const ELEVATIONS_LEFT_OUT: &str =
    "The file's heights were left out, since they are usually those of the ground; the mission's altitude is used";

/// A file that has been read.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// Its shapes, named after the document or else the file.
    pub mission: Mission,
    /// Whether it carried ARTEX's settings. If not, the mission's settings are the defaults.
    pub saved_by_artex: bool,
    /// Sentences on whatever could not be carried over.
    pub report: Vec<String>,
    /// An autopilot's mission is counted by its items, which the features no longer show.
    waypoint_summary: Option<Summary>,
}

impl Import {
    /// What the file holds, in figures.
    pub fn summary(&self) -> Summary {
        let shapes = self.mission.features.iter().map(|feature| &feature.geometry);
        self.waypoint_summary.clone().unwrap_or_else(|| Summary::of_shapes(shapes))
    }
}

/// An [`Import`] in the making.
#[derive(Default)]
pub(crate) struct Draft {
    pub mission: Mission,
    pub saved_by_artex: bool,
    pub report: Report,
    pub waypoint_summary: Option<Summary>,
    vertices: usize,
    text_bytes: usize,
}

impl Draft {
    pub fn push(&mut self, feature: Feature) -> Result<()> {
        self.vertices += feature.geometry.vertices().count();
        self.text_bytes += feature.name.len() + feature.notes.len();
        self.mission.features.push(feature);
        check_size(self.text_bytes as u64)?;
        check_vertices(self.vertices)?;
        check_count(self.mission.features.len(), MAX_FEATURES, "shapes")
    }

    pub fn push_named(&mut self, name: &str, geometry: Geometry, role: Role) -> Result<()> {
        self.push(Feature { name: name.to_owned(), notes: String::new(), geometry, role })
    }

    /// Adds each part of one record as a feature in the role that its shape suggests.
    pub fn push_parts(&mut self, mut label: Label, mut parts: Vec<Geometry>) -> Result<()> {
        parts.retain_mut(|part| {
            if let Geometry::Polygon(polygon) = part {
                polygon.holes.retain(|hole| !hole.is_empty());
                return !polygon.outer.is_empty();
            }
            part.vertices().next().is_some()
        });
        if parts.is_empty() {
            self.report.note("An entry without coordinates was left out");
        }
        for geometry in parts {
            // Copying a long text to each of many parts could fill the memory.
            let next = Label { name: label.name.chars().take(100).collect(), notes: String::new() };
            let Label { name, notes } = std::mem::replace(&mut label, next);
            self.push(Feature { name, notes, ..Feature::new(geometry) })?;
        }
        Ok(())
    }

    pub fn finish(mut self, file_stem: &str) -> Import {
        if !self.saved_by_artex {
            if self.mission.name.is_empty() {
                self.mission.name = file_stem.to_owned();
            }
            if self.mission.features.is_empty() {
                self.report.note("The file holds no points, lines or areas");
            }
        }
        let Self { mission, saved_by_artex, report, waypoint_summary, .. } = self;
        Import { mission, saved_by_artex, report: report.sentences(), waypoint_summary }
    }
}

/// The words that go with a shape.
#[derive(Default)]
pub(crate) struct Label {
    pub name: String,
    pub notes: String,
}

impl Label {
    /// Keeps one of a record's attributes: as its name if it is called that, or else as a line of its notes.
    pub fn add(&mut self, key: &str, value: &str) {
        let (key, value) = (key.trim(), value.trim());
        let is_one_of = |names: &[&str]| names.iter().any(|name| key.eq_ignore_ascii_case(name));
        if value.is_empty() {
            return;
        }
        if self.name.is_empty() && is_one_of(&["name", "title", "label", "名称"]) {
            self.name = value.to_owned();
            return;
        }
        if !self.notes.is_empty() {
            self.notes.push('\n');
        }
        if !key.is_empty() && !is_one_of(&["description", "desc", "notes"]) {
            self.notes.extend([&key[..key.floor_char_boundary(100)], ": "]);
        }
        self.notes.push_str(value);
    }
}

/// What was not carried over. Repeats are counted, so that a large file has a short report.
#[derive(Default)]
pub(crate) struct Report {
    notes: Vec<(String, usize)>,
    unlisted: usize,
}

impl Report {
    const MAX_NOTES: usize = 100;

    /// Adds a sentence, given without its full stop.
    pub fn note(&mut self, sentence: impl AsRef<str>) {
        let sentence = sentence.as_ref();
        if let Some((_, count)) = self.notes.iter_mut().find(|(known, _)| known == sentence) {
            *count += 1;
        } else if self.notes.len() < Self::MAX_NOTES {
            self.notes.push((sentence.to_owned(), 1));
        } else {
            self.unlisted += 1;
        }
    }

    fn sentences(self) -> Vec<String> {
        let listed = self.notes.into_iter().map(|(sentence, count)| match count {
            1 => format!("{sentence}."),
            _ => format!("{sentence} ({count} times)."),
        });
        let rest = (self.unlisted > 0).then(|| format!("{} more things were not carried over.", self.unlisted));
        listed.chain(rest).collect()
    }
}

/// A polygon from rings that may or may not end on their first vertex.
pub(crate) fn polygon(outer: Vec<Vertex>, holes: impl IntoIterator<Item = Vec<Vertex>>) -> Geometry {
    let open = |mut ring: Vec<Vertex>| {
        if matches!(&ring[..], [first, .., last] if first.position() == last.position()) {
            ring.pop();
        }
        ring
    };
    Geometry::Polygon(Polygon { outer: open(outer), holes: holes.into_iter().map(open).collect() })
}

/// Every vertex of a shape, in the order of [`Geometry::vertices`].
pub(crate) fn vertices_mut(geometry: &mut Geometry) -> impl Iterator<Item = &mut Vertex> {
    let (first, holes): (&mut [Vertex], &mut [Vec<Vertex>]) = match geometry {
        Geometry::Point { at } => (std::slice::from_mut(at), &mut []),
        Geometry::Line { vertices } => (vertices, &mut []),
        Geometry::Polygon(polygon) => (&mut polygon.outer, &mut polygon.holes),
    };
    first.iter_mut().chain(holes.iter_mut().flatten())
}
