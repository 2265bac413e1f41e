//! Writing KML's elements, with users' text kept as text.

use std::fmt::{Arguments, Display, Write};

use artex_mission::{Geometry, HeightReference, Vertex};
use quick_xml::escape::partial_escape;
use serde::Serialize;

/// A KML document being written.
pub(crate) struct Markup {
    text: String,
    open: Vec<&'static str>,
}

impl Markup {
    /// Starts a file, with its `Document` open.
    pub fn document(name: &str) -> Self {
        let mut markup = Self::start("");
        markup.element("name", &shown_name(name));
        markup
    }

    /// Starts one of DJI's files, with its `Document` open.
    pub fn wpml_document() -> Self {
        Self::start(r#" xmlns:wpml="http://www.dji.com/wpmz/1.0.6""#)
    }

    fn start(namespace: &str) -> Self {
        let text = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<kml xmlns=\"http://www.opengis.net/kml/2.2\"{namespace}>\n"
        );
        let mut markup = Self { text, open: vec!["kml"] };
        markup.open("Document");
        markup
    }

    /// One of DJI's elements, whose value is a number or a fixed word.
    pub fn wpml(&mut self, tag: &str, value: impl Display) -> &mut Self {
        self.line(format_args!("<wpml:{tag}>{value}</wpml:{tag}>"));
        self
    }

    pub fn finish(mut self) -> String {
        while !self.open.is_empty() {
            self.close();
        }
        self.text
    }

    pub fn open(&mut self, tag: &'static str) {
        self.line(format_args!("<{tag}>"));
        self.open.push(tag);
    }

    pub fn close(&mut self) {
        if let Some(tag) = self.open.pop() {
            self.line(format_args!("</{tag}>"));
        }
    }

    /// An element of plain text, unless that is empty.
    pub fn element(&mut self, tag: &str, text: &str) {
        if !text.is_empty() {
            self.line(format_args!("<{tag}>{}</{tag}>", partial_escape(text)));
        }
    }

    /// An entry of extended data, as JSON in which every character that XML forbids or alters is escaped.
    pub fn data(&mut self, key: &str, value: &impl Serialize) {
        let json = serde_json::to_string(value).expect("the mission model is plain data");
        let json = json.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff");
        self.line(format_args!("<Data name=\"{key}\"><value>{}</value></Data>", partial_escape(json)));
    }

    /// A style whose balloon shows the description alone. Colours are KML's: blue, green, red.
    pub fn style(&mut self, id: &str, colour: &str, fill_opacity: u8) {
        self.line(format_args!(
            "<Style id=\"{id}\"><IconStyle><color>ff{colour}</color></IconStyle>\
             <LineStyle><color>ff{colour}</color><width>3</width></LineStyle>\
             <PolyStyle><color>{fill_opacity:02x}{colour}</color></PolyStyle>\
             <BalloonStyle><text>$[description]</text></BalloonStyle></Style>"
        ));
    }

    /// A shape whose heights are all above `reference`, or that has none.
    pub fn shape(&mut self, shape: &Geometry, reference: Option<HeightReference>) {
        self.open(match shape {
            Geometry::Point { .. } => "Point",
            Geometry::Line { .. } => "LineString",
            Geometry::Polygon(_) => "Polygon",
        });
        match reference {
            Some(HeightReference::SeaLevel) => self.element("altitudeMode", "absolute"),
            Some(_) => self.element("altitudeMode", "relativeToGround"),
            None if matches!(shape, Geometry::Point { .. }) => {}
            None => self.element("tessellate", "1"),
        }
        match shape {
            Geometry::Polygon(polygon) => {
                self.ring("outerBoundaryIs", &polygon.outer);
                polygon.holes.iter().for_each(|hole| self.ring("innerBoundaryIs", hole));
            }
            _ => self.coordinates(shape.vertices()),
        }
        self.close();
    }

    fn ring(&mut self, boundary: &'static str, vertices: &[Vertex]) {
        self.open(boundary);
        self.open("LinearRing");
        self.coordinates(vertices.iter().chain(vertices.first()));
        self.close();
        self.close();
    }

    fn coordinates<'a>(&mut self, vertices: impl Iterator<Item = &'a Vertex>) {
        self.open("coordinates");
        for Vertex { lat, lon, height, .. } in vertices {
            match height {
                Some(height) => self.line(format_args!("{lon},{lat},{}", height.metres)),
                None => self.line(format_args!("{lon},{lat}")),
            }
        }
        self.close();
    }

    fn line(&mut self, content: Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{:indent$}{content}", "", indent = self.open.len());
    }
}

/// A name as XML can hold it and a reader gives it back.
pub(super) fn shown_name(exact: &str) -> String {
    let is_unfit = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    exact.replace(is_unfit, " ").trim().to_owned()
}

/// Notes as a description, which Google Earth takes for HTML.
pub(super) fn shown_notes(exact: &str) -> String {
    partial_escape(shown_name(exact)).replace('\n', "<br>")
}
