//! GeoJSON, with the `crs` member that GIS programs still write.

use std::collections::BTreeMap;

use artex_mission::{Geometry, Vertex};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::crs::{Crs, unsupported};
use crate::error::{ReadError, Result, excerpt};
use crate::import::{Draft, ELEVATIONS_LEFT_OUT, Label, polygon};
use crate::json::Json;
use crate::limits::check_vertices;
use crate::question::Question;
use crate::text::{check_same_commas, with_decimal_commas};

/// Any GeoJSON object.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object<'a> {
    #[serde(borrow, rename = "type")]
    kind: &'a RawValue,
    name: Option<&'a RawValue>,
    crs: Option<&'a RawValue>,
    features: Option<Vec<Object<'a>>>,
    geometry: Option<Box<Object<'a>>>,
    geometries: Option<Vec<Object<'a>>>,
    coordinates: Option<&'a RawValue>,
    properties: Option<&'a RawValue>,
}

pub(crate) fn read(text: &str, draft: &mut Draft) -> Result<()> {
    let json = Json(text);
    let root: Object = json.root()?;
    draft.mission.name = root.name.and_then(|name| json.parse(name).ok()).unwrap_or_default();
    let crs = draft.answers.crs()?.unwrap_or(Crs::WGS84);
    let mut reader = Reader { json, draft, has_elevations: false };
    reader.read_features(&root, &crs)?;
    if reader.has_elevations {
        draft.report.note(ELEVATIONS_LEFT_OUT);
    }
    Ok(())
}

struct Reader<'a, 'b> {
    json: Json<'a>,
    draft: &'b mut Draft,
    has_elevations: bool,
}

impl<'a> Reader<'a, '_> {
    fn read_features(&mut self, object: &Object<'a>, inherited: &Crs) -> Result<()> {
        let own = self.crs(object)?;
        let crs = own.as_ref().unwrap_or(inherited);
        let shape = match self.kind(object)?.as_str() {
            "featurecollection" => {
                let features = object.features.as_ref().ok_or_else(|| self.lacks(object, "features"))?;
                return features.iter().try_for_each(|feature| self.read_features(feature, crs));
            }
            "feature" => object.geometry.as_deref(),
            _ => Some(object),
        };
        let mut parts = Vec::new();
        if let Some(shape) = shape {
            self.read_parts(shape, crs, &mut parts)?;
        }
        self.draft.push_parts(self.label(object), parts)
    }

    fn read_parts(&mut self, object: &Object<'a>, inherited: &Crs, parts: &mut Vec<Geometry>) -> Result<()> {
        let own = self.crs(object)?;
        let crs = own.as_ref().unwrap_or(inherited);
        let kind = self.kind(object)?;
        if kind == "geometrycollection" {
            let members = object.geometries.as_ref().ok_or_else(|| self.lacks(object, "geometries"))?;
            return members.iter().try_for_each(|member| self.read_parts(member, crs, parts));
        }
        let part_kind = kind.strip_prefix("multi").unwrap_or(&kind);
        if !matches!(part_kind, "point" | "linestring" | "polygon") {
            let cause = format!("{} is not a type of GeoJSON geometry", excerpt(object.kind.get().trim_matches('"')));
            return Err(self.json.place(object.kind, ReadError::new(cause)));
        }
        let coordinates = object.coordinates.ok_or_else(|| self.lacks(object, "coordinates"))?;
        for part in if part_kind == kind { vec![coordinates] } else { self.list(coordinates)? } {
            parts.push(match part_kind {
                "point" if self.list(part)?.is_empty() => continue,
                "point" => Geometry::Point { at: self.vertex(part, crs)? },
                "linestring" => Geometry::Line { vertices: self.path(part, crs)? },
                _ => {
                    let mut rings = self.list(part)?.into_iter().map(|ring| self.path(ring, crs));
                    polygon(rings.next().transpose()?.unwrap_or_default(), rings.collect::<Result<Vec<_>>>()?)
                }
            });
        }
        Ok(())
    }

    fn path(&mut self, positions: &'a RawValue, crs: &Crs) -> Result<Vec<Vertex>> {
        let list = self.list(positions)?;
        if self.draft.answers.decimal_commas {
            check_same_commas(list.iter().map(|raw| raw.get())).map_err(|error| self.json.place(positions, error))?;
        }
        list.into_iter().map(|position| self.vertex(position, crs)).collect()
    }

    fn vertex(&mut self, position: &'a RawValue, crs: &Crs) -> Result<Vertex> {
        let mut values: Vec<Option<f64>> = self.json.parse(position)?;
        let place = |error| self.json.place(position, error);
        let malformed =
            || ReadError::new(format!("{} is not [longitude, latitude] with decimal points", excerpt(position.get())));
        // `[8,5,47,25]` is far more likely decimal commas than a height and a measure.
        if values.len() >= 4
            && crs.metres_per_unit().is_none()
            && let Some(joined) = with_decimal_commas(position.get().trim_matches(['[', ']']))
        {
            if !self.draft.answers.decimal_commas {
                return Err(place(malformed().asking(Question::decimal_commas())));
            }
            values = joined.into_iter().map(Some).collect();
        }
        let at = match values[..] {
            [Some(x), Some(y)] | [Some(x), Some(y), _] | [Some(x), Some(y), _, _] => crs.position([x, y]),
            _ => Err(malformed()),
        };
        self.has_elevations |= matches!(values[..], [_, _, Some(z), ..] if z != 0.0);
        at.map(Vertex::from).map_err(place)
    }

    fn list(&self, list: &'a RawValue) -> Result<Vec<&'a RawValue>> {
        let members: Vec<&RawValue> = self.json.parse(list)?;
        check_vertices(members.len())?;
        Ok(members)
    }

    fn kind(&self, object: &Object<'a>) -> Result<String> {
        Ok(self.json.parse::<String>(object.kind)?.trim().to_ascii_lowercase())
    }

    fn label(&self, object: &Object<'a>) -> Label {
        let properties: Option<BTreeMap<String, &RawValue>> =
            object.properties.and_then(|properties| self.json.parse(properties).ok());
        let mut label = Label::default();
        for (key, value) in properties.into_iter().flatten() {
            match serde_json::from_str::<Option<String>>(value.get()) {
                Ok(text) => label.add(&key, &text.unwrap_or_default()),
                Err(_) => label.add(&key, value.get()),
            }
        }
        label
    }

    /// The coordinate system that an object names for itself.
    fn crs(&self, object: &Object<'a>) -> Result<Option<Crs>> {
        let Some(member) = object.crs else { return Ok(None) };
        let crs: Value = self.json.parse(member)?;
        let name = crs["properties"]["name"].as_str().or(crs.as_str());
        let name = name.map_or_else(|| format!("EPSG:{}", crs["properties"]["code"]), str::to_ascii_uppercase);
        let code = name.rsplit([':', '/']).next().and_then(|code| code.parse().ok());
        let crs = match code.filter(|_| name.contains("EPSG")) {
            Some(code) => Crs::from_epsg(code),
            None if name.ends_with("CRS84") || name.ends_with("CRS84H") => Ok(Crs::WGS84),
            None => Err(unsupported(&excerpt(crs["properties"]["name"].as_str().unwrap_or(member.get())))),
        };
        crs.map(Some).map_err(|error| self.json.place(member, error))
    }

    fn lacks(&self, object: &Object<'a>, member: &str) -> ReadError {
        self.json.place(object.kind, ReadError::new(format!("an object of this type needs \"{member}\"")))
    }
}
