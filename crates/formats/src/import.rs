//! What a file held, and how readers gather it.

use std::borrow::Cow;

use artex_mission::{Feature, Geometry, Mission, Payload, Polygon, Role, Vertex};
use encoding_rs::Encoding;

use crate::error::Result;
use crate::limits::{MAX_FEATURES, check_count, check_size, check_vertices};
use crate::question::{Answers, Question};
use crate::summary::Summary;

/// A third coordinate in a GIS file is usually the surveyed ground, which must not be flown at.
pub(crate) const ELEVATIONS_LEFT_OUT: &str =
    "The file's heights were left out, since they are usually those of the ground; the mission's altitude is used";

/// A file that has been read.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// Its shapes, named after the document or else the file.
    pub mission: Mission,
    /// Whether it carried ARTEX's settings.
    pub saved_by_artex: bool,
    /// Whether the file gave any settings. Another program's gives at most height, speed, spacing and payload.
    pub has_settings: bool,
    /// Asks for the encoding, if names or notes could not be read. The shapes do not depend on it.
    pub question: Option<Question>,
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
    pub has_settings: bool,
    pub answers: Answers,
    /// The encoding in the answers.
    encoding: Option<&'static Encoding>,
    pub question: Option<Question>,
    pub report: Report,
    pub waypoint_summary: Option<Summary>,
    vertices: usize,
    text_bytes: usize,
}

impl Draft {
    pub fn new(answers: &Answers) -> Result<Self> {
        Ok(Self { answers: answers.clone(), encoding: answers.encoding()?, ..Self::default() })
    }

    /// Text in the encoding that a byte-order mark gives, or else the user, or else the file.
    pub fn decode<'a>(&mut self, bytes: &'a [u8], stated: &'static Encoding) -> Cow<'a, str> {
        let (text, used, damaged) = self.encoding.unwrap_or(stated).decode(bytes);
        if damaged {
            self.report.note(format!("Some characters are not {} and show as �", used.name()));
            if self.encoding.is_none() && Encoding::for_bom(bytes).is_none() {
                self.question.get_or_insert_with(|| Question::encoding(bytes));
            }
        }
        text
    }

    /// A mission has one camera setting, so the first that a file gives holds for all of its work.
    pub fn take_photos_every(&mut self, every_m: f64) {
        let (payload, wanted) = (&mut self.mission.settings.payload, Payload::Photos { every_m });
        if *payload == Payload::None && every_m.is_normal() && every_m > 0.0 {
            (*payload, self.has_settings) = (wanted, true);
            self.report
                .note(format!("Photos are taken every {every_m:.1} m along all of the work, not only parts of it"));
        } else if *payload != wanted {
            self.report.note("A further distance between photos was left out, since a mission has only one");
        }
    }

    pub fn take_timed_photos(&mut self, every_s: Option<f64>, speed_m_s: Option<f64>) {
        match every_s.zip(speed_m_s) {
            Some((every_s, speed_m_s)) => self.take_photos_every(every_s * speed_m_s),
            None => self.report.note("Timed photos were left out, since the file gives no speed for them"),
        }
    }

    /// Makes a speed that all routes keep throughout the mission's, so that it can be changed in one place.
    fn gather_speeds(&mut self) {
        let flown = |feature: &&mut Feature| matches!(feature.role, Role::Work { .. });
        let mut legs = self.mission.features.iter_mut().filter(flown).flat_map(|feature| match &feature.geometry {
            Geometry::Line { vertices } => &vertices[..vertices.len().saturating_sub(1)],
            _ => &[],
        });
        let speed = |start: &Vertex| start.waypoint.as_ref()?.speed_m_s;
        let Some(speed_m_s) = legs.next().and_then(speed) else { return };
        if legs.all(|start| speed(start) == Some(speed_m_s)) {
            (self.mission.settings.speed_m_s, self.has_settings) = (speed_m_s, true);
            let routes = self.mission.features.iter_mut().filter(flown);
            for Vertex { waypoint, .. } in routes.flat_map(|feature| feature.geometry.vertices_mut()) {
                waypoint.iter_mut().for_each(|waypoint| waypoint.speed_m_s = None);
                waypoint.take_if(|waypoint| waypoint.actions.is_empty());
            }
        }
    }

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
            self.gather_speeds();
            if self.mission.name.is_empty() {
                self.mission.name = file_stem.to_owned();
            }
            if self.mission.features.is_empty() {
                self.report.note("The file holds no points, lines or areas");
            }
        }
        let Self { mission, saved_by_artex, has_settings, question, report, waypoint_summary, .. } = self;
        let has_settings = has_settings || saved_by_artex;
        Import { mission, saved_by_artex, has_settings, question, report: report.sentences(), waypoint_summary }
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

    /// The sentences without their counts.
    pub fn distinct_sentences(mut self) -> Vec<String> {
        self.notes.iter_mut().for_each(|(_, count)| *count = 1);
        self.sentences()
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
